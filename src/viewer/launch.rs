//! What the window starts with: the wishes of the command line or of a link, and for the rest what it remembers.

use super::session::Opening;
use super::settings::{Settings, SettingsFile};
use crate::link::Showing;
use crate::platform;
use crate::render::Theme;
use crate::world::WorldBuilder;
use std::path::PathBuf;

const FOLDER: &str = "torus-life";

pub(crate) struct Launch {
    pub world: WorldBuilder,
    /// The file or name that the pattern came from.
    pub source: Option<PathBuf>,
    /// Where saving goes.
    pub output: Option<PathBuf>,
    pub showing: Showing,
    /// Nothing was said about the world, so it is the usual soup.
    pub is_plain: bool,
}

#[derive(Default)]
pub(super) struct Start {
    pub settings: Settings,
    /// There is none for a user with no home.
    pub settings_file: Option<SettingsFile>,
    pub warning: Option<String>,
    /// The folder for copies of worlds.
    pub backups: Option<PathBuf>,
    /// It is part of another page, and shows only the cells.
    pub is_embedded: bool,
    /// As `Launch::is_plain`.
    pub is_plain: bool,
}

impl Start {
    pub fn remembered() -> Self {
        let Some(folder) = platform::config_dir() else {
            let warning = "there is no home folder, so no settings or unsaved edits will be kept";
            return Self { warning: Some(warning.to_owned()), ..Self::default() };
        };
        let (file, settings, warning) = SettingsFile::read(folder.join(FOLDER).join("settings.json"));
        let backups = platform::data_local_dir().map(|folder| folder.join(FOLDER).join("unsaved"));
        Self { settings, settings_file: Some(file), warning, backups, ..Self::default() }
    }

    /// A theme that comes from a flag or a link is not remembered.
    pub fn use_theme(&mut self, theme: Option<Theme>) {
        self.settings.theme = theme.unwrap_or(self.settings.theme);
        self.settings_file.iter_mut().for_each(|file| file.start_from(&self.settings));
    }
}

impl Launch {
    pub(super) fn with_memory(self) -> (Opening, Start) {
        let Self { world, source, output, showing, is_plain } = self;
        let mut start = Start { is_plain, ..Start::remembered() };
        start.use_theme(showing.theme);
        let (rate, backups) = (Some(start.settings.rate()), start.backups.clone());
        (Opening { world, source, output, is_paused: !showing.runs, showing, rate, backups }, start)
    }
}
