//! Holds the range of rules to what the reference engine does when one birth or survival is changed.

use super::{builder, of, of_world};
use crate::engine::EngineKind;
use crate::rule::{FULL, Rule, Table};
use crate::space::{Orientation, Rect};

fn phases(pattern: &str, rule: Rule, period: u64) -> Vec<Vec<(u64, u64)>> {
    let mut world = builder(pattern).rule(rule).engine(EngineKind::Reference).build().unwrap();
    let next = |_| {
        world.advance(1).unwrap();
        world
            .read(Rect::new(-20, -20, 40, 40))
            .unwrap()
            .live_cells()
            .map(|(x, y)| (x as u64, y as u64))
            .collect()
    };
    (0..period).map(next).collect()
}

#[test]
fn a_change_of_rule_makes_a_difference_exactly_where_it_leaves_the_range() {
    for (pattern, rule) in [
        ("block", "B3/S23"),
        ("lwss", "B3/S23"),
        ("pulsar", "B3/S23"),
        ("o$bo!", "B2/S"),
        ("o!", "B02/S1"),
        ("2o$2o!", "B0123478/S01234678"),
    ] {
        let rule: Rule = rule.parse().unwrap();
        let found = of_world(builder(pattern).rule(rule.clone()), None);
        let period = found.period.unwrap_or_else(|| panic!("{pattern} under {rule}"));
        let free = found.min_rule.unwrap().table() ^ found.max_rule.unwrap().table();
        let expected = phases(pattern, rule.clone(), period);
        let mut untried = Table::from_fn(|block| block != 0 && (block != FULL || !rule.background(1)));
        while let Some(first) = (0..512).find(|&block| untried.get(block)) {
            let one = Table::from_fn(|block| block == first);
            let shape = Orientation::all().fold(one, |shape, turn| shape | one.oriented(turn));
            untried = untried & !shape;
            let changed = Rule::from_table(rule.table() ^ shape);
            let is_the_same = phases(pattern, changed.clone(), period) == expected;
            assert_eq!(is_the_same, free.get(first), "{pattern} from {rule} to {changed}");
        }
    }
}

#[test]
fn only_a_periodic_object_under_an_isotropic_rule_of_two_states_has_a_range() {
    let under = |pattern, rule: &str| of_world(builder(pattern).rule(rule.parse::<Rule>().unwrap()), None);
    assert_eq!(under("block", "LifeHistory").min_rule.unwrap().to_string(), "B/S3a");
    for rule in ["B/S23H", "23/3/3", "R2,C0,S3,B9"] {
        let found = under("block", rule);
        assert_eq!((found.period, found.min_rule), (Some(1), None), "{rule}");
    }
    assert_eq!(of("r-pentomino").max_rule, None);
}
