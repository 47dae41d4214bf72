//! Small pictures with a name below, to choose from.

use super::style::{Colours, colour};
use crate::cells::grid::Grid;
use crate::error::Result;
use crate::render::{Camera, Colouring, Theme, raster};
use crate::rule::Rule;
use crate::space::Surface;
use egui::{
    Align2, Color32, ColorImage, FontId, Rect, Sense, TextureHandle, TextureOptions, Ui, Vec2, pos2, vec2,
};

pub(super) const THUMBNAIL: Vec2 = vec2(120.0, 72.0);
pub(super) const TILE: Vec2 = vec2(132.0, 104.0);
pub(super) const SPACING: Vec2 = vec2(6.0, 4.0);

pub(super) fn tile(
    ui: &mut Ui,
    name: &str,
    thumbnail: Option<&TextureHandle>,
    is_chosen: bool,
    colours: &Colours,
) -> egui::Response {
    let (rect, response) = ui.allocate_exact_size(TILE, Sense::click());
    let painter = ui.painter_at(rect);
    if is_chosen {
        painter.rect_filled(rect, 8, ui.visuals().selection.bg_fill);
    } else if response.hovered() {
        painter.rect_filled(rect, 8, colours.line);
    }
    if let Some(thumbnail) = thumbnail {
        let place = Rect::from_min_size(rect.min + Vec2::splat((TILE.x - THUMBNAIL.x) / 2.0), THUMBNAIL);
        painter.image(
            thumbnail.id(),
            place,
            Rect::from_min_max(pos2(0.0, 0.0), pos2(1.0, 1.0)),
            Color32::WHITE,
        );
    }
    let baseline = rect.center_bottom() - vec2(0.0, 6.0);
    painter.text(baseline, Align2::CENTER_BOTTOM, name, FontId::proportional(12.5), colours.text);
    response
}

/// The size of a thumbnail in pixels.
pub(super) fn pixels(ui: &Ui) -> [u32; 2] {
    [THUMBNAIL.x, THUMBNAIL.y].map(|points| (points * ui.pixels_per_point()).round() as u32)
}

pub(super) fn thumbnail(
    ui: &Ui,
    cells: &Grid,
    rule: Rule,
    camera: &Camera,
    theme: Theme,
) -> Result<TextureHandle> {
    let pixels = match Colouring::of(rule, theme) {
        Some(colouring) => raster::draw_states(cells, Surface::UNBOUNDED, camera, true, colouring)?,
        None => {
            let palette = theme.palette();
            let indices = raster::draw(cells, Surface::UNBOUNDED, camera, true)?;
            indices.into_iter().map(|index| palette[usize::from(index)]).collect()
        }
    };
    let image =
        ColorImage::new(camera.size().map(|side| side as usize), pixels.into_iter().map(colour).collect());
    Ok(ui.ctx().load_texture("thumbnail", image, TextureOptions::NEAREST))
}
