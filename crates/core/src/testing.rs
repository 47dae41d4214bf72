//! What the tests of every crate share.

use crate::cells::grid::Grid;
use crate::rule::Rule;
use crate::space::{Rect, Surface};
use proptest::prelude::*;
use proptest::test_runner::{Config, RngSeed};

pub const GLIDER: [(i64, i64); 5] = [(1, 0), (2, 1), (0, 2), (1, 2), (2, 2)];

/// The same cases on every run.
pub fn seeded(cases: u32) -> Config {
    Config { cases, rng_seed: RngSeed::Fixed(1970), failure_persistence: None, ..Config::default() }
}

/// A plain rule of any family, with or without B0.
pub fn any_rule() -> impl Strategy<Value = Rule> {
    let life_like = (0..512u16, 0..512u16).prop_map(|(birth, survival)| Rule::from_masks(birth, survival));
    let half = "0?(1[ce]?)?(2(-?[aceikn]{1,4})?)?(3(-?[aceijknqry]{1,7})?)?(4(-?[aceijknqrtwyz]{1,9})?)?\
                (5(-?[aceijknqry]{1,7})?)?(6(-?[aceikn]{1,4})?)?(7[ce]?)?8?";
    let spelled = prop_oneof![
        4 => (half, half).prop_map(|(birth, survival)| format!("B{birth}/S{survival}")),
        2 => "MAP[A-Za-z0-9+/]{86}",
        1 => "MAP([A-Za-z0-9+/]{16})?[A-Za-z0-9+/]{6}",
        1 => "B[0-6]{1,3}/S[0-6]{0,4}H|B[0-4]{1,3}/S[0-4]{0,3}V",
        1 => "B1?(2-?[omp])?(3-?[omp])?4?5?/S0?1?(2-?[omp])?3?(4-?[omp])?6?H",
        1 => (0..128u32).prop_map(|half| format!("W{}", 2 * half)),
    ];
    prop_oneof![1 => Just(Rule::LIFE), 3 => life_like, 4 => spelled.prop_map(|text| text.parse().unwrap())]
}

/// A Generations, History or Super rule.
pub fn any_rule_with_states() -> impl Strategy<Value = Rule> {
    let count = prop_oneof![3..=4u16, 5..=17u16, 250..=256u16].prop_map(|count| format!("/{count}"));
    let ending = prop_oneof![3 => count, 2 => "History|Super"];
    (any_rule(), ending)
        .prop_filter_map("B0 or W", |(rule, ending)| format!("{rule}{ending}").parse::<Rule>().ok())
}

/// A rule table on any neighbourhood and with any symmetry. Small ones get a circuit, and large ones a look-up.
pub fn any_table() -> impl Strategy<Value = Rule> {
    let shapes = prop_oneof![
        (Just(("Moore", 9)), "none|rotate[48](reflect)?|reflect_horizontal|permute"),
        (Just(("vonNeumann", 5)), "none|rotate4(reflect)?|reflect_horizontal|permute"),
        (Just(("hexagonal", 7)), "none|rotate[236]|rotate6reflect|permute"),
        (Just(("oneDimensional", 3)), "none|reflect|permute"),
    ];
    let states = prop_oneof![4 => 2..=4u64, 3 => 5..=9u64, 1 => 10..=40u64, 1 => 250..=256u64];
    (shapes, states, 1..9usize, any::<u64>()).prop_map(|(((neighbourhood, cells), symmetries), states, lines, seed)| {
        let mut dice = seed;
        let mut roll = |sides: u64| {
            dice = dice.wrapping_mul(0x5851_f42d_4c95_7f2d).wrapping_add(1);
            (dice >> 33) % sides
        };
        let mut text = format!(
            "@RULE Random\n@TABLE\nn_states:{states}\nneighborhood:{neighbourhood}\nsymmetries:{symmetries}\n"
        );
        let mut define = |name: &str, values: Vec<u64>| text += &format!("var {name}={values:?}\n").replace(['[', ']'], " ");
        (0..cells).for_each(|cell| define(&format!("any{cell}"), (0..states).collect()));
        let [some, others] = [0; 2].map(|_| (0..states).filter(|&it| it == 1 || it > 1 && roll(2) == 0).collect::<Vec<_>>());
        (0..cells).for_each(|cell| define(&format!("some{cell}"), [&some, &others][cell % 2].clone()));
        ["a", "b"].into_iter().for_each(|name| define(name, (0..3).map(|_| roll(states)).collect()));
        // One table in eight may fill empty space.
        if roll(8) > 0 {
            text += &format!("{}0\n", "0,".repeat(cells));
        }
        for _ in 0..lines {
            let term = |cell: usize| match roll(2 * cells as u64 + 2) {
                0 => roll(states).to_string(),
                1 => "a".to_owned(),
                2 if cells < 9 || states < 10 => "b".to_owned(),
                2..=4 => format!("some{cell}"),
                _ => format!("any{cell}"),
            };
            let terms: Vec<_> = (0..cells).map(term).collect();
            let next = terms.iter().find(|term| term.len() == 1 && roll(2) == 0).cloned();
            text += &format!("{},{}\n", terms.join(","), next.unwrap_or_else(|| roll(states).to_string()));
        }
        text.parse().unwrap()
    })
}

/// A Larger than Life rule on any neighbourhood, under which a soup of 40% neither dies nor fills at once.
pub fn any_larger_than_life_rule(most_range: usize) -> impl Strategy<Value = Rule> {
    let states = prop_oneof![3 => Just(2usize), 2 => 3..6usize, 1 => 6..=256usize];
    let shaped = (1..=most_range, states).prop_flat_map(|(range, states)| {
        let cells = (2 * range + 1).pow(2);
        let kinds = format!(
            "[MMNN]|[C2BD+X*#]|[HA3G]|@[0-9A-F]{{{}}}|W([0-79A]{{{cells}}}|([0-78][0-9A-F]){{{cells}}})(,[0-2][3-9A-F][0-9]{{{}}})?",
            cells / 4,
            states - 2
        );
        (Just(range), Just(states), proptest::string::string_regex(&kinds).unwrap())
    });
    (shaped, any::<[u8; 4]>()).prop_filter_map("counts that do not fit", |((range, states, shape), dice)| {
        let spelled = |survival: &str, birth: &str| {
            format!("R{range},C{states},S{survival},B{birth},N{shape}").parse::<Rule>()
        };
        let most = (0..24).rev().fold(0, |most, bit| {
            most | u32::from(spelled(&(most | 1 << bit).to_string(), "").is_ok()) << bit
        });
        let [a, b, c, d] = dice.map(|die| most * u32::from(die) / 2560);
        let third = most / 3;
        let survival = format!(
            "{}-{}{}",
            third - a,
            third + b,
            if dice[0] % 4 == 0 { format!(",{most}") } else { String::new() }
        );
        let birth =
            format!("{}{}-{},{}", if dice[1] % 4 == 0 { "0," } else { "" }, third - c, third + d, most / 2);
        spelled(&survival, &birth).ok()
    })
}

/// A grid with four edges, joined in any way.
pub fn any_surface(
    widths: impl Strategy<Value = u64>,
    heights: impl Strategy<Value = u64>,
) -> impl Strategy<Value = Surface> {
    (widths, heights, 0..12u8, -40..40i64).prop_map(|(width, height, kind, shift)| {
        let suffix = match kind {
            0 | 1 => format!("P{width},{height}"),
            2 | 3 => format!("T{width},{height}"),
            4 => format!("T{width}{shift:+},{height}"),
            5 => format!("T{width},{height}{shift:+}"),
            6 => format!("K{width}*,{height}"),
            7 => format!("K{width},{height}*"),
            8 => format!("K{}*+1,{height}", width.next_multiple_of(2)),
            9 => format!("K{width},{}*+1", height.next_multiple_of(2)),
            10 => format!("C{width},{height}"),
            _ => format!("S{}", (width * height).isqrt()),
        };
        Surface::from_suffix(&suffix).unwrap()
    })
}

/// Cells in every state, in no order.
pub fn jumble(area: Rect, states: u16) -> Grid {
    let mut grid = Grid::with_states(area, states).unwrap();
    for ((x, y), index) in area.positions().zip(0u64..) {
        let scrambled = (index * index + index / 3).wrapping_mul(0x9e37_79b9_7f4a_7c15) >> 40;
        grid.put_state(x, y, (scrambled % u64::from(states)) as u8);
    }
    grid
}
