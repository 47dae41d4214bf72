//! Which engine to use, and what it may take from the machine.

use super::EngineKind;
use super::cpu;
use super::gpu::{self, Cuts, JobLength, TuningChoice};
use super::simd::InstructionSet;
use crate::gpu::Gpu;
use crate::memory::MemoryLimit;
use std::sync::Arc;

#[derive(Clone, Debug, Default)]
pub(crate) struct EngineOptions {
    pub kind: EngineKind,
    /// Part of the name of the adapter to use.
    pub adapter: Option<String>,
    /// Which to take of the best adapters that have that name, counting round.
    pub nth_gpu: usize,
    /// `None` is every core.
    pub threads: Option<usize>,
    pub memory: MemoryLimit,
    /// How long the job is, if that is known. `Auto` starts a GPU only for a job that repays it.
    pub expected_generations: Option<u64>,
    /// A device that is open already, and the only one to be used. A window draws the cells from where they lie.
    pub gpu: Option<Arc<Gpu>>,
    pub tuning: TuningChoice,
    /// `None` is the best that the machine has.
    pub instructions: Option<InstructionSet>,
    /// Computes settled regions too, so that a benchmark counts only work that was done.
    pub never_skip: bool,
    /// Cuts grids into far smaller tiles and slabs than is fast, to put seams where they can be checked.
    pub small_cuts: bool,
}

impl EngineOptions {
    pub fn instruction_set(&self) -> InstructionSet {
        self.instructions.unwrap_or_else(InstructionSet::best)
    }

    pub(super) fn cpu_settings(&self) -> cpu::Settings {
        cpu::Settings {
            threads: self.threads,
            instructions: self.instruction_set(),
            small_tiles: self.small_cuts,
            skips_settled: !self.never_skip,
            memory: self.memory,
        }
    }

    /// For an engine that starts at `generation`.
    pub(super) fn gpu_settings(&self, generation: u64) -> gpu::Settings {
        gpu::Settings {
            tuning: self.tuning,
            cuts: if self.small_cuts { Cuts::SMALL } else { Cuts::default() },
            skips_settled: !self.never_skip,
            memory: self.memory,
            job: match self.expected_generations {
                Some(count) => JobLength::Until(generation.saturating_add(count)),
                None if self.gpu.as_ref().is_some_and(|gpu| gpu.has_window) => JobLength::OpenEnded,
                None => JobLength::Unknown,
            },
        }
    }
}
