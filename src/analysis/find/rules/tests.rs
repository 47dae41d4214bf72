use super::*;
use crate::jobs::RuleSearch;
use crate::rule::{Block, Rule, Transitions};
use crate::space::Size;
use crate::world::World;
use std::collections::{BTreeMap, BTreeSet};
use std::num::NonZeroUsize;

fn found_by(search: RuleSearch, pattern: &str, threads: usize) -> Vec<RuleSolution> {
    let world =
        World::builder().pattern(pattern.parse().unwrap()).threads(NonZeroUsize::new(threads).unwrap());
    let mut all = Vec::new();
    let keep = |solution| {
        all.push(solution);
        Ok(())
    };
    assert!(search.execute(world, &mut (), keep).unwrap());
    all
}

fn within(width: u64, height: u64) -> RuleSearch {
    RuleSearch::within(Size::new(width, height).unwrap())
}

#[test]
fn the_counts_are_those_of_enumpattevo() {
    for (pattern, width, height, count) in [
        ("obo!", 3, 3, 6),
        ("obo!", 5, 3, 16),
        ("obo!", 3, 5, 6),
        ("obo!", 5, 5, 527),
        ("3o$bo!", 3, 3, 1179),
        ("bo$2bo$3o!", 3, 3, 110_291),
    ] {
        assert_eq!(found_by(within(width, height), pattern, 2).len(), count, "{pattern} in {width}x{height}");
    }
}

#[test]
fn the_order_is_the_same_on_any_number_of_threads_and_in_shares() {
    let whole = found_by(within(5, 5), "obo!", 1);
    assert_eq!(found_by(within(5, 5), "obo!", 5), whole);
    for count in [1, 7, 64] {
        let shares = (0..count).flat_map(|index| found_by(within(5, 5).share(index, count), "obo!", 1));
        assert_eq!(shares.collect::<Vec<_>>(), whole, "{count}");
    }
}

#[test]
fn a_box_that_is_larger_than_needed_changes_nothing() {
    let found = |side| found_by(within(side, side).generations(2), "3o$o!", 1);
    assert!(found(6).len() > 1 && found(14) == found(6) && found(60) == found(6));
    let life = |side| {
        found_by(within(side, side).min_rule(Rule::LIFE).max_rule(Rule::LIFE), "2bo4bo$2ob4ob2o$2bo4bo!", 1)
    };
    assert_eq!((life(15).len(), life(16)[0].period), (0, 15));
}

#[test]
fn limits_leave_out_just_what_they_should() {
    let whole = found_by(within(3, 3), "3o$bo!", 1);
    let only =
        |keeps: &dyn Fn(&RuleSolution) -> bool| Vec::from_iter(whole.iter().filter(|it| keeps(it)).cloned());
    for moves in [false, true] {
        let expected = only(&|it| ((it.dx, it.dy) != (0, 0)) == moves);
        assert!(!expected.is_empty() && found_by(within(3, 3).moving(moves), "3o$bo!", 1) == expected);
    }
    assert_eq!(found_by(within(3, 3).generations(3), "3o$bo!", 1), only(&|it| it.period <= 3));

    let of = |rule: &Rule| rule.transitions().unwrap();
    let [min, max] = ["B3a/S", "B2-a345678/S01234-w5678"].map(|text| text.parse::<Rule>().unwrap());
    let narrowed = whole.iter().filter_map(|it| {
        let (least, most) = (of(&it.min_rule) | of(&min), of(&it.max_rule) & of(&max));
        most.contains(least).then(|| RuleSolution { min_rule: least.rule(), max_rule: most.rule(), ..*it })
    });
    let narrowed: Vec<_> = narrowed.collect();
    assert!((10..whole.len()).contains(&narrowed.len()));
    assert_eq!(found_by(within(3, 3).min_rule(min).max_rule(max), "3o$bo!", 1), narrowed);
}

#[test]
fn identify_gives_each_solution_its_period_and_its_range() {
    for solution in found_by(within(3, 3), "bo$2bo$3o!", 2).into_iter().step_by(1499) {
        for rule in [&solution.min_rule, &solution.max_rule] {
            let world = World::builder().pattern("bo$2bo$3o!".parse().unwrap()).rule(rule.clone());
            let identity = world.build().unwrap().identify(None, &mut ()).unwrap();
            let (dx, dy) = identity.displacement.unwrap_or_default();
            let (min_rule, max_rule) = (identity.min_rule.unwrap(), identity.max_rule.unwrap());
            assert_eq!(
                RuleSolution { min_rule, max_rule, period: identity.period.unwrap(), dx, dy },
                solution
            );
        }
    }
}

type Cells = BTreeSet<(i64, i64)>;

/// The least of the eight ways to read the block around a place.
fn arrangement(cells: &Cells, (x, y): (i64, i64)) -> Block {
    let read = |[a, b, c, d]: [i64; 4]| {
        let places =
            (-1..=1).flat_map(|row| (-1..=1).map(move |column| (a * column + b * row, c * column + d * row)));
        places.fold(0, |block, (dx, dy)| 2 * block + Block::from(cells.contains(&(x + dx, y + dy))))
    };
    let signs = [(1, 1), (1, -1), (-1, 1), (-1, -1)];
    signs.into_iter().flat_map(|(s, t)| [[s, 0, 0, t], [0, s, t, 0]]).map(read).min().unwrap()
}

/// Tries every answer for the arrangements that are new in each generation, and keeps the whole history.
fn plainly(size: (i64, i64), history: &[Cells], known: &BTreeMap<Block, bool>, found: &mut Vec<String>) {
    let now = &history[history.len() - 1];
    let around = now.iter().flat_map(|&(x, y)| (0..9).map(move |it| (x + it % 3 - 1, y + it / 3 - 1)));
    let met: BTreeMap<_, _> = around.map(|place| (place, arrangement(now, place))).collect();
    let new: BTreeSet<_> = met.values().filter(|it| !known.contains_key(it)).collect();
    for choice in 0..1_u32 << new.len() {
        let mut known = known.clone();
        known.extend(new.iter().enumerate().map(|(bit, &&block)| (block, choice >> bit & 1 == 1)));
        let next: Cells = met.iter().filter(|(_, block)| known[block]).map(|(&place, _)| place).collect();
        let (Some(left), Some(top)) = (next.iter().map(|it| it.0).min(), next.iter().map(|it| it.1).min())
        else {
            continue;
        };
        let is_alike = |earlier: &Cells| {
            let ((x, y), (to_x, to_y)) = (earlier.first().unwrap(), next.first().unwrap());
            earlier.iter().map(|cell| (cell.0 + to_x - x, cell.1 + to_y - y)).eq(next.iter().copied())
        };
        if next.iter().any(|&(x, y)| x - left >= size.0 || y - top >= size.1) {
            continue;
        } else if is_alike(&history[0]) {
            let needed =
                known.iter().filter(|(_, lives)| **lives).map(|(&block, _)| Transitions::of_block(block));
            let least = needed.fold(Transitions::NONE, |all, one| all | one).rule();
            found.push(format!("{least} {} {left} {top}", history.len()));
        } else if !history.iter().any(is_alike) {
            plainly(size, &[history, &[next]].concat(), &known, found);
        }
    }
}

#[test]
fn a_plain_search_agrees_on_small_boxes() {
    for (pattern, width, height) in
        [("obo!", 5, 3), ("2o$o!", 3, 2), ("2o!", 3, 4), ("o$bo!", 2, 3), ("3o$o!", 3, 2)]
    {
        let cells = shape_of(pattern).unwrap().cells().iter().map(|cell| (cell.x, cell.y)).collect();
        let mut expected = Vec::new();
        plainly((width, height), &[cells], &BTreeMap::new(), &mut expected);
        let found = found_by(within(width as u64, height as u64), pattern, 1);
        let mut found: Vec<_> =
            found.iter().map(|it| format!("{} {} {} {}", it.min_rule, it.period, it.dx, it.dy)).collect();
        expected.sort();
        found.sort();
        assert!(!found.is_empty() && found == expected, "{pattern}: {found:?} {expected:?}");
    }
}
