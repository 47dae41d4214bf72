//! The menu bar, and the menu that is open.

use super::form::key_hint;
use super::style::{Colours, is_touch, target};
use super::wording::sentence;
use super::{access, list};
use crate::viewer::actions::{Action, MENU_BAR};
use crate::viewer::controller::Controller;
use crate::viewer::menu::{Item, OpenMenu};
use egui::{Align2, Area, Button, FontId, Frame, Id, Order, Pos2, Rect, Role, ScrollArea, Sense, Ui, vec2};

const WIDTH: f32 = 264.0;
const ROW_HEIGHT: f32 = 23.0;

pub(super) fn bar(ui: &mut Ui, open: &mut Option<OpenMenu>, controller: &mut Controller, colours: &Colours) {
    ui.spacing_mut().button_padding.x = 8.0;
    let mut titles = Vec::new();
    for (place, (name, _)) in MENU_BAR.into_iter().enumerate() {
        let is_open = open.is_some_and(|menu| menu.place == place);
        let title = ui.add(Button::new(name).frame_when_inactive(is_open).sense(Sense::CLICK));
        if title.hovered() && press(ui).is_some() {
            *open = (!is_open).then(|| OpenMenu::at(place));
        } else if title.clicked() && !title.clicked_by(egui::PointerButton::Primary) {
            // A screen reader has pressed it.
            *open = (!is_open).then(|| OpenMenu::at(place).on_first(controller));
        } else if title.hovered()
            && open.is_some()
            && !is_open
            && !is_touch(ui)
            && list::has_pointer_moved(ui)
        {
            *open = Some(OpenMenu::at(place));
        }
        titles.push(title.rect);
    }
    let Some(menu) = *open else { return };
    let (rect, afterwards) = drop_down(ui, menu, titles[menu.place].left_bottom(), controller, colours);
    let is_elsewhere = |at: Pos2| !rect.contains(at) && !titles.iter().any(|title| title.contains(at));
    *open = afterwards.filter(|_| !press(ui).is_some_and(is_elsewhere));
    if *open != Some(menu) {
        ui.ctx().request_repaint();
    }
}

/// Where a button went down in this frame, even if it is up again.
fn press(ui: &Ui) -> Option<Pos2> {
    ui.input(|input| {
        input.events.iter().find_map(|event| match *event {
            egui::Event::PointerButton { pos, pressed: true, .. } => Some(pos),
            _ => None,
        })
    })
}

/// Returns where it is, and the menu that is open afterwards.
fn drop_down(
    ui: &Ui,
    menu: OpenMenu,
    corner: Pos2,
    controller: &mut Controller,
    colours: &Colours,
) -> (Rect, Option<OpenMenu>) {
    let id = Id::unique(("menu", menu.place, menu.submenu));
    let room = ui.ctx().content_rect().bottom() - corner.y - 24.0;
    let mut afterwards = Some(menu);
    let area = Area::new(id).order(Order::Foreground).fixed_pos(corner + vec2(0.0, 2.0)).fade_in(false);
    let area = area.kind(egui::UiKind::Menu).accessible_name(MENU_BAR[menu.place].0);
    let shown = area.show(ui.ctx(), |ui| {
        Frame::menu(ui.style()).show(ui, |ui| {
            ui.set_width(WIDTH);
            ui.spacing_mut().item_spacing.y = 0.0;
            let is_newly_highlighted = list::has_changed(ui, id, menu.highlighted);
            ScrollArea::vertical().max_height(room).min_scrolled_height(room).show(ui, |ui| {
                if menu.submenu.is_some() && back(ui, menu, colours).clicked() {
                    afterwards = Some(menu.left_for_its_parent(controller));
                }
                for (place, item) in menu.items(controller).iter().enumerate() {
                    if item.starts_a_group && place > 0 {
                        ui.separator();
                    }
                    let is_highlighted = menu.highlighted == Some(place);
                    let row = entry(ui, item, is_highlighted, controller, colours);
                    if is_highlighted && is_newly_highlighted {
                        row.scroll_to_me(None);
                    }
                    if is_highlighted && !row.has_focus() {
                        // A screen reader says whatever has the focus.
                        row.request_focus();
                    }
                    if !controller.is_available(item.action) {
                        continue;
                    }
                    if row.clicked() {
                        afterwards = menu.choose(item.action, controller);
                    } else if row.hovered() && list::has_pointer_moved(ui) {
                        afterwards = Some(OpenMenu { highlighted: Some(place), ..menu });
                    }
                }
            });
        });
    });
    (shown.response.rect, afterwards)
}

/// The first row of a submenu.
fn back(ui: &mut Ui, menu: OpenMenu, colours: &Colours) -> egui::Response {
    let (rect, response) =
        ui.allocate_exact_size(vec2(ui.available_width(), target(ui, ROW_HEIGHT)), Sense::CLICK);
    let colour = if response.hovered() { colours.strong } else { colours.faint };
    let text = format!("‹ {}", MENU_BAR[menu.place].0);
    access::name(&response, Role::MenuItem, "Back");
    ui.painter().text(
        rect.left_center() + vec2(8.0, 0.0),
        Align2::LEFT_CENTER,
        text,
        FontId::proportional(14.0),
        colour,
    );
    ui.separator();
    response
}

fn entry(
    ui: &mut Ui,
    item: &Item,
    is_highlighted: bool,
    controller: &Controller,
    colours: &Colours,
) -> egui::Response {
    let (rect, response) =
        ui.allocate_exact_size(vec2(ui.available_width(), target(ui, ROW_HEIGHT)), Sense::click());
    if is_highlighted {
        ui.painter().rect_filled(rect, 6, colours.line);
    }
    let strength = if controller.is_available(item.action) { 1.0 } else { 0.45 };
    let inner = rect.shrink2(vec2(8.0, 0.0));
    let key = if matches!(item.action, Action::Enter(_)) {
        "›"
    } else {
        key_hint(ui, item.key.as_deref().unwrap_or_default())
    };
    let faint = colours.faint.gamma_multiply(strength);
    let key =
        ui.painter().text(inner.right_center(), Align2::RIGHT_CENTER, key, FontId::proportional(13.0), faint);
    let colour = if controller.is_on(item.action) { colours.accent } else { colours.text };
    let name =
        if matches!(item.action, Action::SetTheme(_)) { sentence(&item.name) } else { item.name.clone() };
    let (is_available, is_on) = (controller.is_available(item.action), controller.is_on(item.action));
    response.widget_info(|| match is_on {
        true => egui::WidgetInfo::selected(Role::MenuItemCheckBox, is_available, true, &name),
        false => egui::WidgetInfo::labeled(Role::MenuItem, is_available, &name),
    });
    list::label(ui, inner.with_max_x(key.left() - 8.0), &name, 14.0, colour.gamma_multiply(strength));
    response
}
