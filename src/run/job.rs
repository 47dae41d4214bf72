//! The loop of a run: advance to whatever is due next, do it, and save on the timer.
//!
//! A search for a cycle overshoots the result. Rows of statistics past it are cut off afterwards, and
//! frames are left for a second pass from the start.

use super::animation;
use super::checkpoint::{self, Journal};
use super::claims::Claims;
use super::film::{self, Film};
use super::observer::{Notice, Observer};
use super::plan::{Plan, Position, Saved};
use super::request::Run;
use super::terms::Terms;
use crate::analysis::{Cycle, Search, stats};
use crate::error::{Error, ErrorKind, Result};
use crate::format::atomic;
use crate::render::trails;
use crate::world::World;
use std::io::{self, Write};
use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};

/// Rows of statistics reach their file about this often, so that it can be watched.
const FLUSH_EVERY: Duration = Duration::from_secs(1);
const FRESH_START: &str = "give the checkpoint as the pattern of a new run";

pub(crate) struct Job {
    pub plan: Plan,
    pub world: World,
    /// The time spent advancing and searching, without that for files.
    pub stepping: Duration,
    /// The checkpoint that the run was saved in when it ended early.
    pub(super) rescued: Option<PathBuf>,
    pub(super) position: Position,
    pub(super) terms: &'static Terms,
    pub(super) always_saves: bool,
    /// Where the run saves itself.
    pub(super) checkpoint: Option<PathBuf>,
    /// The last checkpoint that the run wrote or was resumed from.
    pub(super) last_saved: Option<PathBuf>,
    pub(super) stats: Option<Journal>,
    /// The frames of a GIF that has not been published.
    pub(super) gif: Option<Journal>,
    /// Whether a checkpoint counts on those frames.
    pub(super) gif_is_needed: bool,
    /// The world a little before the result, from which the trails in its picture are drawn.
    pub(super) lead_up: Option<World>,
    search: Option<Search>,
    film: Option<Film>,
    next_save: Option<Instant>,
    next_flush: Instant,
    /// Last, so that the files are flushed and closed before another run can have them.
    pub(super) claims: Claims,
}

impl Job {
    pub(super) fn new(
        request: &Run,
        plan: Plan,
        position: Position,
        world: World,
        search: Option<Search>,
        checkpoint: Option<PathBuf>,
        claims: Claims,
    ) -> Self {
        Self {
            gif_is_needed: position.gif.is_some(),
            plan,
            position,
            world,
            stepping: Duration::ZERO,
            rescued: None,
            terms: request.terms,
            always_saves: request.always_saves,
            checkpoint,
            last_saved: request.resume.clone(),
            stats: None,
            gif: None,
            lead_up: None,
            search,
            film: None,
            next_save: None,
            next_flush: Instant::now(),
            claims,
        }
    }

    /// The period of the cycle that was found.
    pub fn period(&self) -> Option<u64> {
        self.position.period
    }

    /// Whether the result has been delivered.
    pub fn is_finished(&self) -> bool {
        self.position.finished
    }

    /// Makes the first change to any file. The statistics come last, since starting them afresh cannot be
    /// undone.
    pub(super) fn open_files(&mut self, observer: &mut dyn Observer) -> Result<()> {
        if let Some(folder) = self.plan.frames() {
            std::fs::create_dir_all(folder).map_err(|cause| {
                Error::input("cannot make the directory").because(cause).at(folder.display())
            })?;
            let first_frame = film::frame_path(folder, 0);
            atomic::check(&first_frame)?;
            self.claims.take(&first_frame, observer)?;
        }
        let is_published = self.position.frames > 0 && self.position.gif.is_none();
        if let Some(target) = self.plan.gif().filter(|_| !is_published) {
            self.gif = Some(Journal::open(&animation::unfinished(target), self.position.gif, FRESH_START)?);
        }
        if let Some(place) = &self.plan.stats {
            let advice = format!(
                "resume with {} for the remaining rows, or {FRESH_START}",
                self.terms.stats_to_stdout
            );
            let journal = self.stats.insert(Journal::open(&place.0, self.position.stats, &advice)?);
            if self.position.stats.is_none() {
                journal.append(|file| writeln!(file, "{}", stats::COLUMNS))?;
            }
        }
        self.restart_timer();
        Ok(())
    }

    /// Brings the world to the result. After a failure or a cancellation everything is still in step, and can be saved.
    pub(super) fn complete(&mut self, observer: &mut dyn Observer) -> Result<()> {
        loop {
            let now = self.world.generation();
            if self.next_row() == Some(now) {
                self.advance(now, observer)?;
            }
            if let Some(search) = self.search.as_mut().filter(|search| search.next_probe() == now) {
                let started = Instant::now();
                let cycle = search.probe(&self.world, &mut |_| !observer.is_cancelled())?;
                self.stepping += started.elapsed();
                if cycle.is_some() || now == self.position.last {
                    self.end_search(cycle)?;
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
            if self.next_save.is_some_and(|due| due <= Instant::now()) {
                self.save()?;
            }
            let stop = self.search.as_ref().map(Search::next_probe).or(self.next_frame());
            let stop = stop.into_iter().chain(self.lead_up_due()).min();
            self.advance(stop.unwrap_or(self.position.last), observer)?;
        }
    }

    /// Saves to the run's own checkpoint, if it has one.
    pub(super) fn save(&mut self) -> Result<()> {
        if let Some(path) = self.checkpoint.clone() {
            self.save_to(&path)?;
            self.restart_timer();
        }
        Ok(())
    }

    pub(super) fn save_to(&mut self, path: &Path) -> Result<()> {
        let gif = self.gif.as_mut().filter(|_| self.position.frames > 0);
        let position = Position {
            stats: self.stats.as_mut().map(Journal::mark).transpose()?,
            gif: gif.map(Journal::mark).transpose()?,
            probes: self.search.as_ref().map_or_else(Vec::new, |search| search.probes().to_vec()),
            trails: self.film.as_ref().map_or(Ok(self.position.trails.clone()), Film::packed_trails)?,
            keeps_lead_up: self.lead_up.is_some(),
            ..self.position.clone()
        };
        let saved = Saved { plan: self.plan.kept_in(path), position, follows_links: true };
        let start = self.search.as_ref().map(Search::start).or(self.lead_up.as_ref());
        checkpoint::save(path, &self.world, start, &saved)?;

        let own_checkpoint_stands = self.checkpoint.as_deref().is_some_and(|own| own != path);
        self.gif_is_needed = saved.position.gif.is_some() || (self.gif_is_needed && own_checkpoint_stands);
        self.last_saved = Some(path.to_owned());
        Ok(())
    }

    /// Whether the run writes anything that its caller does not see.
    pub(super) fn writes_anything(&self) -> bool {
        let plan = &self.plan;
        self.checkpoint.is_some() || !plan.outputs.is_empty() || plan.stats.is_some() || plan.frames.is_some()
    }

    fn restart_timer(&mut self) {
        let interval = Duration::try_from_secs_f64(self.plan.checkpoint_seconds).ok();
        let due = interval.and_then(|interval| Instant::now().checked_add(interval));
        self.next_save = due.filter(|_| self.checkpoint.is_some());
    }

    fn next_row(&self) -> Option<u64> {
        self.stats.as_ref()?;
        self.position.rows.checked_mul(self.plan.every.get())?.checked_add(self.position.first)
    }

    fn needs_lead_up(&self) -> bool {
        self.plan.draws_the_result() && self.plan.style.still_has_trails(self.world.rule())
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
    fn advance(&mut self, stop: u64, observer: &mut dyn Observer) -> Result<()> {
        let from = self.world.generation();
        let Position { first, last, .. } = self.position;
        let next_row = self.next_row();
        let deadline = self.next_save.into_iter().chain(next_row.map(|_| self.next_flush)).min();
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
        if !self.writes_anything() {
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
                    self.terms,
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

    fn end_search(&mut self, cycle: Option<Cycle>) -> Result<()> {
        let draws_the_past = self.plan.is_filmed() || self.needs_lead_up();
        let second_pass = self.search.take().map(Search::into_start).filter(|_| draws_the_past);
        if let Some(Cycle { period, start }) = cycle {
            self.position.period = Some(period);
            self.position.last = start.generation();
            self.world = start;
        }
        if let Some(start) = second_pass {
            self.world = start;
        }
        if self.position.period.is_some() { self.cut_stats() } else { Ok(()) }
    }

    /// Drops the rows after the result's generation.
    fn cut_stats(&mut self) -> Result<()> {
        let Some(journal) = self.stats.as_mut().filter(|journal| journal.is_file()) else { return Ok(()) };
        self.position.rows = (self.position.last - self.position.first) / self.plan.every + 1;
        journal.end_after(1 + self.position.rows)?;
        // The last checkpoint counts on the rows that are about to go.
        self.save()?;
        self.stats.as_mut().map_or(Ok(()), Journal::drop_the_rest)
    }
}
