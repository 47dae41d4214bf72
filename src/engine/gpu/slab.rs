//! A band of whole rows on the device: its two textures, and what binds them.

use super::device::Gpu;
use super::kernel::{self, FORMAT, Kernel, STEP_BINDINGS};
use super::shape::Shape;
use crate::error::Result;
use crate::geometry::Rect;
use std::ops::Range;
use wgpu::{BindingResource, TextureUsages, TextureView};

pub(super) struct Slab {
    pub shape: Shape,
    pub uniform: wgpu::Buffer,
    pub cells: TextureView,
}

/// What a slab needs in order to change, and a snapshot can do without.
pub(super) struct Spare {
    pub cells: TextureView,
    /// Steps from the slab's cells into the spare ones.
    pub forward: wgpu::BindGroup,
    back: wgpu::BindGroup,
}

impl Slab {
    pub fn new(gpu: &Gpu, shape: Shape) -> Self {
        let uniform = gpu.upload(bytemuck::bytes_of(&shape), wgpu::BufferUsages::UNIFORM);
        Self { shape, uniform, cells: texture(gpu, &shape) }
    }

    pub fn spare(&self, gpu: &Gpu, activity: &wgpu::Buffer) -> Spare {
        let cells = texture(gpu, &self.shape);
        let bind = |from, to| {
            let [from, to] = [from, to].map(BindingResource::TextureView);
            let resources = [self.uniform.as_entire_binding(), from, to, activity.as_entire_binding()];
            kernel::bind(&gpu.device, STEP_BINDINGS, &resources)
        };
        let (forward, back) = (bind(&self.cells, &cells), bind(&cells, &self.cells));
        Spare { cells, forward, back }
    }

    /// Makes the spare cells the current ones.
    pub fn swap(&mut self, spare: &mut Spare) {
        std::mem::swap(&mut self.cells, &mut spare.cells);
        std::mem::swap(&mut spare.forward, &mut spare.back);
    }

    /// The slab's share of a grid that lies at `grid`.
    pub fn area(&self, grid: Rect) -> Rect {
        Rect::new(grid.x, grid.y + i64::from(self.shape.top), grid.width, self.shape.rows.into())
    }

    /// Records one run of a kernel on this slab's cells.
    pub fn run(
        &self,
        gpu: &Gpu,
        encoder: &mut wgpu::CommandEncoder,
        kernel: Kernel,
        resources: &[BindingResource],
        invocations: u32,
    ) -> Result<()> {
        let own = [self.uniform.as_entire_binding(), BindingResource::TextureView(&self.cells)];
        let mut pass = encoder.begin_compute_pass(&Default::default());
        pass.set_pipeline(&gpu.pipeline(kernel)?);
        pass.set_bind_group(
            0,
            &kernel::bind(&gpu.device, kernel.bindings(), &[&own, resources].concat()),
            &[],
        );
        kernel::launch(&mut pass, kernel, invocations);
        Ok(())
    }

    /// The current cells from a row on, counted from the top of the halo.
    pub fn at_stored_row(&self, stored_row: u32) -> Rows<'_> {
        Rows { shape: &self.shape, cells: &self.cells, stored_row }
    }
}

/// One end of a copy between textures of the same grid.
#[derive(Clone, Copy)]
pub(super) struct Rows<'a> {
    pub shape: &'a Shape,
    pub cells: &'a TextureView,
    pub stored_row: u32,
}

impl<'a> Rows<'a> {
    /// Copies `height` rows of some columns of texels, in one piece for each fold.
    pub fn copy_to(self, target: Self, encoder: &mut wgpu::CommandEncoder, columns: Range<u32>, height: u32) {
        let mut column = columns.start;
        while column < columns.end {
            let width = (columns.end - column).min(self.shape.fold - column % self.shape.fold);
            let extent = wgpu::Extent3d { width, height, depth_or_array_layers: 1 };
            encoder.copy_texture_to_texture(self.at(column), target.at(column), extent);
            column += width;
        }
    }

    fn at(self, column: u32) -> wgpu::TexelCopyTextureInfo<'a> {
        let y = column / self.shape.fold * self.shape.stored_rows() + self.stored_row;
        let origin = wgpu::Origin3d { x: column % self.shape.fold, y, z: 0 };
        wgpu::TexelCopyTextureInfo { origin, ..self.cells.texture().as_image_copy() }
    }
}

fn texture(gpu: &Gpu, shape: &Shape) -> TextureView {
    let descriptor = wgpu::TextureDescriptor {
        label: Some("cells"),
        size: shape.extent(),
        mip_level_count: 1,
        sample_count: 1,
        dimension: wgpu::TextureDimension::D2,
        format: FORMAT,
        usage: TextureUsages::TEXTURE_BINDING
            | TextureUsages::STORAGE_BINDING
            | TextureUsages::COPY_SRC
            | TextureUsages::COPY_DST,
        view_formats: &[],
    };
    gpu.device.create_texture(&descriptor).create_view(&Default::default())
}
