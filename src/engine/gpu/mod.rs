//! The GPU engine: bit-packed cells in two textures, advanced several generations a dispatch.
//!
//! `shaders/layout.wgsl` describes the packing and `shaders/step.wgsl` the kernel.

pub(crate) mod adapters;
mod calibration;
mod device;
mod kernel;
mod pacing;
mod queue;
mod shape;
mod slab;
mod stepper;
#[cfg(test)]
mod tests;
mod textures;
mod tuning;

use super::schedule::Schedule;
use super::{Engine, EngineKind, Watch, edges::Bounds};
use crate::cells::{CellSource, Census, densities_by_bands};
use crate::error::{ErrorKind, Result};
use crate::geometry::Rect;
use crate::grid::Grid;
use crate::hash::{Digest, Soup};
use crate::memory::MemoryLimit;
use crate::rule::{Rule, circuit::Circuit};
use crate::units::format_bytes;
pub(crate) use adapters::instance;
use calibration::Remembered;
pub(crate) use device::Gpu;
#[cfg(feature = "viewer")]
pub(crate) use kernel::LAYOUT_WGSL;
use pacing::Submissions;
pub(crate) use shape::Cuts;
use shape::Shape;
use std::sync::Arc;
use std::time::{Duration, Instant};
use stepper::Stepper;
use textures::{Source, Textures, Totals};
pub(crate) use tuning::{Tuning, TuningChoice};

#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Settings {
    pub tuning: TuningChoice,
    pub cuts: Cuts,
    pub skips_settled: bool,
    pub memory: MemoryLimit,
    /// The generation at which the job ends, if that is known.
    pub last_generation: Option<u64>,
}

/// The current cells where they lie on the device, for a window to draw from.
#[cfg_attr(not(feature = "viewer"), allow(dead_code, reason = "only a window reads it"))]
pub(crate) struct Resident {
    /// Where the grid lies in the world.
    pub area: Rect,
    pub slabs: Vec<ResidentSlab>,
}

/// What `layout.wgsl` binds, and the rows of the grid that it holds.
#[cfg_attr(not(feature = "viewer"), allow(dead_code, reason = "only a window reads it"))]
pub(crate) struct ResidentSlab {
    pub uniform: wgpu::Buffer,
    pub cells: wgpu::TextureView,
    pub rows: std::ops::Range<u32>,
}

pub(crate) struct GpuEngine {
    textures: Textures,
    /// Absent from a fork until it changes.
    stepper: Option<Stepper>,
    settings: Settings,
    rule: Rule,
    generation: u64,
    schedule: Schedule,
    tuning: Tuning,
    /// Present while the tuning is only a guess: the time and the generations stepped with it.
    guessed_for: Option<(Duration, u64)>,
    /// Passes in one submission, as last found.
    batch: u32,
}

impl GpuEngine {
    pub fn new(
        gpu: Arc<Gpu>,
        bounds: Bounds,
        rule: Rule,
        generation: u64,
        settings: Settings,
    ) -> Result<Self> {
        let texture_side = settings.cuts.texture_side.min(gpu.device.limits().max_texture_dimension_2d);
        let shapes = Shape::cut(bounds, Cuts { texture_side, ..settings.cuts })?;
        let known = match settings.tuning {
            TuningChoice::Fixed(tuning) => Some(tuning),
            TuningChoice::Auto => Remembered::new(&gpu, &shapes[0], rule).recall(),
            TuningChoice::Calibrate => None,
        };
        let tuning = known.unwrap_or_else(|| Tuning::guess(&gpu, &shapes[0]));
        let horizon = shapes.iter().map(Shape::horizon).min().filter(|_| settings.skips_settled);
        let bytes = 2 * shapes.iter().map(Shape::bytes).sum::<u64>();
        let (textures, stepper) = allocate(&gpu, bounds, settings.memory, bytes, || {
            let shapes = shapes.iter().map(|&shape| Shape { strip_rows: tuning.strip_rows, ..shape });
            let textures = Textures::new(gpu.clone(), bounds, shapes)?;
            let stepper = Stepper::new(&textures)?;
            Ok((textures, Some(stepper)))
        })?;
        let (schedule, guessed_for) = (Schedule::new(rule, horizon), known.is_none().then(Default::default));
        Ok(Self { textures, stepper, settings, rule, generation, schedule, tuning, guessed_for, batch: 1 })
    }

    /// Runs work that changes the cells, for which the spare textures must be there.
    fn changing<T>(&mut self, work: impl FnOnce(&mut Self, &mut Stepper, &Gpu) -> Result<T>) -> Result<T> {
        let gpu = self.textures.gpu.clone();
        let mut stepper = match self.stepper.take() {
            Some(stepper) => stepper,
            None => self.allocate_as_much_again(Stepper::new)?,
        };
        let result = gpu.guarded(|| work(self, &mut stepper, &gpu));
        self.stepper = Some(stepper);
        result
    }

    fn allocate_as_much_again<T>(&self, create: impl FnOnce(&Textures) -> Result<T>) -> Result<T> {
        let textures = &self.textures;
        allocate(&textures.gpu, textures.bounds, self.settings.memory, textures.bytes(), || create(textures))
    }

    fn replace(&mut self, area: Rect, source: Source) -> Result<()> {
        self.schedule.forget();
        self.batch = 1;
        self.changing(|engine, stepper, _| engine.textures.replace(&stepper.spares, area, source))
    }

    /// Records and submits up to `count` generations. Returns whether `watch` let it finish.
    fn enqueue(
        &mut self,
        stepper: &mut Stepper,
        commands: &mut Submissions,
        count: u64,
        watch: Watch,
    ) -> Result<bool> {
        let (end, mut since) = (self.generation + count, (Instant::now(), self.generation));
        while self.generation < end {
            if self.is_worth_calibrating() {
                self.textures.gpu.wait(Some(commands.submit()))?;
                self.calibrate(stepper)?;
            }
            let remaining = end - self.generation;
            // Only powers of two, so that no more than four kernels are ever compiled.
            let pass = self.schedule.next(remaining, 1 << remaining.min(self.tuning.stages.into()).ilog2());
            let circuits = Circuit::starting_at(self.rule, self.generation);
            stepper.record(&mut self.textures, commands, pass, self.tuning, circuits)?;
            self.generation += u64::from(pass.generations);
            if let Some((time, generations)) = &mut self.guessed_for {
                (*time, *generations) = (*time + since.0.elapsed(), *generations + self.generation - since.1);
                since = (Instant::now(), self.generation);
            }
            if commands.pass_recorded()? && !watch(self.generation) {
                return Ok(false);
            }
        }
        Ok(true)
    }

    /// A calibration takes a few seconds at most, which only a job with far longer to go can repay.
    fn is_worth_calibrating(&self) -> bool {
        const EVIDENCE: Duration = Duration::from_secs(3);
        const SECONDS_TO_GO: f64 = 60.0;
        const GENERATIONS_TO_GO: u64 = 10_000;
        let Some((time, generations)) = self.guessed_for else { return false };
        let to_go = self.settings.last_generation.map_or(0, |last| last.saturating_sub(self.generation));
        self.settings.tuning == TuningChoice::Calibrate
            || time > EVIDENCE
                && to_go > GENERATIONS_TO_GO
                && time.as_secs_f64() * to_go as f64 > SECONDS_TO_GO * generations as f64
    }

    fn calibrate(&mut self, stepper: &mut Stepper) -> Result<()> {
        self.schedule.forget();
        let best = calibration::search(self.tuning, |tuning| {
            self.retune(tuning);
            stepper.time(&self.textures, tuning, Circuit::starting_at(self.rule, self.generation))
        })?;
        self.retune(best);
        Remembered::new(&self.textures.gpu, &self.textures.slabs[0].shape, self.rule).store(best);
        self.guessed_for = None;
        Ok(())
    }

    fn retune(&mut self, tuning: Tuning) {
        self.tuning = tuning;
        for slab in &mut self.textures.slabs {
            slab.shape.strip_rows = tuning.strip_rows;
            self.textures.gpu.queue.write_buffer(&slab.uniform, 0, bytemuck::bytes_of(&slab.shape));
        }
    }
}

/// Runs `create`, which takes `bytes` of the adapter's memory, or says why that is too much.
fn allocate<T>(
    gpu: &Gpu,
    bounds: Bounds,
    limit: MemoryLimit,
    bytes: u64,
    create: impl FnOnce() -> Result<T>,
) -> Result<T> {
    let what = format!("a {}x{} grid on the gpu engine", bounds.area.width, bounds.area.height);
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
    fn census(&self) -> Result<Census> {
        self.textures.gpu.guarded(|| self.textures.census())
    }

    fn read(&self, area: Rect) -> Result<Grid> {
        self.textures.gpu.guarded(|| self.textures.read(area))
    }

    fn block_origin(&self) -> (i64, i64) {
        (self.textures.bounds.area.x, self.textures.bounds.area.y)
    }

    fn densities(&self, level: u32, blocks: Rect) -> Result<Vec<f32>> {
        densities_by_bands(self, Some(self.textures.bounds.area), level, blocks)
    }
}

impl Engine for GpuEngine {
    fn kind(&self) -> EngineKind {
        EngineKind::Gpu
    }

    fn generation(&self) -> u64 {
        self.generation
    }

    fn adapter(&self) -> Option<String> {
        Some(self.textures.gpu.name())
    }

    fn kernel(&self) -> Option<String> {
        Some(self.tuning.to_string())
    }

    fn resident(&self) -> Option<Resident> {
        let slabs = self.textures.slabs.iter().map(|slab| ResidentSlab {
            uniform: slab.uniform.clone(),
            cells: slab.cells.clone(),
            rows: slab.shape.top..slab.shape.top + slab.shape.rows,
        });
        Some(Resident { area: self.textures.bounds.area, slabs: slabs.collect() })
    }

    fn advance(&mut self, count: u64, watch: Watch) -> Result<()> {
        self.changing(|engine, stepper, gpu| {
            let mut commands = Submissions::new(gpu, engine.batch);
            let outcome = engine.enqueue(stepper, &mut commands, count, watch);
            engine.batch = commands.batch;
            outcome.and(gpu.wait(Some(commands.submit())))
        })
    }

    /// The counts queue up between the passes, and are read back once.
    fn sample(&mut self, every: u64, samples: u64, populations: &mut Vec<u128>, watch: Watch) -> Result<()> {
        const AT_ONCE: u64 = 4096;
        self.changing(|engine, stepper, gpu| {
            let (totals, queued) = (gpu.storage(Totals::BYTES), gpu.storage(AT_ONCE * Totals::BYTES));
            let (mut left, mut going) = (samples, true);
            while left > 0 && going {
                let (mut commands, mut taken) = (Submissions::new(gpu, engine.batch), 0);
                while taken < left.min(AT_ONCE) && going {
                    let due = engine.generation + every;
                    going = engine.enqueue(stepper, &mut commands, every, watch)?;
                    if engine.generation == due {
                        engine.textures.count(&mut commands.encoder, &totals)?;
                        commands.encoder.copy_buffer_to_buffer(
                            &totals,
                            0,
                            &queued,
                            taken * Totals::BYTES,
                            None,
                        );
                        taken += 1;
                    }
                }
                (engine.batch, left) = (commands.batch, left - taken);
                let mut counts = vec![Totals::default(); taken.max(1) as usize];
                gpu.download(commands.encoder, &queued, bytemuck::cast_slice_mut(&mut counts))?;
                populations.extend(counts[..taken as usize].iter().map(|totals| totals.population()));
            }
            Ok(())
        })
    }

    fn write(&mut self, cells: &Grid) -> Result<()> {
        self.replace(cells.area(), Source::Cells(cells))
    }

    fn fill(&mut self, soup: Soup, area: Rect) -> Result<()> {
        self.replace(area, Source::Soup(soup))
    }

    fn digest(&self) -> Result<Digest> {
        self.textures.gpu.guarded(|| self.textures.digest())
    }

    fn fork(&self) -> Result<Box<dyn Engine>> {
        let textures = self.allocate_as_much_again(Textures::duplicate)?;
        let mut fork = Self { textures, stepper: None, batch: 1, ..*self };
        fork.schedule.forget();
        Ok(Box::new(fork))
    }

    fn memory(&self) -> u64 {
        self.textures.bytes() * if self.stepper.is_some() { 2 } else { 1 }
    }
}
