//! A world: cells, their rule and their grid, on a running engine.

mod builder;
mod credit;
pub(crate) mod rows;
#[cfg(test)]
mod tests;

use crate::cells::grid::Grid;
use crate::cells::hash::Soup;
use crate::cells::pattern::{Document, Notes};
use crate::cells::{self, CellSource, Complement, Drawable};
use crate::engine::gpu::GpuEngine;
use crate::engine::{self, Edit, Engine, EngineKind, EngineOptions, JobHints, Memory, Watch};
use crate::error::{Error, Result};
use crate::rule::{Rule, RuleSpec};
use crate::space::{Rect, Size, Surface, Topology};
pub use builder::WorldBuilder;
pub(crate) use credit::Credit;
use std::fmt;

/// Cells under a rule, on a grid or the unbounded plane.
///
/// `x` grows right and `y` grows down, and a grid is centred on the origin: see [`Size::area`].
/// For what a live cell means under B0, see [`Rule`].
pub struct World {
    engine: Box<dyn Engine>,
    options: EngineOptions,
    /// The generation where the job is expected to end.
    horizon: Option<u64>,
    notes: Notes,
    /// Whether the caller has set them, or they came with a pattern.
    has_own_name: bool,
    has_own_author: bool,
    /// With the surface, as a file names it.
    spec: RuleSpec,
    surface: Surface,
    warnings: Vec<String>,
}

impl fmt::Debug for World {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut world = f.debug_struct("World");
        world.field("rule", &self.spec.rule).field("space", &self.surface).field("engine", &self.engine());
        world.field("generation", &self.generation()).finish_non_exhaustive()
    }
}

impl World {
    /// Describes an empty, unbounded world under B3/S23, until told otherwise.
    pub fn builder() -> WorldBuilder {
        WorldBuilder::default()
    }

    /// Advances this many generations, and returns when the engine has finished.
    pub fn advance(&mut self, generations: u64) -> Result<()> {
        self.advance_while(generations, |_| true)
    }

    /// As [`advance`](Self::advance), but tells `watch` the generation reached, many times a second, and
    /// stops early once it answers `false`. The cells are then whole, at [`generation`](Self::generation).
    pub fn advance_while(&mut self, generations: u64, mut watch: impl FnMut(u64) -> bool) -> Result<()> {
        self.generation_after(generations)?;
        self.engine.advance(generations, &mut watch)
    }

    /// The generation that the cells are at.
    pub fn generation(&self) -> u64 {
        self.engine.generation()
    }

    /// The number of cells that are not in state 0.
    pub fn population(&self) -> Result<u128> {
        Ok(self.true_population(self.cells().population()?, self.generation()))
    }

    /// The smallest rectangle around the cells that differ from the [background](Rule::background), if there are any.
    pub fn bounding_box(&self) -> Result<Option<Rect>> {
        Ok(self.cells().extent()?.bounding_box)
    }

    /// A hash of those cells and their positions, the same on every engine and release.
    /// A world with an endless side has none.
    pub fn digest(&self) -> Result<Option<u64>> {
        self.size().map(|_| Ok(self.cells().ask_digest()?.collect()?.to_u64())).transpose()
    }

    /// The cells of any rectangle. Those outside a bounded grid read as dead.
    pub fn read(&self, area: Rect) -> Result<Grid> {
        if !Surface::UNBOUNDED.area.encloses(area) {
            return Err(Error::input(format_args!("{area} reaches past the coordinate limit of 2^62")));
        }
        match self.inverted_grid() {
            Some(grid) => Complement { cells: self.cells(), grid }.read(area),
            None => self.cells().read(area),
        }
    }

    /// Replaces a rectangle of cells, dead ones too. Fails if it reaches outside the grid, or has a state that
    /// the rule does not.
    pub fn write(&mut self, cells: &Grid) -> Result<()> {
        if self.inverted_grid().is_none() {
            self.write_stored(cells)?;
        } else {
            cells.check_states(&self.spec.rule)?;
            self.write_stored(&cells.occupied()?.complemented())?;
        }
        self.drop_inherited_credit();
        Ok(())
    }

    /// As `write`, for cells such as `cells` gives.
    pub(crate) fn write_stored(&mut self, cells: &Grid) -> Result<()> {
        if !self.surface.area.encloses(cells.area()) {
            return Err(Error::input(format_args!("{} is outside the {}", cells.area(), self.surface)));
        }
        cells.check_states(&self.spec.rule)?;
        if cells.area().cells() == 0 { Ok(()) } else { self.engine.edit(Edit::Write(cells)) }
    }

    /// Brings one cell to life or kills it. For many cells, [`write`](Self::write) is far faster.
    pub fn set(&mut self, x: i64, y: i64, alive: bool) -> Result<()> {
        self.set_state(x, y, alive.into())
    }

    /// Puts one cell in one of the rule's states.
    pub fn set_state(&mut self, x: i64, y: i64, state: u8) -> Result<()> {
        if !self.surface.area.contains(x, y) {
            return Err(Error::input(format_args!("the cell ({x}, {y}) is outside the {}", self.surface)));
        }
        let mut cell = Grid::new(Rect::new(0, 0, 1, 1))?;
        cell.set_state(0, 0, state)?;
        self.write(&cell.moved_to(x, y))
    }

    /// The rule.
    pub fn rule(&self) -> Rule {
        self.spec.rule.clone()
    }

    /// What lies beyond the edges.
    pub fn topology(&self) -> Topology {
        self.surface.topology()
    }

    /// The grid as Golly writes it after a rule, such as `T64,64` or `K30*,20`. The unbounded plane has none.
    pub fn grid(&self) -> Option<String> {
        self.surface.suffix()
    }

    /// The size of the grid, unless a side is endless.
    pub fn size(&self) -> Option<Size> {
        self.surface.size()
    }

    /// The engine that is running now: never [`EngineKind::Auto`].
    pub fn engine(&self) -> EngineKind {
        self.engine.runner().kind
    }

    /// The name of the adapter that holds the cells, if one does.
    pub fn adapter(&self) -> Option<String> {
        GpuEngine::behind(self.engine.runner()).map(|engine| engine.gpu().name())
    }

    /// What was unusual about the pattern or its placement, for showing to the user.
    pub fn warnings(&self) -> &[String] {
        &self.warnings
    }

    pub(crate) fn surface(&self) -> Surface {
        self.surface
    }

    /// The grid, if `cells` are the complement of its true ones.
    pub(crate) fn inverted_grid(&self) -> Option<Rect> {
        self.spec.rule.inverted_grid(self.surface, self.generation())
    }

    /// From the population of `cells` in some generation.
    pub(crate) fn true_population(&self, stored: u128, generation: u64) -> u128 {
        self.spec.rule.inverted_grid(self.surface, generation).map_or(stored, |grid| grid.cells() - stored)
    }

    /// The cells as they are stored, which under B0 is as they differ from the background.
    pub(crate) fn cells(&self) -> &dyn CellSource {
        self.engine.cells()
    }

    pub(crate) fn drawable(&self) -> &dyn Drawable {
        self.engine.drawable()
    }

    /// The textures that hold the cells, if they are on a device and laid out as the grid is.
    #[cfg(feature = "viewer")]
    pub(crate) fn resident(&self) -> Option<engine::gpu::Resident> {
        let runner = self.engine.runner();
        GpuEngine::behind(runner).filter(|_| !runner.is_rearranged).map(GpuEngine::resident)
    }

    pub(crate) fn options(&self) -> &EngineOptions {
        &self.options
    }

    #[cfg(feature = "viewer")]
    pub(crate) fn notes(&self) -> &Notes {
        &self.notes
    }

    #[cfg(feature = "viewer")]
    pub(crate) fn set_notes(&mut self, notes: &Notes) {
        self.notes.clone_from(notes);
    }

    pub(crate) fn memory(&self) -> Memory {
        self.engine.memory()
    }

    /// As `Runner::pass`.
    #[cfg(feature = "viewer")]
    pub(crate) fn pass(&self) -> u64 {
        self.engine.runner().pass
    }

    /// The settings of the engine's inner loop.
    pub(crate) fn kernel(&self) -> Option<String> {
        self.engine.runner().kernel.map(ToString::to_string)
    }

    /// Replaces a rectangle of cells, which lies inside the grid, with soup.
    pub(crate) fn fill(&mut self, soup: Soup, area: Rect) -> Result<()> {
        engine::fill(&mut *self.engine, &self.spec.rule, soup, area)
    }

    /// As `Engine::sample`.
    pub(crate) fn sample(
        &mut self,
        every: u64,
        samples: u64,
        populations: &mut Vec<u128>,
        watch: Watch,
    ) -> Result<()> {
        self.engine.sample(every, samples, populations, watch)
    }

    /// Everything that a file can say about the world.
    pub(crate) fn document(&self) -> Document<'_> {
        Document { cells: self.cells(), rule: &self.spec, generation: self.generation(), notes: &self.notes }
    }

    /// The generation `count` from now, unless that is past the limit.
    pub(crate) fn generation_after(&self, count: u64) -> Result<u64> {
        let now = self.generation();
        now.checked_add(count).ok_or_else(|| {
            Error::input(format_args!(
                "{count} generations from generation {now} is past the limit of 2^64 - 1"
            ))
        })
    }

    /// An independent copy, cheap enough to serve as a snapshot.
    pub(crate) fn fork(&self) -> Result<Self> {
        Ok(self.with_engine(self.engine.fork()?, self.options.clone(), &self.spec.rule))
    }

    /// The same cells and generation under another rule or on another engine.
    pub(crate) fn converted(&self, rule: &Rule, options: EngineOptions) -> Result<Self> {
        cells::check_states(self.cells(), rule)?;
        let mut engine = engine::start(&options, self.surface, rule, self.generation(), self.hints())?;
        engine.edit(Edit::Load(self.cells()))?;
        Ok(self.with_engine(engine, options, rule))
    }

    /// The same world with no live cells.
    #[cfg(feature = "viewer")]
    pub(crate) fn emptied(&self) -> Result<Self> {
        let engine =
            engine::start(&self.options, self.surface, &self.spec.rule, self.generation(), self.hints())?;
        Ok(self.with_engine(engine, self.options.clone(), &self.spec.rule))
    }

    /// The same rule, grid and notes, with other cells or at another generation.
    #[cfg(feature = "viewer")]
    pub(crate) fn holding(&self, cells: &dyn CellSource, generation: u64) -> Result<Self> {
        let mut engine =
            engine::start(&self.options, self.surface, &self.spec.rule, generation, self.hints())?;
        engine.edit(Edit::Load(cells))?;
        Ok(self.with_engine(engine, self.options.clone(), &self.spec.rule))
    }

    /// Some cells by themselves on the unbounded plane.
    pub(crate) fn on_the_plane(
        cells: &dyn CellSource,
        rule: &Rule,
        generation: u64,
        options: EngineOptions,
    ) -> Result<Self> {
        let surface = Surface::UNBOUNDED;
        let mut engine = engine::start(&options, surface, rule, generation, JobHints::default())?;
        engine.edit(Edit::Load(cells))?;
        let spec = RuleSpec { rule: rule.clone(), surface: Some(surface) };
        Ok(Self {
            engine,
            options,
            horizon: None,
            notes: Notes::default(),
            has_own_name: false,
            has_own_author: false,
            spec,
            surface,
            warnings: Vec::new(),
        })
    }

    fn hints(&self) -> JobHints {
        JobHints { horizon: self.horizon, soup: None }
    }

    fn with_engine(&self, engine: Box<dyn Engine>, options: EngineOptions, rule: &Rule) -> Self {
        let spec = RuleSpec { rule: rule.clone(), surface: Some(self.surface) };
        Self { engine, options, spec, notes: self.notes.clone(), warnings: Vec::new(), ..*self }
    }
}
