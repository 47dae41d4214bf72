//! Trees as sources of cells, and the tree of any other source.

use super::{CellSource, Drawable, Extent, digits_in};
use crate::cells::grid::{Grid, Run};
use crate::cells::quadtree::{self, DigitTrees, Quadtree};
use crate::error::Result;
use crate::space::Rect;
use std::borrow::Cow;

impl Quadtree {
    /// Builds the tree of any cells, with each distinct square stored once.
    pub fn build(cells: &(impl CellSource + ?Sized)) -> Result<Self> {
        Self::from_bands_or_runs(cells.extent()?, |band| cells.read(band), |visit| cells.for_each_run(visit))
    }

    /// The same for the cells whose states have a certain binary digit set.
    pub fn of_digit(cells: &(impl CellSource + ?Sized), place: usize) -> Result<Self> {
        Self::from_bands_or_runs(
            cells.extent()?,
            |band| Ok(cells.read(band)?.digit(place)?.into_owned()),
            |visit| {
                cells.for_each_run_by_state(&mut |run, state| {
                    if state >> place & 1 == 1 { visit(run) } else { Ok(()) }
                })
            },
        )
    }

    fn from_bands_or_runs(
        extent: Extent,
        read: impl Fn(Rect) -> Result<Grid>,
        for_each_run: impl FnOnce(&mut dyn FnMut(Run) -> Result<()>) -> Result<()>,
    ) -> Result<Self> {
        let Some(live) = extent.bounding_box else {
            return Self::from_runs(Rect::new(0, 0, 1, 1), |_| Ok(()));
        };
        // Past these sizes, a source that is dense must be a few very long runs.
        let is_dense =
            live.width <= 1 << 24 && live.cells() <= extent.population.saturating_mul(256).min(1 << 34);
        if is_dense { Self::from_bands(live, read) } else { Self::from_runs(live, for_each_run) }
    }
}

impl DigitTrees {
    pub fn of(cells: &dyn CellSource, least_level: u8) -> Result<Self> {
        Self::new((0..digits_in(cells.states())).map(|place| cells.digit_tree(place)), least_level)
    }
}

impl CellSource for Quadtree {
    fn extent(&self) -> Result<Extent> {
        Ok(Extent { population: self.population(), bounding_box: self.bounding_box() })
    }

    fn read(&self, area: Rect) -> Result<Grid> {
        self.cells_in(area)
    }

    fn for_each_run(&self, visit: &mut dyn FnMut(Run) -> Result<()>) -> Result<()> {
        self.visit_runs(visit)
    }

    fn is_tree(&self) -> bool {
        true
    }

    fn to_tree(&self) -> Result<Cow<'_, Quadtree>> {
        Ok(Cow::Borrowed(self))
    }
}

impl Drawable for Quadtree {
    fn source(&self) -> &dyn CellSource {
        self
    }

    fn block_origin(&self) -> (i64, i64) {
        quadtree::ORIGIN
    }

    fn densities(&self, level: u32, blocks: Rect) -> Result<Vec<f32>> {
        self.block_densities(level, blocks)
    }
}
