//! Writes out what a rule does with its states as WGSL, by running `rule::states` on symbols.

use crate::rule::{Block, States};
use std::cell::RefCell;
use std::fmt;
use std::ops::{BitAnd, BitOr, BitXor, Not};

/// The statements of a function so far.
#[derive(Default)]
struct Body(RefCell<Vec<String>>);

/// The value that one of those statements names.
#[derive(Clone, Copy)]
struct Symbol<'a> {
    body: &'a Body,
    number: usize,
}

impl Body {
    /// A value that has been named before keeps its name.
    fn name(&self, value: String) -> Symbol<'_> {
        let mut values = self.0.borrow_mut();
        let number = values.iter().position(|known| *known == value).unwrap_or(values.len());
        if number == values.len() {
            values.push(value);
        }
        Symbol { body: self, number }
    }

    fn digits(&self, row: &str, states: States) -> Vec<Symbol<'_>> {
        (0..states.digits()).map(|plane| self.name(format!("{row}[{plane}]"))).collect()
    }

    fn statements(&self) -> String {
        self.0
            .borrow()
            .iter()
            .enumerate()
            .map(|(number, value)| format!("let s{number} = {value};\n"))
            .collect()
    }
}

impl fmt::Display for Symbol<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "s{}", self.number)
    }
}

macro_rules! operator {
    ($trait:ident, $method:ident, $sign:literal) => {
        impl $trait for Symbol<'_> {
            type Output = Self;

            fn $method(self, other: Self) -> Self {
                self.body.name(format!("{self} {} {other}", $sign))
            }
        }
    };
}

operator!(BitAnd, bitand, '&');
operator!(BitOr, bitor, '|');
operator!(BitXor, bitxor, '^');

impl Not for Symbol<'_> {
    type Output = Self;

    fn not(self) -> Self {
        self.body.name(format!("~{self}"))
    }
}

/// `PLANES`, `Cells`, `is_alive` and `next_states`. `neighbours` are those that a cell gets signals from.
pub(super) fn transitions(states: States, neighbours: Block) -> String {
    let planes = states.digits();
    let declarations = format!("const PLANES = {planes}u;\nalias Cells = array<vec4u, PLANES>;\n");
    declarations + &is_alive(states) + &next_states(states, neighbours)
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

fn is_alive(states: States) -> String {
    let body = Body::default();
    let result = states.is_alive(&body.digits("own", states));
    format!("fn is_alive(own: Cells) -> vec4u {{\n{}return {result};\n}}\n", body.statements())
}

/// Cells that are not `inside` go to state 0.
fn next_states(states: States, neighbours: Block) -> String {
    let body = Body::default();
    let near = |signal: usize| {
        let places = (0..9).filter(|place| neighbours >> (8 - place) & 1 == 1);
        let shown = places.map(|place: usize| {
            let row = states.signal(signal, &body.digits(["above", "own", "below"][place / 3], states));
            body.name(format!("{}({row})", ["left_neighbours", "", "right_neighbours"][place % 3]))
        });
        shown.reduce(BitOr::bitor)
    };
    let near: Vec<_> = (0..states.signals()).filter_map(near).collect();
    let mut digits = body.digits("own", states);
    states.step(&mut digits, body.name("lives".to_owned()), &near);
    let results: String = digits.iter().map(|digit| format!("{digit} & inside,")).collect();
    format!(
        "fn next_states(above: Cells, own: Cells, below: Cells, lives: vec4u, inside: vec4u) -> Cells {{\n\
         {}return Cells({results});\n}}\n",
        body.statements()
    )
}
