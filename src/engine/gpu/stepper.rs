//! Records the passes that advance a grid.

use super::kernel::{self, Kernel, StepConstants};
use super::pacing::Submissions;
use super::shape::GHOSTS;
use super::slab::{Slab, Spare};
use super::textures::Textures;
use super::tuning::Tuning;
use crate::engine::schedule::Pass;
use crate::error::Result;
use crate::rule::circuit::Circuit;
use std::time::{Duration, Instant};

/// The second half of the ping-pong, and what the surveys found.
pub(super) struct Stepper {
    pub spares: Vec<Spare>,
    /// `Activity` and `Findings` in `survey.wgsl`.
    activity: wgpu::Buffer,
    findings: wgpu::Buffer,
    skipping: bool,
}

impl Stepper {
    pub fn new(textures: &Textures) -> Result<Self> {
        let (gpu, shape) = (&textures.gpu, textures.slabs[0].shape);
        let bytes = 4 * (1 + u64::from(shape.tiles_across) * u64::from(shape.tiles_down));
        let (activity, findings) = (gpu.storage(bytes), gpu.storage(bytes));
        let mut held = textures.bytes();
        let spare = |slab: &Slab| gpu.allocate(&mut held, slab.shape.bytes(), || slab.spare(gpu, &activity));
        let spares = textures.slabs.iter().map(spare).collect::<Result<_>>()?;
        Ok(Self { spares, activity, findings, skipping: false })
    }

    /// Records a pass, whose even and odd stages apply `circuits`.
    pub fn record(
        &mut self,
        textures: &mut Textures,
        commands: &mut Submissions,
        pass: Pass,
        tuning: Tuning,
        circuits: [Circuit; 2],
    ) -> Result<()> {
        let kernel = step_kernel(textures, Tuning { stages: pass.generations, ..tuning }, circuits);
        let pipeline = textures.gpu.pipeline(kernel)?;
        if !pass.skips {
            self.wake_all(&mut commands.encoder);
        }
        textures.exchange_halos(&mut commands.encoder);
        for (index, (slab, spare)) in textures.slabs.iter_mut().zip(&mut self.spares).enumerate() {
            if index > 0 && commands.passes_are_slow() {
                commands.submit();
            }
            step(&mut commands.encoder, &pipeline, kernel, slab, spare);
            slab.swap(spare);
        }
        if pass.surveys { self.survey(textures, &mut commands.encoder) } else { Ok(()) }
    }

    /// Seconds for one generation of the first slab. Only the spare cells are written.
    pub fn time(&mut self, textures: &Textures, tuning: Tuning, circuits: [Circuit; 2]) -> Result<f64> {
        const LONG_ENOUGH: Duration = Duration::from_millis(5);
        let (gpu, kernel) = (&textures.gpu, step_kernel(textures, tuning, circuits));
        let pipeline = gpu.pipeline(kernel)?;
        let mut run = |passes: u32| -> Result<Duration> {
            let (start, mut encoder) = (Instant::now(), gpu.encoder());
            self.wake_all(&mut encoder);
            (0..passes)
                .for_each(|_| step(&mut encoder, &pipeline, kernel, &textures.slabs[0], &self.spares[0]));
            gpu.wait(Some(gpu.queue.submit([encoder.finish()])))?;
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

    fn wake_all(&mut self, encoder: &mut wgpu::CommandEncoder) {
        if std::mem::take(&mut self.skipping) {
            encoder.clear_buffer(&self.activity, 0, Some(4));
        }
    }

    fn survey(&mut self, textures: &Textures, encoder: &mut wgpu::CommandEncoder) -> Result<()> {
        encoder.clear_buffer(&self.findings, 0, None);
        for (slab, spare) in textures.slabs.iter().zip(&self.spares) {
            let earlier = wgpu::BindingResource::TextureView(&spare.cells);
            let resources = [earlier, self.activity.as_entire_binding(), self.findings.as_entire_binding()];
            let invocations = slab.shape.columns * slab.shape.rows.div_ceil(slab.shape.tile_rows);
            slab.run(&textures.gpu, encoder, Kernel::Survey, &resources, invocations)?;
        }
        encoder.copy_buffer_to_buffer(&self.findings, 0, &self.activity, 0, None);
        self.skipping = true;
        Ok(())
    }
}

fn step_kernel(textures: &Textures, tuning: Tuning, circuits: [Circuit; 2]) -> Kernel {
    let (width, wraps) = (textures.slabs[0].shape.width, textures.bounds.wraps);
    Kernel::Step(StepConstants {
        stages: tuning.stages,
        workgroup_size: tuning.workgroup_size,
        wraps,
        aligned: width.is_multiple_of(4),
        laps: if wraps && width < GHOSTS { GHOSTS } else { 1 },
        circuits,
    })
}

fn step(
    encoder: &mut wgpu::CommandEncoder,
    pipeline: &wgpu::ComputePipeline,
    kernel: Kernel,
    slab: &Slab,
    spare: &Spare,
) {
    let mut pass = encoder.begin_compute_pass(&Default::default());
    pass.set_pipeline(pipeline);
    pass.set_bind_group(0, &spare.forward, &[]);
    kernel::launch(&mut pass, kernel, slab.shape.columns * slab.shape.rows.div_ceil(slab.shape.strip_rows));
}
