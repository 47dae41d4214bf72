//! What floats over the cells: the minimap, the population plot, progress and notices.

use super::canvas::{Canvas, images};
use super::style::Colours;
use super::wording::{count, sentence};
use crate::render::Camera;
use crate::space::{Axis, Rect};
use crate::viewer::controller::Controller;
use crate::viewer::session::{Command, Severity};
use crate::viewer::worker::Task;
use egui::{Align, Align2, Area, Context, Id, Layout, RichText, Sense, StrokeKind, Ui, Vec2, vec2};
use std::time::{Duration, Instant};

const INSET: f32 = 12.0;
const MINIMAP_SIDE: f32 = 152.0;
const PLOT_SIZE: Vec2 = vec2(216.0, 56.0);
/// In a smaller canvas the cards would hide too many of the cells.
const LEAST_CANVAS: Vec2 = vec2(560.0, 340.0);
/// Anything quicker than this shows no progress.
const NOTICEABLE: Duration = Duration::from_millis(350);
const MOST_NOTICES: usize = 4;

fn has_room(canvas: &Canvas) -> bool {
    canvas.rect.width() >= LEAST_CANVAS.x && canvas.rect.height() >= LEAST_CANVAS.y
}

fn area(name: &str, canvas: &Canvas, anchor: Align2) -> Area {
    Area::new(Id::unique(name))
        .pivot(anchor)
        .fixed_pos(anchor.pos_in_rect(&canvas.rect.shrink(INSET)))
        .fade_in(false)
}

/// Frames the minimap and handles its clicks. Returns its camera and corner, for the view pass to
/// draw, unless the main view already shows all that it would.
pub(super) fn minimap(
    context: &Context,
    canvas: &Canvas,
    controller: &mut Controller,
    colours: &Colours,
) -> Option<(Camera, [u32; 2])> {
    let surface = controller.navigator.surface;
    let main = controller.navigator.camera;
    let view = main.view();
    let whole = surface.size().map(|size| size.area()).or(controller.status().census.bounding_box)?;
    let is_endless = surface.size().is_none();
    let spans = |axis: Axis| match axis {
        _ if surface.goes_on(axis) => Some(view.side(axis)) >= surface.side(axis),
        Axis::X => view.x <= whole.x && whole.right() <= view.right(),
        Axis::Y => view.y <= whole.y && whole.bottom() <= view.bottom(),
    };
    if Axis::BOTH.into_iter().all(spans) || !controller.shows_minimap || !has_room(canvas) {
        return None;
    }
    let aspect = if is_endless { 1.0 } else { whole.width as f32 / whole.height as f32 };
    let size = vec2(aspect.clamp(0.25, 1.0), aspect.recip().clamp(0.25, 1.0)) * MINIMAP_SIDE;
    let end = canvas.rect.shrink(INSET).max;
    let rect = egui::Rect::from_min_max(end - size.round(), end);
    let [corner, end] = [rect.min, rect.max].map(|point| canvas.whole_pixel(point));
    let pixels = [end[0] - corner[0], end[1] - corner[1]];
    let mut camera = Camera::fitting(whole, pixels);
    if is_endless {
        // In half doublings, so that it holds still while the pattern's edges flicker.
        camera = Camera::centred(
            whole,
            (((camera.scale() * 0.95).log2() * 2.0).floor() / 2.0).exp2().min(4.0),
            pixels,
        );
    }

    Area::new(Id::unique("minimap")).fixed_pos(rect.min).constrain(false).fade_in(false).show(
        context,
        |ui| {
            let response = ui
                .allocate_rect(rect, Sense::click_and_drag())
                .on_hover_cursor(egui::CursorIcon::PointingHand);
            ui.painter().rect_stroke(rect, 2, (3.0, colours.panel), StrokeKind::Outside);
            ui.painter().rect_stroke(rect.expand(3.0), 4, (1.0, colours.line), StrokeKind::Outside);
            for image in images(&camera, surface, view) {
                let seen = canvas.place(&camera, corner, image.shown);
                let seen = egui::Rect::from_center_size(seen.center(), seen.size().max(vec2(4.0, 4.0)));
                ui.painter_at(rect).rect_stroke(seen, 0, (3.0, colours.background), StrokeKind::Outside);
                ui.painter_at(rect).rect_stroke(
                    seen.expand(0.75),
                    0,
                    (1.5, colours.strong),
                    StrokeKind::Outside,
                );
            }
            if let Some(point) = response.interact_pointer_pos() {
                let offset = (rect.clamp(point) - rect.min) * canvas.pixels_per_point;
                let (x, y) = camera.cell_at([offset.x.into(), offset.y.into()]);
                controller.steer().jump(main.approaching(Rect::new(x, y, 1, 1), 1.0));
                context.request_repaint();
            }
        },
    );
    Some((camera, corner))
}

pub(super) fn plot(context: &Context, canvas: &Canvas, controller: &Controller, colours: &Colours) {
    let points = &controller.status().populations;
    if points.len() < 2 || !controller.shows_plot || !has_room(canvas) {
        return;
    }
    let (least, most) =
        points.iter().fold((f64::MAX, 0.0), |(least, most), &[_, it]| (it.min(least), it.max(most)));
    area("plot", canvas, Align2::LEFT_BOTTOM).show(context, |ui| {
        colours.card().show(ui, |ui| {
            ui.set_width(PLOT_SIZE.x);
            ui.spacing_mut().interact_size.y = 14.0;
            let caption = ui.label(RichText::new("Population").small().weak()).rect;
            let (rect, response) = ui.allocate_exact_size(PLOT_SIZE, Sense::hover());
            let generations = points[0][0]..=points[points.len() - 1][0];
            let counts = least..=most.max(least + 1.0);
            let place = |&[generation, count]: &[f64; 2]| {
                let x = egui::emath::inverse_lerp(generations.clone(), generation).unwrap_or(0.0);
                let y = egui::emath::inverse_lerp(counts.clone(), count).unwrap_or(0.0);
                rect.lerp_inside(vec2(x as f32, 0.9 - 0.85 * y as f32))
            };
            curve(ui, points.iter().map(place).collect(), rect.bottom(), colours.accent);
            let pointed =
                response.hover_pos().and_then(|at| points.iter().find(|point| place(point).x >= at.x));
            let text = match pointed {
                Some(&[generation, it]) => format!("{} at {}", count(it as u128), count(generation as u128)),
                None => format!("{} – {}", short(least), short(most)),
            };
            let font = egui::FontId::proportional(12.0);
            let end = caption.left_top() + vec2(PLOT_SIZE.x, 0.0);
            ui.painter().text(end, Align2::RIGHT_TOP, text, font, colours.text);
        });
    });
}

/// A line, shaded down to `floor`.
fn curve(ui: &Ui, mut points: Vec<egui::Pos2>, floor: f32, colour: egui::Color32) {
    // Corners between points that all but coincide would be drawn as spikes.
    points.dedup_by(|next, last| next.distance(*last) < 0.75);
    let mut shade = egui::Mesh::default();
    for point in points.iter().flat_map(|&point| [point, egui::pos2(point.x, floor)]) {
        shade.colored_vertex(point, colour.gamma_multiply(0.12));
    }
    (2..shade.vertices.len() as u32).for_each(|last| shade.add_triangle(last - 2, last - 1, last));
    ui.painter().add(shade);
    ui.painter().line(points, (1.5, colour));
}

fn short(number: f64) -> String {
    if number < 1e9 { count(number as u128) } else { format!("{number:.3e}") }
}

#[derive(Default)]
pub(super) struct Notices {
    /// Each with the time at which it goes.
    showing: Vec<(Severity, String, Instant)>,
    journey_began: Option<Instant>,
}

impl Notices {
    pub fn add(&mut self, severity: Severity, text: &str) {
        let text = sentence(text);
        let seconds = if severity == Severity::Info { 3 } else { 10 };
        self.showing.retain(|(_, earlier, _)| *earlier != text);
        self.showing.push((severity, text, Instant::now() + Duration::from_secs(seconds)));
        self.showing.drain(..self.showing.len().saturating_sub(MOST_NOTICES));
    }

    pub fn show(
        &mut self,
        context: &Context,
        canvas: &Canvas,
        controller: &mut Controller,
        task: Option<Task>,
        colours: &Colours,
    ) {
        let now = Instant::now();
        self.showing.retain(|&(.., until)| until > now);
        let task = self.journey(controller).or(task);
        let waits =
            self.showing.iter().map(|&(.., until)| until).chain(task.map(|task| task.started + NOTICEABLE));
        waits
            .filter(|&time| time > now)
            .min()
            .into_iter()
            .for_each(|time| context.request_repaint_after(time - now));
        let task = task.filter(|task| now - task.started >= NOTICEABLE);
        let in_hand = controller.in_hand.is_some();
        if task.is_none() && self.showing.is_empty() && !in_hand {
            return;
        }
        let width = (canvas.rect.width() - 4.0 * INSET).min(620.0);
        let mut top = 0.0;
        let mut card = |name: &str, sense: bool, contents: &mut dyn FnMut(&mut Ui)| {
            let position = canvas.rect.center_top() + vec2(0.0, INSET + top);
            let area = area(name, canvas, Align2::CENTER_TOP).fixed_pos(position).interactable(sense);
            let response = area.sense(Sense::click()).show(context, |ui| {
                ui.set_max_width(width);
                colours.card().show(ui, contents);
            });
            top += response.response.rect.height() + 6.0;
            response.response.clicked()
        };
        if let Some(task) = task {
            card("task", true, &mut |ui| progress(ui, task, controller, colours));
        }
        if in_hand {
            card("paste", false, &mut |ui| {
                _ = ui.weak("Click to place.   < and > rotate, X and Y flip, Esc cancels.")
            });
        }
        self.showing.retain(|(severity, text, _)| {
            let colour = match severity {
                Severity::Info => colours.text,
                Severity::Warning => colours.warning,
                Severity::Error => colours.error,
            };
            !card(text, true, &mut |ui| {
                _ = ui.add(egui::Label::new(RichText::new(text).color(colour)).wrap())
            })
        });
    }

    fn journey(&mut self, controller: &Controller) -> Option<Task> {
        let status = controller.status();
        self.journey_began = status.journey.as_ref().map(|_| self.journey_began.unwrap_or_else(Instant::now));
        let journey = status.journey.as_ref()?;
        let done = (status.generation - journey.start) as f32 / (journey.end - journey.start) as f32;
        Some(Task { name: "Advancing", started: self.journey_began?, progress: Some(done) })
    }
}

fn progress(ui: &mut Ui, task: Task, controller: &mut Controller, colours: &Colours) {
    ui.allocate_ui_with_layout(vec2(0.0, 24.0), Layout::left_to_right(Align::Center), |ui| {
        let goal =
            controller.status().journey.as_ref().map(|journey| format!(" to {}", count(journey.end.into())));
        ui.add(egui::Label::new(format!("{}{}…", task.name, goal.unwrap_or_default())).extend());
        if let Some(done) = task.progress {
            ui.add(
                egui::ProgressBar::new(done).desired_width(140.0).desired_height(6.0).fill(colours.accent),
            );
            if ui.add(egui::Button::new("Cancel").wrap_mode(egui::TextWrapMode::Extend)).clicked() {
                controller.send(Command::Stop);
            }
        }
    });
}
