//! The GPU engine: bit-packed cells in two textures, advanced several generations a dispatch.
//!
//! `shaders/layout.wgsl` describes the packing and `shaders/strips.wgsl` and `blocks.wgsl` the kernels.

mod calibration;
mod jobs;
mod larger_than_life;
mod layout;
mod ring;
mod series;
mod slab;
mod stepper;
#[cfg(test)]
mod tests;
mod textures;
mod tuning;

use super::{Edit, Engine, EngineKind, Memory, Runner, Watch};
use crate::cells::grid::Grid;
use crate::cells::hash::Digest;
use crate::cells::pending::Pending;
use crate::cells::{CellSource, Drawable, Extent, densities_by_bands};
use crate::error::{Error, ErrorKind, Result};
use crate::gpu::Gpu;
use crate::gpu::commands::Commands;
use crate::gpu::in_flight::InFlight;
use crate::gpu::pacer::{FIRST_PACE, Pacer};
use crate::memory::MemoryLimit;
use crate::rule::Rule;
use crate::rule::circuit::{self, Circuit};
use crate::space::{Rect, Surface};
use crate::units::format_bytes;
pub(crate) use calibration::JobLength;
use calibration::{Allowance, TuningSearch};
pub(crate) use layout::Cuts;
use layout::SlabLayout;
use series::Series;
use std::sync::Arc;
use stepper::GpuStepper;
use textures::{Source, Textures};
use torus_life_cpu::schedule::Schedule;
pub(crate) use tuning::{Method, Tuning, TuningChoice};
use web_time::Instant;

#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Settings {
    pub tuning: TuningChoice,
    pub cuts: Cuts,
    pub skips_settled: bool,
    pub memory: MemoryLimit,
    pub job: JobLength,
}

/// The current cells where they lie on the device, for a window to draw from.
#[cfg_attr(not(feature = "viewer"), allow(dead_code, reason = "only a window reads it"))]
pub(crate) struct Resident {
    /// Where the grid lies in the world.
    pub area: Rect,
    pub slabs: Vec<ResidentSlab>,
}

/// What `layout.wgsl` binds for the first plane, and the rows of the grid that it holds.
#[cfg_attr(not(feature = "viewer"), allow(dead_code, reason = "only a window reads it"))]
pub(crate) struct ResidentSlab {
    pub uniform: wgpu::Buffer,
    pub cells: wgpu::TextureView,
    pub rows: std::ops::Range<u32>,
}

pub(crate) struct GpuEngine {
    textures: Textures,
    /// Absent from a fork until it changes.
    stepper: Option<GpuStepper>,
    settings: Settings,
    rule: Rule,
    /// For the steps from even and from odd generations.
    circuits: [Circuit; 2],
    generation: u64,
    schedule: Schedule,
    tuning: Tuning,
    /// Present until the best tuning is known.
    search: Option<TuningSearch>,
    allowance: Allowance,
    /// What is left running between one advance and the next.
    in_flight: Option<InFlight>,
    /// Seconds for a unit of work, as last found.
    pace: f64,
}

impl GpuEngine {
    pub fn new(
        gpu: Arc<Gpu>,
        surface: Surface,
        rule: &Rule,
        generation: u64,
        settings: Settings,
    ) -> Result<Self> {
        let states = rule.kind_of_states();
        let side_limit = gpu.device.limits().max_texture_dimension_2d;
        let shapes = SlabLayout::cut(surface, states.digits() as u32, settings.cuts, side_limit)?;
        let circuits = Circuit::phases(rule);
        let known = match settings.tuning {
            TuningChoice::Fixed(tuning) => Some(tuning),
            TuningChoice::Auto => calibration::remembered(&gpu, &shapes[0], rule).recall(),
            TuningChoice::Calibrate => None,
        };
        let tuning = known.unwrap_or_else(|| Tuning::guess(&gpu.info, &shapes[0])).fitted_to(rule);
        let has_step_kernel = rule.larger_than_life().is_none();
        let horizon = shapes.iter().map(SlabLayout::horizon).min().filter(|_| settings.skips_settled);
        let bytes = 2 * shapes.iter().map(SlabLayout::bytes).sum::<u64>();
        let (textures, stepper) = allocate(&gpu, surface, settings.memory, bytes, || {
            let shapes = shapes.iter().map(|&shape| SlabLayout { job_rows: tuning.job_rows(), ..shape });
            let textures = Textures::new(gpu.clone(), surface, states, shapes)?;
            let stepper = GpuStepper::new(&textures, rule, settings.cuts, settings.memory)?;
            Ok((textures, Some(stepper)))
        })?;
        Ok(Self {
            textures,
            stepper,
            settings,
            rule: rule.clone(),
            circuits,
            generation,
            schedule: Schedule::new(surface, rule, horizon),
            tuning,
            search: (known.is_none() && has_step_kernel).then(|| TuningSearch::new(tuning)),
            allowance: Allowance::default(),
            in_flight: None,
            pace: FIRST_PACE,
        })
    }

    /// As `Engine::fork`.
    pub fn copy(&self) -> Result<Self> {
        let textures = self.allocate_as_much_again(Textures::duplicate)?;
        let mut copy = Self {
            textures,
            stepper: None,
            search: self.search.clone(),
            rule: self.rule.clone(),
            in_flight: None,
            ..*self
        };
        copy.schedule.forget();
        Ok(copy)
    }

    /// The share of the grid that is being computed, because it has not been found to have settled.
    pub fn active_share(&self) -> f64 {
        let stepper = self.stepper.as_ref().filter(|_| self.schedule.has_surveyed());
        stepper.map_or(1.0, |stepper| stepper.active_share(&self.textures))
    }

    /// The device's own time for a generation in which nothing is skipped. The cells stay as they are.
    pub fn seconds_a_generation(&mut self) -> Result<f64> {
        self.schedule.forget();
        self.changing(|engine, stepper, _| engine.time(stepper))
    }

    fn time(&self, stepper: &GpuStepper) -> Result<f64> {
        let circuits = circuit::starting_at(self.circuits, self.generation);
        stepper.time(&self.textures, self.tuning, circuits, self.pace)
    }

    /// Runs work that changes the cells, for which the spare textures must be there.
    fn changing<T>(
        &mut self,
        work: impl FnOnce(&mut Self, &mut GpuStepper, &Arc<Gpu>) -> Result<T>,
    ) -> Result<T> {
        let gpu = self.textures.gpu.clone();
        let mut stepper = match self.stepper.take() {
            Some(stepper) => stepper,
            None => {
                let Settings { cuts, memory, .. } = self.settings;
                self.allocate_as_much_again(|textures| GpuStepper::new(textures, &self.rule, cuts, memory))?
            }
        };
        let result = gpu.guarded(|| work(self, &mut stepper, &gpu));
        self.stepper = Some(stepper);
        result
    }

    fn allocate_as_much_again<T>(&self, create: impl FnOnce(&Textures) -> Result<T>) -> Result<T> {
        let textures = &self.textures;
        allocate(&textures.gpu, textures.surface, self.settings.memory, textures.bytes(), || create(textures))
    }

    fn replace(&mut self, area: Rect, source: Source) -> Result<()> {
        self.schedule.forget();
        self.changing(|engine, stepper, _| engine.textures.replace(&stepper.spares(), area, source))
    }

    /// Runs work that records passes, and waits for them unless a window is to draw them.
    fn stepping(
        &mut self,
        work: impl FnOnce(&mut Self, &mut GpuStepper, &mut Commands) -> Result<()>,
    ) -> Result<()> {
        let first = self.generation;
        let outcome = self.changing(|engine, stepper, gpu| {
            let in_flight = engine.in_flight.take();
            let mut in_flight =
                in_flight.unwrap_or_else(|| InFlight::new(Pacer::new(gpu.aim(), engine.pace)));
            let mut commands = Commands::paced(gpu, &mut in_flight)?;
            stepper.hear_about_lists()?;
            work(engine, stepper, &mut commands)?;
            let started = Instant::now();
            stepper.ask_about_lists(&engine.textures, &mut commands)?;
            // A picture takes its turn in the queue, so a window has no need to wait a round trip for each.
            if gpu.has_window {
                commands.flush()?;
                stepper.hear_about_lists()?;
            } else {
                commands.drain()?;
                stepper.wait_for_lists()?;
            }
            engine.allowance.stepped(started.elapsed());
            drop(commands);
            engine.pace = in_flight.pacer.pace();
            engine.in_flight = Some(in_flight);
            Ok(())
        });
        // Nobody knows how many of the recorded passes were done, so the cells must never be read.
        outcome.map_err(|error| {
            if self.generation == first { error } else { self.textures.gpu.fail(Error::machine(error)) }
        })
    }

    /// Records and submits up to `count` generations. Returns whether `watch` let it finish.
    fn enqueue(
        &mut self,
        stepper: &mut GpuStepper,
        commands: &mut Commands,
        count: u64,
        watch: Watch,
    ) -> Result<bool> {
        let end = self.generation + count;
        while self.generation < end {
            let (started, submissions) = (Instant::now(), commands.submissions());
            if let Some(candidate) = self.due_for_trial() {
                commands.drain()?;
                self.try_out(stepper, candidate)?;
                self.allowance.tried(started.elapsed());
            } else {
                self.record_pass(stepper, commands, end - self.generation)?;
                let has_submitted = commands.submissions() > submissions;
                if has_submitted {
                    stepper.hear_about_lists()?;
                    stepper.ask_about_lists(&self.textures, commands)?;
                }
                self.allowance.stepped(started.elapsed());
                if !has_submitted {
                    continue;
                }
            }
            if !watch(self.generation) {
                return Ok(false);
            }
        }
        Ok(true)
    }

    fn record_pass(
        &mut self,
        stepper: &mut GpuStepper,
        commands: &mut Commands,
        remaining: u64,
    ) -> Result<()> {
        let first = self.generation;
        if self.rule.larger_than_life().is_some() {
            self.generation += 1;
            return stepper.record_wide(&mut self.textures, commands, first);
        }
        // Only powers of two, so that no more than four kernels are ever compiled.
        let pass = self.schedule.next(remaining, 1 << remaining.min(self.tuning.stages.into()).ilog2());
        self.generation += u64::from(pass.generations);
        self.allowance.generations += u64::from(pass.generations);
        stepper.record(
            &mut self.textures,
            commands,
            pass,
            self.tuning,
            circuit::starting_at(self.circuits, first),
        )
    }

    fn due_for_trial(&self) -> Option<Tuning> {
        let search = self.search.as_ref()?;
        let is_due = self.settings.tuning == TuningChoice::Calibrate
            || self.allowance.allows_a_trial(self.settings.job, self.generation);
        is_due.then(|| search.candidate()).flatten()
    }

    /// Times one candidate on the spare textures, and goes on with the best tuning so far.
    fn try_out(&mut self, stepper: &mut GpuStepper, candidate: Tuning) -> Result<()> {
        let gpu = self.textures.gpu.clone();
        let seconds = gpu.guarded(|| {
            self.retune(stepper, candidate);
            self.time(stepper)
        });
        // One that the driver refuses has done the cells no harm, and has simply lost.
        gpu.check()?;
        let seconds = seconds.unwrap_or(f64::INFINITY);
        let Some(mut search) = self.search.take() else { return Ok(()) };
        search.record(candidate, seconds);
        self.retune(stepper, search.best);
        if search.candidate().is_some() {
            self.search = Some(search);
        } else {
            calibration::remembered(&self.textures.gpu, &self.textures.slabs[0].shape, &self.rule)
                .store(search.best);
        }
        Ok(())
    }

    fn retune(&mut self, stepper: &mut GpuStepper, tuning: Tuning) {
        self.tuning = tuning.fitted_to(&self.rule);
        self.schedule.forget();
        for slab in &mut self.textures.slabs {
            slab.set_job_rows(&self.textures.gpu, self.tuning.job_rows());
        }
        *stepper = stepper.recut(&self.textures);
    }

    /// The gpu engine beneath any wrappers, if that is what is running.
    pub fn behind(runner: Runner<'_>) -> Option<&Self> {
        runner.on_device?.downcast_ref()
    }

    pub fn gpu(&self) -> &Gpu {
        &self.textures.gpu
    }

    #[cfg_attr(not(feature = "viewer"), allow(dead_code, reason = "only a window reads it"))]
    pub fn resident(&self) -> Resident {
        let slabs = self.textures.slabs.iter().map(|slab| ResidentSlab {
            uniform: slab.uniforms[0].clone(),
            cells: slab.cells.clone(),
            rows: slab.shape.top..slab.shape.top + slab.shape.rows,
        });
        Resident { area: self.textures.surface.area, slabs: slabs.collect() }
    }
}

/// Runs `create`, which takes `bytes` of the adapter's memory, or says why that is too much.
fn allocate<T>(
    gpu: &Gpu,
    surface: Surface,
    limit: MemoryLimit,
    bytes: u64,
    create: impl FnOnce() -> Result<T>,
) -> Result<T> {
    let what = format!("a {}x{} grid on the gpu engine", surface.area.width, surface.area.height);
    if gpu.info.device_type == wgpu::DeviceType::DiscreteGpu {
        limit.admit_on_device(&what, bytes.into())?;
    } else {
        limit.admit(&what, bytes.into())?;
    }
    gpu.guarded(create).map_err(|error| match error.kind() {
        ErrorKind::Memory => error.at(format_args!("{what} needs {} of memory", format_bytes(bytes.into()))),
        _ => error,
    })
}

impl CellSource for GpuEngine {
    fn extent(&self) -> Result<Extent> {
        self.ask_extent()?.collect()
    }

    fn read(&self, area: Rect) -> Result<Grid> {
        self.textures.gpu.guarded(|| self.textures.read(area))
    }

    fn states(&self) -> u16 {
        self.rule.states()
    }

    fn digest(&self) -> Result<Digest> {
        self.ask_digest()?.collect()
    }

    fn ask_extent(&self) -> Result<Pending<Extent>> {
        self.textures.gpu.guarded(|| self.textures.ask_extent())
    }

    fn ask_read(&self, area: Rect) -> Result<Pending<Grid>> {
        self.textures.gpu.guarded(|| self.textures.ask_read(area))
    }

    fn ask_digest(&self) -> Result<Pending<Digest>> {
        self.textures.gpu.guarded(|| self.textures.ask_digest())
    }
}

impl Drawable for GpuEngine {
    fn source(&self) -> &dyn CellSource {
        self
    }

    fn block_origin(&self) -> (i64, i64) {
        (self.textures.surface.area.x, self.textures.surface.area.y)
    }

    fn densities(&self, level: u32, blocks: Rect) -> Result<Vec<f32>> {
        densities_by_bands(self, Some(self.textures.surface.area), level, blocks)
    }
}

impl Engine for GpuEngine {
    fn generation(&self) -> u64 {
        self.generation
    }

    fn advance(&mut self, count: u64, watch: Watch) -> Result<()> {
        self.stepping(|engine, stepper, commands| {
            stepper.stop_counting();
            engine.enqueue(stepper, commands, count, watch).map(drop)
        })
    }

    /// The counts queue up between the passes, and are read back together.
    fn sample(&mut self, every: u64, samples: u64, populations: &mut Vec<u128>, watch: Watch) -> Result<()> {
        const AT_ONCE: u64 = 4096;
        self.stepping(|engine, stepper, commands| {
            let mut left = samples;
            let mut going = true;
            while left > 0 && going {
                let mut series = Series::new(&engine.textures.gpu, left.min(AT_ONCE));
                while !series.is_full() && going {
                    let due = engine.generation + every;
                    going = engine.enqueue(stepper, commands, every, watch)?;
                    if engine.generation == due {
                        let population = stepper.count(&engine.textures, commands)?;
                        series.push(commands, population)?;
                        left -= 1;
                    }
                }
                populations.extend(series.read(commands)?);
            }
            Ok(())
        })
    }

    fn fork(&self) -> Result<Box<dyn Engine>> {
        Ok(Box::new(self.copy()?))
    }

    fn memory(&self) -> Memory {
        Memory::fixed(self.textures.bytes() * if self.stepper.is_some() { 2 } else { 1 })
    }

    fn edit(&mut self, edit: Edit) -> Result<()> {
        match edit {
            Edit::Fill(soup, area) => self.replace(area, Source::Soup(soup)),
            Edit::Write(_) | Edit::Load(_) => {
                edit.in_bands(|cells| self.replace(cells.area(), Source::Cells(cells)))
            }
        }
    }

    fn cells(&self) -> &dyn CellSource {
        self
    }

    fn drawable(&self) -> &dyn Drawable {
        self
    }

    fn runner(&self) -> Runner<'_> {
        let pass = self.tuning.stages.into();
        Runner { on_device: Some(self), kernel: Some(&self.tuning), pass, ..Runner::plain(EngineKind::Gpu) }
    }
}
