//! A world that is being watched and edited. Nothing here knows of windows, pixels or threads:
//! [`Command`]s go in, and [`Event`]s and a [`Status`] come out.
//!
//! The session only hands each command to the parts that own the state. None of them knows the session.
//!
//! | Part | Owns |
//! |---|---|
//! | `Present` | The world, its census and the choice of engine |
//! | `History` | What undo and redo need |
//! | `Playback` | Whether the world runs, and how fast |
//! | `Files` | What has been saved, and where |
//! | `Pen` | The stroke that is being drawn |
//! | `Plot` | The last populations |

mod command;
mod edit;
mod editing;
mod files;
mod history;
mod pace;
mod playback;
mod plot;
mod present;
mod recast;
pub(super) mod region;
mod state;
#[cfg(test)]
mod tests;
mod travel;

pub(super) use command::{Command, Departure, Event, Severity, Status};
pub(crate) use pace::Speed;
pub(super) use recast::recast;
pub(super) use region::{Cell, Turn};
pub(crate) use state::{can_run, fresh_seed, percentage};

use super::{Launch, gallery};
use crate::cells::Census;
use crate::cells::pattern::Pattern;
use crate::engine::EngineKind;
use crate::error::{Error, Result, printable};
use crate::render::device::Damage;
use crate::rule::RuleSpec;
use crate::space::{Rect, Surface};
use crate::units::with_commas;
use crate::world::{World, WorldBuilder};
use command::{Outbox, Progress};
use edit::Edit;
use editing::Pen;
use files::Files;
use history::{Change, History};
use playback::Playback;
use plot::Plot;
use present::Present;
use state::State;
use std::path::PathBuf;
use std::time::{Duration, Instant};
use travel::Traveller;

const DEFAULT_DENSITY: f64 = 0.5;

pub(super) struct Session {
    present: Present,
    history: History,
    playback: Playback,
    files: Files,
    pen: Option<Pen>,
    plot: Plot,
    outbox: Outbox,
    /// For the next soup and for random fills: that of the last soup, or what suits a rule chosen since.
    density: f64,
    opens_marks: bool,
    /// The surface that the window was last told of, unless a new world has come since.
    announced: Option<Surface>,
}

impl Session {
    pub fn launch(launch: Launch) -> Result<Self> {
        let mut state = State::start(launch.world, 0)?;
        let mut files = Files::default();
        if let Some(source) = &launch.source {
            state.name_after(source);
            files.note_opened(source, &state);
        }
        if let Some(output) = launch.output {
            files.set_output(output);
        }
        let mut outbox = Outbox::default();
        outbox.warn_of_each(state.world.warnings());
        let speed = if launch.flat_out { Speed::FLAT_OUT } else { Speed::default() };
        let mut session = Self {
            history: History::new(history::BUDGET.min(state.world.options().memory.bytes() / 2)),
            playback: Playback::new(speed, !launch.paused),
            files,
            pen: None,
            plot: Plot::default(),
            outbox,
            density: state.density().unwrap_or(DEFAULT_DENSITY),
            opens_marks: !launch.two_states,
            announced: None,
            present: Present::new(state),
        };
        session.announce_any_arrival()?;
        Ok(session)
    }

    pub fn world(&self) -> &World {
        self.present.world()
    }

    pub fn census(&mut self) -> Result<Census> {
        self.present.census()
    }

    pub fn take_damage(&mut self) -> Damage {
        self.present.take_damage()
    }

    pub fn take_events(&mut self) -> Vec<Event> {
        self.outbox.take()
    }

    pub fn has_events(&self) -> bool {
        !self.outbox.is_empty()
    }

    /// Whether it is on its way to a generation that was asked for.
    pub fn is_stepping(&self) -> bool {
        self.playback.journey().is_some()
    }

    /// When `tick` next has work to do. The world holds still under the pen.
    pub fn due(&self) -> Option<Instant> {
        self.playback.due().filter(|_| self.pen.is_none())
    }

    /// Counts the cells if they have changed, and adds the count to the plot.
    pub fn status(&mut self) -> Result<Status> {
        let census = self.census()?;
        let state = self.present.state();
        self.plot.add(state, census.population);
        Ok(Status {
            name: state.origin.name.clone(),
            generation: state.world.generation(),
            census,
            rule: state.world.rule(),
            surface: state.world.surface(),
            density: self.density,
            engine: state.world.engine(),
            chosen_engine: self.present.chosen_engine(),
            running: self.playback.is_moving(),
            speed: self.playback.speed(),
            rate: self.playback.rate(),
            journey: self.playback.journey(),
            can_undo: !self.history.past.is_empty(),
            can_redo: !self.history.future.is_empty(),
            unsaved: self.is_unsaved(),
            path: self.files.path_for(state),
            file_name: state.origin.file_name.clone(),
            directory: self.files.directory(),
            populations: self.plot.points(),
        })
    }

    /// Advances by a step or for about `slice`, whichever ends first, unless it is `interrupted`.
    pub fn tick(&mut self, slice: Duration, interrupted: &dyn Fn() -> bool) {
        let from = self.world().generation();
        let snapshot = self.history.prepare_to_run(self.present.state(), &mut self.outbox);
        self.present.keep_start(snapshot);

        let started = Instant::now();
        let outcome = self.playback.advance(&mut self.present, slice, interrupted);
        self.history.worked(started.elapsed());
        self.history.record_run(from, self.present.state(), &mut self.outbox);
        match outcome {
            Err(error) => self.fail(&error),
            Ok(()) if !self.playback.is_moving() => self.stop(),
            Ok(()) => {}
        }
    }

    /// Stops the world and says why.
    pub fn fail(&mut self, error: &Error) {
        self.stop();
        self.outbox.notify(Severity::Error, error);
    }

    /// Carries out a command. One that fails leaves a notice and the cells as they were.
    pub fn apply(&mut self, command: Command, progress: Progress) {
        if !matches!(command, Command::PenTo(_)) {
            self.lift_pen();
        }
        let outcome = self.dispatch(command, progress);
        if let Err(error) = outcome.and(self.announce_any_arrival()) {
            self.outbox.notify(Severity::Error, error);
        }
    }

    fn dispatch(&mut self, command: Command, progress: Progress) -> Result<()> {
        match command {
            Command::RunOrStop if self.playback.is_moving() => self.stop(),
            Command::RunOrStop => self.playback.run(),
            Command::Stop => self.stop(),
            // As in Golly, asking a running world for a step stops it.
            Command::NextGeneration | Command::NextStep if self.playback.is_running() => self.stop(),
            Command::NextGeneration => self.playback.go_further(self.present.world(), 1)?,
            Command::NextStep => self.playback.go_further(self.present.world(), self.playback.step())?,
            Command::StepBack if self.is_at_start() => self.stop(),
            Command::StepBack => self.go_to(self.world().generation() - 1, progress)?,
            Command::GoTo(generation) => self.go_to(generation, progress)?,
            Command::SetSpeed(speed) => self.playback.set_speed(speed),
            Command::ChangeSpeed(rungs) => {
                self.playback.set_speed(self.playback.speed().changed(rungs, self.world().surface()));
            }

            Command::PenDown(cell, state) => {
                self.pen = Pen::over(&self.present, cell, state)?;
                self.move_pen(cell)?;
            }
            Command::PenTo(cell) => self.move_pen(cell)?,
            Command::PenUp => {}
            Command::Copy(area) => self.copy(area)?,
            Command::Cut(area) => self.copy(area).and_then(|()| self.erase(area))?,
            Command::Erase(area) => self.erase(area)?,
            Command::Fill(area) => {
                let density = self.density;
                self.edit(|present| editing::fill(present, area, density))?;
            }
            Command::Turn(area, turn) => self.edit(|present| editing::turn(present, area, turn))?,
            Command::Paste(cells, corner) => self.edit(|present| editing::paste(present, &cells, corner))?,
            Command::Undo => self.stop_and_travel(progress).undo()?,
            Command::Redo => self.stop_and_travel(progress).redo()?,
            Command::SelectAll => self.outbox.push(Event::Selected(self.world().bounding_box()?)),
            Command::Fit => self.outbox.push(Event::Fit(self.world().bounding_box()?)),

            Command::Clear => {
                let state = self.build(self.present.state().blank())?;
                self.stop();
                self.replace(state);
            }
            Command::Reset => self.reset()?,
            Command::SetRule(spec) => self.set_rule(spec)?,
            Command::SetEngine(kind) => self.set_engine(kind)?,
            Command::Leave(departure) if self.is_unsaved() => self.outbox.push(Event::Unsaved(departure)),
            Command::Leave(departure) | Command::Discard(departure) => self.leave(departure)?,
            Command::Save(path, then) => self.save(path, then)?,
        }
        Ok(())
    }

    fn is_unsaved(&self) -> bool {
        self.files.is_unsaved(self.present.state())
    }

    fn is_at_start(&self) -> bool {
        self.world().generation() <= self.present.state().origin.generation
    }

    fn stop(&mut self) {
        self.playback.stop();
        self.history.close_run();
    }

    fn stop_and_travel<'a>(&'a mut self, progress: Progress<'a>) -> Traveller<'a> {
        self.stop();
        Traveller {
            present: &mut self.present,
            history: &mut self.history,
            outbox: &mut self.outbox,
            progress,
        }
    }

    fn go_to(&mut self, target: u64, progress: Progress) -> Result<()> {
        self.stop();
        match target.checked_sub(self.world().generation()) {
            Some(0) => Ok(()),
            Some(ahead) => self.playback.go_further(self.present.world(), ahead),
            None => self.stop_and_travel(progress).go_back_to(target),
        }
    }

    fn move_pen(&mut self, to: Cell) -> Result<()> {
        let Some(pen) = &mut self.pen else { return Ok(()) };
        pen.draw_to(&mut self.present, to).inspect_err(|_| self.lift_pen())
    }

    fn lift_pen(&mut self) {
        if let Some(pen) = self.pen.take() {
            self.record(pen.lift());
        }
    }

    fn edit(&mut self, make: impl FnOnce(&mut Present) -> Result<Edit>) -> Result<()> {
        make(&mut self.present).map(|edit| self.record(edit))
    }

    fn record(&mut self, edit: Edit) {
        if !edit.is_empty() {
            self.history.record(Change::Edit(edit), self.present.state(), &mut self.outbox);
        }
    }

    fn copy(&mut self, area: Rect) -> Result<()> {
        let (text, population) = editing::copy(&mut self.present, area)?;
        self.outbox.push(Event::Copied(text));
        self.outbox.notify(Severity::Info, format_args!("copied {} cells", with_commas(population)));
        Ok(())
    }

    fn erase(&mut self, area: Rect) -> Result<()> {
        if !editing::is_all_of_a_vast_world(&mut self.present, area)? {
            return self.edit(|present| editing::erase(present, area));
        }
        let state = self.present.successor(self.world().emptied()?);
        self.replace(state);
        Ok(())
    }

    /// Puts another state in place of the present one, undoably.
    fn replace(&mut self, mut state: State) {
        self.present.swap(&mut state, &mut self.outbox);
        self.playback.start_afresh();
        self.history.record(Change::Replacement(Box::new(state)), self.present.state(), &mut self.outbox);
    }

    fn build(&mut self, recipe: WorldBuilder) -> Result<State> {
        let state = State::start(state::on_engine_of(self.world(), recipe)?, self.present.new_epoch())?;
        self.outbox.warn_of_each(state.world.warnings());
        self.density = state.density().unwrap_or(self.density);
        Ok(state)
    }

    fn reset(&mut self) -> Result<()> {
        self.stop();
        if !self.is_at_start() {
            self.replace(self.present.state().at_start()?);
            if let Some(live) = self.census()?.bounding_box {
                self.outbox.push(Event::Moved(live));
            }
        }
        Ok(())
    }

    fn set_rule(&mut self, spec: RuleSpec) -> Result<()> {
        let world = self.world();
        if spec.rule != world.rule() || spec.surface.is_some_and(|surface| surface != world.surface()) {
            let suitable = gallery::find(spec.rule).filter(|_| spec.rule != world.rule());
            let (world, loss) = self.present.state().world_under(spec)?;
            let state = self.present.successor(world);
            self.outbox.warn_of_each(state.world.warnings());
            self.outbox.warn_of_each(loss.map(|loss| loss + ": Undo restores them").as_slice());
            self.density = suitable.map_or(self.density, |(_, exhibit)| exhibit.density);
            self.replace(state);
        }
        Ok(())
    }

    fn set_engine(&mut self, kind: EngineKind) -> Result<()> {
        let running = self.world().engine();
        self.present
            .set_engine(kind)
            .map_err(|error| error.at(format_args!("the world stays on {running}")))?;
        self.history.make_snapshot_due();
        self.playback.restart_pace();
        Ok(())
    }

    fn leave(&mut self, departure: Departure) -> Result<()> {
        let state = match departure {
            Departure::New(recipe) => self.build(*recipe)?,
            Departure::Open(path) => {
                let recipe =
                    state::on_engine_of(self.world(), World::builder().pattern(Pattern::open(&path)?))?;
                let mut state = self.build(if self.opens_marks {
                    recipe.with_all_states_where_possible()
                } else {
                    recipe
                })?;
                state.name_after(&path);
                self.files.note_opened(&path, &state);
                state
            }
            Departure::Reseed => {
                let spec = RuleSpec { rule: self.world().rule(), surface: None };
                return self.leave(Departure::Soup(spec, self.density));
            }
            Departure::Soup(spec, density) => {
                // The view and the running stay as they are, so that soups can be leafed through.
                let state = self.build(self.present.state().another_soup(spec, density)?)?;
                self.replace(state);
                return Ok(());
            }
            Departure::Quit => {
                self.outbox.push(Event::Quit);
                return Ok(());
            }
        };
        self.stop();
        self.replace(state);
        self.announced = None;
        Ok(())
    }

    fn save(&mut self, path: Option<PathBuf>, then: Option<Departure>) -> Result<()> {
        let Some(path) = path.or_else(|| self.files.path_for(self.present.state())) else {
            self.outbox.push(Event::NeedsPath(then));
            return Ok(());
        };
        let losses = self.files.save(&path, self.present.state())?;
        self.outbox.warn_of_each(&losses);
        self.outbox.notify(Severity::Info, format_args!("saved {}", printable(&path.to_string_lossy())));
        match then {
            Some(departure) if losses.is_empty() => self.leave(departure)?,
            // Leaving now would take the warning off the screen while there is still time to heed it.
            Some(_) => {
                self.outbox.notify(Severity::Info, "this world stays open, to be saved whole if you wish")
            }
            None => {}
        }
        Ok(())
    }

    /// Tells the window of a new world or another surface, for it to frame.
    fn announce_any_arrival(&mut self) -> Result<()> {
        let surface = self.world().surface();
        if self.announced.replace(surface) != Some(surface) {
            self.playback.set_speed(self.playback.speed().changed(0, surface));
            let census = self.census()?;
            self.outbox.push(Event::Arrived(surface, census));
        }
        Ok(())
    }
}
