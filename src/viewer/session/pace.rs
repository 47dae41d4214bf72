//! How fast the world runs: when the next step is due, and how long it is.

use crate::link::{LinkSpeed, STEPS_A_SECOND};
use crate::space::Surface;
use crate::units::with_commas;
use crate::world::World;
use std::collections::VecDeque;
use std::fmt;
use std::time::Duration;
use web_time::Instant;

/// Flat out, a shorter step would spend more on pictures than on generations.
const LEAST_STRIDE: u64 = 8;
const FASTEST_SINGLE_STEPS: u8 = STEPS_A_SECOND.len() as u8 - 1;

/// A rung of one ladder: single generations ever more often, then ever longer steps, then flat out.
/// The settings file holds its number.
#[derive(Clone, Copy, Debug, PartialEq, Eq, serde::Deserialize, serde::Serialize)]
pub(crate) struct Speed(u8);

impl Default for Speed {
    fn default() -> Self {
        Self(FASTEST_SINGLE_STEPS)
    }
}

impl Speed {
    pub const FLAT_OUT: Self = Self(u8::MAX);

    /// The rung that is flat out. Only HashLife can take the very long steps.
    pub fn top(surface: Surface) -> u8 {
        FASTEST_SINGLE_STEPS + 1 + if surface == Surface::UNBOUNDED { 40 } else { 8 }
    }

    pub fn at(rung: u8, surface: Surface) -> Self {
        if rung < Self::top(surface) { Self(rung) } else { Self::FLAT_OUT }
    }

    pub fn rung(self, surface: Surface) -> u8 {
        self.0.min(Self::top(surface))
    }

    /// So many rungs further up the ladder of this surface.
    pub fn changed(self, rungs: i8, surface: Surface) -> Self {
        Self::at(self.rung(surface).saturating_add_signed(rungs), surface)
    }

    /// The generations in a step, unless that depends on the machine.
    fn step(self) -> Option<u64> {
        (self != Self::FLAT_OUT).then(|| 1 << self.0.saturating_sub(FASTEST_SINGLE_STEPS))
    }

    pub fn steps_a_second(self) -> u32 {
        STEPS_A_SECOND[usize::from(self.0.min(FASTEST_SINGLE_STEPS))]
    }

    fn period(self) -> Duration {
        Duration::from_secs(1) / self.steps_a_second()
    }
}

impl From<LinkSpeed> for Speed {
    fn from(speed: LinkSpeed) -> Self {
        match speed {
            LinkSpeed::Generations(rate) => {
                Self(STEPS_A_SECOND.partition_point(|&slower| slower < rate) as u8)
            }
            LinkSpeed::Steps(step) => Self(FASTEST_SINGLE_STEPS + step.ilog2() as u8),
            LinkSpeed::FlatOut => Self::FLAT_OUT,
        }
    }
}

impl From<Speed> for LinkSpeed {
    fn from(speed: Speed) -> Self {
        match speed.step() {
            None => Self::FlatOut,
            Some(1) => Self::Generations(speed.steps_a_second()),
            Some(step) => Self::Steps(step),
        }
    }
}

impl fmt::Display for Speed {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.step() {
            None => f.write_str("flat out"),
            Some(1) => write!(f, "{} gen/s", STEPS_A_SECOND[usize::from(self.0)]),
            Some(step @ ..=1024) => write!(f, "steps of {}", with_commas(step)),
            Some(step) => write!(f, "steps of 2^{}", step.ilog2()),
        }
    }
}

pub(super) struct Pace {
    pub speed: Speed,
    pub due: Instant,
    /// The step when flat out, fitted to the time between pictures.
    stride: u64,
    doubled: Instant,
    /// The generations reached in about the last second.
    recent: VecDeque<(Instant, u64)>,
}

impl Pace {
    pub fn new(speed: Speed) -> Self {
        let now = Instant::now();
        Self { speed, due: now, stride: LEAST_STRIDE, doubled: now, recent: VecDeque::new() }
    }

    pub fn step(&self) -> u64 {
        self.speed.step().unwrap_or(self.stride)
    }

    /// Notes a step that began at `started` and was meant to take `slice`.
    pub fn stepped(&mut self, world: &World, started: Instant, generations: u64, slice: Duration) {
        let now = Instant::now();
        // Late steps are not made up for: a burst would look worse than a slower rate.
        self.due = (self.due + self.speed.period()).max(started);
        if self.speed != Speed::FLAT_OUT {
            return;
        }
        let fits = (generations as f64 * slice.div_duration_f64(now - started)) as u64;
        if world.surface() != Surface::UNBOUNDED {
            let stride = fits.min(self.stride.saturating_mul(4));
            let pass = if stride < world.pass() { LEAST_STRIDE } else { world.pass() };
            self.stride = (stride - stride % pass).max(LEAST_STRIDE);
            self.due = now;
        } else if fits < self.stride / 2 {
            self.stride = (self.stride / 2).max(LEAST_STRIDE);
        } else if fits / 2 >= self.stride && now - self.doubled > Duration::from_millis(400) {
            // Unchecked, HashLife would reach the end of time before anyone had seen a thing.
            self.stride *= 2;
            self.doubled = now;
        }
    }

    pub fn reached(&mut self, generation: u64) {
        let now = Instant::now();
        self.recent.push_back((now, generation));
        while self.recent.get(1).is_some_and(|(time, _)| now - *time > Duration::from_secs(1)) {
            self.recent.pop_front();
        }
    }

    /// Generations a second, lately.
    pub fn rate(&self) -> Option<f64> {
        let (start, from) = self.recent.front()?;
        let (end, to) = self.recent.back()?;
        (to > from).then(|| (to - from) as f64 / (*end - *start).as_secs_f64())
    }
}
