//! Finds the clusters of two-state ash, many cells at a time.

use crate::cells::grid::{Grid, bits_at};
use crate::error::Result;

/// Some cells of a row: bit 0 is at `(x, y)`.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Segment {
    pub x: i64,
    pub y: i64,
    pub bits: u64,
}

/// Visits the cells of each cluster, by rows of no more than 32. `envelope` is wherever they come alive in the
/// time that they were watched. It is used up.
pub(crate) fn for_each_cluster(
    cells: &Grid,
    mut envelope: Grid,
    mut visit: impl FnMut(&[Segment]) -> Result<()>,
) -> Result<()> {
    let area = envelope.area();
    let stride = envelope.stride();
    let mut found = Vec::new();
    for index in 0..envelope.words().len() {
        while let word @ 1.. = envelope.words()[index] {
            let x = area.x + (index % stride * 64) as i64 + i64::from(word.trailing_zeros());
            let y = area.y + (index / stride) as i64;
            found.clear();
            take(&mut envelope, Segment { x, y, bits: 1 }, &mut found);
            let mut spread = 0;
            while let Some(&Segment { x, y, bits }) = found.get(spread) {
                let near = bits | bits << 1 | bits << 2 | bits << 3 | bits << 4;
                for y in (y - 2).max(area.y)..(y + 3).min(area.bottom()) {
                    take(&mut envelope, Segment { x: x - 2, y, bits: near }, &mut found);
                }
                spread += 1;
            }
            found.retain_mut(|segment| {
                let is_inside = (cells.area().y..cells.area().bottom()).contains(&segment.y);
                segment.bits &=
                    if is_inside { bits_at(cells.row(segment.y), segment.x - cells.area().x) } else { 0 };
                segment.bits != 0
            });
            if !found.is_empty() {
                visit(&found)?;
            }
        }
    }
    Ok(())
}

/// Moves the cells under `wanted` from the envelope to `found`.
#[inline]
fn take(envelope: &mut Grid, wanted: Segment, found: &mut Vec<Segment>) {
    let left = envelope.area().x;
    let row = envelope.row_mut(wanted.y);
    let mut remaining = bits_at(row, wanted.x - left) & wanted.bits;
    while remaining != 0 {
        let skipped = remaining.trailing_zeros();
        let bits = remaining >> skipped & u64::from(u32::MAX);
        remaining ^= bits << skipped;
        let x = wanted.x + i64::from(skipped);
        let column = (x - left) as usize;
        let both = u128::from(bits) << (column % 64);
        row[column / 64] ^= both as u64;
        if let Some(next) = row.get_mut(column / 64 + 1) {
            *next ^= (both >> 64) as u64;
        }
        found.push(Segment { x, y: wanted.y, bits });
    }
}
