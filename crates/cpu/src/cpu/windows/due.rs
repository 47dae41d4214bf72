//! The parts of a grid that a pass has to compute.

use super::batch::{OWN_CELLS, Window};
use crate::space::{Rect, Surface};
use std::ops::Range;

/// The rows of a *band*. No window lies in two, so threads can share a grid out by bands.
pub(in crate::cpu) const BAND: usize = u128::BITS as usize;

#[derive(Clone)]
pub(super) struct Due {
    surface: Surface,
    columns: usize,
    /// A bit for each row, for each column of each band.
    rows: Vec<u128>,
    /// The places in `rows` that are not 0.
    places: Vec<usize>,
}

impl Due {
    pub fn new(surface: Surface) -> Self {
        let columns = (surface.area.width as usize).div_ceil(OWN_CELLS);
        let bands = (surface.area.height as usize).div_ceil(BAND);
        Self { surface, columns, rows: vec![0; columns * bands], places: Vec::new() }
    }

    pub fn is_empty(&self) -> bool {
        self.places.is_empty()
    }

    /// `area` may reach over the edges.
    pub fn add(&mut self, area: Rect) {
        let surface = self.surface;
        if surface.area.encloses(area) {
            self.add_inside(area);
        } else {
            surface.pieces(area).for_each(|piece| self.add_inside(piece.source));
        }
    }

    fn add_inside(&mut self, area: Rect) {
        let left = area.x.abs_diff(self.surface.area.x) as usize;
        let top = area.y.abs_diff(self.surface.area.y) as usize;
        let (right, bottom) = (left + area.width as usize, top + area.height as usize);
        for band in top / BAND..bottom.div_ceil(BAND) {
            let above = top.saturating_sub(band * BAND);
            let below = ((band + 1) * BAND).saturating_sub(bottom);
            let rows = u128::MAX << above & u128::MAX >> below;
            for column in left / OWN_CELLS..right.div_ceil(OWN_CELLS) {
                let place = band * self.columns + column;
                if self.rows[place] == 0 {
                    self.places.push(place);
                }
                self.rows[place] |= rows;
            }
        }
    }

    /// Covers all that is due, band by band, and leaves nothing due.
    pub fn take_windows(&mut self, generations: u32) -> Vec<Window> {
        self.places.sort_unstable();
        let mut windows = Vec::with_capacity(2 * self.places.len());
        for place in self.places.drain(..) {
            let (band, column) = (place / self.columns, place % self.columns);
            // Across a gap that is no higher than their ghosts, one window is cheaper than two.
            for rows in runs(std::mem::take(&mut self.rows[place]), 2 * generations) {
                windows.push(Window { column, top: band * BAND + rows.start, height: rows.len() });
            }
        }
        windows
    }
}

/// The stretches of set bits, lowest first. Those that are at most `gap` apart count as one.
pub(super) fn runs(mut bits: u128, gap: u32) -> impl Iterator<Item = Range<usize>> {
    std::iter::from_fn(move || {
        let start = Some(bits.trailing_zeros()).filter(|_| bits != 0)?;
        let mut end = start;
        while bits != 0 && bits.trailing_zeros() <= end + gap {
            // The carry runs through the lowest stretch, and stops just past it.
            let carried = bits.wrapping_add(bits & bits.wrapping_neg());
            end = carried.trailing_zeros();
            bits &= carried;
        }
        Some(start as usize..end as usize)
    })
}
