//! The window's surface, and one frame drawn on it: the cells, then egui over them.

use crate::error::{Error, Result};
use crate::gpu::{Gpu, drawing};
use crate::render::device::{Painter, Pane};
use crate::render::theme::Colour;
use egui::epaint::{ClippedPrimitive, textures::TexturesDelta};
use std::sync::Arc;
use std::time::Duration;
use web_time::Instant;
use wgpu::{CurrentSurfaceTexture, TextureFormat};

/// How long a surface may go on refusing before that is taken for a failure.
const SURFACE_TIMEOUT: Duration = Duration::from_secs(20);

/// A window or a canvas.
pub(super) trait Target {
    fn for_surface(&self) -> wgpu::SurfaceTarget<'static>;

    fn before_presenting(&self) {}
}

pub(super) struct Screen {
    pub gpu: Arc<Gpu>,
    instance: wgpu::Instance,
    target: Box<dyn Target>,
    /// Absent after it is lost, until it can be made again.
    surface: Option<wgpu::Surface<'static>>,
    format: TextureFormat,
    /// The size that the surface is ready for.
    configured: Option<[u32; 2]>,
    failing_since: Option<Instant>,
    painter: Painter,
    egui: egui_wgpu::Renderer,
}

pub(super) struct Scene<'a> {
    pub background: Colour,
    pub panes: Vec<Pane<'a>>,
    pub shapes: Vec<ClippedPrimitive>,
    pub pixels_per_point: f32,
}

/// What became of a frame. One that was not shown must be drawn again.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Frame {
    Shown,
    /// The surface was busy, out of date or lost.
    Missed,
    /// The window cannot be seen. On macOS that is so for a moment after it opens.
    Covered,
}

impl Screen {
    /// `open` gives a device that can draw on the surface.
    pub fn new(
        instance: wgpu::Instance,
        target: impl Target + 'static,
        open: impl FnOnce(&wgpu::Instance, Result<&wgpu::Surface>) -> Result<Arc<Gpu>>,
    ) -> Result<Self> {
        let surface = create_surface(&instance, &target);
        let gpu = open(&instance, surface.as_ref().map_err(Error::clone))?;
        let surface = surface?;
        let formats = surface.get_capabilities(&gpu.adapter).formats;
        let plain =
            formats.iter().find(|it| matches!(it, TextureFormat::Bgra8Unorm | TextureFormat::Rgba8Unorm));
        let format = *plain.or(formats.first()).ok_or_else(|| cannot_draw(&gpu))?;
        let options = egui_wgpu::RendererOptions { dithering: false, ..Default::default() };
        Ok(Self {
            egui: gpu.guarded(|| Ok(egui_wgpu::Renderer::new(&gpu.device, format, options)))?,
            painter: Painter::new(gpu.clone(), format),
            gpu,
            instance,
            target: Box::new(target),
            surface: Some(surface),
            format,
            configured: None,
            failing_since: None,
        })
    }

    /// In pixels.
    pub fn longest_side(&self) -> u32 {
        self.gpu.device.limits().max_texture_dimension_2d
    }

    pub fn is_ready(&self, size: [u32; 2]) -> bool {
        self.configured == Some(size)
    }

    /// Readies the surface for a size. That can fail while the window is changing under it, so it is
    /// an error only if it keeps failing.
    pub fn configure(&mut self, size @ [width, height]: [u32; 2]) -> Result<()> {
        let gpu = &*self.gpu;
        let outcome = gpu.guarded(|| {
            let surface =
                self.surface.take().map_or_else(|| create_surface(&self.instance, &*self.target), Ok)?;
            let defaults =
                surface.get_default_config(&gpu.adapter, width, height).ok_or_else(|| cannot_draw(gpu))?;
            let config = wgpu::SurfaceConfiguration {
                format: self.format,
                present_mode: wgpu::PresentMode::AutoVsync,
                desired_maximum_frame_latency: 1,
                ..defaults
            };
            let surface = self.surface.insert(surface);
            gpu.queue.while_closed(|| surface.configure(&gpu.device, &config));
            Ok(())
        });
        self.configured = outcome.is_ok().then_some(size);
        self.failing_since = outcome.is_err().then(|| self.failing_since.unwrap_or_else(Instant::now));
        if self.failing_since.is_some_and(|since| since.elapsed() > SURFACE_TIMEOUT) {
            outcome
        } else {
            gpu.check()
        }
    }

    pub fn draw(&mut self, size: [u32; 2], scene: &Scene, textures: &mut TexturesDelta) -> Result<Frame> {
        let gpu = self.gpu.clone();
        let changed = std::mem::take(&mut textures.set);
        let freed = std::mem::take(&mut textures.free);
        gpu.guarded(|| {
            for (id, deltas) in changed {
                deltas.iter().for_each(|delta| self.egui.update_texture(&gpu.device, &gpu.queue, id, delta));
            }
            let frame = self.present(size, scene);
            freed.iter().for_each(|id| self.egui.free_texture(id));
            Ok(frame)
        })
    }

    fn present(&mut self, size: [u32; 2], scene: &Scene) -> Frame {
        let Some(surface) = self.surface.as_ref().filter(|_| self.is_ready(size)) else {
            return Frame::Missed;
        };
        let frame = match surface.get_current_texture() {
            CurrentSurfaceTexture::Success(frame) => frame,
            CurrentSurfaceTexture::Suboptimal(frame) => {
                self.configured = None;
                frame
            }
            CurrentSurfaceTexture::Occluded => return Frame::Covered,
            CurrentSurfaceTexture::Timeout => return Frame::Missed,
            CurrentSurfaceTexture::Outdated => {
                self.configured = None;
                return Frame::Missed;
            }
            CurrentSurfaceTexture::Lost | CurrentSurfaceTexture::Validation => {
                self.surface = None;
                self.configured = None;
                return Frame::Missed;
            }
        };
        let gpu = &*self.gpu;
        let mut encoder = self.gpu.encoder();
        let screen =
            egui_wgpu::ScreenDescriptor { size_in_pixels: size, pixels_per_point: scene.pixels_per_point };
        let uploads = self.egui.update_buffers(&gpu.device, &gpu.queue, &mut encoder, &scene.shapes, &screen);
        let mut pass =
            drawing::begin(&mut encoder, &frame.texture.create_view(&Default::default()), scene.background);
        let inside =
            |pane: &&Pane| (0..2).all(|axis| pane.corner[axis] + pane.camera.size()[axis] <= size[axis]);
        self.painter.draw(&mut pass, scene.panes.iter().filter(inside));
        self.egui.render(&mut pass, &scene.shapes, &screen);
        drop(pass);
        gpu.queue.submit(uploads.into_iter().chain([encoder.finish()]));
        self.target.before_presenting();
        gpu.queue.present(frame);
        Frame::Shown
    }
}

fn create_surface(instance: &wgpu::Instance, target: &dyn Target) -> Result<wgpu::Surface<'static>> {
    let refused = |cause| Error::machine(format_args!("cannot draw in the window: {cause}"));
    instance.create_surface(target.for_surface()).map_err(refused)
}

fn cannot_draw(gpu: &Gpu) -> Error {
    Error::machine(format_args!("{} cannot draw in the window", gpu.name()))
}
