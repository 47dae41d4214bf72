//! A picture of a tree with many states. It costs as much as the distinct squares in view.

use super::node::{Id, Leaf};
use super::store::{Root, Store};
use super::survey::Square;
use crate::cells::Sums;
use crate::error::Result;
use crate::memory;
use crate::space::Rect;
use bytemuck::Zeroable;
use std::collections::HashMap;

impl<L: Leaf> Store<L> {
    /// See `Drawable::sums`.
    pub fn sums(&self, root: Root, level: u32, blocks: Rect, values: &[Sums; 256]) -> Result<Vec<Sums>> {
        let sums = memory::zeroed(blocks.cells())?;
        let mut picture = Picture { store: self, level, blocks, values, sums, totals: HashMap::new() };
        Square::of(root).quarters(self).into_iter().try_for_each(|quarter| picture.add(quarter))?;
        Ok(picture.sums)
    }
}

struct Picture<'a, L: Leaf> {
    store: &'a Store<L>,
    level: u32,
    blocks: Rect,
    values: &'a [Sums; 256],
    sums: Vec<Sums>,
    /// Of whole squares.
    totals: HashMap<Id, Sums>,
}

impl<L: Leaf> Picture<'_, L> {
    fn add(&mut self, square: Square) -> Result<()> {
        let covered = square.blocks(self.level);
        if square.id == Id::EMPTY || covered.intersection(self.blocks).is_none() {
            return Ok(());
        }
        if covered.width == 1 {
            let total = self.total(square.id)?;
            self.add_to_block(covered.x, covered.y, total);
        } else if square.level > L::LEVEL {
            square.quarters(self.store).into_iter().try_for_each(|quarter| self.add(quarter))?;
        } else {
            for (x, y, state) in cells(self.store.leaf(square.id)) {
                self.add_to_block(
                    covered.x + (x >> self.level),
                    covered.y + (y >> self.level),
                    self.values[state],
                );
            }
        }
        Ok(())
    }

    fn add_to_block(&mut self, x: i64, y: i64, more: Sums) {
        if self.blocks.contains(x, y) {
            self.sums
                [(y.abs_diff(self.blocks.y) * self.blocks.width + x.abs_diff(self.blocks.x)) as usize] +=
                more;
        }
    }

    fn total(&mut self, id: Id) -> Result<Sums> {
        if let Some(&known) = self.totals.get(&id) {
            return Ok(known);
        }
        let mut total = Sums::zeroed();
        if id.is_leaf() {
            cells(self.store.leaf(id)).for_each(|(.., state)| total += self.values[state]);
        } else {
            for quarter in self.store.quarters(id).into_iter().filter(|&quarter| quarter != Id::EMPTY) {
                total += self.total(quarter)?;
            }
        }
        memory::insert(&mut self.totals, id, total)?;
        Ok(total)
    }
}

/// The column, the row and the state of each cell that is not in state 0.
fn cells<L: Leaf>(leaf: &L) -> impl Iterator<Item = (i64, i64, usize)> {
    (0..L::SIDE).flat_map(move |y| {
        let mut rest = leaf.row(y);
        std::iter::from_fn(move || {
            let x = (rest != 0).then(|| rest.trailing_zeros())?;
            rest &= rest - 1;
            let state = (0..L::PLANES).map(|plane| (leaf.digits(plane, y) >> x & 1) << plane).sum::<u32>();
            Some((x.into(), y as i64, state as usize))
        })
    })
}
