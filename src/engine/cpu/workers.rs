//! The threads that an engine works on.

use crate::error::{Error, Result};
use rayon::prelude::*;
use std::sync::Arc;

#[derive(Clone)]
pub(super) enum Workers {
    /// Starts no thread, which matters to a small job and to a caller who runs many at once.
    CallingThread,
    /// Rayon's global pool.
    AllCores,
    Pool(Arc<rayon::ThreadPool>),
}

impl Workers {
    pub fn new(threads: Option<usize>) -> Result<Self> {
        Ok(match threads {
            None => Self::AllCores,
            Some(1) => Self::CallingThread,
            Some(count) => {
                let pool = rayon::ThreadPoolBuilder::new().num_threads(count).build();
                let refused = |cause| Error::machine(format_args!("cannot start {count} threads: {cause}"));
                Self::Pool(Arc::new(pool.map_err(refused)?))
            }
        })
    }

    pub fn count(&self) -> usize {
        match self {
            Self::CallingThread => 1,
            Self::AllCores => rayon::current_num_threads(),
            Self::Pool(pool) => pool.current_num_threads(),
        }
    }

    /// Runs `work` on one of the threads, from where handing out jobs is cheapest.
    pub fn enter<T: Send>(&self, work: impl FnOnce() -> T + Send) -> T {
        match self {
            Self::CallingThread => work(),
            Self::AllCores => rayon::scope(|_| work()),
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
