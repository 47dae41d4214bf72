//! The files of a folder, in the order in which the window lists them and steps through them.

use crate::error::{Error, Result, printable};
use std::ffi::OsString;
use std::path::Path;

/// Leafing passes over files that end otherwise, with or without `.gz`.
const PATTERN_ENDINGS: [&str; 13] =
    ["rle", "mc", "cells", "lif", "life", "lif105", "lif106", "l", "mcl", "pbm", "npy", "txt", "zip"];

#[derive(Clone, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Entry {
    pub is_file: bool,
    /// The name with its numbers padded, so that p30 comes before p120.
    order: String,
    /// The name as a filter sees it.
    folded: String,
    pub name: OsString,
}

impl Entry {
    pub fn new(name: OsString, is_file: bool) -> Self {
        let folded = folded(&name.to_string_lossy());
        let letters: Vec<_> = folded.chars().collect();
        let padded = |run: &[char]| {
            let width = if run[0].is_ascii_digit() { 20 } else { 0 };
            format!("{:0>width$}", String::from_iter(run))
        };
        let order = letters.chunk_by(|a, b| a.is_ascii_digit() == b.is_ascii_digit()).map(padded).collect();
        Self { is_file, order, folded, name }
    }

    pub fn label(&self) -> String {
        printable(&self.name.to_string_lossy())
    }

    fn is_a_pattern(&self) -> bool {
        let name = self.folded.strip_suffix(".gz").unwrap_or(&self.folded);
        self.is_file && name.rsplit_once('.').is_some_and(|(_, ending)| PATTERN_ENDINGS.contains(&ending))
    }
}

fn folded(text: &str) -> String {
    text.to_lowercase()
}

/// Words that must all be somewhere in a name, in either case.
#[derive(Clone, Debug, Default)]
#[cfg_attr(target_family = "wasm", derive(serde::Deserialize, serde::Serialize))]
pub(super) struct Filter(Vec<String>);

impl Filter {
    pub fn new(text: &str) -> Self {
        Self(text.split_whitespace().map(folded).collect())
    }

    pub fn accepts(&self, entry: &Entry) -> bool {
        self.0.iter().all(|word| entry.folded.contains(word))
    }

    /// Whether it is just how the name begins.
    pub fn begins(&self, entry: &Entry) -> bool {
        entry.folded.starts_with(&self.0.join(" "))
    }
}

/// Folders and then files, without the hidden ones.
pub(super) fn list(folder: &Path) -> Result<Vec<Entry>> {
    let listing = folder.read_dir().map_err(|cause| Error::input(cause).at(folder.display()))?;
    let visible = listing.flatten().filter(|entry| !entry.file_name().as_encoded_bytes().starts_with(b"."));
    let mut entries: Vec<_> = visible
        .map(|entry| {
            // Only a link needs a call to the system.
            let kind = entry.file_type().ok().filter(|kind| !kind.is_symlink());
            let is_folder = kind.map_or_else(|| entry.path().is_dir(), |kind| kind.is_dir());
            Entry::new(entry.file_name(), !is_folder)
        })
        .collect();
    entries.sort_unstable();
    Ok(entries)
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[cfg_attr(target_family = "wasm", derive(serde::Deserialize, serde::Serialize))]
pub(super) enum Direction {
    Next,
    Previous,
}

impl Direction {
    /// The place beside this one, among so many that are in a ring.
    pub fn around(self, place: usize, count: usize) -> usize {
        (place + if self == Self::Next { 1 } else { count - 1 }) % count
    }
}

/// The name of the pattern beside `file` in its folder, of those that the filter accepts. `file` need not exist.
pub(super) fn neighbour(file: &Path, direction: Direction, filter: &Filter) -> Result<OsString> {
    let here = Entry::new(file.file_name().unwrap_or_default().to_owned(), true);
    let entries = list(crate::format::atomic::folder_of(file))?;
    let mut patterns = entries.into_iter().filter(|entry| entry.is_a_pattern() && filter.accepts(entry));
    let (found, end) = match direction {
        Direction::Next => (patterns.find(|entry| *entry > here), "last"),
        Direction::Previous => (patterns.rfind(|entry| *entry < here), "first"),
    };
    let matching =
        if filter.0.is_empty() { String::new() } else { format!(" that matches '{}'", filter.0.join(" ")) };
    let at_the_end = || Error::input(format_args!("this is the {end} pattern in its folder{matching}"));
    found.map(|entry| entry.name).ok_or_else(at_the_end)
}
