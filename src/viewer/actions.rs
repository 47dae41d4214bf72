//! Everything that a key or a menu can ask for. The menus, the search, the help and the keyboard all read one table.

use super::folder::Direction;
use super::session::{Figure, Sharing, Turn};
use crate::platform::IS_BROWSER;
use crate::render::Theme;
use Chord::{Alt, Command, CommandShift, Plain, Shift, Typed};
use egui::{Key, Modifiers};
use std::fmt;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Tool {
    Draw(Figure),
    Flood,
    Select,
    Move,
}

/// Of the side panel.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(super) enum Page {
    About,
    Identity,
    Census,
    Find,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(super) enum Submenu {
    Recent,
    Selection,
    Themes,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Action {
    New,
    Empty,
    Reseed,
    Clear,
    Patterns,
    Rule,
    Grid,
    Engine,
    OtherEngine,
    Open,
    OpenRecent(usize),
    OpenClipboard,
    Place,
    OpenAdjacentFile(Direction),
    NewTab,
    TurnTab(Direction),
    CloseTab,
    Save,
    SaveAs,
    Credit,
    CopyForAForum,
    Screenshot,
    Record,
    Share(Sharing),
    TestGpu,
    Quit,

    Undo,
    Redo,
    Cut,
    Copy,
    Paste,
    NextBlend,
    SelectAll,
    Shrink,
    Deselect,
    Erase,
    EraseOutside,
    Fill,
    FillWith,
    AdvanceInside,
    AdvanceOutside,
    Shift([i8; 2]),
    Turn(Turn),
    Use(Tool),
    NextState,
    PreviousState,
    History,
    Mark,
    ClearTrails,

    RunOrStop,
    NextGeneration,
    NextStep,
    StepBack,
    Rewind,
    GoTo,
    SetGeneration,
    Reset,
    Faster,
    Slower,
    Speed,
    Cancel,

    Show(Page),
    ZoomIn,
    ZoomOut,
    OnePixel,
    Fit,
    FitGrid,
    Follow,
    GoToCell,
    Visit(Direction),
    Scroll([i8; 2]),
    GridLines,
    Minimap,
    Plot,
    Hexagons,
    NextTheme,
    OwnColours,
    SetTheme(Theme),
    FullScreen,
    Find,
    Help,

    /// By its place in the bar.
    OpenMenu(usize),
    Enter(Submenu),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(super) enum Chord {
    Plain(Key),
    Shift(Key),
    Alt(Key),
    /// With Ctrl, or on macOS with Cmd too.
    Command(Key),
    CommandShift(Key),
    /// Whatever keys type this character, which differ from one keyboard to the next.
    Typed(char),
}

impl Chord {
    pub fn of(key: Key, modifiers: Modifiers) -> Option<Self> {
        match (modifiers.command || modifiers.ctrl, modifiers.shift) {
            (false, false) if modifiers.alt => Some(Self::Alt(key)),
            _ if modifiers.alt => None,
            (false, false) => Some(Self::Plain(key)),
            (false, true) => Some(Self::Shift(key)),
            (true, false) => Some(Self::Command(key)),
            (true, true) => Some(Self::CommandShift(key)),
        }
    }

    /// Whether browsers keep it for themselves, or their users count on them to.
    pub fn is_the_browsers(self) -> bool {
        use Key::{C, F5, F12, N, Num5, Q, R, T, Tab, W};
        matches!(
            self,
            Command(N | T | W | Q | R | Tab | Num5) | CommandShift(C | Tab) | Plain(F5 | F12) | Shift(F12)
        )
    }

    /// The one of an action's keys that is shown.
    pub fn main_of(chords: &[Self]) -> Option<Self> {
        chords.iter().copied().find(|chord| !(IS_BROWSER && chord.is_the_browsers()))
    }

    pub fn action(self) -> Option<Action> {
        bindings().find(|(_, _, chords)| chords.contains(&self)).map(|&(action, ..)| action)
    }
}

impl fmt::Display for Chord {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        // macOS keeps Cmd+Space and Cmd+Tab for itself.
        let is_reserved = matches!(self, Command(Key::Space | Key::Tab) | CommandShift(Key::Tab));
        let command = if cfg!(target_os = "macos") && !is_reserved { "Cmd" } else { "Ctrl" };
        match self {
            Self::Plain(key) => f.write_str(key.name()),
            Self::Shift(key) => write!(f, "Shift+{}", key.name()),
            Self::Alt(key) => write!(f, "Alt+{}", key.name()),
            Self::Command(key) => write!(f, "{command}+{}", key.name()),
            Self::CommandShift(key) => write!(f, "{command}+Shift+{}", key.name()),
            Self::Typed(character) => write!(f, "{character}"),
        }
    }
}

/// An action, its name, and its keys with the main one first.
pub(super) type Binding = (Action, &'static str, &'static [Chord]);

/// A list of groups of entries.
pub(super) type Menu = &'static [&'static [Binding]];

const WORLD: Menu = &[
    &[
        (Action::New, "New…", &[Command(Key::N), Alt(Key::N)]),
        (Action::Empty, "Empty world", &[Shift(Key::W)]),
        (Action::Reseed, "Another soup", &[Plain(Key::R)]),
        (Action::Patterns, "Patterns…", &[Plain(Key::P)]),
        (Action::Clear, "Clear", &[Command(Key::Delete), Command(Key::Backspace)]),
    ],
    &[
        (Action::Rule, "Rule…", &[Plain(Key::U)]),
        (Action::Grid, "Grid…", &[Shift(Key::U)]),
        (Action::Engine, "Engine…", &[Plain(Key::E)]),
        (Action::OtherEngine, "Switch gpu and cpu", &[Shift(Key::E)]),
    ],
    &[
        (Action::Open, "Open…", &[Command(Key::O)]),
        (Action::Enter(Submenu::Recent), "Open recent", &[]),
        (Action::Place, "Place a file…", &[Shift(Key::P)]),
        (Action::OpenClipboard, "Open the clipboard", &[CommandShift(Key::O)]),
        (Action::OpenAdjacentFile(Direction::Next), "Next in the folder", &[Plain(Key::PageDown)]),
        (Action::OpenAdjacentFile(Direction::Previous), "Previous in the folder", &[Plain(Key::PageUp)]),
        (Action::NewTab, "New tab", &[Command(Key::T), Alt(Key::T)]),
    ],
    &[
        (Action::Save, "Save", &[Command(Key::S)]),
        (Action::SaveAs, "Save as…", &[CommandShift(Key::S)]),
        (Action::Credit, "Name and author…", &[Alt(Key::I)]),
    ],
    &[
        (Action::Screenshot, "Screenshot…", &[Plain(Key::F12), Alt(Key::P)]),
        (Action::Record, "Record a film…", &[Shift(Key::F12), Alt(Key::G)]),
        (Action::CopyForAForum, "Copy for a forum", &[CommandShift(Key::C), Alt(Key::K)]),
        (Action::Share(Sharing::Link), "Copy a link", &[Alt(Key::L)]),
        (Action::Share(Sharing::Embedding), "Copy HTML to embed", &[]),
    ],
    &[(Action::TestGpu, "Test this GPU…", &[]), (Action::Quit, "Quit", &[Command(Key::Q)])],
];

const TABS: Menu = &[&[
    (Action::TurnTab(Direction::Next), "Next tab", &[Command(Key::Tab), Alt(Key::PageDown)]),
    (Action::TurnTab(Direction::Previous), "Previous tab", &[CommandShift(Key::Tab), Alt(Key::PageUp)]),
    (Action::CloseTab, "Close the tab", &[Command(Key::W), Alt(Key::X)]),
]];

const EDIT: Menu = &[
    &[
        (Action::Undo, "Undo", &[Command(Key::Z), Plain(Key::Z)]),
        (Action::Redo, "Redo", &[CommandShift(Key::Z), Command(Key::Y), Shift(Key::Z)]),
    ],
    &[
        (Action::Cut, "Cut", &[Command(Key::X)]),
        (Action::Copy, "Copy", &[Command(Key::C)]),
        (Action::Paste, "Paste", &[Command(Key::V), Plain(Key::V)]),
        (Action::NextBlend, "Next way to paste", &[Shift(Key::M)]),
    ],
    &[
        (Action::SelectAll, "Select all", &[Command(Key::A), Plain(Key::A)]),
        (Action::Enter(Submenu::Selection), "Selection", &[]),
        (Action::Turn(Turn::Clockwise), "Rotate right", &[Typed('>')]),
        (Action::Turn(Turn::Anticlockwise), "Rotate left", &[Typed('<')]),
        (Action::Turn(Turn::LeftRight), "Flip left to right", &[Plain(Key::X)]),
        (Action::Turn(Turn::TopBottom), "Flip top to bottom", &[Plain(Key::Y)]),
    ],
    &[
        (Action::Use(Tool::Draw(Figure::Freehand)), "Draw", &[Plain(Key::D), Plain(Key::F2)]),
        (Action::Use(Tool::Draw(Figure::Line)), "Draw lines", &[Shift(Key::L)]),
        (Action::Use(Tool::Draw(Figure::Rectangle)), "Draw rectangles", &[Shift(Key::R)]),
        (Action::Use(Tool::Flood), "Fill an area", &[Shift(Key::B)]),
        (Action::Use(Tool::Select), "Select", &[Plain(Key::S), Plain(Key::F4)]),
        (Action::Use(Tool::Move), "Move", &[Plain(Key::H), Plain(Key::F5)]),
        (Action::NextState, "Draw the next state", &[Typed('.')]),
        (Action::PreviousState, "Draw the previous state", &[Typed(',')]),
    ],
    &[
        (Action::History, "History", &[Shift(Key::H)]),
        (Action::Mark, "Mark the selection", &[Alt(Key::M)]),
        (Action::ClearTrails, "Clear the trails", &[Alt(Key::H)]),
    ],
];

const SELECTION: Menu = &[
    &[
        (Action::Shrink, "Shrink to its cells", &[Shift(Key::S)]),
        (Action::Deselect, "Deselect", &[Plain(Key::K), Command(Key::K)]),
    ],
    &[
        (Action::Erase, "Erase it", &[Plain(Key::Delete), Plain(Key::Backspace)]),
        (Action::EraseOutside, "Erase the rest", &[Shift(Key::Delete), Shift(Key::Backspace)]),
        (Action::Fill, "Fill at random", &[Command(Key::Num5), Alt(Key::A)]),
        (Action::FillWith, "Symmetric fill…", &[CommandShift(Key::Num5)]),
    ],
    &[
        (Action::AdvanceInside, "Advance it", &[Command(Key::Space)]),
        (Action::AdvanceOutside, "Advance the rest", &[Shift(Key::Space)]),
    ],
    &[
        (Action::Shift([-1, 0]), "Move it left", &[Command(Key::ArrowLeft)]),
        (Action::Shift([1, 0]), "Move it right", &[Command(Key::ArrowRight)]),
        (Action::Shift([0, -1]), "Move it up", &[Command(Key::ArrowUp)]),
        (Action::Shift([0, 1]), "Move it down", &[Command(Key::ArrowDown)]),
    ],
];

const CONTROL: Menu = &[
    &[
        (Action::RunOrStop, "Run or pause", &[Plain(Key::Enter)]),
        (Action::NextGeneration, "Next generation", &[Plain(Key::Space)]),
        (Action::NextStep, "Next step", &[Plain(Key::Tab)]),
        (Action::StepBack, "Step back", &[Plain(Key::B)]),
        (Action::Rewind, "Rewind the ships", &[Alt(Key::B)]),
        (Action::GoTo, "Go to generation…", &[Plain(Key::G)]),
        (Action::SetGeneration, "Set the generation…", &[Shift(Key::G)]),
        (Action::Reset, "Reset", &[Command(Key::R), Alt(Key::R)]),
    ],
    &[
        (Action::Faster, "Faster", &[Typed('+'), Typed('=')]),
        (Action::Slower, "Slower", &[Typed('-'), Typed('_')]),
        (Action::Speed, "Step size and speed…", &[Alt(Key::S)]),
    ],
    &[(Action::Cancel, "Cancel, stop or deselect", &[Plain(Key::Escape)])],
];

const VIEW: Menu = &[
    &[
        (Action::Show(Page::About), "About the pattern", &[Plain(Key::I), Command(Key::I)]),
        (Action::Show(Page::Identity), "Identify", &[Shift(Key::I), Plain(Key::F6)]),
        (Action::Show(Page::Census), "Census", &[Shift(Key::C), Plain(Key::F7)]),
        (Action::Show(Page::Find), "Find rules, gliders or soups", &[Command(Key::F), Plain(Key::F8)]),
    ],
    &[
        (Action::ZoomIn, "Zoom in", &[Typed(']')]),
        (Action::ZoomOut, "Zoom out", &[Typed('[')]),
        (Action::OnePixel, "One pixel a cell", &[Typed('1')]),
        (Action::Fit, "Fit the pattern", &[Plain(Key::F)]),
        (Action::FitGrid, "Fit the selection or grid", &[Shift(Key::F)]),
        (Action::Follow, "Follow", &[Plain(Key::T)]),
    ],
    &[
        (Action::GridLines, "Grid lines", &[Plain(Key::L)]),
        (Action::Minimap, "Minimap", &[Plain(Key::M)]),
        (Action::Plot, "Population plot", &[Plain(Key::O)]),
        (Action::Hexagons, "Hexagons", &[]),
        (Action::OwnColours, "Your own colours…", &[]),
        (Action::NextTheme, "Next theme", &[Plain(Key::C)]),
        (Action::Enter(Submenu::Themes), "Theme", &[]),
        (Action::FullScreen, "Full screen", &[Plain(Key::F11)]),
    ],
    &[
        (Action::Find, "Find a command…", &[Typed('/'), Command(Key::P)]),
        (Action::Help, "Keys", &[Typed('?'), Plain(Key::F1)]),
    ],
];

const GO: Menu = &[
    &[
        (Action::GoToCell, "Go to a cell…", &[Plain(Key::J)]),
        (Action::Visit(Direction::Next), "Next object", &[Plain(Key::N)]),
        (Action::Visit(Direction::Previous), "Previous object", &[Shift(Key::N)]),
    ],
    &[
        (Action::Scroll([-1, 0]), "Scroll left", &[Plain(Key::ArrowLeft)]),
        (Action::Scroll([1, 0]), "Scroll right", &[Plain(Key::ArrowRight)]),
        (Action::Scroll([0, -1]), "Scroll up", &[Plain(Key::ArrowUp)]),
        (Action::Scroll([0, 1]), "Scroll down", &[Plain(Key::ArrowDown)]),
    ],
];

/// The keys that open the menus themselves.
const MENU_KEYS: Menu = &[&[
    (Action::OpenMenu(0), "World", &[Alt(Key::W), Plain(Key::F10)]),
    (Action::OpenMenu(1), "Edit", &[Alt(Key::E)]),
    (Action::OpenMenu(2), "Control", &[Alt(Key::C)]),
    (Action::OpenMenu(3), "View", &[Alt(Key::V)]),
]];

pub(super) const MENU_BAR: [(&str, Menu); 4] =
    [("World", WORLD), ("Edit", EDIT), ("Control", CONTROL), ("View", VIEW)];

/// Every key is in one of these.
pub(super) const SECTIONS: [(&str, Menu); 8] = [
    ("World", WORLD),
    ("Edit", EDIT),
    ("Control", CONTROL),
    ("View", VIEW),
    ("Selection", SELECTION),
    ("Go", GO),
    ("Tabs", TABS),
    ("Menus", MENU_KEYS),
];

impl Submenu {
    /// The recent files and the themes are not in the table.
    pub fn entries(self) -> Menu {
        match self {
            Self::Selection => SELECTION,
            Self::Recent | Self::Themes => &[],
        }
    }
}

pub(super) fn bindings() -> impl Iterator<Item = &'static Binding> {
    SECTIONS.into_iter().flat_map(|(_, groups)| groups).copied().flatten()
}

impl Action {
    pub fn key(self) -> Option<Chord> {
        bindings().find(|(action, ..)| *action == self).and_then(|(_, _, chords)| Chord::main_of(chords))
    }

    /// Its name and its main key, for a tooltip.
    pub fn hint(self) -> String {
        self.key().map_or(self.name().to_owned(), |key| format!("{} ({key})", self.name()))
    }

    pub fn name(self) -> &'static str {
        bindings().find(|(action, ..)| *action == self).map_or("", |(_, name, _)| name.trim_end_matches('…'))
    }

    /// Whether it can be had here. A page has no folders, and a window no site.
    pub fn is_offered(self) -> bool {
        match self {
            Self::Quit | Self::OpenAdjacentFile(_) | Self::Enter(Submenu::Recent) => !IS_BROWSER,
            Self::Share(Sharing::Embedding) | Self::TestGpu => IS_BROWSER,
            _ => true,
        }
    }

    /// Whether the menus leave it to its key, to a button and to the search.
    pub fn is_left_out_of_menus(self) -> bool {
        matches!(
            self,
            Self::Clear
                | Self::Grid
                | Self::Credit
                | Self::Engine
                | Self::OtherEngine
                | Self::OpenClipboard
                | Self::OpenAdjacentFile(_)
                | Self::TestGpu
                | Self::NextBlend
                | Self::NextState
                | Self::PreviousState
                | Self::Shift(_)
                | Self::Turn(Turn::Anticlockwise | Turn::TopBottom)
                | Self::Use(Tool::Draw(Figure::Freehand) | Tool::Select | Tool::Move)
                | Self::NextStep
                | Self::SetGeneration
                | Self::Cancel
                | Self::ZoomIn
                | Self::ZoomOut
                | Self::OnePixel
                | Self::Hexagons
                | Self::NextTheme
                | Self::OwnColours
        )
    }

    /// Whether it needs no panel and edits nothing, and so can be had in an embedded page.
    pub fn only_shows(self) -> bool {
        let moves_in_time = matches!(
            self,
            Self::RunOrStop
                | Self::NextGeneration
                | Self::StepBack
                | Self::Reset
                | Self::Faster
                | Self::Slower
        );
        // The arrow keys are left to scroll the page that it is in.
        let moves_the_view = matches!(self, Self::ZoomIn | Self::ZoomOut | Self::Fit | Self::Follow);
        moves_in_time || moves_the_view || self == Self::Cancel
    }

    pub fn needs_a_selection(self) -> bool {
        let is_in_its_menu = SELECTION.iter().copied().flatten().any(|&(action, ..)| action == self);
        is_in_its_menu || matches!(self, Self::Cut | Self::Copy | Self::Turn(_) | Self::Mark)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn no_key_is_bound_twice() {
        for (action, _, chords) in bindings() {
            chords.iter().for_each(|chord| assert_eq!(chord.action(), Some(*action), "{chord}"));
        }
    }

    #[test]
    fn a_browser_leaves_a_key_for_everything_but_quitting() {
        let is_taken = |chords: &[Chord]| !chords.is_empty() && chords.iter().all(|it| it.is_the_browsers());
        let without: Vec<_> = bindings().filter(|(.., chords)| is_taken(chords)).map(|it| it.0).collect();
        assert_eq!(without, [Action::Quit]);
    }

    #[test]
    fn the_manual_lists_every_key() {
        let manual = include_str!("../../docs/viewer.md");
        for chord in bindings().flat_map(|(_, _, chords)| *chords) {
            assert!(manual.contains(&format!("`{chord}`").replace("Cmd", "Ctrl")), "{chord}");
        }
    }
}
