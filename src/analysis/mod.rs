//! What a world does over time, and whether an engine gets that right and how fast.

pub(crate) mod bench;
mod cycle;
mod identity;
mod snapshots;
pub(crate) mod stats;
pub(crate) mod verify;

pub(crate) use cycle::{Cycle, Probe, Search};
pub(crate) use snapshots::advance_to;

use crate::error::Error;

/// Why work that can be cancelled ended without an answer.
#[derive(Debug)]
pub(crate) enum Halt {
    Cancelled,
    Failed(Error),
}

impl From<Error> for Halt {
    fn from(error: Error) -> Self {
        Self::Failed(error)
    }
}

#[cfg(test)]
mod tests;
