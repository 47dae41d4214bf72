//! What a world does over time, and whether an engine gets that right and how fast.

pub(crate) mod bench;
pub(crate) mod census;
mod cycle;
mod evolution;
mod fate;
pub(crate) mod find;
mod growth;
pub(crate) mod identify;
mod limits;
mod objects;
mod recurrence;
#[cfg(feature = "viewer")]
mod rewinding;
mod sameness;
#[cfg(feature = "viewer")]
mod ship;
mod snapshots;
pub(crate) mod stats;
mod synthesis;
pub(crate) mod verify;
mod whereabouts;

pub(crate) use cycle::{Cycle, CycleSearch, Probe};
#[cfg(feature = "viewer")]
pub(crate) use objects::common_name;
pub(crate) use objects::name_in_a_census;
#[cfg(feature = "viewer")]
pub(crate) use rewinding::rewound;
#[cfg(feature = "viewer")]
pub(crate) use sameness::same_state;
#[cfg(feature = "viewer")]
pub(crate) use ship::Ship;
pub(crate) use snapshots::advance_to;
pub(crate) use whereabouts::live_box_near;
#[cfg(feature = "viewer")]
pub(crate) use whereabouts::untorn_window;

#[cfg(test)]
mod tests;
