//! The built-in patterns, run.

use super::World;
use crate::catalog::ENTRIES;
use crate::cells::pattern::Pattern;

/// What a pattern is known to do.
enum Behaviour {
    /// It first looks the same again after this many generations, moved by this much.
    Repeats(u64, (i64, i64)),
    /// It has this population from this generation on, and not just before.
    Settles(u64, usize),
    /// It gains this many cells in each period.
    Grows { from: u64, period: u64, cells: usize },
    /// It is two of itself after this many generations.
    Doubles(u64),
    /// It has the same cells throughout, and their states repeat with this period.
    Cycles(u64),
    /// It has an exact copy beside it within this many generations.
    Reproduces(u64),
}
use Behaviour::*;

const KNOWN: &[(&str, Behaviour)] = &[
    ("block", Repeats(1, (0, 0))),
    ("beehive", Repeats(1, (0, 0))),
    ("loaf", Repeats(1, (0, 0))),
    ("eater", Repeats(1, (0, 0))),
    ("blinker", Repeats(2, (0, 0))),
    ("toad", Repeats(2, (0, 0))),
    ("beacon", Repeats(2, (0, 0))),
    ("pulsar", Repeats(3, (0, 0))),
    ("figure-eight", Repeats(8, (0, 0))),
    ("koks-galaxy", Repeats(8, (0, 0))),
    ("pentadecathlon", Repeats(15, (0, 0))),
    ("queen-bee-shuttle", Repeats(30, (0, 0))),
    ("glider", Repeats(4, (1, 1))),
    ("lwss", Repeats(4, (-2, 0))),
    ("mwss", Repeats(4, (-2, 0))),
    ("hwss", Repeats(4, (-2, 0))),
    ("weekender", Repeats(7, (0, -2))),
    ("loafer", Repeats(7, (-1, 0))),
    ("copperhead", Repeats(10, (0, -1))),
    ("diehard", Settles(130, 0)),
    ("b-heptomino", Settles(148, 28)),
    ("pi-heptomino", Settles(173, 55)),
    ("r-pentomino", Settles(1103, 116)),
    ("acorn", Settles(5206, 633)),
    ("rabbits", Settles(17331, 1744)),
    ("gosper-glider-gun", Grows { from: 0, period: 30, cells: 5 }),
    ("simkin-glider-gun", Grows { from: 120, period: 120, cells: 5 }),
    ("infinite-growth", Grows { from: 1440, period: 288, cells: 32 }),
    ("replicator", Doubles(12)),
    ("wireworld-diodes", Cycles(10)),
    ("langtons-ant", Grows { from: 11_000, period: 104, cells: 12 }),
    ("large-loop", Reproduces(300)),
    ("wire-builder", Grows { from: 70, period: 8, cells: 1 }),
];

/// The live cells after some more generations.
fn after(world: &mut World, generations: u64) -> Vec<(i64, i64)> {
    world.advance(generations).unwrap();
    let mut cells = Vec::new();
    let mut add = |run: crate::cells::grid::Run| {
        cells.extend((run.x..run.x + run.length as i64).map(|x| (x, run.y)));
        Ok(())
    };
    world.cells().for_each_run(&mut add).unwrap();
    cells
}

#[test]
fn each_pattern_does_what_it_is_known_for() {
    for (name, behaviour) in KNOWN {
        let world = &mut World::builder().pattern(Pattern::named(name).unwrap()).build().unwrap();
        let start = after(world, 0);
        let moved = |(dx, dy): (i64, i64)| start.iter().map(|(x, y)| (x + dx, y + dy)).collect::<Vec<_>>();
        match *behaviour {
            Repeats(period, offset) => {
                assert!((1..period).all(|_| after(world, 1) != moved(offset)), "{name}");
                assert_eq!(after(world, 1), moved(offset), "{name}");
            }
            Settles(generation, population) => {
                let populations = [generation - 1, 1, 1, 1, 600].map(|step| after(world, step).len());
                assert_eq!([populations[1], populations[3], populations[4]], [population; 3], "{name}");
                assert_ne!(populations[0], populations[2], "{name}");
            }
            Grows { from, period, cells } => {
                let populations = [from, period, 9 * period].map(|step| after(world, step).len());
                assert_eq!(populations, [0, cells, 10 * cells].map(|more| populations[0] + more), "{name}");
            }
            Cycles(period) => {
                let area = world.bounding_box().unwrap().unwrap();
                let first = world.read(area).unwrap();
                for age in 1..=period {
                    assert_eq!(after(world, 1), start, "{name}");
                    assert_eq!(world.read(area).unwrap() == first, age == period, "{name}");
                }
            }
            Reproduces(generations) => {
                let area = world.bounding_box().unwrap().unwrap();
                let mother = world.read(area).unwrap();
                let has_a_daughter = |_| {
                    world.advance(1).unwrap();
                    (10..20)
                        .any(|dx| world.read(area.moved(dx, 0)).unwrap().moved_to(area.x, area.y) == mother)
                };
                assert!((0..generations).any(has_a_daughter), "{name}");
            }
            Doubles(generations) => {
                let mut copies = [moved((-2, -2)), moved((2, 2))].concat();
                copies.sort_by_key(|&(x, y)| (y, x));
                assert_eq!(after(world, generations), copies, "{name}");
            }
        }
    }
}

#[test]
fn each_pattern_belongs_in_its_group_and_has_the_figure_that_its_sentence_gives() {
    use crate::analysis::identify::PatternKind::{LinearGrowth, Oscillator, Settles, Spaceship, StillLife};
    let is_known = |name| KNOWN.iter().any(|(known, _)| *known == name);
    for entry in ENTRIES.iter().filter(|entry| !is_known(entry.name)) {
        let world = World::builder().pattern(entry.pattern().unwrap()).build().unwrap();
        let expected = match entry.group {
            "Still lifes" => StillLife,
            "Oscillators" => Oscillator,
            "Spaceships" => Spaceship,
            "Methuselahs" => Settles,
            "Guns" => LinearGrowth,
            _ => continue,
        };
        let identity = world.identify(None, &mut ()).unwrap();
        let figure = match identity.kind {
            Oscillator => format!("period {}", identity.period.unwrap()),
            Spaceship => format!("at {}", identity.speed.unwrap()),
            Settles => format!("at generation {}", identity.lifespan.unwrap()),
            LinearGrowth => format!("every {} generations", identity.period.unwrap()),
            _ => String::new(),
        };
        assert_eq!(identity.kind, expected, "{}", entry.name);
        assert!(
            format!("{} ", entry.description.replace(',', " "))
                .contains(&format!("{} ", figure.replace(',', " "))),
            "{}: {figure}",
            entry.name
        );
    }
}

#[test]
fn puffers_grow_in_proportion_to_time_and_breeders_to_its_square() {
    for entry in ENTRIES.iter().filter(|entry| ["Puffers", "Rakes and breeders"].contains(&entry.group)) {
        let mut world = World::builder().pattern(entry.pattern().unwrap()).build().unwrap();
        let [sooner, later] = [1 << 16, 1 << 16].map(|generations| {
            world.advance(generations).unwrap();
            world.population().unwrap() as f64
        });
        let power = if ["rileys-breeder", "max"].contains(&entry.name) { 2.0 } else { 1.0 };
        assert_eq!((later / sooner).log2().round(), power, "{}", entry.name);
    }
}

#[test]
fn a_write_takes_away_the_name_and_the_author_unless_they_were_set() {
    let mut world = World::builder().pattern(Pattern::named("gosper-glider-gun").unwrap()).build().unwrap();
    world.advance(30).unwrap();
    assert_eq!((world.name(), world.author()), (Some("Gosper glider gun"), Some("Bill Gosper, 1970")));
    world.set_name("My\ngun");
    world.set(-9, -9, true).unwrap();
    assert_eq!((world.name(), world.author()), (Some("My gun"), None));
    world.set_comments("one\r\n\n  two\x1b").unwrap();
    assert_eq!(world.comments(), ["one", "", "  two"]);
}
