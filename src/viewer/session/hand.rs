//! Cells that have been picked up, to be turned and stepped before they are put down.

use super::clip::Clip;
use super::recast::recast;
use super::region::{self, Cell, Turn};
use super::state::{alone, least_step, run_on};
use crate::cells::pattern::Pattern;
use crate::error::{Error, Result};
use crate::rule::Rule;
use crate::space::Rect;
use crate::world::World;
use std::sync::Arc;

/// What there is to pick up.
#[derive(Clone, Debug)]
pub(crate) enum Source {
    Text(Arc<str>),
    Pattern(Box<Pattern>),
}

#[derive(Clone, Copy, Debug)]
pub(crate) enum Handling {
    Turn(Turn),
    NextPhase,
    PreviousPhase,
}

#[derive(Clone, Debug)]
pub(crate) struct Held {
    /// It starts at the corner of a block of its picture.
    pub cells: Arc<Clip>,
    /// From the point that it is held by to its top-left corner.
    pub offset: Cell,
    /// The generations that it has been stepped since it was picked up or turned.
    pub phase: u64,
    /// The cells and the offset at phase 0.
    start: (Arc<Clip>, Cell),
    /// What it came from, if that was made for another rule.
    pub(super) foreign: Option<Pattern>,
}

impl Held {
    /// With it come warnings for the user.
    pub(super) fn pick_up(source: Source, world: &World) -> Result<(Self, Vec<String>)> {
        let ours = world.rule();
        let pattern = match source {
            Source::Text(text) => text.parse()?,
            Source::Pattern(pattern) => *pattern,
        };
        // Marks whose own rule cannot be run are still good under one that can.
        let pattern = pattern.clone().with_all_states().unwrap_or_else(|_| pattern.under(ours));
        let theirs = pattern.rule();
        let live = pattern.bounding_box()?.ok_or_else(no_cells)?;
        region::check(world.surface(), Rect::centred(live.width, live.height))?;
        let (cells, loss) = match Clip::of_live(&*pattern.cells)?.ok_or_else(no_cells)? {
            Clip::Packed(cells) => {
                recast(cells, theirs, ours).map(|(cells, loss)| (Clip::Packed(cells), loss))?
            }
            sparse @ Clip::Sparse(..) => (sparse, None),
        };
        let warnings = pattern.warnings.iter().cloned().chain(loss).collect();
        let foreign = (theirs.without_marks() != ours.without_marks()).then_some(pattern);
        Ok((Self { foreign, ..Self::of(cells, (0, 0))? }, warnings))
    }

    pub(super) fn of(cells: Clip, offset: Cell) -> Result<Self> {
        let corner = cells.drawable().block_origin();
        let cells = Arc::new(cells.moved_to(corner)?);
        Ok(Self { start: (cells.clone(), offset), cells, offset, phase: 0, foreign: None })
    }

    /// The rule that it was made for, unless that is the world's.
    pub fn foreign_rule(&self) -> Option<Rule> {
        self.foreign.as_ref().map(Pattern::rule)
    }

    /// Where it lies when it is held at this cell.
    pub fn area_at(&self, (x, y): Cell) -> Rect {
        Rect { x, y, ..self.cells.area() }.moved(self.offset.0, self.offset.1)
    }

    pub(super) fn handled(
        &self,
        handling: Handling,
        world: &World,
        progress: &dyn Fn(f32) -> bool,
    ) -> Result<Self> {
        let step = least_step(world.rule());
        let phase = match handling {
            Handling::Turn(turn) => {
                let turned = Self::of(Clip::clone(&self.cells).turned(turn)?, self.offset)?;
                return Ok(Self { foreign: self.foreign.clone(), ..turned });
            }
            Handling::NextPhase => self.phase + step,
            Handling::PreviousPhase => self
                .phase
                .checked_sub(step)
                .ok_or_else(|| Error::input("the paste has not been stepped yet"))?,
        };
        let (first, offset) = &self.start;
        let mut later = alone(first.clone(), world)?;
        run_on(&mut later, phase, progress)?;
        let cells = Clip::of_live(later.cells())?.ok_or_else(|| Error::input("the paste would die out"))?;
        let drift = (cells.area().x - first.area().x, cells.area().y - first.area().y);
        let stepped = Self::of(cells, (offset.0 + drift.0, offset.1 + drift.1))?;
        Ok(Self { phase, start: self.start.clone(), foreign: self.foreign.clone(), ..stepped })
    }
}

fn no_cells() -> Error {
    Error::input("it has no live cells")
}
