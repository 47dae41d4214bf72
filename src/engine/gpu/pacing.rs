//! Groups passes into submissions that keep the device busy, but never for long: a driver resets a
//! device that does not answer for two seconds, and a window has to draw in between.

use crate::cells::pending::Pending;
use crate::error::Result;
use crate::gpu::Gpu;
use crate::gpu::commands::Commands;
use std::collections::VecDeque;
use std::sync::Arc;
use std::time::Duration;
use web_time::Instant;

const TARGET: Duration = Duration::from_millis(25);
/// A frame joins the card's queue behind two submissions, and all three should fit one refresh.
const TARGET_IN_A_WINDOW: Duration = Duration::from_millis(5);
/// Bounds the harm when passes suddenly get slower, as when settled tiles wake up.
const MOST_PASSES: u32 = 128;

/// Commands on their way to the device.
pub(super) struct Submissions<'a> {
    pub commands: Commands<'a>,
    /// Passes in one submission, which follows how long the earlier ones took.
    pub batch: u32,
    recorded: u32,
    in_flight: VecDeque<Pending<()>>,
    last_finish: Instant,
    last_taken: Instant,
}

impl<'a> Submissions<'a> {
    pub fn new(gpu: &'a Arc<Gpu>, batch: u32) -> Self {
        Self {
            commands: Commands::new(gpu),
            batch,
            recorded: 0,
            in_flight: VecDeque::new(),
            last_finish: Instant::now(),
            last_taken: Instant::now(),
        }
    }

    /// Whether one pass is long enough to be worth submitting in pieces.
    pub fn passes_are_slow(&self) -> bool {
        self.batch == 1
    }

    pub fn submit(&mut self) -> Result<()> {
        self.in_flight.push_back(self.commands.submit()?);
        Ok(())
    }

    /// Counts a recorded pass. Returns whether that completed a batch, which has then been submitted.
    pub fn pass_recorded(&mut self) -> Result<bool> {
        self.recorded += 1;
        if self.recorded < self.batch {
            return Ok(false);
        }
        self.recorded = 0;
        self.submit()?;
        // One is left running, unless they are so long that the gap between them does not matter.
        let left_running = usize::from(!self.passes_are_slow());
        if self.in_flight.len() > left_running {
            self.wait(left_running)?;
            let gpu = self.commands.gpu;
            let target = if gpu.has_window && !gpu.is_software() { TARGET_IN_A_WINDOW } else { TARGET };
            let took = std::mem::replace(&mut self.last_finish, Instant::now()).elapsed();
            let fitting = f64::from(self.batch) * target.div_duration_f64(took);
            self.batch = (fitting as u32).clamp(1, MOST_PASSES.min(2 * self.batch));
        }
        Ok(true)
    }

    /// Returns once everything recorded has been done.
    pub fn drain(&mut self) -> Result<()> {
        if !self.commands.is_empty() {
            self.submit()?;
        }
        self.recorded = 0;
        self.wait(0)
    }

    /// The time since this was last called.
    pub fn take_time(&mut self) -> Duration {
        std::mem::replace(&mut self.last_taken, Instant::now()).elapsed()
    }

    fn wait(&mut self, left_running: usize) -> Result<()> {
        let finished = self.in_flight.len().saturating_sub(left_running);
        self.in_flight.drain(..finished).try_for_each(Pending::collect)
    }
}
