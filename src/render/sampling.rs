//! Which cells each pixel covers.
//!
//! What a pixel covers across depends only on its column, and what it covers down only on its row. So all
//! the wide arithmetic, the wrapping and the edges are settled here, once for each column and row, and
//! drawing is left with a small weighted sum of blocks.

use super::camera::{CELL, Camera, FRACTION_BITS, Fixed, edges, fixed};
use super::lattice::Lattice;
use super::theme::{BOLD_LINE, GRID_LINE, OUTSIDE};
use crate::space::Rect;
use std::ops::Range;

/// From this many pixels a cell, each pixel shows the one cell at its centre, so edges are crisp.
pub(super) const CRISP_SCALE: f64 = 2.5;
pub(super) const GRID_LINE_SCALE: f64 = 6.0;
const BOLD_LINE_EVERY: Fixed = 10;

impl Lattice {
    /// What each of the camera's columns covers, or for axis 1 each of its rows.
    pub fn footprints(&self, camera: &Camera, axis: usize, grid_lines: bool) -> Vec<Footprint> {
        let [low, high] = edges(self.area())[axis];
        let pitch = camera.pitch();
        let crisp = camera.scale >= CRISP_SCALE;
        let mut start = camera.start(axis);
        if !crisp {
            // Moving by whole pixels keeps a pan from shimmering, and makes powers of two exact.
            start += pitch / 2 - (start + pitch / 2 - fixed(self.origin[axis])).rem_euclid(pitch);
        }
        // Blocks much smaller than a pixel, left over from before a zoom, are sampled at its centre.
        let span = if crisp { 1 } else { pitch.min((3 * CELL / 2) << self.level).min(high - low) };
        let lines = grid_lines && camera.scale >= GRID_LINE_SCALE;
        let footprint = |pixel: u32| {
            let mut from = start + Fixed::from(pixel) * pitch + (pitch - span) / 2;
            if self.wraps(axis) {
                from = low + (from - low).rem_euclid(high - low);
            } else if high - low < pitch && (from - low).abs() <= pitch / 2 {
                from = low; // A grid thinner than a pixel must not fall between two.
            }
            let mut footprint = self.cover(axis, from, span);
            #[cfg(feature = "viewer")]
            {
                footprint.within_cell = (from.rem_euclid(CELL) >> (FRACTION_BITS - 8)) as u8;
            }
            #[cfg(feature = "viewer")]
            if self.surface.goes_on(crate::space::Axis::BOTH[axis]) {
                let [near, far] = edges(self.surface.area)[axis];
                let from_centre = (2 * Fixed::from(pixel) + 1 - Fixed::from(camera.size[axis])) * pitch / 2;
                footprint.on_seam = self.wraps(axis) && from - near < pitch && far - near > 4 * pitch;
                // With the grid in the middle, its second seam is one pixel past it, and is as bright as the first.
                let allowance = if footprint.on_seam { 2 * pitch } else { 0 };
                footprint.repeats = 2 * from_centre.abs() > (far - near + allowance).max(2 * pitch);
            }
            if footprint.count == 0 {
                footprint.mark = OUTSIDE;
            } else if lines && from.rem_euclid(CELL) < pitch {
                let bold = (from >> FRACTION_BITS) % BOLD_LINE_EVERY == 0;
                footprint.mark = if bold { BOLD_LINE } else { GRID_LINE };
            }
            footprint
        };
        (0..camera.size[axis]).map(footprint).collect()
    }

    /// The blocks under `from..from + span`.
    fn cover(&self, axis: usize, from: Fixed, span: Fixed) -> Footprint {
        let [low, high] = edges(self.area())[axis];
        let wrapped = if self.wraps(axis) { from + span - high } else { 0 };
        let mut footprint = Footprint::default();
        for (mut at, end) in [(from.max(low), high.min(from + span)), (low, low + wrapped)] {
            while at < end && footprint.count < footprint.blocks.len() {
                let block = self.block_at(axis, at);
                // A block that the grid's edge cuts short has all its cells in the part that is left.
                let near = self.block_start(axis, block).max(low);
                let far = self.block_start(axis, block + 1).min(high);
                let share = (far.min(end) - at) as f64 / (far - near) as f64;
                footprint.blocks[footprint.count] = block;
                footprint.weights[footprint.count] =
                    (share * (CELL << self.level) as f64 / span as f64) as f32;
                footprint.count += 1;
                at = far;
            }
        }
        footprint
    }
}

/// What one column or row of pixels covers. A pixel's density is the sum, over its column's blocks and
/// its row's, of the block's density times both weights.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Footprint {
    blocks: [i64; 4],
    weights: [f32; 4],
    count: usize,
    /// The palette entry that is drawn instead of cells, or 0. Where two cross, the higher wins.
    pub mark: u8,
    /// How far into its cell it is, in 256ths.
    #[cfg(feature = "viewer")]
    pub within_cell: u8,
    /// Whether this is the first pixel after a torus's edge.
    #[cfg(feature = "viewer")]
    pub on_seam: bool,
    /// Whether it is over half a grid from the centre, so that its cells are also drawn nearer.
    #[cfg(feature = "viewer")]
    pub repeats: bool,
}

impl Footprint {
    /// Each block with its weight.
    pub fn taps(&self) -> impl Iterator<Item = (i64, f32)> {
        self.blocks.into_iter().zip(self.weights).take(self.count)
    }
}

/// Consecutive blocks along one axis. On a torus they may run off the end and on from the beginning.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[cfg_attr(target_family = "wasm", derive(serde::Deserialize, serde::Serialize))]
pub(super) struct BlockSpan {
    parts: [Range<i64>; 2],
}

impl BlockSpan {
    /// The blocks that `footprints` cover, and `margin` more on each side.
    pub fn around(lattice: &Lattice, axis: usize, footprints: &[Footprint], margin: i64) -> Self {
        let all = lattice.blocks_of(axis, lattice.area());
        let mut blocks = footprints.iter().flat_map(Footprint::taps).map(|(block, _)| block);
        let Some(first) = blocks.next() else { return Self::default() };
        if !lattice.wraps(axis) {
            let end = blocks.last().unwrap_or(first) + 1;
            return Self { parts: [(first - margin).max(all.start)..(end + margin).min(all.end), 0..0] };
        }
        let period = all.end - all.start;
        let length =
            blocks.map(|block| (block - first).rem_euclid(period)).max().unwrap_or(0) + 1 + 2 * margin;
        if length >= period {
            return Self { parts: [all, 0..0] };
        }
        let start = all.start + (first - margin - all.start).rem_euclid(period);
        let end = start + length;
        Self { parts: [start..end.min(all.end), all.start..(end - period).max(all.start)] }
    }

    pub fn len(&self) -> usize {
        self.parts.iter().map(|part| (part.end - part.start) as usize).sum()
    }

    /// Each unbroken part, after the index of its first block.
    fn parts(&self) -> impl Iterator<Item = (usize, Range<i64>)> {
        let [head, tail] = self.parts.clone();
        let joint = (head.end - head.start) as usize;
        [(0, head), (joint, tail)].into_iter().filter(|(_, part)| !part.is_empty())
    }

    fn index_of(&self, block: i64) -> Option<usize> {
        let (index, part) = self.parts().find(|(_, part)| part.contains(&block))?;
        Some(index + (block - part.start) as usize)
    }

    /// The taps of `footprint` that fall in this span, by index.
    pub fn taps(&self, footprint: &Footprint) -> impl Iterator<Item = (usize, f32)> {
        footprint.taps().filter_map(|(block, weight)| Some((self.index_of(block)?, weight)))
    }
}

#[cfg(feature = "viewer")]
impl BlockSpan {
    pub fn first(&self) -> i64 {
        self.parts[0].start
    }

    pub fn covers(&self, footprints: &[Footprint]) -> bool {
        footprints.iter().flat_map(Footprint::taps).all(|(block, _)| self.index_of(block).is_some())
    }
}

/// The rectangles of blocks that two spans cross in, each after the indices of its corner.
pub(super) fn pieces([across, down]: &[BlockSpan; 2]) -> impl Iterator<Item = ([usize; 2], Rect)> {
    down.parts().flat_map(move |(row, y)| {
        across.parts().map(move |(column, x)| ([column, row], Rect::between(x.start, y.start, x.end, y.end)))
    })
}
