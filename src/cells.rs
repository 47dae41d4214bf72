//! The one way to read cells, wherever they are kept: in a grid, a file's runs, a tree or an engine.

use crate::error::Result;
use crate::geometry::Rect;
use crate::grid::{Grid, Run, bits_at, low_bits};
use crate::memory;
use crate::quadtree::Quadtree;
use std::borrow::Cow;
use std::collections::HashSet;

/// How many cells are alive, and where.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct Census {
    pub population: u128,
    pub bounding_box: Option<Rect>,
}

impl Census {
    pub fn merge(self, other: Self) -> Self {
        let bounding_box = self.bounding_box.into_iter().chain(other.bounding_box).reduce(Rect::union);
        Self { population: self.population + other.population, bounding_box }
    }

    /// Counts a row of packed cells that starts at `(x, y)`.
    #[inline(always)]
    pub fn of_row(x: i64, y: i64, row: &[u64]) -> Self {
        let occupied = |word: &u64| *word != 0;
        let (Some(first), Some(last)) = (row.iter().position(occupied), row.iter().rposition(occupied))
        else {
            return Self::default();
        };
        let left = first as i64 * 64 + i64::from(row[first].trailing_zeros());
        let right = last as i64 * 64 + 64 - i64::from(row[last].leading_zeros());
        let population: u64 = row[first..=last].iter().map(|word| u64::from(word.count_ones())).sum();
        Self {
            population: population.into(),
            bounding_box: Some(Rect::between(x + left, y, x + right, y + 1)),
        }
    }
}

/// Cells that can be read. The provided methods walk the bounding box in bands, which suits dense
/// sources; sparse ones override them, to cost only as much as their live cells.
pub(crate) trait CellSource {
    fn census(&self) -> Result<Census>;

    /// The cells of any area. Those outside what the source holds are dead: nothing wraps.
    fn read(&self, area: Rect) -> Result<Grid>;

    /// Visits the runs of live cells from the top row down and from left to right. Runs may touch.
    fn for_each_run(&self, visit: &mut dyn FnMut(Run) -> Result<()>) -> Result<()> {
        for band in self.census()?.bounding_box.into_iter().flat_map(Rect::bands) {
            self.read(band)?.runs().try_for_each(&mut *visit)?;
        }
        Ok(())
    }

    /// Whether the cells are held as a tree, so that `to_tree` costs by its nodes and not by its cells.
    fn is_tree(&self) -> bool {
        false
    }

    fn to_tree(&self) -> Result<Cow<'_, Quadtree>> {
        Quadtree::build(self).map(Cow::Owned)
    }

    /// The cell at the top-left corner of block `(0, 0)` in `densities`.
    fn block_origin(&self) -> (i64, i64) {
        (0, 0)
    }

    /// The share of live cells in each of `blocks`, row by row. A block is `2^level` cells wide, and
    /// block `(i, j)` starts at `block_origin() + (i << level, j << level)`.
    fn densities(&self, level: u32, blocks: Rect) -> Result<Vec<f32>> {
        let extent = self.census()?.bounding_box;
        densities_by_bands(self, extent, level, blocks)
    }
}

/// `CellSource::densities` for a source with no live cell outside `extent`.
#[inline(always)] // So that a caller with a better instruction for counting bits gets to use it.
pub(crate) fn densities_by_bands(
    source: &(impl CellSource + ?Sized),
    extent: Option<Rect>,
    level: u32,
    blocks: Rect,
) -> Result<Vec<f32>> {
    let (origin_x, origin_y) = source.block_origin();
    // Blocks reach past the range of an `i64` when the whole plane is in view.
    let edge = |origin: i64, block: i64| i128::from(origin) + (i128::from(block) << level);
    let clamped = |edge: i128| edge.clamp(i64::MIN.into(), i64::MAX.into()) as i64;
    let (left, top) = (edge(origin_x, blocks.x), edge(origin_y, blocks.y));
    let (right, bottom) = (edge(origin_x, blocks.right()), edge(origin_y, blocks.bottom()));
    let covered = Rect::between(clamped(left), clamped(top), clamped(right), clamped(bottom));

    let mut counts: Vec<u64> = memory::zeroed(blocks.cells())?;
    for band in extent.and_then(|extent| extent.intersection(covered)).into_iter().flat_map(Rect::bands) {
        // Counting goes a word at a time, in words that start on the edge of a block.
        let offset = i128::from(band.x) - left;
        let (first_word, lead) = (offset >> 6, (offset & 63) as i64);
        let piece = 1 << level.min(6);
        for (y, row) in source.read(band)?.rows() {
            let counts = &mut counts[((i128::from(y) - top) >> level) as usize * blocks.width as usize..];
            for word in 0..(band.width + lead as u64).div_ceil(64) {
                let mut bits = bits_at(row, word as i64 * 64 - lead);
                let mut block = ((first_word + i128::from(word)) << 6 >> level) as usize;
                while bits != 0 {
                    counts[block] += u64::from((bits & low_bits(piece)).count_ones());
                    (bits, block) = (bits.unbounded_shr(piece as u32), block + 1);
                }
            }
        }
    }
    let share = 0.25f64.powi(level as i32);
    Ok(counts.into_iter().map(|count| (count as f64 * share) as f32).collect())
}

impl CellSource for Grid {
    fn census(&self) -> Result<Census> {
        let rows = self.rows().map(|(y, row)| Census::of_row(self.area().x, y, row));
        Ok(rows.fold(Census::default(), Census::merge))
    }

    fn read(&self, area: Rect) -> Result<Grid> {
        let mut part = Grid::new(area)?;
        part.paste(self);
        Ok(part)
    }
}

/// The bounding box of cells that fill it like a soup, judged by a sample from the middle. A tree gains
/// nothing on those. One that is a tree already may repeat the sample without end, so it never counts.
pub(crate) fn random_area(cells: &dyn CellSource) -> Result<Option<Rect>> {
    if cells.is_tree() {
        return Ok(None);
    }
    let census = cells.census()?;
    let is_crowded = |live: &Rect| live.cells() <= 1 << 40 && census.population >= live.cells() / 32;
    let Some(live) = census.bounding_box.filter(is_crowded) else { return Ok(None) };
    let middle = (live.x + (live.width / 2) as i64, live.y + (live.height / 2) as i64);
    let sample = cells.read(Rect::centred(256, 256).moved(middle.0, middle.1))?;
    let distinct: HashSet<_> = sample.words().iter().collect();
    Ok((distinct.len() > sample.words().len() / 4 * 3).then_some(live))
}

/// The first cell, row by row, that is alive in only one of two sources.
pub(crate) fn first_difference(a: &dyn CellSource, b: &dyn CellSource) -> Result<Option<(i64, i64)>> {
    let both = a.census()?.merge(b.census()?);
    match both.bounding_box {
        Some(area) if area.cells() / 4096 <= both.population => first_difference_in(area, a, b),
        _ => {
            let (ours, theirs) = (changes(a)?, changes(b)?);
            let same = ours.iter().zip(&theirs).take_while(|(ours, theirs)| ours == theirs).count();
            Ok(ours.get(same).into_iter().chain(theirs.get(same)).min().map(|&(y, x)| (x, y)))
        }
    }
}

/// Each `(y, x)` whose cell differs from the one to its left, in order.
fn changes(cells: &dyn CellSource) -> Result<Vec<(i64, i64)>> {
    let mut changes = Vec::new();
    cells.for_each_run(&mut |Run { x, y, length }| {
        if changes.pop_if(|end| *end == (y, x)).is_none() {
            memory::push(&mut changes, (y, x))?;
        }
        memory::push(&mut changes, (y, x + length as i64))
    })?;
    Ok(changes)
}

pub(crate) fn first_difference_in(
    area: Rect,
    a: &dyn CellSource,
    b: &dyn CellSource,
) -> Result<Option<(i64, i64)>> {
    for band in area.bands() {
        let (mut differences, other) = (a.read(band)?, b.read(band)?);
        differences.words_mut().iter_mut().zip(other.words()).for_each(|(word, other)| *word ^= other);
        if let Some(cell) = differences.live_cells().next() {
            return Ok(Some(cell));
        }
    }
    Ok(None)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn densities_count_each_cell_in_its_block() {
        let cells = [(-65, -1), (-1, -1), (0, 0), (1, 1), (3, 0), (200, 0)];
        let grid = Grid::from_cells(&cells).unwrap();
        assert_eq!(grid.densities(1, Rect::new(-1, -1, 3, 2)).unwrap(), [0.25, 0.0, 0.0, 0.0, 0.5, 0.25]);
        let counts = grid.densities(7, Rect::new(-1, -1, 3, 2)).unwrap();
        assert!(counts.iter().map(|share| share * 16384.0).eq([2.0, 0.0, 0.0, 0.0, 3.0, 1.0]));
    }
}
