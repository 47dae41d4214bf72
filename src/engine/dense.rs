//! Chooses and starts an engine that holds every cell of a rectangle.

use super::cpu::{self, CpuEngine};
use super::gpu::{self, Gpu, GpuEngine};
use super::reference::Reference;
use super::{Engine, EngineKind, EngineOptions, edges::Bounds};
use crate::error::{Error, Result};
use crate::rule::Rule;
use std::sync::{Arc, OnceLock};

/// An engine with no live cells.
pub(crate) fn start(
    options: &EngineOptions,
    bounds: Bounds,
    rule: Rule,
    generation: u64,
) -> Result<Box<dyn Engine>> {
    let (skips_settled, memory) = (!options.never_skip, options.memory);
    let on_gpu = |gpu: Arc<Gpu>| -> Result<Box<dyn Engine>> {
        let cuts = if options.small_cuts { gpu::Cuts::SMALL } else { gpu::Cuts::default() };
        let last_generation = options.expected_generations.map(|count| generation.saturating_add(count));
        let settings = gpu::Settings { tuning: options.tuning, cuts, skips_settled, memory, last_generation };
        Ok(Box::new(GpuEngine::new(gpu, bounds, rule, generation, settings)?))
    };
    let on_cpu = || -> Result<Box<dyn Engine>> {
        let (threads, instructions, small_tiles) =
            (options.threads, options.instruction_set(), options.small_cuts);
        let settings = cpu::Settings { threads, instructions, small_tiles, skips_settled, memory };
        Ok(Box::new(CpuEngine::new(bounds, rule, generation, settings)?))
    };
    match (options.kind, &options.gpu, options.adapter.as_deref()) {
        (EngineKind::Gpu | EngineKind::Auto, Some(gpu), _) => on_gpu(gpu.clone()),
        // Whoever names an adapter wants it used.
        (EngineKind::Gpu, None, name) | (EngineKind::Auto, None, name @ Some(_)) => {
            on_gpu(Gpu::shared(name)?)
        }
        (EngineKind::Auto, None, None) => match repays_a_gpu(options, bounds).then(hardware_gpu).flatten() {
            // The machine may well have more memory than its card.
            Some(gpu) => on_gpu(gpu).or_else(|_| on_cpu()),
            None => on_cpu(),
        },
        (EngineKind::Cpu, ..) => on_cpu(),
        (EngineKind::Reference, ..) => Ok(Box::new(Reference::new(bounds, rule, generation, memory)?)),
        (EngineKind::HashLife, ..) => Err(Error::input(
            "the hashlife engine runs only on the unbounded plane: use --topology unbounded, or another engine",
        )),
    }
}

/// Opening a device and compiling its kernels takes up to a second, and a small grid cannot fill one.
fn repays_a_gpu(options: &EngineOptions, bounds: Bounds) -> bool {
    const FEWEST_CELLS: u128 = 1 << 22;
    const UPDATES_A_SECOND_A_CORE: f64 = 1e11;
    const GENERATIONS_IF_UNKNOWN: u64 = 10_000;
    let updates =
        bounds.area.cells() as f64 * options.expected_generations.unwrap_or(GENERATIONS_IF_UNKNOWN) as f64;
    let cores = || options.threads.unwrap_or_else(cpu::cores) as f64;
    bounds.area.cells() >= FEWEST_CELLS && updates > UPDATES_A_SECOND_A_CORE * cores()
}

/// A software adapter runs on the same cores as the cpu engine, and far more slowly.
fn hardware_gpu() -> Option<Arc<Gpu>> {
    static IS_THERE: OnceLock<bool> = OnceLock::new();
    let open = || Gpu::shared(None).ok().filter(|gpu| !gpu.is_software());
    IS_THERE.get_or_init(|| open().is_some()).then(open).flatten()
}
