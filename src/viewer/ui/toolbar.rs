//! The toolbar.

use super::icons::{self, Emphasis, Icon};
use super::style::{Colours, is_phone};
use super::{menus, states};
use crate::viewer::actions::{Action, Tool};
use crate::viewer::controller::Controller;
use crate::viewer::menu::OpenMenu;
use crate::viewer::session::Speed;
use egui::{Align, Frame, Layout, Margin, Panel, RichText, Slider, Ui, vec2};

/// Below these widths the toolbar takes two rows, and then drops what it can.
const ONE_ROW_WIDTH: f32 = 1140.0;
const ROOMY_WIDTH: f32 = 640.0;

pub(super) fn show(ui: &mut Ui, menu: &mut Option<OpenMenu>, controller: &mut Controller, colours: &Colours) {
    let picker = if controller.status().rule.states() > 2 { states::WIDTH } else { 0.0 };
    let width = ui.available_width() - picker;
    let mut bar = Toolbar { controller, colours, roomy: width >= ROOMY_WIDTH, cramped: is_phone(ui) };
    let frame = Frame::new().fill(colours.panel).inner_margin(Margin::symmetric(8, 6));
    Panel::top("toolbar").frame(frame).resizable(false).show(ui, |ui| {
        ui.spacing_mut().item_spacing = vec2(2.0, 4.0);
        ui.spacing_mut().interact_size.y = 28.0;
        egui::MenuBar::new().ui(ui, |ui| {
            menus::bar(ui, menu, bar.controller, colours);
            if width >= ONE_ROW_WIDTH {
                ui.add_space(16.0);
                bar.transport(ui);
            }
            ui.with_layout(Layout::right_to_left(Align::Center), |ui| {
                if !bar.cramped {
                    bar.aids(ui);
                }
                bar.tools(ui);
            });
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
    /// As on a phone: most buttons are only icons.
    cramped: bool,
}

impl Toolbar<'_> {
    fn transport(&mut self, ui: &mut Ui) {
        let (icon, label) =
            if self.controller.status().running { (icons::PAUSE, "Pause") } else { (icons::RUN, "Run") };
        self.button(ui, &icon, label, Action::RunOrStop);
        ui.add_space(4.0);
        self.button(ui, &icons::BACK, "", Action::StepBack);
        self.button(ui, &icons::STEP, if self.cramped { "" } else { "Step" }, Action::NextGeneration);
        self.button(ui, &icons::RESET, if self.cramped { "" } else { "Reset" }, Action::Reset);
        if self.cramped {
            self.button(ui, &icons::FIT, "", Action::Fit);
            self.button(ui, &icons::GLIDER, "", Action::Patterns);
        } else {
            self.button(ui, &icons::CLEAR, "Clear", Action::Clear);
        }
        ui.add_space(if self.roomy { 16.0 } else { 4.0 });

        let surface = self.controller.status().surface;
        let speed = self.controller.speed();
        let mut rung = speed.rung(surface);
        ui.spacing_mut().slider_width = match (self.roomy, self.cramped) {
            (true, _) => 140.0,
            (_, true) => ui.available_width().min(140.0),
            _ => 52.0,
        };
        ui.spacing_mut().interact_size.y = 16.0;
        let slider = ui.scope(|ui| {
            let visuals = ui.visuals_mut();
            visuals.selection.bg_fill = self.colours.accent;
            ui.add(Slider::new(&mut rung, 0..=Speed::top(surface)).show_value(false))
        });
        if slider.inner.on_hover_text("Speed (+ and -)").changed() {
            self.controller.ask_for_speed(Speed::at(rung, surface));
        }
        if !self.cramped {
            ui.add_space(6.0);
            ui.add(egui::Label::new(RichText::new(speed.to_string()).weak()).truncate());
        }
    }

    /// From the right.
    fn aids(&mut self, ui: &mut Ui) {
        ui.spacing_mut().button_padding.x = 10.0;
        if ui.button("?").on_hover_text(Action::Help.hint()).clicked() {
            self.controller.perform(Action::Help);
        }
        self.button(ui, &icons::GLIDER, if self.roomy { "Patterns" } else { "" }, Action::Patterns);
        self.button(ui, &icons::FIT, if self.roomy { "Fit" } else { "" }, Action::Fit);
        ui.add_space(12.0);
    }

    /// From the right.
    fn tools(&mut self, ui: &mut Ui) {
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
            self.controller.perform_on_world(action);
        }
    }
}
