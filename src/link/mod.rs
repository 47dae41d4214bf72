//! Share links: a world, and how to show it, in the fragment of an address. `docs/browser.md` has the format.

mod find;
mod read;
mod speed;
#[cfg(test)]
mod tests;
#[cfg(feature = "viewer")]
mod write;

pub(crate) use find::is_link;
pub(crate) use speed::Speed;
#[cfg(feature = "viewer")]
pub(crate) use write::{of_cells, of_soup};

use crate::render::Theme;
use crate::space::Rect;
use crate::world::WorldBuilder;
use std::sync::Arc;

const VERSION: &str = "1";
/// Of a fragment. Browsers take ten times this, but one argument of a command line on Linux takes little more.
const MOST_CHARACTERS: usize = 100_000;
const MOST_UNPACKED_BYTES: u64 = 16 << 20;
/// The fields that decide the cells, in the order in which `sum` takes them.
const SUMMED: [&str; 9] = ["cells", "pattern", "soup", "seed", "size", "rule", "grid", "go", "true-cells"];

#[derive(Clone, Debug)]
pub(crate) struct Link {
    pub world: WorldBuilder,
    pub showing: Showing,
}

/// What a viewer does with the world of a link.
#[derive(Clone, Debug, Default, PartialEq)]
pub(crate) struct Showing {
    /// The generations to advance first.
    pub ahead: u64,
    pub view: Option<Rect>,
    pub runs: bool,
    pub speed: Option<Speed>,
    /// Unless it is given, a world that is only a spaceship is followed.
    pub follow: Option<Follow>,
    pub theme: Option<Theme>,
    /// The link itself, for a page's address.
    pub fragment: Option<Arc<str>>,
}

/// What the camera stays on.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[cfg_attr(target_family = "wasm", derive(serde::Deserialize, serde::Serialize))]
pub(crate) enum Follow {
    Nothing,
    Pattern,
    /// The one in this area.
    Ship(Rect),
}

/// The checksum of a link whose fields have these values.
fn sum<'a>(value_of: impl Fn(&str) -> Option<&'a str>) -> String {
    let lines: String =
        SUMMED.iter().filter_map(|name| Some(format!("{name}={}\n", value_of(name)?))).collect();
    format!("{:08x}", crc32fast::hash(lines.as_bytes()))
}
