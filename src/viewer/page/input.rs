//! Turns the events of `crates/web/site/input.js` into egui's.

use crate::link::{Link, is_link};
use crate::viewer::actions::{Action, Chord};
use crate::viewer::keyboard::Press;
use crate::viewer::session::{Command, Editing, ReplaceWorld, Severity, Source};
use crate::viewer::shell::commands_to_open;
use crate::viewer::touch::Fingers;
use egui::{Event, Key, Modifiers, MouseWheelUnit, PointerButton, Pos2, TouchPhase};
use serde::Deserialize;
use std::path::PathBuf;

/// By their bits in a mouse event's `buttons`.
const BUTTONS: [PointerButton; 3] = [PointerButton::Primary, PointerButton::Secondary, PointerButton::Middle];

/// Positions are in points.
#[derive(Deserialize)]
#[serde(tag = "type", rename_all = "camelCase", rename_all_fields = "camelCase")]
pub(super) enum PageEvent {
    Key(KeyEvent),
    Text {
        text: String,
    },
    Backspace,
    Mouse {
        at: [f32; 2],
        buttons: u8,
        modifiers: Held,
    },
    Leave,
    Touch {
        id: i64,
        phase: Phase,
        at: [f32; 2],
    },
    Wheel {
        delta: [f32; 2],
        in_lines: bool,
    },
    Pinch {
        factor: f32,
    },
    Focus {
        focused: bool,
    },
    Paste {
        text: String,
    },
    /// A pattern or a link.
    Open {
        text: String,
    },
    /// The address has been given another.
    Fragment {
        text: String,
    },
    Files {
        paths: Vec<PathBuf>,
        is_to_place: bool,
    },
    /// The embedded page's buttons.
    Play,
    Step,
    /// Of the canvas's size or scale, or of whether it can be seen.
    Change,
    Info {
        text: String,
    },
    Warning {
        text: String,
    },
    Error {
        text: String,
    },
}

#[derive(Deserialize)]
pub(super) struct KeyEvent {
    key: String,
    code: String,
    pressed: bool,
    repeat: bool,
    modifiers: Held,
}

#[derive(Clone, Copy, Deserialize)]
pub(super) struct Held {
    alt: bool,
    ctrl: bool,
    shift: bool,
    cmd: bool,
}

#[derive(Clone, Copy, Deserialize)]
#[serde(rename_all = "camelCase")]
pub(super) enum Phase {
    Start,
    Move,
    End,
    Cancel,
}

/// What has come since the last frame.
#[derive(Default)]
pub(super) struct Inbox {
    pub events: Vec<Event>,
    pub to_open: Vec<Command>,
    pub notices: Vec<(Severity, String)>,
    pub has_dialog: bool,
    pub is_embedded: bool,
    modifiers: Modifiers,
    buttons: u8,
    fingers: Fingers,
}

impl Inbox {
    /// Returns whether the browser should do nothing more about it.
    pub fn add(&mut self, event: PageEvent) -> bool {
        match event {
            PageEvent::Key(event) => return self.add_key(event),
            PageEvent::Text { text } => self.events.extend((!text.is_empty()).then_some(Event::Text(text))),
            PageEvent::Backspace => self.tap(Key::Backspace),
            PageEvent::Play => self.tap(Key::Enter),
            PageEvent::Step => self.tap(Key::Space),
            PageEvent::Mouse { at, buttons, modifiers } => self.add_mouse(at.into(), buttons, modifiers),
            PageEvent::Leave => self.events.push(Event::PointerGone),
            PageEvent::Touch { id, phase, at } => self.add_touch(id.cast_unsigned(), phase, at.into()),
            PageEvent::Wheel { delta, in_lines } => self.events.push(Event::MouseWheel {
                unit: if in_lines { MouseWheelUnit::Line } else { MouseWheelUnit::Point },
                delta: delta.into(),
                phase: TouchPhase::Move,
                source: egui::MouseWheelSource::Unknown,
                modifiers: self.modifiers,
            }),
            PageEvent::Pinch { factor } => self.events.push(Event::Zoom(factor)),
            PageEvent::Focus { focused } => self.events.push(Event::WindowFocused(focused)),
            PageEvent::Paste { text } | PageEvent::Open { text } if text.is_empty() => {
                self.notices.push((Severity::Error, "that is neither text nor a file".to_owned()));
            }
            PageEvent::Paste { text } => self.events.push(Event::Paste(text)),
            PageEvent::Fragment { text } if !is_link(&text) => {
                self.notices
                    .extend(text.parse::<Link>().err().map(|error| (Severity::Error, error.to_string())));
            }
            PageEvent::Open { text } | PageEvent::Fragment { text } => {
                self.to_open.push(Command::Leave(ReplaceWorld::Text(text.into())));
            }
            PageEvent::Files { paths, is_to_place: true } => {
                self.to_open.extend(paths.into_iter().map(|path| Editing::PickUp(Source::File(path)).into()));
            }
            PageEvent::Files { paths, .. } => self.to_open.extend(commands_to_open(paths)),
            PageEvent::Change => {}
            PageEvent::Info { text } => self.notices.push((Severity::Info, text)),
            PageEvent::Warning { text } => self.notices.push((Severity::Warning, text)),
            PageEvent::Error { text } => self.notices.push((Severity::Error, text)),
        }
        true
    }

    fn hold(&mut self, Held { alt, ctrl, shift, cmd }: Held) {
        let modifiers = Modifiers { alt, ctrl, shift, mac_cmd: cmd, command: ctrl || cmd };
        if std::mem::replace(&mut self.modifiers, modifiers) != modifiers {
            self.events.push(Event::ModifiersChanged(modifiers));
        }
    }

    fn tap(&mut self, key: Key) {
        let event = |pressed| Event::Key {
            key,
            physical_key: None,
            pressed,
            repeat: false,
            modifiers: Modifiers::NONE,
        };
        self.events.extend([true, false].map(event));
    }

    fn add_key(&mut self, KeyEvent { key: name, code, pressed, repeat, modifiers }: KeyEvent) -> bool {
        self.hold(modifiers);
        let modifiers = self.modifiers;
        // Option is how a Mac types many characters, so in a text field it is no shortcut.
        let is_typing = !modifiers.command && (!modifiers.alt || self.has_dialog);
        let typed = name.parse::<char>().ok().filter(|_| is_typing);
        let place = Key::from_name(&code);
        let Some(label) = Key::from_name(&name).or(place) else {
            self.events.extend((pressed && typed.is_some()).then_some(Event::Text(name)));
            return typed.is_some();
        };
        let chord = Chord::of(label, modifiers);
        let action = Press { label, place, modifiers, typed }.action();
        let is_wanted = match (chord, action) {
            (Some(chord), _) if chord.is_the_browsers() => false,
            // The browser does these itself, and a paste then comes with its text and needs no permission.
            (Some(Chord::Command(Key::V)), _) | (_, Some(Action::FullScreen)) => false,
            _ if self.is_embedded => action.is_some_and(Action::only_shows),
            // This is the way from the canvas to the browser's own controls.
            (Some(Chord::Shift(Key::Tab)), _) => self.has_dialog,
            _ => action.is_some() || is_typing,
        };
        // Held down, these would answer one question after another.
        if !is_wanted || repeat && matches!(label, Key::Enter | Key::Escape) {
            return is_wanted;
        }
        self.events.push(match action.filter(|_| self.has_dialog && pressed) {
            Some(Action::Copy) => Event::Copy,
            Some(Action::Cut) => Event::Cut,
            _ => Event::Key { key: label, physical_key: place, pressed, repeat, modifiers },
        });
        self.events.extend((pressed && typed.is_some()).then_some(Event::Text(name)));
        true
    }

    fn add_mouse(&mut self, pos: Pos2, buttons: u8, modifiers: Held) {
        self.hold(modifiers);
        self.events.push(Event::PointerMoved(pos));
        let changed = std::mem::replace(&mut self.buttons, buttons) ^ buttons;
        for (bit, button) in BUTTONS.into_iter().enumerate().filter(|(bit, _)| changed >> bit & 1 == 1) {
            let pressed = buttons >> bit & 1 == 1;
            self.events.push(Event::PointerButton { pos, button, pressed, modifiers: self.modifiers });
        }
    }

    fn add_touch(&mut self, id: u64, phase: Phase, pos: Pos2) {
        let phase = match phase {
            Phase::Start => TouchPhase::Start,
            Phase::Move => TouchPhase::Move,
            Phase::End => TouchPhase::End,
            Phase::Cancel => TouchPhase::Cancel,
        };
        // By this egui knows to let a finger drag a list.
        let device_id = egui::TouchDeviceId(0);
        self.events.push(Event::Touch { device_id, id: id.into(), phase, pos, force: None });
        self.events.extend(self.fingers.handle(id, phase, pos));
    }
}
