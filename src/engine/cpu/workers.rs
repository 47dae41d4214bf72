//! The threads that an engine works on.

use crate::error::{Error, Result};
use rayon::prelude::*;
use std::sync::{Arc, OnceLock};

#[derive(Clone)]
pub(super) enum Workers {
    /// Starts no thread, which matters to a small job and to a caller who runs many at once.
    CallingThread,
    Pool(Arc<rayon::ThreadPool>),
}

pub(crate) fn cores() -> usize {
    // Asking reads several files.
    static CORES: OnceLock<usize> = OnceLock::new();
    *CORES.get_or_init(|| std::thread::available_parallelism().map_or(1, usize::from))
}

impl Workers {
    /// `None` is every core. Rayon's global pool would serve for that, but it panics if it cannot start.
    pub fn new(threads: Option<usize>) -> Result<Self> {
        static ON_EVERY_CORE: OnceLock<Workers> = OnceLock::new();
        match (threads, ON_EVERY_CORE.get()) {
            // Far more threads than cores spend all their time looking for work.
            (Some(count), _) => Self::start(count.min(4 * cores())),
            (None, Some(shared)) => Ok(shared.clone()),
            (None, None) => Self::start(cores()).map(|new| ON_EVERY_CORE.get_or_init(|| new).clone()),
        }
    }

    fn start(count: usize) -> Result<Self> {
        if count == 1 {
            return Ok(Self::CallingThread);
        }
        let pool = rayon::ThreadPoolBuilder::new().num_threads(count).build();
        let refused = |cause| Error::machine(format_args!("cannot start {count} threads: {cause}"));
        Ok(Self::Pool(Arc::new(pool.map_err(refused)?)))
    }

    pub fn count(&self) -> usize {
        match self {
            Self::CallingThread => 1,
            Self::Pool(pool) => pool.current_num_threads(),
        }
    }

    /// Runs `work` on one of the threads, from where handing out jobs is cheapest.
    pub fn enter<T: Send>(&self, work: impl FnOnce() -> T + Send) -> T {
        match self {
            Self::CallingThread => work(),
            Self::Pool(pool) => pool.install(work),
        }
    }

    /// The results, in the order of the jobs.
    pub fn map<J: Send, T: Send>(
        &self,
        jobs: impl Iterator<Item = J>,
        work: impl Fn(J) -> T + Sync + Send,
    ) -> Vec<T> {
        let jobs: Vec<J> = jobs.collect();
        if jobs.len() <= 1 || matches!(self, Self::CallingThread) {
            return jobs.into_iter().map(work).collect();
        }
        self.enter(|| jobs.into_par_iter().with_max_len(1).map(work).collect())
    }
}
