//! The library's way to ask for collisions.

use super::job::{Conduct, Take, conduct_methods, live_cells, pattern_of};
use crate::analysis::find::{Collision, CollisionQuery, Collisions};
use crate::cells::pattern::Pattern;
use crate::error::Result;
use crate::jobs::observer::Observer;
use crate::jobs::saving::Saving;
use crate::jobs::unfinished::JobKind;
use crate::world::WorldBuilder;
use std::path::Path;

/// Finds the collisions of gliders, or of other small ships, that leave a target and nothing else.
///
/// The ships can all come from infinity, and each takes part. Collisions that differ only by a turn, a mirror or a
/// shift are one.
///
/// ```
/// use torus_life::{CollisionSearch, Pattern, World};
///
/// let mut recipes = Vec::new();
/// CollisionSearch::of(2).execute(World::builder().pattern(Pattern::named("block")?), &mut (), |found| {
///     Ok(recipes.push(found.rle))
/// })?;
/// assert_eq!(recipes.len(), 6);
/// # Ok::<(), torus_life::Error>(())
/// ```
#[derive(Clone, Debug)]
#[must_use]
pub struct CollisionSearch {
    query: CollisionQuery,
    ships: Vec<Pattern>,
    pub(crate) conduct: Conduct,
}

impl CollisionSearch {
    /// Of two, three or four gliders. Those of four are too many to finish, so the quickest come first.
    pub fn of(gliders: u64) -> Self {
        Self { query: CollisionQuery::new(gliders), ships: Vec::new(), conduct: Conduct::default() }
    }

    /// Finishes the search that a checkpoint belongs to, and goes on saving there. Its results are given from the first.
    pub fn resume(checkpoint: impl AsRef<Path>) -> Self {
        let conduct = Conduct { saving: Saving::resuming(checkpoint.as_ref()), ..Conduct::default() };
        Self { conduct, ..Self::of(0) }
    }

    /// Uses this ship in place of the glider. Given several kinds, the search uses every mixture of them.
    pub fn ship(mut self, ship: Pattern) -> Self {
        self.ships.push(ship);
        self
    }

    /// How many generations after the first two have met the last ship may arrive, which is otherwise 256.
    pub fn delay(mut self, generations: u64) -> Self {
        self.query.longest_delay = generations;
        self
    }

    conduct_methods!();

    /// Searches under the rule of `world`, whose pattern is the target. With no pattern, every collision is wanted.
    /// Each result is proved on its engine, and handed to `take`.
    ///
    /// Those of two ships, and of three with a target, come at the end, sorted by the area of their box, their
    /// lifespan and their RLE. Others come as they are found, always in the same order. Returns whether that was all
    /// of them: being cancelled is no error.
    pub fn execute(
        self,
        world: WorldBuilder,
        observer: &mut dyn Observer,
        mut take: impl FnMut(Collision) -> Result<()>,
    ) -> Result<bool> {
        self.run(&world, observer, &mut |finds| finds.iter().cloned().try_for_each(&mut take))
    }

    pub(crate) fn run(
        self,
        world: &WorldBuilder,
        observer: &mut dyn Observer,
        take: Take<Collision>,
    ) -> Result<bool> {
        let query = |observer: &mut dyn Observer| {
            let rule = world.chosen_rule().without_marks();
            let ships = self.ships.iter().map(|ship| live_cells(ship, &rule)).collect::<Result<_>>()?;
            Ok(CollisionQuery { target: pattern_of(world, &rule, observer)?, ships, rule, ..self.query })
        };
        self.conduct.run::<Collisions>(JobKind::Collisions, query, &world.engine, observer, take)
    }
}
