//! Tells a file's format from its first lines, and finds where a title or forum text ends.

use super::input::{after, is_blank, quoted, trimmed};
use super::metadata::coordinates;
use super::{Format, apgcode, life, matrix, mcell, npy, pbm, picture, rle, xlife};
use crate::error::{Error, Result};
use std::borrow::Cow;

/// How much of a file is looked at.
pub(super) const WINDOW: usize = 1 << 20;

/// How files start that people may take for patterns, and what to do about each.
const FOREIGN: [(&[u8], &str); 9] = [
    (b"PK\x03\x04", "a zip, which is packed once more: unpack it first"),
    (b"\xfd7zXZ", "compressed with xz: unpack it first"),
    (b"\x28\xb5\x2f\xfd", "compressed with zstd: unpack it first"),
    (b"BZh9", "compressed with bzip2: unpack it first"),
    (b"GIF87a", "a GIF: convert it to a black and white PNG"),
    (b"GIF89a", "a GIF: convert it to a black and white PNG"),
    (b"\xff\xd8\xff", "a JPEG: convert it to a black and white PNG"),
    (b"MATLAB 5.0 MAT-file", "a MAT-file: save the matrix with writematrix"),
    (b"MATLAB 7.3 MAT-file", "a MAT-file: save the matrix with writematrix"),
];

/// What a file holds.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Content {
    File(Format),
    Apgcode,
    Mcell,
    Table,
    List,
    Png,
    /// Plaintext whose live cells are `#`.
    Hashes,
}

/// How many lines stand above the pattern or the fault, and which it is.
type Finding = (usize, Result<Content>);

pub(super) fn is_binary(start: &[u8]) -> bool {
    binary_content(start).is_some() || FOREIGN.iter().any(|(magic, _)| start.starts_with(magic))
}

/// The content, if it is not text.
fn binary_content(start: &[u8]) -> Option<Content> {
    if start.starts_with(npy::MAGIC) {
        Some(Content::File(Format::Npy))
    } else if start.starts_with(picture::MAGIC) {
        Some(Content::Png)
    } else {
        pbm::starts_binary_image(start).then_some(Content::File(Format::Pbm))
    }
}

pub(super) fn detect(start: &[u8]) -> Finding {
    if let Some((_, what)) = FOREIGN.iter().find(|(magic, _)| start.starts_with(magic)) {
        return (0, Err(Error::input(format_args!("the file is {what}"))));
    }
    if let Some(content) = binary_content(start) {
        return (0, Ok(content));
    }
    let window = &start[..start.len().min(WINDOW)];
    if let [b'{', rest @ ..] = window.trim_ascii_start()
        && rest.trim_ascii_start().starts_with(b"\"")
    {
        return (0, Err(Error::input("the file is a JSON object: save only its list of rows, or its RLE")));
    }
    by_header(window).or_else(|| drawn_with_hashes(window)).unwrap_or_else(|| by_cells(window))
}

/// Whether some line of a text names a format.
pub(super) fn has_header(text: &str) -> bool {
    by_header(text.as_bytes()).is_some()
}

/// The lines that are not blank, trimmed, each with the number of lines above it.
fn lines(window: &[u8]) -> impl Iterator<Item = (usize, Cow<'_, str>)> {
    let trim = |line| match String::from_utf8_lossy(line) {
        Cow::Borrowed(line) => Cow::Borrowed(trimmed(line)),
        Cow::Owned(line) => Cow::Owned(trimmed(&line).to_owned()),
    };
    window.split(|&byte| byte == b'\n').map(trim).enumerate().filter(|(_, line)| !line.is_empty())
}

/// The first that `find` says of the lines.
fn scan(window: &[u8], mut find: impl FnMut(usize, &str) -> Option<Result<Content>>) -> Option<Finding> {
    lines(window).find_map(|(above, line)| Some((above, find(above, &line)?)))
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
        } else if rle::is_header(line) && !matrix::is_list_start(line) && !is_matlab_name(line) {
            Format::Rle
        } else if after(line, "[M2]").is_some() {
            Format::Macrocell
        } else if life::is_header(line) {
            Format::Life105
        } else if mcell::is_header(line) {
            return Some(Ok(Content::Mcell));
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

/// `#` is a live cell only in a rectangle of `#` and `.` that ends the file. Anywhere else it starts a comment.
fn drawn_with_hashes(window: &[u8]) -> Option<Finding> {
    let is_row = |line: &str| line.chars().all(|cell| matches!(cell, '#' | '.'));
    let places_cells = |line: &str| life::is_block_start(line) || xlife::directive(line).is_some();
    let is_text = |line: &str| line.starts_with(['#', '!']) && !places_cells(line) || is_title(line);
    let last_line_end = window.iter().rposition(|&byte| byte == b'\n').filter(|_| window.len() == WINDOW);
    let window = &window[..last_line_end.unwrap_or(window.len())];

    let rows = || lines(window).skip_while(|(_, line)| !is_row(line) && is_text(line));
    let (above, first) = rows().next()?;
    let is_rectangle = rows().all(|(_, row)| is_row(&row) && row.len() == first.len());
    let has = |cell: char| rows().any(|(_, row)| row.contains(cell));
    (is_rectangle && has('#') && has('.')).then(|| {
        let own_comment = lines(window).find(|(_, line)| line.starts_with('!'));
        (own_comment.map_or(above, |(above, _)| above), Ok(Content::Hashes))
    })
}

/// With no header, the first line that is neither a comment nor a title decides.
fn by_cells(window: &[u8]) -> Finding {
    let mut first_title = None;
    let mut first_comment = None;
    let mut empty_rows_end = 0;
    let mut is_named = false;
    let line_ends = (0..window.len()).filter(|&at| window[at] == b'\n');
    let ends: Vec<_> = line_ends.chain([window.len()]).collect();
    let found = scan(window, |above, line| {
        let below = || lines(&window[ends[above]..]).map(|(_, line)| line);
        let format = if line.starts_with('!') {
            Format::Plaintext
        } else if life::is_block_start(line) || line == "#P" {
            Format::Life105
        } else if matrix::starts_with_an_error(line) {
            return Some(Ok(Content::Table));
        } else if line.starts_with('#') {
            first_comment.get_or_insert(above);
            return None;
        } else if is_comment(line) || is_matlab_name(line) {
            first_title.get_or_insert_with(|| (above, Err(not_a_pattern(line))));
            return None;
        } else if apgcode::is_apgcode(line) {
            return Some(Ok(Content::Apgcode));
        } else if matrix::is_list_start(line) {
            return Some(Ok(Content::List));
        } else if line.contains('=') && line.chars().any(|letter| letter.is_ascii_digit()) {
            // Skipping what may be a damaged header would lose its rule.
            return Some(Err(rle::malformed_header(line)));
        } else if above < empty_rows_end {
            return None;
        } else if matrix::is_empty_row(line)
            && let Some((distance, row)) =
                lines(&window[ends[above]..]).find(|(_, row)| !matrix::is_empty_row(row))
            && matrix::has_a_zero(&row)
        {
            // A table that writes out its zeros means nothing by an empty row.
            empty_rows_end = above + distance;
            return None;
        } else if starts_a_table(line, below()) {
            return Some(Ok(Content::Table));
        } else if let Some(refusal) = label_above(line, below()) {
            is_named = true;
            return Some(Err(refusal));
        } else if is_title(line) || names_columns(line, below()) || is_size_line(line, below()) {
            first_title.get_or_insert_with(|| (above, Err(not_a_pattern(line))));
            return None;
        } else if coordinates(line).is_some() {
            Format::Life106
        } else if starts_a_picture(line) {
            Format::Plaintext
        } else if line.starts_with(rle::is_data) && (window.len() == WINDOW || has_rle_marks(window)) {
            Format::Rle
        } else {
            return Some(Err(not_a_pattern(line)));
        };
        Some(Ok(Content::File(format)))
    });
    if let Some(refusal) = xlife_above(window, found.as_ref()) {
        return refusal;
    }
    match (found, first_title, first_comment) {
        // These comments may give the rule.
        (Some((_, Ok(life @ Content::File(Format::Life105)))), None, Some(above)) => (above, Ok(life)),
        (Some((_, Err(_))) | None, Some(title), _) if !is_named => title,
        (Some(found), ..) => found,
        (None, _, Some(above)) if window.len() == WINDOW => (above, Ok(Content::File(Format::Rle))),
        (None, _, Some(above)) => (above, Err(Error::input("the file has comments but no pattern"))),
        (None, _, None) => (0, Err(Error::input("the file is empty"))),
    }
}

/// The first of XLife's directives above what was found. Above other cells than XLife's they are comments.
fn xlife_above(window: &[u8], found: Option<&Finding>) -> Option<Finding> {
    let end = match found {
        Some((end, Ok(Content::File(Format::Life105 | Format::Life106 | Format::Plaintext)) | Err(_))) => {
            *end
        }
        Some(_) => return None,
        None => usize::MAX,
    };
    let takes_offsets = matches!(found, Some((_, Ok(Content::File(Format::Life105 | Format::Life106)))));
    lines(window).take_while(|(above, _)| *above < end).find_map(|(above, line)| {
        let refusal = xlife::directive(&line).or(xlife::offset(&line).filter(|_| takes_offsets))?;
        Some((above, Err(refusal)))
    })
}

fn is_comment(line: &str) -> bool {
    line.starts_with(['#', '%'])
}

/// Two numbers on every line are Life 1.06, and a number alone may be a count of RLE.
fn starts_a_table<'a>(line: &str, below: impl Iterator<Item = Cow<'a, str>>) -> bool {
    let mut below = below.filter(|line| !is_comment(line));
    if coordinates(line).is_some() {
        // A spreadsheet with its dead cells empty can have two values in a row.
        let other = below.find(|line| coordinates(line).is_none() || !matrix::is_row_of_cells(line));
        return matrix::is_row_of_cells(line) && other.is_some_and(|other| matrix::is_row_of_cells(&other));
    }
    if !matrix::is_row(line) {
        return matrix::is_mostly_cells(line) && below.next().is_some_and(|next| matrix::is_row(&next));
    }
    let is_one_number = line.bytes().all(|byte| byte.is_ascii_digit());
    !(is_one_number && below.any(|line| has_rle_marks(line.as_bytes())))
}

/// Whether a line is such as `A,B,C`, with a row of a table below it.
fn names_columns<'a>(line: &str, mut below: impl Iterator<Item = Cow<'a, str>>) -> bool {
    let is_names =
        line.contains([',', ';', '\t']) && line.trim_start_matches('"').starts_with(char::is_alphabetic);
    is_names && below.next().is_some_and(|next| matrix::is_row(&next))
}

/// The refusal of a line which shows that some of the numbers below it are not cells.
fn label_above<'a>(line: &str, mut below: impl Iterator<Item = Cow<'a, str>>) -> Option<Error> {
    let next = below.next()?;
    if line.bytes().all(|byte| byte.is_ascii_digit()) && coordinates(&next).is_some() {
        return Some(Error::input(format_args!(
            "{} stands alone above pairs of coordinates: if it is their count, remove it",
            quoted(line)
        )));
    }
    let first = line.split([',', ';', '\t']).next()?.trim_matches('"').to_ascii_lowercase();
    let labels_rows = matches!(&*first, "" | "id" | "index" | "unnamed: 0");
    (labels_rows && line.contains(char::is_alphabetic) && matrix::is_row(&next)).then(|| {
        Error::input("the first column of this table holds labels: save the cells alone, a row on each line")
    })
}

/// Whether a line is such as `3 4` or `3x4`, with rows of cells below it.
fn is_size_line<'a>(line: &str, mut below: impl Iterator<Item = Cow<'a, str>>) -> bool {
    let is_a_row = |next: Cow<str>| {
        let is_rle = next.chars().all(rle::is_data) && next.contains(['b', 'o']);
        coordinates(&next).is_none()
            && (starts_a_picture(&next)
                || is_rle
                || matrix::is_row_of_cells(&next)
                || matrix::is_list_start(&next))
    };
    coordinates(&line.replacen('x', " ", 1)).is_some()
        && below.find(|line| !is_comment(line)).is_some_and(is_a_row)
}

fn starts_a_picture(line: &str) -> bool {
    line.starts_with(['.', '-', '*', 'O', 'o', 'X', 'x']) && !line.contains(['$', '!', 'b'])
}

fn has_rle_marks(text: &[u8]) -> bool {
    text.iter().any(|byte| b"$!".contains(byte))
}

/// Whether a line is such as `A =`, which Matlab shows above a matrix.
fn is_matlab_name(line: &str) -> bool {
    line.strip_suffix('=').is_some_and(|name| trimmed(name).chars().all(|c| c.is_alphabetic() || c == '_'))
}

/// Whether a line is words, rather than cells with a stray character among them.
fn is_title(line: &str) -> bool {
    let count = |counted: fn(char) -> bool| line.chars().filter(|&character| counted(character)).count();
    let letters =
        count(|character| character.is_alphabetic() && !rle::is_data(character) && character != 'X');
    let is_words =
        letters >= 2 && 4 * letters >= count(|character| !is_blank(character) && !",;\"".contains(character));
    is_words && !line.starts_with(['.', '*']) && !line.contains('$')
}

fn not_a_pattern(line: &str) -> Error {
    if line.contains(|character: char| character.is_control() && !is_blank(character)) {
        return Error::input(
            "this is binary data, not a pattern, or else UTF-16 without its byte-order mark",
        );
    }
    if matches!(line, "P2" | "P3" | "P5" | "P6") {
        return Error::input("this picture is in grey or colour: convert it to a black and white PBM");
    }
    Error::input(format_args!(
        "{} does not start a pattern in RLE, plaintext, Life 1.05, Life 1.06, macrocell, MCell or PBM, \
         or a matrix of 0 and 1",
        quoted(line)
    ))
}
