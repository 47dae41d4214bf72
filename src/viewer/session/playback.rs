//! Whether the world is running, stopped, or on its way to a generation.

use super::current::CurrentWorld;
use super::pace::Pace;
use crate::error::Result;
use crate::link::Speed;
use crate::world::World;
use std::ops::Range;
use std::time::Duration;
use web_time::Instant;

pub(super) struct Playback {
    running: bool,
    /// The generations of a step or a jump that was asked for, and is not finished.
    journey: Option<Range<u64>>,
    /// What is left of a step that was cut short, so that the next begins on a multiple.
    rest_of_step: u64,
    pace: Pace,
}

impl Playback {
    pub fn new(speed: Speed, running: bool) -> Self {
        Self { running, journey: None, rest_of_step: 0, pace: Pace::new(speed) }
    }

    pub fn is_running(&self) -> bool {
        self.running
    }

    pub fn is_moving(&self) -> bool {
        self.running || self.journey.is_some()
    }

    pub fn journey(&self) -> Option<Range<u64>> {
        self.journey.clone()
    }

    pub fn speed(&self) -> Speed {
        self.pace.speed
    }

    /// The generations in one step at the present speed.
    pub fn step(&self) -> u64 {
        self.pace.step()
    }

    /// Generations a second, lately.
    pub fn rate(&self) -> Option<f64> {
        self.pace.rate().filter(|_| self.is_moving())
    }

    /// When there is next a step to take.
    pub fn due(&self) -> Option<Instant> {
        let is_under_way = self.journey.is_some() || self.rest_of_step > 0;
        if is_under_way { Some(Instant::now()) } else { self.running.then_some(self.pace.due) }
    }

    pub fn run(&mut self) {
        self.running = true;
        self.restart_pace();
    }

    pub fn stop(&mut self) {
        *self = Self::new(self.speed(), false);
    }

    pub fn set_speed(&mut self, speed: Speed) {
        if speed != self.speed() {
            self.rest_of_step = 0;
        }
        self.pace = Pace::new(speed);
    }

    /// Forgets what was learnt of the world's speed, and makes a step due.
    pub fn restart_pace(&mut self) {
        self.set_speed(self.speed());
    }

    /// Ends any journey, and forgets the pace. A world that was running runs on.
    pub fn start_afresh(&mut self) {
        *self = Self::new(self.speed(), self.running);
    }

    /// Sets out for so many generations ahead, or adds them to the journey that is under way.
    pub fn go_further(&mut self, world: &World, generations: u64) -> Result<()> {
        let now = world.generation();
        let journey = self.journey().unwrap_or(now..now);
        let end = world.generation_after(generations.saturating_add(journey.end - now))?;
        self.journey = Some(journey.start..end);
        Ok(())
    }

    /// Advances by a step or for about `slice`, whichever ends first, unless it is `interrupted`. A world that
    /// is running goes `at_most` so many generations.
    pub fn advance(
        &mut self,
        current: &mut CurrentWorld,
        slice: Duration,
        at_most: u64,
        interrupted: &dyn Fn() -> bool,
    ) -> Result<()> {
        let from = current.world().generation();
        let step = if self.rest_of_step > 0 { self.rest_of_step } else { self.step() };
        let count = self.journey.as_ref().map_or(step.min(at_most), |journey| journey.end - from);
        let started = Instant::now();
        // HashLife shows nothing until a step is done, so time alone never cuts one short.
        let outcome = current.advance_while(count, |reached| {
            !interrupted() && (reached == from || started.elapsed() < slice * 5 / 4)
        });
        let to = current.world().generation();
        if to > from {
            let keeps_step = self.journey.is_none() && self.speed() != Speed::FlatOut;
            self.rest_of_step = if keeps_step { count - (to - from) } else { 0 };
            if self.rest_of_step == 0 {
                self.pace.stepped(current.world(), started, to - from, slice);
            }
            self.pace.reached(to);
        }
        if self.journey.as_ref().is_some_and(|journey| journey.end == to) {
            self.start_afresh();
        }
        outcome
    }
}
