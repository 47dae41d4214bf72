//! The built-in patterns, and what a `PATTERN` on the command line means.

mod catagolue;
mod entries;
mod hashsoup;
mod names;

use crate::cells::pattern::Pattern;
use crate::error::{Error, Result};
use crate::format;
use crate::rule::{Rule, RuleSpec};
pub use entries::{ENTRIES, Entry};
pub use hashsoup::Hashsoup;
pub use names::name_of;
pub use names::named_codes;
use std::ffi::OsStr;
use std::io;
use std::path::Path;

impl Pattern {
    /// A built-in pattern, such as `glider` or `gosper-glider-gun`; an apgcode, such as `xq4_153`; or one of
    /// Catagolue's soups, such as `hashsoup/C1/example17`. The last two may end in a rule, as in `xq4_153/b36s23`,
    /// or be Catagolue's whole link.
    ///
    /// ```
    /// # use torus_life_core as torus_life;
    /// let error = torus_life::Pattern::named("glidder").unwrap_err();
    /// assert!(error.to_string().contains("did you mean 'glider'?"));
    /// ```
    pub fn named(name: &str) -> Result<Self> {
        look_up(name, None).unwrap_or_else(|| Err(unknown(name, "built-in pattern or apgcode")))
    }
}

/// A file, `-` for standard input, a built-in name, an apgcode or RLE such as `3o!`. An existing file wins
/// over the others. If `rule` is given, a file may name any rule at all.
pub fn resolve(argument: &OsStr, rule: Option<RuleSpec>) -> Result<Pattern> {
    if argument == "-" {
        return format::read_as(io::stdin().lock(), "standard input", rule);
    }
    let path = Path::new(argument);
    let name = argument.to_string_lossy();
    let is_there = path.symlink_metadata().is_ok();
    match look_up(&name, rule.as_ref()) {
        Some(pattern) if !is_there || path.is_dir() => pattern,
        None if !is_there && name.trim_end().ends_with('!') => {
            format::read_as(name.as_bytes(), "the pattern", rule)
        }
        None if !is_there && !name.contains(|c| c == '.' || std::path::is_separator(c)) => {
            Err(unknown(&name, "file, built-in pattern or apgcode"))
        }
        _ => format::open_as(path, rule),
    }
}

/// What a clipboard holds: the text of a file, or a link to a soup or an object on Catagolue. It may name the
/// `present` rule.
pub fn pasted(text: &str, present: &Rule) -> Result<Pattern> {
    match catagolue::path_of_link(text.trim()) {
        Some(_) => Pattern::named(text.trim()),
        None => format::read_near(text.as_bytes(), "the clipboard", None, present.as_nearby()),
    }
}

/// `Gosper glider gun` as `gosperglidergun`.
fn simplified(name: &str) -> String {
    name.replace([' ', '-', '_', '\''], "").to_lowercase()
}

fn look_up(name: &str, rule: Option<&RuleSpec>) -> Option<Result<Pattern>> {
    if let Some(pattern) = catagolue::look_up(name, rule) {
        return Some(pattern);
    }
    let name = simplified(name);
    ENTRIES.iter().find(|entry| [entry.name, entry.title].map(simplified).contains(&name)).map(Entry::pattern)
}

fn unknown(name: &str, sought: &str) -> Error {
    let typed: String = simplified(name).chars().take(60).collect();
    let likeness = |entry: &Entry| {
        let known = simplified(entry.name);
        let is_part = typed.len() >= 3 && known.contains(&typed);
        strsim::normalized_damerau_levenshtein(&typed, &known).max(if is_part { 0.7 } else { 0.0 })
    };
    let candidates = ENTRIES.iter().rev().map(|entry| (likeness(entry), entry.name));
    let hint = match candidates.max_by(|a, b| a.0.total_cmp(&b.0)) {
        Some((0.6.., nearest)) => format!("did you mean '{nearest}'?"),
        _ => "`torus-life patterns` lists the built-in ones".to_owned(),
    };
    Error::input(format_args!("there is no {sought} called '{name:.60}': {hint}"))
}

#[cfg(test)]
mod tests;
