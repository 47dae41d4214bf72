//! Tells a file's format from its first lines, and finds where a title or forum text ends.

use super::input::{after, decoded, is_blank, quoted, trimmed};
use super::metadata::coordinates;
use super::{Format, apgcode, life, pbm, rle};
use crate::error::{Error, Result};

/// How much of a file is looked at.
pub(super) const WINDOW: usize = 1 << 20;

/// What a file holds.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Content {
    File(Format),
    Apgcode,
}

/// How many lines stand above the pattern or the fault, and which it is.
type Finding = (usize, Result<Content>);

pub(super) fn detect(start: &[u8]) -> Finding {
    let foreign = [
        (&b"PK\x03\x04"[..], "a zip archive: unpack it first"),
        (b"\xfd7zXZ", "compressed with xz: unpack it first"),
        (b"\x28\xb5\x2f\xfd", "compressed with zstd: unpack it first"),
        (b"BZh9", "compressed with bzip2: unpack it first"),
        (b"\x89PNG", "a PNG picture: convert it to PBM first"),
        (b"#MCell", "in MCell's format, which is not supported: save it as RLE"),
    ];
    if let Some((_, what)) = foreign.iter().find(|(magic, _)| start.starts_with(magic)) {
        return (0, Err(Error::input(format_args!("the file is {what}"))));
    }
    if pbm::starts_binary_image(start) {
        return (0, Ok(Content::File(Format::Pbm)));
    }
    let window = &start[..start.len().min(WINDOW)];
    by_header(window).unwrap_or_else(|| by_cells(window))
}

/// The first that `find` says of the lines that are not blank, each with the number of lines above it.
fn scan(window: &[u8], mut find: impl FnMut(usize, &str) -> Option<Result<Content>>) -> Option<Finding> {
    window.split(|&byte| byte == b'\n').enumerate().find_map(|(above, line)| {
        let line = decoded(line);
        let line = Some(trimmed(&line)).filter(|line| !line.is_empty())?;
        Some((above, find(above, line)?))
    })
}

/// Looks for a line that names the format. Anything may stand above it, but for a whole pattern.
fn by_header(window: &[u8]) -> Option<Finding> {
    let mut rle_begun = false;
    let mut rle_ended = false;
    scan(window, |_, line| {
        let format = if rle_ended {
            return None;
        } else if line.contains('\0') && !line.starts_with(['#', '!']) {
            return Some(Err(not_a_pattern(line)));
        } else if rle::is_header(line) {
            Format::Rle
        } else if after(line, "[M2]").is_some() {
            Format::Macrocell
        } else if life::is_header(line) {
            Format::Life105
        } else if pbm::is_plain_header(line) {
            Format::Pbm
        } else {
            let is_data = line.chars().all(rle::is_data);
            rle_begun = is_data && (rle_begun || line.contains('$'));
            rle_ended = rle_begun && line.ends_with('!');
            return None;
        };
        Some(Ok(Content::File(format)))
    })
}

/// With no header, the first line that is neither a comment nor a title decides.
fn by_cells(window: &[u8]) -> Finding {
    let mut first_title = None;
    let mut first_comment = None;
    let found = scan(window, |above, line| {
        let format = if line.starts_with('!') {
            Format::Plaintext
        } else if life::is_block_start(line) {
            Format::Life105
        } else if line.starts_with('#') {
            first_comment.get_or_insert(above);
            return None;
        } else if apgcode::is_apgcode(line) {
            return Some(Ok(Content::Apgcode));
        } else if line.contains('=') && line.chars().any(|letter| letter.is_ascii_digit()) {
            // Skipping what may be a damaged header would lose its rule.
            return Some(Err(rle::malformed_header(line)));
        } else if is_title(line) {
            first_title.get_or_insert_with(|| (above, Err(not_a_pattern(line))));
            return None;
        } else if coordinates(line).is_some() {
            Format::Life106
        } else if line.starts_with(['.', '*', 'O', 'o', 'X']) && !line.contains(['$', '!', 'b']) {
            Format::Plaintext
        } else if line.starts_with(rle::is_data) && (window.len() == WINDOW || has_rle_marks(window)) {
            Format::Rle
        } else {
            return Some(Err(not_a_pattern(line)));
        };
        Some(Ok(Content::File(format)))
    });
    match (found, first_title, first_comment) {
        // These comments may give the rule.
        (Some((_, Ok(life @ Content::File(Format::Life105)))), None, Some(above)) => (above, Ok(life)),
        (Some((_, Err(_))) | None, Some(title), _) => title,
        (Some(found), ..) => found,
        (None, None, Some(above)) if window.len() == WINDOW => (above, Ok(Content::File(Format::Rle))),
        (None, None, Some(above)) => (above, Err(Error::input("the file has comments but no pattern"))),
        (None, None, None) => (0, Err(Error::input("the file is empty"))),
    }
}

fn has_rle_marks(window: &[u8]) -> bool {
    window.iter().any(|byte| b"$!".contains(byte))
}

/// Whether a line is words, rather than cells with a stray character among them.
fn is_title(line: &str) -> bool {
    let count = |counted: fn(char) -> bool| line.chars().filter(|&character| counted(character)).count();
    let letters =
        count(|character| character.is_alphabetic() && !rle::is_data(character) && character != 'X');
    let is_words = letters >= 2 && 4 * letters >= count(|character| !is_blank(character));
    line.starts_with("```") || is_words && !line.starts_with(['.', '*']) && !line.contains('$')
}

fn not_a_pattern(line: &str) -> Error {
    if line.contains(|character: char| character.is_control() && !is_blank(character)) {
        return Error::input("this is binary data, not a pattern");
    }
    if matches!(line, "P2" | "P3" | "P5" | "P6") {
        return Error::input("this picture is in grey or colour: convert it to a black and white PBM");
    }
    Error::input(format_args!(
        "{} does not start a pattern in RLE, plaintext, Life 1.05, Life 1.06, macrocell or PBM",
        quoted(line)
    ))
}
