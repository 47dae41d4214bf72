//! A backup in a browser is a record in IndexedDB, which the page writes for its worker.
//! `crates/web/site/records.js` is the other side.

use crate::engine::EngineKind;
use crate::error::printable;
use crate::link::Follow;
use crate::link::Speed;
use crate::platform::Blob;
use crate::render::Camera;
use crate::viewer::session::backup::orphan::{OrphanedBackup, contents_of};
use serde::{Deserialize, Serialize};
use std::path::{Path, PathBuf};
use std::time::Duration;
use wasm_bindgen::prelude::*;

#[wasm_bindgen(raw_module = "./records.js")]
extern "C" {
    #[wasm_bindgen(js_name = newKey)]
    fn new_key() -> String;
    /// As JSON. The cells of each can be opened as a file, by its key.
    #[wasm_bindgen(js_name = listRecords)]
    fn list_records() -> Vec<String>;
    #[wasm_bindgen(js_name = storeStart)]
    fn store_start(key: &str, description: &str, cells: Option<Blob>, link: Option<&str>);
    #[wasm_bindgen(js_name = storeDescription)]
    fn store_description(key: &str, description: &str);
    #[wasm_bindgen(js_name = storeCheckpoint)]
    fn store_checkpoint(key: &str, cells: &Blob);
    #[wasm_bindgen(js_name = removeRecord)]
    fn remove_record(key: &str);
    #[wasm_bindgen(js_name = releaseRecord)]
    fn release_record(key: &str);
}

/// What a record says besides its cells. The names of the fields are those that are stored.
#[derive(Clone, PartialEq, Deserialize, Serialize)]
#[serde(rename_all = "camelCase")]
pub(crate) struct Description {
    pub name: String,
    pub file_name: Option<String>,
    /// Every record of version 1 is so.
    #[serde(default)]
    pub is_saved: bool,
    #[serde(default)]
    pub is_downloaded: bool,
    #[serde(default)]
    pub has_own_credit: bool,
}

/// Where a tab had got to in its world. It changes far more often than a record, and is stored apart, as JSON.
#[derive(Clone, Debug, PartialEq, Deserialize, Serialize)]
pub(crate) struct Bookmark {
    pub generation: u64,
    pub runs: bool,
    pub speed: Speed,
    pub engine: EngineKind,
    pub follow: Follow,
    pub camera: Option<Camera>,
    pub is_shown: bool,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub(crate) struct Record {
    key: String,
    #[serde(flatten)]
    pub description: Description,
    /// In milliseconds.
    age: u64,
    /// It stands in place of the cells.
    pub link: Option<String>,
    /// A file of the same world at a later generation.
    pub checkpoint: Option<PathBuf>,
    /// As JSON, if it was a tab of this page.
    pub bookmark: Option<String>,
}

/// Dropping it leaves the record for another page to find.
pub(crate) struct Backup {
    pub path: PathBuf,
    pub key: String,
    /// What it was last given.
    pub(super) description: Option<Description>,
}

impl Backup {
    pub(super) fn create() -> Self {
        let key = new_key();
        Self { path: key.clone().into(), key, description: None }
    }

    fn listed(is_wanted: fn(&Record) -> bool) -> impl Iterator<Item = (Self, Record)> {
        let records = list_records().into_iter().filter_map(|json| serde_json::from_str(&json).ok());
        records.filter(is_wanted).map(|mut record| {
            let Description { name, file_name, .. } = &mut record.description;
            std::iter::once(name).chain(file_name).for_each(|text| *text = printable(text));
            let description = Some(record.description.clone());
            (Self { path: record.key.clone().into(), key: record.key.clone(), description }, record)
        })
    }

    /// Those of the tabs that the page had, from left to right.
    pub fn of_this_page() -> Vec<(Self, Record)> {
        Self::listed(|record| record.bookmark.is_some()).collect()
    }

    /// Those with edits that no page has, the newest first.
    pub fn left_in(_: &Path) -> Vec<(Self, OrphanedBackup)> {
        let described = Self::listed(|record| record.bookmark.is_none()).map(|(backup, record)| {
            let Description { name, file_name, is_downloaded, has_own_credit, .. } = record.description;
            let (age, contents) = (Duration::from_millis(record.age), contents_of(&backup.path));
            (backup, OrphanedBackup { name, file_name, age, is_downloaded, has_own_credit, contents })
        });
        let mut found: Vec<_> = described.collect();
        found.sort_by_key(|(_, orphan)| orphan.age);
        found
    }

    /// Replaces all of it, with either cells or a link.
    pub(super) fn store(&mut self, description: Description, cells: Option<Blob>, link: Option<&str>) {
        store_start(&self.key, &json(self.description.insert(description)), cells, link);
    }

    pub(super) fn describe(&mut self, description: Description) {
        store_description(&self.key, &json(self.description.insert(description)));
    }

    pub(super) fn add_checkpoint(&self, cells: &Blob) {
        store_checkpoint(&self.key, cells);
    }

    pub fn remove(self) {
        remove_record(&self.key);
    }
}

impl Drop for Backup {
    fn drop(&mut self) {
        release_record(&self.key);
    }
}

fn json(description: &Description) -> String {
    serde_json::json!(description).to_string()
}
