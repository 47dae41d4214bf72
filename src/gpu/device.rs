//! An open device, on which every failure is an error and none is a panic.

use super::adapters;
use super::binding;
use super::kernel::{GpuKernel, PART_BINDINGS};
use super::mock::MockCard;
use super::queue::Queue;
use super::speed::Speed;
use crate::error::{Error, ErrorKind, Result};
use crate::platform;
use crate::units::format_bytes;
use parking_lot::{Mutex, MutexGuard};
use std::cell::Cell;
use std::collections::HashMap;
use std::panic::{self, AssertUnwindSafe};
use std::sync::{Arc, Once, OnceLock};
use std::time::Duration;
use wgpu::{BufferUsages, ErrorFilter};

pub(crate) const TALLY_BYTES: u64 = 4;
const STORAGE: BufferUsages =
    BufferUsages::STORAGE.union(BufferUsages::COPY_SRC).union(BufferUsages::COPY_DST);

#[derive(Debug)]
pub(crate) struct Gpu {
    pub adapter: wgpu::Adapter,
    pub device: wgpu::Device,
    pub queue: Queue,
    pub info: wgpu::AdapterInfo,
    /// Whether another thread presents frames with this device.
    pub has_window: bool,
    pub mock: Option<MockCard>,
    /// The passes completed so far. `readback.rs` checks it.
    pub(crate) tally: wgpu::Buffer,
    /// There is none without compute shaders, and the tally then stays at 0.
    pub(super) bound_tally: Option<wgpu::BindGroup>,
    /// What the tally will be once all that has been submitted is done.
    expected_tally: Mutex<u32>,
    /// As `starting_at(0)`, which nearly every dispatch needs.
    from_the_start: wgpu::BindGroup,
    speed: Mutex<Speed>,
    #[cfg(test)]
    pub(crate) faults: super::faults::Faults,
    /// The loss of the device, or the first error that no scope caught. Nothing is trusted after it.
    failure: Arc<OnceLock<Error>>,
    /// A second device on the same card, used only to test whether an allocation fits the card's memory
    /// budget. The main device cannot be held to the budget, as wgpu drops a device that is refused an upload.
    gauge: OnceLock<Result<Arc<Gpu>>>,
    pipelines: Mutex<HashMap<GpuKernel, wgpu::ComputePipeline>>,
}

impl Gpu {
    /// Opens the best adapter that has the name and can draw on the surface.
    pub fn open(
        instance: &wgpu::Instance,
        name: Option<&str>,
        surface: Option<&wgpu::Surface>,
    ) -> Result<Arc<Self>> {
        Self::on_adapter(adapters::choose(instance, name, surface)?, surface.is_some())
    }

    pub fn on_adapter(adapter: wgpu::Adapter, has_window: bool) -> Result<Arc<Self>> {
        Self::posing_as(MockCard::from_environment()?, adapter, has_window)
    }

    pub fn posing_as(mock: Option<MockCard>, adapter: wgpu::Adapter, has_window: bool) -> Result<Arc<Self>> {
        let mock = mock.filter(|_| adapter.get_info().device_type == wgpu::DeviceType::Cpu);
        let info = adapters::info(&adapter);
        let info = if mock.is_some() { MockCard::disguise(info) } else { info };
        platform::block_on(Self::request(adapter, info, has_window, mock))
    }

    pub(super) async fn request(
        adapter: wgpu::Adapter,
        info: wgpu::AdapterInfo,
        has_window: bool,
        mock: Option<MockCard>,
    ) -> Result<Arc<Self>> {
        let descriptor = wgpu::DeviceDescriptor {
            required_limits: adapter.limits(),
            memory_hints: wgpu::MemoryHints::MemoryUsage,
            ..Default::default()
        };
        let (device, queue) = adapter.request_device(&descriptor).await.map_err(|cause| {
            Error::machine(format_args!("cannot open {}: {cause}", adapters::describe(&info)))
        })?;
        let queue = Queue::new(queue);

        let failure = Arc::new(OnceLock::new());
        let on_error = failure.clone();
        let on_loss = failure.clone();
        device.on_uncaptured_error(Arc::new(move |cause| _ = on_error.set(translate(cause))));
        device.set_device_lost_callback(move |_, cause| {
            _ = on_loss.set(lost(&cause));
            #[cfg(target_family = "wasm")]
            platform::wake();
        });
        let can_compute = adapters::can_compute(&adapter);
        let usage = if can_compute { STORAGE } else { STORAGE - BufferUsages::STORAGE };
        let tally = create_buffer(&device, TALLY_BYTES, usage);
        let bind_tally = || {
            let layout = binding::layout(&device, GpuKernel::Seal.bindings());
            binding::bind(&device, &layout, &[tally.as_entire_binding()])
        };
        let gpu = Self {
            mock,
            bound_tally: can_compute.then(bind_tally),
            expected_tally: Mutex::new(0),
            from_the_start: bind_part(&device, &create_buffer(&device, 16, BufferUsages::UNIFORM)),
            speed: Mutex::default(),
            adapter,
            device,
            queue,
            info,
            has_window,
            tally,
            #[cfg(test)]
            faults: Default::default(),
            failure,
            gauge: OnceLock::new(),
            pipelines: Mutex::default(),
        };
        gpu.check()?;
        Ok(Arc::new(gpu))
    }

    /// The device that this process uses when it has no window. Opening one is slow, so it is kept.
    pub fn shared(name: Option<&str>) -> Result<Arc<Self>> {
        static OPENED: Mutex<Vec<(Option<String>, Arc<Gpu>)>> = Mutex::new(Vec::new());
        let mut opened = OPENED.lock();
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

    /// The adapter and its driver, under which measurements of speed are remembered.
    pub fn identity(&self) -> String {
        format!("{}; {}", self.name(), self.info.driver_info)
    }

    /// Whether the adapter is a program running on the CPU.
    pub fn is_software(&self) -> bool {
        self.info.device_type == wgpu::DeviceType::Cpu
    }

    /// Otherwise it can only draw.
    #[cfg(feature = "viewer")]
    pub fn can_compute(&self) -> bool {
        self.bound_tally.is_some()
    }

    pub(super) fn is_webgpu(&self) -> bool {
        self.info.backend == wgpu::Backend::BrowserWebGpu
    }

    /// How long a submission should take.
    pub fn aim(&self) -> Duration {
        // A frame joins a card's queue behind two submissions, and all three should fit one refresh.
        Duration::from_millis(if self.has_window && !self.is_software() { 5 } else { 25 })
    }

    /// The guard must not be held over a wait.
    pub fn speed(&self) -> MutexGuard<'_, Speed> {
        self.speed.lock()
    }

    /// Fails once the device is lost, or out of reach.
    pub fn check(&self) -> Result<()> {
        adapters::refuse_after_a_fork()?;
        self.failure.get().cloned().map_or(Ok(()), Err)
    }

    /// Runs `work`, and fails with whatever the device had to say about it.
    pub fn guarded<T>(&self, work: impl FnOnce() -> Result<T>) -> Result<T> {
        // Closing a scope there waits for the device. So an error is left to fail the device, which it does
        // before any result can be read.
        if self.is_webgpu() { self.without_scopes(work) } else { self.in_scopes(work) }
    }

    fn without_scopes<T>(&self, work: impl FnOnce() -> Result<T>) -> Result<T> {
        self.check()?;
        let result = work();
        self.check().and(result)
    }

    /// As `guarded`, but the device survives an error under WebGPU too, if that can be waited for.
    fn in_scopes<T>(&self, work: impl FnOnce() -> Result<T>) -> Result<T> {
        #[cfg(target_family = "wasm")]
        if self.is_webgpu() && !platform::can_wait_for_callback() {
            return self.without_scopes(work);
        }
        self.check()?;
        // Innermost last. Running out of memory comes first, as it causes invalid use afterwards.
        let filters = [ErrorFilter::Validation, ErrorFilter::Internal, ErrorFilter::OutOfMemory];
        let scopes = filters.map(|filter| self.device.push_error_scope(filter));
        let result = work();
        let answers: Vec<_> = scopes.into_iter().rev().map(|scope| scope.pop()).collect();
        let causes: Vec<_> = answers.into_iter().filter_map(platform::block_on).collect();
        self.check()?;
        causes.into_iter().next().map_or(result, |cause| Err(translate(cause)))
    }

    /// Runs `create`, and adds its `bytes` to those `held`. A card does not say how much memory it has, so
    /// a refusal reports how much had been allocated by then.
    pub(crate) fn allocate<T>(&self, held: &mut u64, bytes: u64, create: impl FnOnce() -> T) -> Result<T> {
        let created = self.check_budget(bytes).and_then(|()| self.in_scopes(|| Ok(create())));
        let created = created.map_err(|error| match error.kind() {
            ErrorKind::Memory => {
                Error::memory(format_args!("{} ran out after {}", self.name(), format_bytes((*held).into())))
            }
            _ => error,
        });
        *held += bytes;
        created
    }

    /// Refuses a large allocation that the driver would make room for by paging, at a crawl.
    fn check_budget(&self, bytes: u64) -> Result<()> {
        const WORTH_ASKING: u64 = 64 << 20;
        #[cfg(test)]
        if self.faults.is_full.load(std::sync::atomic::Ordering::Relaxed) {
            return Err(Error::memory("the card is pretending to be full"));
        }
        let has_a_budget = matches!(self.info.backend, wgpu::Backend::Vulkan | wgpu::Backend::Dx12);
        if bytes < WORTH_ASKING || !has_a_budget || self.is_software() {
            return Ok(());
        }
        self.try_on_gauge(bytes)
    }

    pub(crate) fn try_on_gauge(&self, bytes: u64) -> Result<()> {
        let open = || Self::on_adapter(adapters::within_budget(&self.adapter.get_info())?, false);
        let gauge = self.gauge.get_or_init(open).clone()?;
        let bytes = bytes.min(gauge.device.limits().max_buffer_size);
        gauge.guarded(|| {
            gauge.buffer(bytes, BufferUsages::STORAGE).destroy();
            Ok(())
        })
    }

    #[cfg(test)]
    pub fn pretend_to_be_full(&self) {
        self.faults.is_full.store(true, std::sync::atomic::Ordering::Relaxed);
    }

    /// Marks the device as failed. Returns `cause`, or the earlier error if it had failed already.
    pub(crate) fn fail(&self, cause: Error) -> Error {
        self.failure.get_or_init(|| cause).clone()
    }

    /// Lets wgpu call back about finished work, and fails if the device has.
    pub(super) fn poll(&self, how: wgpu::PollType) -> Result<()> {
        self.check()?;
        match without_panic(|| self.device.poll(how)) {
            Some(Ok(_)) => self.check(),
            Some(Err(cause)) => {
                Err(self.fail(Error::machine(format_args!("the GPU did not finish its work: {cause}"))))
            }
            None => Err(self.fail(lost("it stopped answering"))),
        }
    }

    /// Submits work that adds so much to the tally. Returns what the tally will be after it.
    pub(super) fn submit(
        &self,
        work: wgpu::CommandEncoder,
        tally: u32,
    ) -> Result<(wgpu::SubmissionIndex, u32)> {
        // The lock keeps the sums in the order of the queue.
        let mut expected = self.expected_tally.lock();
        let submission = self.guarded(|| Ok(self.queue.submit([work.finish()])))?;
        *expected = expected.wrapping_add(tally);
        Ok((submission, *expected))
    }

    /// What `dispatch.wgsl` binds, for a dispatch that goes on from an earlier one.
    pub(super) fn starting_at(&self, first: u32) -> wgpu::BindGroup {
        match first {
            0 => self.from_the_start.clone(),
            _ => {
                bind_part(&self.device, &self.upload(bytemuck::bytes_of(&[first; 4]), BufferUsages::UNIFORM))
            }
        }
    }

    pub fn encoder(&self) -> wgpu::CommandEncoder {
        self.device.create_command_encoder(&Default::default())
    }

    /// A buffer of zeros.
    pub fn buffer(&self, size: u64, usage: BufferUsages) -> wgpu::Buffer {
        create_buffer(&self.device, size, usage)
    }

    /// A buffer of zeros that kernels can write and that can be copied either way.
    pub(crate) fn storage(&self, size: u64) -> wgpu::Buffer {
        self.buffer(size, STORAGE)
    }

    /// A buffer with contents. wgpu's own helper panics when memory runs out.
    pub fn upload(&self, contents: &[u8], usage: BufferUsages) -> wgpu::Buffer {
        let buffer = self.buffer(contents.len() as u64, usage | BufferUsages::COPY_DST);
        self.queue.write_buffer(&buffer, 0, contents);
        buffer
    }

    /// Compiles a kernel the first time that it is asked for.
    pub(crate) fn pipeline(&self, kernel: &GpuKernel) -> Result<wgpu::ComputePipeline> {
        if let Some(pipeline) = self.pipelines.lock().get(kernel) {
            return Ok(pipeline.clone());
        }
        let pipeline = self.in_scopes(|| Ok(kernel.compile(&self.device)))?;
        self.pipelines.lock().insert(kernel.clone(), pipeline.clone());
        Ok(pipeline)
    }
}

fn create_buffer(device: &wgpu::Device, size: u64, usage: BufferUsages) -> wgpu::Buffer {
    device.create_buffer(&wgpu::BufferDescriptor { label: None, size, usage, mapped_at_creation: false })
}

fn bind_part(device: &wgpu::Device, first: &wgpu::Buffer) -> wgpu::BindGroup {
    binding::bind(device, &binding::layout(device, PART_BINDINGS), &[first.as_entire_binding()])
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
