//! Cuts a run into passes, and decides when settled tiles may be left out of one.
//!
//! A dense engine steps from one copy of the grid into another. After a short pass, a *survey*, it
//! compares the two tile by tile. Where a tile and its eight neighbours are unchanged, the tile must
//! go on repeating with that period until a change arrives from beyond them, which travels at most the
//! rule's range in a generation. Until then any pass of a whole number of periods can skip it: both copies
//! already hold the answer.

use crate::rule::Rule;
use crate::space::{Beyond, Surface};

/// One trip over the grid.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Pass {
    pub generations: u32,
    /// Tiles that the last survey found settled are left out.
    pub skips: bool,
    /// The two copies are compared afterwards.
    pub surveys: bool,
}

#[derive(Clone, Copy, Debug)]
pub struct Schedule {
    /// The generations that a change takes to cross a tile, or `None` if nothing is to be skipped.
    horizon: Option<u32>,
    takes_single_steps: bool,
    /// Whether even and odd generations differ, in which case no tile has period 1.
    alternates: bool,
    last_survey: Option<Survey>,
}

#[derive(Clone, Copy, Debug)]
struct Survey {
    period: u32,
    generations_left: u32,
}

/// Whether the cells beyond an edge are mirrored or turned in a way that the rule is not, so that they go wrong after
/// one generation.
pub(crate) fn takes_single_steps(surface: Surface, rule: &Rule) -> bool {
    surface.beyond() == Beyond::Glued
        && !surface.ring(1).all(|piece| rule.is_symmetric_under(piece.orientation))
}

impl Schedule {
    /// `tile_side` is the shortest that any tile has, or `None` if nothing is to be skipped.
    pub fn new(surface: Surface, rule: &Rule, tile_side: Option<u32>) -> Self {
        let takes_single_steps = takes_single_steps(surface, rule);
        let horizon = tile_side.filter(|_| !takes_single_steps).map(|side| side / rule.range());
        Self { horizon, takes_single_steps, alternates: rule.alternates(), last_survey: None }
    }

    /// For an engine that starts with both copies empty and no tile active.
    pub fn already_settled(self) -> Self {
        let period = 1 + u32::from(self.alternates);
        Self { last_survey: self.horizon.map(|generations_left| Survey { period, generations_left }), ..self }
    }

    /// Must be called when either copy changes other than by a pass, unless the tiles that change and
    /// their neighbours are made active.
    pub fn forget(&mut self) {
        self.last_survey = None;
    }

    /// Whether the last survey still says which tiles are active.
    pub fn has_surveyed(&self) -> bool {
        self.last_survey.is_some()
    }

    /// The next pass, when `remaining` generations are wanted and the engine would do `preferred`.
    pub fn next(&mut self, remaining: u64, preferred: u32) -> Pass {
        let generations = if self.takes_single_steps { 1 } else { preferred };
        let plain = Pass { generations, skips: false, surveys: false };
        let Some(horizon) = self.horizon else { return plain };
        let last = self.last_survey.take();
        // `margin` keeps room for the next survey, so that it can skip too.
        let covering = |generations: u32, margin: u32| {
            last.filter(|s| {
                generations.is_multiple_of(s.period) && generations + margin <= s.generations_left
            })
        };
        let whole_periods = preferred - preferred % last.map_or(1, |survey| survey.period);
        if let Some(survey) = covering(whole_periods, 2).filter(|_| whole_periods > 0) {
            self.last_survey =
                Some(Survey { generations_left: survey.generations_left - whole_periods, ..survey });
            return Pass { generations: whole_periods, skips: true, surveys: false };
        }
        // Someone who steps by small odd amounts would never gain from knowing about period 2.
        let period = if remaining % 2 == 1 && remaining < 16 && !self.alternates { 1 } else { 2 };
        if remaining < period.into() {
            return plain;
        }
        self.last_survey = Some(Survey { period, generations_left: horizon });
        Pass { generations: period, skips: covering(period, 0).is_some(), surveys: true }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_long_run_surveys_once_a_horizon_and_only_its_first_pass_is_whole() {
        let mut schedule = Schedule::new(Surface::UNBOUNDED, &Rule::LIFE, Some(34));
        let passes: Vec<_> = (0..10).map(|_| schedule.next(1000, 8)).collect();
        assert!(passes.iter().map(|pass| pass.generations).eq([2, 8, 8, 8, 8, 2, 8, 8, 8, 8]));
        assert!(passes.iter().all(|pass| pass.surveys == (pass.generations == 2)));
        assert!(!passes[0].skips && passes[1..].iter().all(|pass| pass.skips));
    }

    #[test]
    fn single_steps_skip_once_they_have_surveyed_for_period_one() {
        let mut schedule = Schedule::new(Surface::UNBOUNDED, &Rule::LIFE, Some(100));
        schedule.next(100, 8);
        assert_eq!(schedule.next(1, 1), Pass { generations: 1, skips: false, surveys: true });
        assert_eq!(schedule.next(1, 1), Pass { generations: 1, skips: true, surveys: false });
    }
}
