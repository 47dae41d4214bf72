//! Searches that list what they find: rules for a pattern, and collisions of ships.

mod collisions;
mod rules;
mod search;
mod text;

pub use collisions::Collision;
pub(crate) use collisions::{CollisionQuery, Collisions};
pub use rules::RuleSolution;
pub(crate) use rules::{RuleQuery, Rules};
pub(crate) use search::{Effort, Explored, Search};
pub(crate) use text::rle_of;
