//! The panel beside the cells, which says what the pattern is.

mod about;
mod census;
mod find;
mod identity;
mod row;

use super::style::{Colours, is_phone, target};
use super::wording::{count, sentence};
use crate::viewer::actions::{Action, Page};
use crate::viewer::controller::Controller;
use crate::viewer::session::{Answer, Report};
use egui::{Align, Button, Frame, Layout, Margin, RichText, Sense, Ui};
use std::sync::Arc;

const PAGES: [(Page, &str); 4] =
    [(Page::About, "About"), (Page::Identity, "Identify"), (Page::Census, "Census"), (Page::Find, "Find")];
const WIDTH: f32 = 280.0;
/// Comments are mostly written in lines of 70 or so.
const WIDTH_FOR_COMMENTS: f32 = 560.0;

#[derive(Default)]
pub(super) struct Panel {
    identity: identity::Pictures,
    census: census::Pictures,
    find: find::Finder,
}

impl Panel {
    pub fn show(&mut self, ui: &mut Ui, controller: &mut Controller, colours: &Colours) {
        let Some(page) = controller.page else { return };
        let is_wide = page == Page::About && about::has_long_lines(&controller.status().notes);
        let width = if is_wide { WIDTH_FOR_COMMENTS } else { WIDTH }
            .min((ui.available_width() * 0.45).round().max(264.0));
        let frame = Frame::new().fill(colours.panel).inner_margin(Margin::symmetric(12, 10));
        let panel = if is_phone(ui) {
            egui::Panel::bottom("panel below").exact_size((ui.available_height() * 0.5).round())
        } else {
            egui::Panel::right("panel").exact_size(width)
        };
        panel.frame(frame).resizable(false).show(ui, |ui| {
            header(ui, page, controller);
            match page {
                Page::About => {
                    if ui
                        .add(Button::new("Edit…").sense(Sense::CLICK))
                        .on_hover_text(Action::Credit.hint())
                        .clicked()
                    {
                        controller.perform(Action::Credit);
                    }
                    about::show(ui, controller.status(), colours);
                }
                Page::Identity => identity::show(ui, &mut self.identity, controller, colours),
                Page::Census => census::show(ui, &mut self.census, controller, colours),
                Page::Find => self.find.show(ui, controller, colours),
            }
        });
    }
}

fn header(ui: &mut Ui, shown: Page, controller: &mut Controller) {
    ui.horizontal(|ui| {
        ui.spacing_mut().item_spacing.x = 2.0;
        ui.spacing_mut().button_padding.x = 6.0;
        for (page, name) in PAGES {
            let button = ui.add(Button::selectable(page == shown, name).sense(Sense::CLICK));
            if button.on_hover_text(Action::Show(page).hint()).clicked() {
                controller.open_page(page);
            }
        }
        ui.with_layout(Layout::right_to_left(Align::Center), |ui| {
            if ui
                .add(
                    Button::new("×")
                        .min_size([target(ui, 0.0), 0.0].into())
                        .frame_when_inactive(false)
                        .sense(Sense::CLICK),
                )
                .accessible_name("Close")
                .on_hover_text("Close")
                .clicked()
            {
                controller.close_panel();
            }
        });
    });
    ui.add_space(2.0);
}

/// The finding, if there is one. Otherwise it shows how far the work has got, or why it failed.
fn finding<T>(
    ui: &mut Ui,
    page: Page,
    report: Option<Report<T>>,
    controller: &mut Controller,
    colours: &Colours,
) -> Option<Arc<T>> {
    let again = |ui: &mut Ui, controller: &mut Controller, name: &str| {
        if ui.add(Button::new(name).sense(Sense::CLICK)).on_hover_text(Action::Show(page).hint()).clicked() {
            controller.ask(page);
        }
    };
    let Some(report) = report else {
        again(ui, controller, if page == Page::Census { "Count the objects" } else { "Identify" });
        return None;
    };
    match report.answer {
        Answer::Awaited(generations) => {
            let followed = format!("Following it: {} generations so far…", count(generations.into()));
            ui.label(if generations == 0 { "Working…" } else { &followed });
            if ui.add(Button::new("Cancel").sense(Sense::CLICK)).clicked() {
                controller.close_panel();
            }
            None
        }
        Answer::Failed(why) => {
            ui.colored_label(colours.error, sentence(&why));
            again(ui, controller, "Try again");
            None
        }
        Answer::Found(finding) => {
            if report.is_stale {
                ui.label(RichText::new("The world has been changed since.").color(colours.warning));
            }
            if controller.needs_asking(page) {
                let name = match (page, controller.selection) {
                    (Page::Identity, Some(_)) => "Identify the selection",
                    (Page::Identity, None) => "Identify the world as it is now",
                    _ => "Count again",
                };
                again(ui, controller, name);
            }
            Some(finding)
        }
    }
}
