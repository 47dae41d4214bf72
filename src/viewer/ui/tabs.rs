//! The row of tabs, which is there only when there are several.

use super::style::{Colours, target};
use super::{access, list};
use crate::viewer::actions::Action;
use crate::viewer::controller::Controller;
use crate::viewer::session::Command;
use egui::{Align2, FontId, Frame, Margin, Panel, Rect, Role, Sense, Ui, Vec2, vec2};

const HEIGHT: f32 = 26.0;
const WIDEST: f32 = 200.0;

pub(super) fn show(ui: &mut Ui, controller: &mut Controller, colours: &Colours) {
    let tabs = controller.tabs().to_vec();
    if tabs.len() < 2 {
        return;
    }
    let frame = Frame::new().fill(colours.panel).inner_margin(Margin::symmetric(8, 3));
    Panel::top("tabs").frame(frame).resizable(false).show(ui, |ui| {
        let height = target(ui, HEIGHT);
        let (_, row) = ui.allocate_space(vec2(ui.available_width(), height));
        let width = (row.width() / tabs.len() as f32).min(WIDEST).floor();
        for (place, tab) in tabs.iter().enumerate() {
            let rect =
                Rect::from_min_size(row.min + vec2(place as f32 * width, 0.0), vec2(width - 2.0, height));
            let response =
                ui.interact(rect, ui.scope_id().with(tab.id), Sense::CLICK).on_hover_text(&tab.name);
            let (fill, ink) = match (tab.is_shown, response.hovered()) {
                (true, _) => (ui.visuals().selection.bg_fill, colours.strong),
                (false, true) => (colours.raised, colours.text),
                (false, false) => (colours.panel, colours.faint),
            };
            ui.painter().rect_filled(rect, 6, fill);
            let side = (height - 4.0).min(width / 2.0);
            let cross =
                Rect::from_center_size(rect.right_center() - vec2(side / 2.0, 0.0), Vec2::splat(side));
            let end = if tab.is_shown { cross.left() } else { rect.right() - 4.0 };
            let name = format!("{}{}", if tab.is_unsaved { "*" } else { "" }, tab.name);
            list::label(ui, rect.with_min_x(rect.left() + 8.0).with_max_x(end), &name, 13.0, ink);
            access::name_choice(&response, Role::Tab, &name, tab.is_shown);
            if response.clicked() {
                controller.send(Command::ShowTab(tab.id));
            }
            if tab.is_shown {
                ui.painter().text(
                    cross.center(),
                    Align2::CENTER_CENTER,
                    "×",
                    FontId::proportional(16.0),
                    ink,
                );
                let close = ui.interact(cross, ui.scope_id().with("close"), Sense::CLICK);
                access::name(&close, Role::Button, Action::CloseTab.name());
                if close.on_hover_text(Action::CloseTab.hint()).clicked() {
                    controller.perform(Action::CloseTab);
                }
            }
        }
    });
}
