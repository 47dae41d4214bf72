//! A two-state rule's program: a draft at once, and a better one when that has been found.
//!
//! Finding a small circuit takes from a few milliseconds to a tenth of a second, which is longer than many jobs do.
//! So it begins only once the draft has been in use for a while, and on a thread of its own.

use super::program::Program;
use crate::platform::{self, IS_BROWSER};
use crate::rule::Table;
use crate::rule::circuit::{self, StraightLine};
use crate::simd::InstructionSet;
use crate::space::Orientation;
use parking_lot::Mutex;
use std::collections::VecDeque;
use std::sync::atomic::{AtomicU32, Ordering::Relaxed};
use std::sync::{Arc, OnceLock};
use std::time::Duration;
use web_time::Instant;

const DELAY: Duration = Duration::from_millis(2);

/// A run starts many engines, and a sweep very many.
static LATEST: Mutex<VecDeque<Arc<Improving>>> = Mutex::new(VecDeque::new());
const KEPT: usize = 64;

/// The process that has a thread at work, or 0. A forked one inherits this, but not the thread.
static BUSY_PROCESS: AtomicU32 = AtomicU32::new(0);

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
        let process = if IS_BROWSER { 1 } else { std::process::id() };
        let is_due = BUSY_PROCESS.load(Relaxed) != process && self.made.elapsed() > DELAY;
        if is_due && BUSY_PROCESS.swap(process, Relaxed) != process {
            let finish = |program: &Self| {
                program.finish();
                BUSY_PROCESS.store(0, Relaxed);
            };
            let program = self.clone();
            if platform::spawn("circuit", move || finish(&program)).is_err() {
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
