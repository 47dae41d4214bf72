//! Conway's Game of Life, and the many rules like it, on very large grids and exact to the cell.
//!
//! Describe a [`World`], advance it, and read its cells:
//!
//! ```
//! use torus_life::{Pattern, Rect, Size, World};
//!
//! let mut world = World::builder().pattern(Pattern::named("glider")?).size(Size::new(64, 64)?).build()?;
//! world.advance(40)?;
//!
//! assert_eq!(world.population()?, 5);
//! let cells = world.read(Rect::new(9, 9, 3, 3))?;
//! assert!(cells.live_cells().eq([(10, 9), (11, 10), (9, 11), (10, 11), (11, 11)]));
//! # Ok::<(), torus_life::Error>(())
//! ```
//!
//! The engine is chosen for you unless you name an [`EngineKind`], and all of them give the same cells.
//! If you keep the cells yourself, [`advance_rows`] and [`WorldBuilder::advance_boards`] step them.
//! A [`Run`] adds statistics, cycles, pictures and checkpoints, and a [`Sweep`] runs many soups.
//! [`World::identify`] says what a pattern is, and a [`SoupSearch`] counts what Catagolue's soups leave.
//! A [`RuleSearch`] finds the rules in which a pattern flies, and a [`CollisionSearch`] the gliders that make it.
//!
//! The default `viewer` feature is only the program's window. A library user can turn it off, and
//! build neither winit nor egui.

// A page has no command line, and so leaves out much that only that calls.
#![cfg_attr(
    target_family = "wasm",
    allow(
        dead_code,
        unused_imports,
        missing_debug_implementations,
        missing_docs,
        reason = "the desktop's build checks these"
    )
)]

mod analysis;
#[cfg(not(target_family = "wasm"))]
mod cli;
mod engine;
mod gpu;
mod jobs;
mod link;
mod render;
mod report;
#[cfg(test)]
mod testing;
#[cfg(feature = "viewer")]
mod viewer;
mod world;

use torus_life_core::{catalog, cells, error, format, memory, platform, rule, space, units};

pub use analysis::find::{Collision, RuleSolution};
pub use analysis::identify::{Identity, ObjectCount, PatternKind};
pub use cells::grid::Grid;
pub use cells::pattern::Pattern;
#[cfg(not(target_family = "wasm"))]
#[doc(hidden)]
pub use cli::main as run_command_line;
pub use engine::EngineKind;
pub use error::{Error, ErrorKind, Result};
pub use jobs::{
    Census, CensusRow, CollisionSearch, Mismatch, Notice, Observer, Outcome, RuleSearch, Run, SoupSearch,
    Sweep, SweepRow, Verdict, Verification,
};
pub use rule::Rule;
pub use space::{Rect, Size, Symmetry, Topology};
pub use world::rows::advance_rows;
pub use world::{World, WorldBuilder};

/// What `crates/web` gives to the site's scripts. Not part of the library's API.
#[cfg(all(target_family = "wasm", feature = "viewer"))]
#[doc(hidden)]
pub mod web {
    pub use crate::gpu::browser::open_webgpu;
    pub use crate::platform::browser::show_panics;
    pub use crate::report::page::{ReportPage, run as report};
    pub use crate::viewer::page::{Channel, Page, Viewer};
    pub use crate::viewer::{perform_task, take_turn};
}

#[cfg(doctest)]
#[doc = include_str!("../README.md")]
struct Readme;

#[cfg(doctest)]
#[doc = include_str!("../docs/library.md")]
struct LibraryPage;
