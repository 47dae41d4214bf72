//! `patterns`: the built-in patterns.

use super::output::to_stdout;
use crate::catalog::ENTRIES;
use crate::error::{Error, Result};

const EXAMPLES: &str = "\
Examples:
  torus-life patterns
  torus-life pulsar                  Watch one
  torus-life run pulsar -g 0 -o -    Print it as RLE";

#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub(super) struct Args {}

pub(super) fn run(_: Args) -> Result<()> {
    let width = ENTRIES.iter().map(|entry| entry.name.len()).max().unwrap_or(0);
    to_stdout(|stdout| {
        ENTRIES.iter().try_for_each(|entry| {
            writeln!(stdout, "{:width$}  {} ({})", entry.name, entry.description, entry.discoverer)
                .map_err(Error::writing)
        })
    })
}
