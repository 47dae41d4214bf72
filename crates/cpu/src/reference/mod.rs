//! The rule as a textbook states it: one cell at a time, and one neighbour at a time.
//!
//! Every other engine is judged against this one, so it borrows none of their ideas. It reads the rule's
//! spelling or its file for itself, finds its own neighbours across an edge, and under B0 applies the true rule to the
//! true states.

mod edges;
mod larger_than_life;
mod marks;
mod notation;
mod reading;
mod table;

use crate::cells::grid::Grid;
use crate::cells::{CellSource, Drawable, Extent, densities_by_bands};
use crate::engine::{Edit, Engine, EngineKind, Memory, Runner, Watch, sample_by_counting};
use crate::error::Result;
use crate::memory::{self, MemoryLimit};
use crate::rule::Rule;
use crate::space::{Rect, Surface};
use edges::across_an_edge;
use reading::Reading;
use std::sync::Arc;
use table::RuleTable;

pub struct Reference {
    surface: Surface,
    states: u16,
    reading: Arc<Source>,
    generation: u64,
    /// States, row by row from the top-left corner.
    cells: Vec<u8>,
}

enum Source {
    Spelling(Reading),
    File(RuleTable),
}

impl Reference {
    pub fn new(surface: Surface, rule: &Rule, generation: u64, limit: MemoryLimit) -> Result<Self> {
        let Rect { width, height, .. } = surface.area;
        limit.admit(
            format_args!("a {width}x{height} grid on the reference engine"),
            2 * surface.area.cells(),
        )?;
        Ok(Self {
            surface,
            states: rule.states(),
            reading: Arc::new(match rule.file() {
                Some(file) => Source::File(RuleTable::read(&file.text)),
                None => Source::Spelling(Reading::of(&rule.to_string())),
            }),
            generation,
            cells: memory::zeroed(surface.area.cells())?,
        })
    }

    /// The state of empty space in this generation: 0, or under B0 it may be 1. It swaps places with 0 when a cell
    /// is stored.
    fn background(&self, generation: u64) -> u8 {
        let Source::Spelling(reading) = &*self.reading else { return 0 };
        let stays_alive = |state| reading.lives(|_, _| state);
        // Golly reads a marked rule with B0 as the rule for the complement, and its states as they are stored.
        u8::from(!reading.has_marks() && stays_alive(0) && (stays_alive(1) || generation % 2 == 1))
    }

    fn step(&mut self) -> Result<()> {
        let width = self.surface.area.width as isize;
        let height = self.surface.area.height as isize;
        let background = self.background(self.generation);
        let next_background = self.background(self.generation + 1);
        let state_at = |x: isize, y: isize| {
            let cell = if (0..width).contains(&x) && (0..height).contains(&y) {
                Some((x, y))
            } else {
                across_an_edge(self.surface.joins, width, height, x, y)
            };
            cell.map_or(0, |(x, y)| self.cells[(y * width + x) as usize]) ^ background
        };
        let mut next = memory::zeroed(self.surface.area.cells())?;
        for y in 0..height {
            for x in 0..width {
                let around = |dx, dy| state_at(x + dx, y + dy);
                next[(y * width + x) as usize] = match &*self.reading {
                    Source::Spelling(reading) => reading.next(around) ^ next_background,
                    Source::File(table) => table.next(around),
                };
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

impl CellSource for Reference {
    fn extent(&self) -> Result<Extent> {
        let live = self.cells_in(self.surface.area).filter(|&(index, ..)| self.cells[index] != 0);
        let each = live.map(|(_, x, y)| Extent { population: 1, bounding_box: Some(Rect::new(x, y, 1, 1)) });
        Ok(each.fold(Extent::default(), Extent::merge))
    }

    fn states(&self) -> u16 {
        self.states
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
        Ok(Box::new(Self { cells, reading: self.reading.clone(), ..*self }))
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

    fn drawable(&self) -> &dyn Drawable {
        self
    }

    fn runner(&self) -> Runner<'_> {
        Runner::plain(EngineKind::Reference)
    }
}
