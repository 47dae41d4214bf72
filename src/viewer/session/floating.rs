//! Cells that have been picked up, to be turned and stepped before they are put down.
//!
//! However it was handled, a paste is its pattern as the world's rule has it, then turned, and then stepped.

use super::clip::Clip;
use super::files::Files;
use super::recast::{keeps_every_state, recast};
use super::region::{self, Blend, Cell, Turn};
use super::state::{alone, least_step, run_on};
use crate::analysis::rewound;
use crate::cells::CellSource;
use crate::cells::pattern::{Anchor, Notes, Pattern};
use crate::error::{Error, Result};
use crate::jobs::Observer;
use crate::rule::Rule;
use crate::space::{Rect, Surface};
use crate::world::World;
use std::path::PathBuf;
use std::sync::Arc;

/// What there is to pick up.
#[derive(Clone, Debug)]
#[cfg_attr(target_family = "wasm", derive(serde::Deserialize, serde::Serialize))]
pub(crate) enum Source {
    Text(Arc<str>),
    /// A built-in pattern.
    Named(String),
    File(PathBuf),
}

impl Source {
    fn pattern(&self, world: &World, observer: &mut dyn Observer) -> Result<Pattern> {
        match self {
            Self::Text(text) => crate::catalog::pasted(text, &world.rule()),
            Self::Named(name) => Pattern::named(name),
            Self::File(path) => Files::default().read(path, &world.rule(), observer),
        }
    }
}

#[derive(Clone, Copy, Debug)]
#[cfg_attr(target_family = "wasm", derive(serde::Deserialize, serde::Serialize))]
pub(crate) enum Handling {
    Turn(Turn),
    NextPhase,
    PreviousPhase,
    /// The world has another rule now.
    Recast,
}

#[derive(Clone, Debug)]
#[cfg_attr(target_family = "wasm", derive(serde::Deserialize, serde::Serialize))]
pub(crate) struct FloatingCells {
    /// It starts at the corner of a block of its picture.
    pub cells: Arc<Clip>,
    /// At phase 0.
    pub population: u128,
    /// Those of a text or a file, which an empty world takes on.
    pub notes: Option<Arc<Notes>>,
    /// The rule that it was made for, unless the world's does as well.
    pub foreign_rule: Option<Rule>,
    /// The generations that it has been stepped, or below 0 rewound.
    pub phase: i64,
    /// How far stepping has moved its top-left corner from the point that it is held by.
    drift: Cell,
    /// The cells at phase 0, and how they were made.
    start: Arc<Clip>,
    /// There is none for cells that were lifted from the world.
    source: Option<Source>,
    turns: Vec<Turn>,
}

/// Cells, and how they would be put down.
#[derive(Clone, Debug)]
#[cfg_attr(target_family = "wasm", derive(serde::Deserialize, serde::Serialize))]
pub(crate) struct Placement {
    pub cells: Arc<Clip>,
    pub area: Rect,
    pub blend: Blend,
    /// The selection that they are being dragged from.
    pub vacated: Option<Rect>,
}

impl FloatingCells {
    /// Adds to `warnings` what the user should know.
    pub(super) fn pick_up(
        source: Source,
        world: &World,
        warnings: &mut Vec<String>,
        observer: &mut dyn Observer,
    ) -> Result<Self> {
        let pattern = source.pattern(world, observer)?;
        warnings.extend_from_slice(&pattern.warnings);
        let has_notes = !matches!(source, Source::Named(_)) && pattern.notes != Notes::default();
        let notes = has_notes.then(|| Arc::new(pattern.notes.clone()));
        Ok(Self { source: Some(source), notes, ..Self::cast(&pattern, Vec::new(), world, warnings)? })
    }

    /// Cells of the world itself, which will only be shown.
    pub(super) fn lifted(cells: Clip) -> Result<Self> {
        let cells = at_block_origin(cells)?;
        Self::starting_as(cells, Vec::new(), None)
    }

    fn starting_as(cells: Arc<Clip>, turns: Vec<Turn>, foreign_rule: Option<Rule>) -> Result<Self> {
        Ok(Self {
            population: cells.population()?,
            notes: None,
            start: cells.clone(),
            cells,
            foreign_rule,
            phase: 0,
            drift: (0, 0),
            source: None,
            turns,
        })
    }

    fn cast(pattern: &Pattern, turns: Vec<Turn>, world: &World, warnings: &mut Vec<String>) -> Result<Self> {
        let ours = world.rule();
        let theirs = pattern.rule();
        let area = box_of(pattern, world.surface())?;
        let cells = match Clip::cut(&*pattern.cells, pattern.cells.extent()?, Surface::UNBOUNDED, area)? {
            Clip::Packed(cells) => {
                let (cells, loss) = recast(cells, &theirs, &ours)?;
                warnings.extend(loss);
                Clip::Packed(cells)
            }
            sparse @ Clip::Sparse(..) => sparse,
        };
        let turned = turns.iter().try_fold(cells, |cells, &turn| cells.turned(turn))?;
        let is_foreign = theirs.without_marks() != ours.without_marks() || !keeps_every_state(&theirs, &ours);
        Self::starting_as(at_block_origin(turned)?, turns, is_foreign.then_some(theirs))
    }

    /// Where it lies when it is held at this cell.
    pub fn area_at(&self, (x, y): Cell) -> Rect {
        Rect { x, y, ..self.cells.area() }.moved(self.drift.0, self.drift.1)
    }

    pub(super) fn handled(
        &self,
        handling: Handling,
        world: &World,
        warnings: &mut Vec<String>,
        observer: &mut dyn Observer,
    ) -> Result<Self> {
        let step = least_step(&world.rule()) as i64;
        let (held, phase) = match handling {
            Handling::Turn(turn) => {
                let start = at_block_origin(Clip::clone(&self.start).turned(turn)?)?;
                (Self { start, turns: [&self.turns[..], &[turn]].concat(), ..self.clone() }, self.phase)
            }
            Handling::NextPhase => (self.clone(), self.phase + step),
            Handling::PreviousPhase => (self.clone(), self.phase - step),
            Handling::Recast => {
                let Some(source) = &self.source else { return Ok(self.clone()) };
                let cast =
                    Self::cast(&source.pattern(world, observer)?, self.turns.clone(), world, warnings)?;
                let held = Self { source: self.source.clone(), notes: self.notes.clone(), ..cast };
                let stepped = held.clone().at_phase(self.phase - self.phase % step, world, observer);
                // Under its new rule it may not last so long.
                return Ok(stepped.unwrap_or(held));
            }
        };
        held.at_phase(phase, world, observer)
    }

    fn at_phase(self, phase: i64, world: &World, observer: &mut dyn Observer) -> Result<Self> {
        if phase == 0 {
            return Ok(Self { cells: self.start.clone(), phase, drift: (0, 0), ..self });
        }
        let mut apart = alone(self.start.clone(), world)?;
        let cells = if phase < 0 {
            Clip::of_live(&rewound(&apart, phase.unsigned_abs(), &mut |_| !observer.is_cancelled())?)?
        } else {
            run_on(&mut apart, phase.unsigned_abs(), observer)?;
            Clip::of_live(apart.cells())?
        };
        let cells = cells.ok_or_else(|| Error::input("the paste would die out"))?;
        let drift = (cells.area().x - self.start.area().x, cells.area().y - self.start.area().y);
        Ok(Self { cells: at_block_origin(cells)?, phase, drift, ..self })
    }
}

fn at_block_origin(cells: Clip) -> Result<Arc<Clip>> {
    let corner = cells.drawable().block_origin();
    cells.moved_to(corner).map(Arc::new)
}

/// As in Golly, the box that a header declares, blank margins too. If that does not fit, the live cells' may.
fn box_of(pattern: &Pattern, surface: Surface) -> Result<Rect> {
    let live = pattern.bounding_box()?.ok_or_else(|| Error::input("it has no live cells"))?;
    let fits = |area: Rect| region::check(surface, Rect::centred(area.width, area.height));
    if let Anchor::Header { width, height } = pattern.anchor
        && let declared = Rect::new(0, 0, width, height)
        && fits(declared).is_ok()
        && declared.encloses(live)
    {
        return Ok(declared);
    }
    fits(live).map(|()| live)
}
