//! The populations of the last pictures shown.

use super::state::{Epoch, State};
use std::collections::VecDeque;

const POINTS_KEPT: usize = 400;

#[derive(Default)]
pub(super) struct Plot {
    /// The epoch at which the world being plotted began.
    origin: Epoch,
    /// Generation and population.
    points: VecDeque<(u64, u128)>,
}

impl Plot {
    /// Forgets any points of another world, or from this generation on.
    pub fn add(&mut self, state: &State, population: u128) {
        if self.origin != state.origin.epoch {
            *self = Self { origin: state.origin.epoch, ..Self::default() };
        }
        let generation = state.world.generation();
        self.points.retain(|&(earlier, _)| earlier < generation);
        self.points.push_back((generation, population));
        if self.points.len() > POINTS_KEPT {
            self.points.pop_front();
        }
    }

    pub fn points(&self) -> Vec<[f64; 2]> {
        self.points.iter().map(|&(generation, population)| [generation as f64, population as f64]).collect()
    }
}
