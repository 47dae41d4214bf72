//! The textures that describe some blocks.

use super::{at, upload};
use crate::cells::Drawable;
use crate::error::Result;
use crate::gpu::Gpu;
use crate::render::Colouring;
use crate::render::lattice::Lattice;
use crate::render::unfolding;
use crate::space::Rect;
use std::sync::Arc;
use wgpu::TextureView;

#[derive(Clone)]
pub(super) struct Layers {
    pub densities: Arc<TextureView>,
    /// With more than two states. See `tint.wgsl`.
    pub tints: Option<Arc<TextureView>>,
}

impl Layers {
    pub fn new(colouring: Option<Colouring>, mut texture: impl FnMut() -> Arc<TextureView>) -> Self {
        Self { densities: texture(), tints: colouring.map(|_| texture()) }
    }

    pub fn iter(&self) -> impl Iterator<Item = &Arc<TextureView>> {
        std::iter::once(&self.densities).chain(&self.tints)
    }
}

/// Some layers, and the place in them from which blocks are written.
#[derive(Clone, Copy)]
pub(super) struct Destination<'a> {
    pub layers: &'a Layers,
    pub corner: [u32; 2],
    /// Present if there are tints.
    pub colouring: Option<Colouring>,
}

impl Destination<'_> {
    pub fn tints(&self) -> Option<(&TextureView, Colouring)> {
        self.layers.tints.as_deref().zip(self.colouring)
    }

    /// Counts `blocks` on the CPU.
    pub fn upload(&self, gpu: &Gpu, cells: &dyn Drawable, lattice: &Lattice, blocks: Rect) -> Result<()> {
        let densities = match self.tints() {
            None => unfolding::samples(lattice, blocks, &|grid, blocks| grid.densities(cells, blocks))?,
            Some((texture, colouring)) => {
                let mixes = unfolding::samples(lattice, blocks, &|grid, blocks| {
                    grid.mixes(cells, blocks, colouring)
                })?;
                let tints: Vec<_> = mixes.iter().map(|mix| mix.tint()).collect();
                upload(gpu, at(texture, self.corner), sides_of(blocks), &tints);
                mixes.iter().map(|mix| mix.density).collect()
            }
        };
        upload(gpu, at(&self.layers.densities, self.corner), sides_of(blocks), &densities);
        Ok(())
    }
}

pub(super) fn sides_of(blocks: Rect) -> [u32; 2] {
    [blocks.width as u32, blocks.height as u32]
}
