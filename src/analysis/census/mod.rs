//! Counts objects: those that Catagolue's soups leave, and those of any world.

mod bounded;
mod settler;
mod soups;
#[cfg(test)]
mod tests;
mod unbounded;

pub(crate) use super::objects::UNEXPLAINED;
pub(super) use bounded::census as on_a_grid;
pub(super) use settler::{Settled, Settler};
pub(crate) use soups::{Counter, Counts, Soups};
pub(crate) use unbounded::Visit;
pub(super) use unbounded::{census as on_the_plane, of_orbits};

use super::cycle::CycleSearch;
use super::limits::Limits;
use super::objects::Classifier;
use crate::engine::{EngineKind, Watch};
use crate::error::{Error, Result};
use crate::space::Surface;
use crate::world::World;

/// When a world's objects were seen, and on what.
pub(crate) struct Counted {
    pub generation: u64,
    pub engine: EngineKind,
}

/// Runs a world until it has settled, and visits its objects.
pub(crate) fn of_world(world: World, limits: Limits, watch: Watch, visit: Visit) -> Result<Counted> {
    let mut world = world.without_marks()?.unwrap_or(world);
    if world.rule().on_a_line(world.surface()).is_some() {
        return Err(Error::input("a census counts objects of the plane, and this world is one-dimensional"));
    }
    if world.rule().fills_empty_space() {
        return Err(Error::input("a census counts objects in empty space, and this rule fills it"));
    }
    let mut classifier = Classifier::new(&world.rule());
    if world.surface() == Surface::UNBOUNDED {
        return unbounded::census(
            &mut classifier,
            world.options(),
            world.cells(),
            world.generation(),
            limits,
            watch,
            visit,
        );
    }
    let last = world.generation_after(limits.generations)?;
    let mut period = None;
    if let Some(cycle) = CycleSearch::run(&mut world, last, watch)? {
        period = Some(cycle.period);
        world = cycle.start;
    }
    on_a_grid(&mut classifier, &world, period, watch, visit)?;
    Ok(Counted { generation: world.generation(), engine: world.engine() })
}
