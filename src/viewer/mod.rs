//! The window.
//!
//! ```text
//!          window thread                               worker thread
//! window > app > controller  -- commands, camera -->  session > engine
//!           v                                            v
//!           ui, view pass    <-- status, field ------  sampler
//! ```
//!
//! The window thread never waits for the engine, so it answers at once whatever the world is doing.
//! `session` and `controller` hold all the behaviour, and are tested with no window.

mod actions;
mod app;
mod controller;
mod gallery;
mod keyboard;
#[cfg(target_os = "macos")]
mod macos;
mod navigator;
mod screen;
mod session;
mod ui;
mod window;
mod worker;

pub(crate) use session::fresh_seed;
pub(crate) use window::open;

use crate::render::Theme;
use crate::world::WorldBuilder;
use std::path::PathBuf;

/// What the window starts with.
pub(crate) struct Launch {
    pub world: WorldBuilder,
    /// The file or name that the pattern came from.
    pub source: Option<PathBuf>,
    /// Where saving goes.
    pub output: Option<PathBuf>,
    /// Patterns are opened without their marks.
    pub two_states: bool,
    pub paused: bool,
    pub flat_out: bool,
    pub theme: Theme,
}
