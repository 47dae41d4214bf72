//! The commands on a selection.

use super::clip::Clip;
use super::current::CurrentWorld;
use super::edit::{Carried, Edit};
use super::region::{self, Blend, Cell};
use super::state::{alone, least_step};
use crate::analysis::{live_box_near, rewound, same_state};
use crate::cells::CellSource;
use crate::cells::grid::Run;
use crate::cells::pattern::{Document, Notes};
use crate::error::{Error, Result};
use crate::format::{self, Format};
use crate::jobs::Interruptible;
use crate::jobs::Observer;
use crate::rule::RuleSpec;
use crate::space::{Axis, Rect, Surface};
use crate::units::with_commas;
use crate::world::World;
use std::sync::Arc;

/// More than this go to the clipboard as macrocell if they are a tree, and otherwise not at all.
const MOST_CELLS_LISTED: u128 = 20_000_000;

pub(super) fn cut(current: &mut CurrentWorld, area: Rect) -> Result<Clip> {
    let extent = current.extent()?;
    Clip::cut(current.world().cells(), extent, current.world().surface(), area)
}

/// The box of the live cells in a selection, and those cells.
pub(super) fn live_part(current: &mut CurrentWorld, area: Rect) -> Result<Clip> {
    let nothing = || Error::input("the selection has no live cells");
    let occupied = occupied_part(current, area)?.ok_or_else(nothing)?;
    Clip::of_live(&cut(current, occupied)?)?.ok_or_else(nothing)
}

/// The selection as text, and its population. If it is all of a grid and has `notes`, it names that grid.
pub(super) fn copy(
    current: &mut CurrentWorld,
    area: Rect,
    notes: Option<&Notes>,
    observer: &mut dyn Observer,
) -> Result<(String, u128)> {
    let live = live_part(current, area)?;
    let surface = Some(current.world().surface()).filter(|surface| surface.area == area && notes.is_some());
    // A pattern starts at the origin, from which only half of the plane's width lies to the right.
    let area = if Surface::UNBOUNDED.area.encloses(Rect { x: 0, y: 0, ..area }) { area } else { live.area() };
    let corner = (live.area().x - area.x, live.area().y - area.y);
    let clip = live.moved_to(corner)?;
    let population = clip.population()?;
    if population > MOST_CELLS_LISTED && !clip.is_tree() {
        let most = with_commas(MOST_CELLS_LISTED);
        return Err(Error::input(format_args!(
            "the clipboard takes {most} crowded cells at most: save a file"
        )));
    }
    let cells = &Interruptible::reporting(clip.drawable(), observer, Some(clip.area()));
    let rule = RuleSpec { rule: current.world().rule(), surface };
    let mut text = Vec::new();
    let none = Notes::default();
    let document = Document { cells, rule: &rule, generation: 0, notes: notes.unwrap_or(&none) };
    if population > MOST_CELLS_LISTED {
        format::write(document, Format::Macrocell, &mut text)?;
    } else {
        format::write_clipping(document, Rect { x: 0, y: 0, ..area }, &mut text)?;
    }
    Ok((String::from_utf8_lossy(&text).into_owned(), population))
}

/// Whether `area` holds every live cell, and they lie too far apart to be packed.
pub(super) fn is_all_of_a_vast_world(current: &mut CurrentWorld, area: Rect) -> Result<bool> {
    let live = current.extent()?.bounding_box;
    Ok(live.is_some_and(|live| area.encloses(live) && !region::is_packable(live)))
}

pub(super) fn erase(current: &mut CurrentWorld, area: Rect) -> Result<Edit> {
    let occupied = occupied_part(current, area)?;
    Edit::make(current, |edit, current| occupied.map_or(Ok(()), |area| edit.clear(current, area)))
}

pub(super) fn paste(current: &mut CurrentWorld, cells: &Clip, corner: Cell, blend: Blend) -> Result<Edit> {
    Edit::make(current, |edit, current| edit.stamp(current, cells, corner, blend))
}

/// The selected cells, and what taking them away would leave.
pub(super) fn lift(current: &mut CurrentWorld, area: Rect, carried: Option<&Carried>) -> Result<Carried> {
    match carried {
        Some(carried) => Ok(carried.clone()),
        None => Ok(Carried { cells: cut(current, area)?, beneath: Clip::empty(area)? }),
    }
}

/// Takes lifted cells away, and lays them down as `moved`.
pub(super) fn carry(current: &mut CurrentWorld, lifted: &Carried, moved: Clip) -> Result<Edit> {
    let [from, to] = [lifted.cells.area(), moved.area()];
    if from == to && moved.is_same_as(&lifted.cells)? {
        return Ok(Edit::begin(current));
    }
    Edit::make(current, |edit, current| {
        edit.selections = Some([from, to]);
        edit.lay(current, &lifted.beneath, Blend::Copy)?;
        let beneath = cut(current, to)?;
        let beneath = if beneath.population()? > 0 { beneath } else { Clip::empty(to)? };
        edit.lay(current, &moved, Blend::Or)?;
        edit.carried = Some(Box::new(Carried { cells: moved, beneath }));
        Ok(())
    })
}

/// Steps the selected cells as if there were no others. The selection grows rather than lose any that are born.
pub(super) fn advance_inside(
    current: &mut CurrentWorld,
    area: Rect,
    observer: &mut dyn Observer,
) -> Result<Edit> {
    let selected = only(current, area)?;
    let mut apart = CurrentWorld::apart(selected.fork()?);
    apart.step_by(least_step(&current.world().rule()), observer)?;
    if same_state(&selected, apart.world())? {
        return Ok(Edit::begin(current));
    }
    let surface = current.world().surface();
    let distance = u64::from(current.world().rule().range()) * least_step(&current.world().rule());
    let margin = |axis| if area.side(axis) + 2 * distance <= surface.area.side(axis) { distance } else { 0 };
    let reach = area.grown(margin(Axis::X), margin(Axis::Y)).intersection(surface.reach()).unwrap_or(area);
    let grown = cut(&mut apart, reach)?.extent()?.bounding_box.map_or(area, |live| live.union(area));
    let stepped = Clip::of_live(apart.world().cells())?.map_or_else(|| Clip::empty(area), Ok)?;
    Edit::make(current, |edit, current| {
        edit.selections = Some([area, grown]);
        edit.clear(current, area)?;
        edit.lay(current, &stepped, Blend::Or)
    })
}

/// Takes the selected ships, or else all of them, a step back. The selection follows them.
pub(super) fn rewind(
    current: &mut CurrentWorld,
    selection: Option<Rect>,
    observer: &mut dyn Observer,
) -> Result<Edit> {
    let extent = current.extent()?;
    let nothing = || Error::input("there are no ships to rewind");
    let area = selection.or(live_box_near(current.world(), extent, (0, 0))?).ok_or_else(nothing)?;
    let ships = live_part(current, area)?;
    let occupied = ships.area();
    let apart = alone(Arc::new(ships), current.world())?;
    let earlier = rewound(&apart, least_step(&apart.rule()), &mut |_| !observer.is_cancelled())?;
    let earlier = Clip::of_live(&earlier)?.ok_or_else(nothing)?;
    region::check_move(current.world().surface(), occupied, earlier.area())?;
    Edit::make(current, |edit, current| {
        edit.selections = selection.map(|area| [area, earlier.area()]);
        edit.clear(current, occupied)?;
        refuse_neighbours(current, &earlier)?;
        edit.lay(current, &earlier, Blend::Or)
    })
}

/// Fails if any of some cells would have a neighbour in common with a live one of the world.
fn refuse_neighbours(current: &mut CurrentWorld, cells: &Clip) -> Result<()> {
    let rule = current.world().rule();
    let reach = 2 * u64::from(rule.range());
    let around = cells.area().grown(reach, reach).intersection(current.world().surface().reach());
    let Some(occupied) = around.map(|area| occupied_part(current, area)).transpose()?.flatten() else {
        return Ok(());
    };
    cut(current, occupied)?.for_each_run_by_state(&mut |Run { x, y, length }, state| {
        let is_a_trail = rule.has_marks() && state % 2 == 0;
        match is_a_trail || cells.read(Rect::new(x, y, length, 1).grown(reach, reach))?.population()? == 0 {
            true => Ok(()),
            false => Err(Error::input(format_args!(
                "the ships would be too near the cells at ({x}, {y}), which are not selected"
            ))),
        }
    })
}

/// The world at its present generation, with all but the selected cells stepped as if those were not there.
pub(super) fn advance_outside(
    current: &mut CurrentWorld,
    area: Rect,
    observer: &mut dyn Observer,
) -> Result<World> {
    let kept = cut(current, area)?;
    let mut apart = CurrentWorld::apart(current.world().fork()?);
    erase(&mut apart, area)?;
    apart.step_by(least_step(&current.world().rule()), observer)?;
    paste(&mut apart, &kept, (area.x, area.y), Blend::Or)?;
    current.world().holding(apart.world().cells(), current.world().generation())
}

/// The world with no cells but the selected ones.
pub(super) fn only(current: &mut CurrentWorld, area: Rect) -> Result<World> {
    let kept = cut(current, area)?;
    let mut apart = CurrentWorld::apart(current.world().emptied()?);
    paste(&mut apart, &kept, (area.x, area.y), Blend::Or)?;
    Ok(apart.into_world())
}

/// `area`, less any margin that is known to be empty. A sparse world can be selected by the billion.
pub(super) fn occupied_part(current: &mut CurrentWorld, area: Rect) -> Result<Option<Rect>> {
    let crosses_a_join = current.world().surface().pieces(area).any(|piece| piece.shown != piece.source);
    if crosses_a_join {
        return Ok(Some(area));
    }
    Ok(current.extent()?.bounding_box.and_then(|live| live.intersection(area)))
}
