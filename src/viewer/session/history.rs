//! What undo, redo and stepping back remember, within a budget of memory.
//!
//! Edits divide a world's life into *epochs*. Within one the cells follow from the rule alone, so any
//! generation can be had again by replaying from an earlier snapshot of that epoch. An edit is kept as
//! the cells that it replaced.

use super::State;
use crate::cells::grid::Grid;
use crate::error::Result;
use crate::space::Rect;
use crate::world::World;
use std::collections::VecDeque;
use std::rc::Rc;
use std::time::{Duration, Instant};

pub(super) const BUDGET: u64 = 512 << 20;
const MAX_CHANGES: usize = 10_000;
/// Snapshots kept only to shorten replays.
const MAX_SHORTCUTS: usize = 24;
/// About the most stepping that going back one generation should have to repeat.
const WORK_BETWEEN_SNAPSHOTS: Duration = Duration::from_millis(300);

pub(super) type Epoch = u64;

/// One thing that can be undone. An edit or a replacement holds the other side of itself, so undoing
/// and redoing it are the same exchange.
pub(super) enum Change {
    Edit(Edit),
    Replacement(Box<State>),
    Run(Run),
}

pub(super) struct Edit {
    /// To be written from last to first.
    pub patches: Vec<Grid>,
    pub epoch: Epoch,
    /// The selection to go to and the one to leave, if the edit moved it.
    pub selections: Option<[Rect; 2]>,
}

#[derive(Clone, Copy)]
pub(super) struct Run {
    pub epoch: Epoch,
    pub from: u64,
    pub to: u64,
}

impl Change {
    pub fn run(&self) -> Option<Run> {
        if let Self::Run(run) = self { Some(*run) } else { None }
    }

    fn memory(&self) -> u64 {
        match self {
            Self::Edit(edit) => {
                edit.patches.iter().map(|patch| (size_of::<Grid>() + size_of_val(patch.words())) as u64).sum()
            }
            Self::Replacement(state) => state.world.memory().held,
            Self::Run(_) => 0,
        }
    }
}

struct Snapshot {
    epoch: Epoch,
    world: Rc<World>,
}

pub(super) struct History {
    pub past: VecDeque<Change>,
    /// The next change to redo is last.
    pub future: Vec<Change>,
    pub budget: u64,
    /// In order of epoch, then generation.
    snapshots: Vec<Snapshot>,
    /// Stepping left to do before another snapshot is worth its cost.
    credit: Duration,
}

impl History {
    pub fn new(budget: u64) -> Self {
        Self {
            past: VecDeque::new(),
            future: Vec::new(),
            budget,
            snapshots: Vec::new(),
            credit: Duration::ZERO,
        }
    }

    pub fn memory(&self) -> u64 {
        let snapshots = self.snapshots.iter().map(|snapshot| snapshot.world.memory().held);
        self.past.iter().chain(&self.future).map(Change::memory).chain(snapshots).sum()
    }

    /// Adds a change that has led to `now`. Returns whether there was room for it.
    pub fn record(&mut self, change: Change, now: &State) -> bool {
        self.future.clear();
        self.past.push_back(change);
        self.trim(now);
        !self.past.is_empty()
    }

    /// As `record`, but `continued` makes the run part of the one before.
    pub fn record_run(&mut self, run: Run, continued: bool, now: &State) -> bool {
        if self.latest(run.epoch, run.from).is_none() {
            *self = Self::new(self.budget);
            return false;
        }
        match self.past.back_mut() {
            Some(Change::Run(last)) if continued && (last.epoch, last.to) == (run.epoch, run.from) => {
                last.to = run.to;
                true
            }
            _ => self.record(Change::Run(run), now),
        }
    }

    /// The last snapshot of `epoch` that is not after `generation`.
    pub fn latest(&self, epoch: Epoch, generation: u64) -> Option<&Rc<World>> {
        let earlier = self.snapshots[..self.place(epoch, generation)].last();
        earlier.filter(|snapshot| snapshot.epoch == epoch).map(|snapshot| &snapshot.world)
    }

    fn place(&self, epoch: Epoch, generation: u64) -> usize {
        self.snapshots.partition_point(|s| (s.epoch, s.world.generation()) <= (epoch, generation))
    }

    /// Notes time spent stepping.
    pub fn worked(&mut self, time: Duration) {
        self.credit = self.credit.saturating_sub(time);
    }

    /// A snapshot is replayed on its own engine, so one from before a change of engine may be far slower
    /// to catch up than the stepping since has been.
    pub fn make_snapshot_due(&mut self) {
        self.credit = Duration::ZERO;
    }

    /// Takes a snapshot if the epoch has none to come back to or one is due, and if there is room.
    pub fn snapshot_if_due(&mut self, now: &State) -> Result<()> {
        let generation = now.world.generation();
        let last = self.latest(now.epoch, generation).map(|world| world.generation());
        let least_memory = now.world.size().map_or(0, |size| size.area().cells() / 8);
        if last.is_some_and(|last| last == generation || !self.credit.is_zero())
            || least_memory > self.budget.into()
        {
            return Ok(());
        }
        let started = Instant::now();
        let snapshot = Snapshot { epoch: now.epoch, world: Rc::new(now.world.fork()?) };
        self.snapshots.insert(self.place(now.epoch, generation), snapshot);
        self.credit = WORK_BETWEEN_SNAPSHOTS.max(started.elapsed() * 30);
        self.trim(now);
        Ok(())
    }

    /// Gives up shortcuts first, and then the changes that are furthest from now.
    pub fn trim(&mut self, now: &State) {
        loop {
            let runs = || self.past.iter().chain(&self.future).filter_map(Change::run);
            self.snapshots.retain(|s| s.epoch == now.epoch || runs().any(|run| run.epoch == s.epoch));
            let over_budget = self.memory() > self.budget;
            let shortcuts: Vec<_> = (1..self.snapshots.len())
                .filter(|&index| self.snapshots[index - 1].epoch == self.snapshots[index].epoch)
                .collect();
            if shortcuts.len() > if over_budget { 0 } else { MAX_SHORTCUTS } {
                let worth = |index: &usize| self.worth(*index, now);
                let least = shortcuts.into_iter().min_by(|a, b| worth(a).total_cmp(&worth(b)));
                self.snapshots.remove(least.expect("there is a shortcut"));
            } else if !over_budget && self.past.len() <= MAX_CHANGES {
                return;
            } else if self.past.pop_front().is_none() {
                if self.future.is_empty() {
                    return self.snapshots.clear();
                }
                self.future.remove(0);
            }
        }
    }

    /// The replay that a shortcut saves, for its distance from now. Dropping the least worthy leaves
    /// them close together near the present and ever sparser further back.
    fn worth(&self, index: usize, now: &State) -> f64 {
        let [before, this] = [index - 1, index].map(|index| self.snapshots[index].world.generation());
        let distance = this.abs_diff(now.world.generation()) as f64 + 1.0;
        if self.snapshots[index].epoch == now.epoch { (this - before) as f64 / distance } else { 0.0 }
    }
}
