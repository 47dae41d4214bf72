//! Many soups, run side by side and reported in order.

use super::observer::Observer;
use super::plan::expected_generations;
use crate::analysis::{Search, advance_to};
use crate::cells::hash::Soup;
use crate::engine::Watch;
use crate::error::{Error, Result};
use crate::memory::MemoryLimit;
use crate::world::WorldBuilder;
use std::ops::RangeInclusive;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::mpsc::{self, Receiver, RecvTimeoutError, SyncSender};
use std::sync::{Mutex, PoisonError};
use std::thread;
use std::time::Duration;

/// How many finished rows may wait behind a slow one.
const BACKLOG: usize = 1 << 14;
/// A grid with fewer cells cannot keep a GPU busy, and runs faster on a core of its own.
const CELLS_FOR_A_GPU: u128 = 1 << 20;
/// How often the observer is asked whether to stop, while a slow soup is awaited.
const PATIENCE: Duration = Duration::from_millis(50);

/// Runs a soup for each density and seed, as many at once as there are cores and memory for.
///
/// ```
/// use torus_life::{Size, Sweep, World};
///
/// let grid = World::builder().size(Size::new(32, 32)?);
/// let mut periods = Vec::new();
/// Sweep::new(100_000).densities([0.1, 0.375]).seeds(1..=4).until_stable(true).execute(grid, &mut (), |row| {
///     periods.push(row.period);
///     Ok(())
/// })?;
/// assert_eq!(periods.len(), 8);
/// # Ok::<(), torus_life::Error>(())
/// ```
#[derive(Clone, Debug)]
#[must_use]
pub struct Sweep {
    generations: u64,
    densities: Vec<f64>,
    seeds: RangeInclusive<u64>,
    until_stable: bool,
}

/// What became of one soup of a [`Sweep`].
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct SweepRow {
    /// The density that the soup began with.
    pub soup: f64,
    /// The soup's seed.
    pub seed: u64,
    /// The first generation of the cycle if one was found, and otherwise the last of the sweep.
    pub generation: u64,
    /// The live cells at that generation.
    pub population: u128,
    /// The share of the grid that is alive then. The unbounded plane has none.
    pub density: Option<f64>,
    /// The period, if a cycle was looked for and found.
    pub period: Option<u64>,
}

/// How many soups run at once, and a builder that gives each its share of the cores and the memory.
pub(crate) struct Shares {
    template: WorldBuilder,
    workers: usize,
}

impl Sweep {
    /// Advances each soup this many generations. Until told otherwise, there is one: density 0.5, seed 1.
    pub fn new(generations: u64) -> Self {
        Self { generations, densities: vec![0.5], seeds: 1..=1, until_stable: false }
    }

    /// The shares of cells that are alive at first, each from 0 to 1.
    pub fn densities(self, densities: impl IntoIterator<Item = f64>) -> Self {
        Self { densities: densities.into_iter().collect(), ..self }
    }

    /// The seeds to run at each density.
    pub fn seeds(self, seeds: RangeInclusive<u64>) -> Self {
        Self { seeds, ..self }
    }

    /// Stops each soup at the first generation of a cycle, if one closes within the sweep's generations.
    pub fn until_stable(self, until_stable: bool) -> Self {
        Self { until_stable, ..self }
    }

    /// Runs the soups on the grid, rule and machine that `world` describes, and hands `take` their rows by
    /// density and then by seed. The first error ends the sweep. So does being cancelled, which is no error:
    /// the result says whether every soup was run.
    pub fn execute(
        self,
        world: WorldBuilder,
        observer: &mut dyn Observer,
        take: impl FnMut(SweepRow) -> Result<()>,
    ) -> Result<bool> {
        self.run(&self.share_out(world)?, observer, take)
    }

    pub(crate) fn count(&self) -> u64 {
        let seeds =
            self.seeds.end().checked_sub(*self.seeds.start()).map_or(0, |span| span.saturating_add(1));
        seeds.saturating_mul(self.densities.len() as u64)
    }

    /// Fails on whatever would fail for every soup.
    pub(crate) fn share_out(&self, world: WorldBuilder) -> Result<Shares> {
        for &density in &self.densities {
            Soup::new(density, 0)?;
        }
        let soups = self.count();
        let mut template = world.soup(0.0, 0);
        let cells = template.size.map_or(0, |size| size.area().cells());
        let each = expected_generations(self.generations, self.until_stable);
        // A GPU starts once for all the soups.
        let expected = if cells < CELLS_FOR_A_GPU { each } else { each.saturating_mul(soups) };
        template.engine.expected_generations = Some(expected);

        // An empty world shows what cannot work, and how much memory a soup will take.
        let trial = template.clone().build()?;
        let copies = if self.until_stable { 24 } else { 2 };
        let bytes = u128::from(trial.memory().when_busy).max(cells / 4).max(1) * copies;

        let options = &mut template.engine;
        let threads = options.threads.unwrap_or_else(crate::engine::cores);
        // The memory of a card is not known, so only small grids share one.
        let on_a_card = trial.adapter().map_or(u64::MAX, |_| 1 << 30);
        let room = u128::from(options.memory.bytes().min(on_a_card)) / bytes;
        let workers = room.min(soups.into()).clamp(1, threads as u128) as usize;
        if workers > 1 {
            options.threads = Some(threads / workers);
            options.memory = MemoryLimit(options.memory.0.map(|limit| limit / workers as u64));
        }
        Ok(Shares { template, workers })
    }

    pub(crate) fn run(
        &self,
        shares: &Shares,
        observer: &mut dyn Observer,
        mut take: impl FnMut(SweepRow) -> Result<()>,
    ) -> Result<bool> {
        let soups_of = |&density: &f64| self.seeds.clone().map(move |seed| Soup { density, seed });
        let work = |soup: Soup, watch: Watch| {
            let row = self.row(&shares.template, soup, watch);
            row.map_err(|error| error.at(format_args!("soup {}, seed {}", soup.density, soup.seed)))
        };
        let total = self.count();
        let mut done = 0;
        let outcome = in_order(self.densities.iter().flat_map(soups_of), shares.workers, work, |place| {
            let row = wait_for(place, observer)?;
            done += 1;
            observer.progress(done, total);
            take(row)
        });
        match outcome {
            Ok(()) => Ok(true),
            Err(error) if error.is_cancelled() => Ok(false),
            Err(error) => Err(error),
        }
    }

    fn row(&self, template: &WorldBuilder, soup: Soup, watch: Watch) -> Result<SweepRow> {
        let mut world = template.clone().soup(soup.density, soup.seed).build()?;
        let mut period = None;
        if !self.until_stable {
            advance_to(&mut world, self.generations, watch)?;
        } else if let Some(cycle) = Search::run(&mut world, self.generations, watch)? {
            period = Some(cycle.period);
            world = cycle.start;
        }
        let population = world.population()?;
        Ok(SweepRow {
            soup: soup.density,
            seed: soup.seed,
            generation: world.generation(),
            population,
            density: world.size().map(|size| population as f64 / size.area().cells() as f64),
            period,
        })
    }
}

fn wait_for<R>(place: Receiver<Result<R>>, observer: &mut dyn Observer) -> Result<R> {
    while !observer.is_cancelled() {
        match place.recv_timeout(PATIENCE) {
            Ok(result) => return result,
            Err(RecvTimeoutError::Timeout) => {}
            Err(RecvTimeoutError::Disconnected) => return Err(Error::machine("a worker has died")),
        }
    }
    Err(Error::cancelled())
}

/// Does the jobs on `workers` threads, and hands `take` the place where each result will arrive, in the order
/// of the jobs. Once `take` fails the rest are stopped, through their watch.
fn in_order<J, R: Send>(
    jobs: impl Iterator<Item = J> + Send,
    workers: usize,
    work: impl Fn(J, Watch) -> R + Sync,
    take: impl FnMut(Receiver<R>) -> Result<()>,
) -> Result<()> {
    let (queue, places) = mpsc::sync_channel::<Receiver<R>>(BACKLOG);
    let jobs = Mutex::new(jobs);
    let abandoned = AtomicBool::new(false);
    let worker = |queue: SyncSender<_>| {
        // Taking a job and queueing the place for its result are one step, which is what keeps the order.
        let next = || {
            let mut jobs = jobs.lock().unwrap_or_else(PoisonError::into_inner);
            let job = jobs.next()?;
            let (result, place) = mpsc::sync_channel(1);
            queue.send(place).ok().map(|()| (job, result))
        };
        while let Some((job, result)) = next() {
            // Nobody waits for the result once the sweep has ended.
            let _ = result.send(work(job, &mut |_| !abandoned.load(Ordering::Relaxed)));
        }
    };
    thread::scope(|scope| {
        let started = std::iter::repeat_n(queue, workers).try_for_each(|queue| {
            let spawned = thread::Builder::new().spawn_scoped(scope, move || worker(queue));
            spawned.map(drop).map_err(|cause| Error::machine("cannot start a thread").because(cause))
        });
        let outcome = started.and_then(|()| places.iter().try_for_each(take));
        abandoned.store(true, Ordering::Relaxed);
        drop(places);
        outcome
    })
}
