//! Whole jobs: a run with its statistics, pictures and checkpoints, a sweep over many soups, and a census.
//!
//! A run goes through four stages. `request` is what the caller asks for. `setup` settles the plan, takes
//! the files and builds the world. `job` advances it. `ending` writes the result, or else saves the run.
//! `files` and `claims` keep a run from harming its own files or another run's.

mod animation;
mod census;
mod checkpoint;
mod claims;
mod ending;
mod files;
mod film;
mod identify;
mod interrupt;
mod job;
mod observer;
mod picture;
mod plan;
mod queue;
mod request;
mod setup;
mod style;
mod sweep;
mod terms;

pub use census::{Census, CensusRow, SoupSearch};
pub(crate) use checkpoint::Checkpoint;
pub use ending::Outcome;
pub(crate) use files::PatternSource;
pub(crate) use job::Job;
pub use observer::{Notice, Observer};
pub(crate) use plan::{Output, Plan};
pub use request::Run;
pub(crate) use style::{MAX_FPS, Region, SCALES, Style, checked_size};
pub use sweep::{Sweep, SweepRow};
pub(crate) use terms::Terms;
