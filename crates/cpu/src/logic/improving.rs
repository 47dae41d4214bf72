//! A two-state rule's program: a draft at once, and a better one when that has been found.
//!
//! Finding a small circuit takes from a few milliseconds to a tenth of a second, which is longer than many jobs do.
//! So it begins only once the draft has been in use for a while, and on a thread of its own.

use super::program::Program;
use crate::rule::Table;
use crate::rule::circuit::{self, StraightLine};
use crate::simd::InstructionSet;
use crate::space::Orientation;
use parking_lot::Mutex;
use std::collections::VecDeque;
use std::sync::{Arc, OnceLock};
use std::time::Duration;
use web_time::Instant;

const DELAY: Duration = Duration::from_millis(2);

/// A run starts many engines, and a sweep very many.
static LATEST: Mutex<VecDeque<Arc<Improving>>> = Mutex::new(VecDeque::new());
const KEPT: usize = 64;

/// While a thread is at work, when to give up on it. A forked process inherits this, but not the thread.
static BUSY_UNTIL: Mutex<Option<Instant>> = Mutex::new(None);
const LONGEST_SEARCH: Duration = Duration::from_secs(1);

pub(crate) struct Improving {
    table: Table,
    instructions: InstructionSet,
    made: Instant,
    pub draft: Program,
    best: OnceLock<Program>,
}

impl Improving {
    /// For runs that go along the rows of a block.
    pub fn of(table: Table, instructions: InstructionSet) -> Arc<Self> {
        let is_the_same =
            |known: &&Arc<Self>| known.table == table && known.instructions.name() == instructions.name();
        if let Some(known) = LATEST.lock().iter().find(is_the_same) {
            return known.clone();
        }
        let draft = Program::new(StraightLine::draft(table), mirrors(table), instructions);
        let new = Arc::new(Self { table, instructions, made: Instant::now(), draft, best: OnceLock::new() });
        let mut latest = LATEST.lock();
        latest.truncate(KEPT - 1);
        latest.push_front(new.clone());
        new
    }

    #[inline(always)]
    pub fn program(self: &Arc<Self>) -> &Program {
        self.best.get().unwrap_or_else(|| self.meanwhile())
    }

    #[cold]
    fn meanwhile(self: &Arc<Self>) -> &Program {
        let now = Instant::now();
        if now > self.made + DELAY
            && let Some(mut busy_until) = BUSY_UNTIL.try_lock()
            && busy_until.is_none_or(|end| now > end)
        {
            *busy_until = Some(now + LONGEST_SEARCH);
            drop(busy_until);
            let finish = |program: &Self| {
                program.finish();
                *BUSY_UNTIL.lock() = None;
            };
            let program = self.clone();
            // A browser has no threads to give.
            if std::thread::Builder::new().spawn(move || finish(&program)).is_err() {
                finish(self);
            }
        }
        &self.draft
    }

    fn finish(&self) {
        let Self { table, instructions, .. } = *self;
        if self.best.get().is_some() {
            return;
        }
        let netlist = circuit::netlist(table);
        let ternary = Program::compiled(StraightLine::of_two_states(netlist.ternary_steps()), instructions);
        let binary =
            || Program::new(StraightLine::of_few_binary_gates(table, &netlist), mirrors(table), instructions);
        // It is made first, so that no other thread, nor a forked process, ever waits for it.
        let _ = self.best.set(ternary.unwrap_or_else(binary));
    }
}

fn mirrors(table: Table) -> bool {
    table.oriented(Orientation { mirrors_x: true, ..Orientation::UNCHANGED }) == table
}

/// Gives every rule in use its best program now, as a benchmark needs.
pub fn finish_programs() {
    let latest = LATEST.lock().clone();
    latest.iter().for_each(|program| program.finish());
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::cells::first_difference;
    use crate::cpu::{CpuEngine, Settings};
    use crate::engine::{Edit, Engine};
    use crate::memory::MemoryLimit;
    use crate::reference::Reference;
    use crate::rule::Rule;
    use crate::space::{Size, Surface};
    use crate::testing::{any_rule, jumble, seeded};
    use proptest::prelude::*;

    proptest! {
        #![proptest_config(seeded(30))]

        #[test]
        fn the_best_program_agrees_with_the_reference(
            rule in prop_oneof![4 => any_rule(), 1 => Just("B/S012345678".parse::<Rule>().unwrap())],
        ) {
            let (surface, memory) = (Surface::torus(Size::new(70, 40)?), MemoryLimit(None));
            prop_assume!(rule.check_surface(surface).is_ok());
            let cells = jumble(surface.area, 2);
            let mut reference = Reference::new(surface, &rule, 0, memory)?;
            reference.edit(Edit::Write(&cells))?;
            reference.advance(3, &mut |_| true)?;
            for instructions in InstructionSet::available() {
                rule.phases().into_iter().for_each(|table| Improving::of(table, instructions).finish());
                let settings = Settings { threads: Some(1), instructions, small_tiles: false, skips_settled: false, memory };
                let mut fast = CpuEngine::new(surface, &rule, 0, settings)?;
                fast.edit(Edit::Write(&cells))?;
                fast.advance(3, &mut |_| true)?;
                prop_assert_eq!(first_difference(&fast, &reference)?, None, "on {:?}", instructions);
            }
        }
    }
}
