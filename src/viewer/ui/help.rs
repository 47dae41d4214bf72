//! The list of keys.

use super::form::Form;
use super::list;
use crate::viewer::actions::{Chord, SECTIONS};
use egui::{Key, Ui, vec2};

const COLUMN_WIDTH: f32 = 250.0;
const MOST_COLUMNS: usize = 4;
const ROW_HEIGHT: f32 = 16.0;

/// What the mouse does, to go with the keys.
const GESTURES: [(&str, &str); 6] = [
    ("Toggle a cell", "Click"),
    ("Paint or erase", "Drag"),
    ("Select, or resize", "Shift+drag"),
    ("Move selected cells", "S, then drag"),
    ("Pan", "Right or middle drag"),
    ("Zoom", "Wheel"),
];

pub(super) fn show(ui: &mut Ui, form: &mut Form) {
    ui.scroll_with_delta(vec2(0.0, -list::take_steps(ui, 3, 16) as f32 * ROW_HEIGHT));
    let keys = SECTIONS.map(|(section, groups)| {
        let bindings = groups.iter().copied().flatten().filter(|(action, ..)| action.is_offered());
        let rows = bindings.filter_map(|(_, name, keys)| {
            Some((name.trim_end_matches('…'), Chord::main_of(keys)?.to_string()))
        });
        (section, rows.collect::<Vec<_>>())
    });
    let mouse = ("Mouse", GESTURES.map(|(name, gesture)| (name, gesture.to_owned())).to_vec());
    let count = ((ui.available_width() / COLUMN_WIDTH) as usize).clamp(1, MOST_COLUMNS);
    ui.spacing_mut().item_spacing = vec2(28.0, 2.0);
    ui.spacing_mut().interact_size.y = ROW_HEIGHT;
    ui.set_width(ui.available_width() - 6.0);
    ui.columns(count, |columns| {
        for (title, rows) in keys.into_iter().chain([mouse]) {
            let shortest =
                columns.iter_mut().min_by(|a, b| a.min_rect().height().total_cmp(&b.min_rect().height()));
            let Some(ui) = shortest else { return };
            ui.add_space(8.0);
            ui.colored_label(form.colours.accent, title);
            for (name, key) in rows {
                egui::Sides::new().spacing(4.0).show(
                    ui,
                    |ui| ui.weak(name),
                    |ui| ui.colored_label(form.colours.strong, key),
                );
            }
        }
    });
    if ui.input(|input| input.key_pressed(Key::Enter) || input.key_pressed(Key::Questionmark)) {
        form.close();
    }
}
