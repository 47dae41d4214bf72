//! Netpbm's bitmap, in which a black pixel is a live cell. A comment holds what else there is to say.

use super::input::{Input, after, is_blank, stray, trimmed};
use super::metadata::{Metadata, definition_as_comments, tagged_notes};
use super::output::Output;
use super::rows::Rows;
use crate::cells::grid::{Grid, low_bits};
use crate::cells::pattern::{Anchor, Document, Pattern};
use crate::error::{Error, Result};
use crate::space::Rect;

pub(super) const MAX_SIDE: u64 = 1 << 30;

/// Starts the comment that has the rule, position and generation.
const MARK: &str = "torus-life ";

/// Whether the bytes start a `P4` image, rather than a title such as "P4 oscillator".
pub(super) fn starts_binary_image(start: &[u8]) -> bool {
    let Some(rest) = start.strip_prefix(b"P4") else { return false };
    !rest.first().is_some_and(u8::is_ascii_digit)
        && matches!(rest.trim_ascii_start(), [] | [b'#' | b'0'..=b'9', ..])
}

/// Whether a line starts a `P1` image.
pub(super) fn is_plain_header(line: &str) -> bool {
    let rest = after(line, "P1").and_then(|rest| rest.split('#').next());
    rest.is_some_and(|rest| {
        !rest.starts_with(|c| !is_blank(c)) && rest.chars().all(|c| c.is_ascii_digit() || is_blank(c))
    })
}

pub(super) fn read(input: &mut Input, mut metadata: Metadata) -> Result<Pattern> {
    input.skip_blanks()?;
    let binary = input.peek(4)?.starts_with(b"P4");
    let crlf = input.peek(4)?.starts_with(b"P4\r\n");
    input.consume(2);
    let width = side(input, &mut metadata, MAX_SIDE)?;
    let height = side(input, &mut metadata, MAX_SIDE)?;
    let (x, y) = metadata.position.unwrap_or_default();
    let area = Rect::new(x, y, width, height);
    let rows = if binary {
        // Exactly one blank ends the header, as the first pixels may look like another.
        if crlf && input.peek(2)?.starts_with(b"\r\n") {
            input.consume(1);
        }
        match input.peek(1)?.first() {
            Some(b'#') => _ = input.skip_line()?,
            Some(blank) if blank.is_ascii_whitespace() => input.consume(1),
            Some(&byte) => return Err(stray(byte.into(), "a PBM header")),
            None => {}
        }
        read_binary(input, area)?
    } else {
        read_plain(input, area)?
    };
    let anchor = metadata.position.map_or(Anchor::Header { width, height }, |_| Anchor::Absolute);
    Ok(metadata.into_pattern(rows.finished(), anchor))
}

/// Reads the width or the height, and the comments before it.
pub(super) fn side(input: &mut Input, metadata: &mut Metadata, limit: u64) -> Result<u64> {
    while input.skip_blanks()? == Some('#') {
        input.with_line(|line| {
            match after(trimmed(&line[1..]), MARK).filter(|fields| fields.contains('=')) {
                Some(fields) => metadata.set_fields(fields),
                None => metadata.add_comment(&line[1..]),
            }
        })?;
    }
    let bytes = input.peek(32)?;
    let digits = bytes.iter().take_while(|byte| byte.is_ascii_digit()).count();
    if digits == 0 {
        return Err(Error::input("a PBM header needs a width and a height"));
    }
    let side = String::from_utf8_lossy(&bytes[..digits]).parse().ok().filter(|&side| side <= limit);
    input.consume(digits);
    side.ok_or_else(|| {
        Error::input(format_args!("a side of the image is past the limit of 2^{}", limit.ilog2()))
    })
}

fn read_binary(input: &mut Input, area: Rect) -> Result<Rows> {
    let mut rows = Rows::default();
    for y in (area.y..area.bottom()).take_while(|_| area.width > 0) {
        let mut x = area.x;
        while x < area.right() {
            let wanted = area.right().abs_diff(x).div_ceil(8).min(4096) as usize;
            let bytes = input.peek(wanted)?.get(..wanted).ok_or_else(|| cut_short(area, y))?;
            let (words, rest) = bytes.as_chunks();
            let last =
                (!rest.is_empty()).then(|| std::array::from_fn(|at| rest.get(at).copied().unwrap_or(0)));
            for &pixels in words.iter().chain(&last) {
                if pixels != [0; 8] {
                    let cells = u64::from_be_bytes(pixels).reverse_bits();
                    rows.add_word(x, y, cells & low_bits(area.right().abs_diff(x).min(64)))?;
                }
                x += 64;
            }
            input.consume(wanted);
        }
    }
    if matches!(input.peek(3)?, b"" | b"\n" | b"\r\n") { Ok(rows) } else { Err(too_long(area)) }
}

fn read_plain(input: &mut Input, area: Rect) -> Result<Rows> {
    let mut next_pixel = || {
        while input.skip_blanks()? == Some('#') {
            input.skip_line()?;
        }
        input.next_char()
    };
    let mut rows = Rows::default();
    for y in (area.y..area.bottom()).take_while(|_| area.width > 0) {
        for x in area.x..area.right() {
            match next_pixel()?.ok_or_else(|| cut_short(area, y))? {
                '0' => {}
                '1' => rows.add_word(x, y, 1)?,
                character => return Err(stray(character, "PBM pixels, which are 0 and 1")),
            }
        }
    }
    if next_pixel()?.is_none() { Ok(rows) } else { Err(too_long(area)) }
}

fn cut_short(area: Rect, y: i64) -> Error {
    Error::input(format_args!("the image is cut short in row {} of {}", y - area.y + 1, area.height))
}

fn too_long(area: Rect) -> Error {
    Error::input(format_args!("there is more data than a {}x{} image holds", area.width, area.height))
}

pub(super) fn write(document: Document, area: Rect, output: &mut Output) -> Result<()> {
    write_header(document, area, output)?;
    for band in area.bands() {
        let pixels = as_pixels(document.cells.read(band)?);
        (band.y..band.bottom()).try_for_each(|y| write_row(&pixels, y, output))?;
    }
    Ok(())
}

pub(super) fn write_header(document: Document, area: Rect, output: &mut Output) -> Result<()> {
    let Rect { x, y, width, height } = area;
    let Document { rule, generation, .. } = document;
    let notes = tagged_notes(document.notes);
    let definition = definition_as_comments(&rule.rule);
    write!(
        output,
        "P4\n{definition}# {MARK}Rule={rule} Pos={x},{y} Gen={generation}\n{notes}{width} {height}\n"
    )
}

/// Puts the leftmost cell of each byte in its highest bit.
pub(super) fn as_pixels(mut cells: Grid) -> Grid {
    cells.words_mut().iter_mut().for_each(|word| *word = word.reverse_bits().to_be());
    cells
}

pub(super) fn write_row(pixels: &Grid, y: i64, output: &mut Output) -> Result<()> {
    output.push(&bytemuck::cast_slice(pixels.row(y))[..pixels.area().width.div_ceil(8) as usize])
}
