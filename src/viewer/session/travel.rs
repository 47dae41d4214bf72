//! Moving through time: forwards by the rule, backwards by the history.

use super::history::{Change, Epoch, Run};
use super::{Damage, Progress, Session, Severity, Speed};
use crate::error::{Error, Result};
use crate::units::with_commas;
use std::time::{Duration, Instant};

impl Session {
    /// When `tick` next has work to do.
    pub fn due(&self) -> Option<Instant> {
        match self.journey {
            _ if self.pen.is_some() => None,
            Some(_) => Some(Instant::now()),
            None => self.running.then_some(self.pace.due),
        }
    }

    /// Advances by a step or for about `slice`, whichever ends first, unless it is `interrupted`.
    pub fn tick(&mut self, slice: Duration, interrupted: &dyn Fn() -> bool) {
        if let Err(error) = self.advance(slice, interrupted) {
            self.stop();
            self.report(&error);
        }
    }

    fn advance(&mut self, slice: Duration, interrupted: &dyn Fn() -> bool) -> Result<()> {
        let from = self.world().generation();
        let count = self.journey.as_ref().map_or(self.pace.step(), |journey| journey.end - from);
        self.prepare_to_return();
        let started = Instant::now();
        // HashLife shows nothing until a step is done, so time alone never cuts one short.
        let outcome = self.state.world.advance_while(count, |reached| {
            !interrupted() && (reached == from || started.elapsed() < slice * 5 / 4)
        });
        self.history.worked(started.elapsed());
        let to = self.world().generation();
        if to > from {
            self.pace.stepped(self.world().surface(), started, to - from, slice);
            self.pace.reached(to);
            self.census = None;
            self.damage.add(&Damage::Advanced);
            let continued = std::mem::replace(&mut self.run_is_open, true);
            if !self.history.record_run(Run { epoch: self.state.epoch, from, to }, continued, &self.state) {
                self.warn_of_budget();
            }
        }
        if self.journey.as_ref().is_some_and(|journey| journey.end == to) {
            self.stop();
        }
        outcome
    }

    /// Keeps what undo and reset will need to come back to this generation.
    fn prepare_to_return(&mut self) {
        if let Err(error) = self.history.snapshot_if_due(&self.state)
            && !std::mem::replace(&mut self.warned_of_budget, true)
        {
            self.notify(Severity::Warning, error.at("no snapshot was kept for undo"));
        }
        let (epoch, generation) = (self.state.epoch, self.world().generation());
        let origin = &mut self.state.origin;
        if generation == origin.generation {
            let snapshot = self.history.latest(epoch, generation).filter(|_| epoch != origin.epoch);
            origin.edited_start = snapshot.map(|world| (epoch, world.clone()));
        }
    }

    /// Whether it is on its way to a generation that was asked for.
    pub fn is_stepping(&self) -> bool {
        self.journey.is_some()
    }

    pub(super) fn is_moving(&self) -> bool {
        self.running || self.journey.is_some()
    }

    pub(super) fn run(&mut self) {
        self.running = true;
        self.pace.restart();
    }

    pub(super) fn stop(&mut self) {
        (self.running, self.journey, self.run_is_open) = (false, None, false);
        self.pace.restart();
    }

    pub(super) fn set_speed(&mut self, speed: Speed) {
        self.pace.speed = speed;
        self.pace.restart();
    }

    /// As in Golly, asking a running world for a step stops it.
    pub(super) fn step(&mut self, generations: u64) -> Result<()> {
        if self.running {
            self.stop();
            return Ok(());
        }
        let now = self.world().generation();
        let journey = self.journey.clone().unwrap_or(now..now);
        let end = self.world().generation_after(generations.saturating_add(journey.end - now))?;
        self.journey = Some(journey.start..end);
        Ok(())
    }

    pub(super) fn step_back(&mut self, progress: Progress) -> Result<()> {
        self.stop();
        match self.world().generation() {
            now if now > self.state.origin.generation => self.go_to(now - 1, progress),
            _ => Ok(()),
        }
    }

    /// Going back undoes any edits made since `target`, and leaves them to be redone.
    pub(super) fn go_to(&mut self, target: u64, progress: Progress) -> Result<()> {
        self.stop();
        let now = self.world().generation();
        if target >= now {
            self.journey = (target > now).then_some(now..target);
            return Ok(());
        }
        let runs = self.history.past.iter().filter_map(Change::run);
        let earliest = runs.map(|run| run.from).fold(now, u64::min).max(self.state.origin.generation);
        if target < earliest {
            let earliest = with_commas(earliest);
            return Err(Error::input(format_args!("the history goes back only to generation {earliest}")));
        }
        let epoch = self.state.epoch;
        while self.world().generation() > target && !self.history.past.is_empty() {
            let runs = self.history.past.iter().rev().map_while(Change::run);
            match runs.last() {
                Some(first) if !self.rewind(first.from.max(target), progress)? => break,
                Some(_) => {}
                None => self.undo(progress)?,
            }
        }
        if self.state.epoch != epoch {
            self.notify(Severity::Warning, "going back has undone later edits: Redo restores them");
        }
        Ok(())
    }

    pub(super) fn undo(&mut self, progress: Progress) -> Result<()> {
        self.stop();
        if let Some(run) = self.history.past.back().and_then(Change::run) {
            self.rewind(run.from, progress)?;
        } else if let Some(change) = self.history.past.pop_back() {
            let change = self.reverse(change)?;
            self.history.future.push(change);
        }
        self.history.trim(&self.state);
        Ok(())
    }

    pub(super) fn redo(&mut self, progress: Progress) -> Result<()> {
        self.stop();
        if let Some(run) = self.history.future.last().and_then(Change::run)
            && !self.replay(run.epoch, run.to, progress)?
        {
            return Ok(());
        }
        if let Some(change) = self.history.future.pop() {
            let change = self.reverse(change)?;
            self.history.past.push_back(change);
        }
        self.history.trim(&self.state);
        Ok(())
    }

    /// Exchanges the present with the other side of an edit or a replacement.
    fn reverse(&mut self, mut change: Change) -> Result<Change> {
        let outcome = match &mut change {
            Change::Edit(edit) => self.exchange(edit),
            Change::Replacement(other) => self.swap(other),
            Change::Run(_) => Ok(()),
        };
        if outcome.is_err() {
            // The rest of the history describes cells that are no longer there.
            self.history.past.clear();
            self.history.future.clear();
            self.state.epoch = self.new_epoch();
        }
        outcome.map(|()| change)
    }

    /// Goes back to a generation of this epoch, leaving the runs since to be redone.
    fn rewind(&mut self, target: u64, progress: Progress) -> Result<bool> {
        if !self.replay(self.state.epoch, target, progress)? {
            return Ok(false);
        }
        while let Some(run) = self.history.past.back().and_then(Change::run).filter(|run| run.to > target) {
            self.history.past.pop_back();
            self.history.future.push(Change::Run(Run { from: run.from.max(target), ..run }));
            if run.from < target {
                self.history.past.push_back(Change::Run(Run { to: target, ..run }));
            }
        }
        Ok(true)
    }

    /// Makes a generation again from a snapshot. Returns false, with nothing changed, if cancelled.
    fn replay(&mut self, epoch: Epoch, target: u64, progress: Progress) -> Result<bool> {
        let snapshot = self.history.latest(epoch, target);
        let mut world =
            snapshot.ok_or_else(|| Error::memory("the snapshot to go back to was not kept"))?.fork()?;
        let (from, started) = (world.generation(), Instant::now());
        let count = target - from;
        world.advance_while(count, |reached| progress((reached - from) as f32 / count as f32))?;
        if world.generation() < target {
            return Ok(false);
        }
        self.history.worked(started.elapsed());
        self.state.world = world;
        self.keep_chosen_engine();
        self.forget_cells();
        Ok(true)
    }
}
