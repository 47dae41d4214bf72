//! Waiting and files, from an operating system or from a browser.

#[cfg(target_family = "wasm")]
pub mod browser;
#[cfg(not(target_family = "wasm"))]
mod system;

#[cfg(target_family = "wasm")]
pub use browser::{files::*, waiting::*};
#[cfg(not(target_family = "wasm"))]
pub use system::*;

pub const IS_BROWSER: bool = cfg!(target_family = "wasm");
