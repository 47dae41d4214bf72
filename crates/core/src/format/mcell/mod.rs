//! MCell's `.mcl`: a keyword on each line, and run-length cells behind `#L`. It is read as Golly reads it.

mod games;

use super::input::{Input, is_blank, quoted, stray, trimmed};
use super::metadata::{Metadata, Note};
use super::rle::with_digit;
use super::rows::Rows;
use super::states::{self, States};
use crate::cells::CellSource;
use crate::cells::grid::Run;
use crate::cells::layers::Layers;
use crate::cells::pattern::{Anchor, Pattern};
use crate::error::{Error, Result};
use crate::rule::RuleSpec;
use crate::space::{Axis, Surface};

/// The games whose rules are spelled as Golly spells them.
const KNOWN_GAMES: [&str; 3] = ["life", "generations", "larger than life"];

/// MCell's own tables for Life with marked cells, which may go on with further marks, and for plain Life.
const HISTORY_TABLE: &str = "1,0,1,0,0,0,1,0,0,0,0,0,0,2,2,1,1,2,2,2,2,2,0,2,2,2,1,2,2,2,2,2";
const LIFE_TABLE: &str = "1,0,0,0,0,0,1,0,0,0,0,0,0,0,0,1,1";

/// Whether a line is such as `#MCell 4.20`, or `#MCLife 1.0` from when it had that name.
pub(super) fn is_header(line: &str) -> bool {
    let (keyword, version) = split_keyword(line);
    matches!(&*keyword, "#MCELL" | "#MCLIFE")
        && version.chars().all(|character| character.is_ascii_digit() || character == '.')
}

/// `#Rule 23/3` as `("#RULE", "23/3")`.
fn split_keyword(line: &str) -> (String, &str) {
    let (keyword, value) = line.split_once(is_blank).unwrap_or((line, ""));
    (keyword.to_ascii_uppercase(), value)
}

#[derive(Default)]
struct Reader {
    metadata: Metadata,
    /// A game whose rules are spelled in another way.
    foreign_game: Option<String>,
    has_rule: bool,
    /// The `#RULE` lines so far, until a line of another kind shows that the rule is whole.
    rule_lines: Option<String>,
    board: Option<String>,
    wraps: bool,
    /// Whether the rule is a table for Life with history that numbers its marks otherwise than `LifeHistory`.
    renumbers_marks: bool,
    /// Whether states above 1 have been taken for the ages of live cells.
    has_ages: bool,
    rows: Layers<Rows>,
    x: i64,
    y: i64,
    /// The digits read since the last cell.
    count: u64,
}

pub(super) fn read(input: &mut Input, metadata: Metadata) -> Result<Pattern> {
    let mut reader = Reader { metadata, ..Reader::default() };
    while let Some(first) = input.skip_blanks()? {
        let is_more_of_the_rule = first == '#' && split_keyword(&input.peek_line_start()?).0 == "#RULE";
        if !is_more_of_the_rule {
            reader.end_rule()?;
        }
        input.with_line(|line| reader.line(line))?;
    }
    reader.end_rule()?;
    reader.finish()
}

impl Reader {
    fn line(&mut self, line: &str) -> Result<()> {
        let (keyword, text) = split_keyword(line);
        let value = trimmed(text);
        match &*keyword {
            "#L" => self.cells(value)?,
            "#GAME" if KNOWN_GAMES.contains(&&*value.to_ascii_lowercase()) => {}
            "#GAME" => self.foreign_game = Some(value.to_owned()),
            // A long rule goes on over several lines, and `#GOLLY` comes first to stand in for them all.
            "#RULE" | "#GOLLY" if self.has_rule => {}
            "#RULE" if self.foreign_game.is_some() => self.rule_lines.get_or_insert_default().push_str(value),
            "#RULE" | "#GOLLY" => self.set_rule(value, keyword == "#GOLLY")?,
            "#BOARD" => self.board = Some(board_sides(value)?),
            "#WRAP" if matches!(value, "0" | "1") => self.wraps = value == "1",
            "#WRAP" => {
                return Err(Error::input(format_args!("{} is not '#WRAP 0' or '#WRAP 1'", quoted(line))));
            }
            "#DIV" if value.contains("act=1") => self.metadata.warn(
                "MCell's diversities (#DIV), such as noise, are not run, so the pattern may run differently",
            ),
            "#D" => self.metadata.add_note(Note::Comment, text)?,
            "#MCELL" | "#MCLIFE" | "#DIV" | "#SPEED" | "#CCOLORS" | "#COLORING" | "#PALETTE" => {}
            _ if line.starts_with('#') => self.metadata.add_rule_or_comment(&line[1..])?,
            _ => {
                return Err(Error::input(format_args!(
                    "{} is not a line of an MCell file, whose cells stand behind '#L '",
                    quoted(line)
                )));
            }
        }
        Ok(())
    }

    fn end_rule(&mut self) -> Result<()> {
        self.rule_lines.take().map_or(Ok(()), |rule| self.set_rule(&rule.replace(is_blank, ""), false))
    }

    fn set_rule(&mut self, rule: &str, is_for_golly: bool) -> Result<()> {
        let game = self.foreign_game.as_ref().filter(|_| !is_for_golly).map(|game| game.to_ascii_lowercase());
        if let Some(further_marks) = rule.strip_prefix(HISTORY_TABLE) {
            self.renumbers_marks = further_marks.len() > 1;
            self.metadata.set_rule("LifeHistory")?;
        } else if rule.trim_end_matches([',', '0']) == LIFE_TABLE {
            self.metadata.set_rule("Life")?;
        } else if let Some(game) = game {
            match games::rule(&game, rule) {
                Some(rule) => {
                    self.metadata.set_rule_to(rule.map(|rule| RuleSpec { rule, surface: None }), "")?
                }
                None => self.refuse_foreign_game()?,
            }
        } else {
            self.metadata.set_rule(rule)?;
        }
        self.has_rule = true;
        if self.has_ages && self.metadata.own_states != States::Two {
            return Err(Error::input("a rule with more than two states has to come before the cells"));
        }
        Ok(())
    }

    fn refuse_foreign_game(&mut self) -> Result<()> {
        let Some(game) = &self.foreign_game else { return Ok(()) };
        let is_known = games::rule(&game.to_ascii_lowercase(), "").is_some();
        let why = if is_known { "needs a #RULE" } else { "is not supported" };
        self.metadata.pass_over_rule(Error::input(format_args!("MCell's game {} {why}", quoted(game))))
    }

    /// A file that names no rule goes by the one that was given.
    fn has_two_states(&self) -> bool {
        let states = if self.has_rule { self.metadata.own_states } else { self.metadata.states() };
        states == States::Two
    }

    fn cells(&mut self, text: &str) -> Result<()> {
        let mut characters = text.chars().filter(|&character| !is_blank(character));
        while let Some(character) = characters.next() {
            if let Some(digit) = character.to_digit(10) {
                self.count = with_digit(self.count, digit)?;
                continue;
            }
            let length = std::mem::take(&mut self.count).max(1);
            if character == '$' {
                self.x = 0;
                self.y = self.y.saturating_add_unsigned(length);
                continue;
            }
            let state = match state_of(character, &mut characters)? {
                // MCell can colour the cells of a two-state rule by their age.
                2.. if self.has_two_states() => {
                    self.has_ages = true;
                    1
                }
                3 if self.renumbers_marks => 5,
                5 if self.renumbers_marks => 3,
                7 if self.renumbers_marks => 1,
                8 if self.renumbers_marks => 4,
                state => state,
            };
            self.rows.add_run(Run { x: self.x, y: self.y, length }, self.metadata.check_state(state)?)?;
            self.x = self.x.saturating_add_unsigned(length);
        }
        Ok(())
    }

    fn finish(mut self) -> Result<Pattern> {
        if !self.has_rule {
            self.refuse_foreign_game()?;
        }
        if self.count > 0 {
            return Err(Error::input("the cells end in a count, so the file is cut short"));
        }
        let rows = self.rows.map(Rows::finished);
        let Some(board) = self.board else {
            return Ok(self.metadata.into_pattern_with_states(rows, Anchor::Centred));
        };
        let surface = Surface::from_suffix(&format!("{}{board}", if self.wraps { 'T' } else { 'P' }))?;
        self.metadata.rule.surface = Some(surface);
        // MCell rounds towards the right and the bottom, and takes no account of dead rows before the cells.
        let live = rows.occupied.extent()?.bounding_box.filter(|_| surface != Surface::UNBOUNDED);
        let offset = |axis: Axis| {
            let side = surface.side(axis).unwrap_or(0) as i64;
            live.map_or(0, |live| (side + 1 - live.side(axis) as i64) / 2 - side / 2)
        };
        let rows = rows.try_map(|layer| layer.moved(offset(Axis::X), offset(Axis::Y)))?;
        Ok(self.metadata.into_pattern_with_states(rows, Anchor::Absolute))
    }
}

/// `300x200` as `300,200`, which is how a grid's suffix has them.
fn board_sides(text: &str) -> Result<String> {
    let sides = text.replace(is_blank, "").replace(['x', 'X'], ",");
    let is_two_numbers = sides.contains(',') && sides.chars().all(|c| c.is_ascii_digit() || c == ',');
    if !is_two_numbers || Surface::from_suffix(&format!("P{sides}")).is_err() {
        return Err(Error::input(format_args!(
            "{} is not a board such as 300x200, with sides up to 2^30",
            quoted(text)
        )));
    }
    Ok(sides)
}

/// Takes the second letter too, of a state that has two.
fn state_of(first: char, rest: &mut impl Iterator<Item = char>) -> Result<u32> {
    let state = match first {
        '.' => Some(0),
        'a'..='j' => rest.next().and_then(|second| states::of_letter(first as u32 - 'a' as u32 + 1, second)),
        _ => states::of_letter(0, first),
    };
    state.ok_or_else(|| stray(first, "MCell's cells, which are '.' and 'A' to 'X'"))
}
