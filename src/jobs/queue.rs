//! Jobs that are done on several threads, and whose results are taken in order.

use super::observer::Observer;
use crate::engine::Watch;
use crate::error::{Error, Result};
use crate::platform::IS_BROWSER;
use parking_lot::Mutex;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::mpsc::{self, Receiver, RecvTimeoutError, SyncSender};
use std::thread;
use std::time::Duration;

/// How often the observer is asked whether to stop, while a slow job is awaited.
const POLL_INTERVAL: Duration = Duration::from_millis(50);

/// How many threads do the jobs, and how many finished ones may wait behind a slow one.
#[derive(Clone, Copy)]
pub(super) struct Queue {
    pub workers: usize,
    pub backlog: usize,
}

impl Queue {
    /// Each thread makes its own worker. `take` is handed the results on this thread. Once it or a job fails, or
    /// the observer cancels, the other jobs are stopped through their watch.
    pub fn run<J, R: Send, W: FnMut(J, Watch) -> Result<R>>(
        self,
        mut jobs: impl Iterator<Item = J> + Send,
        new_worker: impl Fn() -> W + Sync,
        observer: &mut dyn Observer,
        mut take: impl FnMut(R, &mut dyn Observer) -> Result<()>,
    ) -> Result<()> {
        if IS_BROWSER {
            // A page's task has only its own thread, and is stopped from outside.
            let mut work = new_worker();
            return jobs.try_for_each(|job| take(work(job, &mut |_| true)?, observer));
        }
        let (queue, places) = mpsc::sync_channel::<Receiver<Result<R>>>(self.backlog);
        let jobs = Mutex::new(jobs);
        let abandoned = AtomicBool::new(false);
        let serve = |queue: SyncSender<_>| {
            // Taking a job and queueing the place for its result are one step, which is what keeps the order.
            let next = || {
                let mut jobs = jobs.lock();
                let job = jobs.next()?;
                let (result, place) = mpsc::sync_channel(1);
                queue.send(place).ok().map(|()| (job, result))
            };
            let mut work = new_worker();
            while let Some((job, result)) = next() {
                // Nobody waits for the result once the whole has ended.
                let _ = result.send(work(job, &mut |_| !abandoned.load(Ordering::Relaxed)));
            }
        };
        thread::scope(|scope| {
            let started = std::iter::repeat_n(queue, self.workers).try_for_each(|queue| {
                let spawned = thread::Builder::new().spawn_scoped(scope, move || serve(queue));
                spawned.map(drop).map_err(|cause| Error::machine("cannot start a thread").because(cause))
            });
            let outcome = started.and_then(|()| {
                places.iter().try_for_each(|place| take(wait_for(place, observer)?, observer))
            });
            abandoned.store(true, Ordering::Relaxed);
            drop(places);
            outcome
        })
    }
}

fn wait_for<R>(place: Receiver<Result<R>>, observer: &mut dyn Observer) -> Result<R> {
    while !observer.is_cancelled() {
        match place.recv_timeout(POLL_INTERVAL) {
            Ok(result) => return result,
            Err(RecvTimeoutError::Timeout) => {}
            Err(RecvTimeoutError::Disconnected) => return Err(Error::machine("a worker has died")),
        }
    }
    Err(Error::cancelled())
}
