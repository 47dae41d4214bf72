//! Which worlds the files hold, and where saving goes. Undo changes no file, so it changes nothing here.

use super::state::{Epoch, Stamp, State};
use crate::cells::pattern::{Document, Pattern};
use crate::error::{Error, Result};
use crate::format::{self, atomic};
use crate::jobs::Observer;
use crate::jobs::{Interruptible, check_file};
use crate::platform;
use crate::rule::Rule;
use crate::rule::file::Nearby;
use crate::viewer::folder::{self, Direction, Filter};
use std::collections::HashMap;
use std::io::{self, Read};
use std::path::{Path, PathBuf};

#[derive(Default)]
pub(super) struct Files {
    /// Where a world with no file of its own is saved, until one has been.
    pub output: Option<PathBuf>,
    /// What each file that has been opened or saved holds now.
    contents: HashMap<PathBuf, Stamp>,
    /// Where each world was last saved, by the epoch of its origin.
    homes: HashMap<Epoch, PathBuf>,
    /// The last file that was asked for, even in vain, so that leafing gets past a bad one.
    last_asked: Option<PathBuf>,
}

impl Files {
    pub fn read(&mut self, path: &Path, present: &Rule, observer: &mut dyn Observer) -> Result<Pattern> {
        self.last_asked = Some(path.to_owned());
        let name = path.display().to_string();
        let (file, length) =
            platform::open(path).map_err(|cause| Error::input("cannot open").because(cause).at(&name))?;
        // A page has no folders, so there a rule is dropped before its patterns.
        let nearby = if platform::IS_BROWSER { present.as_nearby() } else { Nearby::beside(path) };
        let mut file = Metered { file, done: 0, length, observer, is_cancelled: false };
        let pattern = format::read_near(&mut file, &name, None, nearby);
        if file.is_cancelled { Err(Error::cancelled()) } else { pattern }
    }

    pub fn note_opened(&mut self, path: &Path, state: &State) {
        self.last_asked = Some(path.to_owned());
        self.contents.insert(atomic::identity(path), saved_as(state));
    }

    pub fn neighbour(&self, direction: Direction, filter: &Filter) -> Result<PathBuf> {
        let last_asked = self
            .last_asked
            .as_ref()
            .ok_or_else(|| Error::input("open a file first, to leaf through its folder"))?;
        folder::neighbour(last_asked, direction, filter).map(|name| last_asked.with_file_name(name))
    }

    /// Returns a warning for each thing that the format cannot hold.
    pub fn save(&mut self, path: &Path, state: &State, observer: &mut dyn Observer) -> Result<Vec<String>> {
        check_file(path)?;
        let world = &state.world;
        let live = world.bounding_box()?;
        let cells = &Interruptible::reporting(world.drawable(), observer, live);
        let losses = format::save(Document { cells, ..world.document() }, path)?;
        let file = atomic::identity(path);
        self.output.take_if(|output| atomic::identity(output) == file);
        if format::holds_rule_and_grid(path, world.document().rule)? {
            self.contents.insert(file, saved_as(state));
        } else {
            self.contents.remove(&file);
        }
        self.homes.insert(state.origin.epoch, path.to_owned());
        Ok(losses)
    }

    /// For when another tab has saved over a file.
    pub fn forget_contents(&mut self, path: &Path) {
        self.contents.remove(&atomic::identity(path));
    }

    pub fn is_unsaved(&self, state: &State) -> bool {
        // A recipe can be followed again, but a file may have been saved over.
        let is_as_made = saved_as(state) == (state.origin.epoch, 0) && state.origin.file_name.is_none();
        !is_as_made && !self.contents.values().any(|&held| held == saved_as(state))
    }

    /// Where saving goes without asking.
    pub fn path_for(&self, state: &State) -> Option<PathBuf> {
        self.homes.get(&state.origin.epoch).or(self.output.as_ref()).cloned()
    }
}

/// What a file must hold for this state to count as saved.
fn saved_as(state: &State) -> Stamp {
    (state.edition(), state.origin.revision)
}

/// A file that reports how much of it has been read, and fails once that is no longer wanted.
struct Metered<'a, R> {
    file: R,
    done: u64,
    length: u64,
    observer: &'a mut dyn Observer,
    is_cancelled: bool,
}

impl<R: Read> Read for Metered<'_, R> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        self.is_cancelled |= !self.observer.report(self.done, self.length);
        if self.is_cancelled {
            return Err(io::Error::other("cancelled"));
        }
        self.file.read(buffer).inspect(|&count| self.done += count as u64)
    }
}
