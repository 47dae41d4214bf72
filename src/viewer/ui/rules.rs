//! The dialog for the rule: a line to type it on, what it means, and the gallery.

use super::form::Form;
use super::tiles::{self, SPACING, THUMBNAIL, TILE};
use crate::engine::EngineKind;
use crate::error::Result;
use crate::render::{Camera, Theme};
use crate::rule::{Rule, RuleSpec};
use crate::space::Size;
use crate::viewer::gallery::{self, Exhibit, FAMILIES};
use crate::viewer::session::{Command, Departure, Status, percentage};
use crate::world::World;
use egui::{Button, Key, RichText, TextureHandle, Ui, vec2};
use std::collections::HashMap;

/// Room for the longest explanations, so that the gallery holds still while a rule is typed.
const EXPLANATION_HEIGHT: f32 = 58.0;
const GENERATIONS_IN_THUMBNAIL: u64 = 30;

pub(in crate::viewer) struct Rules {
    text: String,
    /// The place in the gallery of the family on show.
    family: usize,
    thumbnails: HashMap<&'static str, Option<TextureHandle>>,
}

impl Rules {
    pub fn starting_at(status: &Status) -> Self {
        let family = gallery::find(status.rule).map_or(0, |(family, _)| family);
        Self { text: status.rule.to_string(), family, thumbnails: HashMap::new() }
    }

    pub(super) fn show(&mut self, ui: &mut Ui, form: &mut Form) {
        let field =
            form.field(ui, &mut self.text, "B3/S23, B2-a/S12, 345/2/4, 5,34,45,34,58 or a name", true);
        let surface = form.controller.status().surface;
        let typed = RuleSpec::with_all_states(&self.text)
            .and_then(|spec| spec.rule.check_surface(spec.surface.unwrap_or(surface)).map(|()| spec));
        let rule = typed.as_ref().ok().map(|spec| spec.rule);
        let known = rule.and_then(gallery::find);
        if let Some((family, _)) = known.filter(|_| field.changed()) {
            self.family = family;
        }
        ui.vertical(|ui| {
            ui.set_min_height(EXPLANATION_HEIGHT);
            match &typed {
                Ok(spec) => explain(ui, form, *spec, known.map(|(_, exhibit)| exhibit)),
                Err(_) if self.text.trim().is_empty() => _ = ui.weak("Type a rule, or pick one below."),
                Err(error) => form.complain_of_typing(ui, error),
            }
        });
        self.gallery(ui, form, rule);
        let hint =
            "Change keeps the cells and the generation. To change the grid too, add it as in :K60*,40.";
        ui.small(RichText::new(hint).weak());

        let density = known.map_or(form.controller.status().density, |(_, exhibit)| exhibit.density);
        let spec = typed.ok();
        let start_soup = |ui: &mut Ui, form: &mut Form| {
            let label = format!("New {} soup", percentage(density));
            let button = Button::new(label).shortcut_text("Shift+Enter").min_size(vec2(80.0, 28.0));
            let is_asked = ui.add_enabled(spec.is_some(), button).clicked() || ui.input(has_shift_enter);
            if let Some(spec) = spec.filter(|_| is_asked) {
                form.finish(Command::Leave(Departure::Soup(spec, density)));
            }
        };
        if form.buttons(ui, "Change", spec.is_some(), start_soup)
            && let Some(spec) = spec
        {
            form.finish(Command::SetRule(spec));
        }
    }

    fn gallery(&mut self, ui: &mut Ui, form: &Form, typed: Option<Rule>) {
        ui.horizontal_wrapped(|ui| {
            ui.spacing_mut().item_spacing.x = 2.0;
            for (family, (name, _)) in FAMILIES.into_iter().enumerate() {
                ui.selectable_value(&mut self.family, family, name);
            }
        });
        let exhibits = FAMILIES[self.family].1;
        // One in each frame, so that typing never waits for them all.
        if let Some(exhibit) = exhibits.iter().find(|exhibit| !self.thumbnails.contains_key(exhibit.name)) {
            self.thumbnails.insert(exhibit.name, thumbnail(ui, exhibit, form.controller.look.theme).ok());
            ui.ctx().request_repaint();
        }
        ui.vertical(|ui| {
            ui.set_min_height(2.0 * TILE.y + SPACING.y);
            ui.horizontal_wrapped(|ui| {
                ui.spacing_mut().item_spacing = SPACING;
                for (exhibit, rule) in exhibits.iter().filter_map(|it| Some((it, it.rule().ok()?))) {
                    let thumbnail = self.thumbnails.get(exhibit.name).and_then(Option::as_ref);
                    let tile = tiles::tile(ui, exhibit.name, thumbnail, typed == Some(rule), form.colours);
                    if tile.on_hover_text(exhibit.description).clicked() {
                        self.text = rule.to_string();
                        ui.ctx().request_repaint();
                    }
                }
            });
        });
    }
}

/// By the press itself, since Shift may be up again by the end of a slow frame.
fn has_shift_enter(input: &egui::InputState) -> bool {
    input.events.iter().any(|event| {
        matches!(event, egui::Event::Key { key: Key::Enter, pressed: true, modifiers, .. } if modifiers.shift)
    })
}

fn explain(ui: &mut Ui, form: &Form, spec: RuleSpec, exhibit: Option<&Exhibit>) {
    ui.spacing_mut().item_spacing.y = 2.0;
    if let Some(Exhibit { name, description, .. }) = exhibit {
        ui.colored_label(form.colours.accent, format!("{name}. {description}."));
    }
    let grid = spec.surface.map(|surface| format!(" The cells move to the {surface}."));
    ui.label(spec.rule.explanation() + &grid.unwrap_or_default());
}

/// A soup, a little way on.
fn thumbnail(ui: &Ui, exhibit: &Exhibit, theme: Theme) -> Result<TextureHandle> {
    let rule = exhibit.rule()?;
    let size = Size::new(THUMBNAIL.x as u64, THUMBNAIL.y as u64)?;
    let soup = World::builder().size(size).rule(rule).soup(exhibit.density, 1);
    let mut world = soup.engine(EngineKind::Cpu).build()?;
    world.advance(GENERATIONS_IN_THUMBNAIL)?;
    let points_a_cell = if rule.range() > 1 { 1.0 } else { 2.0 };
    let scale = (points_a_cell * f64::from(ui.pixels_per_point())).ceil();
    let camera = Camera::centred(size.area(), scale, tiles::pixels(ui));
    tiles::thumbnail(ui, &world.read(size.area())?, rule, &camera, theme)
}
