//! Cells into and out of a store: from a grid, and to and from a [`Quadtree`], whose leaves are 8x8.

use super::node::{Id, Leaf};
use super::store::{Interruption, Root, Store, Work};
use super::survey::Square;
use crate::cells::grid::Grid;
use crate::cells::quadtree::{self, DigitTrees, Node, NodeId, Quadtree, Squares};
use crate::error::Result;
use crate::memory;
use std::borrow::Borrow;
use std::collections::HashMap;

impl<L: Leaf> Store<L> {
    /// The pattern with a rectangle replaced, given a grid for each binary digit of a state.
    pub fn written(&mut self, mut root: Root, cells: &[impl Borrow<Grid>]) -> Work<Root> {
        let area = cells[0].borrow().area();
        if area.cells() == 0 {
            return Ok(root);
        }
        while !Square::of(root).area().encloses(area) {
            root = self.expanded(root, root.level + 1)?;
        }
        let id = self.written_square(Square::of(root), cells)?;
        self.trimmed(Root { id, ..root })
    }

    pub fn written_square(&mut self, square: Square, cells: &[impl Borrow<Grid>]) -> Work<Id> {
        let Some(shared) = square.area().intersection(cells[0].borrow().area()) else { return Ok(square.id) };
        if square.level > L::LEVEL {
            let mut quarters = [Id::EMPTY; 4];
            for (id, quarter) in quarters.iter_mut().zip(square.quarters(self)) {
                *id = self.written_square(quarter, cells)?;
            }
            return self.join(quarters);
        }
        let mut leaf = *self.leaf(square.id);
        leaf.write((square.x, square.y), shared, cells);
        self.add_leaf(&leaf)
    }

    /// The pattern of a tree whose root is of `BASE_LEVEL` or more.
    pub fn imported(&mut self, tree: &Quadtree) -> Work<Root> {
        let mut ids: Vec<Id> =
            memory::zeroed(tree.nodes().len() as u128).map_err(|_| Interruption::StoreFull)?;
        let mut root = Root::empty::<L>();
        for (number, &node) in tree.nodes().iter().enumerate() {
            let Node::Branch { level, children } = node else { continue };
            let level = u32::from(level);
            if level == L::LEVEL {
                let mut leaf = L::zeroed();
                draw(tree, number as NodeId, 0, 0, &mut leaf);
                ids[number] = self.add_leaf(&leaf)?;
            } else if level >= L::BASE_LEVEL {
                ids[number] = self.join(children.map(|child| ids[child as usize]))?;
                root = Root { id: ids[number], level };
            }
        }
        Ok(root)
    }

    /// The square of `level` that some trees have. `known` has those that are in the store already.
    pub fn merged(
        &mut self,
        trees: &DigitTrees,
        squares: Squares,
        level: u32,
        known: &mut HashMap<Squares, Id>,
    ) -> Work<Id> {
        if squares == Squares::default() {
            return Ok(Id::EMPTY);
        }
        if let Some(&id) = known.get(&squares) {
            return Ok(id);
        }
        let id = if level == L::LEVEL {
            let mut leaf = L::zeroed();
            draw_digits(trees, squares, level, 0, 0, &mut leaf);
            self.add_leaf(&leaf)?
        } else {
            let mut quarters = [Id::EMPTY; 4];
            for (corner, id) in quarters.iter_mut().enumerate() {
                *id = self.merged(trees, trees.quarter(squares, corner), level - 1, known)?;
            }
            self.join(quarters)?
        };
        memory::insert(known, squares, id).map_err(|_| Interruption::StoreFull)?;
        Ok(id)
    }

    /// The cells that have a digit set, or with `None` every cell that is not in state 0.
    pub fn exported(&self, root: Root, plane: Option<usize>) -> Result<Quadtree> {
        let mut export = Export {
            store: self,
            plane,
            nodes: vec![Node::Leaf(0)],
            squares: HashMap::new(),
            parts: HashMap::new(),
        };
        export.square(root.id, root.level)?;
        Quadtree::from_nodes(export.nodes)
    }
}

/// Adds a node's cells to a leaf, with their corner at `(x, y)`.
fn draw(tree: &Quadtree, id: NodeId, x: usize, y: usize, leaf: &mut impl Leaf) {
    match tree.nodes()[id as usize] {
        Node::Leaf(cells) => add_cells(cells, 0, x, y, leaf),
        Node::Branch { level, children } => {
            let half = 1 << (level - 1);
            for (corner, child) in children.into_iter().enumerate() {
                draw(tree, child, x + corner % 2 * half, y + corner / 2 * half, leaf);
            }
        }
    }
}

/// As `draw`.
fn draw_digits<L: Leaf>(trees: &DigitTrees, squares: Squares, level: u32, x: usize, y: usize, leaf: &mut L) {
    if level == quadtree::LEAF_LEVEL.into() {
        let digits = trees.cells(squares).into_iter().take(L::PLANES).enumerate();
        return digits.for_each(|(plane, cells)| add_cells(cells, plane, x, y, leaf));
    }
    let half = 1 << (level - 1);
    for corner in 0..4 {
        let quarter = trees.quarter(squares, corner);
        draw_digits(trees, quarter, level - 1, x + corner % 2 * half, y + corner / 2 * half, leaf);
    }
}

fn add_cells(cells: u64, plane: usize, x: usize, y: usize, leaf: &mut impl Leaf) {
    for (y, row) in (y..).zip(cells.to_le_bytes()) {
        leaf.set_digits(plane, y, leaf.digits(plane, y) | u32::from(row) << x);
    }
}

struct Export<'a, L: Leaf> {
    store: &'a Store<L>,
    plane: Option<usize>,
    nodes: Vec<Node>,
    squares: HashMap<Id, NodeId>,
    /// The pieces that leaves have been cut into, so that each is written once.
    parts: HashMap<Node, NodeId>,
}

impl<L: Leaf> Export<'_, L> {
    fn square(&mut self, id: Id, level: u32) -> Result<NodeId> {
        if id == Id::EMPTY {
            return Ok(quadtree::EMPTY);
        }
        if let Some(&known) = self.squares.get(&id) {
            return Ok(known);
        }
        let node = if level == L::LEVEL {
            self.part(self.store.leaf(id), L::LEVEL as u8, 0, 0)?
        } else {
            let mut children = [quadtree::EMPTY; 4];
            for (child, quarter) in children.iter_mut().zip(self.store.quarters(id)) {
                *child = self.square(quarter, level - 1)?;
            }
            match children {
                [0, 0, 0, 0] => quadtree::EMPTY,
                _ => self.push(Node::Branch { level: level as u8, children })?,
            }
        };
        memory::insert(&mut self.squares, id, node)?;
        Ok(node)
    }

    /// The node for the square of `level` at `(x, y)` in a leaf.
    fn part(&mut self, leaf: &L, level: u8, x: usize, y: usize) -> Result<NodeId> {
        let node = if level == quadtree::LEAF_LEVEL {
            let row = |y| self.plane.map_or_else(|| leaf.row(y), |plane| leaf.digits(plane, y));
            Node::Leaf(u64::from_le_bytes(std::array::from_fn(|index| (row(y + index) >> x) as u8)))
        } else {
            let half = 1 << (level - 1);
            let mut children = [quadtree::EMPTY; 4];
            for (corner, child) in children.iter_mut().enumerate() {
                *child = self.part(leaf, level - 1, x + corner % 2 * half, y + corner / 2 * half)?;
            }
            Node::Branch { level, children }
        };
        if matches!(node, Node::Leaf(0) | Node::Branch { children: [0, 0, 0, 0], .. }) {
            return Ok(quadtree::EMPTY);
        }
        if let Some(&known) = self.parts.get(&node) {
            return Ok(known);
        }
        let id = self.push(node)?;
        memory::insert(&mut self.parts, node, id)?;
        Ok(id)
    }

    fn push(&mut self, node: Node) -> Result<NodeId> {
        memory::push(&mut self.nodes, node)?;
        Ok((self.nodes.len() - 1) as NodeId)
    }
}
