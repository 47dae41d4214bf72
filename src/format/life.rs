//! Life 1.05, which is blocks of rows with a position each, and Life 1.06, which is a line for each cell.
//! As in Golly, one reader takes both.

use super::input::{Input, after, is_blank, quoted, stray, trimmed};
use super::metadata::{Metadata, Note, coordinate, coordinates, note_lines, split_tag};
use super::output::Output;
use super::rows::Scattered;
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

pub(super) fn read(input: &mut Input, mut metadata: Metadata) -> Result<Pattern> {
    let mut cells = Scattered::default();
    let mut left = 0;
    let mut y = 0;
    input.for_each_line(|line| {
        if let Some(comment) = line.strip_prefix('#') {
            match split_tag(comment) {
                _ if is_header(line) => {}
                _ if is_block_start(line) => (left, y) = position(&comment[1..])?,
                Some(('P', "")) => {
                    left = 0;
                    y = 0;
                }
                Some(('P', text)) => (left, y) = position(text)?,
                Some(('N', "")) => metadata.rule = RuleSpec::default(),
                Some(('R', rule)) => metadata.set_rule(rule)?,
                _ if comment.starts_with('R') && comment[1..].parse::<RuleSpec>().is_ok() => {
                    metadata.set_rule(&comment[1..])?;
                }
                Some(('D', text)) => match (text.strip_prefix("Name:"), text.strip_prefix("Author:")) {
                    (Some(name), _) => metadata.add_note(Note::Name, name)?,
                    (_, Some(author)) => metadata.add_note(Note::Author, author)?,
                    _ => metadata.add_note(Note::Comment, text)?,
                },
                _ => metadata.add_comment(comment)?,
            }
        } else if line.starts_with(|first: char| first.is_ascii_digit() || matches!(first, '-' | '+')) {
            let (x, y) = position(line)?;
            cells.add(x, y)?;
        } else {
            if line.contains(is_blank) {
                metadata.warn_of_spaces();
            }
            for (x, cell) in (left..).zip(line.chars().filter(|&character| !is_blank(character))) {
                match cell {
                    '.' => {}
                    '*' | 'O' | 'o' => cells.add(x, y)?,
                    _ => return Err(stray(cell, "a Life 1.05 or 1.06 file")),
                }
            }
            y += 1;
        }
        Ok(())
    })?;
    Ok(metadata.into_pattern(cells.into_rows()?, Anchor::Absolute))
}

/// Writes a block for each 64x64 tile that has a live cell, since a line may have only 80 characters.
pub(super) fn write_blocks(document: Document, output: &mut Output) -> Result<()> {
    let notes = note_lines(document.notes, |kind, text| match kind {
        Note::Name => "#D Name: ",
        Note::Author => "#D Author: ",
        Note::Comment if text.starts_with("Name:") || text.starts_with("Author:") => "#C ",
        Note::Comment => "#D ",
    });
    write!(output, "#Life 1.05\n{notes}")?;
    match document.rule.to_string() {
        life if life == Rule::LIFE.to_string() => writeln!(output, "#N")?,
        rule => {
            let (counts, grid) = rule.split_at(rule.find(':').unwrap_or(rule.len()));
            let (birth, survival) = counts[1..].split_once("/S").unwrap_or_default();
            writeln!(output, "#R {survival}/{birth}{grid}")?;
        }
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
            let cells: [u8; 64] = std::array::from_fn(|bit| b".*"[(row >> bit & 1) as usize]);
            output.push(&cells[..(64 - row.leading_zeros()).max(1) as usize])?;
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
