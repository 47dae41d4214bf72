//! Taking hold of the selection: by an edge or a corner to resize it, and inside to move its cells.

use crate::render::Camera;
use crate::space::{Orientation, Rect, Surface};
use crate::viewer::session::{Cell, region};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(in crate::viewer) struct Grip {
    /// The selection, on the copy of the grid where it was taken hold of.
    pub(super) area: Rect,
    /// Across and down: -1 for the left or top edge, 1 for the right or bottom one, and 0 for neither.
    pub edges: [i8; 2],
}

impl Grip {
    /// An edge can be caught from `reach` pixels away.
    pub(super) fn at(
        selection: Rect,
        surface: Surface,
        camera: &Camera,
        pixel: [f64; 2],
        reach: f64,
    ) -> Option<Self> {
        let (x, y) = camera.cell_at(pixel);
        let pixel = camera.unslanted(pixel);
        let near = (reach / camera.scale()).min(surface.area.width.min(1 << 40) as f64) as u64 + 1;
        let images = surface.images(selection, Rect::new(x, y, 1, 1).grown(near, near));
        let mut upright = images.filter(|image| image.orientation == Orientation::UNCHANGED);
        upright.find_map(|image| {
            let [first, last] = camera.corners(image.shown);
            let edge = |axis: usize| {
                // A small selection keeps its inside to be moved by.
                let inside = reach.min((last[axis] - first[axis]) / 4.0);
                match pixel[axis] {
                    at if at < first[axis] - reach || at > last[axis] + reach => None,
                    at if at < first[axis] + inside => Some(-1),
                    at if at > last[axis] - inside => Some(1),
                    _ => Some(0),
                }
            };
            Some(Self { area: image.shown, edges: [edge(0)?, edge(1)?] })
        })
    }

    pub fn is_inside(self) -> bool {
        self.edges == [0, 0]
    }

    /// The selection once its edges have been dragged so far.
    pub(super) fn resized(self, surface: Surface, (dx, dy): Cell) -> Option<Rect> {
        let ends = |edge: i8, first: i64, last: i64, by: i64| match edge {
            ..0 => (last, first.saturating_add(by)),
            0 => (first, last),
            1.. => (first, last.saturating_add(by)),
        };
        let (fixed_x, moved_x) = ends(self.edges[0], self.area.x, self.area.right() - 1, dx);
        let (fixed_y, moved_y) = ends(self.edges[1], self.area.y, self.area.bottom() - 1, dy);
        region::between(surface, (fixed_x, fixed_y), (moved_x, moved_y))
    }
}
