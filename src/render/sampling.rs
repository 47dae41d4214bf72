//! Which cells each pixel covers.
//!
//! Cells are counted in square *blocks* of `2^level` a side, about as large as a pixel. What a pixel
//! covers across depends only on its column, and what it covers down only on its row. So all the wide
//! arithmetic, the wrapping and the edges are settled here, once for each column and row, and drawing
//! is left with a small weighted sum.

use super::camera::{CELL, Camera, FRACTION_BITS, Fixed, edges, fixed};
use super::theme::{BOLD_LINE, GRID_LINE, OUTSIDE};
use crate::cells::Drawable;
use crate::error::Result;
use crate::memory;
use crate::space::{Axis, Rect, Surface};
use std::ops::Range;
use std::sync::LazyLock;

/// From this many pixels a cell, each pixel shows the one cell at its centre, so edges are crisp.
const CRISP_SCALE: f64 = 2.5;
const GRID_LINE_SCALE: f64 = 6.0;
const BOLD_LINE_EVERY: Fixed = 10;

/// The densities of the eight cells that a byte holds.
static CELLS_OF_BYTE: LazyLock<[[f32; 8]; 256]> =
    LazyLock::new(|| std::array::from_fn(|byte| std::array::from_fn(|bit| (byte >> bit & 1) as f32)));

/// A world cut into blocks, as `Drawable::densities` cuts it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct Lattice {
    pub surface: Surface,
    pub origin: [i64; 2],
    pub level: u32,
}

impl Lattice {
    /// The lattice whose blocks are nearest in size to the camera's pixels.
    pub fn for_camera(cells: &dyn Drawable, surface: Surface, camera: &Camera) -> Self {
        let level = (-camera.scale.log2()).round().clamp(0.0, Self::top_level(surface).into()) as u32;
        Self { surface, origin: cells.block_origin().into(), level }
    }

    /// The level at which a block is as large as the grid.
    pub fn top_level(surface: Surface) -> u32 {
        surface.size().map_or(62, |size| size.width().max(size.height()).next_power_of_two().ilog2())
    }

    fn wraps(&self, axis: usize) -> bool {
        self.surface.repeats(Axis::BOTH[axis])
    }

    fn block_at(&self, axis: usize, position: Fixed) -> i64 {
        ((position - fixed(self.origin[axis])) >> (FRACTION_BITS + self.level)) as i64
    }

    fn block_start(&self, axis: usize, block: i64) -> Fixed {
        fixed(self.origin[axis]) + (fixed(block) << self.level)
    }

    /// The blocks that hold the cells of `area`, along one axis.
    fn blocks_of(&self, axis: usize, area: Rect) -> Range<i64> {
        let [low, high] = edges(area)[axis];
        self.block_at(axis, low)..self.block_at(axis, high - 1) + 1
    }

    /// The share of live cells in each of `blocks`, row by row.
    pub fn densities(&self, cells: &dyn Drawable, blocks: Rect) -> Result<Vec<f32>> {
        if self.level > 0 {
            return cells.densities(self.level, blocks);
        }
        let area = blocks.moved(self.origin[0], self.origin[1]);
        let mut densities = memory::zeroed(area.cells())?;
        for (densities, (_, words)) in
            densities.chunks_mut(area.width.max(1) as usize).zip(cells.source().read(area)?.rows())
        {
            let bytes = words.iter().flat_map(|word| word.to_le_bytes());
            for (eight, byte) in densities.chunks_mut(8).zip(bytes) {
                eight.copy_from_slice(&CELLS_OF_BYTE[usize::from(byte)][..eight.len()]);
            }
        }
        Ok(densities)
    }

    /// What each of the camera's columns covers, or for axis 1 each of its rows.
    pub fn footprints(&self, camera: &Camera, axis: usize, grid_lines: bool) -> Vec<Footprint> {
        let [low, high] = edges(self.surface.area)[axis];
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
            if self.wraps(axis) {
                let from_centre = (2 * Fixed::from(pixel) + 1 - Fixed::from(camera.size[axis])) * pitch / 2;
                footprint.on_seam = from - low < pitch && high - low > 4 * pitch;
                footprint.repeats = 2 * from_centre.abs() > (high - low).max(2 * pitch);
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
        let [low, high] = edges(self.surface.area)[axis];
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

#[cfg(feature = "viewer")]
impl Lattice {
    /// The blocks that hold the cells of `area`.
    pub fn blocks_over(&self, area: Rect) -> Rect {
        let [x, y] = [0, 1].map(|axis| self.blocks_of(axis, area));
        Rect::between(x.start, y.start, x.end, y.end)
    }

    /// After how many blocks a torus repeats.
    pub fn period(&self, axis: usize) -> Option<i64> {
        let all = self.blocks_of(axis, self.surface.area);
        self.wraps(axis).then(|| all.end - all.start)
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
    /// Whether this is the first pixel after a torus's edge.
    #[cfg(feature = "viewer")]
    pub on_seam: bool,
    /// Whether the same cells are also drawn nearer the centre.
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
pub(super) struct BlockSpan {
    parts: [Range<i64>; 2],
}

impl BlockSpan {
    /// The blocks that `footprints` cover, and `margin` more on each side.
    pub fn around(lattice: &Lattice, axis: usize, footprints: &[Footprint], margin: i64) -> Self {
        let all = lattice.blocks_of(axis, lattice.surface.area);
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
