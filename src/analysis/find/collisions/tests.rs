use super::*;
use crate::cells::pattern::Pattern;
use crate::engine::EngineKind;
use crate::jobs::CollisionSearch;
use crate::world::{World, WorldBuilder};
use std::collections::BTreeSet;
use std::num::NonZeroUsize;

fn found_by(search: CollisionSearch, world: WorldBuilder) -> Vec<Collision> {
    let mut all = Vec::new();
    let keep = |collision| {
        all.push(collision);
        Ok(())
    };
    assert!(search.execute(world, &mut (), keep).unwrap());
    all
}

fn making(target: &str) -> WorldBuilder {
    World::builder().pattern(Pattern::named(target).or_else(|_| target.parse()).unwrap())
}

/// Holds a result to what `identify` says of its cells.
fn assert_is_true(collision: &Collision, rule: &str) {
    let world = making(&collision.rle).rule(rule.parse().unwrap()).build().unwrap();
    let identity = world.identify(None, &mut ()).unwrap();
    let each = |kind: &crate::ObjectCount| vec![kind.apgcode.clone(); kind.count as usize];
    let mut objects: Vec<_> = identity.objects.iter().flatten().flat_map(each).collect();
    objects.sort();
    assert_eq!(
        (identity.ships, identity.from_infinity, identity.lifespan, &objects),
        (Some(collision.gliders), Some(true), collision.lifespan, &collision.objects),
        "{}",
        collision.rle
    );
}

#[test]
fn two_gliders_have_the_71_known_collisions() {
    let all = found_by(CollisionSearch::of(2), World::builder());
    assert_eq!(all.len(), 71);
    all.iter().for_each(|collision| assert_is_true(collision, "Life"));
    assert!(all.is_sorted_by_key(|it| it.width * it.height));
    for (target, count) in
        [("x = 0, y = 0\n!", 28), ("block", 6), ("blinker", 3), ("glider", 2), ("pulsar", 0)]
    {
        assert_eq!(found_by(CollisionSearch::of(2), making(target)).len(), count, "{target}");
    }
}

#[test]
fn a_target_of_several_objects_has_them_in_their_places() {
    assert_eq!(found_by(CollisionSearch::of(2), making("2ob2o$2ob2o!")).len(), 1);
    assert_eq!(found_by(CollisionSearch::of(2), making("2o9b2o$2o9b2o!")), []);
}

#[test]
fn three_gliders_make_a_pulsar_a_pentadecathlon_and_a_spaceship() {
    let all = found_by(CollisionSearch::of(3).delay(12), World::builder());
    for start in ["xp3_co9nas0san9", "xp15_4r4z4r4", "xq4_6frc"] {
        let made: Vec<_> =
            all.iter().filter(|it| it.objects.len() == 1 && it.objects[0].starts_with(start)).collect();
        assert!(!made.is_empty(), "{start}");
        assert_is_true(made[0], "Life");
    }
    all.iter().step_by(499).filter(|it| it.lifespan.is_some()).for_each(|it| assert_is_true(it, "Life"));
}

#[test]
fn a_target_finds_what_the_whole_list_has_on_any_engine_and_in_shares() {
    let search = || CollisionSearch::of(3).delay(0);
    let cells = |found: &[Collision]| found.iter().map(|it| it.rle.clone()).collect::<BTreeSet<_>>();
    let mut ponds = found_by(search(), World::builder());
    ponds.retain(|it| it.objects == ["xs8_6996"]);
    let found = found_by(search(), making("xs8_6996"));
    assert!(!found.is_empty() && cells(&found) == cells(&ponds));
    for engine in [EngineKind::Reference, EngineKind::HashLife, EngineKind::Gpu] {
        let world = making("xs8_6996").engine(engine).threads(NonZeroUsize::MIN);
        assert_eq!(found_by(search(), world), found, "{engine}");
    }
    let shares: Vec<_> =
        (0..3).flat_map(|index| found_by(search().share(index, 3), making("xs8_6996"))).collect();
    assert!(shares.len() == found.len() && cells(&shares) == cells(&found));
}

#[test]
fn other_rules_and_other_ships_give_true_recipes() {
    let lwss = || Pattern::named("xq4_6frc").unwrap();
    for (rule, search) in [
        ("B36/S23", CollisionSearch::of(2)),
        ("B3/S2-i34q", CollisionSearch::of(2)),
        ("Life", CollisionSearch::of(2).ship(lwss()).ship(Pattern::named("glider").unwrap())),
    ] {
        let all = found_by(search, World::builder().rule(rule.parse().unwrap()));
        assert!(all.len() > 50, "{rule}");
        all.iter().step_by(7).for_each(|collision| assert_is_true(collision, rule));
    }
}

/// The ships of every collision that a part has.
fn listed(search: &Collisions, runner: &mut Runner, part: &Part) -> Vec<Vec<Ship>> {
    if let Part::Listed { ships, endings } = part {
        return endings.chunks(search.count - ships.len()).map(|ending| [ships, ending].concat()).collect();
    }
    let rest = search.explore(runner, part, Effort::Least, &mut |_| true).unwrap().rest;
    rest.iter().flat_map(|part| listed(search, runner, part)).collect()
}

/// Whether ships that are put far back fly freely until time 0.
fn fly_freely(fleet: &Fleet, ships: &[Ship]) -> bool {
    let trajectories = fleet.trajectories(ships);
    let is_free = |time| {
        fleet.stepper.next(&Trajectory::all_at(&trajectories, time), 0).unwrap()
            == Trajectory::all_at(&trajectories, time + 1)
    };
    (-48..0).rev().all(is_free) && fleet.picture(ships).len() == 5 * ships.len()
}

#[test]
fn a_plain_search_agrees_on_three_gliders_that_meet_at_once() {
    let search = Collisions::new(
        &CollisionQuery { longest_delay: 0, ..CollisionQuery::new(3) },
        &EngineOptions::default(),
        &mut |_| true,
    )
    .unwrap();
    let fleet = &search.arrivals.fleet;
    let with_another = |ships: &[Ship]| {
        let boxes: Vec<_> =
            fleet.trajectories(ships).iter().map(|ship| ship.bounds_at(0).grown(2, 2)).collect();
        let places = || crate::space::Rect::centred(23, 23).positions();
        let all = fleet
            .every_ship()
            .flat_map(|ship| places().map(move |(x, y)| Ship { x: x as i32, y: y as i32, ..ship }));
        let is_near = |ship: &Ship| {
            boxes.iter().any(|it| it.intersection(fleet.trajectory(ship).bounds_at(0)).is_some())
        };
        all.filter(is_near).map(|ship| [ships, &[ship]].concat()).collect::<Vec<_>>()
    };
    let each_has_an_effect = |ships: &[Ship]| {
        let has_one = |index| [fleet.picture(&ships[index..=index]), fleet.picture(&without(ships, index))];
        (0..3).rev().all(|index| fleet.stepper.interact(&has_one(index), 0).unwrap())
    };
    let mut seen = BTreeSet::new();
    let pairs = fleet.every_ship().take(4).flat_map(|first| with_another(&[first]));
    let pairs = pairs.filter(|pair| seen.insert(fleet.canonical(pair)) && fly_freely(fleet, pair));
    let triples = pairs
        .flat_map(|pair| with_another(&pair))
        .filter(|it| each_has_an_effect(it) && fly_freely(fleet, it));
    let expected: BTreeSet<_> = triples.map(|triple| fleet.canonical(&triple)).collect();

    let found = listed(&search, &mut search.worker(), &search.whole());
    let distinct: BTreeSet<_> = found.iter().map(|ships| fleet.canonical(ships)).collect();
    assert_eq!(distinct.len(), found.len());
    assert_eq!((expected.difference(&distinct).count(), distinct.difference(&expected).count()), (0, 0));
}

#[test]
fn four_gliders_come_from_infinity_and_are_listed_once() {
    let search = Collisions::new(&CollisionQuery::new(4), &EngineOptions::default(), &mut |_| true).unwrap();
    let (fleet, runner) = (&search.arrivals.fleet, &mut search.worker());
    let ships = search.arrivals.pairs[40][0].to_vec();
    let parts = search.after_a_pair(&ships, 0..2).unwrap();
    assert!(parts.iter().any(|part| matches!(part, Part::Pairs { .. })));
    let found: Vec<_> = parts.iter().flat_map(|part| listed(&search, runner, part)).collect();
    let distinct: BTreeSet<_> = found.iter().map(|ships| fleet.canonical(ships)).collect();
    assert!(found.len() > 1000 && distinct.len() == found.len(), "{} of {}", distinct.len(), found.len());
    for ships in found.iter().step_by(997) {
        assert!(fly_freely(fleet, ships));
        let collision = search.try_out(runner, ships, &mut |_| true).unwrap();
        collision.iter().for_each(|collision| assert_is_true(collision, "Life"));
    }
}
