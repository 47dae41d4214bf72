//! A world cut into square *blocks* of `2^level` cells a side, about as large as a pixel.

use super::camera::{CELL, Camera, FRACTION_BITS, Fixed, edges, fixed};
use super::colouring::{Colouring, Mix};
use crate::cells::Drawable;
use crate::error::Result;
use crate::memory;
use crate::space::{Axis, Beyond, Joins, Rect, Surface};
use std::ops::{AddAssign, Mul, Range};
use std::sync::LazyLock;

/// The densities of the eight cells that a byte holds.
static CELLS_OF_BYTE: LazyLock<[[f32; 8]; 256]> =
    LazyLock::new(|| std::array::from_fn(|byte| std::array::from_fn(|bit| (byte >> bit & 1) as f32)));

/// What is known of a block: its density, or its `Mix`.
pub(super) trait Sample: bytemuck::Pod + AddAssign + Mul<f32, Output = Self> {}

impl<T: bytemuck::Pod + AddAssign + Mul<f32, Output = T>> Sample for T {}

/// Samples some blocks of a grid itself, row by row.
pub(super) type Counter<'a, T> = &'a dyn Fn(&Lattice, Rect) -> Result<Vec<T>>;

/// A world cut into blocks, as `Drawable::densities` cuts it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[cfg_attr(target_family = "wasm", derive(serde::Deserialize, serde::Serialize))]
pub(super) struct Lattice {
    pub surface: Surface,
    pub origin: [i64; 2],
    pub level: u32,
}

impl Lattice {
    /// The lattice whose blocks are nearest in size to the camera's pixels.
    pub fn for_camera(cells: &dyn Drawable, surface: Surface, camera: &Camera) -> Self {
        let finest = Self { surface, origin: cells.block_origin().into(), level: 0 };
        let top = Self::top_level(if finest.is_unfolded() { Surface::UNBOUNDED } else { surface });
        Self { level: (-camera.scale.log2()).round().clamp(0.0, top.into()) as u32, ..finest }
    }

    /// The level at which a block is as large as the grid.
    pub fn top_level(surface: Surface) -> u32 {
        surface.size().map_or(62, |size| size.width().max(size.height()).next_power_of_two().ilog2())
    }

    /// Whether the blocks cover the whole plane that the copies tile, and not just the grid. See `unfolding`.
    pub fn is_unfolded(&self) -> bool {
        self.surface.beyond() == Beyond::Glued
    }

    /// The cells that the blocks cover.
    pub fn area(&self) -> Rect {
        if self.is_unfolded() { self.surface.reach() } else { self.surface.area }
    }

    /// The blocks of the grid alone, in which its cells are counted.
    pub fn of_the_grid(&self) -> Self {
        let surface = Surface { joins: Joins::Nowhere, ..self.surface };
        Self { surface, level: self.level.min(Self::top_level(surface)), ..*self }
    }

    /// Whether the first block follows the last.
    pub fn wraps(&self, axis: usize) -> bool {
        !self.is_unfolded() && self.surface.repeats(Axis::BOTH[axis])
    }

    pub fn block_at(&self, axis: usize, position: Fixed) -> i64 {
        ((position - fixed(self.origin[axis])) >> (FRACTION_BITS + self.level)) as i64
    }

    pub fn block_start(&self, axis: usize, block: i64) -> Fixed {
        fixed(self.origin[axis]) + (fixed(block) << self.level)
    }

    /// The blocks that hold the cells of `area`, along one axis.
    pub fn blocks_of(&self, axis: usize, area: Rect) -> Range<i64> {
        let [low, high] = edges(area)[axis];
        self.block_at(axis, low)..self.block_at(axis, high - 1) + 1
    }

    /// The share of live cells in each of `blocks` of the grid, row by row.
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

    /// As `densities`, for cells in more than two states.
    pub fn mixes(&self, cells: &dyn Drawable, blocks: Rect, colouring: Colouring) -> Result<Vec<Mix>> {
        // To find the live cells would take longer than to read this many empty ones.
        const SOON_READ: u128 = 1 << 26;
        let covered = blocks.cells().saturating_mul(4u128.saturating_pow(self.level));
        let extent = if self.surface.size().is_some() || covered <= SOON_READ {
            Some(self.surface.area)
        } else {
            cells.source().extent()?.bounding_box
        };
        colouring.mixes(cells, extent, self.level, blocks)
    }

    /// The blocks that hold the cells of `area`.
    pub fn blocks_over(&self, area: Rect) -> Rect {
        let [x, y] = [0, 1].map(|axis| self.blocks_of(axis, area));
        Rect::between(x.start, y.start, x.end, y.end)
    }

    /// The blocks whose middle cell is in `area`.
    pub fn blocks_centred_in(&self, area: Rect) -> Rect {
        let first_from = |axis: usize, edge: Fixed| self.block_at(axis, edge - self.to_middle() - 1) + 1;
        let [x, y] = [0, 1].map(|axis| edges(area)[axis].map(|edge| first_from(axis, edge)));
        Rect::between(x[0], y[0], x[1], y[1])
    }

    /// The cells from the middle of the first of `blocks` to the middle of the last.
    pub fn middles(&self, blocks: Rect) -> Rect {
        let middle =
            |axis, block| ((self.block_start(axis, block) + self.to_middle()) >> FRACTION_BITS) as i64;
        let right = middle(0, blocks.right() - 1) + 1;
        let bottom = middle(1, blocks.bottom() - 1) + 1;
        Rect::between(middle(0, blocks.x), middle(1, blocks.y), right, bottom)
    }

    fn to_middle(self) -> Fixed {
        fixed((1 << self.level) / 2)
    }

    /// How much of a block's width, or for axis 1 its height, the grid covers.
    pub fn share_on_the_grid(&self, axis: usize, block: i64) -> f32 {
        let [low, high] = edges(self.surface.area)[axis];
        let covered = self.block_start(axis, block + 1).min(high) - self.block_start(axis, block).max(low);
        covered as f32 / (CELL << self.level) as f32
    }

    /// After how many blocks a torus repeats.
    #[cfg(feature = "viewer")]
    pub fn period(&self, axis: usize) -> Option<i64> {
        let all = self.blocks_of(axis, self.surface.area);
        self.wraps(axis).then(|| all.end - all.start)
    }
}
