//! The dialog for the rule: a line to type it on, what it means, and the gallery.

use super::form::{Form, hint};
use super::list;
use super::style::{is_phone, is_touch};
use super::tiles::{self, SPACING, THUMBNAIL, TILE};
use super::transitions;
use crate::engine::EngineKind;
use crate::error::Result;
use crate::render::{Camera, Theme};
use crate::rule::{Rule, RuleSpec};
use crate::space::Size;
use crate::viewer::controller::Controller;
use crate::viewer::gallery::{self, FAMILIES, GalleryEntry};
use crate::viewer::session::{Command, ReplaceWorld, percentage};
use crate::world::World;
use egui::{TextureHandle, Ui};
use std::collections::HashMap;

/// Room for the longest explanations, so that the gallery holds still while a rule is typed.
const EXPLANATION_HEIGHT: f32 = 58.0;
/// That in which all of it fits.
const LEAST_HEIGHT: f32 = 420.0;
const GENERATIONS_IN_THUMBNAIL: u64 = 30;

pub(in crate::viewer) struct Rules {
    text: String,
    /// The last text that was read, and what it gave, since that may have taken a search for a file.
    read: Option<(String, Result<RuleSpec>)>,
    /// The place in the gallery of the family on show.
    family: usize,
    /// In place of that family.
    shows_transitions: bool,
    thumbnails: HashMap<&'static str, Option<TextureHandle>>,
}

impl Rules {
    pub fn starting_at(controller: &Controller) -> Self {
        let family = gallery::find(&controller.status().rule).map_or(0, |(family, _)| family);
        Self {
            text: controller.rule_label.clone(),
            read: None,
            family,
            shows_transitions: false,
            thumbnails: HashMap::new(),
        }
    }

    pub(super) fn show(&mut self, ui: &mut Ui, form: &mut Form) {
        self.step_through_gallery(list::take_steps(ui, 1, tiles::columns(ui)));
        let field = form.field(
            ui,
            "Rule",
            &mut self.text,
            "B3/S23, B2-a/S12, 345/2/4, 5,34,45,34,58, a name or a file",
            // A keyboard would cover the gallery.
            !is_touch(ui),
        );
        let surface = form.controller.status().surface;
        self.read.take_if(|(text, _)| *text != self.text);
        let read = || (self.text.clone(), RuleSpec::typed_over(&self.text, &form.controller.status().rule));
        let typed = self
            .read
            .get_or_insert_with(read)
            .1
            .clone()
            .and_then(|spec| spec.rule.check_surface(spec.surface.unwrap_or(surface)).map(|()| spec));
        let rule = typed.as_ref().ok().map(|spec| spec.rule.clone());
        let known = rule.as_ref().and_then(gallery::find);
        if let Some((family, _)) = known.filter(|_| field.changed()) {
            self.family = family;
        }
        ui.vertical(|ui| {
            ui.set_min_height(EXPLANATION_HEIGHT);
            match &typed {
                Ok(spec) => explain(ui, form, spec.clone(), known.map(|(_, entry)| entry)),
                Err(_) if self.text.trim().is_empty() => _ = ui.weak("Type a rule, or pick one below."),
                Err(error) => form.complain_of_typing(ui, error),
            }
        });
        // On a small screen the gallery is long, and would push the buttons out of sight.
        let has_buttons_first = is_phone(ui) || form.height < LEAST_HEIGHT;
        if !has_buttons_first {
            self.gallery(ui, form, rule.clone());
        }

        let density = known.map_or(form.controller.status().density, |(_, entry)| entry.density);
        let spec = typed.ok();
        let start_soup = |ui: &mut Ui, form: &mut Form| {
            let is_asked =
                form.second_button(ui, &format!("New {} soup", percentage(density)), spec.is_some());
            if let Some(spec) = spec.clone().filter(|_| is_asked) {
                form.finish(Command::Leave(ReplaceWorld::Soup(spec, density)));
            }
        };
        if form.buttons(ui, "Change", spec.is_some(), start_soup)
            && let Some(spec) = spec
        {
            form.finish(Command::SetRule(spec));
        }
        if has_buttons_first {
            self.gallery(ui, form, rule);
        }
    }

    fn step_through_gallery(&mut self, steps: isize) {
        if steps == 0 {
            return;
        }
        let entries =
            FAMILIES.iter().enumerate().flat_map(|(family, (_, all))| all.iter().map(move |it| (family, it)));
        let rules: Vec<_> =
            entries.filter_map(|(family, entry)| Some((family, entry.rule().ok()?))).collect();
        let typed = self.text.parse::<Rule>().ok();
        let from = rules.iter().position(|(_, rule)| Some(rule) == typed.as_ref());
        if let Some(place) = list::stepped(from, steps, rules.len()) {
            let (family, rule) = &rules[place];
            self.family = *family;
            self.text = gallery::label(rule);
        }
    }

    fn gallery(&mut self, ui: &mut Ui, form: &mut Form, typed: Option<Rule>) {
        ui.horizontal_wrapped(|ui| {
            ui.spacing_mut().item_spacing.x = 2.0;
            for (family, (name, _)) in FAMILIES.into_iter().enumerate() {
                if ui.selectable_label(self.family == family && !self.shows_transitions, name).clicked() {
                    (self.family, self.shows_transitions) = (family, false);
                }
            }
            if ui.selectable_label(self.shows_transitions, "Transitions").clicked() {
                self.shows_transitions = true;
                transitions::ask_what_is_needed(form.controller);
            }
        });
        ui.vertical(|ui| {
            ui.set_min_height(2.0 * TILE.y + SPACING.y);
            if !self.shows_transitions {
                self.family_tiles(ui, form, typed);
            } else if let Some(rule) = transitions::show(ui, typed.as_ref(), form.controller, form.colours) {
                // A grid that was typed after the rule stays.
                let grid = self.text.find(':').map_or("", |colon| &self.text[colon..]);
                self.text = format!("{rule}{grid}");
                ui.ctx().request_repaint();
            }
        });
        let keys = if is_touch(ui) { "" } else { " Up and Down go through the gallery." };
        hint(ui, format!("Change keeps the cells and the generation.{keys}"));
    }

    fn family_tiles(&mut self, ui: &mut Ui, form: &Form, typed: Option<Rule>) {
        let entries = FAMILIES[self.family].1;
        // One in each frame, so that typing never waits for them all.
        if let Some(entry) = entries.iter().find(|entry| !self.thumbnails.contains_key(entry.name)) {
            self.thumbnails.insert(entry.name, thumbnail(ui, entry, form.controller.settings.theme).ok());
            ui.ctx().request_repaint();
        }
        ui.horizontal_wrapped(|ui| {
            ui.spacing_mut().item_spacing = SPACING;
            for (entry, rule) in entries.iter().filter_map(|it| Some((it, it.rule().ok()?))) {
                let thumbnail = self.thumbnails.get(entry.name).and_then(Option::as_ref);
                let tile =
                    tiles::tile(ui, entry.name, thumbnail, typed.as_ref() == Some(&rule), form.colours);
                if tile.on_hover_text(entry.description).clicked() {
                    self.text = gallery::label(&rule);
                    ui.ctx().request_repaint();
                }
            }
        });
    }
}

fn explain(ui: &mut Ui, form: &Form, spec: RuleSpec, entry: Option<&GalleryEntry>) {
    ui.spacing_mut().item_spacing.y = 2.0;
    if let Some(GalleryEntry { name, description, .. }) = entry {
        ui.colored_label(form.colours.accent, format!("{name}. {description}."));
    }
    let grid = spec.surface.map(|surface| format!(" The cells move to the {surface}."));
    ui.label(spec.rule.explanation() + &grid.unwrap_or_default());
}

/// A soup, a little way on.
fn thumbnail(ui: &Ui, entry: &GalleryEntry, theme: Theme) -> Result<TextureHandle> {
    let rule = entry.rule()?;
    let size = Size::new(THUMBNAIL.x as u64, THUMBNAIL.y as u64)?;
    let soup = World::builder().size(size).rule(rule.clone()).soup(entry.density, 1);
    let mut world = soup.engine(EngineKind::Cpu).build()?;
    world.advance(GENERATIONS_IN_THUMBNAIL)?;
    let points_a_cell = if rule.range() > 1 { 1.0 } else { 2.0 };
    let scale = (points_a_cell * f64::from(ui.pixels_per_point())).ceil();
    let camera = Camera::centred(size.area(), scale, tiles::pixels(THUMBNAIL, ui.pixels_per_point()));
    let camera = camera.on_hexagons(rule.is_hexagonal());
    Ok(tiles::texture(ui, tiles::picture(&world.cells().read(size.area())?, &rule, &camera, theme)?))
}
