//! Keeps other runs from a run's files, and clears away what dead runs have left.
//!
//! A checkpoint is a new file each time that it is saved, so a lock on it would not last. The lock is on an
//! empty, hidden file beside it. The system releases a lock however its process ends, so a lock file or a
//! temporary file that can be locked has no living owner.

use super::checkpoint::{in_use, is_named};
use super::files::CHECKPOINT_EXTENSION;
use super::observer::{Notice, Observer};
use crate::error::{Error, Result};
use crate::format::atomic::{self, HIDDEN_PREFIX, TEMPORARY_SUFFIX};
use std::fs::{self, File, OpenOptions, TryLockError};
use std::path::{Path, PathBuf};
use std::time::Duration;

const LOCK_SUFFIX: &str = ".lock";
/// A run that is clearing a folder holds each lock for a moment, and must not be taken for a rival.
const ATTEMPTS: u32 = 10;
const PAUSE: Duration = Duration::from_millis(10);

/// The locks of one run. Dropping this releases them.
#[derive(Default)]
pub(super) struct Claims(Vec<Lock>);

struct Lock {
    path: PathBuf,
    file: File,
}

impl Claims {
    /// Fails if another run has `path`, by this name or through a symbolic link. It need not exist.
    pub fn take(&mut self, path: &Path, observer: &mut dyn Observer) -> Result<()> {
        for _ in 0..ATTEMPTS {
            if self.try_take(path, observer)? {
                return Ok(());
            }
            std::thread::sleep(PAUSE);
        }
        Err(in_use().at(path.display()))
    }

    /// Says whether `path` is now this run's.
    pub fn try_take(&mut self, path: &Path, observer: &mut dyn Observer) -> Result<bool> {
        let lock_path = lock_beside(&atomic::identity(path));
        if atomic::is_stream(path) || self.paths().any(|held| held == lock_path) {
            return Ok(true);
        }
        let file = match open_for_locking(&lock_path, true) {
            Ok(file) => file,
            // Where no file can be made, none can be replaced. Whatever tries to will say why.
            Err(_) if !lock_path.exists() => return Ok(true),
            Err(cause) => {
                let error =
                    Error::machine(format_args!("cannot lock {}", lock_path.display())).because(cause);
                return Err(error.at(path.display()));
            }
        };
        match file.try_lock() {
            Ok(()) if is_named(&file, &lock_path) => {}
            // Another process holds it, or held it and removed it after we had opened it.
            Ok(()) | Err(TryLockError::WouldBlock) => return Ok(false),
            Err(TryLockError::Error(cause)) => observer.notice(&Notice::warning(format_args!(
                "{}: cannot lock, so nothing keeps another run from this file: {cause}",
                path.display()
            ))),
        }
        self.0.push(Lock { path: lock_path, file });
        Ok(true)
    }

    /// A name for a new checkpoint. It is locked, because runs that are stopped together would all pick the same.
    pub fn take_unused_name(&mut self, stem: &Path, observer: &mut dyn Observer) -> Result<PathBuf> {
        let is_unused = |path: &Path| path.symlink_metadata().is_err();
        let mut path = stem.with_added_extension(CHECKPOINT_EXTENSION);
        for copy in 2u64.. {
            if is_unused(&path) && self.try_take(&path, observer)? && is_unused(&path) {
                break;
            }
            path = stem.with_added_extension(format!("{copy}.{CHECKPOINT_EXTENSION}"));
        }
        Ok(path)
    }

    /// The lock files.
    pub fn paths(&self) -> impl Iterator<Item = &Path> {
        self.0.iter().map(|lock| &*lock.path)
    }
}

impl Drop for Lock {
    /// Removes the file while it is still locked. One that stays is cleared by the next run.
    fn drop(&mut self) {
        if is_named(&self.file, &self.path) {
            let _ = fs::remove_file(&self.path);
        }
    }
}

/// NFS locks only a file that is open for writing. Elsewhere reading will do, for one that another user left.
fn open_for_locking(path: &Path, create: bool) -> std::io::Result<File> {
    OpenOptions::new().write(true).create(create).truncate(false).open(path).or_else(|_| File::open(path))
}

/// Older releases do not lock their temporary files, so only age shows that one has been abandoned.
fn is_stale(entry: &fs::DirEntry) -> bool {
    const LONG_AGO: Duration = Duration::from_secs(3600);
    let modified = entry.metadata().and_then(|metadata| metadata.modified());
    modified.is_ok_and(|modified| modified.elapsed().is_ok_and(|age| age > LONG_AGO))
}

/// The name is cut to a length that every file system allows, and its checksum keeps it distinct.
fn lock_beside(file: &Path) -> PathBuf {
    let name = file.file_name().unwrap_or_default();
    let checksum = crc32fast::hash(name.as_encoded_bytes());
    file.with_file_name(format!("{HIDDEN_PREFIX}{:.40}-{checksum:08x}{LOCK_SUFFIX}", name.to_string_lossy()))
}

/// Removes the temporary files and lock files that no living process holds. Those that cannot be removed,
/// such as another user's, do the run no harm.
pub(super) fn clear_leftovers(folder: &Path) {
    for entry in fs::read_dir(folder).into_iter().flatten().flatten() {
        let name = entry.file_name();
        let name = name.to_string_lossy();
        let is_lockable = name.ends_with(TEMPORARY_SUFFIX) || name.ends_with(LOCK_SUFFIX);
        let is_ours = name.starts_with(HIDDEN_PREFIX)
            && (is_lockable || name.ends_with(".tmp") && is_stale(&entry))
            && entry.file_type().is_ok_and(|kind| kind.is_file());
        if is_ours
            && let Ok(file) = open_for_locking(&entry.path(), false)
            && file.try_lock().is_ok()
        {
            drop(Lock { path: entry.path(), file });
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn clearing_a_folder_spares_what_is_in_use_and_what_is_not_ours() {
        let folder = tempfile::tempdir().unwrap();
        let path = |name| folder.path().join(name);
        let mut claims = Claims::default();
        claims.take(&path("checkpoint"), &mut ()).unwrap();
        for name in
            [".torus-life-dead.new.tmp", ".torus-life-dead.lock", ".torus-life-recent.tmp", "notes.tmp"]
        {
            fs::write(path(name), "").unwrap();
        }
        File::create(path(".torus-life-old.tmp")).unwrap().set_modified(std::time::UNIX_EPOCH).unwrap();
        let clear_while_writing = |_: &mut dyn std::io::Write| {
            clear_leftovers(folder.path());
            Ok(())
        };
        atomic::replace(&path("checkpoint"), clear_while_writing).unwrap();

        assert!(Claims::default().take(&path("checkpoint"), &mut ()).is_err());
        drop(claims);
        let mut names: Vec<_> =
            fs::read_dir(&folder).unwrap().map(|entry| entry.unwrap().file_name()).collect();
        names.sort();
        assert_eq!(names, [".torus-life-recent.tmp", "checkpoint", "notes.tmp"]);
    }
}
