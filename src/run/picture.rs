//! Pictures of a world, drawn on the CPU so that they need no adapter.

use super::interrupt::Interruptible;
use super::style::{Style, checked_size};
use super::terms::Terms;
use crate::cells::Drawable;
use crate::error::Result;
use crate::render::theme::Colour;
use crate::render::{Camera, Colouring, Theme, png, raster};
use crate::rule::Rule;
use crate::space::{Axis, Joins, Rect, Surface};
use crate::world::World;
use std::path::Path;

/// With no scale or size given, cells are as large as this side allows, up to `DEFAULT_SCALE`.
const DEFAULT_SIDE: u64 = 1024;
const DEFAULT_SCALE: u64 = 16;

/// Row by row.
pub(super) enum Pixels {
    /// Places in the theme's palette, for two states.
    Indices(Vec<u8>),
    Colours(Vec<Colour>),
}

/// Draws the same part of a world, the same way, any number of times.
pub(super) struct Illustrator {
    camera: Camera,
    surface: Surface,
    theme: Theme,
    colouring: Option<Colouring>,
    grid_lines: bool,
}

impl Illustrator {
    pub fn new(style: &Style, surface: Surface, area: Rect, terms: &Terms) -> Result<Self> {
        // Copies of the grid are seen only in a region that was chosen to reach past it.
        let has_region = style.region.is_some();
        let area = if has_region { area } else { from_edge_to_edge(area, surface) };
        let surface = if has_region { surface } else { Surface { joins: Joins::Nowhere, ..surface } };
        let camera = match (style.scale, style.image_size) {
            (None, Some(size)) => Camera::fitting(area, size),
            (Some(scale), Some(size)) => Camera::centred(area, scale, size),
            (scale, None) => {
                let scale = scale.unwrap_or_else(|| default_scale(area));
                // A third of 30 cells is 10 pixels, whichever way the third was rounded.
                let pixels = |cells: u64| (cells as f64 * scale - 1e-6).ceil().max(1.0);
                Camera::centred(area, scale, checked_size(pixels(area.width), pixels(area.height), terms)?)
            }
        };
        Ok(Self { camera, surface, theme: style.theme()?, colouring: None, grid_lines: style.grid_lines })
    }

    /// Tells a rule's states apart.
    pub fn for_rule(self, rule: Rule) -> Self {
        Self { colouring: Colouring::of(rule, self.theme), ..self }
    }

    /// For a single picture of the world as it is now.
    pub fn of(style: &Style, world: &World, terms: &Terms) -> Result<Self> {
        let area = match style.fixed_area(world.surface()) {
            Some(area) => area,
            None => with_margin(world.bounding_box()?),
        };
        Ok(Self::new(style, world.surface(), area, terms)?.for_rule(world.rule()))
    }

    pub fn size(&self) -> [u32; 2] {
        self.camera.size()
    }

    pub fn palette(&self) -> Vec<u8> {
        self.theme.palette().concat()
    }

    pub fn draw(&self, cells: &dyn Drawable) -> Result<Pixels> {
        let Self { surface, camera, grid_lines, .. } = *self;
        Ok(match self.colouring {
            None => Pixels::Indices(raster::draw(cells, surface, &camera, grid_lines)?),
            Some(colouring) => {
                Pixels::Colours(raster::draw_states(cells, surface, &camera, grid_lines, colouring)?)
            }
        })
    }

    pub fn save_png(&self, pixels: &Pixels, path: &Path, interrupt: &Interruptible) -> Result<()> {
        let check = &|| interrupt.check();
        match pixels {
            Pixels::Indices(indices) => {
                png::save(path, self.size(), indices, Some(&self.theme.palette()), check)
            }
            Pixels::Colours(colours) => png::save(path, self.size(), colours.as_flattened(), None, check),
        }
    }
}

/// The live cells and a little of the emptiness around them.
pub(super) fn with_margin(live: Option<Rect>) -> Rect {
    let live = live.unwrap_or(Rect::centred(12, 12));
    let margin = (live.width.max(live.height) / 40).max(2) as i64;
    let grown = live.moved(-margin, -margin).union(live.moved(margin, margin));
    grown.intersection(Surface::UNBOUNDED.area).unwrap_or(live)
}

/// `area`, made as long as each side of the surface that has an end. So a tube is shown all the way round.
fn from_edge_to_edge(area: Rect, surface: Surface) -> Rect {
    let [across, down] =
        Axis::BOTH.map(|axis| if surface.side(axis).is_some() { surface.area } else { area });
    Rect::new(across.x, down.y, across.width, down.height)
}

/// A whole number of pixels to a cell, or a power of two of cells to a pixel: neither makes moiré.
fn default_scale(area: Rect) -> f64 {
    match area.width.max(area.height) {
        side @ ..=DEFAULT_SIDE => (DEFAULT_SIDE / side).min(DEFAULT_SCALE) as f64,
        side => (side.div_ceil(DEFAULT_SIDE).next_power_of_two() as f64).recip(),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn size_of_picture(suffix: &str) -> [u32; 2] {
        let pattern = format!("x = 3, y = 1, rule = B3/S23:{suffix}\n3o!").parse().unwrap();
        let world = World::builder().pattern(pattern).build().unwrap();
        let style = Style { scale: Some(1.0), ..Style::DEFAULT };
        Illustrator::of(&style, &world, &Terms::LIBRARY).unwrap().size()
    }

    #[test]
    fn a_picture_shows_all_of_every_side_that_has_an_end() {
        assert_eq!(size_of_picture("K30*,20"), [30, 20]);
        assert_eq!(size_of_picture("T0,20"), [7, 20]);
        assert_eq!(size_of_picture("P30,0"), [30, 5]);
    }
}
