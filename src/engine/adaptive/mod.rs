//! Keeps a grid on the sparse engine while it is quiet, and on a dense one while it is busy.
//!
//! The choice is reviewed every so many passes. Cells move only once staying has cost more than the move.

mod costs;
#[cfg(test)]
mod tests;

use super::cpu::{self, SparseEngine};
use super::gpu::Resident;
use super::{Engine, EngineKind, EngineOptions, Watch, dense};
use crate::cells::grid::{Grid, Run};
use crate::cells::hash::{Digest, Soup};
use crate::cells::{CellSource, Census};
use crate::error::{ErrorKind, Result};
use crate::memory::MemoryLimit;
use crate::rule::Rule;
use crate::space::Rect;
use crate::space::edges::Bounds;
use costs::{Allowance, Work};
use std::time::Instant;

/// The most generations in one pass of the dense cpu engine.
const PASS: u64 = 24;
/// The passes between reviews: the most on the sparse engine, and the fewest on a dense one.
const INTERVAL: u64 = 20;
/// With `small_cuts` the cells move after this many passes, whatever that costs.
const FORCED_INTERVAL: u64 = 6;
/// Cells that fill one in this many of the grid are taken to be busy. The ash of a soup fills one in 35.
const CROWDED: u128 = 16;
/// A larger soup starts on a dense engine, which makes it on every core.
const LARGE_SOUP: u128 = 1 << 22;
const LARGE_BLOCK: u128 = 1 << 20;
/// A dense engine runs this many times as long as a move would take before one is considered.
const PATIENCE: f64 = 3.0;
const LEAST_PATIENCE_SECONDS: f64 = 0.002;

/// What the cells that are about to be loaded are known to be.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Outlook {
    Unknown,
    Busy,
}

impl Outlook {
    /// For a soup that covers the grid.
    pub fn of_soup(soup: Soup) -> Self {
        if soup.density * CROWDED as f64 > 1.0 { Self::Busy } else { Self::Unknown }
    }
}

/// An engine with no live cells. It is a dense one for good if the options call for that.
pub(super) fn start(
    options: &EngineOptions,
    bounds: Bounds,
    rule: Rule,
    generation: u64,
    outlook: Outlook,
) -> Result<Box<dyn Engine>> {
    // A grid that could not be held once it got busy is refused now, and not in the middle of a run.
    if is_allowed(options) && cpu::admit_grid(options.memory, bounds).is_ok() {
        Ok(Box::new(Adaptive::new(options, bounds, rule, generation, outlook)?))
    } else {
        dense::start(options, bounds, rule, generation)
    }
}

/// Whether a quiet grid may be kept on the sparse engine.
pub(super) fn is_allowed(options: &EngineOptions) -> bool {
    let may_use_cpu = match options.kind {
        EngineKind::Cpu => true,
        EngineKind::Auto => options.adapter.is_none(),
        _ => false,
    };
    may_use_cpu && !options.never_skip
}

enum Running {
    Sparse(Box<SparseEngine>),
    Dense(Box<dyn Engine>),
}

struct Adaptive {
    running: Running,
    options: EngineOptions,
    bounds: Bounds,
    rule: Rule,
    /// The generation where the job is expected to end.
    horizon: Option<u64>,
    /// Since the last verdict.
    work: Work,
    /// The passes since the cells last moved, and their number at the next review.
    passes: u64,
    next_review: u64,
    /// The time lost by staying on the sparse engine, in the unit of `costs`.
    lost: f64,
    /// What a dense engine gets between verdicts. It doubles whenever the sparse engine is tried.
    patience_seconds: f64,
}

impl Adaptive {
    fn new(
        options: &EngineOptions,
        bounds: Bounds,
        rule: Rule,
        generation: u64,
        outlook: Outlook,
    ) -> Result<Self> {
        let moving_seconds = costs::of_moving(bounds.area) * costs::SECONDS_A_PATCH;
        let (running, first_review) = match outlook {
            Outlook::Unknown => (Running::Sparse(empty_sparse(options, bounds, rule, generation)?), 1),
            Outlook::Busy => (Running::Dense(dense::start(options, bounds, rule, generation)?), INTERVAL),
        };
        Ok(Self {
            running,
            options: options.clone(),
            bounds,
            rule,
            horizon: options.expected_generations.map(|count| generation.saturating_add(count)),
            work: Work::default(),
            passes: 0,
            next_review: if options.small_cuts { FORCED_INTERVAL } else { first_review },
            lost: 0.0,
            patience_seconds: (PATIENCE * moving_seconds).max(LEAST_PATIENCE_SECONDS),
        })
    }

    fn engine(&self) -> &dyn Engine {
        match &self.running {
            Running::Sparse(engine) => &**engine,
            Running::Dense(engine) => &**engine,
        }
    }

    fn engine_mut(&mut self) -> &mut dyn Engine {
        match &mut self.running {
            Running::Sparse(engine) => &mut **engine,
            Running::Dense(engine) => &mut **engine,
        }
    }

    /// Moves the cells to the other engine. On failure they are where they were.
    fn switch(&mut self) -> Result<()> {
        let now = self.generation();
        self.lost = 0.0;
        self.running = match &self.running {
            Running::Sparse(sparse) => {
                let expected_generations = self.horizon.and_then(|horizon| horizon.checked_sub(now));
                let options = EngineOptions { expected_generations, ..self.options.clone() };
                let mut dense = dense::start(&options, self.bounds, self.rule, now)?;
                dense.load(&**sparse)?;
                Running::Dense(dense)
            }
            Running::Dense(dense) => {
                self.patience_seconds *= 2.0;
                let mut sparse = empty_sparse(&self.options, self.bounds, self.rule, now)?;
                let both = u128::from(dense.memory()) + u128::from(sparse_budget(&self.options, self.bounds));
                self.options.memory.admit_on_device("a second copy of the cells", both)?;
                sparse.load(&**dense)?;
                Running::Sparse(sparse)
            }
        };
        self.work = Work::default();
        self.passes = 0;
        self.schedule_review();
        Ok(())
    }

    fn schedule_review(&mut self) {
        let interval = match self.running {
            _ if self.options.small_cuts => FORCED_INTERVAL,
            Running::Sparse(_) => (self.passes / 4).clamp(1, INTERVAL),
            Running::Dense(_) => (self.passes / 4).clamp(INTERVAL, INTERVAL * INTERVAL),
        };
        self.next_review = self.passes + interval;
    }

    /// Holds a review if one is due, and returns the passes that may be made before the next.
    fn passes_allowed(&mut self) -> Result<u64> {
        if matches!(&self.running, Running::Sparse(sparse) if sparse.is_settled()) {
            self.work = Work::default();
            return Ok(u64::MAX);
        }
        if self.passes >= self.next_review {
            self.schedule_review();
            if self.options.small_cuts || self.other_is_faster()? {
                match self.switch() {
                    // The engine that has the cells can go on with them.
                    Err(error) if error.kind() == ErrorKind::Memory => {}
                    switched => switched?,
                }
            }
        }
        Ok(self.next_review - self.passes)
    }

    fn other_is_faster(&mut self) -> Result<bool> {
        match &self.running {
            Running::Sparse(sparse) => {
                let work = std::mem::take(&mut self.work);
                let threads = self.options.threads.unwrap_or(usize::MAX).min(cpu::cores());
                let lead = costs::lead_of_dense(sparse, self.bounds.area, threads, work);
                self.lost = (self.lost + lead).max(0.0);
                if lead <= 0.0 {
                    return Ok(false);
                }
                Ok(sparse.census()?.bounding_box.is_some_and(|live| self.lost > costs::of_moving(live)))
            }
            Running::Dense(_) if self.work.seconds < self.patience_seconds => Ok(false),
            Running::Dense(dense) => {
                // The sample is small, so the sparse engine must seem to be clearly the faster.
                const CLEAR_LEAD: f64 = 1.5;
                let work = std::mem::take(&mut self.work);
                let pace = work.seconds / work.generations as f64;
                let step = pace / (CLEAR_LEAD * costs::SECONDS_A_PATCH);
                let patches = (sparse_budget(&self.options, self.bounds) / SparseEngine::PATCH_BYTES) as f64;
                costs::is_quiet(&**dense, self.bounds, self.rule, Allowance { step, patches })
            }
        }
    }

    /// Lets `advance` take the cells some way, in passes of `pass` generations, and keeps account of it.
    fn run(&mut self, pass: u64, advance: impl FnOnce(&mut dyn Engine) -> Result<()>) -> Result<()> {
        let from = self.generation();
        let started = (!self.is_sparse()).then(Instant::now);
        let outcome = advance(self.engine_mut());
        let generations = self.generation() - from;
        let passes = generations.div_ceil(pass);
        self.work.generations += generations;
        self.work.passes += passes;
        self.work.seconds += started.map_or(0.0, |started| started.elapsed().as_secs_f64());
        self.passes = self.next_review.min(self.passes.saturating_add(passes));
        match outcome {
            Err(error) if error.kind() == ErrorKind::Memory && self.is_sparse() => self.switch(),
            outcome => outcome,
        }
    }

    /// Makes a change that can safely be repeated, on a dense engine if it is crowded or too large.
    fn edit(&mut self, is_crowded: bool, change: impl Fn(&mut dyn Engine) -> Result<()>) -> Result<()> {
        if self.is_sparse() {
            if !is_crowded {
                match change(self.engine_mut()) {
                    Err(error) if error.kind() == ErrorKind::Memory => {}
                    changed => return changed,
                }
            }
            self.switch()?;
        }
        change(self.engine_mut())
    }

    fn would_crowd(&self, population: u128) -> bool {
        population > self.bounds.area.cells() / CROWDED
    }
}

fn empty_sparse(
    options: &EngineOptions,
    bounds: Bounds,
    rule: Rule,
    generation: u64,
) -> Result<Box<SparseEngine>> {
    let limit = MemoryLimit(Some(sparse_budget(options, bounds)));
    SparseEngine::new(bounds, rule, generation, options.instruction_set(), limit).map(Box::new)
}

/// The bytes that the sparse engine may hold. A move holds both copies, so on a large grid this is a small
/// share of a dense one, and under a limit it leaves room for the copy that a dense engine loads.
fn sparse_budget(options: &EngineOptions, bounds: Bounds) -> u64 {
    const MODEST: u64 = 128 << 20;
    const TRIFLING: u64 = 1 << 20;
    let dense = u64::try_from(cpu::grid_bytes(bounds)).unwrap_or(u64::MAX);
    let budget = dense.saturating_mul(2).clamp(TRIFLING, MODEST).max(dense / 4);
    options.memory.0.map_or(budget, |limit| budget.min(limit / 2))
}

impl CellSource for Adaptive {
    fn census(&self) -> Result<Census> {
        self.engine().census()
    }

    fn read(&self, area: Rect) -> Result<Grid> {
        self.engine().read(area)
    }

    fn for_each_run(&self, visit: &mut dyn FnMut(Run) -> Result<()>) -> Result<()> {
        self.engine().for_each_run(visit)
    }

    fn block_origin(&self) -> (i64, i64) {
        self.engine().block_origin()
    }

    fn densities(&self, level: u32, blocks: Rect) -> Result<Vec<f32>> {
        self.engine().densities(level, blocks)
    }
}

impl Engine for Adaptive {
    fn kind(&self) -> EngineKind {
        self.engine().kind()
    }

    fn generation(&self) -> u64 {
        self.engine().generation()
    }

    fn adapter(&self) -> Option<String> {
        self.engine().adapter()
    }

    fn kernel(&self) -> Option<String> {
        self.engine().kernel()
    }

    fn is_sparse(&self) -> bool {
        matches!(self.running, Running::Sparse(_))
    }

    fn resident(&self) -> Option<Resident> {
        self.engine().resident()
    }

    fn advance(&mut self, count: u64, watch: Watch) -> Result<()> {
        let end = self.generation() + count;
        let mut going = true;
        while going && self.generation() < end {
            let count = self.passes_allowed()?.saturating_mul(PASS).min(end - self.generation());
            self.run(PASS, |engine| engine.advance(count, &mut super::noting(&mut going, watch)))?;
        }
        Ok(())
    }

    fn write(&mut self, cells: &Grid) -> Result<()> {
        // A large block is likely to be one of many.
        let space = self.bounds.area.cells().min(cells.area().cells().max(LARGE_BLOCK));
        let is_crowded = self.is_sparse() && cells.census()?.population > space / CROWDED;
        self.edit(is_crowded, |engine| engine.write(cells))
    }

    fn fork(&self) -> Result<Box<dyn Engine>> {
        let running = match &self.running {
            Running::Sparse(sparse) => Running::Sparse(Box::new(sparse.copy()?)),
            Running::Dense(dense) => Running::Dense(dense.fork()?),
        };
        Ok(Box::new(Self { running, options: self.options.clone(), ..*self }))
    }

    fn memory(&self) -> u64 {
        self.engine().memory()
    }

    fn busy_memory(&self) -> u64 {
        match &self.running {
            Running::Sparse(_) => u64::try_from(cpu::grid_bytes(self.bounds)).unwrap_or(u64::MAX),
            Running::Dense(dense) => dense.memory(),
        }
    }

    fn load(&mut self, cells: &dyn CellSource) -> Result<()> {
        self.edit(self.would_crowd(cells.census()?.population), |engine| engine.load(cells))
    }

    fn fill(&mut self, soup: Soup, area: Rect) -> Result<()> {
        let population = (soup.density * area.cells() as f64) as u128;
        let is_crowded = self.would_crowd(population) || area.cells() > LARGE_SOUP;
        self.edit(is_crowded, |engine| engine.fill(soup, area))
    }

    fn population(&self) -> Result<u128> {
        self.engine().population()
    }

    fn digest(&self) -> Result<Digest> {
        self.engine().digest()
    }

    fn sample(&mut self, every: u64, samples: u64, populations: &mut Vec<u128>, watch: Watch) -> Result<()> {
        let end = self.generation() + every * samples;
        let passes_each = every.div_ceil(PASS);
        let mut going = true;
        while going && self.generation() < end {
            let left = end - self.generation();
            let batch = (self.passes_allowed()? / passes_each).min(left / every);
            let known = populations.len();
            let watch = &mut super::noting(&mut going, watch);
            if batch > 0 && left.is_multiple_of(every) {
                self.run(every / passes_each, |engine| engine.sample(every, batch, populations, watch))?;
            } else {
                // The cells may move before the next sample, or have done since the last.
                let due = self.generation() + (left - 1) % every + 1;
                self.advance(due - self.generation(), watch)?;
                if self.generation() == due {
                    populations.push(self.population()?);
                }
            }
            self.work.samples += (populations.len() - known) as u64;
        }
        Ok(())
    }
}
