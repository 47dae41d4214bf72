//! What undo, redo and stepping back remember, within a budget of memory.
//!
//! Within an epoch the cells follow from the rule alone, so any generation can be had again by replaying
//! from an earlier snapshot of that epoch. An edit is kept as the cells that it replaced.

use super::command::{Outbox, Severity};
use super::edit::{Carried, Edit};
use super::state::{Epoch, State};
use crate::error::Result;
use crate::space::Rect;
use crate::units::format_bytes;
use crate::world::World;
use std::collections::VecDeque;
use std::fmt::Display;
use std::rc::Rc;
use std::time::Duration;
use web_time::Instant;

pub(super) const BUDGET: u64 = 512 << 20;
const MAX_CHANGES: usize = 10_000;
/// Snapshots kept only to shorten replays.
const MAX_SHORTCUTS: usize = 24;
/// About the most stepping that going back one generation should have to repeat.
const WORK_BETWEEN_SNAPSHOTS: Duration = Duration::from_millis(300);

/// One thing that can be undone. An edit or a replacement holds the other side of itself, so undoing
/// and redoing it are the same exchange.
pub(super) enum Change {
    Edit(Edit),
    Replacement(Box<State>),
    Run(Generations),
}

/// The generations that one run covered.
#[derive(Clone, Copy)]
pub(super) struct Generations {
    pub epoch: Epoch,
    pub from: u64,
    pub to: u64,
}

impl Change {
    pub fn run(&self) -> Option<Generations> {
        if let Self::Run(run) = self { Some(*run) } else { None }
    }

    fn memory(&self) -> u64 {
        match self {
            Self::Edit(edit) => edit.memory(),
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
    /// Whether more generations belong to the last run, and are undone with it.
    run_is_open: bool,
    /// Lack of room is reported only once.
    has_warned: bool,
}

impl History {
    pub fn new(budget: u64) -> Self {
        Self {
            past: VecDeque::new(),
            future: Vec::new(),
            budget,
            snapshots: Vec::new(),
            credit: Duration::ZERO,
            run_is_open: false,
            has_warned: false,
        }
    }

    pub fn memory(&self) -> u64 {
        let snapshots = self.snapshots.iter().map(|snapshot| snapshot.world.memory().held);
        self.past.iter().chain(&self.future).map(Change::memory).chain(snapshots).sum()
    }

    /// Adds a change that has led to `now`.
    pub fn record(&mut self, change: Change, now: &State, outbox: &mut Outbox) {
        self.run_is_open = change.run().is_some();
        self.future.clear();
        self.past.push_back(change);
        self.trim(now);
        if self.past.is_empty() {
            self.warn_of_budget(outbox);
        }
    }

    /// Adds the generations that have led to `now`.
    pub fn record_run(&mut self, from: u64, now: &State, outbox: &mut Outbox) {
        let run = Generations { epoch: now.epoch, from, to: now.world.generation() };
        if run.to == from {
            return;
        }
        if self.latest(run.epoch, from).is_none() {
            *self = Self { has_warned: self.has_warned, ..Self::new(self.budget) };
            return self.warn_of_budget(outbox);
        }
        match self.past.back_mut() {
            Some(Change::Run(last)) if self.run_is_open && last.epoch == run.epoch && last.to == from => {
                last.to = run.to;
            }
            _ => self.record(Change::Run(run), now, outbox),
        }
    }

    /// The cells that the last change brought to `area`, if that is what it did.
    pub fn carried_to(&self, area: Rect) -> Option<&Carried> {
        let Some(Change::Edit(last)) = self.past.back() else { return None };
        last.carried.as_deref().filter(|carried| carried.cells.area() == area)
    }

    /// Makes any further generations a change of their own.
    pub fn close_run(&mut self) {
        self.run_is_open = false;
    }

    /// Keeps what undo will need to come back to `now`, and returns the snapshot that it would start from.
    pub fn prepare_to_run(&mut self, now: &State, outbox: &mut Outbox) -> Option<&Rc<World>> {
        if let Err(error) = self.snapshot_if_due(now) {
            self.warn_once(error.at("no snapshot was kept for undo"), outbox);
        }
        self.latest(now.epoch, now.world.generation())
    }

    fn warn_of_budget(&mut self, outbox: &mut Outbox) {
        let budget = format_bytes(self.budget.into());
        self.warn_once(format_args!("this is too large to undo: the history holds {budget}"), outbox);
    }

    fn warn_once(&mut self, text: impl Display, outbox: &mut Outbox) {
        if !std::mem::replace(&mut self.has_warned, true) {
            outbox.notify(Severity::Warning, text);
        }
    }

    /// The last snapshot of `epoch` that is not after `generation`.
    pub fn latest(&self, epoch: Epoch, generation: u64) -> Option<&Rc<World>> {
        let earlier = self.snapshots[..self.place(epoch, generation)].last();
        earlier.filter(|snapshot| snapshot.epoch == epoch).map(|snapshot| &snapshot.world)
    }

    pub fn earliest(&self, epoch: Epoch) -> Option<&Rc<World>> {
        self.snapshots.iter().find(|snapshot| snapshot.epoch == epoch).map(|snapshot| &snapshot.world)
    }

    /// The first that can be gone back to without undoing an edit.
    pub fn first_generation(&self, now: &State) -> u64 {
        let runs = self.past.iter().rev().map_while(Change::run);
        runs.last().map_or(now.world.generation(), |first| first.from).max(now.origin.generation)
    }

    fn place(&self, epoch: Epoch, generation: u64) -> usize {
        self.snapshots.partition_point(|kept| (kept.epoch, kept.world.generation()) <= (epoch, generation))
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
    fn snapshot_if_due(&mut self, now: &State) -> Result<()> {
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
            self.snapshots
                .retain(|kept| kept.epoch == now.epoch || runs().any(|run| run.epoch == kept.epoch));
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
