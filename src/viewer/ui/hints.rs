//! What tells a newcomer where they are: a card that is shown once, and how much lies out of view.

use super::canvas::Canvas;
use super::cards::{INSET, area, has_room};
use super::form::{button_size, hint};
use super::style::{Colours, is_touch};
use crate::catalog::ENTRIES;
use crate::space::Axis;
use crate::viewer::actions::Action;
use crate::viewer::controller::Controller;
use crate::viewer::session::{Command, ReplaceWorld};
use egui::{Align2, Button, Context, RichText, Ui};

const WIDTH: f32 = 430.0;

/// Returns whether it is still wanted.
pub(super) fn welcome(
    context: &Context,
    canvas: &Canvas,
    controller: &mut Controller,
    colours: &Colours,
) -> bool {
    controller.settings.welcomed = true;
    let mut is_done = controller.status().can_redo || controller.status().epoch > 0;
    let card = area("welcome", canvas, Align2::CENTER_CENTER).accessible_name("Welcome");
    card.show(context, |ui| {
        colours.card().corner_radius(12).inner_margin(16).show(ui, |ui| {
            ui.set_width(WIDTH.min(canvas.rect.width() - 2.0 * INSET - 34.0));
            let title = |ui: &mut Ui| ui.label(RichText::new("The Game of Life").heading().color(colours.strong));
            let close = |ui: &mut Ui| ui.add(Button::new("×").frame_when_inactive(false)).accessible_name("Close");
            is_done |= egui::Sides::new().show(ui, title, close).1.clicked();
            ui.label(
                "Each square is a cell. It is born beside three live neighbours, and survives with two or three. \
                 Everything else follows from that.",
            );
            ui.add_space(4.0);
            ui.horizontal_wrapped(|ui| {
                let mut offer = |name: &str| {
                    let is_taken = ui.add(Button::new(name).min_size(button_size(ui))).clicked();
                    is_done |= is_taken;
                    is_taken
                };
                if offer("Watch a glider gun") {
                    controller.send(Command::Leave(ReplaceWorld::Named("gosper-glider-gun".to_owned())));
                }
                if offer("Draw your own") {
                    controller.perform(Action::Empty);
                }
                if offer(&format!("See {} patterns", ENTRIES.len())) {
                    controller.perform(Action::Patterns);
                }
            });
            hint(ui, if is_touch(ui) { "Two fingers move and zoom." } else { "The wheel zooms, and / finds any command." });
        });
    });
    !is_done
}

/// For a crowded grid, of which a minimap would be one flat colour.
pub(super) fn share_in_view(
    context: &Context,
    canvas: &Canvas,
    controller: &mut Controller,
    colours: &Colours,
) {
    let Some(size) = controller.navigator.surface.size() else { return };
    let view = controller.navigator.camera.view();
    let [across, down] =
        Axis::BOTH.map(|axis| (view.side(axis) as f64 / size.area().side(axis) as f64).min(1.0));
    let percentage = 100.0 * across * down;
    if percentage > 50.0 || !controller.settings.minimap || !has_room(canvas) {
        return;
    }
    let decimals = (-percentage.log10().floor()).max(0.0) as usize;
    area("share in view", canvas, Align2::RIGHT_BOTTOM).show(context, |ui| {
        colours.card().show(ui, |ui| {
            ui.horizontal(|ui| {
                ui.add(
                    egui::Label::new(format!("{percentage:.decimals$}% of the world is in view")).extend(),
                );
                if ui.add(Button::new("Show all").wrap_mode(egui::TextWrapMode::Extend)).clicked() {
                    controller.steer().fit_grid();
                }
            });
        });
    });
}
