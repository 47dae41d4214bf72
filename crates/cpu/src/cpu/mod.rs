//! The CPU engine: bit-sliced SIMD on every core.
//!
//! The grid is kept as plain packed rows, in two copies. A pass steps one into the other, a tile at a
//! time and up to 24 generations at once, so that memory is hardly touched. `tile.rs` has the kernel,
//! and `states.rs` extends it to more than two states, and `look_up.rs` to tables with no small circuit.
//! `larger_than_life` steps the same copies under Larger than Life, and `windows` steps them when little is changing.
//!
//! That is the dense form. `sparse` is the form for a quiet grid, and `engine/logic` has the rule for both.

mod glue;
mod larger_than_life;
mod look_up;
mod padded;
mod remainder;
mod sample;
mod source;
mod sparse;
mod states;
mod tile;
mod tiling;
mod windows;
mod workers;

use crate::cells::grid::{Grid, copy_bits, low_bits};
use crate::cells::hash::Digest;
use crate::cells::{CellSource, Drawable, Extent, densities_by_bands};
use crate::engine::{Edit, Engine, EngineKind, Memory, Runner, Watch, sample_by_counting};
use crate::error::Result;
use crate::logic::{Compiled, Layout};
use crate::memory::MemoryLimit;
use crate::rule::{Rule, circuit};
use crate::schedule::{self, Schedule};
use crate::simd::{InstructionSet, with_simd};
use crate::space::{Rect, Surface};
use larger_than_life::LargerThanLifeStepper;
use padded::{MARGIN, PaddedGrid};
pub use sample::{SAMPLES, sample_points};
pub use sparse::SparseEngine;
use states::Transitions;
use std::borrow::Borrow;
use std::fmt;
use std::sync::Arc;
use std::time::Duration;
use tiling::Tiling;
use web_time::Instant;
pub use windows::USUAL_STRIDE;
use windows::Windows;
use workers::Workers;
pub use workers::cores;

/// The most generations in one pass over the tiles.
pub const PASS: u64 = tile::GHOSTS as u64;
/// Cells in one job of counting or filling. A grid of no more is not worth a second thread at all.
const CELLS_IN_A_JOB: u64 = 1 << 19;

#[derive(Clone, Copy, Debug)]
pub struct Settings {
    pub threads: Option<usize>,
    pub instructions: InstructionSet,
    /// Low tiles, to put seams in small grids.
    pub small_tiles: bool,
    pub skips_settled: bool,
    pub memory: MemoryLimit,
}

pub struct CpuEngine {
    cells: PaddedGrid,
    /// Absent from a fork until its first step, and after an error.
    spare: Option<PaddedGrid>,
    tiling: Tiling,
    schedule: Schedule,
    /// For two states and range 1.
    windows: Option<Windows>,
    method: Method,
    states: u16,
    generation: u64,
    memory: MemoryLimit,
}

#[derive(Clone)]
enum Method {
    Tiles {
        /// For the steps from even and from odd generations.
        phases: [Compiled; 2],
        transitions: Option<Transitions>,
    },
    RunningSums(Arc<LargerThanLifeStepper>),
}

impl CpuEngine {
    pub fn new(surface: Surface, rule: &Rule, generation: u64, settings: Settings) -> Result<Self> {
        let Settings { threads, instructions, memory, .. } = settings;
        let planes = rule.kind_of_states().digits();
        admit(memory, surface, 2 * planes)?;
        let is_small =
            surface.area.cells() as f64 * rule.effort() <= CELLS_IN_A_JOB as f64 && !settings.small_tiles;
        let workers = if is_small { Workers::CallingThread } else { Workers::new(threads)? };
        let thread_count = workers.count();
        let most_rows = if settings.small_tiles { 40 } else { tile::MOST_OWN_ROWS };
        let tiling = Tiling::new(surface, workers, instructions, most_rows);
        let schedule = Schedule::new(surface, rule, settings.skips_settled.then(|| tiling.horizon()));
        let schedule = if rule.fills_empty_space() { schedule } else { schedule.already_settled() };
        let method = match rule.larger_than_life() {
            Some(larger_than_life) => {
                let stepper =
                    LargerThanLifeStepper::new(surface, larger_than_life, rule.kind_of_states(), settings);
                let bytes =
                    PaddedGrid::bytes(surface, 2 * planes) + stepper.work_bytes() * thread_count as u128;
                memory.admit(
                    format_args!("a {surface} with a range of {} on the cpu engine", larger_than_life.range),
                    bytes,
                )?;
                Method::RunningSums(Arc::new(stepper))
            }
            None => Method::Tiles {
                phases: Compiled::phases(rule, Layout::Lines, instructions),
                transitions: Transitions::of(rule, instructions),
            },
        };
        // What the windows note of each part of the grid comes to about a tenth of it.
        let has_room = memory.0.is_none_or(|limit| grid_bytes(surface) * 9 / 8 <= limit.into());
        let suits = has_windows(surface, rule) || settings.small_tiles && may_have_windows(surface, rule);
        let has_windows = settings.skips_settled && has_room && suits;
        Ok(Self {
            cells: PaddedGrid::new(surface, planes)?,
            spare: Some(PaddedGrid::new(surface, planes)?),
            tiling,
            schedule,
            windows: has_windows.then(|| Windows::new(rule, instructions, settings.small_tiles)),
            method,
            states: rule.states(),
            generation,
            memory,
        })
    }

    fn area(&self) -> Rect {
        self.tiling.surface.area
    }

    /// For an engine that is used again and again, on cells that have nothing to do with the last.
    pub(crate) fn restart(&mut self, generation: u64, digits: &[Grid]) -> Result<()> {
        self.generation = generation;
        digits
            .iter()
            .enumerate()
            .try_for_each(|(plane, digit)| self.replace(digit.area(), plane, |_| Ok(digit)))
    }

    /// A binary digit of the states in `area`.
    pub(crate) fn digit(&self, area: Rect, place: usize) -> Result<Grid> {
        self.cells.read(area, place)
    }

    /// Room for another copy of the cells.
    fn empty_grid(&self) -> Result<PaddedGrid> {
        admit(self.memory, self.tiling.surface, self.cells.planes)?;
        PaddedGrid::new(self.tiling.surface, self.cells.planes)
    }

    fn pass(&mut self, spare: &mut PaddedGrid, remaining: u64) -> Result<()> {
        if let Some(windows) = &mut self.windows
            && let Some(done) =
                windows.pass([&mut self.cells, spare], &self.tiling, self.generation, remaining)?
        {
            self.schedule.forget();
            self.generation += done;
            return Ok(());
        }
        match &self.method {
            Method::Tiles { phases, transitions } => {
                // Equal passes do better than full ones and a short one, and only even ones can skip.
                let even_share =
                    remaining.div_ceil(remaining.div_ceil(tile::GHOSTS as u64)).next_multiple_of(2);
                let pass = self.schedule.next(remaining, even_share.min(remaining) as u32);
                let phases = circuit::starting_at(phases.each_ref(), self.generation);
                self.tiling.pass(&mut self.cells, spare, pass, phases, transitions.as_ref())?;
                self.generation += u64::from(pass.generations);
                self.windows
                    .iter_mut()
                    .for_each(|windows| windows.note_tiles(pass.generations, &self.tiling));
            }
            Method::RunningSums(stepper) => {
                stepper.step(
                    &self.cells,
                    spare,
                    self.generation,
                    &self.tiling.workers,
                    self.tiling.instructions,
                )?;
                self.generation += 1;
            }
        }
        std::mem::swap(&mut self.cells, spare);
        Ok(())
    }

    /// Sums something over the rows of a plane, or with `None` over the cells that are not in state 0. Each row is
    /// given as words that start at a multiple of 64 in the world, with that `x` and its `y`.
    fn total<T: Default + Send>(
        &self,
        plane: Option<usize>,
        of_row: impl Fn(i64, i64, &[u64]) -> T + Sync,
        merge: fn(T, T) -> T,
    ) -> T {
        let area = self.area();
        let lead = (area.x & 63) as u64;
        let parts = self.tiling.workers.map(jobs(area), |part| {
            let mut words = vec![0; (lead + area.width).div_ceil(64) as usize];
            let mut scratch = Vec::new();
            (part.y..part.bottom()).fold(T::default(), |total, y| {
                let row = match plane {
                    Some(plane) => self.cells.row(y.abs_diff(area.y), plane),
                    None => self.cells.occupied(y.abs_diff(area.y), &mut scratch),
                };
                copy_bits(row, MARGIN, &mut words, lead, area.width);
                merge(total, of_row(area.x - lead as i64, y, &words))
            })
        });
        parts.into_iter().fold(T::default(), merge)
    }

    /// Replaces `area` of a plane with what `cells_of` gives for each part of it.
    fn replace<G: Borrow<Grid>>(
        &mut self,
        area: Rect,
        plane: usize,
        cells_of: impl Fn(Rect) -> Result<G> + Sync,
    ) -> Result<()> {
        self.tiling.wake(area);
        self.windows.iter_mut().for_each(|windows| windows.wake(area));
        let surface = self.tiling.surface;
        let stride = self.cells.stride;
        let pitch = self.cells.pitch();
        let left = MARGIN + area.x.abs_diff(surface.area.x);
        let mut rest = &mut self.cells.words[area.y.abs_diff(surface.area.y) as usize * pitch..];
        let parts =
            jobs(area).filter_map(|part| Some((part, rest.split_off_mut(..part.height as usize * pitch)?)));
        let outcomes = self.tiling.workers.map(parts, |(part, words)| {
            let cells = cells_of(part)?;
            for (y, planes) in (part.y..).zip(words.chunks_mut(pitch)) {
                let row = &mut planes[plane * stride..][..stride];
                copy_bits(cells.borrow().row(y), 0, row, left, area.width);
                padded::refresh_ghosts(surface, row);
            }
            Ok(())
        });
        outcomes.into_iter().collect()
    }

    fn write(&mut self, cells: &Grid) -> Result<()> {
        (0..self.cells.planes).try_for_each(|plane| {
            let digit = cells.digit(plane)?;
            self.replace(cells.area(), plane, |_| Ok(&*digit))
        })
    }
}

fn jobs(area: Rect) -> impl Iterator<Item = Rect> {
    area.slices(CELLS_IN_A_JOB.div_ceil(area.width.max(1)))
}

/// Whether the dense engine would step such a grid in windows once it is quiet.
pub fn has_windows(surface: Surface, rule: &Rule) -> bool {
    may_have_windows(surface, rule) && surface.area.height >= windows::BAND as u64
}

fn may_have_windows(surface: Surface, rule: &Rule) -> bool {
    rule.is_binary_3x3() && !schedule::takes_single_steps(surface, rule)
}

/// What the dense engine holds for a grid with two states.
pub fn grid_bytes(surface: Surface) -> u128 {
    2 * PaddedGrid::bytes(surface, 1)
}

/// Refuses a two-state grid that the dense engine has no room for.
pub fn admit_grid(limit: MemoryLimit, surface: Surface) -> Result<()> {
    admit(limit, surface, 2)
}

fn admit(limit: MemoryLimit, surface: Surface, planes: usize) -> Result<()> {
    let Rect { width, height, .. } = surface.area;
    limit.admit(format_args!("a {width}x{height} grid on the cpu engine"), PaddedGrid::bytes(surface, planes))
}

impl CellSource for CpuEngine {
    fn extent(&self) -> Result<Extent> {
        let of_row =
            |x, y, row: &[u64]| with_simd!(self.tiling.instructions, simd => Extent::of_row(x, y, row));
        Ok(self.total(None, of_row, Extent::merge))
    }

    fn read(&self, area: Rect) -> Result<Grid> {
        let digits = (0..self.cells.planes).map(|plane| self.cells.read(area, plane));
        Grid::from_digits(digits.collect::<Result<_>>()?, self.states)
    }

    fn states(&self) -> u16 {
        self.states
    }

    /// Quicker than an extent, since it needs no row moved into line with the world's words.
    fn population(&self) -> Result<u128> {
        let area = self.area();
        let whole = (area.width / 64) as usize;
        let rest = low_bits(area.width % 64);
        let counts = self.tiling.workers.map(jobs(area), |part| {
            with_simd!(self.tiling.instructions, simd => {
                let mut count = 0;
                let mut scratch = Vec::new();
                for y in part.y..part.bottom() {
                    let row = &self.cells.occupied(y.abs_diff(area.y), &mut scratch)[MARGIN as usize / 64..];
                    for word in &row[..whole] {
                        count += u64::from(word.count_ones());
                    }
                    count += u64::from((row[whole] & rest).count_ones());
                }
                u128::from(count)
            })
        });
        Ok(counts.into_iter().sum())
    }

    fn digest(&self) -> Result<Digest> {
        let of_row =
            |x, y, row: &[u64]| with_simd!(self.tiling.instructions, simd => Digest::of_row(x, y, row));
        Ok(Digest::of_digits(
            (0..self.cells.planes).map(|plane| self.total(Some(plane), of_row, Digest::merge)),
        ))
    }
}

impl Drawable for CpuEngine {
    fn source(&self) -> &dyn CellSource {
        self
    }

    fn block_origin(&self) -> (i64, i64) {
        (self.area().x, self.area().y)
    }

    fn densities(&self, level: u32, blocks: Rect) -> Result<Vec<f32>> {
        let parts = blocks.slices(blocks.height.div_ceil(4 * self.tiling.workers.count() as u64).max(1));
        let parts = self.tiling.workers.map(parts, |part| {
            with_simd!(self.tiling.instructions, simd => densities_by_bands(self, Some(self.area()), level, part))
        });
        Ok(parts.into_iter().collect::<Result<Vec<_>>>()?.concat())
    }
}

/// The settings of the inner loop.
impl fmt::Display for CpuEngine {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let threads = self.tiling.workers.count();
        let plural = if threads == 1 { "" } else { "s" };
        let remark = match &self.method {
            Method::Tiles { phases, transitions } => {
                transitions.as_ref().and_then(Transitions::remark).unwrap_or_else(|| phases[0].remark())
            }
            Method::RunningSums(_) => ", running sums".to_owned(),
        };
        write!(f, "{}, {threads} thread{plural}{remark}", self.tiling.instructions.name())
    }
}

impl Engine for CpuEngine {
    fn generation(&self) -> u64 {
        self.generation
    }

    fn advance(&mut self, count: u64, watch: Watch) -> Result<()> {
        const BETWEEN_REPORTS: Duration = Duration::from_millis(5);
        if self.spare.is_none() {
            self.schedule.forget();
            self.windows.iter_mut().for_each(Windows::forget);
        }
        let mut spare = self.spare.take().map_or_else(|| self.empty_grid(), Ok)?;
        self.windows.iter_mut().for_each(|windows| windows.aim(count));
        let end = self.generation + count;
        let workers = self.tiling.workers.clone();
        while self.generation < end {
            workers.enter(|| -> Result<()> {
                let start = Instant::now();
                while self.generation < end && start.elapsed() <= BETWEEN_REPORTS {
                    self.pass(&mut spare, end - self.generation)?;
                }
                Ok(())
            })?;
            if !watch(self.generation) {
                break;
            }
        }
        self.spare = Some(spare);
        Ok(())
    }

    fn fork(&self) -> Result<Box<dyn Engine>> {
        let mut cells = self.empty_grid()?;
        cells.words.copy_from_slice(&self.cells.words);
        let (tiling, windows, method) = (self.tiling.clone(), self.windows.clone(), self.method.clone());
        Ok(Box::new(Self { cells, spare: None, tiling, windows, method, ..*self }))
    }

    fn memory(&self) -> Memory {
        Memory::fixed(size_of_val(&self.cells.words[..]) as u64 * if self.spare.is_some() { 2 } else { 1 })
    }

    fn sample(&mut self, every: u64, samples: u64, populations: &mut Vec<u128>, watch: Watch) -> Result<()> {
        sample_by_counting(self, every, samples, populations, watch)
    }

    fn edit(&mut self, edit: Edit) -> Result<()> {
        match edit {
            Edit::Fill(soup, area) => {
                (1..self.cells.planes).try_for_each(|plane| self.replace(area, plane, Grid::new))?;
                self.replace(area, 0, |part| soup.grid(part))
            }
            Edit::Write(_) | Edit::Load(_) => edit.in_bands(|cells| self.write(cells)),
        }
    }

    fn cells(&self) -> &dyn CellSource {
        self
    }

    fn drawable(&self) -> &dyn Drawable {
        self
    }

    fn runner(&self) -> Runner<'_> {
        let computes_little = self.windows.as_ref().is_some_and(Windows::computes_little);
        Runner { kernel: Some(self), computes_little, pass: PASS, ..Runner::plain(EngineKind::Cpu) }
    }
}
