//! How fast a viewer runs a world.

use crate::error::{Error, Result};
use crate::units::parse_count;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[cfg_attr(target_family = "wasm", derive(serde::Deserialize, serde::Serialize))]
pub(crate) enum Speed {
    /// So many steps a second, each of so many generations.
    Paced {
        rate: u32,
        step: u64,
    },
    FlatOut,
}

impl Speed {
    /// Few screens would show more steps.
    pub const HIGHEST_RATE: u32 = 60;

    pub fn parse_rate(text: &str) -> Result<u32> {
        let rate = text.trim().parse().ok().filter(|rate| (1..=Self::HIGHEST_RATE).contains(rate));
        rate.ok_or_else(|| {
            Error::input(format_args!("'{text}' is not from 1 to {} steps a second", Self::HIGHEST_RATE))
        })
    }

    pub fn parse_step(text: &str) -> Result<u64> {
        let step = Some(parse_count(text)?).filter(|&step| step > 0);
        step.ok_or_else(|| Error::input("a step is at least 1 generation"))
    }
}

impl Default for Speed {
    fn default() -> Self {
        Self::Paced { rate: Self::HIGHEST_RATE, step: 1 }
    }
}
