//! The threads that an engine works on.

use crate::error::{Error, Result};
use crate::platform::IS_BROWSER;
use parking_lot::Mutex;
use rayon::prelude::*;
use std::sync::{Arc, OnceLock};

#[derive(Clone)]
pub(super) enum Workers {
    /// Starts no thread, which matters to a small job and to a caller who runs many at once.
    CallingThread,
    /// A process that is forked, as Python's are, inherits the pool but not its threads.
    Pool { threads: Arc<rayon::ThreadPool>, process: u32 },
}

pub fn cores() -> usize {
    // Asking reads several files.
    static CORES: OnceLock<usize> = OnceLock::new();
    *CORES.get_or_init(|| std::thread::available_parallelism().map_or(1, usize::from))
}

impl Workers {
    /// `None` is every core. Rayon's global pool would serve for that, but it panics if it cannot start.
    pub fn new(threads: Option<usize>) -> Result<Self> {
        static ON_EVERY_CORE: Mutex<Workers> = Mutex::new(Workers::CallingThread);
        if let Some(count) = threads {
            // Far more threads than cores spend all their time looking for work.
            return Self::start(count.min(4 * cores()));
        }
        let mut shared = ON_EVERY_CORE.lock();
        if shared.pool().is_none() {
            // Dropping an inherited pool would try to wake threads that are not there.
            std::mem::forget(std::mem::replace(&mut *shared, Self::start(cores())?));
        }
        Ok(shared.clone())
    }

    fn start(count: usize) -> Result<Self> {
        if count == 1 || IS_BROWSER {
            return Ok(Self::CallingThread);
        }
        let pool = rayon::ThreadPoolBuilder::new().num_threads(count).build();
        let refused = |cause| Error::machine(format_args!("cannot start {count} threads: {cause}"));
        Ok(Self::Pool { threads: Arc::new(pool.map_err(refused)?), process: std::process::id() })
    }

    /// The pool, if this process has its threads.
    fn pool(&self) -> Option<&rayon::ThreadPool> {
        match self {
            Self::Pool { threads, process } if *process == std::process::id() => Some(threads),
            _ => None,
        }
    }

    pub fn count(&self) -> usize {
        match self {
            Self::CallingThread => 1,
            Self::Pool { threads, .. } => threads.current_num_threads(),
        }
    }

    /// Runs `work` on one of the threads, from where handing out jobs is cheapest.
    pub fn enter<T: Send>(&self, work: impl FnOnce() -> T + Send) -> T {
        match self.pool() {
            Some(pool) => pool.install(work),
            None => work(),
        }
    }

    /// The results, in the order of the jobs.
    pub fn map<J: Send, T: Send>(
        &self,
        jobs: impl Iterator<Item = J>,
        work: impl Fn(J) -> T + Sync + Send,
    ) -> Vec<T> {
        let jobs: Vec<J> = jobs.collect();
        match self.pool().filter(|_| jobs.len() > 1) {
            Some(pool) => pool.install(|| jobs.into_par_iter().with_max_len(1).map(work).collect()),
            None => jobs.into_iter().map(work).collect(),
        }
    }
}
