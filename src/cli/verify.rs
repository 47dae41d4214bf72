//! `verify`: one engine against another, cell by cell.

use super::output::{print_json, print_line, shell_word, warn};
use super::progress::Progress;
use super::world::{WorldArgs, engine_parser};
use crate::analysis::verify::{Case, Comparison, Culprit, Event, Terms, Trial, suite};
use crate::engine::{EngineKind, EngineOptions};
use crate::error::Result;
use crate::units::{parse_count, with_commas};
use crate::world::WorldBuilder;
use std::fmt::Write;

const EXAMPLES: &str = "\
The engine under test is --engine, which here is gpu by default. With no world, a built-in suite
runs awkward sizes, seams, rules and step counts on every kernel that the engine can pick.

Examples:
  torus-life verify                             Check the GPU
  torus-life verify --engine cpu                Check every SIMD level of the CPU engine
  torus-life verify --size 16384 -g 1000 --against cpu
  torus-life verify --size 100 --inject-fault 10:3,-4    See the check fail";

#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub(super) struct Args {
    /// Generations to compare [default: 100 for a world]
    #[arg(short, long, value_name = "N", value_parser = parse_count)]
    generations: Option<u64>,

    /// The engine to trust
    #[arg(long, value_name = "ENGINE", default_value = "reference", value_parser = engine_parser(), ignore_case = true)]
    against: EngineKind,

    /// Flip one cell in the engine under test, to see the check fail
    #[arg(long, value_name = "GENERATION:X,Y", allow_hyphen_values = true)]
    inject_fault: Option<Event>,

    /// Cut the grid into very small tiles and slabs, to put seams everywhere
    #[arg(long)]
    small_tiles: bool,

    /// Print the result as one JSON object
    #[arg(long)]
    json: bool,

    #[command(flatten)]
    world: WorldArgs,
}

#[derive(Default, serde::Serialize)]
pub(super) struct Verdict {
    pub ok: bool,
    pub adapter: Option<String>,
    pub cases: usize,
    pub mismatch: Option<Event>,
    /// Lines that say where the engines differ, and how to see it again.
    #[serde(skip)]
    pub explanation: Option<String>,
}

/// Returns whether the engines agree.
pub(super) fn run(args: Args) -> Result<bool> {
    let kind = args.world.engine.unwrap_or(EngineKind::Gpu);
    if kind == args.against {
        warn(format_args!("{kind} is being compared with itself: --against names another engine"));
    }
    let engine = EngineOptions { kind, small_cuts: args.small_tiles, ..args.world.options() };
    let terms = Terms { against: args.against, generations: args.generations, fault: args.inject_fault };
    let trial = if args.world.names_a_world() {
        let tested = WorldBuilder { engine, ..args.world.builder(1)? };
        tested.pattern.iter().flat_map(|pattern| &pattern.warnings).for_each(warn);
        Trial::of_world(tested, terms)
    } else {
        Trial::of_suite(&engine, terms)?
    };
    let progress = Progress::new(trial.generations(), "generations");
    let verdict = judge(&trial, [kind, args.against], &args.world.replay(), &|done| progress.set(done))?;
    drop(progress);

    if args.json {
        verdict.explanation.iter().flat_map(|text| text.lines()).for_each(super::output::note);
        print_json(&verdict)?;
    } else if let Some(explanation) = &verdict.explanation {
        print_line(explanation)?;
    } else {
        let generations = with_commas(trial.generations());
        let cases = if verdict.cases == 1 { String::new() } else { format!(" in {} cases", verdict.cases) };
        let adapter = verdict.adapter.map(|name| format!(", on {name}")).unwrap_or_default();
        print_line(format_args!(
            "ok: {kind} matches {} on every cell for {generations} generations{cases}{adapter}",
            args.against
        ))?;
    }
    Ok(verdict.ok)
}

/// `given` is the arguments that name a world which is not of the suite. `progress` is told how many generations
/// have been compared.
pub(super) fn judge(
    trial: &Trial,
    [tested, trusted]: [EngineKind; 2],
    given: &str,
    progress: &dyn Fn(u64),
) -> Result<Verdict> {
    let findings = trial.run(&mut |generations| {
        progress(generations);
        true
    })?;
    let explain = |(Event { generation, x, y }, culprit): &(Event, Culprit)| match culprit {
        Culprit::Case(case, kernel) => format!(
            "MISMATCH: {tested} and {trusted} first differ in generation {generation}, at cell ({x}, {y})\nTo replay it: {}",
            replay(case, given, findings.adapter.as_deref(), kernel.as_deref())
        ),
        Culprit::Batch(world) => format!(
            "MISMATCH: the batch kernel of {tested} differs from {trusted} in generation {generation} of {world}, at cell ({x}, {y})"
        ),
    };
    Ok(Verdict {
        ok: findings.failure.is_none(),
        adapter: findings.adapter.clone(),
        cases: findings.cases,
        mismatch: findings.failure.as_ref().map(|&(event, _)| event),
        explanation: findings.failure.as_ref().map(explain),
    })
}

/// The arguments that name the world of a case.
fn world_of(case: &Case, given: &str) -> String {
    let Some(suite::Case { size, topology, rule, density, seed, .. }) = &case.of_the_suite else {
        return given.to_owned();
    };
    let has_marks = case.comparison.tested.chosen_rule().kind_of_states().are_marks();
    let marks = if has_marks { " --all-states" } else { "" };
    let rule = shell_word(rule);
    format!("--size {size} --topology {topology} --rule {rule}{marks} --soup {density} --seed {seed}")
}

fn replay(case: &Case, given: &str, adapter: Option<&str>, kernel: Option<&str>) -> String {
    let Comparison { tested: WorldBuilder { engine, .. }, against, generations, fault } = &case.comparison;
    let mut command = format!("torus-life verify {} -g {generations}", world_of(case, given));
    let mut flag = |name: &str, value: &dyn std::fmt::Display| {
        let _ = write!(command, " --{name} {}", shell_word(&value.to_string()));
    };
    flag("engine", &engine.kind);
    flag("against", &against.kind);
    adapter.iter().for_each(|adapter| flag("adapter", adapter));
    kernel.iter().filter(|_| engine.kind == EngineKind::Gpu).for_each(|kernel| flag("kernel", kernel));
    engine.instructions.iter().for_each(|set| flag("simd", &set.name()));
    fault.iter().for_each(|fault| flag("inject-fault", fault));
    command + if engine.small_cuts { " --small-tiles" } else { "" }
}
