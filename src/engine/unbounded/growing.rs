//! Any dense engine on the unbounded plane, a tube or a strip.
//!
//! Nothing moves further in a generation than the rule's range, so a pattern with m ranges of dead cells all round
//! it can be advanced m generations as if the grid had no edges. Then it is measured again, and if it has come
//! near an edge, or shrunk far from them, it moves to a new grid.

use crate::cells::quadtree;
use crate::cells::{CellSource, Drawable, densities_by_bands_or_runs};
use crate::engine::adaptive::Outlook;
use crate::engine::hashlife::past_the_limit;
use crate::engine::simd::with_simd;
use crate::engine::{
    Edit, Engine, EngineKind, EngineOptions, Memory, Picture, Runner, Watch, cpu, start_expecting,
};
use crate::error::{Error, ErrorKind, Result};
use crate::rule::Rule;
use crate::space::{Axis, Joins, Rect, Size, Surface};

/// A grid is replaced once it has this many times the cells that the pattern needs.
const OVERSIZE: u128 = 3;
/// The fast engines skip most of a margin, and run best some hundreds of generations at a time.
const MIN_MARGIN: u64 = 192;
const MIN_REFERENCE_MARGIN: u64 = 16;
/// A grid is left once two thirds of a margin have gone, and must be good for a generation until then.
const LEAST_RANGES: u64 = 3;
/// Margins cost the sparse engine nothing, so it has them this many times as wide and moves less often.
const SPARSE_MARGINS: u64 = 4;
/// The generations that `auto` counts on spending on grids, until it has spent more.
const LIKELY_STAY: u64 = 2048;

pub(super) struct Growing {
    inner: Box<dyn Engine>,
    surface: Surface,
    /// The part of it that `inner` holds.
    area: Rect,
    /// The generation up to which no cell can reach an edge.
    safe_until: u64,
    options: EngineOptions,
    rule: Rule,
    first_generation: u64,
    /// The generation where the job is expected to end.
    horizon: Option<u64>,
}

impl Growing {
    /// Empty, on a grid that suits a pattern in `expected`.
    pub fn new(
        options: &EngineOptions,
        surface: Surface,
        rule: Rule,
        generation: u64,
        expected: Option<Rect>,
    ) -> Result<Self> {
        let first_options = options_for_a_grid(options, options.expected_generations, 0);
        let (inner, area) = start_around(&first_options, surface, rule, generation, expected, None)?;
        Ok(Self {
            inner,
            surface,
            area,
            safe_until: generation,
            options: options.clone(),
            rule,
            first_generation: generation,
            horizon: options.expected_generations.map(|count| generation.saturating_add(count)),
        })
    }

    /// As `Engine::fork`.
    pub fn copy(&self) -> Result<Self> {
        Ok(Self { inner: self.inner.fork()?, options: self.options.clone(), ..*self })
    }

    pub fn area(&self) -> Rect {
        self.area
    }

    /// Moves to a grid around `needed`, which holds every live cell. On failure nothing has changed.
    fn move_to(&mut self, needed: Option<Rect>, generation: u64) -> Result<()> {
        let remaining = self.horizon.and_then(|horizon| horizon.checked_sub(generation));
        let options = options_for_a_grid(&self.options, remaining, generation - self.first_generation);
        let (mut inner, area) =
            start_around(&options, self.surface, self.rule, generation, needed, Some(&*self.inner))?;
        inner.edit(Edit::Load(self.cells()))?;
        (self.inner, self.area, self.safe_until) = (inner, area, generation);
        Ok(())
    }

    /// Makes sure that the grid holds `cells`, which are about to come alive.
    fn admit(&mut self, cells: Rect) -> Result<()> {
        if !self.area.encloses(cells) {
            let live = self.inner.cells().census()?.bounding_box;
            self.move_to(Some(live.map_or(cells, |live| live.union(cells))), self.generation())?;
        }
        self.safe_until = self.safe_until.min(self.generation().saturating_add(self.slack(cells)));
        Ok(())
    }

    /// The generations that these cells need to reach the edge of the grid or of the coordinates.
    fn slack(&self, live: Rect) -> u64 {
        self.gap(live, self.area).min(self.gap(live, self.surface.area)) / u64::from(self.rule.range())
    }

    /// Advances up to `count` generations that need special care, or finds how far it is safe to go.
    fn look_ahead(&mut self, count: u64) -> Result<()> {
        let now = self.generation();
        let Some(live) = self.inner.cells().census()?.bounding_box else {
            return self.move_to(None, now + count);
        };
        let range = u64::from(self.rule.range());
        let margins = margins(self.options.kind, range, live);
        let is_cramped =
            self.gap(live, self.area) < count.saturating_mul(range).min(margins.0.min(margins.1) / 3);
        let margins = if self.inner.runner().is_sparse { widened(margins) } else { margins };
        if is_cramped || self.area.cells() > OVERSIZE * padded(self.surface, live, margins).cells() {
            match self.move_to(Some(live), now) {
                Err(error) if error.kind() == ErrorKind::Memory && self.gap(live, self.area) >= range => {}
                moved => moved?,
            }
        }
        self.safe_until = now.saturating_add(self.slack(live));
        if self.safe_until == now {
            // The pattern touches the coordinate limit, and only trying shows whether it crosses it.
            let mut trial = self.inner.fork()?;
            trial.advance(1, &mut |_| true)?;
            if trial
                .cells()
                .census()?
                .bounding_box
                .is_some_and(|live| !Surface::UNBOUNDED.area.encloses(live))
            {
                return Err(past_the_limit(now));
            }
            self.inner = trial;
        }
        Ok(())
    }

    /// The least distance along an endless side from `inner` to the edges of `outer`, which encloses it.
    fn gap(&self, inner: Rect, outer: Rect) -> u64 {
        let gap = |axis| match axis {
            _ if self.surface.side(axis).is_some() => u64::MAX,
            Axis::X => inner.x.abs_diff(outer.x).min(inner.right().abs_diff(outer.right())),
            Axis::Y => inner.y.abs_diff(outer.y).min(inner.bottom().abs_diff(outer.bottom())),
        };
        gap(Axis::X).min(gap(Axis::Y))
    }

    fn safe_count(&self) -> u64 {
        self.safe_until.saturating_sub(self.generation())
    }
}

/// The cells that a new grid for a pattern in `live` would have.
pub(super) fn grid_cells(live: Rect) -> u128 {
    padded(Surface::UNBOUNDED, live, margins(EngineKind::Auto, 1, live)).cells()
}

/// Dead columns and rows to put on each side. They grow with the pattern, so that moving stays rare.
fn margins(kind: EngineKind, range: u64, live: Rect) -> (u64, u64) {
    let least = if kind == EngineKind::Reference { MIN_REFERENCE_MARGIN } else { MIN_MARGIN };
    let least = least.max(LEAST_RANGES * range);
    (least.max(live.width / 16), least.max(live.height / 16))
}

fn widened((columns, rows): (u64, u64)) -> (u64, u64) {
    (SPARSE_MARGINS * columns, SPARSE_MARGINS * rows)
}

/// `live` with its margins, and all of a side that is not endless.
fn padded(surface: Surface, live: Rect, (columns, rows): (u64, u64)) -> Rect {
    let grown = live.grown(columns, rows);
    let across = surface.side(Axis::X).map_or(grown, |_| surface.area);
    let down = surface.side(Axis::Y).map_or(grown, |_| surface.area);
    Rect::new(across.x, down.y, across.width, down.height)
}

/// Under `auto` HashLife may take over at any time, so only a long stay on grids promises to repay a GPU.
fn options_for_a_grid(options: &EngineOptions, remaining: Option<u64>, stayed: u64) -> EngineOptions {
    let most = if options.kind == EngineKind::Auto { stayed.max(LIKELY_STAY) } else { u64::MAX };
    EngineOptions { expected_generations: remaining.map(|remaining| remaining.min(most)), ..options.clone() }
}

/// An empty engine with margins around `live`, as wide as there is memory for besides the `previous` one.
fn start_around(
    options: &EngineOptions,
    surface: Surface,
    rule: Rule,
    generation: u64,
    live: Option<Rect>,
    previous: Option<&dyn Engine>,
) -> Result<(Box<dyn Engine>, Rect)> {
    let live = live.unwrap_or(Rect::new(0, 0, 1, 1));
    let held = previous.map_or(0, |previous| previous.memory().held);
    let was_dense = previous.is_some_and(|previous| !previous.runner().is_sparse);
    let outlook = if was_dense { Outlook::Busy } else { Outlook::Unknown };
    let start = |area: Rect| {
        Size::new(area.width, area.height).map_err(Error::memory)?;
        // No cell comes near enough to a new seam to cross it, and a torus is the faster to step.
        let joins = if surface == Surface::UNBOUNDED { Joins::Straight } else { surface.joins };
        let grid = Surface { area, joins };
        let engine = start_expecting(options, grid, rule, generation, outlook)?;
        // An engine that starts sparse must have room to become dense.
        let needed =
            (cpu::grid_bytes(grid) * rule.kind_of_states().digits() as u128).max(engine.memory().held.into());
        options.memory.admit_on_device("moving to a larger grid", u128::from(held) + needed)?;
        Ok((engine, area))
    };
    let range = u64::from(rule.range());
    let narrowest = MIN_REFERENCE_MARGIN.max(range);
    let mut margins = margins(options.kind, range, live);
    // An empty grid is sparse too, and says nothing about the cells to come.
    if let Some(previous) = previous
        && previous.runner().is_sparse
        && previous.cells().population()? > 0
    {
        margins = widened(margins);
    }
    loop {
        match start(padded(surface, live, margins)) {
            Err::<_, Error>(error) if error.kind() == ErrorKind::Memory => {
                if margins.0.max(margins.1) <= narrowest {
                    let Rect { width, height, .. } = live;
                    return Err(error.at(format_args!(
                        "at generation {generation} the pattern spans {width}x{height} cells"
                    )));
                }
                let halved = |margin: u64| (margin / 2).max(narrowest);
                margins = (halved(margins.0), halved(margins.1));
            }
            started => return started,
        }
    }
}

impl Drawable for Growing {
    fn source(&self) -> &dyn CellSource {
        self.inner.cells()
    }

    /// HashLife's, so that a picture depends on neither the engine nor where its grid happens to lie.
    fn block_origin(&self) -> (i64, i64) {
        quadtree::ORIGIN
    }

    fn densities(&self, level: u32, blocks: Rect) -> Result<Vec<f32>> {
        with_simd!(self.options.instruction_set(), simd => densities_by_bands_or_runs(self, Some(self.area), level, blocks))
    }
}

impl Engine for Growing {
    fn generation(&self) -> u64 {
        self.inner.generation()
    }

    fn advance(&mut self, count: u64, watch: Watch) -> Result<()> {
        let target = self.generation() + count;
        let mut going = true;
        while going && self.generation() < target {
            let remaining = target - self.generation();
            if self.safe_count() == 0 {
                self.look_ahead(remaining)?;
                going = remaining == target - self.generation() || watch(self.generation());
            } else {
                self.inner.advance(remaining.min(self.safe_count()), &mut |generation| {
                    going = going && watch(generation);
                    going
                })?;
            }
        }
        Ok(())
    }

    fn fork(&self) -> Result<Box<dyn Engine>> {
        Ok(Box::new(self.copy()?))
    }

    fn memory(&self) -> Memory {
        self.inner.memory()
    }

    fn sample(&mut self, every: u64, samples: u64, populations: &mut Vec<u128>, watch: Watch) -> Result<()> {
        let mut left = samples;
        let mut going = true;
        while going && left > 0 {
            let due = self.generation() + every;
            let batch = left.min(self.safe_count() / every.max(1));
            let watch = &mut |generation| {
                going = going && watch(generation);
                going
            };
            if batch > 0 {
                self.inner.sample(every, batch, populations, watch)?;
            } else {
                self.advance(every, watch)?;
                if self.generation() == due {
                    populations.push(self.cells().population()?);
                }
            }
            left -= batch.max(1);
        }
        Ok(())
    }

    fn edit(&mut self, edit: Edit) -> Result<()> {
        let coming = match edit {
            Edit::Write(cells) => cells.census()?.bounding_box,
            Edit::Load(cells) => cells.census()?.bounding_box,
            Edit::Fill(_, area) => Some(area),
        };
        coming.map_or(Ok(()), |cells| self.admit(cells))?;
        match edit {
            // The part that hangs over the edge is dead.
            Edit::Write(cells) if !self.area.encloses(cells.area()) => {
                match self.area.intersection(cells.area()) {
                    Some(part) => self.inner.edit(Edit::Write(&cells.read(part)?)),
                    None => Ok(()),
                }
            }
            _ => self.inner.edit(edit),
        }
    }

    fn cells(&self) -> &dyn CellSource {
        self.inner.cells()
    }

    fn picture(&self) -> Picture<'_> {
        Picture { drawable: self, ..self.inner.picture() }
    }

    fn runner(&self) -> Runner<'_> {
        self.inner.runner()
    }
}
