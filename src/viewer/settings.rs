//! What the window remembers from one start to the next.

use crate::error::{Error, Result};
use crate::format::{self, atomic};
use crate::link::Speed;
use crate::platform::{self, IS_BROWSER};
use crate::render::Theme;
use crate::space::Surface;
use serde::{Deserialize, Serialize};
use serde_json::{Map, Value};
use std::io::ErrorKind;
use std::path::{Path, PathBuf};
use std::time::Duration;
use web_time::Instant;

const MOST_RECENT: usize = 10;
/// Changes within this time are written together.
const DELAY: Duration = Duration::from_millis(700);

/// The names of the fields are those in the file. Any that is missing there has its default.
#[derive(Clone, Debug, PartialEq, Deserialize, Serialize)]
#[serde(default)]
pub(super) struct Settings {
    #[serde(with = "theme_by_name")]
    pub theme: Theme,
    /// The window's width and height in points, when it is not maximised.
    pub size: Option<[u32; 2]>,
    pub maximised: bool,
    /// A rung of the ladder. Only its steps a second are used, since the size of a step belongs to a world.
    speed: u8,
    pub hexagons: bool,
    /// Whether the card for newcomers has been shown.
    pub welcomed: bool,
    pub grid_lines: bool,
    pub minimap: bool,
    pub plot: bool,
    /// Where a file was last opened or saved.
    pub folder: Option<PathBuf>,
    /// The latest first.
    pub recent: Vec<PathBuf>,
}

impl Default for Settings {
    fn default() -> Self {
        Self {
            theme: Theme::Ember,
            size: None,
            maximised: false,
            speed: Speed::default().rung(Surface::UNBOUNDED),
            hexagons: true,
            welcomed: false,
            grid_lines: true,
            minimap: true,
            plot: true,
            folder: None,
            recent: Vec::new(),
        }
    }
}

impl Settings {
    /// An embedded page shows only the cells, as a still picture would.
    #[cfg(target_family = "wasm")]
    pub fn for_embedding() -> Self {
        Self { theme: Theme::default(), minimap: false, plot: false, ..Self::default() }
    }

    /// Steps a second.
    pub fn rate(&self) -> u32 {
        Speed::at(self.speed, Surface::UNBOUNDED).steps_a_second()
    }

    pub fn set_rate(&mut self, rate: u32) {
        self.speed = Speed::Paced { rate, step: 1 }.rung(Surface::UNBOUNDED);
    }

    pub fn note_file(&mut self, path: &Path) {
        // A page cannot open a file again by itself.
        if IS_BROWSER {
            return;
        }
        let path = atomic::resolved(path);
        self.folder = path.parent().map(Path::to_owned);
        self.recent.retain(|earlier| *earlier != path);
        self.recent.insert(0, path);
        self.recent.truncate(MOST_RECENT);
    }

    /// JSON cannot hold a path that is not Unicode, so that lasts only as long as the window.
    fn fields(&self) -> Result<Map<String, Value>> {
        let mut kept = self.clone();
        kept.folder.take_if(|folder| folder.to_str().is_none());
        kept.recent.retain(|file| file.to_str().is_some());
        serde_json::to_value(kept).and_then(serde_json::from_value).map_err(Error::foreign)
    }
}

pub(super) struct SettingsFile {
    path: PathBuf,
    /// Only what has changed since is written. So a flag is not remembered, and two windows share the file.
    known: Settings,
    due: Option<Instant>,
}

impl SettingsFile {
    /// A file that cannot be used gives the defaults, and a warning.
    pub fn read(path: PathBuf) -> (Self, Settings, Option<String>) {
        let (settings, warning) = match contents(&path) {
            Ok((settings, _)) => (settings, None),
            Err(error) => (Settings::default(), Some(format!("the settings were ignored: {error}"))),
        };
        (Self { path, known: settings.clone(), due: None }, settings, warning)
    }

    /// Counts these as the settings that the window began with.
    pub fn start_from(&mut self, settings: &Settings) {
        self.known.clone_from(settings);
    }

    /// Returns how soon it should be called again.
    pub fn write_when_due(&mut self, settings: &Settings) -> Result<Duration> {
        let now = Instant::now();
        self.due = (self.known != *settings).then(|| self.due.unwrap_or(now + DELAY));
        if self.due.take_if(|due| *due <= now).is_some() {
            self.write(settings)?;
        }
        Ok(self.due.map_or(Duration::MAX, |due| due - now))
    }

    /// A file that cannot be used is first renamed, so that it can still be mended.
    pub fn write(&mut self, settings: &Settings) -> Result<()> {
        if self.known == *settings {
            return Ok(());
        }
        let before = std::mem::replace(&mut self.known, settings.clone()).fields()?;
        let failed = |cause| Error::writing(cause).at(self.path.display());
        let mut fields = match contents(&self.path) {
            Ok((_, fields)) => fields,
            Err(_) => platform::rename(&self.path, self.path.with_added_extension("damaged").as_path())
                .map(|()| Map::new())
                .map_err(failed)?,
        };
        fields.extend(settings.fields()?.into_iter().filter(|(name, value)| before.get(name) != Some(value)));
        platform::create_dir_all(atomic::folder_of(&self.path)).map_err(failed)?;
        atomic::replace(&self.path, |file| {
            serde_json::to_writer_pretty(&mut *file, &fields).map_err(Error::foreign)?;
            writeln!(file).map_err(Error::writing)
        })
    }
}

/// The settings, and the fields as they are written, which may include some of a later release.
fn contents(path: &Path) -> Result<(Settings, Map<String, Value>)> {
    let read = || {
        let text = match platform::open(path) {
            Err(cause) if cause.kind() == ErrorKind::NotFound => return Ok(Default::default()),
            file => format::read_text(file.map_err(Error::reading)?.0)?,
        };
        let fields = serde_json::from_str(&text).map_err(Error::input)?;
        Ok((serde_json::from_str(&text).map_err(Error::input)?, fields))
    };
    read().map_err(|error: Error| error.at(path.display()))
}

mod theme_by_name {
    use crate::render::Theme;
    use serde::{Deserialize, Deserializer, Serializer, de::Error};

    pub fn serialize<S: Serializer>(theme: &Theme, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_str(theme)
    }

    pub fn deserialize<'de, D: Deserializer<'de>>(deserializer: D) -> Result<Theme, D::Error> {
        String::deserialize(deserializer)?.parse().map_err(D::Error::custom)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn file_holding(bytes: &[u8]) -> (tempfile::TempDir, PathBuf) {
        let folder = tempfile::tempdir().unwrap();
        let path = folder.path().join("settings.json");
        std::fs::write(&path, bytes).unwrap();
        (folder, path)
    }

    #[test]
    fn the_first_version_is_read_whole_even_as_notepad_saves_it() {
        let saved = include_str!("../../tests/fixtures/settings-1.json");
        let expected = Settings {
            theme: Theme::Paper,
            size: Some([900, 620]),
            maximised: true,
            speed: 8,
            hexagons: true,
            welcomed: false,
            grid_lines: false,
            minimap: false,
            plot: false,
            folder: Some("/patterns".into()),
            recent: vec!["/patterns/gun.rle".into()],
        };
        let windows = format!("\u{feff}{}", saved.replace('\n', "\r\n"));
        let wide = windows.encode_utf16().flat_map(u16::to_le_bytes).collect();
        for bytes in [saved.into(), windows.into_bytes(), wide] {
            let (_folder, path) = file_holding(&bytes);
            let (_, settings, warning) = SettingsFile::read(path);
            assert_eq!((settings, warning), (expected.clone(), None));
        }
    }

    #[test]
    fn only_what_changed_in_the_window_is_written() {
        let (_folder, path) = file_holding(br#"{"theme": "ink", "later": 1}"#);
        let (mut file, mut settings, _) = SettingsFile::read(path.clone());
        settings.theme = Theme::Ember;
        file.start_from(&settings);
        settings.plot = false;
        file.write(&settings).unwrap();
        let written = Value::Object(contents(&path).unwrap().1);
        assert_eq!(written, serde_json::json!({"theme": "ink", "later": 1, "plot": false}));
    }

    #[test]
    fn a_damaged_file_is_reported_with_the_place_ignored_and_kept() {
        for (text, complaint) in
            [("{\n\"theme\": \"neon\"}", "no theme 'neon'"), ("{\n\"size\": [1,", "line 2")]
        {
            let (_folder, path) = file_holding(text.as_bytes());
            let (mut file, mut settings, warning) = SettingsFile::read(path.clone());
            let warning = warning.unwrap();
            assert!(warning.contains("settings.json") && warning.contains(complaint), "{warning}");
            assert_eq!(settings, Settings::default());

            settings.note_file(&path);
            file.write(&settings).unwrap();
            assert_eq!(std::fs::read_to_string(path.with_added_extension("damaged")).unwrap(), text);
            assert_eq!(SettingsFile::read(path).1, settings);
        }
    }
}
