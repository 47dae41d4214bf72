//! A shape that comes back, in its place or moved.

use super::flight::Flight;
use super::shape::Shape;
use super::stepper::ShapeStepper;
use crate::error::Result;

#[derive(Clone, Debug)]
pub(crate) struct Orbit {
    pub shape: Shape,
    /// When `shape` was seen.
    pub generation: u64,
    pub period: u64,
    pub displacement: (i64, i64),
    pub flight: Flight,
}

impl Orbit {
    /// Runs a shape by itself, until its cells come back or `longest` generations have passed.
    pub fn find(
        stepper: &ShapeStepper,
        shape: &Shape,
        generation: u64,
        longest: u64,
    ) -> Result<Option<Self>> {
        Self::find_small(stepper, shape, generation, longest, usize::MAX)
    }

    /// As `find`, but it gives up on one that grows past `most_cells`.
    pub fn find_small(
        stepper: &ShapeStepper,
        shape: &Shape,
        generation: u64,
        longest: u64,
        most_cells: usize,
    ) -> Result<Option<Self>> {
        let mut boxes = vec![shape.bounds()];
        let mut now = shape.clone();
        for period in 1..=longest {
            now = stepper.next(&now, generation % 2 + period - 1)?;
            if !(1..=most_cells).contains(&now.len()) {
                break;
            }
            if let Some(displacement) = shape.offset_to(&now).filter(|_| stepper.parity(period) == 0) {
                let flight = Flight::through(&boxes, displacement, generation);
                return Ok(Some(Self { shape: shape.clone(), generation, period, displacement, flight }));
            }
            boxes.push(now.bounds());
        }
        Ok(None)
    }

    pub fn moves(&self) -> bool {
        self.displacement != (0, 0)
    }

    /// Visits each phase with its age, from 0 to the period, where the first has come back.
    pub fn for_each_phase(&self, stepper: &ShapeStepper, mut visit: impl FnMut(u64, &Shape)) -> Result<()> {
        let mut now = self.shape.clone();
        visit(0, &now);
        for age in 1..=self.period {
            now = stepper.next(&now, self.generation % 2 + age - 1)?;
            visit(age, &now);
        }
        Ok(())
    }

    /// The cells at any generation, had it always been as it is.
    pub fn at(&self, stepper: &ShapeStepper, generation: u64) -> Result<Shape> {
        let (age, (dx, dy)) = self.phase_after(i128::from(generation) - i128::from(self.generation));
        let mut shape = self.shape.moved(dx, dy);
        for step in 0..age {
            shape = stepper.next(&shape, self.generation % 2 + step)?;
        }
        Ok(shape)
    }

    /// The age of the phase that it is in after so many generations, and how far whole periods have taken it.
    pub fn phase_after(&self, generations: i128) -> (u64, (i64, i64)) {
        let periods = generations.div_euclid(self.period.into()) as i64;
        let age = generations.rem_euclid(self.period.into()) as u64;
        (age, (periods * self.displacement.0, periods * self.displacement.1))
    }
}

/// `None` if it does not fit.
pub(crate) fn lcm(first: u64, second: u64) -> Option<u64> {
    (first / num_integer::gcd(first, second)).checked_mul(second)
}
