//! The rule as a textbook states it: one cell at a time, eight neighbours.
//!
//! Every other engine is judged against this one, so it borrows none of their ideas. It finds its own
//! neighbours across an edge, and under B0 it applies the true rule to the true states.

use super::{Engine, EngineKind, Watch};
use crate::cells::grid::Grid;
use crate::cells::{CellSource, Census};
use crate::error::Result;
use crate::memory::{self, MemoryLimit};
use crate::rule::Rule;
use crate::space::Rect;
use crate::space::edges::Bounds;

const NEIGHBOURS: [(isize, isize); 8] =
    [(-1, -1), (0, -1), (1, -1), (-1, 0), (1, 0), (-1, 1), (0, 1), (1, 1)];

pub(crate) struct Reference {
    bounds: Bounds,
    rule: Rule,
    generation: u64,
    /// Row by row from the top-left corner.
    cells: Vec<bool>,
}

impl Reference {
    pub fn new(bounds: Bounds, rule: Rule, generation: u64, limit: MemoryLimit) -> Result<Self> {
        let Rect { width, height, .. } = bounds.area;
        limit.admit(
            format_args!("a {width}x{height} grid on the reference engine"),
            2 * bounds.area.cells(),
        )?;
        Ok(Self { bounds, rule, generation, cells: memory::zeroed(bounds.area.cells())? })
    }

    /// Whether empty space is alive in this generation. A cell is stored as alive if it differs from it.
    fn background(&self, generation: u64) -> bool {
        self.rule.next(false, 0) && (self.rule.next(true, 8) || generation % 2 == 1)
    }

    fn step(&mut self) -> Result<()> {
        let (width, height) = (self.bounds.area.width as isize, self.bounds.area.height as isize);
        let (background, next_background) =
            (self.background(self.generation), self.background(self.generation + 1));
        let alive = |x: isize, y: isize| {
            let stored = if (0..width).contains(&x) && (0..height).contains(&y) {
                self.cells[(y * width + x) as usize]
            } else {
                self.bounds.wraps && self.cells[(y.rem_euclid(height) * width + x.rem_euclid(width)) as usize]
            };
            stored != background
        };
        let mut next = memory::zeroed(self.bounds.area.cells())?;
        for y in 0..height {
            for x in 0..width {
                let neighbours = NEIGHBOURS.iter().map(|(dx, dy)| u32::from(alive(x + dx, y + dy))).sum();
                next[(y * width + x) as usize] = self.rule.next(alive(x, y), neighbours) != next_background;
            }
        }
        self.cells = next;
        self.generation += 1;
        Ok(())
    }

    /// Each cell of the grid that is in `area`: its index and its coordinates.
    fn cells_in(&self, area: Rect) -> impl Iterator<Item = (usize, i64, i64)> + use<> {
        let grid = self.bounds.area;
        let shared = grid.intersection(area).unwrap_or(Rect::new(0, 0, 0, 0));
        (shared.y..shared.bottom()).flat_map(move |y| {
            (shared.x..shared.right())
                .map(move |x| (((y - grid.y) * grid.width as i64 + x - grid.x) as usize, x, y))
        })
    }
}

impl CellSource for Reference {
    fn census(&self) -> Result<Census> {
        let live = self.cells_in(self.bounds.area).filter(|&(index, ..)| self.cells[index]);
        let each = live.map(|(_, x, y)| Census { population: 1, bounding_box: Some(Rect::new(x, y, 1, 1)) });
        Ok(each.fold(Census::default(), Census::merge))
    }

    fn read(&self, area: Rect) -> Result<Grid> {
        let mut grid = Grid::new(area)?;
        self.cells_in(area).for_each(|(index, x, y)| grid.put(x, y, self.cells[index]));
        Ok(grid)
    }

    fn block_origin(&self) -> (i64, i64) {
        (self.bounds.area.x, self.bounds.area.y)
    }
}

impl Engine for Reference {
    fn kind(&self) -> EngineKind {
        EngineKind::Reference
    }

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

    fn write(&mut self, cells: &Grid) -> Result<()> {
        self.cells_in(cells.area()).for_each(|(index, x, y)| self.cells[index] = cells.get(x, y));
        Ok(())
    }

    fn fork(&self) -> Result<Box<dyn Engine>> {
        let mut cells = memory::zeroed(self.bounds.area.cells())?;
        cells.copy_from_slice(&self.cells);
        Ok(Box::new(Self { cells, ..*self }))
    }

    fn memory(&self) -> u64 {
        self.cells.len() as u64
    }
}
