//! The built-in patterns, as thumbnails.

use super::form::Form;
use super::style::colour;
use crate::catalog::{ENTRIES, Entry};
use crate::error::Result;
use crate::render::{Camera, Theme, raster};
use crate::space::{Rect, Surface};
use crate::viewer::session::{Command, Departure};
use crate::world::World;
use egui::{Align2, Color32, ColorImage, FontId, Sense, TextureHandle, TextureOptions, Ui, Vec2, pos2, vec2};

const THUMBNAIL: Vec2 = vec2(120.0, 72.0);
const TILE: Vec2 = vec2(132.0, 104.0);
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
            ui.spacing_mut().item_spacing = vec2(6.0, 4.0);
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
    let (rect, response) = ui.allocate_exact_size(TILE, Sense::click());
    let painter = ui.painter_at(rect);
    if response.hovered() {
        painter.rect_filled(rect, 8, form.colours.line);
    }
    if let Some(thumbnail) = thumbnail {
        let place =
            egui::Rect::from_min_size(rect.min + Vec2::splat((TILE.x - THUMBNAIL.x) / 2.0), THUMBNAIL);
        painter.image(
            thumbnail.id(),
            place,
            egui::Rect::from_min_max(pos2(0.0, 0.0), pos2(1.0, 1.0)),
            Color32::WHITE,
        );
    }
    let baseline = rect.center_bottom() - vec2(0.0, 6.0);
    painter.text(baseline, Align2::CENTER_BOTTOM, entry.name, FontId::proportional(12.5), form.colours.text);
    response.on_hover_ui(|ui| {
        ui.label(entry.description);
        ui.weak(entry.discoverer);
    })
}

fn thumbnail(ui: &Ui, entry: &Entry, theme: Theme) -> Result<TextureHandle> {
    let cells = entry.pattern()?.cells;
    let density = ui.pixels_per_point();
    let live = cells.census()?.bounding_box.unwrap_or(Rect::centred(1, 1));
    let size = [THUMBNAIL.x, THUMBNAIL.y].map(|points| (points * density).round() as u32);
    let scale = (Camera::fitting(live, size).scale() * 0.92).min(LARGEST_CELL * f64::from(density));
    let camera = Camera::centred(live, if scale >= 1.0 { scale.floor() } else { scale }, size);
    let palette = theme.palette().map(colour);
    let pixels = raster::draw(&cells.read(live)?, Surface::UNBOUNDED, &camera, true)?
        .into_iter()
        .map(|index| palette[usize::from(index)]);
    let image = ColorImage::new(size.map(|side| side as usize), pixels.collect());
    Ok(ui.ctx().load_texture(entry.name, image, TextureOptions::NEAREST))
}
