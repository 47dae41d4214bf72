//! Where the live cells are, as seen by somebody who has followed them across the joins.

use crate::cells::Extent;
use crate::error::Result;
use crate::space::{Axis, Piece, Rect, Surface};
use crate::world::World;

/// More cells than this are not gone through one by one.
const MOST_CELLS: u128 = 1 << 14;

/// The box of the live cells, on the copy of the grid that is nearest to `reference`. A small pattern that lies
/// across a join gets a small box, which reaches past that edge.
pub(crate) fn live_box_near(world: &World, extent: Extent, reference: (i64, i64)) -> Result<Option<Rect>> {
    let surface = world.surface();
    let Some(live) = extent.bounding_box else { return Ok(None) };
    let joined = || Axis::BOTH.into_iter().filter(|&axis| surface.goes_on(axis));
    let may_straddle = joined().any(|axis| live.side(axis) > surface.area.side(axis) / 2);
    if joined().next().is_none() || may_straddle && extent.population > MOST_CELLS {
        return Ok(Some(live));
    }
    let mut cells = Vec::new();
    if may_straddle {
        world.cells().for_each_run(&mut |run| {
            cells.extend((run.x..).take(run.length as usize).map(|x| (x, run.y)));
            Ok(())
        })?;
    } else {
        cells = vec![(live.x, live.y), (live.right() - 1, live.bottom() - 1)];
    }
    let Some(&first) = cells.first() else { return Ok(None) };
    let anchor = Copies::around(surface, reference).nearest(first);
    let copies = Copies::around(surface, (anchor.x, anchor.y));
    let gathered = cells.into_iter().map(|cell| copies.nearest(cell)).fold(anchor, Rect::union);
    Ok(Some(if gathered.cells() <= live.cells() { gathered } else { live }))
}

/// An area that shows each live cell once, if there is one in which the joins cut through fewer things than they
/// do on the grid itself.
#[cfg(feature = "viewer")]
pub(crate) fn untorn_window(world: &World, extent: Extent) -> Result<Option<Rect>> {
    const LARGEST_GRID: u128 = 1 << 28;
    let (surface, Some(live)) = (world.surface(), extent.bounding_box) else { return Ok(None) };
    let gathered = live_box_near(world, extent, (0, 0))?.filter(|gathered| gathered.cells() < live.cells());
    if gathered.is_some()
        || live.cells() > LARGEST_GRID
        || !Axis::BOTH.into_iter().any(|it| surface.repeats(it))
    {
        return Ok(gathered);
    }
    let mut is_occupied = Axis::BOTH.map(|axis| vec![false; live.side(axis) as usize]);
    world.cells().for_each_run(&mut |run| {
        is_occupied[0][run.x.abs_diff(live.x) as usize..][..run.length as usize].fill(true);
        is_occupied[1][run.y.abs_diff(live.y) as usize] = true;
        Ok(())
    })?;
    let [dx, dy] = [0, 1].map(|axis| {
        let lines = &is_occupied[axis];
        let crosses_the_join =
            surface.repeats(Axis::BOTH[axis]) && surface.side(Axis::BOTH[axis]) == Some(lines.len() as u64);
        let gaps = (1..lines.len()).filter(|&line| !lines[line - 1] && !lines[line]);
        let shifts = gaps.flat_map(|line| [line as i64, line as i64 - lines.len() as i64]);
        shifts.min_by_key(|shift| shift.abs()).filter(|_| crosses_the_join).unwrap_or(0)
    });
    Ok(((dx, dy) != (0, 0)).then(|| live.moved(dx, dy)))
}

/// The copies of the grid around a position.
struct Copies {
    middle: (i64, i64),
    pieces: Vec<Piece>,
}

impl Copies {
    fn around(surface: Surface, middle: (i64, i64)) -> Self {
        let grid = surface.area;
        let here = Rect::new(middle.0, middle.1, 1, 1);
        let across = if surface.goes_on(Axis::X) { here.grown(grid.width, 0) } else { grid };
        let down = if surface.goes_on(Axis::Y) { here.grown(0, grid.height) } else { grid };
        let window = Rect::new(across.x, down.y, across.width, down.height);
        Self { middle, pieces: surface.pieces(window).collect() }
    }

    /// Where a cell of the grid is shown.
    fn nearest(&self, (x, y): (i64, i64)) -> Rect {
        let cell = Rect::new(x, y, 1, 1);
        let images = self.pieces.iter().filter_map(|piece| Some(piece.inverse().within(cell)?.source));
        let distance = |image: &Rect| {
            u128::from(image.x.abs_diff(self.middle.0)) + u128::from(image.y.abs_diff(self.middle.1))
        };
        images.min_by_key(distance).unwrap_or(cell)
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::cells::pattern::Pattern;

    #[test]
    fn a_ship_keeps_its_small_box_and_its_course_across_every_join() {
        for suffix in ["T40,30", "T0,30", "T40+7,30", "K40*,30", "K40,30*", "C40,30"] {
            let glider = World::builder().pattern(Pattern::named("glider").unwrap());
            let mut world = glider.grid(suffix).unwrap().build().unwrap();
            let mut seen = world.bounding_box().unwrap().unwrap();
            for _ in 0..50 {
                world.advance(4).unwrap();
                let extent = world.cells().extent().unwrap();
                let next = live_box_near(&world, extent, (seen.x, seen.y)).unwrap();
                seen = seen.moved(1, 1);
                assert_eq!(next, Some(seen), "{suffix}");
            }
        }
    }
}
