//! Pattern files. The content decides how a file is read, and the extension how it is written.
//!
//! Readers stream from an `Input` and say only what is wrong; the file and the line are added here.

pub mod apgcode;
mod archive;
pub mod atomic;
mod crop;
mod decode;
mod definitions;
mod detect;
mod digits;
mod input;
mod life;
mod losses;
mod macrocell;
mod markup;
mod matrix;
mod mcell;
mod metadata;
mod npy;
mod output;
mod pbm;
mod picture;
mod plaintext;
mod rle;
mod rows;
mod save;
mod script;
mod states;
mod titles;
mod xlife;

use crate::cells::pattern::{Anchor, Pattern};
use crate::error::{Error, Result, printable};
use crate::rule::file::{Definition, Nearby};
use crate::rule::{Rule, RuleSpec};
use archive::Archive;
use detect::Content;
pub use digits::{read_digits, write_digits};
use input::{Input, trimmed};
use metadata::Metadata;
pub use picture::a_pixel_a_cell;
use plaintext::Hash;
pub use save::{check_states, check_target, loss_in_place, save, save_part, write, write_part};
pub use save::{holds_rule_and_grid, write_clipping};
use std::fmt;
use std::fs::File;
use std::io::Read;
use std::path::Path;
use std::str::FromStr;
use titles::Titles;

/// The formats that can be both read and written.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Format {
    Rle,
    Plaintext,
    Life105,
    Life106,
    Macrocell,
    Pbm,
    Npy,
}

impl Format {
    fn has_only_cells(self) -> bool {
        matches!(self, Self::Plaintext | Self::Life106 | Self::Npy)
    }

    fn holds_states(self) -> bool {
        matches!(self, Self::Rle | Self::Macrocell | Self::Npy)
    }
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
            Self::Npy => "a NumPy array",
        })
    }
}

/// Reads a pattern in any format, gzipped or not, to the end of `source`. Messages call it `name`.
pub fn read(source: impl Read, name: &str) -> Result<Pattern> {
    read_as(source, name, None)
}

/// As `read`. If `rule` is given it replaces the file's, which need not be one that is known.
pub(crate) fn read_as(source: impl Read, name: &str, rule: Option<RuleSpec>) -> Result<Pattern> {
    read_near(source, name, rule, Nearby::default())
}

/// As `read_as`, with more places to look for the file's rule.
pub fn read_near(
    mut source: impl Read,
    name: &str,
    rule: Option<RuleSpec>,
    nearby: Nearby,
) -> Result<Pattern> {
    // As a trait object, or a zip's reader would be of a type that holds itself.
    let mut input = decode::open(&mut source as &mut dyn Read).map_err(|error| error.at(name))?;
    let start = input.peek(64).map_err(|error| error.at(name))?;
    if start.starts_with(archive::MAGIC) {
        return read_zip(input, name, None, rule, nearby);
    }
    let own = match detect::is_binary(start) {
        true => Vec::new(),
        false => definitions::take_from(&mut input, name).map_err(|error| error.at(name))?,
    };
    if !own.is_empty() && input.peek_all()?.trim_ascii().is_empty() {
        return with_no_cells(&own[0], rule);
    }
    let mut metadata = Metadata::near(nearby, own, rule);
    let start = input.peek(detect::WINDOW).map_err(|error| error.at(name))?;
    let post =
        str::from_utf8(start).ok().filter(|_| start.len() < detect::WINDOW && !detect::is_binary(start));
    if let Some(text) = post.and_then(|post| markup::unwrapped(post, &mut metadata)) {
        input = Input::new(std::io::Cursor::new(text));
    }
    let mut pattern = read_content(&mut input, metadata).map_err(|error| match input.line_number() {
        // A fault in a rule that the file carries has its own line.
        _ if error.to_string().starts_with(&format!("{name}:")) => error,
        Some(line) => error.at(format_args!("{name}:{line}")),
        None => error.at(name),
    })?;
    pattern.warnings.iter_mut().for_each(|warning| *warning = printable(&format!("{name}: {warning}")));
    Ok(pattern)
}

/// `wanted` is the name of a file in it.
fn read_zip(
    source: impl Read,
    name: &str,
    wanted: Option<&str>,
    rule: Option<RuleSpec>,
    mut nearby: Nearby,
) -> Result<Pattern> {
    let blame = |error: Error| error.at(name);
    let mut zip = Archive::read(source).map_err(blame)?;
    nearby.carried = zip.definitions(name).map_err(blame)?;
    let Some((entry, others)) = zip.pattern(name, wanted).map_err(blame)? else {
        return match &nearby.carried[..] {
            [only] => with_no_cells(only, rule),
            _ => Err(blame(Error::input(
                "the zip has no pattern, and its scripts, if it has any, are not run",
            ))),
        };
    };
    let inner_name = format!("{name}/{:.200}", entry.name);
    let mut pattern = read_near(&zip.bytes(&entry).map_err(blame)?[..], &inner_name, rule, nearby)?;
    if others > 0 {
        pattern.warnings.push(printable(&format!("{inner_name} was read, and the zip has {others} more")));
    }
    Ok(pattern)
}

/// What a rule file gives by itself.
fn with_no_cells(definition: &Definition, given: Option<RuleSpec>) -> Result<Pattern> {
    let rule = given.map_or_else(|| Rule::defined_by(definition), |given| Ok(given.rule))?;
    Ok(Pattern {
        rule: RuleSpec { rule, surface: None },
        ..Pattern::new(rows::Rows::default(), Anchor::Centred)
    })
}

/// The whole of a file that is not a pattern, decoded as a pattern's is.
pub fn read_text(source: impl Read) -> Result<String> {
    const MOST_BYTES: u64 = 1 << 28;
    let mut bytes = Vec::new();
    decode::open(source)?.take(MOST_BYTES + 1).read_to_end(&mut bytes).map_err(Error::reading)?;
    if bytes.len() as u64 > MOST_BYTES {
        return Err(Error::input("the file is past the limit of 256 MiB"));
    }
    String::from_utf8(bytes).map_err(|_| Error::input("this is binary data, not text"))
}

pub(crate) fn open_as(path: &Path, rule: Option<RuleSpec>) -> Result<Pattern> {
    let (path, inner) = into_a_zip(path).map_or((path, None), |(zip, inner)| (zip, Some(inner)));
    let name = path.display().to_string();
    let file = File::open(path).map_err(|cause| Error::input("cannot open").because(cause).at(&name))?;
    let nearby = Nearby::beside(path);
    match inner {
        Some(inner) => read_zip(file, &name, Some(&inner), rule, nearby),
        // A matrix may be called a table too.
        None if Nearby::is_a_definition(&name) => with_no_cells(&Definition::open(path)?, rule.clone())
            .or_else(|not_a_rule| read_near(file, &name, rule, nearby).map_err(|_| not_a_rule)),
        None => read_near(file, &name, rule, nearby),
    }
}

/// `a.zip/b.rle` as the zip and the name in it.
fn into_a_zip(path: &Path) -> Option<(&Path, String)> {
    let is_a_zip =
        |it: &&Path| it.extension().is_some_and(|it| it.eq_ignore_ascii_case("zip")) && it.is_file();
    let zip = path.ancestors().skip(1).find(is_a_zip)?;
    Some((zip, path.strip_prefix(zip).ok()?.to_string_lossy().replace('\\', "/")))
}

fn read_content(input: &mut Input, mut metadata: Metadata) -> Result<Pattern> {
    let (lines_above, content) = detect::detect(input.peek(detect::WINDOW)?);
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
        titles.warn(has_header && !matches!(content, Ok(Content::Hashes)), &mut metadata);
    }
    let content = content?;
    let is_a_matrix = matches!(content, Content::File(Format::Npy) | Content::Table | Content::List);
    let pattern = match content {
        Content::File(Format::Rle) => rle::read(input, lines_above, metadata),
        Content::File(Format::Plaintext) => plaintext::read(input, metadata, Hash::StartsAComment),
        Content::Hashes => plaintext::read(input, metadata, Hash::IsAlive),
        Content::File(Format::Life105 | Format::Life106) => life::read(input, metadata),
        Content::File(Format::Macrocell) => macrocell::read(input, metadata),
        Content::File(Format::Pbm) => pbm::read(input, metadata),
        Content::File(Format::Npy) => npy::read(input, metadata),
        Content::Apgcode => apgcode::read(input, metadata),
        Content::Mcell => mcell::read(input, metadata),
        Content::Table => matrix::read_table(input, metadata),
        Content::List => matrix::read_list(input, metadata),
        Content::Png => picture::read(input, metadata),
    };
    Ok(Pattern { is_a_matrix, ..pattern? })
}

impl Pattern {
    /// Reads a file of RLE, plaintext, dbLife, Life 1.05, Life 1.06, macrocell or MCell; a matrix of states, as
    /// text or `.npy`; or a black and white PBM or PNG. It may be gzipped, or in a zip with its rule.
    /// Its content decides, not its name. A `.rule` file gives that rule and no cells.
    pub fn open(path: impl AsRef<Path>) -> Result<Self> {
        open_as(path.as_ref(), None)
    }

    /// As [`open`](Self::open), but with `rule` in place of the file's own, which need not be a known one.
    /// A matrix or an array may then have any of that rule's states.
    pub fn open_with_rule(path: impl AsRef<Path>, rule: Rule) -> Result<Self> {
        open_as(path.as_ref(), Some(RuleSpec { rule, surface: None }))
    }

    /// Reads what [`open`](Self::open) does from any stream, to its end. Messages call it `name`.
    ///
    /// ```
    /// # use torus_life_core as torus_life;
    /// let glider = torus_life::Pattern::from_reader(&b"bo$2bo$3o!"[..], "upload")?;
    /// assert_eq!(glider.population()?, 5);
    /// # Ok::<(), torus_life::Error>(())
    /// ```
    pub fn from_reader(source: impl Read, name: &str) -> Result<Self> {
        read(source, name)
    }

    /// As [`from_reader`](Self::from_reader), with a rule as for [`open_with_rule`](Self::open_with_rule).
    pub fn from_reader_with_rule(source: impl Read, name: &str, rule: Rule) -> Result<Self> {
        read_as(source, name, Some(RuleSpec { rule, surface: None }))
    }
}

/// Reads text in any format that [`Pattern::open`] does, or an apgcode.
///
/// ```
/// # use torus_life_core as torus_life;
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
