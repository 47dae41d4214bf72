//! Cells as a tree of shared squares: what a macrocell file holds, and what HashLife loads and saves.

mod build;
mod digit_trees;
mod editing;
mod forest;
mod reading;

pub use digit_trees::{DigitTrees, Squares};
pub use forest::Logic;

use crate::cells::grid::Run;
use crate::error::{Error, Result};
use crate::memory::{self, push};
use crate::space::{Rect, Surface};

/// An index into [`Quadtree::nodes`].
pub type NodeId = u32;

/// The empty square, of any level.
pub const EMPTY: NodeId = 0;

pub const LEAF_LEVEL: u8 = 3;

/// Where the corners of squares lie, give or take multiples of their width.
pub const ORIGIN: (i64, i64) = (0, 1);

/// A root of this level covers every coordinate.
const TOP_LEVEL: u8 = 63;

/// A square `2^level` cells wide.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[cfg_attr(target_family = "wasm", derive(serde::Deserialize, serde::Serialize))]
pub enum Node {
    /// Level 3: the cell at `(x, y)` from the corner is bit `8 * y + x`.
    Leaf(u64),
    /// North-west, north-east, south-west and south-east, each one level lower or `EMPTY`.
    Branch { level: u8, children: [NodeId; 4] },
}

impl Node {
    pub fn level(self) -> u8 {
        match self {
            Self::Leaf(_) => LEAF_LEVEL,
            Self::Branch { level, .. } => level,
        }
    }

    fn is_empty(self) -> bool {
        matches!(self, Self::Leaf(0) | Self::Branch { children: [EMPTY, EMPTY, EMPTY, EMPTY], .. })
    }

    fn children(self) -> [NodeId; 4] {
        match self {
            Self::Leaf(_) => [EMPTY; 4],
            Self::Branch { children, .. } => children,
        }
    }

    fn map_children(self, map: impl Fn(NodeId) -> NodeId) -> Self {
        match self {
            Self::Leaf(_) => self,
            Self::Branch { level, children } => Self::Branch { level, children: children.map(map) },
        }
    }
}

/// A root of level k has its top-left corner at `(-2^(k-1), 1 - 2^(k-1))`, as in Golly.
///
/// The root is `EMPTY`, or the smallest branch that holds the cells. Every other node but `EMPTY` is
/// part of it and has a live cell.
#[derive(Clone, Debug)]
#[cfg_attr(target_family = "wasm", derive(serde::Deserialize, serde::Serialize))]
pub struct Quadtree {
    /// Children come before their parents. Entry 0 is `Leaf(0)` and stands for `EMPTY`.
    nodes: Vec<Node>,
    populations: Vec<u128>,
    bounding_box: Option<Rect>,
}

impl Quadtree {
    /// Refuses cells that would lose their states in one tree. `Layers` of trees can hold them.
    pub fn check_states(states: u16) -> Result<()> {
        if states > 2 { Err(Error::input("one tree cannot hold more than two states")) } else { Ok(()) }
    }

    /// The tree whose root is the last of `nodes`, which start with `Leaf(0)`. Nodes are renumbered.
    /// The root may be of any level, so long as its live cells are within the coordinate limit.
    pub fn from_nodes(mut nodes: Vec<Node>) -> Result<Self> {
        if nodes.first() != Some(&Node::Leaf(0)) || nodes.len() > NodeId::MAX as usize - 5 {
            return Err(Error::input("a tree starts with the empty node and has fewer than 2^32 nodes"));
        }
        for id in 1..nodes.len() {
            let earlier = &nodes[..id];
            let node = nodes[id];
            if let Node::Branch { level, children } = node {
                if level <= LEAF_LEVEL {
                    return Err(Error::input(format_args!("node {id} is a branch no larger than a leaf")));
                }
                check_children(level, children, earlier.len(), |child| earlier[child].level())?;
            }
            nodes[id] =
                node.map_children(|child| if earlier[child as usize].is_empty() { EMPTY } else { child });
        }
        fit_root(&mut nodes)?;
        drop_unused(&mut nodes)?;

        let mut populations: Vec<u128> = memory::zeroed(nodes.len() as u128)?;
        for (id, node) in nodes.iter().enumerate() {
            populations[id] = match node {
                Node::Leaf(cells) => cells.count_ones().into(),
                Node::Branch { children, .. } => {
                    children.iter().map(|&child| populations[child as usize]).sum()
                }
            };
        }
        let bounding_box = bounding_box(&nodes)?;
        if bounding_box.is_some_and(|live| !Surface::UNBOUNDED.area.encloses(live)) {
            return Err(past_the_limit());
        }
        Ok(Self { nodes, populations, bounding_box })
    }

    pub fn nodes(&self) -> &[Node] {
        &self.nodes
    }

    pub fn root(&self) -> NodeId {
        self.nodes.len() as NodeId - 1
    }
}

/// Checks a branch that follows `defined` nodes, whose levels `level_of` gives.
pub(crate) fn check_children(
    level: u8,
    children: [NodeId; 4],
    defined: usize,
    level_of: impl Fn(usize) -> u8,
) -> Result<()> {
    for child in children.into_iter().filter(|&child| child != EMPTY).map(|child| child as usize) {
        if child >= defined {
            return Err(Error::input(format_args!(
                "node {defined} uses node {child}, which is not defined yet"
            )));
        }
        if Some(level_of(child)) != level.checked_sub(1) {
            return Err(Error::input(format_args!(
                "node {defined}, of level {level}, cannot hold node {child}, of level {}",
                level_of(child)
            )));
        }
    }
    Ok(())
}

pub fn past_the_limit() -> Error {
    Error::input("live cells lie past the coordinate limit of 2^62 - 1")
}

/// The runs among 64 cells from `(x, y)` rightwards, lowest bit first.
pub(crate) fn runs_in_word(x: i64, y: i64, mut cells: u64) -> impl Iterator<Item = Run> {
    std::iter::from_fn(move || {
        let start = cells.trailing_zeros();
        let length = cells.checked_shr(start)?.trailing_ones();
        cells &= u64::MAX.unbounded_shl(start + length);
        Some(Run { x: x + i64::from(start), y, length: length.into() })
    })
}

/// Where a root of this level lies.
pub(crate) fn root_area(level: u8) -> Rect {
    Rect::centred(1 << level, 1 << level).moved(0, 1)
}

/// Appends the smallest branch that has the same cells, in the same place, as the last node.
fn fit_root(nodes: &mut Vec<Node>) -> Result<()> {
    let mut root = nodes[nodes.len() - 1];
    if root.is_empty() {
        nodes.truncate(1);
        return Ok(());
    }
    if let Node::Leaf(cells) = root {
        // Each quarter moves to the corner of a new leaf that touches the origin.
        const QUARTER: u64 = 0x0f0f_0f0f;
        let mut children = [EMPTY; 4];
        for (child, corner) in children.iter_mut().zip([0, 4, 32, 36]) {
            let quarter = (cells >> corner & QUARTER) << (36 - corner);
            if quarter != 0 {
                *child = nodes.len() as NodeId;
                push(nodes, Node::Leaf(quarter))?;
            }
        }
        root = Node::Branch { level: LEAF_LEVEL + 1, children };
    }
    while root.level() > LEAF_LEVEL + 1 {
        let quarters = root.children().map(|child| nodes[child as usize].children());
        let centre = std::array::from_fn(|quarter| quarters[quarter][3 - quarter]);
        let occupied = |ids: &[NodeId]| ids.iter().filter(|&&id| id != EMPTY).count();
        if occupied(quarters.as_flattened()) > occupied(&centre) {
            break;
        }
        root = Node::Branch { level: root.level() - 1, children: centre };
    }
    if root.level() > TOP_LEVEL {
        return Err(past_the_limit());
    }
    push(nodes, root)
}

/// Removes the nodes that are no part of the last one.
fn drop_unused(nodes: &mut Vec<Node>) -> Result<()> {
    const USED: NodeId = NodeId::MAX;
    let mut new_ids: Vec<NodeId> = memory::zeroed(nodes.len() as u128)?;
    new_ids[nodes.len() - 1] = USED;
    for id in (1..nodes.len()).rev() {
        if new_ids[id] == USED {
            nodes[id].children().into_iter().for_each(|child| new_ids[child as usize] = USED);
        }
    }
    new_ids[0] = EMPTY;
    let mut kept = 1;
    for id in 1..nodes.len() {
        if new_ids[id] == USED {
            nodes[kept] = nodes[id].map_children(|child| new_ids[child as usize]);
            new_ids[id] = kept as NodeId;
            kept += 1;
        }
    }
    nodes.truncate(kept);
    Ok(())
}

/// Found in one pass over the nodes for each side.
fn bounding_box(nodes: &[Node]) -> Result<Option<Rect>> {
    let [_, .., root] = nodes else { return Ok(None) };
    let mut margins: Vec<u64> = memory::zeroed(nodes.len() as u128)?;
    // The dead lines along one side of the root, given those of a leaf and the children on that side.
    let mut margin = |of_leaf: fn(u64) -> u32, near: [usize; 2]| {
        for (id, node) in nodes.iter().enumerate().skip(1) {
            margins[id] = match *node {
                Node::Leaf(cells) => of_leaf(cells).into(),
                Node::Branch { level, children } => (0..4)
                    .filter(|&at| children[at] != EMPTY)
                    .map(|at| {
                        margins[children[at] as usize] + (u64::from(!near.contains(&at)) << (level - 1))
                    })
                    .fold(u64::MAX, u64::min),
            };
        }
        margins[nodes.len() - 1]
    };
    fn columns(cells: u64) -> u8 {
        cells.to_le_bytes().into_iter().fold(0, |columns, row| columns | row)
    }
    let left = margin(|cells| columns(cells).trailing_zeros(), [0, 2]);
    let right = margin(|cells| columns(cells).leading_zeros(), [1, 3]);
    let top = margin(|cells| cells.trailing_zeros() / 8, [0, 1]);
    let bottom = margin(|cells| cells.leading_zeros() / 8, [2, 3]);
    let Rect { x, y, width, height } = root_area(root.level());
    Ok(Some(Rect::new(x + left as i64, y + top as i64, width - left - right, height - top - bottom)))
}

#[cfg(test)]
mod tests;
