//! Every isotropic rule under which a pattern comes back, without ever outgrowing a box.

mod board;
mod query;
#[cfg(test)]
mod tests;
mod walk;

pub(crate) use query::RuleQuery;
pub use query::RuleSolution;

use super::search::{Effort, Explored, Search};
use super::text::shape_of;
use crate::analysis::objects::Shape;
use crate::engine::{EngineOptions, Watch};
use crate::error::{Error, Result};
use board::Board;
use query::{Range, RuleRange};
use walk::walk;

const LONGEST_SIDE: u64 = 60;
/// The cuts that one part makes before it hands the rest back.
const CUTS_IN_A_PART: u32 = 1 << 15;

pub(crate) struct Rules {
    query: RuleQuery,
    pattern: Shape,
}

impl Search for Rules {
    type Query = RuleQuery;
    type Part = RuleRange;
    type Find = RuleSolution;
    type Worker = ();

    fn new(query: &RuleQuery, _: &EngineOptions, _: Watch) -> Result<Self> {
        let RuleQuery { width, height, .. } = *query;
        if width.max(height) > LONGEST_SIDE {
            return Err(Error::input(format_args!(
                "a box has sides of up to {LONGEST_SIDE}, and this is {width}x{height}"
            )));
        }
        let shape = shape_of(&query.pattern)?;
        let own = shape.bounds();
        if shape.is_empty() {
            return Err(Error::input("the pattern has no live cells"));
        }
        if own.width > width || own.height > height {
            return Err(Error::input(format_args!(
                "the pattern is {}x{}, and does not fit a box of {width}x{height}",
                own.width, own.height
            )));
        }
        if query.longest_period == Some(0) {
            return Err(Error::input("a pattern takes at least one generation to come back"));
        }
        Range::of(&query.rules)?;
        Ok(Self { query: query.clone(), pattern: shape })
    }

    fn whole(&self) -> RuleRange {
        self.query.rules.clone()
    }

    fn worker(&self) {}

    fn explore(&self, (): &mut (), part: &RuleRange, effort: Effort, watch: Watch) -> Result<Explored<Self>> {
        let walk = match self.query.width.max(self.query.height) as u32 + 2 {
            side if side <= Board::<1>::SIDE => walk::<1>,
            side if side <= Board::<4>::SIDE => walk::<4>,
            _ => walk::<64>,
        };
        let range = Range::of(part)?;
        let cuts = if effort == Effort::Least { 1 } else { CUTS_IN_A_PART };
        let walked = walk(&self.query, &self.pattern, range, cuts, watch)?;
        Ok(Explored { finds: walked.solutions, rest: walked.rest.into_iter().map(Range::ends).collect() })
    }
}
