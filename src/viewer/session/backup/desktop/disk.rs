//! A backup on the desktop is an ordinary pattern file, `NAME.world`. Beside it `NAME.lock` has a line for the
//! world's name, one for its file's and perhaps one to say that its credit is the user's own. It is locked for as long as a window has the world. So one that can be
//! locked has been left behind.

use crate::error::{Error, Result, printable};
use crate::format::atomic;
use crate::viewer::session::backup::orphan::{OrphanedBackup, contents_of};
use crate::viewer::session::state::{Credit, Origin};
use std::fs::{self, File};
use std::io::{Read, Seek, Write};
use std::path::{Path, PathBuf};
use std::time::SystemTime;

const CELLS: &str = "world";
const LOCK: &str = "lock";

/// Dropping it leaves the files for the next window to find.
pub(crate) struct Backup {
    pub path: PathBuf,
    lock: File,
}

impl Backup {
    pub(super) fn create(folder: &Path) -> Result<Self> {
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
    pub fn left_in(folder: &Path) -> Vec<(Self, OrphanedBackup)> {
        let paths = folder.read_dir().into_iter().flatten().flatten().map(|entry| entry.path());
        let backups = paths.filter(|path| path.extension().is_some_and(|ending| ending == CELLS));
        let mut found: Vec<_> = backups.filter_map(Self::take_over).collect();
        found.sort_by_key(|(_, orphan)| orphan.age);
        found
    }

    fn take_over(path: PathBuf) -> Option<(Self, OrphanedBackup)> {
        let mut options = File::options();
        let lock = options.read(true).write(true).create(true).open(path.with_extension(LOCK)).ok()?;
        lock.try_lock().ok()?;
        let age =
            SystemTime::now().duration_since(path.metadata().ok()?.modified().ok()?).unwrap_or_default();
        let mut names = Vec::new();
        (&lock).take(4096).read_to_end(&mut names).ok()?;
        let names = String::from_utf8_lossy(&names);
        let mut names = names.lines().map(printable);
        let [name, file_name, credit] = [(); 3].map(|()| names.next().filter(|line| !line.is_empty()));
        let (name, has_own_credit) = (name.unwrap_or_else(|| "recovered".to_owned()), credit.is_some());
        let contents = contents_of(&path);
        let orphan = OrphanedBackup { name, file_name, has_own_credit, age, is_downloaded: false, contents };
        Some((Self { path, lock }, orphan))
    }

    /// Returns a way to replace the cells, which any thread can use.
    pub(super) fn writer(&mut self, Origin { name, file_name, credit, .. }: &Origin) -> Result<Writer> {
        let credit = if *credit == Credit::Confirmed { "own credit" } else { "" };
        let names = format!("{name:.500}\n{}\n{credit}", file_name.as_deref().unwrap_or_default());
        let emptied = self.lock.set_len(0).and_then(|()| self.lock.rewind());
        emptied.and_then(|()| self.lock.write_all(names.as_bytes())).map_err(Error::writing)?;
        Ok(Writer(self.path.clone()))
    }

    /// A backup that cannot be removed does no harm but to be offered again.
    pub fn remove(self) {
        _ = fs::remove_file(&self.path);
        _ = fs::remove_file(self.path.with_extension(LOCK));
    }
}

pub(super) struct Writer(PathBuf);

impl Writer {
    pub fn replace(self, fill: impl FnOnce(&mut dyn Write) -> Result<()>) -> Result<()> {
        atomic::replace(&self.0, fill)
    }
}
