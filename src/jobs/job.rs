//! The loop of a run: advance to whatever is due next, do it, and save on the timer.
//!
//! A search for a cycle overshoots the result. Rows of statistics past it are cut off afterwards, and
//! frames are left for a second pass from the start.

use super::animation;
use super::checkpoint::{self, Journal};
use super::driver::Driver;
use super::film::{self, Film};
use super::guard::Guard;
use super::observer::{Notice, Observer};
use super::plan::{Plan, Position, Saved, frame_path};
use super::wording::Wording;
use crate::analysis::{Cycle, CycleSearch, stats};
use crate::error::{Error, ErrorKind, Result};
use crate::format::atomic;
use crate::render::trails;
use crate::world::World;
use std::io::{self, Write};
use std::path::Path;
use std::time::Duration;
use web_time::Instant;

/// Rows of statistics reach their file about this often, so that it can be watched.
const FLUSH_EVERY: Duration = Duration::from_secs(1);
const FRESH_START: &str = "give the checkpoint as the pattern of a new run";

pub(crate) struct RunJob {
    pub plan: Plan,
    pub world: World,
    /// The time spent advancing and searching, without that for files.
    pub stepping: Duration,
    pub(super) position: Position,
    pub(super) wording: &'static Wording,
    pub(super) has_checkpoint: bool,
    pub(super) has_written_outputs: bool,
    pub(super) stats: Option<Journal>,
    /// The frames of a GIF that has not been published.
    pub(super) gif: Option<Journal>,
    /// The world a little before the result, from which the trails in its picture are drawn.
    pub(super) lead_up: Option<World>,
    search: Option<CycleSearch>,
    film: Option<Film>,
    next_flush: Instant,
}

impl RunJob {
    pub(super) fn new(
        plan: Plan,
        position: Position,
        world: World,
        search: Option<CycleSearch>,
        wording: &'static Wording,
    ) -> Self {
        Self {
            plan,
            position,
            world,
            stepping: Duration::ZERO,
            wording,
            has_checkpoint: false,
            has_written_outputs: false,
            stats: None,
            gif: None,
            lead_up: None,
            search,
            film: None,
            next_flush: Instant::now(),
        }
    }

    /// The period of the cycle that was found.
    pub fn period(&self) -> Option<u64> {
        self.position.period
    }

    /// Makes the first change to any file. The statistics come last, since starting them afresh cannot be
    /// undone.
    pub(super) fn open_files(&mut self, guard: &mut Guard) -> Result<()> {
        if let Some(folder) = self.plan.frames() {
            std::fs::create_dir_all(folder).map_err(|cause| {
                Error::input("cannot make the directory").because(cause).at(folder.display())
            })?;
            let first_frame = frame_path(folder, 0);
            atomic::check(&first_frame)?;
            guard.lock(&first_frame)?;
        }
        let is_published = self.position.frames > 0 && self.position.gif.is_none();
        if let Some(target) = self.plan.gif().filter(|_| !is_published) {
            self.gif = Some(Journal::open(&animation::unfinished(target), self.position.gif, FRESH_START)?);
        }
        if let Some(place) = &self.plan.stats {
            let advice = format!(
                "resume with {} for the remaining rows, or {FRESH_START}",
                self.wording.stats_to_stdout
            );
            let journal = self.stats.insert(Journal::open(&place.0, self.position.stats, &advice)?);
            if self.position.stats.is_none() {
                journal.append(|file| writeln!(file, "{}", stats::COLUMNS))?;
            }
        }
        Ok(())
    }

    /// Brings the world to the result. After a failure or a cancellation everything is still in step, and can be saved.
    pub(super) fn complete(&mut self, driver: &mut Driver, observer: &mut dyn Observer) -> Result<()> {
        loop {
            let now = self.world.generation();
            if self.next_row() == Some(now) {
                self.advance(now, None, observer)?;
            }
            if let Some(search) = self.search.as_mut().filter(|search| search.next_probe() == now) {
                let started = Instant::now();
                let cycle = search.probe(&self.world, &mut |_| !observer.is_cancelled())?;
                self.stepping += started.elapsed();
                if cycle.is_some() || now == self.position.last {
                    self.end_search(cycle, driver)?;
                    continue;
                }
            }
            if self.lead_up_due().is_some_and(|due| due <= now) {
                self.lead_up = Some(self.world.fork()?);
            }
            if self.next_frame() == Some(now) {
                self.show_frame(observer)?;
            }
            if now == self.position.last {
                observer.progress(now - self.position.first, now - self.position.first);
                if let Some(stats) = self.stats.as_ref().filter(|stats| stats.is_gone()) {
                    let path = stats.path().display();
                    observer
                        .notice(&Notice::warning(format_args!("{path} was moved or removed during the run")));
                }
                return self.write_stats(observer, |file| file.flush());
            }
            if observer.is_cancelled() {
                return Err(Error::cancelled());
            }
            driver.save_if_due(self)?;
            let stop = self.search.as_ref().map(CycleSearch::next_probe).or(self.next_frame());
            let stop = stop.into_iter().chain(self.lead_up_due()).min();
            self.advance(stop.unwrap_or(self.position.last), driver.next_save(), observer)?;
        }
    }

    pub(super) fn save_to(&mut self, path: &Path, finished: bool, guard: &mut Guard) -> Result<()> {
        let gif = self.gif.as_mut().filter(|_| self.position.frames > 0);
        let position = Position {
            stats: self.stats.as_mut().map(Journal::mark).transpose()?,
            gif: gif.map(Journal::mark).transpose()?,
            probes: self.search.as_ref().map_or_else(Vec::new, |search| search.probes().to_vec()),
            trails: self.film.as_ref().map_or(Ok(self.position.trails.clone()), Film::packed_trails)?,
            keeps_lead_up: self.lead_up.is_some(),
            finished,
            ..self.position.clone()
        };
        let saved = Saved { plan: self.plan.kept_in(path), position, follows_links: true };
        let start = self.search.as_ref().map(CycleSearch::start).or(self.lead_up.as_ref());
        checkpoint::save(path, &self.world, start, &saved)?;
        for file in self.plan.growing_files().iter().filter(|_| !finished) {
            // The work is saved, and a full disk must not make it seem otherwise.
            let _ = guard.reserve(file, path);
        }
        Ok(())
    }

    fn next_row(&self) -> Option<u64> {
        self.stats.as_ref()?;
        self.position.rows.checked_mul(self.plan.every.get())?.checked_add(self.position.first)
    }

    fn needs_lead_up(&self) -> bool {
        self.plan.draws_the_result() && self.plan.style.still_has_trails(&self.world.rule())
    }

    fn lead_up_due(&self) -> Option<u64> {
        let is_wanted = self.needs_lead_up() && self.lead_up.is_none() && self.search.is_none();
        is_wanted.then(|| self.position.last.saturating_sub(trails::LENGTH))
    }

    fn next_frame(&self) -> Option<u64> {
        let filming = self.plan.is_filmed() && self.search.is_none();
        film::generation_of(self.position.frames, &self.plan, &self.position).filter(|_| filming)
    }

    /// Goes towards `stop`, but comes back early to be cancelled, for a checkpoint or for a flush.
    fn advance(&mut self, stop: u64, next_save: Option<Instant>, observer: &mut dyn Observer) -> Result<()> {
        let from = self.world.generation();
        let Position { first, last, .. } = self.position;
        let next_row = self.next_row();
        let deadline = next_save.into_iter().chain(next_row.map(|_| self.next_flush)).min();
        let watch = &mut |reached: u64| {
            observer.progress(reached - first, last - first);
            // A timer waits for some progress, or one long step of HashLife might never end.
            !observer.is_cancelled() && (reached == from || deadline.is_none_or(|due| Instant::now() < due))
        };
        let started = Instant::now();
        let mut rows = Vec::new();
        let outcome = match next_row {
            Some(due) => stats::advance(&mut self.world, stop, due, self.plan.every.get(), &mut rows, watch),
            None => self.world.advance_while(stop - from, watch),
        };
        self.stepping += started.elapsed();
        observer.progress(self.world.generation() - first, last - first);

        self.position.rows += rows.len() as u64;
        self.write_stats(observer, |file| rows.iter().try_for_each(|row| writeln!(file, "{row}")))?;
        if self.stats.is_some() && self.next_flush <= Instant::now() {
            self.write_stats(observer, |file| file.flush())?;
            self.next_flush = Instant::now() + FLUSH_EVERY;
        }
        outcome
    }

    fn write_stats(
        &mut self,
        observer: &mut dyn Observer,
        write: impl FnOnce(&mut dyn Write) -> io::Result<()>,
    ) -> Result<()> {
        match self.stats.as_mut().map_or(Ok(()), |journal| journal.append(write)) {
            // Ctrl+C ends the reader of a pipe too. The run stops at its next check, and keeps its plan.
            Err(error) if error.kind() == ErrorKind::ClosedPipe && observer.is_cancelled() => Ok(()),
            Err(error) if error.kind() == ErrorKind::ClosedPipe => {
                self.stats = None;
                self.plan.stats = None;
                self.outlive_reader(error, "statistics", observer)
            }
            written => written,
        }
    }

    /// A reader that has seen enough ends the run only if the run has nothing else to write.
    fn outlive_reader(&self, closed: Error, lost: &str, observer: &mut dyn Observer) -> Result<()> {
        if !self.has_checkpoint && !self.plan.writes_anything() {
            return Err(closed);
        }
        let warning = format!("nothing is reading the {lost} any more, so the run goes on without them");
        observer.notice(&Notice::Warning(warning));
        Ok(())
    }

    fn show_frame(&mut self, observer: &mut dyn Observer) -> Result<()> {
        if self.plan.draws_frames() {
            let film = match &mut self.film {
                Some(film) => film,
                none => none.insert(Film::open(
                    &self.plan,
                    &mut self.position,
                    &self.world,
                    self.wording,
                    observer,
                )?),
            };
            film.draw(&self.plan, &mut self.position, &self.world, self.gif.as_mut(), observer)?;
        }
        self.position.frames += 1;
        if !self.plan.observe_frames {
            return Ok(());
        }
        match observer.frame(&self.world) {
            Err(error) if error.kind() == ErrorKind::ClosedPipe && observer.is_cancelled() => {
                Err(Error::cancelled())
            }
            Err(error) if error.kind() == ErrorKind::ClosedPipe => {
                self.plan.observe_frames = false;
                self.outlive_reader(error, "frames", observer)
            }
            shown => shown,
        }
    }

    fn end_search(&mut self, cycle: Option<Cycle>, driver: &mut Driver) -> Result<()> {
        let draws_the_past = self.plan.is_filmed() || self.needs_lead_up();
        let second_pass = self.search.take().map(CycleSearch::into_start).filter(|_| draws_the_past);
        if let Some(Cycle { period, start }) = cycle {
            self.position.period = Some(period);
            self.position.last = start.generation();
            self.world = start;
        }
        if let Some(start) = second_pass {
            self.world = start;
        }
        if self.position.period.is_some() { self.cut_stats(driver) } else { Ok(()) }
    }

    /// Drops the rows after the result's generation.
    fn cut_stats(&mut self, driver: &mut Driver) -> Result<()> {
        let Some(journal) = self.stats.as_mut().filter(|journal| journal.is_file()) else { return Ok(()) };
        self.position.rows = (self.position.last - self.position.first) / self.plan.every + 1;
        journal.end_after(1 + self.position.rows)?;
        // The last checkpoint counts on the rows that are about to go.
        driver.save(self)?;
        self.stats.as_mut().map_or(Ok(()), Journal::drop_the_rest)
    }
}
