//! Finds the file for a rule's name.

use super::{Definition, MOST_BYTES, is_name};
use crate::error::{Error, Result};
use crate::platform;
use parking_lot::Mutex;
use std::io::Read;
use std::path::{Path, PathBuf};

/// In the order in which they count.
const ENDINGS: [&str; 3] = ["rule", "table", "tree"];

static FIRST_FOLDERS: Mutex<Vec<PathBuf>> = Mutex::new(Vec::new());

/// From now on, this process looks in these folders before those of `TORUS_LIFE_RULES`.
pub fn search_first(folders: Vec<PathBuf>) {
    *FIRST_FOLDERS.lock() = folders;
}

/// Where the user keeps rules of their own.
pub fn user_folder() -> Option<PathBuf> {
    Some(platform::data_local_dir()?.join("torus-life").join("rules"))
}

/// What a pattern's file brings to the search.
#[derive(Clone, Default)]
pub struct Nearby {
    /// Those in the file itself, and then those in its zip. They come even before the rules that we know.
    pub carried: Vec<Definition>,
    /// Where the file is.
    pub folder: Option<PathBuf>,
}

impl Nearby {
    pub fn beside(path: &Path) -> Self {
        let folder = path.parent().map(|folder| if folder == "" { ".".into() } else { folder.to_owned() });
        Self { carried: Vec::new(), folder }
    }

    pub fn is_a_definition(path: &str) -> bool {
        path.rsplit_once('.')
            .is_some_and(|(_, ending)| ENDINGS.iter().any(|it| it.eq_ignore_ascii_case(ending)))
    }

    pub(in crate::rule) fn carried(&self, name: &str) -> Option<&Definition> {
        let by_title = |is_same: fn(&str, &str) -> bool| {
            self.carried.iter().find(|definition| definition.name().is_some_and(|own| is_same(own, name)))
        };
        let has_the_file_name = |definition: &&Definition| {
            let stem = Path::new(&definition.origin).file_stem();
            Self::is_a_definition(&definition.origin) && stem.is_some_and(|it| it.eq_ignore_ascii_case(name))
        };
        by_title(|a, b| a == b)
            .or_else(|| by_title(str::eq_ignore_ascii_case))
            .or_else(|| self.carried.iter().find(has_the_file_name))
    }

    /// Whether a file of this name is beside the pattern, where it would come after the rules that we know.
    pub(crate) fn is_passed_over(&self, name: &str) -> bool {
        let is_beside = |folder: &PathBuf| folder.join(format!("{name}.rule")).is_file();
        is_name(name) && self.carried(name).is_none() && self.folder.as_ref().is_some_and(is_beside)
    }

    pub(in crate::rule) fn on_disk(&self, name: &str) -> Option<Result<Definition>> {
        let path =
            self.folders().iter().filter(|_| is_name(name)).find_map(|folder| file_in(folder, name))?;
        Some(Definition::open(&path))
    }

    /// Says where `on_disk` has looked.
    pub(in crate::rule) fn absence(&self, name: &str) -> String {
        if platform::IS_BROWSER {
            return format!("paste or drop {name}.rule first");
        }
        let shown = |folder: &PathBuf| folder.display().to_string();
        let folders: Vec<_> = self.folders().iter().map(shown).collect();
        format!(
            "there is no {name}.rule in {}; give its path as the rule, or name its folder with --rules or in TORUS_LIFE_RULES",
            folders.join(", ")
        )
    }

    fn folders(&self) -> Vec<PathBuf> {
        if platform::IS_BROWSER {
            return Vec::new();
        }
        let mut folders: Vec<_> = self.folder.iter().chain(&*FIRST_FOLDERS.lock()).cloned().collect();
        let listed = std::env::var_os("TORUS_LIFE_RULES").unwrap_or_default();
        folders.extend(std::env::split_paths(&listed).filter(|folder| !folder.as_os_str().is_empty()));
        folders.extend(user_folder());
        folders.extend(gollys_folders().into_iter().filter(|folder| folder.is_dir()));
        folders
    }
}

/// The user's rules, where Golly's `wxprefs.cpp` puts them, and then those that its packages install.
fn gollys_folders() -> Vec<PathBuf> {
    let own = if cfg!(any(windows, target_os = "macos")) {
        platform::config_dir().map(|folder| folder.join("Golly"))
    } else {
        std::env::home_dir().map(|home| home.join(".golly"))
    };
    let installed = ["/usr/local/share/golly", "/usr/share/golly", "/Applications/Golly"].map(PathBuf::from);
    own.into_iter().chain(installed).map(|folder| folder.join("Rules")).collect()
}

/// Patterns come from systems on which a name's case does not matter.
fn file_in(folder: &Path, name: &str) -> Option<PathBuf> {
    ENDINGS.iter().find_map(|ending| {
        let wanted = format!("{name}.{ending}");
        let in_another_case = || {
            let entries = folder.read_dir().ok()?.flatten();
            entries.filter(|entry| entry.file_name().eq_ignore_ascii_case(&wanted)).map(|it| it.path()).min()
        };
        Some(folder.join(&wanted))
            .filter(|path| path.exists())
            .or_else(in_another_case)
            .filter(|it| it.is_file())
    })
}

impl Definition {
    pub fn open(path: &Path) -> Result<Self> {
        let name = path.display().to_string();
        let mut bytes = Vec::new();
        platform::open(path)
            .and_then(|(file, _)| file.take(2 * MOST_BYTES as u64 + 4).read_to_end(&mut bytes))
            .map_err(|cause| Error::reading(cause).at(&name))?;
        Ok(Self::of_file(&bytes, &name))
    }
}
