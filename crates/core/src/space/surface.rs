//! A grid and how its edges join. No other module knows that: they ask here what lies beyond an edge.
//!
//! Every surface but the plane is the endless plane tiled with copies of the grid, some of them shifted,
//! mirrored or turned. To *fold* a position is to find the cell of the grid that is shown there.

use super::orientation::Orientation;
use super::rect::{Axis, MAX_COORDINATE, Rect, Size};
use crate::error::{Error, Result};
use std::fmt;

/// The length of a side that has no end: it takes in every coordinate.
pub(super) const ENDLESS: u64 = 2 * MAX_COORDINATE as u64 + 1;

/// What lies beyond the edges.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Topology {
    /// Opposite edges join, with or without a shift.
    Torus,
    /// Cells beyond the edges are always dead.
    Plane,
    /// There are no edges.
    Unbounded,
    /// Two edges join, and the other way there is no end.
    Tube,
    /// Cells beyond two edges are always dead, and the other way there is no end.
    Strip,
    /// A Klein bottle: opposite edges join, one pair of them with a twist.
    Klein,
    /// A cross-surface: both pairs of opposite edges join with a twist.
    Cross,
    /// The top edge of a square joins the left, and the bottom edge joins the right.
    Sphere,
}

impl fmt::Display for Topology {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(match self {
            Self::Torus => "torus",
            Self::Plane => "plane",
            Self::Unbounded => "unbounded",
            Self::Tube => "tube",
            Self::Strip => "strip",
            Self::Klein => "klein",
            Self::Cross => "cross",
            Self::Sphere => "sphere",
        })
    }
}

/// How the edges join. The edges that run `along` `Axis::X` are the top and the bottom.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[cfg_attr(target_family = "wasm", derive(serde::Deserialize, serde::Serialize))]
pub enum Joins {
    /// All outside is dead.
    Nowhere,
    /// Opposite edges join, where there are any: a torus or a tube.
    Straight,
    /// As `Straight`, but the copy of the grid beyond the top or left edge lies `by` cells further along.
    Shifted {
        along: Axis,
        by: i64,
    },
    /// The copies beyond one pair of edges are mirrored, and may lie one cell back.
    Klein {
        along: Axis,
        is_shifted: bool,
    },
    Cross,
    Sphere,
}

/// What an engine has to do about the edges. The shaders know these by number.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Beyond {
    Dead = 0,
    /// The opposite side of the grid, as it is.
    Wrapped = 1,
    /// Whatever `Surface::pieces` says.
    Glued = 2,
}

/// A rectangle of cells, and how its edges join. Either side may be endless.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[cfg_attr(target_family = "wasm", derive(serde::Deserialize, serde::Serialize))]
pub struct Surface {
    /// Every cell that can be alive.
    pub area: Rect,
    pub joins: Joins,
}

/// A rectangle of the endless plane that shows one rectangle of the grid.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Piece {
    pub shown: Rect,
    pub source: Rect,
    /// Takes `shown` to `source`.
    pub orientation: Orientation,
}

impl Piece {
    /// The cell of the grid that a cell of `shown` stands for.
    pub fn fold(self, x: i64, y: i64) -> (i64, i64) {
        let offset = (x.abs_diff(self.shown.x), y.abs_diff(self.shown.y));
        let (column, row) = self.orientation.apply(offset, self.shown.width, self.shown.height);
        (self.source.x + column as i64, self.source.y + row as i64)
    }

    /// As much of the piece as is shown in `window`.
    pub fn within(self, window: Rect) -> Option<Self> {
        let shown = self.shown.intersection(window)?;
        let cell = |(x, y)| Rect::new(x, y, 1, 1);
        let first = cell(self.fold(shown.x, shown.y));
        let last = cell(self.fold(shown.right() - 1, shown.bottom() - 1));
        Some(Self { shown, source: first.union(last), ..self })
    }

    /// The same piece, from the grid's side.
    pub fn inverse(self) -> Self {
        Self { shown: self.source, source: self.shown, orientation: self.orientation.inverse() }
    }
}

impl Surface {
    pub const UNBOUNDED: Self = Self { area: Rect::centred(ENDLESS, ENDLESS), joins: Joins::Nowhere };

    pub fn torus(size: Size) -> Self {
        Self { area: size.area(), joins: Joins::Straight }
    }

    pub fn plane(size: Size) -> Self {
        Self { area: size.area(), joins: Joins::Nowhere }
    }

    /// The plainest surface of a topology. A tube or a strip is endless from left to right, and a Klein
    /// bottle has its twist between the top and the bottom.
    pub fn of(topology: Topology, size: Size) -> Result<Self> {
        let endless_across = Rect::centred(ENDLESS, size.height());
        let template = match topology {
            Topology::Unbounded => Self::UNBOUNDED,
            Topology::Plane => Self::plane(size),
            Topology::Torus => Self::torus(size),
            Topology::Tube => Self { area: endless_across, joins: Joins::Straight },
            Topology::Strip => Self { area: endless_across, joins: Joins::Nowhere },
            Topology::Klein => {
                Self { area: size.area(), joins: Joins::Klein { along: Axis::X, is_shifted: false } }
            }
            Topology::Cross => Self { area: size.area(), joins: Joins::Cross },
            Topology::Sphere => Self { area: size.area(), joins: Joins::Sphere },
        };
        template.checked()
    }

    /// The same joins on a grid of another size.
    pub fn resized(self, size: Size) -> Result<Self> {
        Self { area: size.area(), ..self }.checked()
    }

    /// Refuses joins that do not fit the sides, and takes a shift modulo its side.
    pub(super) fn checked(self) -> Result<Self> {
        let Rect { width, height, .. } = self.area;
        match self.joins {
            Joins::Sphere if width != height => {
                Err(Error::input(format_args!("a sphere is square, and {width}x{height} is not")))
            }
            Joins::Klein { along, is_shifted: true } if self.area.side(along) % 2 == 1 => {
                Err(Error::input(format_args!(
                    "the shifted edge of a Klein bottle has an even length, and {} is odd",
                    self.area.side(along)
                )))
            }
            Joins::Shifted { along, by } => {
                let by = by % self.area.side(along) as i64;
                Ok(Self {
                    joins: if by == 0 { Joins::Straight } else { Joins::Shifted { along, by } },
                    ..self
                })
            }
            _ => Ok(self),
        }
    }

    pub fn topology(self) -> Topology {
        let endless_sides = Axis::BOTH.iter().filter(|&&axis| self.side(axis).is_none()).count();
        match (self.joins, endless_sides) {
            (_, 2) => Topology::Unbounded,
            (Joins::Nowhere, 0) => Topology::Plane,
            (Joins::Nowhere, _) => Topology::Strip,
            (Joins::Straight, 1) => Topology::Tube,
            (Joins::Straight | Joins::Shifted { .. }, _) => Topology::Torus,
            (Joins::Klein { .. }, _) => Topology::Klein,
            (Joins::Cross, _) => Topology::Cross,
            (Joins::Sphere, _) => Topology::Sphere,
        }
    }

    /// The width or the height, unless it is endless.
    pub fn side(self, axis: Axis) -> Option<u64> {
        Some(self.area.side(axis)).filter(|&length| length != ENDLESS)
    }

    /// The size, unless a side is endless.
    pub fn size(self) -> Option<Size> {
        Size::new(self.side(Axis::X)?, self.side(Axis::Y)?).ok()
    }

    pub fn beyond(self) -> Beyond {
        match self.joins {
            Joins::Nowhere => Beyond::Dead,
            Joins::Straight => Beyond::Wrapped,
            Joins::Shifted { .. } | Joins::Klein { .. } | Joins::Cross | Joins::Sphere => Beyond::Glued,
        }
    }

    /// Whether there is more of the surface beyond the edges that lie in this direction.
    pub fn goes_on(self, axis: Axis) -> bool {
        self.beyond() != Beyond::Dead && self.side(axis).is_some()
    }

    /// Whether the copies of the grid in this direction are in line with it, and the same way up.
    pub fn repeats(self, axis: Axis) -> bool {
        match self.joins {
            Joins::Straight => self.side(axis).is_some(),
            Joins::Shifted { along, .. } | Joins::Klein { along, .. } => along == axis,
            Joins::Nowhere | Joins::Cross | Joins::Sphere => false,
        }
    }

    /// With `x` and `y` swapped.
    pub fn transposed(self) -> Self {
        let joins = match self.joins {
            Joins::Shifted { along, by } => Joins::Shifted { along: along.other(), by },
            Joins::Klein { along, is_shifted } => Joins::Klein { along: along.other(), is_shifted },
            same @ (Joins::Nowhere | Joins::Straight | Joins::Cross | Joins::Sphere) => same,
        };
        Self { area: self.area.transposed(), joins }
    }

    /// The cell of the grid that is shown at a position, if any is.
    pub fn fold(self, x: i64, y: i64) -> Option<(i64, i64)> {
        if self.area.contains(x, y) {
            return Some((x, y));
        }
        self.reach().contains(x, y).then(|| self.copy_at(x, y).fold(x, y))
    }

    /// Cuts `window` into the pieces that each show one copy of the grid. What none covers is dead.
    pub fn pieces(self, window: Rect) -> impl Iterator<Item = Piece> {
        let mut uncovered = Vec::from_iter(window.intersection(self.reach()));
        std::iter::from_fn(move || {
            let rest = uncovered.pop()?;
            let piece = self.copy_at(rest.x, rest.y).within(rest)?;
            let below = Rect::between(rest.x, piece.shown.bottom(), rest.right(), rest.bottom());
            let beside = Rect::between(piece.shown.right(), rest.y, rest.right(), piece.shown.bottom());
            uncovered.extend([below, beside].into_iter().filter(|part| part.cells() > 0));
            Some(piece)
        })
    }

    /// The pieces that lie outside the grid, and at most `depth` cells from it.
    pub fn ring(self, depth: u64) -> impl Iterator<Item = Piece> {
        let inner = self.area;
        let outer = inner.grown(depth, depth);
        let sides = [
            Rect::between(outer.x, outer.y, outer.right(), inner.y),
            Rect::between(outer.x, inner.y, inner.x, inner.bottom()),
            Rect::between(inner.right(), inner.y, outer.right(), inner.bottom()),
            Rect::between(outer.x, inner.bottom(), outer.right(), outer.bottom()),
        ];
        sides.into_iter().flat_map(move |side| self.pieces(side))
    }

    /// Every position at which a cell is shown.
    pub fn reach(self) -> Rect {
        let all = Self::UNBOUNDED.area;
        let across = if self.goes_on(Axis::X) { all } else { self.area };
        let down = if self.goes_on(Axis::Y) { all } else { self.area };
        Rect::new(across.x, down.y, across.width, down.height)
    }

    /// The whole copy of the grid that covers a position within `reach`.
    fn copy_at(self, x: i64, y: i64) -> Piece {
        if let Joins::Shifted { along: Axis::Y, .. } | Joins::Klein { along: Axis::Y, .. } = self.joins {
            let Piece { shown, orientation, .. } = self.transposed().copy_at(y, x);
            let orientation = Orientation { mirrors_y: orientation.mirrors_x, ..Orientation::UNCHANGED };
            return Piece { shown: shown.transposed(), source: self.area, orientation };
        }
        let width = i128::from(self.area.width);
        let height = i128::from(self.area.height);
        let row = i128::from(y - self.area.y).div_euclid(height);
        let is_odd_row = row % 2 != 0;
        let shift = match self.joins {
            Joins::Shifted { by, .. } => -row * i128::from(by),
            Joins::Klein { is_shifted, .. } => -i128::from(is_shifted && is_odd_row),
            Joins::Nowhere | Joins::Straight | Joins::Cross | Joins::Sphere => 0,
        };
        let column = (i128::from(x - self.area.x) - shift).div_euclid(width);
        let is_odd_column = column % 2 != 0;
        let orientation = match self.joins {
            Joins::Nowhere | Joins::Straight | Joins::Shifted { .. } => Orientation::UNCHANGED,
            Joins::Klein { .. } => Orientation { mirrors_x: is_odd_row, ..Orientation::UNCHANGED },
            Joins::Cross => {
                Orientation { mirrors_x: is_odd_row, mirrors_y: is_odd_column, transposes: false }
            }
            Joins::Sphere => Orientation {
                mirrors_x: is_odd_column,
                mirrors_y: is_odd_row,
                transposes: is_odd_column != is_odd_row,
            },
        };
        let shown = self.area.moved((column * width + shift) as i64, (row * height) as i64);
        Piece { shown, source: self.area, orientation }
    }
}

impl fmt::Display for Surface {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let name = match (self.joins, self.topology()) {
            (Joins::Shifted { .. }, _) => "shifted torus".to_owned(),
            (Joins::Klein { is_shifted: true, .. }, _) => "shifted Klein bottle".to_owned(),
            (_, Topology::Klein) => "Klein bottle".to_owned(),
            (_, Topology::Cross) => "cross-surface".to_owned(),
            (_, topology) => topology.to_string(),
        };
        match (self.side(Axis::X), self.side(Axis::Y)) {
            (Some(width), Some(height)) => write!(f, "{width}x{height} {name}"),
            (Some(width), None) => write!(f, "{name} of width {width}"),
            (None, Some(height)) => write!(f, "{name} of height {height}"),
            (None, None) => f.write_str("unbounded plane"),
        }
    }
}
