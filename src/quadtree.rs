//! Cells as a tree of shared squares: what a macrocell file holds, and what HashLife loads and saves.

use crate::cells::CellSource;
use crate::error::{Error, Result};

/// An index into [`Quadtree::nodes`].
pub(crate) type NodeId = u32;

/// The empty square, of any level.
pub(crate) const EMPTY: NodeId = 0;

/// A square `2^level` cells wide.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Node {
    /// Level 3: the cell at `(x, y)` from the corner is bit `8 * y + x`.
    Leaf(u64),
    /// North-west, north-east, south-west and south-east, each one level lower or `EMPTY`.
    Branch { level: u8, children: [NodeId; 4] },
}

/// A root of level k has its top-left corner at `(-2^(k-1), 1 - 2^(k-1))`, as in Golly.
#[derive(Clone, Debug)]
pub(crate) struct Quadtree {
    /// Children come before their parents. Entry 0 is `Leaf(0)` and stands for `EMPTY`.
    nodes: Vec<Node>,
    root: NodeId,
}

impl Quadtree {
    /// The tree whose root is the last of `nodes`, which start with `Leaf(0)`.
    pub fn from_nodes(nodes: Vec<Node>) -> Result<Self> {
        Ok(Self { root: nodes.len() as NodeId - 1, nodes })
    }

    /// Builds the tree of any cells.
    pub fn build(_cells: &(impl CellSource + ?Sized)) -> Result<Self> {
        Err(Error::input("building a quadtree is not supported"))
    }

    pub fn nodes(&self) -> &[Node] {
        &self.nodes
    }

    pub fn root(&self) -> NodeId {
        self.root
    }
}
