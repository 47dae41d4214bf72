//! How a run ends: what it writes as its result, and what it saves if it cannot.

use super::animation;
use super::checkpoint::Journal;
use super::driver::{Driver, Job};
use super::guard::Guard;
use super::interrupt::Interruptible;
use super::job::RunJob;
use super::observer::{Notice, Observer};
use super::plan::{Output, StoredPath};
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

impl Job for RunJob {
    const SPARE_STEM: &str = "torus-life";

    fn work(&mut self, driver: &mut Driver, observer: &mut dyn Observer) -> Result<()> {
        self.complete(driver, observer)
    }

    fn write_result(&mut self, observer: &mut dyn Observer) -> Result<()> {
        self.write_outputs(observer)?;
        self.has_written_outputs = true;
        Ok(())
    }

    fn save(&mut self, path: &Path, is_finished: bool, guard: &mut Guard) -> Result<()> {
        self.save_to(path, is_finished, guard)
    }

    /// Statistics or frames whose file has been removed are still open, and go beside the checkpoint.
    fn rescue(&mut self, path: &Path, guard: &mut Guard, observer: &mut dyn Observer) -> Result<()> {
        let mut move_journal = |journal: &mut Journal, copy: &Path| {
            let warning =
                format!("{} is gone, so its content is now in {}", journal.path().display(), copy.display());
            journal.move_to(copy).map(|()| observer.notice(&Notice::Warning(warning)))
        };
        if let Some(journal) = self.stats.as_mut().filter(|journal| journal.is_gone()) {
            let stats = path.with_added_extension("csv");
            move_journal(journal, &stats)?;
            self.plan.stats = Some(StoredPath(stats));
        }
        if let Some(journal) = self.gif.as_mut().filter(|journal| journal.is_gone()) {
            let gif = path.with_added_extension("gif");
            move_journal(journal, &animation::unfinished(&gif))?;
            self.plan.take_gif();
            self.plan.outputs.push(StoredPath(gif));
        }
        self.save_to(path, false, guard)
    }

    fn give_up_failed_files(&mut self, observer: &mut dyn Observer) -> bool {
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
        !lost.is_empty()
    }

    fn position(&self) -> String {
        let [now, last] = [self.world.generation(), self.position.last].map(with_commas);
        format!("at generation {now} of {last}")
    }

    fn has_work_to_lose(&self, error: &Error) -> bool {
        let is_long = self.stepping > WORTH_KEEPING;
        match error.kind() {
            ErrorKind::Cancelled => true,
            ErrorKind::ClosedPipe => false,
            // Only the summary is lost.
            _ if self.has_written_outputs => is_long,
            ErrorKind::Memory => true,
            ErrorKind::Input => is_long,
            _ => self.world.generation() > self.position.first,
        }
    }

    fn result_is_complete(&self) -> bool {
        self.plan.writes_a_pattern() && self.plan.crop().is_none()
    }

    fn first_output(&self) -> Option<PathBuf> {
        self.plan.output_files().find(|output| !atomic::is_stream(output)).map(Path::to_owned)
    }
}

impl RunJob {
    /// As `Driver::run`.
    pub fn run(
        &mut self,
        driver: &mut Driver,
        observer: &mut dyn Observer,
        announce: impl FnOnce(&Self) -> Result<()>,
    ) -> Result<()> {
        self.has_checkpoint = driver.checkpoint.is_some();
        let opened = self.open_files(&mut driver.guard);
        let unfinished_gif = self.gif.as_ref().map(|journal| journal.path().to_owned());
        let outcome = opened.and_then(|()| driver.run(self, observer, announce));
        // They are flushed and closed before another run can have them.
        (self.stats, self.gif) = (None, None);
        if let Some(path) = unfinished_gif.filter(|path| driver.guard.owner_of(path).is_none()) {
            // It is harmless if it stays.
            let _ = std::fs::remove_file(path);
        }
        outcome
    }

    pub(super) fn into_outcome(self, driver: &Driver) -> Outcome {
        Outcome {
            finished: driver.is_finished(),
            period: self.period(),
            world: self.world,
            saved_in: driver.rescued().map(Path::to_owned),
            stepping: self.stepping,
        }
    }

    /// An output that fails does not keep the others from being written.
    fn write_outputs(&mut self, observer: &mut dyn Observer) -> Result<()> {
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
        let drawable = self.world.drawable();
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
                    self.wording,
                    observer,
                )?;
            }
            Output::Svg(path) => still::save_svg(&self.world, &self.plan.style, path, self.wording)?,
            Output::Film(path) => {
                if let Some(frames) = &mut self.gif {
                    animation::publish(
                        frames,
                        path,
                        self.plan.style.fps(),
                        &Interruptible::new(drawable, observer),
                    )?;
                }
                self.gif = None;
            }
        }
        Ok(Vec::new())
    }
}
