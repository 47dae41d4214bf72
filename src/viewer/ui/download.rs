//! Naming a file that the browser is to download. It has a picker of its own for opening one.

use super::form::Form;
use super::purpose::Purpose;
use crate::error::{Error, Result};
use crate::viewer::controller::Controller;
use egui::Ui;

pub(in crate::viewer) struct FileDialog {
    purpose: Purpose,
    name: String,
    error: Option<Error>,
}

impl FileDialog {
    pub(super) const WIDTH: f32 = 460.0;

    pub fn new(purpose: Purpose, controller: &Controller) -> Self {
        Self { name: purpose.suggested_name(controller.status()), purpose, error: None }
    }

    pub(super) fn title(&self) -> &'static str {
        self.purpose.title()
    }

    pub(super) fn show(&mut self, ui: &mut Ui, form: &mut Form) {
        if form.field(ui, "File name", &mut self.name, "A name for the download", true).changed() {
            self.error = None;
        }
        self.purpose.more_fields(ui, form);
        match &self.error {
            Some(error) => form.complain(ui, error),
            None => self.purpose.advice(ui, form.controller.status()),
        }
        if form.buttons(ui, self.purpose.verb(), !self.name.trim().is_empty(), |_, _| {}) {
            self.error = self.accept(form).err();
        }
    }

    fn accept(&self, form: &mut Form) -> Result<()> {
        if self.name.contains(['/', '\\']) {
            return Err(Error::input("the browser picks the folder, so give only a name"));
        }
        self.purpose.carry_out(self.purpose.checked(self.name.trim().into())?, form)
    }
}
