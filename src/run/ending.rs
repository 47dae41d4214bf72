//! How a run ends: it delivers its result, or else it saves itself and says where.

use super::animation;
use super::checkpoint::Journal;
use super::interrupt::Interruptible;
use super::job::Job;
use super::observer::{Notice, Observer};
use super::plan::{Output, Place};
use super::still;
use crate::cells::pattern::Document;
use crate::error::{Error, ErrorKind, Result};
use crate::format::{self, Format, atomic};
use crate::units::with_commas;
use crate::world::World;
use std::path::{Path, PathBuf};
use std::time::Duration;

/// A request that turns out to be impossible, such as a result too large for its format, is usually
/// corrected and repeated. It leaves a spare checkpoint only after more stepping than this.
const WORTH_KEEPING: Duration = Duration::from_secs(10);
/// What a spare checkpoint is named after when it cannot go beside the output.
const SPARE_STEM: &str = "torus-life";

/// What a [`Run`](crate::Run) came to.
#[derive(Debug)]
#[non_exhaustive]
pub struct Outcome {
    /// The result, or the world as it was when the run was cancelled.
    pub world: World,
    /// `false` if the run was cancelled. Not all of its outputs have then been written.
    pub finished: bool,
    /// The checkpoint that holds a cancelled run. A run that writes no files leaves none.
    pub saved_in: Option<PathBuf>,
    /// The period, if a cycle was looked for and found. The result is the first generation of the cycle.
    pub period: Option<u64>,
    /// The time spent advancing and searching, without that for files.
    pub stepping: Duration,
}

impl Job {
    /// Does the run, unless it is cancelled. `announce` is the last part of delivering the result.
    pub fn run(
        &mut self,
        observer: &mut dyn Observer,
        announce: impl FnOnce(&Self) -> Result<()>,
    ) -> Result<()> {
        self.position.finished = false;
        let opened = self.open_files(observer);
        let unfinished_gif = self.gif.as_ref().map(|journal| journal.path().to_owned());
        let outcome = opened.and_then(|()| self.run_to_the_end(observer, announce));
        if let Some(path) = unfinished_gif.filter(|_| !self.gif_is_needed) {
            self.gif = None;
            // It is harmless if it stays.
            let _ = std::fs::remove_file(path);
        }
        outcome
    }

    pub(super) fn into_outcome(self) -> Outcome {
        Outcome {
            finished: self.is_finished(),
            period: self.period(),
            world: self.world,
            saved_in: self.rescued,
            stepping: self.stepping,
        }
    }

    fn run_to_the_end(
        &mut self,
        observer: &mut dyn Observer,
        announce: impl FnOnce(&Self) -> Result<()>,
    ) -> Result<()> {
        match self.complete(observer) {
            Ok(()) => {}
            Err(error) if error.is_cancelled() => return self.rescue("interrupted", observer),
            Err(error) => {
                let why = if error.kind() == ErrorKind::Memory { "out of memory" } else { "stopped" };
                // A mistake that shows at once must not leave a checkpoint in the corrected command's way.
                let is_a_mistake = error.kind() == ErrorKind::Input && self.stepping < WORTH_KEEPING;
                return Err(if is_a_mistake && self.last_saved.is_none() {
                    error
                } else {
                    self.fail(error, why, observer)
                });
            }
        }
        let written = self.deliver(observer);
        let is_in_its_files = written.is_ok() && self.checkpoint.is_none() && self.stepping < WORTH_KEEPING;
        let delivered = match written.and_then(|()| announce(self)) {
            Ok(()) => Ok(()),
            // Only the summary of a short run is lost.
            Err(error) if is_in_its_files => Err(error),
            // The reader has all that it wants, unless Ctrl+C has ended it too.
            Err(error) if error.kind() == ErrorKind::ClosedPipe && !observer.is_cancelled() => Err(error),
            Err(error) if matches!(error.kind(), ErrorKind::Cancelled | ErrorKind::ClosedPipe) => {
                return self.rescue("interrupted while writing the result", observer);
            }
            Err(error) => return Err(self.fail(error, "could not deliver the result", observer)),
        };
        self.position.finished = true;
        match self.save() {
            Ok(()) => delivered,
            Err(error) if self.plan.writes_a_pattern() && self.plan.crop().is_none() => Err(error),
            // The checkpoint was to be the only copy of the cells.
            Err(error) => {
                self.position.finished = false;
                Err(self.fail(error, "stopped", observer))
            }
        }
    }

    /// An output that fails does not keep the others from being written.
    fn deliver(&mut self, observer: &mut dyn Observer) -> Result<()> {
        let plan = self.plan.clone();
        let mut failures = Vec::new();
        for output in plan.outputs() {
            match self.write(output, observer) {
                Ok(warnings) => {
                    warnings.into_iter().for_each(|warning| observer.notice(&Notice::Warning(warning)))
                }
                Err(error) if error.is_cancelled() => return Err(error),
                Err(error) => failures.push(error),
            }
        }
        // A closed pipe ends the run quietly, and so must not hide a real failure.
        failures.sort_by_key(|error| error.kind() == ErrorKind::ClosedPipe);
        failures.iter().skip(1).for_each(|error| observer.notice(&Notice::warning(error)));
        failures.into_iter().next().map_or(Ok(()), Err)
    }

    /// Returns warnings for the user.
    fn write(&mut self, output: Output, observer: &mut dyn Observer) -> Result<Vec<String>> {
        let drawable = self.world.picture().drawable;
        let crop = self.plan.crop();
        match output {
            Output::Stdout => {
                let document =
                    Document { cells: &Interruptible::new(drawable, observer), ..self.world.document() };
                let written = format::write_part(document, crop, Format::Rle, &mut std::io::stdout().lock());
                return written.map_err(|error| error.at("standard output"));
            }
            Output::Pattern(path) => {
                let document =
                    Document { cells: &Interruptible::new(drawable, observer), ..self.world.document() };
                return format::save_part(document, crop, path);
            }
            Output::Png(path) => {
                still::save(
                    &self.world,
                    self.lead_up.as_ref(),
                    &self.plan.style,
                    path,
                    self.terms,
                    observer,
                )?;
            }
            Output::Gif(path) => {
                if let Some(frames) = &mut self.gif {
                    animation::publish(frames, path, &Interruptible::new(drawable, observer))?;
                }
                self.gif = None;
            }
        }
        Ok(Vec::new())
    }

    /// Saves the run if there is work to lose, and gives `error` back.
    fn fail(&mut self, error: Error, why: &str, observer: &mut dyn Observer) -> Error {
        let has_work = match error.kind() {
            ErrorKind::ClosedPipe => false,
            ErrorKind::Memory => true,
            ErrorKind::Input => self.stepping > WORTH_KEEPING,
            _ => self.world.generation() > self.position.first,
        };
        if (has_work || self.checkpoint.is_some())
            && let Err(unsaved) = self.rescue(why, observer)
        {
            observer.notice(&Notice::warning(format_args!("the run could not be saved: {unsaved}")));
        }
        error
    }

    /// Saves a run that cannot go on, and says where. The output is left alone. Cells on a device that has
    /// failed cannot be read, so they never replace a good checkpoint.
    fn rescue(&mut self, why: &str, observer: &mut dyn Observer) -> Result<()> {
        if !self.always_saves && !self.writes_anything() {
            return Ok(());
        }
        let now = with_commas(self.world.generation());
        let last = with_commas(self.position.last);
        observer.notice(&Notice::Status(format!("{why} at generation {now} of {last}")));

        let earlier = self.last_saved.clone().filter(|path| path.is_file());
        let stems = self.spare_stems();
        let is_whole = self.give_up_failed_journals(observer);
        // An earlier checkpoint that still has all its files is not replaced by one that lacks some.
        let own = self.checkpoint.clone().filter(|_| is_whole || earlier.is_none());
        let saved = match own.map(|path| self.save_with_journals(&path, observer).map(|()| path)) {
            Some(Ok(path)) => Ok(path),
            Some(Err(error)) => {
                observer.notice(&Notice::warning(error));
                self.save_spare(stems, observer)
            }
            None => self.save_spare(stems, observer),
        };
        if let Some(path) = earlier.filter(|_| saved.is_err() || !is_whole) {
            observer.notice(&Notice::Status(format!("its last whole checkpoint is {}", path.display())));
        }
        let path = saved?;
        observer.notice(&Notice::Saved(path.clone()));
        self.rescued = Some(path);
        Ok(())
    }

    /// Takes out of the plan the statistics or the GIF if it can no longer be written, so that the cells can
    /// still be saved. Says whether the plan is as it was.
    fn give_up_failed_journals(&mut self, observer: &mut dyn Observer) -> bool {
        let mut give_up = |journal: &mut Option<Journal>| {
            let Some(Err(error)) = journal.as_mut().map(Journal::mark) else { return false };
            observer.notice(&Notice::warning(format_args!("{error}; the run is saved without this file")));
            *journal = None;
            true
        };
        let mut lost = Vec::new();
        if give_up(&mut self.stats) {
            lost.extend(self.plan.stats.take());
        }
        if give_up(&mut self.gif) {
            lost.extend(self.plan.take_gif());
        }
        self.position.abandoned.extend(lost.iter().map(|place| place.0.display().to_string()));
        lost.is_empty()
    }

    /// Saves at `path`. Statistics or frames whose file has been removed are still open, and go beside it.
    fn save_with_journals(&mut self, path: &Path, observer: &mut dyn Observer) -> Result<()> {
        let mut move_journal = |journal: &mut Journal, copy: &Path| {
            let warning =
                format!("{} is gone, so its content is now in {}", journal.path().display(), copy.display());
            journal.move_to(copy).map(|()| observer.notice(&Notice::Warning(warning)))
        };
        if let Some(journal) = self.stats.as_mut().filter(|journal| journal.is_gone()) {
            let stats = path.with_added_extension("csv");
            move_journal(journal, &stats)?;
            self.plan.stats = Some(Place(stats));
        }
        if let Some(journal) = self.gif.as_mut().filter(|journal| journal.is_gone()) {
            let gif = path.with_added_extension("gif");
            move_journal(journal, &animation::unfinished(&gif))?;
            self.plan.take_gif();
            self.plan.outputs.push(Place(gif));
        }
        self.save_to(path)
    }

    /// Where a spare checkpoint may go, best first: beside the first output, in the current folder, or in the
    /// temporary one.
    fn spare_stems(&self) -> Vec<PathBuf> {
        let beside_output = self.plan.output_files().find(|output| !atomic::is_stream(output));
        let anywhere = [SPARE_STEM.into(), std::env::temp_dir().join(SPARE_STEM)];
        beside_output.map(Path::to_owned).into_iter().chain(anywhere).collect()
    }

    /// Saves in the first of the places that works, or fails as the first did.
    fn save_spare(&mut self, stems: Vec<PathBuf>, observer: &mut dyn Observer) -> Result<PathBuf> {
        let mut first_failure = None;
        for stem in stems {
            let saved = self.claims.take_unused_name(&stem, observer).and_then(|path| {
                self.save_with_journals(&path, observer)?;
                Ok(path)
            });
            match saved {
                Ok(path) => return Ok(path),
                Err(error) => first_failure.get_or_insert(error),
            };
        }
        Err(first_failure.unwrap_or_else(|| Error::machine("there is nowhere to save the run")))
    }
}
