//! `sweep`: many soups, one row of CSV each.

use super::output::print_line;
use super::progress::Progress;
use super::run::expected_generations;
use super::world::{DEFAULT_DENSITY, GridArgs, MachineArgs, engine_parser};
use crate::analysis::{Halt, Search, advance_to, stats};
use crate::engine::{EngineKind, EngineOptions, Watch};
use crate::error::{Error, Result};
use crate::hash::Soup;
use crate::memory::MemoryLimit;
use crate::units::{parse_count, parse_density};
use crate::world::WorldBuilder;
use std::ops::RangeInclusive;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::mpsc::{self, Receiver, SyncSender};
use std::sync::{Mutex, PoisonError};
use std::thread;

const EXAMPLES: &str = "\
Examples:
  torus-life sweep --size 256 --soup 0.1,0.375,0.7 --seeds 1..8 -g 1e6 --until-stable > ash.csv
  torus-life sweep --size 1024 --rule HighLife --seeds 1..100 -g 5000

The row that starts 0.375,7 is replayed by
  torus-life view --size 256 --soup 0.375 --seed 7";

/// How many finished rows may wait behind a slow one.
const BACKLOG: usize = 1 << 14;
/// A grid with fewer cells cannot keep a GPU busy, and runs faster on a core of its own.
const CELLS_FOR_A_GPU: u128 = 1 << 20;

#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub(super) struct Args {
    /// The seeds, both ends included: 1..8, or just one
    #[arg(long, value_name = "A..B", value_parser = parse_seeds, allow_hyphen_values = true)]
    seeds: RangeInclusive<u64>,

    /// The densities, with commas between: 0.1,37.5%
    #[arg(long, value_name = "DENSITIES", value_parser = parse_density, value_delimiter = ',')]
    #[arg(default_values_t = [DEFAULT_DENSITY], allow_hyphen_values = true)]
    soup: Vec<f64>,

    /// How many generations to advance each soup: 1000, 1e6 or 2^20
    #[arg(short, long, value_name = "N", value_parser = parse_count)]
    generations: u64,

    /// Stop each soup at the first generation of a cycle, if one closes within -g generations
    #[arg(long)]
    until_stable: bool,

    #[command(flatten)]
    grid: GridArgs,

    /// What computes the generations. One that is named is never swapped for another
    #[arg(long, value_parser = engine_parser(), ignore_case = true, help_heading = "Machine")]
    engine: Option<EngineKind>,

    #[command(flatten)]
    machine: MachineArgs,
}

/// Rows come by density, in the order given, and then by seed.
pub(super) fn run(args: Args) -> Result<()> {
    let soups =
        args.soup.iter().flat_map(|&density| args.seeds.clone().map(move |seed| Soup { density, seed }));
    let seeds = (args.seeds.end() - args.seeds.start()).saturating_add(1);
    let count = seeds.saturating_mul(args.soup.len() as u64);
    let (template, workers) = share_out(&args, count)?;
    print_line(format_args!("soup,seed,{},period,stable_since", stats::COLUMNS))?;

    let progress = Progress::new(count, "soups");
    let mut done = 0;
    let work = |soup: Soup, watch: Watch| {
        row(&template, soup, &args, watch).map_err(|halt| match halt {
            Halt::Failed(error) => error.at(format_args!("soup {}, seed {}", soup.density, soup.seed)),
            Halt::Cancelled => Error::machine("the sweep has been abandoned"),
        })
    };
    in_order(soups, workers, work, |row| {
        done += 1;
        progress.set(done);
        progress.suspend(|| print_line(row))
    })
}

/// How many soups run at once, and a builder that gives each its share of the cores and the memory.
fn share_out(args: &Args, soups: u64) -> Result<(WorldBuilder, usize)> {
    let mut template = args.grid.soup(Soup { density: 0.0, seed: 0 })?;
    let cells = template.size.map_or(0, |size| size.area().cells());
    let each = expected_generations(args.generations, args.until_stable);
    template.engine = EngineOptions {
        kind: args.engine.unwrap_or_default(),
        // A GPU starts once for all the soups.
        expected_generations: Some(if cells < CELLS_FOR_A_GPU { each } else { each.saturating_mul(soups) }),
        ..args.machine.options()
    };
    // An empty world shows what cannot work before any row is printed, and how much a soup will take.
    let trial = template.clone().build()?;
    let copies = if args.until_stable { 24 } else { 2 };
    let bytes = u128::from(trial.engine.memory()).max(cells / 4).max(1) * copies;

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
    Ok((template, workers))
}

fn row(template: &WorldBuilder, soup: Soup, args: &Args, watch: Watch) -> Result<String, Halt> {
    let mut world = template.clone().soup(soup.density, soup.seed).build()?;
    let cycle = if args.until_stable {
        Search::run(&mut world, args.generations, watch)?
    } else {
        advance_to(&mut world, args.generations, watch).map(|()| None)?
    };
    let Soup { density, seed } = soup;
    Ok(match cycle {
        Some(cycle) => {
            let result = stats::Row::of(&cycle.start)?;
            format!("{density},{seed},{result},{},{}", cycle.period, cycle.start.generation())
        }
        None => format!("{density},{seed},{},,", stats::Row::of(&world)?),
    })
}

/// Does the jobs on `workers` threads, and hands their results to `take` in the order of the jobs.
/// The first failure stops the rest, through their watch.
fn in_order<J, R: Send>(
    jobs: impl Iterator<Item = J> + Send,
    workers: usize,
    work: impl Fn(J, Watch) -> Result<R> + Sync,
    mut take: impl FnMut(R) -> Result<()>,
) -> Result<()> {
    // Taking a job and queueing the place for its result are one step, which is what keeps the order.
    let (queue, places) = mpsc::sync_channel::<Receiver<Result<R>>>(BACKLOG);
    let jobs = Mutex::new(jobs);
    let abandoned = AtomicBool::new(false);
    let worker = |queue: SyncSender<_>| {
        let next = || {
            let mut jobs = jobs.lock().unwrap_or_else(PoisonError::into_inner);
            let (job, (result, place)) = (jobs.next()?, mpsc::sync_channel(1));
            queue.send(place).ok().map(|()| (job, result))
        };
        while let Some((job, result)) = next() {
            // Nobody waits for the result once the sweep has failed.
            let _ = result.send(work(job, &mut |_| !abandoned.load(Ordering::Relaxed)));
        }
    };
    thread::scope(|scope| {
        let started = std::iter::repeat_n(queue, workers).try_for_each(|queue| {
            let spawned = thread::Builder::new().spawn_scoped(scope, move || worker(queue));
            spawned.map(drop).map_err(|cause| Error::machine(format_args!("cannot start a thread: {cause}")))
        });
        let outcome = started.and_then(|()| places.iter().flatten().try_for_each(|result| take(result?)));
        abandoned.store(true, Ordering::Relaxed);
        drop(places);
        outcome
    })
}

fn parse_seeds(text: &str) -> Result<RangeInclusive<u64>> {
    let (first, last) = text.split_once("..=").or(text.split_once("..")).unwrap_or((text, text));
    let seed = |text| parse_count(text).map_err(|error| error.at("seeds are A..B"));
    let seeds = seed(first)?..=seed(last)?;
    if seeds.is_empty() {
        return Err(Error::input(format_args!("{text} holds no seeds: the lower one comes first")));
    }
    Ok(seeds)
}
