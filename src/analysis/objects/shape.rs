//! A list of cells, which costs the same however far apart they lie.

use crate::cells::grid::{Grid, Run};
use crate::cells::{CellSource, Extent};
use crate::error::Result;
use crate::memory;
use crate::space::Rect;

/// Cells sort row by row.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(crate) struct Cell {
    pub y: i64,
    pub x: i64,
    /// Never 0.
    pub state: u8,
}

/// Its cells are in order.
#[derive(Clone, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(crate) struct Shape(Vec<Cell>);

impl FromIterator<Cell> for Shape {
    fn from_iter<I: IntoIterator<Item = Cell>>(cells: I) -> Self {
        let mut cells: Vec<_> = cells.into_iter().collect();
        cells.sort_unstable();
        Self(cells)
    }
}

impl Shape {
    pub fn of(source: &dyn CellSource) -> Result<Self> {
        let mut cells = Vec::new();
        source.for_each_run_by_state(&mut |Run { x, y, length }, state| {
            (x..x + length as i64).try_for_each(|x| memory::push(&mut cells, Cell { y, x, state }))
        })?;
        Ok(Self(cells))
    }

    pub fn union<'a>(shapes: impl IntoIterator<Item = &'a Self>) -> Self {
        let mut all: Self = shapes.into_iter().flat_map(Self::cells).copied().collect();
        all.0.dedup_by_key(|cell| (cell.x, cell.y));
        all
    }

    pub fn cells(&self) -> &[Cell] {
        &self.0
    }

    pub fn len(&self) -> usize {
        self.0.len()
    }

    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    /// Where the cell at a position is in the list.
    pub fn index_of(&self, x: i64, y: i64) -> Option<usize> {
        self.0.binary_search_by_key(&(y, x), |cell| (cell.y, cell.x)).ok()
    }

    pub fn state(&self, x: i64, y: i64) -> u8 {
        self.index_of(x, y).map_or(0, |index| self.0[index].state)
    }

    /// The cells of row `y` from `left` to `right`, both included, as places in the list.
    pub fn stretch(&self, left: i64, right: i64, y: i64) -> std::ops::Range<usize> {
        let start = self.0.partition_point(|cell| (cell.y, cell.x) < (y, left));
        start..start + self.0[start..].iter().take_while(|cell| cell.y == y && cell.x <= right).count()
    }

    /// The box of no cells is empty, and at the origin.
    pub fn bounds(&self) -> Rect {
        let (Some(first), Some(last)) = (self.0.first(), self.0.last()) else { return Rect::new(0, 0, 0, 0) };
        let (left, right) = self
            .0
            .iter()
            .fold((first.x, first.x), |(left, right), cell| (left.min(cell.x), right.max(cell.x)));
        Rect::between(left, first.y, right + 1, last.y + 1)
    }

    pub fn filtered(&self, keeps: impl Fn(&Cell) -> bool) -> Self {
        Self(self.0.iter().copied().filter(keeps).collect())
    }

    /// The places that are not in the same state in both, row by row.
    pub fn differences<'a>(&'a self, other: &'a Self) -> impl Iterator<Item = (i64, i64)> + 'a {
        let (mut ours, mut theirs) = (self.0.iter().peekable(), other.0.iter().peekable());
        std::iter::from_fn(move || {
            loop {
                let (y, x) =
                    ours.peek().into_iter().chain(theirs.peek()).map(|cell| (cell.y, cell.x)).min()?;
                let is_here = |cell: &&Cell| (cell.y, cell.x) == (y, x);
                if ours.next_if(is_here) != theirs.next_if(is_here) {
                    return Some((x, y));
                }
            }
        })
    }

    pub fn moved(&self, dx: i64, dy: i64) -> Self {
        Self(self.0.iter().map(|cell| Cell { x: cell.x + dx, y: cell.y + dy, ..*cell }).collect())
    }

    /// With the corner of its box at the origin.
    pub fn at_origin(&self) -> Self {
        let bounds = self.bounds();
        self.moved(-bounds.x, -bounds.y)
    }

    pub fn mapped(&self, map: impl Fn(i64, i64) -> (i64, i64)) -> Self {
        let mapped = |cell: &Cell| {
            let (x, y) = map(cell.x, cell.y);
            Cell { y, x, ..*cell }
        };
        self.0.iter().map(mapped).collect()
    }

    /// How far this has to move to become `other`, if moving is enough.
    pub fn offset_to(&self, other: &Self) -> Option<(i64, i64)> {
        let (ours, theirs) = self.0.first().zip(other.0.first()).filter(|_| self.len() == other.len())?;
        let (dx, dy) = (theirs.x - ours.x, theirs.y - ours.y);
        let matches =
            |(ours, theirs): (&Cell, &Cell)| Cell { x: ours.x + dx, y: ours.y + dy, ..*ours } == *theirs;
        self.0.iter().zip(&other.0).all(matches).then_some((dx, dy))
    }

    /// The groups that are left when cells no more than `distance` apart are kept together.
    pub fn groups(&self, distance: u64) -> Vec<Self> {
        let mut links = self.links(distance);
        self.split_by(|index| links.root(index))
    }

    /// Joins the places in the list whose cells are no more than `distance` apart.
    pub fn links(&self, distance: u64) -> Links {
        let mut links = Links::new(self.len());
        self.for_each_near_pair(distance, |first, second| links.join(first, second));
        links
    }

    /// Visits once each pair of places in the list whose cells are no more than `distance` apart.
    pub fn for_each_near_pair(&self, distance: u64, mut visit: impl FnMut(usize, usize)) {
        let distance = distance as i64;
        for down in 0..=distance {
            let mut start = 0;
            for (index, cell) in self.0.iter().enumerate() {
                let (y, left) = (cell.y + down, if down == 0 { cell.x + 1 } else { cell.x - distance });
                start += self.0[start..].iter().take_while(|other| (other.y, other.x) < (y, left)).count();
                let near =
                    self.0[start..].iter().take_while(|other| other.y == y && other.x <= cell.x + distance);
                (start..start + near.count()).for_each(|other| visit(index, other));
            }
        }
    }

    /// A shape for each label that `label` gives to a place in the list, in the order of their first cells.
    pub fn split_by(&self, mut label: impl FnMut(usize) -> usize) -> Vec<Self> {
        let mut places = rustc_hash::FxHashMap::default();
        let mut parts: Vec<Self> = Vec::new();
        for (index, &cell) in self.0.iter().enumerate() {
            let place = *places.entry(label(index)).or_insert_with(|| {
                parts.push(Self::default());
                parts.len() - 1
            });
            parts[place].0.push(cell);
        }
        parts
    }
}

impl CellSource for Shape {
    fn extent(&self) -> Result<Extent> {
        Ok(Extent { population: self.len() as u128, bounding_box: (!self.is_empty()).then(|| self.bounds()) })
    }

    fn population(&self) -> Result<u128> {
        Ok(self.len() as u128)
    }

    fn read(&self, area: Rect) -> Result<Grid> {
        let mut grid = Grid::new(area)?;
        let from_the_top = &self.0[self.0.partition_point(|cell| cell.y < area.y)..];
        let rows = from_the_top.iter().take_while(|cell| cell.y < area.bottom());
        rows.filter(|cell| area.contains(cell.x, cell.y))
            .try_for_each(|cell| grid.set_state(cell.x, cell.y, cell.state))?;
        Ok(grid)
    }

    fn states(&self) -> u16 {
        u16::from(self.0.iter().map(|cell| cell.state).max().unwrap_or(1)) + 1
    }

    fn for_each_run(&self, visit: &mut dyn FnMut(Run) -> Result<()>) -> Result<()> {
        self.0.iter().try_for_each(|cell| visit(Run { x: cell.x, y: cell.y, length: 1 }))
    }
}

/// Numbers that can be joined into sets.
pub(crate) struct Links(Vec<usize>);

impl Links {
    pub fn new(count: usize) -> Self {
        Self((0..count).collect())
    }

    /// The least number in the same set.
    pub fn root(&mut self, mut member: usize) -> usize {
        while self.0[member] != member {
            self.0[member] = self.0[self.0[member]];
            member = self.0[member];
        }
        member
    }

    pub fn join(&mut self, first: usize, second: usize) {
        let roots = [self.root(first), self.root(second)];
        self.0[roots[0].max(roots[1])] = roots[0].min(roots[1]);
    }
}
