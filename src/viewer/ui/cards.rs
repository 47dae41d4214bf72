//! What floats over the cells: progress, notices, and the controls of a floating paste.

use super::access;
use super::canvas::Canvas;
use super::form::key_hint;
use super::style::{Colours, is_phone, is_touch, target};
use super::wording::{count, sentence, shortened};
use crate::viewer::actions::Action;
use crate::viewer::controller::Controller;
use crate::viewer::gallery;
use crate::viewer::session::{Blend, Command, Severity, Turn};
use crate::viewer::worker::{NOTICEABLE, RunningCommand};
use egui::{Align, Align2, Area, Button, Context, Id, Label, Layout, RichText, Sense, Ui, Vec2, vec2};
use std::time::Duration;
use web_time::Instant;

pub(super) const INSET: f32 = 12.0;
/// In a smaller canvas the minimap and the plot would hide too many of the cells.
const LEAST_CANVAS: Vec2 = vec2(560.0, 340.0);
const OUTCOME_WIDTH: f32 = 500.0;
const MOST_NOTICES: usize = 4;

pub(super) fn has_room(canvas: &Canvas) -> bool {
    canvas.rect.width() >= LEAST_CANVAS.x && canvas.rect.height() >= LEAST_CANVAS.y
}

pub(super) fn area(name: &str, canvas: &Canvas, anchor: Align2) -> Area {
    Area::new(Id::unique(name))
        .pivot(anchor)
        .fixed_pos(anchor.pos_in_rect(&canvas.rect.shrink(INSET)))
        .fade_in(false)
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

    #[cfg(target_family = "wasm")]
    pub fn latest(&self) -> &str {
        self.showing.last().map_or("", |(_, text, _)| text)
    }

    pub fn show(
        &mut self,
        context: &Context,
        canvas: &Canvas,
        controller: &mut Controller,
        task: Option<RunningCommand>,
        colours: &Colours,
    ) {
        let now = Instant::now();
        self.showing.retain(|&(.., until)| until > now);
        let task = self.journey(controller).or(task);
        let waits = self
            .showing
            .iter()
            .map(|&(.., until)| until)
            .chain(task.as_ref().map(|task| task.started + NOTICEABLE));
        waits
            .filter(|&time| time > now)
            .min()
            .into_iter()
            .for_each(|time| context.request_repaint_after(time - now));
        let task = task.filter(|task| now - task.started >= NOTICEABLE);
        let floating_paste = controller.floating_paste.is_some();
        if task.is_none() && self.showing.is_empty() && !floating_paste && !controller.is_foreseeing() {
            return;
        }
        let width = (canvas.rect.width() - 4.0 * INSET).min(620.0);
        let mut top = 0.0;
        let mut card = |name: &str, contents: &mut dyn FnMut(&mut Ui)| {
            let position = canvas.rect.center_top() + vec2(0.0, INSET + top);
            let area = area(name, canvas, Align2::CENTER_TOP).fixed_pos(position);
            let response = area.sense(Sense::click()).show(context, |ui| {
                ui.set_max_width(width);
                colours.card().show(ui, contents);
            });
            top += response.response.rect.height() + 6.0;
            response.response.clicked()
        };
        if let Some(task) = task {
            card("task", &mut |ui| progress(ui, &task, controller, colours));
        }
        if floating_paste {
            card("paste", &mut |ui| paste(ui, controller, colours));
        }
        if controller.is_foreseeing() {
            card("outcome", &mut |ui| {
                // It holds still while its text changes.
                ui.set_width(width.min(OUTCOME_WIDTH));
                ui.vertical_centered(|ui| match controller.outcome() {
                    Some(outcome) => access::announce(&ui.label(&outcome.summary)),
                    None => _ = ui.weak("…"),
                });
            });
        }
        self.showing.retain(|(severity, text, _)| {
            let colour = match severity {
                Severity::Info => colours.text,
                Severity::Warning => colours.warning,
                Severity::Error => colours.error,
            };
            !card(text, &mut |ui| {
                access::announce(&ui.add(Label::new(RichText::new(text).color(colour)).wrap()))
            })
        });
    }

    fn journey(&mut self, controller: &Controller) -> Option<RunningCommand> {
        let status = controller.status();
        self.journey_began = status.journey.as_ref().map(|_| self.journey_began.unwrap_or_else(Instant::now));
        let journey = status.journey.as_ref()?;
        let done =
            status.generation.saturating_sub(journey.start) as f32 / (journey.end - journey.start) as f32;
        Some(RunningCommand { name: "Advancing".into(), started: self.journey_began?, progress: Some(done) })
    }
}

fn paste(ui: &mut Ui, controller: &mut Controller, colours: &Colours) {
    let Some((held, area)) = controller.floating().map(|(held, area)| (held.clone(), area)) else { return };
    let (x, y) = controller.status().surface.fold(area.x, area.y).unwrap_or((area.x, area.y));
    ui.spacing_mut().item_spacing = vec2(2.0, 4.0);
    ui.spacing_mut().button_padding = vec2(7.0, 2.0);
    ui.spacing_mut().interact_size.y = target(ui, 20.0);
    ui.horizontal_wrapped(|ui| {
        for (blend, name) in Blend::FOR_PASTING {
            let button = Button::selectable(controller.blend == blend, name).sense(Sense::CLICK);
            if ui.add(button).on_hover_text(Action::NextBlend.hint()).clicked() {
                controller.blend = blend;
            }
        }
        ui.add_space(10.0);
        let phase = if is_phone(ui) { "" } else { "Phase " };
        ui.colored_label(colours.strong, format!("At {x}, {y}   {phase}{:+}", held.phase));
    });
    if is_phone(ui) || is_touch(ui) {
        ui.horizontal_wrapped(|ui| {
            for (name, action) in [
                ("Rotate", Action::Turn(Turn::Clockwise)),
                ("Flip", Action::Turn(Turn::LeftRight)),
                ("Back", Action::StepBack),
                ("Step", Action::NextGeneration),
                ("Place", Action::RunOrStop),
                ("Cancel", Action::Cancel),
            ] {
                if ui.add(Button::new(name).sense(Sense::CLICK)).clicked() {
                    controller.perform(action);
                }
            }
        });
    } else {
        let keys = "Click or Enter places it. Arrows nudge, Space steps, X Y < > turn, Esc cancels.";
        ui.add(Label::new(RichText::new(keys).small().weak()).wrap());
    }
    if let Some(rule) = &held.foreign_rule {
        ui.horizontal_wrapped(|ui| {
            ui.colored_label(
                colours.warning,
                format!("It was made for {}.  ", shortened(&gallery::label(rule))),
            );
            if ui
                .add(Button::new("Switch to that rule").shortcut_text(key_hint(ui, "U")).sense(Sense::CLICK))
                .clicked()
            {
                controller.perform(Action::Rule);
            }
        });
    }
}

fn progress(ui: &mut Ui, task: &RunningCommand, controller: &mut Controller, colours: &Colours) {
    ui.allocate_ui_with_layout(vec2(0.0, 24.0), Layout::left_to_right(Align::Center), |ui| {
        let journey = controller.status().journey.as_ref().filter(|_| !is_phone(ui));
        let goal = journey.map(|journey| format!(" to {}", count(journey.end.into())));
        let width = if is_phone(ui) { 80.0 } else { 140.0 };
        ui.add(Label::new(format!("{}{}…", task.name, goal.unwrap_or_default())).extend());
        if let Some(done) = task.progress {
            ui.add(
                egui::ProgressBar::new(done).desired_width(width).desired_height(6.0).fill(colours.accent),
            );
            if ui.add(egui::Button::new("Cancel").wrap_mode(egui::TextWrapMode::Extend)).clicked() {
                controller.send(Command::Stop);
            }
        }
    });
}
