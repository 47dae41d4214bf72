//! Writes out what a rule does with its states as WGSL: the gates of `rule::states`, or a table's circuit or look-up.

use super::gates;
use crate::rule::circuit::{Wire, Wires};
use crate::rule::diagram::{LookUp, Place};
use crate::rule::file::RuleFile;
use crate::rule::{Block, States};

/// `PLANES`, `Cells`, `is_alive` and `next_states`. `neighbours` are those that a cell gets signals from.
pub(super) fn transitions(states: States, neighbours: Block) -> String {
    let mut wgsl = declarations(states.digits());
    wgsl += &of_one_row("is_alive", states, |digits| states.is_alive(digits));
    for signal in 0..states.signals() {
        wgsl += &of_one_row(&format!("signal{signal}"), states, |digits| states.signal(signal, digits));
    }
    let near = |signal: usize| {
        let places = (0..9).filter(|place| neighbours >> (8 - place) & 1 == 1);
        places.map(|place| at(place, |row| format!("signal{signal}({row})"))).collect::<Vec<_>>().join(" | ")
    };
    let inputs =
        gates::inputs(own(states).chain(["lives".to_owned()]).chain((0..states.signals()).map(near)));

    let count = states.digits() + 1 + states.signals();
    let wires = Wires::new(count);
    let mut all: Vec<_> = (0..count).map(|input| wires.input(input)).collect();
    let (digits, others) = all.split_at_mut(states.digits());
    states.step(digits, others[0], &others[1..]);
    let circuit = wires.finish(digits);
    wgsl + &next_states(
        &(inputs + &gates::statements(&circuit)),
        circuit.outputs.iter().map(|it| format!("s{it}")),
    )
}

/// As `transitions`. A table rests on no two-state rule, so a compiler drops all that would work out `lives`.
pub(super) fn of_table(file: &RuleFile, states: States) -> String {
    let start = declarations(states.digits()) + "fn is_alive(own: Cells) -> vec4u {\nreturn own[0];\n}\n";
    let digit = |input: usize| at(input % 9, |row| format!("{row}[{}]", input / 9));
    let inputs = gates::inputs((0..9 * states.digits()).map(digit));
    let Some(circuit) = file.circuit() else {
        let results = (0..states.digits()).map(|digit| format!("next{digit}"));
        return start
            + "@group(0) @binding(5) var<storage> entries: array<u32>;\n"
            + &next_states(&(inputs + &look_up(file.look_up())), results);
    };
    start
        + &next_states(
            &(inputs + &gates::statements(circuit)),
            circuit.outputs.iter().map(|it| format!("s{it}")),
        )
}

/// Takes one bit of each component at a time.
fn look_up(look_up: &LookUp) -> String {
    let digits = || 0..look_up.digits;
    let mut wgsl: String = digits().map(|digit| format!("var next{digit} = vec4u();\n")).collect();
    wgsl += "for (var bit = 0u; bit < 32u; bit++) {\nvar key = vec4u();\n";
    for group in &look_up.groups {
        for input in group.places.iter().flat_map(|place| digits().rev().map(move |digit| 9 * digit + place))
        {
            wgsl += &format!("key = 2u * key + ((s{input} >> vec4(bit)) & vec4(1u));\n");
        }
        wgsl += &format!("key += vec4({}u);\n", group.start);
        wgsl += "key = vec4(entries[key.x], entries[key.y], entries[key.z], entries[key.w]);\n";
    }
    wgsl.extend(digits().map(|it| format!("next{it} |= ((key >> vec4({it}u)) & vec4(1u)) << vec4(bit);\n")));
    wgsl + "}\n"
}

/// `load_cells` and `store_cells`, as in `two_states.wgsl`.
pub(super) fn loading_and_storing(states: States) -> String {
    let planes = 0..states.digits();
    let loads: String =
        planes.clone().map(|plane| format!("load_with_ghosts({plane}u, column, stored_row, y),")).collect();
    let stores: String =
        planes.map(|plane| format!("store({plane}u, job, column, row, own[{plane}]);\n")).collect();
    format!(
        "fn load_cells(column: Column, stored_row: u32, y: i32) -> Cells {{\nreturn Cells({loads});\n}}\n\
         fn store_cells(job: Job, column: Column, row: i32, own: Cells) {{\n{stores}}}\n"
    )
}

fn declarations(planes: usize) -> String {
    format!("const PLANES = {planes}u;\nalias Cells = array<vec4u, PLANES>;\n")
}

fn own(states: States) -> impl Iterator<Item = String> {
    (0..states.digits()).map(|plane| format!("own[{plane}]"))
}

/// What `of_row` gives for the cell at a place of the block.
fn at(place: Place, of_row: impl Fn(&str) -> String) -> String {
    let row = of_row(["above", "own", "below"][place / 3]);
    format!("{}({row})", ["left_neighbours", "", "right_neighbours"][place % 3])
}

/// A function from `Cells` to one bit of each.
fn of_one_row(name: &str, states: States, gates: impl for<'a> Fn(&[Wire<'a>]) -> Wire<'a>) -> String {
    let wires = Wires::new(states.digits());
    let digits: Vec<_> = (0..states.digits()).map(|input| wires.input(input)).collect();
    let circuit = wires.finish(&[gates(&digits)]);
    let body = gates::inputs(own(states)) + &gates::statements(&circuit);
    format!("fn {name}(own: Cells) -> vec4u {{\n{body}return s{};\n}}\n", circuit.outputs[0])
}

/// Cells that are not `inside` go to state 0.
fn next_states(body: &str, digits: impl Iterator<Item = String>) -> String {
    let results: String = digits.map(|digit| format!("{digit} & inside,")).collect();
    format!(
        "fn next_states(above: Cells, own: Cells, below: Cells, lives: vec4u, inside: vec4u) -> Cells {{\n\
         {body}return Cells({results});\n}}\n"
    )
}
