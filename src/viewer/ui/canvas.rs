//! The room that the panels leave for the cells, and what is drawn over them: the selection, a floating
//! paste, and the cell under the pointer.

use super::style::Colours;
use crate::cells::CellSource;
use crate::error::Result;
use crate::render::hexagons;
use crate::render::{Camera, Colouring};
use crate::space::{Orientation, Piece, Rect, Surface};
use crate::viewer::actions::{Page, Tool};
use crate::viewer::controller::Controller;
use crate::viewer::session::{FloatingCells, region};
use egui::{
    Color32, ColorImage, Context, CursorIcon, Painter, Pos2, StrokeKind, TextureHandle, TextureOptions, Ui,
    pos2, vec2,
};
use std::sync::Arc;

/// A larger paste is previewed by its densities.
const PREVIEW_SIDE: u64 = 1024;
/// With more copies of the grid in view than this, an overlay is drawn on just one.
const MOST_IMAGES: usize = 150;

pub(in crate::viewer) struct Canvas {
    /// In points.
    pub(super) rect: egui::Rect,
    /// In pixels.
    pub corner: [u32; 2],
    pub(super) pixels_per_point: f32,
    is_touch: bool,
    /// The page of the panel that was beside it.
    beside: Option<Page>,
    preview: Option<Preview>,
}

/// A picture of the floating cells.
struct Preview {
    held: Arc<FloatingCells>,
    /// With two states there is none, and the picture is white, to be tinted.
    colouring: Option<Colouring>,
    texture: TextureHandle,
    /// The cells that the texture covers.
    size: [u64; 2],
}

impl Preview {
    fn new(context: &Context, held: &Arc<FloatingCells>, colouring: Option<Colouring>) -> Result<Self> {
        let area = held.cells.area();
        let level = area.width.max(area.height).div_ceil(PREVIEW_SIDE).next_power_of_two().ilog2();
        let sides = [area.width, area.height].map(|side| side.div_ceil(1 << level));
        let blocks = Rect::new(0, 0, sides[0], sides[1]);
        let cells = held.cells.drawable();
        let opacity = |density: f32| if density > 0.0 { (density.cbrt().max(0.5) * 255.0) as u8 } else { 0 };
        let pixels = if let Some(colouring) = colouring {
            let mixes = colouring.mixes(cells, Some(area), level, blocks)?;
            let tints = mixes.into_iter().map(|mix| (mix.tint(), opacity(mix.density)));
            tints
                .map(|([red, green, blue, _], alpha)| {
                    Color32::from_rgba_unmultiplied(red, green, blue, alpha)
                })
                .collect()
        } else {
            cells.densities(level, blocks)?.into_iter().map(opacity).map(Color32::from_white_alpha).collect()
        };
        let image = ColorImage::new(sides.map(|side| side as usize), pixels);
        let options = TextureOptions { minification: egui::TextureFilter::Linear, ..TextureOptions::NEAREST };
        let texture = context.load_texture("paste", image, options);
        Ok(Self { held: held.clone(), colouring, texture, size: sides.map(|side| side << level) })
    }
}

impl Canvas {
    pub(super) fn new() -> Self {
        Self {
            rect: egui::Rect::NOTHING,
            corner: [0; 2],
            pixels_per_point: 1.0,
            is_touch: false,
            beside: None,
            preview: None,
        }
    }

    /// Whether a point is on the cells, with no card or open menu in the way.
    pub fn is_under(&self, context: &Context, point: Pos2) -> bool {
        let covered = context.layer_id_at(point).is_some_and(|layer| layer.order != egui::Order::Background);
        self.rect.contains(point) && !covered && !context.any_popup_open()
    }

    /// As `is_under`, but a floating paste follows a mouse under the cards too. A finger only goes there to press one.
    pub fn is_followed_at(&self, context: &Context, point: Pos2, controller: &Controller) -> bool {
        let floats = controller.floating_paste.is_some() && !self.is_touch;
        floats && self.rect.contains(point) || self.is_under(context, point)
    }

    /// The middle of the camera's pixel that a point is on.
    pub fn pixel(&self, point: Pos2) -> [f64; 2] {
        // Points are pixels divided in single precision, so a whole pixel can come back just short.
        [0, 1].map(|axis| {
            f64::from(point[axis] * self.pixels_per_point + 0.01).floor() + 0.5 - f64::from(self.corner[axis])
        })
    }

    pub(super) fn lay_out(&mut self, ui: &Ui, controller: &mut Controller, is_touch: bool) {
        self.is_touch = is_touch;
        self.rect = ui.available_rect_before_wrap();
        self.pixels_per_point = ui.pixels_per_point();
        let [corner, end] = [self.rect.min, self.rect.max].map(|point| self.whole_pixel(point));
        self.corner = corner;
        controller.navigator.pixels_per_point = self.pixels_per_point.into();
        let has_another_page = std::mem::replace(&mut self.beside, controller.page) != controller.page;
        controller.resize([0, 1].map(|axis| end[axis].saturating_sub(corner[axis]).max(1)), has_another_page);
    }

    pub(super) fn whole_pixel(&self, point: Pos2) -> [u32; 2] {
        [point.x, point.y].map(|at| (at * self.pixels_per_point).round() as u32)
    }

    /// Where `area` is in the window, for a camera whose first pixel is at `corner`.
    pub(super) fn place(&self, camera: &Camera, corner: [u32; 2], area: Rect) -> egui::Rect {
        // Far enough off screen to be unseen, and near enough for single precision.
        let point = |pixel: [f64; 2]| {
            let [x, y] =
                [0, 1].map(|axis| (pixel[axis].clamp(-1e6, 1e6) - 0.5).ceil() as f32 + corner[axis] as f32);
            pos2(x, y) / self.pixels_per_point
        };
        let [min, max] = camera.corners(area).map(point);
        egui::Rect::from_min_max(min, max.max(min + vec2(1.0, 1.0)))
    }

    /// Where a position in the main camera's picture is in the window.
    pub(super) fn point(&self, pixel: [f64; 2]) -> Pos2 {
        Pos2::from([0, 1].map(|axis| pixel[axis] as f32 + self.corner[axis] as f32)) / self.pixels_per_point
    }

    /// The corners of `area`, clockwise from its first. Among hexagons it leans.
    pub(super) fn corners(&self, camera: &Camera, area: Rect) -> [Pos2; 4] {
        let rect = self.place(camera, self.corner, area);
        [rect.left_top(), rect.right_top(), rect.right_bottom(), rect.left_bottom()].map(|point| {
            let pixel =
                [0, 1].map(|axis| f64::from(point[axis] * self.pixels_per_point - self.corner[axis] as f32));
            self.point(camera.slanted(pixel))
        })
    }

    fn frame(&self, painter: &Painter, camera: &Camera, area: Rect, fill: Color32, stroke: (f32, Color32)) {
        if !camera.is_hexagonal() {
            painter.rect(self.place(camera, self.corner, area), 0, fill, stroke, StrokeKind::Outside);
            return;
        }
        let mut corners = self.corners(camera, area).to_vec();
        if area.cells() == 1 {
            let middle = corners[0].lerp(corners[2], 0.5);
            let width = camera.scale() as f32 / self.pixels_per_point;
            corners = hexagons::CORNERS.map(|[x, y]| middle + vec2(x as f32, y as f32) * width).into();
        }
        painter.add(egui::Shape::convex_polygon(corners, fill, stroke));
    }

    /// Painters that between them cover the cells. The minimap is drawn beneath them, so they leave it out.
    pub(super) fn painters(&self, ui: &Ui, minimap: Option<(Camera, [u32; 2])>) -> Vec<Painter> {
        let Some((camera, corner)) = minimap else { return vec![ui.painter_at(self.rect)] };
        let [corner, size] =
            [corner, camera.size()].map(|[x, y]| vec2(x as f32, y as f32) / self.pixels_per_point);
        let all = self.rect;
        let hole = egui::Rect::from_min_size(corner.to_pos2(), size);
        let beside = all.with_min_y(hole.top()).with_max_y(hole.bottom());
        let clips = [
            all.with_max_y(hole.top()),
            all.with_min_y(hole.bottom()),
            beside.with_max_x(hole.left()),
            beside.with_min_x(hole.right()),
        ];
        clips.map(|clip| ui.painter_at(clip)).into()
    }

    /// Gives the pointer its shape, and the picture of any floating cells.
    pub(super) fn follow_pointer(&mut self, context: &Context, controller: &Controller) {
        self.refresh_preview(context, controller);
        if controller.pointer.is_some() {
            let grip = controller.grip(context.input(|input| input.modifiers.shift));
            context.set_cursor_icon(match (grip.map(|grip| grip.edges), controller.tool) {
                _ if controller.is_panning() => CursorIcon::Grabbing,
                (Some([0, 0]), _) => CursorIcon::Move,
                (Some([_, 0]), _) => CursorIcon::ResizeHorizontal,
                (Some([0, _]), _) => CursorIcon::ResizeVertical,
                (Some([across, down]), _) if across == down => CursorIcon::ResizeNwSe,
                (Some(_), _) => CursorIcon::ResizeNeSw,
                (None, Tool::Move) if controller.floating_paste.is_none() => CursorIcon::Grab,
                (None, Tool::Select) => CursorIcon::Crosshair,
                _ => CursorIcon::Default,
            });
        }
    }

    pub(super) fn paint(&self, painter: &Painter, controller: &Controller, colours: &Colours) {
        let camera = &controller.navigator.camera;
        let surface = controller.navigator.surface;
        let places = |area| images(camera, surface, area).into_iter().map(|image| image.shown);
        for area in controller.selection.into_iter().flat_map(places) {
            self.frame(painter, camera, area, colours.accent.gamma_multiply(0.16), (1.5, colours.accent));
        }
        if let (Some((_, area)), Some(preview)) = (controller.floating(), &self.preview) {
            let Preview { texture, size: [width, height], .. } = preview;
            let fits = region::check(surface, area).is_ok();
            let colour = if fits { colours.accent } else { colours.error };
            let tint = if fits && preview.colouring.is_some() { Color32::WHITE } else { colour };
            let used = pos2(area.width as f32 / *width as f32, area.height as f32 / *height as f32);
            for image in images(camera, surface, area) {
                let strength = if image.shown == area { 1.0 } else { 0.5 };
                let [colour, tint] = [colour, tint].map(|it| it.gamma_multiply(strength));
                self.frame(
                    painter,
                    camera,
                    image.shown,
                    colours.background.gamma_multiply(0.6),
                    (1.0, colour),
                );
                let mut mesh = egui::Mesh::with_texture(texture.id());
                let whole = egui::Rect::from_min_max(Pos2::ZERO, pos2(1.0, 1.0));
                mesh.add_rect_with_uv(whole, whole, tint);
                let [first, second, third, fourth] = self.corners(camera, image.shown);
                for (corner, place) in mesh.vertices.iter_mut().zip([first, second, fourth, third]) {
                    corner.pos = place;
                    let (u, v) = image.orientation.apply((corner.uv.x as u64, corner.uv.y as u64), 2, 2);
                    corner.uv = pos2(u as f32 * used.x, v as f32 * used.y);
                }
                painter.add(mesh);
            }
        } else if let Some((x, y)) =
            controller.hovered_cell().filter(|&(x, y)| surface.reach().contains(x, y))
            && matches!(controller.tool, Tool::Draw(_) | Tool::Flood)
            && camera.scale() >= 6.0 * f64::from(self.pixels_per_point)
        {
            for cell in places(Rect::new(x, y, 1, 1)) {
                self.frame(painter, camera, cell, Color32::TRANSPARENT, (1.0, colours.accent));
            }
        }
    }

    fn refresh_preview(&mut self, context: &Context, controller: &Controller) {
        let colouring = Colouring::of(&controller.status().rule, controller.settings.theme);
        self.preview = controller.floating().and_then(|(held, _)| {
            let colouring = colouring.filter(|_| !held.cells.is_tree());
            let kept =
                self.preview.take().filter(|it| Arc::ptr_eq(&it.held, held) && it.colouring == colouring);
            kept.or_else(|| Preview::new(context, held, colouring).ok())
        });
    }
}

/// Each place in view that shows the cells of `area`.
pub(super) fn images(camera: &Camera, surface: Surface, area: Rect) -> Vec<Piece> {
    let images: Vec<_> = surface.images(area, camera.view()).take(MOST_IMAGES + 1).collect();
    if images.len() > MOST_IMAGES {
        return vec![Piece { shown: area, source: area, orientation: Orientation::UNCHANGED }];
    }
    images
}
