//! A browser's two devices: WebGL2, which draws the page, and WebGPU, which steps cells in a Web Worker.

use super::device::Gpu;
use crate::error::{Error, Result};
use crate::platform;
use std::cell::OnceCell;
use std::sync::Arc;
use wgpu::{AdapterInfo, Backends, Instance, InstanceDescriptor, RequestAdapterOptions};

thread_local!(static WEBGPU: OnceCell<Arc<Gpu>> = const { OnceCell::new() });

pub(crate) fn instance(backends: Backends) -> Instance {
    let flags = wgpu::InstanceFlags::empty();
    let mut descriptor =
        InstanceDescriptor { backends, flags, ..InstanceDescriptor::new_without_display_handle() };
    // WebGL's fences pass only once the program has returned to the browser, but its reads wait by themselves.
    descriptor.backend_options.gl.fence_behavior = wgpu::GlFenceBehavior::AutoFinish;
    Instance::new(descriptor)
}

pub(crate) fn open_webgl(instance: &Instance, surface: &wgpu::Surface) -> Result<Arc<Gpu>> {
    let options = RequestAdapterOptions { compatible_surface: Some(surface), ..Default::default() };
    Gpu::on_adapter(platform::block_on(instance.request_adapter(&options)).map_err(Error::machine)?, true)
}

/// Opens the device that [`webgpu`] gives from then on. wgpu knows only an adapter's description, which most
/// browsers leave empty, so it has to be told a `name`.
pub async fn open_webgpu(name: String, has_window: bool) -> Result<()> {
    // A browser shows only one adapter, and unless it is asked for the fastest that is a laptop's slower one.
    let power_preference = wgpu::PowerPreference::HighPerformance;
    let options = RequestAdapterOptions { power_preference, ..Default::default() };
    let adapter =
        instance(Backends::BROWSER_WEBGPU).request_adapter(&options).await.map_err(Error::machine)?;
    let info = AdapterInfo { name, ..adapter.get_info() };
    let gpu = Gpu::request(adapter, info, has_window, None).await?;
    if !platform::can_wait_for_callback() {
        // A browser that hides its canvases from scripts cannot be used.
        super::commands::Commands::new(&gpu).finish()?;
    }
    WEBGPU.with(|device| _ = device.set(gpu));
    Ok(())
}

pub(crate) fn webgpu() -> Option<Arc<Gpu>> {
    WEBGPU.with(|device| device.get().cloned())
}
