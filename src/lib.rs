//! Conway's Game of Life, and every Life-like rule, on very large grids and exact to the cell.

mod analysis;
mod bench;
mod catalog;
mod cells;
mod checkpoint;
mod cli;
mod engine;
mod error;
mod format;
mod geometry;
mod grid;
mod hash;
mod memory;
mod pattern;
mod quadtree;
mod render;
mod rows;
mod rule;
mod units;
mod verify;
#[cfg(feature = "viewer")]
mod viewer;
mod world;

#[doc(hidden)]
pub use cli::main as run_command_line;
pub use engine::EngineKind;
pub use error::{Error, ErrorKind, Result};
pub use geometry::{Rect, Size, Topology};
pub use grid::Grid;
pub use pattern::Pattern;
pub use rows::advance_rows;
pub use rule::Rule;
pub use world::{World, WorldBuilder};
