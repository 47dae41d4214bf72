//! Choosing a file inside the window, which works on a machine that has no dialogs of its own. The
//! system's dialog is one click away.

use super::form::Form;
use crate::error::{Error, Result, printable};
use crate::format;
use crate::render::png;
use crate::render::theme::Colour;
use crate::viewer::controller::Request;
use crate::viewer::session::{Command, Departure, Severity, Status};
use egui::{Button, RichText, ScrollArea, Ui, vec2};
use std::ffi::OsString;
use std::path::{Path, PathBuf};
use std::sync::mpsc::{self, Receiver, TryRecvError};
use std::time::{Duration, Instant};

const ROW_HEIGHT: f32 = 22.0;
/// A system dialog that gives no file sooner than this was never shown.
const QUICKEST_CANCEL: Duration = Duration::from_millis(500);

pub(in crate::viewer) enum Purpose {
    Open,
    /// And then perhaps leave.
    Save(Option<Departure>),
    Screenshot([u32; 2], Vec<Colour>),
}

pub(in crate::viewer) struct Browser {
    purpose: Purpose,
    directory: PathBuf,
    /// Whether each is a file, and its name. Directories come first.
    entries: Vec<(bool, OsString)>,
    name: String,
    /// A file that the user has been told exists.
    replacing: Option<PathBuf>,
    error: Option<Error>,
    system_dialog: Option<(Instant, Receiver<Option<PathBuf>>)>,
}

impl Browser {
    pub fn new(purpose: Purpose, status: &Status) -> Self {
        let name = match (&purpose, status.path.as_deref().and_then(Path::file_name)) {
            (Purpose::Open, _) => String::new(),
            (Purpose::Save(_), Some(name)) => name.to_string_lossy().into_owned(),
            (Purpose::Save(_), None) => {
                status.file_name.clone().unwrap_or_else(|| format!("generation-{}.rle", status.generation))
            }
            (Purpose::Screenshot(..), _) => format!("generation-{}.png", status.generation),
        };
        let mut browser = Self {
            purpose,
            directory: PathBuf::new(),
            entries: Vec::new(),
            name,
            replacing: None,
            error: None,
            system_dialog: None,
        };
        browser.enter(status.directory.as_deref().unwrap_or(Path::new(".")));
        browser
    }

    pub(super) fn title(&self) -> &'static str {
        match self.purpose {
            Purpose::Open => "Open",
            Purpose::Save(_) => "Save",
            Purpose::Screenshot(..) => "Save a screenshot",
        }
    }

    fn enter(&mut self, directory: &Path) {
        let listing = directory.canonicalize().and_then(|directory| Ok((directory.read_dir()?, directory)));
        let Ok((listing, directory)) =
            listing.map_err(|cause| self.error = Some(Error::input(cause).at(directory.display())))
        else {
            return;
        };
        let visible =
            listing.flatten().filter(|entry| !entry.file_name().as_encoded_bytes().starts_with(b"."));
        self.entries = visible.map(|entry| (!entry.path().is_dir(), entry.file_name())).collect();
        self.entries.sort_by_cached_key(|(is_file, name)| (*is_file, name.to_ascii_lowercase()));
        self.entries.splice(..0, directory.parent().map(|_| (false, "..".into())));
        self.directory = directory;
        self.error = None;
    }

    pub(super) fn show(&mut self, ui: &mut Ui, form: &mut Form) {
        ui.add(
            egui::Label::new(RichText::new(printable(&self.directory.to_string_lossy())).weak()).truncate(),
        );
        let mut chosen = self.listing(ui, form);
        let field = form.field(ui, &mut self.name, "A name or a path", true);
        if chosen.is_some() || ui.memory(|memory| memory.focused().is_none()) {
            field.request_focus();
        }
        if field.changed() {
            self.error = None;
            self.replacing = None;
        }
        match (&self.error, &self.replacing, &self.purpose) {
            (Some(error), ..) => form.complain(ui, error),
            (_, Some(_), _) => _ = ui.colored_label(form.colours.warning, "That file exists. Replace it?"),
            (.., Purpose::Save(_)) => {
                let has_states = form.controller.status().rule.states() > 2;
                let endings =
                    if has_states { ".rle, .mc or .npy" } else { ".rle, .mc, .cells, .lif, .pbm or .npy" };
                let hint = format!("The ending picks the format: {endings}, each also with .gz");
                ui.small(RichText::new(hint).weak());
            }
            _ => {}
        }
        let confirm = match self.purpose {
            Purpose::Open => "Open",
            _ if self.replacing.is_some() => "Replace",
            _ => "Save",
        };
        let confirmed = form.buttons(ui, confirm, !self.name.is_empty(), |ui, _| {
            if ui
                .add_enabled(self.system_dialog.is_none(), Button::new("System dialog…").frame(false))
                .clicked()
            {
                self.ask_system(ui.ctx().clone());
            }
        });
        chosen = chosen.or(confirmed.then(|| self.typed_path())).or_else(|| self.system_answer());
        match chosen {
            Some(path) if path.is_dir() => {
                self.enter(&path);
                if confirmed {
                    self.name.clear();
                }
            }
            Some(path) => self.error = self.accept(path, form).err(),
            None => {}
        }
    }

    /// Returns a directory that was clicked or a file that was double-clicked.
    fn listing(&mut self, ui: &mut Ui, form: &Form) -> Option<PathBuf> {
        let mut chosen = None;
        let height = (form.height - 150.0).clamp(2.0 * ROW_HEIGHT, 300.0);
        form.colours.card().fill(form.colours.background).inner_margin(4).show(ui, |ui| {
            ui.spacing_mut().item_spacing.y = 0.0;
            ui.spacing_mut().button_padding.y = 0.0;
            ui.spacing_mut().interact_size.y = ROW_HEIGHT;
            let rows = ScrollArea::vertical().id_salt(&self.directory).auto_shrink(false).max_height(height);
            rows.min_scrolled_height(height).show_rows(ui, ROW_HEIGHT, self.entries.len(), |ui, range| {
                for (is_file, name) in &self.entries[range] {
                    let text = printable(&name.to_string_lossy());
                    let label = if *is_file {
                        RichText::new(text)
                    } else {
                        RichText::new(text + "/").color(form.colours.accent)
                    };
                    let row = Button::selectable(*name == *self.name, label).right_text("").truncate();
                    let row = ui.add(row.min_size(vec2(ui.available_width(), ROW_HEIGHT)));
                    // The first click of the two opened a folder, and this row has only just appeared.
                    if row.double_clicked() && *name != *self.name {
                        continue;
                    }
                    if row.clicked() && *is_file && *name != *self.name {
                        self.name = name.to_string_lossy().into_owned();
                        self.replacing = None;
                    } else if row.clicked() {
                        chosen = Some(self.directory.join(name));
                    }
                }
            });
        });
        chosen
    }

    fn typed_path(&self) -> PathBuf {
        match (Path::new(&self.name).strip_prefix("~"), std::env::home_dir()) {
            (Ok(rest), Some(home)) => home.join(rest),
            _ => self.directory.join(&self.name),
        }
    }

    fn accept(&mut self, mut path: PathBuf, form: &mut Form) -> Result<()> {
        match self.purpose {
            Purpose::Open => _ = path.metadata().map_err(|cause| Error::input(cause).at(path.display()))?,
            Purpose::Save(_) => {
                if path.extension().is_none() {
                    path.set_extension("rle");
                }
                format::check_target(&path)?;
            }
            Purpose::Screenshot(..) if path.extension().is_some_and(|it| it.eq_ignore_ascii_case("png")) => {}
            Purpose::Screenshot(..) => _ = path.add_extension("png"),
        }
        let overwrites = !matches!(self.purpose, Purpose::Open) && path.exists();
        if overwrites && self.replacing.replace(path.clone()).as_ref() != Some(&path) {
            return Ok(());
        }
        match &self.purpose {
            Purpose::Open => form.finish(Command::Leave(Departure::Open(path))),
            Purpose::Save(then) => form.finish(Command::Save(Some(path), then.clone())),
            Purpose::Screenshot(size, pixels) => {
                png::save(&path, *size, pixels.as_flattened(), None, &|| Ok(()))?;
                let saved = format!("saved {}", printable(&path.to_string_lossy()));
                form.controller.requests.push(Request::Notice(Severity::Info, saved));
                form.done = true;
            }
        }
        Ok(())
    }

    fn ask_system(&mut self, context: egui::Context) {
        // macOS wants the dialog begun on this thread. Waiting for it here would freeze the window.
        let dialog = rfd::AsyncFileDialog::new().set_directory(&self.directory);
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
