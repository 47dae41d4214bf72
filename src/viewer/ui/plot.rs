//! The population plot. It joins two counts only where that hides no generation that could have been seen.

use super::canvas::Canvas;
use super::cards::{area, has_room};
use super::style::Colours;
use super::wording::count;
use crate::viewer::controller::Controller;
use egui::{Align2, Context, RichText, Sense, Ui, Vec2, vec2};

const SIZE: Vec2 = vec2(216.0, 56.0);
/// In points. A line across no more than this would look the same as the dots at its ends.
const WIDEST_JOIN: f64 = 2.0;

/// A generation and its population.
type Point = (u64, u128);

pub(super) fn show(context: &Context, canvas: &Canvas, controller: &Controller, colours: &Colours) {
    let points = &controller.status().populations;
    let &[(first, _), .., (last, _)] = &points[..] else { return };
    if !controller.settings.plot || !has_room(canvas) {
        return;
    }
    let (least, most) =
        points.iter().fold((u128::MAX, 0), |(least, most), &(_, it)| (it.min(least), it.max(most)));
    area("plot", canvas, Align2::LEFT_BOTTOM).show(context, |ui| {
        colours.card().show(ui, |ui| {
            ui.set_width(SIZE.x);
            ui.spacing_mut().interact_size.y = 14.0;
            let caption = ui.label(RichText::new("Population").small().weak()).rect;
            let (rect, response) = ui.allocate_exact_size(SIZE, Sense::hover());
            let place = |&(generation, population): &Point| {
                let x = (generation - first) as f32 / (last - first) as f32;
                let y = (population - least) as f32 / (most - least).max(1) as f32;
                rect.lerp_inside(vec2(x, 0.9 - 0.85 * y))
            };
            for stretch in stretches(points) {
                curve(ui, stretch.iter().map(place).collect(), rect.bottom(), colours.accent);
            }
            let nearest = |x: f32| {
                points.iter().min_by(|a, b| (place(a).x - x).abs().total_cmp(&(place(b).x - x).abs()))
            };
            let text = match response.hover_pos().and_then(|at| nearest(at.x)) {
                Some(&(generation, it)) => format!("{} at {}", count(it), count(generation.into())),
                None => format!("{} – {}", short(least), short(most)),
            };
            let font = egui::FontId::proportional(12.0);
            let end = caption.left_top() + vec2(SIZE.x, 0.0);
            ui.painter().text(end, Align2::RIGHT_TOP, text, font, colours.text);
        });
    });
}

/// The runs of points that may be joined.
fn stretches(points: &[Point]) -> impl Iterator<Item = &[Point]> {
    let span = points.first().zip(points.last()).map_or(0, |(first, last)| last.0 - first.0);
    let longest_gap = ((span as f64 * WIDEST_JOIN / f64::from(SIZE.x)) as u64).max(1);
    points.chunk_by(move |earlier, later| later.0 - earlier.0 <= longest_gap)
}

/// A line, shaded down to `floor`, or a dot.
fn curve(ui: &Ui, mut points: Vec<egui::Pos2>, floor: f32, colour: egui::Color32) {
    // Corners between points that all but coincide would be drawn as spikes.
    points.dedup_by(|next, last| next.distance(*last) < 0.75);
    if let [point] = points[..] {
        ui.painter().circle_filled(point, 1.5, colour);
        return;
    }
    let mut shade = egui::Mesh::default();
    for point in points.iter().flat_map(|&point| [point, egui::pos2(point.x, floor)]) {
        shade.colored_vertex(point, colour.gamma_multiply(0.12));
    }
    (2..shade.vertices.len() as u32).for_each(|last| shade.add_triangle(last - 2, last - 1, last));
    ui.painter().add(shade);
    ui.painter().line(points, (1.5, colour));
}

fn short(number: u128) -> String {
    if number < 1_000_000_000 { count(number) } else { format!("{:.3e}", number as f64) }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn no_line_crosses_a_jump() {
        let lengths = |generations: &[u64]| {
            let points: Vec<_> = generations.iter().map(|&generation| (generation, 5)).collect();
            stretches(&points).map(<[Point]>::len).collect::<Vec<_>>()
        };
        assert_eq!(lengths(&[0, 1, 2, 3]), [4]);
        assert_eq!(lengths(&[0, 1, 2, 100_000, 100_001]), [3, 2]);
        assert_eq!(lengths(&[0, 64, 128]), [1, 1, 1]);
    }
}
