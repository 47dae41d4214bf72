//! Takes ships back along their paths.

use super::objects::{Shape, ShapeStepper, Trajectory};
use super::synthesis::Synthesis;
use crate::cells::CellSource;
use crate::engine::Watch;
use crate::error::{Error, Result};
use crate::units::with_commas;
use crate::world::World;

const MOST_CELLS: u128 = 1 << 16;
/// The state that `History` leaves behind a ship, which goes back with it.
const TRAIL: u8 = 2;

/// The ships among a world's cells as they were so many generations ago, with its oscillators as they were then.
pub(crate) fn rewound(world: &World, generations: u64, watch: Watch) -> Result<impl CellSource + use<>> {
    if world.rule().fills_empty_space() {
        return Err(Error::input("a spaceship flies through empty space, and this rule fills it"));
    }
    if world.cells().population()? > MOST_CELLS {
        return Err(Error::input(format_args!("up to {} cells can be rewound", with_commas(MOST_CELLS))));
    }
    let stepper = &ShapeStepper::new(&world.rule());
    let all = Shape::of(world.cells())?;
    if world.rule().has_marks() && all.cells().iter().any(|cell| cell.state > TRAIL) {
        return Err(Error::input("marked cells cannot be rewound"));
    }
    let shape = stepper.live_cells(&all);
    let Synthesis { objects, now } = Synthesis::of(stepper, &shape, world.generation(), watch)?.map_err(|other| {
        let cell = other.cells()[0];
        Error::input(format_args!(
            "only ships, oscillators and still lifes can be rewound, and the cells at ({}, {}) are none of them",
            cell.x, cell.y
        ))
    })?;
    let then = now - generations as i64;
    let earlier = Trajectory::all_at(&objects, then);
    if (then..now).try_fold(earlier.clone(), |cells, time| stepper.next(&cells, time.rem_euclid(2) as u64))?
        != shape
    {
        return Err(Error::input(
            "the ships cannot have come from further back: they would have met on the way",
        ));
    }
    Ok(earlier)
}
