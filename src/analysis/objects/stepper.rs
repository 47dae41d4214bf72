//! Takes a shape to its next generation on the unbounded plane.
//!
//! Under `History` and `Super` a shape has only the states that decide which cells live: 1, and the boundary.

use super::shape::{Cell, Shape};
use crate::cells::CellSource;
use crate::engine::{self, Edit, EngineKind, EngineOptions};
use crate::error::Result;
use crate::rule::states::BOUNDARY;
use crate::rule::{Block, Rule, Table, Transition};
use crate::space::{LinearMap, Size, Surface};

#[derive(Clone)]
pub(crate) struct ShapeStepper {
    pub rule: Rule,
    transition: Option<Transition>,
    /// Whether the background does. The stored cells may then be back while the true ones are their complement.
    alternates: bool,
    /// The turns and mirrorings that make no difference to the rule.
    pub symmetries: Vec<LinearMap>,
}

impl ShapeStepper {
    pub fn new(rule: &Rule) -> Self {
        Self {
            rule: rule.clone(),
            transition: Transition::of(rule),
            alternates: rule.background(0) != rule.background(1),
            symmetries: LinearMap::all().filter(|&map| rule.is_unchanged_by(map)).collect(),
        }
    }

    /// Cells that are further apart than this have no neighbour in common.
    pub fn reach(&self) -> u64 {
        2 * u64::from(self.rule.range())
    }

    /// 0 or 1. The same cells have the same future at any two generations with the same parity.
    pub fn parity(&self, generation: u64) -> u64 {
        if self.alternates { generation % 2 } else { 0 }
    }

    /// Whether a cell is alive next, if the rule has a range of 1, rests on two states, and no boundary is near.
    pub fn table(&self, generation: u64) -> Option<&Table> {
        self.transition
            .as_ref()
            .filter(|_| self.rule.many_state_table().is_none())
            .map(|it| it.table(generation))
    }

    /// The cells of a world at `generation`.
    pub fn shape_of(&self, cells: &dyn CellSource, generation: u64) -> Result<Shape> {
        let all = Shape::of(cells)?;
        if !self.rule.has_marks() {
            return Ok(all);
        }
        // Under `Super`, some marks that touch a boundary keep a cell from being born as they vanish.
        let plain = without_marks(&all);
        Ok(if self.next(&plain, generation)? == self.next(&all, generation)? { plain } else { all })
    }

    /// Less any boundary.
    pub fn live_cells(&self, shape: &Shape) -> Shape {
        if self.rule.has_marks() {
            without_marks(shape).filtered(|cell| cell.state == 1)
        } else {
            shape.clone()
        }
    }

    /// Whether the live cells would do anything else in so many generations, were there no boundary.
    pub fn needs_a_boundary(&self, shape: &Shape, generation: u64, generations: u64) -> Result<bool> {
        let (mut bounded, mut free) = (shape.clone(), self.live_cells(shape));
        for age in 0..generations {
            if bounded == free {
                break;
            }
            bounded = self.next(&bounded, generation % 2 + age)?;
            free = self.next(&free, generation % 2 + age)?;
            if self.live_cells(&bounded) != free {
                return Ok(true);
            }
        }
        Ok(false)
    }

    /// `shape` is at `generation`.
    pub fn next(&self, shape: &Shape, generation: u64) -> Result<Shape> {
        let next = self.next_with_marks(shape, generation, |_, _| ())?;
        Ok(if self.rule.has_marks() { without_marks(&next) } else { next })
    }

    /// Whether any of some shapes at `generation` has an effect on another, in the step to the next.
    pub fn interact(&self, shapes: &[Shape], generation: u64) -> Result<bool> {
        let together = Shape::union(shapes);
        let apart = shapes.iter().map(|shape| self.next(shape, generation)).collect::<Result<Vec<_>>>()?;
        let overlaps = together.len() < shapes.iter().map(Shape::len).sum();
        Ok(overlaps || self.next(&together, generation)? != Shape::union(&apart))
    }

    /// Under a rule of range 1, visits every block that has a cell of the shape, with the place of its centre.
    pub fn for_each_block(
        &self,
        shape: &Shape,
        generation: u64,
        visit: impl FnMut((i64, i64), Block),
    ) -> Result<()> {
        self.next_with_marks(shape, generation, visit).map(drop)
    }

    fn next_with_marks(
        &self,
        shape: &Shape,
        generation: u64,
        mut visit: impl FnMut((i64, i64), Block),
    ) -> Result<Shape> {
        let mut next = Vec::with_capacity(shape.len());
        let Some(transition) = &self.transition else {
            for group in shape.groups(self.reach()) {
                next.extend(self.next_on_an_engine(&group, generation)?.cells());
            }
            return Ok(next.into_iter().collect());
        };
        let mut waiting = shape.cells();
        let mut rows: [&[Cell]; 3] = [&[]; 3];
        let mut y = 0;
        loop {
            if rows[1].is_empty() && rows[2].is_empty() {
                let Some(first) = waiting.first() else { return Ok(next.into_iter().collect()) };
                y = first.y - 1;
            }
            let below;
            (below, waiting) = waiting.split_at(waiting.iter().take_while(|cell| cell.y == y + 1).count());
            rows = [rows[1], rows[2], below];
            self.step_row(transition, generation, rows, y, &mut next, &mut visit);
            y += 1;
        }
    }

    /// Slides a block along the middle one of three rows, and jumps the gaps.
    fn step_row(
        &self,
        transition: &Transition,
        generation: u64,
        mut rows: [&[Cell]; 3],
        y: i64,
        next: &mut Vec<Cell>,
        visit: &mut impl FnMut((i64, i64), Block),
    ) {
        const KEPT_COLUMNS: Block = 0b011_011_011;
        let of_two_states = (self.rule.states() == 2).then(|| transition.table(generation));
        let has_marks = self.rule.has_marks();
        // The cells that are not in state 0, and the states of all nine.
        let mut block: Block = 0;
        let mut states = [0; 9];
        let mut x = 0;
        loop {
            if block & KEPT_COLUMNS == 0 {
                let Some(first) = rows.iter().filter_map(|row| row.first()).map(|cell| cell.x).min() else {
                    return;
                };
                x = first - 1;
            }
            let [top, middle, bottom] = &mut rows;
            let (above, ahead, below) = (take_at(top, x + 1), take_at(middle, x + 1), take_at(bottom, x + 1));
            let column =
                Block::from(above != 0) << 6 | Block::from(ahead != 0) << 3 | Block::from(below != 0);
            block = (block & KEPT_COLUMNS) << 1 | column;
            visit((x, y), block);
            let state = match of_two_states {
                Some(table) => table.get(block).into(),
                None => {
                    let [_, a, b, _, c, d, _, e, f] = states;
                    states = [a, b, above, c, d, ahead, e, f, below];
                    // The gates are slow, and with no mark near they have nothing to add.
                    if has_marks && states.iter().all(|&state| state < 2) {
                        transition.table(generation).get(block).into()
                    } else {
                        transition.next(states, generation)
                    }
                }
            };
            if state != 0 {
                next.push(Cell { y, x, state });
            }
            x += 1;
        }
    }

    fn next_on_an_engine(&self, shape: &Shape, generation: u64) -> Result<Shape> {
        let range = self.rule.range().into();
        let room = shape.bounds().grown(range, range);
        let plane = Surface::plane(Size::new(room.width, room.height)?);
        let (dx, dy) = (plane.area.x - room.x, plane.area.y - room.y);
        let options = EngineOptions { kind: EngineKind::Cpu, threads: Some(1), ..EngineOptions::default() };
        let mut engine = engine::start(&options, plane, &self.rule, generation % 2, Default::default())?;
        engine.edit(Edit::Write(&shape.moved(dx, dy).read(plane.area)?))?;
        engine.advance(1, &mut |_| true)?;
        Ok(Shape::of(engine.cells())?.moved(-dx, -dy))
    }
}

/// The state at `x` in a row, which has no cell to the left of that, and then no longer has it.
#[inline(always)]
fn take_at(row: &mut &[Cell], x: i64) -> u8 {
    match *row {
        [first, rest @ ..] if first.x == x => {
            *row = rest;
            first.state
        }
        _ => 0,
    }
}

fn without_marks(shape: &Shape) -> Shape {
    let plain = |&cell: &Cell| match cell.state {
        BOUNDARY => Some(cell),
        state => (state % 2 == 1).then_some(Cell { state: 1, ..cell }),
    };
    shape.cells().iter().filter_map(plain).collect()
}
