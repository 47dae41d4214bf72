//! What a search for rules is asked, and what it answers.

use crate::analysis::find::text;
use crate::error::{Error, Result};
use crate::rule::{Rule, Transitions};
use serde::{Deserialize, Serialize};

/// One evolution in which a pattern comes back, from a [`RuleSearch`](crate::RuleSearch).
#[derive(Clone, Debug, PartialEq, Eq, Deserialize, Serialize)]
#[non_exhaustive]
pub struct RuleSolution {
    /// Of the rules that were searched, the least that gives this evolution.
    #[serde(with = "text::rule")]
    pub min_rule: Rule,
    /// The greatest. Every rule between the two gives it.
    #[serde(with = "text::rule")]
    pub max_rule: Rule,
    /// The generations until it is back, which is 1 for a still life.
    pub period: u64,
    /// How far right it has gone by then.
    pub dx: i64,
    /// How far down.
    pub dy: i64,
}

#[derive(Clone, Debug, PartialEq, Deserialize, Serialize)]
pub(crate) struct RuleQuery {
    /// As RLE.
    pub pattern: String,
    pub width: u64,
    pub height: u64,
    pub longest_period: Option<u64>,
    /// Whether it must move, or must not.
    pub moves: Option<bool>,
    pub rules: RuleRange,
}

#[derive(Clone, Debug, PartialEq, Deserialize, Serialize)]
pub(crate) struct RuleRange {
    #[serde(with = "text::rule")]
    pub min: Rule,
    #[serde(with = "text::rule")]
    pub max: Rule,
}

impl RuleQuery {
    pub fn new(width: u64, height: u64) -> Self {
        let rules = RuleRange { min: Transitions::NONE.rule(), max: Transitions::ALL.rule() };
        Self { pattern: String::new(), width, height, longest_period: None, moves: None, rules }
    }
}

/// A range of rules, in the form that is quick to cut.
#[derive(Clone, Copy)]
pub(super) struct Range {
    /// The transitions that all of them have.
    pub had: u128,
    /// Those that only some have.
    pub open: u128,
}

impl Range {
    pub fn of(RuleRange { min, max }: &RuleRange) -> Result<Self> {
        let transitions = |rule: &Rule| {
            rule.transitions().filter(|_| rule.is_binary_3x3()).ok_or_else(|| {
                Error::input(format_args!(
                    "isotropic rules of two states are searched, and {rule:.80} is not one"
                ))
            })
        };
        let (least, most) = (transitions(min)?, transitions(max)?);
        if least.contains(Transitions::B0) {
            return Err(Error::input(format_args!("rules with B0 are not searched, and {min} has it")));
        }
        if !most.contains(least) {
            let extra = (least & !most).rule();
            return Err(Error::input(format_args!(
                "no rule lies between {min} and {max}, which lacks {extra}"
            )));
        }
        Ok(Self { had: least.0, open: (most & !least & !Transitions::B0).0 })
    }

    pub fn ends(self) -> RuleRange {
        RuleRange { min: Transitions(self.had).rule(), max: Transitions(self.had | self.open).rule() }
    }
}
