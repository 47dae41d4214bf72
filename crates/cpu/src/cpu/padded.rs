//! One copy of the grid: packed rows, with margins so that every tile can load without a special case.
//!
//! ```text
//! | one word, ending in ghosts | the row's cells | ghosts, then slack for the last tile |
//! ```
//!
//! On a torus the ghosts repeat the other end of the row. On a plane both margins stay dead. Where the
//! edges join in any other way, `glue.rs` fills them in before each pass.
//!
//! With more than two states, each row is there once for each binary digit of a state: its *planes*.

use super::tile::{BYTES, GHOSTS, OWN_BYTES};
use crate::cells::grid::{Grid, bits_at, copy_bits, low_bits};
use crate::error::Result;
use crate::memory;
use crate::space::{Axis, Rect, Surface};

const _: () = assert!(cfg!(target_endian = "little"), "tiles read words of cells as bytes");

/// Bits before a row's first cell.
pub(super) const MARGIN: u64 = 64;
pub(super) const MARGIN_BYTES: usize = MARGIN as usize / 8;

pub(super) struct PaddedGrid {
    pub area: Rect,
    pub planes: usize,
    /// Words in one plane of a row.
    pub stride: usize,
    pub words: Vec<u64>,
}

impl PaddedGrid {
    pub fn new(surface: Surface, planes: usize) -> Result<Self> {
        let words = memory::zeroed(Self::bytes(surface, planes) / 8)?;
        Ok(Self { area: surface.area, planes, stride: stride(surface), words })
    }

    pub fn bytes(surface: Surface, planes: usize) -> u128 {
        8 * (planes * stride(surface)) as u128 * u128::from(surface.area.height)
    }

    /// Words from one row to the next.
    pub fn pitch(&self) -> usize {
        self.planes * self.stride
    }

    /// A plane of a row with its margins, counted from the top of the grid.
    pub fn row(&self, row: u64, plane: usize) -> &[u64] {
        &self.words[(row as usize * self.planes + plane) * self.stride..][..self.stride]
    }

    pub fn row_mut(&mut self, row: u64, plane: usize) -> &mut [u64] {
        &mut self.words[(row as usize * self.planes + plane) * self.stride..][..self.stride]
    }

    /// As `row`, for the cells that are not in state 0. With several planes they are gathered in `scratch`.
    #[inline(always)]
    pub fn occupied<'a>(&'a self, row: u64, scratch: &'a mut Vec<u64>) -> &'a [u64] {
        if self.planes == 1 {
            return self.row(row, 0);
        }
        self.row(row, 0).clone_into(scratch);
        for plane in 1..self.planes {
            scratch.iter_mut().zip(self.row(row, plane)).for_each(|(any, digit)| *any |= digit);
        }
        scratch
    }

    /// As `CellSource::read`, for one plane.
    pub fn read(&self, area: Rect, plane: usize) -> Result<Grid> {
        let mut grid = Grid::new(area)?;
        if let Some(shared) = self.area.intersection(area) {
            let from = MARGIN + shared.x.abs_diff(self.area.x);
            let to = shared.x.abs_diff(area.x);
            for y in shared.y..shared.bottom() {
                copy_bits(self.row(y.abs_diff(self.area.y), plane), from, grid.row_mut(y), to, shared.width);
            }
        }
        Ok(grid)
    }
}

pub(super) fn tiles_across(surface: Surface) -> usize {
    (surface.area.width as usize).div_ceil(8 * OWN_BYTES)
}

fn stride(surface: Surface) -> usize {
    let words = (MARGIN_BYTES + tiles_across(surface) * OWN_BYTES + BYTES - OWN_BYTES).div_ceil(8);
    // Rows a multiple of 128 bytes apart would crowd into a few of the cache's sets.
    words + usize::from(words.is_multiple_of(16))
}

/// Brings a row's ghosts up to date with its cells.
pub(super) fn refresh_ghosts(surface: Surface, row: &mut [u64]) {
    let width = surface.area.width;
    let ghosts = GHOSTS as u64;
    if !surface.repeats(Axis::X) {
        return;
    }
    if width >= MARGIN {
        // The same as below, but quick enough to do for every row in every pass.
        row[0] = bits_at(row, width as i64);
        let end = ((MARGIN + width) / 64) as usize;
        let used = width % 64;
        row[end] = row[end] & low_bits(used) | row[1] << used;
        if used + ghosts > 64 {
            row[end + 1] = row[1] >> (64 - used);
        }
        return;
    }
    let grid = surface.area;
    for start in [grid.x - ghosts as i64, grid.right()] {
        for piece in surface.pieces(Rect::new(start, grid.y, ghosts, 1)) {
            let to = MARGIN.wrapping_add_signed(piece.shown.x - grid.x);
            copy_bits(&[row[1]], piece.source.x.abs_diff(grid.x), row, to, piece.shown.width);
        }
    }
}
