//! Ships, and perhaps still lifes and oscillators, that have not met yet.

use super::objects::{Orbit, Shape, ShapeStepper, Trajectory};
use crate::engine::Watch;
use crate::error::{Error, Result};

const LONGEST_PERIOD: u64 = 256;
/// No object is followed for more cells than this, in all its generations.
const MOST_WORK: u64 = 1 << 18;
/// So many groups of cells that do not come back alone may yet do so together.
const MOST_PARTS: usize = 16;

pub(super) struct Synthesis {
    pub objects: Vec<Trajectory>,
    /// The time, for `objects`, of the cells that they were found in.
    pub now: i64,
}

impl Synthesis {
    /// The objects of a shape, or else the cells that are none.
    pub fn of(
        stepper: &ShapeStepper,
        shape: &Shape,
        generation: u64,
        watch: Watch,
    ) -> Result<Result<Self, Shape>> {
        let orbit_of = |shape: &Shape| {
            let longest = LONGEST_PERIOD.min(MOST_WORK / shape.len() as u64);
            Orbit::find_small(stepper, shape, generation, longest, 4 * shape.len() + 64)
        };
        let mut orbits = Vec::new();
        let mut others = Vec::new();
        for group in shape.groups(stepper.reach()) {
            if !watch(generation) {
                return Err(Error::cancelled());
            }
            // Ships that fly close together, or are about to meet, are each connected more closely than that.
            let parts = group.groups(stepper.reach() / 2);
            let own: Option<Vec<_>> = parts.iter().map(|part| orbit_of(part).transpose()).collect();
            let own = own.map(Result::<Vec<_>>::from_iter).transpose()?;
            match own.filter(|own| own.iter().any(Orbit::moves)) {
                Some(own) => orbits.extend(own),
                None => match orbit_of(&group)? {
                    Some(orbit) => orbits.push(orbit),
                    None => others.push(group),
                },
            }
            if others.len() > MOST_PARTS {
                return Ok(Err(others.swap_remove(0)));
            }
        }
        if let Some(first) = others.first() {
            // A shuttle comes back only with the still lifes that turn it round.
            let whole = [0, 8, 16, 32].into_iter().find_map(|margin| {
                let is_near = |orbit: &&Orbit| {
                    let around = orbit.shape.bounds().grown(margin, margin);
                    !orbit.moves() && others.iter().any(|part| around.intersection(part.bounds()).is_some())
                };
                orbit_of(&Shape::union(
                    orbits.iter().filter(is_near).map(|orbit| &orbit.shape).chain(&others),
                ))
                .transpose()
            });
            let Some(whole) = whole.transpose()? else { return Ok(Err(first.clone())) };
            orbits.retain(|orbit| whole.shape.state(orbit.shape.cells()[0].x, orbit.shape.cells()[0].y) == 0);
            orbits.push(whole);
        }
        let now = (generation % 2) as i64;
        let objects =
            orbits.iter().map(|orbit| Trajectory::of(stepper, orbit, now)).collect::<Result<_>>()?;
        Ok(Ok(Self { objects, now }))
    }

    pub fn ships(&self) -> impl Iterator<Item = &Trajectory> {
        self.objects.iter().filter(|object| object.moves())
    }

    pub fn comes_from_infinity(&self, stepper: &ShapeStepper) -> Result<bool> {
        Trajectory::come_from_infinity(stepper, &self.objects, 0, self.now)
    }
}
