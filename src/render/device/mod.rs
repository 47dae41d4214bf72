//! Drawing on the GPU, in two stages.
//!
//! A [`Sampler`] reduces the cells in view to a [`Field`] of about one density a pixel. For the `gpu`
//! engine that never leaves the device; other engines upload it. Where the device that draws has no
//! compute shaders, or is not the engine's, the field goes through the host's memory. A [`Painter`] colours a field through
//! a camera. Keeping the two apart lets the window pan and zoom on its own thread while the engine is
//! already overwriting the cells.

mod damage;
mod field;
mod host;
mod icons;
mod layers;
mod layout;
mod painter;
mod pool;
mod pyramid;
mod sampler;
#[cfg(test)]
mod tests;
mod unfold;

pub(crate) use damage::Damage;
pub(crate) use field::Field;
#[cfg(target_family = "wasm")]
pub(crate) use host::HostField;
pub(crate) use painter::{Emphasis, Look, Painter, Pane};
pub(crate) use pool::Pool;
pub(crate) use sampler::{Lens, Picture, Sampler};

use crate::gpu::Gpu;
use crate::gpu::binding::BLOCK_FORMAT;
use wgpu::{TextureFormat, TextureUsages, TextureView};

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
    let usage = if gpu.can_compute() { TextureUsages::STORAGE_BINDING } else { TextureUsages::empty() };
    texture(gpu, BLOCK_FORMAT, size, usage)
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
