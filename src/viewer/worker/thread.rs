//! A simulation on a thread of its own.

use super::mailbox::{Mailbox, Pictures, RunningCommand, UiState, View, WorkerUpdate};
use super::simulation::{Display, Simulation};
use crate::error::{Error, Result};
use crate::gpu::Gpu;
use crate::viewer::session::{Command, Opening};
use std::sync::Arc;
use std::sync::mpsc::{self, Receiver, RecvTimeoutError, SyncSender};
use std::thread::{self, JoinHandle};
use std::time::{Duration, Instant};

pub(in crate::viewer) struct Worker {
    mailbox: Arc<Mailbox>,
    /// What wakes the thread, and the thread. It ends once the first has gone and it has served the mailbox.
    running: Option<(SyncSender<()>, JoinHandle<()>)>,
}

impl Worker {
    /// Returns once the world is built. `gpu` draws the window, and `wake` is called whenever there is an update.
    pub fn start(
        mut opening: Opening,
        gpu: &Arc<Gpu>,
        wake: impl Fn() + Send + 'static,
    ) -> Result<(Self, UiState)> {
        opening.world.engine.gpu = gpu.can_compute().then(|| gpu.clone());
        let display = Display { is_software: gpu.is_software(), shares_device: gpu.can_compute() };
        let mailbox = Arc::<Mailbox>::default();
        let shared = mailbox.clone();
        let (report, started) = mpsc::channel();
        let (wakeup, wakeups) = mpsc::sync_channel(1);
        let body = move || match Simulation::start(opening, display, shared) {
            Ok((simulation, ui_state)) => {
                _ = report.send(Ok(ui_state));
                drive(simulation, &wakeups, &wake);
            }
            Err(error) => _ = report.send(Err(error)),
        };
        let thread = thread::Builder::new().name("simulation".to_owned()).spawn(body);
        let thread = thread.map_err(|cause| Error::machine("cannot start a thread").because(cause))?;
        let worker = Self { mailbox, running: Some((wakeup, thread)) };
        Ok((worker, started.recv().map_err(|_| died())??))
    }

    pub fn send(&mut self, command: Command) {
        self.mailbox.send(command);
        self.wake();
    }

    pub fn look(&mut self, view: View) {
        self.mailbox.look(view);
        self.wake();
    }

    pub fn update(&mut self) -> Result<(WorkerUpdate, Pictures)> {
        if self.running.as_ref().is_some_and(|(_, thread)| thread.is_finished()) {
            return Err(died());
        }
        Ok(self.mailbox.take_update())
    }

    /// Whether the updates so far reflect every command sent.
    pub fn is_caught_up(&self) -> bool {
        self.mailbox.is_caught_up()
    }

    pub fn task(&self) -> Option<RunningCommand> {
        self.mailbox.task()
    }

    fn wake(&self) {
        self.running.iter().for_each(|(wakeup, _)| _ = wakeup.try_send(()));
    }
}

/// Waits, so that unsaved edits reach their backups and the device is not torn down while in use.
impl Drop for Worker {
    fn drop(&mut self) {
        self.mailbox.send(Command::Stop);
        if let Some((wakeup, thread)) = self.running.take() {
            drop(wakeup);
            _ = thread.join();
        }
    }
}

fn drive(mut simulation: Simulation, wakeups: &Receiver<()>, wake: &dyn Fn()) {
    loop {
        let wait =
            simulation.due().map_or(Duration::MAX, |due| due.saturating_duration_since(Instant::now()));
        let is_last_step = wakeups.recv_timeout(wait) == Err(RecvTimeoutError::Disconnected);
        if simulation.step() {
            wake();
        }
        if is_last_step {
            return;
        }
    }
}

fn died() -> Error {
    Error::machine("the simulation stopped unexpectedly")
}
