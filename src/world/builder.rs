//! From a description to a running world.

use super::World;
use super::credit::Credit;
use crate::cells::hash::Soup;
use crate::cells::layers::Layers;
use crate::cells::pattern::{Anchor, Document, Pattern};
use crate::cells::{self, Complement};
use crate::engine::{self, Edit, EngineKind, EngineOptions, JobHints};
use crate::error::{Error, Result};
use crate::memory::MemoryLimit;
use crate::rule::states::BOUNDARY;
use crate::rule::{Rule, RuleSpec};
use crate::space::{Axis, Rect, Size, Surface, Topology};

/// Describes a [`World`]. Whatever is set here overrides what the pattern's file says.
#[derive(Clone, Debug, Default)]
#[must_use]
pub struct WorldBuilder {
    pub(crate) pattern: Option<Pattern>,
    pub(crate) soup: Option<Soup>,
    /// Whether the soup, or the lack of any cells, is as a window shows it under B0, and not the true cells.
    pub(crate) is_as_stored: bool,
    pub(crate) size: Option<Size>,
    pub(crate) topology: Option<Topology>,
    pub(crate) surface: Option<Surface>,
    pub(crate) rule: Option<Rule>,
    pub(crate) credit: Credit,
    pub(crate) engine: EngineOptions,
    /// How many generations the job is expected to last. `Auto` starts a GPU only for one that repays it.
    pub(crate) job_length: Option<u64>,
}

impl WorldBuilder {
    /// Starts from a pattern, with its rule, grid and generation.
    pub fn pattern(self, pattern: Pattern) -> Self {
        Self { pattern: Some(pattern), ..self }
    }

    /// As [`pattern`](Self::pattern), with one that `read` may take no more than [`max_memory`](Self::max_memory) for.
    ///
    /// ```
    /// let builder = torus_life::World::builder().max_memory(1 << 20).read_pattern(|| "3o!".parse())?;
    /// # Ok::<(), torus_life::Error>(())
    /// ```
    pub fn read_pattern(self, read: impl FnOnce() -> Result<Pattern>) -> Result<Self> {
        let pattern = self.engine.memory.reading(read)?;
        Ok(self.pattern(pattern))
    }

    /// Starts from a copy of a world as it is now, as if from its file. The engine is not copied.
    pub fn copy_of(self, world: &World) -> Result<Self> {
        let Document { cells, rule, generation, notes } = world.document();
        let extent = cells.extent()?;
        let copy = if cells.is_tree() || extent.is_thin() {
            Pattern::sharing(
                Layers::trees_of(cells, Surface::UNBOUNDED.area)?.into_shared(),
                Anchor::Absolute,
            )
        } else {
            Pattern::new(cells.read(extent.bounding_box.unwrap_or(Rect::new(0, 0, 1, 1)))?, Anchor::Absolute)
        };
        Ok(self.pattern(Pattern { rule: rule.clone(), generation, notes: notes.clone(), ..copy }))
    }

    /// Starts from random cells, `density` of them alive. The same seed gives the same cells on every
    /// engine, machine and release. Along an endless side the soup covers the size given. Under a rule table its
    /// cells are in every state but 0, and under any other rule in state 1.
    pub fn soup(self, density: f64, seed: u64) -> Self {
        Self { soup: Some(Soup { density, seed }), ..self }
    }

    /// A grid of this size, which is a torus unless something says otherwise. A tube or a strip keeps its
    /// endless side.
    pub fn size(self, size: Size) -> Self {
        Self { size: Some(size), ..self }
    }

    /// What lies beyond the edges.
    pub fn topology(self, topology: Topology) -> Self {
        Self { topology: Some(topology), ..self }
    }

    /// A grid as Golly writes it after a rule, such as `K30*,20` or `T0,68`. A size or a topology overrides it.
    pub fn grid(self, suffix: &str) -> Result<Self> {
        let surface = Surface::from_suffix(suffix.trim().trim_start_matches(':'))?;
        Ok(Self { surface: Some(surface), ..self })
    }

    /// The rule, which is otherwise the pattern's or Life. Under a rule of another family, the odd states of a
    /// `History` or `Super` pattern become state 1.
    pub fn rule(self, rule: Rule) -> Self {
        Self { rule: Some(rule), ..self }
    }

    /// The engine. One that is named is used, or [`build`](Self::build) fails.
    pub fn engine(mut self, kind: EngineKind) -> Self {
        self.engine.kind = kind;
        self
    }

    /// Uses the adapter whose name contains this text. One or two digits are its number in `torus-life adapters`.
    pub fn adapter(mut self, name: &str) -> Self {
        self.engine.adapter = Some(name.to_owned());
        self
    }

    /// Where the best adapter is one of several cards, takes the one at `place`, counting from 0 and round again.
    /// So processes that are numbered spread over the cards. It does not make `Auto` use one.
    pub fn nth_gpu(mut self, place: usize) -> Self {
        self.engine.nth_gpu = place;
        self
    }

    /// Uses at most this many threads, instead of one for each core.
    pub fn threads(mut self, count: std::num::NonZeroUsize) -> Self {
        self.engine.threads = Some(count.get());
        self
    }

    /// Fails with [`ErrorKind::Memory`](crate::ErrorKind::Memory) rather than hold more bytes of cells.
    pub fn max_memory(mut self, bytes: u64) -> Self {
        self.engine.memory = MemoryLimit(Some(bytes));
        self
    }

    /// Starts the engine and places the cells.
    pub fn build(mut self) -> Result<World> {
        let rule = self.chosen_rule();
        self.pattern = self.pattern.map(|pattern| pattern.under(rule.clone())).transpose()?;
        let surface = self.surface()?;
        let soup = match (self.soup, self.size.or(surface.size()), &self.pattern) {
            (None, ..) => None,
            (Some(_), _, Some(_)) => {
                return Err(Error::input("a world starts from a pattern or a soup, not both"));
            }
            (Some(_), None, None) => return Err(Error::input("a soup needs a size")),
            (Some(soup), Some(size), None) => {
                Some(Soup::new(soup.density, soup.seed)?).zip(size.area().intersection(surface.area))
            }
        };
        let pattern = self.pattern.as_ref();
        let mut warnings = pattern.map(|pattern| pattern.warnings.clone()).unwrap_or_default();
        let placed = pattern.map(|pattern| pattern.place(surface, &mut warnings)).transpose()?;

        placed.iter().try_for_each(|placed| cells::check_states(placed, &rule))?;

        let generation = pattern.map_or(0, |pattern| pattern.generation);
        let horizon = self.job_length.map(|length| generation.saturating_add(length));
        let has_true_cells = pattern.map_or(!self.is_as_stored, |pattern| pattern.is_a_matrix);
        let inverted = rule.inverted_grid(surface, generation).filter(|_| has_true_cells);
        let hints = JobHints { soup: soup.map(|(soup, _)| soup), horizon };
        let mut engine = engine::start(&self.engine, surface, &rule, generation, hints)?;
        match (placed, inverted) {
            (Some(cells), None) => engine.edit(Edit::Load(&cells))?,
            (Some(cells), Some(grid)) => engine.edit(Edit::Load(&Complement { cells: &cells, grid }))?,
            (None, None) => {
                if let Some((soup, area)) = soup.filter(|(soup, _)| soup.density > 0.0) {
                    engine::fill(&mut *engine, &rule, soup, area)?;
                }
            }
            (None, Some(grid)) => {
                let soup = self.soup.unwrap_or(Soup { density: 0.0, seed: 0 });
                grid.bands()
                    .try_for_each(|band| engine.edit(Edit::Write(&soup.grid(band)?.complemented())))?;
            }
        }
        let notes = pattern.map(|pattern| pattern.notes.clone()).unwrap_or_default();
        let mut world = World {
            engine,
            options: self.engine,
            horizon,
            spec: RuleSpec { rule, surface: Some(surface) },
            surface,
            notes,
            has_own_name: false,
            has_own_author: false,
            warnings,
        };
        world.give(&self.credit)?;
        Ok(world)
    }

    pub(crate) fn chosen_rule(&self) -> Rule {
        self.rule.clone().or(self.pattern.as_ref().map(Pattern::rule)).unwrap_or_default()
    }

    pub(crate) fn surface(&self) -> Result<Surface> {
        let in_file = self.pattern.as_ref().and_then(|pattern| pattern.rule.surface);
        let named = self.surface.or(in_file).unwrap_or(Surface::UNBOUNDED);
        if let Some(topology) = self.topology {
            let is_endless_and_resized = named.size().is_none() && self.size.is_some();
            if topology != named.topology() || is_endless_and_resized {
                return match self.size.or(named.size()) {
                    Some(size) => Surface::of(topology, size),
                    None if topology == Topology::Unbounded => Ok(Surface::UNBOUNDED),
                    None => Err(Error::input(format_args!("a {topology} needs a size"))),
                };
            }
        }
        match self.size {
            None => Ok(named),
            // Along an endless side, a size says only how far the soup goes.
            Some(_) if self.soup.is_some() && self.surface.is_some() && named.size().is_none() => Ok(named),
            Some(size) if named == Surface::UNBOUNDED => {
                resized(in_file.filter(|&grid| grid != named).unwrap_or(Surface::torus(size)), size)
            }
            Some(size) => resized(named, size),
        }
    }
}

impl World {
    /// The live cells of a `History` or `Super` world under its two-state rule, where they go on just the same.
    /// `None` for any other world, and for one with a boundary cell.
    pub(crate) fn without_marks(&self) -> Result<Option<Self>> {
        if !self.spec.rule.has_marks() {
            return Ok(None);
        }
        let mut has_a_boundary = false;
        self.cells().for_each_run_by_state(&mut |_, state| {
            has_a_boundary |= state == BOUNDARY;
            Ok(())
        })?;
        if has_a_boundary {
            return Ok(None);
        }
        let builder = WorldBuilder { engine: self.options.clone(), ..WorldBuilder::default() };
        builder.copy_of(self)?.rule(self.spec.rule.without_marks()).build().map(Some)
    }
}

/// The same kind of grid, with an endless side still endless.
fn resized(surface: Surface, size: Size) -> Result<Surface> {
    if surface.size().is_some() {
        return surface.resized(size);
    }
    let side = |axis| if surface.side(axis).is_some() { size.area() } else { surface.area }.side(axis);
    Ok(Surface { area: Rect::centred(side(Axis::X), side(Axis::Y)), ..surface })
}
