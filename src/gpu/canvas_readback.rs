//! Reads a buffer at once, in a browser whose callbacks cannot be waited for.
//!
//! WebGPU's only synchronous way back is a canvas, whose image has all the work that was submitted before it is
//! taken. Browsers add noise to those against fingerprinting, so each channel of a pixel carries only four bits.

use super::binding::bind;
use super::device::Gpu;
use super::drawing;
use crate::error::{Error, Result};
use crate::platform::browser::failure;
use std::cell::RefCell;
use wasm_bindgen::prelude::*;
use web_sys::OffscreenCanvas;

/// As in `to_canvas.wgsl`.
const WIDTH: u64 = 2048;
const BYTES_IN_A_ROW: u64 = 3 * WIDTH / 2;
/// From one value of a channel to the next, and the most that noise may add.
const STEP: u8 = 17;
const MOST_NOISE: u8 = 4;
const FORMAT: wgpu::TextureFormat = wgpu::TextureFormat::Rgba8Unorm;

#[wasm_bindgen(raw_module = "./host.js")]
extern "C" {
    /// Four bytes for each.
    #[wasm_bindgen(js_name = readPixels, catch)]
    fn read_pixels(canvas: &OffscreenCanvas) -> Result<Vec<u8>, JsValue>;
}

pub(super) fn read(gpu: &Gpu, buffer: &wgpu::Buffer) -> Result<Vec<u8>> {
    // A worker has only one device.
    thread_local!(static CANVAS: RefCell<Option<Canvas>> = const { RefCell::new(None) });
    let canvas = CANVAS.take().map_or_else(|| Canvas::new(gpu), Ok)?;
    let mut bytes = Vec::new();
    for start in (0..buffer.size()).step_by((BYTES_IN_A_ROW * WIDTH) as usize) {
        let size = (buffer.size() - start).min(BYTES_IN_A_ROW * WIDTH);
        canvas.draw(gpu, wgpu::BufferBinding { buffer, offset: start, size: size.try_into().ok() }, size)?;
        let pixels = read_pixels(&canvas.element).map_err(|cause| unusable().because(failure(cause)))?;
        let mut channels = pixels.as_chunks::<4>().0.iter().flat_map(|pixel| &pixel[..3]);
        let mut next = || channels.next().copied().and_then(four_bits).ok_or_else(unusable);
        for _ in 0..size {
            bytes.push(next()? | next()? << 4);
        }
    }
    CANVAS.set(Some(canvas));
    Ok(bytes)
}

fn four_bits(channel: u8) -> Option<u8> {
    let bits = channel.saturating_add(STEP / 2) / STEP;
    (channel.abs_diff(bits * STEP) <= MOST_NOISE).then_some(bits)
}

fn unusable() -> Error {
    Error::machine("the browser does not let results be read back from the GPU")
}

struct Canvas {
    element: OffscreenCanvas,
    surface: wgpu::Surface<'static>,
    pipeline: wgpu::RenderPipeline,
}

impl Canvas {
    fn new(gpu: &Gpu) -> Result<Self> {
        let element = OffscreenCanvas::new(1, 1).map_err(|cause| unusable().because(failure(cause)))?;
        let backends = wgpu::Backends::BROWSER_WEBGPU;
        let instance =
            wgpu::InstanceDescriptor { backends, ..wgpu::InstanceDescriptor::new_without_display_handle() };
        let target = wgpu::SurfaceTarget::OffscreenCanvas(element.clone());
        let surface = wgpu::Instance::new(instance).create_surface(target).map_err(|_| unusable())?;
        let module = &gpu.device.create_shader_module(wgpu::include_wgsl!("../../shaders/to_canvas.wgsl"));
        let pipeline = drawing::pipeline(gpu, module, &[], FORMAT);
        Ok(Self { element, surface, pipeline })
    }

    fn draw(&self, gpu: &Gpu, source: wgpu::BufferBinding, bytes: u64) -> Result<()> {
        let [width, height] = [(2 * bytes).div_ceil(3).min(WIDTH), bytes.div_ceil(BYTES_IN_A_ROW)];
        let defaults = self.surface.get_default_config(&gpu.adapter, width as u32, height as u32);
        let config = wgpu::SurfaceConfiguration { format: FORMAT, ..defaults.ok_or_else(unusable)? };
        self.surface.configure(&gpu.device, &config);
        let wgpu::CurrentSurfaceTexture::Success(frame) = self.surface.get_current_texture() else {
            return Err(unusable());
        };
        let layout = self.pipeline.get_bind_group_layout(0);
        let mut encoder = gpu.encoder();
        let target = frame.texture.create_view(&Default::default());
        let mut pass = drawing::begin(&mut encoder, &target, [0; 3]);
        pass.set_pipeline(&self.pipeline);
        pass.set_bind_group(0, &bind(&gpu.device, &layout, &[wgpu::BindingResource::Buffer(source)]), &[]);
        pass.draw(0..3, 0..1);
        drop(pass);
        gpu.queue.submit([encoder.finish()]);
        gpu.queue.present(frame);
        Ok(())
    }
}
