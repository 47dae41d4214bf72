//! How many cells a texel holds. `shaders/layout.wgsl` draws the picture, and gets these numbers from here.

pub(crate) const FORMAT: wgpu::TextureFormat = wgpu::TextureFormat::Rgba32Uint;
pub(crate) const TEXEL_BYTES: u32 = 16;
/// Cells that a texel borrows on each side, and so the most generations in one pass.
pub(crate) const GHOSTS: u32 = 8;
pub(crate) const OWN_CELLS: u32 = 8 * TEXEL_BYTES - 2 * GHOSTS;

/// The declarations that every shader starts with.
pub(super) fn wgsl() -> String {
    format!("const GHOSTS = {GHOSTS}u;\nconst OWN_CELLS = {OWN_CELLS}u;\n")
}
