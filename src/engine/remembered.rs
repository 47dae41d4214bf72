//! Measurements that are kept between runs, in the user's cache folder.

use serde::{Serialize, de::DeserializeOwned};
use serde_json::{Map, Value};
use std::path::PathBuf;

/// Raised whenever an engine's speed changes enough to make earlier measurements misleading.
const EDITION: u32 = 2;

/// One entry of one file. Losing it costs only time, so its failures are not reported.
#[derive(Clone, Debug)]
pub(super) struct Remembered {
    /// `None` if the user has no cache folder.
    pub path: Option<PathBuf>,
    key: String,
}

impl Remembered {
    /// `conditions` names everything that the measurement depends on.
    pub fn new(file: &str, conditions: impl std::fmt::Display) -> Self {
        let path = dirs::cache_dir().map(|folder| folder.join("torus-life").join(file));
        Self { path, key: format!("{}/{EDITION}; {conditions}", env!("CARGO_PKG_VERSION")) }
    }

    pub fn recall<T: DeserializeOwned>(&self) -> Option<T> {
        serde_json::from_value(self.entries()?.remove(&self.key)?).ok()
    }

    pub fn store(&self, value: impl Serialize) -> Option<()> {
        let path = self.path.as_ref()?;
        let mut entries = self.entries().unwrap_or_default();
        entries.insert(self.key.clone(), serde_json::to_value(value).ok()?);
        std::fs::create_dir_all(path.parent()?).ok()?;
        let file = tempfile::NamedTempFile::new_in(path.parent()?).ok()?;
        serde_json::to_writer_pretty(&file, &entries).ok()?;
        file.persist(path).ok().map(drop)
    }

    fn entries(&self) -> Option<Map<String, Value>> {
        serde_json::from_slice(&std::fs::read(self.path.as_ref()?).ok()?).ok()
    }
}
