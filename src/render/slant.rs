//! Drawing hexagons. What a pixel covers is then no longer a column and a row. So the cells are first drawn as squares
//! through an *upright* camera, and each pixel of the picture looks its colour up there. `draw.wgsl` does the same.

use super::camera::{CELL, Camera, Fixed};
use super::hexagons::{hexagon_at, unslanted};
use super::sampling::{CRISP_SCALE, GRID_LINE_SCALE};
use crate::error::Result;
use crate::memory;

/// From the pixels of a picture to those of its upright camera. It is `Slant` in `draw.wgsl`.
#[derive(Clone, Copy, Default, bytemuck::Pod, bytemuck::Zeroable)]
#[repr(C)]
pub(super) struct Slant {
    /// Where the picture's top-left corner is there.
    pub origin: [f32; 2],
    /// The width of one of the picture's pixels there.
    pub pitch: f32,
    /// How far out in a hexagon its outline begins. It is 0 where cells are too small to have a shape.
    pub outline: f32,
}

impl Slant {
    /// The upright camera of a hexagonal one, which has no more pixels along a side than that has.
    pub fn of(camera: &Camera, grid_lines: bool) -> (Camera, Self) {
        const MARGIN: f64 = 6.0;
        let size = camera.size.map(f64::from);
        let cells = unslanted(size).map(|pixels| pixels / camera.scale);
        let room = size[0].max(size[1]).max(256.0) - MARGIN;
        let scale = (room / cells[0].max(cells[1])).min(camera.scale).min(1.0);
        let upright = Camera {
            centre: camera.centre.map(|at| at - at.rem_euclid(CELL)),
            scale,
            size: cells.map(|cells| ((cells * scale + MARGIN) / 2.0) as u32 * 2),
            is_hexagonal: false,
        };
        let within_cell = |at: Fixed| at.rem_euclid(CELL) as f64 / CELL as f64;
        let origin = [0, 1].map(|axis| {
            f64::from(upright.size[axis] / 2) + (within_cell(camera.centre[axis]) - cells[axis] / 2.0) * scale
        });
        let outline = match camera.scale {
            GRID_LINE_SCALE.. if grid_lines => 1.0 - 1.2 / camera.scale,
            CRISP_SCALE.. => 2.0,
            _ => 0.0,
        };
        let pitch = (scale / camera.scale) as f32;
        (upright, Self { origin: origin.map(|at| at as f32), pitch, outline: outline as f32 })
    }

    /// The picture of `size` that the `squares` of the upright camera give. `outlined` colours an outline.
    pub fn resample<Pixel: bytemuck::Pod>(
        self,
        squares: &[Pixel],
        upright: &Camera,
        [width, height]: [u32; 2],
        outlined: impl Fn(Pixel) -> Pixel,
    ) -> Result<Vec<Pixel>> {
        let mut pixels = memory::zeroed(u128::from(width) * u128::from(height))?;
        let places = (0..height).flat_map(|y| (0..width).map(move |x| [x, y]));
        for (pixel, place) in pixels.iter_mut().zip(places) {
            let offset = unslanted(place.map(|at| (f64::from(at) + 0.5) * f64::from(self.pitch)));
            let position = [0, 1].map(|axis| f64::from(self.origin[axis]) + offset[axis]);
            let (source, distance) = if self.outline > 0.0 { hexagon_at(position) } else { (position, 0.0) };
            let [x, y] = [0, 1].map(|axis| (source[axis] as u32).min(upright.size[axis] - 1) as usize);
            let square = squares[y * upright.size[0] as usize + x];
            *pixel = if distance > self.outline.into() { outlined(square) } else { square };
        }
        Ok(pixels)
    }
}
