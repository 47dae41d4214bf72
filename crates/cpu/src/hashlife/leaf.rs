//! The leaf for two states.

use super::kernel::LeafStepper;
use super::node::{Leaf, hash_of};
use super::table::Item;
use crate::rule::Rule;
use crate::simd::InstructionSet;
use bytemuck::{Pod, Zeroable};

/// 32x32 cells. Column x of a row is bit x, and row y is at `[y % 8][y / 8]`, as the kernel wants it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Pod, Zeroable)]
#[repr(C, align(64))]
pub struct BitLeaf(pub(super) [[u32; 4]; 8]);

impl Leaf for BitLeaf {
    const LEVEL: u32 = 5;
    const PLANES: usize = 1;
    type Kernel = LeafStepper;

    fn kernel(rule: &Rule, instructions: InstructionSet) -> LeafStepper {
        LeafStepper::new(rule, instructions)
    }

    #[inline(always)]
    fn advance<'a>(
        kernel: &LeafStepper,
        squares: impl Iterator<Item = [&'a Self; 4]>,
        generations: u32,
        odd: bool,
        mut take: impl FnMut(Self),
    ) {
        for [nw, ne, sw, se] in squares {
            let mut middle = Self::zeroed();
            kernel.advance([&nw.0, &ne.0, &sw.0, &se.0], generations, odd, &mut middle.0);
            take(middle);
        }
    }

    #[inline(always)]
    fn digits(&self, _: usize, y: usize) -> u32 {
        self.0[y % 8][y / 8]
    }

    #[inline(always)]
    fn set_digits(&mut self, _: usize, y: usize, digits: u32) {
        self.0[y % 8][y / 8] = digits;
    }

    #[inline]
    fn population(&self) -> u32 {
        self.0.as_flattened().iter().map(|row| row.count_ones()).sum()
    }
}

impl Item for BitLeaf {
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
        hash_of(bytemuck::cast_ref::<_, [[u64; 2]; 8]>(leaf))
    }
}
