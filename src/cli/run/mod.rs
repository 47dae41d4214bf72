//! `run`: advances a world without a window.

mod args;
mod pictures;
mod report;
mod text;

pub(super) use args::Args;

use super::console::Console;
use super::output::{note, print_json, print_line, with_warnings};
use super::signals::Signals;
use crate::error::{Error, Result};
use crate::jobs::{Output, Plan, RunJob};
use crate::units::with_commas;
use crate::world::WorldBuilder;
use report::Report;
use std::io::{IsTerminal, stdout};
use std::process::ExitCode;
use text::Printer;

pub(super) fn run(args: Args) -> Result<ExitCode> {
    let signals = Signals::catch()?;
    let mut console = Console::new("generations", Some(&signals));

    let setup = args.request().prepare()?;
    args.check_use(&setup.plan)?;
    let writers: Vec<_> = users_of_stdout(&setup.plan).chain(args.json.then_some("--json")).collect();
    if let [one, other, ..] = writers[..] {
        return Err(Error::input(format_args!("{one} and {other} cannot both have standard output")));
    }
    let setup = setup.claim()?;
    signals.remove_on_exit(setup.driver.guard.transient_files());

    let world = match args.resume {
        Some(_) => WorldBuilder { engine: args.world.options(), ..WorldBuilder::default() },
        None => WorldBuilder { credit: args.credit.credit(), ..args.world.builder(1)? },
    };
    let (mut job, mut driver) = setup.build(world, &mut console)?;
    prepare(&mut console, &job)?;

    signals.leave_to_the_run();
    job.run(&mut driver, &mut console, |job| announce(job, args.json))?;
    Ok(if driver.is_finished() { ExitCode::SUCCESS } else { signals.exit_code().into() })
}

/// Refuses a grid that is too large to print.
fn prepare(console: &mut Console, job: &RunJob) -> Result<()> {
    let plan = &job.plan;
    if plan.observe_frames {
        let area = plan.style.fixed_area(job.world.surface());
        let mut printer = Printer::new(area, plan.style.fps(), plan.style.theme()?)?;
        console.show_frame = Some(Box::new(move |world| printer.show(world)));
    }
    let prints_rows = plan.stats.as_ref().is_some_and(|place| place.is_stdout());
    console.shares_the_terminal = (plan.observe_frames || prints_rows) && stdout().is_terminal();
    Ok(())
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
fn announce(job: &RunJob, json: bool) -> Result<()> {
    let report = Report::new(&job.world, job.period(), job.stepping)?;
    if json {
        return print_json(&with_warnings(report));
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
