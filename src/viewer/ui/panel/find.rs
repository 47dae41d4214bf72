//! The searches for rules, gliders and soups, and what they have found.

use super::row::{self, PICTURE, Row};
use crate::cells::pattern::{Anchor, Pattern};
use crate::engine::EngineKind;
use crate::error::Result;
use crate::format::apgcode;
use crate::render::Theme;
use crate::rule::RuleSpec;
use crate::space::{Rect, Symmetry};
use crate::units::with_commas;
use crate::viewer::controller::Controller;
use crate::viewer::session::{Command, Hit, ReplaceWorld, SearchKind};
use crate::viewer::ui::list::List;
use crate::viewer::ui::style::Colours;
use crate::viewer::ui::wording::sentence;
use crate::viewer::ui::{access, tiles};
use crate::world::World;
use egui::{Button, Id, Sense, TextureHandle, Ui};
use std::collections::HashMap;

const MOST_PICTURES: usize = 500;

#[derive(Clone, Copy, PartialEq)]
enum Sought {
    Rules,
    Collisions,
    Soups,
}

pub(super) struct Finder {
    sought: Sought,
    room: u64,
    moves: Option<bool>,
    longest_period: Option<u64>,
    gliders: u64,
    has_a_target: bool,
    symmetry: &'static str,
    /// The file of the result that was last opened.
    opened: String,
    /// By the file and the apgcode.
    pictures: HashMap<(String, Option<String>, Theme), Option<TextureHandle>>,
}

impl Default for Finder {
    fn default() -> Self {
        Self {
            sought: Sought::Rules,
            room: 0,
            moves: None,
            longest_period: None,
            gliders: 3,
            has_a_target: true,
            symmetry: "C1",
            opened: String::new(),
            pictures: HashMap::new(),
        }
    }
}

impl Finder {
    pub fn show(&mut self, ui: &mut Ui, controller: &mut Controller, colours: &Colours) {
        let results = controller.status().search.clone();
        let is_running = results.as_ref().is_some_and(|results| results.is_running);
        // A short panel has room for the choices or for the results.
        let is_short = ui.available_height() < 6.0 * ui.spacing().interact_size.y + 3.0 * row::HEIGHT;
        let has_hits = results.as_ref().is_some_and(|results| !results.hits.is_empty());
        if is_short && has_hits {
            egui::CollapsingHeader::new("Choices")
                .show(ui, |ui| self.choices(ui, controller.selection.is_some()));
        } else {
            self.choices(ui, controller.selection.is_some());
        }
        ui.horizontal(|ui| {
            if ui.add(Button::new("Search").sense(Sense::CLICK)).clicked() {
                controller.send(Command::Search(self.kind(), controller.selection));
            }
            if is_running && ui.add(Button::new("Stop").sense(Sense::CLICK)).clicked() {
                controller.send(Command::StopSearch);
            }
        });
        let Some(results) = results else { return };
        match &results.failure {
            Some(why) => access::announce(&ui.colored_label(colours.error, sentence(why))),
            None => _ = ui.weak(&results.summary),
        }
        self.list(ui, &results.hits, controller, colours);
    }

    fn choices(&mut self, ui: &mut Ui, has_a_selection: bool) {
        let subject = if has_a_selection { "The selection" } else { "This pattern" };
        let all = [(Sought::Rules, "Rules"), (Sought::Collisions, "Collisions"), (Sought::Soups, "Soups")];
        choose(ui, "Look for", &mut self.sought, &all);
        match self.sought {
            Sought::Rules => {
                choose(
                    ui,
                    "Of",
                    &mut self.moves,
                    &[(None, "Any"), (Some(true), "Ships"), (Some(false), "Oscillators")],
                );
                choose(
                    ui,
                    "Period",
                    &mut self.longest_period,
                    &[(None, "Any"), (Some(4), "To 4"), (Some(8), "To 8"), (Some(16), "To 16")],
                );
                choose(ui, "Room", &mut self.room, &[(0, "Its own"), (1, "+1"), (2, "+2"), (3, "+3")]);
            }
            Sought::Collisions => {
                choose(ui, "Gliders", &mut self.gliders, &[(2, "2"), (3, "3"), (4, "4")]);
                choose(ui, "Making", &mut self.has_a_target, &[(true, subject), (false, "Anything")]);
            }
            Sought::Soups => {
                choose(
                    ui,
                    "Shape",
                    &mut self.symmetry,
                    &["C1", "C2_4", "D2_+1", "D8_1"].map(|name| (name, name)),
                );
            }
        }
    }

    fn kind(&self) -> SearchKind {
        match self.sought {
            Sought::Rules => {
                SearchKind::Rules { room: self.room, moves: self.moves, longest_period: self.longest_period }
            }
            Sought::Collisions => {
                SearchKind::Collisions { gliders: self.gliders, has_a_target: self.has_a_target }
            }
            Sought::Soups => {
                SearchKind::Soups(self.symmetry.parse::<Symmetry>().expect("each choice is a symmetry"))
            }
        }
    }

    fn list(&mut self, ui: &mut Ui, hits: &[Hit], controller: &mut Controller, colours: &Colours) {
        if self.pictures.len() > MOST_PICTURES {
            self.pictures.clear();
        }
        let theme = controller.settings.theme;
        let list = List {
            id: Id::unique("found"),
            count: hits.len(),
            row_height: row::HEIGHT,
            height: ui.available_height(),
            // A highlight is scrolled to whenever the list grows, which it does all through a search.
            highlighted: None,
        };
        list.show(ui, colours, |ui, place, response| {
            let hit = &hits[place];
            if hit.file == self.opened {
                ui.painter().rect_filled(response.rect, 6, ui.visuals().selection.bg_fill);
            }
            let picture =
                self.pictures.entry((hit.file.clone(), hit.apgcode.clone(), theme)).or_insert_with(|| {
                    let image = tiles::portrait(&pictured(hit).ok()?, PICTURE, ui.pixels_per_point(), theme);
                    Some(tiles::texture(ui, image.ok()?))
                });
            let tally = hit.count.map(with_commas).unwrap_or_default();
            Row { picture: picture.as_ref(), title: &hit.title, detail: &hit.detail, tally: &tally }.paint(
                ui,
                response.rect,
                colours,
            );
            let response = response.on_hover_cursor(egui::CursorIcon::PointingHand);
            if response.on_hover_text(format!("{:.300}\n{:.300}", hit.title, hit.detail)).clicked() {
                self.opened.clone_from(&hit.file);
                controller.send(Command::Leave(ReplaceWorld::Text(hit.file.as_str().into())));
            }
            format!("{}, {}", hit.title, hit.detail)
        });
    }
}

/// Its buttons never take the keyboard from the cells.
fn choose<T: Copy + PartialEq>(ui: &mut Ui, name: &str, value: &mut T, choices: &[(T, &str)]) {
    ui.horizontal(|ui| {
        ui.spacing_mut().item_spacing.x = 2.0;
        ui.spacing_mut().button_padding.x = 5.0;
        ui.weak(name);
        ui.add_space((54.0 - ui.min_rect().width()).max(0.0));
        for &(choice, label) in choices {
            if ui.add(Button::selectable(*value == choice, label).sense(Sense::CLICK)).clicked() {
                *value = choice;
            }
        }
    });
}

fn pictured(hit: &Hit) -> Result<Pattern> {
    let opened: Pattern = hit.file.parse()?;
    let rule = RuleSpec { rule: opened.rule(), surface: None };
    // The code of something that grows spells no cells, so its soup is shown.
    if let Some(Ok(object)) = hit.apgcode.as_ref().map(|code| apgcode::parse(code, Some(rule))) {
        return Ok(object);
    }
    let mut world = World::builder().pattern(opened).engine(EngineKind::Cpu).build()?;
    world.advance(hit.age)?;
    let live = world.bounding_box()?.unwrap_or(Rect::centred(1, 1));
    Ok(Pattern::new(world.read(live)?, Anchor::Absolute))
}
