//! The densities of a surface whose copies are shifted, mirrored or turned.
//!
//! Such a surface is drawn as the endless plane that its copies tile. Each block of that plane takes the
//! density of the grid's block that its middle cell folds to. That is exact for single cells and for the grid
//! itself. Elsewhere a block may be out of place by half its side.

use super::lattice::{Counter, Lattice, Sample};
use crate::error::Result;
use crate::memory;
use crate::space::{Piece, Rect};

/// The sample of each of `blocks`, row by row, on any surface.
pub(super) fn samples<T: Sample>(lattice: &Lattice, blocks: Rect, count: Counter<T>) -> Result<Vec<T>> {
    if !lattice.is_unfolded() {
        return count(lattice, blocks);
    }
    let grid = lattice.of_the_grid();
    let all = grid.blocks_over(grid.surface.area);
    // A grid that is in view more than once is counted only once.
    let whole = (all.cells() <= blocks.cells()).then(|| count(&grid, all)).transpose()?;
    let mut unfolded = memory::zeroed(blocks.cells())?;
    for patch in patches(lattice, blocks) {
        let Piece { shown, source, orientation } = patch;
        let counted = if whole.is_some() { all } else { source };
        let samples = match &whole {
            Some(whole) => whole,
            None => &count(&grid, source)?,
        };
        let [column_gains, row_gains] = end_gains(&grid, source);
        for y in 0..shown.height {
            let start = index_in(blocks, shown.x, shown.y + y as i64);
            for (x, block) in (0..shown.width).zip(&mut unfolded[start..]) {
                let (column, row) = orientation.apply((x, y), shown.width, shown.height);
                let sample = samples[index_in(counted, source.x + column as i64, source.y + row as i64)];
                *block =
                    sample * gain(column_gains, column, source.width) * gain(row_gains, row, source.height);
            }
        }
    }
    Ok(unfolded)
}

/// Cuts `blocks` into pieces that each show one copy of the grid. Their rectangles are of blocks, not cells.
pub(super) fn patches(lattice: &Lattice, blocks: Rect) -> impl Iterator<Item = Piece> {
    let grid = lattice.of_the_grid();
    let mut uncovered =
        Vec::from_iter(blocks.intersection(lattice.blocks_centred_in(lattice.surface.reach())));
    // Going from block to block skips the copies that are too small to hold the middle of one.
    std::iter::from_fn(move || {
        let rest = uncovered.pop()?;
        let copy = lattice.surface.pieces(lattice.middles(rest)).next()?;
        let shown = lattice.blocks_centred_in(copy.shown);
        let source = grid.blocks_over(copy.within(lattice.middles(shown))?.source);
        let below = Rect::between(rest.x, shown.bottom(), rest.right(), rest.bottom());
        let beside = Rect::between(shown.right(), rest.y, rest.right(), shown.bottom());
        uncovered.extend([below, beside].into_iter().filter(|part| part.cells() > 0));
        Some(Piece { shown, source, orientation: copy.orientation })
    })
}

/// What to multiply densities by in the first and last column of `source`, and in its first and last row.
/// The grid's edge may cut those blocks short, and yet each stands for a whole one.
pub(super) fn end_gains(grid: &Lattice, source: Rect) -> [[f32; 2]; 2] {
    let ends = [[source.x, source.right() - 1], [source.y, source.bottom() - 1]];
    [0, 1].map(|axis| ends[axis].map(|block| grid.share_on_the_grid(axis, block).recip()))
}

fn gain([first, last]: [f32; 2], index: u64, count: u64) -> f32 {
    match index {
        0 => first,
        _ if index == count - 1 => last,
        _ => 1.0,
    }
}

fn index_in(blocks: Rect, x: i64, y: i64) -> usize {
    (y.abs_diff(blocks.y) * blocks.width + x.abs_diff(blocks.x)) as usize
}
