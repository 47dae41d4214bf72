//! What the window starts with: the command line's wishes, and for the rest what it remembers.

use super::session::{Opening, Speed};
use super::settings::{Settings, SettingsFile};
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
    /// Patterns are opened without their marks.
    pub two_states: bool,
    pub paused: bool,
    pub flat_out: bool,
    pub theme: Option<Theme>,
}

pub(super) struct Start {
    pub opening: Opening,
    pub settings: Settings,
    /// There is none for a user with no home.
    pub settings_file: Option<SettingsFile>,
    pub warning: Option<String>,
}

impl Launch {
    pub(super) fn with_memory(self) -> Start {
        let (mut settings_file, mut settings, warning) = match dirs::config_dir() {
            Some(folder) => {
                let (file, settings, warning) = SettingsFile::read(folder.join(FOLDER).join("settings.json"));
                (Some(file), settings, warning)
            }
            None => {
                let warning = "there is no home folder, so no settings or unsaved edits will be kept";
                (None, Settings::default(), Some(warning.to_owned()))
            }
        };
        settings.theme = self.theme.unwrap_or(settings.theme);
        settings_file.iter_mut().for_each(|file| file.start_from(&settings));
        let opening = Opening {
            world: self.world,
            source: self.source,
            output: self.output,
            two_states: self.two_states,
            runs: !self.paused,
            speed: if self.flat_out { Speed::FLAT_OUT } else { settings.speed },
            backups: dirs::data_local_dir().map(|folder| folder.join(FOLDER).join("unsaved")),
        };
        Start { opening, settings, settings_file, warning }
    }
}
