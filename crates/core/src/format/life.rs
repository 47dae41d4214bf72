//! Life 1.05, which is blocks of rows with a position each, and Life 1.06, which is a line for each cell.
//! As in Golly, one reader takes both.

use super::input::{DOUBTFUL_SPACES, Input, after, is_blank, quoted, stray, trimmed};
use super::metadata::{
    Metadata, Note, coordinate, coordinates, definition_as_comments, note_lines, split_tag,
};
use super::output::Output;
use super::rows::Scattered;
use super::{matrix, xlife};
use crate::cells::grid::low_bits;
use crate::cells::pattern::{Anchor, Document, Pattern};
use crate::error::{Error, Result};
use crate::rule::{Rule, RuleSpec};
use std::collections::BTreeMap;

/// Whether a line is `#Life 1.05` or `#Life 1.06`.
pub(super) fn is_header(line: &str) -> bool {
    after(line, "#Life").is_some_and(|version| matches!(trimmed(version).get(..4), Some("1.05" | "1.06")))
}

/// Whether a line is `#P x y`.
pub(super) fn is_block_start(line: &str) -> bool {
    after(line, "#P").and_then(coordinates).is_some()
}

fn position(text: &str) -> Result<(i64, i64)> {
    let malformed =
        || Error::input(format_args!("{} is not a pair of coordinates such as '-3 4'", quoted(text)));
    let (x, y) = coordinates(text).ok_or_else(malformed)?;
    Ok((coordinate(x)?, coordinate(y)?))
}

#[derive(Default)]
struct Reader {
    metadata: Metadata,
    cells: Scattered,
    /// Where the next row of a block starts.
    left: i64,
    y: i64,
    has_header: bool,
    has_rows: bool,
    /// The first pair of coordinates, and the least and the greatest x and y of the others.
    first_pair: Option<(i64, i64)>,
    others: Option<[(i64, i64); 2]>,
}

pub(super) fn read(input: &mut Input, metadata: Metadata) -> Result<Pattern> {
    let mut reader = Reader { metadata, ..Reader::default() };
    input.for_each_line(|line| reader.line(line))?;
    if !reader.has_header {
        reader.check_pairs().inspect_err(|_| input.forget_lines())?;
    }
    Ok(reader.metadata.into_pattern(reader.cells.into_rows()?, Anchor::Absolute))
}

impl Reader {
    /// With no header, pairs of numbers need not all be coordinates.
    fn check_pairs(&self) -> Result<()> {
        let (Some((x, y)), Some([least, most])) = (self.first_pair, self.others) else { return Ok(()) };
        if x.min(y).min(least.0).min(least.1) < 0 {
            return Ok(());
        }
        if x.max(y).max(most.0).max(most.1) <= 1 {
            return Err(Error::input(matrix::DOUBTFUL_PAIRS));
        }
        if most.0 < x && most.1 < y || most.0 < y && most.1 < x {
            return Err(Error::input(format_args!(
                "the first pair, {x} {y}, may be the size of a grid: remove it, \
                 or if it is a cell, start the file with '#Life 1.06'"
            )));
        }
        Ok(())
    }

    fn line(&mut self, line: &str) -> Result<()> {
        if line.starts_with('#') {
            return self.hash_line(line);
        }
        let is_numbers = line.starts_with(|first: char| first.is_ascii_digit() || matches!(first, '-' | '+'));
        if is_numbers { self.coordinates(line) } else { self.row(line) }?;
        // One kind of line among the other is more likely a size or a word than cells.
        if self.has_rows && self.first_pair.is_some() {
            return Err(Error::input(format_args!(
                "{} mixes rows of cells (Life 1.05) with pairs of coordinates (Life 1.06): \
                 remove the lines that are not cells",
                quoted(line)
            )));
        }
        Ok(())
    }

    fn hash_line(&mut self, line: &str) -> Result<()> {
        if let Some(refusal) = xlife::directive(line).or_else(|| xlife::offset(line)) {
            return Err(refusal);
        }
        let metadata = &mut self.metadata;
        let comment = &line[1..];
        match split_tag(comment) {
            _ if is_header(line) => self.has_header = true,
            _ if is_block_start(line) => (self.left, self.y) = position(&comment[1..])?,
            Some(('P', "")) => {
                self.left = 0;
                self.y = 0;
            }
            Some(('P', text)) => (self.left, self.y) = position(text)?,
            Some(('N', "")) => metadata.set_rule("Life")?,
            Some(('R', rule)) => metadata.set_rule(rule)?,
            _ if comment.starts_with('R') && comment[1..].parse::<RuleSpec>().is_ok() => {
                metadata.set_rule(&comment[1..])?;
            }
            Some(('D', text)) => {
                if let Some(name) = text.strip_prefix("Name:") {
                    metadata.add_note(Note::Name, name)?;
                } else if let Some(author) = text.strip_prefix("Author:") {
                    metadata.add_note(Note::Author, author)?;
                } else {
                    metadata.add_note(Note::Comment, text)?;
                }
            }
            _ => metadata.add_comment(comment)?,
        }
        Ok(())
    }

    fn coordinates(&mut self, line: &str) -> Result<()> {
        let (x, y) = position(line)?;
        if !self.has_rows && (self.left != 0 || self.y != 0) {
            return Err(Error::input(format_args!(
                "{} is a pair of coordinates, where '#P' has called for a row of cells",
                quoted(line)
            )));
        }
        if self.first_pair.is_none() {
            self.first_pair = Some((x, y));
        } else {
            let [least, most] = self.others.unwrap_or([(x, y); 2]);
            self.others = Some([(least.0.min(x), least.1.min(y)), (most.0.max(x), most.1.max(y))]);
        }
        self.cells.add(x, y)
    }

    fn row(&mut self, line: &str) -> Result<()> {
        if line.contains(is_blank) {
            return Err(Error::input(DOUBTFUL_SPACES));
        }
        for (x, cell) in (self.left..).zip(line.chars()) {
            match cell {
                '.' => {}
                '*' | 'O' | 'o' => self.cells.add(x, self.y)?,
                _ => return Err(stray(cell, "a Life 1.05 or 1.06 file")),
            }
        }
        self.has_rows = true;
        self.y += 1;
        Ok(())
    }
}

/// A Life-like rule as the format has it, `23/36`, and any other as it is.
fn survival_first(rule: &str) -> String {
    let (counts, grid) = rule.split_at(rule.find(':').unwrap_or(rule.len()));
    let is_digits = |half: &str| half.bytes().all(|byte| byte.is_ascii_digit());
    match counts.strip_prefix('B').and_then(|halves| halves.split_once("/S")) {
        Some((birth, survival)) if is_digits(birth) && is_digits(survival) => {
            format!("{survival}/{birth}{grid}")
        }
        _ => rule.to_owned(),
    }
}

/// Writes a block for each 64x64 tile that has a live cell, since a line may have only 80 characters.
pub(super) fn write_blocks(document: Document, output: &mut Output) -> Result<()> {
    let notes = note_lines(document.notes, |kind, text| match kind {
        Note::Name => "#D Name: ",
        Note::Author => "#D Author: ",
        Note::Comment if text.starts_with("Name:") || text.starts_with("Author:") => "#C ",
        Note::Comment => "#D ",
    });
    write!(output, "#Life 1.05\n{notes}{}", definition_as_comments(&document.rule.rule))?;
    match document.rule.to_string() {
        life if life == Rule::LIFE.to_string() => writeln!(output, "#N")?,
        rule => writeln!(output, "#R {}", survival_first(&rule))?,
    }

    let mut tiles = BTreeMap::new();
    let mut top = 0;
    document.cells.for_each_run(&mut |run| {
        if run.y & !63 != top {
            write_tiles(&mut tiles, top, output)?;
            top = run.y & !63;
        }
        let end = run.x + run.length as i64;
        for left in (run.x & !63..end).step_by(64) {
            let cells = low_bits(end.abs_diff(left).min(64)) & !low_bits(run.x.max(left).abs_diff(left));
            tiles.entry(left).or_insert([0; 64])[(run.y - top) as usize] |= cells;
        }
        Ok(())
    })?;
    write_tiles(&mut tiles, top, output)
}

/// Writes and removes a row of tiles, which are keyed by their left edges.
fn write_tiles(tiles: &mut BTreeMap<i64, [u64; 64]>, top: i64, output: &mut Output) -> Result<()> {
    for (left, rows) in std::mem::take(tiles) {
        let margin = rows.iter().fold(0, |columns, row| columns | row).trailing_zeros();
        let above = rows.iter().take_while(|&&row| row == 0).count();
        let below = rows.iter().rev().take_while(|&&row| row == 0).count();
        writeln!(output, "#P {} {}", left + i64::from(margin), top + above as i64)?;
        for row in rows[above..64 - below].iter().map(|row| row >> margin) {
            output.push_cells(&[row], (64 - row.leading_zeros()).max(1).into(), *b".*")?;
            output.push(b"\n")?;
        }
    }
    Ok(())
}

pub(super) fn write_coordinates(document: Document, output: &mut Output) -> Result<()> {
    writeln!(output, "#Life 1.06")?;
    document.cells.for_each_run(&mut |run| {
        (run.x..run.x + run.length as i64).try_for_each(|x| writeln!(output, "{x} {}", run.y))
    })
}
