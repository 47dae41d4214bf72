//! The period of each cell of an oscillator.

use crate::analysis::objects::{Cell, Shape};
use crate::analysis::snapshots::advance_to;
use crate::engine::Watch;
use crate::error::Result;
use crate::space::Rect;
use crate::world::World;
use rustc_hash::FxHashMap;

/// The most cells, in all its phases, of an oscillator that is mapped.
const MOST_TO_MAP: u128 = 1 << 24;
const LONGEST_PERIOD: u64 = 1 << 16;

#[derive(PartialEq)]
#[cfg_attr(target_family = "wasm", derive(serde::Deserialize, serde::Serialize))]
pub(crate) struct PeriodMap {
    /// The box of every cell that is ever alive.
    pub area: Rect,
    /// Those cells, each with its least period.
    pub cells: Vec<((i64, i64), u64)>,
}

/// The ages at which a cell changes, in order, each with the state that it takes.
type Changes = Vec<(u64, u8)>;

impl PeriodMap {
    /// For a world that comes back in place after `period`, unless it is too large.
    pub fn of(world: &World, period: u64, watch: Watch) -> Result<Option<Self>> {
        if period > LONGEST_PERIOD || world.population()?.saturating_mul(period.into()) > MOST_TO_MAP {
            return Ok(None);
        }
        let mut previous = Shape::of(world.cells())?;
        let place = |cell: &Cell| (cell.x, cell.y);
        let mut changes: FxHashMap<_, Changes> =
            previous.cells().iter().map(|cell| (place(cell), Changes::new())).collect();
        let mut later = world.fork()?;
        for age in 0..period {
            advance_to(&mut later, world.generation() + age + 1, watch)?;
            let phase = Shape::of(later.cells())?;
            for cell in phase.cells().iter().filter(|cell| previous.state(cell.x, cell.y) != cell.state) {
                changes.entry(place(cell)).or_default().push((age, cell.state));
            }
            for cell in previous.cells().iter().filter(|cell| phase.state(cell.x, cell.y) == 0) {
                changes.entry(place(cell)).or_default().push((age, 0));
            }
            previous = phase;
        }
        let divisors: Vec<_> = (1..=period).filter(|&divisor| period.is_multiple_of(divisor)).collect();
        let least_period = |changes: &Changes| {
            let repeats_after = |&lag: &u64| {
                changes
                    .iter()
                    .all(|&(age, state)| changes.binary_search(&((age + lag) % period, state)).is_ok())
            };
            divisors.iter().copied().find(repeats_after).unwrap_or(period)
        };
        let area = changes.keys().map(|&(x, y)| Rect::new(x, y, 1, 1)).reduce(Rect::union);
        let cells = changes.iter().map(|(&cell, changes)| (cell, least_period(changes))).collect();
        Ok(area.map(|area| Self { area, cells }))
    }
}
