//! What steps the session and samples its cells for the window.
//!
//! The window and the [`Simulation`](simulation::Simulation) talk only through a mailbox. A [`Worker`] drives the
//! simulation by calling its `step`: on a thread, or in a page in a Web Worker.

mod mailbox;
mod overview;
mod recorder;
mod simulation;
#[cfg(test)]
mod tests;
#[cfg(not(target_family = "wasm"))]
mod thread;
#[cfg(target_family = "wasm")]
pub(crate) mod web;

pub(super) use mailbox::{NOTICEABLE, RunningCommand, UiState, View};
pub(super) use overview::can_show_activity;
#[cfg(not(target_family = "wasm"))]
pub(super) use thread::Worker;
#[cfg(target_family = "wasm")]
pub(super) use web::Worker;
