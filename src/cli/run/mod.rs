//! `run`: advances a world without a window.

mod animation;
mod args;
mod film;
mod job;
mod picture;
mod plan;
mod report;
mod signals;
mod text;

pub(super) use args::Args;

use super::output::{note, print_json, print_line, shell_word, to_stdout, warn};
use crate::analysis::{Halt, Search};
use crate::checkpoint::{self, Checkpoint};
use crate::engine::EngineOptions;
use crate::error::{Error, ErrorKind, Result};
use crate::format::{self, Format, atomic};
use crate::pattern::Document;
use crate::units::with_commas;
use crate::world::WorldBuilder;
use job::Job;
use picture::Painter;
use plan::{Output, Plan, Position, Saved};
use report::Report;
use signals::{Interruptible, Signals};
use std::path::{Path, PathBuf};
use std::process::ExitCode;
use std::time::Duration;

/// If the result of more stepping than this cannot be written, it is kept in a checkpoint.
const WORTH_KEEPING: Duration = Duration::from_secs(10);

pub(super) fn run(args: Args) -> Result<ExitCode> {
    let (mut job, signals) = match &args.resume {
        Some(path) => resume(path, &args)?,
        None => begin(&args)?,
    };
    let (outcome, resumable) = match job.complete(&signals) {
        Ok(()) => {
            let outcome = deliver(&job, args.json, &signals);
            if outcome.is_err() && signals.received() {
                return keep(&mut job, "interrupted while writing the result")
                    .map(|()| signals.exit_code().into());
            }
            let lost = outcome.as_ref().is_err_and(|error| error.kind() != ErrorKind::ClosedPipe);
            job.position.finished = !lost;
            let saved = if lost && job.stepping > WORTH_KEEPING {
                keep(&mut job, "could not deliver the result")?;
                Ok(())
            } else {
                job.save()
            };
            (outcome.and(saved).map(|()| ExitCode::SUCCESS), false)
        }
        Err(Halt::Cancelled) => (keep(&mut job, "interrupted").map(|()| signals.exit_code().into()), true),
        Err(Halt::Failed(error)) if error.kind() == ErrorKind::Memory => {
            (keep(&mut job, "out of memory").and(Err(error)), true)
        }
        Err(Halt::Failed(error)) => (Err(error), job.checkpoint.is_some()),
    };
    if let Some(path) = job.plan.gif().filter(|_| !resumable).map(animation::unfinished) {
        drop(job);
        // It may never have been made, and is harmless if it stays.
        let _ = std::fs::remove_file(path);
    }
    outcome
}

fn begin(args: &Args) -> Result<(Job, Signals)> {
    let plan = Plan::new(args)?;
    plan.check(args, args.checkpoint.as_deref())?;
    args.checkpoint.as_deref().map_or(Ok(()), refuse_to_replace_unfinished)?;
    let mut builder = args.world.builder(1)?;
    // Until now there was nothing to save, and reading the pattern might have waited on a terminal.
    let signals = Signals::catch()?;
    builder.engine.expected_generations = Some(expected_generations(plan.generations, plan.until_stable));
    let world = builder.build()?;
    world.warnings().iter().for_each(warn);
    let (first, last) = (world.generation(), world.generation_after(plan.generations)?);
    let search = plan.until_stable.then(|| Search::new(&world, last)).transpose()?;
    let position = Position { first, last, ..Position::default() };
    Ok((Job::new(Saved { plan, position }, world, search, args.checkpoint.clone())?, signals))
}

/// A batch job that is queued again repeats its command, and would otherwise lose all it had done.
fn refuse_to_replace_unfinished(path: &Path) -> Result<()> {
    match Checkpoint::is_at(path).then(|| Checkpoint::open(path)?.state()) {
        Some(Ok(Saved { position, .. })) if !position.finished => Err(Error::input(format_args!(
            "{0} holds an unfinished run: finish it with `torus-life run --resume {0}`, or delete it",
            shell_word(&path.to_string_lossy())
        ))),
        _ => Ok(()),
    }
}

fn resume(path: &Path, args: &Args) -> Result<(Job, Signals)> {
    let file = Checkpoint::open(path)?;
    let Saved { plan, mut position } = file.state()?;
    let plan = plan.read_from(path).amended(args)?;
    let checkpoint = args.checkpoint.as_deref().unwrap_or(path);
    plan.check(args, Some(checkpoint))?;
    if atomic::identity(checkpoint) != atomic::identity(path) {
        refuse_to_replace_unfinished(checkpoint)?;
    }

    let cells = file.cells()?;
    if !position.is_at(cells.generation, &plan) {
        return Err(checkpoint::damaged("its cells are not of the run's generation").at(path.display()));
    }
    let signals = Signals::catch()?;
    let expected = expected_generations(position.last - cells.generation, plan.until_stable);
    let engine = EngineOptions { expected_generations: Some(expected), ..args.world.options() };
    let builder = WorldBuilder { engine, ..WorldBuilder::default() };
    let world = builder.clone().pattern(cells).build()?;
    let probes = std::mem::take(&mut position.probes);
    let search = match file.start()? {
        Some(start) => Some(Search::resume(builder.pattern(start).build()?, probes, &world, position.last)?),
        None => None,
    };
    let (now, last) = (with_commas(world.generation()), with_commas(position.last));
    let target = plan.output.as_ref().map(|place| format!(", for {}", place.0.display()));
    note(format_args!("resuming at generation {now} of {last}{}", target.unwrap_or_default()));
    Ok((Job::new(Saved { plan, position }, world, search, Some(checkpoint.to_owned()))?, signals))
}

/// For choosing an engine. With `--until-stable` the count is only a limit, and soups settle sooner.
pub(super) fn expected_generations(generations: u64, until_stable: bool) -> u64 {
    if until_stable { generations.min(20_000) } else { generations }
}

/// Writes the result and says what it is.
fn deliver(job: &Job, json: bool, signals: &Signals) -> Result<()> {
    let Job { plan, position, world, .. } = job;
    let document = Document { cells: &Interruptible { cells: world.cells(), signals }, ..world.document() };
    let warnings = match plan.output() {
        Output::Nothing | Output::Gif(_) => Vec::new(),
        Output::Stdout => to_stdout(|stdout| format::write(document, Format::Rle, stdout))?,
        Output::Pattern(path) => format::save(document, path)?,
        Output::Png(path) => {
            let painter = Painter::of(&plan.style, world)?;
            painter.save_png(&painter.draw(world)?, path).map(|()| Vec::new())?
        }
    };
    warnings.iter().for_each(warn);
    let report = Report::new(world, position.period, job.stepping)?;
    if json {
        return print_json(&report);
    }
    if plan.users_of_stdout().next().is_some() {
        note(report);
    } else {
        print_line(report)?;
    }
    if plan.until_stable && position.period.is_none() {
        note(format_args!("no cycle closed within {} generations", with_commas(plan.generations)));
    }
    Ok(())
}

/// Saves a run that cannot go on, and says so. The file named by `-o` is left alone.
fn keep(job: &mut Job, why: &str) -> Result<()> {
    let (now, last) = (with_commas(job.world.generation()), with_commas(job.position.last));
    note(format_args!("{why} at generation {now} of {last}"));
    let own =
        job.checkpoint.clone().filter(|path| job.save_to(path).inspect_err(|error| warn(error)).is_ok());
    let path = match own {
        Some(path) => path,
        None => {
            let spare = spare_checkpoint(job);
            job.save_to(&spare).map(|()| spare)?
        }
    };
    note(format_args!("the unfinished run is saved in {}", path.display()));
    note(format_args!("finish it with: torus-life run --resume {}", shell_word(&path.to_string_lossy())));
    Ok(())
}

/// An unused name beside the output, or else in the current or the temporary directory.
fn spare_checkpoint(job: &Job) -> PathBuf {
    let beside = job.plan.output.as_ref().filter(|place| !place.is_stdout()).map(|place| place.0.clone());
    let usable = |stem: &PathBuf| {
        !atomic::is_stream(stem) && atomic::check(&stem.with_added_extension("checkpoint")).is_ok()
    };
    let stem = beside.into_iter().chain(["torus-life".into()]).find(usable);
    let stem = stem.unwrap_or_else(|| std::env::temp_dir().join("torus-life"));
    let (mut path, mut copies) = (stem.with_added_extension("checkpoint"), 1);
    while path.symlink_metadata().is_ok() {
        copies += 1;
        path = stem.with_added_extension(format!("{copies}.checkpoint"));
    }
    path
}
