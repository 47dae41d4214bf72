//! What crosses between a page and its worker. Both run the same build, so the encoding need not last.

use crate::error::{Error, Result};
use crate::render::Theme;
use crate::render::device::HostField;
use crate::viewer::session::Command;
use crate::viewer::tabs::Tab;
use crate::viewer::worker::mailbox::{UiState, View, WorkerUpdate};
use crate::viewer::worker::simulation::Display;
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};
use std::path::PathBuf;
use std::sync::Arc;
use std::time::Duration;

/// What the simulation is to start with.
#[derive(Deserialize, Serialize)]
pub(in crate::viewer) struct Request {
    /// The tabs that the page has stored take its place.
    pub link: String,
    /// Steps a second.
    pub rate: u32,
    pub backups: Option<PathBuf>,
    pub display: Display,
}

#[derive(Deserialize, Serialize)]
pub(super) enum ToWorker {
    Start(Request),
    Command(Command),
    Look(View),
    /// So many more updates have been taken.
    Seen(usize),
    End,
}

#[derive(Deserialize, Serialize)]
pub(super) enum FromWorker {
    /// With the theme that the link asks for.
    Started(UiState, Option<Theme>),
    Failed(String),
    /// The name, the age and the progress of the command that is being carried out.
    Task(Option<(String, Duration, Option<f32>)>),
    Update(Update<Arc<HostField>>),
    /// It was asked to, or else for this reason has lost its GPU.
    Ended(Vec<Tab>, Option<String>),
}

#[derive(Deserialize, Serialize)]
pub(super) struct Update<Field> {
    pub update: WorkerUpdate,
    pub field: Option<Field>,
    /// With whether it shows activity.
    pub overview: Option<(Field, bool)>,
    /// How many commands it reflects.
    pub commands: usize,
}

pub(super) fn encode(message: &impl Serialize) -> Vec<u8> {
    postcard::to_stdvec(message).expect("messages are plain data")
}

pub(super) fn decode<T: DeserializeOwned>(bytes: &[u8]) -> Result<T> {
    postcard::from_bytes(bytes).map_err(|cause| Error::other("a message could not be read").because(cause))
}
