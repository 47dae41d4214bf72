//! What steps the session and samples its cells for the window.
//!
//! The window and the [`Simulation`] talk only through a [`Mailbox`]. Any loop can drive a simulation by
//! calling its `step`. On the desktop that loop is the [`Worker`]'s thread.

mod mailbox;
mod overview;
mod recorder;
mod simulation;
#[cfg(test)]
mod tests;

pub(super) use mailbox::{NOTICEABLE, News, Order, Situation, Take, Task, Verdict, View};
pub(super) use overview::{Map, can_show_activity};

use super::session::{Command, Opening};
use crate::error::{Error, Result};
use crate::gpu::Gpu;
use mailbox::Mailbox;
use simulation::Simulation;
use std::sync::Arc;
use std::sync::mpsc::{self, Receiver, RecvTimeoutError, Sender};
use std::thread::JoinHandle;
use std::time::{Duration, Instant};

/// A simulation on a thread of its own.
pub(super) struct Worker {
    mailbox: Arc<Mailbox>,
    /// Wakes the thread. Dropping it ends the thread, once the mailbox has been served.
    doorbell: Option<Sender<()>>,
    thread: Option<JoinHandle<()>>,
}

impl Worker {
    /// Returns once the world is built. `wake` is called whenever there is news.
    pub fn start(
        opening: Opening,
        gpu: Arc<Gpu>,
        wake: impl Fn() + Send + 'static,
    ) -> Result<(Self, Situation)> {
        let (doorbell, rings) = mpsc::channel();
        let (report, started) = mpsc::channel();
        let mailbox = Arc::<Mailbox>::default();
        let shared = mailbox.clone();
        let body = move || match Simulation::start(opening, gpu, shared) {
            Err(error) => _ = report.send(Err(error)),
            Ok((simulation, situation)) => {
                _ = report.send(Ok(situation));
                drive(simulation, &rings, &wake);
            }
        };
        let thread = std::thread::Builder::new().name("simulation".into()).spawn(body);
        let thread =
            thread.map_err(|cause| Error::machine(format_args!("cannot start a thread: {cause}")))?;
        let situation = started.recv().map_err(|_| died())??;
        Ok((Self { mailbox, doorbell: Some(doorbell), thread: Some(thread) }, situation))
    }

    pub fn send(&self, order: Order) {
        self.mailbox.send(order);
        self.ring();
    }

    pub fn look(&self, view: View) {
        self.mailbox.look(view);
        self.ring();
    }

    pub fn news(&self) -> Result<News> {
        if self.thread.as_ref().is_some_and(JoinHandle::is_finished) {
            return Err(died());
        }
        Ok(self.mailbox.take_news())
    }

    /// Whether the news so far reflects every order sent.
    pub fn is_caught_up(&self) -> bool {
        self.mailbox.is_caught_up()
    }

    pub fn task(&self) -> Option<Task> {
        self.mailbox.task()
    }

    fn ring(&self) {
        _ = self.doorbell.as_ref().map(|doorbell| doorbell.send(()));
    }
}

/// Waits, so that unsaved edits reach their backups and the device is not torn down while in use.
impl Drop for Worker {
    fn drop(&mut self) {
        self.send(Command::Stop.into());
        self.doorbell = None;
        _ = self.thread.take().map(JoinHandle::join);
    }
}

fn drive(mut simulation: Simulation, rings: &Receiver<()>, wake: &dyn Fn()) {
    loop {
        let wait =
            simulation.due().map_or(Duration::MAX, |due| due.saturating_duration_since(Instant::now()));
        if rings.recv_timeout(wait) == Err(RecvTimeoutError::Disconnected) {
            return;
        }
        // One step answers every ring so far.
        rings.try_iter().count();
        if simulation.step() {
            wake();
        }
    }
}

fn died() -> Error {
    Error::machine("the simulation stopped unexpectedly")
}
