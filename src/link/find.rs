//! Finds a link in what people paste: a sentence, Markdown, HTML, or lines that a mail program has wrapped.

use percent_encoding::percent_decode_str;

/// Some chat programs escape a whole fragment once more.
const STARTS: [&str; 2] = ["#v=", "#v%3D"];
/// What closes a link in HTML, in Markdown or in brackets. No field has any of them.
const CLOSERS: [char; 6] = ['"', '<', '>', ')', ']', '`'];
const PUNCTUATION: [char; 7] = ['.', ',', ';', ':', '!', '?', '\''];
/// Markdown's, of which a field may end in some.
const EMPHASIS: [char; 3] = ['*', '_', '~'];
/// How the lines of a pattern's file or a rule's begin that no message has.
const HEADERS: [&str; 5] = ["x =", "x=", "[M2]", "#Life", "@RULE"];
/// How many of the last lines may turn out to be words after the link.
const MOST_DOUBTFUL_LINES: usize = 3;

/// Whether a text is meant as a link, be it a good one or not. A pattern's comment may mention one.
pub(crate) fn is_link(text: &str) -> bool {
    let text = text.trim();
    let Some((before, _)) = split_at_link(text) else { return false };
    let in_its_line = before.rsplit('\n').next().unwrap_or_default();
    let is_in_a_comment = in_its_line.starts_with(['#', '!']) && text.contains('\n');
    let ends_an_rle = |word: &str| {
        word.strip_suffix('!').is_some_and(|cells| {
            cells.ends_with(['b', 'o', '$']) && cells.chars().all(|it| "bo$0123456789".contains(it))
        })
    };
    let has_a_header =
        text.lines().any(|line| HEADERS.iter().any(|header| line.trim_start().starts_with(header)));
    !is_in_a_comment && !has_a_header && !before.split_whitespace().any(ends_an_rle)
}

/// What comes before the link's `#`, and what after it.
fn split_at_link(text: &str) -> Option<(&str, &str)> {
    let start = STARTS.iter().find_map(|start| text.find(start))?;
    Some((&text[..start], &text[start + 1..]))
}

/// What follows the link's `#`. Then the other ways to read it, if its last lines may be words.
pub(super) fn fragments_in(text: &str) -> (String, Vec<String>) {
    let (before, rest) = split_at_link(text).unwrap_or_default();
    let is_emphasised = |mark: &char| before.split_whitespace().any(|word| word.starts_with(*mark));
    let endings: Vec<_> = EMPHASIS.into_iter().filter(is_emphasised).chain(PUNCTUATION).collect();
    let parts = parts_of(rest);
    let joined = |count: usize| {
        let fragment = parts[..count].concat().trim_end_matches(&endings[..]).replace("&amp;", "&");
        if fragment.starts_with("v=") {
            fragment
        } else {
            percent_decode_str(&fragment).decode_utf8_lossy().into()
        }
    };
    let certain = parts.iter().rposition(|part| has_a_field(part)).map_or(1, |place| place + 1);
    (joined(parts.len()), (certain..parts.len()).rev().take(MOST_DOUBTFUL_LINES).map(joined).collect())
}

/// What each line has of a link that may have been wrapped, and quoted.
fn parts_of(text: &str) -> Vec<&str> {
    let mut parts: Vec<&str> = Vec::new();
    for line in text.lines().map(|line| line.trim_start_matches(['>', ' ', '\t']).trim_end()) {
        let closed = line.split(CLOSERS).next().unwrap_or_default();
        // Words after it are dropped, but never a field.
        let part =
            closed.split_once(' ').filter(|(_, words)| !words.contains('=')).map_or(closed, |(link, _)| link);
        // Only a checksum can tell the end of a link from the first word of a sentence.
        let is_doubtful = part != closed && !has_a_field(part);
        if line.is_empty() || is_doubtful && parts.first().is_some_and(|first| !first.contains("sum")) {
            break;
        }
        parts.push(part);
        if part != line {
            break;
        }
    }
    parts
}

fn has_a_field(part: &str) -> bool {
    part.contains(['&', '='])
}
