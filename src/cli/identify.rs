//! `identify`: says what a pattern is.

use super::console::Console;
use super::output::{note, print_json, print_line, warn, with_warnings};
use super::world::WorldArgs;
use crate::analysis::identify::{Identity, ObjectCount, PatternKind};
use crate::error::Result;
use crate::units::{parse_count, with_commas};
use crate::world::World;

const EXAMPLES: &str = "\
Examples:
  torus-life identify pulsar
  torus-life identify acorn --json
  torus-life identify gun.rle -g 1e7
  torus-life identify hashsoup/C1/example17";

#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub(super) struct Args {
    /// The most generations to follow it for [default: 2^20, or until it has grown far past its start]
    #[arg(short, long, value_name = "LIMIT", value_parser = parse_count)]
    generations: Option<u64>,

    /// Print the result as one JSON object
    #[arg(long)]
    json: bool,

    #[command(flatten)]
    world: WorldArgs,
}

#[derive(serde::Serialize)]
struct Report {
    kind: String,
    period: Option<u64>,
    displacement: Option<Displacement>,
    apgcode: Option<String>,
    lifespan: Option<u64>,
    final_population: Option<u128>,
    name: Option<String>,
    speed: Option<String>,
    #[serde(rename = "mod")]
    modulus: Option<u64>,
    heat: Option<f64>,
    volatility: Option<f64>,
    symmetry: Option<String>,
    min_rule: Option<String>,
    max_rule: Option<String>,
    ships: Option<u64>,
    gliders: Option<u64>,
    from_infinity: Option<bool>,
    population: u128,
    rule: String,
    generations: u64,
    objects: Option<Vec<ObjectCount>>,
    background: u8,
}

#[derive(serde::Serialize)]
struct Displacement {
    x: i64,
    y: i64,
}

pub(super) fn run(args: Args) -> Result<()> {
    args.world.require_one("identify")?;
    let world = args.world.builder(1)?.build()?;
    world.warnings().iter().for_each(warn);
    let identity = world.identify(args.generations, &mut Console::new("generations", None))?;
    if args.json {
        return print_json(&with_warnings(report(&world, identity)));
    }
    print_line(description(&identity))?;
    if identity.kind == PatternKind::Unknown {
        note(format_args!(
            "nothing was proved in {} generations: -g follows it further",
            with_commas(identity.generations)
        ));
    }
    Ok(())
}

fn report(world: &World, identity: Identity) -> Report {
    Report {
        kind: identity.kind.to_string(),
        period: identity.period,
        displacement: identity.displacement.map(|(x, y)| Displacement { x, y }),
        apgcode: identity.apgcode,
        lifespan: identity.lifespan,
        final_population: identity.final_population,
        name: identity.name,
        speed: identity.speed,
        modulus: identity.modulus,
        heat: identity.heat,
        volatility: identity.volatility,
        symmetry: identity.symmetry.map(|symmetry| symmetry.to_string()),
        min_rule: identity.min_rule.map(|rule| rule.to_string()),
        max_rule: identity.max_rule.map(|rule| rule.to_string()),
        ships: identity.ships,
        gliders: identity.gliders,
        from_infinity: identity.from_infinity,
        population: identity.population,
        rule: world.rule().to_string(),
        generations: identity.generations,
        objects: identity.objects,
        background: world.rule().background(world.generation()).into(),
    }
}

fn description(identity: &Identity) -> String {
    let lines: Vec<_> = identity.facts().map(|(label, value)| format!("{label:17} {value}")).collect();
    lines.join("\n")
}
