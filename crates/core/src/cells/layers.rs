//! Cells with many states as several two-state sources, so that runs and trees can hold them unexpanded.

use super::grid::{Grid, Run};
use super::quadtree::Quadtree;
use super::{CellSource, Extent, Shared, digits_in, sparse_runs_by_state};
use crate::error::Result;
use crate::space::Rect;
use std::borrow::Cow;
use std::sync::Arc;

#[derive(Default)]
pub struct Layers<L> {
    /// The cells that are not in state 0.
    pub occupied: L,
    /// A layer for each binary digit of a state, lowest first. There are none until a state is above 1.
    pub digits: Vec<L>,
    /// No state is higher, if this is above 1.
    pub highest: u8,
}

impl<L> Layers<L> {
    pub fn of_two_states(occupied: L) -> Self {
        Self { occupied, digits: Vec::new(), highest: 0 }
    }

    pub fn map<M>(self, mut convert: impl FnMut(L) -> M) -> Layers<M> {
        let occupied = convert(self.occupied);
        Layers { occupied, digits: self.digits.into_iter().map(convert).collect(), highest: self.highest }
    }

    pub fn try_map<M>(self, convert: impl FnMut(L) -> Result<M>) -> Result<Layers<M>> {
        let Layers { occupied, digits, highest } = self.map(convert);
        Ok(Layers { occupied: occupied?, digits: digits.into_iter().collect::<Result<_>>()?, highest })
    }

    /// The cells in odd states.
    pub fn odd(&self) -> &L {
        self.digits.first().unwrap_or(&self.occupied)
    }

    /// Adds the layers that a cell in this state needs, before it is put in. `blank` makes an empty one.
    pub fn make_room_for(&mut self, state: u8, blank: impl Fn(&L) -> L)
    where
        L: Clone,
    {
        if state <= self.highest.max(1) {
            return;
        }
        self.highest = state;
        if self.digits.is_empty() {
            self.digits.push(self.occupied.clone());
        }
        self.digits.resize_with(state.ilog2() as usize + 1, || blank(&self.occupied));
    }
}

impl Layers<Shared> {
    /// A copy of the cells in `area` as trees, which can hold more than could ever be visited.
    pub fn trees_of(cells: &dyn CellSource, area: Rect) -> Result<Self> {
        let digits = (0..digits_in(cells.states())).map(|place| cells.digit_tree(place)?.within(area));
        let mut digits: Vec<_> = digits.collect::<Result<_>>()?;
        let layers = if digits.len() == 1 {
            Layers::of_two_states(digits.remove(0))
        } else {
            let either = |some: Quadtree, more| some.combined(more, area, |some, more| some | more);
            let occupied = digits[1..].iter().try_fold(digits[0].clone(), either)?;
            Layers { occupied, digits, highest: (cells.states() - 1) as u8 }
        };
        Ok(layers.map(|tree| Arc::new(tree) as Shared))
    }

    pub fn into_shared(self) -> Shared {
        if self.digits.is_empty() { self.occupied } else { Arc::new(self) }
    }
}

impl CellSource for Layers<Shared> {
    fn extent(&self) -> Result<Extent> {
        self.occupied.extent()
    }

    fn read(&self, area: Rect) -> Result<Grid> {
        if self.digits.is_empty() {
            return self.occupied.read(area);
        }
        let digits = self.digits.iter().map(|digit| digit.read(area));
        Grid::from_digits(digits.collect::<Result<_>>()?, self.states())
    }

    fn states(&self) -> u16 {
        u16::from(self.highest.max(1)) + 1
    }

    fn for_each_run(&self, visit: &mut dyn FnMut(Run) -> Result<()>) -> Result<()> {
        self.occupied.for_each_run(visit)
    }

    fn for_each_run_by_state(&self, visit: &mut dyn FnMut(Run, u8) -> Result<()>) -> Result<()> {
        sparse_runs_by_state(self, visit)
    }

    fn digit_tree(&self, place: usize) -> Result<Cow<'_, Quadtree>> {
        match self.digits.get(place) {
            Some(digit) => digit.to_tree(),
            None if place == 0 => self.occupied.to_tree(),
            None => Quadtree::of_digit(self, place).map(Cow::Owned),
        }
    }

    fn odd_states(&self) -> Result<Shared> {
        Ok(self.odd().clone())
    }

    fn is_tree(&self) -> bool {
        self.occupied.is_tree()
    }

    fn to_tree(&self) -> Result<Cow<'_, Quadtree>> {
        Quadtree::check_states(self.states())?;
        self.occupied.to_tree()
    }
}
