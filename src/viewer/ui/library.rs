//! The built-in patterns, as thumbnails.

use super::form::Form;
use super::style::{is_phone, is_touch};
use super::{list, tiles};
use crate::catalog::{ENTRIES, Entry};
use crate::error::Result;
use crate::render::Theme;
use crate::viewer::session::{Command, Editing, ReplaceWorld, Source};
use egui::{Id, TextureHandle, Ui};

#[derive(Default)]
pub(in crate::viewer) struct Library {
    /// One for each entry, once the dialog has been shown.
    thumbnails: Vec<Option<TextureHandle>>,
    search: String,
    opens_alone: bool,
    /// Its place among those that match.
    highlighted: Option<usize>,
}

impl Library {
    fn search_field(&mut self, ui: &mut Ui, form: &Form) {
        if form.field(ui, &mut self.search, "Search", !is_touch(ui)).changed() {
            self.highlighted = Some(0);
        }
    }

    pub(super) fn show(&mut self, ui: &mut Ui, form: &mut Form) {
        if self.thumbnails.is_empty() {
            self.thumbnails = ENTRIES
                .iter()
                .map(|entry| thumbnail(ui, entry, form.controller.settings.theme).ok())
                .collect();
        }
        let steps = list::take_steps(ui, 1, tiles::columns(ui));
        ui.horizontal(|ui| {
            ui.selectable_value(&mut self.opens_alone, false, "Place in this world");
            ui.selectable_value(&mut self.opens_alone, true, "Open alone");
            if !is_phone(ui) {
                self.search_field(ui, form);
            }
        });
        if is_phone(ui) {
            self.search_field(ui, form);
        }
        ui.add_space(4.0);
        let search = self.search.trim().to_lowercase().replace(' ', "-");
        let matches = |text: &str| text.to_lowercase().replace(' ', "-").contains(&search);
        let entries = ENTRIES.iter().zip(&self.thumbnails);
        let mut found: Vec<_> =
            entries.filter(|(entry, _)| matches(entry.name) || matches(entry.description)).collect();
        found.sort_by_key(|(entry, _)| (entry.name != search, !matches(entry.name)));

        let entered = ui.input(|input| input.key_pressed(egui::Key::Enter));
        self.highlighted = list::stepped(self.highlighted, steps, found.len());
        let is_newly_highlighted = list::has_changed(ui, Id::unique("library"), self.highlighted);
        let mut chosen =
            found.get(self.highlighted.unwrap_or(0)).filter(|_| entered).map(|(entry, _)| *entry);
        if found.is_empty() {
            ui.weak("No built-in pattern matches.");
        }
        ui.horizontal_wrapped(|ui| {
            ui.spacing_mut().item_spacing = tiles::SPACING;
            for (place, (entry, thumbnail)) in found.into_iter().enumerate() {
                let is_highlighted = self.highlighted == Some(place);
                let tile = tile(ui, form, entry, thumbnail.as_ref(), is_highlighted);
                if is_highlighted && is_newly_highlighted {
                    tile.scroll_to_me(None);
                }
                if tile.clicked() {
                    chosen = Some(entry);
                }
            }
        });
        if let Some(entry) = chosen {
            form.finish(self.command_for(entry));
        }
    }

    fn command_for(&self, entry: &Entry) -> Command {
        if self.opens_alone {
            Command::Leave(ReplaceWorld::Named(entry.name.to_owned()))
        } else {
            Editing::PickUp(Source::Named(entry.name.to_owned())).into()
        }
    }
}

fn tile(
    ui: &mut Ui,
    form: &Form,
    entry: &Entry,
    thumbnail: Option<&TextureHandle>,
    is_chosen: bool,
) -> egui::Response {
    tiles::tile(ui, entry.name, thumbnail, is_chosen, form.colours).on_hover_ui(|ui| {
        ui.label(entry.description);
        ui.weak(entry.discoverer);
    })
}

fn thumbnail(ui: &Ui, entry: &Entry, theme: Theme) -> Result<TextureHandle> {
    Ok(tiles::texture(
        ui,
        tiles::portrait(&entry.pattern()?, tiles::THUMBNAIL, ui.pixels_per_point(), theme)?,
    ))
}
