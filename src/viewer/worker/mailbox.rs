//! What the window and the simulation leave for each other. Neither ever waits for the other's work.

use crate::render::device::Field;
use crate::render::{Camera, Theme};
use crate::viewer::session::{Cell, Command, Event, Status};
use std::collections::VecDeque;
use std::sync::{Mutex, MutexGuard, PoisonError};
use std::time::Instant;

/// What the window wants to see.
#[derive(Clone, Copy, PartialEq)]
pub(crate) struct View {
    pub camera: Camera,
    /// The minimap's camera, if it is showing.
    pub overview: Option<Camera>,
    pub theme: Theme,
    pub follow: bool,
    /// A cell whose state is wanted.
    pub probe: Option<Cell>,
}

/// What has come from the simulation since the window last looked.
#[derive(Default)]
pub(crate) struct News {
    pub status: Option<Status>,
    pub field: Option<Field>,
    pub overview: Option<Field>,
    /// Where following the pattern has taken the camera.
    pub followed: Option<Camera>,
    pub probed: Option<(Cell, u8)>,
    pub events: Vec<Event>,
}

impl News {
    pub(super) fn is_empty(&self) -> bool {
        let has_picture = self.field.is_some() || self.overview.is_some() || self.followed.is_some();
        !has_picture && self.status.is_none() && self.probed.is_none() && self.events.is_empty()
    }

    /// Every event is kept, and of the rest only the latest.
    fn followed_by(self, later: Self) -> Self {
        Self {
            status: later.status.or(self.status),
            field: later.field.or(self.field),
            overview: later.overview.or(self.overview),
            followed: later.followed.or(self.followed),
            probed: later.probed.or(self.probed),
            events: self.events.into_iter().chain(later.events).collect(),
        }
    }
}

/// A command that is being carried out.
#[derive(Clone, Copy)]
pub(crate) struct Task {
    pub name: &'static str,
    pub started: Instant,
    /// The share done, for a task that knows it and can be cancelled.
    pub progress: Option<f32>,
}

#[derive(Default)]
pub(super) struct Mailbox(Mutex<Contents>);

#[derive(Default)]
struct Contents {
    commands: VecDeque<Command>,
    view: Option<View>,
    task: Option<Task>,
    news: News,
    /// How many commands have been sent, how many the news covers, and how many the window has heard of.
    sent: usize,
    reported: usize,
    heard: usize,
}

/// The window's side.
impl Mailbox {
    pub fn send(&self, command: Command) {
        let mut contents = self.open();
        contents.commands.push_back(command);
        contents.sent += 1;
    }

    pub fn look(&self, view: View) {
        self.open().view = Some(view);
    }

    pub fn take_news(&self) -> News {
        let mut contents = self.open();
        contents.heard = contents.reported;
        std::mem::take(&mut contents.news)
    }

    /// Whether the news so far reflects every command sent.
    pub fn is_caught_up(&self) -> bool {
        let contents = self.open();
        contents.heard == contents.sent
    }

    pub fn task(&self) -> Option<Task> {
        self.open().task
    }

    fn open(&self) -> MutexGuard<'_, Contents> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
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

    /// A stop that is waiting its turn cancels the commands before it, where they can be cancelled.
    pub fn has_stop(&self) -> bool {
        self.open().commands.iter().any(|command| matches!(command, Command::Stop))
    }

    pub fn has_unread_status(&self) -> bool {
        self.open().news.status.is_some()
    }

    pub fn set_task(&self, task: Option<Task>) {
        self.open().task = task;
    }

    /// Adds news that reflects every command taken so far.
    pub fn publish(&self, news: News) {
        let mut contents = self.open();
        contents.news = std::mem::take(&mut contents.news).followed_by(news);
        contents.reported = contents.sent - contents.commands.len();
    }
}
