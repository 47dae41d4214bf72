//! The populations of the last pictures shown, and how far the world has been.

use super::state::{Epoch, State};
use std::collections::VecDeque;

const POINTS_KEPT: usize = 400;

#[derive(Default)]
pub(super) struct Plot {
    /// The epoch and the generation at which the world being plotted began.
    origin: (Epoch, u64),
    /// Generation and population.
    points: VecDeque<(u64, u128)>,
    /// The generations that were jumped from.
    jumps: Vec<u64>,
    /// The last generation that an epoch has reached.
    furthest: (Epoch, u64),
}

impl Plot {
    /// Forgets any points of another world, or from this generation on. For a generation that is new, returns
    /// whether an earlier one had the same population.
    pub fn add(&mut self, state: &State, generation: u64, population: u128) -> Option<bool> {
        let origin = (state.origin.epoch, state.origin.generation);
        if self.origin != origin {
            *self = Self { origin, ..Self::default() };
        }
        let reached = (state.epoch, state.world.generation());
        self.furthest = if self.furthest.0 == state.epoch { self.furthest.max(reached) } else { reached };
        let first = self.points.front().map_or(0, |&(first, _)| first);
        self.jumps.retain(|from| (first..=generation).contains(from));
        let is_new = self.points.back().is_some_and(|&(last, _)| last < generation);
        self.points.retain(|&(earlier, _)| earlier < generation);
        let is_a_repeat = self.points.iter().any(|&(_, earlier)| earlier == population);
        self.points.push_back((generation, population));
        if self.points.len() > POINTS_KEPT {
            self.points.pop_front();
        }
        is_new.then_some(is_a_repeat)
    }

    pub fn note_jump(&mut self, from: u64) {
        self.jumps.push(from);
    }

    pub fn jumps(&self) -> Vec<u64> {
        self.jumps.clone()
    }

    pub fn furthest(&self) -> u64 {
        self.furthest.1
    }

    pub fn points(&self) -> Vec<(u64, u128)> {
        self.points.iter().copied().collect()
    }
}
