//! Collisions of two, three or four ships, and what they leave.

mod arrivals;
mod fleet;
mod outcome;
mod target;
#[cfg(test)]
mod tests;
mod track;

use super::search::{Effort, Explored, Order, Search};
use super::text::{self, rle_of, shape_of};
use crate::analysis::census::Settler;
use crate::analysis::objects::{Shape, ShapeStepper, Trajectory};
use crate::engine::{EngineOptions, Watch};
use crate::error::{Error, Result};
use crate::rule::Rule;
use arrivals::{Arrivals, without};
use fleet::{Fleet, Ship};
use outcome::{Outcome, Runner};
use serde::{Deserialize, Serialize};
use std::ops::Range;
use target::Target;

const GLIDER: &str = "bo$2bo$3o!";
const LONGEST_DELAY: u64 = 1024;
/// How many collisions one part runs.
const COLLISIONS_IN_A_PART: usize = 512;

/// One result of a [`CollisionSearch`](crate::CollisionSearch).
#[derive(Clone, Debug, PartialEq, Eq, Deserialize, Serialize)]
#[non_exhaustive]
pub struct Collision {
    /// How many gliders it takes, or other ships.
    pub gliders: u64,
    /// The generations that `rle` takes to settle, unless it grows for ever.
    pub lifespan: Option<u64>,
    /// The apgcode of each object that it leaves, in order of their text.
    pub objects: Vec<String>,
    /// The ships just before they meet, as RLE on one line with no header.
    pub rle: String,
    /// Of the box of those cells.
    pub width: u64,
    /// Of the same.
    pub height: u64,
}

/// Patterns are held as RLE.
#[derive(Clone, Debug, PartialEq, Deserialize, Serialize)]
pub(crate) struct CollisionQuery {
    #[serde(with = "text::rule")]
    pub rule: Rule,
    pub count: u64,
    /// The kinds of ship. With none, it is the glider.
    pub ships: Vec<String>,
    pub target: Option<String>,
    /// The last ship arrives no more than so many generations after the first two have met.
    pub longest_delay: u64,
}

impl CollisionQuery {
    pub fn new(count: u64) -> Self {
        Self { rule: Rule::LIFE, count, ships: Vec::new(), target: None, longest_delay: 256 }
    }
}

/// In each, `times` are those at which the last ship may arrive.
#[derive(Clone, Deserialize, Serialize)]
pub(crate) enum Part {
    /// Every collision.
    Any { times: Range<i32> },
    /// Those that open with three ships.
    Triples { times: Range<i32> },
    /// Those that begin with these ships, and have one more after them.
    After { ships: Vec<Ship>, times: Range<i32> },
    /// Those of two of `Arrivals::pairs`, of which the second meets `delay` later than the first.
    Pairs { first: usize, second: usize, delay: i32, times: Range<i32> },
    /// Some collisions in full. All begin with `ships`, and `endings` has the other ships of each in turn.
    Listed { ships: Vec<Ship>, endings: Vec<Ship> },
}

pub(crate) struct Collisions {
    arrivals: Arrivals,
    count: usize,
    target: Option<Target>,
    /// The first time that is too late for a ship to arrive.
    end: i32,
    options: EngineOptions,
}

impl Search for Collisions {
    type Query = CollisionQuery;
    type Part = Part;
    type Find = Collision;
    type Worker = Runner;

    fn new(query: &CollisionQuery, options: &EngineOptions, watch: Watch) -> Result<Self> {
        let CollisionQuery { rule, count, longest_delay, .. } = query;
        if !(2..=4).contains(count) {
            return Err(Error::input(format_args!(
                "collisions of 2, 3 or 4 gliders can be searched, and not of {count}"
            )));
        }
        if *longest_delay > LONGEST_DELAY {
            return Err(Error::input(format_args!("the delay is up to {LONGEST_DELAY} generations")));
        }
        if !rule.is_binary_3x3() || rule.table().get(0) {
            return Err(Error::input(format_args!(
                "collisions are searched under rules of two states and range 1 without B0, and {rule:.80} is not one"
            )));
        }
        let kinds = match &query.ships[..] {
            [] => vec![("the glider".to_owned(), shape_of(GLIDER)?)],
            ships => ships.iter().map(|rle| Ok((rle.clone(), shape_of(rle)?))).collect::<Result<_>>()?,
        };
        let fleet = Fleet::new(ShapeStepper::new(rule), &kinds)?;
        let target = query.target.as_ref().map(|rle| Target::new(&fleet, &shape_of(rle)?)).transpose()?;
        let (count, end) = (*count as usize, *longest_delay as i32 + 1);
        Ok(Self { arrivals: Arrivals::new(fleet, watch)?, count, target, end, options: options.clone() })
    }

    fn whole(&self) -> Part {
        Part::Any { times: 0..self.end }
    }

    fn worker(&self) -> Runner {
        Runner::new(&self.stepper().rule, &self.options)
    }

    fn explore(
        &self,
        runner: &mut Runner,
        part: &Part,
        effort: Effort,
        watch: Watch,
    ) -> Result<Explored<Self>> {
        let pairs = &self.arrivals.pairs;
        let parts = match part.clone() {
            // There is no time to try all of four, so the quickest, which are the smallest, come first.
            Part::Any { times } if self.count == 4 && times.end > 2 * times.start + 1 => {
                let middle = 2 * times.start + 1;
                vec![Part::Any { times: times.start..middle }, Part::Any { times: middle..times.end }]
            }
            Part::Any { times } => self.openings(times),
            Part::Triples { .. } if self.count == 3 => {
                self.listed(&[], self.arrivals.triples(watch)?.as_flattened())
            }
            Part::Triples { times } => {
                let after = |triple: [Ship; 3]| Part::After { ships: triple.into(), times: times.clone() };
                self.arrivals.triples(watch)?.into_iter().map(after).collect()
            }
            Part::After { ships, times } if ships.len() + 1 == self.count => {
                self.listed(&ships, &self.arrivals.next_ships(&ships, times, true)?)
            }
            Part::After { ships, times } => self.after_a_pair(&ships, times)?,
            Part::Pairs { first, second, delay, times } => {
                let ships = &pairs[first][0];
                self.listed(ships, &self.arrivals.next_pairs(ships, &pairs[second], delay, times)?)
            }
            listed @ Part::Listed { .. } if effort == Effort::Least => vec![listed],
            Part::Listed { ships, endings } => {
                let mut finds = Vec::new();
                for ending in endings.chunks(self.count - ships.len()) {
                    finds.extend(self.try_out(runner, &[&ships, ending].concat(), watch)?);
                    if !watch(0) {
                        return Err(Error::cancelled());
                    }
                }
                return Ok(Explored { finds, rest: Vec::new() });
            }
        };
        Ok(Explored { finds: Vec::new(), rest: parts })
    }

    fn order(&self) -> Option<Order<Collision>> {
        fn size(collision: &Collision) -> (u64, Option<u64>, &str) {
            (collision.width * collision.height, collision.lifespan, &collision.rle)
        }
        let are_few = self.count == 2 || self.count == 3 && self.target.is_some();
        are_few.then_some(|first, second| size(first).cmp(&size(second)))
    }
}

impl Collisions {
    fn stepper(&self) -> &ShapeStepper {
        &self.arrivals.fleet.stepper
    }

    fn openings(&self, times: Range<i32>) -> Vec<Part> {
        let pairs = self.arrivals.pairs.iter().map(|orientations| orientations[0]);
        if self.count == 2 {
            return pairs.flat_map(|pair| self.listed(&[], &pair)).collect();
        }
        let after = pairs.map(|pair| Part::After { ships: pair.into(), times: times.clone() });
        after.chain([Part::Triples { times: times.clone() }]).collect()
    }

    /// Two more ships, one after the other or as a pair.
    fn after_a_pair(&self, ships: &[Ship], times: Range<i32>) -> Result<Vec<Part>> {
        let thirds = self.arrivals.next_ships(ships, 0..times.end, false)?.into_iter();
        let after = |third| Part::After { ships: [ships, &[third]].concat(), times: times.clone() };
        let mut parts: Vec<_> = thirds.map(after).collect();
        let pairs = &self.arrivals.pairs;
        let first = pairs.iter().position(|orientations| orientations[0] == ships).unwrap_or_default();
        for delay in 0..times.end - 1 {
            // Of two that meet at the same time, either could be the first.
            let seconds = if delay == 0 { first } else { 0 }..pairs.len();
            parts.extend(seconds.map(|second| Part::Pairs { first, second, delay, times: times.clone() }));
        }
        Ok(parts)
    }

    fn listed(&self, ships: &[Ship], endings: &[Ship]) -> Vec<Part> {
        let portions = endings.chunks(COLLISIONS_IN_A_PART * (self.count - ships.len()));
        portions.map(|endings| Part::Listed { ships: ships.into(), endings: endings.into() }).collect()
    }

    fn try_out(&self, runner: &mut Runner, ships: &[Ship], watch: Watch) -> Result<Option<Collision>> {
        let trajectories = self.arrivals.fleet.trajectories(ships);
        let cells = Trajectory::all_at(&trajectories, 0);
        let arrival = ships[ships.len() - 1].arrival as u64;
        if let Some(target) = self.target.as_ref().filter(|_| Settler::has_room_for(&cells))
            && !target.is_made_by(&cells, arrival, &mut runner.settler, self.stepper())?
        {
            return Ok(None);
        }
        let lead = self.lead_of(&trajectories);
        let trajectories: Vec<_> = trajectories.iter().map(|ship| ship.shifted((0, 0), lead)).collect();
        let recipe = Trajectory::all_at(&trajectories, 0);
        let outcome = runner.run(&recipe, watch)?;
        let is_wanted = |target: &Target| outcome.lifespan.is_some_and(|end| target.is(&outcome.ash, end));
        if !self.target.as_ref().is_none_or(is_wanted)
            || has_a_bystander(runner, &trajectories, &outcome, watch)?
        {
            return Ok(None);
        }
        let mut objects: Vec<_> = outcome.objects.iter().map(|code| code.to_string()).collect();
        objects.sort();
        let bounds = recipe.bounds();
        Ok(Some(Collision {
            gliders: ships.len() as u64,
            lifespan: outcome.lifespan,
            objects,
            rle: rle_of(&recipe)?,
            width: bounds.width,
            height: bounds.height,
        }))
    }

    /// The fewest generations before time 0 at which ships that go different ways can be told apart.
    fn lead_of(&self, ships: &[Trajectory]) -> i64 {
        let reach = self.stepper().reach();
        let are_apart = |ours: &Trajectory, theirs: &Trajectory, time: i64| {
            let velocity = |ship: &Trajectory, by: i64| (ship.displacement.0 * by, ship.displacement.1 * by);
            velocity(ours, theirs.period()) == velocity(theirs, ours.period())
                || ours.bounds_at(time).grown(reach, reach).intersection(theirs.bounds_at(time)).is_none()
        };
        let is_clear = |lead: &i64| {
            (0..ships.len())
                .all(|index| ships[..index].iter().all(|other| are_apart(&ships[index], other, -lead)))
        };
        (0..).find(is_clear).unwrap_or_default()
    }
}

/// Whether one of the ships only brushes a spark: it flies on as it was, and the others leave what they would have.
fn has_a_bystander(
    runner: &mut Runner,
    ships: &[Trajectory],
    outcome: &Outcome,
    watch: Watch,
) -> Result<bool> {
    let Some(end) = outcome.lifespan.map(|end| end as i64) else { return Ok(false) };
    for (index, ship) in ships.iter().enumerate() {
        let flies_on = |left: &Trajectory| left.moves() && left.bounds_at(end).encloses(ship.bounds_at(end));
        if !outcome.ash.iter().any(flies_on) {
            continue;
        }
        let others = runner.run(&Trajectory::all_at(&without(ships, index), 0), watch)?;
        let alone: Shape = Trajectory::all_at(&[&others.ash[..], std::slice::from_ref(ship)].concat(), end);
        if others.lifespan.is_some() && alone == Trajectory::all_at(&outcome.ash, end) {
            return Ok(true);
        }
    }
    Ok(false)
}
