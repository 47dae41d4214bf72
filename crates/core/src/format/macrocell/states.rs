//! Writes the nodes of Golly's multi-state form, whose smallest have level 1 and list four states.

use crate::cells::CellSource;
use crate::cells::quadtree::{DigitTrees, EMPTY, LEAF_LEVEL, NodeId, Squares};
use crate::error::{Error, Result};
use crate::format::output::Output;
use crate::memory;
use crate::rule::states::MOST_DIGITS;
use std::collections::HashMap;

pub(super) fn write_nodes(cells: &dyn CellSource, most_nodes: usize, output: &mut Output) -> Result<()> {
    let trees = DigitTrees::of(cells, LEAF_LEVEL + 1)?;
    let mut writer = Writer {
        trees: &trees,
        most_nodes,
        written: HashMap::new(),
        small: HashMap::new(),
        count: 0,
        output,
    };
    writer.square(trees.root, trees.level).map(drop)
}

struct Writer<'a, 'b> {
    trees: &'a DigitTrees,
    most_nodes: usize,
    written: HashMap<Squares, NodeId>,
    /// The nodes that are smaller than a leaf of the trees, by their level and their children.
    small: HashMap<(u8, [NodeId; 4]), NodeId>,
    count: usize,
    output: &'a mut Output<'b>,
}

impl Writer<'_, '_> {
    fn square(&mut self, squares: Squares, level: u8) -> Result<NodeId> {
        if let Some(&known) = self.written.get(&squares) {
            return Ok(known);
        }
        if squares == [EMPTY; MOST_DIGITS] {
            return Ok(EMPTY);
        }
        let mut children = [EMPTY; 4];
        for (corner, child) in children.iter_mut().enumerate() {
            *child = match level {
                LEAF_LEVEL => self.part(self.trees.cells(squares), level - 1, first_bit(corner, level))?,
                _ => self.square(self.trees.quarter(squares, corner), level - 1)?,
            };
        }
        let id = self.write(level, children)?;
        memory::insert(&mut self.written, squares, id)?;
        Ok(id)
    }

    /// The square of a leaf whose top-left cell is at `bit`. At level 0 that is a state.
    fn part(&mut self, digits: [u64; MOST_DIGITS], level: u8, bit: usize) -> Result<NodeId> {
        if level == 0 {
            return Ok(digits.iter().rfold(0, |state, cells| 2 * state + (cells >> bit & 1) as NodeId));
        }
        let mut children = [EMPTY; 4];
        for (corner, child) in children.iter_mut().enumerate() {
            *child = self.part(digits, level - 1, bit + first_bit(corner, level))?;
        }
        if children == [EMPTY; 4] {
            return Ok(EMPTY);
        }
        if let Some(&known) = self.small.get(&(level, children)) {
            return Ok(known);
        }
        let id = self.write(level, children)?;
        memory::insert(&mut self.small, (level, children), id)?;
        Ok(id)
    }

    fn write(&mut self, level: u8, [nw, ne, sw, se]: [NodeId; 4]) -> Result<NodeId> {
        if self.count == self.most_nodes {
            return Err(Error::input("the tree is past the limit of 2^26 nodes: save the pattern as RLE"));
        }
        self.count += 1;
        writeln!(self.output, "{level} {nw} {ne} {sw} {se}")?;
        Ok(self.count as NodeId)
    }
}

/// Where a quarter of a square of `level` starts in a leaf, counted from where the square does.
fn first_bit(corner: usize, level: u8) -> usize {
    (corner % 2 + corner / 2 * 8) << (level - 1)
}
