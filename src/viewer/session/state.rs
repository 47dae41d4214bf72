//! A world together with where it came from, and the ways to make one from another.

use super::recast::{keeps_every_state, recast};
use crate::cells::hash::Soup;
use crate::cells::pattern::{Anchor, Pattern};
use crate::engine::{EngineKind, EngineOptions};
use crate::error::{Result, printable};
use crate::rule::{Rule, RuleSpec};
use crate::space::{Axis, Size, Surface};
use crate::world::{World, WorldBuilder};
use std::hash::{BuildHasher, RandomState};
use std::path::Path;
use std::rc::Rc;

/// How far a soup goes along an endless side, if no size was ever given.
const SOUP_SIDE: u64 = 256;

/// Edits divide a world's life into epochs. Within one, the cells follow from the rule alone.
pub(super) type Epoch = u64;

/// All that undo puts back.
pub(super) struct State {
    pub world: World,
    pub epoch: Epoch,
    pub origin: Origin,
}

/// Where a world came from.
#[derive(Clone)]
pub(super) struct Origin {
    pub name: String,
    /// It names no engine: that is chosen each time it is built.
    recipe: WorldBuilder,
    /// The epoch and generation that the recipe gives.
    pub epoch: Epoch,
    pub generation: u64,
    /// The world as it last left that generation, if it had been edited by then.
    pub edited_start: Option<(Epoch, Rc<World>)>,
    /// The name of the file that it was read from.
    pub file_name: Option<String>,
}

impl State {
    pub fn start(mut recipe: WorldBuilder, epoch: Epoch) -> Result<Self> {
        let world = recipe.clone().build()?;
        recipe.engine = EngineOptions::default();
        let name = match (&recipe.pattern, recipe.soup) {
            (Some(pattern), _) => pattern.notes.name.clone().unwrap_or_else(|| "pattern".to_owned()),
            (None, Some(Soup { density, seed })) if density > 0.0 => {
                format!("{} soup, seed {seed}", percentage(density))
            }
            (None, _) => "untitled".to_owned(),
        };
        let generation = world.generation();
        let origin = Origin { name, recipe, epoch, generation, edited_start: None, file_name: None };
        Ok(Self { world, epoch, origin })
    }

    /// Notes the file that the world came from, and names the world after it if it has no name inside.
    pub fn name_after(&mut self, path: &Path) {
        let file_name = path.file_name().filter(|_| path.is_file());
        self.origin.file_name = file_name.map(|name| printable(&name.to_string_lossy()));
        if let (Some(name), None) = (&self.origin.file_name, &self.world.notes().name) {
            self.origin.name.clone_from(name);
        }
    }

    /// The density of the soup that the world began as, unless it began otherwise or empty.
    pub fn density(&self) -> Option<f64> {
        self.origin.recipe.soup.map(|soup| soup.density).filter(|&density| density > 0.0)
    }

    /// An empty world on this surface and under this rule.
    pub fn blank(&self) -> WorldBuilder {
        WorldBuilder { surface: Some(self.world.surface()), ..World::builder().rule(self.world.rule()) }
    }

    /// A new soup, on this surface unless `spec` names another. It fills every side that has an end.
    pub fn another_soup(&self, spec: RuleSpec, density: f64) -> Result<WorldBuilder> {
        let surface = spec.surface.unwrap_or(self.world.surface());
        let last_size = self.origin.recipe.size.map(Size::area);
        let [width, height] = Axis::BOTH.map(|axis| {
            let last_side = last_size.map(|area| area.side(axis));
            surface.side(axis).or(last_side).unwrap_or(SOUP_SIDE)
        });
        let blank = WorldBuilder { surface: Some(surface), ..World::builder().rule(spec.rule) };
        Ok(blank.size(Size::new(width, height)?).soup(density, fresh_seed()))
    }

    /// The first generation as it was when the world last left it, edits included.
    pub fn at_start(&self) -> Result<Self> {
        let origin = self.origin.clone();
        let (world, epoch) = match &origin.edited_start {
            Some((epoch, world)) => (world.fork()?, *epoch),
            None => (on_engine_of(&self.world, origin.recipe.clone())?.build()?, origin.epoch),
        };
        Ok(Self { world, epoch, origin })
    }

    /// The same cells and generation under another rule, and on another surface if `spec` names one.
    /// With it comes a warning if some cells could not keep their states.
    pub fn world_under(&self, spec: RuleSpec) -> Result<(World, Option<String>)> {
        let world = &self.world;
        let surface = spec.surface.unwrap_or(world.surface());
        let keeps_states = keeps_every_state(world.rule(), spec.rule);
        if surface == world.surface() && keeps_states {
            return Ok((world.converted(spec.rule, options_for(world, surface, spec.rule))?, None));
        }
        let cells = world.cells();
        let census = cells.census()?;
        // A tree has only two states.
        let suits_a_tree = world.rule().states() == 2 && (census.is_thin() || cells.is_tree());
        let (pattern, loss) = match census.bounding_box.filter(|_| !suits_a_tree) {
            Some(live) => {
                let (cells, loss) = recast(cells.read(live)?, world.rule(), spec.rule)?;
                (Pattern::new(cells, Anchor::Absolute), loss)
            }
            None => (Pattern::new(cells.to_tree()?.into_owned(), Anchor::Absolute), None),
        };
        let rule = RuleSpec { surface: Some(surface), ..spec };
        let pattern =
            Pattern { rule, generation: world.generation(), notes: world.notes().clone(), ..pattern };
        Ok((on_engine_of(world, World::builder().pattern(pattern))?.build()?, loss))
    }
}

pub(super) fn on_engine_of(world: &World, recipe: WorldBuilder) -> Result<WorldBuilder> {
    let rule = recipe.rule.or(recipe.pattern.as_ref().map(Pattern::rule)).unwrap_or_default();
    Ok(WorldBuilder { engine: options_for(world, recipe.surface()?, rule), ..recipe })
}

/// The engine that was chosen for `world`, or `auto` if that one cannot run this surface and rule.
fn options_for(world: &World, surface: Surface, rule: Rule) -> EngineOptions {
    let mut options = world.options().clone();
    if !can_run(options.kind, surface, rule) {
        options.kind = EngineKind::Auto;
    }
    options
}

pub(crate) fn can_run(engine: EngineKind, surface: Surface, rule: Rule) -> bool {
    engine != EngineKind::HashLife || surface == Surface::UNBOUNDED && rule.is_plain()
}

/// A seed that is short enough to write down.
pub(crate) fn fresh_seed() -> u64 {
    RandomState::new().hash_one(()) % 1_000_000_000
}

/// `37.5%`.
pub(crate) fn percentage(density: f64) -> String {
    format!("{}%", (density * 1e12).round() / 1e10)
}
