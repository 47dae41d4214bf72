//! The room that the panels leave for the cells, and what is drawn over them: the selection, a paste
//! in hand, and the cell under the pointer.

use super::style::Colours;
use crate::cells::Drawable;
use crate::cells::grid::Grid;
use crate::render::Camera;
use crate::space::{Axis, Rect, Surface};
use crate::viewer::actions::Tool;
use crate::viewer::controller::Controller;
use crate::viewer::session::region;
use egui::{
    Color32, ColorImage, Context, CursorIcon, Pos2, StrokeKind, TextureHandle, TextureOptions, Ui, pos2, vec2,
};
use std::sync::Arc;

/// A larger paste is previewed by its densities.
const PREVIEW_SIDE: u64 = 2048;
/// Repeats of a torus on which to draw an overlay, each way.
const MOST_REPEATS: usize = 12;

pub(in crate::viewer) struct Canvas {
    /// In points.
    pub(super) rect: egui::Rect,
    /// In pixels.
    pub corner: [u32; 2],
    pub(super) pixels_per_point: f32,
    preview: Option<(Arc<Grid>, TextureHandle, [u64; 2])>,
}

impl Canvas {
    pub(super) fn new() -> Self {
        Self { rect: egui::Rect::NOTHING, corner: [0; 2], pixels_per_point: 1.0, preview: None }
    }

    /// Whether a point is on the cells, with no card or open menu in the way.
    pub fn is_under(&self, context: &Context, point: Pos2) -> bool {
        let covered = context.layer_id_at(point).is_some_and(|layer| layer.order != egui::Order::Background);
        self.rect.contains(point) && !covered && !context.any_popup_open()
    }

    /// The middle of the camera's pixel that a point is on.
    pub fn pixel(&self, point: Pos2) -> [f64; 2] {
        // Points are pixels divided in single precision, so a whole pixel can come back just short.
        [0, 1].map(|axis| {
            f64::from(point[axis] * self.pixels_per_point + 0.01).floor() + 0.5 - f64::from(self.corner[axis])
        })
    }

    pub(super) fn lay_out(&mut self, ui: &Ui, controller: &mut Controller) {
        self.rect = ui.available_rect_before_wrap();
        self.pixels_per_point = ui.pixels_per_point();
        let [corner, end] = [self.rect.min, self.rect.max].map(|point| self.whole_pixel(point));
        self.corner = corner;
        let navigator = &mut controller.navigator;
        navigator.camera =
            navigator.camera.resized([0, 1].map(|axis| end[axis].saturating_sub(corner[axis]).max(1)));
        navigator.pixels_per_point = self.pixels_per_point.into();
    }

    pub(super) fn whole_pixel(&self, point: Pos2) -> [u32; 2] {
        [point.x, point.y].map(|at| (at * self.pixels_per_point).round() as u32)
    }

    /// Where `area` is in the window, once for each repeat of a torus that the camera sees.
    pub(super) fn places(
        &self,
        camera: &Camera,
        corner: [u32; 2],
        surface: Surface,
        area: Rect,
    ) -> Vec<egui::Rect> {
        let view = camera.view();
        let shifts = |from: i64, to: i64, axis: Axis| match surface.side(axis) {
            Some(period) if surface.repeats(axis) => {
                let period = period as i64;
                (from.div_euclid(period) + 1..=to.div_euclid(period))
                    .take(MOST_REPEATS)
                    .map(|it| it * period)
                    .collect()
            }
            _ => vec![0],
        };
        let across = shifts(view.x - area.right(), view.right() - area.x, Axis::X);
        let down = shifts(view.y - area.bottom(), view.bottom() - area.y, Axis::Y);
        // Far enough off screen to be unseen, and near enough for single precision.
        let point = |pixel: [f64; 2]| {
            let [x, y] =
                [0, 1].map(|axis| (pixel[axis].clamp(-1e6, 1e6) - 0.5).ceil() as f32 + corner[axis] as f32);
            pos2(x, y) / self.pixels_per_point
        };
        let place = |dx, dy| camera.corners(area.moved(dx, dy)).map(point);
        let places = down.iter().flat_map(|&dy| across.iter().map(move |&dx| place(dx, dy)));
        places.map(|[min, max]| egui::Rect::from_min_max(min, max.max(min + vec2(1.0, 1.0)))).collect()
    }

    /// The minimap is drawn beneath all this, so its pixels are left alone.
    pub(super) fn paint(
        &mut self,
        ui: &Ui,
        controller: &Controller,
        minimap: Option<([u32; 2], [u32; 2])>,
        colours: &Colours,
    ) {
        self.refresh_preview(ui.ctx(), controller.in_hand.as_ref());
        let mut clips = vec![self.rect];
        if let Some((corner, size)) = minimap {
            let [corner, size] =
                [corner, size].map(|[x, y]| vec2(x as f32, y as f32) / self.pixels_per_point);
            let all = self.rect;
            let hole = egui::Rect::from_min_size(corner.to_pos2(), size);
            let beside = all.with_min_y(hole.top()).with_max_y(hole.bottom());
            let sides = [beside.with_max_x(hole.left()), beside.with_min_x(hole.right())];
            clips = [[all.with_max_y(hole.top()), all.with_min_y(hole.bottom())], sides].concat();
        }
        clips.into_iter().for_each(|clip| self.paint_overlays(&ui.painter_at(clip), controller, colours));
        if controller.pointer.is_some() {
            ui.ctx().set_cursor_icon(match controller.tool {
                _ if controller.is_panning() => CursorIcon::Grabbing,
                Tool::Move if controller.in_hand.is_none() => CursorIcon::Grab,
                Tool::Select => CursorIcon::Crosshair,
                _ => CursorIcon::Default,
            });
        }
    }

    fn paint_overlays(&self, painter: &egui::Painter, controller: &Controller, colours: &Colours) {
        let camera = &controller.navigator.camera;
        let surface = controller.navigator.surface;
        let places = |area| self.places(camera, self.corner, surface, area);
        for rect in controller.selection.into_iter().flat_map(places) {
            painter.rect(
                rect,
                0,
                colours.accent.gamma_multiply(0.16),
                (1.5, colours.accent),
                StrokeKind::Outside,
            );
        }
        if let (Some(area), Some((_, texture, [width, height]))) = (controller.landing(), &self.preview) {
            let colour = if region::check(surface, area).is_ok() { colours.accent } else { colours.error };
            let used = pos2(area.width as f32 / *width as f32, area.height as f32 / *height as f32);
            for rect in places(area) {
                painter.rect(
                    rect,
                    0,
                    colours.background.gamma_multiply(0.6),
                    (1.0, colour),
                    StrokeKind::Outside,
                );
                painter.image(texture.id(), rect, egui::Rect::from_min_max(Pos2::ZERO, used), colour);
            }
        } else if let Some((x, y)) =
            controller.hovered_cell().filter(|&(x, y)| surface.reach().contains(x, y))
            && controller.tool == Tool::Draw
            && camera.scale() >= 6.0 * f64::from(self.pixels_per_point)
        {
            for rect in places(Rect::new(x, y, 1, 1)) {
                painter.rect_stroke(rect, 0, (1.0, colours.accent), StrokeKind::Outside);
            }
        }
    }

    fn refresh_preview(&mut self, context: &Context, in_hand: Option<&Arc<Grid>>) {
        self.preview.take_if(|(shown, ..)| in_hand.is_none_or(|cells| !Arc::ptr_eq(shown, cells)));
        let Some(cells) = in_hand.filter(|_| self.preview.is_none()) else { return };
        let area = cells.area();
        let level = area.width.max(area.height).div_ceil(PREVIEW_SIDE).next_power_of_two().ilog2();
        let blocks = [area.width, area.height].map(|side| side.div_ceil(1 << level));
        let at_origin = Grid::clone(cells).moved_to(0, 0);
        self.preview =
            at_origin.densities(level, Rect::new(0, 0, blocks[0], blocks[1])).ok().map(|densities| {
                let pixels =
                    densities.iter().map(|density| Color32::from_white_alpha((density.cbrt() * 255.0) as u8));
                let image = ColorImage::new(blocks.map(|side| side as usize), pixels.collect());
                let options =
                    TextureOptions { minification: egui::TextureFilter::Linear, ..TextureOptions::NEAREST };
                (
                    cells.clone(),
                    context.load_texture("paste", image, options),
                    blocks.map(|side| side << level),
                )
            });
    }
}
