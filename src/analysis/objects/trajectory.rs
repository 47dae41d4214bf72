//! A periodic object at any time, in the past too.

use super::flight::Flight;
use super::orbit::{Orbit, lcm};
use super::shape::Shape;
use super::stepper::ShapeStepper;
use crate::error::Result;
use crate::space::Rect;
use std::sync::Arc;

/// Times have the parity of the generations that they stand for, and may be negative. Clones share their phases.
#[derive(Clone, Debug)]
pub(crate) struct Trajectory {
    phases: Arc<[(Shape, Rect)]>,
    pub displacement: (i64, i64),
    flight: Flight,
    /// When it is in the first of its phases, moved by `offset`.
    start: i64,
    offset: (i64, i64),
}

impl Trajectory {
    /// It has the orbit's shape at the time `start`.
    pub fn of(stepper: &ShapeStepper, orbit: &Orbit, start: i64) -> Result<Self> {
        let mut phases = Vec::new();
        orbit.for_each_phase(stepper, |_, phase| phases.push((phase.clone(), phase.bounds())))?;
        phases.pop();
        let Orbit { displacement, flight, .. } = *orbit;
        Ok(Self { phases: phases.into(), displacement, flight, start, offset: (0, 0) })
    }

    /// The same object somewhere else, and so much later.
    pub fn shifted(&self, (dx, dy): (i64, i64), delay: i64) -> Self {
        Self { start: self.start + delay, offset: (self.offset.0 + dx, self.offset.1 + dy), ..self.clone() }
    }

    pub fn period(&self) -> i64 {
        self.phases.len() as i64
    }

    pub fn moves(&self) -> bool {
        self.displacement != (0, 0)
    }

    /// The number of its phase at a time, and how far that phase is moved.
    pub fn phase_at(&self, time: i64) -> (usize, (i64, i64)) {
        let age = time - self.start;
        let periods = age.div_euclid(self.period());
        let ((x, y), (dx, dy)) = (self.offset, self.displacement);
        (age.rem_euclid(self.period()) as usize, (x + periods * dx, y + periods * dy))
    }

    pub fn at(&self, time: i64) -> Shape {
        let (phase, (dx, dy)) = self.phase_at(time);
        self.phases[phase].0.moved(dx, dy)
    }

    pub fn bounds_at(&self, time: i64) -> Rect {
        let (phase, (dx, dy)) = self.phase_at(time);
        self.phases[phase].1.moved(dx, dy)
    }

    pub fn population_at(&self, time: i64) -> usize {
        self.phases[self.phase_at(time).0].0.len()
    }

    /// The cells of several.
    pub fn all_at(objects: &[Self], time: i64) -> Shape {
        Shape::union(&objects.iter().map(|object| object.at(time)).collect::<Vec<_>>())
    }

    /// Whether none of `objects` had an effect on another before `time`, given that the first `known` had none.
    pub fn come_from_infinity(
        stepper: &ShapeStepper,
        objects: &[Self],
        known: usize,
        time: i64,
    ) -> Result<bool> {
        let reach = stepper.reach();
        for (index, ours) in objects.iter().enumerate().skip(known) {
            for theirs in &objects[..index] {
                // Most that have met have only just done so.
                for then in ours.times_near(theirs, reach, time).rev() {
                    let [first, second] = [ours, theirs].map(|object| object.bounds_at(then));
                    if first.grown(reach, reach).intersection(second).is_none() {
                        continue;
                    }
                    // Three can give a birth that no two of them do.
                    let around = first.union(second).grown(reach, reach);
                    let near =
                        objects.iter().filter(|object| around.intersection(object.bounds_at(then)).is_some());
                    let near: Vec<_> = near.map(|object| object.at(then)).collect();
                    if stepper.interact(&near, then.rem_euclid(2) as u64)? {
                        return Ok(false);
                    }
                }
            }
        }
        Ok(true)
    }

    /// The times before `end` at which the two may be within `reach`, less repeats if they keep their distance.
    fn times_near(&self, other: &Self, reach: u64, end: i64) -> std::ops::Range<i64> {
        match self.flight().within_reach(&other.flight(), reach, 0) {
            None => 0..0,
            Some((f64::NEG_INFINITY, _)) => {
                end - lcm(self.period() as u64, other.period() as u64).unwrap_or(0) as i64..end
            }
            Some((earliest, latest)) => earliest.ceil() as i64..(latest.floor() as i64 + 1).min(end),
        }
    }

    fn flight(&self) -> Flight {
        let first = self.phases[0].1.moved(self.offset.0, self.offset.1);
        // A flight's generations wrap round, so a negative time will do.
        self.flight.placed((first.x, first.y), self.start as u64)
    }
}
