//! What the window tells the simulation, and what it is told back. Both are plain data, which holds no texture, engine
//! or open file.

use super::backup::OrphanedBackup;
use super::clip::Clip;
use super::fill::Mirrors;
use super::floating::{FloatingCells, Handling, Placement, Source};
use super::region::{Blend, Cell, Figure, Turn};
use super::search::SearchKind;
use crate::cells::Extent;
use crate::cells::pattern::Notes;
use crate::engine::EngineKind;
use crate::link::Speed;
use crate::render::{Camera, Theme};
use crate::rule::RuleSpec;
use crate::space::{Rect, Size, Surface};
use crate::viewer::folder::{Direction, Filter};
use std::fmt::Display;
use std::path::PathBuf;
use std::sync::Arc;

/// Never given to a second tab.
pub(crate) type TabId = u64;

/// Cells and rectangles here are where the window shows them, which may be beyond a join.
#[derive(Clone, Debug)]
#[cfg_attr(target_family = "wasm", derive(serde::Deserialize, serde::Serialize))]
pub(crate) enum Command {
    RunOrStop,
    Stop,
    NextGeneration,
    /// One step at the present speed.
    NextStep,
    StepBack,
    GoTo(u64),
    /// Changes the count, and not the cells.
    SetGeneration(u64),
    SetSpeed(Speed),
    /// Moves this many rungs up the ladder of speeds.
    ChangeSpeed(i8),

    Edit(Editing),
    Undo,
    Redo,

    /// On a grid that joins, the copy of the pattern that is nearest to this cell.
    Fit(Cell),
    /// The ship in this area, or with none the whole pattern.
    Follow(Option<Rect>),
    Identify(Option<Rect>),
    /// Once the world has settled, or after at most so many generations.
    Census(Option<u64>),
    /// With the selection, which takes the place of the world.
    Search(SearchKind, Option<Rect>),
    StopSearch,
    /// And any search.
    CancelStudies,
    /// What would come of cells that are put down so, or with none of the world as it is.
    Foresee(Option<Placement>),
    /// The selection or else the whole world, as RLE with its notes.
    CopyForAForum(Option<Rect>),
    SaveSvg {
        path: PathBuf,
        camera: Camera,
        theme: Theme,
        grid_lines: bool,
    },
    /// A link to the world, as the window shows it.
    Share {
        sharing: Sharing,
        view: Rect,
        theme: Theme,
        is_following: bool,
    },

    Clear,
    /// Keeps the cells, and the surface too unless the rule names another.
    SetRule(RuleSpec),
    ToggleHistory,
    SetEngine(EngineKind),
    /// And then perhaps goes on with the command that had asked about them.
    SetNotes(Arc<Notes>, Option<Box<Command>>),
    /// Opens the pattern beside the last one in its folder.
    OpenAdjacentFile(Direction, Filter),
    /// Asks first if edits would be lost.
    Leave(ReplaceWorld),
    /// Leaves without asking.
    Discard(ReplaceWorld),
    /// Saves to the path given or else to the one last used, and then perhaps leaves.
    Save(Option<PathBuf>, Option<ReplaceWorld>),
    SaveAs,

    /// On a file, or else on an empty world.
    NewTab(Option<PathBuf>),
    ShowTab(TabId),
    Recover(Recovery),

    /// Finishes any recording, and perhaps begins another.
    Record(Option<RecordingOptions>),
    /// A command from a dialog, which is answered with `Event::Accepted` or `Event::Refused`.
    Submit(Box<Command>),
}

/// What is to become of the worlds that an earlier window left behind.
#[derive(Clone, Copy, Debug)]
#[cfg_attr(target_family = "wasm", derive(serde::Deserialize, serde::Serialize))]
pub(crate) enum Recovery {
    Open,
    Discard,
    Later,
}

#[derive(Clone, Debug)]
#[cfg_attr(target_family = "wasm", derive(serde::Deserialize, serde::Serialize))]
pub(crate) struct RecordingOptions {
    pub path: PathBuf,
    pub camera: Camera,
    pub caption: Option<String>,
}

/// Work on the cells themselves.
#[derive(Clone, Debug)]
#[cfg_attr(target_family = "wasm", derive(serde::Deserialize, serde::Serialize))]
pub(crate) enum Editing {
    /// Puts a cell in a state, or kills one that is in it, and holds the world still until the pen is lifted.
    PenDown(Cell, u8, Figure),
    PenTo(Cell),
    PenUp,
    /// Takes the stroke back, as if it had never been begun.
    PenCancel,
    /// With the selection, which bounds it.
    Flood(Cell, u8, Option<Rect>),
    Mark(Rect),
    ClearTrails(Option<Rect>),
    Copy(Rect),
    Cut(Rect),
    Erase(Rect),
    EraseOutside(Rect),
    /// At the density and with the symmetry last used, unless they are given.
    Fill(Rect, Option<(f64, Mirrors)>),
    Turn(Rect, Turn),
    Shift(Rect, Cell),
    AdvanceInside(Rect),
    AdvanceOutside(Rect),
    /// The ships in the selection, or else in the whole world.
    Rewind(Option<Rect>),
    /// Lays cells down with their top-left corner at the cell given. An empty world takes on the notes.
    Paste(Arc<Clip>, Cell, Blend, Option<Arc<Notes>>),

    PickUp(Source),
    Handle(Arc<FloatingCells>, Handling),
    /// Asks for a copy of the cells, to show while they are dragged.
    Lift(Rect),
    SelectAll,
    Shrink(Rect),
}

impl From<Editing> for Command {
    fn from(editing: Editing) -> Self {
        Self::Edit(editing)
    }
}

/// A way to give up the present world.
#[derive(Clone, Debug)]
#[cfg_attr(target_family = "wasm", derive(serde::Deserialize, serde::Serialize))]
pub(crate) enum ReplaceWorld {
    /// A soup that covers `size`, on the surface that the rule names.
    New {
        rule: RuleSpec,
        size: Size,
        density: f64,
        seed: u64,
    },
    /// The unbounded plane, under the present rule.
    Empty,
    /// A built-in pattern, which runs at once.
    Named(String),
    Open(PathBuf),
    /// A pattern from the clipboard, or a link.
    Text(Arc<str>),
    Reset,
    Reseed,
    /// A soup of this density, on the present surface unless the rule names another.
    Soup(RuleSpec, f64),
    CloseTab,
    Quit,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[cfg_attr(target_family = "wasm", derive(serde::Deserialize, serde::Serialize))]
pub(crate) enum Sharing {
    Link,
    Embedding,
}

impl Sharing {
    pub fn name(self) -> &'static str {
        match self {
            Self::Link => "a link",
            Self::Embedding => "the HTML that embeds this world",
        }
    }
}

impl Command {
    /// What to show if it takes long.
    pub fn activity(&self) -> &'static str {
        match self {
            Self::Save(..) | Self::SaveSvg { .. } | Self::Record(_) => "Saving",
            Self::Submit(command) | Self::SetNotes(_, Some(command)) => command.activity(),
            Self::NewTab(_) | Self::ShowTab(_) | Self::Recover(_) => "Loading",
            Self::Leave(_)
            | Self::Discard(_)
            | Self::OpenAdjacentFile(..)
            | Self::Edit(Editing::PickUp(_)) => "Loading",
            Self::Edit(Editing::Copy(_) | Editing::Cut(_)) | Self::CopyForAForum(_) | Self::Share { .. } => {
                "Copying"
            }
            Self::StepBack | Self::GoTo(_) | Self::Undo | Self::Redo => "Replaying",
            Self::SetEngine(_) => "Changing engine",
            Self::Edit(_) => "Editing",
            Self::Follow(_) => "Searching",
            _ => "Working",
        }
    }

    /// Whether what the next key or click means depends on the answer.
    pub fn holds_input(&self) -> bool {
        use Editing::{AdvanceInside, Copy, Cut, Handle, PickUp, Rewind, SelectAll, Shrink};
        match self {
            Self::Edit(
                PickUp(_) | Handle(..) | SelectAll | Shrink(_) | AdvanceInside(_) | Rewind(Some(_)) | Copy(_)
                | Cut(_),
            ) => true,
            Self::NewTab(_) | Self::ShowTab(_) | Self::Recover(_) => true,
            // These may be answered with a dialog.
            Self::Save(None, _) | Self::SaveAs | Self::SetNotes(_, Some(_)) | Self::CopyForAForum(_) => true,
            // The same key begins a recording and ends it.
            Self::Record(options) => options.is_some(),
            Self::Submit(command) => command.holds_input(),
            _ => false,
        }
    }

    /// Whether it hands the world on under its name and its author.
    pub(super) fn gives_credit(&self) -> bool {
        matches!(self, Self::Save(..) | Self::SaveAs | Self::CopyForAForum(_) | Self::Share { .. })
    }

    /// Whether a stop is meant for it even before it is seen to be slow. That is not so of a save.
    pub fn stops_at_once(&self) -> bool {
        match self {
            Self::Submit(command) => command.stops_at_once(),
            _ => matches!(self, Self::StepBack | Self::GoTo(_) | Self::Undo | Self::Redo),
        }
    }
}

#[cfg_attr(target_family = "wasm", derive(serde::Deserialize, serde::Serialize))]
pub(crate) enum Event {
    Notice(Severity, String),
    /// Another world has taken the place of the last.
    WorldReplaced(Surface, Extent),
    Fit(Option<Rect>),
    /// The live cells are here now, which may be far from where they were.
    Moved(Rect),
    Selected(Option<Rect>),
    /// A pattern, and its population.
    Copied(String, u128),
    /// The fragment of a link.
    Linked(String, Sharing),
    /// The view that a link asks for.
    ViewRequested(Rect),
    /// The view that a script asks for: so many cells from the middle of an area, perhaps at a scale.
    ViewScripted(Rect, [f64; 2], Option<f64>),
    /// The view that a tab had before the page was reloaded.
    #[cfg(target_family = "wasm")]
    CameraRestored(Camera),
    PickedUp(Arc<FloatingCells>),
    Lifted(Arc<FloatingCells>),
    /// A link asks for a ship to be followed, or else the whole pattern.
    FollowRequested {
        is_a_ship: bool,
    },
    /// There is no ship to follow.
    Unfollowed,
    Opened(PathBuf),
    Saved(PathBuf),
    /// Leaving would lose edits.
    Unsaved(ReplaceWorld),
    /// The command would give a name or an author to cells that have been edited since.
    CreditInDoubt(Box<Command>),
    /// There is no path to save to yet.
    NeedsPath(Option<ReplaceWorld>),
    /// The user is done with this world, and with the window too if it is to quit.
    Closed {
        quits: bool,
    },

    TabChanged {
        from: TabId,
        to: TabId,
    },
    OrphanedBackups(Vec<OrphanedBackup>),
    Quit,

    Accepted,
    Refused(String),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[cfg_attr(target_family = "wasm", derive(serde::Deserialize, serde::Serialize))]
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
