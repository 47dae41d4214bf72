//! The population plot, which draws no line across a jump, and the timeline under it.

use super::canvas::Canvas;
use super::cards::{area, has_room};
use super::style::Colours;
use super::wording::count;
use crate::viewer::controller::Controller;
use crate::viewer::session::Status;
use egui::{Align2, Context, RichText, Sense, Slider, Ui, Vec2, vec2};

const SIZE: Vec2 = vec2(216.0, 56.0);

/// A generation and its population.
type Point = (u64, u128);

pub(super) fn show(context: &Context, canvas: &Canvas, controller: &mut Controller, colours: &Colours) {
    let status = controller.status();
    let [start, end] = status.timeline;
    if !controller.settings.plot || !has_room(canvas) || status.populations.len() < 2 && start >= end {
        return;
    }
    area("plot", canvas, Align2::LEFT_BOTTOM).show(context, |ui| {
        colours.card().show(ui, |ui| {
            ui.set_width(SIZE.x);
            ui.spacing_mut().interact_size.y = 14.0;
            plot(ui, controller.status(), colours);
            timeline(ui, controller, colours);
        });
    });
}

fn plot(ui: &mut Ui, Status { populations: points, jumps, .. }: &Status, colours: &Colours) {
    let Some((&(first, _), &(last, _))) = points.first().zip(points.last()) else { return };
    let (least, most) =
        points.iter().fold((u128::MAX, 0), |(least, most), &(_, it)| (it.min(least), it.max(most)));
    let caption = ui.label(RichText::new("Population").small().weak()).rect;
    let (rect, response) = ui.allocate_exact_size(SIZE, Sense::hover());
    let place = |&(generation, population): &Point| {
        let x = (generation - first) as f32 / (last - first).max(1) as f32;
        let y = if most > least { (population - least) as f32 / (most - least) as f32 } else { 0.5 };
        rect.lerp_inside(vec2(x, 0.9 - 0.85 * y))
    };
    for stretch in stretches(points, jumps) {
        curve(ui, stretch.iter().map(place).collect(), rect.bottom(), colours.accent);
    }
    let nearest =
        |x: f32| points.iter().min_by(|a, b| (place(a).x - x).abs().total_cmp(&(place(b).x - x).abs()));
    let text = match response.hover_pos().and_then(|at| nearest(at.x)) {
        Some(&(generation, it)) => format!("{} at {}", count(it), count(generation.into())),
        None if least == most => format!("steady at {}", short(most)),
        None => format!("{} – {}", short(least), short(most)),
    };
    let end = caption.left_top() + vec2(SIZE.x, 0.0);
    ui.painter().text(end, Align2::RIGHT_TOP, text, egui::FontId::proportional(12.0), colours.text);
}

fn timeline(ui: &mut Ui, controller: &mut Controller, colours: &Colours) {
    let Status { timeline: [start, end], generation, journey, .. } = controller.status();
    let heading_for = controller.scrubbed_to.or(journey.as_ref().map(|journey| journey.end));
    let mut generation = heading_for.unwrap_or(*generation);
    ui.spacing_mut().slider_width = SIZE.x;
    ui.visuals_mut().selection.bg_fill = colours.accent;
    let range = if start < end { *start..=*end } else { *start..=start.saturating_add(1) };
    let slider = Slider::new(&mut generation, range).show_value(false).smart_aim(false);
    let slider = ui.add_enabled(start < end, slider.clamping(egui::SliderClamping::Edits));
    if slider.accessible_name("Timeline").on_hover_text("Drag to go back or on").changed() {
        controller.scrubbed_to = Some(generation);
    }
}

/// The runs of points that may be joined.
fn stretches<'a>(points: &'a [Point], jumps: &'a [u64]) -> impl Iterator<Item = &'a [Point]> {
    points.chunk_by(|earlier, later| !jumps.iter().any(|from| (earlier.0..later.0).contains(from)))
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
        let points = [0, 64, 128, 100_000, 100_001].map(|generation| (generation, 5));
        let lengths = |jumps| stretches(&points, jumps).map(<[Point]>::len).collect::<Vec<_>>();
        assert_eq!(lengths(&[]), [5]);
        assert_eq!(lengths(&[130]), [3, 2]);
    }
}
