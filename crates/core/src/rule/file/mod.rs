//! Golly's `.rule` files: a table or a tree of transitions, and how the states look.

mod built_in;
mod function;
mod icons;
mod looks;
mod search;
mod table;
#[cfg(test)]
mod tests;
mod tree;

pub use built_in::NAMES as BUILT_IN_TABLES;
pub use function::definition_by_function;
pub use icons::Icon;
pub use looks::Looks;
pub use search::{Nearby, search_first, user_folder};
pub use tree::{Neighbours, definition_by_summaries};

use super::circuit::StraightLine;
use super::diagram::{Diagram, LookUp};
use crate::error::{Error, Result};
use std::hash::{Hash, Hasher};
use std::sync::{Arc, OnceLock};

/// The longest definition, in bytes.
pub const MOST_BYTES: usize = 16 << 20;

/// The text of a rule file, and where it came from.
#[derive(Clone)]
pub struct Definition {
    pub text: String,
    /// What a message calls the file.
    pub origin: String,
    /// The lines of that file which come before the text. It is negative if the text has some that the file lacks.
    pub lines_above: i64,
}

impl Definition {
    pub fn new(text: impl Into<String>, origin: impl Into<String>) -> Self {
        Self { text: text.into(), origin: origin.into(), lines_above: 0 }
    }

    /// Of a `.rule` file, or of the older `.table` or `.tree`, which is one section without its heading.
    pub fn of_file(bytes: &[u8], path: &str) -> Self {
        let text = encoding_rs::UTF_8.decode(bytes).0;
        let name = path.rsplit(['/', '\\']).next().unwrap_or(path);
        match name.rsplit_once('.').map(|(name, ending)| (name, ending.to_ascii_uppercase())) {
            Some((name, section)) if section == "TABLE" || section == "TREE" => {
                Self { lines_above: -2, ..Self::new(format!("@RULE {name}\n@{section}\n{text}"), path) }
            }
            _ => Self::new(text, path),
        }
    }

    /// What follows its `@RULE`.
    pub fn name(&self) -> Option<&str> {
        self.text.split(['\n', '\r']).find_map(name_in)
    }
}

/// The name on a line that starts a definition.
pub fn name_in(line: &str) -> Option<&str> {
    let mut words = line.split_whitespace();
    words.next().filter(|word| word.eq_ignore_ascii_case("@RULE")).map(|_| words.next().unwrap_or(""))
}

/// Whether a text could name a rule file. It cannot be a path or a spreadsheet's formula, nor confuse the header of a
/// pattern.
pub fn is_name(text: &str) -> bool {
    let is_allowed = |letter: char| letter.is_alphanumeric() || "-_+.'()[]&@~^".contains(letter);
    (1..=200).contains(&text.len()) && text.chars().all(is_allowed) && !text.starts_with(['.', '-', '+', '@'])
}

/// Where a definition that lies among other text ends in this line: at a mark that closes a block of code.
pub fn closing_mark(line: &str) -> Option<std::ops::Range<usize>> {
    let lower = line.to_ascii_lowercase();
    ["[/code]", "```"].iter().find_map(|mark| lower.find(mark).map(|at| at..at + mark.len()))
}

/// Whether a line starts `x =`, as the header of an RLE pattern does.
pub fn starts_a_pattern(line: &str) -> bool {
    line.trim_start().strip_prefix(['x', 'X']).is_some_and(|rest| rest.trim_start().starts_with('='))
}

pub struct RuleFile {
    pub name: String,
    /// With plain line ends, and nothing that could command a terminal or end it early inside a pattern file.
    pub text: String,
    pub is_built_in: bool,
    pub diagram: Diagram,
    pub looks: Looks,
    circuit: OnceLock<Option<Arc<StraightLine>>>,
    look_up: OnceLock<Arc<LookUp>>,
}

/// A line that is not blank, trimmed, with its place.
#[derive(Clone, Copy)]
struct Line<'a> {
    text: &'a str,
    origin: &'a str,
    number: i64,
}

impl<'a> Line<'a> {
    fn blame(self, error: Error) -> Error {
        error.at(format_args!("{}:{}", self.origin, self.number))
    }

    fn without_comment(self) -> &'a str {
        self.text.split('#').next().unwrap_or("").trim_end()
    }
}

/// The lines from one that starts with `@` up to the next.
struct Section<'a> {
    heading: Line<'a>,
    lines: &'a [Line<'a>],
}

impl Section<'_> {
    fn is(&self, name: &str) -> bool {
        self.heading
            .without_comment()
            .split_whitespace()
            .next()
            .is_some_and(|it| it.eq_ignore_ascii_case(name))
    }

    /// Each line that is more than a comment, without that.
    fn statements(&self) -> impl Iterator<Item = Line<'_>> {
        let bare = self.lines.iter().map(|&line| Line { text: line.without_comment(), ..line });
        bare.filter(|line| !line.text.is_empty())
    }
}

impl RuleFile {
    pub fn read(definition: &Definition) -> Result<Self> {
        let Definition { origin, lines_above, .. } = definition;
        if definition.text.len() > MOST_BYTES {
            return Err(Error::input("the rule is past the limit of 16 MiB").at(origin));
        }
        let text = tidied(&definition.text);
        let numbered = (lines_above + 1..).zip(text.lines());
        let lines = numbered.map(|(number, text)| Line { text: text.trim(), origin, number });
        let mut lines: Vec<_> = lines
            .filter(|line| !line.text.is_empty())
            .skip_while(|line| name_in(line.text).is_none())
            .collect();
        let Some(&title) = lines.first() else {
            return Err(Error::input("a rule file starts with a line such as '@RULE WireWorld'").at(origin));
        };
        let name = name_in(title.text).unwrap_or("");
        if !is_name(name) {
            return Err(title.blame(Error::input(format_args!(
                "'{name:.60}' cannot name a rule: start with a letter, and use up to 200 letters, digits and marks such as - and _"
            ))));
        }
        let next_title = lines.iter().skip(1).position(|line| name_in(line.text).is_some());
        lines.truncate(next_title.map_or(lines.len(), |index| index + 1));
        let sections: Vec<_> = lines
            .chunk_by(|_, next| !next.text.starts_with('@'))
            .map(|lines| Section { heading: lines[0], lines: &lines[1..] })
            .collect();

        let diagram = match sections.iter().find(|section| section.is("@TABLE") || section.is("@TREE")) {
            Some(section) if section.is("@TABLE") => table::read(section)?,
            Some(section) => tree::read(section)?,
            None => return Err(title.blame(Error::input(format_args!("{name} has no @TABLE or @TREE")))),
        };
        let last = lines[lines.len() - 1].number;
        let kept = (lines_above + 1..).zip(text.lines()).filter(|(at, _)| (title.number..=last).contains(at));
        Ok(Self {
            name: name.to_owned(),
            text: kept.flat_map(|(_, line)| [line, "\n"]).collect::<String>().trim_start().to_owned(),
            is_built_in: false,
            looks: Looks::read(&sections, diagram.states())?,
            diagram,
            circuit: OnceLock::new(),
            look_up: OnceLock::new(),
        })
    }

    pub fn fills_empty_space(&self) -> bool {
        self.diagram.next([0; 9]) != 0
    }

    /// `None` if a look-up would be faster.
    pub fn circuit(&self) -> Option<&Arc<StraightLine>> {
        self.circuit.get_or_init(|| StraightLine::of_diagram(&self.diagram).map(Arc::new)).as_ref()
    }

    pub fn look_up(&self) -> &Arc<LookUp> {
        self.look_up.get_or_init(|| Arc::new(LookUp::of(&self.diagram)))
    }
}

/// Every line keeps its number.
fn tidied(text: &str) -> String {
    let mut tidy = String::with_capacity(text.len());
    for line in text.replace("\r\r\n", "\n").replace("\r\n", "\n").split(['\n', '\r']) {
        let mut line = line.replace(|letter: char| letter != '\t' && is_unseen(letter), " ");
        while let Some(mark) = closing_mark(&line) {
            line.replace_range(mark, " ");
        }
        tidy.extend([if starts_a_pattern(&line) { "# " } else { "" }, line.trim_end(), "\n"]);
    }
    tidy
}

fn is_unseen(letter: char) -> bool {
    letter.is_control()
        || matches!(letter, '\u{ad}' | '\u{200b}' | '\u{feff}' | '\u{2028}'..='\u{202e}' | '\u{2066}'..='\u{2069}')
}

/// `n_states:4` as `4`, for that key in any case.
fn value_of<'a>(statement: &'a str, key: &str) -> Option<&'a str> {
    let (found, value) = statement.split_once([':', '='])?;
    found.trim_end().eq_ignore_ascii_case(key).then(|| value.trim_start())
}

fn number_of_states(text: &str) -> Result<usize> {
    let count = text.parse().ok().filter(|count| (2..=256).contains(count));
    count.ok_or_else(|| Error::input(format_args!("a rule has from 2 to 256 states, not '{text:.20}'")))
}

fn state(text: &str, states: usize) -> Result<u8> {
    let state = text.parse().ok().filter(|&state| usize::from(state) < states);
    state.ok_or_else(|| {
        Error::input(format_args!("the rule has no state {text:.20}, only 0 to {}", states - 1))
    })
}

impl PartialEq for RuleFile {
    fn eq(&self, other: &Self) -> bool {
        self.text == other.text
    }
}

impl Eq for RuleFile {}

/// The whole text may be long, and a rule is hashed whenever its kernel is looked for.
impl Hash for RuleFile {
    fn hash<H: Hasher>(&self, hasher: &mut H) {
        (&self.name, self.text.len()).hash(hasher);
    }
}
