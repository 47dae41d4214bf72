//! The library's way to ask for the rules of a pattern.

use super::job::{Conduct, Take, conduct_methods, pattern_of};
use crate::analysis::find::{RuleQuery, RuleSolution, Rules};
use crate::engine::EngineKind;
use crate::error::{Error, Result};
use crate::jobs::observer::{Notice, Observer};
use crate::jobs::saving::Saving;
use crate::jobs::unfinished::JobKind;
use crate::rule::Rule;
use crate::space::Size;
use crate::world::WorldBuilder;
use std::path::Path;

/// Finds every isotropic rule without B0 under which a pattern is a still life, an oscillator or a ship.
///
/// ```
/// use torus_life::{RuleSearch, Size, World};
///
/// let mut periods = Vec::new();
/// RuleSearch::within(Size::new(3, 3)?).execute(World::builder().pattern("obo!".parse()?), &mut (), |found| {
///     Ok(periods.push(found.period))
/// })?;
/// assert_eq!(periods.len(), 6);
/// # Ok::<(), torus_life::Error>(())
/// ```
#[derive(Clone, Debug)]
#[must_use]
pub struct RuleSearch {
    query: RuleQuery,
    pub(crate) conduct: Conduct,
}

impl RuleSearch {
    /// The pattern may move, but its box may never be wider or higher than this.
    pub fn within(size: Size) -> Self {
        Self { query: RuleQuery::new(size.width(), size.height()), conduct: Conduct::default() }
    }

    /// Finishes the search that a checkpoint belongs to, and goes on saving there. Its results are given from the first.
    pub fn resume(checkpoint: impl AsRef<Path>) -> Self {
        let conduct = Conduct { saving: Saving::resuming(checkpoint.as_ref()), ..Conduct::default() };
        Self { query: RuleQuery::new(1, 1), conduct }
    }

    /// The longest period to look for. Otherwise there is no limit.
    pub fn generations(mut self, limit: u64) -> Self {
        self.query.longest_period = Some(limit);
        self
    }

    /// Finds only spaceships, or only oscillators and still lifes.
    pub fn moving(mut self, moves: bool) -> Self {
        self.query.moves = Some(moves);
        self
    }

    /// Searches only the rules that have every birth and survival of this one.
    pub fn min_rule(mut self, rule: Rule) -> Self {
        self.query.rules.min = rule;
        self
    }

    /// Searches only the rules that have no birth or survival beyond this one's.
    pub fn max_rule(mut self, rule: Rule) -> Self {
        self.query.rules.max = rule;
        self
    }

    conduct_methods!();

    /// Searches for the pattern of `world`, on its threads, and hands `take` each result as it is found. Their order
    /// is always the same. Returns whether that was all of them: being cancelled is no error.
    pub fn execute(
        self,
        world: WorldBuilder,
        observer: &mut dyn Observer,
        mut take: impl FnMut(RuleSolution) -> Result<()>,
    ) -> Result<bool> {
        self.run(&world, observer, &mut |finds| finds.iter().cloned().try_for_each(&mut take))
    }

    pub(crate) fn run(
        self,
        world: &WorldBuilder,
        observer: &mut dyn Observer,
        take: Take<RuleSolution>,
    ) -> Result<bool> {
        if world.engine.needs_a_gpu() || !matches!(world.engine.kind, EngineKind::Auto | EngineKind::Cpu) {
            observer.notice(&Notice::warning(
                "an engine runs one rule, so this search of many is done on the CPU",
            ));
        }
        let query = |observer: &mut dyn Observer| {
            let pattern = pattern_of(world, &Rule::LIFE, observer)?;
            Ok(RuleQuery {
                pattern: pattern.ok_or_else(|| Error::input("a search for rules needs a pattern"))?,
                ..self.query
            })
        };
        self.conduct.run::<Rules>(JobKind::Rules, query, &world.engine, observer, take)
    }
}
