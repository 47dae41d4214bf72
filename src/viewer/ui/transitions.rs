//! An isotropic rule as pictures of its arrangements of neighbours, which can be switched on and off.

use super::access;
use super::form::hint;
use super::style::{Colours, target};
use crate::rule::{Block, Rule, Transitions, block_cell};
use crate::viewer::actions::Page;
use crate::viewer::controller::Controller;
use crate::viewer::session::fresh_seed;
use egui::{Align2, Button, FontId, Rect, Role, Sense, Stroke, StrokeKind, Ui, Vec2, vec2};
use std::hash::{BuildHasher, BuildHasherDefault, DefaultHasher};

/// A larger world is not identified unasked, as it is most likely a soup.
const MOST_CELLS: u128 = 1 << 12;
const CENTRE: Block = block_cell(1, 1);

/// Has the selection or the world identified, to learn which transitions it needs.
pub(super) fn ask_what_is_needed(controller: &mut Controller) {
    let is_small = controller.selection.is_some() || controller.status().extent.population <= MOST_CELLS;
    if is_small && controller.needs_asking(Page::Identity) {
        controller.ask(Page::Identity);
    }
}

/// The least and the greatest rule of the pattern, if it is periodic.
fn range_of_the_pattern(controller: &Controller) -> Option<[Transitions; 2]> {
    let report = controller.status().identity.as_ref().filter(|report| !report.is_stale)?;
    let identity = &report.finding().filter(|found| found.area == controller.selection)?.identity;
    Some([identity.min_rule.as_ref()?.transitions()?, identity.max_rule.as_ref()?.transitions()?])
}

/// Returns the rule that a click has made of `rule`.
pub(super) fn show(
    ui: &mut Ui,
    rule: Option<&Rule>,
    controller: &Controller,
    colours: &Colours,
) -> Option<Rule> {
    let Some((rule, had)) = rule.and_then(|rule| Some((rule, rule.transitions()?))) else {
        ui.weak(
            "Only an isotropic rule of eight neighbours has transitions to draw, such as B3/S23 or B2-a/S12.",
        );
        return None;
    };
    let range = range_of_the_pattern(controller);
    let fixed = range.map_or(Transitions::NONE, |[least, most]| least | !most);
    let broken = range.map_or(Transitions::NONE, |[least, _]| (had ^ least) & fixed);
    let mut changed = None;
    let examples = Transitions::examples();
    let kind_and_count = |block: &Block| (block & CENTRE, (block & !CENTRE).count_ones());
    for kind in examples.chunk_by(|first, second| first & CENTRE == second & CENTRE) {
        ui.horizontal_wrapped(|ui| {
            ui.spacing_mut().item_spacing = vec2(2.0, 3.0);
            ui.spacing_mut().button_padding.x = 4.0;
            for blocks in kind.chunk_by(|first, second| kind_and_count(first) == kind_and_count(second)) {
                let all =
                    blocks.iter().fold(Transitions::NONE, |all, &block| all | Transitions::of_block(block));
                let name = &Transitions::name_of(blocks[0])[..2];
                // A count is never left at the end of a row without its first picture.
                if ui.available_size_before_wrap().x < 2.5 * size(ui).x {
                    ui.end_row();
                }
                let button =
                    Button::new(name).frame_when_inactive(false).min_size(size(ui)).sense(Sense::CLICK);
                if ui.add(button).accessible_name(format!("All of {name}")).clicked() {
                    changed = Some(if had.contains(all) { had & !all } else { had | all });
                }
                for &block in blocks {
                    let own = Transitions::of_block(block);
                    let mark = fixed
                        .contains(own)
                        .then(|| if broken.contains(own) { colours.error } else { colours.text });
                    if arrangement(ui, block, had.contains(own), mark, colours).clicked() {
                        changed = Some(had ^ own);
                    }
                }
            }
        });
        ui.add_space(2.0);
    }
    ui.horizontal_wrapped(|ui| {
        if ui.add(Button::new("A nearby rule").sense(Sense::CLICK)).clicked() {
            changed = Some(nearby(had, fixed, fresh_seed()));
        }
        let subject = if controller.selection.is_some() { "selection" } else { "pattern" };
        hint(
            ui,
            match range {
                None => {
                    "Select a still life, an oscillator or a ship to see which of these it needs.".to_owned()
                }
                Some(_) if broken == Transitions::NONE => {
                    format!("The {subject} needs the framed ones as they are.")
                }
                Some(_) => format!("The {subject} would not do as it does now: see the red frames."),
            },
        );
    });
    changed.map(|transitions| rule.with_transitions(transitions))
}

fn size(ui: &Ui) -> Vec2 {
    vec2(target(ui, 25.0), target(ui, 37.0))
}

/// With a frame in the colour of `mark`, if the pattern needs it as it was.
fn arrangement(
    ui: &mut Ui,
    block: Block,
    is_on: bool,
    mark: Option<egui::Color32>,
    colours: &Colours,
) -> egui::Response {
    const CELL: f32 = 6.0;
    let (rect, response) = ui.allocate_exact_size(size(ui), Sense::CLICK);
    let painter = ui.painter();
    if is_on || response.hovered() {
        painter.rect_filled(rect, 4, if is_on { ui.visuals().selection.bg_fill } else { colours.raised });
    }
    if let Some(colour) = mark {
        painter.rect_stroke(rect, 4, Stroke::new(1.0, colour), StrokeKind::Inside);
    }
    let corner = (rect.center_top() + vec2(0.5 - 1.5 * CELL, 4.0)).floor();
    for (column, row) in (0..3).flat_map(|row| (0..3).map(move |column| (column, row))) {
        let place =
            Rect::from_min_size(corner + vec2(column as f32, row as f32) * CELL, Vec2::splat(CELL - 1.0));
        let colour = match block & block_cell(column, row) {
            0 => colours.line,
            _ if is_on => colours.accent,
            _ => colours.faint,
        };
        painter.rect_filled(place, 0, colour);
    }
    let name = Transitions::name_of(block);
    let colour = if is_on { colours.strong } else { colours.faint };
    painter.text(
        rect.center_bottom() - vec2(0.0, 1.0),
        Align2::CENTER_BOTTOM,
        &name[2..],
        FontId::proportional(11.0),
        colour,
    );
    access::name_choice(
        &response,
        Role::CheckBox,
        &format!("{name}{}", if mark.is_some() { ", needed" } else { "" }),
        is_on,
    );
    response.on_hover_text(name)
}

/// With up to three transitions switched, but none that is `fixed`, and none with which every soup would explode.
fn nearby(rule: Transitions, fixed: Transitions, seed: u64) -> Transitions {
    let explodes = |block: Block| {
        block & CENTRE == 0 && (block.count_ones() < 2 || Transitions::name_of(block) == "B2a")
    };
    let free =
        Transitions::examples().into_iter().filter(|&block| !explodes(block)).map(Transitions::of_block);
    let mut free: Vec<_> = free.filter(|&transition| !fixed.contains(transition)).collect();
    let random = |number: u128| BuildHasherDefault::<DefaultHasher>::new().hash_one((seed, number));
    free.sort_by_key(|transition| random(transition.0));
    free.into_iter().take(1 + (random(0) % 3) as usize).fold(rule, |rule, transition| rule ^ transition)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_nearby_rule_differs_a_little_and_only_where_it_may() {
        let of = |text: &str| text.parse::<Rule>().unwrap().transitions().unwrap();
        let (life, fixed) = (of("B3/S23"), of("B3/S012345"));
        let changes: Vec<_> = (0..200).map(|seed| nearby(life, fixed, seed) ^ life).collect();
        for change in &changes {
            assert!((1..=3).contains(&change.0.count_ones()));
            assert_eq!(*change & (fixed | of("B012a/S")), Transitions::NONE);
        }
        assert!(changes.iter().fold(Transitions::NONE, |all, &change| all | change).0.count_ones() > 40);
    }
}
