//! A world that is being watched and edited. Nothing here knows of windows, pixels or threads:
//! [`Command`]s go in, and [`Event`]s and a [`Status`] come out.

mod command;
mod editing;
mod history;
mod pace;
pub(super) mod region;
#[cfg(test)]
mod tests;
mod travel;
mod worlds;

pub(super) use command::{Command, Departure, Event, Severity, Status};
pub(crate) use pace::Speed;
pub(super) use region::{Cell, Turn};
pub(crate) use worlds::{fresh_seed, percentage};

use super::Launch;
use crate::cells::Census;
use crate::engine::EngineOptions;
use crate::error::{Error, Result};
use crate::render::device::Damage;
use crate::units::format_bytes;
use crate::world::{World, WorldBuilder};
use editing::Pen;
use history::{Change, Epoch, History};
use pace::Pace;
use std::collections::{HashMap, VecDeque};
use std::fmt::Display;
use std::ops::Range;
use std::path::PathBuf;
use std::rc::Rc;

const POPULATIONS_KEPT: usize = 400;

/// Told the share of a long job that is done, and answers whether to go on.
pub(super) type Progress<'a> = &'a dyn Fn(f32) -> bool;

/// All that undo puts back.
struct State {
    world: World,
    epoch: Epoch,
    origin: Origin,
}

/// Where a world came from.
#[derive(Clone)]
struct Origin {
    name: String,
    recipe: WorldBuilder,
    /// The epoch and generation that the recipe gives.
    epoch: Epoch,
    generation: u64,
    /// The world as it last left that generation, if it had been edited by then.
    edited_start: Option<(Epoch, Rc<World>)>,
    /// The name of the file that it was read from.
    file_name: Option<String>,
}

pub(super) struct Session {
    state: State,
    history: History,
    last_epoch: Epoch,
    options: EngineOptions,
    /// Where a world with no file of its own is saved, until one has been.
    output: Option<PathBuf>,
    /// What each file that has been opened or saved holds now. Undo changes no file, so this is outside the state.
    saved: HashMap<PathBuf, Epoch>,
    /// Where the world of each origin was last saved.
    homes: HashMap<Epoch, PathBuf>,
    /// Where a file was last opened or saved.
    directory: Option<PathBuf>,
    /// That of the last soup made, which serves for the next and for random fills.
    density: f64,

    running: bool,
    journey: Option<Range<u64>>,
    /// Whether more generations belong to the last run in the history.
    run_is_open: bool,
    pace: Pace,
    pen: Option<Pen>,

    census: Option<Census>,
    populations: VecDeque<(u64, u128)>,
    damage: Damage,
    events: Vec<Event>,
    warned_of_budget: bool,
}

impl Session {
    pub fn launch(Launch { world: recipe, source, output, paused, flat_out, .. }: Launch) -> Result<Self> {
        let (options, mut events) = (recipe.engine.clone(), Vec::new());
        let mut session = Self {
            density: recipe.soup.map(|soup| soup.density).filter(|&it| it > 0.0).unwrap_or(0.5),
            state: State::start(recipe, 0, &mut events)?,
            history: History::new(history::BUDGET.min(options.memory.bytes() / 2)),
            last_epoch: 0,
            options,
            directory: None,
            output: output.clone(),
            saved: HashMap::new(),
            homes: HashMap::new(),
            running: false,
            journey: None,
            run_is_open: false,
            pace: Pace::new(),
            pen: None,
            census: None,
            populations: VecDeque::new(),
            damage: Damage::Replaced,
            events,
            warned_of_budget: false,
        };
        session.announce_arrival()?;
        source.inspect(|path| session.came_from(path));
        output.inspect(|path| session.remember_directory(path));
        session.set_speed(if flat_out { Speed::FLAT_OUT } else { Speed::default() });
        session.running = !paused;
        Ok(session)
    }

    pub fn world(&self) -> &World {
        &self.state.world
    }

    /// Carries out a command. One that fails leaves a notice and the cells as they were.
    pub fn apply(&mut self, command: Command, progress: Progress) {
        if let Err(error) = self.try_apply(command, progress) {
            self.report(&error);
        }
    }

    fn try_apply(&mut self, command: Command, progress: Progress) -> Result<()> {
        if !matches!(command, Command::PenTo(_)) {
            self.lift_pen();
        }
        let surface = self.world().surface();
        match command {
            Command::RunOrStop if self.is_moving() => self.stop(),
            Command::RunOrStop => self.run(),
            Command::Stop => self.stop(),
            Command::NextGeneration => self.step(1)?,
            Command::NextStep => self.step(self.pace.step())?,
            Command::StepBack => self.step_back(progress)?,
            Command::GoTo(generation) => self.go_to(generation, progress)?,
            Command::SetSpeed(speed) => self.set_speed(speed),
            Command::ChangeSpeed(rungs) => {
                self.set_speed(Speed::at(
                    self.pace.speed.rung(surface).saturating_add_signed(rungs),
                    surface,
                ));
            }
            Command::PenDown(cell) => self.lower_pen(cell)?,
            Command::PenTo(cell) => self.move_pen(cell)?,
            Command::PenUp => {}
            Command::Copy(area) => self.copy(area)?,
            Command::Cut(area) => self.copy(area).and_then(|()| self.erase(area))?,
            Command::Erase(area) => self.erase(area)?,
            Command::Fill(area) => self.fill(area)?,
            Command::Turn(area, turn) => self.turn(area, turn)?,
            Command::Paste(cells, corner) => self.paste(&cells, corner)?,
            Command::Undo => self.undo(progress)?,
            Command::Redo => self.redo(progress)?,
            Command::SelectAll => self.events.push(Event::Selected(self.world().bounding_box()?)),
            Command::Fit => self.events.push(Event::Fit(self.world().bounding_box()?)),
            Command::Clear => self.clear()?,
            Command::Reset => self.reset()?,
            Command::SetRule(rule) => self.set_rule(rule)?,
            Command::SetEngine(kind) => {
                let present = self.world().engine();
                self.set_engine(kind)
                    .map_err(|error| error.at(format_args!("the world stays on {present}")))?;
            }
            Command::Leave(departure) if self.is_unsaved() => self.events.push(Event::Unsaved(departure)),
            Command::Leave(departure) | Command::Discard(departure) => self.leave(departure)?,
            Command::Save(path, then) => self.save(path, then)?,
        }
        Ok(())
    }

    /// Counts the cells if they have changed, and adds the count to the plot.
    pub fn status(&mut self) -> Result<Status> {
        let (census, generation) = (self.census()?, self.world().generation());
        self.populations.retain(|&(earlier, _)| earlier < generation);
        self.populations.push_back((generation, census.population));
        if self.populations.len() > POPULATIONS_KEPT {
            self.populations.pop_front();
        }
        let world = self.world();
        Ok(Status {
            name: self.state.origin.name.clone(),
            generation,
            census,
            rule: world.rule(),
            surface: world.surface(),
            density: self.density,
            engine: world.engine(),
            chosen_engine: self.options.kind,
            running: self.is_moving(),
            speed: self.pace.speed,
            rate: self.pace.rate().filter(|_| self.is_moving()),
            journey: self.journey.clone(),
            can_undo: !self.history.past.is_empty(),
            can_redo: !self.history.future.is_empty(),
            unsaved: self.is_unsaved(),
            path: self.path(),
            file_name: self.state.origin.file_name.clone(),
            directory: self.directory.clone(),
            populations: self.populations.iter().map(|&(at, count)| [at as f64, count as f64]).collect(),
        })
    }

    pub fn take_events(&mut self) -> Vec<Event> {
        std::mem::take(&mut self.events)
    }

    pub fn has_events(&self) -> bool {
        !self.events.is_empty()
    }

    pub fn take_damage(&mut self) -> Damage {
        std::mem::take(&mut self.damage)
    }

    pub fn report(&mut self, error: &Error) {
        self.notify(Severity::Error, error);
    }

    fn notify(&mut self, severity: Severity, text: impl Display) {
        self.events.push(Event::Notice(severity, text.to_string()));
    }

    pub fn census(&mut self) -> Result<Census> {
        let census = self.census.map_or_else(|| self.world().cells().census(), Ok)?;
        Ok(*self.census.insert(census))
    }

    fn is_unsaved(&self) -> bool {
        let State { epoch, origin, .. } = &self.state;
        // A recipe can be followed again, but a file may have been saved over.
        let is_as_made = *epoch == origin.epoch && origin.file_name.is_none();
        !is_as_made && !self.saved.values().any(|held| held == epoch)
    }

    fn path(&self) -> Option<PathBuf> {
        self.homes.get(&self.state.origin.epoch).or(self.output.as_ref()).cloned()
    }

    fn new_epoch(&mut self) -> Epoch {
        self.last_epoch += 1;
        self.last_epoch
    }

    fn record(&mut self, change: Change) {
        self.run_is_open = false;
        if !self.history.record(change, &self.state) {
            self.warn_of_budget();
        }
    }

    fn warn_of_budget(&mut self) {
        if !std::mem::replace(&mut self.warned_of_budget, true) {
            let budget = format_bytes(self.history.budget.into());
            self.notify(
                Severity::Warning,
                format_args!("this is too large to undo: the history holds {budget}"),
            );
        }
    }

    /// Notes that the cells may all be different.
    fn forget_cells(&mut self) {
        (self.census, self.damage) = (None, Damage::Replaced);
    }
}
