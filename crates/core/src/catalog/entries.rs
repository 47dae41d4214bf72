//! The built-in patterns, from `patterns.txt`.
//!
//! Blank lines divide that into blocks. One that starts with `=` names a group. Any other has a line of
//! `name | title | discoverer | script`, then a sentence, and then RLE, with a header only if the rule is not Life.

use crate::cells::pattern::{Anchor, Notes, Pattern};
use crate::error::Result;
use crate::format;
use std::sync::LazyLock;

/// In the order of their groups.
pub static ENTRIES: LazyLock<Vec<Entry>> = LazyLock::new(|| {
    let mut group = "";
    let mut entries = Vec::new();
    let mut lines = include_str!("patterns.txt").lines();
    while let Some(first) = lines.next() {
        let rest: Vec<_> = lines.by_ref().take_while(|line| !line.is_empty()).collect();
        match first.strip_prefix("= ") {
            Some(name) => group = name,
            None => entries.push(Entry::read(group, first, &rest).expect(first)),
        }
    }
    entries
});

/// A built-in pattern.
pub struct Entry {
    pub group: &'static str,
    /// As it is typed in a command.
    pub name: &'static str,
    /// As it is written in a sentence.
    pub title: &'static str,
    pub description: &'static str,
    /// Who found it, and when.
    pub discoverer: &'static str,
    /// LifeViewer's commands for its view and its speed.
    script: &'static str,
    cells: String,
}

impl Entry {
    fn read(group: &'static str, first: &'static str, rest: &[&'static str]) -> Option<Self> {
        let [name, title, discoverer, script] = first.split('|').map(str::trim).collect::<Vec<_>>()[..]
        else {
            return None;
        };
        let (description, cells) = rest.split_first()?;
        Some(Self { group, name, title, description, discoverer, script, cells: cells.join("\n") })
    }

    pub fn pattern(&self) -> Result<Pattern> {
        let script = (!self.script.is_empty()).then(|| format!("[[ {} ]]", self.script));
        let notes = Notes {
            name: Some(self.title.to_owned()),
            author: Some(self.discoverer.to_owned()),
            comments: [self.description.to_owned()].into_iter().chain(script).collect(),
        };
        Ok(Pattern { notes, anchor: Anchor::Centred, ..format::read(self.cells.as_bytes(), self.name)? })
    }
}
