//! One spaceship among other things. Once its period and its step are known, so is its place at any generation.

use super::objects::{Orbit, Shape, ShapeStepper};
use crate::cells::CellSource;
use crate::cells::orient::read_across;
use crate::engine::Watch;
use crate::error::{Error, Result};
use crate::space::Rect;
use crate::world::World;
use std::collections::HashSet;

const LONGEST_PERIOD: u64 = 256;
const LARGEST_SEARCH: u128 = 1 << 24;
const MOST_CELLS: u128 = 1 << 12;
/// A ship is found whole though the area that was asked about misses this much of it.
const MARGIN: u64 = 8;

/// Its positions are those that it has on the tiled plane, so it flies straight across every join.
pub(crate) struct Ship {
    stepper: ShapeStepper,
    orbit: Orbit,
}

impl Ship {
    /// All the cells of `area` if they fly together, or else the first ship among them.
    pub fn find(world: &World, area: Rect, watch: Watch) -> Result<Self> {
        if world.rule().fills_empty_space() {
            return Err(Error::input("a spaceship flies through empty space, and this rule fills it"));
        }
        let too_much = || Error::input("there is too much in the selection: select only the ship");
        if area.cells() > LARGEST_SEARCH {
            return Err(too_much());
        }
        let nearby = read_across(world.cells(), world.surface(), area.grown(MARGIN, MARGIN))?;
        if nearby.population()? > MOST_CELLS {
            return Err(too_much());
        }
        let stepper = ShapeStepper::new(&world.rule());
        let mut candidates = Shape::of(&nearby)?.groups(stepper.reach());
        candidates.retain(|group| group.cells().iter().any(|cell| area.contains(cell.x, cell.y)));
        // A ship that lies across a join is seen on both sides of an area that goes all the way round.
        let mut seen = HashSet::new();
        candidates.retain(|group| {
            seen.insert(group.cells().iter().map(|cell| world.surface().fold(cell.x, cell.y)).min())
        });
        if candidates.len() > 1 {
            candidates.push(candidates.iter().flat_map(Shape::cells).copied().collect());
            candidates.rotate_right(1);
        }
        for shape in &candidates {
            if !watch(world.generation()) {
                return Err(Error::cancelled());
            }
            let orbit = Orbit::find(&stepper, shape, world.generation(), LONGEST_PERIOD)?;
            if let Some(orbit) = orbit.filter(Orbit::moves) {
                return Ok(Self { stepper, orbit });
            }
        }
        Err(Error::input(format_args!("the selection has no spaceship with a period up to {LONGEST_PERIOD}")))
    }

    /// Where it is in `world`, unless it is no longer there: its box, and the fractions of a cell that a steady
    /// motion would add.
    pub fn place_in(&self, world: &World) -> Result<Option<(Rect, [f64; 2])>> {
        let Orbit { period, displacement: (dx, dy), .. } = self.orbit;
        let elapsed = i128::from(world.generation()) - i128::from(self.orbit.generation);
        let travel = [dx, dy].map(|step| i128::from(step) * elapsed);
        let cells = travel.map(|travel| travel.div_euclid(period.into()));
        if cells.iter().any(|cells| cells.abs() > 1 << 61) {
            return Ok(None);
        }
        let phase = self.orbit.at(&self.stepper, world.generation())?;
        let seen = read_across(world.cells(), world.surface(), phase.bounds())?;
        let is_there = phase.cells().iter().all(|cell| seen.state(cell.x, cell.y) == cell.state);
        let fractions = travel.map(|travel| travel.rem_euclid(period.into()) as f64 / period as f64);
        Ok(is_there.then(|| (self.orbit.shape.bounds().moved(cells[0] as i64, cells[1] as i64), fractions)))
    }
}
