//! Small pictures with a name below, to choose from.

use super::style::{Colours, colour};
use super::{access, list};
use crate::cells::Drawable;
use crate::cells::pattern::Pattern;
use crate::error::Result;
use crate::render::{Camera, Colouring, Theme, raster};
use crate::rule::Rule;
use crate::space::Surface;
use egui::emath::GuiRounding;
use egui::{
    Color32, ColorImage, FontId, Rect, Role, Sense, TextureHandle, TextureOptions, Ui, Vec2, pos2, vec2,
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
    let (rect, response) = ui.allocate_exact_size(TILE, Sense::CLICK);
    let painter = ui.painter_at(rect);
    if is_chosen {
        painter.rect_filled(rect, 8, ui.visuals().selection.bg_fill);
    } else if response.hovered() {
        painter.rect_filled(rect, 8, colours.line);
    }
    paint(
        ui,
        thumbnail,
        Rect::from_min_size(rect.min + Vec2::splat((TILE.x - THUMBNAIL.x) / 2.0), THUMBNAIL),
    );
    let strip = rect.with_min_y(rect.bottom() - 26.0).shrink2(vec2(3.0, 0.0));
    let width = painter.layout_no_wrap(name.to_owned(), FontId::proportional(12.5), colours.text).size().x;
    list::label(
        ui,
        strip.with_min_x(strip.left().max(strip.center().x - width / 2.0)),
        name,
        12.5,
        colours.text,
    );
    access::name_choice(&response, Role::ListBoxOption, name, is_chosen);
    if is_chosen {
        access::point_at(&response);
    }
    response
}

/// How many tiles there are to a row.
pub(super) fn columns(ui: &Ui) -> isize {
    (((ui.available_width() + SPACING.x) / (TILE.x + SPACING.x)) as isize).max(1)
}

pub(super) fn paint(ui: &Ui, picture: Option<&TextureHandle>, place: Rect) {
    if let Some(picture) = picture {
        let place = Rect::from_min_size(place.min.round_to_pixels(ui.pixels_per_point()), place.size());
        ui.painter().image(
            picture.id(),
            place,
            Rect::from_min_max(pos2(0.0, 0.0), pos2(1.0, 1.0)),
            Color32::WHITE,
        );
    }
}

pub(super) fn texture(ui: &Ui, image: ColorImage) -> TextureHandle {
    ui.ctx().load_texture("thumbnail", image, TextureOptions::NEAREST)
}

/// `density` is in pixels to a point.
pub(super) fn pixels(points: Vec2, density: f32) -> [u32; 2] {
    [points.x, points.y].map(|points| (points * density).round() as u32)
}

/// All of a pattern, as large as it fits.
pub(super) fn portrait(pattern: &Pattern, points: Vec2, density: f32, theme: Theme) -> Result<ColorImage> {
    /// The points a cell at which the smallest patterns are drawn.
    const LARGEST_CELL: f64 = 10.0;
    /// A larger box is drawn from its tree, and so without its states.
    const MOST_CELLS_READ: u128 = 1 << 24;
    let live = pattern.bounding_box()?.unwrap_or(crate::space::Rect::centred(1, 1));
    let size = pixels(points, density);
    let whole = Camera::fitting(live, size).on_hexagons(pattern.rule().is_hexagonal()).fitted_to(live);
    let scale = (whole.scale() * 0.92).min(LARGEST_CELL * f64::from(density));
    let camera = Camera::centred(live, if scale >= 1.0 { scale.floor() } else { scale }, size)
        .on_hexagons(whole.is_hexagonal());
    if live.cells() <= MOST_CELLS_READ {
        picture(&pattern.read(live)?, &pattern.rule(), &camera, theme)
    } else {
        picture(&*pattern.cells.to_tree()?, &Rule::LIFE, &camera, theme)
    }
}

pub(super) fn picture(
    cells: &dyn Drawable,
    rule: &Rule,
    camera: &Camera,
    theme: Theme,
) -> Result<ColorImage> {
    let pixels = match Colouring::of(rule, theme) {
        Some(colouring) => raster::draw_states(cells, Surface::UNBOUNDED, camera, true, colouring)?,
        None => theme.colours_of(&raster::draw(cells, Surface::UNBOUNDED, camera, true)?),
    };
    Ok(ColorImage::new(camera.size().map(|side| side as usize), pixels.into_iter().map(colour).collect()))
}
