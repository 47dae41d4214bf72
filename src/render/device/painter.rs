//! The view pass: a field, through a camera, to pixels.

use super::{Field, at, bind, extent, shader, texture, uniform, upload};
use crate::engine::gpu::Gpu;
use crate::error::Result;
use crate::render::sampling::Footprint;
use crate::render::theme::{Colour, Exposure};
use crate::render::{Camera, Theme};
use std::cell::OnceCell;
use std::sync::Arc;
use wgpu::BindingResource::TextureView as View;
use wgpu::{TextureFormat, TextureUsages};

const SEAM: u32 = 0x100;
const REPEAT: u32 = 0x200;
const SEAM_OPACITY: u8 = 150;
const VEIL_OPACITY: u8 = 170;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct Look {
    pub theme: Theme,
    pub grid_lines: bool,
    /// Whether to draw a torus's seam, and to dim whatever is in view a second time.
    pub seams: bool,
}

/// `Picture` in `draw.wgsl`.
#[derive(Clone, Copy, bytemuck::Pod, bytemuck::Zeroable)]
#[repr(C)]
struct Uniform {
    exposure: Exposure,
    corner: [u32; 2],
    seam: u32,
    veil: u32,
}

/// A field, and how and where to draw it.
pub(crate) struct Picture<'a> {
    pub field: &'a Field,
    pub camera: Camera,
    pub look: Look,
    /// The pixel of the target at which the camera's first one goes.
    pub corner: [u32; 2],
}

pub(crate) struct Painter {
    gpu: Arc<Gpu>,
    format: TextureFormat,
    /// Without heat and with it.
    pipelines: [OnceCell<wgpu::RenderPipeline>; 2],
}

impl Painter {
    /// Colours are written as they are, so `format` is not one that converts to sRGB.
    pub fn new(gpu: Arc<Gpu>, format: TextureFormat) -> Self {
        Self { gpu, format, pipelines: Default::default() }
    }

    /// Draws a picture that lies wholly inside the pass's target.
    pub fn draw(&self, pass: &mut wgpu::RenderPass, picture: &Picture) {
        let (gpu, Picture { field, camera, look, corner }) = (&*self.gpu, picture);
        let heat = field.heat.as_ref().filter(|_| look.theme.shows_heat());
        let pipeline =
            self.pipelines[usize::from(heat.is_some())].get_or_init(|| self.compile(heat.is_some()));
        let (seam, veil) =
            (pack(look.theme.accent(), SEAM_OPACITY), pack(look.theme.background(), VEIL_OPACITY));
        let uniform =
            uniform(gpu, &Uniform { exposure: Exposure::at(camera.scale()), corner: *corner, seam, veil });
        let table = self.table(picture);
        let resources = [
            uniform.as_entire_binding(),
            View(&table),
            View(&field.densities),
            View(heat.unwrap_or(&field.densities)),
        ];

        let ([x, y], [width, height]) = (*corner, camera.size());
        pass.set_viewport(x as f32, y as f32, width as f32, height as f32, 0.0, 1.0);
        pass.set_scissor_rect(x, y, width, height);
        pass.set_pipeline(pipeline);
        pass.set_bind_group(0, &bind(gpu, &pipeline.get_bind_group_layout(0), &resources), &[]);
        pass.draw(0..3, 0..1);
    }

    /// Draws off screen, and returns the pixels row by row.
    pub fn capture(gpu: &Arc<Gpu>, field: &Field, camera: Camera, look: Look) -> Result<Vec<Colour>> {
        let size @ [width, height] = camera.size();
        let stride = (4 * width).next_multiple_of(wgpu::COPY_BYTES_PER_ROW_ALIGNMENT);
        let mut bytes = vec![0; stride as usize * height as usize];
        gpu.guarded(|| {
            let painter = Self::new(gpu.clone(), TextureFormat::Rgba8Unorm);
            let target = texture(gpu, painter.format, size, TextureUsages::RENDER_ATTACHMENT);
            let mut encoder = gpu.encoder();
            painter.draw(
                &mut Self::begin(&mut encoder, &target, [0; 3]),
                &Picture { field, camera, look, corner: [0; 2] },
            );
            let buffer =
                gpu.buffer(bytes.len() as u64, wgpu::BufferUsages::COPY_SRC | wgpu::BufferUsages::COPY_DST);
            let layout = wgpu::TexelCopyBufferLayout { bytes_per_row: Some(stride), ..Default::default() };
            let rows = wgpu::TexelCopyBufferInfo { buffer: &buffer, layout };
            encoder.copy_texture_to_buffer(at(&target, [0, 0]), rows, extent(size));
            gpu.download(encoder, &buffer, &mut bytes)
        })?;
        let rows = bytes.chunks(stride as usize).map(|row| row[..4 * width as usize].as_chunks::<4>().0);
        Ok(rows.flatten().map(|&[red, green, blue, _]| [red, green, blue]).collect())
    }

    /// Starts a pass that first fills `target` with a colour.
    pub fn begin(
        encoder: &mut wgpu::CommandEncoder,
        target: &wgpu::TextureView,
        fill: Colour,
    ) -> wgpu::RenderPass<'static> {
        let [r, g, b] = fill.map(|channel| f64::from(channel) / 255.0);
        let ops = wgpu::Operations {
            load: wgpu::LoadOp::Clear(wgpu::Color { r, g, b, a: 1.0 }),
            ..Default::default()
        };
        let attachment =
            wgpu::RenderPassColorAttachment { view: target, depth_slice: None, resolve_target: None, ops };
        let descriptor =
            wgpu::RenderPassDescriptor { color_attachments: &[Some(attachment)], ..Default::default() };
        encoder.begin_render_pass(&descriptor).forget_lifetime()
    }

    /// The texture that the top of `draw.wgsl` describes.
    fn table(&self, Picture { field, camera, look, .. }: &Picture) -> wgpu::TextureView {
        let width = camera.size().into_iter().fold(256, u32::max);
        let mut texels = vec![[0u32; 4]; 5 * width as usize];
        let (axes, palette) = texels.split_at_mut(4 * width as usize);
        for (axis, rows) in axes.chunks_mut(2 * width as usize).enumerate() {
            let (blocks, weights) = rows.split_at_mut(width as usize);
            for (pixel, footprint) in
                field.lattice.footprints(camera, axis, look.grid_lines).iter().enumerate()
            {
                for (tap, (index, weight)) in field.spans[axis].taps(footprint).enumerate() {
                    blocks[pixel][tap / 2] |= (index as u32) << (tap % 2 * 16);
                    blocks[pixel][2] += 1;
                    weights[pixel][tap] = weight.to_bits();
                }
                blocks[pixel][3] =
                    u32::from(footprint.mark) | if look.seams { seam_flags(footprint) } else { 0 };
            }
        }
        let palettes =
            if field.heat.is_some() { look.theme.palettes_by_heat() } else { [look.theme.palette(); 3] };
        for (channel, colours) in palettes.iter().enumerate() {
            palette
                .iter_mut()
                .zip(colours)
                .for_each(|(texel, &colour)| texel[channel] = pack(colour, u8::MAX));
        }
        let table = texture(&self.gpu, TextureFormat::Rgba32Uint, [width, 5], TextureUsages::empty());
        upload(&self.gpu, at(&table, [0, 0]), [width, 5], &texels);
        table
    }

    fn compile(&self, heat: bool) -> wgpu::RenderPipeline {
        let module = &shader(&self.gpu, "draw", include_str!("../../../shaders/view/draw.wgsl"));
        let constants = &[("HEAT", heat.into())];
        let compilation_options = wgpu::PipelineCompilationOptions { constants, ..Default::default() };
        self.gpu.device.create_render_pipeline(&wgpu::RenderPipelineDescriptor {
            label: Some("draw"),
            layout: None,
            vertex: wgpu::VertexState {
                module,
                entry_point: None,
                compilation_options: compilation_options.clone(),
                buffers: &[],
            },
            fragment: Some(wgpu::FragmentState {
                module,
                entry_point: None,
                compilation_options,
                targets: &[Some(self.format.into())],
            }),
            primitive: Default::default(),
            depth_stencil: None,
            multisample: Default::default(),
            multiview_mask: None,
            cache: None,
        })
    }
}

fn seam_flags(footprint: &Footprint) -> u32 {
    SEAM * u32::from(footprint.on_seam) + REPEAT * u32::from(footprint.repeats)
}

fn pack([red, green, blue]: Colour, opacity: u8) -> u32 {
    u32::from_le_bytes([red, green, blue, opacity])
}
