//! All that a session does in the background. Nothing here is due while a world is paused and left alone.

use super::backup::Autosave;
use super::command::{Outbox, Severity};
use super::foresight::Foresight;
use super::history::History;
use super::search::Searching;
use super::settling::{Settled, Settling};
use super::state::State;
use super::study::Studies;
use crate::error::Error;
use crate::units::with_commas;
use std::path::PathBuf;
use web_time::Instant;

pub(super) struct BackgroundTasks {
    pub studies: Studies,
    pub search: Searching,
    pub settling: Settling,
    pub foresight: Foresight,
    pub autosave: Autosave,
    /// A backup that fails is reported only once.
    has_warned: bool,
}

impl BackgroundTasks {
    pub fn new(state: &State, backups: Option<PathBuf>) -> Self {
        Self {
            studies: Studies::default(),
            search: Searching::default(),
            settling: Settling::new(state.epoch),
            foresight: Foresight::default(),
            autosave: Autosave::new(backups),
            has_warned: false,
        }
    }

    /// Must be told of whatever may have edited the world or saved it.
    pub fn note_change(&mut self, now: &State, is_unsaved: bool) {
        self.settling.keep_up_with(now);
        self.autosave.note_change(now, is_unsaved);
    }

    pub fn give_up_backup(&mut self) {
        self.autosave.discard();
        self.autosave.folder = None;
    }

    pub fn due(&self) -> Option<Instant> {
        [
            self.studies.due(),
            self.search.due(),
            self.settling.due(),
            self.foresight.due(),
            self.autosave.due(),
        ]
        .into_iter()
        .flatten()
        .min()
    }

    /// Returns whether there is anything new for the status.
    pub fn tend(&mut self, now: &State, outbox: &mut Outbox) -> bool {
        let has_news = self.autosave.tend(now).unwrap_or_else(|error| {
            self.warn_of_no_backup(&error, outbox);
            true
        });
        self.studies.tend()
            | self.search.tend()
            | self.settling.tend()
            | self.foresight.tend(&now.world)
            | has_news
    }

    pub fn warn_of_no_backup(&mut self, error: &Error, outbox: &mut Outbox) {
        if !std::mem::replace(&mut self.has_warned, true) {
            outbox
                .notify(Severity::Warning, format_args!("unsaved edits would not survive a crash: {error}"));
        }
    }

    /// A world that has been periodic all along, such as a lone ship, has not settled.
    pub fn settled(&self, now: &State, history: &History) -> Option<Settled> {
        let began = history.earliest(now.epoch).map(|first| first.generation());
        self.settling.reached(now).filter(|settled| Some(settled.generation) != began)
    }

    /// Gives notice that the world has settled, once it has.
    pub fn tell_of_settling(
        &mut self,
        now: &State,
        (counted, population): (u64, u128),
        history: &History,
        outbox: &mut Outbox,
    ) {
        let Some(settled) = self
            .settled(now, history)
            .filter(|settled| settled.generation <= counted && self.settling.is_news())
        else {
            return;
        };
        let when = format!("{} generation {}", settled.preposition(), with_commas(settled.generation));
        let text = match settled.period {
            _ if population == 0 => format!("the world died out {when}"),
            Some(1) => format!("the world settled {when}, and is still"),
            Some(period) => format!("the world settled {when}, with period {}", with_commas(period)),
            None => format!("the world settled {when}"),
        };
        outbox.notify(Severity::Info, text);
    }
}
