//! Cancels the writing of a file or a picture: the observer is asked each time that cells are read.

use super::observer::Observer;
use crate::cells::grid::{Grid, Run};
use crate::cells::quadtree::Quadtree;
use crate::cells::{CellSource, Drawable, Extent, Sums, sums_by_state};
use crate::error::{Error, Result};
use crate::space::Rect;
use std::borrow::Cow;
use std::cell::RefCell;

/// Writing one run of cells takes less time than asking an observer may.
const RUNS_BETWEEN_CHECKS: u64 = 4096;

/// Cells that cannot be read once the work has been cancelled.
pub(crate) struct Interruptible<'a> {
    cells: &'a dyn CellSource,
    drawable: &'a dyn Drawable,
    observer: RefCell<&'a mut dyn Observer>,
    /// The rows by which progress is reported, if it is.
    rows: Option<Rect>,
}

impl<'a> Interruptible<'a> {
    pub fn new(drawable: &'a dyn Drawable, observer: &'a mut dyn Observer) -> Self {
        Self::reporting(drawable, observer, None)
    }

    /// Also tells the observer how far down `rows` the reading has come.
    pub fn reporting(drawable: &'a dyn Drawable, observer: &'a mut dyn Observer, rows: Option<Rect>) -> Self {
        Self { cells: drawable.source(), drawable, observer: RefCell::new(observer), rows }
    }

    /// For long work that reads no cells.
    pub fn check(&self) -> Result<()> {
        self.check_at(None)
    }

    fn check_at(&self, row: Option<i64>) -> Result<()> {
        let mut observer = self.observer.borrow_mut();
        if let Some((row, rows)) = row.zip(self.rows) {
            observer.progress(row.max(rows.y).abs_diff(rows.y), rows.height);
        }
        if observer.is_cancelled() { Err(Error::cancelled()) } else { Ok(()) }
    }
}

impl CellSource for Interruptible<'_> {
    fn extent(&self) -> Result<Extent> {
        self.cells.extent()
    }

    fn read(&self, area: Rect) -> Result<Grid> {
        self.check_at(Some(area.y))?;
        self.cells.read(area)
    }

    fn states(&self) -> u16 {
        self.cells.states()
    }

    fn for_each_run(&self, visit: &mut dyn FnMut(Run) -> Result<()>) -> Result<()> {
        let mut visited = 0u64;
        self.cells.for_each_run(&mut |run| {
            if visited.is_multiple_of(RUNS_BETWEEN_CHECKS) {
                self.check_at(Some(run.y))?;
            }
            visited += 1;
            visit(run)
        })
    }

    fn for_each_run_by_state(&self, visit: &mut dyn FnMut(Run, u8) -> Result<()>) -> Result<()> {
        let mut visited = 0u64;
        self.cells.for_each_run_by_state(&mut |run, state| {
            if visited.is_multiple_of(RUNS_BETWEEN_CHECKS) {
                self.check_at(Some(run.y))?;
            }
            visited += 1;
            visit(run, state)
        })
    }

    fn digit_tree(&self, place: usize) -> Result<Cow<'_, Quadtree>> {
        if self.is_tree() {
            self.cells.digit_tree(place)
        } else {
            Quadtree::of_digit(self, place).map(Cow::Owned)
        }
    }

    fn is_tree(&self) -> bool {
        self.cells.is_tree()
    }

    fn to_tree(&self) -> Result<Cow<'_, Quadtree>> {
        if self.is_tree() { self.cells.to_tree() } else { Quadtree::build(self).map(Cow::Owned) }
    }
}

impl Drawable for Interruptible<'_> {
    fn source(&self) -> &dyn CellSource {
        self
    }

    fn block_origin(&self) -> (i64, i64) {
        self.drawable.block_origin()
    }

    fn densities(&self, level: u32, blocks: Rect) -> Result<Vec<f32>> {
        self.check()?;
        self.drawable.densities(level, blocks)
    }

    fn sums(
        &self,
        extent: Option<Rect>,
        level: u32,
        blocks: Rect,
        values: &[Sums; 256],
    ) -> Result<Vec<Sums>> {
        if self.is_tree() {
            self.check()?;
            return self.drawable.sums(extent, level, blocks, values);
        }
        sums_by_state(self, extent, level, blocks, values)
    }
}
