//! One change to some cells, kept as the cells that it replaced.

use super::command::{Event, Outbox};
use super::present::Present;
use super::region;
use super::state::Epoch;
use crate::cells::grid::Grid;
use crate::cells::orient::read_piece;
use crate::error::Result;
use crate::space::{Piece, Rect};

/// How given cells combine with those that are there already.
#[derive(Clone, Copy)]
pub(super) enum Blend {
    Replace,
    /// The live ones given are put in, each in its state.
    Add,
    /// The live ones given die.
    Remove,
}

pub(super) struct Edit {
    /// Parts of the grid itself, never of a copy beyond a join. They may overlap, so they are put back from
    /// last to first.
    patches: Vec<Grid>,
    epoch: Epoch,
    /// The selection to go to and the one to leave, if the edit moved it.
    pub selections: Option<[Rect; 2]>,
}

impl Edit {
    pub fn begin(present: &Present) -> Self {
        Self { patches: Vec::new(), epoch: present.state().epoch, selections: None }
    }

    /// Makes a change whole or not at all.
    pub fn make(
        present: &mut Present,
        change: impl FnOnce(&mut Self, &mut Present) -> Result<()>,
    ) -> Result<Self> {
        let mut edit = Self::begin(present);
        match change(&mut edit, present) {
            Ok(()) => Ok(edit),
            Err(error) => edit.exchange_cells(present).and(Err(error)),
        }
    }

    pub fn is_empty(&self) -> bool {
        self.patches.is_empty()
    }

    pub fn memory(&self) -> u64 {
        self.patches.iter().map(|patch| (size_of::<Grid>() + patch.bytes()) as u64).sum()
    }

    /// Kills the cells of an area, which may cross joins.
    pub fn clear(&mut self, present: &mut Present, area: Rect) -> Result<()> {
        self.modify(present, area, |piece, _| Grid::new(piece.source))
    }

    /// Lays `cells` on the world with their top-left corner where that of `area` is. They may cross joins.
    pub fn stamp(&mut self, present: &mut Present, area: Rect, cells: &Grid, blend: Blend) -> Result<()> {
        let own = cells.area();
        self.modify(present, area, |piece, before| {
            let offset = (piece.shown.x - area.x, piece.shown.y - area.y);
            let shown = Rect::new(own.x + offset.0, own.y + offset.1, piece.shown.width, piece.shown.height);
            let given = read_piece(cells, Piece { shown, ..piece }.inverse())?;
            let mut after = before.clone();
            match blend {
                Blend::Replace => after = given,
                Blend::Add => after.overlay(&given)?,
                Blend::Remove => after.erase(&given),
            }
            Ok(after)
        })
    }

    /// Changes one piece after another, so that where two cover the same cell the second sees the first.
    fn modify(
        &mut self,
        present: &mut Present,
        area: Rect,
        changed: impl Fn(Piece, &Grid) -> Result<Grid>,
    ) -> Result<()> {
        let surface = present.world().surface();
        region::check(surface, area)?;
        for piece in surface.pieces(area) {
            let before = present.world().read(piece.source)?;
            let after = changed(piece, &before)?;
            if after != before {
                present.overwrite(&before, &after)?;
                let epoch = present.new_epoch();
                present.enter_epoch(epoch);
                self.patches.push(before);
            }
        }
        Ok(())
    }

    /// Swaps its cells and its selection with the world's, which turns an undo into a redo or back.
    pub fn exchange(&mut self, present: &mut Present, outbox: &mut Outbox) -> Result<()> {
        self.exchange_cells(present)?;
        if let Some(selections) = &mut self.selections {
            outbox.push(Event::Selected(Some(selections[0])));
            selections.reverse();
        }
        Ok(())
    }

    fn exchange_cells(&mut self, present: &mut Present) -> Result<()> {
        for patch in self.patches.iter_mut().rev() {
            let replaced = present.world().read(patch.area())?;
            present.overwrite(&replaced, patch)?;
            *patch = replaced;
        }
        self.patches.reverse();
        self.epoch = present.enter_epoch(self.epoch);
        Ok(())
    }
}
