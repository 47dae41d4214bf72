//! The dialog for the name, the author and the comments. It also asks whose work an edited pattern is.

use super::form::{Form, hint, row};
use crate::catalog::ENTRIES;
use crate::cells::pattern::Notes;
use crate::error::Result;
use crate::viewer::session::{Command, Severity, Status};
use egui::{Key, Modifiers, ScrollArea, TextEdit, TextStyle, Ui};
use std::sync::Arc;

/// Longer comments would slow every frame, so they are left as they are.
const MOST_BYTES_EDITED: usize = 1 << 16;

pub(in crate::viewer) struct CreditForm {
    earlier: Arc<Notes>,
    name: String,
    author: String,
    comments: Option<String>,
    /// The command that is waiting for the answer.
    then: Option<Box<Command>>,
}

impl CreditForm {
    pub fn of(status: &Status) -> Self {
        let Notes { name, author, comments } = &*status.notes;
        let is_short = comments.iter().map(|line| line.len() + 1).sum::<usize>() <= MOST_BYTES_EDITED;
        Self {
            earlier: status.notes.clone(),
            name: name.clone().unwrap_or_default(),
            author: author.clone().unwrap_or_default(),
            comments: is_short.then(|| comments.join("\n")),
            then: None,
        }
    }

    /// Comments stay unless they are the library's, since they may be the user's own.
    pub fn in_doubt(status: &Status, then: Box<Command>) -> Self {
        let first = status.notes.comments.first();
        let is_built_in = first.is_some_and(|first| ENTRIES.iter().any(|entry| entry.description == first));
        let form = Self::of(status);
        let comments = if is_built_in { Some(String::new()) } else { form.comments };
        Self { name: String::new(), author: String::new(), comments, then: Some(then), ..form }
    }

    pub(super) fn title(&self) -> &'static str {
        if self.then.is_some() { "Whose work is it now?" } else { "Name and author" }
    }

    pub(super) fn show(&mut self, ui: &mut Ui, form: &mut Form) {
        if self.then.is_some() {
            let name =
                self.earlier.name.as_ref().map_or("a pattern".to_owned(), |name| format!("“{name:.80}”"));
            let author = self.earlier.author.as_ref().map(|author| format!(" ({author:.80})"));
            ui.label(format!("It began as {name}{}, and has been edited since.", author.unwrap_or_default()));
        }
        egui::Grid::new("credit").num_columns(2).spacing([16.0, 8.0]).show(ui, |ui| {
            row(ui, "Name", |ui| _ = form.field(ui, "Name", &mut self.name, "None", true));
            row(ui, "Author", |ui| _ = form.field(ui, "Author", &mut self.author, "Nobody", false));
        });
        match &mut self.comments {
            Some(comments) => {
                comments_field(ui, form, comments);
                if self.then.is_some() && !comments.is_empty() && ui.button("Clear the comments").clicked() {
                    comments.clear();
                }
            }
            None => hint(ui, "The comments are too long to edit here, and stay as they are."),
        }

        let keep = |ui: &mut Ui, form: &mut Form| {
            if self.then.is_some() && form.second_button(ui, "Keep the old", true) {
                form.finish(Command::SetNotes(self.earlier.clone(), self.then.clone()));
            }
        };
        if form.buttons(ui, "Use these", true, keep) {
            match self.notes() {
                Ok(notes) => form.finish(Command::SetNotes(Arc::new(notes), self.then.clone())),
                Err(error) => form.controller.notify(Severity::Error, error.to_string()),
            }
        }
    }

    fn notes(&self) -> Result<Notes> {
        let mut notes = Notes::default();
        notes.set_name(&self.name);
        notes.set_author(&self.author);
        match &self.comments {
            Some(comments) => notes.set_comments(comments)?,
            None => notes.comments.clone_from(&self.earlier.comments),
        }
        Ok(notes)
    }
}

fn comments_field(ui: &mut Ui, form: &Form, comments: &mut String) {
    let field = TextEdit::multiline(comments).hint_text("Comments").font(TextStyle::Monospace);
    let field = field.desired_rows(5).desired_width(f32::INFINITY);
    let shown =
        ScrollArea::vertical().max_height(160.0).show(ui, |ui| ui.add(field).accessible_name("Comments"));
    form.fields.borrow_mut().push(shown.inner_rect);
    if shown.inner.has_focus() {
        // Here it begins a line, and does not confirm.
        ui.input_mut(|input| input.consume_key(Modifiers::NONE, Key::Enter));
    }
}
