//! Cells to pixels. A [`Camera`] picks the part of the world, `sampling` says which blocks of cells
//! each pixel covers, and a [`Theme`] turns their density into colour. With more than two states a
//! [`Colouring`] mixes the cells' own colours. `raster` does this on the CPU, and `device` on the GPU for the window.

mod camera;
mod caption;
pub(crate) mod colouring;
#[cfg(feature = "viewer")]
pub(crate) mod device;
pub(crate) mod hexagons;
mod lattice;
#[cfg(feature = "viewer")]
mod movement;
pub(crate) mod png;
pub(crate) mod quantise;
pub(crate) mod raster;
mod sampling;
mod slant;
pub(crate) mod svg;
pub(crate) mod theme;
pub(crate) mod trails;
mod unfolding;

pub(crate) use camera::{Camera, shown_size};
pub(crate) use caption::Caption;
pub(crate) use colouring::Colouring;
pub(crate) use theme::Theme;
