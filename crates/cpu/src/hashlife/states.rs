//! The leaf for more than two states, and its base case: 32x32 cells give their middle up to 8 generations later.
//!
//! Four such squares at a time make a square of `logic`, for each plane. What spreads from one into another never
//! reaches a middle.

use super::node::{Leaf, hash_of};
use super::table::Item;
use crate::logic::{ByteGrid, Layout, Program};
use crate::rule::Rule;
use crate::rule::circuit::StraightLine;
use crate::rule::diagram::LookUp;
use crate::rule::states::MOST_DIGITS;
use crate::simd::{InstructionSet, Lanes, with_simd};
use crate::space::Orientation;
use bytemuck::{Pod, Zeroable};
use std::cell::RefCell;
use std::sync::Arc;

/// 16x16 cells, with a plane for each binary digit of a state. Row y is at `[y % 8][y / 8]`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Pod, Zeroable)]
#[repr(transparent)]
pub struct StateLeaf<const PLANES: usize>([Plane; PLANES]);

/// A word has both rows of a line, the upper in its low half.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Pod, Zeroable)]
#[repr(C, align(32))]
struct Plane([u32; 8]);

/// For each plane and line, the rows eight apart: 32 cells of a square and 32 of the one beside it.
type Sheet<const PLANES: usize> = [[[u64; 8]; 8]; PLANES];

pub struct StateStepper {
    instructions: InstructionSet,
    method: Method,
}

enum Method {
    Circuit(Program),
    LookUp(Arc<LookUp>, RefCell<ByteGrid>),
}

impl<const PLANES: usize> Leaf for StateLeaf<PLANES> {
    const LEVEL: u32 = 4;
    const PLANES: usize = PLANES;
    type Kernel = StateStepper;

    fn kernel(rule: &Rule, instructions: InstructionSet) -> StateStepper {
        // A circuit's sums are of columns. Turned, they are of rows, which is what neighbours in a square share.
        let may_turn = rule.is_symmetric_under(Orientation::TRANSPOSED);
        let layout = if may_turn { Layout::Lines } else { Layout::Square };
        let method = match (StraightLine::of(rule), rule.file()) {
            (Some(circuit), _) => Method::Circuit(Program::with_states(&circuit, layout, instructions)),
            (None, Some(file)) => Method::LookUp(file.look_up().clone(), ByteGrid::new(1, 32).into()),
            (None, None) => unreachable!("only a table can be without a circuit"),
        };
        StateStepper { instructions, method }
    }

    fn advance<'a>(
        kernel: &StateStepper,
        mut squares: impl Iterator<Item = [&'a Self; 4]>,
        generations: u32,
        _: bool,
        mut take: impl FnMut(Self),
    ) {
        if generations == 0 {
            return squares.for_each(|quarters| take(Self::middle_of(quarters)));
        }
        loop {
            let mut sheet = [[[0; 8]; 8]; PLANES];
            let placed =
                (0..4).zip(squares.by_ref()).map(|(place, quarters)| Self::lay(quarters, place, &mut sheet));
            let count = placed.count();
            if count > 0 {
                kernel.advance(&mut sheet, 4 * count.div_ceil(2), generations);
            }
            (0..count).for_each(|place| take(Self::cut_from(&sheet, place)));
            if count < 4 {
                return;
            }
        }
    }

    #[inline(always)]
    fn digits(&self, plane: usize, y: usize) -> u32 {
        self.0[plane].0[y % 8] >> (y / 8 * 16) & 0xffff
    }

    #[inline(always)]
    fn set_digits(&mut self, plane: usize, y: usize, digits: u32) {
        let (line, shift) = (&mut self.0[plane].0[y % 8], y / 8 * 16);
        *line = *line & !(0xffff << shift) | (digits & 0xffff) << shift;
    }
}

impl<const PLANES: usize> StateLeaf<PLANES> {
    #[inline(always)]
    fn middle_of([nw, ne, sw, se]: [&Self; 4]) -> Self {
        Self(std::array::from_fn(|plane| {
            let [nw, ne, sw, se] = [nw, ne, sw, se].map(|leaf| &leaf.0[plane].0);
            Plane(std::array::from_fn(|line| {
                nw[line] >> 24 | ne[line] >> 8 & 0xff00 | (sw[line] & 0xff00) << 8 | se[line] << 24
            }))
        }))
    }

    /// Places count from north-west to south-east, as quarters do.
    #[inline(always)]
    fn lay([nw, ne, sw, se]: [&Self; 4], place: usize, sheet: &mut Sheet<PLANES>) {
        for (plane, lines) in sheet.iter_mut().enumerate() {
            for (line, words) in lines.iter_mut().enumerate() {
                let [nw, ne, sw, se] = [nw, ne, sw, se].map(|leaf| leaf.0[plane].0[line]);
                let rows = [
                    nw & 0xffff | ne << 16,
                    nw >> 16 | ne & !0xffff,
                    sw & 0xffff | se << 16,
                    sw >> 16 | se & !0xffff,
                ];
                for (word, row) in words[place / 2 * 4..].iter_mut().zip(rows) {
                    *word |= u64::from(row) << (place % 2 * 32);
                }
            }
        }
    }

    #[inline(always)]
    fn cut_from(sheet: &Sheet<PLANES>, place: usize) -> Self {
        let middle = |word: u64| (word >> (place % 2 * 32 + 8)) as u32 & 0xffff;
        let first = place / 2 * 4 + 1;
        Self(sheet.each_ref().map(|lines| {
            Plane(lines.each_ref().map(|words| middle(words[first]) | middle(words[first + 1]) << 16))
        }))
    }
}

impl StateStepper {
    /// Steps so many words of each line.
    fn advance(&self, sheet: &mut [[[u64; 8]; 8]], words: usize, generations: u32) {
        match &self.method {
            Method::Circuit(program) => with_simd!(self.instructions, simd, V => {
                by_circuit::<V>(simd, program, sheet, words, generations)
            }),
            Method::LookUp(look_up, grid) => with_simd!(self.instructions, simd, V => {
                for first in (0..words).step_by(4) {
                    by_look_up::<V>(simd, look_up, &mut grid.borrow_mut(), sheet, first, generations);
                }
            }),
        }
    }
}

#[inline(always)]
fn by_circuit<V: Lanes>(
    simd: V::Token,
    program: &Program,
    sheet: &mut [[[u64; 8]; 8]],
    words: usize,
    generations: u32,
) {
    let planes = program.planes();
    let zero = V::of_byte(simd, 0);
    // Registers of two words go in pairs, and wider ones hold whole squares.
    let together = 32_usize.div_ceil(size_of::<V>());
    let mut cells = [[[zero; 8]; MOST_DIGITS]; 2];
    let mut runs = [[[zero; 10]; MOST_DIGITS]; 3];
    for first in (0..(8 * words).div_ceil(size_of::<V>())).step_by(together) {
        for (part, cells) in cells[..together].iter_mut().enumerate() {
            for (lines, words) in cells[..planes].iter_mut().zip(&*sheet) {
                for (line, words) in lines.iter_mut().zip(words) {
                    *line = V::load(simd, &bytemuck::bytes_of(words)[(first + part) * size_of::<V>()..]);
                }
            }
        }
        for _ in 0..generations {
            let mut above = [zero; MOST_DIGITS];
            for part in 0..together {
                for plane in 0..planes {
                    let lines = &cells[part][plane];
                    let before = lines[7].words_before(above[plane]);
                    let after = lines[0].words_after(cells[together - 1][plane][0]);
                    above[plane] = lines[7];
                    let rows = seq_macro::seq!(LINE in 0..8 { [before, #(lines[LINE],)* after] });
                    runs[0][plane] = seq_macro::seq!(ROW in 0..10 { [#(rows[ROW] << 1,)*] });
                    runs[1][plane] = rows;
                    runs[2][plane] = seq_macro::seq!(ROW in 0..10 { [#(rows[ROW] >> 1,)*] });
                }
                let runs = [&runs[0][..planes], &runs[1][..planes], &runs[2][..planes]];
                program.run_planes(runs, &mut cells[part][..planes]);
            }
        }
        for (part, cells) in cells[..together].iter().enumerate() {
            for (lines, words) in cells[..planes].iter().zip(&mut *sheet) {
                for (line, words) in lines.iter().zip(words) {
                    line.store(&mut bytemuck::bytes_of_mut(words)[(first + part) * size_of::<V>()..]);
                }
            }
        }
    }
}

/// Steps the two squares that start at word `first`, as far as their middles depend on them.
#[inline(always)]
fn by_look_up<V: Lanes>(
    simd: V::Token,
    look_up: &LookUp,
    grid: &mut ByteGrid,
    sheet: &mut [[[u64; 8]; 8]],
    first: usize,
    generations: u32,
) {
    let planes = &mut sheet[..look_up.digits];
    for y in 0..32 {
        let mut digits = [0; MOST_DIGITS];
        for (digit, lines) in digits.iter_mut().zip(&*planes) {
            *digit = lines[y % 8][first + y / 8];
        }
        grid.set::<V>(simd, y, &digits[..planes.len()], false);
    }
    for margin in 9 - generations as usize..=8 {
        let columns = u64::from(u32::MAX >> (2 * margin) << margin);
        grid.step::<V>(simd, look_up, margin..32 - margin, &[columns | columns << 32]);
    }
    for (plane, lines) in planes.iter_mut().enumerate() {
        for y in 8..24 {
            lines[y % 8][first + y / 8] = grid.digit::<V>(simd, y, plane);
        }
    }
}

impl<const PLANES: usize> Item for StateLeaf<PLANES> {
    type Key = Self;

    #[inline(always)]
    fn new(key: &Self) -> Self {
        *key
    }

    #[inline(always)]
    fn key(&self) -> &Self {
        self
    }

    #[inline(always)]
    fn hash(leaf: &Self) -> u64 {
        hash_of(bytemuck::cast_slice(&leaf.0))
    }
}
