//! Notices that a world has settled. Populations that repeat give a hint for nothing, and a copy of the world is
//! then run in the background for a proof.

use super::history::History;
use super::state::{Epoch, State};
use super::task::{BackgroundTask, Work};
use crate::analysis::CycleSearch;
use crate::analysis::identify::{self, Objects, PatternKind};
use crate::engine::Watch;
use crate::error::Result;
use crate::jobs::Observer;
use crate::space::Surface;
use crate::world::World;
use std::ops::Range;
use std::time::Duration;
use web_time::Instant;

/// So many pictures in a row must have a population that has been seen before.
const REPEATS_FOR_A_HINT: u32 = 12;
/// The first attempt looks this far ahead and takes at most this long. Each failure doubles both.
const FIRST_GENERATIONS: u64 = 1024;
const FIRST_TIME: Duration = Duration::from_secs(2);
const MOST_DOUBLINGS: u32 = 8;
/// Attempts that fail get no more than one part in this many of the time.
const SHARE: u32 = 25;
/// On the unbounded plane a proof lists every cell.
const MOST_CELLS_LISTED: u128 = 1 << 17;
/// A larger world is not looked at just because it has jumped.
const MOST_CELLS_AFTER_A_JUMP: u128 = 1 << 21;
const SHORTEST_JUMP: u64 = 64;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[cfg_attr(target_family = "wasm", derive(serde::Deserialize, serde::Serialize))]
pub(crate) struct Settled {
    pub generation: u64,
    /// Otherwise it may have settled earlier.
    pub is_exact: bool,
    /// On the unbounded plane there is one only for a pattern that never did anything else.
    pub period: Option<u64>,
}

impl Settled {
    /// The word that goes before its generation.
    pub fn preposition(self) -> &'static str {
        if self.is_exact { "at" } else { "by" }
    }
}

pub(super) struct Settling {
    epoch: Epoch,
    /// It may lie ahead.
    known: Option<Settled>,
    has_been_told: bool,
    repeats: u32,
    failures: u32,
    attempt: Option<BackgroundTask<Option<Settled>>>,
    rests_until: Instant,
}

impl Settling {
    pub fn new(epoch: Epoch) -> Self {
        Self {
            epoch,
            known: None,
            has_been_told: false,
            repeats: 0,
            failures: 0,
            attempt: None,
            rests_until: Instant::now(),
        }
    }

    /// Forgets everything if the world has been edited.
    pub fn keep_up_with(&mut self, now: &State) {
        if self.epoch != now.epoch {
            *self = Self::new(now.epoch);
        }
    }

    /// Notes a new population, and says whether it is time for an attempt.
    pub fn is_hinted(&mut self, is_a_repeat: bool) -> bool {
        self.repeats = if is_a_repeat { self.repeats.saturating_add(1) } else { 0 };
        self.repeats >= REPEATS_FOR_A_HINT && Instant::now() >= self.rests_until
    }

    /// A jump leaves no populations to go by.
    pub fn note_jump(&mut self, jump: Range<u64>, now: &State, population: u128, history: &History) {
        if jump.end - jump.start >= SHORTEST_JUMP && population <= MOST_CELLS_AFTER_A_JUMP {
            self.attempt = None;
            self.attempt(now, population, history);
        }
    }

    /// This was not asked for, so a lack of memory for it is no error.
    pub fn attempt(&mut self, now: &State, population: u128, history: &History) {
        let is_too_large = now.world.size().is_none() && population > MOST_CELLS_LISTED;
        if self.known.is_some() || self.attempt.is_some() || is_too_large {
            return;
        }
        let effort = 1 << self.failures.min(MOST_DOUBLINGS);
        let start = || {
            let world = now.world.fork()?;
            let first = history.earliest(now.epoch).map(|first| first.fork()).transpose()?;
            BackgroundTask::start(ProveSettling { world, first, effort })
        };
        self.attempt = start().ok();
        if self.attempt.is_none() {
            self.rests_until = Instant::now() + FIRST_TIME * SHARE;
        }
    }

    pub fn due(&self) -> Option<Instant> {
        self.attempt.as_ref().map(BackgroundTask::due)
    }

    /// Returns whether there is anything new to tell.
    pub fn tend(&mut self) -> bool {
        let Some(outcome) = self.attempt.as_mut().and_then(BackgroundTask::poll) else { return false };
        let time = self.attempt.take().map_or(Duration::ZERO, |attempt| attempt.age());
        self.known = outcome.ok().flatten();
        self.failures += 1;
        self.rests_until = Instant::now() + time * SHARE;
        self.known.is_some()
    }

    pub fn reached(&self, now: &State) -> Option<Settled> {
        self.known.filter(|settled| self.epoch == now.epoch && settled.generation <= now.world.generation())
    }

    /// True only the first time that it is asked.
    pub fn is_news(&mut self) -> bool {
        !std::mem::replace(&mut self.has_been_told, true)
    }
}

#[cfg_attr(target_family = "wasm", derive(serde::Deserialize, serde::Serialize))]
pub(super) struct ProveSettling {
    world: World,
    /// Where the epoch began. Finding the exact generation means running it again, which may take too long.
    first: Option<World>,
    effort: u32,
}

impl Work for ProveSettling {
    type Output = Option<Settled>;
    const NAME: &str = "settling";

    fn run(self, observer: &mut dyn Observer) -> Result<Option<Settled>> {
        let Self { world, first, effort } = self;
        let now = world.generation();
        let ahead = FIRST_GENERATIONS * u64::from(effort);
        let mut within_time = |world: World, generations: u64| {
            let deadline = Instant::now() + FIRST_TIME * effort;
            settles(world, generations, &mut |_| !observer.is_cancelled() && Instant::now() < deadline)
        };
        let Some(found) = within_time(world, ahead)? else { return Ok(None) };
        if found.generation > now {
            return Ok(Some(found));
        }
        let exact = first.and_then(|first| {
            let behind = now - first.generation();
            within_time(first, behind.saturating_add(ahead)).ok()?
        });
        Ok(exact.or(Some(Settled { is_exact: false, ..found })))
    }
}

fn settles(mut world: World, generations: u64, watch: Watch) -> Result<Option<Settled>> {
    let settled = |generation, period| Settled { generation, is_exact: true, period };
    if world.surface() != Surface::UNBOUNDED {
        let last = world.generation_after(generations)?;
        let cycle = CycleSearch::run(&mut world, last, watch)?;
        return Ok(cycle.map(|cycle| settled(cycle.start.generation(), Some(cycle.period))));
    }
    let identity =
        identify::identify(&world, identify::limits(&world, Some(generations))?, Objects::Unwanted, watch)?;
    let has_settled = !matches!(identity.kind, PatternKind::LinearGrowth | PatternKind::Unknown);
    Ok(has_settled.then(|| settled(world.generation() + identity.lifespan.unwrap_or(0), identity.period)))
}
