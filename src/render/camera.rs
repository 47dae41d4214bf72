//! Which part of the world a picture shows.

use crate::space::Rect;

/// A coordinate in units of 2^-32 cells. Floating point cannot tell cells apart far from the origin.
pub(super) type Fixed = i128;

pub(super) const FRACTION_BITS: u32 = 32;
pub(super) const CELL: Fixed = 1 << FRACTION_BITS;

pub(super) fn fixed(cell: i64) -> Fixed {
    Fixed::from(cell) << FRACTION_BITS
}

/// The left and right edges of `area`, then its top and bottom.
pub(super) fn edges(area: Rect) -> [[Fixed; 2]; 2] {
    [[area.x, area.right()], [area.y, area.bottom()]].map(|pair| pair.map(fixed))
}

/// A picture's size, scale and place in the world. Pairs are `[x, y]`.
#[derive(Clone, Copy, Debug, PartialEq)]
#[cfg_attr(target_family = "wasm", derive(serde::Deserialize, serde::Serialize))]
pub(crate) struct Camera {
    pub(super) centre: [Fixed; 2],
    /// Pixels across one cell.
    pub(super) scale: f64,
    pub(super) size: [u32; 2],
}

impl Camera {
    /// `size` pixels around the middle of `area`, at `scale` pixels a cell.
    pub fn centred(area: Rect, scale: f64, size: [u32; 2]) -> Self {
        Self { centre: edges(area).map(|[low, high]| low.midpoint(high)), scale, size }
    }

    /// All of `area`, as large as `size` pixels allow.
    pub fn fitting(area: Rect, size: [u32; 2]) -> Self {
        let scale = |pixels: u32, cells: u64| f64::from(pixels.max(1)) / cells.max(1) as f64;
        Self::centred(area, scale(size[0], area.width).min(scale(size[1], area.height)), size)
    }

    /// Pixels across one cell.
    pub fn scale(&self) -> f64 {
        self.scale
    }

    /// The same scale and size, around the middle of another area.
    pub fn moved_to(self, area: Rect) -> Self {
        Self::centred(area, self.scale, self.size)
    }

    /// Pixels across and down.
    pub fn size(&self) -> [u32; 2] {
        self.size
    }

    /// The width of a pixel.
    pub(super) fn pitch(&self) -> Fixed {
        ((CELL as f64 / self.scale).round() as Fixed).max(1)
    }

    /// The left edge of the picture, or for axis 1 its top.
    pub(super) fn start(&self, axis: usize) -> Fixed {
        self.centre[axis] - self.pitch() * Fixed::from(self.size[axis]) / 2
    }
}
