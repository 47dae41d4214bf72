//! Estimates of what a generation takes on the sparse engine and on a dense one.
//!
//! The unit is the time in which the sparse engine steps one patch. Ratios to that vary little between
//! machines, and a wrong estimate costs time and never a cell.

use crate::cells::CellSource;
use crate::engine::{Edit, Engine};
use crate::error::Result;
use crate::memory::MemoryLimit;
use crate::rule::Rule;
use crate::space::{Beyond, Joins, Rect, Surface};
use torus_life_core::simd::InstructionSet;
use torus_life_cpu::cpu::{self, SAMPLES, SparseEngine, sample_points};

/// Under Life, with ternary gates.
pub(super) const SECONDS_A_PATCH: f64 = 5e-8;
/// For the cells of one patch, on one core of the dense engine: a generation, loading and storing them once
/// in a pass, and counting them.
const DENSE_STEP: f64 = 0.3;
const DENSE_PASS: f64 = 4.0;
const DENSE_COUNT: f64 = 1.0;
/// For what changes in one patch, in the dense engine's windows: a generation, and loading and storing it once.
const WINDOW_STEP: f64 = 0.3;
const WINDOW_PASS: f64 = 1.8;
/// The patches' worth of windows that repay a thread.
const PATCHES_A_THREAD: f64 = 32.0;
/// For the cells of one patch and a generation, what a move to the windows has to save besides. A dense grid is large,
/// its rows are far apart in the caches, and on an endless surface it is measured and replaced.
const DENSE_UPKEEP: f64 = 0.12;
/// Starting a dense pass, however small.
const DENSE_START: f64 = 20.0;
/// Finding what lies beyond a patch on a twisted or shifted edge.
const GLUED_PATCH: f64 = 8.0;
/// Moving the cells of one patch to the other engine.
const MOVE: f64 = 24.0;
/// The dense engine computes or skips tiles of about this side, and those around a changing one too.
const TILE_SIDE: u64 = 448;

/// What an engine has been asked to do since the last review.
#[derive(Clone, Copy, Default)]
pub(super) struct Work {
    pub generations: u64,
    /// The trips over the grid that a dense engine makes for that.
    pub passes: u64,
    /// The times that the population was taken.
    pub samples: u64,
    pub seconds: f64,
}

impl Work {
    pub fn add(&mut self, more: Self) {
        self.generations += more.generations;
        self.passes += more.passes;
        self.samples += more.samples;
        self.seconds += more.seconds;
    }
}

/// The bytes that the sparse form may hold. A move holds both copies, so on a large grid this is a small
/// share of a dense one, and under a limit it leaves room for the copy that a dense engine loads.
pub(super) fn sparse_budget(limit: MemoryLimit, grid: Surface) -> u64 {
    const MODEST: u64 = 128 << 20;
    const TRIFLING: u64 = 1 << 20;
    let dense = u64::try_from(cpu::grid_bytes(grid)).unwrap_or(u64::MAX);
    let budget = dense.saturating_mul(2).clamp(TRIFLING, MODEST).max(dense / 4);
    limit.0.map_or(budget, |limit| budget.min(limit / 2))
}

/// The patches that it takes to cover an area.
pub(super) fn patches_in(area: Rect) -> f64 {
    let across = area.width.div_ceil(SparseEngine::PATCH_SIDE);
    let down = area.height.div_ceil(SparseEngine::PATCH_SIDE);
    across as f64 * down as f64
}

pub(super) fn of_moving(area: Rect) -> f64 {
    MOVE * patches_in(area)
}

/// Many patches no longer fit in the caches, and then each takes up to twice as long.
fn of_sparse_step(busy: f64) -> f64 {
    const BEYOND_THE_CACHES: f64 = 8000.0;
    busy * (1.0 + (busy / BEYOND_THE_CACHES).min(1.0))
}

/// A grid on the CPU's dense engine.
#[derive(Clone, Copy)]
pub(super) struct Dense {
    pub surface: Surface,
    pub threads: usize,
    pub has_windows: bool,
}

impl Dense {
    fn of_counting(self, work: Work) -> f64 {
        patches_in(self.surface.area) * DENSE_COUNT * work.samples as f64 / self.threads as f64
    }

    /// For the changes that keep so many patches of the sparse form busy.
    fn of_windows(self, busy: f64, work: Work) -> f64 {
        if !self.has_windows {
            return f64::INFINITY;
        }
        let passes = work.passes.max(work.generations / u64::from(cpu::USUAL_STRIDE)) as f64;
        let threads = (busy / PATCHES_A_THREAD).clamp(1.0, self.threads as f64);
        let stepping = busy * (WINDOW_STEP * work.generations as f64 + WINDOW_PASS * passes);
        stepping / threads + DENSE_START * passes + self.of_counting(work)
    }

    fn of_tiles(self, tiles: usize, work: Work) -> f64 {
        let tile = Rect::new(0, 0, TILE_SIDE + 64, TILE_SIDE.min(self.surface.area.height) + 48);
        let of_a_patch = DENSE_STEP * work.generations as f64 + DENSE_PASS * work.passes as f64;
        let stepping = tiles as f64 * patches_in(tile) * of_a_patch / self.threads.min(tiles).max(1) as f64;
        stepping + DENSE_START * work.passes as f64 + self.of_counting(work)
    }

    /// How much sooner it would have done `work` than the sparse form, were the grid as busy throughout as it is now.
    pub fn lead_over(self, sparse: &SparseEngine, work: Work) -> f64 {
        let grid = self.surface.area;
        let busy = sparse.busy_areas().len() as f64;
        let is_glued =
            |area: &Rect| self.surface.beyond() == Beyond::Glued && !grid.encloses(area.grown(1, 1));
        let glued = sparse.busy_areas().filter(is_glued).count();
        let on_sparse = (of_sparse_step(busy) + GLUED_PATCH * glued as f64) * work.generations as f64;
        let upkeep = patches_in(grid) * DENSE_UPKEEP * work.generations as f64 / self.threads as f64;
        let lead = on_sparse - self.of_windows(busy, work) - upkeep;
        // This spares finding the tiles when they cannot turn a loss into a gain.
        if lead > 0.0 || on_sparse <= self.of_tiles(1, work) {
            return lead;
        }
        lead.max(on_sparse - self.of_tiles(active_tiles(sparse, grid), work))
    }
}

fn active_tiles(sparse: &SparseEngine, grid: Rect) -> usize {
    let last_column = (grid.width - 1) / TILE_SIDE;
    let last_row = (grid.height - 1) / TILE_SIDE;
    let tile_of = |area: Rect| (area.x.abs_diff(grid.x) / TILE_SIDE, area.y.abs_diff(grid.y) / TILE_SIDE);
    let around = |(column, row): (u64, u64)| {
        let rows = row.saturating_sub(1)..=last_row.min(row + 1);
        let columns = column.saturating_sub(1)..=last_column.min(column + 1);
        rows.flat_map(move |row| columns.clone().map(move |column| (column, row)))
    };
    let changing = distinct(sparse.busy_areas().map(tile_of));
    distinct(changing.into_iter().flat_map(around)).len()
}

fn distinct(tiles: impl Iterator<Item = (u64, u64)>) -> Vec<(u64, u64)> {
    let mut tiles: Vec<_> = tiles.collect();
    tiles.sort_unstable();
    tiles.dedup();
    tiles
}

/// What the sparse engine can afford.
pub(super) struct Allowance {
    /// The cost of a generation.
    pub step: f64,
    pub patches: f64,
    /// If the cells are on the CPU to stay, the sparse form has to beat its windows too, at such work as the latest.
    pub rival: Option<(Dense, Work)>,
}

/// Whether the cells of a dense engine are within an allowance, to judge by a sample of its patches.
pub(super) fn is_quiet(
    dense: &dyn Engine,
    surface: Surface,
    rule: &Rule,
    instructions: InstructionSet,
    allowed: Allowance,
) -> Result<bool> {
    let grid = surface.area;
    let width = grid.width.min(SparseEngine::PATCH_SIDE);
    let height = grid.height.min(SparseEngine::PATCH_SIDE);
    let weight = patches_in(grid) / SAMPLES as f64;
    // Where the window is cut out of the grid, two generations spoil two cells.
    let rim_x = if width < grid.width { 2 } else { 0 };
    let rim_y = if height < grid.height { 2 } else { 0 };
    let sound = Rect::new(rim_x as i64, rim_y as i64, width - 2 * rim_x, height - 2 * rim_y);
    let window = Surface { area: Rect::new(0, 0, width, height), joins: Joins::Straight };
    let parity = dense.generation() % 2;
    let mut trial = SparseEngine::new(window, rule, parity, instructions, MemoryLimit(None))?;

    let mut busy = 0.0;
    let mut occupied = 0.0;
    let mut samples = sample_points().map(|[across, down]| {
        let x = grid.x + (across * (grid.width - width) as f64) as i64;
        let y = grid.y + (down * (grid.height - height) as f64) as i64;
        dense.cells().ask_read(window.area.moved(x, y))
    });
    // A device is asked for all of them in one round trip.
    let asked: Vec<_> =
        if dense.runner().on_device.is_some() { samples.by_ref().collect() } else { Vec::new() };
    for sample in asked.into_iter().chain(samples) {
        let cells = sample?.collect()?.moved_to(0, 0);
        if cells.words().iter().all(|&word| word == 0) {
            continue;
        }
        occupied += weight;
        trial.edit(Edit::Write(&cells))?;
        trial.advance(2, &mut |_| true)?;
        if trial.read(sound)? != cells.read(sound)? {
            busy += weight;
        }
        if of_sparse_step(busy) > allowed.step || occupied > allowed.patches {
            return Ok(false);
        }
    }
    // Among live cells, a little may be changing that the sample has missed.
    let busy = f64::max(busy, f64::min(occupied, weight / 2.0));
    let is_faster = |(dense, work): (Dense, Work)| {
        of_sparse_step(busy) * work.generations as f64 <= dense.of_windows(busy, work)
    };
    Ok(allowed.rival.is_none_or(is_faster))
}
