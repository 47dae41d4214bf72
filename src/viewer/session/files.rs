//! Which worlds the files hold, and where saving goes. Undo changes no file, so it changes nothing here.

use super::state::{Epoch, State};
use crate::error::Result;
use crate::format::atomic;
use std::collections::HashMap;
use std::path::{Path, PathBuf};

#[derive(Default)]
pub(super) struct Files {
    /// Where a world with no file of its own is saved, until one has been.
    output: Option<PathBuf>,
    /// What each file that has been opened or saved holds now.
    contents: HashMap<PathBuf, Epoch>,
    /// Where each world was last saved, by the epoch of its origin.
    homes: HashMap<Epoch, PathBuf>,
    /// Where a file was last opened or saved.
    directory: Option<PathBuf>,
}

impl Files {
    pub fn set_output(&mut self, path: PathBuf) {
        self.remember_directory(&path);
        self.output = Some(path);
    }

    pub fn note_opened(&mut self, path: &Path, state: &State) {
        self.remember_directory(path);
        self.contents.insert(atomic::identity(path), state.epoch);
    }

    /// Returns a warning for each thing that the format cannot hold.
    pub fn save(&mut self, path: &Path, state: &State) -> Result<Vec<String>> {
        let losses = state.world.save(path)?;
        self.remember_directory(path);
        let file = atomic::identity(path);
        self.output.take_if(|output| atomic::identity(output) == file);
        self.contents.insert(file, state.epoch);
        self.homes.insert(state.origin.epoch, path.to_owned());
        Ok(losses)
    }

    pub fn is_unsaved(&self, state: &State) -> bool {
        // A recipe can be followed again, but a file may have been saved over.
        let is_as_made = state.epoch == state.origin.epoch && state.origin.file_name.is_none();
        !is_as_made && !self.contents.values().any(|&held| held == state.epoch)
    }

    /// Where saving goes without asking.
    pub fn path_for(&self, state: &State) -> Option<PathBuf> {
        self.homes.get(&state.origin.epoch).or(self.output.as_ref()).cloned()
    }

    pub fn directory(&self) -> Option<PathBuf> {
        self.directory.clone()
    }

    fn remember_directory(&mut self, file: &Path) {
        if let Some(directory) = file.parent().filter(|parent| parent.is_dir()) {
            self.directory = Some(directory.to_owned());
        }
    }
}
