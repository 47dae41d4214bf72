//! Finds a small circuit of two-input gates, for a machine that steps a row of blocks together.
//!
//! There a column's sum serves three cells, and that of two columns serves two, if every other cell takes its block
//! mirrored. So those sums are fixed at the start of a circuit, and the rest is rewired as in `synthesis`.

use super::fitting::{Fitting, Goal, Random};
use super::formula::Step;
use super::netlist::{Gate, INPUTS, Netlist, Signal};
use super::of_states::shared_sums;
use super::straight_line::StraightLine;
use super::synthesis::{A, B, candidates, rewired};
use super::wires::Wires;
use crate::rule::table::Table;

/// Passes of rewiring for each start, and then for the better.
const TRIAL_PASSES: usize = 4;
const FINAL_PASSES: usize = 60;

impl StraightLine {
    /// For a table under which empty space stays empty. `ternary` computes it too.
    pub fn of_few_binary_gates(table: Table, ternary: &Netlist) -> Self {
        let draft = Self::draft(table);
        // The result is one of the cells.
        if draft.steps.is_empty() {
            return draft;
        }
        let random = &mut Random::default();
        let [first, second] = [draft.steps, ternary.binary_steps()]
            .map(|steps| rewired(after_shared_sums(&steps), TRIAL_PASSES, another_gate, random));
        let better = std::cmp::min_by_key(first, second, |netlist| netlist.gates().len());
        let best = rewired(better, FINAL_PASSES, another_gate, random);
        assert_eq!(best.result(), table, "rewiring keeps the result");
        Self::of_two_states(best.binary_steps()).pruned()
    }
}

fn after_shared_sums(steps: &[Step]) -> Netlist {
    let wires = Wires::new(INPUTS);
    let sums = shared_sums(std::array::from_fn(|place| wires.input(place)));
    let mut netlist = Netlist::new();
    add_steps(&mut netlist, &wires.finish(&sums).steps);
    netlist.fixed = netlist.gates().len();
    add_steps(&mut netlist, steps);
    netlist
}

/// Leaves out any but the last that gives a signal which is there already.
fn add_steps(netlist: &mut Netlist, steps: &[Step]) {
    let mut signals: Vec<Signal> = (0..INPUTS).collect();
    for (index, step) in steps.iter().enumerate() {
        let gate =
            Gate { inputs: step.inputs.map(|input| signals[input]), function: step.operation.binary(A, B) };
        let table = gate.table(netlist.tables());
        let known = netlist.tables().iter().position(|known| *known == table);
        signals.push(known.filter(|_| index + 1 < steps.len()).unwrap_or_else(|| netlist.add(gate)));
    }
}

/// A gate of two inputs that serves as well as the one for `signal`.
fn another_gate(netlist: &Netlist, signal: Signal, readers: &[u32], random: &mut Random) -> Gate {
    let tables = netlist.tables();
    let goal = Goal::new(tables[signal], netlist.where_it_matters(signal));
    let candidates = candidates(netlist, signal, readers, random);
    Fitting::new(goal, tables, &candidates).any_binary(random).expect("its present inputs would do")
}
