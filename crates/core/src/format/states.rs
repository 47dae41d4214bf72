//! The states that a file's cells may be in, and the letters for them.

use crate::error::{Error, Result};
use crate::rule::Rule;

#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub(super) enum States {
    #[default]
    Two,
    Decaying(u16),
    /// Those of a `History` or `Super` rule, of which the odd ones are alive.
    Marked(u16),
    /// Those of a rule file, to which only it gives a meaning.
    Table(u16),
    /// No rule says what a state above 1 means.
    Unknown,
}

impl States {
    pub fn of(rule: &Rule) -> Self {
        match rule.states() {
            2 => Self::Two,
            count if rule.has_marks() => Self::Marked(count),
            count if rule.file().is_some() => Self::Table(count),
            count => Self::Decaying(count),
        }
    }

    /// How to read a file whose own rule has these states, when `given` replaces that rule.
    pub fn under(self, given: Self) -> Self {
        match (self, given) {
            (Self::Marked(own), Self::Marked(given)) => Self::Marked(own.max(given)),
            (Self::Marked(own), Self::Table(given)) => Self::Table(own.max(given)),
            // Marks can be taken off, which leaves cells that suit any rule.
            (Self::Marked(_), _) | (Self::Two, Self::Two) => self,
            (_, Self::Two) => Self::Unknown,
            _ => given,
        }
    }

    pub fn count(self) -> u16 {
        match self {
            Self::Two | Self::Unknown => 2,
            Self::Decaying(count) | Self::Marked(count) | Self::Table(count) => count,
        }
    }

    /// Refuses a state that is not among these.
    #[inline]
    pub fn check(self, state: u32) -> Result<u8> {
        let count = self.count();
        if state < count.into() {
            Ok(state as u8)
        } else if self == Self::Unknown {
            Err(Error::input(format_args!(
                "state {state} is not supported: a cell is 0 or 1, unless a rule with more states is given"
            )))
        } else {
            Err(Error::input(format_args!("the rule has no state {state}, only 0 to {}", count - 1)))
        }
    }

    /// What a value in a matrix or an array has to be.
    pub fn range(self) -> String {
        match self.count() {
            2 => "0 or 1".to_owned(),
            count => format!("a state from 0 to {}", count - 1),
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

/// The one or two letters that RLE has for a state.
pub(super) fn letters(state: u8) -> &'static [u8] {
    static PAIRS: [[u8; 2]; 255] = {
        let mut pairs = [[0; 2]; 255];
        let mut index = 0;
        while index < 255 {
            pairs[index as usize] = [b'o' + index / 24, b'A' + index % 24];
            index += 1;
        }
        pairs
    };
    match state {
        0 => b".",
        _ => &PAIRS[usize::from(state - 1)][usize::from(state <= 24)..],
    }
}
