//! The one way to read cells, wherever they are kept: in a grid, a file's runs, a tree or an engine.

mod bytes;
mod complement;
mod densities;
mod digits;
pub mod grid;
pub mod hash;
pub mod layers;
pub mod orient;
mod overlay;
pub mod pattern;
pub mod pending;
pub mod quadtree;
mod tree;

pub use complement::Complement;
pub use densities::{Drawable, Sums, densities_by_bands, densities_by_bands_or_runs, sums_by_state};

use crate::cells::grid::{Grid, Run};
use crate::cells::hash::Digest;
use crate::cells::pending::Pending;
use crate::cells::quadtree::Quadtree;
use crate::error::Result;
use crate::memory;
use crate::rule::Rule;
use crate::space::Rect;
use std::borrow::Cow;
use std::collections::HashSet;
use std::sync::Arc;

/// Visiting a live cell by itself takes as long as going through about this many that are packed.
const THIN: u128 = 512;

/// How many cells are alive, and where.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[cfg_attr(target_family = "wasm", derive(serde::Deserialize, serde::Serialize))]
pub struct Extent {
    pub population: u128,
    pub bounding_box: Option<Rect>,
}

impl Extent {
    pub fn merge(self, other: Self) -> Self {
        let bounding_box = self.bounding_box.into_iter().chain(other.bounding_box).reduce(Rect::union);
        Self { population: self.population + other.population, bounding_box }
    }

    /// Whether going through the live cells is quicker than going through their bounding box.
    pub fn is_thin(self) -> bool {
        self.bounding_box.is_some_and(|live| self.population < live.cells() / THIN)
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

/// Cells that any thread may read.
pub type Shared = Arc<dyn CellSource + Send + Sync>;

/// Cells that can be read. The provided methods walk the bounding box in bands, which suits dense
/// sources; sparse ones override them, to cost only as much as their live cells.
///
/// To a method that says nothing of states, every cell that is not in state 0 is alive.
pub trait CellSource {
    fn extent(&self) -> Result<Extent>;

    /// The cells of any area. Those outside what the source holds are dead: nothing wraps.
    fn read(&self, area: Rect) -> Result<Grid>;

    /// A number of states that is enough for every cell.
    fn states(&self) -> u16 {
        2
    }

    fn population(&self) -> Result<u128> {
        Ok(self.extent()?.population)
    }

    /// Asked only of bounded grids.
    fn digest(&self) -> Result<Digest> {
        Digest::of_cells(self)
    }

    /// As `extent`, but a source on a GPU returns without waiting for it. Any other is ready at once.
    fn ask_extent(&self) -> Result<Pending<Extent>> {
        self.extent().map(Pending::ready)
    }

    /// As `read`, in the manner of `ask_extent`.
    fn ask_read(&self, area: Rect) -> Result<Pending<Grid>> {
        self.read(area).map(Pending::ready)
    }

    /// As `digest`, in the manner of `ask_extent`.
    fn ask_digest(&self) -> Result<Pending<Digest>> {
        self.digest().map(Pending::ready)
    }

    /// Visits the runs of live cells from the top row down and from left to right. Runs may touch.
    fn for_each_run(&self, visit: &mut dyn FnMut(Run) -> Result<()>) -> Result<()> {
        for band in self.extent()?.bounding_box.into_iter().flat_map(Rect::bands) {
            self.read(band)?.runs().try_for_each(&mut *visit)?;
        }
        Ok(())
    }

    /// As `for_each_run`, for runs whose cells share a state.
    fn for_each_run_by_state(&self, visit: &mut dyn FnMut(Run, u8) -> Result<()>) -> Result<()> {
        if self.states() == 2 {
            return self.for_each_run(&mut |run| visit(run, 1));
        }
        visit_by_state(self, self.extent()?.bounding_box, visit)
    }

    /// The cells whose states have a certain binary digit set. Digit 0 is the lowest.
    fn digit_tree(&self, place: usize) -> Result<Cow<'_, Quadtree>> {
        if self.states() == 2 && place == 0 {
            return self.to_tree();
        }
        Quadtree::of_digit(self, place).map(Cow::Owned)
    }

    /// The cells whose states are odd, all in state 1.
    fn odd_states(&self) -> Result<Shared> {
        if self.is_tree() || self.extent()?.is_thin() {
            return Ok(Arc::new(self.digit_tree(0)?.into_owned()));
        }
        let live = self.extent()?.bounding_box.unwrap_or(Rect::new(0, 0, 1, 1));
        Ok(Arc::new(self.read(live)?.digit(0)?.into_owned()))
    }

    /// Whether the cells are held as a tree, so that `to_tree` costs by its nodes and not by its cells.
    fn is_tree(&self) -> bool {
        false
    }

    fn to_tree(&self) -> Result<Cow<'_, Quadtree>> {
        Quadtree::build(self).map(Cow::Owned)
    }
}

impl CellSource for Grid {
    fn extent(&self) -> Result<Extent> {
        let rows = self.rows().map(|(y, row)| Extent::of_row(self.area().x, y, row));
        Ok(rows.fold(Extent::default(), Extent::merge))
    }

    fn read(&self, area: Rect) -> Result<Grid> {
        let mut part = Grid::with_planes(area, self.planes().len())?;
        part.paste(self);
        Ok(part)
    }

    fn states(&self) -> u16 {
        self.room()
    }
}

/// The binary digits that it takes to tell so many states apart.
pub fn digits_in(states: u16) -> usize {
    states.next_power_of_two().ilog2() as usize
}

fn visit_by_state(
    cells: &(impl CellSource + ?Sized),
    area: Option<Rect>,
    visit: &mut dyn FnMut(Run, u8) -> Result<()>,
) -> Result<()> {
    for band in area.into_iter().flat_map(Rect::bands) {
        cells.read(band)?.runs_with_states().try_for_each(|(run, state)| visit(run, state))?;
    }
    Ok(())
}

/// `CellSource::for_each_run_by_state` for a source that lists its runs, and reads a small area, at little cost.
pub fn sparse_runs_by_state(
    cells: &impl CellSource,
    visit: &mut dyn FnMut(Run, u8) -> Result<()>,
) -> Result<()> {
    let extent = cells.extent()?;
    if cells.states() == 2 {
        cells.for_each_run(&mut |run| visit(run, 1))
    } else if extent.is_thin() {
        cells.for_each_run(&mut |run| {
            visit_by_state(cells, Some(Rect::new(run.x, run.y, run.length, 1)), visit)
        })
    } else {
        visit_by_state(cells, extent.bounding_box, visit)
    }
}

/// The bounding box of cells that fill it like a soup, judged by a sample from the middle. A tree gains
/// nothing on those. One that is a tree already may repeat the sample without end, so it never counts.
pub fn random_area(cells: &dyn CellSource) -> Result<Option<Rect>> {
    if cells.is_tree() {
        return Ok(None);
    }
    let extent = cells.extent()?;
    let is_crowded = |live: &Rect| live.cells() <= 1 << 40 && extent.population >= live.cells() / 32;
    let Some(live) = extent.bounding_box.filter(is_crowded) else { return Ok(None) };
    let middle = live.middle();
    let sample = cells.read(Rect::centred(256, 256).moved(middle.0, middle.1))?;
    let distinct: HashSet<_> = sample.words().iter().collect();
    Ok((distinct.len() > sample.words().len() / 4 * 3).then_some(live))
}

/// Refuses the first cell that is in a state which the rule does not have.
pub fn check_states(cells: &dyn CellSource, rule: &Rule) -> Result<()> {
    if cells.states() <= rule.states() {
        return Ok(());
    }
    cells.for_each_run_by_state(&mut |run, state| match u16::from(state) < rule.states() {
        true => Ok(()),
        false => cells.read(Rect::new(run.x, run.y, 1, 1))?.check_states(rule),
    })
}

/// The first cell, row by row, that is not in the same state in two sources.
pub fn first_difference(a: &dyn CellSource, b: &dyn CellSource) -> Result<Option<(i64, i64)>> {
    // A GPU works on `a` while `b` is counted.
    let asked = a.ask_extent()?;
    let both = b.extent()?.merge(asked.collect()?);
    match both.bounding_box {
        Some(area) if area.cells() / 4096 <= both.population => first_difference_in(area, a, b),
        _ => {
            let ours = changes(a)?;
            let theirs = changes(b)?;
            let same = ours.iter().zip(&theirs).take_while(|(ours, theirs)| ours == theirs).count();
            Ok(ours.get(same).into_iter().chain(theirs.get(same)).min().map(|&(y, x, _)| (x, y)))
        }
    }
}

/// Each `(y, x)` whose cell differs from the one to its left, in order, with its state.
fn changes(cells: &dyn CellSource) -> Result<Vec<(i64, i64, u8)>> {
    let mut changes: Vec<(i64, i64, u8)> = Vec::new();
    cells.for_each_run_by_state(&mut |Run { x, y, length }, state| {
        let touches = changes.pop_if(|end| *end == (y, x, 0)).is_some();
        if !touches || changes.last().is_some_and(|&(.., before)| before != state) {
            memory::push(&mut changes, (y, x, state))?;
        }
        memory::push(&mut changes, (y, x + length as i64, 0))
    })?;
    Ok(changes)
}

pub fn first_difference_in(area: Rect, a: &dyn CellSource, b: &dyn CellSource) -> Result<Option<(i64, i64)>> {
    for band in area.bands() {
        let asked = a.ask_read(band)?;
        let other = b.read(band)?;
        let ours = asked.collect()?;
        if ours == other {
            continue;
        }
        if let Some(cell) = band.positions().find(|&(x, y)| ours.state(x, y) != other.state(x, y)) {
            return Ok(Some(cell));
        }
    }
    Ok(None)
}
