//! A pattern on the unbounded plane that is being followed, on an engine or as a list of cells.
//!
//! With more than two states, an engine that goes a generation at a time takes time by the box, and any engine
//! counts marks as cells. A list does neither.

use super::objects::{Shape, ShapeStepper};
use super::snapshots::advance_to;
use crate::cells::{CellSource, Extent};
use crate::engine::{EngineKind, EngineOptions, Watch, options_for_counting};
use crate::error::{Error, Result};
use crate::space::Rect;
use crate::world::World;

/// A pattern can change much in so many generations, so its form is chosen again.
const REVIEW: u64 = 256;
/// A cell in a list takes as long as about this many in an engine's box.
const COST_OF_A_LISTED_CELL: u128 = 1024;

/// What an engine is mostly going to be asked for.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Pace {
    EveryGeneration,
    Leaps,
}

enum Form {
    OnAnEngine(Box<World>),
    Listed { shape: Shape, generation: u64 },
}

pub(super) struct Evolution<'a> {
    pub stepper: &'a ShapeStepper,
    /// The user's.
    options: &'a EngineOptions,
    pace: Pace,
    form: Form,
}

impl<'a> Evolution<'a> {
    pub fn new(
        stepper: &'a ShapeStepper,
        options: &'a EngineOptions,
        cells: &dyn CellSource,
        generation: u64,
        pace: Pace,
    ) -> Result<Self> {
        let empty =
            Self { stepper, options, pace, form: Form::Listed { shape: Shape::default(), generation } };
        let form = match empty.engine_for(cells.extent()?) {
            Some(options) => {
                Form::OnAnEngine(Box::new(World::on_the_plane(cells, &stepper.rule, generation, options)?))
            }
            None => Form::Listed { shape: stepper.shape_of(cells, generation)?, generation },
        };
        Ok(Self { form, ..empty })
    }

    /// Other cells, in this generation.
    pub fn with(&self, cells: &dyn CellSource, pace: Pace) -> Result<Self> {
        Self::new(self.stepper, self.options, cells, self.generation(), pace)
    }

    /// A copy.
    pub fn at_pace(&self, pace: Pace) -> Result<Self> {
        if pace == self.pace { self.fork() } else { self.with(self.cells(), pace) }
    }

    pub fn fork(&self) -> Result<Self> {
        let form = match &self.form {
            Form::OnAnEngine(world) => Form::OnAnEngine(Box::new(world.fork()?)),
            Form::Listed { shape, generation } => {
                Form::Listed { shape: shape.clone(), generation: *generation }
            }
        };
        Ok(Self { form, ..*self })
    }

    /// `None` if they are better listed.
    fn engine_for(&self, cells: Extent) -> Option<EngineOptions> {
        let rule = &self.stepper.rule;
        let box_cells = cells.bounding_box.map_or(0, |live| live.grown(32, 32).cells());
        let may_be_listed = matches!(self.options.kind, EngineKind::Auto | EngineKind::Cpu)
            && !rule.is_binary_3x3()
            && rule.larger_than_life().is_none()
            && (self.pace == Pace::EveryGeneration || self.options.kind == EngineKind::Cpu);
        if rule.has_marks() || may_be_listed && cells.population * COST_OF_A_LISTED_CELL < box_cells {
            return None;
        }
        let counting =
            options_for_counting(self.options, cells).filter(|_| self.pace == Pace::EveryGeneration);
        Some(counting.unwrap_or_else(|| self.options.clone()))
    }

    fn review(&mut self) -> Result<()> {
        let wanted = self.engine_for(self.cells().extent()?).map(|options| options.kind);
        let held = if let Form::OnAnEngine(world) = &self.form { Some(world.options().kind) } else { None };
        if wanted != held {
            *self = self.with(self.cells(), self.pace)?;
        }
        Ok(())
    }

    pub fn generation(&self) -> u64 {
        match &self.form {
            Form::OnAnEngine(world) => world.generation(),
            Form::Listed { generation, .. } => *generation,
        }
    }

    pub fn engine(&self) -> EngineKind {
        if let Form::OnAnEngine(world) = &self.form { world.engine() } else { EngineKind::Cpu }
    }

    /// The bytes that its engine holds.
    pub fn memory(&self) -> u64 {
        if let Form::OnAnEngine(world) = &self.form { world.memory().held } else { 0 }
    }

    /// With any boundary.
    pub fn cells(&self) -> &dyn CellSource {
        match &self.form {
            Form::OnAnEngine(world) => world.cells(),
            Form::Listed { shape, .. } => shape,
        }
    }

    pub fn shape(&self) -> Result<Shape> {
        match &self.form {
            Form::OnAnEngine(world) => Shape::of(world.cells()),
            Form::Listed { shape, .. } => Ok(shape.clone()),
        }
    }

    pub fn within(&self, area: Rect) -> Result<Shape> {
        Shape::of(&self.cells().read(area)?)
    }

    pub fn advance_to(&mut self, end: u64, watch: Watch) -> Result<()> {
        let leaps = self.stepper.rule.is_binary_3x3() || self.pace == Pace::Leaps;
        while let now = self.generation()
            && now < end
        {
            match &mut self.form {
                Form::OnAnEngine(world) if leaps => advance_to(world, end, watch)?,
                Form::OnAnEngine(world) => {
                    advance_to(world, end.min((now + 1).next_multiple_of(REVIEW)), watch)?
                }
                Form::Listed { .. } if !watch(now) => return Err(Error::cancelled()),
                Form::Listed { shape, generation } => {
                    *shape = self.stepper.next(shape, now)?;
                    *generation += 1;
                }
            }
            if self.generation() / REVIEW > now / REVIEW {
                self.review()?;
            }
        }
        Ok(())
    }

    /// Advances so many generations, and adds the population of each.
    pub fn sample(&mut self, count: u64, populations: &mut Vec<u128>, watch: Watch) -> Result<()> {
        let end = self.generation() + count;
        while let now = self.generation()
            && now < end
        {
            let Form::OnAnEngine(world) = &mut self.form else {
                self.advance_to(now + 1, watch)?;
                populations.push(self.cells().population()?);
                continue;
            };
            let stop = end.min((now + 1).next_multiple_of(REVIEW));
            world.sample(1, stop - now, populations, watch)?;
            if world.generation() < stop {
                return Err(Error::cancelled());
            }
            self.review()?;
        }
        Ok(())
    }
}
