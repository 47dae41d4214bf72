//! Finds a link in what people paste: a sentence, Markdown, HTML, or lines that a mail program has wrapped.

use percent_encoding::percent_decode_str;

/// Some chat programs escape a whole fragment once more.
const STARTS: [&str; 2] = ["#v=", "#v%3D"];
/// What closes a link in HTML, in Markdown or in brackets. No field has any of them.
const CLOSERS: [char; 5] = ['"', '<', '>', ')', ']'];
const PUNCTUATION: [char; 7] = ['.', ',', ';', ':', '!', '?', '\''];

/// Whether a text is meant as a link, be it a good one or not. A pattern's comment may mention one.
pub(crate) fn is_link(text: &str) -> bool {
    let text = text.trim();
    let first_line = text.lines().next().unwrap_or_default();
    STARTS.iter().filter_map(|start| first_line.split_once(start)).any(|(before, _)| match before {
        "" => !text.contains(' ') || text == first_line,
        _ => !before.starts_with('#') && !before.contains('!'),
    })
}

/// What follows the link's `#`.
pub(super) fn fragment_in(text: &str) -> String {
    let start = STARTS.iter().find_map(|start| text.find(start));
    let rest = start.map_or("", |start| &text[start + 1..]);
    let unwrapped: String = rest.lines().map(str::trim).collect();
    let closed = unwrapped.split(CLOSERS).next().unwrap_or_default();
    // Words after it are dropped, but never a field.
    let bare =
        closed.split_once(' ').filter(|(_, words)| !words.contains('=')).map_or(closed, |(link, _)| link);
    let fragment = bare.trim_end_matches(PUNCTUATION).replace("&amp;", "&");
    if fragment.starts_with("v=") {
        fragment
    } else {
        percent_decode_str(&fragment).decode_utf8_lossy().into()
    }
}
