//! A world together with where it came from, and the ways to make one from another.

use super::recast::{keeps_every_state, recast};
use super::script::{Labels, Script};
use crate::analysis::{advance_to, untorn_window};
use crate::cells::Shared;
use crate::cells::hash::Soup;
use crate::cells::layers::Layers;
use crate::cells::orient::read_across;
use crate::cells::pattern::{Anchor, Notes, Pattern};
use crate::engine::{EngineKind, EngineOptions};
use crate::error::{Error, Result, printable};
use crate::jobs::Observer;
use crate::link::{self, Showing};
use crate::platform;
use crate::rule::{Rule, RuleSpec};
use crate::space::{Axis, Rect, Size, Surface};
use crate::world::{World, WorldBuilder};
use std::hash::{BuildHasher, RandomState};
use std::path::Path;
use std::rc::Rc;
use std::sync::Arc;
use web_time::SystemTime;

/// How far a soup goes along an endless side, if no size was ever given.
const SOUP_SIDE: u64 = 256;

/// Edits divide a world's life into epochs. Within one, the cells follow from the rule alone.
pub(super) type Epoch = u64;

/// An epoch and a revision of the notes, which between them tell what a copy of a world holds.
pub(super) type Stamp = (Epoch, u64);

/// All that undo puts back.
pub(super) struct State {
    pub world: World,
    pub epoch: Epoch,
    pub origin: Origin,
}

/// Where a world came from.
#[derive(Clone, Default)]
pub(super) struct Origin {
    pub name: String,
    /// A snapshot may have earlier ones, so the world on show is given these.
    pub notes: Arc<Notes>,
    pub credit: Credit,
    pub labels: Arc<Labels>,
    /// How often the user has changed those. That is no edit of the cells, so it begins no epoch.
    pub revision: u64,
    /// An epoch that only a change of rule or grid has made, and the edition that it was made from.
    same_cells: Option<(Epoch, Epoch)>,
    /// It names no engine: that is chosen each time it is built.
    recipe: WorldBuilder,
    /// The epoch and generation that the recipe gives.
    pub epoch: Epoch,
    pub generation: u64,
    /// The world as it last left that generation, if it had been edited by then.
    pub edited_start: Option<(Epoch, Rc<World>)>,
    /// The name of the file that it was read from.
    pub file_name: Option<String>,
    /// The fragment of the link that it came from, and the generation that this asks for.
    #[cfg(target_family = "wasm")]
    pub link: Option<(Arc<str>, u64)>,
}

/// Whether the notes still apply.
#[derive(Clone, Copy, Default, PartialEq)]
pub(super) enum Credit {
    /// The user has given them or kept them.
    #[default]
    Confirmed,
    OfEdition(Epoch),
    InDoubt,
}

impl Origin {
    /// `frame` is the box of the pattern that the notes came with.
    pub fn set_notes(&mut self, notes: Arc<Notes>, credit: Credit, frame: Option<Rect>) {
        if notes.name != self.notes.name {
            let name = notes.name.clone().or(self.file_name.clone());
            self.name = name.unwrap_or("untitled".to_owned());
        }
        self.labels = Arc::new(Labels { frame, all: Script::of(&notes.comments).labels });
        self.notes = notes;
        self.credit = credit;
    }

    /// For another state of the same world, so that undoing a change of rule does not undo a later naming.
    pub fn keep_up_with(&mut self, other: &Self) {
        if self.epoch == other.epoch && self.revision < other.revision {
            self.set_notes(other.notes.clone(), other.credit, other.labels.frame);
            self.revision = other.revision;
        }
    }
}

impl State {
    pub fn start(mut recipe: WorldBuilder, epoch: Epoch) -> Result<Self> {
        // Under B0, a window with no soup is one to draw in.
        recipe.is_as_stored |= recipe.soup.is_none_or(|soup| soup.density == 0.0);
        let world = recipe.clone().build()?;
        recipe.engine = EngineOptions::default();
        let name = match (&recipe.pattern, recipe.soup) {
            (Some(_), _) => "pattern".to_owned(),
            (None, Some(Soup { density, seed })) if density > 0.0 => {
                format!("{} soup, seed {seed}", percentage(density))
            }
            (None, _) => "untitled".to_owned(),
        };
        let generation = world.generation();
        let own = [(world.name(), &recipe.credit.name), (world.author(), &recipe.credit.author)];
        let is_all_given = own.iter().all(|(own, given)| own.is_none() || given.is_some())
            && (world.comments().is_empty() || recipe.credit.comments.is_some());
        let credit = if is_all_given { Credit::Confirmed } else { Credit::OfEdition(epoch) };
        let frame = recipe.pattern.as_ref().map(|pattern| frame_of(pattern, &world)).transpose()?.flatten();
        let mut origin = Origin { name, recipe, epoch, generation, ..Origin::default() };
        origin.set_notes(Arc::new(world.notes().clone()), credit, frame);
        Ok(Self { world, epoch, origin })
    }

    /// As the epoch, but a change of rule or grid that keeps every cell is no new edition, and needs no saving.
    pub fn edition(&self) -> Epoch {
        self.origin.same_cells.filter(|&(epoch, _)| epoch == self.epoch).map_or(self.epoch, |(_, it)| it)
    }

    pub fn stamp(&self) -> Stamp {
        (self.epoch, self.origin.revision)
    }

    pub fn count_as(&mut self, edition: Epoch) {
        self.origin.same_cells = Some((self.epoch, edition));
    }

    /// Whether it has notes that may have stopped being true. Most files credit people in their comments.
    pub fn is_credit_in_doubt(&self) -> bool {
        let holds = [Credit::Confirmed, Credit::OfEdition(self.edition())].contains(&self.origin.credit);
        *self.origin.notes != Notes::default() && !holds
    }

    /// Notes the file that the world came from, and names the world after it if it has no name inside.
    pub fn name_after(&mut self, path: &Path) {
        let file_name = path.file_name().filter(|_| platform::is_file(path));
        self.origin.file_name = file_name.map(|name| printable(&name.to_string_lossy()));
        if let (Some(name), None) = (&self.origin.file_name, &self.world.notes().name) {
            self.origin.name.clone_from(name);
        }
    }

    /// The density of the soup that the world began as, unless it began otherwise or empty.
    pub fn density(&self) -> Option<f64> {
        self.origin.recipe.soup.map(|soup| soup.density).filter(|&density| density > 0.0)
    }

    /// The soup that the world began as, unless it has been edited since.
    pub fn soup(&self) -> Option<Soup> {
        self.origin.recipe.soup.filter(|_| self.epoch == self.origin.epoch)
    }

    /// The origin's link, unless the world has been edited since.
    #[cfg(target_family = "wasm")]
    pub fn link_followed(&self) -> Option<&(Arc<str>, u64)> {
        self.origin.link.as_ref().filter(|_| self.stamp() == (self.origin.epoch, 0))
    }

    /// A link from which any generation of the world can be had, if that takes no look at its cells.
    #[cfg(target_family = "wasm")]
    pub fn link_to_recipe(&self) -> Option<Arc<str>> {
        let of_soup =
            || link::of_soup(&self.world, self.soup()?, &self.origin.recipe, &Showing::default()).ok();
        let link = self.link_followed().map(|(link, _)| link.clone()).or_else(|| of_soup().map(Arc::from));
        // A soup's link has no notes.
        link.filter(|_| self.origin.revision == 0)
    }

    /// The fragment of a link to the world as it is now.
    pub fn link(&self, showing: &Showing) -> Result<String> {
        /// Past this, whoever follows a link is given the cells, if they fit, and spared the wait.
        const LONG_RUN: u64 = 100_000;
        if self.is_credit_in_doubt() {
            // Only a page's address gets here, and it cannot ask.
            let mut unnamed = self.world.fork()?;
            unnamed.set_notes(&Notes::default());
            return link::of_cells(&unnamed, showing);
        }
        let recipe = &self.origin.recipe;
        let Some(soup) = self.soup() else {
            return link::of_cells(&self.world, showing);
        };
        let cells = (self.world.generation() > LONG_RUN).then(|| link::of_cells(&self.world, showing));
        cells.and_then(Result::ok).map_or_else(|| link::of_soup(&self.world, soup, recipe, showing), Ok)
    }

    /// An empty world on this surface and under this rule.
    pub fn blank(&self) -> WorldBuilder {
        WorldBuilder {
            surface: Some(self.world.surface()),
            is_as_stored: true,
            ..World::builder().rule(self.world.rule())
        }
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
        let mut origin = self.origin.clone();
        let (world, epoch) = match &origin.edited_start {
            Some((epoch, world)) => (world.fork()?, *epoch),
            None => (on_engine_of(&self.world, origin.recipe.clone())?.build()?, origin.epoch),
        };
        origin.generation = world.generation();
        Ok(Self { world, epoch, origin })
    }

    /// Whether `at_start` has every edit that this state has.
    pub fn has_no_edits_since_start(&self) -> bool {
        self.epoch == self.origin.edited_start.as_ref().map_or(self.origin.epoch, |(epoch, _)| *epoch)
    }

    /// The same cells, starting afresh from another generation.
    pub fn renumbered(&self, generation: u64, epoch: Epoch) -> Result<Self> {
        let rule = self.world.rule();
        if generation % least_step(&rule) != self.world.generation() % least_step(&rule) {
            return Err(Error::input(format_args!(
                "{rule:.60} treats odd and even generations differently, so one cannot be set to the other"
            )));
        }
        let world = self.world.holding(self.world.cells(), generation)?;
        Ok(Self { world, epoch, origin: Origin { generation, edited_start: None, ..self.origin.clone() } })
    }

    /// The same cells and generation under another rule, and on another surface if `spec` names one.
    /// With it comes a warning if some cells could not keep their states.
    pub fn world_under(&self, spec: RuleSpec) -> Result<(World, Option<String>)> {
        let world = &self.world;
        let surface = spec.surface.unwrap_or(world.surface());
        let keeps_states = keeps_every_state(&world.rule(), &spec.rule);
        if surface == world.surface() && keeps_states {
            return Ok((world.converted(&spec.rule, options_for(world, surface, &spec.rule))?, None));
        }
        let cells = world.cells();
        let extent = cells.extent()?;
        let suits_a_tree = keeps_states && (extent.is_thin() || cells.is_tree());
        let untorn = if surface == world.surface() { None } else { untorn_window(world, extent)? };
        let (pattern, loss) = match untorn.or(extent.bounding_box.filter(|_| !suits_a_tree)) {
            Some(area) => {
                let (cells, loss) =
                    recast(read_across(cells, world.surface(), area)?, &world.rule(), &spec.rule)?;
                (Pattern::new(cells, Anchor::Absolute), loss)
            }
            None => {
                let trees = Layers::trees_of(cells, Surface::UNBOUNDED.area)?;
                (Pattern::sharing(trees.into_shared(), Anchor::Absolute), None)
            }
        };
        let rule = RuleSpec { surface: Some(surface), ..spec };
        let pattern =
            Pattern { rule, generation: world.generation(), notes: world.notes().clone(), ..pattern };
        Ok((on_engine_of(world, World::builder().pattern(pattern))?.build()?, loss))
    }
}

/// Where the box of a pattern is in the world that has been built from it, if that has a script to need it.
fn frame_of(pattern: &Pattern, world: &World) -> Result<Option<Rect>> {
    if !world.comments().iter().any(|line| line.contains("[[")) {
        return Ok(None);
    }
    Ok(pattern.bounding_box()?.zip(world.bounding_box()?).map(|(own, placed)| match pattern.anchor {
        Anchor::Header { width: width @ 1.., height: height @ 1.. } => {
            Rect::new(placed.x - own.x, placed.y - own.y, width, height)
        }
        _ => placed,
    }))
}

/// Cells by themselves on the unbounded plane, under the rule of `world` and at its generation.
pub(super) fn alone(cells: Shared, world: &World) -> Result<World> {
    let rule = RuleSpec { rule: world.rule(), surface: None };
    let pattern = Pattern {
        rule: rule.clone(),
        generation: world.generation(),
        ..Pattern::sharing(cells, Anchor::Absolute)
    };
    // They are most likely few, and stepped a generation at a time, which is slow on a device.
    let kind = if rule.rule.is_binary_3x3() { EngineKind::Auto } else { EngineKind::Cpu };
    WorldBuilder {
        engine: EngineOptions { kind, ..world.options().clone() },
        ..World::builder().pattern(pattern)
    }
    .build()
}

/// Under some B0 rules, cells from an odd generation mean something else in an even one.
pub(super) fn least_step(rule: &Rule) -> u64 {
    if rule.alternates() { 2 } else { 1 }
}

/// Advances all the way, or fails if it is cancelled.
pub(super) fn run_on(world: &mut World, generations: u64, observer: &mut dyn Observer) -> Result<()> {
    let from = world.generation();
    let target = world.generation_after(generations)?;
    advance_to(world, target, &mut |reached| observer.report(reached - from, generations))
}

pub(super) fn on_engine_of(world: &World, recipe: WorldBuilder) -> Result<WorldBuilder> {
    let rule = recipe.chosen_rule();
    Ok(WorldBuilder { engine: options_for(world, recipe.surface()?, &rule), ..recipe })
}

/// The engine that was chosen for `world`, or `auto` if that one cannot run this surface and rule.
fn options_for(world: &World, surface: Surface, rule: &Rule) -> EngineOptions {
    let mut options = world.options().clone();
    if !can_run(options.kind, surface, rule) {
        options.kind = EngineKind::Auto;
    }
    options
}

pub(crate) fn can_run(engine: EngineKind, surface: Surface, rule: &Rule) -> bool {
    crate::engine::check(engine, surface, rule).is_ok()
}

/// A seed that is short enough to write down.
pub(crate) fn fresh_seed() -> u64 {
    // WebAssembly has no randomness of its own for the hasher.
    RandomState::new().hash_one(SystemTime::now()) % 1_000_000_000
}

/// `37.5%`.
pub(crate) fn percentage(density: f64) -> String {
    format!("{}%", (density * 1e12).round() / 1e10)
}
