//! 64x64 cells, and one generation of them.
//!
//! Each row is a word. Rows eight apart lie side by side, so that the rows above and below those in one
//! register are in the registers before and after it:
//!
//! ```text
//! line 0:  row 0  row  8  ...  row 56
//! line 1:  row 1  row  9  ...  row 57
//!    ...
//! line 7:  row 7  row 15  ...  row 63
//! ```

use crate::cells::grid::low_bits;
use crate::engine::cpu::logic::{Logic, Sum, add_bits};
use crate::engine::simd::Lanes;
use bytemuck::{Pod, Zeroable};

pub(super) const SIDE: usize = 64;

#[derive(Clone, Copy, PartialEq, Pod, Zeroable)]
#[repr(C, align(64))]
pub(super) struct Square(pub [u64; SIDE]);

impl Square {
    pub const EMPTY: Self = Self([0; SIDE]);

    #[inline(always)]
    fn index_of(row: usize) -> usize {
        row % 8 * 8 + row / 8 % 8
    }

    #[inline(always)]
    pub fn row(&self, row: usize) -> u64 {
        self.0[Self::index_of(row)]
    }

    #[inline(always)]
    pub fn row_mut(&mut self, row: usize) -> &mut u64 {
        &mut self.0[Self::index_of(row)]
    }

    #[inline(always)]
    pub fn population(&self) -> u32 {
        let mut population = 0;
        for word in &self.0 {
            population += u64::from(word.count_ones());
        }
        population as u32
    }

    /// A bit for each column in which the two differ.
    #[inline(always)]
    pub fn differing_columns(&self, other: &Self) -> u64 {
        let mut columns = 0;
        for index in 0..SIDE {
            columns |= self.0[index] ^ other.0[index];
        }
        columns
    }
}

/// A square with all that decides its next generation. Threes go from west to east.
pub(super) struct Surroundings<'a> {
    pub squares: [&'a Square; 3],
    /// The rows just above and just below those squares.
    pub above: [u64; 3],
    pub below: [u64; 3],
    /// The last square of a grid's row or column is cut short, and its other cells stay dead.
    pub width: u32,
    pub height: usize,
    pub west_width: u32,
}

impl Surroundings<'_> {
    /// `PARTS` registers make up a line.
    #[inline(always)]
    pub fn next<V: Lanes, const PARTS: usize>(&self, simd: V::Token, logic: impl Logic) -> Square {
        let mut extended;
        let mut squares = self.squares;
        if self.height < SIDE {
            extended = [*squares[0], *squares[1], *squares[2]];
            for (square, below) in extended.iter_mut().zip(self.below) {
                *square.row_mut(self.height) = below;
            }
            squares = extended.each_ref();
        }
        let mut next = self.step::<V, PARTS>(simd, logic, squares);
        for row in self.height..SIDE {
            *next.row_mut(row) = 0;
        }
        next
    }

    // Closures are avoided from here on: one that is not inlined loses the processor's features.
    #[inline(always)]
    fn step<V: Lanes, const PARTS: usize>(
        &self,
        simd: V::Token,
        logic: impl Logic,
        squares: [&Square; 3],
    ) -> Square {
        const { assert!(PARTS * size_of::<V>() == 64) };
        let kept = V::of_word(simd, low_bits(self.width.into()));
        let mut next = Square::EMPTY;
        let mut previous_last = self.sum_of_row::<V>(simd, self.above);
        for part in 0..PARTS {
            let mut centres = [kept; 8];
            let mut sums = [previous_last; 8];
            seq_macro::seq!(LINE in 0..8 {
                let lines = load::<V>(simd, squares, LINE, part);
                centres[LINE] = lines[1];
                sums[LINE] = self.sum(lines);
            });
            let next_first = if part + 1 < PARTS {
                self.sum(load(simd, squares, 0, part + 1))
            } else {
                self.sum_of_row(simd, self.below)
            };
            let before = Sum {
                ones: sums[7].ones.words_before(previous_last.ones),
                twos: sums[7].twos.words_before(previous_last.twos),
            };
            let after = Sum {
                ones: sums[0].ones.words_after(next_first.ones),
                twos: sums[0].twos.words_after(next_first.twos),
            };
            previous_last = sums[7];

            let upper = logic.next(&centres[..4], [before, sums[0], sums[1], sums[2], sums[3], sums[4]]);
            let lower = logic.next(&centres[4..], [sums[3], sums[4], sums[5], sums[6], sums[7], after]);
            let (top, bottom) = bytemuck::bytes_of_mut(&mut next.0).split_at_mut(offset::<V>(4, 0));
            seq_macro::seq!(LINE in 0..4 {
                (upper[LINE] & kept).store(&mut top[offset::<V>(LINE, part)..]);
                (lower[LINE] & kept).store(&mut bottom[offset::<V>(LINE, part)..]);
            });
        }
        next
    }

    /// Each cell plus those to its left and right.
    #[inline(always)]
    fn sum<V: Lanes>(&self, [west, own, east]: [V; 3]) -> Sum<V> {
        let left = (own << 1) | (west >> (self.west_width - 1));
        let right = (own >> 1) | (east << (self.width - 1));
        add_bits(left, right, own)
    }

    #[inline(always)]
    fn sum_of_row<V: Lanes>(&self, simd: V::Token, [west, own, east]: [u64; 3]) -> Sum<V> {
        self.sum([V::of_word(simd, west), V::of_word(simd, own), V::of_word(simd, east)])
    }
}

#[inline(always)]
fn load<V: Lanes>(simd: V::Token, [west, own, east]: [&Square; 3], line: usize, part: usize) -> [V; 3] {
    let offset = offset::<V>(line, part);
    [
        V::load(simd, &bytemuck::bytes_of(&west.0)[offset..]),
        V::load(simd, &bytemuck::bytes_of(&own.0)[offset..]),
        V::load(simd, &bytemuck::bytes_of(&east.0)[offset..]),
    ]
}

/// In bytes.
#[inline(always)]
fn offset<V>(line: usize, part: usize) -> usize {
    64 * line + size_of::<V>() * part
}
