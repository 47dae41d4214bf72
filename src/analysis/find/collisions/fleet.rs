//! The ships that a search may use, in every direction that they fly in.

use crate::analysis::objects::{Orbit, Shape, ShapeStepper, Trajectory};
use crate::error::{Error, Result};
use crate::space::{LinearMap, Orientation};
use serde::{Deserialize, Serialize};

const LONGEST_PERIOD: u64 = 16;
const MOST_CELLS: usize = 64;
const MOST_KINDS: usize = 8;

/// One ship of a collision. Time 0 is the last at which none of them has had an effect on another.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize, Serialize)]
#[serde(from = "[i32; 5]", into = "[i32; 5]")]
pub(crate) struct Ship {
    /// Its place in the fleet.
    pub heading: i32,
    /// How far, and how much later than that heading, it flies.
    pub x: i32,
    pub y: i32,
    pub delay: i32,
    /// The last time at which it has had no effect on those before it, nor they on it.
    pub arrival: i32,
}

impl From<[i32; 5]> for Ship {
    fn from([heading, x, y, delay, arrival]: [i32; 5]) -> Self {
        Self { heading, x, y, delay, arrival }
    }
}

impl From<Ship> for [i32; 5] {
    fn from(Ship { heading, x, y, delay, arrival }: Ship) -> Self {
        [heading, x, y, delay, arrival]
    }
}

pub(super) struct Fleet {
    pub stepper: ShapeStepper,
    /// Each kind of ship in each of its orientations, of which no two have a phase in common.
    headings: Vec<Trajectory>,
}

impl Fleet {
    /// Each ship comes with what to call it.
    pub fn new(stepper: ShapeStepper, kinds: &[(String, Shape)]) -> Result<Self> {
        if !(1..=MOST_KINDS).contains(&kinds.len()) {
            return Err(Error::input(format_args!("a search takes from 1 to {MOST_KINDS} kinds of ship")));
        }
        let maps = Orientation::all().map(LinearMap::from).chain(stepper.symmetries.iter().copied());
        let maps: Vec<_> = maps.collect();
        let mut headings: Vec<Trajectory> = Vec::new();
        for (name, ship) in kinds {
            if ship.len() > MOST_CELLS {
                return Err(Error::input(format_args!(
                    "{name:.60} is too large: a ship has up to {MOST_CELLS} cells"
                )));
            }
            let mut flies = false;
            for map in &maps {
                let shape = ship.mapped(|x, y| map.apply(x, y)).at_origin();
                let Some(orbit) = Orbit::find(&stepper, &shape, 0, LONGEST_PERIOD)?.filter(Orbit::moves)
                else {
                    continue;
                };
                flies = true;
                let has_it =
                    |known: &Trajectory| (0..known.period()).any(|age| known.at(age).at_origin() == shape);
                if !headings.iter().any(has_it) {
                    headings.push(Trajectory::of(&stepper, &orbit, 0)?);
                }
            }
            if !flies {
                return Err(Error::input(format_args!(
                    "under {:.80}, {name:.60} is not a spaceship with a period up to {LONGEST_PERIOD}",
                    stepper.rule
                )));
            }
        }
        Ok(Self { stepper, headings })
    }

    /// One ship in each phase of each heading.
    pub fn every_ship(&self) -> impl Iterator<Item = Ship> {
        (0..).zip(&self.headings).flat_map(|(heading, trajectory)| {
            (0..trajectory.period() as i32).map(move |delay| Ship { heading, x: 0, y: 0, delay, arrival: 0 })
        })
    }

    pub fn trajectory(&self, ship: &Ship) -> Trajectory {
        self.headings[ship.heading as usize].shifted((ship.x.into(), ship.y.into()), ship.delay.into())
    }

    pub fn trajectories(&self, ships: &[Ship]) -> Vec<Trajectory> {
        ships.iter().map(|ship| self.trajectory(ship)).collect()
    }

    /// The cells of some ships at time 0.
    pub fn picture(&self, ships: &[Ship]) -> Shape {
        Trajectory::all_at(&self.trajectories(ships), 0)
    }

    /// The picture in each orientation that the rule treats alike, at the origin.
    pub fn images(&self, picture: &Shape) -> impl Iterator<Item = Shape> {
        self.stepper.symmetries.iter().map(|map| picture.mapped(|x, y| map.apply(x, y)).at_origin())
    }

    /// The same for two sets of ships just if they differ only by a turn, a mirror or a shift.
    pub fn canonical(&self, ships: &[Ship]) -> Shape {
        self.images(&self.picture(ships)).min().unwrap_or_default()
    }
}
