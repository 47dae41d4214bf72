//! The part of some cells that lies in a rectangle.

use crate::cells::grid::{Grid, Run};
use crate::cells::layers::Layers;
use crate::cells::{CellSource, Extent, sparse_runs_by_state};
use crate::error::Result;
use crate::space::Rect;

pub(super) fn cropped<'a>(whole: &'a dyn CellSource, region: Rect) -> Result<Box<dyn CellSource + 'a>> {
    Ok(if whole.is_tree() {
        Box::new(Layers::trees_of(whole, region)?)
    } else {
        Box::new(Cropped::new(whole, region)?)
    })
}

struct Cropped<'a> {
    whole: &'a dyn CellSource,
    /// The part of the rectangle in which there can be live cells.
    area: Option<Rect>,
    /// Whether going through the live cells of the whole is quicker than going through `area`.
    is_thin: bool,
    extent: Extent,
}

impl<'a> Cropped<'a> {
    fn new(whole: &'a dyn CellSource, region: Rect) -> Result<Self> {
        let of_whole = whole.extent()?;
        let area = of_whole.bounding_box.and_then(|live| live.intersection(region));
        let is_thin = Extent { bounding_box: area, ..of_whole }.is_thin();
        let uncounted = Self { whole, area, is_thin, extent: Extent::default() };
        Ok(Self { extent: uncounted.count()?, ..uncounted })
    }

    fn count(&self) -> Result<Extent> {
        let mut extent = Extent::default();
        if self.is_thin {
            self.for_each_run(&mut |run| {
                extent =
                    extent.merge(Extent { population: run.length.into(), bounding_box: Some(area_of(run)) });
                Ok(())
            })?;
        } else {
            for band in self.area.into_iter().flat_map(Rect::bands) {
                extent = extent.merge(self.whole.read(band)?.extent()?);
            }
        }
        Ok(extent)
    }
}

fn area_of(run: Run) -> Rect {
    Rect::new(run.x, run.y, run.length, 1)
}

impl CellSource for Cropped<'_> {
    fn extent(&self) -> Result<Extent> {
        Ok(self.extent)
    }

    fn read(&self, area: Rect) -> Result<Grid> {
        match self.area.and_then(|kept| kept.intersection(area)) {
            Some(part) => self.whole.read(part)?.read(area),
            None => Grid::new(area),
        }
    }

    fn states(&self) -> u16 {
        self.whole.states()
    }

    fn for_each_run(&self, visit: &mut dyn FnMut(Run) -> Result<()>) -> Result<()> {
        let Some(area) = self.area else { return Ok(()) };
        if !self.is_thin {
            return area.bands().try_for_each(|band| self.whole.read(band)?.runs().try_for_each(&mut *visit));
        }
        self.whole.for_each_run(&mut |run| match area.intersection(area_of(run)) {
            Some(part) => visit(Run { x: part.x, y: part.y, length: part.width }),
            None => Ok(()),
        })
    }

    fn for_each_run_by_state(&self, visit: &mut dyn FnMut(Run, u8) -> Result<()>) -> Result<()> {
        sparse_runs_by_state(self, visit)
    }
}
