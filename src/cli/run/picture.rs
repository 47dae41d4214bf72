//! Pictures of a world, drawn on the CPU so that they need no adapter.

use crate::cli::world::one_of;
use crate::error::{Error, Result};
use crate::format::atomic;
use crate::geometry::{Rect, Size, Space};
use crate::render::{Camera, Theme, raster};
use crate::units::parse_count;
use crate::world::World;
use clap::builder::TypedValueParser;
use serde::{Deserialize, Serialize};
use std::io::{self, Write};
use std::num::NonZeroU8;
use std::path::Path;
use std::str::FromStr;

/// What a GIF can hold.
const MAX_SIDE: f64 = 65535.0;
const MAX_PIXELS: f64 = (1u64 << 28) as f64;
/// With no scale or size given, cells are as large as this side allows, up to `DEFAULT_SCALE`.
const DEFAULT_SIDE: u64 = 1024;
const DEFAULT_SCALE: u64 = 16;
const DEFAULT_FPS: u8 = 10;
/// Browsers slow down a GIF that is any faster.
const MAX_FPS: u64 = 50;

#[derive(clap::Args, Clone, Deserialize, Serialize)]
#[command(next_help_heading = "Pictures")]
pub(in crate::cli) struct Style {
    /// Pixels across a cell: 4, or 1/8 to shade by density [default: to fit 1024 pixels]
    #[arg(long, value_parser = parse_scale, allow_hyphen_values = true)]
    scale: Option<f64>,

    /// The picture's size in pixels, N or WxH
    #[arg(long, value_name = "SIZE", value_parser = parse_pixels, allow_hyphen_values = true)]
    image_size: Option<[u32; 2]>,

    /// The cells to draw or print [default: the grid, or wherever cells live]
    #[arg(long, value_name = "X,Y,W,H", allow_hyphen_values = true)]
    region: Option<Region>,

    /// The colours [default: midnight]
    #[arg(long, value_parser = theme_parser(), ignore_case = true)]
    theme: Option<String>,

    /// Draw lines between cells that are 6 pixels or wider
    #[arg(long)]
    grid_lines: bool,

    /// Frames a second, in a GIF or of --print on a terminal [default: 10]
    #[arg(long, value_name = "N", value_parser = parse_fps)]
    fps: Option<NonZeroU8>,
}

impl Style {
    /// Refuses a flag that would have no effect.
    pub(super) fn check_use(&self, draws: bool, prints: bool, plays: bool) -> Result<()> {
        let picture = "-o FILE.png, -o FILE.gif or --frames";
        let idle = [
            ("--scale", self.scale.is_some() && !draws, picture),
            ("--image-size", self.image_size.is_some() && !draws, picture),
            ("--theme", self.theme.is_some() && !draws, picture),
            ("--grid-lines", self.grid_lines && !draws, picture),
            ("--region", self.region.is_some() && !draws && !prints, "a picture or --print"),
            ("--fps", self.fps.is_some() && !plays, "-o FILE.gif or --print"),
        ];
        match idle.into_iter().find(|&(_, idle, _)| idle) {
            Some((flag, _, needs)) => Err(Error::input(format_args!("{flag} needs {needs}"))),
            None => Ok(()),
        }
    }

    /// The cells to show, unless that depends on where they live.
    pub(super) fn fixed_area(&self, space: Space) -> Option<Rect> {
        self.region.map(|region| region.0).or(space.size().map(Size::area))
    }

    pub(super) fn fps(&self) -> u8 {
        self.fps.map_or(DEFAULT_FPS, NonZeroU8::get)
    }
}

/// Draws the same part of a world, the same way, any number of times.
pub(super) struct Painter {
    camera: Camera,
    space: Space,
    theme: Theme,
    grid_lines: bool,
}

impl Painter {
    pub fn new(style: &Style, space: Space, area: Rect) -> Result<Self> {
        let camera = match (style.scale, style.image_size) {
            (None, Some(size)) => Camera::fitting(area, size),
            (Some(scale), Some(size)) => Camera::centred(area, scale, size),
            (scale, None) => {
                let scale = scale.unwrap_or_else(|| default_scale(area));
                // A third of 30 cells is 10 pixels, whichever way the third was rounded.
                let pixels = |cells: u64| (cells as f64 * scale - 1e-6).ceil().max(1.0);
                Camera::centred(area, scale, checked_size(pixels(area.width), pixels(area.height))?)
            }
        };
        // A torus repeats only in a region that was chosen to reach past it.
        let space = space.size().filter(|_| style.region.is_none()).map_or(space, Space::Plane);
        let theme = style.theme.as_deref().map(str::parse).transpose()?.unwrap_or_default();
        Ok(Self { camera, space, theme, grid_lines: style.grid_lines })
    }

    /// For a single picture of the world as it is now.
    pub fn of(style: &Style, world: &World) -> Result<Self> {
        let area = match style.fixed_area(world.space()) {
            Some(area) => area,
            None => with_margin(world.bounding_box()?),
        };
        Self::new(style, world.space(), area)
    }

    pub fn size(&self) -> [u32; 2] {
        self.camera.size()
    }

    pub fn palette(&self) -> Vec<u8> {
        self.theme.palette().concat()
    }

    /// An index into the palette for each pixel.
    pub fn draw(&self, world: &World) -> Result<Vec<u8>> {
        raster::draw(world.cells(), self.space, &self.camera, self.grid_lines)
    }

    pub fn save_png(&self, pixels: &[u8], path: &Path) -> Result<()> {
        let encode = |file: &mut dyn Write| -> io::Result<()> {
            let [width, height] = self.size();
            let mut encoder = png::Encoder::new(file, width, height);
            encoder.set_color(png::ColorType::Indexed);
            encoder.set_palette(self.palette());
            // Predicting an index from its neighbours only hides the repeats from the compressor.
            encoder.set_filter(png::Filter::NoFilter);
            let mut writer = encoder.write_header()?;
            let mut rows = writer.stream_writer_with_size(1 << 16)?;
            rows.write_all(pixels)?;
            rows.finish()?;
            Ok(writer.finish()?)
        };
        atomic::replace(path, |file| encode(file).map_err(Error::writing))
    }
}

/// The live cells and a little of the emptiness around them.
pub(super) fn with_margin(live: Option<Rect>) -> Rect {
    let live = live.unwrap_or(Rect::centred(12, 12));
    let margin = (live.width.max(live.height) / 40).max(2) as i64;
    let grown = live.moved(-margin, -margin).union(live.moved(margin, margin));
    grown.intersection(Space::Unbounded.area()).unwrap_or(live)
}

/// A whole number of pixels to a cell, or a power of two of cells to a pixel: neither makes moiré.
fn default_scale(area: Rect) -> f64 {
    match area.width.max(area.height) {
        side @ ..=DEFAULT_SIDE => (DEFAULT_SIDE / side).min(DEFAULT_SCALE) as f64,
        side => (side.div_ceil(DEFAULT_SIDE).next_power_of_two() as f64).recip(),
    }
}

fn checked_size(width: f64, height: f64) -> Result<[u32; 2]> {
    if width.max(height) > MAX_SIDE || width * height > MAX_PIXELS {
        return Err(Error::input(format_args!(
            "a picture of {width}x{height} pixels is past the limits of {MAX_SIDE} a side and 2^28 in all: \
             give a smaller --scale, --image-size or --region"
        )));
    }
    Ok([width as u32, height as u32])
}

/// A rectangle as it is typed: `X,Y,W,H`.
#[derive(Clone, Copy, Deserialize, Serialize)]
#[serde(try_from = "String", into = "String")]
pub(super) struct Region(pub Rect);

impl FromStr for Region {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        let malformed =
            || Error::input(format_args!("'{text}' is not a corner and a size such as -50,-30,100,60"));
        let [x, y, width, height] = text.split(',').map(str::trim).collect::<Vec<_>>()[..] else {
            return Err(malformed());
        };
        let coordinate = |text: &str| {
            let (sign, digits) = text.strip_prefix('-').map_or((1, text), |digits| (-1, digits));
            Ok::<_, Error>(sign * i64::try_from(parse_count(digits)?).unwrap_or(i64::MAX))
        };
        let area = Rect::new(coordinate(x)?, coordinate(y)?, parse_count(width)?, parse_count(height)?);
        if area.cells() == 0 || !Space::Unbounded.area().encloses(area) {
            return Err(Error::input("a region has at least one cell, and coordinates below 2^62"));
        }
        Ok(Self(area))
    }
}

impl TryFrom<String> for Region {
    type Error = Error;

    fn try_from(text: String) -> Result<Self> {
        text.parse()
    }
}

impl From<Region> for String {
    fn from(Region(area): Region) -> Self {
        format!("{},{},{},{}", area.x, area.y, area.width, area.height)
    }
}

fn theme_parser() -> impl TypedValueParser<Value = String> {
    one_of(Theme::ALL.map(|theme| (theme.to_string(), theme.name())))
}

fn parse_scale(text: &str) -> Result<f64> {
    let scale = match text.split_once('/') {
        Some((pixels, cells)) => Some(parse_count(pixels)? as f64 / parse_count(cells)? as f64),
        None => text.trim().parse().ok(),
    };
    scale.filter(|scale| (0.5f64.powi(62)..=4096.0).contains(scale)).ok_or_else(|| {
        Error::input(format_args!("'{text}' is not a scale from 1/2^62 to 4096, such as 4, 0.5 or 1/8"))
    })
}

fn parse_pixels(text: &str) -> Result<[u32; 2]> {
    let malformed =
        |_| Error::input(format_args!("'{text}' is not a size in pixels such as 800 or 1920x1080"));
    let size: Size = text.parse().map_err(malformed)?;
    checked_size(size.width() as f64, size.height() as f64)
}

fn parse_fps(text: &str) -> Result<NonZeroU8> {
    let fps =
        Some(parse_count(text)?).filter(|&fps| fps <= MAX_FPS).and_then(|fps| NonZeroU8::new(fps as u8));
    fps.ok_or_else(|| Error::input(format_args!("frames a second are from 1 to {MAX_FPS}")))
}
