//! Which action a press of a key asks for, on any layout.
//!
//! A shortcut goes by the key's label. Where the label is not Latin, it goes by what a US keyboard has in
//! that place, which is what such keyboards print beside their own letters.

use super::actions::{Action, Chord};
use egui::{Key, Modifiers};

pub(super) struct Press {
    /// For a label that it has no name for, egui gives the place here too.
    pub label: Key,
    pub place: Option<Key>,
    pub modifiers: Modifiers,
    pub typed: Option<char>,
}

impl Press {
    pub fn action(&self) -> Option<Action> {
        let chords = [Chord::of(self.label, self.modifiers), self.typed.map(Chord::Typed), self.by_place()];
        chords.into_iter().flatten().find_map(Chord::action)
    }

    fn by_place(&self) -> Option<Chord> {
        let place = self.place?;
        // Greek and Hebrew layouts have punctuation where Q is.
        if place == Key::Q && matches!(self.label, Key::Semicolon | Key::Slash) {
            return Chord::of(place, self.modifiers);
        }
        self.typed.filter(|typed| !typed.is_ascii() && !self.modifiers.alt)?;
        typed_on_us_keyboard(place, self.modifiers.shift).map(Chord::Typed)
    }
}

/// Only for the keys whose characters are shortcuts.
fn typed_on_us_keyboard(place: Key, shift: bool) -> Option<char> {
    let [plain, shifted] = match place {
        Key::Num1 => ['1', '!'],
        Key::Minus => ['-', '_'],
        Key::Equals => ['=', '+'],
        Key::OpenBracket => ['[', '{'],
        Key::CloseBracket => [']', '}'],
        Key::Comma => [',', '<'],
        Key::Period => ['.', '>'],
        Key::Slash => ['/', '?'],
        _ => return None,
    };
    Some(if shift { shifted } else { plain })
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::viewer::actions::bindings;

    fn press(label: Key, place: Key, modifiers: Modifiers, typed: Option<char>) -> Option<Action> {
        Press { label, place: Some(place), modifiers, typed }.action()
    }

    #[test]
    fn every_typed_shortcut_has_a_key_on_a_layout_with_no_ascii() {
        for (action, _, chords) in bindings() {
            for chord in chords.iter().filter(|chord| matches!(chord, Chord::Typed(_))) {
                let mut places = Key::ALL.iter().flat_map(|&place| [(place, false), (place, true)]);
                let found = places.find(|&(place, shift)| {
                    typed_on_us_keyboard(place, shift).map(Chord::Typed) == Some(*chord)
                });
                let (place, shift) = found.unwrap_or_else(|| panic!("no key types {chord}"));
                let modifiers = Modifiers { shift, ..Modifiers::NONE };
                assert_eq!(press(place, place, modifiers, Some('ж')), Some(*action), "{chord}");
            }
        }
    }

    #[test]
    fn a_latin_label_comes_before_its_place() {
        // Dvorak has `=` where `]` is, and `/` where `[` is.
        assert_eq!(press(Key::Equals, Key::CloseBracket, Modifiers::NONE, Some('=')), Some(Action::Faster));
        assert_eq!(press(Key::Slash, Key::OpenBracket, Modifiers::NONE, Some('/')), Some(Action::Find));
        assert_eq!(press(Key::Quote, Key::Q, Modifiers::COMMAND, None), None);
    }

    #[test]
    fn a_greek_keyboard_can_quit() {
        assert_eq!(press(Key::Semicolon, Key::Q, Modifiers::COMMAND, None), Some(Action::Quit));
    }
}
