//! Which engine to use, and what it may take from the machine.

use super::EngineKind;
use crate::memory::MemoryLimit;

#[derive(Clone, Default)]
pub(crate) struct EngineOptions {
    pub kind: EngineKind,
    /// Part of the name of the adapter to use.
    pub adapter: Option<String>,
    /// `None` is every core.
    pub threads: Option<usize>,
    pub memory: MemoryLimit,
    /// How long the job is, if that is known. `Auto` starts a GPU only for a job that repays it.
    pub expected_generations: Option<u64>,
}
