//! Runs any job that can be resumed: saves it on a timer and at its end, and rescues it if it ends early.

use super::guard::Guard;
use super::observer::{Notice, Observer};
use crate::error::{Error, ErrorKind, Result};
use std::path::{Path, PathBuf};
use std::time::Duration;
use web_time::Instant;

pub(super) const DEFAULT_INTERVAL: Duration = Duration::from_secs(300);

pub(super) trait Job {
    /// What a spare checkpoint is named after, where it has no output to lie beside.
    const SPARE_STEM: &str;

    /// Computes the result, and calls `Driver::save_if_due` as it goes. However it ends, the job can be saved.
    fn work(&mut self, driver: &mut Driver, observer: &mut dyn Observer) -> Result<()>;

    /// Writes the result to the job's files.
    fn write_result(&mut self, _observer: &mut dyn Observer) -> Result<()> {
        Ok(())
    }

    /// Replaces the checkpoint at `path`. A job is finished once its result has been delivered.
    fn save(&mut self, path: &Path, is_finished: bool, guard: &mut Guard) -> Result<()>;

    /// As `save`, for a job that has ended early.
    fn rescue(&mut self, path: &Path, guard: &mut Guard, _observer: &mut dyn Observer) -> Result<()> {
        self.save(path, false, guard)
    }

    /// Gives up any file that can no longer be written, so that the rest can be saved. Says whether one was.
    fn give_up_failed_files(&mut self, _observer: &mut dyn Observer) -> bool {
        false
    }

    /// How far it has come, such as "at generation 5 of 10".
    fn position(&self) -> String;

    /// Whether ending with this error, unsaved, would lose anything that is worth a checkpoint.
    fn has_work_to_lose(&self, error: &Error) -> bool;

    /// Whether the result holds all that a last checkpoint would.
    fn result_is_complete(&self) -> bool {
        true
    }

    /// The file that a spare checkpoint should lie beside.
    fn first_output(&self) -> Option<PathBuf> {
        None
    }
}

pub(crate) struct Driver {
    pub guard: Guard,
    /// Where the job saves itself.
    pub(super) checkpoint: Option<PathBuf>,
    pub(super) interval: Duration,
    /// The last checkpoint that the job wrote or was resumed from.
    pub(super) last_saved: Option<PathBuf>,
    /// Whether a job with no checkpoint of its own gets a spare one if it ends early.
    pub(super) makes_spares: bool,
    next_save: Option<Instant>,
    is_finished: bool,
    rescued: Option<PathBuf>,
}

impl Driver {
    pub(super) fn new(guard: Guard, checkpoint: Option<PathBuf>, resumed_from: Option<PathBuf>) -> Self {
        Self {
            guard,
            checkpoint,
            interval: DEFAULT_INTERVAL,
            last_saved: resumed_from,
            makes_spares: false,
            next_save: None,
            is_finished: false,
            rescued: None,
        }
    }

    /// Does the job, unless it is cancelled, which is no error. `announce` is the last part of delivering the result.
    pub(super) fn run<J: Job>(
        &mut self,
        job: &mut J,
        observer: &mut dyn Observer,
        announce: impl FnOnce(&J) -> Result<()>,
    ) -> Result<()> {
        self.restart_timer();
        if let Err(error) = job.work(self, observer) {
            // A mistake that shows at once must not leave a checkpoint in the corrected command's way.
            if error.kind() == ErrorKind::Input && !job.has_work_to_lose(&error) && self.last_saved.is_none()
            {
                return Err(error);
            }
            return self.end_early(job, error, "", observer);
        }
        const WHILE_WRITING: &str = " while writing the result";
        let delivered = match job.write_result(observer).and_then(|()| announce(job)) {
            Err(error) if error.kind() != ErrorKind::ClosedPipe => {
                return self.end_early(job, error, WHILE_WRITING, observer);
            }
            // The reader of a pipe has all that it wants, unless Ctrl+C has ended it too.
            Err(_) if observer.is_cancelled() => {
                return self.end_early(job, Error::cancelled(), WHILE_WRITING, observer);
            }
            delivered => delivered,
        };
        self.is_finished = true;
        match self.save(job) {
            Ok(()) => delivered,
            Err(error) if job.result_is_complete() => Err(error),
            Err(error) => {
                self.is_finished = false;
                self.end_early(job, error, "", observer)
            }
        }
    }

    /// Whether the result has been delivered.
    pub fn is_finished(&self) -> bool {
        self.is_finished
    }

    /// The checkpoint that the job was saved in when it ended early.
    pub(super) fn rescued(&self) -> Option<&Path> {
        self.rescued.as_deref()
    }

    pub(super) fn next_save(&self) -> Option<Instant> {
        self.next_save
    }

    pub(super) fn save_if_due(&mut self, job: &mut impl Job) -> Result<()> {
        if self.next_save.is_some_and(|due| due <= Instant::now()) { self.save(job) } else { Ok(()) }
    }

    /// Saves to the job's own checkpoint, if it has one.
    pub(super) fn save(&mut self, job: &mut impl Job) -> Result<()> {
        if let Some(path) = &self.checkpoint {
            job.save(path, self.is_finished, &mut self.guard)?;
            self.last_saved = Some(path.clone());
            self.restart_timer();
        }
        Ok(())
    }

    fn restart_timer(&mut self) {
        self.next_save = Instant::now().checked_add(self.interval).filter(|_| self.checkpoint.is_some());
    }

    /// Saves the job if there is work to lose, and gives `error` back unless that was a cancellation.
    fn end_early(
        &mut self,
        job: &mut impl Job,
        error: Error,
        when: &str,
        observer: &mut dyn Observer,
    ) -> Result<()> {
        let mut saved = Ok(());
        if self.checkpoint.is_some() || self.makes_spares && job.has_work_to_lose(&error) {
            let why = match error.kind() {
                ErrorKind::Cancelled => "interrupted",
                ErrorKind::Memory => "out of memory",
                _ => "stopped",
            };
            observer.notice(&Notice::Status(format!("{why}{when} {}", job.position())));
            saved = self.rescue(job, observer);
        }
        if error.is_cancelled() {
            return saved;
        }
        if let Err(unsaved) = saved {
            observer.notice(&Notice::warning(format_args!("the work could not be saved: {unsaved}")));
        }
        Err(error)
    }

    /// Saves a job that cannot go on, and says where. Cells on a device that has failed cannot be read, so they
    /// never replace a good checkpoint.
    fn rescue<J: Job>(&mut self, job: &mut J, observer: &mut dyn Observer) -> Result<()> {
        let earlier = self.last_saved.clone().filter(|path| path.is_file());
        let anywhere = [J::SPARE_STEM.into(), std::env::temp_dir().join(J::SPARE_STEM)];
        let stems: Vec<_> = job.first_output().into_iter().chain(anywhere).collect();
        let lacks_files = job.give_up_failed_files(observer);
        // An earlier checkpoint that still has all its files is not replaced by one that lacks some.
        let own = self.checkpoint.clone().filter(|_| !lacks_files || earlier.is_none());
        let saved = match own.map(|path| job.rescue(&path, &mut self.guard, observer).map(|()| path)) {
            Some(Ok(path)) => Ok(path),
            Some(Err(error)) => {
                observer.notice(&Notice::warning(error));
                self.save_spare(job, &stems, observer)
            }
            None => self.save_spare(job, &stems, observer),
        };
        if let Some(path) = earlier.filter(|_| saved.is_err() || lacks_files) {
            observer.notice(&Notice::Status(format!("its last whole checkpoint is {}", path.display())));
        }
        let path = saved?;
        observer.notice(&Notice::Saved(path.clone()));
        self.rescued = Some(path);
        Ok(())
    }

    /// Saves under a new name, after the first of the stems that works, or fails as the first did.
    fn save_spare(
        &mut self,
        job: &mut impl Job,
        stems: &[PathBuf],
        observer: &mut dyn Observer,
    ) -> Result<PathBuf> {
        let mut first_failure = None;
        for stem in stems {
            let saved = self.guard.claim_unused_name(stem).and_then(|path| {
                job.rescue(&path, &mut self.guard, observer)?;
                Ok(path)
            });
            match saved {
                Ok(path) => return Ok(path),
                Err(error) => first_failure.get_or_insert(error),
            };
        }
        Err(first_failure.unwrap_or_else(|| Error::machine("there is nowhere to save the work")))
    }
}
