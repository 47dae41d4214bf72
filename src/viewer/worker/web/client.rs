//! The page's end. `crates/web/site/simulation.js` carries its messages.

use super::message::{FromWorker, Request, ToWorker, Update, decode, encode};
use crate::error::{Error, Result};
use crate::render::Theme;
use crate::render::device::Picture;
use crate::viewer::session::{Ash, Command, Identification};
use crate::viewer::tabs::Tab;
use crate::viewer::worker::mailbox::{Pictures, RunningCommand, UiState, View, WorkerUpdate};
use crate::viewer::worker::overview::Map;
use std::sync::Arc;
use wasm_bindgen::prelude::*;
use web_time::Instant;

#[wasm_bindgen]
extern "C" {
    pub type Channel;
    /// The worker can tell in the middle of its work that one of these two kinds is on its way.
    #[wasm_bindgen(method)]
    fn send(this: &Channel, message: Vec<u8>, is_work: bool, is_a_stop: bool);
}

/// What a message asks of the page, besides another turn.
pub(in crate::viewer) enum Heard {
    Started(Box<UiState>, Option<Theme>),
    /// With the reason, if it has lost its GPU.
    Ended(Vec<Tab>, Option<String>),
}

pub(in crate::viewer) struct Worker {
    channel: Channel,
    task: Option<RunningCommand>,
    /// What has come since the window last looked, and in how many messages.
    update: WorkerUpdate,
    pictures: Pictures,
    unseen: usize,
    /// How many commands have been sent, how many the update covers, and how many the window has heard of.
    sent: usize,
    reported: usize,
    heard: usize,
    /// The latest findings.
    identity: Option<Arc<Identification>>,
    ash: Option<Arc<Ash>>,
}

impl Worker {
    pub fn start(channel: Channel, request: Request) -> Self {
        channel.send(encode(&ToWorker::Start(request)), false, false);
        Self {
            channel,
            task: None,
            update: WorkerUpdate::default(),
            pictures: Pictures::default(),
            unseen: 0,
            sent: 0,
            reported: 0,
            heard: 0,
            identity: None,
            ash: None,
        }
    }

    pub fn send(&mut self, command: Command) {
        self.sent += 1;
        let is_a_stop = matches!(command, Command::Stop);
        self.channel.send(encode(&ToWorker::Command(command)), true, is_a_stop);
    }

    pub fn look(&mut self, view: View) {
        self.channel.send(encode(&ToWorker::Look(view)), true, false);
    }

    /// It answers with `Heard::Ended`.
    pub fn end(&mut self) {
        self.channel.send(encode(&ToWorker::End), true, true);
    }

    pub fn update(&mut self) -> Result<(WorkerUpdate, Pictures)> {
        if self.unseen > 0 {
            self.channel.send(encode(&ToWorker::Seen(std::mem::take(&mut self.unseen))), false, false);
        }
        self.heard = self.reported;
        Ok((std::mem::take(&mut self.update), std::mem::take(&mut self.pictures)))
    }

    /// Whether the updates so far reflect every command sent.
    pub fn is_caught_up(&self) -> bool {
        self.heard == self.sent
    }

    pub fn task(&self) -> Option<RunningCommand> {
        self.task.clone()
    }

    pub fn hear(&mut self, message: &[u8]) -> Result<Option<Heard>> {
        match decode(message)? {
            FromWorker::Started(ui_state, theme) => return Ok(Some(Heard::Started(ui_state.into(), theme))),
            FromWorker::Ended(tabs, loss) => return Ok(Some(Heard::Ended(tabs, loss))),
            FromWorker::Failed(why) => return Err(Error::other(why)),
            FromWorker::Task(task) => {
                self.task = task.map(|(name, age, progress)| {
                    let started = Instant::now().checked_sub(age).unwrap_or_else(Instant::now);
                    RunningCommand { name: name.into(), started, progress }
                });
            }
            FromWorker::Update(Update { mut update, field, overview, commands }) => {
                if let Some(UiState { status, .. }) = &mut update.ui_state {
                    status.identity.iter_mut().for_each(|report| report.share_finding(&mut self.identity));
                    status.ash.iter_mut().for_each(|report| report.share_finding(&mut self.ash));
                }
                self.update = std::mem::take(&mut self.update).followed_by(update);
                let overview = overview
                    .map(|(field, shows_activity)| Map { field: Picture::OnHost(field), shows_activity });
                self.pictures.replace_with(Pictures { field: field.map(Picture::OnHost), overview });
                self.reported = commands;
                self.unseen += 1;
            }
        }
        Ok(None)
    }
}
