//! Everything that a key or a menu can ask for. The menus, the help and the keyboard all read one table.

use super::session::Turn;
use egui::{Key, Modifiers};
use std::fmt;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Tool {
    Draw,
    Select,
    Move,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Action {
    New,
    Reseed,
    Clear,
    Patterns,
    Rule,
    Engine,
    OtherEngine,
    Open,
    Save,
    SaveAs,
    Screenshot,
    Quit,

    Undo,
    Redo,
    Cut,
    Copy,
    Paste,
    SelectAll,
    Erase,
    Fill,
    Turn(Turn),
    Use(Tool),
    NextState,
    PreviousState,

    RunOrStop,
    NextGeneration,
    NextStep,
    StepBack,
    GoTo,
    Reset,
    Faster,
    Slower,
    Cancel,

    ZoomIn,
    ZoomOut,
    OnePixel,
    Fit,
    FitGrid,
    Follow,
    Scroll([i8; 2]),
    GridLines,
    Minimap,
    Plot,
    NextTheme,
    FullScreen,
    Help,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(super) enum Chord {
    Plain(Key),
    Shift(Key),
    /// With Ctrl, or Cmd on macOS.
    Command(Key),
    CommandShift(Key),
    /// Whatever keys type this character, which differ from one keyboard to the next.
    Typed(char),
}

impl Chord {
    pub fn of(key: Key, modifiers: Modifiers) -> Option<Self> {
        match (modifiers.command, modifiers.shift) {
            _ if modifiers.alt => None,
            (false, false) => Some(Self::Plain(key)),
            (false, true) => Some(Self::Shift(key)),
            (true, false) => Some(Self::Command(key)),
            (true, true) => Some(Self::CommandShift(key)),
        }
    }

    pub fn action(self) -> Option<Action> {
        bindings().find(|(_, _, chords)| chords.contains(&self)).map(|&(action, ..)| action)
    }
}

impl fmt::Display for Chord {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let command = if cfg!(target_os = "macos") { "Cmd" } else { "Ctrl" };
        match self {
            Self::Plain(key) => f.write_str(key.name()),
            Self::Shift(key) => write!(f, "Shift+{}", key.name()),
            Self::Command(key) => write!(f, "{command}+{}", key.name()),
            Self::CommandShift(key) => write!(f, "{command}+Shift+{}", key.name()),
            Self::Typed(character) => write!(f, "{character}"),
        }
    }
}

/// An action, its name, and its keys with the main one first.
pub(super) type Binding = (Action, &'static str, &'static [Chord]);

/// Each menu's name, and its groups of entries.
pub(super) const MENUS: [(&str, &[&[Binding]]); 4] = {
    use Chord::{Command, CommandShift, Plain, Shift, Typed};
    let world: &[&[Binding]] = &[
        &[
            (Action::New, "New…", &[Command(Key::N)]),
            (Action::Reseed, "Another soup", &[Plain(Key::R)]),
            (Action::Patterns, "Patterns…", &[Plain(Key::P)]),
            (Action::Clear, "Clear", &[Command(Key::Delete), Command(Key::Backspace)]),
        ],
        &[
            (Action::Rule, "Rule…", &[Plain(Key::U)]),
            (Action::Engine, "Engine…", &[Plain(Key::E)]),
            (Action::OtherEngine, "Switch gpu and cpu", &[Shift(Key::E)]),
        ],
        &[
            (Action::Open, "Open…", &[Command(Key::O)]),
            (Action::Save, "Save", &[Command(Key::S)]),
            (Action::SaveAs, "Save as…", &[CommandShift(Key::S)]),
            (Action::Screenshot, "Screenshot…", &[Plain(Key::F12)]),
        ],
        &[(Action::Quit, "Quit", &[Command(Key::Q)])],
    ];
    let edit: &[&[Binding]] = &[
        &[
            (Action::Undo, "Undo", &[Command(Key::Z), Plain(Key::Z)]),
            (Action::Redo, "Redo", &[CommandShift(Key::Z), Command(Key::Y), Shift(Key::Z)]),
        ],
        &[
            (Action::Cut, "Cut", &[Command(Key::X)]),
            (Action::Copy, "Copy", &[Command(Key::C)]),
            (Action::Paste, "Paste", &[Command(Key::V), Plain(Key::V)]),
            (Action::SelectAll, "Select all", &[Command(Key::A), Plain(Key::A)]),
        ],
        &[
            (Action::Erase, "Erase selection", &[Plain(Key::Delete), Plain(Key::Backspace)]),
            (Action::Fill, "Fill at random", &[Command(Key::Num5)]),
            (Action::Turn(Turn::Clockwise), "Rotate right", &[Typed('>')]),
            (Action::Turn(Turn::Anticlockwise), "Rotate left", &[Typed('<')]),
            (Action::Turn(Turn::LeftRight), "Flip left to right", &[Plain(Key::X)]),
            (Action::Turn(Turn::TopBottom), "Flip top to bottom", &[Plain(Key::Y)]),
        ],
        &[
            (Action::Use(Tool::Draw), "Draw", &[Plain(Key::D), Plain(Key::F2)]),
            (Action::Use(Tool::Select), "Select", &[Plain(Key::S), Plain(Key::F4)]),
            (Action::Use(Tool::Move), "Move", &[Plain(Key::H), Plain(Key::F5)]),
            (Action::NextState, "Draw the next state", &[Typed('.')]),
            (Action::PreviousState, "Draw the previous state", &[Typed(',')]),
        ],
    ];
    let control: &[&[Binding]] = &[
        &[
            (Action::RunOrStop, "Run or pause", &[Plain(Key::Enter)]),
            (Action::NextGeneration, "Next generation", &[Plain(Key::Space)]),
            (Action::NextStep, "Next step", &[Plain(Key::Tab)]),
            (Action::StepBack, "Step back", &[Plain(Key::B), Shift(Key::Space)]),
            (Action::GoTo, "Go to generation…", &[Plain(Key::G)]),
            (Action::Reset, "Reset", &[Command(Key::R)]),
        ],
        &[
            (Action::Faster, "Faster", &[Typed('+'), Typed('=')]),
            (Action::Slower, "Slower", &[Typed('-'), Typed('_')]),
        ],
        &[(Action::Cancel, "Cancel, stop or deselect", &[Plain(Key::Escape)])],
    ];
    let view: &[&[Binding]] = &[
        &[
            (Action::ZoomIn, "Zoom in", &[Typed(']')]),
            (Action::ZoomOut, "Zoom out", &[Typed('[')]),
            (Action::OnePixel, "One pixel a cell", &[Typed('1')]),
            (Action::Fit, "Fit the pattern", &[Plain(Key::F)]),
            (Action::FitGrid, "Fit the grid", &[Shift(Key::F)]),
            (Action::Follow, "Follow the pattern", &[Plain(Key::T)]),
        ],
        &[
            (Action::Scroll([-1, 0]), "Scroll left", &[Plain(Key::ArrowLeft)]),
            (Action::Scroll([1, 0]), "Scroll right", &[Plain(Key::ArrowRight)]),
            (Action::Scroll([0, -1]), "Scroll up", &[Plain(Key::ArrowUp)]),
            (Action::Scroll([0, 1]), "Scroll down", &[Plain(Key::ArrowDown)]),
        ],
        &[
            (Action::GridLines, "Grid lines", &[Plain(Key::L)]),
            (Action::Minimap, "Minimap", &[Plain(Key::M)]),
            (Action::Plot, "Population plot", &[Plain(Key::O)]),
            (Action::NextTheme, "Next theme", &[Plain(Key::C)]),
            (Action::FullScreen, "Full screen", &[Plain(Key::F11)]),
        ],
        &[(Action::Help, "Keys", &[Typed('?'), Plain(Key::F1)])],
    ];
    [("World", world), ("Edit", edit), ("Control", control), ("View", view)]
};

pub(super) fn bindings() -> impl Iterator<Item = &'static Binding> {
    MENUS.into_iter().flat_map(|(_, groups)| groups).copied().flatten()
}

impl Action {
    /// Its name and its main key, for a tooltip.
    pub fn hint(self) -> String {
        let binding = bindings().find(|(action, ..)| *action == self);
        binding
            .map(|(_, name, chords)| format!("{} ({})", name.trim_end_matches('…'), chords[0]))
            .unwrap_or_default()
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
    fn the_manual_lists_every_key() {
        let manual = include_str!("../../docs/viewer.md");
        for chord in bindings().flat_map(|(_, _, chords)| *chords) {
            assert!(manual.contains(&format!("`{chord}`").replace("Cmd", "Ctrl")), "{chord}");
        }
    }
}
