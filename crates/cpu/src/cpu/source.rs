//! The copy of a grid that a pass reads, with the rows beyond its top and its bottom.

use super::glue::Halo;
use super::padded::PaddedGrid;
use crate::error::Result;
use crate::space::{Beyond, Surface};

pub(super) struct Source<'a> {
    pub grid: &'a PaddedGrid,
    beyond: Beyond,
    dead_row: Vec<u64>,
    /// For each plane, if the edges are glued.
    halos: Vec<Halo>,
}

impl<'a> Source<'a> {
    /// It is good for so many generations.
    pub fn new(grid: &'a mut PaddedGrid, surface: Surface, generations: u32) -> Result<Self> {
        let beyond = surface.beyond();
        let glued_planes = (0..grid.planes).filter(|_| beyond == Beyond::Glued);
        let halos = glued_planes.map(|plane| Halo::around(grid, plane, surface, generations.into()));
        let halos = halos.collect::<Result<_>>()?;
        let dead_row = vec![0; if beyond == Beyond::Wrapped { 0 } else { grid.stride }];
        Ok(Self { grid, beyond, dead_row, halos })
    }

    /// As `PaddedGrid::row`, for any row.
    #[inline]
    pub fn row(&self, row: i64, plane: usize) -> &[u64] {
        let height = self.grid.area.height;
        match self.beyond {
            _ if (0..height as i64).contains(&row) => self.grid.row(row as u64, plane),
            Beyond::Wrapped => self.grid.row(row.rem_euclid(height as i64) as u64, plane),
            Beyond::Glued => self.halos[plane].row(row, height).unwrap_or(&self.dead_row),
            Beyond::Dead => &self.dead_row,
        }
    }
}
