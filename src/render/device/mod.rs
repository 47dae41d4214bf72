//! Drawing on the GPU, in two stages.
//!
//! A [`Sampler`] reduces the cells in view to a [`Field`] of about one density a pixel. For the `gpu`
//! engine that never leaves the device; other engines upload it. A [`Painter`] colours a field through
//! a camera. Keeping the two apart lets the window pan and zoom on its own thread while the engine is
//! already overwriting the cells.

mod field;
mod painter;
mod pool;
mod pyramid;
#[cfg(test)]
mod tests;

pub(crate) use field::{Damage, Field, Lens, Sampler};
pub(crate) use painter::{Look, Painter, Picture};

use crate::gpu::Gpu;
use wgpu::{BindingResource, TextureFormat, TextureUsages, TextureView};

fn texture(gpu: &Gpu, format: TextureFormat, [width, height]: [u32; 2], usage: TextureUsages) -> TextureView {
    let descriptor = wgpu::TextureDescriptor {
        label: Some("view"),
        size: wgpu::Extent3d { width: width.max(1), height: height.max(1), depth_or_array_layers: 1 },
        mip_level_count: 1,
        sample_count: 1,
        dimension: wgpu::TextureDimension::D2,
        format,
        usage: usage | TextureUsages::TEXTURE_BINDING | TextureUsages::COPY_SRC | TextureUsages::COPY_DST,
        view_formats: &[],
    };
    gpu.device.create_texture(&descriptor).create_view(&Default::default())
}

/// A texture of the bits of one `f32` a block.
fn block_texture(gpu: &Gpu, size: [u32; 2]) -> TextureView {
    texture(gpu, TextureFormat::R32Uint, size, TextureUsages::STORAGE_BINDING)
}

fn at(view: &TextureView, [x, y]: [u32; 2]) -> wgpu::TexelCopyTextureInfo<'_> {
    wgpu::TexelCopyTextureInfo { origin: wgpu::Origin3d { x, y, z: 0 }, ..view.texture().as_image_copy() }
}

fn extent([width, height]: [u32; 2]) -> wgpu::Extent3d {
    wgpu::Extent3d { width, height, depth_or_array_layers: 1 }
}

fn upload<T: bytemuck::Pod>(gpu: &Gpu, target: wgpu::TexelCopyTextureInfo, size: [u32; 2], texels: &[T]) {
    let bytes_per_row = Some(size[0] * size_of::<T>() as u32);
    let layout = wgpu::TexelCopyBufferLayout { bytes_per_row, ..Default::default() };
    gpu.queue.write_texture(target, bytemuck::cast_slice(texels), layout, extent(size));
}

fn uniform(gpu: &Gpu, value: &impl bytemuck::Pod) -> wgpu::Buffer {
    gpu.upload(bytemuck::bytes_of(value), wgpu::BufferUsages::UNIFORM)
}

fn shader(gpu: &Gpu, label: &str, source: &str) -> wgpu::ShaderModule {
    let source = wgpu::ShaderSource::Wgsl(source.into());
    gpu.device.create_shader_module(wgpu::ShaderModuleDescriptor { label: Some(label), source })
}

/// Binds `resources` in order, from binding 0.
fn bind(gpu: &Gpu, layout: &wgpu::BindGroupLayout, resources: &[BindingResource]) -> wgpu::BindGroup {
    let entries: Vec<_> = (0..)
        .zip(resources)
        .map(|(binding, it)| wgpu::BindGroupEntry { binding, resource: it.clone() })
        .collect();
    gpu.device.create_bind_group(&wgpu::BindGroupDescriptor {
        label: Some("view"),
        layout,
        entries: &entries,
    })
}

/// A compute shader that is compiled when it is first run.
struct Kernel {
    label: &'static str,
    sources: &'static [&'static str],
    workgroup: [u32; 2],
    pipeline: std::cell::OnceCell<wgpu::ComputePipeline>,
}

impl Kernel {
    fn new(label: &'static str, sources: &'static [&'static str], workgroup: [u32; 2]) -> Self {
        Self { label, sources, workgroup, pipeline: Default::default() }
    }

    fn source(&self) -> String {
        self.sources.concat()
    }

    fn run(&self, gpu: &Gpu, pass: &mut wgpu::ComputePass, resources: &[BindingResource], size: [u32; 2]) {
        let pipeline = self.pipeline.get_or_init(|| {
            gpu.device.create_compute_pipeline(&wgpu::ComputePipelineDescriptor {
                label: Some(self.label),
                layout: None,
                module: &shader(gpu, self.label, &self.source()),
                entry_point: None,
                compilation_options: Default::default(),
                cache: None,
            })
        });
        pass.set_pipeline(pipeline);
        pass.set_bind_group(0, &bind(gpu, &pipeline.get_bind_group_layout(0), resources), &[]);
        pass.dispatch_workgroups(size[0].div_ceil(self.workgroup[0]), size[1].div_ceil(self.workgroup[1]), 1);
    }
}
