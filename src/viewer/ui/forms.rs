//! The dialogs that ask for a few values.

use super::form::Form;
use crate::engine::EngineKind;
use crate::error::Result;
use crate::rule::{Rule, RuleSpec};
use crate::space::Topology;
use crate::units::{parse_count, parse_density};
use crate::viewer::session::{Command, Departure, Status, can_run, fresh_seed, percentage};
use crate::world::World;
use egui::Ui;

const WELL_KNOWN_RULES: [&str; 10] =
    ["Life", "HighLife", "Day & Night", "Seeds", "Maze", "Diamoeba", "Morley", "2x2", "Replicator", "Anneal"];

pub(in crate::viewer) struct NewWorld {
    size: String,
    topology: Topology,
    rule: String,
    density: String,
    seed: String,
}

impl NewWorld {
    pub fn like(status: &Status) -> Self {
        Self {
            size: status.surface.size().map_or("1024x1024".to_owned(), |size| size.to_string()),
            topology: status.surface.topology(),
            rule: status.rule.to_string(),
            density: percentage(status.density),
            seed: fresh_seed().to_string(),
        }
    }

    pub(super) fn show(&mut self, ui: &mut Ui, form: &mut Form) {
        let row = |ui: &mut Ui, name: &str, contents: &mut dyn FnMut(&mut Ui)| {
            ui.weak(name);
            contents(ui);
            ui.end_row();
        };
        egui::Grid::new("new world").num_columns(2).spacing([16.0, 8.0]).show(ui, |ui| {
            let size = if self.topology == Topology::Unbounded { "Soup size" } else { "Size" };
            row(ui, size, &mut |ui| _ = form.field(ui, &mut self.size, "4096 or 1920x1080", true));
            row(ui, "Rule", &mut |ui| _ = form.field(ui, &mut self.rule, "B3/S23", false));
            row(ui, "Density", &mut |ui| _ = form.field(ui, &mut self.density, "empty", false));
            row(ui, "Seed", &mut |ui| _ = form.field(ui, &mut self.seed, "any whole number", false));
            row(ui, "Edges", &mut |ui| {
                ui.horizontal(|ui| {
                    for (topology, name, meaning) in [
                        (Topology::Torus, "Torus", "Opposite edges join"),
                        (Topology::Plane, "Plane", "Cells beyond the edges are dead"),
                        (Topology::Unbounded, "Unbounded", "There are no edges"),
                    ] {
                        ui.selectable_value(&mut self.topology, topology, name).on_hover_text(meaning);
                    }
                });
            });
        });
        ui.small(egui::RichText::new("A density of 0 gives an empty world to draw on.").weak());
        form.submit(ui, "Create", self.command());
    }

    fn command(&self) -> Result<Command> {
        let density = if self.density.trim().is_empty() { 0.0 } else { parse_density(&self.density)? };
        let world = World::builder()
            .size(self.size.parse()?)
            .topology(self.topology)
            .rule(self.rule.parse()?)
            .soup(density, parse_count(&self.seed).map_err(|error| error.at("the seed"))?);
        Ok(Command::Leave(Departure::New(Box::new(world))))
    }
}

pub(super) fn rule(ui: &mut Ui, form: &mut Form, text: &mut String) {
    form.field(ui, text, "B3/S23, 23/3 or a name", true);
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
    ui.small(egui::RichText::new("The cells and the generation stay as they are.").weak());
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
