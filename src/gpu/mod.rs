//! Adapters, an open device, and the sending of work to it: what the gpu engine and the window share.

pub(crate) mod adapters;
pub(crate) mod batch;
pub(crate) mod binding;
pub(crate) mod commands;
mod device;
#[cfg(test)]
mod faults;
pub(crate) mod kernel;
mod queue;
mod receipt;
mod sources;
mod states;
mod table;
pub(crate) mod texel;

pub(crate) use adapters::instance;
pub(crate) use device::Gpu;
