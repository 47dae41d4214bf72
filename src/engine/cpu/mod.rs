//! The CPU engine: bit-sliced SIMD on every core.
//!
//! The grid is kept as plain packed rows, in two copies. A pass steps one into the other, a tile at a
//! time and up to 24 generations at once, so that memory is hardly touched. `tile.rs` has the kernel.
//!
//! That is the dense form. `sparse` is the form for a quiet grid, and shares the rule's logic with it.

mod logic;
mod sheet;
mod sparse;
mod tile;
mod tiling;
mod workers;

use super::schedule::Schedule;
use super::simd::{InstructionSet, with_simd};
use super::{Engine, EngineKind, Watch};
use crate::cells::grid::{Grid, copy_bits, low_bits};
use crate::cells::hash::{Digest, Soup};
use crate::cells::{CellSource, Census, densities_by_bands};
use crate::error::Result;
use crate::memory::MemoryLimit;
use crate::rule::{Rule, circuit::Circuit};
use crate::space::Rect;
use crate::space::edges::Bounds;
use sheet::{MARGIN, Sheet};
pub(crate) use sparse::SparseEngine;
use std::borrow::Borrow;
use std::time::{Duration, Instant};
use tiling::Tiling;
use workers::Workers;
pub(crate) use workers::cores;

/// Cells in one job of counting or filling. A grid of no more is not worth a second thread at all.
const CELLS_IN_A_JOB: u64 = 1 << 19;

#[derive(Clone, Copy, Debug)]
pub(crate) struct Settings {
    pub threads: Option<usize>,
    pub instructions: InstructionSet,
    /// Low tiles, to put seams in small grids.
    pub small_tiles: bool,
    pub skips_settled: bool,
    pub memory: MemoryLimit,
}

pub(crate) struct CpuEngine {
    cells: Sheet,
    /// Absent from a fork until its first step.
    spare: Option<Sheet>,
    tiling: Tiling,
    schedule: Schedule,
    rule: Rule,
    generation: u64,
    memory: MemoryLimit,
}

impl CpuEngine {
    pub fn new(bounds: Bounds, rule: Rule, generation: u64, settings: Settings) -> Result<Self> {
        let Settings { threads, instructions, memory, .. } = settings;
        admit_grid(memory, bounds)?;
        let is_small = bounds.area.cells() <= CELLS_IN_A_JOB.into() && !settings.small_tiles;
        let workers = if is_small { Workers::CallingThread } else { Workers::new(threads)? };
        let most_rows = if settings.small_tiles { 40 } else { tile::MOST_OWN_ROWS };
        let tiling = Tiling::new(bounds, workers, instructions, most_rows);
        let schedule =
            Schedule::new(rule, settings.skips_settled.then(|| tiling.horizon())).already_settled();
        let (cells, spare) = (Sheet::new(bounds)?, Some(Sheet::new(bounds)?));
        Ok(Self { cells, spare, tiling, schedule, rule, generation, memory })
    }

    fn area(&self) -> Rect {
        self.tiling.bounds.area
    }

    fn pass(&mut self, spare: &mut Sheet, remaining: u64) {
        // Equal passes do better than full ones and a short one, and only even ones can skip.
        let even_share = remaining.div_ceil(remaining.div_ceil(tile::GHOSTS as u64)).next_multiple_of(2);
        let pass = self.schedule.next(remaining, even_share.min(remaining) as u32);
        let circuits = Circuit::starting_at(self.rule, self.generation);
        self.tiling.pass(&self.cells, spare, pass, circuits);
        std::mem::swap(&mut self.cells, spare);
        self.generation += u64::from(pass.generations);
    }

    /// Sums something over the rows. Each is given as words that start at a multiple of 64 in the
    /// world, with that `x` and its `y`.
    fn total<T: Default + Send>(
        &self,
        of_row: impl Fn(i64, i64, &[u64]) -> T + Sync,
        merge: fn(T, T) -> T,
    ) -> T {
        let area = self.area();
        let lead = (area.x & 63) as u64;
        let parts = self.tiling.workers.map(jobs(area), |part| {
            let mut words = vec![0; (lead + area.width).div_ceil(64) as usize];
            (part.y..part.bottom()).fold(T::default(), |total, y| {
                copy_bits(self.cells.row(y.abs_diff(area.y)), MARGIN, &mut words, lead, area.width);
                merge(total, of_row(area.x - lead as i64, y, &words))
            })
        });
        parts.into_iter().fold(T::default(), merge)
    }

    /// Replaces `area` with what `cells_of` gives for each part of it.
    fn replace<G: Borrow<Grid>>(
        &mut self,
        area: Rect,
        cells_of: impl Fn(Rect) -> Result<G> + Sync,
    ) -> Result<()> {
        self.tiling.wake(area);
        let (bounds, stride) = (self.tiling.bounds, self.cells.stride);
        let mut rest = &mut self.cells.words[area.y.abs_diff(bounds.area.y) as usize * stride..];
        let parts =
            jobs(area).filter_map(|part| Some((part, rest.split_off_mut(..part.height as usize * stride)?)));
        let outcomes = self.tiling.workers.map(parts, |(part, words)| {
            let cells = cells_of(part)?;
            for (y, row) in (part.y..).zip(words.chunks_mut(stride)) {
                copy_bits(cells.borrow().row(y), 0, row, MARGIN + area.x.abs_diff(bounds.area.x), area.width);
                sheet::refresh_ghosts(bounds, row);
            }
            Ok(())
        });
        outcomes.into_iter().collect()
    }
}

fn jobs(area: Rect) -> impl Iterator<Item = Rect> {
    area.slices(CELLS_IN_A_JOB.div_ceil(area.width.max(1)))
}

/// What the dense engine holds for a grid.
pub(crate) fn grid_bytes(bounds: Bounds) -> u128 {
    2 * Sheet::bytes(bounds)
}

/// Refuses a grid that the dense engine has no room for.
pub(crate) fn admit_grid(limit: MemoryLimit, bounds: Bounds) -> Result<()> {
    admit(limit, bounds, 2)
}

fn admit(limit: MemoryLimit, bounds: Bounds, sheets: u128) -> Result<()> {
    let Rect { width, height, .. } = bounds.area;
    limit.admit(format_args!("a {width}x{height} grid on the cpu engine"), sheets * Sheet::bytes(bounds))
}

impl CellSource for CpuEngine {
    fn census(&self) -> Result<Census> {
        let of_row =
            |x, y, row: &[u64]| with_simd!(self.tiling.instructions, simd => Census::of_row(x, y, row));
        Ok(self.total(of_row, Census::merge))
    }

    fn read(&self, area: Rect) -> Result<Grid> {
        let (mut grid, own) = (Grid::new(area)?, self.area());
        if let Some(shared) = own.intersection(area) {
            let (from, to) = (MARGIN + shared.x.abs_diff(own.x), shared.x.abs_diff(area.x));
            for y in shared.y..shared.bottom() {
                copy_bits(self.cells.row(y.abs_diff(own.y)), from, grid.row_mut(y), to, shared.width);
            }
        }
        Ok(grid)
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

impl Engine for CpuEngine {
    fn kind(&self) -> EngineKind {
        EngineKind::Cpu
    }

    fn generation(&self) -> u64 {
        self.generation
    }

    fn kernel(&self) -> Option<String> {
        let threads = self.tiling.workers.count();
        Some(format!(
            "{}, {threads} thread{}",
            self.tiling.instructions.name(),
            if threads == 1 { "" } else { "s" }
        ))
    }

    fn advance(&mut self, count: u64, watch: Watch) -> Result<()> {
        const BETWEEN_REPORTS: Duration = Duration::from_millis(5);
        let mut spare = match self.spare.take() {
            Some(spare) => spare,
            None => {
                admit(self.memory, self.tiling.bounds, 1).and_then(|()| Sheet::new(self.tiling.bounds))?
            }
        };
        let (end, workers) = (self.generation + count, self.tiling.workers.clone());
        while self.generation < end {
            workers.enter(|| {
                let start = Instant::now();
                loop {
                    self.pass(&mut spare, end - self.generation);
                    if self.generation == end || start.elapsed() > BETWEEN_REPORTS {
                        break;
                    }
                }
            });
            if !watch(self.generation) {
                break;
            }
        }
        self.spare = Some(spare);
        Ok(())
    }

    fn write(&mut self, cells: &Grid) -> Result<()> {
        self.replace(cells.area(), |_| Ok(cells))
    }

    fn fill(&mut self, soup: Soup, area: Rect) -> Result<()> {
        self.replace(area, |part| soup.grid(part))
    }

    /// Quicker than a census, since it needs no row moved into line with the world's words.
    fn population(&self) -> Result<u128> {
        let area = self.area();
        let (whole, rest) = ((area.width / 64) as usize, low_bits(area.width % 64));
        let counts = self.tiling.workers.map(jobs(area), |part| {
            with_simd!(self.tiling.instructions, simd => {
                let mut count = 0;
                for y in part.y..part.bottom() {
                    let row = &self.cells.row(y.abs_diff(area.y))[MARGIN as usize / 64..];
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
        Ok(self.total(of_row, Digest::merge))
    }

    fn fork(&self) -> Result<Box<dyn Engine>> {
        admit(self.memory, self.tiling.bounds, 1)?;
        let mut cells = Sheet::new(self.tiling.bounds)?;
        cells.words.copy_from_slice(&self.cells.words);
        let mut fork = Self { cells, spare: None, tiling: self.tiling.clone(), ..*self };
        fork.schedule.forget();
        Ok(Box::new(fork))
    }

    fn memory(&self) -> u64 {
        Sheet::bytes(self.tiling.bounds) as u64 * if self.spare.is_some() { 2 } else { 1 }
    }
}
