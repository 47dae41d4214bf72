//! Steps a grid that is turning to ash, by computing only narrow *windows* around what is changing.
//!
//! A pass advances a *stride* of some generations from one copy of the grid into the other, which still holds the
//! generation of two strides before. Where nothing within a stride's reach differed from that, the older copy is the
//! answer already. With the usual stride of 6, whatever has a period that divides 12 costs nothing.
//!
//! A cell costs more in a window than in a tile, so a sample says when to begin, and the tiles take over again if
//! too much is due.

mod batch;
mod due;
#[cfg(test)]
mod tests;

use super::padded::{self, PaddedGrid};
use super::sample::{SAMPLES, sample_points};
use super::source::Source;
use super::tiling::Tiling;
use crate::cells::grid::low_bits;
use crate::error::Result;
use crate::logic::{Compiled, Layout, slowness};
use crate::rule::{Rule, circuit};
use crate::simd::InstructionSet;
use crate::space::Rect;
use batch::{GHOSTS, Line, OWN_CELLS, Stepper, Window, word_of};
pub(super) use due::BAND;
use due::Due;

pub const USUAL_STRIDE: u32 = 6;
/// Best first: each finds the periods that divide twice itself.
const STRIDES: [u32; 8] = [USUAL_STRIDE, 8, 4, 3, 2, 5, 7, 1];
/// The rows that are worth a thread, and the most in one job.
const FEWEST_ROWS: usize = 1 << 10;
const MOST_ROWS: usize = 1 << 15;

#[derive(Clone)]
pub(super) struct Windows {
    /// For the steps from even and from odd generations.
    phases: [Compiled; 2],
    stride: u32,
    slowness: f64,
    /// What a cell costs at this stride, if in a tile it costs 1.
    cost: f64,
    /// `None` while the tiles have the grid.
    turn: Option<Turn>,
    /// The tiles' work, in generations of the whole grid: in all, and at the last sample.
    tiles_work: f64,
    work_when_sampled: f64,
    /// Whether to take turns with the tiles whatever that costs, for a test.
    is_eager: bool,
}

#[derive(Clone)]
struct Turn {
    /// In the next pass, and in the one after.
    due: [Due; 2],
    /// Since the stride was set. It takes two to have something to compare.
    passes: u64,
    /// The share that the tiles were computing, scaled down if the windows can use fewer threads.
    tiles_share: f64,
}

impl Windows {
    pub fn new(rule: &Rule, instructions: InstructionSet, is_eager: bool) -> Self {
        let phases = Compiled::phases(rule, Layout::Square, instructions);
        Self {
            phases,
            stride: USUAL_STRIDE,
            slowness: slowness(rule, instructions),
            cost: f64::INFINITY,
            turn: None,
            tiles_work: 0.0,
            work_when_sampled: 0.0,
            is_eager,
        }
    }

    /// Chooses the stride for so many generations. Changing it costs two passes over everything.
    pub fn aim(&mut self, count: u64) {
        /// From here on it hardly matters that the last pass is of another length.
        const LONG: u64 = 256;
        let divides = |stride: &u32| count.is_multiple_of((*stride).into());
        let best = STRIDES.into_iter().find(|stride| count >= LONG || divides(stride)).unwrap_or(1);
        if best != self.stride && (self.turn.is_none() || count >= LONG || !divides(&self.stride)) {
            self.stride = best;
            self.forget();
        }
        // Ghosts waste a little more than in a tile. Copying rows takes the same time however fast the gates are,
        // and comes the oftener the shorter the stride, unless the tiles' passes would be as short.
        let copies = count.min(USUAL_STRIDE.into()) as f64 / f64::from(self.stride);
        self.cost = 1.25 + 3.3 * copies / self.slowness;
    }

    /// As `Runner::computes_little`.
    pub fn computes_little(&self) -> bool {
        self.turn.as_ref().is_some_and(|turn| turn.passes > 2)
    }

    /// Must be called when the spare copy is no longer a stride behind.
    pub fn forget(&mut self) {
        if let Some(turn) = &mut self.turn {
            turn.passes = 0;
        }
    }

    pub fn wake(&mut self, edited: Rect) {
        // These cells do not follow from the generations before, so they say nothing of the pass after next.
        let all_due = self.turn.iter_mut().flat_map(|turn| &mut turn.due);
        all_due.for_each(|due| due.add(edited.grown(GHOSTS.into(), GHOSTS.into())));
    }

    pub fn note_tiles(&mut self, generations: u32, tiling: &Tiling) {
        self.tiles_work += f64::from(generations) * tiling.active_share();
    }

    /// Takes the grid over if a sample of `cells` is due, and promises a gain.
    fn review(&mut self, cells: &mut PaddedGrid, tiling: &Tiling, generation: u64) -> Result<()> {
        /// A sample costs about a hundredth of so many updates, on one thread.
        const UPDATES: f64 = (1 << 25) as f64;
        /// Beginning costs half of the fewest generations. Samples then grow rarer, up to the most.
        const FEWEST_GENERATIONS: f64 = 22.0;
        const MOST_GENERATIONS: f64 = 512.0;
        let (surface, threads) = (tiling.surface, tiling.workers.count() as f64);
        let affordable = if self.is_eager { 0.0 } else { UPDATES * threads / surface.area.cells() as f64 };
        let interval = (self.tiles_work / 8.0).clamp(FEWEST_GENERATIONS, MOST_GENERATIONS).max(affordable);
        // A large grid may be ash from the start, as when a pattern has outgrown its last.
        let is_new = self.tiles_work == 0.0
            && !self.is_eager
            && affordable < FEWEST_GENERATIONS
            && tiling.active_share() > 0.5;
        if !is_new && self.tiles_work < self.work_when_sampled + interval {
            return Ok(());
        }
        self.work_when_sampled = self.tiles_work;

        let busy_threads = threads.min(surface.area.height.div_ceil(BAND as u64) as f64);
        let tiles_share = tiling.active_share() * busy_threads / threads;
        let source = &Source::new(cells, surface, 2 * self.stride)?;
        if self.is_eager || sampled_share(self.stepper(source, tiling, generation)) * self.cost < tiles_share
        {
            self.turn = Some(Turn { due: [Due::new(surface), Due::new(surface)], passes: 0, tiles_share });
        }
        Ok(())
    }

    /// Steps `cells` into `spare` and swaps the two, unless the tiles have the grid. Returns how far they went,
    /// of the `remaining` generations.
    pub fn pass(
        &mut self,
        [cells, spare]: [&mut PaddedGrid; 2],
        tiling: &Tiling,
        generation: u64,
        remaining: u64,
    ) -> Result<Option<u64>> {
        if remaining < self.stride.into() {
            self.aim(remaining);
        }
        if self.turn.is_none() {
            self.review(cells, tiling, generation)?;
        }
        let (stride, surface) = (self.stride, tiling.surface);
        let Some(Turn { due, passes, tiles_share }) = &mut self.turn else { return Ok(None) };
        if *passes < 2 {
            due[0].add(surface.area);
        }
        let period = 2 * u64::from(stride);
        if due.iter().all(Due::is_empty) && remaining >= period {
            return Ok(Some(remaining - remaining % period));
        }
        let windows = due[0].take_windows(stride);
        let rows: usize = windows.iter().map(|window| window.height + 2 * stride as usize).sum();
        let share = rows as f64 * OWN_CELLS as f64 / surface.area.cells() as f64;
        let is_over =
            if self.is_eager { *passes == 16 } else { *passes >= 2 && share * self.cost > *tiles_share };
        if is_over {
            self.turn = None;
            return Ok(None);
        }

        let source = &Source::new(cells, surface, stride)?;
        let changes = step(self.stepper(source, tiling, generation), &windows, rows, tiling, spare);
        if let Some(Turn { due, passes, .. }) = &mut self.turn {
            due.swap(0, 1);
            changes
                .iter()
                .flatten()
                .for_each(|change| due[0].add(change.grown(stride.into(), stride.into())));
            *passes += 1;
        }
        std::mem::swap(cells, spare);
        Ok(Some(stride.into()))
    }

    fn stepper<'a>(&'a self, source: &'a Source, tiling: &Tiling, generation: u64) -> Stepper<'a> {
        Stepper {
            source,
            surface: tiling.surface,
            generations: self.stride as usize,
            phases: circuit::starting_at(self.phases.each_ref(), generation),
            instructions: tiling.instructions,
        }
    }
}

/// Shares out windows that have so many `rows` in all. Returns the areas of `target` that each job changed.
fn step(
    stepper: Stepper,
    windows: &[Window],
    rows: usize,
    tiling: &Tiling,
    target: &mut PaddedGrid,
) -> Vec<Vec<Rect>> {
    let threads = (rows / FEWEST_ROWS).clamp(1, tiling.workers.count());
    let windows_a_job = windows.len().div_ceil(threads * rows.div_ceil(threads * MOST_ROWS).max(1));
    let pitch = target.pitch();
    let (mut rest, mut words, mut top) = (windows, &mut target.words[..], 0);
    let jobs = std::iter::from_fn(|| {
        let last_band = rest[..windows_a_job.min(rest.len())].last()?.top / BAND;
        let own = rest.split_off(..rest.partition_point(|window| window.top / BAND <= last_band))?;
        let first = std::mem::replace(&mut top, (last_band + 1) * BAND);
        Some((own, first, words.split_off_mut(..((top - first) * pitch).min(words.len()))?))
    });
    tiling.workers.map(jobs, |(windows, first, words)| {
        let mut changes = Vec::with_capacity(windows.len());
        stepper.advance(windows, |window, lines, lane| {
            let rows = &mut words[(window.top - first) * pitch..][..window.height * pitch];
            store(window, lines, lane, rows, stepper, &mut changes);
        });
        changes
    })
}

/// Writes a window's own cells to its `rows` of the grid, and adds the areas in which they differ to `changes`.
fn store(
    window: Window,
    lines: &[Line],
    lane: usize,
    rows: &mut [u64],
    stepper: Stepper,
    changes: &mut Vec<Rect>,
) {
    let (grid, pitch) = (stepper.surface.area, stepper.source.grid.pitch());
    let own = low_bits(OWN_CELLS as u64) << GHOSTS & window.inside(grid.width);
    let (mut changed_rows, mut changed_columns) = (0, 0);
    // Shifting 128 bits for every row would be slow.
    for (half, (rows, lines)) in rows.chunks_mut(64 * pitch).zip(lines.chunks(64)).enumerate() {
        let mut changed = 0u64;
        for (row, line) in rows.chunks_exact_mut(pitch).zip(lines).rev() {
            let old = word_of(row, window);
            let difference = (old ^ line.0[lane]) & own;
            bytemuck::cast_slice_mut(row)[window.offset()..][..8]
                .copy_from_slice(&(old ^ difference).to_le_bytes());
            changed = 2 * changed + u64::from(difference != 0);
            changed_columns |= difference;
        }
        changed_rows |= u128::from(changed) << (64 * half);
    }
    if changed_columns == 0 {
        return;
    }
    if window.column == 0 || window.left() + 2 * 64 > grid.width as i64 {
        rows.chunks_exact_mut(pitch).for_each(|row| padded::refresh_ghosts(stepper.surface, row));
    }
    let left = grid.x + window.left();
    let (first, last) = (changed_columns.trailing_zeros(), changed_columns.ilog2());
    for rows in due::runs(changed_rows, 2 * stepper.generations as u32) {
        let y = grid.y + (window.top + rows.start) as i64;
        changes.push(Rect::new(left + i64::from(first), y, (last + 1 - first).into(), rows.len() as u64));
    }
}

/// The share of the grid's rows that a pass would copy, to judge by what changes in two strides at a few places.
fn sampled_share(stepper: Stepper) -> f64 {
    let (grid, stride) = (stepper.surface.area, stepper.generations);
    // Two strides spoil more columns than one, so a sample is higher than what can make a row be copied.
    let sound = 64 - 4 * stride;
    let height = ((OWN_CELLS + 2 * stride) * (1 + 4 * stride) / sound).min(grid.height as usize);
    let sample = |[across, down]: [f64; 2]| {
        let top = (down * (grid.height as usize - height) as f64) as usize;
        Window { column: (across * grid.width as f64) as usize / OWN_CELLS, top, height }
    };
    let samples: Vec<_> = sample_points().map(sample).collect();
    let mut changing = 0;
    Stepper { generations: 2 * stride, ..stepper }.advance(&samples, |window, lines, lane| {
        let compared = low_bits(sound as u64) << (2 * stride) & window.inside(grid.width);
        let differs = |(line, y): (&Line, usize)| {
            (line.0[lane] ^ word_of(stepper.source.row(y as i64, 0), window)) & compared != 0
        };
        changing += u32::from(lines.iter().zip(window.top..).any(differs));
    });
    f64::from(changing) / SAMPLES as f64
}
