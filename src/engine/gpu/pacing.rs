//! Groups passes into submissions that keep the device busy, but never for long: a driver resets a
//! device that does not answer for two seconds, and a window has to draw in between.

use super::device::Gpu;
use crate::error::Result;
use std::time::{Duration, Instant};

const TARGET: Duration = Duration::from_millis(25);
/// Bounds the harm when passes suddenly get slower, as when settled tiles wake up.
const MOST_PASSES: u32 = 128;

/// Commands on their way to the device.
pub(super) struct Submissions<'a> {
    gpu: &'a Gpu,
    pub encoder: wgpu::CommandEncoder,
    /// Passes in one submission, which follows how long the earlier ones took.
    pub batch: u32,
    recorded: u32,
    in_flight: Option<wgpu::SubmissionIndex>,
    last_finish: Instant,
}

impl<'a> Submissions<'a> {
    pub fn new(gpu: &'a Gpu, batch: u32) -> Self {
        Self { gpu, encoder: gpu.encoder(), batch, recorded: 0, in_flight: None, last_finish: Instant::now() }
    }

    /// Whether one pass is long enough to be worth submitting in pieces.
    pub fn passes_are_slow(&self) -> bool {
        self.batch == 1
    }

    pub fn submit(&mut self) -> wgpu::SubmissionIndex {
        self.gpu.queue.submit([std::mem::replace(&mut self.encoder, self.gpu.encoder()).finish()])
    }

    /// Counts a recorded pass. Returns whether that completed a batch, which has then been submitted.
    pub fn pass_recorded(&mut self) -> Result<bool> {
        self.recorded += 1;
        if self.recorded < self.batch {
            return Ok(false);
        }
        self.recorded = 0;
        let submission = self.submit();
        // Two are kept in flight, unless they are so long that the gap between them does not matter.
        let awaited =
            if self.passes_are_slow() { Some(submission) } else { self.in_flight.replace(submission) };
        if awaited.is_some() {
            self.gpu.wait(awaited)?;
            let took = std::mem::replace(&mut self.last_finish, Instant::now()).elapsed();
            let fitting = f64::from(self.batch) * TARGET.div_duration_f64(took);
            self.batch = (fitting as u32).clamp(1, MOST_PASSES.min(2 * self.batch));
        }
        Ok(true)
    }
}
