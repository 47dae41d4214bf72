//! A search for rules, gliders or soups, which goes on in the background and shows what it has found so far.
//!
//! A task gives nothing until it ends, so the search is done in slices, each of which hands on what is left.

mod results;
mod slice;

pub(crate) use results::{Hit, SearchResults};
pub(crate) use slice::SearchKind;
pub(super) use slice::SearchSlice;

use super::clip::Clip;
use super::task::BackgroundTask;
use crate::error::Result;
use crate::world::World;
use std::sync::Arc;
use web_time::Instant;

#[derive(Default)]
pub(super) struct Searching {
    task: Option<BackgroundTask<SearchSlice>>,
    results: Option<Arc<SearchResults>>,
}

impl Searching {
    /// `subject` is the pattern that it is for, if it needs one.
    pub fn start(&mut self, kind: SearchKind, subject: Option<Clip>, world: &World) -> Result<()> {
        let first = SearchSlice::first(kind, subject, world)?;
        self.task = None;
        self.go_on_with(first)
    }

    /// The results stay.
    pub fn stop(&mut self) {
        self.task = None;
        for results in self.results.iter_mut().filter(|results| results.is_running).map(Arc::make_mut) {
            results.is_running = false;
            results.summary.insert_str(0, "Stopped: ");
        }
    }

    pub fn due(&self) -> Option<Instant> {
        self.task.as_ref().map(BackgroundTask::due)
    }

    /// Returns whether there is anything new to tell.
    pub fn tend(&mut self) -> bool {
        let due = self.task.as_mut().filter(|task| task.due() <= Instant::now());
        let Some(outcome) = due.and_then(BackgroundTask::poll) else { return false };
        self.task = None;
        if let Err(error) = outcome.and_then(|slice| self.go_on_with(slice)) {
            self.stop();
            self.results
                .iter_mut()
                .for_each(|results| Arc::make_mut(results).failure = Some(error.to_string()));
        }
        true
    }

    pub fn results(&self) -> Option<Arc<SearchResults>> {
        self.results.clone()
    }

    fn go_on_with(&mut self, slice: SearchSlice) -> Result<()> {
        let results = self.results.insert(Arc::new(slice.results.to_show()));
        self.task = results.is_running.then(|| BackgroundTask::start(slice)).transpose()?;
        Ok(())
    }
}
