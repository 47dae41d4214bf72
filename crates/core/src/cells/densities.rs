//! Counts packed cells in square blocks, for a picture of many cells a pixel.

use super::{CellSource, THIN};
use crate::cells::grid::{Grid, low_bits};
use crate::error::Result;
use crate::memory;
use crate::space::Rect;
use std::ops::AddAssign;

/// Cells as a picture sees them: counted in square blocks of `2^level` a side.
pub trait Drawable {
    /// For a picture that shows single cells.
    fn source(&self) -> &dyn CellSource;

    /// The cell at the top-left corner of block `(0, 0)`.
    fn block_origin(&self) -> (i64, i64);

    /// The share of live cells in each of `blocks`, row by row. Block `(i, j)` starts at
    /// `block_origin() + (i << level, j << level)`.
    fn densities(&self, level: u32, blocks: Rect) -> Result<Vec<f32>>;

    /// As `sums_by_state`.
    fn sums(
        &self,
        extent: Option<Rect>,
        level: u32,
        blocks: Rect,
        values: &[Sums; 256],
    ) -> Result<Vec<Sums>> {
        sums_by_state(self, extent, level, blocks, values)
    }
}

/// What a picture adds up over cells in many states.
#[derive(Clone, Copy, bytemuck::Pod, bytemuck::Zeroable)]
#[repr(transparent)]
pub struct Sums(pub [f32; 5]);

impl AddAssign for Sums {
    #[inline]
    fn add_assign(&mut self, other: Self) {
        self.0.iter_mut().zip(other.0).for_each(|(sum, more)| *sum += more);
    }
}

impl Drawable for Grid {
    fn source(&self) -> &dyn CellSource {
        self
    }

    fn block_origin(&self) -> (i64, i64) {
        (0, 0)
    }

    fn densities(&self, level: u32, blocks: Rect) -> Result<Vec<f32>> {
        densities_by_bands(self, Some(self.area()), level, blocks)
    }
}

/// The cells under a rectangle of blocks. They reach past the range of an `i64` when the whole plane is in view.
struct Cover {
    level: u32,
    left: i128,
    top: i128,
    cells: Rect,
}

impl Cover {
    fn new((origin_x, origin_y): (i64, i64), level: u32, blocks: Rect) -> Self {
        let edge = |origin: i64, block: i64| i128::from(origin) + (i128::from(block) << level);
        let left = edge(origin_x, blocks.x);
        let top = edge(origin_y, blocks.y);
        let right = edge(origin_x, blocks.right());
        let bottom = edge(origin_y, blocks.bottom());
        let cells = Rect::between(clamped(left), clamped(top), clamped(right), clamped(bottom));
        Self { level, left, top, cells }
    }

    fn bands(&self, extent: Option<Rect>) -> impl Iterator<Item = Rect> {
        extent.and_then(|extent| extent.intersection(self.cells)).into_iter().flat_map(Rect::bands)
    }

    #[inline]
    fn block_row(&self, y: i64) -> usize {
        ((i128::from(y) - self.top) >> self.level) as usize
    }

    /// Counting goes a word at a time, in words that start a multiple of 64 cells from the left edge.
    #[inline]
    fn first_word(&self, band: Rect) -> i128 {
        (i128::from(band.x) - self.left) >> 6
    }

    fn read(&self, cells: &dyn CellSource, band: Rect) -> Result<Grid> {
        let start = clamped(self.left + (self.first_word(band) << 6));
        cells.read(Rect::between(start, band.y, band.right(), band.bottom()))
    }
}

fn clamped(edge: i128) -> i64 {
    edge.clamp(i64::MIN.into(), i64::MAX.into()) as i64
}

/// For each of `blocks`, the sum of the `values` of its cells' states. State 0 adds nothing, and no other lies
/// outside `extent`.
pub fn sums_by_state<T: bytemuck::Pod + AddAssign>(
    cells: &(impl Drawable + ?Sized),
    extent: Option<Rect>,
    level: u32,
    blocks: Rect,
    values: &[T; 256],
) -> Result<Vec<T>> {
    let cover = Cover::new(cells.block_origin(), level, blocks);
    let side_in_word = 1 << level.min(6);
    let mut sums: Vec<T> = memory::zeroed(blocks.cells())?;
    for band in cover.bands(extent) {
        let grid = cover.read(cells.source(), band)?;
        let further_planes: Vec<_> = grid.planes().skip(1).collect();
        for (row, (y, occupied)) in grid.rows().enumerate() {
            let sums = &mut sums[cover.block_row(y) * blocks.width as usize..];
            for (column, mut rest) in occupied.iter().copied().enumerate() {
                let index = row * grid.stride() + column;
                let first_block = ((cover.first_word(band) + column as i128) << 6 >> level) as usize;
                while rest != 0 {
                    let block = rest.trailing_zeros() >> level.min(6);
                    let mut in_block = rest & low_bits(((block + 1) * side_in_word).into());
                    rest ^= in_block;
                    // Added one by one to the sum of a large block, floats would be lost to rounding.
                    let mut sum = T::zeroed();
                    while in_block != 0 {
                        let bit = in_block.trailing_zeros();
                        let digits = further_planes.iter().rev().map(|plane| (plane[index] >> bit & 1) as u8);
                        sum += values[usize::from(1 + digits.fold(0, |high, digit| 2 * high + digit))];
                        in_block &= in_block - 1;
                    }
                    sums[first_block + block as usize] += sum;
                }
            }
        }
    }
    Ok(sums)
}

/// `Drawable::densities` for cells with no live cell outside `extent`.
#[inline(always)] // So that a caller with a better instruction for counting bits gets to use it.
pub fn densities_by_bands(
    cells: &(impl Drawable + ?Sized),
    extent: Option<Rect>,
    level: u32,
    blocks: Rect,
) -> Result<Vec<f32>> {
    let cover = Cover::new(cells.block_origin(), level, blocks);
    let bands = cover.bands(extent);
    let width = blocks.width as usize;

    if level <= Tally::TOP_LEVEL {
        let mut densities: Vec<f32> = memory::zeroed(blocks.cells())?;
        for band in bands {
            let cells = cover.read(cells.source(), band)?;
            let first_block = (cover.first_word(band) << 6 >> level) as usize;
            let mut tally = Tally::new(level, cells.stride());
            for (y, row) in cells.rows() {
                tally.add(row);
                if y + 1 == band.bottom() || cover.block_row(y + 1) != cover.block_row(y) {
                    tally.move_to(&mut densities[cover.block_row(y) * width..][first_block..width]);
                }
            }
        }
        return Ok(densities);
    }

    let mut counts: Vec<u64> = memory::zeroed(blocks.cells())?;
    for band in bands {
        for (y, row) in cover.read(cells.source(), band)?.rows() {
            let counts = &mut counts[cover.block_row(y) * width..];
            for (word, bits) in (cover.first_word(band)..).zip(row) {
                counts[(word >> (level - 6)) as usize] += u64::from(bits.count_ones());
            }
        }
    }
    Ok(shares(counts, level))
}

/// As `densities_by_bands`, for cells that may be few in a vast extent.
#[inline(always)]
pub fn densities_by_bands_or_runs(
    cells: &(impl Drawable + ?Sized),
    extent: Option<Rect>,
    level: u32,
    blocks: Rect,
) -> Result<Vec<f32>> {
    const SOON_READ: u128 = 1 << 24;
    let covered = blocks.cells().saturating_mul(4u128.saturating_pow(level));
    let to_read = extent.map_or(0, Rect::cells).min(covered);
    if to_read <= SOON_READ || cells.source().population()? >= to_read / THIN {
        return densities_by_bands(cells, extent, level, blocks);
    }
    let (origin_x, origin_y) = cells.block_origin();
    let block_of = |cell: i64, origin: i64| ((i128::from(cell) - i128::from(origin)) >> level) as i64;
    let mut counts: Vec<u64> = memory::zeroed(blocks.cells())?;
    cells.source().for_each_run(&mut |run| {
        let row = block_of(run.y, origin_y);
        for column in (run.x..run.x + run.length as i64).map(|x| block_of(x, origin_x)) {
            if blocks.contains(column, row) {
                counts[(row.abs_diff(blocks.y) * blocks.width + column.abs_diff(blocks.x)) as usize] += 1;
            }
        }
        Ok(())
    })?;
    Ok(shares(counts, level))
}

fn shares(counts: Vec<u64>, level: u32) -> Vec<f32> {
    let share = 0.25f64.powi(level as i32);
    counts.into_iter().map(|count| (count as f64 * share) as f32).collect()
}

/// The live cells so far in a row of blocks that are narrower than a word. All of a word's blocks are
/// counted at once, in fields of its bits.
struct Tally {
    level: u32,
    /// The counts of each word's even blocks, and of its odd ones. Apart, they have twice the bits, which
    /// is room for a whole block.
    even: Vec<u64>,
    odd: Vec<u64>,
    scratch: Vec<u64>,
}

impl Tally {
    const TOP_LEVEL: u32 = 5;
    /// For each level, the bits of a word that are in its even blocks.
    const EVEN_BLOCKS: [u64; 6] = [
        0x5555_5555_5555_5555,
        0x3333_3333_3333_3333,
        0x0f0f_0f0f_0f0f_0f0f,
        0x00ff_00ff_00ff_00ff,
        0x0000_ffff_0000_ffff,
        0x0000_0000_ffff_ffff,
    ];

    fn new(level: u32, words: usize) -> Self {
        Self { level, even: vec![0; words], odd: vec![0; words], scratch: vec![0; words] }
    }

    #[inline(always)]
    fn add(&mut self, row: &[u64]) {
        self.scratch.copy_from_slice(row);
        for level in 0..self.level {
            let mask = Self::EVEN_BLOCKS[level as usize];
            for counts in &mut self.scratch {
                *counts = (*counts & mask) + ((*counts >> (1 << level)) & mask);
            }
        }
        let mask = Self::EVEN_BLOCKS[self.level as usize];
        for ((even, odd), counts) in self.even.iter_mut().zip(&mut self.odd).zip(&self.scratch) {
            *even += counts & mask;
            *odd += (counts >> (1 << self.level)) & mask;
        }
    }

    /// Adds the counts to a row of densities, and starts again from zero.
    #[inline(always)]
    fn move_to(&mut self, densities: &mut [f32]) {
        let share = 0.25f32.powi(self.level as i32);
        let field_bits = 2 << self.level;
        let field = low_bits(field_bits.into());
        let words = densities.chunks_mut(64 >> self.level).zip(self.even.iter_mut().zip(&mut self.odd));
        for (densities, (even, odd)) in words {
            let mut counts = [std::mem::take(even), std::mem::take(odd)];
            if counts == [0; 2] {
                continue;
            }
            for pair in densities.chunks_mut(2) {
                for (density, count) in pair.iter_mut().zip(counts) {
                    *density += (count & field) as i32 as f32 * share;
                }
                counts = counts.map(|count| count.unbounded_shr(field_bits));
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::cells::grid::Grid;
    use crate::cells::hash::Soup;

    #[test]
    fn densities_count_each_cell_in_its_block() {
        let cells = [(-65, -1), (-1, -1), (0, 0), (1, 1), (3, 0), (200, 0)];
        let grid = Grid::from_cells(&cells).unwrap();
        assert_eq!(grid.densities(1, Rect::new(-1, -1, 3, 2)).unwrap(), [0.25, 0.0, 0.0, 0.0, 0.5, 0.25]);
        let counts = grid.densities(7, Rect::new(-1, -1, 3, 2)).unwrap();
        assert!(counts.iter().map(|share| share * 16384.0).eq([2.0, 0.0, 0.0, 0.0, 3.0, 1.0]));
    }

    #[test]
    fn sums_agree_with_adding_cell_by_cell_at_every_size_of_block() {
        let grid = crate::testing::jumble(Rect::new(-101, -75, 333, 90), 256);
        let values = std::array::from_fn(|state| (state * state) as u64);
        for level in 0..9 {
            let blocks = Rect::between(-300 >> level, -90 >> level, (170 >> level) + 1, (4 >> level) + 1);
            let mut expected = vec![0; blocks.cells() as usize];
            for (x, y) in grid.live_cells().filter(|(x, y)| blocks.contains(x >> level, y >> level)) {
                let index = (y >> level).abs_diff(blocks.y) * blocks.width + (x >> level).abs_diff(blocks.x);
                expected[index as usize] += values[usize::from(grid.state(x, y))];
            }
            let sums = sums_by_state(&grid, Some(grid.area()), level, blocks, &values).unwrap();
            assert!(sums == expected, "level {level}");
        }
    }

    #[test]
    fn densities_agree_with_a_count_cell_by_cell_at_every_size_of_block() {
        for (density, level) in [0.4, 1.0].into_iter().flat_map(|it| (0..9).map(move |level| (it, level))) {
            let grid = Soup { density, seed: 1 }.grid(Rect::new(-101, -75, 333, 150)).unwrap();
            // They start well before the cells, and end among them.
            let blocks = Rect::between(-300 >> level, -90 >> level, (170 >> level) + 1, (40 >> level) + 1);
            let mut expected = vec![0.0; blocks.cells() as usize];
            for (x, y) in grid.live_cells().map(|(x, y)| (x >> level, y >> level)) {
                if blocks.contains(x, y) {
                    let index = y.abs_diff(blocks.y) * blocks.width + x.abs_diff(blocks.x);
                    expected[index as usize] += 0.25f32.powi(level);
                }
            }
            assert!(grid.densities(level as u32, blocks).unwrap() == expected, "level {level}");
        }
    }
}
