//! What the world or the selection is, and for an oscillator the period of each of its cells.

use super::finding;
use crate::analysis::identify::{PatternKind, PeriodMap};
use crate::render::Theme;
use crate::units::with_commas;
use crate::viewer::actions::Page;
use crate::viewer::controller::Controller;
use crate::viewer::session::Identification;
use crate::viewer::ui::style::Colours;
use crate::viewer::ui::wording::{capitalised, count};
use egui::ecolor::Hsva;
use egui::{
    Color32, ColorImage, Label, RichText, ScrollArea, Sense, TextureHandle, TextureOptions, Ui, Vec2, vec2,
};
use std::collections::BTreeMap;
use std::sync::Arc;

/// A larger oscillator has several cells to a pixel, which shows the longest period among them.
const MOST_PIXELS: u64 = 200;
const LARGEST_CELL: f32 = 14.0;
const LEAST_HEIGHT: f32 = 80.0;

/// The picture of the last period map, and what it was made for.
#[derive(Default)]
pub(super) struct Pictures(Option<(Arc<Identification>, Theme, Map)>);

struct Map {
    texture: TextureHandle,
    /// The colour of each period, and how many cells have it.
    legend: BTreeMap<u64, (Color32, u64)>,
}

pub(super) fn show(ui: &mut Ui, pictures: &mut Pictures, controller: &mut Controller, colours: &Colours) {
    let report = controller.status().identity.clone();
    let Some(found) = finding(ui, Page::Identity, report, controller, colours) else { return };
    let theme = controller.settings.theme;
    pictures.0.take_if(|(of, made_for, _)| !Arc::ptr_eq(of, &found) || *made_for != theme);
    ScrollArea::vertical().auto_shrink(false).show(ui, |ui| {
        facts(ui, &found, colours);
        if let Some(periods) = &found.periods {
            let (.., map) =
                pictures.0.get_or_insert_with(|| (found.clone(), theme, Map::new(ui, periods, colours)));
            map.show(ui);
        }
    });
}

fn facts(ui: &mut Ui, found: &Identification, colours: &Colours) {
    let identity = &found.identity;
    let kind = identity.kind.to_string().replace('-', " ");
    let title = identity.name.as_ref().unwrap_or(&kind);
    ui.label(RichText::new(capitalised(title)).heading().color(colours.strong));
    let subject = found
        .area
        .map_or("The world".to_owned(), |area| format!("The {} × {} selection", area.width, area.height));
    ui.weak(format!("{subject}, at generation {}", count(found.generation.into())));
    if identity.kind == PatternKind::Unknown {
        ui.label(format!("Nothing was proved in {} generations.", count(identity.generations.into())));
    }
    ui.spacing_mut().interact_size.y = 18.0;
    ui.spacing_mut().item_spacing.y = 2.0;
    for (label, value) in
        identity.facts().filter(|&(label, _)| label != "name" && (label != "kind" || identity.name.is_some()))
    {
        ui.horizontal(|ui| {
            ui.weak(capitalised(label));
            ui.add_space((112.0 - ui.min_rect().width()).max(0.0) - 8.0);
            let shown =
                ui.add(Label::new(&value).truncate().show_tooltip_when_elided(false).sense(Sense::CLICK));
            if shown.on_hover_text(format!("{value:.300}\nClick to copy")).clicked() {
                ui.ctx().copy_text(value);
            }
        });
    }
}

impl Map {
    fn new(ui: &Ui, periods: &PeriodMap, colours: &Colours) -> Self {
        let mut legend = BTreeMap::new();
        for &(_, period) in &periods.cells {
            legend.entry(period).or_insert((colours.faint.gamma_multiply(0.7), 0)).1 += 1;
        }
        // Hues that are a golden section apart stay distinct however many there are.
        let accent = Hsva::from(colours.accent);
        for (place, (_, (colour, _))) in
            legend.iter_mut().rev().filter(|(period, _)| **period > 1).enumerate()
        {
            *colour = Hsva { h: (accent.h + place as f32 * 0.382).fract(), ..accent }.into();
        }
        let area = periods.area;
        let cells_a_pixel = area.width.max(area.height).div_ceil(MOST_PIXELS);
        let size = [area.width, area.height].map(|side| side.div_ceil(cells_a_pixel) as usize);
        let mut longest = vec![0; size[0] * size[1]];
        for &((x, y), period) in &periods.cells {
            let [column, row] =
                [x.abs_diff(area.x), y.abs_diff(area.y)].map(|at| (at / cells_a_pixel) as usize);
            longest[row * size[0] + column] = period.max(longest[row * size[0] + column]);
        }
        let colour_of = |period| legend.get(&period).map_or(colours.background, |&(colour, _)| colour);
        let image = ColorImage::new(size, longest.into_iter().map(colour_of).collect());
        Self { texture: ui.ctx().load_texture("periods", image, TextureOptions::NEAREST), legend }
    }

    fn show(&self, ui: &mut Ui) {
        ui.add_space(10.0);
        let cells = self.texture.resolution_vec2();
        let legend_height = 20.0 * self.legend.len() as f32 + 10.0;
        let room = vec2(ui.available_width(), (ui.available_height() - legend_height).max(LEAST_HEIGHT));
        let pixels = ((room / cells).min_elem().min(LARGEST_CELL) * ui.pixels_per_point()).floor();
        ui.image((self.texture.id(), cells * pixels.max(1.0) / ui.pixels_per_point()));
        ui.add_space(6.0);
        for (&period, &(colour, cells)) in self.legend.iter().rev() {
            ui.horizontal(|ui| {
                let (swatch, _) = ui.allocate_exact_size(Vec2::splat(12.0), Sense::hover());
                ui.painter().rect_filled(swatch, 2, colour);
                ui.label(if period == 1 {
                    "Still".to_owned()
                } else {
                    format!("Period {}", with_commas(period))
                });
                ui.weak(format!("{} {}", with_commas(cells), if cells == 1 { "cell" } else { "cells" }));
            });
        }
    }
}
