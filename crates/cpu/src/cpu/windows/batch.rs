//! Advances windows side by side, one in each 64-bit lane of a register.
//!
//! A window's rows are copied down a lane, below those of the last window there. Each generation moves them up by a
//! line, and spoils one more cell on every side, so the ghosts keep neighbouring windows apart.

use crate::cells::grid::low_bits;
use crate::cpu::padded::MARGIN_BYTES;
use crate::cpu::source::Source;
use crate::logic::{Compiled, Logic, with_logic};
use crate::simd::{InstructionSet, Lanes, with_simd};
use crate::space::{Beyond, Rect, Surface};
use bytemuck::{Pod, Zeroable};

/// Spare cells to the left and the right of a window's own.
pub(super) const GHOSTS: u32 = 8;
pub(super) const OWN_CELLS: usize = 64 - 2 * GHOSTS as usize;
/// Two of the highest windows, with their ghosts.
const MOST_LINES: usize = 288;
/// Lines are stepped eight at a time, from ten.
const SPARE_LINES: usize = 8;

/// Some rows of a column of `OWN_CELLS`, counted from the grid's corner.
#[derive(Clone, Copy)]
pub(super) struct Window {
    pub column: usize,
    pub top: usize,
    pub height: usize,
}

impl Window {
    /// Where its word starts in a padded row.
    pub fn offset(self) -> usize {
        MARGIN_BYTES - GHOSTS as usize / 8 + self.column * (OWN_CELLS / 8)
    }

    /// The grid's column of the lowest bit of its word.
    pub fn left(self) -> i64 {
        (self.column * OWN_CELLS) as i64 - i64::from(GHOSTS)
    }

    /// The bits of its word that lie in a grid so wide.
    pub fn inside(self, width: u64) -> u64 {
        let before = |x: i64| low_bits((x - self.left()).clamp(0, 64) as u64);
        before(width as i64) & !before(0)
    }
}

/// A row of each lane. A machine with narrower registers leaves the last words unused.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C, align(64))]
pub(super) struct Line(pub [u64; 8]);

/// What all the windows of a pass share.
#[derive(Clone, Copy)]
pub(super) struct Stepper<'a> {
    pub source: &'a Source<'a>,
    pub surface: Surface,
    pub generations: usize,
    /// For the first generation and the second.
    pub phases: [&'a Compiled; 2],
    pub instructions: InstructionSet,
}

/// A window in a batch.
#[derive(Clone, Copy)]
struct Placed {
    window: Window,
    lane: usize,
    first_line: usize,
}

impl Stepper<'_> {
    /// `visit` is given each window, the lines that have its rows when they have been advanced, and its lane.
    pub fn advance(&self, mut windows: &[Window], mut visit: impl FnMut(Window, &[Line], usize)) {
        let lanes = with_simd!(self.instructions, simd, V => size_of::<V>() / 8);
        let mut lines = [Line([0; 8]); MOST_LINES + SPARE_LINES];
        let mut batch = Vec::new();
        while !windows.is_empty() {
            let mut heights = [0; 8];
            batch.clear();
            for &window in windows {
                let lane = (0..lanes).min_by_key(|&lane| heights[lane]).unwrap_or(0);
                let first_line = heights[lane];
                let end = first_line + window.height + 2 * self.generations;
                if end > MOST_LINES {
                    break;
                }
                self.load(window, &mut lines[first_line..end], lane);
                heights[lane] = end;
                batch.push(Placed { window, lane, first_line });
            }
            windows = &windows[batch.len()..];

            let height = heights.into_iter().max().unwrap_or(0);
            for generation in 0..self.generations {
                let lines = &mut lines[..height + SPARE_LINES - 2 * generation - 1];
                with_simd!(self.instructions, simd, V => {
                    with_logic!(self.phases[generation % 2], logic => step::<V>(simd, logic, lines));
                });
                if self.surface.beyond() == Beyond::Dead {
                    batch.iter().for_each(|&placed| self.kill_outside(placed, generation + 1, lines));
                }
            }
            for &Placed { window, lane, first_line } in &batch {
                visit(window, &lines[first_line..][..window.height], lane);
            }
        }
    }

    fn load(&self, window: Window, lines: &mut [Line], lane: usize) {
        let grid = self.source.grid;
        let top = window.top as i64 - self.generations as i64;
        if top >= 0 && top as usize + lines.len() <= grid.area.height as usize {
            let rows = grid.words[top as usize * grid.stride..].chunks_exact(grid.stride);
            lines.iter_mut().zip(rows).for_each(|(line, row)| line.0[lane] = word_of(row, window));
        } else {
            lines
                .iter_mut()
                .zip(top..)
                .for_each(|(line, y)| line.0[lane] = word_of(self.source.row(y, 0), window));
        }
    }

    /// For a window that has been through `done` generations.
    fn kill_outside(&self, Placed { window, lane, first_line }: Placed, done: usize, lines: &mut [Line]) {
        let Rect { width, height, .. } = self.surface.area;
        let ghosts = self.generations - done;
        let rows = window.top as i64 - ghosts as i64..(window.top + window.height + ghosts) as i64;
        let inside = window.inside(width);
        if inside != u64::MAX || rows.start < 0 || rows.end > height as i64 {
            for (line, y) in lines[first_line..].iter_mut().zip(rows) {
                line.0[lane] &= if (0..height as i64).contains(&y) { inside } else { 0 };
            }
        }
    }
}

/// A window's cells, with their ghosts, in a padded row.
#[inline(always)]
pub(super) fn word_of(row: &[u64], window: Window) -> u64 {
    bytemuck::pod_read_unaligned(&bytemuck::cast_slice(row)[window.offset()..][..8])
}

/// Replaces each line by the future of the next, but for a few at the end.
#[inline(always)]
fn step<V: Lanes>(simd: V::Token, logic: impl Logic, mut lines: &mut [Line]) {
    while let Some(ten) = lines.first_chunk_mut::<10>() {
        let rows = seq_macro::seq!(ROW in 0..10 {[#({
            let own = V::load(simd, bytemuck::bytes_of(&ten[ROW]));
            [own << 1, own, own >> 1]
        },)*]});
        let next = logic.step_rows(&rows);
        seq_macro::seq!(ROW in 0..8 {
            next[ROW].store(bytemuck::bytes_of_mut(&mut ten[ROW]));
        });
        lines = &mut lines[8..];
    }
}
