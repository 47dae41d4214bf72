//! Makes a diagram out of parts, each of which decides some neighbourhoods and leaves the others open.

use super::{Diagram, Level, Place};
use crate::error::{Error, Result};
use rustc_hash::FxHashMap;
use std::hash::Hash;
use std::rc::Rc;

/// Up to 255 it is a next state.
pub(in crate::rule) type Node = u32;

/// In any level, the node that decides nothing.
pub(in crate::rule) const NO_MATCH: Node = 256;

/// The children that may be stored, and those that may be worked out: about 256 MiB, and a second or two.
const MOST_STORED: usize = 1 << 26;
const MOST_WORK: usize = 1 << 28;
/// The work after which two parts are left as they are.
const MOST_WORK_TO_JOIN: usize = 1 << 22;
/// Each part is another look at every cell.
pub(in crate::rule) const MOST_PARTS: usize = 32;
/// The children of a finished diagram, which every GPU has room for in one buffer.
const MOST_ENTRIES: usize = 1 << 25;
/// What a node costs besides its children, counted as children.
const OVERHEAD: usize = 24;

#[derive(Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord)]
pub(in crate::rule) struct StateSet([u64; 4]);

impl StateSet {
    pub fn of(states: impl IntoIterator<Item = u8>) -> Self {
        let mut words = [0; 4];
        states.into_iter().for_each(|state| words[usize::from(state / 64)] |= 1 << (state % 64));
        Self(words)
    }

    fn contains(self, state: usize) -> bool {
        self.0[state / 64] >> (state % 64) & 1 == 1
    }
}

pub(in crate::rule) struct Builder {
    states: usize,
    /// From the node after `NO_MATCH` on: its children, and whether it decides everything.
    nodes: Vec<(Rc<[Node]>, bool)>,
    numbers: FxHashMap<Rc<[Node]>, Node>,
    overlays: FxHashMap<[Node; 2], Node>,
    work: usize,
    most_work: usize,
}

impl Builder {
    pub fn new(states: usize) -> Self {
        let (nodes, numbers, overlays) = Default::default();
        Self { states, nodes, numbers, overlays, work: 0, most_work: MOST_WORK }
    }

    /// Fails if so many more nodes would pass the limit.
    pub fn afford(&self, nodes: usize) -> Result<()> {
        let cost = self.states + OVERHEAD;
        let stored = self.nodes.len() * cost + self.overlays.len() * 6;
        let work = nodes.saturating_mul(cost).saturating_add(self.work);
        if work > self.most_work || stored > MOST_STORED { Err(too_large()) } else { Ok(()) }
    }

    pub fn node(&mut self, children: &[Node]) -> Result<Node> {
        self.afford(1)?;
        self.work += self.states + OVERHEAD;
        if let Some(&known) = self.numbers.get(children) {
            return Ok(known);
        }
        if children.iter().all(|&child| child == NO_MATCH) {
            return Ok(NO_MATCH);
        }
        let decides_all = children.iter().all(|&child| self.decides_all(child));
        let children: Rc<[Node]> = children.into();
        self.nodes.push((children.clone(), decides_all));
        let node = NO_MATCH + self.nodes.len() as Node;
        self.numbers.insert(children, node);
        Ok(node)
    }

    fn children(&self, node: Node) -> Rc<[Node]> {
        self.nodes[(node - NO_MATCH - 1) as usize].0.clone()
    }

    fn decides_all(&self, node: Node) -> bool {
        node < NO_MATCH || node > NO_MATCH && self.nodes[(node - NO_MATCH - 1) as usize].1
    }

    /// Leads to `end` if each cell in turn is in its set.
    pub fn in_order(&mut self, sets: &[StateSet], end: Node) -> Result<Node> {
        let mut children = [NO_MATCH; 256];
        sets.iter().try_rfold(end, |below, set| {
            for (state, child) in children[..self.states].iter_mut().enumerate() {
                *child = if set.contains(state) { below } else { NO_MATCH };
            }
            self.node(&children[..self.states])
        })
    }

    /// Leads to `end` if the cells can be paired off with the sets, of which there are at most eight.
    pub fn in_any_order(&mut self, sets: &[StateSet], end: Node) -> Result<Node> {
        let mut sets = sets.to_vec();
        sets.sort_unstable();
        let mut known = [None; 256];
        known[0] = Some(end);
        self.pair_off(&sets, (1 << sets.len()) - 1, &mut known)
    }

    /// `unused` has a bit for each set that no earlier cell has taken.
    fn pair_off(
        &mut self,
        sets: &[StateSet],
        unused: usize,
        known: &mut [Option<Node>; 256],
    ) -> Result<Node> {
        if let Some(node) = known[unused] {
            return Ok(node);
        }
        let mut children = vec![NO_MATCH; self.states];
        let mut last = None;
        for (index, &set) in sets.iter().enumerate().filter(|(index, _)| unused >> index & 1 == 1) {
            // Of sets that are alike, it makes no difference which is taken.
            if last.replace(set) == Some(set) {
                continue;
            }
            let rest = self.pair_off(sets, unused & !(1 << index), known)?;
            for (_, child) in children.iter_mut().enumerate().filter(|(state, _)| set.contains(*state)) {
                *child = self.overlay(*child, rest)?;
            }
        }
        Ok(*known[unused].insert(self.node(&children)?))
    }

    /// Decides as `first` does, and otherwise as `second`. They are of one level.
    pub fn overlay(&mut self, first: Node, second: Node) -> Result<Node> {
        if first == NO_MATCH {
            return Ok(second);
        }
        if second == NO_MATCH || first == second || self.decides_all(first) {
            return Ok(first);
        }
        if let Some(&known) = self.overlays.get(&[first, second]) {
            return Ok(known);
        }
        let mut children = self.children(first).to_vec();
        let mut last = ([NO_MATCH; 2], NO_MATCH);
        for (child, &other) in children.iter_mut().zip(&*self.children(second)) {
            if last.0 != [*child, other] {
                last = ([*child, other], self.overlay(*child, other)?);
            }
            *child = last.1;
        }
        let node = self.node(&children)?;
        self.overlays.insert([first, second], node);
        Ok(node)
    }

    /// As `overlay`, or `None` if that would be far larger than the two: a diagram has to remember the state of every
    /// cell that a later one is compared with.
    pub fn join(&mut self, first: Node, second: Node) -> Option<Node> {
        let before = self.nodes.len();
        self.most_work = (self.work + MOST_WORK_TO_JOIN).min(MOST_WORK);
        let joined = self.overlay(first, second).ok();
        self.most_work = MOST_WORK;
        if joined.is_none() {
            self.nodes.drain(before..).for_each(|(children, _)| _ = self.numbers.remove(&children));
            self.overlays.clear();
        }
        joined
    }

    /// The root for a rule that goes through the cells at `places`, and keeps of them only what `note` adds to a
    /// summary. `next` is asked once for each distinct summary.
    pub fn by_summaries<S: Clone + Eq + Hash>(
        &mut self,
        places: &[Place],
        start: S,
        note: impl Fn(&S, Place, u8) -> S,
        mut next: impl FnMut(&S) -> Result<u8>,
    ) -> Result<Node> {
        let mut summaries = vec![start];
        let mut levels = Vec::new();
        for &place in places {
            // A summary takes several times the room of a child.
            self.work += 48 * summaries.len() * self.states;
            self.afford(0)?;
            let mut numbers = FxHashMap::default();
            let mut children = Vec::new();
            for summary in std::mem::take(&mut summaries) {
                for state in 0..self.states {
                    children.push(*numbers.entry(note(&summary, place, state as u8)).or_insert_with_key(
                        |new| {
                            summaries.push(new.clone());
                            summaries.len() - 1
                        },
                    ));
                }
            }
            levels.push(children);
        }
        let mut nodes = summaries.iter().map(|all| next(all).map(Node::from)).collect::<Result<Vec<_>>>()?;
        for level in levels.iter().rev() {
            let children: Vec<_> = level.iter().map(|&child| nodes[child]).collect();
            nodes =
                children.chunks(self.states).map(|children| self.node(children)).collect::<Result<_>>()?;
        }
        Ok(nodes[0])
    }

    /// Each part has a level for each of `places`, and leaves to the next what it does not decide. The last decides
    /// everything.
    pub fn finish(self, parts: &[Node], places: &[Place]) -> Result<Diagram> {
        let mut nodes = vec![parts[0]];
        let mut levels = Vec::new();
        let mut entries = 0;
        let count = parts.len() * places.len();
        for (number, &place) in (1..=count).zip(places.iter().cycle()) {
            entries += nodes.len() * self.states.next_power_of_two();
            // A look-up may add a table of 2^16 entries for each level.
            if entries + (count << 16) > MOST_ENTRIES || parts.len() > MOST_PARTS {
                return Err(too_large());
            }
            let next_part = parts.get(number / places.len()).filter(|_| number.is_multiple_of(places.len()));
            let mut numbers = FxHashMap::default();
            let mut children = Vec::new();
            for node in std::mem::take(&mut nodes) {
                // What has been decided, or left open, stays so to the end of the part.
                let own = if node > NO_MATCH { self.children(node) } else { vec![node; self.states].into() };
                children.extend(own.iter().map(|&child| {
                    let child = *next_part.filter(|_| child == NO_MATCH).unwrap_or(&child);
                    if number == count {
                        return child;
                    }
                    *numbers.entry(child).or_insert_with(|| {
                        nodes.push(child);
                        nodes.len() as u32 - 1
                    })
                }));
            }
            levels.push(Level { place, children });
        }
        Ok(Diagram { states: self.states, cells: places.len(), levels })
    }
}

pub(in crate::rule) fn too_large() -> Error {
    Error::input(
        "the rule's expansion is too large: its decision diagram is past the limit of 2^25 entries, of 32 parts, \
         or of 2^28 steps to make",
    )
}
