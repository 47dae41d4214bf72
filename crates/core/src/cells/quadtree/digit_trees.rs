//! Cells with many states as a tree for each binary digit of a state, to be walked all at once.

use super::forest::Forest;
use super::{EMPTY, Node, NodeId, Quadtree, TOP_LEVEL};
use crate::error::Result;
use crate::rule::states::MOST_DIGITS;

/// The same square of each tree, lowest digit first. They have the same cells exactly if these are the same.
pub type Squares = [NodeId; MOST_DIGITS];

pub struct DigitTrees {
    forest: Forest,
    /// It is placed as the root of a `Quadtree` is.
    pub root: Squares,
    pub level: u8,
}

impl DigitTrees {
    /// Under the smallest root that has at least `least_level`, which is above that of a leaf.
    pub fn new<T: AsRef<Quadtree>>(trees: impl Iterator<Item = Result<T>>, least_level: u8) -> Result<Self> {
        let mut all = Self { forest: Forest::new(), root: [EMPTY; MOST_DIGITS], level: TOP_LEVEL };
        for (root, tree) in all.root.iter_mut().zip(trees) {
            *root = all.forest.plant(tree?.as_ref())?;
        }
        while all.level > least_level && all.has_an_empty_rim() {
            all.level -= 1;
            let middle = [0, 1, 2, 3].map(|corner| all.quarter(all.quarter(all.root, corner), 3 - corner));
            for (digit, root) in all.root.iter_mut().enumerate() {
                let children = middle.map(|squares| squares[digit]);
                *root = all.forest.intern(Node::Branch { level: all.level, children })?;
            }
        }
        Ok(all)
    }

    fn has_an_empty_rim(&self) -> bool {
        let mut rim = (0..16).map(|cell| (cell / 4, cell % 4)).filter(|(outer, inner)| outer + inner != 3);
        rim.all(|(outer, inner)| self.quarter(self.quarter(self.root, outer), inner) == [EMPTY; MOST_DIGITS])
    }

    /// `corner` goes from north-west to south-east.
    pub fn quarter(&self, squares: Squares, corner: usize) -> Squares {
        squares.map(|id| self.forest.node(id).children()[corner])
    }

    /// Those of leaves.
    pub fn cells(&self, squares: Squares) -> [u64; MOST_DIGITS] {
        squares.map(|id| self.forest.cells(id))
    }
}
