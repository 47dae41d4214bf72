//! A few copies of a world, spread over its past, from which any generation can be replayed.

use crate::engine::Watch;
use crate::error::{Error, ErrorKind, Result};
use crate::world::World;

const MOST: usize = 16;
/// The bytes that snapshots may hold between them, though the first is always kept.
const BUDGET: u128 = 2 << 30;
const FIRST_SPACING: u64 = 256;
/// Besides the snapshots there is the running world, and a bisection holds two pairs of copies.
const WORKING_COPIES: u128 = 5;

pub(super) struct Snapshots {
    /// Oldest first, and never empty.
    worlds: Vec<World>,
    spacing: u64,
}

impl Snapshots {
    /// Refuses now if there would be no room to replay later.
    pub fn starting_with(start: World, running: &World) -> Result<Self> {
        admit(running, 1)?;
        Ok(Self { worlds: vec![start], spacing: FIRST_SPACING })
    }

    pub fn all(&self) -> &[World] {
        &self.worlds
    }

    pub fn into_first(mut self) -> World {
        self.worlds.swap_remove(0)
    }

    /// Keeps a copy if one is due. When there is no room, every other snapshot makes way.
    pub fn offer(&mut self, world: &World) -> Result<()> {
        let newest = self.worlds.last().map_or(0, World::generation);
        if world.generation() - newest < self.spacing {
            return Ok(());
        }
        let count = self.worlds.len() + 1;
        let fits = count <= MOST && count as u128 * u128::from(world.memory().held) <= BUDGET;
        match (fits && admit(world, count).is_ok()).then(|| world.fork()) {
            Some(Ok(copy)) => self.worlds.push(copy),
            Some(Err(error)) if error.kind() != ErrorKind::Memory => return Err(error),
            _ => self.thin(),
        }
        Ok(())
    }

    fn thin(&mut self) {
        self.worlds = std::mem::take(&mut self.worlds).into_iter().step_by(2).collect();
        self.spacing = self.spacing.saturating_mul(2);
    }

    /// The world at `generation`, replayed from the nearest of the snapshots and `others`.
    pub fn replay(&self, generation: u64, others: &[&World], watch: Watch) -> Result<World> {
        let earlier =
            self.worlds.iter().chain(others.iter().copied()).filter(|w| w.generation() <= generation);
        let mut world = earlier.max_by_key(|world| world.generation()).unwrap_or(&self.worlds[0]).fork()?;
        advance_to(&mut world, generation, watch)?;
        Ok(world)
    }
}

/// Fails as cancelled if `watch` says to stop.
pub(crate) fn advance_to(world: &mut World, generation: u64, watch: Watch) -> Result<()> {
    let mut go_on = true;
    world.advance_while(generation - world.generation(), |reached| {
        go_on &= watch(reached);
        go_on
    })?;
    if go_on { Ok(()) } else { Err(Error::cancelled()) }
}

fn admit(world: &World, snapshots: usize) -> Result<()> {
    let needed = (WORKING_COPIES + snapshots as u128) * u128::from(world.memory().when_busy);
    let what = "looking for a cycle";
    match (world.size(), world.adapter()) {
        // Most of what HashLife holds is a cache, which copies do not repeat.
        (None, _) => Ok(()),
        (Some(_), Some(_)) => world.options().memory.admit_on_device(what, needed),
        (Some(_), None) => world.options().memory.admit(what, needed),
    }
}
