//! Work that goes on beside the session, while the world runs and is edited.

#[cfg(not(target_family = "wasm"))]
mod thread;
#[cfg(target_family = "wasm")]
pub(super) mod web_worker;
mod work;

pub(super) use work::{Portable, Work};

use crate::error::Result;
use std::time::Duration;
#[cfg(not(target_family = "wasm"))]
use thread::Running;
use web_time::Instant;
#[cfg(target_family = "wasm")]
use web_worker::Running;

/// How often a task is polled.
const POLL: Duration = Duration::from_millis(100);

/// Dropping it cancels the work.
pub(super) struct BackgroundTask<T> {
    running: Running<T>,
    started: Instant,
    polled: Instant,
}

impl<T: Portable> BackgroundTask<T> {
    pub fn start(work: impl Work<Output = T>) -> Result<Self> {
        let started = Instant::now();
        Ok(Self { running: Running::start(work)?, started, polled: started })
    }

    /// The progress that the work last reported.
    pub fn done(&self) -> u64 {
        self.running.done()
    }

    pub fn age(&self) -> Duration {
        self.started.elapsed()
    }

    /// Soon at first, so that a quick answer is not kept waiting.
    pub fn due(&self) -> Instant {
        self.polled + (self.polled - self.started).clamp(POLL / 20, POLL)
    }

    /// The outcome, once there is one.
    pub fn poll(&mut self) -> Option<Result<T>> {
        self.polled = Instant::now();
        self.running.poll()
    }

    /// Returns once the work has ended, however long that takes.
    #[cfg(not(target_family = "wasm"))]
    pub fn cancel(self) {
        self.running.cancel();
        self.wait();
    }

    /// Lets the work end by itself.
    #[cfg(not(target_family = "wasm"))]
    pub fn wait(self) -> Option<Result<T>> {
        self.running.wait()
    }
}
