//! The world on show. Every change to it is made here, so its extent and its picture are never stale.
//!
//! The choice of engine has one home: the options of this world. A world that takes its place, such as one
//! from the history, is first moved to that engine.

use super::command::{Outbox, Severity};
use super::state::{Credit, Epoch, Origin, State, can_run, run_on};
use crate::cells::grid::Grid;
use crate::cells::pattern::Notes;
use crate::cells::pending::Pending;
use crate::cells::{CellSource, Extent};
use crate::engine::{EngineKind, EngineOptions};
use crate::error::Result;
use crate::jobs::Observer;
use crate::render::device::Damage;
use crate::space::Rect;
use crate::world::World;
use std::collections::VecDeque;
use std::rc::Rc;
use std::sync::Arc;

pub(super) struct CurrentWorld {
    state: State,
    last_epoch: Epoch,
    extent: Option<Extent>,
    /// Counts of this run of generations, oldest first: the last that has arrived, and those on their way.
    last_count: Option<(u64, Extent)>,
    counts_asked: VecDeque<(u64, Pending<Extent>)>,
    damage: Damage,
}

impl CurrentWorld {
    pub fn new(state: State) -> Self {
        Self {
            last_epoch: state.epoch,
            state,
            extent: None,
            last_count: None,
            counts_asked: VecDeque::new(),
            damage: Damage::Replaced,
        }
    }

    /// A world that is not on show, to be worked on in the same ways.
    pub fn apart(world: World) -> Self {
        Self::new(State { world, epoch: 0, origin: Origin::default() })
    }

    pub fn into_world(self) -> World {
        self.state.world
    }

    pub fn state(&self) -> &State {
        &self.state
    }

    pub fn world(&self) -> &World {
        &self.state.world
    }

    /// What the user asked for, which may be `auto`.
    pub fn chosen_engine(&self) -> EngineKind {
        self.world().options().kind
    }

    /// Counts the cells, if they have changed since they were last counted.
    pub fn extent(&mut self) -> Result<Extent> {
        let extent = self.extent.map_or_else(|| self.world().cells().extent(), Ok)?;
        self.counts_asked.clear();
        self.last_count = Some((self.world().generation(), extent));
        Ok(*self.extent.insert(extent))
    }

    /// The latest extent that can be had without waiting for a device, and its generation.
    pub fn recent_extent(&mut self) -> Result<(u64, Extent)> {
        let now = self.world().generation();
        let Some(mut latest) = self.last_count.filter(|_| self.extent.is_none()) else {
            return Ok((now, self.extent()?));
        };
        if self.counts_asked.back().is_none_or(|(generation, _)| *generation < now) {
            self.counts_asked.push_back((now, self.world().cells().ask_extent()?));
        }
        while let Some((generation, mut count)) = self.counts_asked.pop_front() {
            if !count.is_ready()? {
                self.counts_asked.push_front((generation, count));
                break;
            }
            latest = (generation, count.collect()?);
        }
        self.last_count = Some(latest);
        self.extent = (latest.0 == now).then_some(latest.1);
        Ok(latest)
    }

    pub fn origin_mut(&mut self) -> &mut Origin {
        &mut self.state.origin
    }

    /// As `Origin::set_notes`.
    pub fn set_notes(&mut self, notes: Arc<Notes>, credit: Credit, frame: Option<Rect>) {
        self.state.world.set_notes(&notes);
        self.state.origin.set_notes(notes, credit, frame);
    }

    /// For undoing a paste that brought notes, or redoing it.
    pub fn swap_origin(&mut self, other: &mut Origin) {
        other.keep_up_with(&self.state.origin);
        std::mem::swap(&mut self.state.origin, other);
        self.state.world.set_notes(&self.state.origin.notes);
    }

    /// For a jump, after which the next picture must keep no trail of the last.
    pub fn forget_picture(&mut self) {
        self.damage = Damage::Replaced;
    }

    pub fn take_damage(&mut self) -> Damage {
        std::mem::take(&mut self.damage)
    }

    /// An epoch that no state has had.
    pub fn new_epoch(&mut self) -> Epoch {
        self.last_epoch += 1;
        self.last_epoch
    }

    /// Returns the epoch that it was in.
    pub fn enter_epoch(&mut self, epoch: Epoch) -> Epoch {
        std::mem::replace(&mut self.state.epoch, epoch)
    }

    /// A state for a world that was made from this one, by something other than the rule.
    pub fn successor(&mut self, world: World) -> State {
        State { world, epoch: self.new_epoch(), origin: self.state.origin.clone() }
    }

    /// If this is the first generation, keeps a snapshot of it for Reset, which could not repeat the edits.
    pub fn keep_start(&mut self, snapshot: Option<&Rc<World>>) {
        let State { world, epoch, origin } = &mut self.state;
        if world.generation() == origin.generation {
            let edited = snapshot.filter(|_| *epoch != origin.epoch);
            origin.edited_start = edited.map(|snapshot| (*epoch, snapshot.clone()));
        }
    }

    /// As `World::advance_while`.
    pub fn advance_while(&mut self, generations: u64, watch: impl FnMut(u64) -> bool) -> Result<()> {
        let from = self.world().generation();
        let outcome = self.state.world.advance_while(generations, watch);
        if self.world().generation() > from {
            self.extent = None;
            self.damage.add(&Damage::Advanced);
        }
        outcome
    }

    /// For a world that is apart, and so may be left part of the way.
    pub fn step_by(&mut self, generations: u64, observer: &mut dyn Observer) -> Result<()> {
        self.forget_cells();
        run_on(&mut self.state.world, generations, observer)
    }

    pub fn overwrite_all(&mut self, cells: &dyn CellSource) -> Result<()> {
        self.state.world = self.world().holding(cells, self.world().generation())?;
        self.forget_cells();
        Ok(())
    }

    /// Writes `after` over `before`, which lies on the grid, without looking at any other cells.
    pub fn overwrite(&mut self, before: &Grid, after: &Grid) -> Result<()> {
        let extent = self.extent.take();
        self.last_count = None;
        self.state.world.write_stored(after).inspect_err(|_| self.forget_cells())?;
        self.damage.add(&Damage::Edited(vec![after.area()]));
        // With an endless side the box frames the minimap, so there it is found again exactly.
        if let Some(extent) = extent.filter(|_| self.world().size().is_some()) {
            self.extent = Some(Extent {
                population: extent.population + after.population()? - before.population()?,
                bounding_box: Some(extent.bounding_box.map_or(after.area(), |live| live.union(after.area()))),
            });
        }
        Ok(())
    }

    pub fn set_engine(&mut self, kind: EngineKind) -> Result<()> {
        let options = EngineOptions { kind, ..self.world().options().clone() };
        self.state.world = self.world().converted(&self.world().rule(), options)?;
        self.forget_cells();
        Ok(())
    }

    /// Changes places with another state.
    pub fn swap(&mut self, other: &mut State, outbox: &mut Outbox) {
        other.origin.keep_up_with(&self.state.origin);
        std::mem::swap(&mut self.state, other);
        self.settle_on(other.world.options().kind, outbox);
    }

    /// Goes to another generation of this epoch.
    pub fn jump_to(&mut self, world: World, outbox: &mut Outbox) {
        let earlier = std::mem::replace(&mut self.state.world, world);
        self.settle_on(earlier.options().kind, outbox);
    }

    /// Moves a world that has just arrived to the chosen engine, or says why the choice has changed.
    fn settle_on(&mut self, chosen: EngineKind, outbox: &mut Outbox) {
        self.forget_cells();
        self.state.world.set_notes(&self.state.origin.notes);
        let own = self.chosen_engine();
        if own != chosen
            && let Err(error) = self.set_engine(chosen)
        {
            let is_able = can_run(chosen, self.world().surface(), &self.world().rule());
            let reason =
                if is_able { error.to_string() } else { "it cannot run this rule on this grid".to_owned() };
            outbox.notify(
                Severity::Warning,
                format_args!("the engine is now {own}, and not {chosen}: {reason}"),
            );
        }
    }

    fn forget_cells(&mut self) {
        self.last_count = None;
        self.extent = None;
        self.damage = Damage::Replaced;
    }
}
