//! The value of `--theme`.

use crate::render::Theme;
use clap::builder::{PossibleValue, StringValueParser, TypedValueParser};
use std::ffi::OsStr;

/// Offers the named themes to `--help` and to completions, and takes two colours too.
#[derive(Clone)]
pub(super) struct ThemeParser;

impl TypedValueParser for ThemeParser {
    type Value = Theme;

    fn parse_ref(
        &self,
        command: &clap::Command,
        argument: Option<&clap::Arg>,
        value: &OsStr,
    ) -> Result<Theme, clap::Error> {
        StringValueParser::new().try_map(|text| text.parse::<Theme>()).parse_ref(command, argument, value)
    }

    fn possible_values(&self) -> Option<Box<dyn Iterator<Item = PossibleValue>>> {
        Some(Box::new(Theme::NAMED.into_iter().map(|(_, name)| PossibleValue::new(name))))
    }
}
