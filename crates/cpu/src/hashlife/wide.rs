//! The base case under Larger than Life. A change travels several cells in a generation, so every square sees less
//! far ahead, and the smallest that sees any way at all is stepped by the cpu engine.

use crate::cells::grid::Grid;
use crate::cpu::{CpuEngine, Settings};
use crate::engine::Engine;
use crate::error::Result;
use crate::memory::MemoryLimit;
use crate::rule::Rule;
use crate::simd::InstructionSet;
use crate::space::{Joins, Rect, Surface};

pub(super) struct WideStepper {
    engine: CpuEngine,
    pub digits: usize,
    /// That of the squares which it steps.
    pub level: u32,
    /// A square sees as far ahead as one of this many levels lower does under a range of 1.
    pub lag: u32,
}

impl WideStepper {
    /// `None` for a range of 1.
    pub fn of(rule: &Rule, instructions: InstructionSet, memory: MemoryLimit) -> Result<Option<Self>> {
        /// A smaller square would take the engine no less time.
        const LEAST_LEVEL: u32 = 6;
        if rule.larger_than_life().is_none() {
            return Ok(None);
        }
        let lag = rule.range().next_power_of_two().ilog2();
        // It has to see two generations ahead, for a rule that alternates.
        let level = (lag + 3).max(LEAST_LEVEL);
        let surface = Surface { area: Rect::new(0, 0, 1 << level, 1 << level), joins: Joins::Nowhere };
        let settings =
            Settings { threads: Some(1), instructions, small_tiles: false, skips_settled: false, memory };
        let engine = CpuEngine::new(surface, rule, 0, settings)?;
        Ok(Some(Self { engine, digits: rule.kind_of_states().digits(), level, lag }))
    }

    /// The digits of `middle`, some generations after a square has those of `before`. Only an allocation can fail.
    pub fn advance(
        &mut self,
        before: &[Grid],
        middle: Rect,
        generations: u64,
        odd: bool,
    ) -> Result<Vec<Grid>> {
        self.engine.restart(odd.into(), before)?;
        self.engine.advance(generations, &mut |_| true)?;
        (0..self.digits).map(|place| self.engine.digit(middle, place)).collect()
    }
}
