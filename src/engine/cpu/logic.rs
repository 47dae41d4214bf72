//! The rule, applied to one line of a tile. `tile.rs` explains why no cell has to be shifted.

use super::lanes::{Bits, choose, rotate_bytes, ternary};
use crate::rule::circuit::Gate;
use fearless_simd::{Simd, prelude::*};

/// Eight planes: the cells whose `x % 8` is 0, 1 and so on.
pub(super) type Line<S> = [Bits<S>; 8];

/// Numbers are bit-sliced: each field holds one binary digit for 512 cells.
#[derive(Clone, Copy)]
pub(super) struct Sum<S: Simd> {
    ones: Bits<S>,
    twos: Bits<S>,
}

/// A cell with the sum of its 3x3 block, in two parts: two columns that it shares with a neighbour,
/// and the third.
#[derive(Clone, Copy)]
pub(super) struct Block<S: Simd> {
    centre: Bits<S>,
    ones: Bits<S>,
    twos: Bits<S>,
    fours: Bits<S>,
    third: Sum<S>,
}

pub(super) trait Logic: Copy {
    /// Works on four planes at once, so that a rule known only at run time branches once for all.
    fn next<S: Simd>(self, blocks: [Block<S>; 4]) -> [Bits<S>; 4];
}

/// Steps `lines[1]`, and writes the result over `lines[0]`.
#[inline(always)]
pub(super) fn step_line<S: Simd>(logic: impl Logic, lines: &mut [Line<S>; 3]) {
    let (first, last) = (column(lines, 0), column(lines, 7));
    // The neighbours of the outer planes are the opposite ones, a byte along.
    let before = Sum { ones: rotate_bytes::<_, 63>(last.ones), twos: rotate_bytes::<_, 63>(last.twos) };
    let after = Sum { ones: rotate_bytes::<_, 1>(first.ones), twos: rotate_bytes::<_, 1>(first.twos) };

    let (third, fourth) = (column(lines, 3), column(lines, 4));
    let left = blocks(&lines[1][..4], [before, first, column(lines, 1), column(lines, 2), third, fourth]);
    lines[0][..4].copy_from_slice(&logic.next(left));
    let right = blocks(&lines[1][4..], [third, fourth, column(lines, 5), column(lines, 6), last, after]);
    lines[0][4..].copy_from_slice(&logic.next(right));
}

/// Each cell of a plane plus those above and below it.
#[inline(always)]
fn column<S: Simd>(lines: &[Line<S>; 3], plane: usize) -> Sum<S> {
    add_bits(lines[0][plane], lines[1][plane], lines[2][plane])
}

#[inline(always)]
fn add_bits<S: Simd>(a: Bits<S>, b: Bits<S>, c: Bits<S>) -> Sum<S> {
    let ones = ternary!(a, b, c => a ^ b ^ c);
    // The instruction overwrites an input. Going by way of `ones` lets the compiler reuse one more.
    Sum { ones, twos: ternary!(a, b, ones => (a & b) | ((a ^ b) & !ones)) }
}

/// The blocks of four planes, from their columns and one more on each side.
#[inline(always)]
fn blocks<S: Simd>(centres: &[Bits<S>], columns: [Sum<S>; 6]) -> [Block<S>; 4] {
    let (left, right) = (pair(columns[1], columns[2]), pair(columns[3], columns[4]));
    [
        Block { centre: centres[0], third: columns[0], ..left },
        Block { centre: centres[1], third: columns[3], ..left },
        Block { centre: centres[2], third: columns[2], ..right },
        Block { centre: centres[3], third: columns[5], ..right },
    ]
}

/// The shared part of two blocks.
#[inline(always)]
fn pair<S: Simd>(a: Sum<S>, b: Sum<S>) -> Block<S> {
    let high = add_bits(a.twos, b.twos, a.ones & b.ones);
    Block { centre: a.ones, ones: a.ones ^ b.ones, twos: high.ones, fours: high.twos, third: a }
}

/// Applies `$formula` to each of four planes. `array::map` is not sure to be inlined.
macro_rules! each {
    ($plane:ident => $formula:expr) => {
        [
            {
                let $plane = 0;
                $formula
            },
            {
                let $plane = 1;
                $formula
            },
            {
                let $plane = 2;
                $formula
            },
            {
                let $plane = 3;
                $formula
            },
        ]
    };
}

#[derive(Clone, Copy)]
pub(super) struct Life;

impl Logic for Life {
    /// Four gates that were found by search, and mean nothing by themselves. With the sums that makes
    /// eight operations for a plane.
    #[inline(always)]
    fn next<S: Simd>(self, blocks: [Block<S>; 4]) -> [Bits<S>; 4] {
        each!(plane => {
            let Block { centre, ones, twos, fours, third: Sum { ones: more_ones, twos: more_twos } } = blocks[plane];
            let a = ternary!(more_twos, twos, fours => (twos ^ more_twos) | (fours & twos));
            let b = ternary!(centre, a, ones => (a ^ ones) | centre);
            let c = ternary!(b, ones, more_ones => (b ^ ones) & (b ^ more_ones));
            ternary!(c, a, fours => (c ^ a) & !(a & fours))
        })
    }
}

/// Any rule, as `Circuit::Gates`.
#[derive(Clone, Copy)]
pub(super) struct Gates(pub [Gate; 5]);

impl Logic for Gates {
    #[inline(always)]
    fn next<S: Simd>(self, blocks: [Block<S>; 4]) -> [Bits<S>; 4] {
        let Self(gates) = self;
        let centre = each!(plane => blocks[plane].centre);
        let odd = each!(plane => blocks[plane].ones ^ blocks[plane].third.ones);
        let pairs = each!(plane => {
            let block = blocks[plane];
            add_bits(block.twos, block.third.twos, block.ones & block.third.ones)
        });
        let (zero, one) = (gate(gates[0], centre, odd), gate(gates[1], centre, odd));
        let low = each!(plane => choose(pairs[plane].ones, one[plane], zero[plane]));
        let (two, three) = (gate(gates[2], centre, odd), gate(gates[3], centre, odd));
        let high = each!(plane => choose(pairs[plane].ones, three[plane], two[plane]));
        let below_four =
            each!(plane => choose(pairs[plane].twos ^ blocks[plane].fours, high[plane], low[plane]));
        if gates[4] == gates[0] {
            return below_four;
        }
        let four = gate(gates[4], centre, odd);
        each!(plane => choose(pairs[plane].twos & blocks[plane].fours, four[plane], below_four[plane]))
    }
}

/// The branch always goes the same way, so it costs less than selecting by masks would.
#[inline(always)]
fn gate<S: Simd>(table: Gate, centre: [Bits<S>; 4], odd: [Bits<S>; 4]) -> [Bits<S>; 4] {
    let none = Bits::splat(odd[0].simd, 0);
    match table & 15 {
        0b0000 => [none; 4],
        0b0001 => each!(i => !(centre[i] | odd[i])),
        0b0010 => each!(i => !centre[i] & odd[i]),
        0b0011 => each!(i => !centre[i]),
        0b0100 => each!(i => centre[i] & !odd[i]),
        0b0101 => each!(i => !odd[i]),
        0b0110 => each!(i => centre[i] ^ odd[i]),
        0b0111 => each!(i => !(centre[i] & odd[i])),
        0b1000 => each!(i => centre[i] & odd[i]),
        0b1001 => each!(i => !(centre[i] ^ odd[i])),
        0b1010 => odd,
        0b1011 => each!(i => !centre[i] | odd[i]),
        0b1100 => centre,
        0b1101 => each!(i => centre[i] | !odd[i]),
        0b1110 => each!(i => centre[i] | odd[i]),
        _ => [!none; 4],
    }
}
