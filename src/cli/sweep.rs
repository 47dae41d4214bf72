//! `sweep`: many soups, one row of CSV each.

use super::output::print_line;
use super::progress::Progress;
use super::world::{DEFAULT_DENSITY, GridArgs, MachineArgs, engine_parser};
use crate::analysis::stats;
use crate::cells::hash::Soup;
use crate::engine::{EngineKind, EngineOptions};
use crate::error::{Error, Result};
use crate::run::{Observer, Sweep, SweepRow};
use crate::units::{parse_count, parse_density};
use std::ops::RangeInclusive;

const EXAMPLES: &str = "\
Examples:
  torus-life sweep --size 256 --soup 0.1,0.375,0.7 --seeds 1..8 -g 1e6 --until-stable > ash.csv
  torus-life sweep --size 1024 --rule HighLife --seeds 1..100 -g 5000

The row that starts 0.375,7 is replayed by
  torus-life view --size 256 --soup 0.375 --seed 7";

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
    let mut world = args.grid.soup(Soup { density: 0.0, seed: 0 })?;
    world.engine = EngineOptions { kind: args.engine.unwrap_or_default(), ..args.machine.options() };
    let sweep =
        Sweep::new(args.generations).densities(args.soup).seeds(args.seeds).until_stable(args.until_stable);
    // What cannot work is refused before anything is printed.
    let shares = sweep.share_out(world)?;
    print_line(format_args!("soup,seed,{},period,stable_since", stats::COLUMNS))?;

    let progress = Progress::new(sweep.count(), "soups");
    sweep.run(&shares, &mut Bar(&progress), |row| progress.suspend(|| print_line(csv(&row)))).map(drop)
}

struct Bar<'a>(&'a Progress);

impl Observer for Bar<'_> {
    fn progress(&mut self, done: u64, _total: u64) {
        self.0.set(done);
    }
}

fn csv(row: &SweepRow) -> String {
    let SweepRow { soup, seed, generation, population, .. } = row;
    let density = row.density.map(|density| density.to_string()).unwrap_or_default();
    let cycle = row.period.map_or(",".to_owned(), |period| format!("{period},{generation}"));
    format!("{soup},{seed},{generation},{population},{density},{cycle}")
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
