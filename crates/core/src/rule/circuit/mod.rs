//! A rule as a Boolean circuit, for engines that step a word of cells at a time.
//!
//! For a Life-like rule, an engine adds up the 3x3 block around a cell, the cell included, as
//! `odd + 2 * pairs` with `pairs` from 0 to 4. Given `pairs`, the next state depends on only two
//! bits, `odd` and the cell itself, so the rule is five two-input gates and a selection among them.
//!
//! Any other two-state rule gets a circuit of its own from `synthesis`, and one with more states from `of_states`.

mod binary;
mod fitting;
mod formula;
mod netlist;
mod of_states;
mod straight_line;
mod synthesis;
mod wires;

use super::Rule;
use super::table::{Block, CENTRE, Table};
pub use formula::{Operation, Step};
pub use netlist::{INPUTS, Netlist};
use parking_lot::Mutex;
use std::collections::VecDeque;
use std::sync::Arc;
pub use straight_line::StraightLine;
pub use wires::{Wire, Wires};

/// A function of two bits: bit `2 * centre + odd` is its value.
pub type BinaryGate = u8;

/// How to get a cell's next state from its block.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Circuit {
    /// B3/S23, for which each engine has the shortest circuit that its instructions allow.
    Life,
    /// The gate for each value of `pairs`.
    Gates([BinaryGate; 5]),
    /// The rule depends on where the live neighbours are.
    Table(Table),
}

impl Circuit {
    /// The circuits that step from an even and from an odd generation.
    pub fn phases(rule: &Rule) -> [Self; 2] {
        if *rule == Rule::LIFE { [Self::Life; 2] } else { rule.phases().map(Self::of) }
    }

    pub fn of(table: Table) -> Self {
        let by_count = |centre: u32, neighbours: u32| {
            let lowest_cells: Block = (1 << neighbours) - 1;
            table.get((lowest_cells & 0xf0) << 1 | (centre as Block * CENTRE) | lowest_cells & 0x0f)
        };
        let counted = |block: Block| by_count(u32::from(block & CENTRE != 0), (block & !CENTRE).count_ones());
        if Table::from_fn(counted) != table {
            return Self::Table(table);
        }
        if table == Rule::LIFE.table() {
            return Self::Life;
        }
        let next = |centre: u32, sum: u32| match (centre, sum) {
            // These two cannot occur. Taking the value eight away makes the first and last gates
            // equal for most rules, and then the top bit of `pairs` is not needed.
            (1, 0) => by_count(1, 7),
            (0, 9) => by_count(0, 1),
            _ => by_count(centre, sum - centre),
        };
        Self::Gates(std::array::from_fn(|pairs| {
            (0..4).map(|row| BinaryGate::from(next(row / 2, 2 * pairs as u32 + row % 2)) << row).sum()
        }))
    }
}

/// The two phases in the order in which they apply from a generation on.
pub fn starting_at<T>([even, odd]: [T; 2], generation: u64) -> [T; 2] {
    if generation.is_multiple_of(2) { [even, odd] } else { [odd, even] }
}

/// The circuit for a table under which empty space stays empty. The latest few are kept, since a run starts
/// many engines, and a sweep very many.
pub fn netlist(table: Table) -> Arc<Netlist> {
    const KEPT: usize = 64;
    static LATEST: Mutex<VecDeque<Arc<Netlist>>> = Mutex::new(VecDeque::new());
    let latest = || LATEST.lock();
    if let Some(known) = latest().iter().find(|netlist| netlist.result() == table) {
        return known.clone();
    }
    let netlist = Arc::new(synthesis::synthesise(table));
    let mut latest = latest();
    latest.truncate(KEPT - 1);
    latest.push_front(netlist.clone());
    netlist
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::testing::{any_rule, seeded};
    use proptest::prelude::*;

    fn run(circuit: &StraightLine) -> Table {
        Table::from_fn(|block| {
            let mut signals: Vec<bool> = (0..9).rev().map(|bit| block >> bit & 1 == 1).collect();
            for step in &circuit.steps {
                let [a, b, c] = step.inputs.map(|input| signals[input]);
                signals.push(match step.operation {
                    Operation::And => a & b,
                    Operation::Or => a | b,
                    Operation::Xor => a ^ b,
                    Operation::AndNot => !a & b,
                    Operation::Ternary(function) => {
                        function >> (4 * a as u8 + 2 * b as u8 + c as u8) & 1 == 1
                    }
                });
            }
            signals[circuit.outputs[0]]
        })
    }

    fn assert_computed(table: Table) {
        let netlist = netlist(table);
        assert_eq!(run(&StraightLine::of_two_states(netlist.ternary_steps())), table);
        assert_eq!(run(&StraightLine::of_two_states(netlist.binary_steps())), table);
        for circuit in [StraightLine::draft(table), StraightLine::of_few_binary_gates(table, &netlist)] {
            assert_eq!(run(&circuit), table);
        }
    }

    #[test]
    fn a_table_that_needs_no_gate_gets_one() {
        assert_computed(Table::NEVER);
        (0..9).for_each(|bit| assert_computed(Table::from_fn(|block| block >> bit & 1 == 1)));
    }

    #[test]
    fn the_rules_that_people_use_have_small_circuits() {
        for (rule, most) in [("B3/S2-i34q", 22), ("B2-a/S12", 19), ("B2/S34H", 12), ("W110", 2)] {
            let gates = netlist(rule.parse::<Rule>().unwrap().table()).gates().len();
            assert!(gates <= most, "{rule} has {gates}");
        }
    }

    proptest! {
        #![proptest_config(seeded(30))]

        #[test]
        fn every_table_is_computed_in_both_kinds_of_gate(rule in any_rule()) {
            rule.phases().into_iter().for_each(assert_computed);
        }
    }
}
