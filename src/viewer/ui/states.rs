//! The picker for the state that the pen draws.

use super::access;
use super::style::{Colours, FINGER, colour, is_touch, target};
use super::wording::sentence;
use crate::render::Colouring;
use crate::viewer::actions::{Action, Tool};
use crate::viewer::controller::Controller;
use crate::viewer::session::Figure;
use egui::{Align2, Color32, FontId, Popup, Rect, Role, ScrollArea, Sense, StrokeKind, Ui, Vec2, vec2};

/// The room that it takes in the toolbar.
pub(super) const WIDTH: f32 = 40.0;
const SWATCH: Vec2 = vec2(28.0, 22.0);
const GAP: f32 = 4.0;

/// Shows nothing for a rule with two states.
pub(super) fn picker(ui: &mut Ui, controller: &mut Controller, colours: &Colours) {
    let rule = controller.status().rule.clone();
    let Some(colouring) = Colouring::of(&rule, controller.settings.theme) else { return };
    let fills = colouring.colours().map(colour);
    let chosen = controller.pen_state();
    let (rect, button) = ui.allocate_exact_size(vec2(WIDTH, target(ui, 28.0)), Sense::click());
    swatch(ui, Rect::from_center_size(rect.center(), SWATCH), chosen, &fills, colours);
    access::name(&button, Role::Button, &format!("The state to draw: {chosen}"));
    let button = button.on_hover_text("The state to draw (, and .)");

    Popup::menu(&button).show(|ui| {
        let states: Vec<u8> = (0..rule.states()).map(|state| state as u8).collect();
        let size = if is_touch(ui) { Vec2::splat(FINGER) } else { SWATCH };
        let room = ui.ctx().content_rect().size() - vec2(40.0, 160.0);
        let columns = if states.len() > 64 { 16 } else { 7 }.min((room.x / (size.x + GAP)) as usize).max(1);
        ui.set_width(columns as f32 * (size.x + GAP) - GAP);
        ui.spacing_mut().item_spacing = Vec2::splat(GAP);
        ui.spacing_mut().interact_size.y = size.y;
        let mut described = chosen;
        ScrollArea::vertical().max_height(room.y).min_scrolled_height(room.y).show(ui, |ui| {
            for row in states.chunks(columns) {
                let (line, _) = ui.allocate_exact_size(vec2(ui.available_width(), size.y), Sense::hover());
                for (column, &state) in row.iter().enumerate() {
                    let rect =
                        Rect::from_min_size(line.min + vec2(column as f32 * (size.x + GAP), 0.0), size);
                    let response = ui.interact(rect, ui.scope_id().with(state), Sense::click());
                    swatch(ui, rect, state, &fills, colours);
                    access::name_choice(
                        &response,
                        Role::RadioButton,
                        &format!("State {state}"),
                        state == chosen,
                    );
                    if state == chosen || response.hovered() {
                        ui.painter().rect_stroke(rect, 4, (2.0, colours.accent), StrokeKind::Outside);
                    }
                    if response.hovered() {
                        described = state;
                    }
                    if response.clicked() {
                        controller.set_pen_state(state);
                        if matches!(controller.tool, Tool::Select | Tool::Move) {
                            controller.perform(Action::Use(Tool::Draw(Figure::Freehand)));
                        }
                    }
                }
            }
        });
        ui.weak(sentence(&format!("state {described}: {}", rule.meaning_of(described))));
    });
}

fn swatch(ui: &Ui, rect: Rect, state: u8, fills: &[Color32; 256], colours: &Colours) {
    let fill = fills[usize::from(state)];
    let ink = if fill.intensity() > 0.5 { Color32::BLACK } else { Color32::WHITE };
    ui.painter().rect(rect, 4, fill, (1.0, colours.line), StrokeKind::Inside);
    ui.painter().text(rect.center(), Align2::CENTER_CENTER, state, FontId::proportional(12.0), ink);
}
