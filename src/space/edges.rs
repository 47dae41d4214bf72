//! How the edges of a bounded grid join. The engines ask here what lies beyond a tile or a slab.

use crate::space::{Rect, Space};

/// The rectangle that a dense engine holds, and what lies beyond it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Bounds {
    pub area: Rect,
    /// Opposite edges join. Otherwise everything outside is dead.
    pub wraps: bool,
}

/// Cells side by side along one axis that a window shows.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Span {
    /// From the start of the window.
    pub offset: u64,
    /// From the grid's corner.
    pub source: u64,
    pub length: u64,
}

impl Bounds {
    pub fn of(space: Space) -> Option<Self> {
        space.size().map(|size| Self { area: size.area(), wraps: matches!(space, Space::Torus(_)) })
    }

    /// The columns seen through a window that starts `start` columns from the grid's corner and may
    /// hang over its edges. What no span covers is dead.
    pub fn columns(self, start: i64, length: u64) -> impl Iterator<Item = Span> {
        spans(start, length, self.area.width, self.wraps)
    }

    /// As `columns`, for rows.
    pub fn rows(self, start: i64, length: u64) -> impl Iterator<Item = Span> {
        spans(start, length, self.area.height, self.wraps)
    }
}

fn spans(start: i64, length: u64, side: u64, wraps: bool) -> impl Iterator<Item = Span> {
    let (side, end) = (side as i64, start + length as i64);
    let copies = if wraps { start.div_euclid(side)..(end - 1).div_euclid(side) + 1 } else { 0..1 };
    copies.filter_map(move |copy| {
        let (from, to) = (start.max(copy * side), end.min((copy + 1) * side));
        let (offset, source) = (from.abs_diff(start), from.abs_diff(copy * side));
        (from < to).then_some(Span { offset, source, length: to.abs_diff(from) })
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_window_wider_than_a_torus_shows_it_again_and_a_plane_once() {
        let seen = |wraps| spans(-1, 6, 3, wraps).map(|s| (s.offset, s.source, s.length)).collect::<Vec<_>>();
        assert_eq!(seen(true), [(0, 2, 1), (1, 0, 3), (4, 0, 2)]);
        assert_eq!(seen(false), [(1, 0, 3)]);
    }
}
