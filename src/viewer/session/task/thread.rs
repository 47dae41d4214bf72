//! A task on a thread of its own.

use super::work::{Portable, Work};
use crate::error::{Error, Result};
use crate::jobs::Observer;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, AtomicU64, Ordering::Relaxed};
use std::thread::{self, JoinHandle};
use std::time::{Duration, Instant};

/// Cancelled work is waited for this long, as it may be using a device that is about to close. Then it is left to
/// end by itself, so that it cannot keep the session from saving.
const JOIN_TIMEOUT: Duration = Duration::from_secs(1);

pub(super) struct Running<T> {
    thread: Option<JoinHandle<Result<T>>>,
    signals: Arc<Signals>,
}

#[derive(Default)]
struct Signals {
    is_cancelled: AtomicBool,
    done: AtomicU64,
}

impl Observer for &Signals {
    fn progress(&mut self, done: u64, _: u64) {
        self.done.store(done, Relaxed);
    }

    fn is_cancelled(&mut self) -> bool {
        self.is_cancelled.load(Relaxed)
    }
}

impl<T: Portable> Running<T> {
    pub fn start<W: Work<Output = T>>(work: W) -> Result<Self> {
        let signals = Arc::<Signals>::default();
        let shared = signals.clone();
        let thread = thread::Builder::new().name(W::NAME.to_owned()).spawn(move || work.run(&mut &*shared));
        let thread = thread.map_err(|cause| Error::machine("cannot start a thread").because(cause))?;
        Ok(Self { thread: Some(thread), signals })
    }

    pub fn done(&self) -> u64 {
        self.signals.done.load(Relaxed)
    }

    pub fn poll(&mut self) -> Option<Result<T>> {
        self.thread.take_if(|thread| thread.is_finished()).map(outcome)
    }

    pub fn wait(mut self) -> Option<Result<T>> {
        self.thread.take().map(outcome)
    }
}

impl<T> Running<T> {
    pub fn cancel(&self) {
        self.signals.is_cancelled.store(true, Relaxed);
    }
}

fn outcome<T>(thread: JoinHandle<Result<T>>) -> Result<T> {
    thread.join().map_err(|_| Error::machine("the work stopped unexpectedly"))?
}

impl<T> Drop for Running<T> {
    fn drop(&mut self) {
        self.cancel();
        let deadline = Instant::now() + JOIN_TIMEOUT;
        while self.thread.as_ref().is_some_and(|thread| !thread.is_finished()) && Instant::now() < deadline {
            thread::sleep(Duration::from_millis(1));
        }
    }
}
