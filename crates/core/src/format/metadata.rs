//! What a file says besides its cells: rule, position, generation, name, author and comments.

use super::input::{is_blank, quoted, trimmed};
use super::script::Script;
use super::states::States;
use crate::cells::layers::Layers;
use crate::cells::pattern::{Anchor, Notes, Pattern};
use crate::cells::{CellSource, Shared};
use crate::error::{Error, Result};
use crate::rule::file::{self, Definition, Nearby};
use crate::rule::{Rule, RuleSpec};
use crate::space::{MAX_COORDINATE, Surface};
use std::fmt::Write;
use std::num::IntErrorKind;
use std::sync::Arc;

const MAX_COMMENT_BYTES: usize = 64 << 20;
const MAX_COMMENTS: usize = 1 << 20;

/// Golly breaks a longer line than 20,000 bytes in two, and would take the second half for cells.
const MAX_WRITTEN_NOTE: usize = 8000;

/// What follows the `#` of a comment that is a line of a rule's definition.
const DEFINITION_TAG: &str = "@ ";

/// What a reader has found so far.
#[derive(Default)]
pub(super) struct Metadata {
    pub rule: RuleSpec,
    /// The rule that the caller gave, which replaces the file's.
    given: Option<RuleSpec>,
    nearby: Nearby,
    /// How many of the first definitions in `nearby` are in the file itself.
    own_definitions: usize,
    /// Whether the last comment was a line of a definition, which is then the first in `nearby`.
    is_in_a_definition: bool,
    /// Those of the file's own rule.
    pub own_states: States,
    highest_state: u8,
    /// Whether a line that was taken for a comment has nothing but `#` and `.`.
    pub has_a_comment_like_a_row: bool,
    pub position: Option<(i64, i64)>,
    pub generation: u64,
    notes: Notes,
    note_bytes: usize,
    script: Script,
    warnings: Vec<String>,
    pub has_unread_text: bool,
}

/// The kinds of entry in `Notes`.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Note {
    Name,
    Author,
    Comment,
}

impl Metadata {
    pub fn under(given: Option<RuleSpec>) -> Self {
        Self { given, ..Self::default() }
    }

    /// `own` are the definitions that have been taken out of the file.
    pub fn near(mut nearby: Nearby, own: Vec<Definition>, given: Option<RuleSpec>) -> Self {
        let own_definitions = own.len();
        nearby.carried.splice(..0, own);
        Self { given, nearby, own_definitions, ..Self::default() }
    }

    pub fn set_rule(&mut self, text: &str) -> Result<()> {
        let name = trimmed(text.split(':').next().unwrap_or(""));
        if self.given.is_none() && self.nearby.is_passed_over(name) && RuleSpec::is_known(name) {
            self.warn(&format!(
                "{name} is a rule that we know, so {name}.rule beside it is not read: give that file as the rule"
            ));
        }
        self.set_rule_to(RuleSpec::near(text, &self.nearby), text)
    }

    /// `text` is how the file spells it.
    pub fn set_rule_to(&mut self, rule: Result<RuleSpec>, text: &str) -> Result<()> {
        match rule {
            Ok(spec) => {
                self.own_states = States::of(&spec.rule);
                self.rule = spec;
            }
            Err(refusal) => {
                self.pass_over_rule(refusal)?;
                self.keep_grid_of(text)?;
                if let Some(count) = RuleSpec::marked_states(text) {
                    self.own_states = States::Marked(count.into());
                }
            }
        }
        // A rule may come after some of the cells.
        self.check_state(self.highest_state.into()).map(drop)
    }

    /// For a rule that cannot be run, which matters only if no other was given.
    pub fn pass_over_rule(&mut self, refusal: Error) -> Result<()> {
        self.own_states = States::Unknown;
        self.given.as_ref().map(drop).ok_or(refusal)
    }

    /// Replacing a rule does not replace the grid after its colon, unless another grid is given.
    fn keep_grid_of(&mut self, rule: &str) -> Result<()> {
        let Some((_, suffix)) = rule.split_once(':') else { return Ok(()) };
        match Surface::from_suffix(&suffix.replace(is_blank, "")) {
            Ok(surface) => self.rule.surface = Some(surface),
            Err(_) if self.given.as_ref().is_some_and(|given| given.surface.is_some()) => {}
            Err(why) => return Err(why.at(format_args!("the grid {} is not supported", quoted(suffix)))),
        }
        Ok(())
    }

    /// The states that a cell may be in.
    pub fn states(&self) -> States {
        self.given.as_ref().map_or(self.own_states, |given| self.own_states.under(States::of(&given.rule)))
    }

    /// Refuses a state that the rule does not have.
    #[inline]
    pub fn check_state(&mut self, state: u32) -> Result<u8> {
        if state < 2 {
            return Ok(state as u8);
        }
        if let (States::Decaying(_), States::Marked(_)) = (self.own_states, self.states()) {
            return Err(Error::input(format_args!(
                "state {state} is a dying cell in the file, and would be a mark under the rule that was given"
            )));
        }
        let state = self.states().check(state)?;
        self.highest_state = self.highest_state.max(state);
        Ok(state)
    }

    /// As `check_state`, for a matrix or an array, which is not likely to have been meant for Life's states.
    #[inline]
    pub fn check_value(&mut self, value: u32) -> Result<u8> {
        if value > 1 && self.states() == States::Two {
            return States::Unknown.check(value);
        }
        self.check_state(value)
    }

    pub fn set_generation(&mut self, text: &str) -> Result<()> {
        self.generation = text.replace(',', "").parse().map_err(|_| {
            Error::input(format_args!(
                "the generation {} is not a whole number from 0 to 2^64 - 1",
                quoted(text)
            ))
        })?;
        Ok(())
    }

    /// Reads `Pos=x,y Gen=n Rule=r`, any of which may be missing. Other keys are ignored.
    pub fn set_fields(&mut self, text: &str) -> Result<()> {
        let mut joined = text.split(is_blank).filter(|word| !word.is_empty()).collect::<Vec<_>>().join(" ");
        for (spaced, tight) in [(" =", "="), ("= ", "="), (" ,", ","), (", ", ",")] {
            joined = joined.replace(spaced, tight);
        }
        for (key, value) in joined.split(' ').filter_map(|field| field.split_once('=')) {
            match &*key.to_ascii_lowercase() {
                "pos" => {
                    let (x, y) = value.split_once(',').unwrap_or((value, ""));
                    self.position = Some((coordinate(x)?, coordinate(y)?));
                }
                "gen" => self.set_generation(value)?,
                "rule" => self.set_rule(value)?,
                _ => {}
            }
        }
        Ok(())
    }

    /// Keeps a line that starts with `#`, given here without it.
    pub fn add_comment(&mut self, line: &str) -> Result<()> {
        if self.add_to_a_definition(line)? {
            return Ok(());
        }
        self.has_a_comment_like_a_row |= line.chars().all(|c| matches!(c, '#' | '.') || is_blank(c));
        match split_tag(line) {
            Some(('N', text)) => self.add_note(Note::Name, text),
            Some(('O', text)) => self.add_note(Note::Author, text),
            Some(('C' | 'D', text)) => self.add_note(Note::Comment, text),
            _ => self.add_note(Note::Comment, line.strip_prefix(' ').unwrap_or(line)),
        }
    }

    /// Says whether the comment is a line of one.
    fn add_to_a_definition(&mut self, comment: &str) -> Result<bool> {
        let line = comment.strip_prefix(DEFINITION_TAG).or((comment == DEFINITION_TAG.trim()).then_some(""));
        if line.is_some_and(|line| file::name_in(line).is_some()) && !self.is_in_a_definition {
            self.nearby.carried.insert(0, Definition::new("", "its rule"));
            self.own_definitions += 1;
            self.is_in_a_definition = true;
        }
        self.is_in_a_definition &= line.is_some();
        if let Some(line) = line.filter(|_| self.is_in_a_definition) {
            self.count_note(line)?;
            self.nearby.carried[0].text.extend([line, "\n"]);
        }
        Ok(self.is_in_a_definition)
    }

    fn count_note(&mut self, text: &str) -> Result<()> {
        self.note_bytes += text.len() + 1;
        if self.note_bytes > MAX_COMMENT_BYTES || self.notes.comments.len() >= MAX_COMMENTS {
            return Err(Error::input("the comments are past the limit of 64 MiB or 2^20 lines"));
        }
        Ok(())
    }

    /// As `add_comment`, but `#R` names the rule, unless it is RLE's old way to give a position.
    pub fn add_rule_or_comment(&mut self, line: &str) -> Result<()> {
        match split_tag(line) {
            Some(('R', rule)) if !trimmed(rule).is_empty() && coordinates(rule).is_none() => {
                self.set_rule(rule)
            }
            _ => self.add_comment(line),
        }
    }

    pub fn warn_of_another_pattern(&mut self) {
        self.warn("another pattern follows the first, and was not read");
    }

    /// A second name or author is kept as a comment.
    pub fn add_note(&mut self, kind: Note, text: &str) -> Result<()> {
        self.count_note(text)?;
        self.follow_script(text);
        self.has_unread_text |= text.contains(char::REPLACEMENT_CHARACTER);
        let text = one_line(text);
        match kind {
            Note::Name | Note::Author if text.is_empty() => {}
            Note::Name if self.notes.name.is_none() => self.notes.name = Some(trimmed(&text).to_owned()),
            Note::Author if self.notes.author.is_none() => {
                self.notes.author = Some(trimmed(&text).to_owned())
            }
            _ => self.notes.comments.push(text),
        }
        Ok(())
    }

    /// Says the same thing only once.
    pub fn warn(&mut self, warning: &str) {
        if !self.warnings.iter().any(|given| given == warning) {
            self.warnings.push(warning.to_owned());
        }
    }

    /// Whether a line that starts like this may be part of a LifeViewer script.
    pub fn may_be_script(&self, start: &str) -> bool {
        self.script.is_open || start.contains("[[")
    }

    pub fn follow_script(&mut self, line: &str) {
        if let Some(command) = self.script.edit_in(line) {
            self.warn(&format!(
                "LifeViewer's command {command} is not run, so the cells may differ from its own"
            ));
        }
    }

    pub fn into_pattern(self, cells: impl CellSource + Send + Sync + 'static, anchor: Anchor) -> Pattern {
        self.into_pattern_with_states(Layers::of_two_states(cells), anchor)
    }

    pub fn into_pattern_with_states(
        mut self,
        layers: Layers<impl CellSource + Send + Sync + 'static>,
        anchor: Anchor,
    ) -> Pattern {
        let layers = layers.map(|layer| Arc::new(layer) as Shared);
        if let Some(given) = self.given.take() {
            self.rule.rule = given.rule;
        }
        let own_definitions = &self.nearby.carried[..self.own_definitions];
        self.has_unread_text |= !own_definitions.iter().all(|it| self.rule.rule.is_defined_by(it));
        let keeps_marks = self.rule.rule.keeps_marks();
        let cells = match self.own_states {
            States::Marked(_) if !keeps_marks => layers.odd().clone(),
            _ => layers.into_shared(),
        };
        let Self { rule, generation, notes, warnings, has_unread_text, .. } = self;
        Pattern { rule, generation, notes, warnings, has_unread_text, ..Pattern::sharing(cells, anchor) }
    }
}

/// `c text` as `('C', "text")`. A letter is a tag only if it stands alone.
pub(super) fn split_tag(comment: &str) -> Option<(char, &str)> {
    let mut characters = comment.chars();
    let tag = characters.next().filter(char::is_ascii_alphabetic)?;
    characters.next().is_none_or(is_blank).then(|| (tag.to_ascii_uppercase(), characters.as_str()))
}

/// The two numbers of `x y`, if that is all there is.
pub(super) fn coordinates(text: &str) -> Option<(&str, &str)> {
    let is_number = |word: &&str| {
        let digits = word.strip_prefix(['-', '+']).unwrap_or(word);
        !digits.is_empty() && digits.bytes().all(|byte| byte.is_ascii_digit())
    };
    let mut words = text.split(|c| is_blank(c) || c == ',').filter(|word| !word.is_empty());
    let pair = (words.next().filter(is_number)?, words.next().filter(is_number)?);
    words.next().is_none().then_some(pair)
}

pub(super) fn coordinate(text: &str) -> Result<i64> {
    let past_the_limit =
        || Error::input(format_args!("the coordinate {} is past the limit of 2^62 - 1", quoted(text)));
    match text.parse::<i64>().map_err(|error| *error.kind()) {
        Ok(value) if value.unsigned_abs() <= MAX_COORDINATE as u64 => Ok(value),
        Ok(_) | Err(IntErrorKind::PosOverflow | IntErrorKind::NegOverflow) => Err(past_the_limit()),
        Err(_) => Err(Error::input(format_args!("{} is not a coordinate", quoted(text)))),
    }
}

impl Notes {
    /// Blank text leaves it with none.
    pub fn set_name(&mut self, text: &str) {
        self.name = unless_blank(text);
    }

    pub fn set_author(&mut self, text: &str) {
        self.author = unless_blank(text);
    }

    /// Fails if a file with so many could not be read again.
    pub fn set_comments(&mut self, text: &str) -> Result<()> {
        if text.len() > MAX_COMMENT_BYTES / 2 || text.lines().count() > MAX_COMMENTS / 2 {
            return Err(Error::input("the comments are past the limit of 32 MiB or 2^19 lines"));
        }
        self.comments = text.trim_end().lines().map(one_line).collect();
        Ok(())
    }
}

fn unless_blank(text: &str) -> Option<String> {
    Some(trimmed(&one_line(text)).to_owned()).filter(|text| !text.is_empty())
}

/// Text with a space for whatever could end a line or command a terminal.
fn one_line(text: &str) -> String {
    let is_unsafe =
        |c: char| c.is_control() || matches!(c, '\u{2028}'..='\u{202e}' | '\u{2066}'..='\u{2069}');
    text.replace(is_unsafe, " ").trim_end_matches(is_blank).to_owned()
}

/// Notes as lines of a file, each behind the prefix that is given for its kind and text.
pub(super) fn note_lines(notes: &Notes, prefix: impl Fn(Note, &str) -> &'static str) -> String {
    let name = notes.name.iter().map(|text| (Note::Name, text));
    let author = notes.author.iter().map(|text| (Note::Author, text));
    let mut lines = String::new();
    for (mut kind, text) in name.chain(author).chain(notes.comments.iter().map(|text| (Note::Comment, text)))
    {
        let mut rest = &*one_line(text);
        loop {
            let (line, further) = rest.split_at(rest.floor_char_boundary(MAX_WRITTEN_NOTE));
            rest = further;
            let _ = writeln!(lines, "{}", format!("{}{line}", prefix(kind, line)).trim_end());
            kind = Note::Comment;
            if rest.is_empty() {
                break;
            }
        }
    }
    lines
}

/// Notes as the `#N`, `#O` and `#C` lines of RLE, macrocell and PBM.
pub(super) fn tagged_notes(notes: &Notes) -> String {
    note_lines(notes, |kind, _| match kind {
        Note::Name => "#N ",
        Note::Author => "#O ",
        Note::Comment => "#C ",
    })
}

/// They have to come before the line that names the rule.
pub(super) fn definition_as_comments(rule: &Rule) -> String {
    rule.definition()
        .into_iter()
        .flat_map(str::lines)
        .map(|line| format!("#{DEFINITION_TAG}{line}\n"))
        .collect()
}
