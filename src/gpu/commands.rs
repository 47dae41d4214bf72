//! Work for the device. However much is recorded, it goes out in dispatches and submissions that are short.

use super::binding;
use super::device::Gpu;
use super::dispatch_size::{DispatchSize, Part};
use super::in_flight::InFlight;
use super::kernel::GpuKernel;
use super::readback::{Readback, Staging};
use crate::cells::pending::Pending;
use crate::error::Result;
use std::num::NonZero;
use std::sync::Arc;
use std::time::Duration;
use web_time::Instant;
use wgpu::BindingResource;

/// The work that a dispatch costs however little it has to do.
const DISPATCH_WORK: f64 = 5e3;
/// In one submission. This bounds the harm when they suddenly get slower, as when settled tiles wake up.
const MOST_DISPATCHES: u32 = 256;

pub(crate) struct Commands<'a> {
    pub gpu: &'a Arc<Gpu>,
    budget: Budget<'a>,
    recording: Recording,
    submissions: u64,
}

/// Where the work for one submission comes from.
enum Budget<'a> {
    Fixed(f64),
    /// The submissions are timed, and recording waits whenever it gets too far ahead of the device.
    Paced(&'a mut InFlight),
}

/// The next submission.
struct Recording {
    /// Open until something other than a dispatch is recorded.
    pass: Option<wgpu::ComputePass<'static>>,
    encoder: wgpu::CommandEncoder,
    /// What it will add to the device's tally.
    tally: u32,
    dispatches: u32,
    work: f64,
}

impl Recording {
    fn new(gpu: &Gpu) -> Self {
        Self { pass: None, encoder: gpu.encoder(), tally: 0, dispatches: 0, work: 0.0 }
    }
}

impl<'a> Commands<'a> {
    /// For a bounded amount of work, which is cut by the device's last known speed. Recording never waits.
    pub fn new(gpu: &'a Arc<Gpu>) -> Self {
        let pace = gpu.speed().pace();
        Self::with_budget(gpu, gpu.aim().as_secs_f64() / pace)
    }

    /// As `new`, with at most so much work in a submission.
    pub fn with_budget(gpu: &'a Arc<Gpu>, work: f64) -> Self {
        Self { gpu, budget: Budget::Fixed(work), recording: Recording::new(gpu), submissions: 0 }
    }

    /// For work that goes on and on.
    pub fn paced(gpu: &'a Arc<Gpu>, in_flight: &'a mut InFlight) -> Result<Self> {
        in_flight.resume(gpu)?;
        Ok(Self { gpu, budget: Budget::Paced(in_flight), recording: Recording::new(gpu), submissions: 0 })
    }

    /// How many have been made so far.
    pub fn submissions(&self) -> u64 {
        self.submissions
    }

    /// The seconds for a unit of work, once the device has been timed for long enough to compare it with itself.
    pub fn steady_pace(&self) -> Option<f64> {
        const LONG_ENOUGH: Duration = Duration::from_millis(30);
        let Budget::Paced(in_flight) = &self.budget else { return None };
        let steady = in_flight.pacer.steady();
        let long_enough = LONG_ENOUGH.max(3 * self.gpu.speed().round_trip());
        (steady.seconds >= long_enough.as_secs_f64()).then(|| steady.seconds / steady.work)
    }

    pub fn run(
        &mut self,
        kernel: GpuKernel,
        resources: &[BindingResource],
        dispatch_size: DispatchSize,
    ) -> Result<()> {
        let device = &self.gpu.device;
        let layout = binding::layout(device, kernel.bindings());
        self.run_bound(&kernel, &binding::bind(device, &layout, resources), dispatch_size).map(drop)
    }

    /// Returns the work that it has recorded.
    pub fn run_bound(
        &mut self,
        kernel: &GpuKernel,
        resources: &wgpu::BindGroup,
        dispatch_size: DispatchSize,
    ) -> Result<f64> {
        let (mut first, mut work) = (0, 0.0);
        loop {
            let budget = match &self.budget {
                Budget::Fixed(work) => *work,
                Budget::Paced(in_flight) => in_flight.pacer.budget(),
            };
            #[cfg(test)]
            let budget = self.gpu.faults.budget(budget);
            let part = dispatch_size.part(kernel, first, budget);
            if self.recording.work + part.work > budget || self.recording.dispatches >= MOST_DISPATCHES {
                self.flush()?;
            }
            self.dispatch(kernel, resources, dispatch_size, &part)?;
            work += part.work + DISPATCH_WORK;
            if part.is_last {
                return Ok(work);
            }
            first = part.range.end;
        }
    }

    fn dispatch(
        &mut self,
        kernel: &GpuKernel,
        resources: &wgpu::BindGroup,
        dispatch_size: DispatchSize,
        part: &Part,
    ) -> Result<()> {
        let Self { gpu, recording, .. } = self;
        let pipeline = gpu.pipeline(kernel)?;
        recording.tally += u32::from(kernel.is_tallied());
        recording.dispatches += 1;
        recording.work += part.work + DISPATCH_WORK;
        #[cfg(test)]
        if gpu.faults.drops(kernel, part) {
            return Ok(());
        }
        let pass = recording.pass.get_or_insert_with(|| {
            #[cfg(test)]
            gpu.faults.pass_begun();
            recording.encoder.begin_compute_pass(&Default::default()).forget_lifetime()
        });
        pass.set_pipeline(&pipeline);
        pass.set_bind_group(0, resources, &[]);
        pass.set_bind_group(1, &gpu.starting_at(part.range.start), &[]);
        match dispatch_size.indirect.filter(|_| part.range.start == 0 && part.is_last) {
            Some((buffer, offset)) => pass.dispatch_workgroups_indirect(buffer, offset),
            None => pass.dispatch_workgroups(part.workgroups[0], part.workgroups[1], 1),
        }
        Ok(())
    }

    /// Zeroes the first `bytes` of a buffer.
    pub fn clear(&mut self, buffer: &wgpu::Buffer, bytes: u64) -> Result<()> {
        let start = wgpu::BufferBinding { buffer, offset: 0, size: NonZero::new(bytes) };
        self.run(GpuKernel::Clear, &[BindingResource::Buffer(start)], DispatchSize::items((bytes / 4) as u32))
    }

    /// For copies and drawing, which end the compute pass.
    pub fn encoder(&mut self) -> Result<&mut wgpu::CommandEncoder> {
        // A submission of nothing but copies is sealed too, so that each one moves the tally.
        if let Some(tally) = &self.gpu.bound_tally
            && (self.recording.pass.is_some() || self.recording.tally == 0)
        {
            let (seal, one) = (&GpuKernel::Seal, DispatchSize::items(1));
            self.dispatch(seal, tally, one, &one.part(seal, 0, f64::INFINITY))?;
            self.recording.pass = None;
        }
        Ok(&mut self.recording.encoder)
    }

    /// Submits whatever has been recorded. The next result from the device will prove that it was done.
    pub fn flush(&mut self) -> Result<()> {
        if self.recording.dispatches == 0 {
            return Ok(());
        }
        let (started, work) = (Instant::now(), self.recording.work);
        let answer = self.submit()?;
        let Budget::Paced(in_flight) = &mut self.budget else { return Ok(()) };
        in_flight.add(self.gpu, started, work, answer)?;
        let round_trip = self.gpu.speed().round_trip();
        while in_flight.pacer.must_wait(round_trip) {
            if self.gpu.speed().is_round_trip_stale() {
                self.drain()?;
                return round_trip_of(self.gpu).map(drop);
            }
            in_flight.wait_for_one(self.gpu)?;
        }
        Ok(())
    }

    /// For paced work: returns once all of it has been done.
    pub fn drain(&mut self) -> Result<()> {
        self.flush()?;
        while let Budget::Paced(in_flight) = &mut self.budget
            && !in_flight.is_empty()
        {
            in_flight.wait_for_one(self.gpu)?;
        }
        Ok(())
    }

    /// Submits what has been recorded, and starts afresh. Collecting the result proves that it was done, and so
    /// was all that the device was given before.
    pub fn submit(&mut self) -> Result<Pending<()>> {
        Ok(self.submit_into(Staging::new(self.gpu, 0))?.into_pending(|_| ()))
    }

    /// Submits, and waits.
    pub fn finish(mut self) -> Result<()> {
        self.submit()?.collect()
    }

    /// As `submit`, and the result is what `decode` makes of the first `bytes` of `source`.
    pub fn download<T: Send + 'static>(
        &mut self,
        source: &wgpu::Buffer,
        bytes: u64,
        decode: impl FnOnce(&[u8]) -> T + Send + 'static,
    ) -> Result<Pending<T>> {
        // Paced work is timed by answers of its own.
        if matches!(self.budget, Budget::Paced(_)) {
            self.flush()?;
        }
        let staging = Staging::new(self.gpu, bytes);
        staging.record_copy(self.encoder()?, source, 0..bytes);
        Ok(self.submit_into(staging)?.into_pending(decode))
    }

    fn submit_into(&mut self, staging: Staging) -> Result<Readback> {
        let gpu = self.gpu;
        staging.record_tally(self.encoder()?, gpu);
        let Recording { encoder, tally, work, .. } =
            std::mem::replace(&mut self.recording, Recording::new(gpu));
        let (submission, expected_tally) = gpu.submit(encoder, tally)?;
        self.submissions += 1;
        if matches!(self.budget, Budget::Fixed(_)) {
            gpu.speed().note_unpaced(work);
        }
        Ok(Readback { gpu: gpu.clone(), submission, staging, expected_tally })
    }
}

/// How long the device takes to answer. Unless that was measured lately, it is now, so the device should be idle.
pub(crate) fn round_trip_of(gpu: &Arc<Gpu>) -> Result<Duration> {
    if gpu.speed().is_round_trip_stale() {
        let answer = Commands::new(gpu).submit()?;
        let started = Instant::now();
        answer.collect()?;
        gpu.speed().note_round_trip(started.elapsed());
    }
    Ok(gpu.speed().round_trip())
}
