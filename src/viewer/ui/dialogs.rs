//! The dialogs. Enter confirms any of them and Escape closes it.

use super::commands::Commands;
use super::credit::CreditForm;
#[cfg(target_family = "wasm")]
use super::download::FileDialog;
#[cfg(not(target_family = "wasm"))]
use super::files::FileDialog;
use super::form::{Ending, Form, button_size, key_hint};
use super::library::Library;
use super::new_world::{NewGrid, NewWorld};
use super::purpose::Purpose;
use super::recover::Recover;
use super::rules::Rules;
use super::style::{Colours, FINGER, is_phone, is_touch};
use super::wording::sentence;
use super::{access, forms, help, list};
use crate::link::Speed;
use crate::render::theme::hex;
use crate::viewer::actions::Action;
use crate::viewer::controller::Controller;
use crate::viewer::session::Recovery;
use crate::viewer::session::{Command, Mirrors, OrphanedBackup, ReplaceWorld, percentage};
use egui::{Button, Color32, Context, Id, Key, Modal, RichText, ScrollArea, Ui, Vec2};

pub(in crate::viewer) enum Dialog {
    New(NewWorld),
    Grid(NewGrid),
    Rule(Rules),
    GoTo(String),
    SetGeneration(String),
    GoToCell(String),
    Fill(String, Mirrors),
    /// The generations in a step, and the steps in a second.
    Speed([String; 2]),
    /// The background and the cells.
    Colours([String; 2]),
    Credit(CreditForm),
    Commands(Commands),
    Engine,
    Patterns(Box<Library>),
    Files(Box<FileDialog>),
    Unsaved(ReplaceWorld),
    Recover(Recover),
    Help,
}

/// What a dialog is shown with.
pub(super) struct Setting<'a> {
    /// Is told where its text fields are.
    pub fields: &'a mut Vec<egui::Rect>,
    pub opening: bool,
    /// Why what it last asked for was refused.
    pub refusal: Option<&'a str>,
    pub colours: &'a Colours,
}

impl Dialog {
    pub fn for_action(action: Action, controller: &Controller) -> Option<Self> {
        let status = controller.status();
        Some(match action {
            Action::New => Self::New(NewWorld::like(status)),
            Action::Grid => Self::Grid(NewGrid::like(status)),
            Action::Rule => Self::Rule(Rules::starting_at(controller)),
            Action::GoTo => Self::GoTo(status.generation.to_string()),
            Action::SetGeneration => Self::SetGeneration("0".to_owned()),
            Action::GoToCell => Self::GoToCell("0, 0".to_owned()),
            Action::FillWith => Self::Fill(percentage(status.density), status.mirrors),
            Action::Engine => Self::Engine,
            Action::Patterns => Self::Patterns(Box::default()),
            Action::Open => Self::files(Purpose::Open, controller),
            Action::Place => Self::files(Purpose::Place, controller),
            Action::Speed => {
                let step = if let Speed::Paced { step, .. } = status.speed { step } else { 1 };
                Self::Speed([step.to_string(), status.speed.steps_a_second().to_string()])
            }
            Action::OwnColours => {
                let theme = controller.settings.theme;
                Self::Colours([theme.background(), theme.live()].map(hex))
            }
            Action::Credit => Self::Credit(CreditForm::of(status)),
            Action::Find => Self::Commands(Commands::default()),
            Action::Record => Self::files(Purpose::Record(String::new()), controller),
            Action::Help => Self::Help,
            _ => return None,
        })
    }

    pub fn recover(worlds: Vec<OrphanedBackup>) -> Self {
        Self::Recover(Recover::new(worlds))
    }

    pub fn files(purpose: Purpose, controller: &Controller) -> Self {
        Self::Files(Box::new(FileDialog::new(purpose, controller)))
    }

    fn title_and_width(&self) -> (&'static str, f32) {
        match self {
            Self::New(_) => ("New world", 440.0),
            Self::Grid(_) => ("Change the grid", 440.0),
            Self::Rule(_) => ("Rule", 842.0),
            Self::GoTo(_) => ("Go to generation", 340.0),
            Self::SetGeneration(_) => ("Set the generation", 360.0),
            Self::GoToCell(_) => ("Go to a cell", 360.0),
            Self::Fill(..) => ("Symmetric fill", 420.0),
            Self::Speed(_) => ("Step size and speed", 360.0),
            Self::Colours(_) => ("Your own colours", 340.0),
            Self::Credit(credit) => (credit.title(), 520.0),
            Self::Commands(_) => ("Find a command", 460.0),
            Self::Engine => ("Engine", 440.0),
            Self::Patterns(_) => ("Patterns", 1000.0),
            Self::Files(files) => (files.title(), FileDialog::WIDTH),
            Self::Unsaved(_) => ("Save your edits?", 380.0),
            Self::Recover(_) => ("Recover your edits?", 420.0),
            Self::Help => ("Keys", 1120.0),
        }
    }

    /// Returns how it has ended, if it has.
    pub(super) fn show(
        &mut self,
        context: &Context,
        controller: &mut Controller,
        setting: Setting,
    ) -> Option<Ending> {
        let Setting { fields, opening, refusal, colours } = setting;
        let (title, width) = self.title_and_width();
        let screen = context.content_rect().size();
        // A phone's keyboard can leave it very little.
        let (margin, gap) = if screen.min_elem() < 480.0 { (10, 6.0) } else { (18, 14.0) };
        let room = screen - Vec2::splat(2.0 * (f32::from(margin) + gap));
        let backdrop = Color32::from_black_alpha(if colours.dark { 140 } else { 70 });
        let frame = colours.card().corner_radius(12).inner_margin(margin);
        let id = Id::unique(title);
        let response = Modal::new(id)
            .area(Modal::default_area(id).accessible_name(title))
            .frame(frame)
            .backdrop_color(backdrop)
            .show(context, |ui| {
                ui.set_width(room.x.min(width));
                heading(ui, title, colours);
                refusal
                    .iter()
                    .for_each(|why| access::announce(&ui.colored_label(colours.error, sentence(why))));
                ui.add_space(4.0);
                let height = room.y - (ui.cursor().top() - ui.max_rect().top());
                let cancel = if matches!(self, Self::Recover(_)) { "Later" } else { "Cancel" };
                let mut form = Form {
                    controller,
                    colours,
                    opening,
                    height,
                    cancel,
                    ending: None,
                    fields: Default::default(),
                };
                let area = ScrollArea::vertical().max_height(height).min_scrolled_height(height);
                if opening { area.vertical_scroll_offset(0.0) } else { area }.show(ui, |ui| {
                    self.contents(ui, &mut form);
                    show_focus(ui, colours);
                });
                *fields = form.fields.take();
                form.ending
            });
        let ending = response.inner.or(response.should_close().then_some(Ending::Closed));
        if ending == Some(Ending::Closed) && matches!(self, Self::Recover(_)) {
            controller.send(Command::Recover(Recovery::Later));
        }
        ending
    }

    fn contents(&mut self, ui: &mut Ui, form: &mut Form) {
        match self {
            Self::New(world) => world.show(ui, form),
            Self::Grid(grid) => grid.show(ui, form),
            Self::Rule(rules) => rules.show(ui, form),
            Self::GoTo(text) => forms::go_to(ui, form, text),
            Self::SetGeneration(text) => forms::set_generation(ui, form, text),
            Self::GoToCell(text) => forms::go_to_cell(ui, form, text),
            Self::Fill(density, mirrors) => forms::fill(ui, form, density, mirrors),
            Self::Speed(texts) => forms::speed(ui, form, texts),
            Self::Colours(texts) => forms::colours(ui, form, texts),
            Self::Credit(credit) => credit.show(ui, form),
            Self::Commands(commands) => commands.show(ui, form),
            Self::Engine => forms::engine(ui, form),
            Self::Patterns(library) => library.show(ui, form),
            Self::Files(files) => files.show(ui, form),
            Self::Unsaved(replacement) => unsaved(ui, form, replacement),
            Self::Recover(recover) => recover.show(ui, form),
            Self::Help => help::show(ui, form),
        }
    }
}

/// A phone has no Escape key, and a dialog can leave it no backdrop to tap.
fn heading(ui: &mut Ui, title: &str, colours: &Colours) {
    let show_title = |ui: &mut Ui| ui.label(RichText::new(title).heading().color(colours.strong));
    let close = |ui: &mut Ui| {
        ui.add(Button::new("×").min_size([FINGER, 0.0].into())).accessible_name("Close").clicked()
    };
    if !is_phone(ui) && !is_touch(ui) {
        show_title(ui);
    } else if egui::Sides::new().show(ui, show_title, close).1 {
        ui.close();
    }
}

/// Rings whatever Tab has reached, and scrolls to it.
fn show_focus(ui: &Ui, colours: &Colours) {
    let Some(focused) = ui.memory(|memory| memory.focused()).and_then(|id| ui.ctx().read_response(id)) else {
        return;
    };
    ui.painter().rect_stroke(
        focused.rect,
        6,
        (1.5, colours.strong.lerp_to_gamma(colours.accent, 0.7)),
        egui::StrokeKind::Inside,
    );
    if list::has_changed(ui, Id::unique("focus"), focused.id) {
        ui.scroll_to_rect(focused.rect, None);
    }
}

fn unsaved(ui: &mut Ui, form: &mut Form, replacement: &ReplaceWorld) {
    let name = format!("{:.60}", form.controller.status().name);
    ui.label(match replacement {
        ReplaceWorld::Reset => {
            format!("Reset would drop the edits made to “{name}” since it began to run. They are in no file.")
        }
        _ => format!("“{name}” has edits that are in no file."),
    });
    let discard = |ui: &mut Ui, form: &mut Form| {
        let button = Button::new("Discard").min_size(button_size(ui)).shortcut_text(key_hint(ui, "D"));
        if ui.add(button).clicked() || ui.input(|input| input.key_pressed(Key::D)) {
            form.finish(Command::Discard(replacement.clone()));
        }
    };
    if form.buttons(ui, "Save", true, discard) {
        form.controller.send(Command::Save(None, Some(replacement.clone())));
        form.close();
    }
}
