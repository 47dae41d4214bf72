mod plain;
mod ranges;

use super::PatternKind::*;
use super::*;
use crate::cells::pattern::Pattern;
use crate::engine::EngineKind;
use crate::world::WorldBuilder;

fn builder(pattern: &str) -> WorldBuilder {
    World::builder().pattern(Pattern::named(pattern).or_else(|_| pattern.parse()).unwrap())
}

fn of_world(builder: WorldBuilder, limit: Option<u64>) -> Identity {
    builder.build().unwrap().identify(limit, &mut ()).unwrap()
}

fn of(pattern: &str) -> Identity {
    of_world(builder(pattern), None)
}

/// The values are LifeWiki's.
#[test]
fn periodic_objects_have_their_measures() {
    let summary = |name: &str| {
        let Identity { kind, period, modulus, speed, heat, volatility, symmetry, .. } = of(name);
        let (period, modulus, symmetry) = (period.unwrap(), modulus.unwrap(), symmetry.unwrap());
        format!(
            "{kind} {period} {modulus} {} {heat:.1?} {volatility:.2?} {symmetry}",
            speed.unwrap_or_default()
        )
    };
    assert_eq!(summary("block"), "still-life 1 1  None None D8_4");
    assert_eq!(summary("blinker"), "oscillator 2 1  Some(4.0) Some(0.80) D4_+1");
    assert_eq!(summary("pulsar"), "oscillator 3 3  Some(42.7) Some(0.73) D8_1");
    assert_eq!(summary("pentadecathlon"), "oscillator 15 15  Some(22.4) Some(1.00) D4_+2");
    assert_eq!(summary("glider"), "spaceship 4 2 c/4 Some(4.0) None C1");
    assert_eq!(summary("lwss"), "spaceship 4 2 c/2 Some(11.0) None C1");
    assert_eq!(of("weekender").speed.unwrap(), "2c/7");
    assert_eq!(measures::speed((-2, 4), 12), "(2,1)c/6");
}

#[test]
fn a_lifespan_ignores_escaping_ships() {
    let lidka = "bo$obo$bo8$8bo$6bobo$5b2obo2$4b3o!";
    for (pattern, lifespan, population) in [
        ("diehard", 130, 0),
        ("b-heptomino", 148, 28),
        ("pi-heptomino", 173, 55),
        ("r-pentomino", 1103, 116),
        ("acorn", 5206, 633),
        ("rabbits", 17_331, 1744),
        (lidka, 29_055, 1625),
    ] {
        let found = of(pattern);
        assert_eq!(
            (found.kind, found.lifespan, found.final_population),
            (Settles, Some(lifespan), Some(population))
        );
    }
}

#[test]
fn a_collision_that_is_far_off_is_waited_for() {
    let pattern = "bo$2bo$3o1998$2001b2o$2001b2o!";
    assert!(of(pattern).lifespan.unwrap() > 7900);
    assert_eq!(of_world(builder(pattern), Some(5000)).kind, Unknown);
    let very_far = "bo$2bo$3o999999998$1000000001b2o$1000000001b2o!";
    assert_eq!(of(very_far).kind, Unknown);
    let later = of_world(builder(very_far), Some(1 << 40)).lifespan.unwrap();
    assert_eq!(later - of(pattern).lifespan.unwrap(), 4 * (1_000_000_000 - 2000));
}

#[test]
fn guns_and_puffers_have_the_period_of_their_machinery() {
    for (name, period) in [("gosper-glider-gun", 30), ("simkin-glider-gun", 120), ("infinite-growth", 288)] {
        let found = of(name);
        assert_eq!((found.kind, found.period), (LinearGrowth, Some(period)), "{name}");
    }
    assert_eq!(of("replicator").kind, Unknown);
}

#[test]
fn every_engine_says_the_same() {
    let on = |engine| of_world(builder("b-heptomino").engine(engine), None);
    for engine in [EngineKind::Gpu, EngineKind::Cpu, EngineKind::HashLife] {
        assert_eq!(on(engine), on(EngineKind::Reference), "{engine}");
    }
}

#[test]
fn other_families_of_rule_have_ships_too() {
    let brain = of("x = 2, y = 2, rule = /2/3\n2A$2B!");
    assert_eq!(
        (brain.kind, brain.displacement, brain.speed.unwrap()),
        (Spaceship, Some((0, -1)), "c".to_owned())
    );
    assert_eq!(of("x = 2, y = 2, rule = /2/3\nBA$BA!").apgcode, brain.apgcode);
    assert_eq!(of("x = 3, y = 3, rule = HighLife\nbo$2bo$3o!").name.unwrap(), "glider");
    assert_eq!(of("x = 3, y = 1, rule = B3/S\n3o!").final_population, Some(0));
}

#[test]
fn on_a_grid_only_what_fits_is_itself() {
    let on = |pattern, grid| of_world(builder(pattern).grid(grid).unwrap(), None);
    assert_eq!(on("glider", "T20,30").apgcode.unwrap(), "xq4_153");
    assert_eq!(on("glider", "P20,20").final_population, Some(4));
    assert_eq!(on("block", "T2,2").name, None);
    let stripe = on("8o$8b!", "T8,2");
    assert_eq!((stripe.kind, stripe.apgcode), (StillLife, None));
}

#[test]
fn what_is_left_is_listed() {
    let listed = |found: Identity| {
        found.objects.unwrap().into_iter().map(|it| (it.name.unwrap(), it.count)).collect::<Vec<_>>()
    };
    let named = |objects: &[(&str, u64)]| {
        objects.iter().map(|&(name, count)| (name.to_owned(), count)).collect::<Vec<_>>()
    };
    assert_eq!(listed(of("b-heptomino")), named(&[("block", 3), ("glider", 2), ("ship", 1)]));
    assert_eq!(listed(of("diehard")), []);
    assert_eq!(listed(of_world(builder("7o!").grid("T30").unwrap(), None)), named(&[("beehive", 4)]));
    assert_eq!(of("glider").objects, None);
}

#[test]
fn a_name_holds_in_every_phase() {
    for (pattern, start, name) in [
        ("loafer", 0, "loafer"),
        ("xq7_3nw17862z6952", 0, "loafer"),
        ("koks-galaxy", 0, "Kok's galaxy"),
        ("7o!", 14, "honey farm"),
        ("3o$bo!", 9, "traffic light"),
        ("gosper-glider-gun", 95, "gosper-glider-gun"),
        ("simkin-glider-gun", 200, "simkin-glider-gun"),
    ] {
        let mut world = builder(pattern).build().unwrap();
        world.advance(start).unwrap();
        for _ in 0..8 {
            assert_eq!(world.identify(None, &mut ()).unwrap().name.as_deref(), Some(name));
            world.advance(3).unwrap();
        }
    }
}

#[test]
fn marks_make_no_difference_and_a_boundary_is_obeyed() {
    for rule in ["LifeHistory", "LifeSuper"] {
        let of = |cells: &str| of(&format!("x = 0, y = 0, rule = {rule}\n{cells}"));
        for cells in [".AB$B.C$3E!", ".A20.F$2BA$3A!"] {
            let glider = of(cells);
            assert_eq!(
                (glider.kind, glider.name.as_deref(), glider.population),
                (Spaceship, Some("glider"), 5)
            );
        }
        let eaten = of(".A$2.A$3A8$4.20F!");
        assert_eq!((eaten.kind, eaten.lifespan.is_some_and(|age| age > 20)), (Settles, true));
        let free = of("2A.F$2A!");
        assert_eq!((free.kind, free.apgcode.as_deref()), (StillLife, Some("xs4_33")));
        assert_eq!(of("6F!").kind, Empty);
    }
    let mut gun = builder("gosper-glider-gun").rule("LifeHistory".parse().unwrap()).build().unwrap();
    assert_eq!(gun.identify(None, &mut ()).unwrap().period, Some(30));
    gun.set_state(-20, 0, 6).unwrap();
    assert_eq!(gun.identify(None, &mut ()).unwrap().period, Some(30));
    gun.write(&crate::Grid::from_states(Rect::new(80, 100, 60, 1), &[6; 60]).unwrap()).unwrap();
    assert_ne!(gun.identify(None, &mut ()).unwrap().kind, LinearGrowth);
}

#[test]
fn objects_far_apart_cost_no_more_than_their_cells() {
    let far = || builder("2o$2o900000$900000b3o!").max_memory(64 << 20);
    assert_eq!(of_world(far(), None).period, Some(2));
    let census = far().build().unwrap().census(None, &mut (), |_, _, _| Ok(())).unwrap();
    assert_eq!((census.count("xs4_33"), census.count("xp2_7")), (1, 1));
}

/// These are records of the 5S project, whose phases grow far larger than the first.
#[test]
fn a_pattern_that_comes_back_is_answered_within_its_period() {
    for (rule, cells, period) in [
        ("B367/S35678", "o8bo$b8o$b9o$b9o$11o$b9o$b9o$b8o$o8bo!", 340),
        ("B012456/S1", "3o$b2o2$2bo$bob2o$bob2o$3o!", 340),
        ("12/346/200", ".2A$A$.2A!", 400),
        ("B015/S14", "o$o7$3bo$3b2o$4b2o!", 330),
        ("B012468/S135", "2b3o$2bob2o$2obo$obo$2o$bo!", 34),
    ] {
        let found = of_world(builder(&format!("x = 0, y = 0, rule = {rule}\n{cells}")), Some(period));
        assert_eq!((found.period, found.generations), (Some(period), period), "{rule}");
    }
}

#[test]
fn a_period_past_the_limit_is_worked_out_and_not_run() {
    // Their periods are 8, 15 and 14.
    let three = "3o$3o$3o$3b3o$3b3o$3b3o20$2bo4bo$2ob4ob2o$2bo4bo20$bo5bo$obo3bobo$o2bobo2bo$2bo3bo$2b2ob2o!";
    let found = of_world(builder(three), Some(100));
    assert_eq!((found.period, found.apgcode, found.generations), (Some(840), None, 100));
    assert!(of(three).apgcode.is_some());
}
