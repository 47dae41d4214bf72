//! The measurements that the policy asks for.

use super::Auto;
use super::costs::{self, Allowance, Dense, Work};
use super::margins::Margins;
use super::placement::Running;
use super::policy::{Choice, Form, Measurements};
use super::race::Rates;
use super::tree::Tree;
use crate::cells::Extent;
use crate::engine::gpu::GpuEngine;
use crate::engine::{Engine, EngineKind};
use crate::error::{ErrorKind, Result};
use crate::gpu::pacer::device_time;
use crate::space::Rect;
use std::time::Duration;
use torus_life_cpu::cpu::{SparseEngine, cores, has_windows};
use torus_life_cpu::slowness;
use web_time::Instant;

/// Measures an `Auto`.
pub(super) struct Probes<'a>(pub &'a Auto);

impl Probes<'_> {
    fn dense(&self) -> Dense {
        let threads = self.0.spec.options.threads.unwrap_or(usize::MAX).min(cores());
        let surface = self.0.site.grid;
        Dense { surface, threads, has_windows: has_windows(surface, &self.0.spec.rule) }
    }
}

impl Measurements for Probes<'_> {
    fn generation(&self) -> u64 {
        self.0.generation()
    }

    fn extent(&self) -> Result<Extent> {
        self.0.cells().extent()
    }

    fn population(&self) -> Result<u128> {
        self.0.cells().population()
    }

    fn is_settled(&self) -> bool {
        matches!(&self.0.running, Running::Sparse(sparse) if sparse.is_settled())
    }

    fn computes_little(&self) -> bool {
        self.0.runner().computes_little
    }

    fn lead_of_dense(&self, work: Work) -> f64 {
        let Running::Sparse(sparse) = &self.0.running else { return 0.0 };
        self.dense().lead_over(sparse, work)
    }

    fn is_quiet(&self, step: f64, work: Work) -> Result<bool> {
        let Auto { spec, site, running, .. } = self.0;
        let patches =
            (costs::sparse_budget(spec.options.memory, site.grid) / SparseEngine::PATCH_BYTES) as f64;
        let rival = (running.form() == Form::Cpu && !self.0.is_growing()).then(|| (self.dense(), work));
        let instructions = spec.options.instruction_set();
        let allowed = Allowance { step: step / slowness(&spec.rule, instructions), patches, rival };
        costs::is_quiet(running.engine(), site.grid, &spec.rule, instructions, allowed)
    }

    fn round_trip(&self) -> f64 {
        GpuEngine::behind(self.0.runner())
            .map_or(0.0, |engine| engine.gpu().speed().round_trip().as_secs_f64())
    }

    fn card_rates(&self) -> Option<Rates> {
        self.0.site.faster_card(&self.0.spec.options).map(|faster_card| faster_card.rates)
    }

    fn active_share(&self) -> f64 {
        if let Running::Gpu(engine) = &self.0.running { engine.active_share() } else { 1.0 }
    }

    fn tree(&self, generations: u64) -> Tree {
        let leap =
            if let Running::HashLife(tree) = &self.0.running { tree.leap_towards(generations) } else { 1 };
        Tree { bytes: self.0.memory().held as f64, leap: leap as f64 }
    }

    fn grid_cells(&self) -> Result<f64> {
        if self.0.is_growing() {
            return Ok(self.0.site.grid.area.cells() as f64);
        }
        let margins = |live| Margins::around(live, EngineKind::Auto, self.0.spec.rule.range().into());
        let grid = |live: Rect| margins(live).padded(live, self.0.spec.surface);
        Ok(self.extent()?.bounding_box.map_or(f64::INFINITY, |live| grid(live).cells() as f64))
    }

    fn grid_pace(&self, every: Option<u64>) -> Result<f64> {
        if self.generation() > u64::MAX - 2 * TRIAL_GENERATIONS {
            return Ok(f64::INFINITY);
        }
        let pace = self.0.copied_to(Choice::Grid, None).and_then(|mut grid| {
            grid.policy.choices.hashlife = false;
            // The first round touches the memory, and finds what has settled.
            time(&mut grid, every)?;
            time(&mut grid, every)
        });
        match pace {
            // The pattern is too large, or about to pass the limit of the coordinates.
            Err(error) if matches!(error.kind(), ErrorKind::Memory | ErrorKind::Input) => Ok(f64::INFINITY),
            pace => pace,
        }
    }
}

const TRIAL_GENERATIONS: u64 = 24;

/// The seconds that each of a few generations takes.
fn time(grid: &mut Auto, every: Option<u64>) -> Result<f64> {
    const MOST_SAMPLES: u64 = 4;
    let from = grid.generation();
    let started = Instant::now();
    match every.filter(|&every| every <= TRIAL_GENERATIONS) {
        Some(every) => {
            grid.sample(every, MOST_SAMPLES.min(TRIAL_GENERATIONS / every), &mut Vec::new(), &mut |_| true)?;
        }
        None => grid.advance(TRIAL_GENERATIONS, &mut |_| true)?,
    }
    // Beside a window the device may still be at work, and a count comes after that.
    let mut round_trip = Duration::ZERO;
    if let Some(gpu) = GpuEngine::behind(grid.runner()).map(GpuEngine::gpu).filter(|gpu| gpu.has_window) {
        grid.cells().population()?;
        round_trip = gpu.speed().round_trip();
    }
    let taken = device_time(started.elapsed(), round_trip);
    Ok(taken.as_secs_f64() / (grid.generation() - from) as f64)
}
