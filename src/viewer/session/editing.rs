//! Drawing, and the commands on a selection. Each reads and writes only its own rectangle.

use super::edit::{Blend, Edit};
use super::present::Present;
use super::region::{self, Cell, Turn};
use super::state::fresh_seed;
use crate::cells::CellSource;
use crate::cells::grid::Grid;
use crate::cells::hash::Soup;
use crate::cells::pattern::{Document, Notes};
use crate::error::{Error, Result};
use crate::format::{self, Format};
use crate::rule::RuleSpec;
use crate::space::Rect;
use crate::units::with_commas;

/// The most cells that one movement of the pointer paints. Zoomed far out it could cross billions.
const LONGEST_LINE: u64 = 1 << 16;
/// A line is written in parts, so that a long diagonal does not rewrite its whole box.
const CELLS_IN_PART: u64 = 256;
const MOST_CELLS_COPIED: u128 = 20_000_000;

/// A stroke that is being drawn.
pub(super) struct Pen {
    at: Cell,
    /// 0 if it erases.
    state: u8,
    edit: Edit,
}

impl Pen {
    /// A pen that paints `state`, or erases if `cell` is in it already. There is none off the grid.
    pub fn over(present: &Present, cell: Cell, state: u8) -> Result<Option<Self>> {
        let world = present.world();
        let Some((x, y)) = world.surface().fold(cell.0, cell.1) else { return Ok(None) };
        let state = if world.read(Rect::new(x, y, 1, 1))?.state(x, y) == state { 0 } else { state };
        Ok(Some(Self { at: cell, state, edit: Edit::begin(present) }))
    }

    pub fn draw_to(&mut self, present: &mut Present, to: Cell) -> Result<()> {
        let from = std::mem::replace(&mut self.at, to);
        if from.0.abs_diff(to.0).max(from.1.abs_diff(to.1)) > LONGEST_LINE {
            return Err(Error::input("zoom in to draw lines"));
        }
        let surface = present.world().surface();
        let line: Vec<_> = region::line(from, to).filter(|&(x, y)| surface.reach().contains(x, y)).collect();
        let blend = if self.state == 0 { Blend::Remove } else { Blend::Add };
        for part in line.chunks(CELLS_IN_PART.min(surface.area.width).min(surface.area.height) as usize) {
            let mut cells = Grid::from_cells(part)?;
            part.iter().try_for_each(|&(x, y)| cells.set_state(x, y, self.state.max(1)))?;
            self.edit.stamp(present, cells.area(), &cells, blend)?;
        }
        Ok(())
    }

    pub fn lift(self) -> Edit {
        self.edit
    }
}

/// The selection as RLE, and its population.
pub(super) fn copy(present: &mut Present, area: Rect) -> Result<(String, u128)> {
    let nothing = || Error::input("the selection has no live cells");
    let occupied = occupied_part(present, area)?.ok_or_else(nothing)?;
    let cells = region::read(present.world(), occupied)?.moved_to(0, 0);
    let population = cells.population()?;
    if population == 0 {
        return Err(nothing());
    }
    if population > MOST_CELLS_COPIED {
        let most = with_commas(MOST_CELLS_COPIED);
        return Err(Error::input(format_args!("the clipboard takes {most} live cells at most: save a file")));
    }
    let rule = RuleSpec { rule: present.world().rule(), surface: None };
    let document = Document { cells: &cells, rule, generation: 0, notes: &Notes::default() };
    let mut text = Vec::new();
    format::write(document, Format::Rle, &mut text)?;
    Ok((String::from_utf8_lossy(&text).into_owned(), population))
}

/// Whether `area` holds every live cell, and they lie too far apart for one edit.
pub(super) fn is_all_of_a_vast_world(present: &mut Present, area: Rect) -> Result<bool> {
    let live = present.census()?.bounding_box;
    Ok(live.is_some_and(|live| area.encloses(live) && !region::is_editable(live)))
}

pub(super) fn erase(present: &mut Present, area: Rect) -> Result<Edit> {
    let occupied = occupied_part(present, area)?;
    Edit::make(present, |edit, present| occupied.map_or(Ok(()), |area| edit.clear(present, area)))
}

pub(super) fn fill(present: &mut Present, area: Rect, density: f64) -> Result<Edit> {
    region::check(present.world().surface(), area)?;
    let soup = Soup { density, seed: fresh_seed() }.grid(area)?;
    Edit::make(present, |edit, present| edit.stamp(present, area, &soup, Blend::Replace))
}

pub(super) fn turn(present: &mut Present, area: Rect, turn: Turn) -> Result<Edit> {
    turn.check(present.world().surface(), area)?;
    let turned = turn.cells(region::read(present.world(), area)?)?;
    Edit::make(present, |edit, present| {
        edit.selections = Some([area, turned.area()]);
        edit.clear(present, area)?;
        edit.stamp(present, turned.area(), &turned, Blend::Add)
    })
}

pub(super) fn paste(present: &mut Present, cells: &Grid, (x, y): Cell) -> Result<Edit> {
    let area = Rect::new(x, y, cells.area().width, cells.area().height);
    Edit::make(present, |edit, present| edit.stamp(present, area, cells, Blend::Add))
}

/// `area`, less any margin that is known to be empty. A sparse world can be selected by the billion.
fn occupied_part(present: &mut Present, area: Rect) -> Result<Option<Rect>> {
    let crosses_a_join = present.world().surface().pieces(area).any(|piece| piece.shown != piece.source);
    if crosses_a_join {
        return Ok(Some(area));
    }
    Ok(present.census()?.bounding_box.and_then(|live| live.intersection(area)))
}
