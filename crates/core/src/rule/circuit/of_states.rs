//! The circuit for a whole rule of range 1, from the states of a block to the next state of its centre.

use super::straight_line::StraightLine;
use super::wires::{Wire, Wires};
use crate::rule::diagram::{CENTRE, Diagram, Level, Place};
use crate::rule::{Block, Rule, Table};
use std::sync::Arc;

/// With more binary gates than this, a look-up is as fast on a CPU, and a shader is slow to compile.
const MOST_GATES: usize = 480;

impl StraightLine {
    /// For a rule under which empty space stays empty, and whose phases are alike. `None` if it needs a look-up.
    pub fn of(rule: &Rule) -> Option<Arc<Self>> {
        if let Some(file) = rule.many_state_table() {
            return file.circuit().cloned();
        }
        let states = rule.kind_of_states();
        let wires = Wires::new(9 * states.digits());
        let cells = cells(&wires, states.digits());
        let lives =
            by_table(&wires, rule.phases()[0], cells.each_ref().map(|digits| states.is_alive(digits)));
        let neighbours =
            || cells.iter().enumerate().filter(|(place, _)| rule.neighbours() & bit(*place) != 0);
        let near =
            |signal| neighbours().fold(wires.constant(false), |any, it| any | states.signal(signal, it.1));
        let near: Vec<_> = (0..states.signals()).map(near).collect();
        let mut next = cells[CENTRE].clone();
        states.step(&mut next, lives, &near);
        Some(Arc::new(wires.finish(&next)))
    }

    /// For a two-state table under which empty space stays empty. It takes microseconds, and may be large.
    pub fn draft(table: Table) -> Self {
        let wires = Wires::new(9);
        let block = std::array::from_fn(|place| wires.input(place));
        let drafts = [by_sums(&wires, table, block).0, by_cells(&wires, table, block, |_| true)];
        let [first, second] = drafts.map(|lives| wires.finish(lives.as_slice()));
        std::cmp::min_by_key(first, second, |circuit| circuit.steps.len())
    }

    pub(in crate::rule) fn of_diagram(diagram: &Diagram) -> Option<Self> {
        if diagram.next([0; 9]) != 0 || diagram.levels().len() > diagram.cells() {
            return None;
        }
        let digits = diagram.states().next_power_of_two().ilog2() as usize;
        let wires = Wires::new(9 * digits);
        let cells = cells(&wires, digits);
        let next = by_counting(&wires, diagram, &cells).or_else(|| by_levels(&wires, diagram, &cells))?;
        Some(wires.finish(&next)).filter(|circuit| circuit.steps.len() <= MOST_GATES)
    }
}

/// The digits of each place.
type Cells<'a> = [Vec<Wire<'a>>; 9];

fn cells(wires: &Wires, digits: usize) -> Cells<'_> {
    std::array::from_fn(|place| (0..digits).map(|digit| wires.input(9 * digit + place)).collect())
}

fn bit(place: Place) -> Block {
    1 << (8 - place)
}

fn add([a, b, c]: [Wire; 3]) -> [Wire; 2] {
    [a ^ b ^ c, (a & b) | ((a ^ b) & c)]
}

/// The digits of the sum of the first two columns, and of the third. A column's sum serves three cells, and that of
/// two columns can serve two.
pub(super) fn shared_sums(block: [Wire; 9]) -> [Wire; 5] {
    let [first, second, third] =
        [0, 1, 2].map(|column| add([block[column], block[column + 3], block[column + 6]]));
    let [twos, fours] = add([first[1], second[1], first[0] & second[0]]);
    [first[0] ^ second[0], twos, fours, third[0], third[1]]
}

/// The digits of the number of wires that are set.
fn sum(block: [Wire; 9]) -> [Wire; 4] {
    let [ones, twos, fours, more_ones, more_twos] = shared_sums(block);
    let [twos, carry] = add([twos, more_twos, ones & more_ones]);
    [ones ^ more_ones, twos, fours ^ carry, fours & carry]
}

/// A two-state rule, for the blocks that matter, by choosing on one cell after another.
fn by_cells<'a>(
    wires: &'a Wires,
    table: Table,
    block: [Wire<'a>; 9],
    matters: impl Fn(Block) -> bool,
) -> Option<Wire<'a>> {
    let values: Vec<_> =
        (0..512).map(|cells| matters(cells).then(|| wires.constant(table.get(cells)))).collect();
    Wire::select(&std::array::from_fn::<_, 9, _>(|bit| block[8 - bit]), &values)
}

/// A two-state rule, by choosing on the sum and the centre first. Says too whether those decide it alone.
fn by_sums<'a>(wires: &'a Wires, table: Table, block: [Wire<'a>; 9]) -> (Option<Wire<'a>>, bool) {
    let class = |cells: Block| cells.count_ones() as usize + 16 * usize::from(cells & bit(CENTRE) != 0);
    // Whether each class has blocks that die, and blocks that live.
    let mut outcomes = [[false; 2]; 32];
    (0..512).for_each(|cells| outcomes[class(cells)][usize::from(table.get(cells))] = true);
    let of_class = |own: usize| match outcomes[own] {
        [true, true] => by_cells(wires, table, block, |cells| class(cells) == own),
        [dies, lives] => (dies || lives).then(|| wires.constant(lives)),
    };
    let by_class: [_; 32] = std::array::from_fn(of_class);
    (Wire::select(&[&sum(block)[..], &[block[CENTRE]]].concat(), &by_class), !outcomes.contains(&[true; 2]))
}

/// Any two-state rule.
fn by_table<'a>(wires: &'a Wires, table: Table, block: [Wire<'a>; 9]) -> Wire<'a> {
    if let (Some(lives), true) = by_sums(wires, table, block) {
        return lives;
    }
    let mut signals = block.to_vec();
    for step in super::netlist(table).binary_steps() {
        signals.push(step.operation.binary(signals[step.inputs[0]], signals[step.inputs[1]]));
    }
    signals[signals.len() - 1]
}

/// The cells whose states pass a test.
fn is_among<'a>(
    wires: &'a Wires,
    digits: &[Wire<'a>],
    states: usize,
    test: impl Fn(usize) -> bool,
) -> Wire<'a> {
    let value = |state| (state < states).then(|| wires.constant(test(state)));
    let values: Vec<_> = (0..1 << digits.len()).map(value).collect();
    Wire::select(digits, &values).expect("there is a state 0")
}

/// For a rule such as WireWorld, in which a cell only counts the neighbours that are in certain states.
fn by_counting<'a>(wires: &'a Wires, diagram: &Diagram, cells: &Cells<'a>) -> Option<Vec<Wire<'a>>> {
    let states = diagram.states();
    let matters = |level: &&Level| (1..states).any(|state| diagram.tells_apart(level, [0, state]));
    let around: Vec<_> =
        diagram.levels().iter().filter(|level| level.place != CENTRE).filter(matters).collect();
    let differ = |pair| around.iter().any(|level| diagram.tells_apart(level, pair));
    let counts: Vec<bool> = (0..states).map(|state| differ([0, state])).collect();
    let counted = counts.iter().position(|&counts| counts)?;
    if (0..states).any(|state| counts[state] && differ([counted, state])) {
        return None;
    }

    // The sum takes in the centre, as the columns do.
    let mut by_sum = vec![None; 16 << cells[CENTRE].len()];
    for (state, &counts_itself) in counts.iter().enumerate() {
        for chosen in 0..1u32 << around.len() {
            let mut block = [0; 9];
            block[CENTRE] = state as u8;
            for (index, level) in around.iter().enumerate() {
                block[level.place] = if chosen >> index & 1 == 1 { counted as u8 } else { 0 };
            }
            let next = diagram.next(block);
            let index = 16 * state + chosen.count_ones() as usize + usize::from(counts_itself);
            if *by_sum[index].get_or_insert(next) != next {
                return None;
            }
        }
    }
    let is_counted = std::array::from_fn(|place| {
        let is_seen = place == CENTRE || around.iter().any(|level| level.place == place);
        is_among(wires, &cells[place], states, |state| is_seen && counts[state])
    });
    let selectors = [&sum(is_counted)[..], &cells[CENTRE]].concat();
    let digit = |digit: usize| {
        let values: Vec<_> =
            by_sum.iter().map(|next| next.map(|it| wires.constant(it >> digit & 1 == 1))).collect();
        Wire::select(&selectors, &values)
    };
    (0..cells[CENTRE].len()).map(digit).collect()
}

/// Each node chooses among its children, for each digit by itself. Gives up once that is clearly too large.
fn by_levels<'a>(wires: &'a Wires, diagram: &Diagram, cells: &Cells<'a>) -> Option<Vec<Wire<'a>>> {
    let states = diagram.states();
    let digit = |digit: usize| {
        let mut below: Vec<_> = (0..states).map(|state| wires.constant(state >> digit & 1 == 1)).collect();
        for level in diagram.levels().iter().rev() {
            let node = |children: &[u32]| {
                let value = |state: usize| below[children[state] as usize];
                let mut taken = vec![value(0)];
                let mut chosen = value(0);
                for own in (1..states).map(value) {
                    if !taken.contains(&own) {
                        taken.push(own);
                        let is_own =
                            is_among(wires, &cells[level.place], states, |state| value(state) == own);
                        chosen = is_own.choose(own, chosen);
                    }
                }
                (wires.count() <= 4 * MOST_GATES).then_some(chosen)
            };
            below = diagram.nodes(level).map(node).collect::<Option<_>>()?;
        }
        Some(below[0])
    };
    (0..cells[CENTRE].len()).map(digit).collect()
}
