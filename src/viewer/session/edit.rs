//! One change to some cells, kept as the cells that it replaced.

use super::clip::{Clip, suits_a_tree};
use super::command::{Event, Outbox};
use super::current::CurrentWorld;
use super::region::{self, Blend, Cell};
use super::state::{Epoch, Origin};
use crate::cells::grid::Grid;
use crate::cells::orient::read_piece;
use crate::cells::quadtree::Quadtree;
use crate::error::Result;
use crate::space::{Piece, Rect};

enum Patch {
    /// A part of the grid itself, never of a copy beyond a join.
    Part(Grid),
    Whole(Quadtree),
}

pub(super) struct Edit {
    /// They may overlap, so they are put back from last to first.
    patches: Vec<Patch>,
    epoch: Epoch,
    /// The selection to go to and the one to leave, if the edit moved it.
    pub selections: Option<[Rect; 2]>,
    pub carried: Option<Box<Carried>>,
    /// The one that it replaced, if it brought notes.
    pub origin: Option<Box<Origin>>,
}

/// Selected cells that have just been moved or turned. If they go on from there, they take nothing else along.
#[derive(Clone)]
pub(super) struct Carried {
    pub cells: Clip,
    /// What their box held before they came.
    pub beneath: Clip,
}

impl Edit {
    pub fn begin(current: &CurrentWorld) -> Self {
        Self {
            patches: Vec::new(),
            epoch: current.state().epoch,
            selections: None,
            carried: None,
            origin: None,
        }
    }

    /// Makes a change whole or not at all.
    pub fn make(
        current: &mut CurrentWorld,
        change: impl FnOnce(&mut Self, &mut CurrentWorld) -> Result<()>,
    ) -> Result<Self> {
        let mut edit = Self::begin(current);
        match change(&mut edit, current) {
            Ok(()) => Ok(edit),
            Err(error) => edit.exchange_cells(current).and(Err(error)),
        }
    }

    pub fn is_empty(&self) -> bool {
        self.patches.is_empty() && self.carried.is_none()
    }

    pub fn memory(&self) -> u64 {
        let bytes = |patch: &Patch| match patch {
            Patch::Part(grid) => grid.bytes(),
            Patch::Whole(tree) => tree.bytes(),
        };
        let carried = self.carried.as_ref().map_or(0, |it| it.cells.bytes() + it.beneath.bytes());
        (carried + self.patches.iter().map(|patch| size_of::<Patch>() + bytes(patch)).sum::<usize>()) as u64
    }

    /// Kills the cells of an area, which may cross joins.
    pub fn clear(&mut self, current: &mut CurrentWorld, area: Rect) -> Result<()> {
        self.lay(current, &Clip::empty(area)?, Blend::Copy)
    }

    /// As `stamp`, where the cells are.
    pub fn lay(&mut self, current: &mut CurrentWorld, cells: &Clip, blend: Blend) -> Result<()> {
        let Rect { x, y, .. } = cells.area();
        self.stamp(current, cells, (x, y), blend)
    }

    /// Lays `cells` on the world with their top-left corner at the cell given. They may cross joins.
    pub fn stamp(
        &mut self,
        current: &mut CurrentWorld,
        cells: &Clip,
        (x, y): Cell,
        blend: Blend,
    ) -> Result<()> {
        let own = cells.area();
        let area = Rect { x, y, ..own };
        let surface = current.world().surface();
        region::check(surface, area)?;
        // Each takes a part of the clip to its place on the grid.
        let pieces = surface.pieces(area).map(|piece| {
            let shown =
                Rect { x: own.x + (piece.shown.x - x), y: own.y + (piece.shown.y - y), ..piece.shown };
            Piece { shown, ..piece }
        });
        match cells {
            Clip::Sparse(tree, _) if is_edited_as_a_tree(current, area)? => {
                self.stamp_tree(current, tree, pieces, blend)
            }
            _ => self.stamp_grid(current, &*cells.packed()?, pieces, blend),
        }
    }

    /// One piece after another, so that where two cover the same cell the second sees the first.
    fn stamp_grid(
        &mut self,
        current: &mut CurrentWorld,
        cells: &Grid,
        pieces: impl Iterator<Item = Piece>,
        blend: Blend,
    ) -> Result<()> {
        for piece in pieces {
            let before = current.world().cells().read(piece.source)?;
            let after = blend.of_grids(&before, read_piece(cells, piece.inverse())?)?;
            if after != before {
                current.overwrite(&before, &after)?;
                self.add(Patch::Part(before), current);
            }
        }
        Ok(())
    }

    fn stamp_tree(
        &mut self,
        current: &mut CurrentWorld,
        cells: &Quadtree,
        pieces: impl Iterator<Item = Piece>,
        blend: Blend,
    ) -> Result<()> {
        let before = current.world().cells().to_tree()?.into_owned();
        let mut after = before.clone();
        for piece in pieces {
            after = after.combined(&cells.carried([piece])?, piece.source, blend.logic())?;
        }
        if !after.is_same_as(&before)? {
            current.overwrite_all(&after)?;
            self.add(Patch::Whole(before), current);
        }
        Ok(())
    }

    fn add(&mut self, patch: Patch, current: &mut CurrentWorld) {
        let epoch = current.new_epoch();
        current.enter_epoch(epoch);
        self.patches.push(patch);
    }

    /// Swaps its cells and its selection with the world's, which turns an undo into a redo or back.
    pub fn exchange(&mut self, current: &mut CurrentWorld, outbox: &mut Outbox) -> Result<()> {
        self.exchange_cells(current)?;
        self.origin.iter_mut().for_each(|origin| current.swap_origin(origin));
        if let Some(selections) = &mut self.selections {
            outbox.push(Event::Selected(Some(selections[0])));
            selections.reverse();
        }
        Ok(())
    }

    pub fn exchange_cells(&mut self, current: &mut CurrentWorld) -> Result<()> {
        for patch in self.patches.iter_mut().rev() {
            match patch {
                Patch::Part(grid) => {
                    let replaced = current.world().cells().read(grid.area())?;
                    current.overwrite(&replaced, grid)?;
                    *grid = replaced;
                }
                Patch::Whole(tree) => {
                    let replaced = current.world().cells().to_tree()?.into_owned();
                    current.overwrite_all(tree)?;
                    *tree = replaced;
                }
            }
        }
        self.patches.reverse();
        self.epoch = current.enter_epoch(self.epoch);
        Ok(())
    }
}

fn is_edited_as_a_tree(current: &mut CurrentWorld, area: Rect) -> Result<bool> {
    let extent = current.extent()?;
    Ok(suits_a_tree(current.world().cells(), extent, area))
}
