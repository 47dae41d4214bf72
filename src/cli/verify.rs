//! `verify`: one engine against another, cell by cell.

use super::output::{print_json, print_line, shell_word, warn};
use super::progress::Progress;
use super::world::{WorldArgs, engine_parser};
use crate::analysis::verify::{Comparison, Event, Outcome, batch, suite};
use crate::engine::gpu::TuningChoice;
use crate::engine::{EngineKind, EngineOptions};
use crate::error::{Error, Result};
use crate::space::Topology;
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

/// The reference does about a hundred million cells a second, so more would try one's patience.
const DEFAULT_GENERATIONS: u64 = 100;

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

/// A comparison, and the arguments that name its world.
pub(super) struct Case {
    comparison: Comparison,
    world: String,
}

/// Returns whether the engines agree.
pub(super) fn run(args: Args) -> Result<bool> {
    let kind = args.world.engine.unwrap_or(EngineKind::Gpu);
    if kind == args.against {
        warn(format_args!("{kind} is being compared with itself: --against names another engine"));
    }
    let engine = EngineOptions { kind, small_cuts: args.small_tiles, ..args.world.options() };
    let cases = if args.world.names_a_world() {
        vec![given_case(&args, engine.clone())?]
    } else {
        suite_cases(&engine, args.against, args.generations, args.inject_fault)?
    };
    let progress = Progress::new(total_generations(&cases), "generations");
    let mut verdict = compare(&cases, &|generations| progress.set(generations))?;
    if !args.world.names_a_world() {
        verdict = with_batches(verdict, &engine, args.against)?;
    }
    drop(progress);

    if args.json {
        verdict.explanation.iter().flat_map(|text| text.lines()).for_each(super::output::note);
        print_json(&verdict)?;
    } else if let Some(explanation) = &verdict.explanation {
        print_line(explanation)?;
    } else {
        let generations = with_commas(total_generations(&cases));
        let cases = if verdict.cases == 1 { String::new() } else { format!(" in {} cases", verdict.cases) };
        let adapter = verdict.adapter.map(|name| format!(", on {name}")).unwrap_or_default();
        print_line(format_args!(
            "ok: {kind} matches {} on every cell for {generations} generations{cases}{adapter}",
            args.against
        ))?;
    }
    Ok(verdict.ok)
}

/// Runs the cases until one of them fails. `progress` is told how many generations have been compared.
pub(super) fn compare(cases: &[Case], progress: &dyn Fn(u64)) -> Result<Verdict> {
    let mut verdict = Verdict { ok: true, ..Verdict::default() };
    let mut done = 0;
    for case in cases {
        let outcome = case.comparison.run(&mut |generations| progress(done + generations))?;
        done += case.comparison.generations;
        verdict.cases += 1;
        verdict.adapter = outcome.adapter.clone().or(verdict.adapter);
        if let Some(Event { generation, x, y }) = outcome.mismatch {
            let explanation = format!(
                "MISMATCH: {} and {} first differ in generation {generation}, at cell ({x}, {y})\nTo replay it: {}",
                case.comparison.tested.engine.kind,
                case.comparison.against.kind,
                replay(case, &outcome)
            );
            return Ok(Verdict {
                ok: false,
                mismatch: outcome.mismatch,
                explanation: Some(explanation),
                ..verdict
            });
        }
    }
    Ok(verdict)
}

/// Adds the cases of the batch engine to a suite that has passed.
pub(super) fn with_batches(
    mut verdict: Verdict,
    engine: &EngineOptions,
    against: EngineKind,
) -> Result<Verdict> {
    if !verdict.ok || against == EngineKind::HashLife {
        return Ok(verdict);
    }
    let (cases, fault) = batch::check(engine, &trusted(against, engine))?;
    verdict.cases += cases;
    if let Some(batch::Fault { world, event }) = fault {
        let Event { generation, x, y } = event;
        verdict.ok = false;
        verdict.mismatch = Some(event);
        verdict.explanation = Some(format!(
            "MISMATCH: the batch kernel of {} differs from {against} in generation {generation} of {world}, at cell ({x}, {y})",
            engine.kind
        ));
    }
    Ok(verdict)
}

pub(super) fn total_generations(cases: &[Case]) -> u64 {
    cases.iter().fold(0, |total, case| case.comparison.generations.saturating_add(total))
}

fn given_case(args: &Args, engine: EngineOptions) -> Result<Case> {
    let against = trusted(args.against, &engine);
    let tested = WorldBuilder { engine, ..args.world.builder(1)? };
    tested.pattern.iter().flat_map(|pattern| &pattern.warnings).for_each(warn);
    let start = tested.pattern.as_ref().map_or(0, |pattern| pattern.generation);
    let to_fault = args.inject_fault.map_or(0, |fault| fault.generation.saturating_sub(start));
    let generations = args.generations.unwrap_or(DEFAULT_GENERATIONS.max(to_fault));
    let comparison = Comparison { tested, against, generations, fault: args.inject_fault };
    Ok(Case { comparison, world: args.world.replay() })
}

/// A fault goes into every case that has its cell and its generation.
pub(super) fn suite_cases(
    engine: &EngineOptions,
    against: EngineKind,
    generations: Option<u64>,
    fault: Option<Event>,
) -> Result<Vec<Case>> {
    let mut cases = Vec::new();
    for case in suite::cases(engine) {
        let suite::Case { size, topology, rule, density, seed, .. } = case;
        if against == EngineKind::HashLife && topology != Topology::Unbounded {
            continue;
        }
        let tested = case.builder()?;
        let generations = generations.unwrap_or(case.generations);
        let area = tested.surface()?.area;
        let fault = fault.filter(|fault| fault.generation <= generations && area.contains(fault.x, fault.y));
        let rule = shell_word(rule);
        let marks = if tested.chosen_rule().kind_of_states().are_marks() { " --all-states" } else { "" };
        let world = format!(
            "--size {size} --topology {topology} --rule {rule}{marks} --soup {density} --seed {seed}"
        );
        let against = trusted(against, engine);
        cases.push(Case { comparison: Comparison { tested, against, generations, fault }, world });
    }
    match fault {
        Some(fault) if cases.iter().all(|case| case.comparison.fault.is_none()) => {
            Err(Error::input(format_args!("no case in the suite reaches {fault}: give -g, or a world")))
        }
        _ => Ok(cases),
    }
}

/// The trusted engine gets none of the settings that are under test.
fn trusted(kind: EngineKind, tested: &EngineOptions) -> EngineOptions {
    EngineOptions {
        kind,
        tuning: TuningChoice::Auto,
        instructions: None,
        small_cuts: false,
        ..tested.clone()
    }
}

fn replay(case: &Case, outcome: &Outcome) -> String {
    let Comparison { tested: WorldBuilder { engine, .. }, against, generations, fault } = &case.comparison;
    let mut command = format!("torus-life verify {} -g {generations}", case.world);
    let mut flag = |name: &str, value: &dyn std::fmt::Display| {
        let _ = write!(command, " --{name} {}", shell_word(&value.to_string()));
    };
    flag("engine", &engine.kind);
    flag("against", &against.kind);
    outcome.adapter.iter().for_each(|adapter| flag("adapter", adapter));
    outcome
        .kernel
        .iter()
        .filter(|_| engine.kind == EngineKind::Gpu)
        .for_each(|kernel| flag("kernel", kernel));
    engine.instructions.iter().for_each(|set| flag("simd", &set.name()));
    fault.iter().for_each(|fault| flag("inject-fault", fault));
    command + if engine.small_cuts { " --small-tiles" } else { "" }
}
