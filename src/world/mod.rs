//! A world: cells, their rule and their grid, on a running engine.

pub(crate) mod rows;

use crate::cells::CellSource;
use crate::cells::grid::Grid;
use crate::cells::hash::Soup;
use crate::cells::pattern::{Document, Notes, Pattern};
use crate::engine::{self, Engine, EngineKind, EngineOptions, Outlook};
use crate::error::{Error, Result};
use crate::memory::MemoryLimit;
use crate::rule::{Rule, RuleSpec};
use crate::space::{Rect, Size, Space, Topology};
use std::fmt;

/// Describes a [`World`]. Whatever is set here overrides what the pattern's file says.
#[derive(Clone, Debug, Default)]
#[must_use]
pub struct WorldBuilder {
    pub(crate) pattern: Option<Pattern>,
    pub(crate) soup: Option<Soup>,
    pub(crate) size: Option<Size>,
    pub(crate) topology: Option<Topology>,
    pub(crate) rule: Option<Rule>,
    pub(crate) engine: EngineOptions,
}

impl WorldBuilder {
    /// Starts from a pattern, with its rule, grid and generation.
    pub fn pattern(self, pattern: Pattern) -> Self {
        Self { pattern: Some(pattern), ..self }
    }

    /// Starts from random cells, `density` of them alive. The same seed gives the same cells on every
    /// engine, machine and release. On the unbounded plane the soup covers the size given.
    pub fn soup(self, density: f64, seed: u64) -> Self {
        Self { soup: Some(Soup { density, seed }), ..self }
    }

    /// A grid of this size, which is a torus unless something says otherwise.
    pub fn size(self, size: Size) -> Self {
        Self { size: Some(size), ..self }
    }

    /// What lies beyond the edges.
    pub fn topology(self, topology: Topology) -> Self {
        Self { topology: Some(topology), ..self }
    }

    /// The rule, which is otherwise the pattern's or Life.
    pub fn rule(self, rule: Rule) -> Self {
        Self { rule: Some(rule), ..self }
    }

    /// The engine. One that is named is used, or [`build`](Self::build) fails.
    pub fn engine(mut self, kind: EngineKind) -> Self {
        self.engine.kind = kind;
        self
    }

    /// Uses the adapter whose name contains this text.
    pub fn adapter(mut self, name: &str) -> Self {
        self.engine.adapter = Some(name.to_owned());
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
    pub fn build(self) -> Result<World> {
        let space = self.space()?;
        let soup = match (self.soup, self.size, &self.pattern) {
            (None, ..) => None,
            (Some(_), _, Some(_)) => {
                return Err(Error::input("a world starts from a pattern or a soup, not both"));
            }
            (Some(_), None, None) => return Err(Error::input("a soup needs a size")),
            (Some(soup), Some(size), None) => Some((Soup::new(soup.density, soup.seed)?, size.area())),
        };
        let pattern = self.pattern.as_ref();
        let rule = self.rule.or(pattern.map(|pattern| pattern.rule.rule)).unwrap_or_default();
        let mut warnings = pattern.map(|pattern| pattern.warnings.clone()).unwrap_or_default();
        let placed = pattern.map(|pattern| pattern.place(space, &mut warnings)).transpose()?;

        let generation = pattern.map_or(0, |pattern| pattern.generation);
        let outlook = soup.map_or(Outlook::Unknown, |(soup, _)| Outlook::of_soup(soup));
        let mut engine = engine::start_expecting(&self.engine, space, rule, generation, outlook)?;
        if let Some(cells) = placed {
            engine.load(&cells)?;
        }
        if let Some((soup, area)) = soup.filter(|(soup, _)| soup.density > 0.0) {
            engine.fill(soup, area)?;
        }
        let notes = pattern.map(|pattern| pattern.notes.clone()).unwrap_or_default();
        Ok(World { engine, options: self.engine, rule, space, notes, warnings })
    }

    pub(crate) fn space(&self) -> Result<Space> {
        let in_file =
            self.pattern.as_ref().and_then(|pattern| pattern.rule.space).filter(|s| s.size().is_some());
        let size = self.size.or(in_file.and_then(Space::size));
        match (self.topology.or(in_file.map(Space::topology)), size) {
            (Some(Topology::Unbounded), _) | (None, None) => Ok(Space::Unbounded),
            (Some(Topology::Plane), Some(size)) => Ok(Space::Plane(size)),
            (Some(Topology::Torus) | None, Some(size)) => Ok(Space::Torus(size)),
            (Some(topology), None) => Err(Error::input(format_args!("a {topology} needs a size"))),
        }
    }
}

/// Cells under a rule, on a grid or the unbounded plane.
///
/// `x` grows right and `y` grows down, and a grid is centred on the origin: see [`Size::area`].
/// For what a live cell means under B0, see [`Rule`].
pub struct World {
    pub(crate) engine: Box<dyn Engine>,
    pub(crate) options: EngineOptions,
    pub(crate) notes: Notes,
    rule: Rule,
    space: Space,
    warnings: Vec<String>,
}

impl fmt::Debug for World {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut world = f.debug_struct("World");
        world.field("rule", &self.rule).field("space", &self.space).field("engine", &self.engine());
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

    /// The number of live cells.
    pub fn population(&self) -> Result<u128> {
        self.engine.population()
    }

    /// The smallest rectangle around the live cells, if there are any.
    pub fn bounding_box(&self) -> Result<Option<Rect>> {
        Ok(self.engine.census()?.bounding_box)
    }

    /// A hash of the live cells and their positions, the same on every engine and release.
    /// An unbounded world has none.
    pub fn digest(&self) -> Result<Option<u64>> {
        self.size().map(|_| Ok(self.engine.digest()?.to_u64())).transpose()
    }

    /// The cells of any rectangle. Those outside a bounded grid read as dead.
    pub fn read(&self, area: Rect) -> Result<Grid> {
        if !Space::Unbounded.area().encloses(area) {
            return Err(Error::input(format_args!("{area} reaches past the coordinate limit of 2^62")));
        }
        self.engine.read(area)
    }

    /// Replaces a rectangle of cells, dead ones too. Fails if it reaches outside the grid.
    pub fn write(&mut self, cells: &Grid) -> Result<()> {
        if !self.space.area().encloses(cells.area()) {
            return Err(Error::input(format_args!("{} is outside the {}", cells.area(), self.space)));
        }
        if cells.area().cells() == 0 { Ok(()) } else { self.engine.write(cells) }
    }

    /// Brings one cell to life or kills it. For many cells, [`write`](Self::write) is far faster.
    pub fn set(&mut self, x: i64, y: i64, alive: bool) -> Result<()> {
        if !self.space.area().contains(x, y) {
            return Err(Error::input(format_args!("the cell ({x}, {y}) is outside the {}", self.space)));
        }
        let mut cell = Grid::new(Rect::new(0, 0, 1, 1))?;
        cell.put(0, 0, alive);
        self.write(&cell.moved_to(x, y))
    }

    /// Saves the world in the format that the extension names: `.rle`, `.cells`, `.lif`, `.mc` or `.pbm`,
    /// with or without `.gz`. The file is replaced atomically. Returns a warning for each thing, such as
    /// the rule, that the format cannot hold.
    pub fn save(&self, path: impl AsRef<std::path::Path>) -> Result<Vec<String>> {
        crate::format::save(self.document(), path.as_ref())
    }

    /// The rule.
    pub fn rule(&self) -> Rule {
        self.rule
    }

    /// What lies beyond the edges.
    pub fn topology(&self) -> Topology {
        self.space.topology()
    }

    /// The size of the grid, unless it is unbounded.
    pub fn size(&self) -> Option<Size> {
        self.space.size()
    }

    /// The engine that is running now: never [`EngineKind::Auto`].
    pub fn engine(&self) -> EngineKind {
        self.engine.kind()
    }

    /// The name of the adapter that holds the cells, if one does.
    pub fn adapter(&self) -> Option<String> {
        self.engine.adapter()
    }

    /// What was unusual about the pattern or its placement, for showing to the user.
    pub fn warnings(&self) -> &[String] {
        &self.warnings
    }

    pub(crate) fn space(&self) -> Space {
        self.space
    }

    pub(crate) fn cells(&self) -> &dyn CellSource {
        &*self.engine
    }

    /// Everything that a file can say about the world.
    pub(crate) fn document(&self) -> Document<'_> {
        let rule = RuleSpec { rule: self.rule, space: Some(self.space) };
        Document { cells: self.cells(), rule, generation: self.generation(), notes: &self.notes }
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
        Ok(self.with_engine(self.engine.fork()?, self.options.clone(), self.rule))
    }

    /// The same cells and generation under another rule or on another engine.
    pub(crate) fn converted(&self, rule: Rule, options: EngineOptions) -> Result<Self> {
        let mut engine = engine::start(&options, self.space, rule, self.generation())?;
        engine.load(self.cells())?;
        Ok(self.with_engine(engine, options, rule))
    }

    fn with_engine(&self, engine: Box<dyn Engine>, options: EngineOptions, rule: Rule) -> Self {
        Self { engine, options, rule, space: self.space, notes: self.notes.clone(), warnings: Vec::new() }
    }
}
