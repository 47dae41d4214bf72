//! The engines of `torus-life` that run on a CPU, and the trait that they share with the one on the GPU.
//!
//! Use them through that crate. What it does not re-export may change in any release.

pub mod arena;
pub mod batch;
mod buffer;
pub mod cpu;
pub mod engine;
pub mod hashlife;
pub mod line;
mod logic;
pub mod reference;
pub mod schedule;
pub mod transposed;

#[cfg(test)]
use torus_life_core::testing;
use torus_life_core::{cells, error, memory, platform, rule, simd, space, units};

pub use logic::{finish_programs, slowness};
