//! The isotropic rules under which an object evolves just as it does under its own.

use crate::analysis::objects::{Shape, ShapeStepper};
use crate::error::Result;
use crate::rule::{FULL, Rule, Transitions};

/// The blocks of true cells that an object's phases have. A rule is free to treat any other as it likes.
pub(super) struct RuleRange<'a> {
    stepper: &'a ShapeStepper,
    own: Transitions,
    is_met: [bool; 512],
}

impl<'a> RuleRange<'a> {
    /// There is none unless the object's own rule is an isotropic one of two states.
    pub fn under(stepper: &'a ShapeStepper) -> Option<Self> {
        let rule = &stepper.rule;
        let own = rule.transitions().filter(|_| rule.is_binary_3x3())?;
        // B0 decides what empty space does, and so does S8 once it has come alive.
        let mut is_met = [false; 512];
        is_met[0] = true;
        is_met[usize::from(FULL)] = rule.background(1);
        Some(Self { stepper, own, is_met })
    }

    pub fn add(&mut self, phase: &Shape, generation: u64) -> Result<()> {
        let complement = if self.stepper.rule.background(generation) { FULL } else { 0 };
        let meet = |_, block| self.is_met[usize::from(block ^ complement)] = true;
        self.stepper.for_each_block(phase, generation, meet)
    }

    /// The rule with the fewest births and survivals, and the one with the most.
    pub fn ends(&self) -> [Rule; 2] {
        let met = (0..=FULL).filter(|&block| self.is_met[usize::from(block)]);
        let fixed = met.fold(Transitions::NONE, |fixed, block| fixed | Transitions::of_block(block));
        [self.own & fixed, self.own | !fixed].map(Transitions::rule)
    }
}
