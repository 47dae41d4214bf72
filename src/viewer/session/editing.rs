//! Drawing, and the commands on a selection. Each reads and writes only its own rectangle.

use super::history::{Change, Edit};
use super::{Cell, Damage, Event, Session, Severity, State, Turn, fresh_seed, region};
use crate::cells::grid::Grid;
use crate::cells::hash::Soup;
use crate::cells::pattern::{Document, Notes};
use crate::cells::{CellSource, Census};
use crate::error::{Error, Result};
use crate::format::{self, Format};
use crate::rule::RuleSpec;
use crate::space::{Rect, Surface};
use crate::units::with_commas;

/// The most cells that one movement of the pointer paints. Zoomed far out it could cross billions.
const LONGEST_LINE: u64 = 1 << 16;
/// A line is written in pieces, so that a long diagonal does not rewrite its whole box.
const LINE_PIECE: u64 = 256;
const MOST_CELLS_COPIED: u128 = 20_000_000;

/// A stroke that is being drawn.
pub(super) struct Pen {
    at: Cell,
    alive: bool,
    undo: Edit,
}

impl Session {
    pub(super) fn lower_pen(&mut self, cell: Cell) -> Result<()> {
        let Some((x, y)) = region::fold(self.world().surface(), cell) else { return Ok(()) };
        let alive = !self.world().read(Rect::new(x, y, 1, 1))?.get(x, y);
        self.pen = Some(Pen { at: cell, alive, undo: self.begin_edit() });
        self.move_pen(cell)
    }

    pub(super) fn move_pen(&mut self, to: Cell) -> Result<()> {
        let Some(mut pen) = self.pen.take() else { return Ok(()) };
        let from = std::mem::replace(&mut pen.at, to);
        let drawn = self.draw_line(from, &mut pen);
        self.pen = Some(pen);
        drawn.inspect_err(|_| self.lift_pen())
    }

    pub(super) fn lift_pen(&mut self) {
        if let Some(pen) = self.pen.take() {
            self.finish_edit(pen.undo);
        }
    }

    fn draw_line(&mut self, from: Cell, pen: &mut Pen) -> Result<()> {
        if from.0.abs_diff(pen.at.0).max(from.1.abs_diff(pen.at.1)) > LONGEST_LINE {
            return Err(Error::input("zoom in to draw lines"));
        }
        let surface = self.world().surface();
        let line: Vec<_> =
            region::line(from, pen.at).filter(|&cell| region::fold(surface, cell).is_some()).collect();
        line.chunks(LINE_PIECE.min(surface.area.width).min(surface.area.height) as usize).try_for_each(
            |piece| {
                let [first, last] = [piece[0], piece[piece.len() - 1]].map(|(x, y)| Rect::new(x, y, 1, 1));
                self.modify(first.union(last), &mut pen.undo, |cells| {
                    piece.iter().for_each(|&(x, y)| cells.put(x, y, pen.alive));
                })
            },
        )
    }

    pub(super) fn copy(&mut self, area: Rect) -> Result<()> {
        let cells = self.occupied_part(area)?.map(|area| region::read(self.world(), area)).transpose()?;
        let population = cells.as_ref().map_or(Ok(0), population)?;
        let Some(cells) = cells.filter(|_| population > 0) else {
            return Err(Error::input("the selection has no live cells"));
        };
        if population > MOST_CELLS_COPIED {
            let most = with_commas(MOST_CELLS_COPIED);
            return Err(Error::input(format_args!(
                "the clipboard takes {most} live cells at most: save a file"
            )));
        }
        let rule = RuleSpec { rule: self.world().rule(), surface: None };
        let document =
            Document { cells: &cells.moved_to(0, 0), rule, generation: 0, notes: &Notes::default() };
        let mut text = Vec::new();
        format::write(document, Format::Rle, &mut text)?;
        self.events.push(Event::Copied(String::from_utf8_lossy(&text).into_owned()));
        self.notify(Severity::Info, format_args!("copied {} cells", with_commas(population)));
        Ok(())
    }

    pub(super) fn erase(&mut self, area: Rect) -> Result<()> {
        let everything = self.census()?.bounding_box.is_some_and(|live| area.encloses(live));
        match self.occupied_part(area)? {
            None => Ok(()),
            Some(part) if everything && !region::is_editable(part) => {
                let world = self.world().emptied()?;
                let (epoch, origin) = (self.new_epoch(), self.state.origin.clone());
                self.replace(State { world, epoch, origin })
            }
            Some(part) => {
                self.edit(|session, undo| session.modify(part, undo, |cells| cells.words_mut().fill(0)))
            }
        }
    }

    pub(super) fn fill(&mut self, area: Rect) -> Result<()> {
        region::check(self.world().surface(), area)?;
        let soup = Soup { density: self.density, seed: fresh_seed() }.grid(area)?;
        self.edit(|session, undo| session.modify(area, undo, |cells| *cells = soup))
    }

    pub(super) fn turn(&mut self, area: Rect, turn: Turn) -> Result<()> {
        region::check(self.world().surface(), turn.area(area))?;
        let turned = turn.cells(&region::read(self.world(), area)?)?;
        self.edit(|session, undo| {
            undo.selections = Some([area, turned.area()]);
            session.modify(area, undo, |cells| cells.words_mut().fill(0))?;
            session.modify(turned.area(), undo, |cells| add(cells, &turned))
        })
    }

    pub(super) fn paste(&mut self, pasted: &Grid, (x, y): Cell) -> Result<()> {
        let area = Rect::new(x, y, pasted.area().width, pasted.area().height);
        self.edit(|session, undo| session.modify(area, undo, |cells| add(cells, pasted)))
    }

    /// Swaps an edit's cells with the world's, which turns it from an undo into a redo or back.
    pub(super) fn exchange(&mut self, edit: &mut Edit) -> Result<()> {
        for patch in edit.patches.iter_mut().rev() {
            let present = region::read(self.world(), patch.area())?;
            self.overwrite(&present, patch)?;
            *patch = present;
        }
        edit.patches.reverse();
        std::mem::swap(&mut edit.epoch, &mut self.state.epoch);
        if let Some(selections) = &mut edit.selections {
            self.events.push(Event::Selected(Some(selections[0])));
            selections.reverse();
        }
        Ok(())
    }

    /// `area`, less any margin that is known to be empty. A sparse world can be selected by the billion.
    fn occupied_part(&mut self, area: Rect) -> Result<Option<Rect>> {
        let surface = self.world().surface();
        let crosses_seam = surface.pieces(area).any(|piece| piece.shown != piece.source);
        let live = self.census()?.bounding_box;
        Ok(if crosses_seam { Some(area) } else { live.and_then(|live| live.intersection(area)) })
    }

    fn begin_edit(&self) -> Edit {
        Edit { patches: Vec::new(), epoch: self.state.epoch, selections: None }
    }

    fn finish_edit(&mut self, undo: Edit) {
        if !undo.patches.is_empty() {
            self.record(Change::Edit(undo));
        }
    }

    /// Makes one undoable change, whole or not at all.
    fn edit(&mut self, change: impl FnOnce(&mut Self, &mut Edit) -> Result<()>) -> Result<()> {
        let mut undo = self.begin_edit();
        if let Err(error) = change(self, &mut undo) {
            return self.exchange(&mut undo).and(Err(error));
        }
        self.finish_edit(undo);
        Ok(())
    }

    fn modify(&mut self, area: Rect, undo: &mut Edit, change: impl FnOnce(&mut Grid)) -> Result<()> {
        let before = region::read(self.world(), area)?;
        let mut after = before.clone();
        change(&mut after);
        if after != before {
            self.overwrite(&before, &after)?;
            self.state.epoch = self.new_epoch();
            undo.patches.push(before);
        }
        Ok(())
    }

    /// Writes cells, and keeps the census and the picture current without looking at any others.
    fn overwrite(&mut self, before: &Grid, after: &Grid) -> Result<()> {
        let census = self.census.take();
        region::write(&mut self.state.world, after).inspect_err(|_| self.forget_cells())?;
        let surface = self.world().surface();
        let parts = || surface.pieces(after.area()).map(|piece| piece.source);
        self.damage.add(&Damage::Edited(parts().collect()));
        if let Some(census) = census.filter(|_| surface != Surface::UNBOUNDED) {
            self.census = Some(Census {
                population: census.population + population(after)? - population(before)?,
                bounding_box: parts().chain(census.bounding_box).reduce(Rect::union),
            });
        }
        Ok(())
    }
}

fn population(cells: &Grid) -> Result<u128> {
    Ok(cells.census()?.population)
}

/// Brings to life the cells that are alive in a grid of the same size.
fn add(cells: &mut Grid, more: &Grid) {
    cells.words_mut().iter_mut().zip(more.words()).for_each(|(word, more)| *word |= more);
}
