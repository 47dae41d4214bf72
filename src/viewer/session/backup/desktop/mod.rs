//! The desktop's backups.

mod disk;

pub(crate) use disk::Backup;

use super::file::write;
use crate::error::Result;
use crate::jobs::Observer;
use crate::viewer::session::state::{Stamp, State};
use crate::viewer::session::task::{BackgroundTask, Work};
use crate::world::World;
use disk::Writer;
use std::path::PathBuf;
use std::time::{Duration, Instant};

/// From an edit to its backup. Others that come in this time share it.
const DELAY: Duration = Duration::from_millis(500);
/// Writing gets no more than one part in this many of the time.
const SHARE: u32 = 10;

/// Keeps one session's backup in step with its edits. Generations alone make no new one.
pub(in crate::viewer::session) struct Autosave {
    /// With none, nothing is kept.
    pub folder: Option<PathBuf>,
    backup: Option<Backup>,
    /// What the backup holds, or will once it is written.
    kept: Option<Stamp>,
    writing: Option<BackgroundTask<()>>,
    next_write: Option<Instant>,
    rests_until: Instant,
}

impl Autosave {
    pub fn new(folder: Option<PathBuf>) -> Self {
        Self {
            folder,
            backup: None,
            kept: None,
            writing: None,
            next_write: None,
            rests_until: Instant::now(),
        }
    }

    /// For a world that has been read from this backup.
    pub fn adopt(&mut self, backup: Backup, state: &State) {
        self.backup = Some(backup);
        self.kept = Some(state.stamp());
    }

    pub fn note_change(&mut self, state: &State, is_unsaved: bool) {
        if !is_unsaved {
            self.discard();
        } else if self.folder.is_some() && self.kept != Some(state.stamp()) {
            self.next_write.get_or_insert(self.rests_until.max(Instant::now() + DELAY));
        }
    }

    /// For when there is nothing to lose, or the user has chosen to lose it.
    pub fn discard(&mut self) {
        self.writing.take().into_iter().for_each(BackgroundTask::cancel);
        self.next_write = None;
        self.kept = None;
        self.backup.take().into_iter().for_each(Backup::remove);
    }

    pub fn due(&self) -> Option<Instant> {
        self.writing.as_ref().map(BackgroundTask::due).or(self.next_write)
    }

    /// Returns whether the window has anything to be told, which here it never has.
    pub fn tend(&mut self, state: &State) -> Result<bool> {
        if let Some(outcome) = self.writing.as_mut().and_then(BackgroundTask::poll) {
            let time = self.writing.take().map_or(Duration::ZERO, |writing| writing.age());
            self.rests_until = Instant::now() + time * SHARE;
            self.next_write = self.next_write.map(|due| due.max(self.rests_until));
            outcome?;
        }
        if self.writing.is_none() && self.next_write.take_if(|due| *due <= Instant::now()).is_some() {
            self.start_writing(state)?;
        }
        Ok(false)
    }

    /// Writes what is waiting to be written, for a program that has to end.
    pub fn flush(&mut self, state: &State) -> Result<()> {
        if self.next_write.take().is_some() {
            self.writing.take().and_then(BackgroundTask::wait);
            self.start_writing(state)?;
        }
        self.writing.take().and_then(BackgroundTask::wait).unwrap_or(Ok(()))
    }

    fn start_writing(&mut self, state: &State) -> Result<()> {
        let Some(folder) = &self.folder else { return Ok(()) };
        self.kept = Some(state.stamp());
        let backup = match &mut self.backup {
            Some(backup) => backup,
            none => none.insert(Backup::create(folder)?),
        };
        let writer = backup.writer(&state.origin)?;
        let world = state.world.fork()?;
        self.writing = Some(BackgroundTask::start(WriteBackup { world, writer })?);
        Ok(())
    }
}

struct WriteBackup {
    world: World,
    writer: Writer,
}

impl Work for WriteBackup {
    type Output = ();
    const NAME: &str = "backup";

    fn run(self, observer: &mut dyn Observer) -> Result<()> {
        self.writer.replace(|file| write(&self.world, file, observer))
    }
}
