//! The same, for rules with more states or a wider range.

use super::*;
use crate::testing::{any_larger_than_life_rule, any_rule_with_states, any_table};

/// Of the cells, 40% are in state 1, and 20% in any state at all.
fn soup_of_states(area: Rect, rule: &Rule, seed: u64) -> Grid {
    let mut cells = Soup { density: 0.4, seed }.grid(area).unwrap();
    let mut dice = seed;
    for (x, y) in area.positions() {
        dice = dice.wrapping_mul(6_364_136_223_846_793_005).wrapping_add(1_442_695_040_888_963_407);
        if (dice >> 33).is_multiple_of(5) {
            cells.set_state(x, y, ((dice >> 45) % u64::from(rule.states())) as u8).unwrap();
        }
    }
    cells
}

impl Team {
    fn scatter(&mut self, rule: &Rule, seed: u64, area: Rect) {
        let cells = soup_of_states(area, rule, seed);
        self.all(|engine| engine.edit(Edit::Write(&cells)).unwrap());
    }
}

proptest! {
    #![proptest_config(seeded(100))]

    #[test]
    fn the_cpu_engine_runs_any_states(rule in any_rule_with_states(), surface in any_surface(any_width(), 1..120u64), seed: u64) {
        let mut team = Team::new(&on_each_instruction_set(), surface, &rule, 0);
        team.scatter(&rule, seed, team.area);
        [1, 5].into_iter().for_each(|count| team.advance(count));
        team.fill(0.4, seed, team.part([100, 200], 70, 9));
    }

    #[test]
    fn the_cpu_engine_runs_any_table(rule in any_table(), surface in any_surface(any_width(), 1..40u64), seed: u64) {
        let mut team = Team::new(&on_each_instruction_set(), surface, &rule, 0);
        team.advance(1);
        team.scatter(&rule, seed, team.area);
        [1, 5].into_iter().for_each(|count| team.advance(count));
    }

    #[test]
    fn the_cpu_engine_runs_any_wide_rule(
        rule in any_larger_than_life_rule(7),
        (width, height, wraps) in (14..200u64, 14..60u64, any::<bool>()),
        generation in 0..2u64,
        corner in any_corner(),
    ) {
        let members = [on_each_instruction_set(), with_small_cuts(on_each_instruction_set(), 2)].concat();
        let mut team = Team::new(&members, surface(width, height, wraps), &rule, generation);
        team.scatter(&rule, 1, team.part(corner, 30, 20));
        team.advance(2);
        team.scatter(&rule, 2, team.area);
        team.advance(2);
    }
}

proptest! {
    #![proptest_config(seeded(40))]

    #[test]
    fn the_gpu_engine_runs_any_table(rule in any_table(), surface in any_surface(1..260u64, 1..30u64), seed: u64) {
        let back_ends = on_each_back_end(2, 8);
        let mut team = Team::new(&[back_ends[seed as usize % back_ends.len()].clone()], surface, &rule, 0);
        team.scatter(&rule, seed, team.area);
        team.advance(4);
    }

    #[test]
    fn the_gpu_engine_runs_any_wide_rule(
        rule in any_larger_than_life_rule(7),
        (width, height, wraps) in (14..260u64, 14..90u64, any::<bool>()),
        generation in 0..2u64,
    ) {
        let back_ends: Vec<_> = on_each_back_end(2, 8).into_iter().step_by(2).collect();
        let members = [back_ends.clone(), with_small_cuts(back_ends, 1)].concat();
        let mut team = Team::new(&members, surface(width, height, wraps), &rule, generation);
        team.scatter(&rule, 1, team.area);
        [1, 2].into_iter().for_each(|count| team.advance(count));
    }
}

proptest! {
    #![proptest_config(seeded(16))]

    #[test]
    fn states_survive_skipping_seams_and_forks(
        rule in prop_oneof![any_rule_with_states(), any_table()],
        surface in any_surface(470..700u64, 80..110u64),
        corner in any_corner(),
    ) {
        let mut team = Team::new(&with_small_cuts(everywhere(2, 16), 2), surface, &rule, 0);
        team.scatter(&rule, 1, team.part(corner, 30, 30));
        team.advance(24);
        team.all(|engine| *engine = engine.fork().unwrap());
        team.scatter(&rule, 2, team.area);
        team.advance(2);
        let samples = |engine: &mut Box<dyn Engine>| {
            let mut populations = Vec::new();
            engine.sample(2, 2, &mut populations, &mut |_| true).unwrap();
            populations
        };
        let expected = samples(&mut team.reference);
        prop_assert!(team.engines.iter_mut().all(|engine| samples(engine) == expected));
    }

    /// The reference, on a plane that is too large for its edges to matter, stands for the unbounded one.
    #[test]
    fn a_grid_grows_under_any_family(rule in prop_oneof![any_rule_with_states(), any_larger_than_life_rule(3)]) {
        let generations = 40 / u64::from(rule.range());
        let cells = soup_of_states(Rect::centred(16, 16), &rule, 1);
        let mut team = Team::new(&[], surface(100, 100, false), &rule, 0);
        team.all(|engine| engine.edit(Edit::Write(&cells)).unwrap());
        team.advance(generations);
        for kind in [EngineKind::Auto, EngineKind::Cpu, EngineKind::Reference] {
            let mut engine = start(&EngineOptions { kind, ..Default::default() }, Surface::UNBOUNDED, &rule, 0)?;
            engine.edit(Edit::Load(&cells))?;
            run(&mut *engine, generations);
            prop_assert_eq!(first_difference(engine.cells(), team.reference.cells())?, None);
        }
    }
}

/// Random cells seldom have so few kinds of neighbour that a newborn takes after them.
#[test]
fn every_kind_of_parent_is_passed_on_as_the_reference_does() {
    let rule = "B12345/S1Super".parse::<Rule>().unwrap();
    let mut team = Team::new(&on_each_instruction_set(), surface(26 * 26, 26 * 4, true), &rule, 0);
    let mut cells = Grid::new(team.area).unwrap();
    for (x, y) in team.area.positions() {
        let (column, row) = (x.abs_diff(team.area.x), y.abs_diff(team.area.y));
        let state = [column % 26, row / 4, column / 26, 0][row as usize % 4];
        cells
            .set_state(x, y, if column % 2 == column / 26 % 2 || y % 3 == 0 { state as u8 } else { 0 })
            .unwrap();
    }
    team.all(|engine| engine.edit(Edit::Write(&cells)).unwrap());
    [1, 1].into_iter().for_each(|count| team.advance(count));
}

/// These need sums of 32 bits, or more taps or ranges than one walk down a band has room for.
#[test]
fn the_widest_rules_are_exact_on_both_engines() {
    let odd_counts: Vec<_> = (1..1600).step_by(2).map(|count| count.to_string()).collect();
    let parity = format!("R20,C0,S{0},B{0}", odd_counts.join(","));
    let rules = ["R16,C0,S33000-35000,B32000-33500,NG", "R60,C3,S4400-4600,B4500-4560,NC", &parity];
    for rule in rules.map(|text| text.parse::<Rule>().unwrap()) {
        let side = 2 * u64::from(rule.range());
        let mut team = Team::new(&everywhere(2, 8), surface(side + 3, side, true), &rule, 0);
        team.fill(0.4, 1, team.area);
        team.advance(1);
        let share = team.reference.cells().population().unwrap() as f64 / team.area.cells() as f64;
        assert!((0.05..0.95).contains(&share), "{rule}: {share}");
    }
}

/// One cell gives birth to its whole neighbourhood, whose size is known.
#[test]
fn the_greatest_range_reaches_exactly_as_far_as_it_should() {
    for (shape, neighbours) in [('M', 1001 * 1001 - 1), ('N', 2 * 500 * 501)] {
        let rule = &format!("R500,C0,S,B1,N{shape}").parse().unwrap();
        for options in [&on_each_instruction_set()[..1], &on_each_back_end(2, 8)[..1]].concat() {
            let mut engine = start(&options, Surface::UNBOUNDED, rule, 0).unwrap();
            engine.edit(Edit::Write(&Grid::from_cells(&[(7, 7)]).unwrap())).unwrap();
            run(&mut *engine, 1);
            let extent = engine.cells().extent().unwrap();
            assert_eq!(
                (extent.population, extent.bounding_box),
                (neighbours, Some(Rect::new(-493, -493, 1001, 1001)))
            );
        }
    }
}
