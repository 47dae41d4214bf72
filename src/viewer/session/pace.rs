//! How fast the world runs: when the next step is due, and how long it is.

use crate::link::Speed;
use crate::space::Surface;
use crate::units::with_commas;
use crate::world::World;
use std::collections::VecDeque;
use std::fmt;
use std::time::Duration;
use web_time::Instant;

/// Flat out, a shorter step would spend more on pictures than on generations.
const LEAST_STRIDE: u64 = 8;
const RATES: [u32; 7] = [1, 2, 4, 8, 15, 30, Speed::HIGHEST_RATE];
const FASTEST_SINGLE_STEPS: u8 = RATES.len() as u8 - 1;

/// The keys and the slider go along one ladder: single generations ever more often, then steps that double, then
/// flat out.
impl Speed {
    /// The rung that is flat out. Only HashLife can take the very long steps.
    pub fn top(surface: Surface) -> u8 {
        FASTEST_SINGLE_STEPS + 1 + if surface == Surface::UNBOUNDED { 40 } else { 8 }
    }

    pub fn at(rung: u8, surface: Surface) -> Self {
        if rung >= Self::top(surface) {
            return Self::FlatOut;
        }
        let rate = RATES[usize::from(rung.min(FASTEST_SINGLE_STEPS))];
        Self::Paced { rate, step: 1 << rung.saturating_sub(FASTEST_SINGLE_STEPS) }
    }

    /// The lowest that is at least as fast.
    pub fn rung(self, surface: Surface) -> u8 {
        let is_slower =
            |&rung: &u8| Self::at(rung, surface).generations_a_second() < self.generations_a_second();
        (0..Self::top(surface)).take_while(is_slower).count() as u8
    }

    /// So many rungs further up the ladder of this surface.
    pub fn changed(self, rungs: i8, surface: Surface) -> Self {
        let rung = self.rung(surface);
        let is_below_it = self.generations_a_second() < Self::at(rung, surface).generations_a_second();
        Self::at(rung.saturating_add_signed(rungs - i8::from(is_below_it && rungs > 0)), surface)
    }

    pub fn steps_a_second(self) -> u32 {
        if let Self::Paced { rate, .. } = self { rate } else { Self::HIGHEST_RATE }
    }

    fn generations_a_second(self) -> u128 {
        if let Self::Paced { rate, step } = self { u128::from(rate) * u128::from(step) } else { u128::MAX }
    }
}

impl fmt::Display for Speed {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self::Paced { rate, step } = *self else { return f.write_str("flat out") };
        match step {
            1 => return write!(f, "{rate} gen/s"),
            1025.. if step.is_power_of_two() => write!(f, "steps of 2^{}", step.ilog2())?,
            _ => write!(f, "steps of {}", with_commas(step))?,
        }
        if rate == Self::HIGHEST_RATE { Ok(()) } else { write!(f, ", {rate}/s") }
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
        if let Speed::Paced { step, .. } = self.speed { step } else { self.stride }
    }

    /// Notes a step that began at `started` and was meant to take `slice`.
    pub fn stepped(&mut self, world: &World, started: Instant, generations: u64, slice: Duration) {
        let now = Instant::now();
        // Late steps are not made up for: a burst would look worse than a slower rate.
        self.due = (self.due + Duration::from_secs(1) / self.speed.steps_a_second()).max(started);
        if self.speed != Speed::FlatOut {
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

#[cfg(test)]
#[test]
fn a_speed_between_two_rungs_goes_to_either() {
    let changed = |speed: Speed, rungs| speed.changed(rungs, Surface::UNBOUNDED).to_string();
    let between = Speed::Paced { rate: 5, step: 30 };
    assert_eq!([-1, 1].map(|rungs| changed(between, rungs)), ["steps of 2", "steps of 4"]);
    assert_eq!([-1, 1].map(|rungs| changed(Speed::default(), rungs)), ["30 gen/s", "steps of 2"]);
    assert_eq!([-1, 1].map(|rungs| changed(Speed::FlatOut, rungs)), ["steps of 2^40", "flat out"]);
}
