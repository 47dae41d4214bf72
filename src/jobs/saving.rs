//! Where and how often a search of any kind is saved.

use super::driver::{DEFAULT_INTERVAL, Driver};
use super::guard::Guard;
use super::lock::clear_leftovers;
use super::unfinished::JobKind;
use super::wording::Wording;
use crate::error::{Error, Result};
use crate::format::atomic;
use std::path::{Path, PathBuf};
use std::time::Duration;

#[derive(Clone, Debug)]
pub(crate) struct Saving {
    pub checkpoint: Option<PathBuf>,
    pub interval: Duration,
    pub resume: Option<PathBuf>,
    /// Whether one that ends early with no checkpoint of its own is saved all the same.
    pub makes_spares: bool,
    pub wording: &'static Wording,
}

impl Default for Saving {
    fn default() -> Self {
        Self {
            checkpoint: None,
            interval: DEFAULT_INTERVAL,
            resume: None,
            makes_spares: false,
            wording: &Wording::LIBRARY,
        }
    }
}

impl Saving {
    /// Goes on from a checkpoint, and goes on saving there.
    pub fn resuming(checkpoint: &Path) -> Self {
        Self { checkpoint: Some(checkpoint.into()), resume: Some(checkpoint.into()), ..Self::default() }
    }

    pub(super) fn driver(&self, kind: JobKind) -> Result<Driver> {
        let mut driver = Driver::new(self.guard(kind)?, self.checkpoint.clone(), self.resume.clone());
        driver.interval = self.interval;
        driver.makes_spares = self.makes_spares;
        Ok(driver)
    }

    /// Checks the checkpoint and locks it.
    fn guard(&self, kind: JobKind) -> Result<Guard> {
        let mut guard = Guard::new(self.wording);
        self.resume.iter().try_for_each(|path| kind.expect_at(path, self.wording))?;
        let Some(path) = &self.checkpoint else { return Ok(guard) };
        clear_leftovers(atomic::folder_of(path));
        if self.resume.as_ref().is_some_and(|source| atomic::identity(source) == atomic::identity(path)) {
            guard.lock(path)?;
            return Ok(guard);
        }
        guard.claim(path)?;
        let has_content = path.metadata().is_ok_and(|found| found.is_file() && found.len() > 0);
        if has_content && JobKind::of(path) != Some(kind) {
            let error =
                Error::input(format_args!("this is not the checkpoint of a {kind}, so it is not replaced"));
            return Err(error.at(path.display()));
        }
        atomic::check(path)?;
        Ok(guard)
    }
}
