//! The isotropic rules under which an object evolves just as it does under its own.

use crate::analysis::objects::{Shape, ShapeStepper};
use crate::error::Result;
use crate::rule::{FULL, Rule, Table};
use crate::space::Orientation;

/// The blocks of true cells that an object's phases have. A rule is free to treat any other as it likes.
pub(super) struct RuleRange<'a> {
    stepper: &'a ShapeStepper,
    is_met: [bool; 512],
}

impl<'a> RuleRange<'a> {
    /// There is none unless the object's own rule is an isotropic one of two states.
    pub fn under(stepper: &'a ShapeStepper) -> Option<Self> {
        let rule = &stepper.rule;
        let is_isotropic = rule.is_binary_3x3()
            && !rule.fills_empty_space()
            && Orientation::all().all(|orientation| rule.is_symmetric_under(orientation));
        // B0 decides what empty space does, and so does S8 once it has come alive.
        let mut is_met = [false; 512];
        is_met[0] = true;
        is_met[usize::from(FULL)] = rule.background(1);
        is_isotropic.then_some(Self { stepper, is_met })
    }

    pub fn add(&mut self, phase: &Shape, generation: u64) -> Result<()> {
        let complement = if self.stepper.rule.background(generation) { FULL } else { 0 };
        self.stepper
            .for_each_block(phase, generation, |block| self.is_met[usize::from(block ^ complement)] = true)
    }

    /// The rule with the fewest births and survivals, and the one with the most.
    pub fn ends(&self) -> [Rule; 2] {
        let met = Table::from_fn(|block| self.is_met[usize::from(block)]);
        let fixed = Orientation::all().fold(met, |fixed, orientation| fixed | met.oriented(orientation));
        let own = self.stepper.rule.table();
        [own & fixed, own | !fixed].map(Rule::isotropic)
    }
}
