//! The base case under Larger than Life. A change travels several cells in a generation, so every square sees less
//! far ahead, and the smallest that sees any way at all is stepped by the cpu engine.

use super::node::{Id, Leaf};
use super::store::{Interruption, Store, Work};
use super::survey::Square;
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
    digits: usize,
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
}

impl<L: Leaf> Store<L> {
    /// The middle of a square of `WideStepper::level`, some generations later.
    pub fn advance_wide(&mut self, id: Id, generations: u64, odd: bool) -> Work<Id> {
        let (middle, digits) = self.stepped(id, generations, odd).map_err(|_| Interruption::StoreFull)?;
        self.written_square(middle, &digits)
    }

    /// Only an allocation can fail.
    fn stepped(&mut self, id: Id, generations: u64, odd: bool) -> Result<(Square, Vec<Grid>)> {
        let &WideStepper { digits, level, .. } = self.wide.as_ref().expect("the rule is wide");
        let square = Square { id, level, x: 0, y: 0 };
        let middle = Square { id: Id::EMPTY, level: level - 1, x: 1 << (level - 2), y: 1 << (level - 2) };
        let before = self.painted(square, square.area(), digits)?;
        let engine = &mut self.wide.as_mut().expect("the rule is wide").engine;
        engine.restart(odd.into(), &before)?;
        engine.advance(generations, &mut |_| true)?;
        Ok((middle, (0..digits).map(|place| engine.digit(middle.area(), place)).collect::<Result<_>>()?))
    }
}
