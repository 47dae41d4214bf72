//! `run`: advances a world without a window.

mod report;

use super::output::{print_json, print_line, warn};
use super::progress::Progress;
use super::world::WorldArgs;
use crate::error::Result;
use crate::units::parse_count;
use report::Report;
use std::process::ExitCode;
use std::time::Instant;

#[derive(clap::Args)]
pub(super) struct Args {
    /// How many generations to advance
    #[arg(short, long, value_name = "N", value_parser = parse_count)]
    generations: u64,

    /// Describe the result as one JSON object
    #[arg(long)]
    json: bool,

    #[command(flatten)]
    world: WorldArgs,
}

pub(super) fn run(args: Args) -> Result<ExitCode> {
    let mut builder = args.world.builder(1)?;
    builder.engine.expected_generations = Some(args.generations);
    let mut world = builder.build()?;
    world.warnings().iter().for_each(warn);

    let (first, started) = (world.generation(), Instant::now());
    let progress = Progress::new(args.generations, "generations");
    world.advance_while(args.generations, &mut |reached| {
        progress.set(reached - first);
        true
    })?;
    let report = Report::new(&world, None, started.elapsed())?;
    drop(progress);

    if args.json {
        print_json(&report)?;
    } else {
        print_line(report)?;
    }
    Ok(ExitCode::SUCCESS)
}
