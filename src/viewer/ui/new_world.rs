//! The dialogs for a new world, and for another grid under the present one.

use super::form::{Form, hint, row};
use super::list;
use super::style::is_phone;
use crate::error::{Error, Result};
use crate::rule::{Rule, RuleSpec};
use crate::space::{Axis, Joins, Size, Surface, Topology};
use crate::units::{parse_count, parse_density};
use crate::viewer::session::{Command, ReplaceWorld, Status, fresh_seed, percentage};
use egui::Ui;

/// How far a soup goes along an endless side, until the user says otherwise.
const SOUP_SIDE: u64 = 1024;

/// So many of them are shown until more are asked for.
const USUAL_TOPOLOGIES: usize = 3;
const TOPOLOGIES: [(Topology, &str, &str); 8] = [
    (Topology::Torus, "Torus", "Opposite edges join, with or without a shift."),
    (Topology::Plane, "Plane", "Cells beyond the edges are dead."),
    (Topology::Unbounded, "Unbounded", "There are no edges. A size is only for a soup."),
    (Topology::Tube, "Tube", "Two edges join, and the other way there is no end."),
    (Topology::Strip, "Strip", "Two edges are walls, and the other way there is no end."),
    (Topology::Klein, "Klein bottle", "Opposite edges join, one pair with a twist."),
    (Topology::Cross, "Cross-surface", "Opposite edges join, both pairs with a twist."),
    (Topology::Sphere, "Sphere", "In a square, the top joins the left and the bottom the right."),
];

pub(in crate::viewer) struct NewWorld {
    size: String,
    rule: String,
    density: String,
    seed: String,
    edges: Edges,
}

pub(in crate::viewer) struct NewGrid {
    size: String,
    edges: Edges,
}

/// A surface, all but its size.
struct Edges {
    topology: Topology,
    /// The pair that is shifted or twisted, or the only pair. The top and the bottom run along `Axis::X`.
    along: Axis,
    shift: String,
    shows_all: bool,
}

impl NewWorld {
    pub fn like(status: &Status) -> Self {
        let [width, height] = Axis::BOTH.map(|axis| status.surface.side(axis).unwrap_or(SOUP_SIDE));
        Self {
            size: format!("{width}x{height}"),
            rule: status.rule.to_string(),
            density: percentage(status.density),
            seed: fresh_seed().to_string(),
            edges: Edges::of(status.surface),
        }
    }

    pub(super) fn show(&mut self, ui: &mut Ui, form: &mut Form) {
        self.edges.take_keys(ui);
        let names_a_grid = self.rule.contains(':');
        egui::Grid::new("new world").num_columns(2).spacing([16.0, 8.0]).show(ui, |ui| {
            let size = if self.edges.topology == Topology::Unbounded { "Soup size" } else { "Size" };
            row(ui, size, |ui| _ = form.field(ui, "Size", &mut self.size, "4096 or 1920x1080", true));
            row(ui, "Rule", |ui| _ = form.field(ui, "Rule", &mut self.rule, "B3/S23", false));
            row(ui, "Density", |ui| _ = form.field(ui, "Density", &mut self.density, "0, to draw on", false));
            row(ui, "Seed", |ui| _ = form.field(ui, "Seed", &mut self.seed, "any whole number", false));
            if names_a_grid {
                row(ui, "Edges", |ui| _ = ui.label("As the rule says after its colon"));
            } else {
                self.edges.show(ui, form);
            }
        });
        hint(ui, "A density of 0 gives an empty world to draw on. Up and Down pick the edges.");
        let command = self.replacement(&form.controller.status().rule).map(Command::Leave);
        form.submit(ui, "Create", command);
    }

    fn replacement(&self, present: &Rule) -> Result<ReplaceWorld> {
        let density = if self.density.trim().is_empty() { 0.0 } else { parse_density(&self.density)? };
        let seed = parse_count(&self.seed).map_err(|error| error.at("the seed"))?;
        let spec = RuleSpec::typed_over(&self.rule, present)?;
        let needs_no_size = density == 0.0 && self.edges.topology == Topology::Unbounded;
        let typed_size = if needs_no_size { Size::new(SOUP_SIDE, SOUP_SIDE)? } else { self.size.parse()? };
        let surface = spec.surface.map_or_else(|| self.edges.surface(typed_size), Ok)?;
        let [width, height] =
            Axis::BOTH.map(|axis| surface.side(axis).unwrap_or(typed_size.area().side(axis)));
        let rule = RuleSpec { surface: Some(surface), ..spec };
        Ok(ReplaceWorld::New { rule, size: Size::new(width, height)?, density, seed })
    }
}

impl NewGrid {
    pub fn like(status: &Status) -> Self {
        let [width, height] = Axis::BOTH.map(|axis| {
            let roomy =
                status.extent.bounding_box.map(|live| (2 * live.side(axis)).next_power_of_two().max(64));
            status.surface.side(axis).or(roomy).unwrap_or(SOUP_SIDE)
        });
        Self { size: format!("{width}x{height}"), edges: Edges::of(status.surface) }
    }

    pub(super) fn show(&mut self, ui: &mut Ui, form: &mut Form) {
        self.edges.take_keys(ui);
        egui::Grid::new("new grid").num_columns(2).spacing([16.0, 8.0]).show(ui, |ui| {
            if self.edges.topology != Topology::Unbounded {
                row(ui, "Size", |ui| _ = form.field(ui, "Size", &mut self.size, "4096 or 1920x1080", true));
            }
            self.edges.show(ui, form);
        });
        hint(ui, "The cells, the rule and the generation stay. Up and Down pick the edges.");
        let rule = form.controller.status().rule.clone();
        form.submit(
            ui,
            "Change",
            self.surface().map(|it| Command::SetRule(RuleSpec { rule, surface: Some(it) })),
        );
    }

    fn surface(&self) -> Result<Surface> {
        if self.edges.topology == Topology::Unbounded {
            Ok(Surface::UNBOUNDED)
        } else {
            self.edges.surface(self.size.parse()?)
        }
    }
}

impl Edges {
    fn of(surface: Surface) -> Self {
        let (along, shift) = match surface.joins {
            Joins::Shifted { along, by } => (along, by),
            Joins::Klein { along, is_shifted } => (along, is_shifted.into()),
            _ if surface.side(Axis::X).is_some() && surface.side(Axis::Y).is_none() => (Axis::Y, 0),
            _ => (Axis::X, 0),
        };
        Self { topology: surface.topology(), along, shift: shift.to_string(), shows_all: shift != 0 }
    }

    fn take_keys(&mut self, ui: &Ui) {
        let place = TOPOLOGIES.iter().position(|&(topology, ..)| topology == self.topology);
        let next = list::stepped(place, list::take_steps(ui, 1, 1), TOPOLOGIES.len());
        if let Some(next) = next.filter(|_| next != place) {
            self.topology = TOPOLOGIES[next].0;
            self.shift = "0".to_owned();
        }
    }

    fn show(&mut self, ui: &mut Ui, form: &Form) {
        let before = self.topology;
        self.shows_all |= !TOPOLOGIES[..USUAL_TOPOLOGIES].iter().any(|&(usual, ..)| usual == before);
        row(ui, "Edges", |ui| {
            ui.vertical(|ui| {
                ui.spacing_mut().item_spacing = egui::vec2(2.0, 2.0);
                let count = if self.shows_all { TOPOLOGIES.len() } else { USUAL_TOPOLOGIES };
                for line in TOPOLOGIES[..count].chunks(if is_phone(ui) { TOPOLOGIES.len() } else { 5 }) {
                    ui.horizontal_wrapped(|ui| {
                        for &(topology, name, meaning) in line {
                            ui.selectable_value(&mut self.topology, topology, name).on_hover_text(meaning);
                        }
                        self.shows_all = self.shows_all || ui.selectable_label(false, "More…").clicked();
                    });
                }
            });
        });
        if self.topology != before {
            self.shift = "0".to_owned();
        }
        if self.shows_all && self.can_shift() {
            row(ui, "Shift", |ui| _ = form.field(ui, "Shift", &mut self.shift, "0", false));
        }
        let pair = match self.topology {
            Topology::Torus if self.shift().is_ok_and(|shift| shift != 0) => "Shifted",
            Topology::Klein => "Twisted",
            Topology::Tube => "Joined",
            Topology::Strip => "Walls",
            _ => return,
        };
        row(ui, pair, |ui| {
            ui.horizontal(|ui| {
                ui.selectable_value(&mut self.along, Axis::X, "Top and bottom");
                ui.selectable_value(&mut self.along, Axis::Y, "Left and right");
            });
        });
    }

    fn can_shift(&self) -> bool {
        matches!(self.topology, Topology::Torus | Topology::Klein)
    }

    fn shift(&self) -> Result<i64> {
        match self.shift.trim() {
            "" => Ok(0),
            text => {
                text.parse().map_err(|_| Error::input("a shift is a whole number of cells, such as 5 or -2"))
            }
        }
    }

    fn surface(&self, size: Size) -> Result<Surface> {
        let along = self.along;
        let joins = match (self.topology, self.shift()?) {
            (Topology::Torus, by) => Joins::Shifted { along, by },
            (Topology::Klein, shift @ (0 | 1)) => Joins::Klein { along, is_shifted: shift == 1 },
            (Topology::Klein, _) => return Err(Error::input("a Klein bottle has a shift of 0 or 1")),
            (Topology::Tube | Topology::Strip, _) if along == Axis::Y => {
                return Ok(Surface::of(self.topology, Size::new(size.height(), size.width())?)?.transposed());
            }
            (topology, _) => return Surface::of(topology, size),
        };
        Surface { area: size.area(), joins }.resized(size)
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::viewer::session::Session;

    fn dialog_on(suffix: &str) -> NewWorld {
        let world =
            crate::World::builder().grid(suffix).unwrap().engine(crate::engine::EngineKind::Reference);
        NewWorld::like(&Session::paused(world).status().unwrap())
    }

    fn grid_made(dialog: &NewWorld) -> Result<String> {
        let ReplaceWorld::New { rule, .. } = dialog.replacement(&Rule::LIFE)? else {
            panic!("not a new world")
        };
        Ok(rule.surface.and_then(Surface::suffix).unwrap_or_default())
    }

    #[test]
    fn it_opens_on_the_present_grid_whatever_that_is() {
        let bounded = ["T30,20", "P30,20", "T30+5,20", "T30,20-2", "K30*,20", "K30,20*+1", "C30,20", "S30"];
        for suffix in bounded.into_iter().chain(["T0,20", "T30,0", "P0,20", "P30,0"]) {
            assert_eq!(grid_made(&dialog_on(suffix)).unwrap(), suffix);
        }
        assert_eq!(grid_made(&dialog_on("T0,0")).unwrap(), "");
    }

    #[test]
    fn a_grid_in_the_rule_wins_and_edges_that_cannot_join_are_refused() {
        let mut dialog = dialog_on("K31*,20");
        for (topology, shift, complaint) in [
            (Topology::Klein, "1", "31 is odd"),
            (Topology::Klein, "2", "a shift of 0 or 1"),
            (Topology::Torus, "half", "a whole number of cells"),
            (Topology::Sphere, "0", "a sphere is square"),
        ] {
            dialog.edges = Edges { topology, along: Axis::X, shift: shift.to_owned(), shows_all: true };
            assert!(grid_made(&dialog).unwrap_err().to_string().contains(complaint), "{complaint}");
        }
        dialog.rule = "HighLife:C8,6".to_owned();
        assert_eq!(grid_made(&dialog).unwrap(), "C8,6");
    }
}
