//! Whole jobs: a run with its statistics, pictures and checkpoints, and a sweep over many soups.
//!
//! A run goes through four stages. `request` is what the caller asks for. `setup` settles the plan, takes
//! the files and builds the world. `job` advances it. `ending` writes the result, or else saves the run.
//! `files` and `claims` keep a run from harming its own files or another run's.

mod animation;
mod checkpoint;
mod claims;
mod ending;
mod files;
mod film;
mod interrupt;
mod job;
mod observer;
mod picture;
mod plan;
mod request;
mod setup;
mod style;
mod sweep;
mod terms;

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
