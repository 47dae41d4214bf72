//! The built-in patterns, as thumbnails.

use super::form::Form;
use super::tiles;
use crate::catalog::{ENTRIES, Entry};
use crate::error::Result;
use crate::render::{Camera, Theme};
use crate::space::Rect;
use crate::viewer::session::{Command, Departure};
use crate::world::World;
use egui::{TextureHandle, Ui};

/// The points a cell at which the smallest patterns are drawn.
const LARGEST_CELL: f64 = 10.0;

#[derive(Default)]
pub(in crate::viewer) struct Library {
    /// One for each entry, once the dialog has been shown.
    thumbnails: Vec<Option<TextureHandle>>,
    search: String,
    opens_alone: bool,
}

impl Library {
    pub(super) fn show(&mut self, ui: &mut Ui, form: &mut Form) {
        if self.thumbnails.is_empty() {
            self.thumbnails =
                ENTRIES.iter().map(|entry| thumbnail(ui, entry, form.controller.look.theme).ok()).collect();
        }
        ui.horizontal(|ui| {
            ui.selectable_value(&mut self.opens_alone, false, "Place in this world");
            ui.selectable_value(&mut self.opens_alone, true, "Open alone");
            form.field(ui, &mut self.search, "Search", true);
        });
        ui.add_space(4.0);
        let search = self.search.trim().to_lowercase().replace(' ', "-");
        let matches = |text: &str| text.to_lowercase().replace(' ', "-").contains(&search);
        let entries = ENTRIES.iter().zip(&self.thumbnails);
        let mut found: Vec<_> =
            entries.filter(|(entry, _)| matches(entry.name) || matches(entry.description)).collect();
        found.sort_by_key(|(entry, _)| (entry.name != search, !matches(entry.name)));

        let entered = ui.input(|input| input.key_pressed(egui::Key::Enter));
        let mut chosen = found.first().filter(|_| entered).map(|(entry, _)| *entry);
        if found.is_empty() {
            ui.weak("No built-in pattern matches.");
        }
        ui.horizontal_wrapped(|ui| {
            ui.spacing_mut().item_spacing = tiles::SPACING;
            for (entry, thumbnail) in found {
                if tile(ui, form, entry, thumbnail.as_ref()).clicked() {
                    chosen = Some(entry);
                }
            }
        });
        if let Some(entry) = chosen {
            let outcome = self.choose(form, entry).map_err(|error| error.at(entry.name));
            form.controller.report(outcome);
            form.done = true;
        }
    }

    fn choose(&self, form: &mut Form, entry: &Entry) -> Result<()> {
        if !self.opens_alone {
            return form.controller.pick_up(&entry.pattern()?);
        }
        let world = World::builder().pattern(entry.pattern()?);
        form.finish(Command::Leave(Departure::New(Box::new(world))));
        Ok(())
    }
}

fn tile(ui: &mut Ui, form: &Form, entry: &Entry, thumbnail: Option<&TextureHandle>) -> egui::Response {
    tiles::tile(ui, entry.name, thumbnail, false, form.colours).on_hover_ui(|ui| {
        ui.label(entry.description);
        ui.weak(entry.discoverer);
    })
}

fn thumbnail(ui: &Ui, entry: &Entry, theme: Theme) -> Result<TextureHandle> {
    let pattern = entry.pattern()?;
    let density = ui.pixels_per_point();
    let live = pattern.bounding_box()?.unwrap_or(Rect::centred(1, 1));
    let size = tiles::pixels(ui);
    let scale = (Camera::fitting(live, size).scale() * 0.92).min(LARGEST_CELL * f64::from(density));
    let camera = Camera::centred(live, if scale >= 1.0 { scale.floor() } else { scale }, size);
    tiles::thumbnail(ui, &pattern.read(live)?, pattern.rule(), &camera, theme)
}
