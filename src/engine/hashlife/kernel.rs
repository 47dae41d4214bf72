//! The base case: four leaves, 64x64 cells, give their middle 32x32 up to 16 generations later.
//!
//! The square stays in eight vectors of eight rows. Lane j of vector i is row `8 * j + i`, so the rows
//! above and below are in the vectors before and after, and only the first and last need a shuffle:
//!
//! ```text
//! vector 0:  row 0  row  8  ...  row 56
//! vector 1:  row 1  row  9  ...  row 57
//!    ...
//! vector 7:  row 7  row 15  ...  row 63
//! ```
//!
//! Wrong cells spread in from the edges by one a generation, and never reach the middle.

use super::node::Leaf;
use crate::engine::simd::{InstructionSet, with_simd};
use crate::rule::Rule;
use crate::rule::circuit::{Circuit, Gate};
use fearless_simd::{prelude::*, u32x4, u64x8};

#[derive(Clone, Copy)]
pub(super) struct Kernel {
    instructions: InstructionSet,
    phases: [Circuit; 2],
}

impl Kernel {
    pub fn new(rule: Rule, instructions: InstructionSet) -> Self {
        Self { instructions, phases: Circuit::phases(rule) }
    }

    /// The middle of the four leaves after `generations`, of which the first is odd or even.
    pub fn advance(&self, quarters: [&Leaf; 4], generations: u32, odd: bool, middle: &mut Leaf) {
        with_simd!(self.instructions, simd => self.advance_with(simd, quarters, generations, odd, middle));
    }

    #[inline(always)]
    fn advance_with<S: Simd>(&self, simd: S, quarters: [&Leaf; 4], count: u32, odd: bool, middle: &mut Leaf) {
        let mut rows = [u64x8::splat(simd, 0); 8];
        for (i, rows) in rows.iter_mut().enumerate() {
            let [nw, ne, sw, se] = quarters;
            let west = u32x4::load_array(simd, nw.0[i]).combine(u32x4::load_array(simd, sw.0[i])).widen();
            let east = u32x4::load_array(simd, ne.0[i]).combine(u32x4::load_array(simd, se.0[i])).widen();
            *rows = west.0.combine(west.1) | east.0.combine(east.1) << 32;
        }
        if self.phases == [Circuit::Life; 2] {
            for _ in 0..count {
                step(&mut rows, Circuit::Life);
            }
        } else {
            for generation in 0..count {
                step(&mut rows, self.phases[(generation as usize + usize::from(odd)) % 2]);
            }
        }
        for (rows, middle) in rows.into_iter().zip(&mut middle.0) {
            let (wanted, _) = (rows >> 16).rotate_elements_left::<2>().split();
            *middle = wanted.narrow(wanted).split().0.to_array();
        }
    }
}

/// A count from 0 to 3 for each cell.
#[derive(Clone, Copy)]
struct Sum<S: Simd> {
    low: u64x8<S>,
    high: u64x8<S>,
}

// Closures are avoided from here on: one that is not inlined loses the processor's features.
#[inline(always)]
fn step<S: Simd>(rows: &mut [u64x8<S>; 8], circuit: Circuit) {
    let (first, last) = (row_sum(rows[0]), row_sum(rows[7]));
    let before_first =
        Sum { low: last.low.rotate_elements_right::<1>(), high: last.high.rotate_elements_right::<1>() };
    let after_last =
        Sum { low: first.low.rotate_elements_left::<1>(), high: first.high.rotate_elements_left::<1>() };
    let (mut above, mut beside) = (before_first, first);
    for i in 0..8 {
        let below = match i {
            6 => last,
            7 => after_last,
            _ => row_sum(rows[i + 1]),
        };
        let lows = add(above.low, beside.low, below.low);
        let highs = add(above.high, beside.high, below.high);
        rows[i] = match circuit {
            Circuit::Life => life(rows[i], lows, highs),
            Circuit::Gates(gates) => any_rule(gates, rows[i], lows, highs),
        };
        (above, beside) = (beside, below);
    }
}

#[inline(always)]
fn row_sum<S: Simd>(cells: u64x8<S>) -> Sum<S> {
    add(cells << 1, cells, cells >> 1)
}

#[inline(always)]
fn add<S: Simd>(a: u64x8<S>, b: u64x8<S>, c: u64x8<S>) -> Sum<S> {
    if let (Some(low), Some(high)) = (ternary::<S, 0x96>(a, b, c), ternary::<S, 0xe8>(a, b, c)) {
        return Sum { low, high };
    }
    Sum { low: a ^ b ^ c, high: a & b | (a ^ b) & c }
}

/// The block around a cell holds `lows + 2 * highs` live cells.
#[inline(always)]
fn life<S: Simd>(centre: u64x8<S>, lows: Sum<S>, highs: Sum<S>) -> u64x8<S> {
    if let Some(first) = ternary::<S, 0xe6>(highs.high, lows.high, lows.low)
        && let Some(second) = ternary::<S, 0xda>(first, highs.high, highs.low)
        && let Some(next) = ternary::<S, 0x0e>(second, lows.low, centre)
    {
        return next;
    }
    ((lows.high | highs.low) ^ highs.high) & !(lows.low ^ lows.high ^ highs.low) & (lows.low | centre)
}

#[inline(always)]
fn any_rule<S: Simd>(gates: [Gate; 5], centre: u64x8<S>, lows: Sum<S>, highs: Sum<S>) -> u64x8<S> {
    let mut by_pairs = [centre; 5];
    for (value, gate) in by_pairs.iter_mut().zip(gates) {
        let mut table = [centre; 4];
        for (row, entry) in table.iter_mut().enumerate() {
            *entry = u64x8::splat(centre.simd, u64::from(gate >> row & 1).wrapping_neg());
        }
        *value = pick(centre, pick(lows.low, table[0], table[1]), pick(lows.low, table[2], table[3]));
    }
    // The number of pairs is `lows.high + highs.low + 2 * highs.high`.
    let odd = pick(highs.high, by_pairs[1], by_pairs[3]);
    let even_without = pick(highs.high, by_pairs[0], by_pairs[2]);
    let even_with = pick(highs.high, by_pairs[2], by_pairs[4]);
    pick(lows.high ^ highs.low, pick(lows.high, even_without, even_with), odd)
}

#[inline(always)]
fn pick<S: Simd>(choice: u64x8<S>, if_clear: u64x8<S>, if_set: u64x8<S>) -> u64x8<S> {
    if_clear ^ (if_clear ^ if_set) & choice
}

/// Bit `4a + 2b + c` of `TABLE`, where one instruction gives it.
#[inline(always)]
fn ternary<S: Simd, const TABLE: i32>(a: u64x8<S>, b: u64x8<S>, c: u64x8<S>) -> Option<u64x8<S>> {
    #[cfg(target_arch = "x86_64")]
    if let Some(avx512) = a.simd.level().as_avx512() {
        let bits = crate::engine::simd::x86::ternary::<TABLE>(avx512, a.into(), b.into(), c.into());
        return Some(bits.simd_into(a.simd));
    }
    let _ = (a, b, c);
    None
}
