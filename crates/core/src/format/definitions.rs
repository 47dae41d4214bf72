//! Rule files that stand beside a pattern in one text, as Golly has them after an RLE's cells.

use super::detect::WINDOW;
use super::input::{Input, trimmed};
use super::rle;
use crate::error::Result;
use crate::rule::file::{self, Definition};
use std::ops::Range;

/// The most that one file may carry.
const MOST_DEFINITIONS: usize = 256;

/// Takes the definitions out of a text, and leaves every other line with its number. They may come before a pattern
/// or after it, as in a forum post.
pub(super) fn take_from(input: &mut Input, origin: &str) -> Result<Vec<Definition>> {
    let start = input.peek(WINDOW)?;
    // The rest of a long file is held in memory only if its rule could be there.
    if start.len() >= WINDOW && !String::from_utf8_lossy(start).lines().any(could_need_one) {
        return Ok(Vec::new());
    }
    let text = input.peek_all()?;
    let mut definitions = Vec::new();
    let (mut searched, mut lines_above) = (0, 0);
    while let Some(Found { content, with_marks }) = find(text, searched) {
        let lines = |range: Range<usize>| text[range].iter().filter(|&&byte| byte == b'\n').count() as i64;
        lines_above += lines(searched..content.start);
        let own_text = String::from_utf8_lossy(&text[content.clone()]);
        definitions.push(Definition { lines_above, ..Definition::new(own_text, origin) });
        lines_above += lines(content.start..with_marks.end);
        searched = with_marks.end;
        text[with_marks].iter_mut().filter(|byte| **byte != b'\n').for_each(|byte| *byte = b' ');
        if definitions.len() == MOST_DEFINITIONS {
            break;
        }
    }
    Ok(definitions)
}

fn could_need_one(line: &str) -> bool {
    let names_its_rule = |rule: &str| file::is_name(trimmed(rule.split(':').next().unwrap_or("")));
    file::name_in(line).is_some()
        || rle::is_header(trimmed(line)) && line.splitn(4, '=').nth(3).is_some_and(names_its_rule)
}

struct Found {
    content: Range<usize>,
    /// With the marks of its block of code, if it is in one.
    with_marks: Range<usize>,
}

fn find(text: &[u8], from: usize) -> Option<Found> {
    let line_at = |at: usize| text[at..].split(|&byte| byte == b'\n').next().unwrap_or_default();
    let (start, mut opening) = (from..text.len()).filter(|&at| text[at] == b'@').find_map(|at| {
        let word = text.get(at..at + 5).filter(|word| word.eq_ignore_ascii_case(b"@RULE"))?;
        text.get(at + word.len()).filter(|next| next.is_ascii_whitespace())?;
        let line_start = line_start(text, at);
        let before = &text[line_start..at];
        (before.trim_ascii().is_empty() || opens_a_block(before)).then_some((at, line_start))
    })?;
    let above = text[..opening].trim_ascii_end().len();
    let has_marks = opens_a_block(&text[opening..start]);
    let opener = Some(line_start(text, above)).filter(|&at| !has_marks && opens_a_block(&text[at..above]));

    // Comments just above a pattern are that pattern's, and so are the words with which a post leads up to it.
    let mut comments_start = None;
    let mut is_after_words = false;
    let mut has_transitions = false;
    let mut at = start + line_at(start).len() + 1;
    let (end, closing) = loop {
        if at >= text.len() {
            break (text.len(), 0);
        }
        let line = String::from_utf8_lossy(line_at(at));
        if let Some(mark) = file::closing_mark(&line) {
            opening = opener.unwrap_or(opening);
            break ((at + mark.start).min(text.len()), mark.len());
        }
        if file::name_in(&line).is_some() {
            break (at, 0);
        }
        if has_transitions && file::starts_a_pattern(&line) {
            break (comments_start.unwrap_or(at), 0);
        }
        let text = trimmed(&line).to_ascii_uppercase();
        has_transitions |= text.starts_with("@TABLE") || text.starts_with("@TREE");
        if text.starts_with('#') || text.ends_with(':') || text == "CODE: SELECT ALL" {
            comments_start = comments_start.or(Some(at));
            is_after_words |= !text.starts_with('#');
        } else if !(text.is_empty() && is_after_words) {
            (comments_start, is_after_words) = (None, false);
        }
        at += line_at(at).len() + 1;
    };
    Some(Found { content: start..end, with_marks: opening..(end + closing).min(text.len()) })
}

/// A line that starts too far back to be a mark is cut short.
fn line_start(text: &[u8], at: usize) -> usize {
    let earliest = at.saturating_sub(256);
    text[earliest..at].iter().rposition(|&byte| byte == b'\n').map_or(earliest, |end| earliest + end + 1)
}

fn opens_a_block(line: &[u8]) -> bool {
    let line = line.trim_ascii().to_ascii_lowercase();
    line.ends_with(b"[code]") || line.starts_with(b"```") && line[3..].iter().all(u8::is_ascii_alphabetic)
}
