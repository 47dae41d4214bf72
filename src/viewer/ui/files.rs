//! Choosing a file inside the window, which works on a machine that has no dialogs of its own. The
//! system's dialog is one click away.

use super::form::{Form, hint};
use super::listing::{Gesture, Listing};
use super::previews::Previews;
use crate::error::{Error, Result, printable};
use crate::format::{self, atomic};
use crate::render::theme::Colour;
use crate::render::{Caption, png};
use crate::units::with_commas;
use crate::viewer::controller::Controller;
use crate::viewer::desk::DeskCommand;
use crate::viewer::folder::Filter;
use crate::viewer::session::{Command, Departure, Severity};
use crate::viewer::worker::{Order, Take};
use egui::{Button, RichText, Ui, vec2};
use std::path::{Path, PathBuf};
use std::sync::mpsc::{self, Receiver, TryRecvError};
use std::time::{Duration, Instant};

/// A system dialog that gives no file sooner than this was never shown.
const QUICKEST_CANCEL: Duration = Duration::from_millis(500);

pub(in crate::viewer) enum Purpose {
    Open,
    /// And then perhaps leave.
    Save(Option<Departure>),
    Screenshot([u32; 2], Vec<Colour>),
    /// With the caption that has been typed.
    Record(String),
}

pub(in crate::viewer) struct Browser {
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

impl Browser {
    pub fn new(purpose: Purpose, controller: &Controller) -> Self {
        let status = controller.status();
        let saved_as = status.path.as_deref().filter(|_| matches!(purpose, Purpose::Save(_)));
        let name = match (&purpose, saved_as.and_then(Path::file_name)) {
            (Purpose::Open, _) => String::new(),
            (Purpose::Save(_), Some(name)) => name.to_string_lossy().into_owned(),
            (Purpose::Save(_), None) => {
                status.file_name.clone().unwrap_or_else(|| format!("generation-{}.rle", status.generation))
            }
            (Purpose::Screenshot(..), _) => format!("generation-{}.png", status.generation),
            (Purpose::Record(_), _) => "recording.gif".to_owned(),
        };
        let listing = Listing::default();
        let mut browser = Self {
            purpose,
            listing,
            previews: None,
            name,
            replacing: None,
            error: None,
            system_dialog: None,
        };
        let remembered = controller.settings.folder.as_deref().filter(|folder| folder.is_dir());
        browser.enter(saved_as.map(atomic::folder_of).or(remembered).unwrap_or(Path::new(".")));
        if browser.is_for_opening() {
            browser.listing.highlight(controller.settings.recent.first().and_then(|last| last.file_name()));
        }
        browser
    }

    pub(super) fn title(&self) -> &'static str {
        match self.purpose {
            Purpose::Open => "Open",
            Purpose::Save(_) => "Save",
            Purpose::Screenshot(..) => "Save a screenshot",
            Purpose::Record(_) => "Record a GIF",
        }
    }

    fn is_for_opening(&self) -> bool {
        matches!(self.purpose, Purpose::Open)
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
        let field = form.field(ui, &mut self.name, placeholder, true);
        if gesture.is_some() || ui.memory(|memory| memory.focused().is_none()) {
            field.request_focus();
        }
        if field.changed() {
            self.error = None;
            self.replacing = None;
            if self.is_for_opening() { self.listing.narrow(&self.name) } else { self.listing.highlight(None) }
        }
        if let Purpose::Record(caption) = &mut self.purpose {
            form.field(ui, caption, "A caption, if you like, with {generation} or {population}", false);
        }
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
        match (&self.error, &self.replacing, &self.purpose) {
            (Some(error), ..) => form.complain(ui, error),
            (.., Purpose::Open) => {
                hint(ui, "Afterwards, Page Down and Page Up open the next and the previous match.")
            }
            (_, Some(_), _) => _ = ui.colored_label(form.colours.warning, "That file exists. Replace it?"),
            (.., Purpose::Save(_)) => {
                let has_states = form.controller.status().rule.states() > 2;
                let endings =
                    if has_states { ".rle, .mc or .npy" } else { ".rle, .mc, .cells, .lif, .pbm or .npy" };
                hint(ui, format!("The ending picks the format: {endings}, each also with .gz"));
            }
            (.., Purpose::Record(_)) => {
                hint(ui, "Each step and each edit is a frame, until Shift+F12 again.")
            }
            (.., Purpose::Screenshot(..)) => {}
        }
    }

    /// Returns whether the choice was confirmed, and whether a new tab was asked for instead.
    fn buttons(&mut self, ui: &mut Ui, form: &mut Form) -> (bool, bool) {
        let confirm = match self.purpose {
            Purpose::Open => "Open",
            _ if self.replacing.is_some() => "Replace",
            Purpose::Record(_) => "Record",
            Purpose::Save(_) | Purpose::Screenshot(..) => "Save",
        };
        let has_choice = !self.name.is_empty() || self.listing.highlighted().is_some();
        let mut in_new_tab = false;
        let is_confirmed = form.buttons(ui, confirm, has_choice, |ui, form| {
            if self.is_for_opening() {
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

    fn accept(&mut self, mut path: PathBuf, in_new_tab: bool, form: &mut Form) -> Result<()> {
        let mut end_in = |ending: &str| {
            if !path.extension().is_some_and(|own| own.eq_ignore_ascii_case(ending)) {
                path.add_extension(ending);
            }
            atomic::check(&path)
        };
        match self.purpose {
            Purpose::Open => _ = path.metadata().map_err(|cause| Error::input(cause).at(path.display()))?,
            Purpose::Save(_) => {
                if path.extension().is_none() {
                    path.set_extension("rle");
                }
                format::check_target(&path)?;
            }
            Purpose::Screenshot(..) => end_in("png")?,
            Purpose::Record(ref caption) => Caption::new(caption).and_then(|_| end_in("gif"))?,
        }
        let overwrites = !self.is_for_opening() && path.exists();
        if overwrites && self.replacing.replace(path.clone()).as_ref() != Some(&path) {
            return Ok(());
        }
        match &self.purpose {
            Purpose::Open => {
                // One file's whole name would leave nothing to leaf through.
                let is_a_filter = self.listing.highlighted().is_some_and(|entry| entry.name != *self.name);
                form.controller.filter =
                    if is_a_filter { Filter::new(&self.name) } else { Filter::default() };
                if in_new_tab {
                    form.finish(DeskCommand::NewTab(Some(path)));
                } else {
                    form.finish(Command::Leave(Departure::Open(path)));
                }
            }
            Purpose::Save(then) => form.finish(Command::Save(Some(path), then.clone())),
            Purpose::Screenshot(size, pixels) => {
                png::save(&path, *size, pixels.as_flattened(), None, &|| Ok(()))?;
                form.controller
                    .notify(Severity::Info, format!("saved {}", printable(&path.to_string_lossy())));
                form.close();
            }
            Purpose::Record(caption) => {
                let caption = Some(caption.clone()).filter(|text| !text.trim().is_empty());
                let camera = form.controller.navigator.camera;
                form.finish(Order::Record(Some(Take { path, camera, caption })));
            }
        }
        Ok(())
    }

    fn ask_system(&mut self, context: egui::Context) {
        // macOS wants the dialog begun on this thread. Waiting for it here would freeze the window.
        let dialog = rfd::AsyncFileDialog::new().set_directory(&self.listing.folder);
        let answer: std::pin::Pin<Box<dyn Future<Output = _> + Send>> = match self.purpose {
            Purpose::Open => Box::pin(dialog.pick_file()),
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
