//! Sizes and rectangles.

use crate::error::{Error, Result};
use std::fmt;
use std::str::FromStr;

/// Every cell lies in `-MAX_COORDINATE..=MAX_COORDINATE`, so any extent fits an `i64` and any
/// population a `u128`.
pub const MAX_COORDINATE: i64 = (1 << 62) - 1;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[cfg_attr(target_family = "wasm", derive(serde::Deserialize, serde::Serialize))]
pub enum Axis {
    X,
    Y,
}

impl Axis {
    pub const BOTH: [Self; 2] = [Self::X, Self::Y];

    pub fn other(self) -> Self {
        match self {
            Self::X => Self::Y,
            Self::Y => Self::X,
        }
    }
}

/// The width and height of a bounded grid.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[cfg_attr(target_family = "wasm", derive(serde::Deserialize, serde::Serialize))]
pub struct Size {
    width: u32,
    height: u32,
}

impl Size {
    pub(super) const MAX_SIDE: u64 = 1 << 30;

    /// Fails unless both sides are from 1 to 2<sup>30</sup>.
    pub fn new(width: u64, height: u64) -> Result<Self> {
        let allowed = 1..=Self::MAX_SIDE;
        if !allowed.contains(&width) || !allowed.contains(&height) {
            return Err(Error::input(format_args!(
                "a grid cannot be {width}x{height}: each side must be from 1 to {}",
                Self::MAX_SIDE
            )));
        }
        Ok(Self { width: width as u32, height: height as u32 })
    }

    /// Cells across.
    pub fn width(self) -> u64 {
        self.width.into()
    }

    /// Cells down.
    pub fn height(self) -> u64 {
        self.height.into()
    }

    /// Where a grid of this size lies: centred on the origin, as in Golly.
    pub fn area(self) -> Rect {
        Rect::centred(self.width(), self.height())
    }
}

impl fmt::Display for Size {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}x{}", self.width, self.height)
    }
}

/// Reads `N` or `WxH`.
impl FromStr for Size {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        let (width, height) = text.split_once(['x', 'X', '×']).unwrap_or((text, text));
        let side = |side| crate::units::parse_count(side).map_err(|e| e.at("a size is N or WxH"));
        Self::new(side(width)?, side(height)?)
    }
}

/// A rectangle of cells.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[cfg_attr(target_family = "wasm", derive(serde::Deserialize, serde::Serialize))]
pub struct Rect {
    /// The leftmost column.
    pub x: i64,
    /// The top row.
    pub y: i64,
    /// Cells across.
    pub width: u64,
    /// Cells down.
    pub height: u64,
}

impl Rect {
    /// The rectangle whose top-left cell is `(x, y)`.
    pub const fn new(x: i64, y: i64, width: u64, height: u64) -> Self {
        Self { x, y, width, height }
    }

    /// Whether the cell `(x, y)` is inside.
    pub fn contains(self, x: i64, y: i64) -> bool {
        (self.x..self.right()).contains(&x) && (self.y..self.bottom()).contains(&y)
    }

    #[doc(hidden)]
    pub const fn centred(width: u64, height: u64) -> Self {
        Self::new(-((width / 2) as i64), -((height / 2) as i64), width, height)
    }

    /// The rectangle between edges; `right` and `bottom` are just outside it.
    #[doc(hidden)]
    pub fn between(left: i64, top: i64, right: i64, bottom: i64) -> Self {
        Self::new(left, top, right.max(left).abs_diff(left), bottom.max(top).abs_diff(top))
    }

    /// The first column outside.
    #[doc(hidden)]
    pub fn right(self) -> i64 {
        self.x.saturating_add_unsigned(self.width)
    }

    /// The first row outside.
    #[doc(hidden)]
    pub fn bottom(self) -> i64 {
        self.y.saturating_add_unsigned(self.height)
    }

    #[doc(hidden)]
    pub fn side(self, axis: Axis) -> u64 {
        match axis {
            Axis::X => self.width,
            Axis::Y => self.height,
        }
    }

    /// With so many more columns and rows on each side.
    #[doc(hidden)]
    pub fn grown(self, columns: u64, rows: u64) -> Self {
        Self::new(
            self.x - columns as i64,
            self.y - rows as i64,
            self.width + 2 * columns,
            self.height + 2 * rows,
        )
    }

    /// The cell in the middle, or the one after it.
    #[doc(hidden)]
    pub fn middle(self) -> (i64, i64) {
        (self.x + (self.width / 2) as i64, self.y + (self.height / 2) as i64)
    }

    /// Every cell, row by row.
    #[doc(hidden)]
    pub fn positions(self) -> impl Iterator<Item = (i64, i64)> {
        (self.y..self.bottom()).flat_map(move |y| (self.x..self.right()).map(move |x| (x, y)))
    }

    #[doc(hidden)]
    pub fn cells(self) -> u128 {
        u128::from(self.width) * u128::from(self.height)
    }

    #[doc(hidden)]
    pub fn encloses(self, inner: Self) -> bool {
        self.x <= inner.x
            && self.y <= inner.y
            && inner.right() <= self.right()
            && inner.bottom() <= self.bottom()
    }

    #[doc(hidden)]
    pub fn intersection(self, other: Self) -> Option<Self> {
        let right = self.right().min(other.right());
        let bottom = self.bottom().min(other.bottom());
        let shared = Self::between(self.x.max(other.x), self.y.max(other.y), right, bottom);
        (shared.cells() > 0).then_some(shared)
    }

    #[doc(hidden)]
    pub fn union(self, other: Self) -> Self {
        let right = self.right().max(other.right());
        let bottom = self.bottom().max(other.bottom());
        Self::between(self.x.min(other.x), self.y.min(other.y), right, bottom)
    }

    #[doc(hidden)]
    pub fn moved(self, dx: i64, dy: i64) -> Self {
        Self::new(self.x.saturating_add(dx), self.y.saturating_add(dy), self.width, self.height)
    }

    /// With `x` and `y` swapped.
    #[doc(hidden)]
    pub fn transposed(self) -> Self {
        Self::new(self.y, self.x, self.height, self.width)
    }

    /// Slices of `rows` rows each, from the top.
    #[doc(hidden)]
    pub fn slices(self, rows: u64) -> impl Iterator<Item = Self> {
        (0..self.height.div_ceil(rows)).map(move |slice| {
            let above = slice * rows;
            Self::new(self.x, self.y + above as i64, self.width, rows.min(self.height - above))
        })
    }

    /// Slices of about 8 MiB of packed cells each, so that moving a grid never doubles it in memory.
    #[doc(hidden)]
    pub fn bands(self) -> impl Iterator<Item = Self> {
        self.slices(((1 << 26) / self.width.max(64)).max(1))
    }
}

impl fmt::Display for Rect {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}x{} at ({}, {})", self.width, self.height, self.x, self.y)
    }
}
