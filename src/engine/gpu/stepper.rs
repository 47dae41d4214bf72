//! Records the passes that advance a grid, and the surveys and counts between them.

use super::jobs::{Jobs, Scope};
use super::pacing::Submissions;
use super::ring::Ring;
use super::shape::Cuts;
use super::slab::Slab;
use super::textures::Textures;
use super::tuning::{Method, Tuning};
use super::wide::WideStepper;
use crate::cells::pending::Pending;
use crate::engine::schedule::Pass;
use crate::error::Result;
use crate::gpu::commands::Commands;
use crate::gpu::kernel::{GpuKernel, StepConstants};
use crate::gpu::texel::GHOSTS;
use crate::rule::Rule;
use crate::rule::circuit::Circuit;
use crate::space::Beyond;
use std::sync::Arc;
use std::time::Duration;
use web_time::Instant;

pub(super) struct Stepper {
    /// For each slab.
    jobs: Vec<Jobs>,
    ring: Option<Ring>,
    rule: Rule,
    /// Takes the place of the step kernel under Larger than Life.
    wide: Option<Arc<WideStepper>>,
    /// A word for each tile, set by the last survey if the tile or one beside it changed, and one for glued edges.
    active_tiles: wgpu::Buffer,
    /// As in `recount.wgsl`.
    population: wgpu::Buffer,
    /// The jobs that may have changed since they were counted, if any may have.
    uncounted: Option<Scope>,
}

impl Stepper {
    pub fn new(textures: &Textures, rule: Rule, cuts: Cuts) -> Result<Self> {
        let gpu = &textures.gpu;
        let mut held = textures.bytes();
        let spare = |slab: &Slab| gpu.allocate(&mut held, slab.shape.bytes(), || slab.spare(gpu));
        let spares = textures.slabs.iter().map(spare).collect::<Result<_>>()?;
        let wide = rule.wide().map(|wide| Arc::new(WideStepper::new(textures, wide, cuts)));
        Ok(Self::with_spares(textures, spares, rule, wide))
    }

    /// A stepper with the same spare textures, for slabs whose `job_rows` have changed.
    pub fn recut(&self, textures: &Textures) -> Self {
        Self::with_spares(
            textures,
            self.spares().into_iter().cloned().collect(),
            self.rule,
            self.wide.clone(),
        )
    }

    fn with_spares(
        textures: &Textures,
        spares: Vec<wgpu::TextureView>,
        rule: Rule,
        wide: Option<Arc<WideStepper>>,
    ) -> Self {
        let gpu = &textures.gpu;
        let shape = textures.slabs[0].shape;
        Self {
            jobs: textures
                .slabs
                .iter()
                .zip(spares)
                .map(|(slab, spare)| Jobs::new(gpu, slab, spare))
                .collect(),
            ring: Ring::around(textures),
            rule,
            wide,
            active_tiles: gpu.storage(4 * (u64::from(shape.tiles_across) * u64::from(shape.tiles_down) + 1)),
            population: gpu.storage(8),
            uncounted: Some(Scope::All),
        }
    }

    pub fn spares(&self) -> Vec<&wgpu::TextureView> {
        self.jobs.iter().map(|jobs| &jobs.spare).collect()
    }

    /// Stops keeping the population up to date, until the next count starts afresh.
    pub fn stop_counting(&mut self) {
        self.uncounted = Some(Scope::All);
    }

    /// Records a step from `generation` under Larger than Life.
    pub fn record_wide(
        &mut self,
        textures: &mut Textures,
        submissions: &mut Submissions,
        generation: u64,
    ) -> Result<()> {
        let wide = self.wide.as_ref().expect("the rule is wide");
        wide.record(textures, &self.spares(), submissions, generation)?;
        textures.slabs.iter_mut().zip(&mut self.jobs).for_each(|(slab, jobs)| jobs.swap(slab));
        self.uncounted = Some(Scope::All);
        Ok(())
    }

    /// Records a pass, whose even and odd stages apply `circuits`.
    pub fn record(
        &mut self,
        textures: &mut Textures,
        submissions: &mut Submissions,
        pass: Pass,
        tuning: Tuning,
        circuits: [Circuit; 2],
    ) -> Result<()> {
        let kernel =
            step_kernel(textures, self.rule, Tuning { stages: pass.generations, ..tuning }, circuits);
        let scope = if pass.skips { Scope::Listed } else { Scope::All };
        textures.exchange_halos(&mut submissions.commands)?;
        if let Some(ring) = &self.ring {
            textures
                .planes()
                .try_for_each(|plane| ring.refresh(plane, &mut submissions.commands, &textures.slabs))?;
        }
        for (index, (slab, jobs)) in textures.slabs.iter_mut().zip(&mut self.jobs).enumerate() {
            if index > 0 && submissions.passes_are_slow() {
                submissions.submit()?;
            }
            jobs.step(&mut submissions.commands, slab, kernel, scope)?;
            jobs.swap(slab);
        }
        self.uncounted = self.uncounted.max(Some(scope));
        if pass.surveys { self.survey(textures, &mut submissions.commands, scope, tuning) } else { Ok(()) }
    }

    /// Records a count of whatever has changed since the last. Returns the buffer that the population is in.
    pub fn count(&mut self, textures: &Textures, commands: &mut Commands) -> Result<&wgpu::Buffer> {
        if let Some(scope) = self.uncounted.take() {
            for (slab, jobs) in textures.slabs.iter().zip(&self.jobs) {
                jobs.recount(commands, slab, scope, &self.population)?;
            }
        }
        Ok(&self.population)
    }

    /// The share of the grid that the last survey left to be computed.
    pub fn active_share(&self, textures: &Textures) -> Result<f64> {
        let counts = self.jobs.iter().map(|jobs| jobs.ask_listed(&textures.gpu)).collect::<Result<_>>()?;
        let listed = Pending::gather(0.0, counts, |sum, count| *sum += f64::from(count));
        let all: f64 = textures.slabs.iter().map(|slab| f64::from(slab.shape.jobs())).sum();
        Ok(listed.collect()? / all)
    }

    /// Seconds for one generation of the first slab. Only the spare cells are written.
    pub fn time(&self, textures: &Textures, tuning: Tuning, circuits: [Circuit; 2]) -> Result<f64> {
        const LONG_ENOUGH: Duration = Duration::from_millis(5);
        let kernel = step_kernel(textures, self.rule, tuning, circuits);
        let run = |passes: u32| -> Result<Duration> {
            let start = Instant::now();
            let mut commands = Commands::new(&textures.gpu);
            for _ in 0..passes {
                self.jobs[0].step(&mut commands, &textures.slabs[0], kernel, Scope::All)?;
            }
            commands.finish()?;
            Ok(start.elapsed())
        };
        // Some drivers compile on first use.
        run(1)?;
        let mut passes = 1;
        loop {
            let taken = run(passes)?;
            if taken >= LONG_ENOUGH {
                return Ok(taken.min(run(passes)?).as_secs_f64() / f64::from(passes * tuning.stages));
            }
            passes *= 2;
        }
    }

    fn survey(
        &mut self,
        textures: &Textures,
        commands: &mut Commands,
        scope: Scope,
        tuning: Tuning,
    ) -> Result<()> {
        // Jobs that are about to leave the list have to be counted first.
        if self.uncounted == Some(Scope::Listed) {
            self.count(textures, commands)?;
        }
        commands.clear(&self.active_tiles, self.active_tiles.size())?;
        for (slab, jobs) in textures.slabs.iter().zip(&self.jobs) {
            jobs.survey(commands, slab, scope, &self.active_tiles)?;
        }
        for (slab, jobs) in textures.slabs.iter().zip(&self.jobs) {
            jobs.plan(commands, slab, tuning.jobs_a_group(), &self.active_tiles)?;
        }
        Ok(())
    }
}

fn step_kernel(textures: &Textures, rule: Rule, tuning: Tuning, circuits: [Circuit; 2]) -> GpuKernel {
    let width = textures.slabs[0].shape.width;
    let beyond = textures.surface.beyond();
    GpuKernel::Step(StepConstants {
        in_blocks: tuning.method == Method::Blocks,
        stages: tuning.stages,
        workgroup_size: tuning.workgroup_size,
        ternary: tuning.ternary,
        beyond,
        aligned: width.is_multiple_of(4),
        laps: if beyond == Beyond::Wrapped && width < GHOSTS { GHOSTS } else { 1 },
        circuits,
        states: rule.kind_of_states(),
        neighbours: rule.neighbours(),
    })
}
