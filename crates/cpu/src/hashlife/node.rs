//! The two kinds of square that a tree is made of. A square of level k is `2^k` cells wide.

use super::table::{Item, mix};
use crate::cells::grid::{Grid, bits_at, low_bits};
use crate::rule::Rule;
use crate::simd::InstructionSet;
use crate::space::Rect;
use bytemuck::{Pod, Zeroable};
use std::borrow::Borrow;

/// Names a square. Two squares of one level have the same cells exactly if they have the same id.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Pod, Zeroable)]
#[repr(transparent)]
pub(super) struct Id(u32);

impl Id {
    /// The empty square of any level: item 0 of both tables.
    pub const EMPTY: Self = Self(0);
    /// In place of a result that has not been computed.
    pub const UNKNOWN: Self = Self(u32::MAX);
    /// Marks leaves, so that branches of different levels never have the same children.
    const LEAF: u32 = 1 << 31;

    pub fn branch(number: u32) -> Self {
        Self(number)
    }

    pub fn leaf(number: u32) -> Self {
        Self(if number == 0 { 0 } else { number | Self::LEAF })
    }

    pub fn is_leaf(self) -> bool {
        self.0 & Self::LEAF != 0
    }

    pub fn leaf_number(self) -> u32 {
        self.0 & !Self::LEAF
    }

    pub fn branch_number(self) -> u32 {
        self.0
    }
}

/// North-west, north-east, south-west and south-east.
pub(super) type Quarters = [Id; 4];

/// A square above the leaves, with all that is known of it, in half a cache line.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C, align(32))]
pub(super) struct Branch {
    pub quarters: Quarters,
    /// The middle of the square, half as wide, as far ahead as can be known: a quarter of its width.
    pub full_result: Id,
    /// The same for the last shorter step that was asked for.
    pub short_result: Id,
    /// Which step that was, or 0 for none.
    pub short_step: u32,
    /// 0 until counted, and `u32::MAX` for that many or more.
    pub population: u32,
}

impl Item for Branch {
    type Key = Quarters;

    #[inline(always)]
    fn new(&quarters: &Quarters) -> Self {
        Self { quarters, full_result: Id::UNKNOWN, ..Self::zeroed() }
    }

    #[inline(always)]
    fn key(&self) -> &Quarters {
        &self.quarters
    }

    #[inline(always)]
    fn hash(quarters: &Quarters) -> u64 {
        let [north, south] = bytemuck::cast(*quarters);
        mix(north, south, SALT)
    }
}

const SALT: u64 = 0x9e37_79b9_7f4a_7c15;

/// The smallest square, and the only one that holds cells. One that is all zeros is empty.
pub trait Leaf: Item<Key = Self> + Send {
    /// 4 or 5.
    const LEVEL: u32;
    /// That of the smallest root: a branch whose quarters are leaves.
    const BASE_LEVEL: u32 = Self::LEVEL + 1;
    const SIDE: usize = 1 << Self::LEVEL;

    /// The binary digits of a state that it has room for.
    const PLANES: usize;

    /// A rule, made ready to step these leaves.
    type Kernel: Send;

    fn kernel(rule: &Rule, instructions: InstructionSet) -> Self::Kernel;

    /// Gives `take` the middle of each four leaves after at most `SIDE / 2` generations, of which the first is odd
    /// or even.
    fn advance<'a>(
        kernel: &Self::Kernel,
        squares: impl Iterator<Item = [&'a Self; 4]>,
        generations: u32,
        odd: bool,
        take: impl FnMut(Self),
    );

    /// A digit of the states in a row, with column x at bit x.
    fn digits(&self, plane: usize, y: usize) -> u32;

    /// Bits past the end of the row are dropped.
    fn set_digits(&mut self, plane: usize, y: usize, digits: u32);

    /// The cells of a row that are not in state 0.
    #[inline(always)]
    fn row(&self, y: usize) -> u32 {
        (0..Self::PLANES).fold(0, |any, plane| any | self.digits(plane, y))
    }

    fn population(&self) -> u32 {
        (0..Self::SIDE).map(|y| self.row(y).count_ones()).sum()
    }

    /// Takes the cells in `shared` from a grid for each digit. The leaf's top-left cell is at `(left, top)`.
    fn write(&mut self, (left, top): (i64, i64), shared: Rect, digits: &[impl Borrow<Grid>]) {
        let replaced = (low_bits(shared.width) << (shared.x - left)) as u32;
        for (plane, digit) in digits.iter().map(Borrow::borrow).enumerate() {
            for y in shared.y..shared.bottom() {
                let row = (y - top) as usize;
                let new = bits_at(digit.row(y), left - digit.area().x) as u32;
                self.set_digits(plane, row, self.digits(plane, row) & !replaced | new);
            }
        }
    }

    /// The reverse, into grids that are empty there.
    fn paint(&self, (left, top): (i64, i64), shared: Rect, digits: &mut [Grid]) {
        for (plane, digit) in digits.iter_mut().enumerate() {
            let column = shared.x.abs_diff(digit.area().x) as usize;
            for y in shared.y..shared.bottom() {
                let cells = u64::from(self.digits(plane, (y - top) as usize)) >> (shared.x - left);
                let placed = u128::from(cells & low_bits(shared.width)) << (column % 64);
                for (word, bits) in digit.row_mut(y)[column / 64..].iter_mut().zip([placed, placed >> 64]) {
                    *word |= bits as u64;
                }
            }
        }
    }
}

/// The hash of a leaf's bytes.
#[inline(always)]
pub(super) fn hash_of(pairs: &[[u64; 2]]) -> u64 {
    let mut sum = 0u64;
    for (place, &[a, b]) in (1..).zip(pairs) {
        sum = sum.wrapping_add(mix(a, b, SALT.wrapping_pow(place)));
    }
    mix(sum, 0, SALT)
}
