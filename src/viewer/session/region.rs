//! Rectangles of cells that may lie across a torus's seam, and the ways to turn them.
//!
//! The window works in *unwrapped* coordinates, in which a torus repeats for ever. Only this file
//! folds them back.

use crate::cells::grid::Grid;
use crate::error::{Error, Result};
use crate::space::{Rect, Space};
use crate::world::World;

/// The most cells that one edit holds in memory: 128 MiB of them.
const MAX_CELLS: u128 = 1 << 30;

pub(crate) type Cell = (i64, i64);

/// The cell of the grid that an unwrapped one stands for, if any does.
pub(crate) fn fold(space: Space, (x, y): Cell) -> Option<Cell> {
    let grid = space.area();
    let wrap = |at: i64, low: i64, length: u64| low + (at - low).rem_euclid(length as i64);
    match space {
        Space::Torus(_) => Some((wrap(x, grid.x, grid.width), wrap(y, grid.y, grid.height))),
        _ => grid.contains(x, y).then_some((x, y)),
    }
}

pub(crate) fn is_editable(area: Rect) -> bool {
    u128::from(area.width).next_multiple_of(64) * u128::from(area.height) <= MAX_CELLS
}

/// Refuses an area that an edit could not cover whole.
pub(crate) fn check(space: Space, area: Rect) -> Result<()> {
    let (grid, Rect { width, height, .. }) = (space.area(), area);
    let fault = if width > grid.width || height > grid.height {
        format!("do not fit on the {space}")
    } else if !matches!(space, Space::Torus(_)) && !grid.encloses(area) {
        format!("would reach past the edge of the {space}")
    } else if !is_editable(area) {
        "are more than can be edited at once, which is 2^30".to_owned()
    } else {
        return Ok(());
    };
    Err(Error::input(format_args!("{width}x{height} cells {fault}")))
}

/// The up to four parts of `area` on the grid, each with the offset back to where it was.
pub(crate) fn parts(space: Space, area: Rect) -> impl Iterator<Item = (Rect, Cell)> {
    let grid = space.area();
    let (x, y) = fold(space, (area.x, area.y)).unwrap_or((area.x, area.y));
    let (width, height) = (grid.width as i64, grid.height as i64);
    let copies = if matches!(space, Space::Torus(_)) { 4 } else { 1 };
    [(0, 0), (width, 0), (0, height), (width, height)].into_iter().take(copies).filter_map(move |(dx, dy)| {
        let copy = Rect::new(x - dx, y - dy, area.width, area.height);
        Some((copy.intersection(grid)?, (area.x - copy.x, area.y - copy.y)))
    })
}

pub(super) fn read(world: &World, area: Rect) -> Result<Grid> {
    check(world.space(), area)?;
    let mut cells = Grid::new(area)?;
    for (part, (dx, dy)) in parts(world.space(), area) {
        cells.paste(&world.read(part)?.moved_to(part.x + dx, part.y + dy));
    }
    Ok(cells)
}

pub(super) fn write(world: &mut World, cells: &Grid) -> Result<()> {
    parts(world.space(), cells.area()).try_for_each(|(part, (dx, dy))| {
        let mut piece = Grid::new(part.moved(dx, dy))?;
        piece.paste(cells);
        world.write(&piece.moved_to(part.x, part.y))
    })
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
