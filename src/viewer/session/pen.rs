//! Drawing.

use super::clip::Clip;
use super::current::CurrentWorld;
use super::edit::Edit;
use super::region::{self, Blend, Cell, Figure};
use crate::cells::CellSource;
use crate::cells::grid::Grid;
use crate::cells::orient::read_across;
use crate::error::{Error, Result};
use crate::space::Rect;
use std::collections::VecDeque;

/// The most cells that one movement of the pointer paints. Zoomed far out it could cross billions.
const LONGEST_LINE: u64 = 1 << 16;
/// A line is written in parts, so that a long diagonal does not rewrite its whole box.
const CELLS_IN_PART: u64 = 256;
/// A flood with no edge or selection to stop it must close within this many cells.
const FLOOD_REACH: u64 = 1024;
const LARGEST_FLOOD: u128 = 1 << 24;
/// The neighbours across the edges of a square, and the two more of a hexagon.
const EDGES: [Cell; 6] = [(-1, 0), (1, 0), (0, -1), (0, 1), (-1, -1), (1, 1)];

/// A stroke that is being drawn.
pub(super) struct Pen {
    figure: Figure,
    /// Where the next part begins.
    at: Cell,
    /// 0 if it erases.
    state: u8,
    edit: Edit,
}

impl Pen {
    /// A pen that paints `state`, or erases if `cell` is in it already. There is none off the grid.
    pub fn over(current: &CurrentWorld, cell: Cell, state: u8, figure: Figure) -> Result<Option<Self>> {
        let world = current.world();
        let Some((x, y)) = world.surface().fold(cell.0, cell.1) else { return Ok(None) };
        let state = if world.cells().read(Rect::new(x, y, 1, 1))?.state(x, y) == state { 0 } else { state };
        Ok(Some(Self { figure, at: cell, state, edit: Edit::begin(current) }))
    }

    pub fn draw_to(&mut self, current: &mut CurrentWorld, to: Cell) -> Result<()> {
        let from = self.at;
        if from.0.abs_diff(to.0).max(from.1.abs_diff(to.1)) > LONGEST_LINE {
            return Err(Error::input("zoom in to draw lines"));
        }
        if self.figure == Figure::Freehand {
            self.at = to;
        } else {
            self.edit.exchange_cells(current)?;
            self.edit = Edit::begin(current);
        }
        let corners = match self.figure {
            Figure::Freehand | Figure::Line => &[from, to][..],
            Figure::Rectangle => &[from, (to.0, from.1), to, (from.0, to.1), from],
        };
        corners.windows(2).try_for_each(|ends| self.draw_line(current, ends[0], ends[1]))
    }

    fn draw_line(&mut self, current: &mut CurrentWorld, from: Cell, to: Cell) -> Result<()> {
        let surface = current.world().surface();
        let line: Vec<_> = region::line(from, to).filter(|&(x, y)| surface.reach().contains(x, y)).collect();
        let blend = if self.state == 0 { Blend::Remove } else { Blend::Or };
        for part in line.chunks(CELLS_IN_PART.min(surface.area.width).min(surface.area.height) as usize) {
            let mut cells = Grid::from_cells(part)?;
            part.iter().try_for_each(|&(x, y)| cells.set_state(x, y, self.state.max(1)))?;
            self.edit.lay(current, &Clip::Packed(cells), blend)?;
        }
        Ok(())
    }

    pub fn lift(self) -> Edit {
        self.edit
    }
}

/// Paints every cell that can be reached from `cell` without leaving its state or crossing a corner, or erases them
/// if they are in `state` already. It stops at the edge of the selection if it begins in that.
pub(super) fn flood(
    current: &mut CurrentWorld,
    cell: Cell,
    state: u8,
    selection: Option<Rect>,
) -> Result<Edit> {
    let surface = current.world().surface();
    let Some(folded) = surface.fold(cell.0, cell.1) else { return Ok(Edit::begin(current)) };
    let (walls, (x, y)) = match selection.filter(|area| area.contains(cell.0, cell.1)) {
        Some(area) => (area, cell),
        None => (surface.area, folded),
    };
    let near = Rect::new(x, y, 1, 1).grown(FLOOD_REACH, FLOOD_REACH);
    let area = if walls.cells() <= LARGEST_FLOOD { walls } else { near.intersection(walls).unwrap_or(near) };
    let mut cells = read_across(current.world().cells(), surface, area)?;
    let old = cells.state(x, y);
    let new = if old == state { 0 } else { state };
    cells.make_room_for(u16::from(new) + 1)?;
    let edges = &EDGES[..if current.world().rule().is_hexagonal() { 6 } else { 4 }];
    let mut reached = Grid::new(area)?;
    let mut waiting = VecDeque::from([(x, y)]);
    while let Some((x, y)) = waiting.pop_front() {
        if !area.contains(x, y) && walls.contains(x, y) {
            return Err(Error::input("that area is not closed: close it, or select the part to fill"));
        }
        if area.contains(x, y) && !reached.get(x, y) && cells.state(x, y) == old {
            reached.put(x, y, true);
            cells.put_state(x, y, new);
            waiting.extend(edges.iter().map(|(dx, dy)| (x + dx, y + dy)));
        }
    }
    let changed = Clip::Packed(cells.read(reached.extent()?.bounding_box.unwrap_or(area))?);
    Edit::make(current, |edit, current| edit.lay(current, &changed, Blend::Copy))
}
