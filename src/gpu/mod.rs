//! Adapters, an open device, and the sending of work to it: what the gpu engine and the window share.

pub(crate) mod adapters;
pub(crate) mod batch;
pub(crate) mod binding;
#[cfg(target_family = "wasm")]
pub(crate) mod browser;
#[cfg(target_family = "wasm")]
mod canvas_readback;
pub(crate) mod commands;
mod device;
pub(crate) mod dispatch_size;
#[cfg(any(feature = "viewer", target_family = "wasm"))]
pub(crate) mod drawing;
#[cfg(test)]
mod faults;
mod gates;
pub(crate) mod in_flight;
pub(crate) mod kernel;
pub(crate) mod mock;
pub(crate) mod pacer;
mod queue;
mod readback;
mod sources;
mod speed;
mod states;
mod table;
pub(crate) mod texel;
pub(crate) mod visible;

pub(crate) use adapters::instance;
pub(crate) use device::Gpu;
