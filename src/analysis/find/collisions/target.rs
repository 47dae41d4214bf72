//! What a collision has to leave.

use super::fleet::Fleet;
use super::outcome::ash_of;
use crate::analysis::census::Settler;
use crate::analysis::objects::{Orbit, Shape, ShapeStepper, Trajectory};
use crate::error::{Error, Result};
use rustc_hash::FxHashSet;

const LONGEST_PERIOD: u64 = 256;
/// A collision that is still going so long after its last ship has arrived is given up.
const LONGEST_REACTION: u64 = 1024;
/// So is one that has an unwanted ship flying off, so far clear of everything else.
const MARGIN_OF_ESCAPE: u64 = 8;

pub(super) struct Target {
    /// Every phase in every orientation, at the origin.
    images: FxHashSet<Shape>,
    populations: FxHashSet<usize>,
    /// That of each orientation.
    velocities: Vec<[f64; 2]>,
}

impl Target {
    /// With no cells, it is met by the collisions that leave nothing.
    pub fn new(fleet: &Fleet, shape: &Shape) -> Result<Self> {
        let mut target = Self {
            images: FxHashSet::default(),
            populations: FxHashSet::default(),
            velocities: vec![[0.0; 2]],
        };
        let mut add = |_, phase: &Shape| {
            target.images.extend(fleet.images(phase));
            target.populations.insert(phase.len());
        };
        if shape.is_empty() {
            add(0, shape);
            return Ok(target);
        }
        let orbit = Orbit::find(&fleet.stepper, shape, 0, LONGEST_PERIOD)?.ok_or_else(|| {
            Error::input(format_args!(
                "the target is not periodic: under {:.80} it does not come back within {LONGEST_PERIOD} generations",
                fleet.stepper.rule
            ))
        })?;
        orbit.for_each_phase(&fleet.stepper, add)?;
        let (dx, dy) = orbit.displacement;
        let velocity = |(dx, dy): (i64, i64)| [dx, dy].map(|distance| distance as f64 / orbit.period as f64);
        let velocities = fleet.stepper.symmetries.iter().map(|map| velocity(map.apply(dx, dy))).collect();
        Ok(Self { velocities, ..target })
    }

    /// Whether some ash, which has settled by `generation`, is the target and nothing else.
    pub fn is(&self, ash: &[Trajectory], generation: u64) -> bool {
        self.images.contains(&Trajectory::all_at(ash, generation as i64).at_origin())
    }

    /// Whether some cells, whose last ship arrives at `arrival`, soon become the target. This is quick to say no.
    pub fn is_made_by(
        &self,
        cells: &Shape,
        arrival: u64,
        settler: &mut Settler,
        stepper: &ShapeStepper,
    ) -> Result<bool> {
        let is_hopeless = |settler: &Settler| {
            let has_a_stray =
                || settler.ships_leaving(MARGIN_OF_ESCAPE).any(|ship| !self.keeps_pace_with(&ship.orbit));
            settler.generation() > arrival + LONGEST_REACTION
                || settler.generation() > arrival && has_a_stray()
        };
        let Some(settled) = settler.settle_shape(cells, is_hopeless)? else { return Ok(false) };
        let orbits = || settled.clusters.iter().map(|((cluster, _), _)| &cluster.orbit);
        // Ships were each seen at a time of their own, so their cells cannot be added up.
        let may_be = orbits().all(|orbit| self.keeps_pace_with(orbit))
            && (orbits().any(Orbit::moves)
                || self.populations.contains(&orbits().map(|orbit| orbit.shape.len()).sum()));
        Ok(may_be && self.is(&ash_of(stepper, &settled)?, settled.generation))
    }

    fn keeps_pace_with(&self, orbit: &Orbit) -> bool {
        self.velocities.contains(&orbit.flight.velocity)
    }
}
