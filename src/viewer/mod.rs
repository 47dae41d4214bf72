//! The window.
//!
//! ```text
//!          window thread                             worker thread
//! window > app > controller  -- orders, camera -->  desk > session > engine
//!           v                                        v        v
//!           ui, view pass    <-- status, field ---  sampler  errands, each on a thread
//! ```
//!
//! The window thread never waits for the engine, so it answers at once whatever the world is doing.
//! `desk`, `session` and `controller` hold all the behaviour, and are tested with no window.

mod actions;
mod app;
mod controller;
mod desk;
mod folder;
mod gallery;
mod keyboard;
mod launch;
#[cfg(target_os = "macos")]
mod macos;
mod menu;
mod mouse;
mod navigator;
mod screen;
mod session;
mod settings;
mod ui;
mod window;
mod worker;

pub(crate) use launch::Launch;
pub(crate) use session::fresh_seed;
pub(crate) use window::open;
