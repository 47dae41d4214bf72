//! What a checkpoint of any job says about itself, found without reading its cells.

use super::checkpoint::Checkpoint;
use super::plan::{Saved, frame_path};
use super::wording::Wording;
use crate::error::{Error, Result};
use serde::Deserialize;
use std::fmt;
use std::fs::File;
use std::io::BufReader;
use std::path::Path;

/// The `format` field of each search's checkpoint.
pub(super) const CENSUS_FORMAT: &str = "torus-life census checkpoint";
pub(super) const RULES_FORMAT: &str = "torus-life rule search checkpoint";
pub(super) const COLLISIONS_FORMAT: &str = "torus-life collision search checkpoint";

/// The jobs that can be resumed.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum JobKind {
    Run,
    Census,
    Rules,
    Collisions,
}

impl JobKind {
    /// The job whose checkpoint is at `path`, if one is.
    pub fn of(path: &Path) -> Option<Self> {
        if Checkpoint::is_at(path) { Some(Self::Run) } else { SearchSummary::read(path)?.kind() }
    }

    /// Refuses the checkpoint of another kind of job.
    pub(super) fn expect_at(self, path: &Path, wording: &Wording) -> Result<()> {
        match Self::of(path) {
            Some(found) if found != self => Err(Error::input(format_args!(
                "{} is the checkpoint of a {found}, and not of a {self}: {}",
                (wording.quote)(path),
                (wording.finish)(path)
            ))),
            _ => Ok(()),
        }
    }
}

impl fmt::Display for JobKind {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::Run => "run",
            Self::Census => "search",
            Self::Rules => "search for rules",
            Self::Collisions => "search for collisions",
        })
    }
}

/// The job at `path`, unless it is known to have delivered its result.
pub(super) fn job_at(path: &Path) -> Option<JobKind> {
    JobKind::of(path).filter(|kind| match kind {
        JobKind::Run => !Checkpoint::glance(path).is_some_and(|saved: Saved| saved.position.finished),
        _ => !SearchSummary::read(path).is_some_and(|search| search.is_finished()),
    })
}

/// Whether `checkpoint` holds an unfinished run that can be completed only with `file` as it is. A journal is known by
/// its content, since it may have been moved.
pub(super) fn needs(checkpoint: &Path, file: &Path) -> bool {
    let Some(saved): Option<Saved> = Checkpoint::glance(checkpoint) else { return false };
    let position = &saved.position;
    let is_a_journal = position.stats.into_iter().chain(position.gif).any(|mark| mark.is_start_of(file));
    let first_frame = saved.plan_read_from(checkpoint).frames().map(|folder| frame_path(folder, 0));
    let is_a_frame = first_frame.is_some_and(|frame| same_file::is_same_file(frame, file).unwrap_or(false));
    !position.finished && (is_a_journal || is_a_frame)
}

/// The fields of `census::progress::Checkpoint` and `find::checkpoint::Header` that say how far a search has come.
#[derive(Deserialize)]
struct SearchSummary {
    format: String,
    #[serde(default)]
    search: serde_json::Value,
    #[serde(default)]
    census: serde_json::Value,
    #[serde(default)]
    undelivered: bool,
    #[serde(default)]
    finished: bool,
}

impl SearchSummary {
    /// A pipe is not read, as that would use it up.
    fn read(path: &Path) -> Option<Self> {
        let file = path.is_file().then(|| File::open(path))?.ok()?;
        serde_json::Deserializer::from_reader(BufReader::new(file)).into_iter().next()?.ok()
    }

    fn kind(&self) -> Option<JobKind> {
        match &*self.format {
            CENSUS_FORMAT => Some(JobKind::Census),
            RULES_FORMAT => Some(JobKind::Rules),
            COLLISIONS_FORMAT => Some(JobKind::Collisions),
            _ => None,
        }
    }

    fn is_finished(&self) -> bool {
        let has_every_soup = self.search["count"].is_u64() && self.search["count"] == self.census["soups"];
        self.finished || has_every_soup && !self.undelivered
    }
}
