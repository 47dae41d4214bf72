//! Starts an engine that holds every cell of a rectangle.

use super::cpu::CpuEngine;
use super::gpu::GpuEngine;
use super::reference::Reference;
use super::switching::{self, Switching};
use super::{Engine, EngineKind, EngineOptions, cards};
use crate::error::{Error, Result};
use crate::rule::Rule;
use crate::space::Surface;

/// An engine with no live cells.
pub(crate) fn start(
    options: &EngineOptions,
    surface: Surface,
    rule: Rule,
    generation: u64,
) -> Result<Box<dyn Engine>> {
    let kind = match options.kind {
        // Whoever names an adapter wants it used.
        EngineKind::Auto if options.adapter.is_some() => EngineKind::Gpu,
        EngineKind::Auto if surface.area.cells() * (rule.effort() as u128) < switching::FEWEST_CELLS => {
            EngineKind::Cpu
        }
        kind => kind,
    };
    Ok(match kind {
        EngineKind::Auto => Box::new(Switching::new(options, surface, rule, generation)?),
        EngineKind::Gpu => {
            let gpu = cards::open(options)?;
            Box::new(GpuEngine::new(gpu, surface, rule, generation, options.gpu_settings(generation))?)
        }
        EngineKind::Cpu => Box::new(CpuEngine::new(surface, rule, generation, options.cpu_settings())?),
        EngineKind::Reference => Box::new(Reference::new(surface, rule, generation, options.memory)?),
        EngineKind::HashLife => {
            return Err(Error::input(
                "the hashlife engine runs only on the unbounded plane: choose that topology, or another engine",
            ));
        }
    })
}
