//! The status bar.

use super::access;
use super::style::{Colours, is_phone, target};
use super::wording::{count, shortened};
use crate::engine::EngineKind;
use crate::units::with_commas;
use crate::viewer::actions::{Action, Page};
use crate::viewer::controller::Controller;
use egui::text::{LayoutJob, TextFormat};
use egui::{Color32, FontId, Frame, Margin, Panel, Role, Sense, Ui};

/// The places in the status bar, from left to right. Those from `Name` on keep to the right.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
enum Slot {
    Generation,
    Population,
    Live,
    Inverted,
    Recording,
    Settled,
    Rate,
    Pointer,
    State,
    Scale,
    Name,
    Rule,
    Grid,
    Engine,
    OtherEngine,
}

impl Slot {
    fn caption(self) -> &'static str {
        match self {
            Self::Generation => "Generation",
            Self::Population => "Population",
            Self::Live => "Alive",
            Self::Pointer => "Cell",
            Self::State => "State",
            Self::Scale => "Scale",
            _ => "",
        }
    }

    /// Room kept for it, so that its neighbours hold still as it changes.
    fn least_width(self) -> f32 {
        match self {
            Self::Generation => 130.0,
            Self::Population => 140.0,
            Self::Pointer => 104.0,
            Self::State => 136.0,
            Self::Live | Self::Rate | Self::Scale => 76.0,
            _ => 0.0,
        }
    }

    fn colour(self, colours: &Colours) -> Color32 {
        match self {
            Self::Generation | Self::Population | Self::Live => colours.strong,
            Self::Name | Self::Engine | Self::OtherEngine => colours.faint,
            Self::Inverted | Self::Settled => colours.accent,
            Self::Recording => colours.error,
            _ => colours.text,
        }
    }

    /// What a click on it does.
    fn action(self) -> Option<Action> {
        match self {
            Self::Generation => Some(Action::GoTo),
            Self::Rule => Some(Action::Rule),
            Self::Recording => Some(Action::Record),
            Self::Settled => Some(Action::Show(Page::Census)),
            Self::Name => Some(Action::Show(Page::About)),
            Self::Grid => Some(Action::Grid),
            Self::Engine => Some(Action::Engine),
            Self::OtherEngine => Some(Action::OtherEngine),
            _ => None,
        }
    }
}

pub(super) fn show(ui: &mut Ui, controller: &mut Controller, colours: &Colours) {
    let status = controller.status();
    let cell = controller.hovered_cell().and_then(|(x, y)| status.surface.fold(x, y));
    let pointer = match (cell, controller.selection) {
        (Some((x, y)), Some(area)) => format!("{x}, {y}  ({} × {})", area.width, area.height),
        (Some((x, y)), None) => format!("{x}, {y}"),
        (None, _) => "–".to_owned(),
    };
    let adapter_name = status.adapter.as_deref().unwrap_or_default().split(" (").next().unwrap_or_default();
    let engine = match status.engine {
        EngineKind::Gpu => format!("gpu on {adapter_name}"),
        engine if status.lacks_webgpu() => format!("{engine}, no WebGPU"),
        engine => engine.to_string(),
    };
    let motion = if status.running { "running" } else { "paused" };
    // In order of importance.
    let mut values = vec![
        (Slot::Generation, count(status.generation.into())),
        (Slot::Population, count(status.extent.population)),
        (Slot::Rule, shortened(&controller.rule_label)),
        (Slot::Grid, status.surface.to_string().replacen('x', " × ", 1)),
        (Slot::Rate, status.rate.map_or(motion.to_owned(), rate)),
        (Slot::Pointer, pointer),
    ];
    if status.rule.states() > 2 {
        let state = controller.hovered_state().map(|it| format!("{it}, {}", status.rule.meaning_of(it)));
        values.insert(3, (Slot::State, state.unwrap_or("–".to_owned())));
    }
    if status.rule.has_marks() {
        values.insert(2, (Slot::Live, status.live.map_or("–".to_owned(), count)));
    }
    match [0, 1].map(|generation| status.rule.background(generation)) {
        [true, _] => values.insert(2, (Slot::Inverted, "shown inverted".to_owned())),
        // This stays the same from one generation to the next, so that it does not strobe either.
        [false, true] => values.insert(2, (Slot::Inverted, "odd generations inverted".to_owned())),
        [false, false] => {}
    }
    if let Some(settled) = status.settled {
        values.insert(
            2,
            (
                Slot::Settled,
                format!("settled {} {}", settled.preposition(), count(settled.generation.into())),
            ),
        );
    }
    if let Some(frames) = controller.frames_recorded() {
        values.insert(1, (Slot::Recording, format!("recording frame {}", with_commas(frames))));
    }
    values.push((Slot::Engine, engine));
    values.extend(status.other_engine().map(|other| (Slot::OtherEngine, format!("switch to {other}"))));
    values.push((Slot::Scale, scale(controller.navigator.camera.scale())));
    values.push((Slot::Name, format!("{:.80}", status.name)));

    let frame = Frame::new().fill(colours.panel).inner_margin(Margin::symmetric(12, 0));
    let clicked = Panel::bottom("status")
        .frame(frame)
        .resizable(false)
        .exact_size(target(ui, 28.0))
        .show(ui, |ui| lay_out(ui, values, colours));
    clicked.inner.into_iter().for_each(|action| controller.perform_on_world(action));
}

/// Shows as many values as fit, and returns the action of one that was clicked.
fn lay_out(ui: &mut Ui, values: Vec<(Slot, String)>, colours: &Colours) -> Option<Action> {
    const GAP: f32 = 18.0;
    let bar = ui.max_rect();
    let mut room = bar.width() + GAP;
    let mut shown = Vec::new();
    for (slot, value) in values {
        let mut text = LayoutJob::default();
        let font = FontId::proportional(13.0);
        let after_caption = if slot.caption().is_empty() { 0.0 } else { 6.0 };
        text.append(slot.caption(), 0.0, TextFormat::simple(font.clone(), colours.faint));
        text.append(&value, after_caption, TextFormat::simple(font, slot.colour(colours)));
        let text = ui.painter().layout_job(text);
        let width = text.size().x.max(if is_phone(ui) { 0.0 } else { slot.least_width() }).ceil();
        if width + GAP <= room {
            room -= width + GAP;
            shown.push((slot, format!("{} {value}", slot.caption()).trim().to_owned(), text, width));
        }
    }
    shown.sort_by_key(|&(slot, ..)| slot);
    let mut left = bar.left();
    let mut clicked = None;
    for (slot, name, text, width) in shown {
        if slot >= Slot::Name {
            left += std::mem::take(&mut room);
        }
        let rect =
            egui::Rect::from_min_size(egui::pos2(left, bar.center().y - text.size().y / 2.0), text.size());
        let place = egui::Rect::from_x_y_ranges(rect.x_range().expand(6.0), bar.y_range());
        let (sense, role) =
            slot.action().map_or((Sense::hover(), Role::Label), |_| (Sense::CLICK, Role::Button));
        let response = ui.interact(place, ui.scope_id().with(slot), sense);
        access::name(&response, role, &name);
        if let Some(action) = slot.action() {
            let response =
                response.on_hover_cursor(egui::CursorIcon::PointingHand).on_hover_text(action.hint());
            clicked = clicked.or(response.clicked().then_some(action));
        }
        ui.painter().galley(rect.min, text, colours.text);
        left += width + GAP;
    }
    clicked
}

fn rate(generations: f64) -> String {
    match generations {
        ..9.95 => format!("{generations:.1} gen/s"),
        ..1e6 => format!("{} gen/s", with_commas(generations.round() as u64)),
        _ => format!("{generations:.1e} gen/s"),
    }
}

/// Cells to pixels, as Golly writes it.
fn scale(pixels: f64) -> String {
    let round = |ratio: f64| if ratio < 10.0 { (ratio * 10.0).round() / 10.0 } else { ratio.round() };
    match pixels {
        1.0.. => format!("1:{}", round(pixels)),
        0.0001.. => format!("{}:1", round(pixels.recip())),
        _ => format!("2^{}:1", round(-pixels.log2())),
    }
}
