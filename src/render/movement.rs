//! Moving a camera, and converting between its pixels and cells.

use super::camera::{CELL, Camera, FRACTION_BITS, Fixed, edges};
use super::hexagons::{hexagon_at, unslanted};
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
        self.moved(if self.is_hexagonal { unslanted(pixels) } else { pixels })
    }

    /// Moves along the rows and the columns by so many cells.
    pub fn moved_by_cells(self, cells: [f64; 2]) -> Self {
        self.moved(cells.map(|cells| cells * self.scale))
    }

    fn moved(self, pixels: [f64; 2]) -> Self {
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
        let position = self.unslanted(position);
        let exact = [0, 1].map(|axis| self.start(axis) + self.distance(position[axis]));
        let within = exact.map(|at| at.rem_euclid(CELL) as f64 / CELL as f64);
        let beside = if self.is_hexagonal { hexagon_at(within).0 } else { [0.0; 2] };
        let cell = |axis: usize| (exact[axis] >> FRACTION_BITS) + beside[axis] as Fixed;
        [0, 1].map(|axis| cell(axis).clamp(-limit, limit) as i64).into()
    }

    /// The inverse of `slanted`.
    pub fn unslanted(&self, pixel: [f64; 2]) -> [f64; 2] {
        self.about_the_middle(pixel, unslanted)
    }

    /// The view to the nearest cell. Unlike `view`, it stays the same when a camera is fitted to it.
    pub fn nearest_view(&self) -> Rect {
        let sides = self.size.map(|pixels| (f64::from(pixels) / self.scale).round().max(1.0) as u64);
        let first = |axis: usize| {
            let edge = self.centre[axis] - Fixed::from(sides[axis]) * CELL / 2;
            ((edge + CELL / 2) >> FRACTION_BITS).clamp(-Fixed::from(MAX_COORDINATE), MAX_COORDINATE.into())
                as i64
        };
        let [width, height] = sides.map(|side| side.min(MAX_COORDINATE as u64));
        Rect::new(first(0), first(1), width, height)
    }

    fn distance(&self, pixels: f64) -> Fixed {
        // Whole pixels are exact, so that a drag and its return leave the picture as it was.
        self.pitch() * pixels.trunc() as Fixed + (pixels.fract() * CELL as f64 / self.scale) as Fixed
    }
}
