//! What a session can be told, and what it tells back.

use super::pace::Speed;
use super::region::{Cell, Turn};
use crate::cells::Census;
use crate::cells::grid::Grid;
use crate::engine::EngineKind;
use crate::rule::{Rule, RuleSpec};
use crate::space::{Rect, Surface};
use crate::world::WorldBuilder;
use std::fmt::Display;
use std::ops::Range;
use std::path::PathBuf;
use std::sync::Arc;

/// Told the share of a long job that is done, and answers whether to go on.
pub(crate) type Progress<'a> = &'a dyn Fn(f32) -> bool;

/// Cells and rectangles here are where the window shows them, which may be beyond a join.
#[derive(Clone, Debug)]
pub(crate) enum Command {
    RunOrStop,
    Stop,
    NextGeneration,
    /// One step at the present speed.
    NextStep,
    StepBack,
    GoTo(u64),
    SetSpeed(Speed),
    /// Moves this many rungs up the ladder of speeds.
    ChangeSpeed(i8),

    /// Puts a cell in a state, or kills one that is in it, and holds the world still until the pen is lifted.
    PenDown(Cell, u8),
    PenTo(Cell),
    PenUp,
    Copy(Rect),
    Cut(Rect),
    Erase(Rect),
    Fill(Rect),
    Turn(Rect, Turn),
    /// Adds these live cells, with their top-left corner at the cell given.
    Paste(Arc<Grid>, Cell),
    Undo,
    Redo,
    SelectAll,
    Fit,

    Clear,
    Reset,
    /// Keeps the cells, and the surface too unless the rule names another.
    SetRule(RuleSpec),
    SetEngine(EngineKind),
    /// Asks first if edits would be lost.
    Leave(Departure),
    /// Leaves without asking.
    Discard(Departure),
    /// Saves to the path given or else to the one last used, and then perhaps leaves.
    Save(Option<PathBuf>, Option<Departure>),
}

/// A way to give up the present world.
#[derive(Clone, Debug)]
pub(crate) enum Departure {
    /// It runs on the engine already chosen, whatever the builder says.
    New(Box<WorldBuilder>),
    Open(PathBuf),
    Reseed,
    /// A soup of this density, on the present surface unless the rule names another.
    Soup(RuleSpec, f64),
    Quit,
}

impl Command {
    /// What to show if it takes long.
    pub fn activity(&self) -> &'static str {
        match self {
            Self::Save(..) => "Saving",
            Self::Leave(_) | Self::Discard(_) | Self::Reset => "Loading",
            Self::StepBack | Self::GoTo(_) | Self::Undo | Self::Redo => "Replaying",
            Self::SetEngine(_) => "Changing engine",
            _ => "Working",
        }
    }
}

pub(crate) enum Event {
    Notice(Severity, String),
    /// Another world has taken the place of the last.
    Arrived(Surface, Census),
    Fit(Option<Rect>),
    /// The live cells are here now, which may be far from where they were.
    Moved(Rect),
    Selected(Option<Rect>),
    Copied(String),
    /// Leaving would lose edits.
    Unsaved(Departure),
    /// There is no path to save to yet.
    NeedsPath(Option<Departure>),
    Quit,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Severity {
    Info,
    Warning,
    Error,
}

/// The events that the window has not yet been given.
#[derive(Default)]
pub(super) struct Outbox(Vec<Event>);

impl Outbox {
    pub fn push(&mut self, event: Event) {
        self.0.push(event);
    }

    pub fn notify(&mut self, severity: Severity, text: impl Display) {
        self.push(Event::Notice(severity, text.to_string()));
    }

    pub fn warn_of_each(&mut self, warnings: &[String]) {
        warnings.iter().for_each(|warning| self.notify(Severity::Warning, warning));
    }

    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    pub fn take(&mut self) -> Vec<Event> {
        std::mem::take(&mut self.0)
    }
}

/// What the window shows about a session, besides its cells.
#[derive(Clone)]
pub(crate) struct Status {
    pub name: String,
    pub generation: u64,
    /// After an edit on a bounded grid the box may be larger than it need be.
    pub census: Census,
    pub rule: Rule,
    pub surface: Surface,
    /// That of the next soup or random fill.
    pub density: f64,
    pub engine: EngineKind,
    pub chosen_engine: EngineKind,
    pub running: bool,
    pub speed: Speed,
    /// Generations a second.
    pub rate: Option<f64>,
    /// The generations of a jump that is under way.
    pub journey: Option<Range<u64>>,
    pub can_undo: bool,
    pub can_redo: bool,
    pub unsaved: bool,
    /// The name of the file that the world was read from.
    pub file_name: Option<String>,
    /// Where saving goes, and where to look for files.
    pub path: Option<PathBuf>,
    pub directory: Option<PathBuf>,
    /// Generation and population, for the last pictures shown.
    pub populations: Vec<[f64; 2]>,
}

impl Status {
    /// `cpu` for a world on `gpu`, and the reverse. On the unbounded plane `auto` moves between engines by
    /// itself, so there is no one other.
    pub fn other_engine(&self) -> Option<EngineKind> {
        match self.engine {
            _ if self.surface == Surface::UNBOUNDED && self.chosen_engine == EngineKind::Auto => None,
            EngineKind::Gpu => Some(EngineKind::Cpu),
            EngineKind::Cpu => Some(EngineKind::Gpu),
            _ => None,
        }
    }
}
