//! How a job reports to its caller, and how the caller stops it.

use crate::error::Result;
use crate::world::World;
use std::fmt;
use std::path::PathBuf;

/// Follows a [`Run`](crate::Run) or a [`Sweep`](crate::Sweep). Every method is optional, and is called on
/// the thread that started the job. `()` is an observer that does nothing.
pub trait Observer {
    /// Told how many generations of a run, or soups of a sweep, are done. It may be called for every
    /// generation, so it must be cheap. Both numbers can fall once a run has found its cycle.
    fn progress(&mut self, _done: u64, _total: u64) {}

    /// Whether to stop. It is asked as often as [`progress`](Self::progress) is told, and while files are
    /// written. Once it has answered `true` it must go on doing so.
    fn is_cancelled(&mut self) -> bool {
        false
    }

    /// Told what the user should know.
    fn notice(&mut self, _notice: &Notice) {}

    /// Shown each frame of a run that has [`observe_frames`](crate::Run::observe_frames). An error ends
    /// the run.
    fn frame(&mut self, _world: &World) -> Result<()> {
        Ok(())
    }
}

impl Observer for () {}

/// A message for the user. It displays as one line, whose wording may change between releases.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Notice {
    /// What is happening, such as where a run resumes or why it has stopped.
    Status(String),
    /// Something is not as the user might expect.
    Warning(String),
    /// The run has ended early, and [`Run::resume`](crate::Run::resume) can finish it from this checkpoint.
    Saved(PathBuf),
}

impl Notice {
    pub(super) fn warning(message: impl fmt::Display) -> Self {
        Self::Warning(message.to_string())
    }
}

impl fmt::Display for Notice {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Status(message) => f.write_str(message),
            Self::Warning(message) => write!(f, "warning: {message}"),
            Self::Saved(path) => write!(f, "the unfinished run is saved in {}", path.display()),
        }
    }
}
