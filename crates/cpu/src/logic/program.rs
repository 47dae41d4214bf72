//! Any rule, as the steps of its circuit: in machine code where there is an assembler, and else interpreted.

use super::native::{Native, RunOfTen};
use super::shapes::{Line, Logic, Neighbours};
use crate::rule::circuit::{INPUTS, Operation, StraightLine};
use crate::rule::states::MOST_DIGITS;
use crate::simd::{InstructionSet, Lanes};
use std::fmt;
use std::slice::{from_mut, from_ref};

/// Which way a run goes.
#[derive(Clone, Copy)]
pub(crate) enum Layout {
    /// From left to right, as in the lines of a tile.
    Lines,
    /// From top to bottom, as in a square.
    Square,
}

pub(crate) struct Program {
    /// With the inputs numbered run by run, and binary unless `native` has ternary gates.
    circuit: StraightLine,
    native: Option<Native>,
}

impl Program {
    /// For runs that go along the circuit's rows. `mirrors` says that it gives the same for a block that is reversed
    /// that way.
    pub fn new(circuit: StraightLine, mirrors: bool, instructions: InstructionSet) -> Self {
        let ternary = instructions.has_ternary().then(|| Self::compiled(circuit.ternary(), instructions));
        let binary = || Self { native: Native::assemble(&circuit, mirrors, instructions), circuit };
        ternary.flatten().unwrap_or_else(binary)
    }

    /// Only machine code can run ternary gates.
    pub fn compiled(circuit: StraightLine, instructions: InstructionSet) -> Option<Self> {
        Some(Self { native: Some(Native::assemble(&circuit, false, instructions)?), circuit })
    }

    pub fn with_states(circuit: &StraightLine, layout: Layout, instructions: InstructionSet) -> Self {
        let mut circuit = circuit.clone();
        if let Layout::Square = layout {
            let read = circuit.steps.iter_mut().flat_map(|step| &mut step.inputs).chain(&mut circuit.outputs);
            for input in read.filter(|signal| **signal < circuit.inputs) {
                *input = *input / INPUTS * INPUTS + *input % 3 * 3 + *input % INPUTS / 3;
            }
        }
        Self::new(circuit, false, instructions)
    }

    pub fn is_compiled(&self) -> bool {
        self.native.is_some()
    }

    pub fn planes(&self) -> usize {
        self.circuit.outputs.len()
    }

    /// For one plane.
    #[inline(always)]
    fn run<V: Lanes>(&self, [first, second, third]: [&RunOfTen<V>; 3], next: &mut [V; 8]) {
        self.run_planes([from_ref(first), from_ref(second), from_ref(third)], from_mut(next));
    }

    #[inline(always)]
    pub fn run_planes<V: Lanes>(&self, runs: [&[RunOfTen<V>]; 3], next: &mut [[V; 8]]) {
        match &self.native {
            Some(native) => native.run(runs, next),
            None => self.interpret(runs, next),
        }
    }

    /// As `Logic::step_lines`, for the lines of each plane in turn.
    #[inline(always)]
    pub fn step_planes<V: Lanes, const PARTS: usize>(&self, lines: &mut [Line<V, PARTS>]) {
        let planes = self.planes();
        let pitch = lines.len() / planes;
        let mut storage = [[[[lines[0][0][0]; 10]; MOST_DIGITS]; PARTS]; 3];
        let [mut upper, mut middle, mut lower] = storage.each_mut();
        let mut next = [lines[0][0]; MOST_DIGITS];
        for index in 0..pitch {
            for (part, runs) in lower.iter_mut().enumerate() {
                for (plane, run) in runs[..planes].iter_mut().enumerate() {
                    widen_part(&lines[plane * pitch + index], part, run);
                }
            }
            for part in (0..PARTS).filter(|_| index >= 2) {
                let runs = [&upper[part][..planes], &middle[part][..planes], &lower[part][..planes]];
                self.run_planes(runs, &mut next[..planes]);
                for (plane, next) in next[..planes].iter().enumerate() {
                    lines[plane * pitch + index - 2][part] = *next;
                }
            }
            (upper, middle, lower) = (middle, lower, upper);
        }
    }

    #[inline(always)]
    fn interpret<V: Lanes>(&self, runs: [&[RunOfTen<V>]; 3], next: &mut [[V; 8]]) {
        let mut signals: Vec<[V; 8]> = Vec::with_capacity(self.circuit.inputs + self.circuit.steps.len());
        for plane in 0..next.len() {
            for run in runs {
                signals.extend(run[plane].array_windows());
            }
        }
        for step in &self.circuit.steps {
            let a = &signals[step.inputs[0]];
            let b = &signals[step.inputs[1]];
            let result = seq_macro::seq!(I in 0..8 {
                match step.operation {
                    Operation::And => [#(a[I] & b[I],)*],
                    Operation::Or => [#(a[I] | b[I],)*],
                    Operation::Xor => [#(a[I] ^ b[I],)*],
                    Operation::AndNot => [#(!a[I] & b[I],)*],
                    Operation::Ternary(_) => unreachable!("ternary steps are kept only with machine code"),
                }
            });
            signals.push(result);
        }
        for (next, &output) in next.iter_mut().zip(&self.circuit.outputs) {
            *next = signals[output];
        }
    }
}

impl fmt::Display for Program {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(
            f,
            "{} gates {}",
            self.circuit.steps.len(),
            if self.native.is_some() { "compiled" } else { "interpreted" }
        )
    }
}

impl Logic for &Program {
    #[inline(always)]
    fn step_lines<V: Lanes, const PARTS: usize>(self, lines: &mut [Line<V, PARTS>]) {
        let mut storage = [[[lines[0][0][0]; 10]; PARTS]; 3];
        let [mut upper, mut middle, mut lower] = storage.each_mut();
        widen(&lines[0], upper);
        widen(&lines[1], middle);
        for index in 2..lines.len() {
            widen(&lines[index], lower);
            for part in 0..PARTS {
                self.run([&upper[part], &middle[part], &lower[part]], &mut lines[index - 2][part]);
            }
            (upper, middle, lower) = (middle, lower, upper);
        }
    }

    #[inline(always)]
    fn step_square<V: Lanes, const PARTS: usize>(self, square: &impl Neighbours<V>) -> Line<V, PARTS> {
        let mut previous_last = square.above();
        let mut next = [[previous_last[0]; 8]; PARTS];
        // With a loop here, the whole square would be copied through memory.
        seq_macro::seq!(PART in 0..4 {
            if PART < PARTS {
                let runs = runs_of_part::<V, PARTS>(square, PART, &mut previous_last);
                self.run(runs.each_ref(), &mut next[PART % PARTS]);
            }
        });
        next
    }

    #[inline(always)]
    fn step_rows<V: Lanes>(self, rows: &[[V; 3]; 10]) -> [V; 8] {
        let mut runs = [[rows[0][0]; 10]; 3];
        seq_macro::seq!(ROW in 0..10 {
            [runs[0][ROW], runs[1][ROW], runs[2][ROW]] = rows[ROW];
        });
        let mut next = [rows[0][0]; 8];
        self.run(runs.each_ref(), &mut next);
        next
    }
}

/// `previous_last` is the last line of the part before, and becomes that of this one.
#[inline(always)]
fn runs_of_part<V: Lanes, const PARTS: usize>(
    square: &impl Neighbours<V>,
    part: usize,
    previous_last: &mut [V; 3],
) -> [RunOfTen<V>; 3] {
    let lines = seq_macro::seq!(LINE in 0..8 { [#(square.line(LINE, part),)*] });
    let next_first = if part + 1 < PARTS { square.line(0, part + 1) } else { square.below() };
    let before = std::mem::replace(previous_last, lines[7]);
    let mut runs = [[lines[0][0]; 10]; 3];
    seq_macro::seq!(SIDE in 0..3 {
        runs[SIDE][0] = lines[7][SIDE].words_before(before[SIDE]);
        runs[SIDE][9] = lines[0][SIDE].words_after(next_first[SIDE]);
    });
    seq_macro::seq!(LINE in 0..8 {
        [runs[0][1..][LINE], runs[1][1..][LINE], runs[2][1..][LINE]] = lines[LINE];
    });
    runs
}

#[inline(always)]
fn widen<V: Lanes, const PARTS: usize>(line: &Line<V, PARTS>, runs: &mut [RunOfTen<V>; PARTS]) {
    for (part, run) in runs.iter_mut().enumerate() {
        widen_part(line, part, run);
    }
}

/// The neighbours of a line's outer planes are the opposite ones, a byte along. At its ends anything will do.
#[inline(always)]
fn widen_part<V: Lanes, const PARTS: usize>(line: &Line<V, PARTS>, part: usize, run: &mut RunOfTen<V>) {
    run[0] = line[part][7].bytes_before(line[part.saturating_sub(1)][7]);
    seq_macro::seq!(PLANE in 0..8 {
        run[1..][PLANE] = line[part][PLANE];
    });
    run[9] = line[part][0].bytes_after(line[(part + 1).min(PARTS - 1)][0]);
}
