//! Gosper's HashLife, for the unbounded plane.
//!
//! The plane is a quadtree in which equal squares are one node. A square decides the future of its
//! middle for as long as nothing from outside can reach it, and that result is remembered in the node.
//! So whatever repeats, in space or in time, is computed once.
//!
//! A step runs in slices of a few milliseconds. When a slice ends, the recursion unwinds completely,
//! and the next one finds its way back through the remembered results. Progress, cancellation and
//! garbage collection all happen in between, with no ids on the stack and the store unlocked.

mod collect;
mod evolve;
mod exchange;
mod kernel;
mod leaf;
mod node;
mod states;
mod store;
mod stride;
mod sums;
mod survey;
mod table;
#[cfg(test)]
mod tests;
mod wide;

use crate::cells::grid::{Grid, Run};
use crate::cells::quadtree::{DigitTrees, Quadtree};
use crate::cells::{CellSource, Drawable, Extent, Sums, digits_in, random_area, sparse_runs_by_state};
use crate::engine::{Edit, Engine, EngineKind, Memory, Runner, Watch, sample_by_counting};
use crate::error::{Error, Result};
use crate::memory::MemoryLimit;
use crate::rule::Rule;
use crate::simd::InstructionSet;
use crate::space::{Rect, Surface};
use evolve::Evolution;
use leaf::BitLeaf;
use node::Leaf;
use parking_lot::{Mutex, MutexGuard};
use states::StateLeaf;
use std::borrow::Cow;
use std::collections::HashMap;
use std::sync::Arc;
use store::{Interruption, Root, Store, Work};
use stride::Stride;
use survey::Square;
use wide::WideStepper;

/// The squares computed in one slice.
const SLICE: u32 = 1 << 13;
/// A root of this level covers every coordinate, and one more row and column.
const TOP_LEVEL: u32 = 63;
/// After this many collections in one leap, a shorter one loses less of what it has learnt.
const MAX_COLLECTIONS: u32 = 3;

/// The engine, whatever its leaves.
pub trait HashLife: Engine {
    /// As `Engine::fork`.
    fn copy(&self) -> Box<dyn HashLife>;

    /// The generations that `advance(count)` would first try to take at once.
    fn leap_towards(&self, count: u64) -> u64;
}

/// Refuses what it cannot run.
pub fn check(surface: Surface) -> Result<()> {
    if surface != Surface::UNBOUNDED {
        return Err(Error::input(
            "the hashlife engine runs only on the unbounded plane: choose that topology, or another engine",
        ));
    }
    Ok(())
}

/// With no live cells.
pub fn start(
    rule: &Rule,
    generation: u64,
    instructions: InstructionSet,
    memory: MemoryLimit,
) -> Result<Box<dyn HashLife>> {
    Ok(match rule.kind_of_states().digits() {
        1 => Box::new(HashLifeOf::<BitLeaf>::new(rule, generation, instructions, memory)?),
        2 => Box::new(HashLifeOf::<StateLeaf<2>>::new(rule, generation, instructions, memory)?),
        3 => Box::new(HashLifeOf::<StateLeaf<3>>::new(rule, generation, instructions, memory)?),
        4 | 5 => Box::new(HashLifeOf::<StateLeaf<5>>::new(rule, generation, instructions, memory)?),
        _ => Box::new(HashLifeOf::<StateLeaf<8>>::new(rule, generation, instructions, memory)?),
    })
}

struct HashLifeOf<L: Leaf> {
    /// Shared with every fork, which therefore costs nothing and profits from the others' results.
    store: Arc<Mutex<Store<L>>>,
    /// The place of this engine's pattern in `Store::roots`.
    place: usize,
    alternates: bool,
    states: u16,
    generation: u64,
    stride: Stride,
    /// In the leap under way, which may be stopped and taken up again.
    collections: u32,
    /// A fork that has not been advanced, and so is not to blame for the size of the store.
    is_snapshot: bool,
}

impl<L: Leaf> HashLife for HashLifeOf<L> {
    fn copy(&self) -> Box<dyn HashLife> {
        let (mut store, root) = self.open();
        Box::new(Self { place: store.hold(root), store: Arc::clone(&self.store), is_snapshot: true, ..*self })
    }

    fn leap_towards(&self, count: u64) -> u64 {
        self.next_leap(count).0
    }
}

impl<L: Leaf> HashLifeOf<L> {
    fn new(rule: &Rule, generation: u64, instructions: InstructionSet, memory: MemoryLimit) -> Result<Self> {
        let wide = WideStepper::of(rule, instructions, memory)?;
        let kernel = L::kernel(&if wide.is_some() { Rule::LIFE } else { rule.clone() }, instructions);
        let mut store = Store::new(kernel, wide, memory)?;
        Ok(Self {
            place: store.hold(Root::empty::<L>()),
            store: Arc::new(Mutex::new(store)),
            alternates: rule.alternates(),
            states: rule.states(),
            generation,
            stride: Stride::new(generation),
            collections: 0,
            is_snapshot: false,
        })
    }

    /// Locks the store. The root is good until it is unlocked or collected.
    fn open(&self) -> (MutexGuard<'_, Store<L>>, Root) {
        let store = self.store.lock();
        let root = store.roots[self.place].expect("an engine holds its root until it is dropped");
        (store, root)
    }

    /// Replaces the pattern by what `change` makes of it, or leaves it as it is.
    fn change_root(&mut self, change: impl Fn(&mut Store<L>, Root) -> Work<Root>) -> Result<()> {
        self.stride = Stride::new(self.generation);
        let mut collected = false;
        loop {
            let (mut store, root) = self.open();
            if let Ok(changed) = change(&mut store, root) {
                store.roots[self.place] = Some(changed);
                return Ok(());
            }
            if !collected {
                store.in_flight.clear();
                store.make_room()?;
                collected = true;
            } else if !store.raise_budget() && !store.lend_spare_room() {
                return Err(store.shortage());
            }
        }
    }

    /// The next leap, and whether it is a single step from an odd generation under a rule that alternates.
    fn next_leap(&self, remaining: u64) -> (u64, bool) {
        if !self.alternates {
            return (self.stride.next(self.generation, remaining), false);
        }
        if self.generation % 2 == 1 || remaining == 1 {
            return (1, self.generation % 2 == 1);
        }
        (self.stride.next(self.generation, remaining & !1), false)
    }

    /// Works on a leap for one slice.
    fn slice(&mut self, leap: u64, odd: bool) -> Outcome {
        let (mut store, root) = self.open();
        let mut evolution = Evolution::new(&mut store, SLICE, odd);
        let attempt = evolution.advance(root, leap);
        let work = SLICE - evolution.fuel;
        let outcome = match attempt {
            Ok(root) if !is_within_limits(&store, root) => Outcome::Failed(past_the_limit(self.generation)),
            Ok(root) => {
                store.roots[self.place] = Some(root);
                Outcome::Landed
            }
            Err(Interruption::SliceOver) => Outcome::Unfinished,
            Err(Interruption::StoreFull) => {
                store.make_room().map_or_else(Outcome::Failed, |()| Outcome::Collected)
            }
        };
        drop(store);
        self.stride.worked(work.into());
        outcome
    }

    /// As `Store::exported`.
    fn exported(&self, plane: Option<usize>) -> Result<Quadtree> {
        let (store, root) = self.open();
        store.exported(root, plane)
    }

    fn write(&mut self, cells: &Grid) -> Result<()> {
        let digits: Vec<_> =
            (0..digits_in(self.states)).map(|place| cells.digit(place)).collect::<Result<_>>()?;
        self.change_root(|store, root| store.written(root, &digits))
    }

    fn load(&mut self, cells: &dyn CellSource) -> Result<()> {
        if let Some(live) = random_area(cells)? {
            return live.bands().try_for_each(|band| self.write(&cells.read(band)?));
        }
        if cells.states() > 2 {
            let trees = DigitTrees::of(cells, L::BASE_LEVEL as u8)?;
            let level = trees.level.into();
            let merged =
                |store: &mut Store<L>, _| store.merged(&trees, trees.root, level, &mut HashMap::new());
            return self.change_root(|store, root| Ok(Root { id: merged(store, root)?, level }));
        }
        let tree = cells.to_tree()?;
        if u32::from(tree.nodes()[tree.root() as usize].level()) < L::BASE_LEVEL {
            return self.write(&tree.read(Square::of(Root::empty::<L>()).area())?);
        }
        self.change_root(|store, _| store.imported(&tree))
    }
}

/// How a slice ended.
enum Outcome {
    Landed,
    Unfinished,
    Collected,
    /// A shorter leap may still succeed.
    Failed(Error),
}

fn is_within_limits(store: &Store<impl Leaf>, root: Root) -> bool {
    root.level < TOP_LEVEL
        || root.level == TOP_LEVEL
            && store.bounding_box(root).is_none_or(|live| Surface::UNBOUNDED.area.encloses(live))
}

/// The refusal to go on from the last generation whose cells all have coordinates.
pub fn past_the_limit(generation: u64) -> Error {
    Error::input(format_args!(
        "after generation {generation} the pattern would pass the coordinate limit of 2^62 - 1"
    ))
}

impl<L: Leaf> Drop for HashLifeOf<L> {
    fn drop(&mut self) {
        self.open().0.roots[self.place] = None;
    }
}

impl<L: Leaf> CellSource for HashLifeOf<L> {
    fn extent(&self) -> Result<Extent> {
        let (mut store, root) = self.open();
        Ok(Extent { population: store.population(root.id), bounding_box: store.bounding_box(root) })
    }

    fn read(&self, area: Rect) -> Result<Grid> {
        let (store, root) = self.open();
        Grid::from_digits(store.painted(Square::of(root), area, digits_in(self.states))?, self.states)
    }

    fn for_each_run(&self, visit: &mut dyn FnMut(Run) -> Result<()>) -> Result<()> {
        self.exported(None)?.for_each_run(visit)
    }

    fn for_each_run_by_state(&self, visit: &mut dyn FnMut(Run, u8) -> Result<()>) -> Result<()> {
        sparse_runs_by_state(self, visit)
    }

    fn digit_tree(&self, place: usize) -> Result<Cow<'_, Quadtree>> {
        if place < L::PLANES { self.exported(Some(place)) } else { Quadtree::of_digit(self, place) }
            .map(Cow::Owned)
    }

    fn states(&self) -> u16 {
        self.states
    }

    fn is_tree(&self) -> bool {
        true
    }

    fn to_tree(&self) -> Result<Cow<'_, Quadtree>> {
        Quadtree::check_states(self.states)?;
        self.exported(None).map(Cow::Owned)
    }

    fn population(&self) -> Result<u128> {
        let (mut store, root) = self.open();
        Ok(store.population(root.id))
    }
}

impl<L: Leaf> Drawable for HashLifeOf<L> {
    fn source(&self) -> &dyn CellSource {
        self
    }

    fn block_origin(&self) -> (i64, i64) {
        crate::cells::quadtree::ORIGIN
    }

    fn densities(&self, level: u32, blocks: Rect) -> Result<Vec<f32>> {
        let (mut store, root) = self.open();
        store.densities(root, level, blocks)
    }

    fn sums(&self, _: Option<Rect>, level: u32, blocks: Rect, values: &[Sums; 256]) -> Result<Vec<Sums>> {
        let (store, root) = self.open();
        store.sums(root, level, blocks, values)
    }
}

impl<L: Leaf> Engine for HashLifeOf<L> {
    fn generation(&self) -> u64 {
        self.generation
    }

    fn advance(&mut self, count: u64, watch: Watch) -> Result<()> {
        self.is_snapshot = false;
        let target = self.generation + count;
        while self.generation < target {
            let (leap, odd) = self.next_leap(target - self.generation);
            match self.slice(leap, odd) {
                Outcome::Landed => {
                    self.generation += leap;
                    self.stride.landed(leap);
                    self.collections = 0;
                }
                Outcome::Unfinished => self.stride.give_up_if_overdue(leap),
                Outcome::Collected => {
                    self.collections += 1;
                    let roomier = self.collections > 1 && self.open().0.raise_budget();
                    if !roomier && self.collections >= MAX_COLLECTIONS && leap > 1 {
                        self.stride.shorten(leap);
                        self.collections = 0;
                    }
                }
                Outcome::Failed(error) if leap == 1 => return Err(error),
                Outcome::Failed(_) => self.stride.shorten(leap),
            }
            if !watch(self.generation) {
                break;
            }
        }
        Ok(())
    }

    fn fork(&self) -> Result<Box<dyn Engine>> {
        Ok(self.copy())
    }

    fn memory(&self) -> Memory {
        let (store, root) = self.open();
        Memory::fixed(if self.is_snapshot { store.bytes_of(root.id) } else { store.used_bytes() })
    }

    fn sample(&mut self, every: u64, samples: u64, populations: &mut Vec<u128>, watch: Watch) -> Result<()> {
        sample_by_counting(self, every, samples, populations, watch)
    }

    fn edit(&mut self, edit: Edit) -> Result<()> {
        match edit {
            Edit::Load(cells) => self.load(cells),
            Edit::Write(_) | Edit::Fill(..) => edit.in_bands(|cells| self.write(cells)),
        }
    }

    fn cells(&self) -> &dyn CellSource {
        self
    }

    fn drawable(&self) -> &dyn Drawable {
        self
    }

    fn runner(&self) -> Runner<'_> {
        Runner::plain(EngineKind::HashLife)
    }
}
