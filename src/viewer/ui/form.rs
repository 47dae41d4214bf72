//! The parts that dialogs share.

use super::access;
use super::style::{Colours, is_phone, is_touch, target};
use super::wording::{sentence, shortened};
use crate::error::{Error, Result};
use crate::viewer::controller::Controller;
use crate::viewer::session::Command;
use egui::text::{CCursor, CCursorRange};
use egui::{Align, Button, Key, Layout, Rect, RichText, TextEdit, Ui, vec2};
use std::cell::RefCell;

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Ending {
    Closed,
    /// It has sent a command, and is to come back if that is refused.
    Submitted,
}

/// What a dialog's contents work with.
pub(super) struct Form<'a> {
    pub controller: &'a mut Controller,
    pub colours: &'a Colours,
    /// The most that the contents can take without scrolling.
    pub height: f32,
    pub ending: Option<Ending>,
    /// This is the dialog's first frame.
    pub opening: bool,
    /// The name of the button that closes it.
    pub cancel: &'static str,
    /// Where its text fields are.
    pub fields: RefCell<Vec<Rect>>,
}

impl Form<'_> {
    pub fn finish(&mut self, command: impl Into<Command>) {
        self.controller.send(Command::Submit(Box::new(command.into())));
        self.ending = Some(Ending::Submitted);
    }

    pub fn close(&mut self) {
        self.ending = Some(Ending::Closed);
    }

    /// A line of text, with a `name` for a screen reader. The `first` in a dialog has the focus whenever nothing
    /// else does, and is then all selected, to be typed over.
    pub fn field(
        &self,
        ui: &mut Ui,
        name: &str,
        text: &mut String,
        hint: &str,
        first: bool,
    ) -> egui::Response {
        let id = ui.scope_id().with(name);
        // On a phone the focus would raise the keyboard.
        let is_free = !is_touch(ui) && ui.memory(|memory| memory.focused().is_none());
        if first && (self.opening || is_free) {
            ui.memory_mut(|memory| memory.request_focus(id));
            let mut state = TextEdit::load_state(ui.ctx(), id).unwrap_or_default();
            state
                .cursor
                .set_char_range(Some(CCursorRange::two(CCursor::new(0), CCursor::new(text.chars().count()))));
            state.store(ui.ctx(), id);
        }
        let field = TextEdit::singleline(text)
            .id(id)
            .hint_text(hint)
            .desired_width(f32::INFINITY)
            .margin(vec2(8.0, if is_touch(ui) { 12.0 } else { 5.0 }));
        // Enter is the dialog's, and if the text is refused the cursor is still there to mend it.
        let response = ui.add(field.return_key(None)).accessible_name(name);
        self.fields.borrow_mut().push(response.interact_rect);
        response
    }

    pub fn complain(&self, ui: &mut Ui, error: &Error) {
        access::announce(&ui.colored_label(self.colours.error, sentence(&error.to_string())));
    }

    /// What was typed is in the field above, so a long quotation of it need not be whole.
    pub fn complain_of_typing(&self, ui: &mut Ui, error: &Error) {
        let words: Vec<_> = error.to_string().split(' ').map(shortened).collect();
        self.complain(ui, &Error::input(words.join(" ")));
    }

    /// The last row: Cancel, a button that confirms, and any `more`. Returns whether it was confirmed.
    pub fn buttons(
        &mut self,
        ui: &mut Ui,
        confirm: &str,
        enabled: bool,
        more: impl FnOnce(&mut Ui, &mut Self),
    ) -> bool {
        ui.add_space(8.0);
        let row = ui.allocate_ui_with_layout(
            vec2(ui.available_width(), target(ui, 28.0)),
            Layout::right_to_left(Align::Center),
            |ui| {
                let size = button_size(ui);
                let label = RichText::new(confirm).color(self.colours.background);
                let confirmed = ui
                    .add_enabled(enabled, Button::new(label).fill(self.colours.accent).min_size(size))
                    .clicked();
                if ui.add(Button::new(self.cancel).min_size(size)).clicked() {
                    self.close();
                }
                more(ui, self);
                confirmed
            },
        );
        enabled && self.ending.is_none() && (row.inner || ui.input(|input| input.key_pressed(Key::Enter)))
    }

    /// A button for `more`, which Shift+Enter presses. Returns whether it was pressed.
    pub fn second_button(&self, ui: &mut Ui, name: &str, enabled: bool) -> bool {
        let button = Button::new(name).min_size(button_size(ui));
        let button = if is_phone(ui) || is_touch(ui) { button } else { button.shortcut_text("Shift+Enter") };
        ui.add_enabled(enabled, button).clicked() || enabled && ui.input(has_shift_enter)
    }

    /// The last rows of a dialog whose fields make a value. Shows why they do not, or returns it once confirmed.
    pub fn confirmed<T>(&mut self, ui: &mut Ui, confirm: &str, value: Result<T>) -> Option<T> {
        if let Err(error) = &value {
            self.complain_of_typing(ui, error);
        }
        let is_confirmed = self.buttons(ui, confirm, value.is_ok(), |_, _| {});
        value.ok().filter(|_| is_confirmed)
    }

    /// As `confirmed`, for fields that make a command.
    pub fn submit(&mut self, ui: &mut Ui, confirm: &str, command: Result<impl Into<Command>>) {
        if let Some(command) = self.confirmed(ui, confirm, command) {
            self.finish(command);
        }
    }
}

pub(super) fn button_size(ui: &Ui) -> egui::Vec2 {
    vec2(if is_phone(ui) { 64.0 } else { 80.0 }, target(ui, 28.0))
}

/// The name of a key, where there are keys.
pub(super) fn key_hint<'a>(ui: &Ui, key: &'a str) -> &'a str {
    if is_touch(ui) { "" } else { key }
}

pub(super) fn hint(ui: &mut Ui, text: impl Into<String>) {
    ui.small(RichText::new(text).weak());
}

/// By the press itself, since Shift may be up again by the end of a slow frame.
fn has_shift_enter(input: &egui::InputState) -> bool {
    input.events.iter().any(|event| {
        matches!(event, egui::Event::Key { key: Key::Enter, pressed: true, modifiers, .. } if modifiers.shift)
    })
}

/// A row of a grid of fields.
pub(super) fn row(ui: &mut Ui, name: &str, contents: impl FnOnce(&mut Ui)) {
    ui.weak(name);
    contents(ui);
    ui.end_row();
}
