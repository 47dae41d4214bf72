//! Engines for the unbounded plane.

use super::{Engine, EngineOptions};
use crate::error::{Error, Result};
use crate::rule::Rule;

/// An engine with no live cells on the unbounded plane.
pub(super) fn start(_options: &EngineOptions, _rule: Rule, _generation: u64) -> Result<Box<dyn Engine>> {
    Err(Error::input("the unbounded plane is not supported: give a size"))
}
