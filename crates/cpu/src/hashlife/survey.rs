//! Reading a tree. Each answer costs as much as the squares it shows, however large the pattern is.

use super::node::{Id, Leaf};
use super::store::{Root, Store};
use crate::cells::grid::{Grid, low_bits};
use crate::cells::quadtree::ORIGIN;
use crate::error::Result;
use crate::memory;
use crate::space::Rect;

/// A square in its place.
#[derive(Clone, Copy)]
pub(super) struct Square {
    pub id: Id,
    pub level: u32,
    pub x: i64,
    pub y: i64,
}

impl Square {
    /// The root must be of level 63 at most.
    pub fn of(root: Root) -> Self {
        let half = 1 << (root.level - 1);
        Self { id: root.id, level: root.level, x: ORIGIN.0 - half, y: ORIGIN.1 - half }
    }

    pub fn area(self) -> Rect {
        Rect::new(self.x, self.y, 1 << self.level, 1 << self.level)
    }

    /// The blocks of a picture that it lies in.
    #[inline(always)]
    pub fn blocks(self, level: u32) -> Rect {
        let shift = level.min(63);
        let across = 1 << self.level.saturating_sub(level);
        Rect::new((self.x - ORIGIN.0) >> shift, (self.y - ORIGIN.1) >> shift, across, across)
    }

    #[inline(always)]
    pub fn quarters(self, store: &Store<impl Leaf>) -> [Self; 4] {
        let ids = store.quarters(self.id);
        let level = self.level - 1;
        std::array::from_fn(|corner| {
            let column = corner as i64 % 2;
            let row = corner as i64 / 2;
            Self { id: ids[corner], level, x: self.x + (column << level), y: self.y + (row << level) }
        })
    }
}

impl<L: Leaf> Store<L> {
    pub fn population(&mut self, id: Id) -> u128 {
        if id.is_leaf() {
            return self.leaf(id).population().into();
        }
        let branch = *self.branches.get(id.branch_number());
        match branch.population {
            0 if id != Id::EMPTY => {}
            u32::MAX => {
                if let Some(&population) = self.large_populations.get(&id) {
                    return population;
                }
            }
            population => return population.into(),
        }
        let population = branch.quarters.into_iter().map(|quarter| self.population(quarter)).sum();
        let recorded = u32::try_from(population).unwrap_or(u32::MAX);
        self.branches.get_mut(id.branch_number()).population = recorded;
        if recorded == u32::MAX {
            self.large_populations.insert(id, population);
        }
        population
    }

    pub fn bounding_box(&self, root: Root) -> Option<Rect> {
        let columns = |leaf: &L| (0..L::SIDE).fold(0, |all, y| all | leaf.row(y));
        let unused = 32 - L::SIDE as u32;
        let rows = |leaf: &L| (0..L::SIDE).map(|y| u32::from(leaf.row(y) != 0) << y).sum::<u32>();
        let left = self.gap(root, [0, 2], |leaf| columns(leaf).trailing_zeros())?;
        let right = self.gap(root, [1, 3], |leaf| columns(leaf).leading_zeros() - unused)?;
        let top = self.gap(root, [0, 1], |leaf| rows(leaf).trailing_zeros())?;
        let bottom = self.gap(root, [2, 3], |leaf| rows(leaf).leading_zeros() - unused)?;
        let all = Square::of(root).area();
        Some(Rect::between(all.x + left, all.y + top, all.right() - right, all.bottom() - bottom))
    }

    /// The dead space along the side where the `near` quarters lie. It is found a level at a time,
    /// among the distinct squares that are nearest to that side.
    fn gap(&self, root: Root, near: [usize; 2], in_leaf: impl Fn(&L) -> u32) -> Option<i64> {
        let mut front = vec![root.id];
        let mut gap = 0;
        for level in (L::LEVEL..root.level).rev() {
            let occupied = |corners: [usize; 2]| -> Vec<Id> {
                let quarters = front.iter().flat_map(|&id| corners.map(|corner| self.quarters(id)[corner]));
                quarters.filter(|&id| id != Id::EMPTY).collect()
            };
            let mut next = occupied(near);
            if next.is_empty() {
                next = occupied(near.map(|corner| 3 - corner));
                gap += 1 << level;
            }
            next.sort_unstable();
            next.dedup();
            front = next;
        }
        front.iter().map(|&id| gap + i64::from(in_leaf(self.leaf(id)))).min()
    }

    /// What a square has in `area`, as a grid for each of so many digits.
    pub fn painted(&self, square: Square, area: Rect, digits: usize) -> Result<Vec<Grid>> {
        let mut digits: Vec<_> = (0..digits).map(|_| Grid::new(area)).collect::<Result<_>>()?;
        self.paint(square, &mut digits);
        Ok(digits)
    }

    fn paint(&self, square: Square, grid: &mut [Grid]) {
        let area = grid[0].area();
        let Some(shared) = square.area().intersection(area).filter(|_| square.id != Id::EMPTY) else {
            return;
        };
        if square.level > L::LEVEL {
            return square.quarters(self).into_iter().for_each(|quarter| self.paint(quarter, grid));
        }
        self.leaf(square.id).paint((square.x, square.y), shared, grid);
    }

    /// See `CellSource::densities`.
    pub fn densities(&mut self, root: Root, level: u32, blocks: Rect) -> Result<Vec<f32>> {
        let cell_share = 0.25f64.powi(level as i32);
        let mut picture = Picture { level, blocks, cell_share, shares: memory::zeroed(blocks.cells())? };
        // Unlike the root, its quarters never straddle a block that is larger than they are.
        Square::of(root).quarters(self).into_iter().for_each(|quarter| picture.add(self, quarter));
        Ok(picture.shares)
    }
}

struct Picture {
    level: u32,
    blocks: Rect,
    cell_share: f64,
    shares: Vec<f32>,
}

impl Picture {
    fn add<L: Leaf>(&mut self, store: &mut Store<L>, square: Square) {
        if square.id == Id::EMPTY {
            return;
        }
        let covered = square.blocks(self.level);
        let Some(shown) = covered.intersection(self.blocks) else { return };
        if covered.width == 1 {
            let population = store.population(square.id);
            // Converting from `u128` is slow.
            self.set(
                shown.x,
                shown.y,
                u32::try_from(population).map_or_else(|_| population as f64, f64::from),
            );
        } else if square.level > L::LEVEL {
            square.quarters(store).into_iter().for_each(|quarter| self.add(store, quarter));
        } else {
            self.add_leaf(store.leaf(square.id), covered, shown);
        }
    }

    fn add_leaf(&mut self, leaf: &impl Leaf, covered: Rect, shown: Rect) {
        let side = 1 << self.level;
        for y in shown.y..shown.bottom() {
            let first_row = (y - covered.y) as usize * side;
            let rows = || (first_row..first_row + side).map(|row| leaf.row(row));
            let mut occupied = rows().fold(0, |all, row| all | row);
            while occupied != 0 {
                let block = occupied.trailing_zeros() >> self.level;
                let mask = (low_bits(side as u64) as u32) << (block << self.level);
                let x = covered.x + i64::from(block);
                if shown.contains(x, y) {
                    self.set(x, y, rows().map(|row| (row & mask).count_ones()).sum::<u32>().into());
                }
                occupied &= !mask;
            }
        }
    }

    fn set(&mut self, x: i64, y: i64, population: f64) {
        let place = y.abs_diff(self.blocks.y) * self.blocks.width + x.abs_diff(self.blocks.x);
        self.shares[place as usize] = (population * self.cell_share) as f32;
    }
}
