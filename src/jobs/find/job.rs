//! A search for rules or collisions, as a job for the driver.

use super::checkpoint::{Spool, State};
use super::frontier::Explorer;
use crate::analysis::find::{Search, rle_of};
use crate::cells::pattern::Pattern;
use crate::engine::EngineOptions;
use crate::error::{Error, ErrorKind, Result};
use crate::jobs::driver::{Driver, Job};
use crate::jobs::guard::Guard;
use crate::jobs::observer::{Notice, Observer};
use crate::jobs::saving::Saving;
use crate::jobs::unfinished::{COLLISIONS_FORMAT, JobKind, RULES_FORMAT};
use crate::rule::Rule;
use crate::space::Surface;
use crate::units::with_commas;
use crate::world::WorldBuilder;
use std::path::Path;

/// Handed the results, some at a time.
pub(crate) type Take<'a, Find> = &'a mut dyn FnMut(&[Find]) -> Result<()>;

/// How a search is run, whatever it is for.
#[derive(Clone, Debug, Default)]
pub(crate) struct Conduct {
    pub saving: Saving,
    /// Whether a checkpoint of the same search, if there is one, is gone on from.
    pub resumes_its_own: bool,
    /// Which share to explore, and of how many.
    pub share: Option<(u64, u64)>,
}

impl Conduct {
    /// Says whether the search was finished. `query` is not asked for by one that is resumed.
    pub(super) fn run<S: Search>(
        mut self,
        kind: JobKind,
        query: impl FnOnce(&mut dyn Observer) -> Result<S::Query>,
        options: &EngineOptions,
        observer: &mut dyn Observer,
        take: Take<S::Find>,
    ) -> Result<bool> {
        let format = if kind == JobKind::Rules { RULES_FORMAT } else { COLLISIONS_FORMAT };
        let query = self.saving.resume.is_none().then(|| query(observer)).transpose()?;
        if self.resumes_its_own {
            self.saving.resume =
                self.saving.checkpoint.clone().filter(|path| JobKind::of(path) == Some(kind));
        }
        let mut driver = self.saving.driver(kind)?;
        let prepared = self.prepare::<S>(query, format, options, observer).and_then(|(explorer, state)| {
            let mut job = FindJob { explorer, state, format, take };
            self.saving.resume.iter().try_for_each(|_| job.repeat_results(observer))?;
            Ok(job)
        });
        match prepared {
            // Nothing has been done yet, so there is nothing to save.
            Err(error) if error.is_cancelled() => Ok(false),
            job => driver.run(&mut job?, observer, |_| Ok(())).map(|()| driver.is_finished()),
        }
    }

    fn prepare<S: Search>(
        &self,
        asked: Option<S::Query>,
        format: &str,
        options: &EngineOptions,
        observer: &mut dyn Observer,
    ) -> Result<(Explorer<S>, State<S>)> {
        let Saving { checkpoint, resume, .. } = &self.saving;
        if let Some(path) = resume {
            let state = State::<S>::open(path, format, checkpoint.as_ref().unwrap_or(path));
            let state = state.map_err(|error| error.at(path.display()))?;
            if asked.is_some_and(|asked| asked != state.query) {
                return Err(Error::input("this is the checkpoint of another search").at(path.display()));
            }
            return Ok((Explorer::new(&state.query, options, observer)?, state));
        }
        let query = asked.expect("a search that is not resumed has its query");
        let explorer = Explorer::new(&query, options, observer)?;
        let frontier = match self.share {
            Some((index, count)) if index < count => explorer.share(index, count, observer)?,
            Some((index, count)) => {
                return Err(Error::input(format_args!("there is no share {index} of {count}")));
            }
            None => explorer.whole(),
        };
        let spool = checkpoint.as_deref().map(Spool::beside).transpose()?;
        Ok((explorer, State { query, frontier, found: 0, spool }))
    }
}

/// The methods that both searches have, for a type with a `Conduct`.
macro_rules! conduct_methods {
    () => {
        /// Saves the search here, with its results so far: on a timer, at its end, and if it ends early.
        pub fn checkpoint(mut self, path: impl AsRef<std::path::Path>) -> Self {
            self.conduct.saving.checkpoint = Some(path.as_ref().to_owned());
            self
        }

        /// As [`checkpoint`](Self::checkpoint), but if this search was saved there before, it goes on from that.
        pub fn checkpoint_or_resume(mut self, path: impl AsRef<std::path::Path>) -> Self {
            self.conduct.resumes_its_own = true;
            self.checkpoint(path)
        }

        /// The timer, which is otherwise five minutes.
        pub fn checkpoint_every(mut self, interval: std::time::Duration) -> Self {
            self.conduct.saving.interval = interval;
            self
        }

        /// Searches only one of `count` shares, counting from 0, so that several machines can divide the work.
        /// Every result is in just one share, and the shares are in the order of the whole, unless that is sorted.
        pub fn share(mut self, index: u64, count: u64) -> Self {
            self.conduct.share = Some((index, count));
            self
        }
    };
}

pub(super) use conduct_methods;

struct FindJob<'a, S: Search> {
    explorer: Explorer<S>,
    state: State<S>,
    format: &'static str,
    take: Take<'a, S::Find>,
}

impl<S: Search> FindJob<'_, S> {
    /// A resumed search gives all that an unbroken one does, unless its first results were not kept.
    fn repeat_results(&mut self, observer: &mut dyn Observer) -> Result<()> {
        observer.notice(&Notice::Status(format!("resuming {}", self.position())));
        if let omitted @ 1.. = self.state.omitted() {
            observer.notice(&Notice::warning(format_args!(
                "the first {} results were listed before and are not listed again: keep that list",
                with_commas(omitted)
            )));
        }
        let take = &mut self.take;
        self.state.spool.iter_mut().try_for_each(|spool| spool.for_each(|find| take(&[find])))
    }
}

impl<S: Search> Job for FindJob<'_, S> {
    const SPARE_STEM: &'static str = "torus-life-find";

    fn work(&mut self, driver: &mut Driver, observer: &mut dyn Observer) -> Result<()> {
        while !self.state.frontier.is_empty() {
            let State { frontier, found, spool, .. } = &mut self.state;
            let advanced = self.explorer.advance(frontier, observer, &mut |finds| {
                (self.take)(finds)?;
                // A spool with a gap must not be saved, so it is given up whole.
                let kept =
                    spool.iter_mut().try_for_each(|spool| finds.iter().try_for_each(|find| spool.add(find)));
                kept.inspect_err(|_| *spool = None)?;
                *found += finds.len() as u64;
                Ok(())
            });
            match advanced {
                // Ctrl+C ends the reader of a pipe too.
                Err(error) if error.kind() == ErrorKind::ClosedPipe && observer.is_cancelled() => {
                    return Err(Error::cancelled());
                }
                advanced => advanced?,
            }
            driver.save_if_due(self)?;
        }
        Ok(())
    }

    fn save(&mut self, path: &Path, is_finished: bool, _: &mut Guard) -> Result<()> {
        self.state.save(path, self.format, is_finished)
    }

    fn position(&self) -> String {
        format!("with {} found", with_commas(self.state.found + self.state.frontier.held_back()))
    }

    fn has_work_to_lose(&self, error: &Error) -> bool {
        // The reader of a pipe has all that it wants.
        error.kind() != ErrorKind::ClosedPipe && (self.state.found > 0 || self.state.frontier.done() > 0.0)
    }
}

/// The pattern of a world's description, if it has one, as RLE under `rule`.
pub(super) fn pattern_of(
    world: &WorldBuilder,
    rule: &Rule,
    observer: &mut dyn Observer,
) -> Result<Option<String>> {
    if world.soup.is_some() {
        return Err(Error::input("a search takes a pattern, and not a soup"));
    }
    if world.surface()? != Surface::UNBOUNDED {
        observer.notice(&Notice::warning(
            "the search is on the unbounded plane, and not on the grid that is named",
        ));
    }
    world.pattern.as_ref().map(|pattern| live_cells(pattern, rule)).transpose()
}

pub(super) fn live_cells(pattern: &Pattern, rule: &Rule) -> Result<String> {
    rle_of(&*pattern.clone().under(rule.clone())?.cells)
}
