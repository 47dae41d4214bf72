//! Chooses and starts an engine that holds every cell of a rectangle.

use super::reference::Reference;
use super::{Engine, EngineKind, EngineOptions, edges::Bounds};
use crate::error::{Error, Result};
use crate::rule::Rule;

/// An engine with no live cells.
pub(crate) fn start(
    options: &EngineOptions,
    bounds: Bounds,
    rule: Rule,
    generation: u64,
) -> Result<Box<dyn Engine>> {
    Ok(match options.kind {
        EngineKind::Auto | EngineKind::Reference => {
            Box::new(Reference::new(bounds, rule, generation, options.memory)?)
        }
        kind => return Err(Error::input(format_args!("the {kind} engine is not supported"))),
    })
}
