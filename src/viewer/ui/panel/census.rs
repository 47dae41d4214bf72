//! The objects that the world has come to, rarest first.

use super::finding;
use super::row::{self, PICTURE, Row};
use crate::format::apgcode;
use crate::render::Theme;
use crate::rule::RuleSpec;
use crate::units::with_commas;
use crate::viewer::actions::Page;
use crate::viewer::controller::Controller;
use crate::viewer::session::{Answer, Command, ObjectKind, class_of};
use crate::viewer::ui::list::List;
use crate::viewer::ui::style::Colours;
use crate::viewer::ui::tiles;
use crate::viewer::ui::wording::{capitalised, count};
use egui::{Button, Id, RichText, Sense, TextureHandle, Ui};
use std::collections::HashMap;
use std::sync::Arc;

const MOST_PICTURES: usize = 500;

/// By apgcode. Not every code can be drawn.
#[derive(Default)]
pub(super) struct Pictures(HashMap<(Arc<str>, Theme), Option<TextureHandle>>);

pub(super) fn show(ui: &mut Ui, pictures: &mut Pictures, controller: &mut Controller, colours: &Colours) {
    let report = controller.status().ash.clone();
    let is_running = report.as_ref().is_some_and(|report| matches!(report.answer, Answer::Awaited(1..)));
    let Some(ash) = finding(ui, Page::Census, report, controller, colours) else {
        let can_stop_early = is_running && controller.status().surface.size().is_some();
        if can_stop_early && ui.add(Button::new("Count it as it is now").sense(Sense::CLICK)).clicked() {
            controller.send(Command::Census(Some(0)));
        }
        return;
    };
    let total: u64 = ash.kinds.iter().map(|kind| kind.count).sum();
    let objects = if total == 1 { "1 object".to_owned() } else { format!("{} objects", with_commas(total)) };
    ui.label(RichText::new(objects).heading().color(colours.strong));
    ui.weak(format!("At generation {}, rarest first", count(ash.generation.into())));

    let stop = controller.stop().map(|stop| (stop.kind, stop.place));
    let list = List {
        id: Id::unique("census"),
        count: ash.kinds.len(),
        row_height: row::HEIGHT,
        height: ui.available_height(),
        highlighted: stop.map(|(kind, _)| kind),
    };
    if pictures.0.len() > MOST_PICTURES {
        pictures.0.clear();
    }
    let theme = controller.settings.theme;
    list.show(ui, colours, |ui, place, response| {
        let kind = &ash.kinds[place];
        let picture = pictures.0.entry((kind.apgcode.clone(), theme)).or_insert_with(|| {
            let spec = RuleSpec { rule: controller.status().rule.without_marks(), surface: None };
            let image = tiles::portrait(
                &apgcode::parse(&kind.apgcode, Some(spec)).ok()?,
                PICTURE,
                ui.pixels_per_point(),
                theme,
            );
            Some(tiles::texture(ui, image.ok()?))
        });
        let tally = match stop {
            Some((visited_kind, visited)) if visited_kind == place && kind.count > 1 => {
                format!("{} of {}", with_commas(visited as u64 + 1), with_commas(kind.count))
            }
            _ => with_commas(kind.count),
        };
        let row =
            Row { picture: picture.as_ref(), title: &name_of(kind), detail: &kind.apgcode, tally: &tally };
        row.paint(ui, response.rect, colours);
        if response.on_hover_cursor(egui::CursorIcon::PointingHand).clicked() {
            controller.visit_kind(place);
        }
        format!("{}, {}", name_of(kind), with_commas(kind.count))
    });
}

fn name_of(kind: &ObjectKind) -> String {
    capitalised(&kind.name.clone().unwrap_or_else(|| class_of(&kind.apgcode)))
}
