//! Finds a small circuit for any table, in a few milliseconds.
//!
//! A draft is made greedily, on each of three groundworks: signals that such a rule is likely to want, and
//! that are dropped if it does not. Then gates are rewired at random, in ways that leave the result as it
//! is. That never adds a gate, and now and then leaves one unread.

use super::fitting::{Fitting, Goal, Random};
use super::formula::binary_cost;
use super::netlist::{Gate, INPUTS, Netlist, Signal};
use crate::rule::table::Table;

/// Passes of rewiring for every draft, and then for the best. Fifty times as many save one gate in ten.
const TRIAL_PASSES: usize = 3;
const FINAL_PASSES: usize = 16;

/// The inputs of a gate's function, as tables of three variables.
pub(super) const A: u8 = 0xf0;
pub(super) const B: u8 = 0xcc;
const C: u8 = 0xaa;

const CENTRE: Signal = 4;
/// Clockwise, so that `EDGES[i]` lies between `CORNERS[i]` and the next corner.
const EDGES: [Signal; 4] = [1, 5, 7, 3];
const CORNERS: [Signal; 4] = [0, 2, 8, 6];

/// Adds signals to a netlist, and returns those that are good for splitting a goal, best first.
type Groundwork = fn(&mut Netlist) -> Vec<Signal>;

/// Given how many gates read each signal, finds another gate for one.
type Rewire = fn(&Netlist, Signal, &[u32], &mut Random) -> Gate;

pub(super) fn synthesise(table: Table) -> Netlist {
    let random = &mut Random::default();
    let groundworks: [Groundwork; 3] = [total, symmetric_features, |_| vec![CENTRE]];
    let drafts = groundworks
        .map(|groundwork| rewired(draft(table, groundwork, random), TRIAL_PASSES, another_gate, random));
    let best = drafts.into_iter().min_by_key(|draft| draft.gates().len()).expect("there are three drafts");
    rewired(best, FINAL_PASSES, another_gate, random)
}

/// The number of live cells in the block, for a rule that is nearly Life-like.
fn total(netlist: &mut Netlist) -> Vec<Signal> {
    let columns = [0, 1, 2].map(|column| add_bits(netlist, [column, column + 3, column + 6]));
    let [ones, carry] = add_bits(netlist, columns.map(|[ones, _]| ones));
    let [low, high] = add_bits(netlist, columns.map(|[_, twos]| twos));
    let twos = add(netlist, A ^ B, [carry, low, low]);
    let fours = add(netlist, (A & B) ^ C, [carry, low, high]);
    vec![CENTRE, ones, twos, fours]
}

/// Features that no turn or mirror changes, for any isotropic rule.
fn symmetric_features(netlist: &mut Netlist) -> Vec<Signal> {
    let mut features = vec![CENTRE];
    for [first, second, third, fourth] in [EDGES, CORNERS] {
        let [ones, twos] = add_bits(netlist, [first, third, second]);
        let opposites_differ = add(netlist, A ^ B, [first, third, third]);
        features.extend([
            add(netlist, A ^ B, [ones, fourth, fourth]),
            add(netlist, (A & B) ^ C, [ones, fourth, twos]),
            add(netlist, (A | B) & C, [ones, fourth, twos]),
            add(netlist, A & (B ^ C), [opposites_differ, second, fourth]),
        ]);
    }
    // These tell how the edges lie among the corners.
    let sides = [0, 1, 2, 3].map(|side| [EDGES[side], CORNERS[side], CORNERS[(side + 1) % 4]]);
    let angles = [0, 1, 2, 3].map(|side| [CORNERS[side], EDGES[side], EDGES[(side + 3) % 4]]);
    for (function, groups) in [(A & (B ^ C), sides), (A & B & C, sides), (A & B & C, angles)] {
        let [first, second, third, fourth] = groups.map(|group| add(netlist, function, group));
        let parity_of_three = add(netlist, A ^ B ^ C, [first, third, fourth]);
        features.push(add(netlist, A ^ B, [parity_of_three, second, second]));
    }
    features
}

fn add(netlist: &mut Netlist, function: u8, inputs: [Signal; 3]) -> Signal {
    netlist.add(Gate { inputs, function })
}

/// The ones and the twos of a sum of three bits.
fn add_bits(netlist: &mut Netlist, inputs: [Signal; 3]) -> [Signal; 2] {
    [add(netlist, A ^ B ^ C, inputs), add(netlist, (A & B) | (C & (A ^ B)), inputs)]
}

fn draft(table: Table, groundwork: Groundwork, random: &mut Random) -> Netlist {
    let mut netlist = Netlist::new();
    let mut selectors = groundwork(&mut netlist);
    selectors.extend([1, 7, 3, 5, 0, 8, 2, 6]);
    let mut result = build(&mut netlist, &selectors, Goal::new(table, Table::ALWAYS), random);
    if result < INPUTS || netlist.tables()[result] != table {
        result = join(&mut netlist, Goal::new(table, Table::ALWAYS), [result; 3], random);
    }
    netlist.rebuilt(result, &mut || 0)
}

/// Returns a signal from which the goal can be read, adding gates if there is none.
fn build(netlist: &mut Netlist, selectors: &[Signal], goal: Goal, random: &mut Random) -> Signal {
    let tables = netlist.tables();
    let decides = |table: &Table| goal.split(*table).into_iter().all(Goal::is_constant);
    if let Some(known) = tables.iter().position(decides) {
        return known;
    }
    let all: Vec<_> = (0..tables.len()).collect();
    if let Some(gate) = Fitting::new(goal, tables, &all).any(random) {
        return netlist.add(gate);
    }
    let inputs = match best_pair(goal, tables, selectors) {
        Some(([first, second], rest)) => [first, second, build(netlist, selectors, rest, random)],
        None => {
            let selector = best_selector(goal, tables, selectors);
            let [clear, set] = goal.split(tables[selector]);
            [selector, build(netlist, selectors, clear, random), build(netlist, selectors, set, random)]
        }
    };
    join(netlist, goal, inputs, random)
}

fn join(netlist: &mut Netlist, goal: Goal, inputs: [Signal; 3], random: &mut Random) -> Signal {
    let gate = goal.gate(netlist.tables(), inputs, random);
    netlist.add(gate.expect("the inputs were built to decide the goal between them"))
}

/// Two signals that decide a good share of the goal by themselves, and what they leave of it.
fn best_pair(goal: Goal, tables: &[Table], selectors: &[Signal]) -> Option<([Signal; 2], Goal)> {
    let pairs = selectors.iter().flat_map(|&first| (0..tables.len()).map(move |second| [first, second]));
    let with_rest = pairs.map(|pair| {
        let quarters = goal.quarters(tables[pair[0]], tables[pair[1]]);
        let open = quarters.into_iter().filter(|quarter| !quarter.is_constant());
        (pair, open.fold(Table::NEVER, |rest, quarter| rest | quarter.blocks()))
    });
    let (pair, rest) =
        with_rest.filter(|(_, rest)| *rest != goal.blocks()).min_by_key(|(_, rest)| rest.count())?;
    (10 * rest.count() <= 7 * goal.blocks().count()).then(|| (pair, goal.within(rest)))
}

/// Of the first few signals that split the goal at all, the one whose halves are the most one-sided.
fn best_selector(goal: Goal, tables: &[Table], selectors: &[Signal]) -> Signal {
    let halves = |selector: Signal| goal.split(tables[selector]);
    let splits = |selector: &Signal| halves(*selector).iter().all(|half| !half.blocks().is_empty());
    let mixture = |half: Goal| (1024 * half.ones.count() * half.zeros.count()).isqrt();
    let few = selectors.iter().copied().filter(splits).take(6);
    let best = few.min_by_key(|&selector| halves(selector).map(mixture).iter().sum::<u32>());
    best.expect("the selectors include every cell, and two blocks differ in one")
}

pub(super) fn rewired(mut netlist: Netlist, passes: usize, rewire: Rewire, random: &mut Random) -> Netlist {
    for _ in 0..passes {
        let result = netlist.tables().len() - 1;
        let mut readers = netlist.readers();
        for signal in (INPUTS + netlist.fixed..=result).rev() {
            netlist.gates()[signal - INPUTS].inputs.iter().for_each(|&input| readers[input] -= 1);
            if readers[signal] > 0 || signal == result {
                let gate = rewire(&netlist, signal, &readers, random);
                gate.inputs.iter().for_each(|&input| readers[input] += 1);
                netlist.replace(signal, gate);
            }
        }
        // In another order, each gate has other signals before it to choose from.
        netlist = netlist.rebuilt(result, &mut || random.below(3));
    }
    netlist
}

/// The signals before `signal` in a random order, but first those that are computed anyway.
pub(super) fn candidates(
    netlist: &Netlist,
    signal: Signal,
    readers: &[u32],
    random: &mut Random,
) -> Vec<Signal> {
    let mut candidates: Vec<_> = (0..signal).collect();
    random.shuffle(&mut candidates);
    candidates.sort_by_key(|&candidate| candidate >= INPUTS + netlist.fixed && readers[candidate] == 0);
    candidates
}

/// A gate that serves as well as the one for `signal`.
fn another_gate(netlist: &Netlist, signal: Signal, readers: &[u32], random: &mut Random) -> Gate {
    let tables = netlist.tables();
    let goal = Goal::new(tables[signal], netlist.where_it_matters(signal));
    let candidates = candidates(netlist, signal, readers, random);
    let gate = Fitting::new(goal, tables, &candidates).any(random).expect("its present inputs would do");

    // Inputs that never matter may have any value, and some values make fewer gates of two inputs.
    let never_matters =
        |row: &u8| (Gate { function: 1 << row, ..gate }.table(tables) & goal.blocks()).is_empty();
    let free: u8 = (0..8).filter(never_matters).map(|row| 1 << row).sum();
    let functions = (0..=free).filter(|rows| rows & !free == 0).map(|rows| gate.function | rows);
    let cheapest = functions.min_by_key(|&function| (binary_cost(function), random.next()));
    Gate { function: cheapest.unwrap_or(gate.function), ..gate }
}
