//! `find`: the rules in which a pattern comes back, or the gliders that make it.

mod table;

use super::console::Console;
use super::output::warn;
use super::rules::{RuleFolders, TypedRule};
use super::signals::Signals;
use super::wording::saving;
use super::world::{MachineArgs, engine_parser, one_of, read_pattern};
use crate::engine::{EngineKind, EngineOptions};
use crate::error::Result;
use crate::jobs::{CollisionSearch, Observer, RuleSearch};
use crate::rule::Rule;
use crate::space::Size;
use crate::units::{parse_count, parse_seconds};
use crate::world::WorldBuilder;
use clap::ValueHint;
use std::ffi::OsString;
use std::io::{self, IsTerminal};
use std::path::PathBuf;
use std::process::ExitCode;
use table::{Row, Table};

const EXAMPLES: &str = "\
Examples:
  torus-life find rules glider --box 3x3 --kind spaceship      Every way in which this shape can fly
  torus-life find rules '3o$bo!' --box 4x4 -g 8
  torus-life find collisions --gliders 2                       All 71
  torus-life find collisions pulsar --gliders 3
  torus-life find collisions xs7_25ac --gliders 4 --checkpoint ck";

#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub(super) struct Args {
    #[command(subcommand)]
    command: Command,
}

#[derive(clap::Subcommand)]
enum Command {
    /// List every isotropic rule in which a pattern is an oscillator or a ship
    #[command(after_help = EXAMPLES)]
    Rules(RulesArgs),
    /// List the collisions of gliders that leave a target and nothing else
    #[command(after_help = EXAMPLES)]
    Collisions(CollisionsArgs),
}

#[derive(clap::Args)]
struct RulesArgs {
    /// A file, - for standard input, a built-in name, an apgcode or RLE
    #[arg(value_hint = ValueHint::FilePath, required_unless_present = "resume", conflicts_with = "resume")]
    pattern: Option<OsString>,

    /// The most room that any phase may take, N or WxH
    #[arg(long = "box", value_name = "WxH", required_unless_present = "resume", conflicts_with = "resume")]
    size: Option<Size>,

    /// The longest period [default: any]
    #[arg(short, long, value_name = "LIMIT", value_parser = parse_count, conflicts_with = "resume")]
    generations: Option<u64>,

    /// Only these. A still life is an oscillator of period 1 [default: both]
    #[arg(long = "kind", value_name = "KIND", ignore_case = true, conflicts_with = "resume")]
    #[arg(value_parser = one_of([(false, "oscillator"), (true, "spaceship")]))]
    moves: Option<bool>,

    /// Only rules that have all of this one's births and survivals
    #[arg(long, value_name = "RULE", conflicts_with = "resume")]
    min_rule: Option<Rule>,

    /// Only rules that have none beyond this one's
    #[arg(long, value_name = "RULE", conflicts_with = "resume")]
    max_rule: Option<Rule>,

    #[command(flatten)]
    common: CommonArgs,
}

#[derive(clap::Args)]
struct CollisionsArgs {
    /// A still life, an oscillator or a ship: a file, a built-in name, an apgcode or RLE [default: any outcome]
    #[arg(id = "pattern", value_name = "TARGET", value_hint = ValueHint::FilePath, conflicts_with = "resume")]
    target: Option<OsString>,

    /// How many: 2, 3, or 4 for as long as it is left to run
    #[arg(long, value_name = "N", value_parser = parse_count, required_unless_present = "resume", conflicts_with = "resume")]
    gliders: Option<u64>,

    /// A ship to use in place of the glider. Given several times, every mixture is tried
    #[arg(long, value_name = "PATTERN", conflicts_with = "resume")]
    ship: Vec<OsString>,

    /// How long after the first two have met the last may arrive [default: 256]
    #[arg(long, value_name = "GENERATIONS", value_parser = parse_count, conflicts_with = "resume")]
    delay: Option<u64>,

    /// Such as HighLife or B3/S2-i34q [default: the target's own, or Life]
    #[arg(long, conflicts_with = "resume")]
    rule: Option<TypedRule>,

    #[command(flatten)]
    folders: RuleFolders,

    #[command(flatten)]
    common: CommonArgs,
}

#[derive(clap::Args)]
struct CommonArgs {
    /// Print the results as one JSON object, and not as CSV
    #[arg(long)]
    json: bool,

    /// Save the search and its results here on a timer, at its end, and if it ends early
    #[arg(long, value_name = "FILE", help_heading = "Checkpoints", group = "saved")]
    checkpoint: Option<PathBuf>,

    /// The timer [default: 300]
    #[arg(long, value_name = "SECONDS", value_parser = parse_seconds, help_heading = "Checkpoints", requires = "saved")]
    checkpoint_every: Option<f64>,

    /// Finish the search that this checkpoint belongs to
    #[arg(long, value_name = "FILE", help_heading = "Checkpoints", group = "saved")]
    resume: Option<PathBuf>,

    /// What proves each collision. Rules are always searched on the CPU
    #[arg(long, value_parser = engine_parser(), ignore_case = true, help_heading = "Machine")]
    engine: Option<EngineKind>,

    #[command(flatten)]
    machine: MachineArgs,
}

pub(super) fn run(args: Args) -> Result<ExitCode> {
    let signals = Signals::catch()?;
    let is_finished = match args.command {
        Command::Rules(args) => rules(args, &signals)?,
        Command::Collisions(args) => collisions(args, &signals)?,
    };
    Ok(if is_finished { ExitCode::SUCCESS } else { signals.exit_code().into() })
}

fn rules(args: RulesArgs, signals: &Signals) -> Result<bool> {
    let common = &args.common;
    let mut search = args.size.map_or_else(|| RuleSearch::resume(""), RuleSearch::within);
    search = args.generations.into_iter().fold(search, RuleSearch::generations);
    search = args.moves.into_iter().fold(search, RuleSearch::moving);
    search = args.min_rule.into_iter().fold(search, RuleSearch::min_rule);
    search = args.max_rule.into_iter().fold(search, RuleSearch::max_rule);
    search.conduct.saving = saving(&common.checkpoint, common.checkpoint_every, &common.resume);
    let world = common.world(args.pattern, None)?;
    common.list(signals, true, |observer, take| search.run(&world, observer, take))
}

fn collisions(args: CollisionsArgs, signals: &Signals) -> Result<bool> {
    let common = &args.common;
    let mut search = CollisionSearch::of(args.gliders.unwrap_or(0));
    search = args.delay.into_iter().fold(search, CollisionSearch::delay);
    for name in &args.ship {
        let ship = read_pattern(name, args.rule.clone(), common.options().memory);
        search = search.ship(ship.map_err(|error| error.at("--ship"))?);
    }
    search.conduct.saving = saving(&common.checkpoint, common.checkpoint_every, &common.resume);
    let prints_as_it_goes = args.target.is_none() || args.gliders != Some(3);
    let world = common.world(args.target, args.rule)?;
    common.list(signals, prints_as_it_goes, |observer, take| search.run(&world, observer, take))
}

impl CommonArgs {
    fn options(&self) -> EngineOptions {
        EngineOptions { kind: self.engine.unwrap_or_default(), ..self.machine.options() }
    }

    fn world(&self, name: Option<OsString>, rule: Option<TypedRule>) -> Result<WorldBuilder> {
        let engine = self.options();
        let pattern = name.map(|name| read_pattern(&name, rule.clone(), engine.memory)).transpose()?;
        pattern.iter().flat_map(|pattern| &pattern.warnings).for_each(warn);
        let (rule, surface) = rule.map_or((None, None), |typed| (Some(typed.spec.rule), typed.spec.surface));
        Ok(WorldBuilder { pattern, rule, surface, engine, ..WorldBuilder::default() })
    }

    /// Prints the results of a search, and says whether it was finished.
    fn list<R: Row>(
        &self,
        signals: &Signals,
        prints_as_it_goes: bool,
        search: impl FnOnce(&mut dyn Observer, &mut dyn FnMut(&[R]) -> Result<()>) -> Result<bool>,
    ) -> Result<bool> {
        signals.leave_to_the_run();
        let mut console = Console::new("steps", Some(signals));
        console.shares_the_terminal = prints_as_it_goes && io::stdout().is_terminal();
        let mut table = Table::new(self.json);
        let is_finished = search(&mut console, &mut |rows| table.print(rows))?;
        match table.print::<R>(&[]).and_then(|()| table.close(is_finished)) {
            // Ctrl+C ends the reader of a pipe too.
            Err(_) if !is_finished => Ok(false),
            printed => printed.map(|()| is_finished),
        }
    }
}
