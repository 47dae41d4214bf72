//! The recursion: the future of a square's middle, from the futures of smaller squares.
//!
//! Nine overlapping squares of half the width are advanced first. Their results make four more, which
//! are advanced in turn and give the quarters of the answer:
//!
//! ```text
//!  0 1 2                  NW = 0 1    NE = 1 2
//!  3 4 5   advance, then       3 4         4 5    and so on; advance, then join.
//!  6 7 8
//! ```
//!
//! Nearly all the time goes in waiting for memory, so squares are handled in batches: every address
//! that a batch needs is prefetched before any is read.

use super::node::{Branch, Id, LEAF_LEVEL, Leaf, Quarters};
use super::store::{BASE_LEVEL, Halt, Root, Store, Work};
use super::table::Item;
use bytemuck::Zeroable;

/// The bits of a step's length, from its highest set bit to its lowest, that a branch can record.
pub(super) const SIGNIFICANT_BITS: u32 = 25;
/// The longest step, whose root is of level 65.
pub(super) const LONGEST_STEP: u64 = 1 << 62;

/// One attempt to advance a pattern.
pub(super) struct Evolution<'a> {
    pub store: &'a mut Store,
    /// The squares that it may compute before it halts.
    pub fuel: u32,
    /// Under a rule that alternates, whether this is the single step from an odd generation. Any other
    /// step is then either single or even, so that all its parts start from even generations.
    pub odd: bool,
}

/// How far to advance the squares of one level.
#[derive(Clone, Copy)]
struct Step {
    level: u32,
    generations: u64,
    /// Tells this step from others in `Branch::short_step`. It is 0 for a full step.
    code: u32,
}

impl Evolution<'_> {
    pub fn advance(&mut self, root: Root, generations: u64) -> Work<Root> {
        self.store.in_flight.clear();
        // The cells start in the middle quarter of the width, and may spread over the middle half.
        let level = (root.level + 2).max(generations.next_power_of_two().ilog2() + 3);
        let padded = self.store.expanded(root, level)?;
        let [id] = self.results(&[padded.id], self.step(level, generations))?;
        self.store.in_flight.push(padded.id);
        let root = self.store.trimmed(Root { id, level: level - 1 })?;
        self.store.in_flight.clear();
        Ok(root)
    }

    #[inline(always)]
    fn step(&self, level: u32, generations: u64) -> Step {
        let zeros = generations.trailing_zeros();
        let code =
            ((generations >> zeros) as u32) << (32 - SIGNIFICANT_BITS) | zeros << 1 | u32::from(self.odd);
        Step { level, generations, code: if generations == 1 << (level - 2) { 0 } else { code } }
    }

    #[inline(always)]
    fn known(&self, id: Id, step: Step) -> Id {
        let branch = self.store.branches.get(id.branch_number());
        match step.code {
            0 => branch.full_result,
            code if code == branch.short_step || id == Id::EMPTY => branch.short_result,
            _ => Id::UNKNOWN,
        }
    }

    #[inline(always)]
    fn remember(&mut self, id: Id, step: Step, result: Id) {
        let branch = self.store.branches.get_mut(id.branch_number());
        match step.code {
            0 => branch.full_result = result,
            code => (branch.short_step, branch.short_result) = (code, result),
        }
    }

    /// The result of each square, remembered or computed.
    #[inline(always)]
    fn results<const N: usize>(&mut self, squares: &[Id; N], step: Step) -> Work<[Id; N]> {
        let (mut results, mut missing) = ([Id::EMPTY; N], 0);
        for (place, &id) in squares.iter().enumerate() {
            results[place] = self.known(id, step);
            missing |= u32::from(results[place] == Id::UNKNOWN) << place;
        }
        if missing != 0 {
            let computed = if step.level == BASE_LEVEL {
                self.compute_leaves(squares, missing, step, &mut results)
            } else {
                self.compute_branches(squares, missing, step, &mut results)
            };
            computed.inspect_err(|_| self.store.in_flight.extend(squares))?;
        }
        Ok(results)
    }

    fn compute_leaves(&mut self, squares: &[Id], missing: u32, step: Step, results: &mut [Id]) -> Work<()> {
        self.fuel = self.fuel.checked_sub(missing.count_ones()).ok_or(Halt::Tired)?;
        for id in places(missing).flat_map(|place| self.store.quarters(squares[place])) {
            self.store.leaves.prefetch_item(id.leaf_number());
        }
        // Each leaf is looked up only after the next has been computed, by when its slot has arrived.
        let mut middles = [Leaf::zeroed(); 2];
        let mut waiting = None;
        for (turn, place) in places(missing).map(Some).chain([None]).enumerate() {
            let computed = place.map(|place| {
                let quarters = self.store.quarters(squares[place]).map(|id| self.store.leaf(id));
                self.store.kernel.advance(
                    quarters,
                    step.generations as u32,
                    self.odd,
                    &mut middles[turn % 2],
                );
                let hash = Leaf::hash(&middles[turn % 2]);
                self.store.leaves.prefetch_slot(hash);
                (place, hash)
            });
            if let Some((place, hash)) = std::mem::replace(&mut waiting, computed) {
                results[place] = self.store.add_hashed_leaf(&middles[1 - turn % 2], hash)?;
                self.remember(squares[place], step, results[place]);
            }
        }
        Ok(())
    }

    fn compute_branches(&mut self, squares: &[Id], missing: u32, step: Step, results: &mut [Id]) -> Work<()> {
        for id in places(missing).flat_map(|place| self.store.quarters(squares[place])) {
            self.store.branches.prefetch_item(id.branch_number());
        }
        for place in places(missing) {
            // A square may come twice in one batch.
            results[place] = self.known(squares[place], step);
            if results[place] == Id::UNKNOWN {
                self.fuel = self.fuel.checked_sub(1).ok_or(Halt::Tired)?;
                results[place] = self.compute(squares[place], step)?;
                self.remember(squares[place], step, results[place]);
            }
        }
        Ok(())
    }

    #[inline(always)]
    fn compute(&mut self, id: Id, step: Step) -> Work<Id> {
        let corners = self.store.quarters(id);
        let [nw, ne, sw, se] = corners.map(|id| self.store.quarters(id));
        let [north, west, centre, east, south] = self.join_all(&[
            [nw[1], ne[0], nw[3], ne[2]],
            [nw[2], nw[3], sw[0], sw[1]],
            [nw[3], ne[2], sw[1], se[0]],
            [ne[2], ne[3], se[0], se[1]],
            [sw[1], se[0], sw[3], se[2]],
        ])?;
        let nine = [corners[0], north, corners[1], west, centre, east, corners[2], south, corners[3]];

        // The second round is a full step or none, so that each level has only one short step.
        let (level, full) = (step.level - 1, 1 << (step.level - 3));
        let second = if step.generations > full { full } else { 0 };
        let early = self.results(&nine, self.step(level, step.generations - second))?;
        let four = [0, 1, 3, 4].map(|at| [early[at], early[at + 1], early[at + 3], early[at + 4]]);
        self.finish(&four, level, second).inspect_err(|_| self.store.in_flight.extend(nine))
    }

    /// Joins the middles of four squares of `level`, each advanced by a full step or none.
    #[inline(always)]
    fn finish(&mut self, four: &[Quarters; 4], level: u32, generations: u64) -> Work<Id> {
        if generations > 0 {
            let squares = self.join_all(four)?;
            let quarters = self.results(&squares, Step { level, generations, code: 0 })?;
            return self.store.join(quarters).inspect_err(|_| self.store.in_flight.extend(squares));
        }
        let mut quarters = [Id::EMPTY; 4];
        if level - 1 == LEAF_LEVEL {
            for (quarter, &leaves) in quarters.iter_mut().zip(four) {
                *quarter = self.store.middle(leaves, LEAF_LEVEL)?;
            }
        } else {
            let inner =
                |ids: Quarters| std::array::from_fn(|corner| self.store.quarters(ids[corner])[3 - corner]);
            quarters = self.join_all(&four.map(inner))?;
        }
        self.store.join(quarters)
    }

    #[inline(always)]
    fn join_all<const N: usize>(&mut self, squares: &[Quarters; N]) -> Work<[Id; N]> {
        let hashes = squares.each_ref().map(Branch::hash);
        hashes.iter().for_each(|&hash| self.store.branches.prefetch_slot(hash));
        hashes.iter().for_each(|&hash| self.store.branches.prefetch_match(hash));
        let mut ids = [Id::EMPTY; N];
        for place in 0..N {
            ids[place] = self.store.join_hashed(&squares[place], hashes[place])?;
        }
        Ok(ids)
    }
}

/// The positions of the set bits.
#[inline(always)]
fn places(mut bits: u32) -> impl Iterator<Item = usize> {
    std::iter::from_fn(move || {
        let place = (bits != 0).then(|| bits.trailing_zeros() as usize);
        bits &= bits.wrapping_sub(1);
        place
    })
}
