//! The way into the library: without the GIL, but with an ear for Ctrl+C.

use crate::errors;
use pyo3::prelude::*;
use std::time::{Duration, Instant};
use torus_life::{Notice, Observer};

/// Taking the GIL from a busy thread takes 5 ms, so it is not done more often than this.
const BETWEEN_VISITS: Duration = Duration::from_millis(50);

/// A Python function of what is done and the total.
pub type Progress = Option<Py<PyAny>>;

/// Follows a job for Python. An exception, from a signal or from `progress`, cancels the job.
pub struct Follower {
    progress: Progress,
    position: Option<(u64, u64)>,
    next_visit: Instant,
    exception: Option<PyErr>,
    pub warnings: Vec<String>,
}

/// Does `work` without the GIL, and then raises or warns of whatever came up.
pub fn call<T: Send>(
    py: Python,
    progress: Progress,
    work: impl FnOnce(&mut Follower) -> torus_life::Result<T> + Send,
) -> PyResult<T> {
    let mut follower = Follower {
        progress,
        position: None,
        next_visit: Instant::now() + BETWEEN_VISITS,
        exception: None,
        warnings: Vec::new(),
    };
    let outcome = py.detach(|| errors::guarded(|| work(&mut follower)));
    if let Some(exception) = follower.exception {
        return Err(exception);
    }
    let result = outcome?;
    follower.report(py)?;
    follower.warnings.iter().try_for_each(|warning| errors::warn(py, warning))?;
    Ok(result)
}

impl Follower {
    /// Tells of progress, and answers whether to go on.
    pub fn reached(&mut self, done: u64, total: u64) -> bool {
        self.progress(done, total);
        !self.is_cancelled()
    }

    /// For work that had a limit, and needed only so much of it.
    pub fn finish_at(&mut self, done: u64) {
        self.progress(done, done);
    }

    fn report(&self, py: Python) -> PyResult<()> {
        match self.progress.as_ref().zip(self.position) {
            Some((progress, position)) => progress.call1(py, position).map(drop),
            None => Ok(()),
        }
    }
}

impl Observer for Follower {
    fn progress(&mut self, done: u64, total: u64) {
        self.position = Some((done, total));
    }

    fn is_cancelled(&mut self) -> bool {
        if self.exception.is_none() && Instant::now() >= self.next_visit {
            self.exception = Python::attach(|py| py.check_signals().and_then(|()| self.report(py))).err();
            self.next_visit = Instant::now() + BETWEEN_VISITS;
        }
        self.exception.is_some()
    }

    fn notice(&mut self, notice: &Notice) {
        if let Notice::Warning(warning) = notice {
            self.warnings.push(warning.clone());
        }
    }
}
