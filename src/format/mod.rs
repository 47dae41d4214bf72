//! Pattern files. The content decides how a file is read, and the extension how it is written.
//!
//! Readers stream from an `Input` and say only what is wrong; the file and the line are added here.

pub(crate) mod apgcode;
pub(crate) mod atomic;
mod decode;
mod detect;
mod input;
mod life;
mod macrocell;
mod metadata;
mod output;
mod pbm;
mod plaintext;
mod rle;
mod rows;
mod save;
mod titles;

use crate::cells::pattern::Pattern;
use crate::error::{Error, Result, printable};
use detect::Content;
use input::{Input, trimmed};
use metadata::Metadata;
pub(crate) use save::{check_target, save, write};
use std::fmt;
use std::fs::File;
use std::io::Read;
use std::path::Path;
use std::str::FromStr;
use titles::Titles;

/// The formats that can be both read and written.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Format {
    Rle,
    Plaintext,
    Life105,
    Life106,
    Macrocell,
    Pbm,
}

impl fmt::Display for Format {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(match self {
            Self::Rle => "RLE",
            Self::Plaintext => "plaintext",
            Self::Life105 => "Life 1.05",
            Self::Life106 => "Life 1.06",
            Self::Macrocell => "macrocell",
            Self::Pbm => "PBM",
        })
    }
}

/// Reads a pattern in any format, gzipped or not, to the end of `source`. Messages call it `name`.
pub(crate) fn read(source: impl Read, name: &str) -> Result<Pattern> {
    let mut input = decode::open(source).map_err(|error| error.at(name))?;
    let mut pattern = read_content(&mut input).map_err(|error| match input.line_number() {
        Some(line) => error.at(format_args!("{name}:{line}")),
        None => error.at(name),
    })?;
    pattern.warnings.iter_mut().for_each(|warning| *warning = printable(&format!("{name}: {warning}")));
    Ok(pattern)
}

fn read_content(input: &mut Input) -> Result<Pattern> {
    let (lines_above, content) = detect::detect(input.peek(detect::WINDOW)?);
    let mut metadata = Metadata::default();
    // RLE has its comments above its header, and some of them have a meaning.
    if !matches!(content, Ok(Content::File(Format::Rle))) {
        let mut titles = Titles::default();
        for _ in 0..lines_above {
            input.with_line(|line| match trimmed(line).strip_prefix('#') {
                Some(comment) => metadata.add_rule_or_comment(comment),
                None if content.is_ok() => titles.add(line),
                None => Ok(()),
            })?;
        }
        let has_header = input.peek_line_start()?.trim_start().starts_with(['#', '!', '[', 'P']);
        titles.warn(has_header, &mut metadata);
    }
    match content? {
        Content::File(Format::Rle) => rle::read(input, lines_above),
        Content::File(Format::Plaintext) => plaintext::read(input, metadata),
        Content::File(Format::Life105 | Format::Life106) => life::read(input, metadata),
        Content::File(Format::Macrocell) => macrocell::read(input, metadata),
        Content::File(Format::Pbm) => pbm::read(input, metadata),
        Content::Apgcode => apgcode::read(input, metadata),
    }
}

impl Pattern {
    /// Reads a file of RLE, plaintext, Life 1.05, Life 1.06, macrocell or PBM, gzipped or not. Its
    /// content decides which, not its name.
    pub fn open(path: impl AsRef<Path>) -> Result<Self> {
        let name = path.as_ref().display().to_string();
        let file = File::open(path).map_err(|cause| Error::input("cannot open").because(cause).at(&name))?;
        read(file, &name)
    }

    /// Reads what [`open`](Self::open) does from any stream, to its end. Messages call it `name`.
    ///
    /// ```
    /// let glider = torus_life::Pattern::from_reader(&b"bo$2bo$3o!"[..], "upload")?;
    /// assert_eq!(glider.population()?, 5);
    /// # Ok::<(), torus_life::Error>(())
    /// ```
    pub fn from_reader(source: impl Read, name: &str) -> Result<Self> {
        read(source, name)
    }
}

/// Reads text in any format that [`Pattern::open`] does, or an apgcode.
///
/// ```
/// let glider: torus_life::Pattern = "x = 3, y = 3\nbo$2bo$3o!".parse()?;
/// # Ok::<(), torus_life::Error>(())
/// ```
impl FromStr for Pattern {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        read(text.as_bytes(), "text")
    }
}

#[cfg(test)]
mod tests;
