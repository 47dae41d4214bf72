//! Rectangles of cells that may lie across a torus's seam, and the ways to turn them.
//!
//! The window works in *unwrapped* coordinates, in which a torus repeats for ever. Only this file
//! folds them back.

use crate::cells::grid::Grid;
use crate::cells::orient::{read_across, read_piece};
use crate::error::{Error, Result};
use crate::space::{Rect, Surface};
use crate::world::World;

/// The most cells that one edit holds in memory: 128 MiB of them.
const MAX_CELLS: u128 = 1 << 30;

pub(crate) type Cell = (i64, i64);

/// The cell of the grid that an unwrapped one stands for, if any does.
pub(crate) fn fold(surface: Surface, (x, y): Cell) -> Option<Cell> {
    surface.fold(x, y)
}

pub(crate) fn is_editable(area: Rect) -> bool {
    u128::from(area.width).next_multiple_of(64) * u128::from(area.height) <= MAX_CELLS
}

/// Refuses an area that an edit could not cover whole.
pub(crate) fn check(surface: Surface, area: Rect) -> Result<()> {
    let (grid, Rect { width, height, .. }) = (surface.area, area);
    let fault = if width > grid.width || height > grid.height {
        format!("do not fit on the {surface}")
    } else if !surface.reach().encloses(area) {
        format!("would reach past the edge of the {surface}")
    } else if !is_editable(area) {
        "are more than can be edited at once, which is 2^30".to_owned()
    } else {
        return Ok(());
    };
    Err(Error::input(format_args!("{width}x{height} cells {fault}")))
}

pub(super) fn read(world: &World, area: Rect) -> Result<Grid> {
    check(world.surface(), area)?;
    read_across(world.cells(), world.surface(), area)
}

pub(super) fn write(world: &mut World, cells: &Grid) -> Result<()> {
    let mut pieces = world.surface().pieces(cells.area());
    pieces.try_for_each(|piece| world.write(&read_piece(cells, piece.inverse())?))
}

/// The cells from `from` to `to`, both included, each touching the last.
pub(super) fn line(from: Cell, to: Cell) -> impl Iterator<Item = Cell> {
    let steps = i128::from(from.0.abs_diff(to.0).max(from.1.abs_diff(to.1)));
    let along = move |from: i64, to: i64, step: i128| {
        from + (2 * step * i128::from(to - from) + steps).div_euclid(2 * steps.max(1)) as i64
    };
    (0..=steps).map(move |step| (along(from.0, to.0, step), along(from.1, to.1, step)))
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Turn {
    Clockwise,
    Anticlockwise,
    LeftRight,
    TopBottom,
}

impl Turn {
    /// Where `area` lies after turning about its middle. Four turns bring it back exactly.
    pub fn area(self, area: Rect) -> Rect {
        let shift = (area.width as i64 - area.height as i64) / 2;
        match self {
            Self::LeftRight | Self::TopBottom => area,
            _ => Rect::new(area.x, area.y, area.height, area.width).moved(shift, -shift),
        }
    }

    pub fn cells(self, cells: &Grid) -> Result<Grid> {
        let (from, to) = (cells.area(), self.area(cells.area()));
        let mut turned = Grid::new(to)?;
        for (x, y) in cells.live_cells() {
            let (left, top, right, bottom) =
                (x - from.x, y - from.y, from.right() - 1 - x, from.bottom() - 1 - y);
            let (column, row) = match self {
                Self::Clockwise => (bottom, left),
                Self::Anticlockwise => (top, right),
                Self::LeftRight => (right, top),
                Self::TopBottom => (left, bottom),
            };
            turned.put(to.x + column, to.y + row, true);
        }
        Ok(turned)
    }
}
