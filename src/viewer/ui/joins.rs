//! Lines and arrows for edges that join with a shift, a twist or a turn. Two edges with the same arrow are
//! joined, head to head. The straight seams of a torus or a tube need none, and the view pass draws them.

use super::canvas::Canvas;
use super::style::Colours;
use crate::render::Camera;
use crate::space::{Axis, Beyond, Rect, Seam, Surface};
use egui::{Painter, Pos2, Vec2, vec2};

/// Any more lines than this would hide the cells.
const MOST_SEAMS: usize = 600;
/// An edge that is long on the screen has an arrow about this many points apart.
const ARROW_SPACING: f64 = 700.0;
/// Points from the middle of an arrow to its tip. A grid under eight times this gets no arrows.
const ARROW_SIZE: f32 = 6.0;

pub(super) fn paint(
    painter: &Painter,
    canvas: &Canvas,
    camera: &Camera,
    surface: Surface,
    colours: &Colours,
) {
    if surface.beyond() != Beyond::Glued {
        return;
    }
    let seams: Vec<_> = surface.seams(camera.view()).take(MOST_SEAMS + 1).collect();
    if seams.len() > MOST_SEAMS {
        return;
    }
    let cell = camera.scale() / f64::from(canvas.pixels_per_point);
    let length = |axis: Axis| surface.area.side(axis) as f64 * cell;
    // Beyond this the view pass dims the cells.
    let bright = vec2(length(Axis::X) as f32, length(Axis::Y) as f32);
    let near = egui::Rect::from_center_size(canvas.rect.center(), bright).expand(2.0);
    let beside =
        |seam: &Seam, cells: Rect| far_side(canvas.place(camera, canvas.corner, cells), seam.outward());
    for seam in &seams {
        let line = beside(seam, seam.cells.shown);
        let line = [line.min, line.max];
        painter.line_segment(line, (1.0, colours.accent.gamma_multiply(0.22)));
        painter.with_clip_rect(near).line_segment(line, (1.0, colours.accent.gamma_multiply(0.5)));
    }
    if bright.min_elem() < 8.0 * ARROW_SIZE {
        return;
    }
    for seam in &seams {
        let count = ((length(seam.along) / ARROW_SPACING).ceil() as u64).next_power_of_two();
        for cells in arrow_places(surface, seam, count) {
            let at = beside(seam, cells).center();
            if near.contains(at) {
                arrow(painter, at, seam, colours);
            }
        }
    }
}

/// The cells in view that lie at the middle of each of `count` equal parts of the seam's edge.
fn arrow_places(surface: Surface, seam: &Seam, count: u64) -> impl Iterator<Item = Rect> {
    let across = move |area: Rect| if seam.along == Axis::X { area } else { area.transposed() };
    let grid = across(surface.area);
    let source = across(seam.cells.source);
    let part_of = |x: i64| x.abs_diff(grid.x) * count / grid.width;
    (part_of(source.x)..=part_of(source.right() - 1)).filter_map(move |part| {
        // One cell or two, as the middle falls in a cell or between two.
        let halves = ((2 * part + 1) * grid.width / count) as i64;
        let middle =
            Rect::between(grid.x + (halves - 1) / 2, source.y, grid.x + halves / 2 + 1, source.bottom());
        seam.cells.inverse().within(across(middle)).map(|piece| piece.source)
    })
}

/// The side of `rect` that lies in a direction.
fn far_side(rect: egui::Rect, direction: (i64, i64)) -> egui::Rect {
    match direction {
        (1, _) => rect.with_min_x(rect.right()),
        (-1, _) => rect.with_max_x(rect.left()),
        (_, 1) => rect.with_min_y(rect.bottom()),
        _ => rect.with_max_y(rect.top()),
    }
}

/// One head for the first join and two for the second, outlined so that they show against any cells.
fn arrow(painter: &Painter, at: Pos2, seam: &Seam, colours: &Colours) {
    let (dx, dy) = seam.forward();
    let forward = vec2(dx as f32, dy as f32) * ARROW_SIZE;
    let sideways: Vec2 = forward.rot90();
    let offsets: &[f32] = if seam.join == 0 { &[0.0] } else { &[-0.9, 0.9] };
    for (size, colour) in [(1.55, colours.background), (1.0, colours.accent)] {
        for offset in offsets {
            let corners = [forward * 1.2, sideways - forward * 0.6, -sideways - forward * 0.6];
            let corners = corners.map(|corner| at + forward * *offset + corner * size);
            painter.add(egui::Shape::convex_polygon(corners.to_vec(), colour, egui::Stroke::NONE));
        }
    }
}
