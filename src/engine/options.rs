//! Which engine to use, and what it may take from the machine.

use super::EngineKind;
use super::gpu::{Gpu, TuningChoice};
use super::simd::InstructionSet;
use crate::memory::MemoryLimit;
use std::sync::Arc;

#[derive(Clone, Debug, Default)]
pub(crate) struct EngineOptions {
    pub kind: EngineKind,
    /// Part of the name of the adapter to use.
    pub adapter: Option<String>,
    /// `None` is every core.
    pub threads: Option<usize>,
    pub memory: MemoryLimit,
    /// How long the job is, if that is known. `Auto` starts a GPU only for a job that repays it.
    pub expected_generations: Option<u64>,
    /// A window's device. `Auto` always takes it, so that the cells are drawn from where they lie.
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
}
