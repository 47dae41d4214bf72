//! The way back from the device: the results of a submission, with proof that all of it was done.
//!
//! wgpu takes a command buffer that Metal has given up on for one that finished. So the device keeps a
//! tally: each dispatch that steps cells adds one, and so does the last of each compute pass. Every
//! submission ends by reading the tally back. If it falls short, the device is never used again. It is never
//! reset, so one result vouches for all the work before it, whether or not anybody waited for that.

#[cfg(target_family = "wasm")]
use super::canvas_readback;
use super::device::{Gpu, TALLY_BYTES};
use crate::cells::pending::{Outstanding, Pending};
use crate::error::{Error, Result};
use std::ops::Range;
use std::sync::mpsc::{self, Receiver, TryRecvError};
use std::sync::{Arc, OnceLock};
use std::time::Duration;
use web_time::Instant;
use wgpu::{Buffer, BufferUsages, CommandEncoder};

/// Whatever is being downloaded, and then the tally.
#[derive(Clone)]
pub(super) struct Staging {
    to_map: Buffer,
    /// The same again, for a browser in which the mapping cannot be waited for.
    to_draw: Option<Buffer>,
}

impl Staging {
    pub fn new(gpu: &Gpu, bytes: u64) -> Self {
        let bytes = bytes + TALLY_BYTES;
        #[cfg(target_family = "wasm")]
        let to_draw =
            (gpu.is_webgpu() && !crate::platform::can_wait_for_callback()).then(|| gpu.storage(bytes));
        #[cfg(not(target_family = "wasm"))]
        let to_draw = None;
        Self { to_map: gpu.buffer(bytes, BufferUsages::MAP_READ | BufferUsages::COPY_DST), to_draw }
    }

    /// Copies the start of `source` to `place`.
    pub fn record_copy(&self, encoder: &mut CommandEncoder, source: &Buffer, place: Range<u64>) {
        for target in std::iter::once(&self.to_map).chain(&self.to_draw) {
            encoder.copy_buffer_to_buffer(source, 0, target, place.start, place.end - place.start);
        }
    }

    pub fn record_tally(&self, encoder: &mut CommandEncoder, gpu: &Gpu) {
        self.record_copy(encoder, &gpu.tally, self.to_map.size() - TALLY_BYTES..self.to_map.size());
    }
}

/// For work that has been submitted.
#[derive(Clone)]
pub(super) struct Readback {
    pub gpu: Arc<Gpu>,
    pub submission: wgpu::SubmissionIndex,
    pub staging: Staging,
    pub expected_tally: u32,
}

impl Readback {
    /// What `decode` makes of the downloaded bytes, once the tally has been found right.
    pub fn into_pending<T: Send + 'static>(
        self,
        decode: impl FnOnce(&[u8]) -> T + Send + 'static,
    ) -> Pending<T> {
        let (sender, callback) = mpsc::channel();
        self.staging.to_map.map_async(wgpu::MapMode::Read, .., move |outcome| {
            _ = sender.send(outcome.map(|()| Instant::now()));
            #[cfg(target_family = "wasm")]
            crate::platform::wake();
        });
        let drawn = Arc::<OnceLock<Vec<u8>>>::default();
        let mapping = Mapping { readback: self.clone(), callback, mapped: None, drawn: drawn.clone() };
        Pending::after(mapping, move || match drawn.get() {
            Some(bytes) => self.redeem(bytes, decode),
            None => {
                let bytes = self.staging.to_map.get_mapped_range(..).map_err(|_| unreadable(&self.gpu))?;
                self.redeem(&bytes, decode)
            }
        })
    }

    fn redeem<T>(&self, bytes: &[u8], decode: impl FnOnce(&[u8]) -> T) -> Result<T> {
        let gpu = &self.gpu;
        let (downloaded, tally) = bytes.split_at(bytes.len() - TALLY_BYTES as usize);
        let completed: u32 = bytemuck::pod_read_unaligned(tally);
        if completed != self.expected_tally {
            return Err(gpu.fail(Error::machine(format_args!(
                "{} did not complete all the passes that it was given, so its cells cannot be trusted: \
                 its driver may have reset it",
                gpu.name()
            ))));
        }
        Ok(decode(downloaded))
    }
}

/// A staging buffer on its way into the host's memory.
struct Mapping {
    readback: Readback,
    callback: Receiver<Result<Instant, wgpu::BufferAsyncError>>,
    mapped: Option<Instant>,
    /// Its bytes, if they have been read through a canvas instead.
    drawn: Arc<OnceLock<Vec<u8>>>,
}

impl Mapping {
    fn delay(&self) -> Duration {
        self.readback.gpu.mock.map_or(Duration::ZERO, |mock| mock.delay)
    }

    /// Returns whether the buffer is mapped afterwards.
    fn poll(&mut self, how: wgpu::PollType) -> Result<bool> {
        self.readback.gpu.poll(how)?;
        if self.mapped.is_none() {
            self.mapped = match self.callback.try_recv() {
                Ok(Ok(time)) => Some(time),
                Err(TryRecvError::Empty) => None,
                Ok(Err(_)) | Err(TryRecvError::Disconnected) => return Err(unreadable(&self.readback.gpu)),
            };
        }
        Ok(self.mapped.is_some_and(|time| time.elapsed() >= self.delay()))
    }
}

impl Outstanding for Mapping {
    fn is_done(&mut self) -> Result<bool> {
        Ok(self.drawn.get().is_some() || self.poll(wgpu::PollType::Poll)?)
    }

    #[cfg(target_family = "wasm")]
    fn wait(&mut self) -> Result<()> {
        while !self.is_done()? {
            let Readback { gpu, staging, .. } = &self.readback;
            if let Some(buffer) = &staging.to_draw {
                _ = self.drawn.set(canvas_readback::read(gpu, buffer).map_err(|cause| gpu.fail(cause))?);
                // Otherwise a long save would hold all of its bands until it ended.
                [buffer, &staging.to_map].into_iter().for_each(Buffer::destroy);
            } else if gpu.is_webgpu() {
                crate::platform::wait_for_callback();
            }
        }
        Ok(())
    }

    #[cfg(not(target_family = "wasm"))]
    fn wait(&mut self) -> Result<()> {
        const SHORTEST_NAP: Duration = Duration::from_micros(50);
        const LONGEST_NAP: Duration = Duration::from_millis(1);
        let started = Instant::now();
        // Another thread's submission can hold the callback back, so a second wait is for all of them.
        let mut submission = Some(self.readback.submission.clone());
        loop {
            // wgpu's own wait holds a lock that presenting a frame needs, so beside a window this only looks.
            // A mock card's delay runs from when each submission is seen to end, so that has to look too.
            let how = if self.readback.gpu.has_window || !self.delay().is_zero() {
                wgpu::PollType::Poll
            } else {
                wgpu::PollType::Wait { submission_index: submission.take(), timeout: None }
            };
            if self.poll(how)? {
                return Ok(());
            }
            // On Windows a sleep has a precise timer, while a timed wait for a notification takes 15.6 ms.
            std::thread::sleep((started.elapsed() / 8).clamp(SHORTEST_NAP, LONGEST_NAP));
        }
    }
}

fn unreadable(gpu: &Gpu) -> Error {
    gpu.fail(Error::machine("cannot read results back from the GPU"))
}
