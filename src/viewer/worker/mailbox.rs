//! What the window and the simulation leave for each other. Neither ever waits for the other's work.

use super::overview::Map;
use crate::render::device::{Emphasis, Picture};
use crate::render::{Camera, Theme};
use crate::viewer::session::{Cell, Command, Event, Status};
use crate::viewer::tabs::Tab;
use parking_lot::{Mutex, MutexGuard};
use std::borrow::Cow;
use std::collections::VecDeque;
use std::time::Duration;
use web_time::Instant;

/// Anything quicker than this shows no progress.
pub(crate) const NOTICEABLE: Duration = Duration::from_millis(350);

/// All that the window shows besides the cells.
#[derive(Clone)]
#[cfg_attr(target_family = "wasm", derive(serde::Deserialize, serde::Serialize))]
pub(in crate::viewer) struct UiState {
    /// That of the tab on show.
    pub status: Status,
    pub tabs: Vec<Tab>,
    pub frames_recorded: Option<u64>,
}

/// What the window wants to see.
#[derive(Clone, Copy, PartialEq)]
#[cfg_attr(target_family = "wasm", derive(serde::Deserialize, serde::Serialize))]
pub(crate) struct View {
    pub camera: Camera,
    /// The minimap's camera, if it is showing.
    pub overview: Option<Camera>,
    pub theme: Theme,
    pub grid_lines: bool,
    pub emphasis: Emphasis,
    pub follow: bool,
    /// A cell whose state is wanted.
    pub probe: Option<Cell>,
}

/// What has come from the simulation since the window last looked, but for pictures. It is plain data.
#[derive(Default)]
#[cfg_attr(target_family = "wasm", derive(serde::Deserialize, serde::Serialize))]
pub(in crate::viewer) struct WorkerUpdate {
    pub ui_state: Option<UiState>,
    /// Where following the pattern has taken the camera.
    pub followed: Option<Camera>,
    pub probed: Option<(Cell, u8)>,
    pub events: Vec<Event>,
}

impl WorkerUpdate {
    pub(super) fn is_empty(&self) -> bool {
        self.ui_state.is_none() && self.followed.is_none() && self.probed.is_none() && self.events.is_empty()
    }

    /// Every event is kept, and of the rest only the latest.
    pub(super) fn followed_by(self, later: Self) -> Self {
        Self {
            ui_state: later.ui_state.or(self.ui_state),
            followed: later.followed.or(self.followed),
            probed: later.probed.or(self.probed),
            events: self.events.into_iter().chain(later.events).collect(),
        }
    }
}

/// The latest pictures. They may be textures, so they go beside the messages.
#[derive(Default)]
pub(in crate::viewer) struct Pictures {
    pub field: Option<Picture>,
    pub overview: Option<Map>,
}

impl Pictures {
    pub fn is_empty(&self) -> bool {
        self.field.is_none() && self.overview.is_none()
    }

    pub fn replace_with(&mut self, later: Self) {
        self.field = later.field.or(self.field.take());
        self.overview = later.overview.or(self.overview.take());
    }
}

/// A command that is being carried out.
#[derive(Clone)]
pub(crate) struct RunningCommand {
    pub name: Cow<'static, str>,
    pub started: Instant,
    /// The share done, for a task that knows it and can be cancelled.
    pub progress: Option<f32>,
}

/// A window whose messages reach the mailbox only between the simulation's steps, as a page's do.
pub(super) trait RemoteWindow: Send + Sync {
    /// Whether a command or a view is on its way.
    fn has_sent_more(&self) -> bool;

    fn has_sent_a_stop(&self) -> bool;

    fn show_task(&self, task: Option<&RunningCommand>);
}

#[derive(Default)]
pub(super) struct Mailbox {
    contents: Mutex<Contents>,
    remote: Option<Box<dyn RemoteWindow>>,
}

#[derive(Default)]
struct Contents {
    commands: VecDeque<Command>,
    view: Option<View>,
    task: Option<RunningCommand>,
    update: WorkerUpdate,
    pictures: Pictures,
    /// How many commands have been sent, how many the update covers, and how many the window has heard of.
    sent: usize,
    reported: usize,
    heard: usize,
}

/// The window's side.
impl Mailbox {
    #[cfg(target_family = "wasm")]
    pub fn for_remote(window: impl RemoteWindow + 'static) -> Self {
        Self { remote: Some(Box::new(window)), ..Self::default() }
    }

    /// How many commands the updates that have been taken reflect.
    #[cfg(target_family = "wasm")]
    pub fn commands_heard_of(&self) -> usize {
        self.open().heard
    }

    pub fn send(&self, command: Command) {
        let mut contents = self.open();
        contents.commands.push_back(command);
        contents.sent += 1;
    }

    pub fn look(&self, view: View) {
        self.open().view = Some(view);
    }

    pub fn take_update(&self) -> (WorkerUpdate, Pictures) {
        let mut contents = self.open();
        contents.heard = contents.reported;
        (std::mem::take(&mut contents.update), std::mem::take(&mut contents.pictures))
    }

    /// Whether the updates so far reflect every command sent.
    pub fn is_caught_up(&self) -> bool {
        let contents = self.open();
        contents.heard == contents.sent
    }

    pub fn task(&self) -> Option<RunningCommand> {
        self.open().task.clone()
    }

    fn open(&self) -> MutexGuard<'_, Contents> {
        self.contents.lock()
    }
}

/// The simulation's side.
impl Mailbox {
    pub fn take_command(&self) -> Option<Command> {
        self.open().commands.pop_front()
    }

    pub fn take_view(&self) -> Option<View> {
        self.open().view.take()
    }

    pub fn has_command(&self) -> bool {
        !self.open().commands.is_empty()
    }

    pub fn has_view(&self) -> bool {
        self.open().view.is_some()
    }

    pub fn has_more_on_the_way(&self) -> bool {
        self.remote.as_ref().is_some_and(|window| window.has_sent_more())
    }

    /// A stop that is waiting its turn cancels the commands before it, where they can be cancelled.
    pub fn has_stop(&self) -> bool {
        self.open().commands.iter().any(|command| matches!(command, Command::Stop))
            || self.remote.as_ref().is_some_and(|window| window.has_sent_a_stop())
    }

    pub fn has_unread_state(&self) -> bool {
        self.open().update.ui_state.is_some()
    }

    pub fn set_task(&self, task: Option<RunningCommand>) {
        self.remote.iter().for_each(|window| window.show_task(task.as_ref()));
        self.open().task = task;
    }

    /// Adds an update that reflects every command taken so far.
    pub fn publish(&self, update: WorkerUpdate, pictures: Pictures) {
        let mut contents = self.open();
        contents.pictures.replace_with(pictures);
        contents.update = std::mem::take(&mut contents.update).followed_by(update);
        contents.reported = contents.sent - contents.commands.len();
    }
}
