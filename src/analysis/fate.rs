//! What becomes of a pattern on the unbounded plane.
//!
//! It is run in legs that lengthen with its age, with its population noted in every generation. Only when the
//! populations repeat, grow in step or are back at the first, are the cells looked at for a proof. Once
//! that has cost enough, it may leap from one short leg to the next.

use super::evolution::{Evolution, Pace};
use super::growth;
use super::limits::Limits;
use super::objects::{Ash, Orbit, Proof, Shape};
use super::recurrence::recurrence;
use crate::engine::{EngineKind, Watch};
use crate::error::Result;
use std::collections::VecDeque;

/// A longer list of cells is never made.
const MOST_CELLS: u128 = 1 << 24;
/// The most cells that are stepped one by one, in a proof that nothing has suggested and in one that has.
const QUICK_PROOF: u64 = 1 << 19;
const LONG_PROOF: u64 = 1 << 26;
/// In haste, the most for all long proofs together.
const ALL_PROOFS_IN_HASTE: u64 = 1 << 24;
/// The populations that are kept, and the most that are searched for a period.
const LONGEST_RECORD: usize = 1 << 21;
const LONGEST_WINDOW: usize = 1 << 17;

/// Before any leap there are so many generations, and so many cells in them all. A pattern that keeps its size may
/// yet come back, and gets more.
const AGE_BEFORE_LEAPS: u64 = 1 << 14;
const WORK_IF_SPREADING: u128 = 1 << 27;
const WORK_IF_NOT: u128 = 1 << 28;
/// HashLife has found little to repeat once its leaps have taken so many bytes, and the next would take longer.
const MEMORY_OF_ALL_LEAPS: u64 = 128 << 20;
/// The cells in all the generations of a leg that follows a leap.
const WORK_OF_A_SHORT_LEG: u128 = 1 << 22;

/// A pattern is mostly seen to have settled within this many legs.
const LEGS_KEPT: usize = 3;

pub(super) enum Finding {
    /// These clusters are all that there is.
    Settled(Vec<Orbit>),
    /// The cells are those that it began with, moved by this much.
    Returns { period: u64, displacement: (i64, i64) },
    /// The population gains the same in each of the latest stretches of `lag` generations. The machinery has
    /// this period, or else a limit was reached before that could be shown.
    Growing { lag: u64, period: Option<u64> },
    /// A limit has been reached.
    Nothing,
}

/// A pattern that is being followed.
pub(super) struct Fate<'a> {
    pub start: Evolution<'a>,
    pub now: Evolution<'a>,
    /// Where the latest legs began.
    recent: VecDeque<Evolution<'a>>,
    /// Since any leap, up to and including that of `now`.
    pub populations: Vec<u128>,
    limits: Limits,
    is_over: bool,
    /// The sum of all the populations that have been noted.
    work: u128,
    /// The same for proofs.
    proved: u64,
    /// The bytes that leaps have taken.
    leapt: u64,
    /// Until this generation it is known to be only objects on their way to a collision.
    next_collision: u64,
    /// The first cells, and a copy that is taken to each generation that has as many, if a return is looked for.
    origin: Option<(Shape, Evolution<'a>)>,
}

impl<'a> Fate<'a> {
    pub fn new(start: Evolution<'a>, limits: Limits) -> Result<Self> {
        Ok(Self {
            now: start.fork()?,
            populations: vec![start.cells().population()?],
            start,
            recent: VecDeque::new(),
            limits,
            is_over: false,
            work: 0,
            proved: 0,
            leapt: 0,
            next_collision: 0,
            origin: None,
        })
    }

    /// Ends at the first return of the whole pattern, with no need to find its parts.
    pub fn looking_for_a_return(mut self) -> Result<Self> {
        if self.populations[0] <= MOST_CELLS {
            self.origin = Some((self.start.shape()?, self.start.fork()?));
        }
        Ok(self)
    }

    pub fn age(&self) -> u64 {
        self.now.generation() - self.start.generation()
    }

    /// Runs on until there is a finding.
    pub fn follow(&mut self, watch: Watch) -> Result<Finding> {
        if let Some(orbits) = self.prove(None, 256, QUICK_PROOF, watch)? {
            return Ok(Finding::Settled(orbits));
        }
        // An attempt that fails is made again at twice the age or after the longest leg, or sooner with a new lag.
        let mut last_attempt = (None, 0);
        while !self.is_over {
            if let Some(finding) = self.run_a_leg(watch)? {
                return Ok(finding);
            }
            let record = self.populations.len() - 1;
            let latest = |window: usize| &self.populations[record - window.min(LONGEST_WINDOW).min(record)..];
            let mut recent = latest(self.age() as usize / 3);
            let mut lag = recurrence(recent);
            if lag.is_none() && self.limits.is_hasty && self.age() >= AGE_BEFORE_LEAPS {
                // A long period has to show before the leaps begin, or it never will.
                recent = latest(record / 8 * 7);
                lag = recurrence(recent);
            }
            let window = recent.len() - 1;
            let is_due = self.is_over
                || self.age() >= last_attempt.1 + last_attempt.1.min(LONGEST_WINDOW as u64)
                || lag.is_some() && lag != last_attempt.0;
            let is_worth_it = lag.is_some() || self.age() >= AGE_BEFORE_LEAPS;
            if !(is_due && is_worth_it) || self.now.generation() < self.next_collision {
                continue;
            }
            last_attempt = (lag, self.age());
            let grows =
                |&lag: &usize| recent[lag..].iter().zip(recent).take(lag).any(|(later, then)| later > then);
            if let Some(lag) = lag.filter(grows) {
                let gain = recent[window].saturating_sub(recent[window - lag]);
                let last = self.start.generation().saturating_add(self.limits.generations);
                let hint = growth::Hint { lag: lag as u64, gain, age: self.age(), last };
                let period = growth::period(&self.now, hint, watch)?;
                if period.is_some() || self.is_over {
                    return Ok(Finding::Growing { lag: hint.lag, period });
                }
                continue;
            }
            // Many periods together may take for ever to repeat, and yet each is soon proved.
            let most = if self.limits.is_hasty {
                ALL_PROOFS_IN_HASTE.saturating_sub(self.proved) / 2
            } else {
                LONG_PROOF
            };
            let share = |part: u128| (self.work / part).min(most.into()) as u64;
            let effort = if lag.is_some() { share(16).max(2 * QUICK_PROOF) } else { share(128) };
            if let Some(orbits) =
                self.prove(lag.map(|lag| lag as u64), (self.age() / 3).max(64), effort, watch)?
            {
                return Ok(Finding::Settled(orbits));
            }
        }
        if self.age() < self.limits.generations {
            return Ok(Finding::Nothing);
        }
        let last_chance =
            self.prove(None, self.age().max(self.limits.generations.min(1024)), 8 * QUICK_PROOF, watch)?;
        Ok(last_chance.map_or(Finding::Nothing, Finding::Settled))
    }

    /// Ends early at a return.
    fn run_a_leg(&mut self, watch: Watch) -> Result<Option<Finding>> {
        /// A pattern that explodes is caught within so many generations.
        const STRIDE: u64 = 512;
        let age = self.age();
        let mut end = (age + (age / 4).clamp(64, LONGEST_WINDOW as u64)).min(self.limits.generations);
        self.populations.drain(..self.populations.len().saturating_sub(LONGEST_RECORD));
        self.recent.truncate(LEGS_KEPT - 1);
        self.recent.push_front(self.now.fork()?);
        let quiet_until =
            self.next_collision.saturating_sub(self.start.generation()).min(self.limits.generations);
        if quiet_until > age + AGE_BEFORE_LEAPS {
            // Nothing can come back or settle before then.
            end = quiet_until;
            self.leap_to(end - STRIDE, watch)?;
        } else if self.is_time_to_leap()? {
            // A return that is seen from here on need not be the first.
            self.origin = None;
            if self.now.stepper.rule.has_marks() {
                // A list cannot leap.
                self.limits.generations = end;
            }
            end = (2 * age).min(self.limits.generations);
            let population = self.populations[self.populations.len() - 1];
            let leg = ((WORK_OF_A_SHORT_LEG / population.max(1)) as u64).clamp(STRIDE, LONGEST_WINDOW as u64);
            if end - age > leg {
                self.leap_to(end - leg, watch)?;
            }
        }
        if self.limits.is_hasty && self.leapt > MEMORY_OF_ALL_LEAPS {
            self.limits.generations = end;
        }
        let (late, late_population) = self.limits.late_population;
        while self.age() < end && !self.is_over {
            let first = self.populations.len();
            self.now.sample(STRIDE.min(end - self.age()), &mut self.populations, watch)?;
            if let Some(finding) = self.return_among(first, watch)? {
                return Ok(Some(finding));
            }
            self.work += self.populations[first..].iter().sum::<u128>();
            let most = if self.age() >= late { late_population } else { self.limits.population };
            self.is_over = self.populations[first..].iter().any(|&population| population > most);
        }
        self.is_over |= end == self.limits.generations;
        Ok(None)
    }

    fn is_time_to_leap(&self) -> Result<bool> {
        // A generation at a time is slow with more states, and on HashLife.
        let is_quick = self.now.stepper.rule.is_binary_3x3() && self.now.engine() != EngineKind::HashLife;
        let work = self.work * if is_quick { 1 } else { 4 };
        if !self.limits.is_hasty || self.age() < AGE_BEFORE_LEAPS || work < WORK_IF_SPREADING {
            return Ok(false);
        }
        let (first, now) = (self.start.cells().extent()?, self.now.cells().extent()?);
        let [first_side, side] =
            [first, now].map(|it| it.bounding_box.map_or(0, |live| live.width.max(live.height)));
        // A larger pattern is likely to have a longer period.
        let allowed = WORK_IF_NOT.max(first.population << 16);
        Ok(side / 2 > first_side + 256 || work >= allowed || self.origin.is_none())
    }

    fn leap_to(&mut self, age: u64, watch: Watch) -> Result<()> {
        let mut leaping = self.now.at_pace(Pace::Leaps)?;
        leaping.advance_to(self.start.generation() + age, watch)?;
        self.now = leaping.at_pace(Pace::EveryGeneration)?;
        self.populations = vec![self.now.cells().population()?];
        self.leapt += leaping.memory();
        Ok(())
    }

    /// Looks at the generations of the latest populations, from this place in the record on.
    fn return_among(&mut self, first: usize, watch: Watch) -> Result<Option<Finding>> {
        let Some((home, probe)) = &mut self.origin else { return Ok(None) };
        let latest = &self.populations[first..];
        for (generation, &population) in (self.now.generation() + 1 - latest.len() as u64..).zip(latest) {
            let period = generation - self.start.generation();
            if population != home.len() as u128
                || generation <= self.next_collision
                || probe.stepper.parity(period) == 1
            {
                continue;
            }
            if self.recent[0].generation() > probe.generation() {
                *probe = self.recent[0].fork()?;
            }
            probe.advance_to(generation, watch)?;
            if let Some(displacement) = home.offset_to(&probe.shape()?) {
                return Ok(Some(Finding::Returns { period, displacement }));
            }
        }
        Ok(None)
    }

    /// Tries ever longer periods, from any `lag` at which the population repeats, for as long as that takes no more than `effort`.
    fn prove(
        &mut self,
        lag: Option<u64>,
        longest: u64,
        effort: u64,
        watch: Watch,
    ) -> Result<Option<Vec<Orbit>>> {
        let population = self.populations[self.populations.len() - 1];
        if population > MOST_CELLS {
            return Ok(None);
        }
        let longest = longest.min(self.limits.generations);
        let affordable = effort / (population as u64).max(1);
        // A ship's population may repeat well before its cells do.
        let mut period = lag.map_or(4, |lag| if lag < 64 { 4 * lag } else { lag }).min(longest);
        let is_too_long = self.limits.is_hasty && period > (2 * affordable).max(256);
        if period > affordable && lag.is_none() || is_too_long {
            return Ok(None);
        }
        let shape = self.now.shape()?;
        // What grows far past all that has been seen is not worth following cell by cell.
        let peak = self.populations.iter().copied().fold(16, u128::max);
        let most_cells = 3 * peak.min(MOST_CELLS) as usize;
        loop {
            self.proved = self.proved.saturating_add(period.saturating_mul(population as u64));
            let next = (4 * period).min(longest).min(affordable);
            match Ash::prove(self.now.stepper, &shape, self.now.generation(), period, most_cells, watch)? {
                Proof::Settled(orbits) => return Ok(Some(orbits)),
                Proof::Collision(generation) => self.next_collision = generation,
                Proof::Failed if next > period + period / 2 => {
                    period = next;
                    continue;
                }
                Proof::Failed => {}
            }
            return Ok(None);
        }
    }

    /// The first generation from which there is nothing but these orbits, and the live cells then.
    pub fn settling(&self, orbits: &[Orbit], watch: Watch) -> Result<(u64, u128)> {
        let stepper = self.now.stepper;
        let cells_at = |generation: u64| -> Result<Shape> {
            let shapes =
                orbits.iter().map(|orbit| orbit.at(stepper, generation)).collect::<Result<Vec<_>>>()?;
            Ok(shapes.iter().flat_map(Shape::cells).copied().collect())
        };
        let has_settled = |then: &Evolution| -> Result<bool> {
            let expected = cells_at(then.generation())?;
            Ok(then.cells().population()? == expected.len() as u128 && then.shape()? == expected)
        };
        let mut settled = self.now.generation();
        let mut unsettled = &self.start;
        for earlier in self.recent.iter().chain([&self.start]) {
            unsettled = earlier;
            if !has_settled(earlier)? {
                break;
            }
            settled = earlier.generation();
        }
        let is_long = settled - unsettled.generation() > AGE_BEFORE_LEAPS / 4;
        let mut unsettled = unsettled.at_pace(if is_long { Pace::Leaps } else { Pace::EveryGeneration })?;
        while unsettled.generation() + 1 < settled {
            let mut middle = unsettled.fork()?;
            middle.advance_to(unsettled.generation().midpoint(settled), watch)?;
            if has_settled(&middle)? {
                settled = middle.generation();
            } else {
                unsettled = middle;
            }
        }
        Ok((settled, stepper.live_cells(&cells_at(settled)?).len() as u128))
    }
}
