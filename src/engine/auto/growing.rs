//! Keeps a grid large enough to stand in for the unbounded plane, a tube or a strip.
//!
//! Nothing moves further in a generation than the rule's range, so a pattern with m ranges of dead cells all round
//! it can be advanced m generations as if the grid had no edges. Then it is measured again, and if it has come
//! near an edge, or shrunk far from them, it moves to a new grid.

use super::Auto;
use super::margins::Margins;
use super::placement::Destination;
use super::policy::Form;
use crate::cells::{CellSource, Drawable, densities_by_bands_or_runs, quadtree};
use crate::engine::Engine;
use crate::error::{ErrorKind, Result};
use crate::space::{Axis, Rect, Surface};
use torus_life_core::simd::with_simd;
use torus_life_cpu::cpu::PASS;
use torus_life_cpu::hashlife::past_the_limit;

/// A grid is replaced once it has this many times the cells that the pattern needs.
const OVERSIZE: u128 = 3;

impl Auto {
    /// Whether the engine holds only a part of the world.
    pub(super) fn is_growing(&self) -> bool {
        self.site.grid != self.spec.surface
    }

    /// Makes sure that the grid holds `cells`, which are about to come alive.
    pub(super) fn make_room_for(&mut self, cells: Rect) -> Result<()> {
        if !self.site.grid.area.encloses(cells) {
            let live = self.cells().extent()?.bounding_box;
            self.regrow(Some(live.map_or(cells, |live| live.union(cells))), self.generation())?;
        }
        self.site.safe_until = self.site.safe_until.min(self.generation().saturating_add(self.slack(cells)));
        Ok(())
    }

    /// Finds how far it is safe to go, of the `asked` generations. If there are no cells, they skip to `next_stop`,
    /// and at the limit of the coordinates they take one careful step.
    pub(super) fn look_ahead(&mut self, asked: u64, next_stop: u64) -> Result<()> {
        let now = self.generation();
        let Some(live) = self.cells().extent()?.bounding_box else { return self.regrow(None, next_stop) };
        let area = self.site.grid.area;
        let range = u64::from(self.spec.rule.range());
        let margins = Margins::around(live, self.spec.options.kind, range);
        let is_cramped = self.gap(live, area) < asked.saturating_mul(range).min(margins.least_gap());
        let needed = margins.widened_if(self.running.form() == Form::Sparse).padded(live, self.spec.surface);
        if is_cramped || area.cells() > OVERSIZE * needed.cells() {
            match self.regrow(Some(live), now) {
                Err(error) if error.kind() == ErrorKind::Memory && self.gap(live, area) >= range => {}
                moved => moved?,
            }
        }
        // A short last pass would cost the dense engine what it knows of periods.
        let slack = self.slack(live);
        self.site.safe_until = now.saturating_add(if slack < PASS { slack } else { slack - slack % PASS });
        if self.site.safe_until == now {
            // Only trying shows whether the pattern crosses the limit.
            let mut trial = self.running.fork()?;
            trial.engine_mut().advance(1, &mut |_| true)?;
            let live = trial.engine().cells().extent()?.bounding_box;
            if live.is_some_and(|live| !Surface::UNBOUNDED.area.encloses(live)) {
                return Err(past_the_limit(now));
            }
            self.running = trial;
        }
        Ok(())
    }

    /// Moves to a grid around `needed`, which holds every live cell.
    fn regrow(&mut self, needed: Option<Rect>, generation: u64) -> Result<()> {
        *self = self.copied(self.policy.on_a_new_grid(), Destination::Around(needed), generation)?;
        Ok(())
    }

    /// The generations that these cells need to reach the edge of the grid or of the coordinates.
    fn slack(&self, live: Rect) -> u64 {
        let gap = self.gap(live, self.site.grid.area).min(self.gap(live, self.spec.surface.area));
        gap / u64::from(self.spec.rule.range())
    }

    /// The least distance along an endless side from `inner` to the edges of `outer`, which encloses it.
    fn gap(&self, inner: Rect, outer: Rect) -> u64 {
        let gap = |axis| match axis {
            _ if self.spec.surface.side(axis).is_some() => u64::MAX,
            Axis::X => inner.x.abs_diff(outer.x).min(inner.right().abs_diff(outer.right())),
            Axis::Y => inner.y.abs_diff(outer.y).min(inner.bottom().abs_diff(outer.bottom())),
        };
        gap(Axis::X).min(gap(Axis::Y))
    }
}

/// The picture of a grid that is growing.
impl Drawable for Auto {
    fn source(&self) -> &dyn CellSource {
        self.cells()
    }

    /// HashLife's, so that a picture depends on neither the engine nor where its grid happens to lie.
    fn block_origin(&self) -> (i64, i64) {
        quadtree::ORIGIN
    }

    fn densities(&self, level: u32, blocks: Rect) -> Result<Vec<f32>> {
        let area = Some(self.site.grid.area);
        with_simd!(self.spec.options.instruction_set(), simd => densities_by_bands_or_runs(self, area, level, blocks))
    }
}
