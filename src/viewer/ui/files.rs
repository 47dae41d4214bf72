//! Choosing a file inside the window, which works on a machine that has no dialogs of its own. The
//! system's dialog is one click away.

use super::form::Form;
use super::listing::{Gesture, Listing};
use super::previews::Previews;
use super::purpose::Purpose;
use crate::error::{Error, Result, printable};
use crate::format::atomic;
use crate::units::with_commas;
use crate::viewer::controller::Controller;
use crate::viewer::folder::Filter;
use crate::viewer::session::Command;
use egui::{Button, RichText, Ui, vec2};
use std::path::{Path, PathBuf};
use std::sync::mpsc::{self, Receiver, TryRecvError};
use std::time::Duration;
use web_time::Instant;

/// A system dialog that gives no file sooner than this was never shown.
const QUICKEST_CANCEL: Duration = Duration::from_millis(500);

pub(in crate::viewer) struct FileDialog {
    purpose: Purpose,
    listing: Listing,
    previews: Option<Previews>,
    /// A name or a path. For opening it is a filter too.
    name: String,
    /// A file that the user has been told exists.
    replacing: Option<PathBuf>,
    error: Option<Error>,
    system_dialog: Option<(Instant, Receiver<Option<PathBuf>>)>,
}

impl FileDialog {
    pub(super) const WIDTH: f32 = 700.0;

    pub fn new(purpose: Purpose, controller: &Controller) -> Self {
        let status = controller.status();
        let saved_as = status.path.as_deref().filter(|_| matches!(purpose, Purpose::Save(_)));
        let name = purpose.suggested_name(status);
        let listing = Listing::default();
        let mut dialog = Self {
            purpose,
            listing,
            previews: None,
            name,
            replacing: None,
            error: None,
            system_dialog: None,
        };
        let remembered = controller.settings.folder.as_deref().filter(|folder| folder.is_dir());
        dialog.enter(saved_as.map(atomic::folder_of).or(remembered).unwrap_or(Path::new(".")));
        if dialog.is_for_opening() {
            dialog.listing.highlight(controller.settings.recent.first().and_then(|last| last.file_name()));
        }
        dialog
    }

    pub(super) fn title(&self) -> &'static str {
        self.purpose.title()
    }

    fn is_for_opening(&self) -> bool {
        self.purpose.reads()
    }

    fn enter(&mut self, folder: &Path) {
        self.error = Listing::of(folder).map(|listing| self.listing = listing).err();
    }

    pub(super) fn show(&mut self, ui: &mut Ui, form: &mut Form) {
        self.heading(ui);
        let is_for_opening = self.is_for_opening();
        let extra_row = if matches!(self.purpose, Purpose::Record(_)) { 34.0 } else { 0.0 };
        let height = (form.height - 140.0 - extra_row).clamp(60.0, 360.0);
        let previews =
            self.previews.get_or_insert_with(|| Previews::start(ui.ctx(), form.controller.settings.theme));
        let gesture = self.listing.show(ui, height, is_for_opening, previews, form.colours);
        if gesture.is_some() {
            self.error = None;
            self.take_highlighted_name();
        }
        let placeholder =
            if self.is_for_opening() { "Type to filter, or a path" } else { "A name or a path" };
        let field = form.field(ui, "File name", &mut self.name, placeholder, true);
        if gesture.is_some() {
            field.request_focus();
        }
        if field.changed() {
            self.error = None;
            self.replacing = None;
            if self.is_for_opening() { self.listing.narrow(&self.name) } else { self.listing.highlight(None) }
        }
        self.purpose.more_fields(ui, form);
        self.remark(ui, form);

        let (is_confirmed, in_new_tab) = self.buttons(ui, form);
        let is_chosen = is_confirmed || in_new_tab || matches!(gesture, Some(Gesture::Chosen));
        match is_chosen.then(|| self.chosen_path()).or_else(|| self.system_answer()) {
            Some(path) if path.is_dir() => {
                if self.is_for_opening() || self.listing.highlighted().is_none() {
                    self.name.clear();
                }
                self.enter(&path);
            }
            Some(path) => self.error = self.accept(path, in_new_tab, form).err(),
            None => {}
        }
    }

    fn heading(&self, ui: &mut Ui) {
        let [matching, all] = self.listing.counts().map(|count| with_commas(count as u64));
        let files =
            if matching == all { format!("Files: {all}") } else { format!("Files: {matching} of {all}") };
        let folder = RichText::new(printable(&self.listing.folder.to_string_lossy())).weak();
        egui::Sides::new().shrink_left().truncate().show(ui, |ui| ui.label(folder), |ui| ui.weak(files));
    }

    /// For saving, a file that is picked gives its name.
    fn take_highlighted_name(&mut self) {
        let file = self.listing.highlighted().filter(|entry| entry.is_file && entry.name != *self.name);
        if let Some(entry) = file.filter(|_| !self.is_for_opening()) {
            self.name = entry.name.to_string_lossy().into_owned();
            self.replacing = None;
        }
    }

    fn remark(&self, ui: &mut Ui, form: &Form) {
        match (&self.error, &self.replacing) {
            (Some(error), _) => form.complain(ui, error),
            (_, Some(_)) if !self.is_for_opening() => {
                ui.colored_label(form.colours.warning, "That file exists. Replace it?");
            }
            _ => self.purpose.advice(ui, form.controller.status()),
        }
    }

    /// Returns whether the choice was confirmed, and whether a new tab was asked for instead.
    fn buttons(&mut self, ui: &mut Ui, form: &mut Form) -> (bool, bool) {
        let is_replacing = self.replacing.is_some() && !self.is_for_opening();
        let confirm = if is_replacing { "Replace" } else { self.purpose.verb() };
        let has_choice = !self.name.is_empty() || self.listing.highlighted().is_some();
        let mut in_new_tab = false;
        let is_confirmed = form.buttons(ui, confirm, has_choice, |ui, form| {
            if matches!(self.purpose, Purpose::Open) {
                in_new_tab = form.second_button(ui, "In a new tab", has_choice);
            }
            let system =
                Button::new("System dialog…").frame_when_inactive(false).min_size(vec2(0.0, 28.0)).truncate();
            if ui.add_enabled(self.system_dialog.is_none(), system).clicked() {
                self.ask_system(ui.ctx().clone());
            }
        });
        (is_confirmed, in_new_tab)
    }

    fn chosen_path(&self) -> PathBuf {
        if let Some(entry) = self.listing.highlighted() {
            return self.listing.folder.join(&entry.name);
        }
        match (Path::new(&self.name).strip_prefix("~"), std::env::home_dir()) {
            (Ok(rest), Some(home)) => home.join(rest),
            _ => self.listing.folder.join(&self.name),
        }
    }

    fn accept(&mut self, path: PathBuf, in_new_tab: bool, form: &mut Form) -> Result<()> {
        let path = self.purpose.checked(path)?;
        if self.is_for_opening() {
            // One file's whole name would leave nothing to leaf through.
            let is_a_filter = self.listing.highlighted().is_some_and(|entry| entry.name != *self.name);
            form.controller.filter = if is_a_filter { Filter::new(&self.name) } else { Filter::default() };
        } else if path.exists() && self.replacing.replace(path.clone()).as_ref() != Some(&path) {
            return Ok(());
        }
        if in_new_tab {
            form.finish(Command::NewTab(Some(path)));
            return Ok(());
        }
        self.purpose.carry_out(path, form)
    }

    fn ask_system(&mut self, context: egui::Context) {
        // macOS wants the dialog begun on this thread. Waiting for it here would freeze the window.
        let dialog = rfd::AsyncFileDialog::new().set_directory(&self.listing.folder);
        let answer: std::pin::Pin<Box<dyn Future<Output = _> + Send>> = match self.purpose {
            Purpose::Open | Purpose::Place => Box::pin(dialog.pick_file()),
            _ => Box::pin(dialog.set_file_name(&self.name).save_file()),
        };
        let (sender, receiver) = mpsc::channel();
        self.system_dialog = Some((Instant::now(), receiver));
        std::thread::spawn(move || {
            _ = sender.send(pollster::block_on(answer).map(|file| file.path().to_owned()));
            context.request_repaint();
        });
    }

    fn system_answer(&mut self) -> Option<PathBuf> {
        let answer = match self.system_dialog.as_ref()?.1.try_recv() {
            Err(TryRecvError::Empty) => return None,
            answer => answer.ok().flatten(),
        };
        let (asked, _) = self.system_dialog.take()?;
        if answer.is_none() && asked.elapsed() < QUICKEST_CANCEL {
            self.error = Some(Error::machine("this system has no file dialog, so choose the file here"));
        }
        // The system has already asked about replacing.
        self.replacing.clone_from(&answer);
        answer
    }
}
