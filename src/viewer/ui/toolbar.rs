//! The toolbar.

use super::icons::{self, Emphasis, Icon};
use super::style::{Colours, is_phone, is_touch, target};
use super::{access, menus, states};
use crate::link::Speed;
use crate::viewer::actions::{Action, Tool};
use crate::viewer::controller::Controller;
use crate::viewer::menu::OpenMenu;
use crate::viewer::session::Figure;
use egui::{Align, Frame, Layout, Margin, Panel, RichText, Role, Sense, Slider, Ui, vec2};

/// Below these widths the toolbar takes two rows, and then drops what it can.
const ONE_ROW_WIDTH: f32 = 1140.0;
const ROOMY_WIDTH: f32 = 640.0;
/// The buttons for lines, rectangles and fills are there only if so much is to spare.
const WIDTH_FOR_FIGURES: f32 = 96.0;
/// What wider buttons take, with Undo and Redo.
const WIDTH_FOR_FINGERS: f32 = 160.0;

pub(super) fn show(ui: &mut Ui, menu: &mut Option<OpenMenu>, controller: &mut Controller, colours: &Colours) {
    let mut bar = Toolbar::new(ui, controller, colours);
    bar.in_panel(ui, Panel::top("toolbar"), |ui, bar| {
        egui::MenuBar::new().ui(ui, |ui| {
            menus::bar(ui, menu, bar.controller, colours);
            if bar.has_one_row {
                ui.add_space(16.0);
                bar.transport(ui);
            }
            ui.with_layout(Layout::right_to_left(Align::Center), |ui| {
                bar.aids(ui);
                if !bar.cramped {
                    ui.add_space(12.0);
                    bar.tools(ui);
                }
            });
        });
        if !bar.has_one_row {
            ui.horizontal(|ui| {
                if !bar.cramped {
                    return bar.transport(ui);
                }
                bar.history(ui);
                ui.with_layout(Layout::right_to_left(Align::Center), |ui| bar.tools(ui));
            });
        }
    });
}

/// On a phone the buttons that run the world are where a thumb is.
pub(super) fn show_below(ui: &mut Ui, controller: &mut Controller, colours: &Colours) {
    let mut bar = Toolbar::new(ui, controller, colours);
    if bar.cramped {
        bar.in_panel(ui, Panel::bottom("transport"), |ui, bar| _ = ui.horizontal(|ui| bar.transport(ui)));
    }
}

struct Toolbar<'a> {
    controller: &'a mut Controller,
    colours: &'a Colours,
    has_one_row: bool,
    roomy: bool,
    has_figures: bool,
    /// As on a phone: most buttons are only icons.
    cramped: bool,
}

impl<'a> Toolbar<'a> {
    fn new(ui: &Ui, controller: &'a mut Controller, colours: &'a Colours) -> Self {
        let picker = if controller.status().rule.states() > 2 { states::WIDTH } else { 0.0 };
        let width = ui.available_width() - picker - if is_touch(ui) { WIDTH_FOR_FINGERS } else { 0.0 };
        // The picker comes and goes with History, which must not move the cells.
        let (has_one_row, roomy) = (width + picker >= ONE_ROW_WIDTH, width >= ROOMY_WIDTH);
        let has_figures = width >= if has_one_row { ONE_ROW_WIDTH } else { ROOMY_WIDTH } + WIDTH_FOR_FIGURES;
        Self { controller, colours, has_one_row, roomy, has_figures, cramped: is_phone(ui) }
    }

    fn in_panel(&mut self, ui: &mut Ui, panel: Panel, contents: impl FnOnce(&mut Ui, &mut Self)) {
        let margin = if is_touch(ui) { Margin::symmetric(6, 2) } else { Margin::symmetric(8, 6) };
        panel.frame(Frame::new().fill(self.colours.panel).inner_margin(margin)).resizable(false).show(
            ui,
            |ui| {
                ui.spacing_mut().item_spacing = vec2(2.0, if is_touch(ui) { 2.0 } else { 4.0 });
                ui.spacing_mut().interact_size.y = target(ui, 28.0);
                contents(ui, self);
            },
        );
    }

    fn history(&mut self, ui: &mut Ui) {
        for (icon, action) in [(icons::UNDO, Action::Undo), (icons::REDO, Action::Redo)] {
            ui.add_enabled_ui(self.controller.is_available(action), |ui| self.button(ui, &icon, "", action));
        }
    }

    fn transport(&mut self, ui: &mut Ui) {
        let (icon, label) =
            if self.controller.status().running { (icons::PAUSE, "Pause") } else { (icons::RUN, "Run") };
        self.button(ui, &icon, label, Action::RunOrStop);
        ui.add_space(4.0);
        self.button(ui, &icons::BACK, "", Action::StepBack);
        let has_names = self.roomy || !self.cramped && !is_touch(ui);
        let name = |name| if has_names { name } else { "" };
        self.button(ui, &icons::STEP, name("Step"), Action::NextGeneration);
        self.button(ui, &icons::RESET, name("Reset"), Action::Reset);
        if !self.cramped {
            self.button(ui, &icons::EMPTY, name("Empty"), Action::Empty);
            if is_touch(ui) {
                self.history(ui);
            }
        }
        ui.add_space(if self.roomy { 16.0 } else { 4.0 });

        let surface = self.controller.status().surface;
        let speed = self.controller.speed();
        let mut rung = speed.rung(surface);
        ui.spacing_mut().slider_width = match (self.roomy, self.cramped) {
            (true, _) if self.has_one_row && !self.has_figures => 104.0,
            (true, _) => 140.0,
            (_, true) => ui.available_width() - 4.0,
            _ if is_touch(ui) => 96.0,
            _ => 52.0,
        };
        ui.spacing_mut().interact_size.y = if is_touch(ui) { 32.0 } else { 16.0 };
        let slider = ui.scope(|ui| {
            let visuals = ui.visuals_mut();
            visuals.selection.bg_fill = self.colours.accent;
            ui.add(Slider::new(&mut rung, 0..=Speed::top(surface)).show_value(false))
        });
        if slider.inner.accessible_name("Speed").on_hover_text("Speed (+ and -)").changed() {
            self.controller.ask_for_speed(Speed::at(rung, surface));
        }
        if !self.cramped {
            ui.add_space(6.0);
            let label =
                egui::Label::new(RichText::new(speed.to_string()).weak()).truncate().sense(Sense::CLICK);
            let label = ui.add(label).on_hover_cursor(egui::CursorIcon::PointingHand);
            if label.on_hover_text(Action::Speed.hint()).clicked() {
                self.controller.perform(Action::Speed);
            }
        }
    }

    /// From the right.
    fn aids(&mut self, ui: &mut Ui) {
        if !self.cramped {
            self.button(ui, &icons::FIND, "", Action::Find);
        }
        self.button(ui, &icons::GLIDER, if self.roomy { "Patterns" } else { "" }, Action::Patterns);
        self.button(ui, &icons::FIT, if self.roomy { "Fit" } else { "" }, Action::Fit);
    }

    /// From the right.
    fn tools(&mut self, ui: &mut Ui) {
        let figures = [
            (icons::FLOOD, Tool::Flood),
            (icons::RECTANGLE, Tool::Draw(Figure::Rectangle)),
            (icons::LINE, Tool::Draw(Figure::Line)),
        ];
        let (has_figures, in_use) = (self.has_figures, self.controller.tool);
        let figures = figures.into_iter().filter(|&(_, tool)| has_figures || tool == in_use);
        let others = [(icons::MOVE, Tool::Move), (icons::SELECT, Tool::Select)];
        for (icon, tool) in
            others.into_iter().chain(figures).chain([(icons::DRAW, Tool::Draw(Figure::Freehand))])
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
        let button = icons::button(ui, icon, label, emphasis, self.colours);
        match action {
            Action::Use(_) => {
                access::name_choice(&button, Role::RadioButton, action.name(), emphasis == Emphasis::Chosen)
            }
            _ => access::name(&button, Role::Button, if label.is_empty() { action.name() } else { label }),
        }
        if button.on_hover_text(action.hint()).clicked() {
            self.controller.perform_on_world(action);
        }
    }
}
