//! Run-length encoding, with Golly's extension for position and generation.

use super::input::{Input, LINE_START, after, is_blank, quoted, stray, trimmed};
use super::metadata::{Metadata, coordinates, split_tag, tagged_notes};
use super::output::Output;
use super::rows::Rows;
use super::states::{self, States};
use super::titles::Titles;
use super::xlife;
use crate::cells::grid::Run;
use crate::cells::layers::Layers;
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
    Symbol::of(character) != Symbol::OTHER || "BOxyz$!".contains(character) || is_blank(character)
}

/// Of the first `titles` lines, those that are not comments are skipped.
pub(super) fn read(input: &mut Input, titles: usize, mut metadata: Metadata) -> Result<Pattern> {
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
    let first_line = input.peek_line_start()?;
    if coordinates(&first_line).is_some() {
        return Err(Error::input(format_args!("{} is not cells of RLE", quoted(&first_line))));
    }
    titles_seen.warn(size.is_some(), &mut metadata);
    let rows = Decoder::new(&metadata).read(input, size.unwrap_or_default(), &mut metadata)?;
    let anchor = match (metadata.position, size) {
        (Some(_), _) => Anchor::Absolute,
        (None, Some((width, height))) => Anchor::Header { width, height },
        (None, None) => Anchor::Centred,
    };
    Ok(metadata.into_pattern_with_states(rows, anchor))
}

/// `#CXRLE` counts only while nothing else has been `opening` the file.
fn read_comment(comment: &str, opening: &mut bool, metadata: &mut Metadata) -> Result<()> {
    if let Some(fields) = after(comment, "CXRLE").filter(|_| *opening) {
        return metadata.set_fields(fields);
    }
    *opening = false;
    if let Some(refusal) = xlife::inclusion(comment) {
        return Err(refusal);
    }
    match split_tag(comment) {
        Some((_, rule)) if comment.starts_with('r') && !rule.is_empty() => metadata.set_rule(rule),
        _ => metadata.add_comment(comment),
    }
}

/// A `#` starts a remark, unless it is the neighbourhood `N#` of Larger than Life.
fn split_remark(header: &str) -> (&str, &str) {
    let names_a_neighbourhood = |at: usize| {
        let before = header[..at].trim_end().strip_suffix(['N', 'n']);
        before.is_some_and(|before| before.trim_end().ends_with(','))
    };
    match header.match_indices('#').find(|&(at, _)| !names_a_neighbourhood(at)) {
        Some((at, _)) => (&header[..at], &header[at + 1..]),
        None => (header, ""),
    }
}

/// Reads `x = 3, y = 3, rule = B3/S23`, and leaves any cells that follow on the same line.
fn read_header(input: &mut Input, metadata: &mut Metadata) -> Result<(u64, u64)> {
    let bytes = input.peek_line()?.unwrap_or_default();
    let line = String::from_utf8_lossy(bytes);
    let malformed = || malformed_header(trimmed(&line));
    let (header, remark) = split_remark(&line);
    if header.contains(char::REPLACEMENT_CHARACTER) && !header.contains('!') {
        return Err(stray(char::REPLACEMENT_CHARACTER, "the header"));
    }
    // Golly finds a rule even there.
    if remark.split(',').any(|field| value(field, "rule").is_some()) {
        return Err(malformed());
    }
    let (width, rest) = side(header, "x").ok_or_else(malformed)?;
    let (height, rest) = side(rest, "y").ok_or_else(malformed)?;
    let has_cells = rest.contains(['$', '!']);
    let mut rest = skip_other_fields(rest, metadata);
    if let Some(text) = value(rest, "rule") {
        let cells_start = text.find(is_blank).filter(|_| has_cells);
        let next_field =
            text.match_indices(',').map(|(at, _)| at).find(|&at| other_field(&text[at..]).is_some());
        let (rule, after_rule) =
            text.split_at(cells_start.into_iter().chain(next_field).min().unwrap_or(text.len()));
        metadata.set_rule(rule.trim_end_matches([',', ';']))?;
        rest = skip_other_fields(after_rule, metadata);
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

fn without_separator(text: &str) -> &str {
    text.trim_start_matches(|c| c == ',' || c == ';' || is_blank(c))
}

/// What follows `key =`, if the next field of a header has that key.
fn value<'t>(text: &'t str, key: &str) -> Option<&'t str> {
    let text = after(without_separator(text), key)?;
    Some(trimmed(trimmed(text).strip_prefix('=')?))
}

/// The number of the field with this key, and what follows it.
fn side<'t>(text: &'t str, key: &str) -> Option<(u64, &'t str)> {
    let text = value(text, key)?;
    let rest = text.trim_start_matches(|digit: char| digit.is_ascii_digit());
    let digits = &text[..text.len() - rest.len()];
    (!digits.is_empty()).then(|| (digits.parse().unwrap_or(u64::MAX), rest))
}

/// What follows a field such as `h = -3`. A key in `r` may be a mistyped `rule`.
fn other_field(text: &str) -> Option<&str> {
    let text = without_separator(text);
    let key = &text[..text.find(|letter: char| !letter.is_ascii_alphabetic())?];
    let number = value(text, key)?.trim_start_matches(['-', '+']);
    let rest = number.trim_start_matches(|digit: char| digit.is_ascii_digit());
    let is_whole = rest != number && (rest.is_empty() || without_separator(rest) != rest);
    (is_whole && !key.is_empty() && !key.starts_with(['r', 'R'])).then_some(rest)
}

fn skip_other_fields<'t>(mut text: &'t str, metadata: &mut Metadata) -> &'t str {
    while let Some(rest) = other_field(text) {
        metadata.warn("the header has fields other than x, y and rule, which were ignored");
        text = rest;
    }
    text
}

/// A count with one more digit at its end.
pub(super) fn with_digit(count: u64, digit: u32) -> Result<u64> {
    let count = count.checked_mul(10).and_then(|count| count.checked_add(digit.into()));
    count
        .filter(|&count| count <= i64::MAX as u64)
        .ok_or_else(|| Error::input("a count is past the limit of 2^63 - 1"))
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

    fn of(character: char) -> Self {
        u8::try_from(character).map_or(Self::OTHER, |byte| SYMBOLS[usize::from(byte)])
    }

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

/// States 0 and 1, under any rule.
static SYMBOLS: [Symbol; 256] = Symbol::table(b"b.", b"oA");

struct Decoder {
    states: States,
    /// Where a rule lacks the states 2 and 15, `B` and `O` are only `b` and `o` in capitals.
    has_capital_b: bool,
    has_capital_o: bool,
    rows: Layers<Rows>,
    left: i64,
    x: i64,
    y: i64,
    /// The digits read since the last cell.
    count: u64,
}

impl Decoder {
    fn new(metadata: &Metadata) -> Self {
        let (x, y) = metadata.position.unwrap_or_default();
        Self {
            states: metadata.states(),
            has_capital_b: false,
            has_capital_o: false,
            rows: Layers::default(),
            left: x,
            x,
            y,
            count: 0,
        }
    }

    fn read(mut self, input: &mut Input, size: (u64, u64), metadata: &mut Metadata) -> Result<Layers<Rows>> {
        let top = self.y;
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
                Some('x' | 'X') if line_start && trimmed(&input.peek_line_start()?).starts_with('=') => {
                    return Err(Error::input(
                        "a second RLE header comes before the '!' that ends the first pattern",
                    ));
                }
                Some(character) => {
                    line_start = false;
                    self.character(character, input, metadata)?;
                }
                None => {
                    let (width, height) = size;
                    let is_on_the_last_row = self.y.abs_diff(top) + 1 >= height;
                    // With no header to count them, a last '$' promises one more.
                    let is_on_the_last_row = is_on_the_last_row && (height > 0 || self.x != self.left);
                    let has_ended_it = line_start || self.x.abs_diff(self.left) >= width;
                    if self.count > 0 || !is_on_the_last_row || !has_ended_it {
                        return Err(Error::input(
                            "the cells stop early with no closing '!', so the file is cut short: if it is whole, add one",
                        ));
                    }
                    break metadata.warn("there is no closing '!'");
                }
            }
        }
        if self.has_capital_b && !self.has_capital_o {
            input.forget_lines();
            return Err(Error::input(
                "'B' may be a dead cell or state 2: write dead cells as 'b', or give a rule that has more states",
            ));
        }
        Ok(self.rows.map(Rows::finished))
    }

    /// Takes cells until a long run or any other character, and returns how many bytes that was.
    /// Soup is nearly all short runs, in an order that no branch predictor can learn.
    fn short_runs(&mut self, bytes: &[u8]) -> Result<usize> {
        let mut cells = 0u64;
        let mut filled = 0;
        let mut count = self.count;
        let mut taken = 0;
        for &byte in bytes {
            let symbol = SYMBOLS[usize::from(byte)];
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

    fn character(&mut self, character: char, input: &mut Input, metadata: &mut Metadata) -> Result<()> {
        if let Some(digit) = character.to_digit(10) {
            self.count = with_digit(self.count, digit)?;
            return Ok(());
        }
        let length = std::mem::take(&mut self.count).max(1);
        if character == '$' {
            self.x = self.left;
            self.y = self.y.saturating_add_unsigned(length);
            return Ok(());
        }
        let state = self.state_of(character, input)?;
        let state = metadata.check_state(state).map_err(|why| why.at(stray(character, "RLE cells")))?;
        self.rows.add_run(Run { x: self.x, y: self.y, length }, state)?;
        self.x = self.x.saturating_add_unsigned(length);
        Ok(())
    }

    /// Takes the second letter too, of a state that has two.
    fn state_of(&mut self, first: char, input: &mut Input) -> Result<u32> {
        if ('p'..='y').contains(&first)
            && let Some(second) = input.peek_char()?
            && let Some(state) = states::of_letter(first as u32 - 'o' as u32, second)
        {
            input.next_char()?;
            return Ok(state);
        }
        match Symbol::of(first) {
            _ if first == 'B' && self.states == States::Two => {
                self.has_capital_b = true;
                Ok(0)
            }
            _ if first == 'O' && matches!(self.states, States::Two | States::Marked(..=7)) => {
                self.has_capital_o = true;
                Ok(1)
            }
            // Old files mark some of their live cells with these.
            _ if matches!(first, 'x' | 'y' | 'z') => Ok(1),
            Symbol::OTHER => states::of_letter(0, first).ok_or_else(|| stray(first, "RLE cells")),
            symbol => Ok((symbol.alive != 0).into()),
        }
    }
}

/// Reads to the end, as gzip is only checked there, and keeps the comments that Golly would show.
fn skip_trailer(input: &mut Input, metadata: &mut Metadata) -> Result<()> {
    let mut same_pattern = true;
    follow_script(input, metadata)?;
    metadata.has_unread_text |= starts_with_words(input)?;
    while input.skip_line()? {
        while same_pattern && input.peek(3)?.starts_with(b"#C ") {
            input.with_line(|line| metadata.add_comment(&line[1..]))?;
        }
        if same_pattern {
            follow_script(input, metadata)?;
        }
        metadata.has_unread_text |= starts_with_words(input)?;
        let start = input.peek_line_start()?;
        same_pattern &= !start.starts_with("#N ") && !start.starts_with("#CXR");
        if is_header(trimmed(&start)) {
            same_pattern = false;
            metadata.warn_of_another_pattern();
        }
    }
    Ok(())
}

/// A line that is indented past what can be seen of it counts too.
fn starts_with_words(input: &mut Input) -> Result<bool> {
    let start = input.peek_line_start()?;
    Ok(start.contains(char::is_alphanumeric) || start.len() >= LINE_START)
}

/// LifeViewer finds its script after the cells even without `#C`.
fn follow_script(input: &mut Input, metadata: &mut Metadata) -> Result<()> {
    if metadata.may_be_script(&input.peek_line_start()?) {
        metadata.follow_script(&String::from_utf8_lossy(input.peek_line()?.unwrap_or_default()));
    }
    Ok(())
}

pub(super) fn write(document: Document, live: Option<Rect>, output: &mut Output) -> Result<()> {
    let frame @ Rect { x, y, .. } = live.unwrap_or(Rect::new(0, 0, 0, 0));
    writeln!(output, "#CXRLE Pos={x},{y} Gen={}", document.generation)?;
    write_in(frame, document, output)
}

/// With no position, and with the header of a `frame` that holds the live cells.
pub(super) fn write_in(frame: Rect, document: Document, output: &mut Output) -> Result<()> {
    let Rect { x, y, width, height } = frame;
    let rule = document.rule;
    let notes = tagged_notes(document.notes);
    writeln!(output, "{notes}x = {width}, y = {height}, rule = {rule}")?;

    let held = Run { x, y, length: 0 };
    let mut encoder = Encoder { output, column: 0, left: x, dead: b"b", held, held_letters: b"o" };
    if rule.rule.states() == 2 {
        document.cells.for_each_run(&mut |run| encoder.run(run, b"o"))?;
    } else {
        encoder.dead = states::letters(0);
        document.cells.for_each_run_by_state(&mut |run, state| encoder.run(run, states::letters(state)))?;
    }
    encoder.token(encoder.held.length, encoder.held_letters)?;
    encoder.token(1, b"!")?;
    output.push(b"\n")?;
    rule.rule.definition().map_or(Ok(()), |definition| write!(output, "\n{definition}"))
}

struct Encoder<'a, 'b> {
    output: &'a mut Output<'b>,
    column: usize,
    left: i64,
    dead: &'static [u8],
    /// Runs may touch, so each is held back until the next shows whether it goes on.
    held: Run,
    held_letters: &'static [u8],
}

impl Encoder<'_, '_> {
    #[inline]
    fn run(&mut self, run: Run, letters: &'static [u8]) -> Result<()> {
        let held = self.held;
        let end = held.x + held.length as i64;
        if (run.x, run.y) == (end, held.y) && letters == self.held_letters {
            self.held.length += run.length;
            return Ok(());
        }
        self.token(held.length, self.held_letters)?;
        self.token(run.y.abs_diff(held.y), b"$")?;
        self.token(run.x.abs_diff(if run.y == held.y { end } else { self.left }), self.dead)?;
        self.held = run;
        self.held_letters = letters;
        Ok(())
    }

    /// Writes a count and its letters on one line, or nothing if the count is zero.
    #[inline]
    fn token(&mut self, count: u64, letters: &[u8]) -> Result<()> {
        if count == 0 {
            return Ok(());
        }
        let digits = if count == 1 { 0 } else { count.ilog10() as usize + 1 };
        if self.column + digits + letters.len() > LINE_WIDTH {
            self.output.push(b"\n")?;
            self.column = 0;
        }
        self.column += digits + letters.len();
        match (count, letters) {
            (1, &[letter]) => self.output.push(&[letter]),
            (2..10, &[letter]) => self.output.push(&[b'0' + count as u8, letter]),
            (1, _) => self.output.push(letters),
            _ => write!(self.output, "{count}").and_then(|()| self.output.push(letters)),
        }
    }
}
