//! Which part of the world a picture shows.

use super::hexagons::{ROW_HEIGHT, slanted, unslanted};
use crate::space::{MAX_COORDINATE, Rect};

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

/// The width and the height that the cells of `area` take up, in widths of a cell.
pub(crate) fn shown_size(area: Rect, is_hexagonal: bool) -> [f64; 2] {
    let [width, height] = [area.width, area.height].map(|cells| cells as f64);
    if is_hexagonal { [width + height / 2.0, (height + 1.0 / 3.0) * ROW_HEIGHT] } else { [width, height] }
}

/// A picture's size, scale and place in the world. Pairs are `[x, y]`.
#[derive(Clone, Copy, Debug, PartialEq)]
#[cfg_attr(target_family = "wasm", derive(serde::Deserialize, serde::Serialize))]
pub(crate) struct Camera {
    pub(super) centre: [Fixed; 2],
    /// Pixels across one cell.
    pub(super) scale: f64,
    pub(super) size: [u32; 2],
    /// It follows from the rule, so a stored view need not have it.
    #[cfg_attr(target_family = "wasm", serde(default))]
    pub(super) is_hexagonal: bool,
}

impl Camera {
    /// `size` pixels around the middle of `area`, at `scale` pixels a cell.
    pub fn centred(area: Rect, scale: f64, size: [u32; 2]) -> Self {
        Self { centre: edges(area).map(|[low, high]| low.midpoint(high)), scale, size, is_hexagonal: false }
    }

    /// All of `area`, as large as `size` pixels allow.
    #[cfg(any(test, feature = "viewer"))]
    pub fn fitting(area: Rect, size: [u32; 2]) -> Self {
        Self::centred(area, 1.0, size).fitted_to(area)
    }

    /// As `fitting`, with this size and this shape of cell.
    pub fn fitted_to(self, area: Rect) -> Self {
        let cells = shown_size(area, self.is_hexagonal);
        let scale = |axis: usize| f64::from(self.size[axis].max(1)) / cells[axis].max(1.0);
        Self { scale: scale(0).min(scale(1)), ..self.moved_to(area) }
    }

    pub fn on_hexagons(self, is_hexagonal: bool) -> Self {
        Self { is_hexagonal, ..self }
    }

    pub fn is_hexagonal(&self) -> bool {
        self.is_hexagonal
    }

    /// A share of the way to another camera, as if zooming steadily on one point.
    pub fn on_the_way_to(self, other: Self, share: f64) -> Self {
        let scale = self.scale * (other.scale / self.scale).powf(share);
        let [first, now, last] = [self.scale, scale, other.scale].map(f64::recip);
        let travelled =
            if (last / first - 1.0).abs() < 1e-6 { share } else { (now - first) / (last - first) };
        // From the nearer end, since that may need every digit.
        let (from, to, part) =
            if travelled < 0.5 { (self, other, travelled) } else { (other, self, 1.0 - travelled) };
        let along =
            |axis: usize| from.centre[axis] + ((to.centre[axis] - from.centre[axis]) as f64 * part) as Fixed;
        Self { centre: [0, 1].map(along), scale, ..self }
    }

    /// The cells that are in view, whole or in part.
    pub fn view(&self) -> Rect {
        let size = self.size.map(f64::from);
        let across = if self.is_hexagonal { unslanted(size).map(|pixels| pixels + self.scale) } else { size };
        let limit = Fixed::from(MAX_COORDINATE);
        let [[left, right], [top, bottom]] = [0, 1].map(|axis| {
            let half = self.pitch() * across[axis].ceil() as Fixed / 2;
            [-half, half]
                .map(|half| ((self.centre[axis] + half) >> FRACTION_BITS).clamp(-limit, limit) as i64)
        });
        Rect::between(left, top, right + 1, bottom + 1)
    }

    /// Where the top-left and bottom-right corners of `area` are in the picture, before it is `slanted`.
    pub fn corners(&self, area: Rect) -> [[f64; 2]; 2] {
        let edges = edges(area);
        [0, 1]
            .map(|end| [0, 1].map(|axis| (edges[axis][end] - self.start(axis)) as f64 / self.pitch() as f64))
    }

    /// Where a pixel of a picture of square cells is in this one.
    pub fn slanted(&self, pixel: [f64; 2]) -> [f64; 2] {
        self.about_the_middle(pixel, slanted)
    }

    pub(super) fn about_the_middle(&self, pixel: [f64; 2], slant: fn([f64; 2]) -> [f64; 2]) -> [f64; 2] {
        if !self.is_hexagonal {
            return pixel;
        }
        let middle = self.size.map(|pixels| f64::from(pixels) / 2.0);
        let offset = slant([0, 1].map(|axis| pixel[axis] - middle[axis]));
        [0, 1].map(|axis| middle[axis] + offset[axis])
    }

    /// Pixels across one cell.
    pub fn scale(&self) -> f64 {
        self.scale
    }

    /// The same scale and size, around the middle of another area.
    pub fn moved_to(self, area: Rect) -> Self {
        Self::centred(area, self.scale, self.size).on_hexagons(self.is_hexagonal)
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
