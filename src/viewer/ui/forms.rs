//! The dialogs that ask for a few values.

use super::form::{Form, hint, key_hint, row};
use super::list;
use super::style::target;
use crate::engine::EngineKind;
use crate::error::{Error, Result};
use crate::link::Speed;
use crate::platform::IS_BROWSER;
use crate::render::Theme;
use crate::render::theme::{hex, parse_colour};
use crate::space::Surface;
use crate::units::{parse_coordinate, parse_count, parse_density};
use crate::viewer::session::{Cell, Command, Editing, Mirrors, Status, can_run};
use egui::Ui;

pub(super) fn go_to(ui: &mut Ui, form: &mut Form, text: &mut String) {
    form.field(ui, "Generation", text, "", true);
    hint(ui, "Such as 5000, 1e6 or 2^20; +100 and -100 count from here.");
    form.submit(ui, "Go", generation(text, form.controller.status().generation).map(Command::GoTo));
}

pub(super) fn set_generation(ui: &mut Ui, form: &mut Form, text: &mut String) {
    form.field(ui, "Generation", text, "", true);
    hint(ui, "The cells stay as they are, and Reset will come back to them.");
    form.submit(ui, "Set", generation(text, form.controller.status().generation).map(Command::SetGeneration));
}

fn generation(text: &str, now: u64) -> Result<u64> {
    let text = text.trim();
    match text.split_at_checked(1) {
        Some(("+", count)) => parse_count(count).map(|count| now.saturating_add(count)),
        Some(("-", count)) => parse_count(count).map(|count| now.saturating_sub(count)),
        _ => parse_count(text),
    }
}

pub(super) fn speed(ui: &mut Ui, form: &mut Form, [step, rate]: &mut [String; 2]) {
    egui::Grid::new("speed").num_columns(2).spacing([16.0, 8.0]).show(ui, |ui| {
        row(ui, "Generations a step", |ui| {
            _ = form.field(ui, "Generations a step", step, "30 or 2^20", true)
        });
        row(ui, "Steps a second", |ui| _ = form.field(ui, "Steps a second", rate, "1 to 60", false));
    });
    hint(ui, "A step of a pattern's period holds it still. Each world has its own.");
    let speed =
        Speed::parse_step(step).and_then(|step| Ok(Speed::Paced { rate: Speed::parse_rate(rate)?, step }));
    form.submit(ui, "Set", speed.map(Command::SetSpeed));
}

pub(super) fn colours(ui: &mut Ui, form: &mut Form, texts: &mut [String; 2]) {
    egui::Grid::new("colours").num_columns(3).spacing([16.0, 8.0]).show(ui, |ui| {
        for (text, name) in texts.iter_mut().zip(["Background", "Cells"]) {
            row(ui, name, |ui| {
                let mut colour = parse_colour(text).unwrap_or_default();
                if ui
                    .color_edit_button_srgb(&mut colour)
                    .accessible_name(format!("Pick for {name}"))
                    .changed()
                {
                    *text = hex(colour);
                }
                form.field(ui, name, text, "ffcc00", name == "Background");
            });
        }
    });
    let theme =
        parse_colour(&texts[0]).and_then(|background| Theme::own(background, parse_colour(&texts[1])?));
    if let Some(theme) = form.confirmed(ui, "Use them", theme) {
        form.controller.settings.theme = theme;
        form.close();
    }
}

pub(super) fn go_to_cell(ui: &mut Ui, form: &mut Form, text: &mut String) {
    form.field(ui, "Cell", text, "x, y", true);
    hint(ui, "Such as 120, -45. The middle is 0, 0, and y grows downwards.");
    if let Some(cell) = form.confirmed(ui, "Go", cell(text, form.controller.status().surface)) {
        form.controller.go_to_cell(cell);
        form.close();
    }
}

/// Two numbers, as the status bar, a census or a program would write them.
fn cell(text: &str, surface: Surface) -> Result<Cell> {
    let text = text.replace('−', "-");
    let inner = text.trim().trim_start_matches(['(', '[']).trim_end_matches([')', ']']);
    let words: Vec<_> = inner.split([' ', '\t', ';', ',']).filter(|word| !word.is_empty()).collect();
    let [x, y] = words[..] else { return Err(Error::input("a cell is two numbers, such as 120, -45")) };
    let (x, y) = (parse_coordinate(x)?, parse_coordinate(y)?);
    if surface.area.contains(x, y) {
        return Ok((x, y));
    }
    let grid = surface.area;
    Err(Error::input(format_args!(
        "that is outside the {surface}, which runs from ({}, {}) to ({}, {})",
        grid.x,
        grid.y,
        grid.right() - 1,
        grid.bottom() - 1
    )))
}

pub(super) fn fill(ui: &mut Ui, form: &mut Form, density: &mut String, mirrors: &mut Mirrors) {
    let Some(area) = form.controller.selection else { return form.close() };
    let place = Mirrors::NAMED.iter().position(|(own, _)| own == mirrors);
    let place = list::stepped(place, list::take_steps(ui, 1, 3), Mirrors::NAMED.len());
    *mirrors = Mirrors::NAMED[place.unwrap_or(0)].0;
    ui.horizontal(|ui| {
        ui.weak("Density");
        form.field(ui, "Density", density, "50%", true);
    });
    ui.horizontal_wrapped(|ui| {
        ui.spacing_mut().item_spacing = egui::vec2(2.0, 2.0);
        Mirrors::NAMED.into_iter().for_each(|(own, name)| _ = ui.selectable_value(mirrors, own, name));
    });
    hint(ui, "Up and Down pick the symmetry. Later random fills keep it, and the density.");
    let density = mirrors.check(area).and_then(|()| parse_density(density));
    form.submit(ui, "Fill", density.map(|density| Editing::Fill(area, Some((density, *mirrors)))));
}

pub(super) fn engine(ui: &mut Ui, form: &mut Form) {
    let lacks_webgpu = form.controller.status().lacks_webgpu();
    let Status { chosen_engine: chosen, surface, rule, adapter, .. } = form.controller.status().clone();
    let adapter = if lacks_webgpu { "It needs WebGPU" } else { adapter.as_deref().unwrap_or_default() };
    let engines = [
        (EngineKind::Auto, egui::Key::A, "Whichever is fastest for this world"),
        (EngineKind::Gpu, egui::Key::G, adapter),
        (EngineKind::Cpu, egui::Key::C, if IS_BROWSER { "SIMD on one core" } else { "SIMD on every core" }),
        (EngineKind::HashLife, egui::Key::H, "For regular patterns on the unbounded plane"),
        (EngineKind::Reference, egui::Key::R, "One cell at a time: slow, and there to check the others"),
    ];
    for (kind, key, meaning) in engines {
        let usable = can_run(kind, surface, &rule) && !(kind == EngineKind::Gpu && lacks_webgpu);
        let name = egui::RichText::new(kind.to_string()).color(form.colours.strong);
        let button =
            egui::Button::new((name, egui::RichText::new(meaning).small().weak())).gap(12.0).truncate();
        let button = button
            .shortcut_text(key_hint(ui, key.name()))
            .selected(kind == chosen)
            .min_size([ui.available_width(), target(ui, 32.0)].into());
        if ui.add_enabled(usable, button).clicked() || usable && ui.input(|input| input.key_pressed(key)) {
            form.finish(Command::SetEngine(kind));
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_cell_is_read_as_people_write_it_and_refused_off_the_grid() {
        let torus = Surface::from_suffix("T4096,4096").unwrap();
        for text in ["1200, -45", " 1200 -45 ", "(1200,-45)", "[1200, −45]", "1.2e3;-45", "1200\t-45"] {
            assert_eq!(cell(text, torus).unwrap(), (1200, -45), "{text}");
        }
        for (text, complaint) in
            [("1,200,-45", "two numbers"), ("7", "two numbers"), ("2048, 0", "to (2047, 2047)")]
        {
            assert!(cell(text, torus).unwrap_err().to_string().contains(complaint), "{text}");
        }
    }
}
