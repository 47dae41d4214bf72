//! Whole jobs: a run with its statistics, pictures and checkpoints, a sweep over many soups, a census, and the
//! searches for rules and collisions.
//!
//! `driver` saves and rescues any job that can be resumed, and `guard` keeps each job from the others' files.
//!
//! A run goes through four stages. `request` is what the caller asks for. `setup` settles the plan, takes
//! the files and builds the world. `job` advances it. `delivery` writes the result, or else the checkpoint.

mod animation;
mod boards;
mod census;
mod checkpoint;
mod delivery;
mod driver;
mod files;
mod film;
mod find;
mod framing;
mod guard;
mod identify;
mod interrupt;
mod job;
mod lock;
mod observer;
mod picture;
mod plan;
mod queue;
#[cfg(feature = "viewer")]
mod recording;
mod request;
mod saving;
mod setup;
mod still;
mod style;
mod sweep;
mod unfinished;
mod verify;
mod video;
mod wording;

pub use census::{Census, CensusRow, SoupSearch};
pub(crate) use checkpoint::Checkpoint;
pub use delivery::Outcome;
pub(crate) use files::PatternSource;
pub use find::{CollisionSearch, RuleSearch};
#[cfg(feature = "viewer")]
pub(crate) use find::{Explorer, Frontier};
pub(crate) use guard::Guard;
#[cfg(feature = "viewer")]
pub(crate) use guard::check_file;
#[cfg(feature = "viewer")]
pub(crate) use interrupt::Interruptible;
pub(crate) use job::RunJob;
#[cfg(feature = "viewer")]
pub(crate) use observer::watching;
pub use observer::{Notice, Observer};
pub(crate) use plan::{Output, Plan};
#[cfg(feature = "viewer")]
pub(crate) use recording::Recording;
pub use request::Run;
pub(crate) use saving::Saving;
pub(crate) use style::{MAX_FPS, Region, SCALES, Style, checked_size};
pub use sweep::{Sweep, SweepRow};
pub(crate) use unfinished::JobKind;
pub use verify::{Mismatch, Verdict, Verification};
#[cfg(feature = "viewer")]
pub(crate) use video::Video;
pub(crate) use wording::Wording;
