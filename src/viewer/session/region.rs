//! Rectangles of cells that may lie across a join, and the ways to turn and combine them.
//!
//! The window works in positions as they are shown, which go on past every joined edge. The surface folds
//! them back onto the grid.

use crate::cells::grid::Grid;
use crate::cells::quadtree::Logic;
use crate::error::{Error, Result};
use crate::space::{Axis, Orientation, Rect, Surface};

/// The most cells that one edit holds packed: 128 MiB of them.
const MAX_CELLS: u128 = 1 << 30;

pub(crate) type Cell = (i64, i64);

pub(super) fn is_packable(area: Rect) -> bool {
    u128::from(area.width).next_multiple_of(64) * u128::from(area.height) <= MAX_CELLS
}

pub(super) fn check_packable(area: Rect) -> Result<()> {
    if is_packable(area) {
        return Ok(());
    }
    Err(Error::input(format_args!(
        "{}x{} cells are past the limit of 2^30 for one edit of a crowded world or one with many states",
        area.width, area.height
    )))
}

/// Refuses an area that an edit could not cover whole.
pub(crate) fn check(surface: Surface, area: Rect) -> Result<()> {
    let Rect { width, height, .. } = area;
    let fault = if width > surface.area.width || height > surface.area.height {
        format!("do not fit on the {surface}")
    } else if !surface.reach().encloses(area) {
        format!("would reach past the edge of the {surface}")
    } else {
        return Ok(());
    };
    Err(Error::input(format_args!("{width}x{height} cells {fault}")))
}

/// Refuses to take cells from one area to another if they would leave the surface, or be doubled or merged.
pub(crate) fn check_move(surface: Surface, from: Rect, to: Rect) -> Result<()> {
    for area in [to, from] {
        check(surface, area)?;
        if covers_a_cell_twice(surface, area) {
            return Err(Error::input(format_args!(
                "the selection cannot move or turn here: at a corner of the {surface} it would cover some cells twice"
            )));
        }
    }
    Ok(())
}

/// Around a corner of a sphere or a cross-surface, even a small area shows some cells twice.
fn covers_a_cell_twice(surface: Surface, area: Rect) -> bool {
    let sources: Vec<_> = surface.pieces(area).map(|piece| piece.source).collect();
    let overlaps_an_earlier =
        |index: usize| sources[..index].iter().any(|earlier| earlier.intersection(sources[index]).is_some());
    (0..sources.len()).any(overlaps_an_earlier)
}

/// The rectangle dragged out from one cell to another. It stops at a wall, and goes at most once around.
pub(crate) fn between(surface: Surface, from: Cell, to: Cell) -> Option<Rect> {
    let limited = |axis: Axis, from: i64, to: i64| match surface.side(axis) {
        Some(side) if surface.goes_on(axis) => to.clamp(from - (side as i64 - 1), from + (side as i64 - 1)),
        _ => to,
    };
    let end = Rect::new(limited(Axis::X, from.0, to.0), limited(Axis::Y, from.1, to.1), 1, 1);
    Rect::new(from.0, from.1, 1, 1).union(end).intersection(surface.reach())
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
#[cfg_attr(target_family = "wasm", derive(serde::Deserialize, serde::Serialize))]
pub(crate) enum Turn {
    Clockwise,
    Anticlockwise,
    LeftRight,
    TopBottom,
}

impl Turn {
    pub(super) fn orientation(self) -> Orientation {
        Orientation {
            mirrors_x: matches!(self, Self::LeftRight | Self::Anticlockwise),
            mirrors_y: matches!(self, Self::TopBottom | Self::Clockwise),
            transposes: matches!(self, Self::Clockwise | Self::Anticlockwise),
        }
    }

    /// Where `area` lies after turning about its middle. Four turns bring it back exactly.
    pub fn area(self, area: Rect) -> Rect {
        if !self.orientation().transposes {
            return area;
        }
        let shift = (area.width as i64 - area.height as i64) / 2;
        Rect::new(area.x, area.y, area.height, area.width).moved(shift, -shift)
    }
}

/// How given cells combine with those that are there already.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[cfg_attr(target_family = "wasm", derive(serde::Deserialize, serde::Serialize))]
pub(crate) enum Blend {
    /// The live ones given are put in, each in its state.
    #[default]
    Or,
    /// The dead ones too.
    Copy,
    /// As `Or`, but where both are alive the cell dies.
    Xor,
    /// Cells stay only where one given is alive.
    And,
    /// Cells stay only where one given is dead.
    Remove,
}

/// What a drag draws.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[cfg_attr(target_family = "wasm", derive(serde::Deserialize, serde::Serialize))]
pub(crate) enum Figure {
    Freehand,
    Line,
    Rectangle,
}

impl Blend {
    pub const FOR_PASTING: [(Self, &str); 4] =
        [(Self::Or, "Or"), (Self::Copy, "Copy"), (Self::Xor, "Xor"), (Self::And, "And")];

    pub(super) fn logic(self) -> Logic {
        match self {
            Self::Or => |there, given| there | given,
            Self::Copy => |_, given| given,
            Self::Xor => |there, given| there ^ given,
            Self::And => |there, given| there & given,
            Self::Remove => |there, given| there & !given,
        }
    }

    pub(super) fn of_grids(self, there: &Grid, mut given: Grid) -> Result<Grid> {
        let mut after = there.clone();
        match self {
            Self::Or => after.overlay(&given)?,
            Self::Copy => after = given,
            Self::Xor => {
                after.erase(&given);
                given.erase(there);
                after.overlay(&given)?;
            }
            Self::And => after.retain(&given),
            Self::Remove => after.erase(&given),
        }
        Ok(after)
    }
}
