//! The rule as a textbook states it: one cell at a time, eight neighbours.
//!
//! Every other engine is judged against this one, so it borrows none of their ideas. It reads the rule's
//! spelling for itself, finds its own neighbours across an edge, and under B0 applies the true rule to the
//! true states.

mod notation;

use super::{Edit, Engine, EngineKind, Memory, Picture, Runner, Watch, sample_by_counting};
use crate::cells::grid::Grid;
use crate::cells::{CellSource, Census, Drawable, densities_by_bands};
use crate::error::Result;
use crate::memory::{self, MemoryLimit};
use crate::rule::Rule;
use crate::space::{Axis, Joins, Rect, Surface};
use notation::COMPASS;
use std::array::from_fn;

pub(crate) struct Reference {
    surface: Surface,
    states: u16,
    /// The next state of a dead and of a live cell, for each byte of neighbours in the order of the compass.
    outcomes: [[bool; 256]; 2],
    generation: u64,
    /// States, row by row from the top-left corner.
    cells: Vec<u8>,
}

impl Reference {
    pub fn new(surface: Surface, rule: Rule, generation: u64, limit: MemoryLimit) -> Result<Self> {
        let Rect { width, height, .. } = surface.area;
        limit.admit(
            format_args!("a {width}x{height} grid on the reference engine"),
            2 * surface.area.cells(),
        )?;
        let spelling = rule.to_string();
        let outcomes = [false, true].map(|is_alive| {
            from_fn(|neighbours| {
                notation::next(&spelling, is_alive, from_fn(|place| neighbours >> place & 1 == 1))
            })
        });
        Ok(Self {
            surface,
            states: rule.states(),
            outcomes,
            generation,
            cells: memory::zeroed(surface.area.cells())?,
        })
    }

    /// Whether empty space is alive in this generation. A cell is stored as alive if it differs from it.
    fn background(&self, generation: u64) -> bool {
        self.outcomes[0][0] && (self.outcomes[1][255] || generation % 2 == 1)
    }

    fn step(&mut self) -> Result<()> {
        let width = self.surface.area.width as isize;
        let height = self.surface.area.height as isize;
        let background = self.background(self.generation);
        let next_background = self.background(self.generation + 1);
        let alive = |x: isize, y: isize| {
            let cell = if (0..width).contains(&x) && (0..height).contains(&y) {
                Some((x, y))
            } else {
                across_an_edge(self.surface.joins, width, height, x, y)
            };
            cell.is_some_and(|(x, y)| self.cells[(y * width + x) as usize] == 1) != background
        };
        let mut next = memory::zeroed(self.surface.area.cells())?;
        for y in 0..height {
            for x in 0..width {
                let neighbours = COMPASS
                    .iter()
                    .rev()
                    .fold(0, |byte, (dx, dy)| 2 * byte + usize::from(alive(x + dx, y + dy)));
                next[(y * width + x) as usize] =
                    u8::from(self.outcomes[usize::from(alive(x, y))][neighbours] != next_background);
            }
        }
        self.cells = next;
        self.generation += 1;
        Ok(())
    }

    /// Each cell of the grid that is in `area`: its index and its coordinates.
    fn cells_in(&self, area: Rect) -> impl Iterator<Item = (usize, i64, i64)> + use<> {
        let grid = self.surface.area;
        let shared = grid.intersection(area).unwrap_or(Rect::new(0, 0, 0, 0));
        (shared.y..shared.bottom()).flat_map(move |y| {
            (shared.x..shared.right())
                .map(move |x| (((y - grid.y) * grid.width as i64 + x - grid.x) as usize, x, y))
        })
    }
}

/// The cell that touches the grid from `(x, y)`, just outside it. All are counted from its corner.
fn across_an_edge(joins: Joins, width: isize, height: isize, x: isize, y: isize) -> Option<(isize, isize)> {
    let is_past_a_side = !(0..width).contains(&x);
    let is_past_an_end = !(0..height).contains(&y);
    let nearest = (x.clamp(0, width - 1), y.clamp(0, height - 1));
    let (x, y) = match joins {
        Joins::Nowhere => return None,
        Joins::Straight => (x, y),
        Joins::Shifted { along: Axis::X, by } => (x + (y - nearest.1) * by as isize, y),
        Joins::Shifted { along: Axis::Y, by } => (x, y + (x - nearest.0) * by as isize),
        Joins::Klein { along: Axis::X, is_shifted } if is_past_an_end => {
            (width - 1 - x - isize::from(is_shifted), y)
        }
        Joins::Klein { along: Axis::Y, is_shifted } if is_past_a_side => {
            (x, height - 1 - y - isize::from(is_shifted))
        }
        Joins::Klein { .. } => (x, y),
        Joins::Cross | Joins::Sphere if is_past_a_side && is_past_an_end => nearest,
        Joins::Cross if is_past_an_end => (width - 1 - x, y),
        Joins::Cross => (x, height - 1 - y),
        Joins::Sphere => (nearest.1, nearest.0),
    };
    Some((x.rem_euclid(width), y.rem_euclid(height)))
}

impl CellSource for Reference {
    fn census(&self) -> Result<Census> {
        let live = self.cells_in(self.surface.area).filter(|&(index, ..)| self.cells[index] != 0);
        let each = live.map(|(_, x, y)| Census { population: 1, bounding_box: Some(Rect::new(x, y, 1, 1)) });
        Ok(each.fold(Census::default(), Census::merge))
    }

    fn read(&self, area: Rect) -> Result<Grid> {
        let mut grid = Grid::with_states(area, self.states)?;
        self.cells_in(area).for_each(|(index, x, y)| grid.put_state(x, y, self.cells[index]));
        Ok(grid)
    }
}

impl Drawable for Reference {
    fn source(&self) -> &dyn CellSource {
        self
    }

    fn block_origin(&self) -> (i64, i64) {
        (self.surface.area.x, self.surface.area.y)
    }

    fn densities(&self, level: u32, blocks: Rect) -> Result<Vec<f32>> {
        densities_by_bands(self, Some(self.surface.area), level, blocks)
    }
}

impl Engine for Reference {
    fn generation(&self) -> u64 {
        self.generation
    }

    fn advance(&mut self, count: u64, watch: Watch) -> Result<()> {
        for _ in 0..count {
            self.step()?;
            if !watch(self.generation) {
                break;
            }
        }
        Ok(())
    }

    fn fork(&self) -> Result<Box<dyn Engine>> {
        let mut cells = memory::zeroed(self.surface.area.cells())?;
        cells.copy_from_slice(&self.cells);
        Ok(Box::new(Self { cells, ..*self }))
    }

    fn memory(&self) -> Memory {
        Memory::fixed(self.cells.len() as u64)
    }

    fn sample(&mut self, every: u64, samples: u64, populations: &mut Vec<u128>, watch: Watch) -> Result<()> {
        sample_by_counting(self, every, samples, populations, watch)
    }

    fn edit(&mut self, edit: Edit) -> Result<()> {
        edit.in_bands(|cells| {
            self.cells_in(cells.area()).for_each(|(index, x, y)| self.cells[index] = cells.state(x, y));
            Ok(())
        })
    }

    fn cells(&self) -> &dyn CellSource {
        self
    }

    fn picture(&self) -> Picture<'_> {
        Picture { drawable: self, resident: None }
    }

    fn runner(&self) -> Runner<'_> {
        Runner::plain(EngineKind::Reference)
    }
}
