//! What the window shows about a session, besides its cells.

use super::fill::Mirrors;
use super::foresight::Outcome;
use super::script::Labels;
use super::search::SearchResults;
use super::settling::Settled;
use super::state::Epoch;
use super::study::{Ash, Identification, Report};
use crate::cells::Extent;
use crate::cells::pattern::Notes;
use crate::engine::EngineKind;
use crate::link::Speed;
use crate::platform::IS_BROWSER;
use crate::rule::Rule;
use crate::space::Surface;
use std::ops::Range;
use std::path::PathBuf;
use std::sync::Arc;

#[derive(Clone)]
#[cfg_attr(target_family = "wasm", derive(serde::Deserialize, serde::Serialize))]
pub(crate) struct Status {
    pub name: String,
    pub notes: Arc<Notes>,
    pub labels: Arc<Labels>,
    /// Differs after every edit.
    pub epoch: Epoch,
    /// The generation of `extent`. While the world runs on a device, it may be a round trip behind the picture.
    pub generation: u64,
    /// After an edit on a bounded grid the box may be larger than it need be.
    pub extent: Extent,
    /// Under a rule with marks, the cells that are alive, if they could be counted in time.
    pub live: Option<u128>,
    pub rule: Rule,
    pub surface: Surface,
    /// That of the next soup or random fill.
    pub density: f64,
    pub mirrors: Mirrors,
    pub engine: EngineKind,
    pub chosen_engine: EngineKind,
    /// The name of the adapter that the `gpu` engine runs on, if one has been opened for it.
    pub adapter: Option<String>,
    pub running: bool,
    pub speed: Speed,
    /// The steps a second that the user last chose, which a new world starts at.
    pub usual_rate: u32,
    /// Generations a second.
    pub rate: Option<f64>,
    /// The generations of a jump that is under way.
    pub journey: Option<Range<u64>>,
    pub can_undo: bool,
    pub can_redo: bool,
    pub unsaved: bool,
    /// The name of the file that the world was read from.
    pub file_name: Option<String>,
    /// Where saving goes.
    pub path: Option<PathBuf>,
    /// Generation and population, for the last pictures shown.
    pub populations: Vec<(u64, u128)>,
    /// The generations among those that were jumped from.
    pub jumps: Vec<u64>,
    /// The first and the last generation that the world has been at since it was last edited.
    pub timeline: [u64; 2],
    pub outcome: Option<Arc<Outcome>>,
    pub settled: Option<Settled>,
    pub identity: Option<Report<Identification>>,
    pub ash: Option<Report<Ash>>,
    pub search: Option<Arc<SearchResults>>,
}

impl Status {
    pub fn lacks_webgpu(&self) -> bool {
        IS_BROWSER && self.adapter.is_none()
    }

    /// `cpu` for a world on `gpu`, and the reverse. On the unbounded plane `auto` moves between engines by
    /// itself, so there is no one other.
    pub fn other_engine(&self) -> Option<EngineKind> {
        match self.engine {
            _ if self.surface == Surface::UNBOUNDED && self.chosen_engine == EngineKind::Auto => None,
            EngineKind::Gpu => Some(EngineKind::Cpu),
            EngineKind::Cpu if !self.lacks_webgpu() => Some(EngineKind::Gpu),
            _ => None,
        }
    }
}
