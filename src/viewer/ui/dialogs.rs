//! The dialogs. Enter confirms any of them and Escape closes it.

use super::files::{Browser, Purpose};
use super::form::Form;
use super::forms;
use super::library::Library;
use super::new_world::NewWorld;
use super::rules::Rules;
use super::style::Colours;
use crate::viewer::actions::{Action, MENUS};
use crate::viewer::controller::Controller;
use crate::viewer::session::{Command, Departure, Status};
use egui::{Button, Color32, Context, Id, Key, Modal, RichText, ScrollArea, Ui, vec2};

/// What the mouse does, to go with the keys.
const GESTURES: [(&str, &str); 5] = [
    ("Toggle a cell", "Click"),
    ("Paint or erase", "Drag"),
    ("Select", "Shift+drag"),
    ("Pan", "Right or middle drag"),
    ("Zoom", "Wheel"),
];

pub(in crate::viewer) enum Dialog {
    New(NewWorld),
    Rule(Rules),
    GoTo(String),
    Engine,
    Patterns(Library),
    Files(Browser),
    Unsaved(Departure),
    Help,
}

impl Dialog {
    pub fn for_action(action: Action, status: &Status) -> Option<Self> {
        Some(match action {
            Action::New => Self::New(NewWorld::like(status)),
            Action::Rule => Self::Rule(Rules::starting_at(status)),
            Action::GoTo => Self::GoTo(status.generation.to_string()),
            Action::Engine => Self::Engine,
            Action::Patterns => Self::Patterns(Library::default()),
            Action::Open => Self::files(Purpose::Open, status),
            Action::Save | Action::SaveAs => Self::files(Purpose::Save(None), status),
            Action::Help => Self::Help,
            _ => return None,
        })
    }

    pub fn files(purpose: Purpose, status: &Status) -> Self {
        Self::Files(Browser::new(purpose, status))
    }

    /// Returns whether it stays open.
    pub(super) fn show(
        &mut self,
        context: &Context,
        controller: &mut Controller,
        adapter: &str,
        opening: bool,
        colours: &Colours,
    ) -> bool {
        let (title, width) = match self {
            Self::New(_) => ("New world", 440.0),
            Self::Rule(_) => ("Rule", 832.0),
            Self::GoTo(_) => ("Go to generation", 340.0),
            Self::Engine => ("Engine", 440.0),
            Self::Patterns(_) => ("Patterns", 832.0),
            Self::Files(browser) => (browser.title(), 560.0),
            Self::Unsaved(_) => ("Save your edits?", 380.0),
            Self::Help => ("Keys", 1020.0),
        };
        let room = context.content_rect().size() - vec2(64.0, 96.0);
        let backdrop = Color32::from_black_alpha(if colours.dark { 140 } else { 70 });
        let modal = Modal::new(Id::unique(title))
            .frame(colours.card().corner_radius(12).inner_margin(18))
            .backdrop_color(backdrop);
        let response = modal.show(context, |ui| {
            ui.set_width(room.x.min(width));
            ui.label(RichText::new(title).heading().color(colours.strong));
            ui.add_space(4.0);
            let mut form = Form { controller, colours, opening, height: room.y, done: false };
            ScrollArea::vertical().max_height(room.y).min_scrolled_height(room.y).show(ui, |ui| match self {
                Self::New(world) => world.show(ui, &mut form),
                Self::Rule(rules) => rules.show(ui, &mut form),
                Self::GoTo(text) => forms::go_to(ui, &mut form, text),
                Self::Engine => forms::engine(ui, &mut form, adapter),
                Self::Patterns(library) => library.show(ui, &mut form),
                Self::Files(browser) => browser.show(ui, &mut form),
                Self::Unsaved(departure) => unsaved(ui, &mut form, departure),
                Self::Help => help(ui, &mut form),
            });
            form.done
        });
        !response.inner && !response.should_close()
    }
}

fn unsaved(ui: &mut Ui, form: &mut Form, departure: &Departure) {
    ui.label("This world has edits that are in no file.");
    let discard = |ui: &mut Ui, form: &mut Form| {
        let button = Button::new("Discard").shortcut_text("D").min_size(vec2(80.0, 28.0));
        if ui.add(button).clicked() || ui.input(|input| input.key_pressed(Key::D)) {
            form.finish(Command::Discard(departure.clone()));
        }
    };
    if form.buttons(ui, "Save", true, discard) {
        form.finish(Command::Save(None, Some(departure.clone())));
    }
}

fn help(ui: &mut Ui, form: &mut Form) {
    const COLUMN_WIDTH: f32 = 232.0;
    let keys = MENUS.map(|(menu, groups)| {
        let rows = groups.iter().copied().flatten();
        (
            menu,
            rows.map(|(_, name, keys)| (name.trim_end_matches('…'), keys[0].to_string())).collect::<Vec<_>>(),
        )
    });
    let mouse = ("Mouse", GESTURES.map(|(name, gesture)| (name, gesture.to_owned())).to_vec());
    let count = ((ui.available_width() / COLUMN_WIDTH) as usize).clamp(1, keys.len());
    ui.spacing_mut().item_spacing = vec2(28.0, 3.0);
    ui.spacing_mut().interact_size.y = 18.0;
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
    form.done = ui.input(|input| input.key_pressed(Key::Enter) || input.key_pressed(Key::Questionmark));
}
