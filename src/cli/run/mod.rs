//! `run`: advances a world without a window.

mod args;
mod console;
mod pictures;
mod report;
mod terms;
mod text;

pub(super) use args::Args;

use self::console::Console;
use super::output::{note, print_json, print_line};
use super::signals::Signals;
use crate::error::{Error, Result};
use crate::run::{Job, Output, Plan};
use crate::units::with_commas;
use crate::world::WorldBuilder;
use report::Report;
use std::process::ExitCode;

pub(super) fn run(args: Args) -> Result<ExitCode> {
    let signals = Signals::catch()?;
    let mut console = Console::new(&signals);

    let setup = args.request().prepare()?;
    args.check_use(&setup.plan)?;
    let writers: Vec<_> = users_of_stdout(&setup.plan).chain(args.json.then_some("--json")).collect();
    if let [one, other, ..] = writers[..] {
        return Err(Error::input(format_args!("{one} and {other} cannot both have standard output")));
    }
    let setup = setup.claim(&mut console)?;
    signals.remove_on_exit(setup.lock_files());

    let world = match args.resume {
        Some(_) => WorldBuilder { engine: args.world.options(), ..WorldBuilder::default() },
        None => args.world.builder(1)?,
    };
    let mut job = setup.build(world, &mut console)?;
    console.prepare_for(&job)?;

    signals.leave_to_the_run();
    job.run(&mut console, |job| announce(job, args.json))?;
    Ok(if job.is_finished() { ExitCode::SUCCESS } else { signals.exit_code().into() })
}

/// The flags that write to standard output.
fn users_of_stdout(plan: &Plan) -> impl Iterator<Item = &'static str> {
    let flags = [
        ("-o -", plan.outputs().any(|output| matches!(output, Output::Stdout))),
        ("--stats -", plan.stats.as_ref().is_some_and(|place| place.is_stdout())),
        ("--print", plan.observe_frames),
    ];
    flags.into_iter().filter_map(|(flag, used)| used.then_some(flag))
}

/// Says what the result is.
fn announce(job: &Job, json: bool) -> Result<()> {
    let report = Report::new(&job.world, job.period(), job.stepping)?;
    if json {
        return print_json(&report);
    }
    if users_of_stdout(&job.plan).next().is_some() {
        note(report);
    } else {
        print_line(report)?;
    }
    if job.plan.until_stable && job.period().is_none() {
        note(format_args!("no cycle closed within {} generations", with_commas(job.plan.generations)));
    }
    Ok(())
}
