//! The sixteen symmetries that cells on a square grid can have, under Catagolue's names.

use super::orientation::Orientation;
use crate::error::{Error, Result};
use std::fmt;
use std::str::FromStr;

/// A symmetry, written as Catagolue and LifeWiki write it.
///
/// `C` is turning alone and `D` has mirrors, upright (`+`) or diagonal (`x`). The last digit is the number of
/// cells that meet at the centre, or on either side of a single mirror.
///
/// ```
/// # use torus_life_core as torus_life;
/// let symmetry: torus_life::Symmetry = "d2_+1".parse()?;
/// assert_eq!(symmetry.to_string(), "D2_+1");
/// # Ok::<(), torus_life::Error>(())
/// ```
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[cfg_attr(target_family = "wasm", derive(serde::Deserialize, serde::Serialize))]
pub struct Symmetry {
    #[doc(hidden)]
    pub group: Group,
    /// How many of the two axes run between cells, and not through them. Only those that matter count.
    pub(crate) even_axes: u8,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[cfg_attr(target_family = "wasm", derive(serde::Deserialize, serde::Serialize))]
pub enum Group {
    #[default]
    None,
    HalfTurn,
    QuarterTurn,
    Mirror,
    Diagonal,
    BothMirrors,
    BothDiagonals,
    Full,
}

const ALL: [(&str, Group, u8); 16] = [
    ("C1", Group::None, 0),
    ("C2_1", Group::HalfTurn, 0),
    ("C2_2", Group::HalfTurn, 1),
    ("C2_4", Group::HalfTurn, 2),
    ("C4_1", Group::QuarterTurn, 0),
    ("C4_4", Group::QuarterTurn, 2),
    ("D2_+1", Group::Mirror, 0),
    ("D2_+2", Group::Mirror, 1),
    ("D2_x", Group::Diagonal, 0),
    ("D4_+1", Group::BothMirrors, 0),
    ("D4_+2", Group::BothMirrors, 1),
    ("D4_+4", Group::BothMirrors, 2),
    ("D4_x1", Group::BothDiagonals, 0),
    ("D4_x4", Group::BothDiagonals, 2),
    ("D8_1", Group::Full, 0),
    ("D8_4", Group::Full, 2),
];

const LEFT_TO_RIGHT: Orientation = Orientation { mirrors_x: true, ..Orientation::UNCHANGED };
const TOP_TO_BOTTOM: Orientation = Orientation { mirrors_y: true, ..Orientation::UNCHANGED };
const HALF_TURN: Orientation = Orientation { mirrors_x: true, mirrors_y: true, transposes: false };
const QUARTER_TURN: Orientation = Orientation { mirrors_x: true, ..Orientation::TRANSPOSED };
const OTHER_DIAGONAL: Orientation = Orientation { transposes: true, ..HALF_TURN };

impl Symmetry {
    /// Of cells in a box of this size, given which orientations leave them as they are.
    #[doc(hidden)]
    pub fn of(width: u64, height: u64, holds: impl Fn(Orientation) -> bool) -> Self {
        let is_even = |side: u64| u8::from(side.is_multiple_of(2));
        let both = is_even(width) + is_even(height);
        let has_diagonal = holds(Orientation::TRANSPOSED) || holds(OTHER_DIAGONAL);
        let (group, even_axes) = match (holds(LEFT_TO_RIGHT), holds(TOP_TO_BOTTOM)) {
            (true, true) if has_diagonal => (Group::Full, both),
            (true, true) => (Group::BothMirrors, both),
            (true, false) => (Group::Mirror, is_even(width)),
            (false, true) => (Group::Mirror, is_even(height)),
            _ if holds(QUARTER_TURN) => (Group::QuarterTurn, both),
            _ if holds(HALF_TURN) && has_diagonal => (Group::BothDiagonals, both),
            _ if holds(HALF_TURN) => (Group::HalfTurn, both),
            _ if has_diagonal => (Group::Diagonal, 0),
            _ => (Group::None, 0),
        };
        Self { group, even_axes }
    }

    /// Orientations from which all those of Catagolue's soups follow.
    #[doc(hidden)]
    pub fn generators(self) -> &'static [Orientation] {
        match self.group {
            Group::None => &[],
            Group::HalfTurn => &[HALF_TURN],
            Group::QuarterTurn => &[QUARTER_TURN],
            Group::Mirror => &[TOP_TO_BOTTOM],
            Group::Diagonal => &[Orientation::TRANSPOSED],
            Group::BothMirrors => &[TOP_TO_BOTTOM, HALF_TURN],
            Group::BothDiagonals => &[Orientation::TRANSPOSED, HALF_TURN],
            Group::Full => &[Orientation::TRANSPOSED, QUARTER_TURN],
        }
    }

    #[doc(hidden)]
    pub fn all() -> impl Iterator<Item = Self> {
        ALL.into_iter().map(|(_, group, even_axes)| Self { group, even_axes })
    }
}

impl fmt::Display for Symmetry {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let named =
            ALL.iter().find(|(_, group, even_axes)| (*group, *even_axes) == (self.group, self.even_axes));
        f.pad(named.ok_or(fmt::Error)?.0)
    }
}

/// Reads a name in either case.
impl FromStr for Symmetry {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        Self::all().find(|symmetry| symmetry.to_string().eq_ignore_ascii_case(text.trim())).ok_or_else(|| {
            let names = ALL.map(|(name, ..)| name).join(", ");
            Error::input(format_args!("there is no symmetry called '{text:.40}': they are {names}"))
        })
    }
}
