//! Engines for the unbounded plane: HashLife, a dense engine on a grid that grows, or the faster of them.

mod auto;
mod growing;
mod referee;
#[cfg(test)]
mod tests;

use super::hashlife::HashLife;
use super::{Engine, EngineKind, EngineOptions};
use crate::error::Result;
use crate::rule::Rule;

/// An engine with no live cells on the unbounded plane.
pub(super) fn start(options: &EngineOptions, rule: Rule, generation: u64) -> Result<Box<dyn Engine>> {
    Ok(match options.kind {
        EngineKind::Auto => Box::new(auto::Auto::new(options, rule, generation)?),
        EngineKind::HashLife => Box::new(HashLife::new(options, rule, generation)?),
        _ => Box::new(growing::Growing::new(options, rule, generation, None)?),
    })
}
