//! The cells around a grid whose edges are glued. `shaders/ring.wgsl` says how they are kept.

use super::slab::Slab;
use super::textures::Textures;
use crate::error::Result;
use crate::gpu::commands::Commands;
use crate::gpu::dispatch_size::DispatchSize;
use crate::gpu::kernel::GpuKernel;
use crate::gpu::texel::GHOSTS;
use crate::space::{Beyond, Piece, Rect};
use wgpu::{BindingResource, BufferUsages};

/// `Piece` in `gather.wgsl`, which says what the fields mean.
#[repr(C)]
#[derive(Clone, Copy, bytemuck::Pod, bytemuck::Zeroable)]
pub(super) struct RingPiece {
    pub start: [i32; 2],
    pub end: [i32; 2],
    pub source: [i32; 2],
    pub rightwards: [i32; 2],
    pub downwards: [i32; 2],
}

impl RingPiece {
    fn new(piece: Piece, grid: Rect) -> Self {
        let from_corner = |(x, y): (i64, i64)| [(x - grid.x) as i32, (y - grid.y) as i32];
        // The corner of a 2x2 square, and the cells beside it.
        let [origin, right, below] = [(0, 0), (1, 0), (0, 1)].map(|cell| piece.orientation.apply(cell, 2, 2));
        let step_to = |(x, y): (u64, u64)| [x as i32 - origin.0 as i32, y as i32 - origin.1 as i32];
        let shown = piece.shown;
        Self {
            start: from_corner((shown.x, shown.y)),
            end: from_corner((shown.right(), shown.bottom())),
            source: from_corner(piece.fold(shown.x, shown.y)),
            rightwards: step_to(right),
            downwards: step_to(below),
        }
    }
}

pub(super) struct Ring {
    pieces: wgpu::Buffer,
    words: wgpu::Buffer,
}

impl Ring {
    /// `None` unless the edges are glued.
    pub fn around(textures: &Textures) -> Option<Self> {
        let Textures { gpu, surface, slabs, .. } = textures;
        (surface.beyond() == Beyond::Glued).then(|| {
            let pieces = surface.ring(GHOSTS.into()).map(|piece| RingPiece::new(piece, surface.area));
            let words = 4 * halo_texels(&slabs[0]) + 2 * (slabs[0].shape.height + 2 * GHOSTS);
            Self {
                pieces: gpu.upload(bytemuck::cast_slice(&pieces.collect::<Vec<_>>()), BufferUsages::STORAGE),
                words: gpu.storage(4 * u64::from(words)),
            }
        })
    }

    /// Records the bringing up to date of a plane of every slab's seam and outer halo.
    pub fn refresh(&self, plane: usize, commands: &mut Commands, slabs: &[Slab]) -> Result<()> {
        let resources = [self.pieces.as_entire_binding(), self.words.as_entire_binding()];
        for slab in slabs {
            slab.run_on(
                plane,
                commands,
                GpuKernel::Gather,
                &resources,
                DispatchSize::items((self.words.size() / 4) as u32),
            )?;
        }
        for slab in slabs {
            let resources = [
                slab.uniforms[plane].as_entire_binding(),
                self.words.as_entire_binding(),
                BindingResource::TextureView(&slab.cells),
            ];
            commands.run(
                GpuKernel::Spread,
                &resources,
                DispatchSize::items(slab.shape.stored_rows() + halo_texels(slab)),
            )?;
        }
        Ok(())
    }
}

fn halo_texels(slab: &Slab) -> u32 {
    2 * GHOSTS * slab.shape.columns
}
