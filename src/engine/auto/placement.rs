//! Where the cells are, and the one routine that puts them somewhere else.

use super::costs;
use super::margins::Margins;
use super::policy::{Choice, Form, Policy, is_better_on_its_side};
use super::race::{self, FasterCard};
use crate::engine::gpu::GpuEngine;
use crate::engine::{Edit, Engine, EngineOptions, cards};
use crate::error::{Error, ErrorKind, Result};
use crate::memory::MemoryLimit;
use crate::rule::Rule;
use crate::space::{Joins, Rect, Size, Surface};
use std::cell::OnceCell;
use torus_life_cpu::cpu::{self, CpuEngine, SparseEngine};
use torus_life_cpu::hashlife::{self, HashLife};
use torus_life_cpu::reference::Reference;
use torus_life_cpu::transposed::Transposed;

/// What stays the same wherever the cells go.
#[derive(Clone)]
pub(super) struct Spec {
    pub options: EngineOptions,
    pub surface: Surface,
    pub rule: Rule,
}

pub(super) enum Running {
    Sparse(Box<SparseEngine>),
    Gpu(Box<GpuEngine>),
    HashLife(Box<dyn HashLife>),
    /// An engine that has nothing of its own to measure.
    Other(Form, Box<dyn Engine>),
}

impl Running {
    pub fn form(&self) -> Form {
        match self {
            Self::Sparse(_) => Form::Sparse,
            Self::Gpu(_) => Form::Gpu,
            Self::HashLife(_) => Form::HashLife,
            Self::Other(form, _) => *form,
        }
    }

    pub fn engine(&self) -> &dyn Engine {
        match self {
            Self::Sparse(engine) => &**engine,
            Self::Gpu(engine) => &**engine,
            Self::HashLife(engine) => &**engine,
            Self::Other(_, engine) => &**engine,
        }
    }

    pub fn engine_mut(&mut self) -> &mut dyn Engine {
        match self {
            Self::Sparse(engine) => &mut **engine,
            Self::Gpu(engine) => &mut **engine,
            Self::HashLife(engine) => &mut **engine,
            Self::Other(_, engine) => &mut **engine,
        }
    }

    pub fn into_engine(self) -> Box<dyn Engine> {
        match self {
            Self::Sparse(engine) => engine,
            Self::Gpu(engine) => engine,
            Self::HashLife(engine) => engine,
            Self::Other(_, engine) => engine,
        }
    }

    /// As `Engine::fork`.
    pub fn fork(&self) -> Result<Self> {
        Ok(match self {
            Self::Sparse(engine) => Self::Sparse(Box::new(engine.copy()?)),
            Self::Gpu(engine) => Self::Gpu(Box::new(engine.copy()?)),
            Self::HashLife(engine) => Self::HashLife(engine.copy()),
            Self::Other(form, engine) => Self::Other(*form, engine.fork()?),
        })
    }
}

/// The part of the world that an engine holds, which is all of it unless that is a grid on an endless surface.
#[derive(Clone)]
pub(super) struct Site {
    pub grid: Surface,
    /// The generation up to which no cell can reach an edge that the world does not have.
    pub safe_until: u64,
    pub allows_sparse: bool,
    /// The result of the race for a grid of this size, once it has been run.
    pub faster_card: OnceCell<Option<FasterCard>>,
}

impl Site {
    /// The card that is faster than the CPU here, if there is one.
    pub fn faster_card(&self, options: &EngineOptions) -> Option<&FasterCard> {
        self.faster_card.get_or_init(|| race::faster_card(options, self.grid.area.cells())).as_ref()
    }
}

/// Which site a move is to.
pub(super) enum Destination<'a> {
    Same(&'a Site),
    /// A new one, with room for this box.
    Around(Option<Rect>),
}

/// A copy of some cells, or with none an empty engine. Making it changes nothing.
pub(super) struct Move<'a> {
    pub spec: &'a Spec,
    pub policy: &'a Policy,
    pub from: Option<&'a dyn Engine>,
    pub generation: u64,
}

impl Move<'_> {
    pub fn to(&self, choice: Choice, destination: Destination) -> Result<(Running, Site)> {
        let surface = self.spec.surface;
        let site = match destination {
            _ if choice == Choice::Only(Form::HashLife) => self.new_site(surface, false),
            Destination::Same(site) => site.clone(),
            Destination::Around(_) if surface.size().is_some() => self.new_site(surface, true),
            Destination::Around(live) => return self.to_a_grid_around(choice, live),
        };
        Ok((self.to_first_with_room(choice, &site)?, site))
    }

    fn new_site(&self, grid: Surface, is_a_grid: bool) -> Site {
        // A grid that could not be held once it got busy is refused now, and not in the middle of a run.
        let allows_sparse = is_a_grid
            && self.policy.choices.sparse
            && cpu::admit_grid(self.spec.options.memory, grid).is_ok();
        let safe_until = if grid == self.spec.surface { u64::MAX } else { self.generation };
        Site { grid, safe_until, allows_sparse, faster_card: OnceCell::new() }
    }

    /// With margins as wide as there is memory for.
    fn to_a_grid_around(&self, choice: Choice, live: Option<Rect>) -> Result<(Running, Site)> {
        let Spec { options, surface, rule } = self.spec;
        let live = live.unwrap_or(Rect::new(0, 0, 1, 1));
        let range = u64::from(rule.range());
        let last_grid = self.from.filter(|from| !from.cells().is_tree());
        // An empty grid is sparse too, and says nothing about the cells to come.
        let is_sparse = match last_grid {
            Some(from) if from.runner().is_sparse => from.cells().population()? > 0,
            _ => false,
        };
        let to = |area: Rect| {
            Size::new(area.width, area.height).map_err(Error::memory)?;
            // No cell comes near enough to a new seam to cross it, and a torus is the faster to step.
            let joins = if *surface == Surface::UNBOUNDED { Joins::Straight } else { surface.joins };
            let site = self.new_site(Surface { area, joins }, true);
            let held = u128::from(last_grid.map_or(0, |from| from.memory().held));
            let admit = |bytes: u128| options.memory.admit_on_device("moving to a larger grid", held + bytes);
            // Cells that start sparse must have room to become dense.
            admit(cpu::grid_bytes(site.grid) * rule.kind_of_states().digits() as u128)?;
            let running = self.to_first_with_room(choice, &site)?;
            admit(running.engine().memory().held.into())?;
            Ok::<_, Error>((running, site))
        };
        let mut margins = Margins::around(live, options.kind, range).widened_if(is_sparse);
        loop {
            match (to(margins.padded(live, *surface)), margins.halved(range)) {
                (Err(error), Some(narrower)) if error.kind() == ErrorKind::Memory => margins = narrower,
                (Err(error), None) if error.kind() == ErrorKind::Memory => {
                    let (Rect { width, height, .. }, now) = (live, self.generation);
                    return Err(error
                        .at(format_args!("at generation {now} the pattern spans {width}x{height} cells")));
                }
                (moved, _) => return moved,
            }
        }
    }

    fn to_first_with_room(&self, choice: Choice, site: &Site) -> Result<Running> {
        let sparse_population = match self.from {
            _ if choice != Choice::Grid || !site.allows_sparse => None,
            Some(from) => Some(from.cells().population()?),
            None => Some(0),
        };
        let mut failure = Error::memory("the card has no room for the cells");
        for form in self.policy.forms(choice, site.grid.area, sparse_population, self.generation) {
            let is_optional = form == Form::Gpu && self.policy.choices.dense.is_none();
            match self.start(form, site).and_then(|running| self.load(running)) {
                Ok(running) => return Ok(running),
                // Nobody asked for the card, so whatever is wrong with it, the CPU will do.
                Err(_) if is_optional => {}
                Err(error) if error.kind() == ErrorKind::Memory => failure = error,
                Err(error) => return Err(error),
            }
        }
        Err(failure)
    }

    /// A tube's grid may have grown tall and thin. A world that was so from the start has been turned already.
    fn start(&self, form: Form, site: &Site) -> Result<Running> {
        let Spec { options, rule, .. } = self.spec;
        if !matches!(form, Form::Cpu | Form::Gpu) || !is_better_on_its_side(options, site.grid, rule) {
            return self.start_on(form, site, site.grid, rule);
        }
        let turned = self.start_on(form, site, site.grid.transposed(), &rule.transposed())?.into_engine();
        Ok(Running::Other(form, Box::new(Transposed::new(turned, site.grid.area, options.instruction_set()))))
    }

    fn start_on(&self, form: Form, site: &Site, grid: Surface, rule: &Rule) -> Result<Running> {
        let (options, now) = (&self.spec.options, self.generation);
        Ok(match form {
            Form::Sparse => {
                let budget = costs::sparse_budget(options.memory, grid);
                if let Some(dense) =
                    self.from.filter(|from| !from.runner().is_sparse && !from.cells().is_tree())
                {
                    let both = u128::from(dense.memory().held) + u128::from(budget);
                    options.memory.admit_on_device("a second copy of the cells", both)?;
                }
                let limit = MemoryLimit(Some(budget));
                Running::Sparse(Box::new(SparseEngine::new(
                    grid,
                    rule,
                    now,
                    options.instruction_set(),
                    limit,
                )?))
            }
            Form::Cpu => {
                Running::Other(form, Box::new(CpuEngine::new(grid, rule, now, options.cpu_settings())?))
            }
            Form::Reference => {
                Running::Other(form, Box::new(Reference::new(grid, rule, now, options.memory)?))
            }
            Form::HashLife => {
                Running::HashLife(hashlife::start(rule, now, options.instruction_set(), options.memory)?)
            }
            Form::Gpu => {
                let gpu = match self.policy.choices.dense {
                    Some(_) => cards::open(options)?,
                    None => site
                        .faster_card(options)
                        .ok_or_else(|| Error::machine("no card is faster"))?
                        .gpu
                        .clone(),
                };
                let horizon = self.policy.left_on_this_grid(now).map(|left| now + left);
                Running::Gpu(Box::new(GpuEngine::new(gpu, grid, rule, now, options.gpu_settings(horizon))?))
            }
        })
    }

    fn load(&self, mut running: Running) -> Result<Running> {
        let Some(cells) = self.from.map(Engine::cells) else { return Ok(running) };
        // Loading would build a second tree of a crowded grid first.
        let crowded = match running.form() {
            Form::HashLife => Some(cells.extent()?).filter(|extent| !extent.is_thin()),
            _ => None,
        };
        let engine = running.engine_mut();
        match crowded {
            Some(extent) => {
                let mut bands = extent.bounding_box.into_iter().flat_map(Rect::bands);
                bands.try_for_each(|band| engine.edit(Edit::Write(&cells.read(band)?)))?;
            }
            None => engine.edit(Edit::Load(cells))?,
        }
        Ok(running)
    }
}
