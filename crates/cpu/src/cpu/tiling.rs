//! How a grid is cut into tiles, which of them are active, and one pass over them.

use super::padded::{self, MARGIN_BYTES, PaddedGrid};
use super::remainder::Remainder;
use super::source::Source;
use super::states::Transitions;
use super::tile::{self, BYTES, Border, GHOSTS, OWN_BYTES, Strip};
use super::workers::Workers;
use crate::error::Result;
use crate::logic::Compiled;
use crate::schedule::Pass;
use crate::simd::{InstructionSet, with_simd};
use crate::space::{Beyond, Joins, Rect, Surface};
use std::ops::Range;

const OWN_CELLS: usize = 8 * OWN_BYTES;

#[derive(Clone)]
pub(super) struct Tiling {
    pub surface: Surface,
    pub workers: Workers,
    pub instructions: InstructionSet,
    across: usize,
    /// Rows of tiles, all of nearly the same height.
    bands: usize,
    /// Jobs that a band is split into, when there are too few bands for the threads.
    pieces: usize,
    /// For each tile, whether it or a neighbour has been edited since the last survey or changed in it.
    active: Vec<bool>,
}

/// What all the bands of a pass share.
#[derive(Clone, Copy)]
struct Shared<'a> {
    source: &'a Source<'a>,
    pass: Pass,
    phases: [&'a Compiled; 2],
    transitions: Option<&'a Transitions>,
}

impl Tiling {
    pub fn new(surface: Surface, workers: Workers, instructions: InstructionSet, most_rows: usize) -> Self {
        let across = padded::tiles_across(surface);
        let threads = workers.count();
        let height = surface.area.height as usize;
        let fewest = height.div_ceil(most_rows);
        // Lower bands compute more rows twice, but that costs less than splitting them does.
        let shared_evenly = fewest.next_multiple_of(threads);
        let bands = if height / shared_evenly >= most_rows / 2 { shared_evenly } else { fewest };
        // An even share each needs either a whole number of jobs or many of them.
        let pieces =
            if bands.is_multiple_of(threads) { 1 } else { (8 * threads).div_ceil(bands).min(across) };
        Self { surface, workers, instructions, across, bands, pieces, active: vec![false; bands * across] }
    }

    /// The shortest side of a tile that has others beside it.
    pub fn horizon(&self) -> u32 {
        (if self.bands == 1 { OWN_CELLS } else { (self.rows(0).end as usize).min(OWN_CELLS) }) as u32
    }

    /// The share of the tiles that a pass computes.
    pub fn active_share(&self) -> f64 {
        self.active.iter().filter(|&&active| active).count() as f64 / self.active.len() as f64
    }

    /// Steps `source` into `target`.
    pub fn pass(
        &mut self,
        source: &mut PaddedGrid,
        target: &mut PaddedGrid,
        pass: Pass,
        phases: [&Compiled; 2],
        transitions: Option<&Transitions>,
    ) -> Result<()> {
        let job = Shared {
            source: &Source::new(source, self.surface, pass.generations)?,
            pass,
            phases,
            transitions,
        };
        let source = job.source.grid;
        if !pass.skips {
            self.active.fill(true);
        }
        let mut rest = &mut target.words[..];
        let bands = self.active.chunks(self.across).enumerate().filter_map(|(band, active)| {
            let Range { start, end } = self.rows(band);
            let words = rest.split_off_mut(..(end - start) as usize * source.pitch())?;
            active.contains(&true).then_some((band, active, words))
        });
        let changed = self.workers.map(bands, |(band, active, words)| {
            self.step_band(job, self.rows(band), active, words);
            words.chunks_mut(source.stride).for_each(|row| padded::refresh_ghosts(self.surface, row));
            let surveyed = (0..self.across).filter(|&column| pass.surveys && active[column]);
            let changed =
                surveyed.filter(|&column| self.differs(source, self.rows(band).start, words, column));
            changed.map(|column| (column, band)).collect::<Vec<_>>()
        });
        if pass.surveys {
            self.active.fill(false);
            self.wake_around(changed.into_iter().flatten());
        }
        Ok(())
    }

    /// Makes active the tiles that hold `edited`, and their neighbours.
    pub fn wake(&mut self, edited: Rect) {
        let grid = self.surface.area;
        let bands = self.bands as u64;
        let column_of = |x: i64| x.abs_diff(grid.x) as usize / OWN_CELLS;
        let band_of = |y: i64| (((y.abs_diff(grid.y) + 1) * bands - 1) / grid.height) as usize;
        let Some(edited) = edited.intersection(grid) else { return };
        let columns = column_of(edited.x)..=column_of(edited.right() - 1);
        let bands = band_of(edited.y)..=band_of(edited.bottom() - 1);
        self.wake_around(bands.flat_map(|band| columns.clone().map(move |column| (column, band))));
    }

    fn rows(&self, band: usize) -> Range<u64> {
        let edge = |band: usize| self.surface.area.height * band as u64 / self.bands as u64;
        edge(band)..edge(band + 1)
    }

    fn step_band(&self, job: Shared, rows: Range<u64>, active: &[bool], words: &mut [u64]) {
        let generations = job.pass.generations as usize;
        let top = rows.start as i64 - generations as i64;
        let PaddedGrid { planes, stride, .. } = *job.source.grid;
        let row_count = tile::rows_needed((rows.end - rows.start) as usize, generations);
        let mut source = Vec::with_capacity(row_count * planes);
        for row in (top..).take(row_count) {
            for plane in 0..planes {
                let words = job.source.row(row, plane);
                source.push(&bytemuck::cast_slice::<u64, u8>(words)[MARGIN_BYTES - GHOSTS / 8..]);
            }
        }
        let border = (self.surface.beyond() == Beyond::Dead).then(|| Border {
            columns: [-1, self.surface.area.width as isize].map(|x| x + GHOSTS as isize),
            rows: [-1, self.surface.area.height as isize].map(|y| y - top as isize),
        });

        let advance = |source: &[&[u8]], target: &mut [&mut [u8]], first_tile, active: &[bool]| {
            let phases = job.phases;
            let strip = Strip { planes, source, target, first_tile, active, generations, phases, border };
            self.advance_strip(strip, job.transitions);
        };

        // A border is at one place in a tile, and a band that is split has threads to spare.
        let may_fold = border.is_none() && self.pieces == 1 && active[self.across - 1];
        let own_rows = (rows.end - rows.start) as usize;
        let remainder = Remainder::of(self.surface.area.width as usize, own_rows, planes, generations);
        let remainder = remainder.filter(|_| may_fold);
        if let Some(remainder) = remainder {
            let target = words.chunks_mut(stride).map(cells_of);
            remainder.advance(&source, target, |source, target| advance(source, target, 0, &[true]));
        }
        let active = &active[..self.across - usize::from(remainder.is_some())];

        let tiles = self.across.div_ceil(self.pieces);
        let mut targets: Vec<_> = active.chunks(tiles).map(|_| Vec::with_capacity(source.len())).collect();
        for cells in words.chunks_mut(stride).map(cells_of) {
            targets
                .iter_mut()
                .zip(cells.chunks_mut(tiles * OWN_BYTES))
                .for_each(|(rows, row)| rows.push(row));
        }
        let pieces = targets.iter_mut().zip(active.chunks(tiles)).enumerate();
        self.workers
            .map(pieces.filter(|(_, (_, active))| active.contains(&true)), |(piece, (target, active))| {
                advance(&source, target, piece * tiles, active)
            });
    }

    fn advance_strip(&self, mut strip: Strip, transitions: Option<&Transitions>) {
        match transitions {
            None => with_simd!(self.instructions, simd, V => {
                strip.advance::<V, { BYTES / size_of::<V>() }>(simd);
            }),
            Some(Transitions::LookUp(look_up)) => with_simd!(self.instructions, simd, V => {
                strip.advance_by_look_up::<V>(simd, look_up);
            }),
            Some(Transitions::Gates(gates)) => with_simd!(self.instructions, simd, V => {
                strip.advance_states::<V, { BYTES / size_of::<V>() }>(simd, gates);
            }),
        }
    }

    /// Whether a tile of the band `words` is not what it is in `source`.
    fn differs(&self, source: &PaddedGrid, top: u64, words: &[u64], column: usize) -> bool {
        let end = (self.surface.area.width as usize).div_ceil(8).min((column + 1) * OWN_BYTES);
        let cells = |row| &bytemuck::cast_slice::<u64, u8>(row)[MARGIN_BYTES..][column * OWN_BYTES..end];
        let before = source.words[top as usize * source.pitch()..].chunks(source.stride);
        words.chunks(source.stride).zip(before).any(|(now, before)| cells(now) != cells(before))
    }

    /// Makes active some tiles, given by column and band, and their neighbours.
    fn wake_around(&mut self, tiles: impl Iterator<Item = (usize, usize)>) {
        let beyond = self.surface.beyond();
        let joins = if beyond == Beyond::Wrapped { Joins::Straight } else { Joins::Nowhere };
        let grid = Surface { area: Rect::new(0, 0, self.across as u64, self.bands as u64), joins };
        // The last tile may be too narrow to keep those on either side of it apart.
        let is_on_an_edge = |column: usize, band: usize| {
            column == 0 || column + 2 >= self.across || band == 0 || band + 1 == self.bands
        };
        let mut has_reached_an_edge = false;
        for (column, band) in tiles {
            has_reached_an_edge |= is_on_an_edge(column, band);
            let left = column as i64 - 1 - i64::from(column == 0);
            let right = column as i64 + 2 + i64::from(column + 2 == self.across);
            let around = Rect::between(left, band as i64 - 1, right, band as i64 + 2);
            for (column, band) in around.positions().filter_map(|(x, y)| grid.fold(x, y)) {
                self.active[band as usize * self.across + column as usize] = true;
            }
        }
        // Tiles do not line up across a glued edge, so all that are on an edge count as neighbours.
        if has_reached_an_edge && beyond == Beyond::Glued {
            for (index, active) in self.active.iter_mut().enumerate() {
                *active |= is_on_an_edge(index % self.across, index / self.across);
            }
        }
    }
}

/// A row of a grid from its first cell on.
fn cells_of(row: &mut [u64]) -> &mut [u8] {
    &mut bytemuck::cast_slice_mut(row)[MARGIN_BYTES..]
}
