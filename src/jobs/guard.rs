//! Stands before every file that is written for a user. It refuses one that a living job has locked, one that is
//! an unfinished job's checkpoint, one that such a checkpoint needs, and one of a kind that is only ever read.

use super::checkpoint::in_use;
use super::lock::Lock;
use super::plan::first_frame_before;
use super::unfinished;
use super::wording::Wording;
use crate::error::{Error, Result};
use crate::format::atomic;
use crate::platform::IS_BROWSER;
use crate::rule::Rule;
use crate::rule::file::Nearby;
use crate::world::World;
use std::path::{Path, PathBuf};
use std::time::Duration;

/// The extension of the checkpoints that a job names for itself.
const CHECKPOINT_EXTENSION: &str = "checkpoint";
/// A job that is clearing a folder holds each lock for a moment, and must not be taken for a rival.
const ATTEMPTS: u32 = 10;
const PAUSE: Duration = Duration::from_millis(10);

/// The locks of one job. Dropping this releases them.
pub(crate) struct Guard {
    locks: Vec<Lock>,
    wording: &'static Wording,
}

impl Guard {
    pub fn new(wording: &'static Wording) -> Self {
        Self { locks: Vec::new(), wording }
    }

    /// For a file that is replaced in one step, and so needs no lock.
    pub fn check(&self, path: &Path) -> Result<()> {
        if IS_BROWSER {
            return Ok(());
        }
        // The first frame of a film stands for them all.
        if let Some(first) = first_frame_before(path) {
            self.check(&first)?;
        }
        let lock_path = Lock::path_for(path);
        if self.held(&lock_path).is_none() && lock_path.exists() {
            return Self::new(self.wording).claim(path);
        }
        refuse_rules_and_zips(path)?;
        self.refuse_unfinished(path)
    }

    /// Locks a file that the job will start afresh.
    pub fn claim(&mut self, path: &Path) -> Result<()> {
        refuse_rules_and_zips(path)?;
        self.lock(path)?;
        // Only now can no other job change what this finds.
        self.refuse_unfinished(path)
    }

    /// Locks a file that a resumed job carries on with. Links to it are locked too, and it need not exist.
    pub(super) fn lock(&mut self, path: &Path) -> Result<()> {
        for _ in 0..ATTEMPTS {
            if self.try_lock(path)? {
                return Ok(());
            }
            std::thread::sleep(PAUSE);
        }
        let marker = Lock::marker_for(&Lock::path_for(path));
        let error = match marker.exists() {
            true => Error::input(format_args!("{}; if it was killed, delete {}", in_use(), marker.display())),
            false => in_use(),
        };
        Err(error.at(path.display()))
    }

    /// A name for a new checkpoint. It is locked, because jobs that are stopped together would all pick the same.
    pub(super) fn claim_unused_name(&mut self, stem: &Path) -> Result<PathBuf> {
        let is_unused = |path: &Path| path.symlink_metadata().is_err();
        let mut path = stem.with_added_extension(CHECKPOINT_EXTENSION);
        for copy in 2u64.. {
            if is_unused(&path) && self.try_lock(&path)? && is_unused(&path) {
                break;
            }
            path = stem.with_added_extension(format!("{copy}.{CHECKPOINT_EXTENSION}"));
        }
        Ok(path)
    }

    /// Keeps later jobs from `file` for as long as `checkpoint` needs it.
    pub(super) fn reserve(&mut self, file: &Path, checkpoint: &Path) -> Result<()> {
        self.lock(file)?;
        let lock_path = Lock::path_for(file);
        let lock = self.locks.iter_mut().find(|lock| lock.path() == lock_path);
        lock.map_or(Ok(()), |lock| lock.add_checkpoint(checkpoint))
    }

    /// The unfinished run that needs a locked file as it is.
    pub(super) fn owner_of(&self, file: &Path) -> Option<&Path> {
        let checkpoints = self.held(&Lock::path_for(file))?.checkpoints();
        checkpoints.iter().map(PathBuf::as_path).find(|checkpoint| unfinished::needs(checkpoint, file))
    }

    /// What is to be removed by a process that exits without dropping this.
    pub fn transient_files(&self) -> Vec<PathBuf> {
        self.locks.iter().flat_map(Lock::transient_files).collect()
    }

    fn held(&self, lock_path: &Path) -> Option<&Lock> {
        self.locks.iter().find(|lock| lock.path() == lock_path)
    }

    /// Says whether `path` is now this job's.
    fn try_lock(&mut self, path: &Path) -> Result<bool> {
        let lock_path = Lock::path_for(path);
        if atomic::is_stream(path) || self.held(&lock_path).is_some() {
            return Ok(true);
        }
        match Lock::try_take(&lock_path) {
            Ok(lock) => Ok(lock.map(|lock| self.locks.push(lock)).is_some()),
            // Where no file can be made, none can be replaced. Whatever tries to will say why.
            Err(_) if !lock_path.exists() => Ok(true),
            Err(cause) => {
                let error = Error::machine(format_args!("cannot lock {}", lock_path.display()));
                Err(error.because(cause).at(path.display()))
            }
        }
    }

    /// A batch job that is queued again repeats its command, and would otherwise lose all it had done.
    fn refuse_unfinished(&self, path: &Path) -> Result<()> {
        let Wording { quote, finish, .. } = self.wording;
        if let Some(kind) = unfinished::job_at(path) {
            let (name, advice) = (quote(path), finish(path));
            return Err(Error::input(format_args!(
                "{name} holds an unfinished {kind}: {advice}, or delete it"
            )));
        }
        match self.owner_of(path).map(Path::to_owned).or_else(|| unrecorded_owner_of(path)) {
            None => Ok(()),
            Some(owner) => Err(Error::input(format_args!(
                "{} belongs to the unfinished run in {}: {}, or delete that checkpoint",
                path.display(),
                owner.display(),
                finish(&owner)
            ))),
        }
    }
}

/// A job may have read one without its being named: a rule is looked for, and a pattern can be inside a zip.
fn refuse_rules_and_zips(path: &Path) -> Result<()> {
    let file = atomic::identity(path);
    let kind = match file.is_file() {
        true if file.extension().is_some_and(|it| it.eq_ignore_ascii_case("zip")) => "zip",
        true if Nearby::is_a_definition(&file.to_string_lossy()) && Rule::open(&file).is_ok() => "rule",
        _ => return Ok(()),
    };
    Err(Error::input(format_args!("{} is a {kind}, and would be lost: give another name", path.display())))
}

/// No lock has a record of a checkpoint that has been renamed, so it is looked for where a job would have put it.
fn unrecorded_owner_of(file: &Path) -> Option<PathBuf> {
    let folders = file.is_file().then(|| [atomic::identity(file).with_file_name(""), PathBuf::from(".")])?;
    let entries = folders.into_iter().flat_map(std::fs::read_dir).flatten().flatten();
    let is_a_checkpoint = |path: &PathBuf| path.extension().is_some_and(|it| it == CHECKPOINT_EXTENSION);
    entries.map(|entry| entry.path()).filter(is_a_checkpoint).find(|found| unfinished::needs(found, file))
}

/// As `Guard::check`, for a caller that is no job.
pub(crate) fn check_file(path: &Path) -> Result<()> {
    Guard::new(&Wording::LIBRARY).check(path)
}

impl World {
    /// Saves the world in the format that the extension names: `.rle`, `.cells`, `.lif`, `.mc`, `.pbm` or
    /// `.npy`, with or without `.gz`. The file is replaced atomically, unless an unfinished job needs it. Returns
    /// a warning for each thing, such as the rule, that the format cannot hold.
    pub fn save(&self, path: impl AsRef<Path>) -> Result<Vec<String>> {
        check_file(path.as_ref())?;
        crate::format::save(self.document(), path.as_ref())
    }
}
