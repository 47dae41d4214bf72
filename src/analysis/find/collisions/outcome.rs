//! Runs a collision to its end: in the arena if it can, and otherwise on an engine.

use crate::analysis::census::{self, Settled, Settler};
use crate::analysis::evolution::{Evolution, Pace};
use crate::analysis::fate::{Fate, Finding};
use crate::analysis::limits::Limits;
use crate::analysis::objects::{Classifier, Shape, ShapeStepper, Trajectory};
use crate::engine::{EngineKind, EngineOptions, Watch};
use crate::error::Result;
use crate::rule::Rule;
use std::sync::Arc;
use torus_life_cpu::arena::PASS;

pub(super) struct Outcome {
    /// `None` if it does not settle.
    pub lifespan: Option<u64>,
    /// What it settles into, by the generations of its run.
    pub ash: Vec<Trajectory>,
    /// The apgcode of each object.
    pub objects: Vec<Arc<str>>,
}

/// The work of one thread. It remembers the objects that it has met.
pub(crate) struct Runner {
    pub(super) settler: Settler,
    classifier: Classifier,
    options: EngineOptions,
}

impl Runner {
    pub(super) fn new(rule: &Rule, options: &EngineOptions) -> Self {
        let kind = match options.kind {
            _ if options.needs_a_gpu() => EngineKind::Gpu,
            EngineKind::Auto => EngineKind::Cpu,
            kind => kind,
        };
        Self {
            settler: Settler::new(rule, options.instruction_set()),
            classifier: Classifier::new(rule),
            options: EngineOptions { kind, threads: Some(1), ..options.clone() },
        }
    }

    /// On the engine that was named, if one was.
    pub(super) fn run(&mut self, cells: &Shape, watch: Watch) -> Result<Outcome> {
        let is_quick = self.options.kind == EngineKind::Cpu && Settler::has_room_for(cells);
        match is_quick.then(|| self.run_in_the_arena(cells)).transpose()?.flatten() {
            Some(outcome) => Ok(outcome),
            None => self.run_on_an_engine(cells, watch),
        }
    }

    fn run_in_the_arena(&mut self, cells: &Shape) -> Result<Option<Outcome>> {
        let Some(settled) = self.settler.settle_shape(cells, |_| false)? else { return Ok(None) };
        let stepper = &self.classifier.stepper;
        let ash = ash_of(stepper, &settled)?;
        let is_ash = |cells: &Shape, generation: u64| {
            let time = generation as i64;
            cells.len() == ash.iter().map(|object| object.population_at(time)).sum::<usize>()
                && *cells == Trajectory::all_at(&ash, time)
        };
        // The end is seen a pass or two after it has come, so the search for it goes back in lengthening strides.
        let (mut passes, mut stride) = (settled.generation / PASS, 2);
        let mut now = loop {
            passes = passes.saturating_sub(stride);
            stride += stride / 2;
            match self.settler.shape_after(cells, passes)? {
                Some(then) if passes > 0 && is_ash(&then, passes * PASS) => {}
                Some(then) => break then,
                None => return Ok(None),
            }
        };
        let mut lifespan = passes * PASS;
        while !is_ash(&now, lifespan) {
            if lifespan > settled.generation {
                return Ok(None);
            }
            now = stepper.next(&now, 0)?;
            lifespan += 1;
        }
        let objects = settled.clusters.iter().flat_map(|((cluster, _), _)| &cluster.objects);
        let objects = objects.map(|object| Arc::clone(&object.apgcode)).collect();
        Ok(Some(Outcome { lifespan: Some(lifespan), ash, objects }))
    }

    fn run_on_an_engine(&mut self, cells: &Shape, watch: Watch) -> Result<Outcome> {
        const LIMITS: Limits = Limits::WHERE_MANY_EXPLODE;
        let stepper = &self.classifier.stepper.clone();
        let mut objects = Vec::new();
        let list = &mut |code: &Arc<str>, _| {
            objects.push(Arc::clone(code));
            Ok(())
        };
        let mut fate =
            Fate::new(Evolution::new(stepper, &self.options, cells, 0, Pace::EveryGeneration)?, LIMITS)?;
        let Finding::Settled(orbits) = fate.follow(watch)? else {
            census::on_the_plane(&mut self.classifier, &self.options, cells, 0, LIMITS, watch, list)?;
            return Ok(Outcome { lifespan: None, ash: Vec::new(), objects });
        };
        census::of_orbits(&mut self.classifier, &orbits, list)?;
        let ash = orbits.iter().map(|orbit| Trajectory::of(stepper, orbit, orbit.generation as i64));
        let ash = ash.collect::<Result<_>>()?;
        Ok(Outcome { lifespan: Some(fate.settling(&orbits, watch)?.0), ash, objects })
    }
}

pub(super) fn ash_of(stepper: &ShapeStepper, settled: &Settled) -> Result<Vec<Trajectory>> {
    let each = settled.clusters.iter().map(|((cluster, corner), generation)| {
        Ok(Trajectory::of(stepper, &cluster.orbit, *generation as i64)?.shifted(*corner, 0))
    });
    each.collect()
}
