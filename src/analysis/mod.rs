//! What a world does over time, and whether an engine gets that right and how fast.

pub(crate) mod bench;
pub(crate) mod census;
mod cycle;
mod fate;
mod growth;
pub(crate) mod identify;
mod objects;
mod sameness;
mod snapshots;
pub(crate) mod stats;
pub(crate) mod verify;

pub(crate) use cycle::{Cycle, Probe, Search};
pub(crate) use objects::common_name;
pub(crate) use snapshots::advance_to;

#[cfg(test)]
mod tests;
