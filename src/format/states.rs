//! The states that a file's cells may be in. Readers find each cell's number, and ask here what it means.

use crate::error::{Error, Result};

/// The state that kills whatever touches it. No other mark changes which cells are alive.
pub(super) const BOUNDARY: u32 = 6;

#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub(super) enum States {
    #[default]
    Two,
    /// Those of a `History` or `Super` rule, of which the odd ones are alive.
    Marked(u8),
    /// The file has no rule that says what a state above 1 means.
    Unknown,
}

impl States {
    pub fn is_alive(self, state: u32) -> Result<bool> {
        match self {
            _ if state < 2 => Ok(state == 1),
            Self::Marked(count) if state < count.into() => Ok(state % 2 == 1),
            Self::Two | Self::Marked(_) => Err(Error::input(format_args!("the rule has no state {state}"))),
            Self::Unknown => {
                Err(Error::input(format_args!("state {state} is not supported: a cell is 0 or 1")))
            }
        }
    }
}

/// The state that a value in a matrix or an array stands for.
pub(super) fn of_number(value: f64) -> Option<u32> {
    let state = value as u8;
    (f64::from(state) == value).then_some(state.into())
}

/// `A` to `X` are 1 to 24. In RLE and MCell a small letter in front adds a multiple of 24.
pub(super) fn of_letter(twenty_fours: u32, letter: char) -> Option<u32> {
    matches!(letter, 'A'..='X').then(|| 24 * twenty_fours + letter as u32 - 'A' as u32 + 1)
}
