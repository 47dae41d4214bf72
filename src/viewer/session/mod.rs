//! A world that is being watched and edited. Nothing here knows of windows, pixels or threads:
//! [`Command`]s go in, and [`Event`]s and a [`Status`] come out.
//!
//! The session only hands each command to the parts that own the state. None of these knows the session.
//!
//! | Part | Owns |
//! |---|---|
//! | `CurrentWorld` | The world, its extent and the choice of engine |
//! | `History` | What undo and redo need |
//! | `Playback` | Whether the world runs, and how fast |
//! | `Files` | What has been saved, and where |
//! | `Tools` | The stroke that is being drawn, and how fills are made |
//! | `Plot` | The last populations |
//! | `Following` | What the camera stays on |
//! | `BackgroundTasks` | What goes on in the background: studies, a search, foresight, the watch for settling, and the backup |

mod asking;
mod background;
mod backup;
mod clip;
mod command;
mod current;
mod edit;
mod editor;
mod files;
mod fill;
mod floating;
mod following;
mod foresight;
mod history;
mod marks;
mod pace;
#[cfg(target_family = "wasm")]
mod page;
mod pen;
mod playback;
mod plot;
mod recast;
pub(super) mod region;
mod replacing;
mod reporting;
mod rewind;
mod script;
mod search;
mod selection;
mod settling;
mod sharing;
mod showing;
mod state;
mod status;
mod study;
mod task;
#[cfg(test)]
mod tests;

pub(super) use backup::{Backup, OrphanedBackup};
#[cfg(target_family = "wasm")]
pub(super) use backup::{Bookmark, Record};
pub(super) use command::{
    Command, Editing, Event, RecordingOptions, Recovery, ReplaceWorld, Severity, Sharing, TabId,
};
pub(super) use fill::Mirrors;
pub(super) use floating::{FloatingCells, Handling, Placement, Source};
pub(super) use following::Target;
pub(super) use foresight::{MOST_CELLS_FORESEEN, Outcome};
#[cfg(target_family = "wasm")]
pub(super) use page::Stored;
#[cfg(target_family = "wasm")]
pub use page::perform_task;
pub(super) use region::{Blend, Cell, Figure, Turn};
pub(super) use script::Script;
pub(super) use search::{Hit, SearchKind};
pub(crate) use state::{can_run, fresh_seed, percentage};
pub(super) use status::Status;
pub(super) use study::{Answer, Ash, Identification, ObjectKind, Report, class_of};

use crate::analysis::live_box_near;
use crate::error::{Error, Result};
use crate::jobs::Observer;
use crate::link::{Showing, Speed};
use crate::platform;
use crate::render::device::Damage;
use crate::render::svg::Drawing;
use crate::rule::RuleSpec;
use crate::space::Surface;
use crate::world::{World, WorldBuilder};
use background::BackgroundTasks;
use command::Outbox;
use current::CurrentWorld;
use editor::{Editor, Tools};
use files::Files;
use following::Following;
use history::History;
use playback::Playback;
use plot::Plot;
use rewind::Rewinder;
use showing::Cues;
use state::{Credit, Epoch, State};
use std::path::{Path, PathBuf};
use std::time::Duration;
use web_time::Instant;

const DEFAULT_DENSITY: f64 = 0.5;
/// After so many generations, a trail of the picture before them would mislead.
const LONG_JUMP: u64 = 16;

/// What a session starts with.
#[derive(Default)]
pub(crate) struct Opening {
    pub world: WorldBuilder,
    /// The file or name that the pattern came from.
    pub source: Option<PathBuf>,
    /// Where saving goes.
    pub output: Option<PathBuf>,
    pub showing: Showing,
    /// Whatever a script says.
    pub is_paused: bool,
    /// The steps a second that the user last chose.
    pub rate: Option<u32>,
    /// The folder for copies of unsaved worlds. With none, no copies are kept.
    pub backups: Option<PathBuf>,
}

pub(super) struct Session {
    current: CurrentWorld,
    history: History,
    playback: Playback,
    usual_rate: u32,
    cues: Option<Cues>,
    files: Files,
    tools: Tools,
    plot: Plot,
    following: Following,
    background: BackgroundTasks,
    outbox: Outbox,
    /// The surface that the window was last told of, unless a new world has come since.
    announced: Option<Surface>,
}

impl Session {
    pub fn open(opening: Opening) -> Result<Self> {
        let mut state = State::start(opening.world, 0)?;
        let mut files = Files::default();
        files.output = opening.output;
        let mut outbox = Outbox::default();
        if let Some(source) = opening.source.filter(|source| platform::is_file(source)) {
            state.name_after(&source);
            files.note_opened(&source, &state);
            outbox.push(Event::Opened(source));
        }
        outbox.warn_of_each(state.world.warnings());
        let mut session = Self {
            history: History::new(history::BUDGET.min(state.world.options().memory.bytes() / 2)),
            playback: Playback::new(Speed::default(), false),
            usual_rate: opening.rate.unwrap_or(Speed::HIGHEST_RATE),
            cues: None,
            files,
            tools: Tools {
                pen: None,
                density: state.density().unwrap_or(DEFAULT_DENSITY),
                mirrors: Mirrors::None,
            },
            plot: Plot::default(),
            following: Following::Nothing,
            background: BackgroundTasks::new(&state, opening.backups),
            outbox,
            announced: None,
            current: CurrentWorld::new(state),
        };
        session.present(opening.showing, !opening.is_paused)?;
        Ok(session)
    }

    /// Another session with the same settings: on a file, or else on an empty world like this one.
    pub fn sibling(&self, file: Option<&Path>, observer: &mut dyn Observer) -> Result<Self> {
        let world = match file {
            Some(path) => self.recipe_for(Files::default().read(path, &self.world().rule(), observer)?)?,
            None => state::on_engine_of(self.world(), self.current.state().blank())?,
        };
        Self::open(Opening {
            world,
            source: file.map(Path::to_owned),
            rate: Some(self.usual_rate),
            backups: self.background.autosave.folder.clone(),
            ..Opening::default()
        })
    }

    /// Another session, on a world that an earlier window left behind.
    pub fn recovered(
        &self,
        backup: Backup,
        orphan: OrphanedBackup,
        observer: &mut dyn Observer,
    ) -> Result<Self> {
        let pattern = Files::default().read(&backup.path, &self.world().rule(), observer)?;
        let world = self.recipe_for(pattern)?;
        let backups = self.background.autosave.folder.clone();
        let mut session = Self::open(Opening {
            world,
            backups,
            is_paused: true,
            rate: Some(self.usual_rate),
            ..Opening::default()
        })?;
        session.adopt(backup, orphan.name, orphan.file_name, false, orphan.has_own_credit);
        Ok(session)
    }

    /// Names a world that has been read from a backup, and keeps that up from now on.
    fn adopt(
        &mut self,
        backup: Backup,
        name: String,
        file_name: Option<String>,
        is_saved: bool,
        has_own_credit: bool,
    ) {
        let origin = self.current.origin_mut();
        origin.name = name;
        if has_own_credit {
            origin.credit = Credit::Confirmed;
        } else if !is_saved {
            origin.credit = Credit::InDoubt;
        }
        // A world from a file counts as unsaved until that file is known to hold it.
        origin.file_name = file_name.clone().or((!is_saved).then(|| "recovered.rle".to_owned()));
        if let Some(file_name) = file_name.filter(|_| is_saved) {
            self.files.note_opened(Path::new(&file_name), self.current.state());
        }
        self.background.autosave.adopt(backup, self.current.state());
        self.note_change();
    }

    /// Tells the work in the background of whatever may have edited the world, saved it or stopped it.
    fn note_change(&mut self) {
        #[cfg(target_family = "wasm")]
        self.background.autosave.note_motion(self.playback.is_moving());
        self.background.note_change(self.current.state(), self.is_unsaved());
    }

    pub fn name(&self) -> &str {
        &self.current.state().origin.name
    }

    /// Differs whenever the cells do.
    pub fn moment(&self) -> (Epoch, u64) {
        (self.current.state().epoch, self.world().generation())
    }

    pub fn speed(&self) -> Speed {
        self.playback.speed()
    }

    pub fn world(&self) -> &World {
        self.current.world()
    }

    pub fn target(&mut self, near: Cell) -> Result<Option<Target>> {
        self.following.target(&mut self.current, near, &mut self.outbox)
    }

    pub fn take_damage(&mut self) -> Damage {
        self.current.take_damage()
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
        self.playback.due().filter(|_| self.tools.pen.is_none())
    }

    pub fn background_tasks_due(&self) -> Option<Instant> {
        self.background.due()
    }

    /// Looks at the work in the background. Returns whether the status has changed.
    pub fn poll_background_tasks(&mut self) -> bool {
        self.background.tend(self.current.state(), &mut self.outbox)
    }

    /// For when the window turns to another tab, and for when it comes back.
    pub fn interrupt(&mut self) {
        self.editor().lift_pen();
        self.playback.restart_pace();
    }

    /// For a world that the user has chosen to close.
    pub fn give_up_backup(&mut self) {
        self.background.give_up_backup();
    }

    /// Another tab has saved over this file, so it no longer holds any world of this one.
    pub fn note_overwritten(&mut self, path: &Path) {
        self.files.forget_contents(path);
        self.note_change();
    }

    /// Advances by a step or for about `slice`, whichever ends first, unless it is `interrupted`.
    pub fn tick(&mut self, slice: Duration, interrupted: &dyn Fn() -> bool) {
        if let Err(error) = self.loop_if_cued() {
            return self.fail(&error);
        }
        let from = self.world().generation();
        let snapshot = self.history.prepare_to_run(self.current.state(), &mut self.outbox);
        self.current.keep_start(snapshot);

        let journey = self.playback.journey();
        let started = Instant::now();
        let at_most = self.generations_to_cue();
        let outcome = self.playback.advance(&mut self.current, slice, at_most, interrupted);
        self.history.worked(started.elapsed());
        self.history.record_run(from, self.current.state(), &mut self.outbox);
        match outcome {
            Err(error) => self.fail(&error),
            Ok(()) if !self.playback.is_moving() || self.is_cued_to_stop() => {
                self.stop();
                if journey.as_ref().is_some_and(|journey| journey.end - journey.start >= LONG_JUMP) {
                    self.current.forget_picture();
                }
                if let Some((journey, extent)) = journey.zip(self.current.extent().ok()) {
                    let state = self.current.state();
                    self.background.settling.note_jump(journey, state, extent.population, &self.history);
                }
            }
            Ok(()) => {}
        }
        self.follow_if_arrived();
        #[cfg(target_family = "wasm")]
        {
            self.background.autosave.note_work(started.elapsed());
            self.note_change();
        }
    }

    /// Stops the world and says why.
    pub fn fail(&mut self, error: &Error) {
        self.stop();
        self.outbox.notify(Severity::Error, error);
    }

    /// Carries out a command. One that fails leaves the cells as they were.
    pub fn apply(&mut self, command: Command, observer: &mut dyn Observer) -> Result<()> {
        if !matches!(command, Command::Edit(Editing::PenTo(_) | Editing::PenCancel) | Command::Foresee(_)) {
            self.editor().lift_pen();
        }
        let outcome = self.dispatch(command, observer);
        self.note_change();
        outcome.and(self.announce_any_arrival())
    }

    fn dispatch(&mut self, command: Command, observer: &mut dyn Observer) -> Result<()> {
        if let Some(rule) = self.rule_brought_by(&command)? {
            self.set_rule(RuleSpec { rule: rule.clone(), surface: None })?;
            self.outbox.notify(Severity::Info, format_args!("the rule is now {rule}"));
            return Ok(());
        }
        match command {
            _ if command.gives_credit() && self.current.state().is_credit_in_doubt() => {
                self.outbox.push(Event::CreditInDoubt(Box::new(command)));
            }
            Command::RunOrStop if self.playback.is_moving() => self.stop(),
            Command::RunOrStop => self.playback.run(),
            Command::Stop => self.stop(),
            // As in Golly, asking a running world for a step stops it.
            Command::NextGeneration | Command::NextStep if self.playback.is_running() => self.stop(),
            Command::NextGeneration => self.playback.go_further(self.current.world(), 1)?,
            Command::NextStep => self.playback.go_further(self.current.world(), self.playback.step())?,
            Command::StepBack if self.is_at_start() => self.stop(),
            Command::StepBack => self.go_to(self.world().generation() - 1, observer)?,
            Command::GoTo(generation) => self.go_to(generation, observer)?,
            Command::SetGeneration(generation) if generation == self.world().generation() => {}
            Command::SetGeneration(generation) => {
                let epoch = self.current.new_epoch();
                self.replace(self.current.state().renumbered(generation, epoch)?);
            }
            Command::SetSpeed(speed) => self.choose_speed(speed),
            Command::ChangeSpeed(rungs) => {
                self.choose_speed(self.speed().changed(rungs, self.world().surface()))
            }

            Command::Edit(Editing::Mark(area)) if !self.world().rule().has_marks() => {
                selection::live_part(&mut self.current, area)?;
                self.toggle_history()?;
                self.editor().apply(Editing::Mark(area), observer)?;
            }
            Command::Edit(editing) => self.editor().apply(editing, observer)?,
            Command::Undo => self.stop_and_rewind(observer).undo()?,
            Command::Redo => self.stop_and_rewind(observer).redo()?,

            Command::Fit(near) => {
                let extent = self.world().cells().extent()?;
                self.outbox.push(Event::Fit(live_box_near(self.world(), extent, near)?));
            }
            Command::Follow(area) => {
                self.following.start(self.current.world(), area, &mut self.outbox, observer)?
            }
            Command::Identify(area) => self.identify(area)?,
            Command::Census(limit) => self.background.studies.count(self.current.state(), limit)?,
            Command::Search(kind, area) => self.search(kind, area)?,
            Command::StopSearch => self.background.search.stop(),
            Command::CancelStudies => {
                self.background.studies.cancel();
                self.background.search.stop();
            }
            Command::Foresee(placement) => self.foresee(placement)?,
            Command::CopyForAForum(area) => self.copy_for_a_forum(area, observer)?,
            Command::SaveSvg { path, camera, theme, grid_lines } => {
                let surface = self.world().surface();
                self.save_svg(&Drawing { camera, surface, theme, grid_lines, caption: None }, &path)?;
            }
            Command::Share { sharing, view, theme, is_following } => {
                let showing = Showing {
                    view: Some(view),
                    runs: self.playback.is_running(),
                    speed: Some(self.playback.speed()),
                    follow: is_following.then(|| self.following.as_a_request()),
                    theme: Some(theme),
                    ..Showing::default()
                };
                self.outbox.push(Event::Linked(self.current.state().link(&showing)?, sharing));
            }

            Command::Clear => self.clear()?,
            Command::SetRule(spec) => self.set_rule(spec)?,
            Command::ToggleHistory => self.toggle_history()?,
            Command::SetEngine(kind) => self.set_engine(kind)?,
            Command::SetNotes(notes, then) => {
                self.set_notes(notes, then.is_some());
                then.map_or(Ok(()), |command| self.dispatch(*command, observer))?;
            }
            Command::OpenAdjacentFile(direction, filter) => {
                let path = self.files.neighbour(direction, &filter)?;
                self.dispatch(Command::Leave(ReplaceWorld::Open(path)), observer)?;
            }
            Command::Leave(replacement) if self.would_lose_edits(&replacement) => {
                self.outbox.push(Event::Unsaved(replacement));
            }
            Command::Leave(replacement) | Command::Discard(replacement) => {
                self.leave(replacement, observer)?
            }
            Command::Save(path, then) => self.save(path, then, observer)?,
            Command::SaveAs => self.outbox.push(Event::NeedsPath(None)),

            Command::NewTab(_)
            | Command::ShowTab(_)
            | Command::Recover(_)
            | Command::Record(_)
            | Command::Submit(_) => {
                unreachable!(
                    "the tabs and the simulation carry out the commands that are not about one world"
                )
            }
        }
        Ok(())
    }

    pub fn is_unsaved(&self) -> bool {
        self.files.is_unsaved(self.current.state())
    }

    /// For a program that has to end. There is no window left to report a failure in.
    pub fn flush_backup(&mut self) {
        _ = self.background.autosave.flush(self.current.state());
    }

    fn would_lose_edits(&self, replacement: &ReplaceWorld) -> bool {
        let keeps_them = matches!(replacement, ReplaceWorld::Reset)
            && (self.is_at_start() || self.current.state().has_no_edits_since_start());
        self.is_unsaved() && !keeps_them
    }

    fn is_at_start(&self) -> bool {
        self.world().generation() <= self.current.state().origin.generation
    }

    fn choose_speed(&mut self, speed: Speed) {
        self.playback.set_speed(speed);
        if let Speed::Paced { rate, step: 1 } = speed {
            self.usual_rate = rate;
        }
    }

    fn stop(&mut self) {
        self.playback.stop();
        self.history.close_run();
    }

    fn stop_and_rewind<'a>(&'a mut self, observer: &'a mut dyn Observer) -> Rewinder<'a> {
        self.stop();
        self.rewinder(observer)
    }

    fn rewinder<'a>(&'a mut self, observer: &'a mut dyn Observer) -> Rewinder<'a> {
        Rewinder {
            current: &mut self.current,
            history: &mut self.history,
            outbox: &mut self.outbox,
            observer,
        }
    }

    fn go_to(&mut self, target: u64, observer: &mut dyn Observer) -> Result<()> {
        self.stop();
        match target.checked_sub(self.world().generation()) {
            Some(0) => Ok(()),
            Some(ahead) => {
                if ahead > 1 {
                    self.plot.note_jump(self.world().generation());
                }
                self.playback.go_further(self.current.world(), ahead)
            }
            None => self.stop_and_rewind(observer).go_back_to(target),
        }
    }

    fn editor(&mut self) -> Editor<'_> {
        Editor {
            tools: &mut self.tools,
            current: &mut self.current,
            history: &mut self.history,
            outbox: &mut self.outbox,
        }
    }

    /// Tells the window of a new world or another surface, for it to frame.
    fn announce_any_arrival(&mut self) -> Result<()> {
        let surface = self.world().surface();
        if self.announced.replace(surface) != Some(surface) {
            let extent = self.current.extent()?;
            self.outbox.push(Event::WorldReplaced(surface, extent));
        }
        Ok(())
    }
}

/// A session that ends without having been closed, as when the display goes away, leaves its edits to be recovered.
impl Drop for Session {
    fn drop(&mut self) {
        self.flush_backup();
    }
}
