//! Cells to pixels. A [`Camera`] picks the part of the world, `sampling` says which blocks of cells
//! each pixel covers, and a [`Theme`] turns their density into colour. `raster` does this on the CPU,
//! and `device` on the GPU for the window.

mod camera;
#[cfg(feature = "viewer")]
pub(crate) mod device;
mod lattice;
#[cfg(feature = "viewer")]
mod movement;
pub(crate) mod png;
pub(crate) mod raster;
mod sampling;
pub(crate) mod theme;
mod unfolding;

pub(crate) use camera::Camera;
pub(crate) use theme::Theme;
