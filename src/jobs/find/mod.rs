//! The searches for rules and for collisions, which list their results as they go.

mod checkpoint;
mod collisions;
mod frontier;
mod job;
mod rules;

pub use collisions::CollisionSearch;
#[cfg(feature = "viewer")]
pub(crate) use frontier::{Explorer, Frontier};
pub use rules::RuleSearch;
