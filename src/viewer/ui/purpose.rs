//! What a file is being chosen for, and what is then done with it.

use super::form::{Form, hint};
use crate::error::{Error, Result, printable};
use crate::format::{self, atomic};
use crate::jobs::Video;
use crate::platform::IS_BROWSER;
use crate::render::theme::Colour;
use crate::render::{Caption, png};
use crate::viewer::actions::Action;
use crate::viewer::session::RecordingOptions;
use crate::viewer::session::{Command, Editing, ReplaceWorld, Severity, Source, Status};
use egui::Ui;
use std::path::{Path, PathBuf};

pub(in crate::viewer) enum Purpose {
    Open,
    /// As a paste.
    Place,
    /// And then perhaps leave.
    Save(Option<ReplaceWorld>),
    Screenshot([u32; 2], Vec<Colour>),
    /// With the caption that has been typed.
    Record(String),
}

impl Purpose {
    pub(super) fn title(&self) -> &'static str {
        match self {
            Self::Open => "Open",
            Self::Place => "Place a file",
            Self::Save(_) => "Save",
            Self::Screenshot(..) => "Save a screenshot",
            Self::Record(_) => "Record a film",
        }
    }

    pub(super) fn reads(&self) -> bool {
        matches!(self, Self::Open | Self::Place)
    }

    /// For the button that confirms.
    pub(super) fn verb(&self) -> &'static str {
        match self {
            Self::Open => "Open",
            Self::Place => "Place",
            Self::Record(_) => "Record",
            Self::Save(_) | Self::Screenshot(..) => "Save",
        }
    }

    pub(super) fn suggested_name(&self, status: &Status) -> String {
        match (self, status.path.as_deref().and_then(Path::file_name)) {
            (Self::Open | Self::Place, _) => String::new(),
            (Self::Save(_), Some(name)) => name.to_string_lossy().into_owned(),
            (Self::Save(_), None) => {
                status.file_name.clone().unwrap_or_else(|| format!("{}.rle", stem(status)))
            }
            (Self::Screenshot(..), _) => format!("{}.png", stem(status)),
            (Self::Record(_), _) => "recording.gif".to_owned(),
        }
    }

    /// Whatever is asked for besides the name.
    pub(super) fn more_fields(&mut self, ui: &mut Ui, form: &Form) {
        if let Self::Record(caption) = self {
            form.field(
                ui,
                "Caption",
                caption,
                "A caption, if you like, with {generation} or {population}",
                false,
            );
        }
    }

    pub(super) fn advice(&self, ui: &mut Ui, status: &Status) {
        match self {
            Self::Open => hint(ui, "Afterwards, Page Down and Page Up open the next and the previous match."),
            Self::Place => hint(ui, "It then follows the pointer, as a paste does."),
            Self::Save(_) => {
                let has_states = status.rule.states() > 2;
                let endings =
                    if has_states { ".rle, .mc or .npy" } else { ".rle, .mc, .cells, .lif, .pbm or .npy" };
                hint(ui, format!("The ending picks the format: {endings}, each also with .gz"));
            }
            Self::Record(_) => {
                let key = Action::Record.key().map(|key| key.to_string()).unwrap_or_default();
                hint(ui, format!("Each step and each edit is a frame, until {key} again."));
                if !IS_BROWSER {
                    hint(
                        ui,
                        "The ending picks the format: .gif or, through ffmpeg, the far smaller .mp4 or .webm",
                    );
                }
            }
            Self::Screenshot(..) => hint(ui, "The ending picks the format: .png or .svg"),
        }
    }

    /// The path with the ending that it needs, unless it is sure to fail.
    pub(super) fn checked(&self, mut path: PathBuf) -> Result<PathBuf> {
        let ending = ending_of(&path);
        let mut end_in = |endings: &[&str]| {
            if !endings.contains(&&*ending) {
                path.add_extension(endings[0]);
            }
            atomic::check(&path)?;
            Video::at(&path).map_or(Ok(()), |video| video.check(&path))
        };
        match self {
            Self::Open | Self::Place => {
                _ = path.metadata().map_err(|cause| Error::input(cause).at(path.display()))?
            }
            Self::Save(_) => {
                // What follows the dot in "my gun v1.2" is not meant as a format.
                let is_meant =
                    ending.starts_with(char::is_alphabetic) && ending.chars().all(char::is_alphanumeric);
                if !is_meant {
                    path.add_extension("rle");
                }
                format::check_target(&path)?;
            }
            Self::Screenshot(..) => end_in(&["png", "svg"])?,
            Self::Record(caption) => Caption::new(caption).and_then(|_| end_in(&["gif", "mp4", "webm"]))?,
        }
        if !self.reads() {
            crate::jobs::check_file(&path)?;
        }
        Ok(path)
    }

    /// Ends the dialog, unless it fails.
    pub(super) fn carry_out(&self, path: PathBuf, form: &mut Form) -> Result<()> {
        match self {
            Self::Open => form.finish(Command::Leave(ReplaceWorld::Open(path))),
            Self::Place => form.finish(Editing::PickUp(Source::File(path))),
            Self::Screenshot(..) if ending_of(&path) == "svg" => {
                let (camera, settings) = (form.controller.navigator.camera, &form.controller.settings);
                form.finish(Command::SaveSvg {
                    path,
                    camera,
                    theme: settings.theme,
                    grid_lines: settings.grid_lines,
                });
            }
            Self::Save(then) => form.finish(Command::Save(Some(path), then.clone())),
            Self::Screenshot(size, pixels) => {
                png::save(&path, *size, pixels.as_flattened(), None, false, &|| Ok(()))?;
                form.controller
                    .notify(Severity::Info, format!("saved {}", printable(&path.to_string_lossy())));
                form.close();
            }
            Self::Record(caption) => {
                let caption = Some(caption.clone()).filter(|text| !text.trim().is_empty());
                let camera = form.controller.navigator.camera;
                form.finish(Command::Record(Some(RecordingOptions { path, camera, caption })));
            }
        }
        Ok(())
    }
}

fn ending_of(path: &Path) -> String {
    path.extension().unwrap_or_default().to_string_lossy().to_lowercase()
}

/// The pattern's name in letters that any file system takes, or else its generation.
fn stem(status: &Status) -> String {
    let name =
        format!("{:.60}", status.notes.name.as_deref().unwrap_or_default()).to_lowercase().replace('\'', "");
    let words: Vec<_> =
        name.split(|letter: char| !letter.is_alphanumeric()).filter(|word| !word.is_empty()).collect();
    if words.is_empty() { format!("generation-{}", status.generation) } else { words.join("-") }
}
