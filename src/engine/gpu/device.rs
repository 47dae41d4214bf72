//! An open device, on which every failure is an error and none is a panic.

use super::adapters;
use super::kernel::Kernel;
use super::queue::Queue;
use crate::error::{Error, ErrorKind, Result};
use crate::units::format_bytes;
use std::cell::Cell;
use std::collections::HashMap;
use std::panic::{self, AssertUnwindSafe};
use std::sync::{Arc, Mutex, MutexGuard, Once, OnceLock, PoisonError, mpsc};
use wgpu::{BufferUsages, ErrorFilter};

#[derive(Debug)]
pub(crate) struct Gpu {
    #[cfg_attr(not(feature = "viewer"), allow(dead_code, reason = "only a window reads it"))]
    pub adapter: wgpu::Adapter,
    pub device: wgpu::Device,
    pub queue: Queue,
    pub info: wgpu::AdapterInfo,
    /// The loss of the device, or the first error that no scope caught. Nothing is trusted after it.
    failure: Arc<OnceLock<Error>>,
    pipelines: Mutex<HashMap<Kernel, wgpu::ComputePipeline>>,
}

impl Gpu {
    /// Opens the best adapter that has the name and can draw on the surface.
    pub fn open(
        instance: &wgpu::Instance,
        name: Option<&str>,
        surface: Option<&wgpu::Surface>,
    ) -> Result<Arc<Self>> {
        let adapter = adapters::choose(instance, name, surface)?;
        let info = adapter.get_info();
        let descriptor = wgpu::DeviceDescriptor {
            required_limits: adapter.limits(),
            memory_hints: wgpu::MemoryHints::MemoryUsage,
            ..Default::default()
        };
        let (device, queue) = pollster::block_on(adapter.request_device(&descriptor)).map_err(|cause| {
            Error::machine(format_args!("cannot open {}: {cause}", adapters::describe(&info)))
        })?;
        let queue = Queue::new(queue);

        let failure = Arc::new(OnceLock::new());
        let (on_error, on_loss) = (failure.clone(), failure.clone());
        device.on_uncaptured_error(Arc::new(move |cause| _ = on_error.set(translate(cause))));
        device.set_device_lost_callback(move |_, cause| _ = on_loss.set(lost(&cause)));
        Ok(Arc::new(Self { adapter, device, queue, info, failure, pipelines: Mutex::default() }))
    }

    /// The device that this process uses when it has no window. Opening one is slow, so it is kept.
    pub fn shared(name: Option<&str>) -> Result<Arc<Self>> {
        static OPENED: Mutex<Vec<(Option<String>, Arc<Gpu>)>> = Mutex::new(Vec::new());
        let mut opened = lock(&OPENED);
        opened.retain(|(_, gpu)| gpu.check().is_ok());
        if let Some((_, gpu)) = opened.iter().find(|(asked, _)| asked.as_deref() == name) {
            return Ok(gpu.clone());
        }
        let gpu = Self::open(&adapters::instance(None), name, None)?;
        opened.push((name.map(str::to_owned), gpu.clone()));
        Ok(gpu)
    }

    pub fn name(&self) -> String {
        adapters::describe(&self.info)
    }

    /// Whether the adapter is a program running on the CPU.
    pub fn is_software(&self) -> bool {
        self.info.device_type == wgpu::DeviceType::Cpu
    }

    /// Fails once the device is lost.
    pub fn check(&self) -> Result<()> {
        self.failure.get().cloned().map_or(Ok(()), Err)
    }

    /// Runs `work`, and fails with whatever the device had to say about it.
    pub fn guarded<T>(&self, work: impl FnOnce() -> Result<T>) -> Result<T> {
        self.check()?;
        // Innermost last. Running out of memory comes first, as it causes invalid use afterwards.
        let filters = [ErrorFilter::Validation, ErrorFilter::Internal, ErrorFilter::OutOfMemory];
        let scopes = filters.map(|filter| self.device.push_error_scope(filter));
        let result = work();
        let causes: Vec<_> =
            scopes.into_iter().rev().filter_map(|scope| pollster::block_on(scope.pop())).collect();
        self.check()?;
        causes.into_iter().next().map_or(result, |cause| Err(translate(cause)))
    }

    /// Runs `create`, and adds its `bytes` to those `held`. A card does not say how much memory it has, so
    /// what was held when it refused is the best figure there is.
    pub(super) fn allocate<T>(&self, held: &mut u64, bytes: u64, create: impl FnOnce() -> T) -> Result<T> {
        let created = self.guarded(|| Ok(create())).map_err(|error| match error.kind() {
            ErrorKind::Memory => {
                Error::memory(format_args!("{} ran out after {}", self.name(), format_bytes((*held).into())))
            }
            _ => error,
        });
        *held += bytes;
        created
    }

    /// Blocks until a submission has finished, or else all of them.
    pub fn wait(&self, submission: Option<wgpu::SubmissionIndex>) -> Result<()> {
        self.check()?;
        let wait = wgpu::PollType::Wait { submission_index: submission, timeout: None };
        match without_panic(|| self.device.poll(wait)) {
            Some(Ok(_)) => self.check(),
            Some(Err(cause)) => Err(Error::machine(format_args!("the GPU did not finish its work: {cause}"))),
            None => Err(self.failure.get_or_init(|| lost("it stopped answering")).clone()),
        }
    }

    pub fn encoder(&self) -> wgpu::CommandEncoder {
        self.device.create_command_encoder(&Default::default())
    }

    /// A buffer of zeros.
    pub fn buffer(&self, size: u64, usage: BufferUsages) -> wgpu::Buffer {
        self.device.create_buffer(&wgpu::BufferDescriptor {
            label: None,
            size,
            usage,
            mapped_at_creation: false,
        })
    }

    /// A buffer of zeros that kernels can write and that can be copied either way.
    pub(super) fn storage(&self, size: u64) -> wgpu::Buffer {
        self.buffer(size, BufferUsages::STORAGE | BufferUsages::COPY_SRC | BufferUsages::COPY_DST)
    }

    /// A buffer with contents. wgpu's own helper panics when memory runs out.
    pub fn upload(&self, contents: &[u8], usage: BufferUsages) -> wgpu::Buffer {
        let buffer = self.buffer(contents.len() as u64, usage | BufferUsages::COPY_DST);
        self.queue.write_buffer(&buffer, 0, contents);
        buffer
    }

    /// Submits `encoder`, waits, and fills `contents` from the start of `source`.
    pub fn download(
        &self,
        mut encoder: wgpu::CommandEncoder,
        source: &wgpu::Buffer,
        contents: &mut [u8],
    ) -> Result<()> {
        let size = contents.len() as u64;
        let staging = self.buffer(size, BufferUsages::MAP_READ | BufferUsages::COPY_DST);
        encoder.copy_buffer_to_buffer(source, 0, &staging, 0, size);
        let submission = self.queue.submit([encoder.finish()]);
        let (sender, mapped) = mpsc::channel();
        staging.map_async(wgpu::MapMode::Read, .., move |outcome| _ = sender.send(outcome));
        self.wait(Some(submission))?;
        let outcome = loop {
            // Another thread's submission can hold the mapping back, or its wait can run the callback.
            match mapped.try_recv() {
                Err(mpsc::TryRecvError::Empty) => self.wait(None)?,
                outcome => break outcome,
            }
        };
        let view =
            outcome.ok().and_then(|mapped| mapped.ok()).and_then(|()| staging.get_mapped_range(..).ok());
        contents
            .copy_from_slice(&view.ok_or_else(|| Error::machine("cannot read results back from the GPU"))?);
        Ok(())
    }

    /// Compiles a kernel the first time that it is asked for.
    pub(super) fn pipeline(&self, kernel: Kernel) -> Result<wgpu::ComputePipeline> {
        let mut pipelines = lock(&self.pipelines);
        if let Some(pipeline) = pipelines.get(&kernel) {
            return Ok(pipeline.clone());
        }
        let pipeline = self.guarded(|| Ok(kernel.compile(&self.device)))?;
        pipelines.insert(kernel, pipeline.clone());
        Ok(pipeline)
    }
}

/// What these locks guard is whole at every moment, so a panic elsewhere does not spoil it.
fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}

fn lost(cause: &str) -> Error {
    let separator = if cause.is_empty() { "" } else { ": " };
    Error::machine(format_args!("the GPU device was lost{separator}{cause}"))
}

fn translate(cause: wgpu::Error) -> Error {
    match cause {
        wgpu::Error::OutOfMemory { .. } => Error::memory("the GPU ran out of memory"),
        wgpu::Error::Validation { description, .. } | wgpu::Error::Internal { description, .. } => {
            Error::machine(format_args!(
                "the GPU failed: {}",
                description.split_whitespace().collect::<Vec<_>>().join(" ")
            ))
        }
    }
}

/// wgpu reports a device that is lost during a wait only by panicking. This catches that panic and
/// keeps it off the terminal; every other panic still reaches the hook that was there before.
fn without_panic<T>(call: impl FnOnce() -> T) -> Option<T> {
    thread_local!(static EXPECTED: Cell<bool> = const { Cell::new(false) });
    static HOOK: Once = Once::new();
    HOOK.call_once(|| {
        let earlier = panic::take_hook();
        panic::set_hook(Box::new(move |panic| {
            if !EXPECTED.get() {
                earlier(panic);
            }
        }));
    });
    EXPECTED.set(true);
    let result = panic::catch_unwind(AssertUnwindSafe(call));
    EXPECTED.set(false);
    result.ok()
}
