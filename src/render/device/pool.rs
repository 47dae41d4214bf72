//! Textures that serve one picture after another. A new one has to be allocated and zeroed, and on a
//! large screen it is tens of megabytes.

use super::block_texture;
use crate::gpu::Gpu;
use std::sync::Arc;
use wgpu::TextureView;

/// Sides are rounded up to a multiple of this, so that a pan or a zoom seldom needs another size.
const SIDE_STEP: u32 = 256;

#[derive(Default)]
pub(crate) struct Pool {
    textures: Vec<Arc<TextureView>>,
}

impl Pool {
    /// A texture of at least `size` blocks, with anything in it. It is not handed out again while anyone
    /// holds it. Drawing that was submitted before it was let go comes first in the device's queue.
    pub(super) fn take(&mut self, gpu: &Gpu, size: [u32; 2]) -> Arc<TextureView> {
        let size = size.map(|side| side.max(1).next_multiple_of(SIDE_STEP));
        self.textures.retain(|view| suits(view.texture(), size));
        if let Some(free) = self.textures.iter().find(|view| Arc::strong_count(view) == 1) {
            return free.clone();
        }
        let fresh = Arc::new(block_texture(gpu, size));
        self.textures.push(fresh.clone());
        fresh
    }
}

/// Large enough, and not more than twice that either way.
fn suits(texture: &wgpu::Texture, [width, height]: [u32; 2]) -> bool {
    (width..=2 * width).contains(&texture.width()) && (height..=2 * height).contains(&texture.height())
}
