//! Still lifes, oscillators and ships: finding them, proving them, taking them apart and naming them.
//!
//! All of it works on a `Shape`, a plain list of cells on the unbounded plane. Only `classifier` and `flood` are
//! written for speed, and they do the rest's work once for each distinct shape.

mod ash;
mod classifier;
mod flight;
mod flood;
mod naming;
mod orbit;
mod separation;
mod shape;
mod stepper;
#[cfg(test)]
mod tests;
mod trajectory;

pub(super) use ash::{Ash, Proof};
pub(super) use classifier::{Classifier, Cluster, Object, Sighting, objects_of, shape_of};
pub(super) use flight::Flight;
pub(super) use flood::{Segment, for_each_cluster};
pub(super) use naming::{MOST_CELLS_SPELLED, Spellings};
pub(crate) use naming::{UNEXPLAINED, common_name, name_in_a_census};
pub(super) use orbit::{Orbit, lcm};
pub(super) use shape::{Cell, Shape};
pub(super) use stepper::ShapeStepper;
pub(super) use trajectory::Trajectory;
