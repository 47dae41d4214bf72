//! Whole jobs: a run with its statistics, pictures and checkpoints, a sweep over many soups, and a census.
//!
//! A run goes through four stages. `request` is what the caller asks for. `setup` settles the plan, takes
//! the files and builds the world. `job` advances it. `ending` writes the result, or else saves the run.
//! `files` and `claims` keep a run from harming its own files or another run's.

mod animation;
mod boards;
mod census;
mod checkpoint;
mod claims;
mod ending;
mod files;
mod film;
mod framing;
mod identify;
mod interrupt;
mod job;
mod observer;
mod picture;
mod plan;
mod queue;
#[cfg(feature = "viewer")]
mod recording;
mod request;
mod setup;
mod still;
mod style;
mod sweep;
mod terms;
mod verify;

pub use census::{Census, CensusRow, SoupSearch};
pub(crate) use checkpoint::Checkpoint;
pub use ending::Outcome;
pub(crate) use files::PatternSource;
#[cfg(feature = "viewer")]
pub(crate) use interrupt::Interruptible;
pub(crate) use job::Job;
#[cfg(feature = "viewer")]
pub(crate) use observer::watching;
pub use observer::{Notice, Observer};
pub(crate) use plan::{Output, Plan};
#[cfg(feature = "viewer")]
pub(crate) use recording::Recording;
pub use request::Run;
pub(crate) use style::{MAX_FPS, Region, SCALES, Style, checked_size};
pub use sweep::{Sweep, SweepRow};
pub(crate) use terms::Terms;
pub use verify::{Mismatch, Verdict, Verification};
