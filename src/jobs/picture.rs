//! Pictures of a world, drawn on the CPU so that they need no adapter.

use super::interrupt::Interruptible;
use super::style::{Style, checked_size};
use super::wording::Wording;
use crate::cells::Drawable;
use crate::error::{Error, Result};
use crate::render::svg::Drawing;
use crate::render::theme::Colour;
use crate::render::trails::Trails;
use crate::render::{Camera, Caption, Colouring, Theme, png, raster, shown_size};
use crate::space::{Axis, Beyond, Joins, Rect, Surface};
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

#[cfg(feature = "viewer")]
impl Pixels {
    pub fn into_colours(self, theme: Theme) -> Self {
        match self {
            Self::Indices(indices) => Self::Colours(theme.colours_of(&indices)),
            colours @ Self::Colours(_) => colours,
        }
    }
}

/// Draws pictures of one size and in one style.
pub(super) struct PictureRenderer {
    pub camera: Camera,
    /// The camera's size, and any room for the caption.
    size: [u32; 2],
    surface: Surface,
    theme: Theme,
    colouring: Option<Colouring>,
    grid_lines: bool,
    allows_trails: bool,
    caption: Option<Caption>,
}

impl PictureRenderer {
    pub fn new(style: &Style, world: &World, area: Rect, wording: &Wording) -> Result<Self> {
        let (surface, rule) = (world.surface(), world.rule());
        // Copies of the grid are seen only by a camera that was told to go past it.
        let roams = style.region.or(style.zoom_to).is_some() || style.follow;
        let area = if roams { area } else { from_edge_to_edge(area, surface) };
        let surface = if roams { surface } else { Surface { joins: Joins::Nowhere, ..surface } };
        let is_hexagonal = style.hexagons && rule.is_hexagonal() && surface.beyond() != Beyond::Glued;
        let room = style.image_size.map(|size| room_for_cells(size, style)).transpose()?;
        let camera = match (style.scale, room) {
            (None, Some(size)) => Camera::centred(area, 1.0, size).on_hexagons(is_hexagonal).fitted_to(area),
            (Some(scale), Some(size)) => Camera::centred(area, scale, size),
            (scale, None) => {
                let scale = scale.unwrap_or_else(|| default_scale(area));
                // A third of 30 cells is 10 pixels, whichever way the third was rounded.
                let [width, height] =
                    shown_size(area, is_hexagonal).map(|cells| (cells * scale - 1e-6).ceil().max(1.0));
                Camera::centred(area, scale, checked_size(width, height, wording)?)
            }
        };
        let colouring = Colouring::of(&rule, style.theme()?);
        Ok(Self { surface, colouring, ..Self::through(camera.on_hexagons(is_hexagonal), style, wording)? })
    }

    /// For the unbounded plane, as this camera sees it.
    pub fn through(camera: Camera, style: &Style, wording: &Wording) -> Result<Self> {
        let caption = style.caption()?;
        let [mut width, mut height] = camera.size();
        if caption.is_some() {
            width = if style.image_size.is_some() { width } else { width.max(Caption::LEAST_WIDTH) };
            height += Caption::height(width);
        }
        Ok(Self {
            camera,
            size: checked_size(width.into(), height.into(), wording)?,
            surface: Surface::UNBOUNDED,
            theme: style.theme()?,
            colouring: None,
            grid_lines: style.grid_lines,
            allows_trails: style.trails,
            caption,
        })
    }

    /// Takes on all that a window can change. The size stays.
    #[cfg(feature = "viewer")]
    pub fn show(&mut self, world: &World, camera: Camera, theme: Theme, grid_lines: bool) {
        self.camera = camera.resized(self.camera.size());
        self.surface = world.surface();
        self.theme = theme;
        self.colouring = Colouring::of(&world.rule(), theme);
        self.grid_lines = grid_lines;
    }

    pub fn size(&self) -> [u32; 2] {
        self.size
    }

    pub fn palette(&self) -> Vec<u8> {
        self.theme.palette().concat()
    }

    /// Refuses a picture that the world's memory limit has no room for.
    pub fn admit(&self, world: &World) -> Result<()> {
        let has_trails = self.allows_trails && self.theme.shows_heat();
        let is_in_colour = self.colouring.is_some() || has_trails || self.caption.is_some();
        let [width, height] = self.size;
        let bytes = u128::from(width) * u128::from(height) * if is_in_colour { 4 } else { 1 };
        world.options().memory.admit_on_device(format_args!("a picture of {width}x{height} pixels"), bytes)
    }

    /// A picture of the `cells` of `world`, and any trails for the next picture to carry on.
    pub fn draw(
        &self,
        world: &World,
        cells: &dyn Drawable,
        earlier: Option<&Trails>,
    ) -> Result<(Pixels, Option<Trails>)> {
        self.admit(world)?;
        let Self { surface, camera, grid_lines, theme, .. } = *self;
        let mut trails = None;
        let colours = match self.colouring {
            Some(colouring) => raster::draw_states(cells, surface, &camera, grid_lines, colouring)?,
            None if self.allows_trails && theme.shows_heat() => {
                trails.insert(self.trails(cells, earlier)?).colours(theme)?
            }
            None if self.caption.is_some() => theme.colours_of(&self.shades(cells)?),
            None => return Ok((Pixels::Indices(self.shades(cells)?), None)),
        };
        let colours = match &self.caption {
            Some(caption) => caption.below(&colours, camera.size()[0], self.size, world, theme)?,
            None => colours,
        };
        Ok((Pixels::Colours(colours), trails))
    }

    pub fn trails(&self, cells: &dyn Drawable, earlier: Option<&Trails>) -> Result<Trails> {
        Trails::after(earlier, self.camera, &self.shades(cells)?)
    }

    fn shades(&self, cells: &dyn Drawable) -> Result<Vec<u8>> {
        raster::draw(cells, self.surface, &self.camera, self.grid_lines)
    }

    pub fn save_svg(&self, world: &World, path: &Path) -> Result<()> {
        let Self { camera, surface, theme, grid_lines, .. } = *self;
        let caption = self.caption.as_ref().map(|caption| (caption, self.size));
        Drawing { camera, surface, theme, grid_lines, caption }.save(world, world.document().notes, path)
    }

    pub fn save_png(&self, pixels: &Pixels, path: &Path, interrupt: &Interruptible) -> Result<()> {
        let check = &|| interrupt.check();
        let has_a_pixel_a_cell = self.camera.scale() == 1.0 && !self.camera.is_hexagonal();
        match pixels {
            Pixels::Indices(indices) => {
                png::save(path, self.size(), indices, Some(&self.theme.palette()), has_a_pixel_a_cell, check)
            }
            Pixels::Colours(colours) => {
                png::save(path, self.size(), colours.as_flattened(), None, has_a_pixel_a_cell, check)
            }
        }
    }
}

/// What a caption leaves of a picture whose size was given.
fn room_for_cells([width, height]: [u32; 2], style: &Style) -> Result<[u32; 2]> {
    let strip = style.caption.as_ref().map_or(0, |_| Caption::height(width));
    if height <= strip {
        return Err(Error::input(format_args!(
            "a picture {height} pixels high has no room for cells above a caption, which takes {strip}"
        )));
    }
    Ok([width, height - strip])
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
