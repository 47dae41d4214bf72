//! Making, replacing and saving whole worlds.

use super::history::{Change, Epoch};
use super::{Departure, Event, Origin, Session, Severity, Speed, State};
use crate::cells::hash::Soup;
use crate::cells::pattern::Pattern;
use crate::engine::{EngineKind, EngineOptions};
use crate::error::{Result, printable};
use crate::format::{self, atomic};
use crate::rule::Rule;
use crate::space::Surface;
use crate::world::{World, WorldBuilder};
use std::hash::{BuildHasher, RandomState};
use std::path::{Path, PathBuf};

/// A seed that is short enough to write down.
pub(crate) fn fresh_seed() -> u64 {
    RandomState::new().hash_one(()) % 1_000_000_000
}

/// `37.5%`.
pub(crate) fn percentage(density: f64) -> String {
    format!("{}%", (density * 1e12).round() / 1e10)
}

impl State {
    pub(super) fn start(recipe: WorldBuilder, epoch: Epoch, events: &mut Vec<Event>) -> Result<Self> {
        let world = recipe.clone().build()?;
        events.extend(world.warnings().iter().map(|text| Event::Notice(Severity::Warning, text.clone())));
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
}

impl Session {
    /// Notes the file that the world came from, and names it after that if it has no name inside.
    pub(super) fn came_from(&mut self, path: &Path) {
        self.remember_directory(path);
        self.saved.insert(atomic::identity(path), self.state.epoch);
        let (origin, is_named) = (&mut self.state.origin, self.state.world.notes().name.is_some());
        origin.file_name =
            path.file_name().filter(|_| path.is_file()).map(|it| printable(&it.to_string_lossy()));
        if let Some(name) = origin.file_name.as_ref().filter(|_| !is_named) {
            origin.name.clone_from(name);
        }
    }

    pub(super) fn remember_directory(&mut self, file: &Path) {
        self.directory = file.parent().filter(|it| it.is_dir()).map(Path::to_owned).or(self.directory.take());
    }

    pub(super) fn leave(&mut self, departure: Departure) -> Result<()> {
        match departure {
            Departure::New(recipe) => self.start(*recipe)?,
            Departure::Open(path) => {
                self.start(World::builder().pattern(Pattern::open(&path)?).engine(self.options.kind))?;
                self.came_from(&path);
            }
            Departure::Reseed => {
                // The view and the running stay as they are, so that soups can be leafed through.
                let mut recipe = self.blank().soup(self.density, fresh_seed());
                recipe.size = recipe.size.or(self.state.origin.recipe.size).or(Some("256".parse()?));
                let state = self.state_from(recipe)?;
                self.replace(state)?;
            }
            Departure::Quit => self.events.push(Event::Quit),
        }
        Ok(())
    }

    fn start(&mut self, recipe: WorldBuilder) -> Result<()> {
        let (state, kind) = (self.state_from(recipe.clone())?, recipe.engine.kind);
        self.options.kind = kind;
        self.stop();
        let announces_itself = state.world.surface() != self.world().surface();
        self.replace(state)?;
        if announces_itself { Ok(()) } else { self.announce_arrival() }
    }

    /// An empty world on this grid and under this rule.
    fn blank(&self) -> WorldBuilder {
        let world = self.world();
        let recipe = World::builder().rule(world.rule()).engine(self.options.kind);
        WorldBuilder { surface: Some(world.surface()), ..recipe }
    }

    fn state_from(&mut self, mut recipe: WorldBuilder) -> Result<State> {
        recipe.engine = EngineOptions { kind: recipe.engine.kind, ..self.options.clone() };
        let density = recipe.soup.map(|soup| soup.density).filter(|&density| density > 0.0);
        let state = State::start(recipe, self.new_epoch(), &mut self.events)?;
        self.density = density.unwrap_or(self.density);
        Ok(state)
    }

    pub(super) fn clear(&mut self) -> Result<()> {
        let state = self.state_from(self.blank())?;
        self.stop();
        self.replace(state)
    }

    /// Goes back to the first generation as it was when the world last left it, edits included.
    pub(super) fn reset(&mut self) -> Result<()> {
        self.stop();
        let origin = self.state.origin.clone();
        if self.world().generation() == origin.generation {
            return Ok(());
        }
        let (world, epoch) = match &origin.edited_start {
            Some((epoch, world)) => (world.fork()?, *epoch),
            None => (State::start(origin.recipe.clone(), origin.epoch, &mut Vec::new())?.world, origin.epoch),
        };
        self.replace(State { world, epoch, origin })?;
        let live = self.census()?.bounding_box;
        self.events.extend(live.map(Event::Moved));
        Ok(())
    }

    pub(super) fn set_rule(&mut self, rule: Rule) -> Result<()> {
        if rule == self.world().rule() {
            return Ok(());
        }
        let world = self.world().converted(rule, self.world().options().clone())?;
        let (epoch, origin) = (self.new_epoch(), self.state.origin.clone());
        self.replace(State { world, epoch, origin })
    }

    pub(super) fn set_engine(&mut self, kind: EngineKind) -> Result<()> {
        let options = EngineOptions { kind, ..self.options.clone() };
        let world = self.world();
        self.state.world = world.converted(world.rule(), options.clone())?;
        self.options = options;
        self.history.make_snapshot_due();
        self.pace.restart();
        self.forget_cells();
        Ok(())
    }

    /// A world from the history may date from before the engine was changed.
    pub(super) fn keep_chosen_engine(&mut self) {
        if self.world().options().kind != self.options.kind
            && let Err(error) = self.set_engine(self.options.kind)
        {
            self.options.kind = self.world().options().kind;
            self.notify(Severity::Warning, format!("{error}, so the engine is now {}", self.options.kind));
        }
    }

    /// Puts another state in place of the present one, undoably.
    pub(super) fn replace(&mut self, mut state: State) -> Result<()> {
        let outcome = self.swap(&mut state);
        self.record(Change::Replacement(Box::new(state)));
        outcome
    }

    pub(super) fn swap(&mut self, other: &mut State) -> Result<()> {
        std::mem::swap(&mut self.state, other);
        self.keep_chosen_engine();
        if self.state.origin.epoch != other.origin.epoch {
            self.populations.clear();
        }
        self.journey = None;
        self.pace.restart();
        self.forget_cells();
        if self.world().surface() == other.world.surface() { Ok(()) } else { self.announce_arrival() }
    }

    pub(super) fn announce_arrival(&mut self) -> Result<()> {
        let (surface, census) = (self.world().surface(), self.census()?);
        self.pace.speed = Speed::at(self.pace.speed.rung(Surface::UNBOUNDED), surface);
        self.events.push(Event::Arrived(surface, census));
        Ok(())
    }

    pub(super) fn save(&mut self, path: Option<PathBuf>, then: Option<Departure>) -> Result<()> {
        let Some(path) = path.or_else(|| self.path()) else {
            self.events.push(Event::NeedsPath(then));
            return Ok(());
        };
        let losses = format::save(self.world().document(), &path)?;
        losses.iter().for_each(|loss| self.notify(Severity::Warning, loss));
        self.notify(Severity::Info, format_args!("saved {}", printable(&path.to_string_lossy())));
        self.remember_directory(&path);
        let file = atomic::identity(&path);
        self.output.take_if(|output| atomic::identity(output) == file);
        self.saved.insert(file, self.state.epoch);
        self.homes.insert(self.state.origin.epoch, path);
        match then {
            Some(departure) if losses.is_empty() => self.leave(departure)?,
            // Leaving now would take the warning off the screen while there is still time to heed it.
            Some(_) => self.notify(Severity::Info, "this world stays open, to be saved whole if you wish"),
            None => {}
        }
        Ok(())
    }
}
