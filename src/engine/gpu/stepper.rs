//! Records the passes that advance a grid, and the surveys and counts between them.

use super::jobs::{Jobs, Scope};
use super::larger_than_life::LargerThanLifeStepper;
use super::layout::Cuts;
use super::ring::Ring;
use super::slab::Slab;
use super::textures::Textures;
use super::tuning::{Method, Tuning};
use crate::error::Result;
use crate::gpu::commands::Commands;
use crate::gpu::in_flight::InFlight;
use crate::gpu::kernel::{GpuKernel, StepConstants};
use crate::gpu::pacer::Pacer;
use crate::gpu::texel::GHOSTS;
use crate::memory::MemoryLimit;
use crate::rule::circuit::Circuit;
use crate::rule::{Rule, States};
use crate::space::Beyond;
use std::sync::Arc;
use std::time::Duration;
use torus_life_cpu::schedule::Pass;

pub(super) struct GpuStepper {
    /// For each slab.
    jobs: Vec<Jobs>,
    ring: Option<Ring>,
    rule: Rule,
    /// Takes the place of the step kernel under Larger than Life.
    larger_than_life: Option<Arc<LargerThanLifeStepper>>,
    /// A word for each tile, set by the last survey if the tile or one beside it changed, and one for glued edges.
    active_tiles: wgpu::Buffer,
    /// As in `recount.wgsl`.
    population: wgpu::Buffer,
    /// The jobs that may have changed since they were counted, if any may have.
    uncounted: Option<Scope>,
}

impl GpuStepper {
    pub fn new(textures: &Textures, rule: &Rule, cuts: Cuts, limit: MemoryLimit) -> Result<Self> {
        let gpu = &textures.gpu;
        let mut held = textures.bytes();
        let spare = |slab: &Slab| gpu.allocate(&mut held, slab.shape.bytes(), || slab.spare(gpu));
        let spares = textures.slabs.iter().map(spare).collect::<Result<_>>()?;
        let larger_than_life = rule
            .larger_than_life()
            .map(|larger_than_life| {
                LargerThanLifeStepper::new(textures, larger_than_life, cuts, limit).map(Arc::new)
            })
            .transpose()?;
        Ok(Self::with_spares(textures, spares, rule, larger_than_life))
    }

    /// A stepper with the same spare textures, for slabs whose `job_rows` have changed.
    pub fn recut(&self, textures: &Textures) -> Self {
        Self::with_spares(
            textures,
            self.spares().into_iter().cloned().collect(),
            &self.rule,
            self.larger_than_life.clone(),
        )
    }

    fn with_spares(
        textures: &Textures,
        spares: Vec<wgpu::TextureView>,
        rule: &Rule,
        larger_than_life: Option<Arc<LargerThanLifeStepper>>,
    ) -> Self {
        let gpu = &textures.gpu;
        let shape = textures.slabs[0].shape;
        let look_up = rule
            .look_up()
            .map(|look_up| gpu.upload(bytemuck::cast_slice(&look_up.entries), wgpu::BufferUsages::STORAGE));
        Self {
            jobs: textures
                .slabs
                .iter()
                .zip(spares)
                .map(|(slab, spare)| Jobs::new(gpu, slab, spare, look_up.as_ref()))
                .collect(),
            ring: Ring::around(textures),
            rule: rule.clone(),
            larger_than_life,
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
        commands: &mut Commands,
        generation: u64,
    ) -> Result<()> {
        let larger_than_life = self.larger_than_life.as_ref().expect("the rule is wide");
        larger_than_life.record(textures, &self.spares(), commands, generation)?;
        textures.slabs.iter_mut().zip(&mut self.jobs).for_each(|(slab, jobs)| jobs.swap(slab));
        self.uncounted = Some(Scope::All);
        Ok(())
    }

    /// Records a pass, whose even and odd stages apply `circuits`.
    pub fn record(
        &mut self,
        textures: &mut Textures,
        commands: &mut Commands,
        pass: Pass,
        tuning: Tuning,
        circuits: [Circuit; 2],
    ) -> Result<()> {
        let kernel =
            &step_kernel(textures, &self.rule, Tuning { stages: pass.generations, ..tuning }, circuits);
        let scope = if pass.skips { Scope::Listed } else { Scope::All };
        textures.exchange_halos(commands)?;
        if let Some(ring) = &self.ring {
            textures.planes().try_for_each(|plane| ring.refresh(plane, commands, &textures.slabs))?;
        }
        for (slab, jobs) in textures.slabs.iter_mut().zip(&mut self.jobs) {
            jobs.step(commands, slab, kernel, scope)?;
            jobs.swap(slab);
        }
        self.uncounted = self.uncounted.max(Some(scope));
        if pass.surveys { self.survey(textures, commands, scope, tuning) } else { Ok(()) }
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

    /// Takes in whatever the device has said about the lists. Never waits.
    pub fn hear_about_lists(&mut self) -> Result<()> {
        self.jobs.iter_mut().try_for_each(Jobs::hear_about_list)
    }

    pub fn wait_for_lists(&mut self) -> Result<()> {
        self.jobs.iter_mut().try_for_each(Jobs::wait_for_list)
    }

    /// Asks for the lengths of the lists that have changed. That ends the submission.
    pub fn ask_about_lists(&mut self, textures: &Textures, commands: &mut Commands) -> Result<()> {
        textures
            .slabs
            .iter()
            .zip(&mut self.jobs)
            .try_for_each(|(slab, jobs)| jobs.ask_about_list(commands, slab))
    }

    /// The share of the grid that a recent survey left to be computed.
    pub fn active_share(&self, textures: &Textures) -> f64 {
        let rows = textures.slabs.iter().map(|slab| f64::from(slab.shape.rows));
        let active: f64 = rows.zip(&self.jobs).map(|(rows, jobs)| rows * jobs.listed_share()).sum();
        active / textures.surface.area.height as f64
    }

    /// The device's seconds for one generation of the whole grid, to judge by its first slab. Only the spare cells
    /// are written. `pace` is the best guess so far.
    pub fn time(
        &self,
        textures: &Textures,
        tuning: Tuning,
        circuits: [Circuit; 2],
        pace: f64,
    ) -> Result<f64> {
        /// Short submissions give many answers to measure by.
        const AIM: Duration = Duration::from_millis(5);
        /// This tuning may be so many times as slow as the last.
        const CAUTION: f64 = 4.0;
        let (gpu, slab) = (&textures.gpu, &textures.slabs[0]);
        let kernel = &step_kernel(textures, &self.rule, tuning, circuits);

        // Some drivers compile on first use.
        let mut commands = Commands::new(gpu);
        self.jobs[0].step_one_job(&mut commands, kernel)?;
        commands.finish()?;

        let mut in_flight = InFlight::new(Pacer::new(AIM, CAUTION * pace));
        let mut commands = Commands::paced(gpu, &mut in_flight)?;
        loop {
            let work = self.jobs[0].step(&mut commands, slab, kernel, Scope::All)?;
            if let Some(pace) = commands.steady_pace() {
                commands.drain()?;
                let slabs = f64::from(slab.shape.height) / f64::from(slab.shape.rows);
                return Ok(pace * work * slabs / f64::from(tuning.stages));
            }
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
        for (slab, jobs) in textures.slabs.iter().zip(&mut self.jobs) {
            jobs.plan(commands, slab, scope, tuning.jobs_a_group(), &self.active_tiles)?;
        }
        Ok(())
    }
}

fn step_kernel(textures: &Textures, rule: &Rule, tuning: Tuning, circuits: [Circuit; 2]) -> GpuKernel {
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
        rule_with_states: (rule.kind_of_states() != States::Two).then(|| rule.clone()),
    })
}
