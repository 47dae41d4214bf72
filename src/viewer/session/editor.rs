//! Carries out the commands on cells, and records what they change.

use super::clip::Clip;
use super::command::{Editing, Event, Outbox};
use super::current::CurrentWorld;
use super::edit::Edit;
use super::fill::{self, Mirrors};
use super::floating::FloatingCells;
use super::history::{Change, History};
use super::marks;
use super::pen::{self, Pen};
use super::region::{self, Blend, Cell};
use super::selection;
use super::state::Credit;
use crate::analysis::same_state;
use crate::cells::pattern::Notes;
use crate::error::Result;
use crate::jobs::Observer;
use crate::space::Rect;
use crate::world::World;
use std::sync::Arc;

/// What lasts from one edit to the next.
pub(super) struct Tools {
    /// The stroke that is being drawn.
    pub pen: Option<Pen>,
    /// For the next soup and for random fills: that of the last one, or what suits a rule chosen since.
    pub density: f64,
    pub mirrors: Mirrors,
}

/// What one command works with.
pub(super) struct Editor<'a> {
    pub tools: &'a mut Tools,
    pub current: &'a mut CurrentWorld,
    pub history: &'a mut History,
    pub outbox: &'a mut Outbox,
}

impl Editor<'_> {
    pub fn apply(&mut self, editing: Editing, observer: &mut dyn Observer) -> Result<()> {
        match editing {
            Editing::PenDown(cell, state, figure) => {
                self.tools.pen = Pen::over(self.current, cell, state, figure)?;
                self.move_pen(cell)?;
            }
            Editing::PenTo(cell) => self.move_pen(cell)?,
            Editing::PenUp => self.lift_pen(),
            Editing::PenCancel => {
                self.tools.pen.take().map_or(Ok(()), |pen| pen.lift().exchange_cells(self.current))?;
            }
            Editing::Flood(cell, state, selection) => {
                self.edit(|current| pen::flood(current, cell, state, selection))?;
            }
            Editing::Mark(area) => self.edit(|current| marks::mark(current, area))?,
            Editing::ClearTrails(area) => self.edit(|current| marks::clear_trails(current, area))?,
            Editing::Copy(area) => self.copy(area, observer)?,
            Editing::Cut(area) => self.copy(area, observer).and_then(|()| self.erase(area))?,
            Editing::Erase(area) => self.erase(area)?,
            Editing::EraseOutside(area) => self.rebuild(|current| selection::only(current, area))?,
            Editing::Fill(area, how) => self.fill(area, how, observer)?,
            Editing::Turn(area, turn) => self.carry(area, turn.area(area), |cells| cells.turned(turn))?,
            Editing::Shift(area, (dx, dy)) => {
                let target = area.moved(dx, dy);
                self.carry(area, target, |cells| cells.moved_to((target.x, target.y)))?;
            }
            Editing::AdvanceInside(area) => {
                self.edit(|current| selection::advance_inside(current, area, observer))?;
            }
            Editing::AdvanceOutside(area) => {
                self.rebuild(|current| selection::advance_outside(current, area, observer))?;
            }
            Editing::Rewind(area) => self.edit(|current| selection::rewind(current, area, observer))?,
            Editing::Paste(cells, corner, blend, notes) => self.paste(&cells, corner, blend, notes)?,
            Editing::PickUp(source) => self.float(|world, warnings| {
                FloatingCells::pick_up(source, world, warnings, observer)
                    .map_err(|error| error.at("cannot paste"))
            })?,
            Editing::Handle(held, handling) => {
                self.float(|world, warnings| held.handled(handling, world, warnings, observer))?;
            }
            Editing::Lift(area) => {
                let cells = selection::lift(self.current, area, self.history.carried_to(area))?.cells;
                self.outbox.push(Event::Lifted(Arc::new(FloatingCells::lifted(cells)?)));
            }
            Editing::SelectAll => {
                let world = self.current.world();
                let grid = world.size().map(|size| size.area());
                self.outbox.push(Event::Selected(world.bounding_box()?.or(grid)));
            }
            Editing::Shrink(area) => {
                let live = selection::live_part(self.current, area)?.area();
                self.outbox.push(Event::Selected(Some(live)));
            }
        }
        Ok(())
    }

    pub fn lift_pen(&mut self) {
        if let Some(pen) = self.tools.pen.take() {
            self.record(pen.lift());
        }
    }

    fn move_pen(&mut self, to: Cell) -> Result<()> {
        let Some(pen) = &mut self.tools.pen else { return Ok(()) };
        pen.draw_to(self.current, to).inspect_err(|_| self.lift_pen())
    }

    fn edit(&mut self, make: impl FnOnce(&mut CurrentWorld) -> Result<Edit>) -> Result<()> {
        make(self.current).map(|edit| self.record(edit))
    }

    fn record(&mut self, edit: Edit) {
        if !edit.is_empty() {
            // A selection that is moved has gone ahead of its cells, but any other has to be told.
            if let Some([_, now]) = edit.selections.filter(|_| edit.carried.is_none()) {
                self.outbox.push(Event::Selected(Some(now)));
            }
            self.history.record(Change::Edit(edit), self.current.state(), self.outbox);
        }
    }

    /// An edit that makes the whole world anew.
    fn rebuild(&mut self, make: impl FnOnce(&mut CurrentWorld) -> Result<World>) -> Result<()> {
        let world = make(self.current)?;
        if same_state(&world, self.current.world())? {
            return Ok(());
        }
        let mut state = self.current.successor(world);
        self.current.swap(&mut state, self.outbox);
        self.history.record(Change::Replacement(Box::new(state)), self.current.state(), self.outbox);
        Ok(())
    }

    fn float(&mut self, take: impl FnOnce(&World, &mut Vec<String>) -> Result<FloatingCells>) -> Result<()> {
        let mut warnings = Vec::new();
        let held = take(self.current.world(), &mut warnings)?;
        self.outbox.warn_of_each(&warnings);
        self.outbox.push(Event::PickedUp(Arc::new(held)));
        Ok(())
    }

    fn carry(&mut self, from: Rect, to: Rect, moved: impl FnOnce(Clip) -> Result<Clip>) -> Result<()> {
        region::check_move(self.current.world().surface(), from, to)?;
        let lifted = selection::lift(self.current, from, self.history.carried_to(from))?;
        self.edit(|current| selection::carry(current, &lifted, moved(lifted.cells.clone())?))
    }

    /// An empty world takes on the `notes`, unless the user has given it some.
    fn paste(&mut self, cells: &Clip, (x, y): Cell, blend: Blend, notes: Option<Arc<Notes>>) -> Result<()> {
        let was_empty = notes.is_some() && self.current.extent()?.population == 0;
        let mut edit = selection::paste(self.current, cells, (x, y), blend)?;
        let state = self.current.state();
        let has_its_own = state.origin.credit == Credit::Confirmed && *state.origin.notes != Notes::default();
        if let Some(notes) = notes.filter(|_| was_empty && !has_its_own && !edit.is_empty()) {
            edit.origin = Some(Box::new(state.origin.clone()));
            let credit = Credit::OfEdition(state.edition());
            self.current.set_notes(notes, credit, Some(Rect { x, y, ..cells.area() }));
        }
        self.record(edit);
        Ok(())
    }

    fn copy(&mut self, area: Rect, observer: &mut dyn Observer) -> Result<()> {
        let (text, population) = selection::copy(self.current, area, None, observer)?;
        self.outbox.push(Event::Copied(text, population));
        Ok(())
    }

    fn erase(&mut self, area: Rect) -> Result<()> {
        if selection::is_all_of_a_vast_world(self.current, area)? {
            self.rebuild(|current| current.world().emptied())
        } else {
            self.edit(|current| selection::erase(current, area))
        }
    }

    fn fill(&mut self, area: Rect, how: Option<(f64, Mirrors)>, observer: &mut dyn Observer) -> Result<()> {
        region::check(self.current.world().surface(), area)?;
        let (density, mirrors) = how.unwrap_or((self.tools.density, self.tools.mirrors));
        let states = self.current.world().rule().states_in_a_soup();
        let soup = Clip::Packed(fill::soup(area, density, states, mirrors, observer)?);
        self.tools.density = density;
        self.tools.mirrors = mirrors;
        self.edit(|current| selection::paste(current, &soup, (area.x, area.y), Blend::Copy))
    }
}
