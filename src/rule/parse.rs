//! Rules as text, with or without the suffix that names a grid.

use super::Rule;
use crate::error::{Error, Result};
use crate::geometry::{Size, Space};
use std::{fmt, str::FromStr};

/// A rule and the grid that its suffix names, if it has one: `B3/S23:T30,20`.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct RuleSpec {
    pub rule: Rule,
    pub space: Option<Space>,
}

impl FromStr for RuleSpec {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        let refused = || Error::input(format_args!("the rule '{text}' is not supported"));
        let lower = text.trim().to_ascii_lowercase();
        let (name, suffix) = lower.split_once(':').unwrap_or((&lower, ""));
        let (birth, survival) = name.split_once('/').ok_or_else(refused)?;
        let mask = |digits: Option<&str>| {
            digits?.chars().try_fold(0, |mask, digit| Some(mask | 1 << digit.to_digit(9)?))
        };
        let birth = mask(birth.strip_prefix('b')).ok_or_else(refused)?;
        let survival = mask(survival.strip_prefix('s')).ok_or_else(refused)?;
        let size = || suffix[1..].replace(',', "x").parse::<Size>();
        let space = match suffix.chars().next() {
            None => None,
            Some('t') => Some(Space::Torus(size()?)),
            Some('p') => Some(Space::Plane(size()?)),
            Some(_) => return Err(refused()),
        };
        Ok(Self { rule: Rule::from_masks(birth, survival), space })
    }
}

impl fmt::Display for RuleSpec {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.space {
            Some(Space::Torus(size)) => write!(f, "{}:T{},{}", self.rule, size.width(), size.height()),
            Some(Space::Plane(size)) => write!(f, "{}:P{},{}", self.rule, size.width(), size.height()),
            Some(Space::Unbounded) | None => write!(f, "{}", self.rule),
        }
    }
}

/// Reads any spelling of a rule that has no grid suffix.
impl FromStr for Rule {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        match text.parse()? {
            RuleSpec { rule, space: None } => Ok(rule),
            _ => Err(Error::input(format_args!("'{text}' names a grid too: give the size separately"))),
        }
    }
}
