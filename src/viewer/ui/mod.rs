//! The panels, overlays and dialogs. They only show the controller's state and call its methods.

mod access;
mod canvas;
mod cards;
mod commands;
mod credit;
mod dialogs;
#[cfg(target_family = "wasm")]
mod download;
#[cfg(not(target_family = "wasm"))]
mod files;
mod form;
mod forms;
mod help;
mod hints;
mod icons;
mod joins;
mod library;
mod list;
#[cfg(not(target_family = "wasm"))]
mod listing;
mod menus;
mod minimap;
mod moving_picture;
mod new_world;
mod overlays;
mod panel;
mod plot;
#[cfg(not(target_family = "wasm"))]
mod previews;
mod purpose;
mod recover;
mod rules;
mod states;
mod status_bar;
mod style;
mod tabs;
#[cfg(test)]
mod tests;
mod tiles;
mod toolbar;
mod transitions;
mod wording;

pub(super) use canvas::Canvas;
pub(super) use dialogs::Dialog;
pub(super) use purpose::Purpose;

use super::actions::Action;
use super::controller::Controller;
use super::menu::OpenMenu;
use super::session::{Event, Severity};
use super::worker::RunningCommand;
use crate::render::{Camera, Theme};
use cards::Notices;
use credit::CreditForm;
use dialogs::Setting;
use form::Ending;
use panel::Panel;
use style::Colours;

/// egui spends a dialog's first frames measuring it, and would drop any typing sent to it then.
const FRAMES_TO_OPEN: u8 = 2;

pub(super) struct Interface {
    pub canvas: Canvas,
    /// The minimap's camera and the pixel of its corner, while it is showing.
    pub minimap: Option<(Camera, [u32; 2])>,
    pub menu: Option<OpenMenu>,
    /// Only the cells are shown.
    pub is_embedded: bool,
    /// The card for newcomers is showing.
    pub welcomes: bool,
    /// It is worked with fingers.
    pub is_touch: bool,
    /// Where the dialog's text fields are.
    pub fields: Vec<egui::Rect>,
    styled_for: Option<(Theme, bool)>,
    notices: Notices,
    panel: Panel,
    dialog: Option<Dialog>,
    /// The last dialog that sent a command, until that has been accepted.
    submitted: Option<Dialog>,
    refusal: Option<String>,
    frames_to_open: u8,
}

impl Interface {
    pub fn new(is_embedded: bool) -> Self {
        Self {
            canvas: Canvas::new(),
            minimap: None,
            is_embedded,
            welcomes: false,
            is_touch: false,
            fields: Vec::new(),
            styled_for: None,
            notices: Notices::default(),
            menu: None,
            panel: Panel::default(),
            dialog: None,
            submitted: None,
            refusal: None,
            frames_to_open: 0,
        }
    }

    pub fn notify(&mut self, severity: Severity, text: &str) {
        self.notices.add(severity, text);
    }

    /// For a screen reader, which cannot see into a canvas.
    #[cfg(target_family = "wasm")]
    pub fn latest_notice(&self) -> &str {
        self.refusal.as_deref().filter(|_| self.has_dialog()).unwrap_or(self.notices.latest())
    }

    /// Takes in an event that calls for a notice or a dialog, and gives back any other.
    pub fn observe(&mut self, event: Event, controller: &mut Controller) -> Option<Event> {
        match event {
            Event::Notice(severity, text) => self.notify(severity, &text),
            Event::Accepted => self.hear(None, controller),
            Event::Refused(why) => self.hear(Some(why), controller),
            Event::OrphanedBackups(worlds) => self.open(Dialog::recover(worlds), controller),
            Event::Unsaved(replacement) => self.open(Dialog::Unsaved(replacement), controller),
            Event::NeedsPath(then) => self.open(Dialog::files(Purpose::Save(then), controller), controller),
            Event::CreditInDoubt(then) => {
                self.open(Dialog::Credit(CreditForm::in_doubt(controller.status(), then)), controller);
            }
            other => return Some(other),
        }
        None
    }

    /// Opens the action's dialog, if it has one.
    pub fn open_for(&mut self, action: Action, controller: &mut Controller) {
        Dialog::for_action(action, controller).into_iter().for_each(|dialog| self.open(dialog, controller));
    }

    pub fn open(&mut self, dialog: Dialog, controller: &mut Controller) {
        controller.let_go();
        self.welcomes = false;
        self.dialog = Some(dialog);
        self.menu = None;
        self.refusal = None;
        self.frames_to_open = FRAMES_TO_OPEN;
    }

    /// A dialog whose command was refused comes back as it was left, with the reason.
    fn hear(&mut self, refusal: Option<String>, controller: &mut Controller) {
        match (refusal, self.submitted.take().filter(|_| self.dialog.is_none())) {
            (None, _) => {}
            (Some(why), Some(dialog)) => {
                self.open(dialog, controller);
                self.refusal = Some(why);
            }
            (Some(why), None) => self.notify(Severity::Error, &why),
        }
    }

    pub fn has_dialog(&self) -> bool {
        self.dialog.is_some()
    }

    pub fn is_opening_dialog(&self) -> bool {
        self.frames_to_open > 0
    }

    pub fn show(&mut self, ui: &mut egui::Ui, controller: &mut Controller, task: Option<RunningCommand>) {
        let context = ui.ctx().clone();
        let theme = controller.settings.theme;
        let colours = Colours::of(theme);
        if self.styled_for.replace((theme, self.is_touch)) != Some((theme, self.is_touch)) {
            style::apply(&context, &colours, self.is_touch);
            ui.set_style(context.global_style());
        }
        if !self.is_embedded {
            toolbar::show(ui, &mut self.menu, controller, &colours);
            tabs::show(ui, controller, &colours);
            status_bar::show(ui, controller, &colours);
            toolbar::show_below(ui, controller, &colours);
            self.panel.show(ui, controller, &colours);
        }
        self.canvas.lay_out(ui, controller, self.is_touch);
        self.minimap = minimap::show(&context, &self.canvas, controller, &colours);
        self.canvas.follow_pointer(&context, controller);
        for painter in self.canvas.painters(ui, self.minimap) {
            let navigator = &controller.navigator;
            joins::paint(&painter, &self.canvas, &navigator.camera, navigator.surface, &colours);
            overlays::paint(&painter, &self.canvas, controller, &colours);
            self.canvas.paint(&painter, controller, &colours);
        }
        plot::show(&context, &self.canvas, controller, &colours);
        if self.minimap.is_none() {
            hints::share_in_view(&context, &self.canvas, controller, &colours);
        }
        self.welcomes = self.welcomes && hints::welcome(&context, &self.canvas, controller, &colours);
        self.notices.show(&context, &self.canvas, controller, task, &colours);
        self.show_dialog(&context, controller, &colours);
    }

    fn show_dialog(&mut self, context: &egui::Context, controller: &mut Controller, colours: &Colours) {
        let opening = self.is_opening_dialog();
        self.frames_to_open = self.frames_to_open.saturating_sub(1);
        self.fields.clear();
        let Some(dialog) = &mut self.dialog else { return };
        let setting =
            Setting { fields: &mut self.fields, opening, refusal: self.refusal.as_deref(), colours };
        let Some(ending) = dialog.show(context, controller, setting) else { return };
        self.submitted = match (ending, self.dialog.take()) {
            (Ending::Closed, _) => None,
            // The question came between another dialog and what that asked for.
            (Ending::Submitted, Some(Dialog::Unsaved(_))) => self.submitted.take(),
            (Ending::Submitted, dialog) => dialog,
        };
    }
}
