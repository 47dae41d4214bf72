//! The panels, overlays and dialogs. They only show the controller's state and call its methods.

mod bars;
mod canvas;
mod cards;
mod dialogs;
mod files;
mod form;
mod forms;
mod icons;
mod joins;
mod library;
mod new_world;
mod rules;
mod states;
mod style;
mod tiles;
mod wording;

pub(super) use dialogs::Dialog;
pub(super) use files::Purpose;

use super::controller::Controller;
use super::session::Severity;
use super::worker::Task;
use crate::gpu::Gpu;
use crate::render::{Camera, Theme};
use canvas::Canvas;
use cards::Notices;
use style::Colours;

/// egui spends a dialog's first frames measuring it, and would drop any typing sent to it then.
const FRAMES_TO_OPEN: u8 = 2;

pub(super) struct Interface {
    pub canvas: Canvas,
    /// The minimap's camera and the pixel of its corner, while it is showing.
    pub minimap: Option<(Camera, [u32; 2])>,
    /// The name of the adapter that the window draws with.
    adapter: String,
    styled_for: Option<Theme>,
    notices: Notices,
    dialog: Option<Dialog>,
    frames_to_open: u8,
}

impl Interface {
    pub fn new(gpu: &Gpu) -> Self {
        Self {
            canvas: Canvas::new(),
            minimap: None,
            adapter: gpu.name(),
            styled_for: None,
            notices: Notices::default(),
            dialog: None,
            frames_to_open: 0,
        }
    }

    pub fn notify(&mut self, severity: Severity, text: &str) {
        self.notices.add(severity, text);
    }

    pub fn open(&mut self, dialog: Dialog) {
        self.dialog = Some(dialog);
        self.frames_to_open = FRAMES_TO_OPEN;
    }

    pub fn has_dialog(&self) -> bool {
        self.dialog.is_some()
    }

    pub fn is_opening_dialog(&self) -> bool {
        self.frames_to_open > 0
    }

    pub fn show(&mut self, ui: &mut egui::Ui, controller: &mut Controller, task: Option<Task>) {
        let context = ui.ctx().clone();
        let theme = controller.look.theme;
        let colours = Colours::of(theme);
        if self.styled_for.replace(theme) != Some(theme) {
            style::apply(&context, &colours);
            ui.set_style(context.global_style());
        }
        bars::toolbar(ui, controller, &colours);
        bars::status(ui, controller, &self.adapter, &colours);
        self.canvas.lay_out(ui, controller);
        self.minimap = cards::minimap(&context, &self.canvas, controller, &colours);
        self.canvas.follow_pointer(&context, controller);
        for painter in self.canvas.painters(ui, self.minimap) {
            let navigator = &controller.navigator;
            joins::paint(&painter, &self.canvas, &navigator.camera, navigator.surface, &colours);
            self.canvas.paint(&painter, controller, &colours);
        }
        cards::plot(&context, &self.canvas, controller, &colours);
        self.notices.show(&context, &self.canvas, controller, task, &colours);

        let opening = self.is_opening_dialog();
        self.frames_to_open = self.frames_to_open.saturating_sub(1);
        self.dialog.take_if(|dialog| !dialog.show(&context, controller, &self.adapter, opening, &colours));
    }
}
