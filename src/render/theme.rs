//! Colours, and how the density of a pixel's cells picks one.

use crate::error::{Error, Result};
use std::{fmt, str::FromStr};

/// Red, green and blue, in sRGB.
pub(crate) type Colour = [u8; 3];

/// Palette entries up to this one run from no live cells to all.
pub(super) const FULL: u8 = 252;
pub(super) const GRID_LINE: u8 = 253;
pub(super) const BOLD_LINE: u8 = 254;
/// Beyond the edge of a bounded plane.
pub(super) const OUTSIDE: u8 = 255;

/// The share of its heat that a place keeps after one more picture without a change.
pub(super) const COOLING: f32 = 0.93;

/// A set of colours.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[cfg_attr(target_family = "wasm", derive(serde::Deserialize, serde::Serialize))]
pub(crate) enum Theme {
    #[default]
    Midnight,
    /// Cells glow where they have just changed.
    Ember,
    Classic,
    Paper,
    Ink,
    /// The background, and a live cell.
    Own([Colour; 2]),
}

impl Theme {
    pub const NAMED: [(Self, &str); 5] = [
        (Self::Midnight, "midnight"),
        (Self::Ember, "ember"),
        (Self::Classic, "classic"),
        (Self::Paper, "paper"),
        (Self::Ink, "ink"),
    ];

    /// Refuses colours in which the cells could not be seen.
    pub fn own(background: Colour, live: Colour) -> Result<Self> {
        if background.into_iter().zip(live).all(|(one, other)| one.abs_diff(other) < 16) {
            return Err(Error::input("the cells would not show against a background so like them"));
        }
        Ok(Self::Own([background, live]))
    }

    pub fn background(self) -> Colour {
        self.palette()[0]
    }

    pub fn live(self) -> Colour {
        self.palette()[usize::from(FULL)]
    }

    pub fn is_dark(self) -> bool {
        luma(self.background()) < 128.0
    }

    /// Whether cells are coloured by how lately they changed.
    pub fn shows_heat(self) -> bool {
        self == Self::Ember
    }

    /// The palettes for cells that have just changed, that changed lately, and that are long settled.
    pub(super) fn palettes_by_heat(self) -> [[Colour; 256]; 3] {
        let mut palettes = [self.palette(); 3];
        if self.shows_heat() {
            let gradients = [
                [0x6e1f33, 0xa32f3c, 0xd9503a, 0xf58f3b, 0xffc46b, 0xfff1c9],
                [0x2f1430, 0x531d4a, 0x7f2a5a, 0xad3a58, 0xdb5a4a, 0xf58345],
                [0x0f0b12, 0x211a45, 0x342b72, 0x4a409c, 0x655cc4, 0x8a83e6],
            ];
            for (colours, stops) in palettes.iter_mut().zip(gradients) {
                colours[..=FULL.into()].copy_from_slice(&palette(stops, [0; 3])[..=FULL.into()]);
            }
        }
        palettes
    }

    pub fn colours_of(self, indices: &[u8]) -> Vec<Colour> {
        let palette = self.palette();
        indices.iter().map(|&index| palette[usize::from(index)]).collect()
    }

    /// The colours that the bytes of a drawn picture stand for. Entry 0 is empty space.
    pub fn palette(self) -> [Colour; 256] {
        match self {
            Self::Midnight => palette(
                [0x0b0f1a, 0x232a66, 0x2f57b8, 0x1fa3c9, 0x5fe0c0, 0xe6fff4],
                [0x151b2b, 0x222b42, 0x05070c],
            ),
            Self::Ember => palette(
                [0x0f0b12, 0x35184f, 0x7b2a7a, 0xc8475b, 0xf58f3b, 0xffe2a3],
                [0x1b1520, 0x2b2233, 0x060408],
            ),
            Self::Classic => palette(
                [0x181818, 0x464646, 0x747474, 0xa3a3a3, 0xd1d1d1, 0xffffff],
                [0x282828, 0x3c3c3c, 0x0a0a0a],
            ),
            Self::Paper => palette(
                [0xfaf6ec, 0xe8cf9c, 0xd9915a, 0xa8504e, 0x5a3a63, 0x1f2544],
                [0xebe5d6, 0xd8d0bc, 0xddd7c8],
            ),
            Self::Ink => palette(
                [0xffffff, 0xcccccc, 0x999999, 0x666666, 0x333333, 0x000000],
                [0xe8e8e8, 0xcfcfcf, 0xdcdcdc],
            ),
            Self::Own([background, live]) => {
                let towards_live = |share| {
                    let [red, green, blue] = blend(background, live, share);
                    u32::from_be_bytes([0, red, green, blue])
                };
                palette([0, 51, 102, 153, 204, 255].map(towards_live), [20, 44, 32].map(towards_live))
            }
        }
    }
}

#[cfg(feature = "viewer")]
impl Theme {
    /// For what is drawn over the cells: seams, selections and the window's controls.
    pub fn accent(self) -> Colour {
        rgb(match self {
            Self::Midnight => 0x4fd1c5,
            Self::Ember => 0xf5a04b,
            Self::Classic => 0x7fcf6b,
            Self::Paper => 0xb4532f,
            Self::Own(_) if self.is_dark() => 0x4fd1c5,
            Self::Ink | Self::Own(_) => 0x2563d8,
        })
    }

    /// As `palettes_by_heat`, for a map on which what still changes stands out from what has settled.
    pub(super) fn palettes_by_activity(self) -> [[Colour; 256]; 3] {
        let plain = self.palette();
        let live = plain[usize::from(FULL)];
        let towards = |colour: Colour, share: u8| {
            let mut colours = plain;
            for (entry, shade) in colours.iter_mut().zip(0..=FULL) {
                // Every density is drawn much alike, so that it is the change that shows.
                let strength = u32::from(shade.saturating_mul(3)) * u32::from(share) / 255;
                *entry = blend(plain[0], colour, strength as u8);
            }
            colours
        };
        [towards(blend(self.accent(), live, 110), 255), towards(self.accent(), 235), towards(live, 30)]
    }
}

/// `share` is of 255.
pub(super) fn blend(from: Colour, to: Colour, share: u8) -> Colour {
    let share = u32::from(share);
    [0, 1, 2].map(|c| ((u32::from(from[c]) * (255 - share) + u32::from(to[c]) * share + 127) / 255) as u8)
}

pub(super) fn luma(colour: Colour) -> f32 {
    let [red, green, blue] = colour.map(f32::from);
    0.2126 * red + 0.7152 * green + 0.0722 * blue
}

/// `ffcc00`.
pub(crate) fn hex([red, green, blue]: Colour) -> String {
    format!("{red:02x}{green:02x}{blue:02x}")
}

/// As in CSS, with or without the `#`.
pub(crate) fn parse_colour(text: &str) -> Result<Colour> {
    let digits = text.trim().trim_start_matches('#').chars().map(|digit| Some(digit.to_digit(16)? as u8));
    match digits.collect::<Option<Vec<_>>>().as_deref() {
        Some(&[red, green, blue]) => Ok([red, green, blue].map(|digit| digit * 17)),
        Some(digits @ [_, _, _, _, _, _]) => Ok([0, 2, 4].map(|at| digits[at] * 16 + digits[at + 1])),
        _ => Err(Error::input(format_args!("'{text:.40}' is not a colour such as ffcc00"))),
    }
}

pub(super) fn rgb(hex: u32) -> Colour {
    let [_, colour @ ..] = hex.to_be_bytes();
    colour
}

/// A gradient through evenly spaced `stops`, then the colours of the three `marks`.
fn palette(stops: [u32; 6], marks: [u32; 3]) -> [Colour; 256] {
    std::array::from_fn(|index| {
        if let Some(mark) = index.checked_sub(GRID_LINE.into()) {
            return rgb(marks[mark]);
        }
        let position = (index * (stops.len() - 1)) as f32 / f32::from(FULL);
        let stop = (position as usize).min(stops.len() - 2);
        let from = rgb(stops[stop]);
        let to = rgb(stops[stop + 1]);
        let share = position - stop as f32;
        [0, 1, 2].map(|c| (f32::from(from[c]) * (1.0 - share) + f32::from(to[c]) * share).round() as u8)
    })
}

impl fmt::Display for Theme {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Own(colours) => f.pad(&colours.map(hex).join(",")),
            named => f.pad(Self::NAMED.iter().find(|(theme, _)| theme == named).map_or("", |(_, name)| name)),
        }
    }
}

impl FromStr for Theme {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        if let Some((background, live)) = text.split_once(',') {
            return Self::own(parse_colour(background)?, parse_colour(live)?);
        }
        let named = Self::NAMED.into_iter().find(|(_, name)| name.eq_ignore_ascii_case(text.trim()));
        named.map(|(theme, _)| theme).ok_or_else(|| {
            let names = Self::NAMED.map(|(_, name)| name).join(", ");
            Error::input(format_args!(
                "there is no theme '{text}': choose from {names}, or give two colours such as 101820,ffcc00"
            ))
        })
    }
}

/// The curve from a pixel's density to its place on the gradient.
///
/// Drawn in proportion, a glider in a pixel of a million cells would vanish and ash, at 3%, would be
/// nearly black. So any live cell lifts its pixel to a floor, and the curve is steepest at low
/// densities. It always rises, and it fades to plain proportion as pixels shrink to single cells.
#[derive(Clone, Copy, Debug, bytemuck::Pod, bytemuck::Zeroable)]
#[repr(C)]
pub(super) struct Exposure {
    pub cells_in_pixel: f32,
    pub strength: f32,
    pub floor: f32,
    /// The density at which the steep part of the curve is half done.
    pub knee: f32,
}

impl Exposure {
    /// For a picture at `scale` pixels a cell.
    pub fn at(scale: f64) -> Self {
        let strength = (-scale.log2() / 3.0).clamp(0.0, 1.0) as f32;
        Self { cells_in_pixel: scale.powi(-2) as f32, strength, floor: 0.4, knee: 0.05 }
    }

    /// The palette entry for a pixel with this share of its cells alive.
    pub fn shade(self, density: f32) -> u8 {
        let steep = density * (1.0 + self.knee) / (density + self.knee);
        let lifted = self.floor * (density * self.cells_in_pixel).min(1.0)
            + (1.0 - self.floor) * density.midpoint(steep);
        let shade = density + (lifted - density) * self.strength;
        (shade.min(1.0) * f32::from(FULL) + 0.5) as u8
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_lone_glider_shows_at_any_distance_and_denser_is_brighter() {
        for level in [4, 10, 30, 55] {
            let exposure = Exposure::at(0.5f64.powi(level));
            let densities = [0.0, 5.0 * 0.25f32.powi(level), 0.03, 0.1, 0.4, 0.5, 1.0];
            let shades = densities.map(|density| exposure.shade(density));
            assert!(shades.is_sorted_by(|a, b| a < b), "{shades:?}");
            assert!(shades[0] == 0 && shades[1] > FULL / 5 && shades[6] == FULL, "{shades:?}");
        }
    }

    #[test]
    fn themes_are_found_by_name_or_made_of_two_colours() {
        for (theme, name) in Theme::NAMED {
            assert_eq!(
                (name.to_uppercase().parse::<Theme>().unwrap(), theme.to_string()),
                (theme, name.into())
            );
        }
        let own: Theme = "#101820, FC0".parse().unwrap();
        assert_eq!([0, FULL].map(|shade| own.palette()[usize::from(shade)]), [[16, 24, 32], [255, 204, 0]]);
        assert_eq!(own.to_string(), "101820,ffcc00");
        for (text, complaint) in [
            ("neon", "midnight, ember"),
            ("000,red", "'red' is not a colour"),
            ("fff,fefefe", "would not show"),
        ] {
            assert!(text.parse::<Theme>().unwrap_err().to_string().contains(complaint), "{text}");
        }
    }
}
