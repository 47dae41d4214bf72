//! Engines for a surface with an endless side: HashLife, a dense engine on a grid that grows, or the faster.

mod auto;
mod growing;
mod referee;
#[cfg(test)]
mod tests;

use super::hashlife::HashLife;
use super::{Engine, EngineKind, EngineOptions};
use crate::error::Result;
use crate::rule::Rule;
use crate::space::Surface;

/// An engine with no live cells.
pub(super) fn start(
    options: &EngineOptions,
    surface: Surface,
    rule: Rule,
    generation: u64,
) -> Result<Box<dyn Engine>> {
    let has_edges = surface != Surface::UNBOUNDED;
    Ok(match options.kind {
        EngineKind::Auto if !has_edges && rule.is_plain() => {
            Box::new(auto::Auto::new(options, rule, generation)?)
        }
        EngineKind::HashLife if !has_edges => Box::new(HashLife::new(options, rule, generation)?),
        _ => Box::new(growing::Growing::new(options, surface, rule, generation, None)?),
    })
}
