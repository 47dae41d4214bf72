//! Chooses and starts an engine that holds every cell of a rectangle.

use super::gpu::{self, Gpu, GpuEngine};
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
    let on_gpu = |gpu| -> Result<Box<dyn Engine>> {
        let settings = gpu::Settings {
            tuning: options.tuning,
            cuts: if options.small_cuts { gpu::Cuts::SMALL } else { gpu::Cuts::default() },
            skips_settled: !options.never_skip,
            memory: options.memory,
            last_generation: options.expected_generations.map(|count| generation.saturating_add(count)),
        };
        Ok(Box::new(GpuEngine::new(gpu, bounds, rule, generation, settings)?))
    };
    match (options.kind, &options.gpu) {
        (EngineKind::Gpu | EngineKind::Auto, Some(gpu)) => on_gpu(gpu.clone()),
        (EngineKind::Gpu, None) => on_gpu(Gpu::shared(options.adapter.as_deref())?),
        (EngineKind::Auto | EngineKind::Reference, _) => {
            Ok(Box::new(Reference::new(bounds, rule, generation, options.memory)?))
        }
        (kind, _) => Err(Error::input(format_args!("the {kind} engine is not supported"))),
    }
}
