//! The loop of a run: advance to whatever is due next, do it, and save on the timer.
//!
//! With `--until-stable` the search for a cycle overshoots the result. Rows of statistics past it are
//! cut off afterwards, and frames are left for a second pass from the start.

use super::film::{self, Film};
use super::plan::{Plan, Position, Saved};
use super::signals::Signals;
use crate::analysis::{Cycle, Halt, Search, stats};
use crate::checkpoint::{self, Journal};
use crate::cli::progress::Progress;
use crate::error::Result;
use crate::world::World;
use std::io::{IsTerminal, stdout};
use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};

/// Rows of statistics reach their file about this often, so that it can be watched.
const FLUSH_EVERY: Duration = Duration::from_secs(1);

pub(super) struct Job {
    pub plan: Plan,
    pub position: Position,
    pub world: World,
    pub checkpoint: Option<PathBuf>,
    /// The time spent advancing and searching, without that for files.
    pub stepping: Duration,
    search: Option<Search>,
    stats: Option<Journal>,
    film: Option<Film>,
    next_save: Option<Instant>,
    next_flush: Instant,
}

impl Job {
    /// Opens the statistics, which is the first change to any file.
    pub fn new(
        saved: Saved,
        world: World,
        search: Option<Search>,
        checkpoint: Option<PathBuf>,
    ) -> Result<Self> {
        let Saved { plan, position } = saved;
        film::check(&plan, world.space())?;
        let mut stats =
            plan.stats.as_ref().map(|place| Journal::open(&place.0, position.stats)).transpose()?;
        if let (Some(journal), None) = (&mut stats, position.stats) {
            journal.append(|file| writeln!(file, "{}", stats::COLUMNS))?;
        }
        let (stepping, next_flush) = (Duration::ZERO, Instant::now());
        let mut job = Self {
            plan,
            position,
            world,
            checkpoint,
            stepping,
            search,
            stats,
            film: None,
            next_save: None,
            next_flush,
        };
        job.restart_timer();
        Ok(job)
    }

    /// Brings the world to the result. After a halt everything is still in step, and can be saved.
    pub fn complete(&mut self, signals: &Signals) -> Result<(), Halt> {
        let mut progress = self.progress();
        loop {
            let now = self.world.generation();
            if self.next_row() == Some(now) {
                self.advance(now, signals, &progress)?;
            }
            if let Some(search) = self.search.as_mut().filter(|search| search.next_probe() == now) {
                let started = Instant::now();
                let cycle = search.probe(&self.world, &mut |_| !signals.received())?;
                self.stepping += started.elapsed();
                if cycle.is_some() || now == self.position.last {
                    self.end_search(cycle)?;
                    progress = self.progress();
                    continue;
                }
            }
            if self.next_frame() == Some(now) {
                self.show_frame(signals)?;
            }
            if now == self.position.last {
                return Ok(self.stats.as_mut().map_or(Ok(()), Journal::flush)?);
            }
            if signals.received() {
                return Err(Halt::Cancelled);
            }
            if self.next_save.is_some_and(|due| due <= Instant::now()) {
                self.save()?;
            }
            let stop = self.search.as_ref().map(Search::next_probe).or(self.next_frame());
            self.advance(stop.unwrap_or(self.position.last), signals, &progress)?;
        }
    }

    /// Saves to the run's own checkpoint, if it has one.
    pub fn save(&mut self) -> Result<()> {
        if let Some(path) = self.checkpoint.clone() {
            self.save_to(&path)?;
            self.restart_timer();
        }
        Ok(())
    }

    pub fn save_to(&mut self, path: &Path) -> Result<()> {
        if let Some(journal) = &mut self.stats {
            self.position.stats = Some(journal.mark()?);
        }
        if let Some(film) = &mut self.film {
            film.mark(&mut self.position)?;
        }
        let probes = self.search.as_ref().map_or_else(Vec::new, |search| search.probes().to_vec());
        let position = Position { probes, ..self.position.clone() };
        let saved = Saved { plan: self.plan.kept_in(path), position };
        checkpoint::save(path, &self.world, self.search.as_ref().map(Search::start), &saved)
    }

    fn restart_timer(&mut self) {
        let interval =
            self.checkpoint.as_ref().and(Duration::try_from_secs_f64(self.plan.checkpoint_seconds).ok());
        self.next_save = interval.and_then(|interval| Instant::now().checked_add(interval));
    }

    fn progress(&self) -> Progress {
        let shares_the_terminal =
            self.plan.users_of_stdout().any(|flag| flag != "-o -") && stdout().is_terminal();
        Progress::new(self.position.last - self.position.first, "generations").unless(shares_the_terminal)
    }

    fn next_row(&self) -> Option<u64> {
        self.stats.as_ref()?;
        self.position.rows.checked_mul(self.plan.every.get())?.checked_add(self.position.first)
    }

    fn next_frame(&self) -> Option<u64> {
        let filming = self.plan.is_filmed() && self.search.is_none();
        film::generation_of(self.position.frames, &self.plan, &self.position).filter(|_| filming)
    }

    /// Goes towards `stop`, but comes back early for a signal, a checkpoint or a flush.
    fn advance(&mut self, stop: u64, signals: &Signals, progress: &Progress) -> Result<()> {
        let (from, first, due) = (self.world.generation(), self.position.first, self.next_row());
        let deadline = self.next_save.into_iter().chain(due.map(|_| self.next_flush)).min();
        let watch = &mut |reached: u64| {
            progress.set(reached - first);
            // A timer waits for some progress, or one long step of HashLife might never end.
            !signals.received() && (reached == from || deadline.is_none_or(|due| Instant::now() < due))
        };
        let (started, mut rows) = (Instant::now(), Vec::new());
        let outcome = match due {
            Some(due) => stats::advance(&mut self.world, stop, due, self.plan.every.get(), &mut rows, watch),
            None => self.world.advance_while(stop - from, watch),
        };
        self.stepping += started.elapsed();
        if let Some(journal) = &mut self.stats {
            journal.append(|file| rows.iter().try_for_each(|row| writeln!(file, "{row}")))?;
            self.position.rows += rows.len() as u64;
            if self.next_flush <= Instant::now() {
                journal.flush()?;
                self.next_flush = Instant::now() + FLUSH_EVERY;
            }
        }
        outcome
    }

    fn show_frame(&mut self, signals: &Signals) -> Result<(), Halt> {
        let Self { plan, position, world, .. } = self;
        let film = match &mut self.film {
            Some(film) => film,
            none => none.insert(Film::open(plan, position, world, &mut |_| !signals.received())?),
        };
        Ok(film.show(plan, position, world)?)
    }

    fn end_search(&mut self, cycle: Option<Cycle>) -> Result<()> {
        let start = self.search.take().map(Search::into_start).filter(|_| self.plan.is_filmed());
        if let Some(Cycle { period, start }) = cycle {
            (self.position.period, self.position.last) = (Some(period), start.generation());
            self.world = start;
        }
        if let Some(start) = start {
            self.world = start;
        }
        if self.position.period.is_some() { self.cut_stats() } else { Ok(()) }
    }

    /// Drops the rows after the result's generation.
    fn cut_stats(&mut self) -> Result<()> {
        let (Some(journal), Some(place)) = (&mut self.stats, self.plan.stats.clone()) else { return Ok(()) };
        let rows = (self.position.last - self.position.first) / self.plan.every + 1;
        if let Some(mark) = journal.mark_after(1 + rows)? {
            (self.stats, self.position.stats, self.position.rows) = (None, Some(mark), rows);
            // The last checkpoint counts on the rows that are about to go.
            self.save()?;
            self.stats = Some(Journal::open(&place.0, Some(mark))?);
        }
        Ok(())
    }
}
