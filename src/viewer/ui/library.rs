//! The built-in patterns, as thumbnails in their groups, and the one that is picked running beside them.

use super::form::Form;
use super::moving_picture::MovingPicture;
use super::style::{Colours, is_touch};
use super::wording::capitalised;
use super::{list, tiles};
use crate::catalog::{ENTRIES, Entry};
use crate::error::Result;
use crate::render::Theme;
use crate::viewer::session::{Command, Editing, ReplaceWorld, Source};
use egui::{Id, RichText, ScrollArea, TextureHandle, Ui, Vec2, vec2};
use std::collections::HashMap;

const LARGE_PICTURE: Vec2 = vec2(280.0, 210.0);
/// A narrower or a lower dialog has a small picture above the thumbnails.
const ROOMY: Vec2 = vec2(600.0, 470.0);
const MOST_HEIGHT: f32 = 480.0;

#[derive(Default)]
pub(in crate::viewer) struct Library {
    thumbnails: HashMap<&'static str, Option<TextureHandle>>,
    search: String,
    /// Unless all are shown.
    group: Option<&'static str>,
    /// Its place among those that match.
    highlighted: usize,
    running: Option<(&'static str, Result<MovingPicture>)>,
}

impl Library {
    pub(super) fn show(&mut self, ui: &mut Ui, form: &mut Form) {
        let steps = list::take_steps(ui, 1, 5);
        let top = ui.cursor().top();
        let is_roomy = ui.available_width() >= ROOMY.x && form.height >= ROOMY.y;
        if form.field(ui, "Search", &mut self.search, "Search", !is_touch(ui)).changed() {
            (self.highlighted, self.group) = (0, None);
        }
        if is_roomy {
            self.groups(ui);
        }
        let found = self.matching();
        self.highlighted = list::stepped(Some(self.highlighted), steps, found.len()).unwrap_or(0);
        let picked = found.get(self.highlighted).copied();
        let theme = form.controller.settings.theme;
        if let Some(entry) = picked.filter(|_| !is_roomy) {
            ui.horizontal_top(|ui| self.describe(ui, entry, tiles::THUMBNAIL, theme, form.colours));
        }

        let buttons = if is_touch(ui) { 60.0 } else { 46.0 };
        let height = (form.height - (ui.cursor().top() - top) - buttons).clamp(tiles::TILE.y, MOST_HEIGHT);
        let beside = if is_roomy { LARGE_PICTURE.x + 12.0 } else { 0.0 };
        let (_, all) = ui.allocate_space(vec2(ui.available_width(), height));
        let (left, right) = all.split_left_right_at_x(all.right() - beside);
        let within = |ui: &mut Ui, rect| ui.new_child(egui::UiBuilder::new().max_rect(rect));
        let is_double_clicked = self.tiles(&mut within(ui, left), &found, theme, form.colours);
        if let Some(entry) = picked.filter(|_| is_roomy) {
            let ui = &mut within(ui, right.with_min_x(right.left() + 12.0));
            self.describe(ui, entry, LARGE_PICTURE, theme, form.colours);
        }

        let name = found.get(self.highlighted).map(|entry| entry.name.to_owned());
        let open = |ui: &mut Ui, form: &mut Form| {
            let is_asked = form.second_button(ui, "Watch it", name.is_some());
            if let Some(name) = name.clone().filter(|_| is_asked) {
                form.finish(Command::Leave(ReplaceWorld::Named(name)));
            }
        };
        if (form.buttons(ui, "Place it", name.is_some(), open) || is_double_clicked)
            && let Some(name) = name
        {
            form.finish(Editing::PickUp(Source::Named(name)));
        }
    }

    fn groups(&mut self, ui: &mut Ui) {
        ui.horizontal_wrapped(|ui| {
            ui.spacing_mut().item_spacing.x = 2.0;
            let groups =
                ENTRIES.chunk_by(|one, next| one.group == next.group).map(|entries| Some(entries[0].group));
            for group in [None].into_iter().chain(groups) {
                if ui.selectable_value(&mut self.group, group, group.unwrap_or("All")).clicked() {
                    self.search.clear();
                    self.highlighted = 0;
                }
            }
        });
    }

    /// The likeliest first.
    fn matching(&self) -> Vec<&'static Entry> {
        let folded = |text: &str| text.trim().to_lowercase().replace(' ', "-");
        let search = folded(&self.search);
        let has = |text: &&str| folded(text).contains(&search);
        let is_found = |entry: &&Entry| {
            let texts = [entry.name, entry.title, entry.group, entry.discoverer, entry.description];
            self.group.is_none_or(|group| group == entry.group) && texts.iter().any(has)
        };
        let mut found: Vec<_> = ENTRIES.iter().filter(is_found).collect();
        found.sort_by_key(|it| {
            (it.name != search, !it.name.starts_with(&search), ![it.name, it.title].iter().any(has))
        });
        found
    }

    /// Returns whether one has been double-clicked.
    fn tiles(&mut self, ui: &mut Ui, found: &[&'static Entry], theme: Theme, colours: &Colours) -> bool {
        let highlighted = self.highlighted;
        let is_newly_highlighted = list::has_changed(ui, Id::unique("library"), (highlighted, found.len()));
        let has_headings = self.search.trim().is_empty() && self.group.is_none();
        let mut is_double_clicked = false;
        let mut places = 0..;
        ScrollArea::vertical().auto_shrink(false).show(ui, |ui| {
            if found.is_empty() {
                ui.weak("No built-in pattern matches.");
            }
            for entries in found.chunk_by(|one, next| !has_headings || one.group == next.group) {
                if has_headings {
                    ui.colored_label(colours.accent, entries[0].group);
                }
                ui.horizontal_wrapped(|ui| {
                    ui.spacing_mut().item_spacing = tiles::SPACING;
                    for (entry, place) in entries.iter().zip(&mut places) {
                        let thumbnail = self.thumbnails.get(entry.name).and_then(Option::as_ref);
                        let tile = tiles::tile(
                            ui,
                            &capitalised(entry.title),
                            thumbnail,
                            place == highlighted,
                            colours,
                        );
                        if ui.is_rect_visible(tile.rect) && !self.thumbnails.contains_key(entry.name) {
                            self.thumbnails.insert(entry.name, portrait(ui, entry, theme).ok());
                            ui.ctx().request_repaint();
                        }
                        if place == highlighted && is_newly_highlighted {
                            ui.scroll_to_rect(tile.rect.expand2(vec2(0.0, 24.0)), None);
                        }
                        if tile.clicked() {
                            is_double_clicked = tile.double_clicked() && place == highlighted;
                            self.highlighted = place;
                        }
                    }
                });
            }
        });
        is_double_clicked
    }

    fn describe(&mut self, ui: &mut Ui, entry: &'static Entry, size: Vec2, theme: Theme, colours: &Colours) {
        self.running.take_if(|(name, _)| *name != entry.name);
        let (_, picture) =
            self.running.get_or_insert_with(|| (entry.name, MovingPicture::new(ui, entry, size)));
        if let Err(error) = picture.as_mut().map_err(|error| error.clone()).and_then(|it| it.show(ui, theme))
        {
            ui.colored_label(colours.error, error.to_string());
        }
        ui.vertical(|ui| {
            ui.spacing_mut().item_spacing.y = 2.0;
            ui.label(RichText::new(capitalised(entry.title)).size(16.0).color(colours.strong));
            ui.weak(entry.discoverer);
            ui.label(format!("{}.", entry.description));
        });
    }
}

fn portrait(ui: &Ui, entry: &Entry, theme: Theme) -> Result<TextureHandle> {
    Ok(tiles::texture(
        ui,
        tiles::portrait(&entry.pattern()?, tiles::THUMBNAIL, ui.pixels_per_point(), theme)?,
    ))
}
