//! Run-length encoding, with Golly's extension for position and generation.

use super::input::{Input, after, decoded, is_blank, quoted, stray, trimmed};
use super::metadata::{Metadata, split_tag, tagged_notes};
use super::output::Output;
use super::rows::Rows;
use super::titles::Titles;
use crate::cells::grid::Run;
use crate::cells::pattern::{Anchor, Document, Pattern};
use crate::error::{Error, Result};
use crate::space::Rect;
use std::borrow::Cow;

const LINE_WIDTH: usize = 70;

/// Whether a line starts `x =`.
pub(super) fn is_header(line: &str) -> bool {
    after(line, "x").is_some_and(|rest| trimmed(rest).starts_with('='))
}

pub(super) fn malformed_header(line: &str) -> Error {
    Error::input(format_args!("{} is not an RLE header such as 'x = 3, y = 3, rule = B3/S23'", quoted(line)))
}

/// Whether a character has a meaning among two-state cells.
pub(super) fn is_data(character: char) -> bool {
    let is_symbol = u8::try_from(character).is_ok_and(|byte| TWO_STATES[usize::from(byte)] != Symbol::OTHER);
    is_symbol || matches!(character, '$' | '!') || is_blank(character)
}

/// Of the first `titles` lines, those that are not comments are skipped.
pub(super) fn read(input: &mut Input, titles: usize) -> Result<Pattern> {
    let mut metadata = Metadata::default();
    let mut opening = true;
    let mut size = None;
    let mut titles_seen = Titles::default();
    while let Some(first) = input.skip_blanks()?.filter(|_| size.is_none()) {
        if first == '#' {
            input.with_line(|line| read_comment(&line[1..], &mut opening, &mut metadata))?;
        } else if input.line_number().is_some_and(|line| line <= titles as u64) {
            input.with_line(|title| titles_seen.add(title))?;
        } else if is_header(&input.peek_line_start()?) {
            size = Some(read_header(input, &mut metadata)?);
        } else {
            break;
        }
    }
    titles_seen.warn(size.is_some(), &mut metadata);
    let rows = Decoder::new(&metadata).read(input, &mut metadata)?;
    let anchor = match (metadata.position, size) {
        (Some(_), _) => Anchor::Absolute,
        (None, Some((width, height))) => Anchor::Header { width, height },
        (None, None) => Anchor::Centred,
    };
    Ok(metadata.into_pattern(rows, anchor))
}

/// `#CXRLE` counts only while nothing else has been `opening` the file.
fn read_comment(comment: &str, opening: &mut bool, metadata: &mut Metadata) -> Result<()> {
    if let Some(fields) = after(comment, "CXRLE").filter(|_| *opening) {
        return metadata.set_fields(fields);
    }
    *opening = false;
    match split_tag(comment) {
        Some((_, rule)) if comment.starts_with('r') && !rule.is_empty() => metadata.set_rule(rule),
        _ => metadata.add_comment(comment),
    }
}

/// Reads `x = 3, y = 3, rule = B3/S23`, and leaves any cells that follow on the same line.
fn read_header(input: &mut Input, metadata: &mut Metadata) -> Result<(u64, u64)> {
    let bytes = input.peek_line()?.unwrap_or_default();
    let line = decoded(bytes);
    let malformed = || malformed_header(trimmed(&line));
    fn value<'t>(text: &'t str, key: &str) -> Option<&'t str> {
        let text = after(text.trim_start_matches(|c| c == ',' || c == ';' || is_blank(c)), key)?;
        Some(trimmed(trimmed(text).strip_prefix('=')?))
    }
    fn side<'t>(text: &'t str, key: &str) -> Option<(u64, &'t str)> {
        let text = value(text, key)?;
        let rest = text.trim_start_matches(|digit: char| digit.is_ascii_digit());
        let digits = &text[..text.len() - rest.len()];
        (!digits.is_empty()).then(|| (digits.parse().unwrap_or(u64::MAX), rest))
    }
    let (header, remark) = line.split_once('#').unwrap_or((&line, ""));
    // Golly finds a rule even there.
    if remark.split(',').any(|field| value(field, "rule").is_some()) {
        return Err(malformed());
    }
    let (width, rest) = side(header, "x").ok_or_else(malformed)?;
    let (height, mut rest) = side(rest, "y").ok_or_else(malformed)?;
    let has_cells = rest.contains(['$', '!']);
    if let Some(text) = value(rest, "rule") {
        let rule;
        (rule, rest) = text.split_once(is_blank).filter(|_| has_cells).unwrap_or((text, ""));
        metadata.set_rule(rule.trim_end_matches([',', ';']))?;
    }
    let cells = trimmed(rest).trim_start_matches([',', ';']);
    let used = match &line {
        _ if cells.is_empty() => bytes.len(),
        _ if !has_cells => return Err(malformed()),
        Cow::Borrowed(line) => line.rfind(cells).unwrap_or_default(),
        Cow::Owned(line) => line[..line.rfind(cells).unwrap_or_default()].chars().count(),
    };
    input.consume(used);
    Ok((width, height))
}

/// What a byte does to the decoder, as numbers, so that the main loop need not branch on it.
#[derive(Clone, Copy, PartialEq, Eq)]
struct Symbol {
    digit: u8,
    /// All ones for a cell.
    cell: i8,
    /// All ones for a live cell.
    alive: i8,
}

impl Symbol {
    const OTHER: Self = Self { digit: u8::MAX, cell: 0, alive: 0 };

    const fn table(dead: &[u8], alive: &[u8]) -> [Self; 256] {
        let mut table = [Self::OTHER; 256];
        let mut index = 0;
        while index < 10 {
            table[b'0' as usize + index] = Self { digit: index as u8, cell: 0, alive: 0 };
            if index < dead.len() {
                table[dead[index] as usize] = Self { digit: 0, cell: -1, alive: 0 };
            }
            if index < alive.len() {
                table[alive[index] as usize] = Self { digit: 0, cell: -1, alive: -1 };
            }
            index += 1;
        }
        table
    }
}

static TWO_STATES: [Symbol; 256] = Symbol::table(b"b.B", b"oOAxyz");
static LIFE_HISTORY: [Symbol; 256] = Symbol::table(b"b.BD", b"oOACE");

struct Decoder {
    symbols: &'static [Symbol; 256],
    rows: Rows,
    left: i64,
    x: i64,
    y: i64,
    /// The digits read since the last cell.
    count: u64,
}

impl Decoder {
    fn new(metadata: &Metadata) -> Self {
        let (x, y) = metadata.position.unwrap_or_default();
        let symbols = if metadata.life_history { &LIFE_HISTORY } else { &TWO_STATES };
        Self { symbols, rows: Rows::default(), left: x, x, y, count: 0 }
    }

    fn read(mut self, input: &mut Input, metadata: &mut Metadata) -> Result<Rows> {
        let mut line_start = true;
        loop {
            let taken = self.short_runs(input.peek(1)?)?;
            input.consume(taken);
            line_start &= taken == 0;
            match input.next_char()? {
                Some('\n') => line_start = true,
                Some('!') => break skip_trailer(input, metadata)?,
                Some('#') if line_start => {
                    _ = input.with_line(|comment| read_comment(comment, &mut false, metadata))?
                }
                Some(blank) if is_blank(blank) => {}
                Some(character) => {
                    line_start = false;
                    self.character(character, metadata)?;
                }
                None => break metadata.warn("there is no closing '!', so the file may be cut short"),
            }
        }
        Ok(self.rows.finished())
    }

    /// Takes cells until a long run or any other character, and returns how many bytes that was.
    /// Soup is nearly all short runs, in an order that no branch predictor can learn.
    fn short_runs(&mut self, bytes: &[u8]) -> Result<usize> {
        let mut cells = 0u64;
        let mut filled = 0;
        let mut count = self.count;
        let mut taken = 0;
        for &byte in bytes {
            let symbol = self.symbols[usize::from(byte)];
            if symbol.digit == Symbol::OTHER.digit || count > 24 {
                break;
            }
            let length = count.max(1) & symbol.cell as u64;
            cells |= (((1 << length) - 1) & symbol.alive as u64) << filled;
            filled += length;
            count = (count * 10 + u64::from(symbol.digit)) & !symbol.cell as u64;
            taken += 1;
            if filled > 64 - 25 {
                self.add_word(cells, filled)?;
                cells = 0;
                filled = 0;
            }
        }
        self.count = count;
        self.add_word(cells, filled)?;
        Ok(taken)
    }

    #[inline]
    fn add_word(&mut self, cells: u64, length: u64) -> Result<()> {
        self.rows.add_word(self.x, self.y, cells)?;
        self.x = self.x.saturating_add_unsigned(length);
        Ok(())
    }

    fn character(&mut self, character: char, metadata: &mut Metadata) -> Result<()> {
        if let Some(digit) = character.to_digit(10) {
            let count = self.count.checked_mul(10).and_then(|count| count.checked_add(digit.into()));
            self.count = count
                .filter(|&count| count <= i64::MAX as u64)
                .ok_or_else(|| Error::input("a count is past the limit of 2^63 - 1"))?;
            return Ok(());
        }
        let length = std::mem::take(&mut self.count).max(1);
        let symbol = u8::try_from(character).map_or(Symbol::OTHER, |byte| self.symbols[usize::from(byte)]);
        match character {
            '$' => {
                self.x = self.left;
                self.y = self.y.saturating_add_unsigned(length);
                return Ok(());
            }
            'F' if metadata.life_history => metadata.warn_of_boundary_cells(),
            'C'..='X' if symbol == Symbol::OTHER => {
                return Err(stray(character, "RLE cells: the rule has no such state"));
            }
            _ if symbol == Symbol::OTHER => return Err(stray(character, "RLE cells")),
            _ if symbol.alive != 0 => self.rows.add_run(Run { x: self.x, y: self.y, length })?,
            _ => {}
        }
        self.x = self.x.saturating_add_unsigned(length);
        Ok(())
    }
}

/// Reads to the end, as gzip is only checked there, and keeps the comments that Golly would show.
fn skip_trailer(input: &mut Input, metadata: &mut Metadata) -> Result<()> {
    let mut same_pattern = true;
    while input.skip_line()? {
        while same_pattern && input.peek(3)?.starts_with(b"#C ") {
            input.with_line(|line| metadata.add_comment(&line[1..]))?;
        }
        let start = input.peek_line_start()?;
        same_pattern &= !start.starts_with("#N ") && !start.starts_with("#CXR");
        if is_header(trimmed(&start)) {
            same_pattern = false;
            metadata.warn("another pattern follows the first, and was not read");
        }
    }
    Ok(())
}

pub(super) fn write(document: Document, live: Option<Rect>, output: &mut Output) -> Result<()> {
    let Rect { x, y, width, height } = live.unwrap_or(Rect::new(0, 0, 0, 0));
    let Document { rule, generation, .. } = document;
    let notes = tagged_notes(document.notes);
    write!(output, "#CXRLE Pos={x},{y} Gen={generation}\n{notes}x = {width}, y = {height}, rule = {rule}\n")?;

    let mut encoder = Encoder { output, column: 0 };
    // Runs may touch, so each is held back until the next shows whether it goes on.
    let mut held = Run { x, y, length: 0 };
    document.cells.for_each_run(&mut |run| {
        let end = held.x + held.length as i64;
        if (run.x, run.y) == (end, held.y) {
            held.length += run.length;
            return Ok(());
        }
        encoder.token(held.length, b'o')?;
        encoder.token(run.y.abs_diff(held.y), b'$')?;
        encoder.token(run.x.abs_diff(if run.y == held.y { end } else { x }), b'b')?;
        held = run;
        Ok(())
    })?;
    encoder.token(held.length, b'o')?;
    encoder.token(1, b'!')?;
    output.push(b"\n")
}

struct Encoder<'a, 'b> {
    output: &'a mut Output<'b>,
    column: usize,
}

impl Encoder<'_, '_> {
    /// Writes a count and its letter on one line, or nothing if the count is zero.
    #[inline]
    fn token(&mut self, count: u64, letter: u8) -> Result<()> {
        if count == 0 {
            return Ok(());
        }
        let digits = if count == 1 { 0 } else { count.ilog10() as usize + 1 };
        if self.column + digits >= LINE_WIDTH {
            self.output.push(b"\n")?;
            self.column = 0;
        }
        self.column += digits + 1;
        match count {
            1 => self.output.push(&[letter]),
            2..10 => self.output.push(&[b'0' + count as u8, letter]),
            _ => write!(self.output, "{count}{}", char::from(letter)),
        }
    }
}
