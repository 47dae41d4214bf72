//! The toolbar with its menus, and the status bar.

use super::icons::{self, Emphasis, Icon};
use super::states;
use super::style::Colours;
use super::wording::{count, sentence, shortened};
use crate::engine::EngineKind;
use crate::render::Theme;
use crate::units::with_commas;
use crate::viewer::actions::{Action, MENUS, Tool};
use crate::viewer::controller::Controller;
use crate::viewer::session::Speed;
use egui::text::{LayoutJob, TextFormat};
use egui::{Align, Button, Color32, FontId, Frame, Layout, Margin, Panel, RichText, Sense, Slider, Ui, vec2};

/// Below these widths the toolbar takes two rows, and then drops what it can.
const ONE_ROW_WIDTH: f32 = 1140.0;
const ROOMY_WIDTH: f32 = 640.0;

pub(super) fn toolbar(ui: &mut Ui, controller: &mut Controller, colours: &Colours) {
    let picker = if controller.status().rule.states() > 2 { states::WIDTH } else { 0.0 };
    let width = ui.available_width() - picker;
    let mut bar = Toolbar { controller, colours, roomy: width >= ROOMY_WIDTH };
    let frame = Frame::new().fill(colours.panel).inner_margin(Margin::symmetric(8, 6));
    Panel::top("toolbar").frame(frame).resizable(false).show(ui, |ui| {
        ui.spacing_mut().item_spacing = vec2(2.0, 4.0);
        ui.spacing_mut().interact_size.y = 28.0;
        egui::MenuBar::new().ui(ui, |ui| {
            bar.menus(ui);
            if width >= ONE_ROW_WIDTH {
                ui.add_space(16.0);
                bar.transport(ui);
            }
            ui.with_layout(Layout::right_to_left(Align::Center), |ui| bar.tools(ui));
        });
        if width < ONE_ROW_WIDTH {
            ui.horizontal(|ui| bar.transport(ui));
        }
    });
}

struct Toolbar<'a> {
    controller: &'a mut Controller,
    colours: &'a Colours,
    roomy: bool,
}

impl Toolbar<'_> {
    fn menus(&mut self, ui: &mut Ui) {
        ui.spacing_mut().button_padding.x = 8.0;
        for (name, groups) in MENUS {
            ui.menu_button(name, |ui| {
                ui.set_min_width(230.0);
                ui.spacing_mut().item_spacing.y = 1.0;
                ui.spacing_mut().button_padding.x = 8.0;
                let room = ui.ctx().content_rect().height() - 64.0;
                egui::ScrollArea::vertical().max_height(room).min_scrolled_height(room).show(ui, |ui| {
                    for (index, group) in groups.iter().enumerate() {
                        if index > 0 {
                            ui.separator();
                        }
                        group.iter().for_each(|(action, name, keys)| {
                            self.entry(ui, *action, name, keys[0].to_string())
                        });
                    }
                });
            });
        }
    }

    fn entry(&mut self, ui: &mut Ui, action: Action, name: &str, key: String) {
        let controller = &mut *self.controller;
        let entry = Button::new(name).shortcut_text(key).selected(controller.is_on(action));
        if ui.add_enabled(controller.is_available(action), entry).clicked() {
            controller.perform(action);
        }
        if action == Action::NextTheme {
            ui.menu_button("Theme", |ui| {
                for theme in Theme::ALL {
                    let name = sentence(theme.name());
                    ui.selectable_value(&mut controller.look.theme, theme, name);
                }
            });
        }
    }

    fn transport(&mut self, ui: &mut Ui) {
        let (icon, label) =
            if self.controller.status().running { (icons::PAUSE, "Pause") } else { (icons::RUN, "Run") };
        self.button(ui, &icon, label, Action::RunOrStop);
        ui.add_space(4.0);
        self.button(ui, &icons::BACK, "", Action::StepBack);
        self.button(ui, &icons::STEP, "Step", Action::NextGeneration);
        self.button(ui, &icons::RESET, "Reset", Action::Reset);
        self.button(ui, &icons::CLEAR, "Clear", Action::Clear);
        ui.add_space(if self.roomy { 16.0 } else { 4.0 });

        let surface = self.controller.status().surface;
        let speed = self.controller.speed();
        let mut rung = speed.rung(surface);
        ui.spacing_mut().slider_width = if self.roomy { 140.0 } else { 52.0 };
        ui.spacing_mut().interact_size.y = 16.0;
        let slider = ui.scope(|ui| {
            let visuals = ui.visuals_mut();
            visuals.selection.bg_fill = self.colours.accent;
            ui.add(Slider::new(&mut rung, 0..=Speed::top(surface)).show_value(false))
        });
        if slider.inner.on_hover_text("Speed (+ and -)").changed() {
            self.controller.ask_for_speed(Speed::at(rung, surface));
        }
        ui.add_space(6.0);
        ui.add(egui::Label::new(RichText::new(speed.to_string()).weak()).truncate());
    }

    /// From the right.
    fn tools(&mut self, ui: &mut Ui) {
        ui.spacing_mut().button_padding.x = 10.0;
        if ui.button("?").on_hover_text(Action::Help.hint()).clicked() {
            self.controller.perform(Action::Help);
        }
        self.button(ui, &icons::GLIDER, if self.roomy { "Patterns" } else { "" }, Action::Patterns);
        self.button(ui, &icons::FIT, if self.roomy { "Fit" } else { "" }, Action::Fit);
        ui.add_space(12.0);
        for (icon, tool) in
            [(icons::MOVE, Tool::Move), (icons::SELECT, Tool::Select), (icons::DRAW, Tool::Draw)]
        {
            self.button(ui, &icon, "", Action::Use(tool));
        }
        states::picker(ui, self.controller, self.colours);
    }

    fn button(&mut self, ui: &mut Ui, icon: &Icon, label: &str, action: Action) {
        let emphasis = match action {
            Action::RunOrStop => Emphasis::Primary,
            _ if self.controller.is_on(action) => Emphasis::Chosen,
            _ => Emphasis::Plain,
        };
        if icons::button(ui, icon, label, emphasis, self.colours).on_hover_text(action.hint()).clicked() {
            self.controller.perform(action);
        }
    }
}

/// The places in the status bar, from left to right. Those from `Name` on keep to the right.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
enum Slot {
    Generation,
    Population,
    Rate,
    Pointer,
    State,
    Scale,
    Name,
    Rule,
    Grid,
    Engine,
    OtherEngine,
}

impl Slot {
    fn caption(self) -> &'static str {
        match self {
            Self::Generation => "Generation",
            Self::Population => "Population",
            Self::Pointer => "Cell",
            Self::State => "State",
            Self::Scale => "Scale",
            _ => "",
        }
    }

    /// Room kept for it, so that its neighbours hold still as it changes.
    fn least_width(self) -> f32 {
        match self {
            Self::Generation => 130.0,
            Self::Population => 140.0,
            Self::Pointer => 104.0,
            Self::State => 136.0,
            Self::Rate | Self::Scale => 76.0,
            _ => 0.0,
        }
    }

    fn colour(self, colours: &Colours) -> Color32 {
        match self {
            Self::Generation | Self::Population => colours.strong,
            Self::Name => colours.faint,
            Self::OtherEngine => colours.accent,
            _ => colours.text,
        }
    }

    /// What a click on it does.
    fn action(self) -> Option<Action> {
        match self {
            Self::Generation => Some(Action::GoTo),
            Self::Rule => Some(Action::Rule),
            Self::Grid => Some(Action::New),
            Self::Engine => Some(Action::Engine),
            Self::OtherEngine => Some(Action::OtherEngine),
            _ => None,
        }
    }
}

pub(super) fn status(ui: &mut Ui, controller: &mut Controller, adapter: &str, colours: &Colours) {
    let status = controller.status();
    let cell = controller.hovered_cell().and_then(|(x, y)| status.surface.fold(x, y));
    let pointer = match (cell, controller.selection) {
        (Some((x, y)), Some(area)) => format!("{x}, {y}  ({} × {})", area.width, area.height),
        (Some((x, y)), None) => format!("{x}, {y}"),
        (None, _) => "–".to_owned(),
    };
    let adapter_name = adapter.split(" (").next().unwrap_or_default();
    let engine = match status.engine {
        EngineKind::Gpu => format!("gpu on {adapter_name}"),
        engine => engine.to_string(),
    };
    let motion = if status.running { "running" } else { "paused" };
    // In order of importance.
    let mut values = vec![
        (Slot::Generation, count(status.generation.into())),
        (Slot::Population, count(status.census.population)),
        (Slot::Rule, shortened(&status.rule.to_string())),
        (Slot::Grid, status.surface.to_string().replacen('x', " × ", 1)),
        (Slot::Rate, status.rate.map_or(motion.to_owned(), rate)),
        (Slot::Pointer, pointer),
    ];
    if status.rule.states() > 2 {
        let state = controller.hovered_state().map(|it| format!("{it}, {}", status.rule.meaning_of(it)));
        values.insert(3, (Slot::State, state.unwrap_or("–".to_owned())));
    }
    values.push((Slot::Engine, engine));
    values.extend(status.other_engine().map(|other| (Slot::OtherEngine, format!("switch to {other}"))));
    values.push((Slot::Scale, scale(controller.navigator.camera.scale())));
    values.push((Slot::Name, status.name.clone()));

    let frame = Frame::new().fill(colours.panel).inner_margin(Margin::symmetric(12, 0));
    let clicked = Panel::bottom("status")
        .frame(frame)
        .resizable(false)
        .exact_size(28.0)
        .show(ui, |ui| lay_out(ui, values, colours));
    clicked.inner.into_iter().for_each(|action| controller.perform(action));
}

/// Shows as many values as fit, and returns the action of one that was clicked.
fn lay_out(ui: &mut Ui, values: Vec<(Slot, String)>, colours: &Colours) -> Option<Action> {
    const GAP: f32 = 18.0;
    let bar = ui.max_rect();
    let mut room = bar.width() + GAP;
    let mut shown = Vec::new();
    for (slot, value) in values {
        let mut text = LayoutJob::default();
        let font = FontId::proportional(13.0);
        let after_caption = if slot.caption().is_empty() { 0.0 } else { 6.0 };
        text.append(slot.caption(), 0.0, TextFormat::simple(font.clone(), colours.faint));
        text.append(&value, after_caption, TextFormat::simple(font, slot.colour(colours)));
        let text = ui.painter().layout_job(text);
        let width = text.size().x.max(slot.least_width()).ceil();
        if width + GAP <= room {
            room -= width + GAP;
            shown.push((slot, text, width));
        }
    }
    shown.sort_by_key(|&(slot, ..)| slot);
    let mut left = bar.left();
    let mut clicked = None;
    for (slot, text, width) in shown {
        if slot >= Slot::Name {
            left += std::mem::take(&mut room);
        }
        let rect =
            egui::Rect::from_min_size(egui::pos2(left, bar.center().y - text.size().y / 2.0), text.size());
        if let Some(action) = slot.action() {
            let response = ui.interact(rect.expand(4.0), ui.scope_id().with(slot), Sense::click());
            let response =
                response.on_hover_cursor(egui::CursorIcon::PointingHand).on_hover_text(action.hint());
            clicked = clicked.or(response.clicked().then_some(action));
        }
        ui.painter().galley(rect.min, text, colours.text);
        left += width + GAP;
    }
    clicked
}

fn rate(generations: f64) -> String {
    match generations {
        ..9.95 => format!("{generations:.1} gen/s"),
        ..1e6 => format!("{} gen/s", with_commas(generations.round() as u64)),
        _ => format!("{generations:.1e} gen/s"),
    }
}

/// Cells to pixels, as Golly writes it.
fn scale(pixels: f64) -> String {
    let round = |ratio: f64| if ratio < 10.0 { (ratio * 10.0).round() / 10.0 } else { ratio.round() };
    match pixels {
        1.0.. => format!("1:{}", round(pixels)),
        0.0001.. => format!("{}:1", round(pixels.recip())),
        _ => format!("2^{}:1", round(-pixels.log2())),
    }
}
