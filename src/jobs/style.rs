//! How a run's pictures look. Checkpoints hold this as JSON, so the names of the fields are fixed.

use super::wording::Wording;
use crate::error::{Error, Result};
use crate::render::{Caption, Theme};
use crate::rule::Rule;
use crate::space::{Rect, Size, Surface};
use crate::units::{parse_coordinate, parse_count};
use serde::{Deserialize, Serialize};
use std::ops::RangeInclusive;
use std::str::FromStr;

/// What a GIF can hold.
const MAX_SIDE: f64 = 65535.0;
const MAX_PIXELS: f64 = (1u64 << 28) as f64;
const DEFAULT_FPS: u8 = 10;
/// Browsers slow down a GIF that is any faster.
pub(crate) const MAX_FPS: u8 = 50;
pub(crate) const SCALES: RangeInclusive<f64> = 1.0 / (1u64 << 62) as f64..=4096.0;

#[derive(Clone, Debug, PartialEq, Deserialize, Serialize)]
pub(crate) struct Style {
    pub scale: Option<f64>,
    pub image_size: Option<[u32; 2]>,
    pub region: Option<Region>,
    pub theme: Option<String>,
    pub grid_lines: bool,
    pub fps: Option<u8>,
    #[serde(default)]
    pub follow: bool,
    #[serde(default)]
    pub caption: Option<String>,
    /// Whether a theme that has trails draws them. A film that was begun without them goes on so.
    #[serde(default)]
    pub trails: bool,
    /// Whether a hexagonal rule is drawn on hexagons. A film that was begun on squares goes on so.
    #[serde(default)]
    pub hexagons: bool,
    /// What the last frame shows.
    #[serde(default)]
    pub zoom_to: Option<Region>,
}

impl Style {
    pub const DEFAULT: Self = Self {
        scale: None,
        image_size: None,
        region: None,
        theme: None,
        grid_lines: false,
        fps: None,
        follow: false,
        caption: None,
        trails: true,
        hexagons: true,
        zoom_to: None,
    };

    /// Refuses a value that is out of range.
    pub(super) fn check(&self, wording: &Wording) -> Result<()> {
        if let Some(scale) = self.scale.filter(|scale| !SCALES.contains(scale)) {
            return Err(Error::input(format_args!("{scale} is not a scale from 1/2^62 to 4096")));
        }
        if let Some([width, height]) = self.image_size {
            checked_size(width.into(), height.into(), wording)?;
        }
        for Region(area) in self.region.into_iter().chain(self.zoom_to) {
            Region::checked(area)?;
        }
        if !(1..=MAX_FPS).contains(&self.fps()) {
            return Err(Error::input(format_args!("frames a second are from 1 to {MAX_FPS}")));
        }
        if self.follow && self.region.or(self.zoom_to).is_some() {
            return Err(Error::input(
                "a camera that follows the pattern cannot also keep to a region, or zoom to one",
            ));
        }
        self.caption()?;
        self.theme().map(drop)
    }

    pub(super) fn caption(&self) -> Result<Option<Caption>> {
        self.caption.as_deref().map(Caption::new).transpose()
    }

    /// Whether pictures under this rule depend on the generations before them.
    pub(super) fn still_has_trails(&self, rule: &Rule) -> bool {
        self.for_a_still().trails && rule.states() == 2 && self.theme().is_ok_and(Theme::shows_heat)
    }

    /// A single picture with a pixel to a cell can be read back, and so has squares in only two colours.
    pub(super) fn for_a_still(&self) -> Self {
        let reads_back = self.scale == Some(1.0);
        let (trails, hexagons) = (self.trails && !reads_back, self.hexagons && !reads_back);
        Self { follow: false, zoom_to: None, trails, hexagons, ..self.clone() }
    }

    /// The cells to show, unless that depends on where they live.
    pub fn fixed_area(&self, surface: Surface) -> Option<Rect> {
        self.region.map(|region| region.0).or(surface.size().map(Size::area))
    }

    pub fn fps(&self) -> u8 {
        self.fps.unwrap_or(DEFAULT_FPS)
    }

    pub(crate) fn theme(&self) -> Result<Theme> {
        self.theme.as_deref().map_or(Ok(Theme::default()), str::parse)
    }
}

/// A picture's width and height, unless they are past the limits.
pub(crate) fn checked_size(width: f64, height: f64, wording: &Wording) -> Result<[u32; 2]> {
    if width.min(height) < 1.0 {
        return Err(Error::input(format_args!("a picture of {width}x{height} pixels is empty")));
    }
    if width.max(height) > MAX_SIDE || width * height > MAX_PIXELS {
        return Err(Error::input(format_args!(
            "a picture of {width}x{height} pixels is past the limits of {MAX_SIDE} a side and 2^28 in all: \
             give a smaller {}",
            wording.picture_size
        )));
    }
    Ok([width as u32, height as u32])
}

/// A rectangle that is written as `X,Y,W,H`.
#[derive(Clone, Copy, Debug, PartialEq, Deserialize, Serialize)]
#[serde(try_from = "String", into = "String")]
pub(crate) struct Region(pub Rect);

impl Region {
    fn checked(area: Rect) -> Result<Self> {
        if area.cells() == 0 || !Surface::UNBOUNDED.area.encloses(area) {
            return Err(Error::input("a region has at least one cell, and coordinates below 2^62"));
        }
        Ok(Self(area))
    }
}

impl FromStr for Region {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        let [x, y, width, height] = text.split(',').map(str::trim).collect::<Vec<_>>()[..] else {
            return Err(Error::input(format_args!(
                "'{text}' is not a corner and a size such as -50,-30,100,60"
            )));
        };
        Self::checked(Rect::new(
            parse_coordinate(x)?,
            parse_coordinate(y)?,
            parse_count(width)?,
            parse_count(height)?,
        ))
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
