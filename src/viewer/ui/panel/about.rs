//! A pattern's name, author and comments. They are only ever text, and a link opens only on a click.

use crate::cells::pattern::Notes;
use crate::error::printable;
use crate::units::with_commas;
use crate::viewer::session::Status;
use crate::viewer::ui::style::Colours;
use crate::viewer::ui::wording::sentence;
use egui::{CursorIcon, Label, RichText, ScrollArea, Sense, Ui};

/// No more is laid out, so that a file that is all comments cannot slow the window.
const MOST_LINES: usize = 1000;
const MOST_LETTERS_IN_LINE: usize = 2000;
const SCHEMES: [&str; 2] = ["https://", "http://"];

pub(super) fn has_long_lines(notes: &Notes) -> bool {
    notes.comments.iter().take(MOST_LINES).any(|line| line.len() > 34)
}

pub(super) fn show(ui: &mut Ui, status: &Status, colours: &Colours) {
    let Notes { author, comments, .. } = &*status.notes;
    ScrollArea::vertical().id_salt(&status.name).auto_shrink(false).show(ui, |ui| {
        ui.label(RichText::new(format!("{:.200}", status.name)).heading().color(colours.strong));
        author.iter().for_each(|author| _ = ui.label(format!("{author:.400}")));
        status.file_name.iter().filter(|&name| *name != status.name).for_each(|name| _ = ui.weak(name));
        ui.add_space(4.0);
        if comments.is_empty() {
            ui.weak("It has no comments.");
        }
        ui.spacing_mut().item_spacing = egui::vec2(0.0, 1.0);
        ui.spacing_mut().interact_size.y = 15.0;
        for comment in comments.iter().take(MOST_LINES) {
            let end = if comment.chars().nth(MOST_LETTERS_IN_LINE).is_some() { "…" } else { "" };
            ui.horizontal_wrapped(|ui| line(ui, &format!("{comment:.MOST_LETTERS_IN_LINE$}{end}"), colours));
        }
        if comments.len() > MOST_LINES {
            ui.weak(format!(
                "The file has {} more lines.",
                with_commas((comments.len() - MOST_LINES) as u64)
            ));
        }
    });
}

fn line(ui: &mut Ui, text: &str, colours: &Colours) {
    // Comments draw diagrams and line up tables.
    let styled = |text: &str| RichText::new(printable(text)).monospace().size(12.0);
    for (part, address) in parts(text) {
        let Some(address) = address else {
            ui.label(styled(part));
            continue;
        };
        let link = ui.add(Label::new(styled(part).color(colours.accent).underline()).sense(Sense::CLICK));
        if link.clicked() {
            let failure = follow(ui, &address).err().map(|cause| format!("no browser opened: {cause}"));
            ui.data_mut(|data| data.insert_temp(link.id, failure));
        }
        if let Some(failure) = ui.data(|data| data.get_temp::<Option<String>>(link.id)).flatten() {
            ui.colored_label(colours.error, format!("  {}", sentence(&failure)));
        }
        link.on_hover_cursor(CursorIcon::PointingHand);
    }
}

#[cfg(not(target_family = "wasm"))]
fn follow(_: &Ui, address: &str) -> std::io::Result<()> {
    open::that_detached(address)
}

#[cfg(target_family = "wasm")]
fn follow(ui: &Ui, address: &str) -> std::io::Result<()> {
    ui.ctx().open_url(egui::OpenUrl::new_tab(address));
    Ok(())
}

/// A line cut into plain text and links, each of which has the address that it shows. Only the web is linked to.
fn parts(line: &str) -> Vec<(&str, Option<String>)> {
    let mut parts = Vec::new();
    let mut rest = line;
    while let Some(start) = SCHEMES.iter().chain(&["www."]).filter_map(|prefix| rest.find(prefix)).min() {
        let (before, from_link) = rest.split_at(start);
        let link = link_at_start_of(from_link);
        let scheme = if link.starts_with("www") { SCHEMES[0] } else { "" };
        let has_a_host = link.contains('.') && !before.ends_with(|letter: char| letter.is_alphanumeric());
        parts.extend((!before.is_empty()).then_some((before, None)));
        parts.push((link, has_a_host.then(|| format!("{scheme}{link}"))));
        rest = &from_link[link.len()..];
    }
    parts.extend((!rest.is_empty() || parts.is_empty()).then_some((rest, None)));
    parts
}

/// Without the punctuation of the sentence around it.
fn link_at_start_of(text: &str) -> &str {
    let is_in_a_link = |letter: char| letter.is_ascii_graphic() && !"\"<>`\\^{|}".contains(letter);
    let mut link = &text[..text.find(|letter| !is_in_a_link(letter)).unwrap_or(text.len())];
    loop {
        let is_unbalanced = link.ends_with(')') && link.matches(')').count() > link.matches('(').count();
        if !is_unbalanced && !link.ends_with(['.', ',', ';', ':', '!', '?', '\'', ']']) {
            return link;
        }
        link = &link[..link.len() - 1];
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_web_addresses_are_links_and_no_text_is_lost() {
        for (line, addresses) in [
            ("see www.example.org/wiki/A_(b).", &["https://www.example.org/wiki/A_(b)"][..]),
            (
                "(http://example.org/a?b=1), or <https://example.org>",
                &["http://example.org/a?b=1", "https://example.org"],
            ),
            ("file:///etc/passwd javascript:alert(1) awww.no www. http:// é", &[]),
            ("", &[]),
        ] {
            let parts = parts(line);
            assert_eq!(parts.iter().map(|(part, _)| *part).collect::<String>(), line);
            assert!(
                parts.iter().filter_map(|(_, address)| address.as_deref()).eq(addresses.iter().copied()),
                "{parts:?}"
            );
        }
    }
}
