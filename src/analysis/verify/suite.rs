//! The cases that `verify` runs when it is given no world: whatever is most likely to go wrong.

use crate::engine::gpu::{Method, Tuning, TuningChoice};
use crate::engine::{EngineKind, EngineOptions, InstructionSet};
use crate::error::Result;
use crate::rule::RuleSpec;
use crate::space::Topology::{self, Cross, Klein, Plane, Sphere, Strip, Torus, Tube, Unbounded};
use crate::world::{World, WorldBuilder};

const LIFE: &str = "B3/S23";
/// A random table, which has no symmetry at all.
const LOPSIDED: &str =
    "MAPHKPxq0ZtB7m9cVe2JdLw8Rf5uYgN+oT3iXsA1EhCz6vDk/4UbMyWjQ0pSGlOarIn8eF7Zt2KxcV9mBd3HqLw5g";

/// A soup, and the way in which the engine is to run it.
#[derive(Clone)]
pub(crate) struct Case {
    pub size: &'static str,
    pub topology: Topology,
    /// With a suffix, if the topology alone does not say how the edges join.
    pub rule: &'static str,
    pub density: f64,
    pub seed: u64,
    pub generations: u64,
    pub engine: EngineOptions,
}

impl Case {
    pub fn builder(&self) -> Result<WorldBuilder> {
        let RuleSpec { rule, surface } = self.rule.parse::<RuleSpec>()?;
        let builder = World::builder().size(self.size.parse()?).topology(self.topology).rule(rule);
        Ok(WorldBuilder { engine: self.engine.clone(), surface, ..builder.soup(self.density, self.seed) })
    }
}

/// The suite for an engine. A kernel or an instruction set that `engine` names is the only one run.
pub(crate) fn cases(engine: &EngineOptions) -> Vec<Case> {
    let mut cases = match engine.kind {
        EngineKind::HashLife => {
            [unbounded, in_a_tree].map(|cases| on_each_instruction_set(engine, cases)).concat()
        }
        EngineKind::Cpu => [
            on_each_instruction_set(engine, bounded),
            on_each_instruction_set(engine, larger_than_life),
            unbounded(engine),
            half_bounded(engine),
        ]
        .concat(),
        EngineKind::Gpu if engine.tuning == TuningChoice::Auto => {
            // Left to itself, a card would run grids this small with only one of its two kernels.
            let strips = Tuning { stages: 8, method: Method::Strips(32), workgroup_size: 64, ternary: false };
            let blocks = Tuning { method: Method::Blocks, ternary: true, ..strips };
            let [strips, blocks] = [strips, blocks].map(|tuning| bounded(&tuned(engine, tuning)));
            [
                strips,
                blocks,
                gpu_kernels(engine),
                larger_than_life(engine),
                unbounded(engine),
                half_bounded(engine),
            ]
            .concat()
        }
        _ => [bounded(engine), larger_than_life(engine), unbounded(engine), half_bounded(engine)].concat(),
    };
    (1..).zip(&mut cases).for_each(|(seed, case)| case.seed = seed);
    cases
}

fn on_each_instruction_set(engine: &EngineOptions, cases: fn(&EngineOptions) -> Vec<Case>) -> Vec<Case> {
    let sets: Vec<_> =
        engine.instructions.map_or_else(|| InstructionSet::available().collect(), |set| vec![set]);
    sets.into_iter()
        .flat_map(|set| cases(&EngineOptions { instructions: Some(set), ..engine.clone() }))
        .collect()
}

fn case(engine: &EngineOptions, size: &'static str, topology: Topology, rule: &'static str) -> Case {
    Case { size, topology, rule, density: 0.4, seed: 0, generations: 48, engine: engine.clone() }
}

fn bounded(engine: &EngineOptions) -> Vec<Case> {
    // Around the width of the ghosts, of a texel and of a tile, and their multiples.
    let sizes = [
        "1x1", "2x2", "1x37", "37x1", "3x5", "7x9", "8x8", "9x7", "25x25", "63x17", "64x64", "111x30",
        "112x33", "113x31", "116x16", "119x3", "120x40", "225x61", "464x23", "465x70", "931x19", "13x901",
    ];
    let mut cases: Vec<_> = [Torus, Plane]
        .into_iter()
        .flat_map(|topology| sizes.map(|size| case(engine, size, topology, LIFE)))
        .collect();

    // Between them these use every kind of gate, and B0 with and without S8.
    for (rule, topology) in
        [("B36/S23", Torus), ("B3678/S34678", Plane), ("B0135/S0347", Torus), ("B0246/S1258", Plane)]
    {
        cases.push(case(engine, "150x70", topology, rule));
    }

    // Thin soups soon settle in most places, so tiles are skipped and woken across every kind of seam.
    let seamed = EngineOptions { small_cuts: true, ..engine.clone() };
    for topology in [Torus, Plane] {
        cases.push(Case { density: 0.06, generations: 216, ..case(&seamed, "950x200", topology, LIFE) });
        cases.push(case(&seamed, "8201x45", topology, LIFE));
        // A grid this tall and thin is run on its side.
        cases.push(case(engine, "5x2100", topology, "B34/S234"));
    }

    cases.extend(tables(engine));
    cases.extend(glued(&seamed));
    cases.extend(more_states(&seamed));

    // The cpu engine is sparse on so few cells. With small cuts it changes form every few passes as well.
    if engine.kind != EngineKind::Gpu {
        for (size, topology, rule) in [
            ("128x64", Torus, "B2/S"),
            ("129x65", Torus, "B2/S"),
            ("191x127", Plane, "B2/S"),
            ("70x130", Torus, "B0135/S0347"),
            ("200x131", Torus, LIFE),
        ] {
            cases.push(Case { density: 0.06, generations: 112, ..case(engine, size, topology, rule) });
            cases.push(Case { generations: 472, ..case(&seamed, size, topology, rule) });
        }
    }
    cases
}

/// Rules that get a circuit of their own. One pass is enough, and each other length would be compiled afresh.
fn tables(engine: &EngineOptions) -> Vec<Case> {
    let rules = [("B3/S2-i34q", Torus), ("B02-a/S12", Plane)];
    rules.map(|(rule, topology)| Case { generations: 8, ..case(engine, "150x70", topology, rule) }).into()
}

fn more_states(engine: &EngineOptions) -> Vec<Case> {
    let rules = [("345/2/4", Torus), ("23/2/200", Plane), ("LifeHistory", Klein), ("LifeSuper", Torus)];
    // A table that counts, a small circuit of another kind, a look-up and a large circuit.
    let tables = [("WireWorld", Torus), ("Langtons-Ant", Plane), ("Langtons-Loops", Klein), ("JvN29", Plane)];
    let case = |(rule, topology)| Case { generations: 2, ..case(engine, "500x90", topology, rule) };
    rules.into_iter().chain(tables).map(case).collect()
}

/// Between them these take running sums in every direction, and need words of 16 bits and of 32.
fn larger_than_life(engine: &EngineOptions) -> Vec<Case> {
    let seamed = EngineOptions { small_cuts: true, ..engine.clone() };
    let rules = [
        ("R5,C0,M1,S34..58,B34..45,NM", "300x90", Torus),
        ("R6,C5,S20-40,B30-36,NN", "300x90", Plane),
        ("R9,C0,S20-32,B0,28-31,N*", "150x50", Torus),
        ("R16,C0,S33000-35000,B32000-33500,NG", "70x40", Torus),
        ("R2,C3,S4-30,B12-20,NW1111112a21129211232111111,021", "150x50", Plane),
        ("R3,C0,S10-20,B9-12", "20x20", Unbounded),
    ];
    rules.map(|(rule, size, topology)| Case { generations: 6, ..case(&seamed, size, topology, rule) }).into()
}

fn glued(engine: &EngineOptions) -> Vec<Case> {
    let grids = [
        ("500x90", Torus, "B3/S23:T500+77,90"),
        ("500x90", Torus, "B3/S23:T500,90-31"),
        ("500x90", Klein, "B3/S23:K500*+1,90"),
        ("500x90", Klein, "B3/S23:K500,90*"),
        ("500x90", Cross, LIFE),
        ("140x140", Sphere, LIFE),
        // A rule that is not its own mirror image has to cross such edges a generation at a time.
        ("61x61", Sphere, LOPSIDED),
    ];
    grids.map(|(size, topology, rule)| case(engine, size, topology, rule)).into()
}

/// Each size of HashLife's leaves, by a circuit and by a look-up, and its base case for a longer range.
fn in_a_tree(engine: &EngineOptions) -> Vec<Case> {
    let rules = [
        "345/2/4",
        "WireWorld",
        "LifeHistory",
        "Langtons-Loops",
        "LifeSuper",
        "JvN29",
        "23/2/200",
        "R3,C3,S10-20,B9-12",
    ];
    rules.map(|rule| Case { generations: 24, ..case(engine, "30x20", Unbounded, rule) }).into()
}

fn half_bounded(engine: &EngineOptions) -> Vec<Case> {
    [Tube, Strip].map(|topology| case(engine, "30x20", topology, LIFE)).into()
}

fn tuned(engine: &EngineOptions, tuning: Tuning) -> EngineOptions {
    EngineOptions { tuning: TuningChoice::Fixed(tuning), ..engine.clone() }
}

/// Every tuning that calibration can pick, on the commonest kind of grid: a torus whose width is a multiple
/// of 4. The workgroup size that a card starts with meets the other three kinds as well.
fn gpu_kernels(engine: &EngineOptions) -> Vec<Case> {
    // One pass with each number of stages.
    const GENERATIONS: u64 = 1 + 8 + 4 + 2;
    let grids = [("344x1101", Torus), ("345x601", Torus), ("344x601", Plane), ("345x601", Plane)];
    let mut strips = Tuning::STRIP_ROWS.map(Method::Strips).into_iter().cycle();
    let mut cases = Vec::new();
    for ternary in [false, true] {
        for workgroup_size in Tuning::WORKGROUP_SIZES {
            let grids = if workgroup_size == Tuning::USUAL_WORKGROUP_SIZE { &grids[..] } else { &grids[..1] };
            for &(size, topology) in grids {
                for method in strips.next().into_iter().chain([Method::Blocks]) {
                    let engine = tuned(engine, Tuning { stages: 8, method, workgroup_size, ternary });
                    cases.push(Case { generations: GENERATIONS, ..case(&engine, size, topology, LIFE) });
                }
            }
        }
    }
    cases
}

fn unbounded(engine: &EngineOptions) -> Vec<Case> {
    // B2 grows at the speed of light, which is the most that a growing grid has to allow for.
    let soups = [
        ("3x3", LIFE),
        ("40x40", LIFE),
        ("150x9", LIFE),
        ("33x31", "B36/S23"),
        ("8x8", "B2/S"),
        ("20x20", "B03/S23"),
    ];
    let long = soups.map(|(size, rule)| Case { generations: 112, ..case(engine, size, Unbounded, rule) });
    let tables = ["B3/S2-i34q", "B2/S34H", "W110"].into_iter().filter(|_| engine.kind != EngineKind::Gpu);
    long.into_iter().chain(tables.map(|rule| case(engine, "40x40", Unbounded, rule))).collect()
}
