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
//! Done for one square at a time, that is nearly all waiting for memory, each read depending on the last.
//! So every stage is done for a batch of squares of one level, and its reads are all started before
//! the first is needed.

use super::node::{Branch, Id, Leaf, Quarters};
use super::store::{Interruption, Root, Store, Work};
use super::survey::Square;
use super::table::Item;
use std::ops::Range;

/// The bits of a step's length, from its highest set bit to its lowest, that a branch can record.
pub(super) const SIGNIFICANT_BITS: u32 = 25;
/// The longest step, whose root is of level 65.
pub(super) const LONGEST_STEP: u64 = 1 << 62;

const MAX_BATCH: usize = 64;
/// A batch keeps squares from being collected, so it is smaller where there is room for few.
const ROOM_PER_BATCHED: u64 = 256 << 10;

/// One attempt to advance a pattern.
pub(super) struct Evolution<'a, L: Leaf> {
    store: &'a mut Store<L>,
    /// The squares that it may still compute before it halts.
    pub fuel: u32,
    /// Under a rule that alternates, whether this is the single step from an odd generation. Any other
    /// step is then either single or even, so that all its parts start from even generations.
    odd: bool,
    batch_size: usize,
    /// As in `WideStepper`, or those of the leaves.
    base_level: u32,
    lag: u32,
    /// Squares whose middles are wanted.
    middles: Vec<Quarters>,
    /// Squares waiting to be looked up, with their hashes.
    branches: Vec<(Quarters, u64)>,
    leaves: Vec<(L, u64)>,
}

/// How far to advance the squares of one level.
#[derive(Clone, Copy)]
struct Step {
    level: u32,
    generations: u64,
    /// Tells this step from others in `Branch::short_step`. It is 0 for a full step.
    code: u32,
}

impl<'a, L: Leaf> Evolution<'a, L> {
    pub fn new(store: &'a mut Store<L>, fuel: u32, odd: bool) -> Self {
        let batch_size = (store.most_bytes() / ROOM_PER_BATCHED).clamp(1, MAX_BATCH as u64) as usize;
        let (base_level, lag) = store.wide.as_ref().map_or((L::BASE_LEVEL, 0), |wide| (wide.level, wide.lag));
        let (middles, branches, leaves) = Default::default();
        Self { store, fuel, odd, batch_size, base_level, lag, middles, branches, leaves }
    }

    pub fn advance(&mut self, root: Root, generations: u64) -> Work<Root> {
        // The cells start in the middle quarter of the width, and may spread over the middle half.
        let level = (root.level + 2).max(generations.next_power_of_two().ilog2() + 3 + self.lag);
        let level = level.max(self.base_level);
        let padded = self.store.expanded(root, level)?;
        let step = self.step(level, generations);
        self.store.in_flight.clear();
        self.store.in_flight.push(padded.id);
        self.resolve(0..1, step)?;
        let root = self.store.trimmed(Root { id: self.known(padded.id, step), level: level - 1 })?;
        self.store.in_flight.clear();
        Ok(root)
    }

    fn step(&self, level: u32, generations: u64) -> Step {
        let zeros = generations.trailing_zeros();
        let code =
            ((generations >> zeros) as u32) << (32 - SIGNIFICANT_BITS) | zeros << 1 | u32::from(self.odd);
        Step { level, generations, code: if generations == 1 << (level - 2 - self.lag) { 0 } else { code } }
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

    /// Computes the results that are not known for these places in `in_flight`.
    fn resolve(&mut self, mut places: Range<usize>, step: Step) -> Work<()> {
        let mut batch = [Id::EMPTY; MAX_BATCH];
        while !places.is_empty() {
            let mut count = 0;
            for place in places.by_ref() {
                let id = self.store.in_flight[place];
                let result = self.known(id, step);
                let is_new = result == Id::UNKNOWN;
                // A stand-in result keeps a square from joining the batch twice. Only lower levels
                // are looked at until it is replaced.
                self.remember(id, step, if is_new { Id::EMPTY } else { result });
                batch[count] = id;
                count += usize::from(is_new);
                if count == self.batch_size {
                    break;
                }
            }
            if let (1.., batch) = (count, &batch[..count])
                && let Err(halt) = self.compute(batch, step)
            {
                batch.iter().for_each(|&id| self.remember(id, step, Id::UNKNOWN));
                return Err(halt);
            }
        }
        Ok(())
    }

    fn compute(&mut self, batch: &[Id], step: Step) -> Work<()> {
        self.fuel = self.fuel.checked_sub(batch.len() as u32).ok_or(Interruption::SliceOver)?;
        let mark = self.store.in_flight.len();
        let results = if step.level > self.base_level {
            self.compute_branches(batch, step)?
        } else if self.store.wide.is_some() {
            self.compute_wide(batch, step)?
        } else {
            self.compute_leaves(batch, step)?
        };
        for (&id, place) in batch.iter().zip(results) {
            self.remember(id, step, self.store.in_flight[place]);
        }
        self.store.in_flight.truncate(mark);
        Ok(())
    }

    fn compute_leaves(&mut self, batch: &[Id], step: Step) -> Work<Range<usize>> {
        for &id in batch {
            self.store
                .quarters(id)
                .iter()
                .for_each(|leaf| self.store.leaves.prefetch_item(leaf.leaf_number()));
        }
        self.middles.extend(batch.iter().map(|&id| self.store.quarters(id)));
        self.look_up_middles(step.generations as u32)
    }

    fn compute_wide(&mut self, batch: &[Id], step: Step) -> Work<Range<usize>> {
        let first = self.store.in_flight.len();
        for &id in batch {
            let result = self.store.advance_wide(id, step.generations, self.odd)?;
            self.store.in_flight.push(result);
        }
        // Each takes as long as many leaves would, and is no longer at risk from the end of the slice.
        self.fuel = self.fuel.saturating_sub((batch.len() as u32) << (2 * step.level - 8).min(20));
        Ok(first..self.store.in_flight.len())
    }

    fn compute_branches(&mut self, batch: &[Id], step: Step) -> Work<Range<usize>> {
        let corners = self.store.in_flight.len();
        for &id in batch {
            let quarters = self.store.quarters(id);
            quarters.iter().for_each(|quarter| self.store.branches.prefetch_item(quarter.branch_number()));
            self.store.in_flight.extend(quarters);
        }
        for square in 0..batch.len() {
            let [nw, ne, sw, se] = self.four(corners + 4 * square, |this, id| this.store.quarters(id));
            self.ask_for([nw[1], ne[0], nw[3], ne[2]]);
            self.ask_for([nw[2], nw[3], sw[0], sw[1]]);
            self.ask_for([nw[3], ne[2], sw[1], se[0]]);
            self.ask_for([ne[2], ne[3], se[0], se[1]]);
            self.ask_for([sw[1], se[0], sw[3], se[2]]);
        }
        let between = self.look_up_branches()?;

        // The second round is a full step or none, so that each level has only one short step.
        let level = step.level - 1;
        let full = 1 << (step.level - 3 - self.lag);
        let has_second_round = step.generations > full;
        let first =
            self.step(level, if has_second_round { step.generations - full } else { step.generations });
        self.resolve(corners..between.end, first)?;

        for square in 0..batch.len() {
            let result = |this: &Self, id| this.known(id, first);
            let [nw, ne, sw, se] = self.four(corners + 4 * square, result);
            let [north, west, centre, east] = self.four(between.start + 5 * square, result);
            let south = result(self, self.store.in_flight[between.start + 5 * square + 4]);
            let overlapping = [
                [nw, north, west, centre],
                [north, ne, centre, east],
                [west, centre, sw, south],
                [centre, east, south, se],
            ];
            for quarters in overlapping {
                match (has_second_round, level - 1) {
                    (true, _) => self.ask_for(quarters),
                    (false, below) if below == L::LEVEL => self.middles.push(quarters),
                    (false, _) => self.ask_for(self.store.innermost(quarters)),
                }
            }
        }
        let found = if self.middles.is_empty() { self.look_up_branches() } else { self.look_up_middles(0) }?;
        let second = self.step(level, full);
        if has_second_round {
            self.resolve(found.clone(), second)?;
        }
        for place in found.step_by(4) {
            self.ask_for(
                self.four(place, |this, id| if has_second_round { this.known(id, second) } else { id }),
            );
        }
        self.look_up_branches()
    }

    /// What `map` gives for four squares in flight.
    #[inline(always)]
    fn four<T>(&self, first: usize, map: impl Fn(&Self, Id) -> T) -> [T; 4] {
        let ids = &self.store.in_flight[first..first + 4];
        [map(self, ids[0]), map(self, ids[1]), map(self, ids[2]), map(self, ids[3])]
    }

    #[inline(always)]
    fn ask_for(&mut self, quarters: Quarters) {
        let hash = Branch::hash(&quarters);
        self.store.branches.prefetch_slot(hash);
        self.branches.push((quarters, hash));
    }

    /// Puts the branches that were asked for in flight, and returns their places.
    fn look_up_branches(&mut self) -> Work<Range<usize>> {
        let first = self.store.in_flight.len();
        self.branches.iter().for_each(|&(_, hash)| self.store.branches.prefetch_match(hash));
        for (quarters, hash) in &self.branches {
            let id = self.store.join_hashed(quarters, *hash)?;
            self.store.in_flight.push(id);
        }
        self.branches.clear();
        Ok(first..self.store.in_flight.len())
    }

    /// The same for the middles, after some generations.
    fn look_up_middles(&mut self, generations: u32) -> Work<Range<usize>> {
        let store = &*self.store;
        let leaves =
            |[nw, ne, sw, se]: Quarters| [store.leaf(nw), store.leaf(ne), store.leaf(sw), store.leaf(se)];
        L::advance(&store.kernel, self.middles.drain(..).map(leaves), generations, self.odd, |middle| {
            let hash = L::hash(&middle);
            store.leaves.prefetch_slot(hash);
            self.leaves.push((middle, hash));
        });
        let first = self.store.in_flight.len();
        self.leaves.iter().for_each(|&(_, hash)| self.store.leaves.prefetch_match(hash));
        for (leaf, hash) in &self.leaves {
            let id = self.store.add_hashed_leaf(leaf, *hash)?;
            self.store.in_flight.push(id);
        }
        self.leaves.clear();
        Ok(first..self.store.in_flight.len())
    }
}

impl<L: Leaf> Store<L> {
    /// The middle of a square of `WideStepper::level`, some generations later.
    fn advance_wide(&mut self, id: Id, generations: u64, odd: bool) -> Work<Id> {
        let (digits, level) = self.wide.as_ref().map(|it| (it.digits, it.level)).expect("the rule is wide");
        let square = Square { id, level, x: 0, y: 0 };
        let middle = Square { id: Id::EMPTY, level: level - 1, x: 1 << (level - 2), y: 1 << (level - 2) };
        let before = self.painted(square, square.area(), digits);
        let wide = self.wide.as_mut().expect("the rule is wide");
        let after = before.and_then(|before| wide.advance(&before, middle.area(), generations, odd));
        self.written_square(middle, &after.map_err(|_| Interruption::StoreFull)?)
    }
}
