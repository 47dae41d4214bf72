//! Moving a camera, and converting between its pixels and cells.

use super::camera::{CELL, Camera, FRACTION_BITS, Fixed, edges};
use crate::space::{MAX_COORDINATE, Rect, Surface};

impl Camera {
    /// The same place and scale, for a picture of another size.
    pub fn resized(self, size: [u32; 2]) -> Self {
        Self { size, ..self }
    }

    /// The same size and scale, around the middle of another camera's picture.
    pub fn centred_with(self, other: Self) -> Self {
        Self { centre: other.centre, ..self }
    }

    /// Moves right and down by so many pixels.
    pub fn panned(self, pixels: [f64; 2]) -> Self {
        let centre = [0, 1].map(|axis| self.centre[axis] + self.distance(pixels[axis]));
        Self { centre, ..self }
    }

    /// Changes the scale, keeping what is at the `anchor` pixel where it is.
    pub fn zoomed(self, scale: f64, anchor: [f64; 2]) -> Self {
        let offset = [0, 1].map(|axis| anchor[axis] - f64::from(self.size[axis]) / 2.0);
        Self { scale, ..self.panned(offset) }.panned(offset.map(|pixels| -pixels))
    }

    /// Moves the centre a share of the way to the middle of `area`.
    pub fn approaching(self, area: Rect, share: f64) -> Self {
        let target = Self::centred(area, self.scale, self.size).centre;
        let remaining = |axis: usize| ((target[axis] - self.centre[axis]) as f64 * (1.0 - share)) as Fixed;
        Self { centre: [0, 1].map(|axis| target[axis] - remaining(axis)), ..self }
    }

    /// Keeps the centre on the grid, except where it goes on.
    pub fn confined(self, surface: Surface) -> Self {
        let limits = edges(surface.reach());
        Self { centre: [0, 1].map(|axis| self.centre[axis].clamp(limits[axis][0], limits[axis][1])), ..self }
    }

    /// The cell at a position in the picture. On a torus it may be on any of the repeats.
    pub fn cell_at(&self, position: [f64; 2]) -> (i64, i64) {
        let limit = Fixed::from(MAX_COORDINATE);
        let cell = |axis: usize| (self.start(axis) + self.distance(position[axis])) >> FRACTION_BITS;
        [0, 1].map(|axis| cell(axis).clamp(-limit, limit) as i64).into()
    }

    /// The cells that are in view, whole or in part.
    pub fn view(&self) -> Rect {
        let (left, top) = self.cell_at([0.0; 2]);
        let (right, bottom) = self.cell_at(self.size.map(f64::from));
        Rect::between(left, top, right + 1, bottom + 1)
    }

    /// Where the top-left and bottom-right corners of `area` are in the picture.
    pub fn corners(&self, area: Rect) -> [[f64; 2]; 2] {
        let edges = edges(area);
        [0, 1]
            .map(|end| [0, 1].map(|axis| (edges[axis][end] - self.start(axis)) as f64 / self.pitch() as f64))
    }

    fn distance(&self, pixels: f64) -> Fixed {
        // Whole pixels are exact, so that a drag and its return leave the picture as it was.
        self.pitch() * pixels.trunc() as Fixed + (pixels.fract() * CELL as f64 / self.scale) as Fixed
    }
}
