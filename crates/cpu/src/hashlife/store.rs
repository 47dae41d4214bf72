//! Every square that an engine and its forks know, and how much room they may take.

use super::node::{Branch, Id, Leaf, Quarters};
use super::table::{Item, MAX_ROOM, Table};
use super::wide::WideStepper;
use crate::error::{Error, Result};
use crate::memory::MemoryLimit;
use crate::units::format_bytes;
use bytemuck::Zeroable;
use std::collections::HashMap;

/// Tables grow freely to this size, and past it only when collecting does not make enough room.
const FIRST_BUDGET: u64 = 1 << 30;
const FIRST_ROOM: usize = 16;

/// A whole pattern. Its top-left corner is at `(-2^(level-1), 1 - 2^(level-1))`, as in a macrocell file.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct Root {
    pub id: Id,
    pub level: u32,
}

impl Root {
    pub fn empty<L: Leaf>() -> Self {
        Self { id: Id::EMPTY, level: L::BASE_LEVEL }
    }
}

/// Why work stopped short. What it had finished is remembered, so it is resumed by starting it again.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Interruption {
    /// There is no room for another square until some are collected.
    StoreFull,
    /// The slice of work has been used up.
    SliceOver,
}

pub(super) type Work<T> = std::result::Result<T, Interruption>;

pub(super) struct Store<L: Leaf> {
    pub branches: Table<Branch>,
    pub leaves: Table<L>,
    pub kernel: L::Kernel,
    /// Under Larger than Life it takes the kernel's place, in all but finding the middle of four leaves.
    pub wide: Option<WideStepper>,
    /// The pattern of each engine that shares the store.
    pub roots: Vec<Option<Root>>,
    /// The recursion's stack of squares. A halt leaves it as it is, to say what will be needed again.
    pub in_flight: Vec<Id>,
    /// Populations too large for a branch to hold.
    pub large_populations: HashMap<Id, u128>,
    limit: MemoryLimit,
    /// The bytes that the tables may take before they are collected.
    pub budget: u64,
}

impl<L: Leaf> Store<L> {
    pub fn new(kernel: L::Kernel, wide: Option<WideStepper>, limit: MemoryLimit) -> Result<Self> {
        let store = Self {
            branches: Table::new(Branch::zeroed(), FIRST_ROOM)?,
            leaves: Table::new(L::zeroed(), FIRST_ROOM)?,
            kernel,
            wide,
            roots: Vec::new(),
            in_flight: Vec::new(),
            large_populations: HashMap::new(),
            limit,
            budget: FIRST_BUDGET,
        };
        limit.admit("the hashlife engine", store.bytes().into())?;
        Ok(store)
    }

    #[inline(always)]
    pub fn quarters(&self, id: Id) -> Quarters {
        self.branches.get(id.branch_number()).quarters
    }

    #[inline(always)]
    pub fn leaf(&self, id: Id) -> &L {
        self.leaves.get(id.leaf_number())
    }

    #[inline(always)]
    pub fn join(&mut self, quarters: Quarters) -> Work<Id> {
        self.join_hashed(&quarters, Branch::hash(&quarters))
    }

    #[inline(always)]
    pub fn join_hashed(&mut self, quarters: &Quarters, hash: u64) -> Work<Id> {
        loop {
            match self.branches.intern(quarters, hash) {
                Some(number) => return Ok(Id::branch(number)),
                None => self.grow(|store| &mut store.branches)?,
            }
        }
    }

    pub fn add_leaf(&mut self, leaf: &L) -> Work<Id> {
        self.add_hashed_leaf(leaf, L::hash(leaf))
    }

    #[inline(always)]
    pub fn add_hashed_leaf(&mut self, leaf: &L, hash: u64) -> Work<Id> {
        loop {
            match self.leaves.intern(leaf, hash) {
                Some(number) => return Ok(Id::leaf(number)),
                None => self.grow(|store| &mut store.leaves)?,
            }
        }
    }

    /// The middle of the square made of `quarters`, which are of `level`, as it is.
    pub fn middle(&mut self, quarters: Quarters, level: u32) -> Work<Id> {
        if level == L::LEVEL {
            let mut middle = L::zeroed();
            let square = std::iter::once(quarters.map(|id| self.leaf(id)));
            L::advance(&self.kernel, square, 0, false, |leaf| middle = leaf);
            return self.add_leaf(&middle);
        }
        self.join(self.innermost(quarters))
    }

    /// Of each of four branches, the quarter that touches the other three.
    #[inline(always)]
    pub fn innermost(&self, [nw, ne, sw, se]: Quarters) -> Quarters {
        [self.quarters(nw)[3], self.quarters(ne)[2], self.quarters(sw)[1], self.quarters(se)[0]]
    }

    /// The same cells under a root of at least `level`.
    pub fn expanded(&mut self, mut root: Root, level: u32) -> Work<Root> {
        while root.level < level {
            let mut quarters = self.quarters(root.id);
            for (corner, quarter) in quarters.iter_mut().enumerate() {
                let mut padded = [Id::EMPTY; 4];
                padded[3 - corner] = *quarter;
                *quarter = self.join(padded)?;
            }
            root = Root { id: self.join(quarters)?, level: root.level + 1 };
        }
        Ok(root)
    }

    /// The same cells under the smallest root.
    pub fn trimmed(&mut self, mut root: Root) -> Work<Root> {
        while root.level > L::BASE_LEVEL {
            let quarters = self.quarters(root.id);
            let on_rim = |cell: usize| cell % 4 != 3 - cell / 4;
            if (0..16).any(|cell| on_rim(cell) && self.quarters(quarters[cell / 4])[cell % 4] != Id::EMPTY) {
                break;
            }
            root = Root { id: self.middle(quarters, root.level - 1)?, level: root.level - 1 };
        }
        Ok(root)
    }

    /// Registers a pattern, which collections then keep, and returns its place in `roots`.
    pub fn hold(&mut self, root: Root) -> usize {
        let place = self.roots.iter().position(Option::is_none).unwrap_or(self.roots.len());
        self.roots.resize(self.roots.len().max(place + 1), None);
        self.roots[place] = Some(root);
        place
    }

    /// What the tables take when they are full.
    pub fn bytes(&self) -> u64 {
        table_bytes::<L>(self.branches.room(), self.leaves.room())
    }

    pub fn used_bytes(&self) -> u64 {
        table_bytes::<L>(self.branches.count(), self.leaves.count())
    }

    /// What the tables may come to before they are collected.
    pub fn most_bytes(&self) -> u64 {
        self.budget.min(self.limit.0.unwrap_or(u64::MAX))
    }

    /// The most that the tables may take if they want `bytes`.
    pub fn allowance(&self, bytes: u64) -> u64 {
        let wanted = bytes.min(self.limit.0.unwrap_or(u64::MAX));
        // The margin is for everything else, such as saving the result.
        let with_margin = 2 * u128::from(wanted.saturating_sub(self.used_bytes()));
        match MemoryLimit::default().admit("", with_margin) {
            Ok(()) => wanted,
            Err(_) => wanted.min(self.used_bytes() + MemoryLimit::default().bytes() / 2),
        }
    }

    #[cold]
    fn grow<T: Item>(&mut self, table: fn(&mut Self) -> &mut Table<T>) -> Work<()> {
        let room = table(self).room();
        let item_bytes = Table::<T>::ITEM_BYTES as u64;
        // Indexing anew is a large part of a short run, and room costs nothing until it is used.
        let factor = if room as u64 * item_bytes < 64 << 20 { 3 } else { 1 };
        let wanted = self.bytes() + factor * room as u64 * item_bytes;
        let spare = self.allowance(wanted.min(self.budget)).saturating_sub(self.bytes());
        // The other table may need some of what is left.
        let spare = if self.bytes() + spare < wanted { spare / 4 * 3 } else { spare };
        let more = ((spare / item_bytes) as usize).min(MAX_ROOM - room);
        if more <= room / 8 {
            return Err(Interruption::StoreFull);
        }
        table(self).set_room(room + more).map_err(|_| Interruption::StoreFull)
    }

    /// Lets the tables take twice as much, if the limit and the machine allow it.
    pub fn raise_budget(&mut self) -> bool {
        let raised = self.allowance(2 * self.budget);
        let worthwhile = raised > self.budget + self.budget / 4;
        if worthwhile {
            self.budget = raised;
        }
        worthwhile
    }

    /// Moves room that one table is not using to the other, which is full.
    pub fn lend_spare_room(&mut self) -> bool {
        let spare = self.bytes() - self.used_bytes();
        let branches = self.branches.count();
        let leaves = self.leaves.count();
        let lent = if branches == self.branches.room() {
            self.leaves.set_room(leaves + (self.leaves.room() - leaves) / 2)
        } else {
            self.branches.set_room(branches + (self.branches.room() - branches) / 2)
        };
        lent.is_ok() && spare > self.bytes() / 16
    }

    pub fn shortage(&self) -> Error {
        let there = self.allowance(u64::MAX);
        let why = if self.limit.0 == Some(there) { "is the limit set" } else { "can be spared" };
        Error::memory(format_args!(
            "the pattern's tree needs more memory than the {} that {why}",
            format_bytes(there.into())
        ))
    }
}

pub(super) fn table_bytes<L: Leaf>(branches: usize, leaves: usize) -> u64 {
    branches as u64 * Table::<Branch>::ITEM_BYTES as u64 + leaves as u64 * Table::<L>::ITEM_BYTES as u64
}
