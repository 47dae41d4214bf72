//! A simulation in a Web Worker. The page's [`Worker`] and the worker's `server` send each other `message`s.

mod client;
mod message;
pub(crate) mod server;

pub(in crate::viewer) use super::simulation::Display;
pub use client::Channel;
pub(in crate::viewer) use client::{Heard, Worker};
pub(in crate::viewer) use message::Request;
