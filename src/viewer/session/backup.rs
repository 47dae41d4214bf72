//! Copies of unsaved worlds, which outlive a crash or a kill.
//!
//! A backup is an ordinary pattern file, `NAME.world`. Beside it `NAME.lock` has a line for the world's name and one for
//! its file's, and is locked
//! for as long as a window has the world. So one that can be locked has been left behind.

use super::errand::Errand;
use super::state::{Epoch, Origin, State};
use crate::cells::pattern::Document;
use crate::error::{Error, Result, printable};
use crate::format::{self, Format, atomic};
use crate::run::{Interruptible, Observer};
use crate::world::World;
use std::fs::{self, File};
use std::io::{Read, Seek, Write};
use std::path::{Path, PathBuf};
use std::time::{Duration, Instant, SystemTime};

const CELLS: &str = "world";
const LOCK: &str = "lock";
/// From an edit to its backup. Others that come in this time share it.
const DELAY: Duration = Duration::from_millis(500);
/// Writing gets no more than one part in this many of the time.
const SHARE: u32 = 10;

/// Dropping it leaves the files for the next window to find.
pub(crate) struct Backup {
    pub path: PathBuf,
    lock: File,
}

/// What the user is told of a backup that was left behind.
#[derive(Clone)]
pub(crate) struct Leftover {
    pub name: String,
    pub file_name: Option<String>,
    pub age: Duration,
}

impl Backup {
    fn create(folder: &Path) -> Result<Self> {
        let create = || {
            fs::create_dir_all(folder)?;
            let file = tempfile::Builder::new().prefix("").suffix(&format!(".{LOCK}")).tempfile_in(folder)?;
            let (lock, path) = file.keep()?;
            lock.lock()?;
            Ok(Self { path: path.with_extension(CELLS), lock })
        };
        create().map_err(|cause| Error::writing(cause).at(folder.display()))
    }

    /// Takes over those that no window has, the newest first.
    pub fn left_in(folder: &Path) -> Vec<(Self, Leftover)> {
        let paths = folder.read_dir().into_iter().flatten().flatten().map(|entry| entry.path());
        let backups = paths.filter(|path| path.extension().is_some_and(|ending| ending == CELLS));
        let mut found: Vec<_> = backups.filter_map(Self::take_over).collect();
        found.sort_by_key(|(_, leftover)| leftover.age);
        found
    }

    fn take_over(path: PathBuf) -> Option<(Self, Leftover)> {
        let mut options = File::options();
        let lock = options.read(true).write(true).create(true).open(path.with_extension(LOCK)).ok()?;
        lock.try_lock().ok()?;
        let age =
            SystemTime::now().duration_since(path.metadata().ok()?.modified().ok()?).unwrap_or_default();
        let mut names = Vec::new();
        (&lock).take(4096).read_to_end(&mut names).ok()?;
        let names = String::from_utf8_lossy(&names);
        let mut names = names.lines().filter(|line| !line.is_empty()).map(printable);
        let name = names.next().unwrap_or_else(|| "recovered".to_owned());
        Some((Self { path, lock }, Leftover { name, file_name: names.next(), age }))
    }

    fn set_names(&mut self, Origin { name, file_name, .. }: &Origin) -> Result<()> {
        let names = format!("{name:.500}\n{}", file_name.as_deref().unwrap_or_default());
        let emptied = self.lock.set_len(0).and_then(|()| self.lock.rewind());
        emptied.and_then(|()| self.lock.write_all(names.as_bytes())).map_err(Error::writing)
    }

    /// A backup that cannot be removed does no harm but to be offered again.
    pub fn remove(self) {
        _ = fs::remove_file(&self.path);
        _ = fs::remove_file(self.path.with_extension(LOCK));
    }
}

/// Keeps one session's backup in step with its edits. Generations alone make no new one.
pub(super) struct Keeper {
    /// With none, nothing is kept.
    pub folder: Option<PathBuf>,
    backup: Option<Backup>,
    /// The epoch that the backup holds, or will once it is written.
    kept: Option<Epoch>,
    writing: Option<Errand<()>>,
    next_write: Option<Instant>,
    rests_until: Instant,
}

impl Keeper {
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
        self.kept = Some(state.epoch);
    }

    pub fn note_unsaved(&mut self, state: &State) {
        if self.folder.is_some() && self.kept != Some(state.epoch) {
            self.next_write.get_or_insert(self.rests_until.max(Instant::now() + DELAY));
        }
    }

    /// For when there is nothing to lose, or the user has chosen to lose it.
    pub fn discard(&mut self) {
        self.writing.take().into_iter().for_each(Errand::cancel);
        self.next_write = None;
        self.kept = None;
        self.backup.take().into_iter().for_each(Backup::remove);
    }

    pub fn due(&self) -> Option<Instant> {
        self.writing.as_ref().map(Errand::due).or(self.next_write)
    }

    pub fn tend(&mut self, state: &State) -> Result<()> {
        if let Some(outcome) = self.writing.as_mut().and_then(Errand::poll) {
            let time = self.writing.take().map_or(Duration::ZERO, |writing| writing.age());
            self.rests_until = Instant::now() + time * SHARE;
            self.next_write = self.next_write.map(|due| due.max(self.rests_until));
            outcome?;
        }
        if self.writing.is_none() && self.next_write.take_if(|due| *due <= Instant::now()).is_some() {
            self.start_writing(state)?;
        }
        Ok(())
    }

    /// Writes what is waiting to be written, for a program that has to end.
    pub fn flush(&mut self, state: &State) -> Result<()> {
        if self.next_write.take().is_some() {
            self.writing.take().and_then(Errand::wait);
            self.start_writing(state)?;
        }
        self.writing.take().and_then(Errand::wait).unwrap_or(Ok(()))
    }

    fn start_writing(&mut self, state: &State) -> Result<()> {
        let Some(folder) = &self.folder else { return Ok(()) };
        self.kept = Some(state.epoch);
        let backup = match &mut self.backup {
            Some(backup) => backup,
            none => none.insert(Backup::create(folder)?),
        };
        backup.set_names(&state.origin)?;
        let path = backup.path.clone();
        let world = state.world.fork()?;
        self.writing = Some(Errand::start(move |observer| write(&world, &path, observer))?);
        Ok(())
    }
}

/// In whichever format is quickest for these cells. Each holds the rule, the grid and the generation.
fn write(world: &World, path: &Path, observer: &mut dyn Observer) -> Result<()> {
    /// A bitmap is used if it has no more than this many cells for each that is alive.
    const CROWDED: u128 = 256;
    let census = world.cells().census()?;
    let frame = world.size().map(|size| size.area()).or(census.bounding_box);
    let is_crowded = frame.is_some_and(|frame| frame.cells() / CROWDED < census.population);
    let format = match world.rule().states() {
        2 if is_crowded && !world.cells().is_tree() => Format::Pbm,
        2 => Format::Macrocell,
        _ => Format::Rle,
    };
    let cells = &Interruptible::new(world.picture().drawable, observer);
    atomic::replace(path, |file| {
        format::write(Document { cells, ..world.document() }, format, file).map(drop)
    })
}
