//! A page's backups, from which a reload brings every world back, and the link that its address shows.
//!
//! A record holds a world as it was last edited, or the link that gives it. A later generation is reached by running
//! that again, from a checkpoint if it would take long.

mod record;

pub(crate) use record::{Backup, Bookmark, Description, Record};

use super::file::write;
use crate::error::Result;
use crate::link::Showing;
use crate::platform::{Blob, blob_of};
use crate::viewer::session::state::{Credit, Epoch, Stamp, State};
use std::path::PathBuf;
use std::sync::Arc;
use std::time::Duration;
use web_time::Instant;

/// From a change to its backup. Others that come in this time share it.
const DELAY: Duration = Duration::from_millis(100);
/// Writing gets no more than one part in this many of the time.
const SHARE: u32 = 10;
/// The stepping that is worth a checkpoint, in a world that is paused and in one that runs.
const WORK_WHEN_PAUSED: Duration = Duration::from_secs(1);
const WORK_WHEN_RUNNING: Duration = Duration::from_secs(60);
const MOST_CELLS_IN_A_CHECKPOINT: u128 = 1 << 30;
/// A larger world has no address, unless a link gave it.
const MOST_CELLS_IN_AN_ADDRESS: u128 = 5000;
const LONGEST_ADDRESS: usize = 8000;

pub(in crate::viewer::session) struct Autosave {
    /// With none, nothing is kept.
    pub folder: Option<PathBuf>,
    held: Option<Held>,
    /// The stamp and the generation that the address was made for.
    address: Option<(Stamp, u64, Option<Arc<str>>)>,
    is_unsaved: bool,
    is_moving: bool,
    /// The stepping since the last copy.
    work: Duration,
    next_write: Option<Instant>,
    rests_until: Instant,
}

struct Held {
    backup: Backup,
    stamp: Stamp,
    edition: Epoch,
    /// That of the world's origin.
    origin: Epoch,
    /// The first that can be had from it.
    generation: u64,
    is_downloaded: bool,
}

impl Autosave {
    pub fn new(folder: Option<PathBuf>) -> Self {
        Self {
            next_write: folder.as_ref().map(|_| Instant::now() + DELAY),
            folder,
            held: None,
            address: None,
            is_unsaved: false,
            is_moving: false,
            work: Duration::ZERO,
            rests_until: Instant::now(),
        }
    }

    /// For a world that has been read from this backup.
    pub fn adopt(&mut self, backup: Backup, state: &State) {
        let is_downloaded = backup.description.as_ref().is_some_and(|it| it.is_downloaded);
        let (origin, generation) = (state.origin.epoch, state.origin.generation);
        self.held = Some(Held {
            backup,
            stamp: state.stamp(),
            edition: state.edition(),
            origin,
            generation,
            is_downloaded,
        });
    }

    /// That of its record.
    pub fn key(&self) -> Option<&str> {
        self.held.as_ref().map(|held| &*held.backup.key)
    }

    pub fn holds(&self, state: &State) -> bool {
        let is_of_it =
            |held: &Held| held.stamp == state.stamp() && held.generation <= state.world.generation();
        self.held.as_ref().is_some_and(is_of_it)
    }

    /// The fragment of a link to the world, if it has one. While it runs that is of an earlier generation.
    pub fn address(&self, state: &State) -> Option<Arc<str>> {
        self.address.clone().filter(|(stamp, ..)| *stamp == state.stamp())?.2
    }

    pub fn note_change(&mut self, state: &State, is_unsaved: bool) {
        self.is_unsaved = is_unsaved;
        let is_behind = !self.holds(state) || !self.is_described(state) || !self.has_address(state);
        if self.folder.is_some() && (is_behind || self.needs_a_checkpoint(state)) {
            self.next_write.get_or_insert(self.rests_until.max(Instant::now() + DELAY));
        }
    }

    /// Notes time spent stepping.
    pub fn note_work(&mut self, time: Duration) {
        self.work += time;
    }

    pub fn note_motion(&mut self, is_moving: bool) {
        self.is_moving = is_moving;
    }

    /// The download may have been cancelled, so its edits now outlast the world's tab.
    pub fn note_download(&mut self, state: &State) -> Result<()> {
        self.flush(state)?;
        self.held.iter_mut().for_each(|held| held.is_downloaded |= self.is_unsaved);
        self.is_unsaved = false;
        self.write(state)
    }

    /// For a world that the user has closed.
    pub fn discard(&mut self) {
        self.next_write = None;
        self.held.take().filter(|held| !held.is_downloaded).into_iter().for_each(|held| held.backup.remove());
    }

    pub fn due(&self) -> Option<Instant> {
        self.next_write
    }

    /// Returns whether the window has anything to be told.
    pub fn tend(&mut self, state: &State) -> Result<bool> {
        let is_due = self.next_write.is_some_and(|due| due <= Instant::now());
        if is_due { self.flush(state).map(|()| true) } else { Ok(false) }
    }

    /// Writes what is waiting to be written.
    pub fn flush(&mut self, state: &State) -> Result<()> {
        let started = Instant::now();
        if self.next_write.take().is_none() {
            return Ok(());
        }
        let outcome = self.write(state);
        self.rests_until = started + started.elapsed() * SHARE;
        outcome
    }

    fn write(&mut self, state: &State) -> Result<()> {
        if self.folder.is_none() {
            return Ok(());
        }
        if !self.holds(state) {
            self.write_start(state)?;
        } else if self.needs_a_checkpoint(state) {
            self.work = Duration::ZERO;
            let cells = copy_of(state)?;
            self.held.iter().for_each(|held| held.backup.add_checkpoint(&cells));
        }
        if !self.is_described(state) {
            let description = self.description(state);
            self.held.iter_mut().for_each(|held| held.backup.describe(description.clone()));
        }
        if !self.has_address(state) {
            self.address =
                Some((state.stamp(), state.world.generation(), address_of(state, self.is_moving)?));
        }
        Ok(())
    }

    fn write_start(&mut self, state: &State) -> Result<()> {
        let link = state.link_to_recipe();
        let cells = link.is_none().then(|| copy_of(state)).transpose()?;
        let generation = if link.is_some() { state.origin.generation } else { state.world.generation() };
        // Only further edits may take the place of those that were downloaded.
        let is_edited = |held: &Held| held.origin == state.origin.epoch && held.stamp < state.stamp();
        let earlier = self.held.take().filter(|held| !held.is_downloaded || is_edited(held));
        // A change of rule is nothing to ask about, so the world must still outlast its tab.
        let is_downloaded =
            earlier.as_ref().is_some_and(|held| held.is_downloaded && held.edition == state.edition());
        let mut backup = earlier.map_or_else(Backup::create, |held| held.backup);
        backup.store(Description { is_downloaded, ..self.description(state) }, cells, link.as_deref());
        self.held = Some(Held {
            backup,
            stamp: state.stamp(),
            edition: state.edition(),
            origin: state.origin.epoch,
            generation,
            is_downloaded,
        });
        self.work = Duration::ZERO;
        Ok(())
    }

    fn description(&self, state: &State) -> Description {
        Description {
            name: state.origin.name.clone(),
            file_name: state.origin.file_name.clone(),
            is_saved: !self.is_unsaved,
            has_own_credit: state.origin.credit == Credit::Confirmed,
            is_downloaded: self.held.as_ref().is_some_and(|held| held.is_downloaded),
        }
    }

    fn is_described(&self, state: &State) -> bool {
        self.held.as_ref().is_some_and(|held| held.backup.description == Some(self.description(state)))
    }

    fn has_address(&self, state: &State) -> bool {
        self.address.as_ref().is_some_and(|&(stamp, generation, _)| {
            stamp == state.stamp() && (self.is_moving || generation == state.world.generation())
        })
    }

    fn needs_a_checkpoint(&self, state: &State) -> bool {
        self.work >= if self.is_moving { WORK_WHEN_RUNNING } else { WORK_WHEN_PAUSED }
            && state.world.size().is_none_or(|size| size.area().cells() <= MOST_CELLS_IN_A_CHECKPOINT)
    }
}

fn copy_of(state: &State) -> Result<Blob> {
    blob_of(|file| write(&state.world, file, &mut ())).map(|(cells, ())| cells)
}

fn address_of(state: &State, is_moving: bool) -> Result<Option<Arc<str>>> {
    if let Some((link, generation)) = state.link_followed()
        && (is_moving || *generation == state.world.generation())
    {
        return Ok(Some(link.clone()));
    }
    if state.soup().is_none() && state.world.cells().population()? > MOST_CELLS_IN_AN_ADDRESS {
        return Ok(None);
    }
    let link = state.link(&Showing { runs: is_moving, ..Showing::default() }).ok();
    Ok(link.filter(|link| link.len() <= LONGEST_ADDRESS).map(Arc::from))
}
