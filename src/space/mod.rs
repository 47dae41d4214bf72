//! Where cells lie. `x` grows right and `y` grows down.

#[cfg(feature = "viewer")]
mod copies;
mod linear;
mod orientation;
mod rect;
mod suffix;
mod surface;
mod symmetry;
#[cfg(test)]
mod tests;

#[cfg(feature = "viewer")]
pub(crate) use copies::Seam;
pub(crate) use linear::LinearMap;
pub(crate) use orientation::Orientation;
pub(crate) use rect::{Axis, MAX_COORDINATE};
pub use rect::{Rect, Size};
pub use surface::Topology;
pub(crate) use surface::{Beyond, Joins, Piece, Surface};
pub(crate) use symmetry::Group;
pub use symmetry::Symmetry;
