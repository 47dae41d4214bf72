//! Copies of worlds, which outlive a crash, a kill or a reload.
//!
//! The desktop keeps one of each world that has unsaved edits. A page keeps one of every world.

#[cfg(target_family = "wasm")]
mod browser;
#[cfg(not(target_family = "wasm"))]
mod desktop;
mod file;
mod orphan;

#[cfg(target_family = "wasm")]
pub(super) use browser::Autosave;
#[cfg(target_family = "wasm")]
pub(crate) use browser::{Backup, Bookmark, Description, Record};
#[cfg(not(target_family = "wasm"))]
pub(super) use desktop::Autosave;
#[cfg(not(target_family = "wasm"))]
pub(crate) use desktop::Backup;
pub(crate) use orphan::OrphanedBackup;
