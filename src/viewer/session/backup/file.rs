//! A world as the file that is quickest to write.

use crate::cells::pattern::Document;
use crate::error::Result;
use crate::format::{self, Format};
use crate::jobs::{Interruptible, Observer};
use crate::world::World;
use std::io::Write;

/// In whichever format is quickest for these cells. Each holds the rule, the grid and the generation.
pub(super) fn write(world: &World, file: &mut dyn Write, observer: &mut dyn Observer) -> Result<()> {
    /// A bitmap is used if it has no more than this many cells for each that is alive.
    const CROWDED: u128 = 256;
    let extent = world.cells().extent()?;
    let frame = world.size().map(|size| size.area()).or(extent.bounding_box);
    let is_crowded = frame.is_some_and(|frame| frame.cells() / CROWDED < extent.population);
    let format = match world.rule().states() {
        2 if is_crowded && !world.cells().is_tree() => Format::Pbm,
        2 => Format::Macrocell,
        _ if world.cells().is_tree() => Format::Macrocell,
        _ => Format::Rle,
    };
    let cells = &Interruptible::new(world.drawable(), observer);
    format::write(Document { cells, ..world.document() }, format, file).map(drop)
}

/// A world goes to a task's Web Worker as that file. It has no GPU there.
#[cfg(target_family = "wasm")]
mod for_a_task {
    use crate::engine::EngineKind;
    use crate::format;
    use crate::space::Surface;
    use crate::world::{World, WorldBuilder};
    use serde::{Deserialize, Deserializer, Serialize, Serializer, de, ser};

    impl Serialize for World {
        fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
            let mut file = Vec::new();
            super::write(self, &mut file, &mut ()).map_err(ser::Error::custom)?;
            (file, self.surface(), self.options().kind).serialize(serializer)
        }
    }

    impl<'de> Deserialize<'de> for World {
        fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
            let (file, surface, kind) = <(Vec<u8>, Surface, EngineKind)>::deserialize(deserializer)?;
            let pattern = format::read(&file[..], "the world").map_err(de::Error::custom)?;
            let engine = if kind == EngineKind::Gpu { EngineKind::Auto } else { kind };
            let world = World::builder().pattern(pattern).engine(engine);
            WorldBuilder { surface: Some(surface), is_as_stored: true, ..world }
                .build()
                .map_err(de::Error::custom)
        }
    }
}
