//! What lies over the cells and cannot be touched: a script's labels, and the outcome of cells that are being moved.

use super::canvas::Canvas;
use super::style::Colours;
use crate::space::Rect;
use crate::viewer::controller::Controller;
use crate::viewer::session::Outcome;
use egui::{FontId, Mesh, Painter, vec2};

/// A label is shown from this many times nearer than the scale that it was made for, to as many times further.
const LABEL_RANGE: f64 = 4.0;
const MOST_COPIES: usize = 9;

pub(super) fn paint(painter: &Painter, canvas: &Canvas, controller: &Controller, colours: &Colours) {
    controller.outcome().into_iter().for_each(|outcome| ghost(painter, canvas, outcome, controller, colours));
    labels(painter, canvas, controller, colours);
}

fn ghost(painter: &Painter, canvas: &Canvas, outcome: &Outcome, controller: &Controller, colours: &Colours) {
    let camera = &controller.navigator.camera;
    let mut mesh = Mesh::default();
    for piece in controller.navigator.surface.pieces(camera.view()).take(MOST_COPIES) {
        for shown in outcome.cells.iter().filter_map(|&(x, y)| piece.inverse().within(Rect::new(x, y, 1, 1)))
        {
            let first = mesh.vertices.len() as u32;
            for corner in canvas.corners(camera, shown.source) {
                mesh.colored_vertex(corner, colours.strong.gamma_multiply(0.3));
            }
            mesh.add_triangle(first, first + 1, first + 2);
            mesh.add_triangle(first, first + 2, first + 3);
        }
    }
    painter.add(mesh);
}

fn labels(painter: &Painter, canvas: &Canvas, controller: &Controller, colours: &Colours) {
    let labels = &controller.status().labels;
    let Some(frame) = labels.frame else { return };
    let camera = &controller.navigator.camera;
    let [corner, _] = camera.corners(frame);
    for label in &labels.all {
        let nearness = camera.scale() / f64::from(canvas.pixels_per_point) / label.zoom;
        let pixel = [0, 1].map(|axis| corner[axis] + (label.position[axis] + 0.5) * camera.scale());
        let at = canvas.point(camera.slanted(pixel));
        if (LABEL_RANGE.recip()..=LABEL_RANGE).contains(&nearness) && canvas.rect.expand(200.0).contains(at) {
            let font = FontId::proportional((16.0 * nearness.sqrt().max(0.7) as f32).round());
            let text = painter.layout_no_wrap(label.text.clone(), font, colours.strong);
            let place = egui::Rect::from_center_size(at, text.size());
            painter.rect_filled(place.expand2(vec2(5.0, 2.0)), 4, colours.panel.gamma_multiply(0.85));
            painter.galley(place.min, text, colours.strong);
        }
    }
}
