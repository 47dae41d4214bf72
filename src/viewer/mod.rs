//! The viewer, in a window (`desktop`) or in a browser (`page`). Either is the [`shell`] of the same `app`.
//!
//! ```text
//!          window thread                             worker thread
//! shell >  app > controller  - commands, camera ->  tabs > session > engine
//!           v                                        v        v
//!           ui, view pass    <-- status, field ---  sampler  tasks, each on a thread
//! ```
//!
//! In a page those threads are Web Workers.
//! The window thread never waits for the engine, so it answers at once whatever the world is doing.
//! `tabs`, `session` and `controller` hold all the behaviour, and are tested with no window.

mod actions;
mod app;
mod controller;
#[cfg(not(target_family = "wasm"))]
mod desktop;
mod folder;
mod gallery;
mod keyboard;
mod launch;
mod menu;
mod mouse;
mod navigator;
#[cfg(target_family = "wasm")]
pub(crate) mod page;
mod screen;
mod session;
mod settings;
mod shell;
mod tabs;
#[cfg(any(test, target_family = "wasm"))]
mod touch;
mod ui;
mod worker;

#[cfg(not(target_family = "wasm"))]
pub(crate) use desktop::open;
pub(crate) use launch::Launch;
pub(crate) use session::fresh_seed;
#[cfg(target_family = "wasm")]
pub use {session::perform_task, worker::web::server::take_turn};
