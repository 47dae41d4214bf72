//! Advances a tile whose cells have more than two states. It has the lines of `tile.rs` for each binary digit.

use super::tile::{self, BYTES, Border, OWN_BYTES, Strip};
use crate::logic::{Compiled, Layout, Line, Logic, Program, with_logic};
use crate::rule::diagram::LookUp;
use crate::rule::states::{MOST_DIGITS, MOST_SIGNALS};
use crate::rule::{Rule, States};
use crate::simd::{InstructionSet, Lanes};
use std::sync::Arc;

/// Lines that are stepped together. Which cells are alive is worked out for only so many, to spare the cache.
const BATCH: usize = 10;

/// Says what each cell shows its neighbours and then, once stepped, what they show it.
type Window<V, const PARTS: usize> = [Line<V, PARTS>; BATCH + 2];

#[derive(Clone)]
pub(super) enum Transitions {
    Gates(Gates),
    LookUp(Arc<LookUp>),
}

#[derive(Clone)]
pub(super) enum Gates {
    /// Those of `States`, around the circuit of a two-state rule.
    Around { states: States, any_neighbour: Compiled },
    /// A table's whole circuit.
    Whole(Arc<Program>),
}

impl Transitions {
    /// `None` for two states.
    pub fn of(rule: &Rule, instructions: InstructionSet) -> Option<Self> {
        if let Some(file) = rule.many_state_table() {
            let compile =
                |circuit| Gates::Whole(Program::with_states(circuit, Layout::Lines, instructions).into());
            let gates = file.circuit().map(|circuit| Self::Gates(compile(circuit)));
            return Some(gates.unwrap_or_else(|| Self::LookUp(file.look_up().clone())));
        }
        let states = rule.kind_of_states();
        let any_neighbour = || Compiled::new(rule.any_neighbour(), Layout::Lines, instructions);
        (states != States::Two).then(|| Self::Gates(Gates::Around { states, any_neighbour: any_neighbour() }))
    }

    /// As `Compiled::remark`, if the two-state rule's does not apply.
    pub fn remark(&self) -> Option<String> {
        match self {
            Self::Gates(Gates::Around { .. }) => None,
            Self::Gates(Gates::Whole(program)) => Some(format!(", {program}")),
            Self::LookUp(_) => Some(", look-up".to_owned()),
        }
    }
}

/// Compiles `$work` by itself for the commonest kinds of state, so that its loops over digits disappear.
macro_rules! with_states {
    ($given:expr, $known:pat => $work:expr) => {
        with_states!(@each $given, $known => $work,
            States::Decaying(3) => (States::Decaying(3), 2),
            States::Decaying(4) => (States::Decaying(4), 2),
            States::Decaying(count @ 5..=8) => (States::Decaying(count), 3),
            States::Decaying(count @ 9..=16) => (States::Decaying(count), 4),
            States::History => (States::History, 3),
            other => (other, other.digits())
        )
    };
    (@each $given:expr, $known:pat => $work:expr, $($kind:pat => $value:expr),*) => {
        match $given {
            $($kind => {
                let $known = $value;
                $work
            })*
        }
    };
}

impl Strip<'_, '_> {
    #[inline(always)]
    pub fn advance_states<V: Lanes, const PARTS: usize>(&mut self, simd: V::Token, gates: &Gates) {
        const { assert!(PARTS * size_of::<V>() == BYTES) };
        let dead = [[V::of_byte(simd, 0); 8]; PARTS];
        let count = self.source.len() / self.planes / 8;
        let mut lines = vec![dead; self.planes * (count + 2)];
        let windows = if let Gates::Around { states, .. } = gates { 1 + states.signals() } else { 0 };
        let mut windows = vec![[dead; BATCH + 2]; windows];
        for (index, _) in self.active.iter().enumerate().filter(|(_, active)| **active) {
            let offset = (self.first_tile + index) * OWN_BYTES;
            for (plane, lines) in lines.chunks_mut(count + 2).enumerate() {
                self.load(simd, plane, offset, &mut lines[..count]);
            }
            for generation in 0..self.generations {
                self.prefetch_share(generation, offset, index * OWN_BYTES);
                for plane in lines.chunks_mut(count + 2) {
                    tile::repeat_first_lines(plane);
                }
                match gates {
                    Gates::Around { states, any_neighbour } => {
                        let circuits = [self.phases[generation % 2], any_neighbour];
                        step(*states, circuits, &mut lines, count, &mut windows);
                    }
                    Gates::Whole(program) => program.step_planes(&mut lines),
                }
                if let Some(border) = self.border {
                    let Border { columns, rows } = border.seen_from(offset, generation);
                    for lines in lines.chunks_mut(count + 2) {
                        tile::kill(simd, &mut lines[..count], columns, rows);
                    }
                }
            }
            for (plane, lines) in lines.chunks(count + 2).enumerate() {
                self.store(plane, index * OWN_BYTES, &lines[..count]);
            }
        }
    }
}

/// One generation, in place, in which the cells move up by a row. Each plane has `count` lines and two spare.
#[inline(always)]
fn step<V: Lanes, const PARTS: usize>(
    states: States,
    [rule, any_neighbour]: [&Compiled; 2],
    lines: &mut [Line<V, PARTS>],
    count: usize,
    windows: &mut [Window<V, PARTS>],
) {
    for first in (0..count).step_by(BATCH) {
        let batch = BATCH.min(count - first);
        let lines = &mut lines[first..];
        with_states!(states, (states, planes) => show(states, planes, lines, count + 2, batch + 2, windows));
        for (index, window) in windows.iter_mut().enumerate() {
            let compiled = if index == 0 { rule } else { any_neighbour };
            with_logic!(compiled, logic => logic.step_lines(&mut window[..batch + 2]));
        }
        with_states!(states, (states, planes) => change(states, planes, lines, count + 2, batch, windows));
    }
}

/// One register of a line, from each plane. The planes are `pitch` lines apart.
#[inline(always)]
fn digits_at<V: Lanes, const PARTS: usize>(
    planes: usize,
    lines: &[Line<V, PARTS>],
    pitch: usize,
    register: usize,
) -> [V; MOST_DIGITS] {
    let mut digits = [lines[0].as_flattened()[register]; MOST_DIGITS];
    for plane in 1..planes {
        digits[plane] = lines[plane * pitch].as_flattened()[register];
    }
    digits
}

/// Puts the live cells of some lines in the first window, and those that show each signal in the others.
#[inline(always)]
fn show<V: Lanes, const PARTS: usize>(
    states: States,
    planes: usize,
    lines: &[Line<V, PARTS>],
    pitch: usize,
    count: usize,
    windows: &mut [Window<V, PARTS>],
) {
    for line in 0..count {
        for register in 0..8 * PARTS {
            let digits = &digits_at(planes, &lines[line..], pitch, register)[..planes];
            windows[0][line].as_flattened_mut()[register] = states.is_alive(digits);
            for signal in 0..states.signals() {
                windows[1 + signal][line].as_flattened_mut()[register] = states.signal(signal, digits);
            }
        }
    }
}

/// Replaces each of some lines by the future of the one after it.
#[inline(always)]
fn change<V: Lanes, const PARTS: usize>(
    states: States,
    planes: usize,
    lines: &mut [Line<V, PARTS>],
    pitch: usize,
    count: usize,
    windows: &[Window<V, PARTS>],
) {
    for line in 0..count {
        for register in 0..8 * PARTS {
            let digits = &mut digits_at(planes, &lines[line + 1..], pitch, register)[..planes];
            let lives = windows[0][line].as_flattened()[register];
            let near = &mut [lives; MOST_SIGNALS][..states.signals()];
            for (near, window) in near.iter_mut().zip(&windows[1..]) {
                *near = window[line].as_flattened()[register];
            }
            states.step(digits, lives, near);
            for (plane, &digit) in digits.iter().enumerate() {
                lines[plane * pitch + line].as_flattened_mut()[register] = digit;
            }
        }
    }
}
