//! A rule table as a decision diagram, from which every engine but the reference gets its kernel.
//!
//! There is a *level* for each cell of the neighbourhood. A node has a child in the next level for each state of
//! that cell, and the children of the last level are next states.
//!
//! Where a table binds variables with many values, one pass over the cells would need too many nodes. The diagram
//! then has several *parts*, each for some of the lines, and goes through the cells once for each.

mod builder;
mod look_up;

pub(super) use builder::{Builder, MOST_PARTS, NO_MATCH, Node, StateSet, too_large};
pub use look_up::LookUp;

use crate::space::LinearMap;

/// A cell of a 3x3 block, counted row by row from the north-west.
pub type Place = usize;

pub const NORTH_WEST: Place = 0;
pub const NORTH: Place = 1;
pub const NORTH_EAST: Place = 2;
pub const WEST: Place = 3;
pub const CENTRE: Place = 4;
pub const EAST: Place = 5;
pub const SOUTH_WEST: Place = 6;
pub const SOUTH: Place = 7;
pub const SOUTH_EAST: Place = 8;

/// The root is node 0 of the first level.
pub struct Diagram {
    states: usize,
    cells: usize,
    levels: Vec<Level>,
}

pub struct Level {
    pub place: Place,
    /// Those of each node in turn.
    children: Vec<u32>,
}

impl Diagram {
    pub fn states(&self) -> usize {
        self.states
    }

    /// Those of the neighbourhood, with the centre.
    pub fn cells(&self) -> usize {
        self.cells
    }

    pub fn levels(&self) -> &[Level] {
        &self.levels
    }

    /// The children of each node of a level.
    pub fn nodes<'a>(&self, level: &'a Level) -> std::slice::ChunksExact<'a, u32> {
        level.children.chunks_exact(self.states)
    }

    /// `block` is row by row, and has only states that the rule has.
    #[inline]
    pub fn next(&self, block: [u8; 9]) -> u8 {
        let child = |node: u32, level: &Level| {
            level.children[node as usize * self.states + usize::from(block[level.place])]
        };
        self.levels.iter().fold(0, child) as u8
    }

    /// Whether the cell of a level can tell these two states apart.
    pub fn tells_apart(&self, level: &Level, states: [usize; 2]) -> bool {
        self.nodes(level).any(|children| children[states[0]] != children[states[1]])
    }

    /// A cell that the map takes out of the block must make no difference.
    pub(super) fn is_unchanged_by(&self, map: LinearMap) -> bool {
        self.fingerprint(|x, y| (x, y)) == self.fingerprint(|x, y| map.apply(x, y))
    }

    /// The rule as a polynomial with a variable for each state of each cell, evaluated at a random point. It does not
    /// depend on the order of the levels, and two rules that differ agree with a chance of 2^-57.
    fn fingerprint(&self, moved: impl Fn(i64, i64) -> (i64, i64)) -> u64 {
        const PRIME: u64 = (1 << 61) - 1;
        let random = |key: (i64, i64, usize)| {
            use std::hash::{BuildHasher, BuildHasherDefault, DefaultHasher};
            BuildHasherDefault::<DefaultHasher>::default().hash_one(key) % PRIME
        };
        let mut values: Vec<u64> = (0..self.states).map(|state| random((9, 9, state))).collect();
        for level in self.levels.iter().rev() {
            let (x, y) = moved(level.place as i64 % 3 - 1, level.place as i64 / 3 - 1);
            // A cell's weights add up to 1, so that one which makes no difference drops out.
            let mut weights: Vec<u64> = (1..self.states).map(|state| random((x, y, state))).collect();
            weights.insert(0, weights.iter().fold(1, |rest, weight| (rest + PRIME - weight) % PRIME));
            let value = |children: &[u32]| {
                children.iter().zip(&weights).fold(0, |sum, (&child, &weight)| {
                    let term = u128::from(values[child as usize]) * u128::from(weight);
                    ((term + u128::from(sum)) % u128::from(PRIME)) as u64
                })
            };
            values = self.nodes(level).map(value).collect();
        }
        values[0]
    }
}
