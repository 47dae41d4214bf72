//! The dialogs that ask for a few values.

use super::form::Form;
use crate::engine::EngineKind;
use crate::units::parse_count;
use crate::viewer::session::{Command, Status, can_run};
use egui::Ui;

pub(super) fn go_to(ui: &mut Ui, form: &mut Form, text: &mut String) {
    form.field(ui, text, "", true);
    ui.small(egui::RichText::new("Such as 5000, 1e6 or 2^20; +100 and -100 count from here.").weak());
    let now = form.controller.status().generation;
    let text = text.trim();
    let target = match text.split_at_checked(1) {
        Some(("+", count)) => parse_count(count).map(|count| now.saturating_add(count)),
        Some(("-", count)) => parse_count(count).map(|count| now.saturating_sub(count)),
        _ => parse_count(text),
    };
    form.submit(ui, "Go", target.map(Command::GoTo));
}

pub(super) fn engine(ui: &mut Ui, form: &mut Form, adapter: &str) {
    let &Status { chosen_engine: chosen, surface, rule, .. } = form.controller.status();
    let engines = [
        (EngineKind::Auto, egui::Key::A, "Whichever is fastest for this world"),
        (EngineKind::Gpu, egui::Key::G, adapter),
        (EngineKind::Cpu, egui::Key::C, "SIMD on every core"),
        (EngineKind::HashLife, egui::Key::H, "For regular two-state patterns on the unbounded plane"),
        (EngineKind::Reference, egui::Key::R, "One cell at a time: slow, and there to check the others"),
    ];
    for (kind, key, meaning) in engines {
        let usable = can_run(kind, surface, rule);
        let name = egui::RichText::new(kind.to_string()).color(form.colours.strong);
        let button =
            egui::Button::new((name, egui::RichText::new(meaning).small().weak())).gap(12.0).truncate();
        let button = button
            .shortcut_text(key.name())
            .selected(kind == chosen)
            .min_size([ui.available_width(), 32.0].into());
        if ui.add_enabled(usable, button).clicked() || usable && ui.input(|input| input.key_pressed(key)) {
            form.finish(Command::SetEngine(kind));
        }
    }
}
