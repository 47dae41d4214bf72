//! The dialogs that ask for a few values.

use super::form::Form;
use crate::engine::EngineKind;
use crate::rule::{Rule, RuleSpec};
use crate::units::parse_count;
use crate::viewer::session::{Command, can_run};
use egui::Ui;

const WELL_KNOWN_RULES: [&str; 10] =
    ["Life", "HighLife", "Day & Night", "Seeds", "Maze", "Diamoeba", "Morley", "2x2", "Replicator", "Anneal"];

pub(super) fn rule(ui: &mut Ui, form: &mut Form, text: &mut String) {
    form.field(ui, text, "B3/S23, B2-a/S12, B2/S34H, W110, MAP… or a name", true);
    let typed = text.parse::<RuleSpec>();
    ui.horizontal_wrapped(|ui| {
        ui.spacing_mut().item_spacing.x = 2.0;
        for (name, rule) in
            WELL_KNOWN_RULES.into_iter().filter_map(|name| Some((name, name.parse::<Rule>().ok()?)))
        {
            if ui.selectable_label(typed.as_ref().is_ok_and(|typed| typed.rule == rule), name).clicked() {
                *text = rule.to_string();
            }
        }
    });
    ui.small(
        egui::RichText::new(
            "The cells and the generation stay. To change the grid too, add it as in :K60*,40.",
        )
        .weak(),
    );
    form.submit(ui, "Change", typed.map(Command::SetRule));
}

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
    let chosen = form.controller.status().chosen_engine;
    let surface = form.controller.status().surface;
    let engines = [
        (EngineKind::Auto, egui::Key::A, "Whichever is fastest for this world"),
        (EngineKind::Gpu, egui::Key::G, adapter),
        (EngineKind::Cpu, egui::Key::C, "SIMD on every core"),
        (EngineKind::HashLife, egui::Key::H, "For regular patterns on the unbounded plane"),
        (EngineKind::Reference, egui::Key::R, "One cell at a time: slow, and there to check the others"),
    ];
    for (kind, key, meaning) in engines {
        let usable = can_run(kind, surface);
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

#[cfg(test)]
#[test]
fn every_rule_on_offer_is_known_by_its_name() {
    WELL_KNOWN_RULES.into_iter().for_each(|name| assert!(name.parse::<Rule>().is_ok(), "{name}"));
}
