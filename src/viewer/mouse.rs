//! Turns the window's pointer events into what the controller knows: pixels of the canvas, and two buttons.

use super::controller::{Button, Controller};
use super::ui::Canvas;
use egui::{Context, MouseWheelUnit, PointerButton, TouchPhase};
use std::time::Duration;
use web_time::Instant;

const DOUBLE_CLICK: Duration = Duration::from_millis(500);
/// A trackpad's travel, in points, for one doubling of the zoom.
const POINTS_TO_DOUBLE: f32 = 160.0;

#[derive(Default)]
pub(super) struct Mouse {
    /// The second half of a double click that closed a dialog is not meant for the cells under it.
    press_in_dialog: Option<(Instant, egui::Pos2)>,
}

impl Mouse {
    pub fn note_press_in_dialog(&mut self, at: egui::Pos2) {
        self.press_in_dialog = Some((Instant::now(), at));
    }

    pub fn handle(
        &self,
        event: &egui::Event,
        context: &Context,
        canvas: &Canvas,
        controller: &mut Controller,
    ) {
        let mut zoom = |doublings: f32| {
            if let Some(anchor) = controller.pointer.filter(|_| doublings != 0.0) {
                controller.zoom_by(doublings.into(), anchor);
            }
        };
        match *event {
            egui::Event::MouseWheel { unit: MouseWheelUnit::Point, delta, .. } => {
                zoom(delta.y / POINTS_TO_DOUBLE)
            }
            egui::Event::MouseWheel { delta, .. } => zoom(delta.y / 2.0),
            egui::Event::Zoom(factor) => zoom(factor.log2()),
            egui::Event::PointerMoved(at)
                if controller.is_dragging() || canvas.is_followed_at(context, at, controller) =>
            {
                controller.move_to(canvas.pixel(at));
            }
            egui::Event::PointerMoved(_) | egui::Event::PointerGone if !controller.is_dragging() => {
                controller.pointer = None;
            }
            egui::Event::PointerButton { pos, button, pressed, modifiers } => {
                let button = if button == PointerButton::Primary { Button::Left } else { Button::Other };
                let repeats = |(then, at): (Instant, egui::Pos2)| {
                    then.elapsed() < DOUBLE_CLICK && at.distance(pos) < 6.0
                };
                if !pressed {
                    controller.release(button);
                } else if canvas.is_under(context, pos) && !self.press_in_dialog.is_some_and(repeats) {
                    controller.press(button, canvas.pixel(pos), modifiers.shift);
                }
            }
            // A second finger, or one that the browser has taken to scroll with.
            egui::Event::Touch { phase: TouchPhase::Start | TouchPhase::Cancel, .. } => {
                controller.cancel_drag()
            }
            egui::Event::WindowFocused(false) => controller.let_go(),
            _ => {}
        }
    }
}
