//! `view`: the window.

use super::credit::CreditArgs;
use super::theme::ThemeParser;
use super::world::WorldArgs;
use crate::error::Result;
use crate::render::Theme;
use std::path::PathBuf;

pub(super) const EXAMPLES: &str = "\
Examples:
  torus-life view                               A random soup
  torus-life view --size 16384 --flat-out       A very large one, as fast as it will go
  torus-life view gun.rle --paused              A file, on the unbounded plane
  torus-life view --size 64 --soup 0 --paused   An empty torus to draw on

In the window, ? lists the keys.";

#[derive(clap::Args)]
pub(super) struct Args {
    /// Wait for Enter before running
    #[arg(long)]
    paused: bool,

    /// Start at the highest speed
    #[arg(long)]
    flat_out: bool,

    /// Where Ctrl+S saves; the extension picks the format
    #[arg(short, long, value_name = "FILE")]
    output: Option<PathBuf>,

    /// The colours, by name or as the background and the cells, such as 101820,ffcc00 [default: those last chosen
    /// in the window]
    #[arg(long, value_parser = ThemeParser)]
    theme: Option<Theme>,

    #[command(flatten)]
    credit: CreditArgs,

    #[command(flatten)]
    world: WorldArgs,
}

#[cfg(feature = "viewer")]
pub(super) fn run(args: Args) -> Result<()> {
    use crate::link::{Showing, Speed};
    use crate::viewer::{self, Launch};
    let Args { paused, flat_out, output, theme, credit, world } = args;
    if let Some(path) = &output {
        crate::format::check_target(path)?;
        crate::jobs::Guard::new(&super::wording::FLAGS).check(path)?;
    }
    let source = world.pattern.clone().map(PathBuf::from);
    let is_plain = !world.names_a_world();
    let seed = viewer::fresh_seed();
    let (world, showing) = match world.link()? {
        Some(link) => (world.over(link.world), link.showing),
        None => (world.builder(seed)?, Showing { runs: true, ..Showing::default() }),
    };
    let showing = Showing {
        runs: showing.runs && !paused,
        speed: flat_out.then_some(Speed::FlatOut).or(showing.speed),
        theme: theme.or(showing.theme),
        ..showing
    };
    let world = crate::world::WorldBuilder { credit: credit.credit(), ..world };
    viewer::open(Launch { world, source, output, showing, is_plain })
}

#[cfg(not(feature = "viewer"))]
pub(super) fn run(_: Args) -> Result<()> {
    Err(crate::error::Error::machine("this build has no window: it was made without the `viewer` feature"))
}
