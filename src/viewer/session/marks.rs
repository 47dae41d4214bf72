//! The marks and trails of a `History` or `Super` rule.

use super::clip::Clip;
use super::current::CurrentWorld;
use super::edit::Edit;
use super::region::Blend;
use super::selection;
use crate::cells::grid::Grid;
use crate::cells::{CellSource, Extent};
use crate::error::{Error, Result};
use crate::render::colouring::TRAILS;
use crate::space::Rect;

const ALIVE: u8 = 1;
const MARKED: u8 = 3;

/// Marks the live cells, or takes their marks off if they have them already.
pub(super) fn mark(current: &mut CurrentWorld, area: Rect) -> Result<Edit> {
    let cells = selection::live_part(current, area)?.packed()?.into_owned();
    let has = |wanted| cells.runs_with_states().any(|(_, state)| state == wanted);
    let (from, to) = match (has(ALIVE), has(MARKED)) {
        (true, _) => (ALIVE, MARKED),
        (false, true) => (MARKED, ALIVE),
        (false, false) => return Err(Error::input("the selection has no live cells to mark")),
    };
    replace_states(current, &cells, &[from], to)
}

/// In `area`, or with none everywhere.
pub(super) fn clear_trails(current: &mut CurrentWorld, area: Option<Rect>) -> Result<Edit> {
    let occupied = match area {
        Some(area) => selection::occupied_part(current, area)?,
        None => current.extent()?.bounding_box,
    };
    let Some(area) = occupied else { return Ok(Edit::begin(current)) };
    let cells = selection::cut(current, area)?.packed()?.into_owned();
    replace_states(current, &cells, &TRAILS, 0)
}

fn replace_states(current: &mut CurrentWorld, cells: &Grid, from: &[u8], to: u8) -> Result<Edit> {
    let mut changed = cells.clone();
    changed.make_room_for(u16::from(to) + 1)?;
    for (run, _) in cells.runs_with_states().filter(|(_, state)| from.contains(state)) {
        (run.x..).take(run.length as usize).for_each(|x| changed.put_state(x, run.y, to));
    }
    let Rect { x, y, .. } = cells.area();
    selection::paste(current, &Clip::Packed(changed), (x, y), Blend::Copy)
}

/// The cells in odd states, unless going through them would take more than about `effort` steps.
pub(super) fn count_live(cells: &dyn CellSource, extent: Extent, effort: u128) -> Result<Option<u128>> {
    let words = if cells.is_tree() { 0 } else { extent.bounding_box.map_or(0, |live| live.cells() / 64) };
    if extent.population.max(words) > effort {
        return Ok(None);
    }
    let mut live = 0;
    cells.for_each_run_by_state(&mut |run, state| {
        live += u128::from(run.length * u64::from(state % 2));
        Ok(())
    })?;
    Ok(Some(live))
}
