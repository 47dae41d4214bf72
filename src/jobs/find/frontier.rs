//! What is left of a search, and the exploring of that on every core.
//!
//! The first few parts are explored together, and each is replaced by its finds and its own parts. Finds are handed
//! over once nothing lies before them, so their order is the same on any number of threads, and few are ever held.

use crate::analysis::find::{Effort, Explored, Search};
use crate::engine::{EngineOptions, Watch, cores};
use crate::error::Result;
use crate::jobs::observer::Observer;
use crate::jobs::queue::Queue;
use parking_lot::Mutex;
use serde::{Deserialize, Serialize};
use std::collections::VecDeque;

/// Enough that a thread seldom waits for the others at the end of a round.
const PARTS_FOR_A_THREAD: usize = 32;
/// A share has about so many parts, since they differ greatly in size.
const PARTS_IN_A_SHARE: usize = 4;
/// What an observer is told is the total.
const STEPS: u64 = 10_000;

#[derive(Deserialize, Serialize)]
#[serde(bound = "")]
enum Item<S: Search> {
    /// With its share of the whole, as if a part's own parts were all of one size.
    Unexplored(S::Part, f64),
    Found(Vec<S::Find>),
}

#[derive(Deserialize, Serialize)]
#[serde(bound = "")]
pub(crate) struct Frontier<S: Search> {
    items: VecDeque<Item<S>>,
    /// The finds of a search that sorts them at its end.
    unsorted: Vec<S::Find>,
    /// How much has been explored, from 0 to 1.
    done: f64,
}

impl<S: Search> Frontier<S> {
    pub fn is_empty(&self) -> bool {
        self.items.is_empty() && self.unsorted.is_empty()
    }

    /// How many finds wait to be sorted.
    pub fn held_back(&self) -> u64 {
        self.unsorted.len() as u64
    }

    pub fn done(&self) -> f64 {
        if self.items.is_empty() { 1.0 } else { self.done.min(1.0) }
    }

    /// Replaces the first part from `place` on, and returns the place after what it has become.
    fn replace(&mut self, place: usize, Explored { finds, rest }: Explored<S>) -> usize {
        let place =
            (place..).find(|&place| matches!(self.items[place], Item::Unexplored(..))).unwrap_or(place);
        let Some(Item::Unexplored(_, weight)) = self.items.remove(place) else { return place };
        self.done += if rest.is_empty() { weight } else { 0.0 };
        let share = weight / rest.len().max(1) as f64;
        let found = (!finds.is_empty()).then_some(Item::Found(finds));
        let rest = rest.into_iter().map(|part| Item::Unexplored(part, share));
        found.into_iter().chain(rest).fold(place, |place, item| {
            self.items.insert(place, item);
            place + 1
        })
    }

    fn parts(&self) -> impl Iterator<Item = &S::Part> {
        self.items
            .iter()
            .filter_map(|item| if let Item::Unexplored(part, _) = item { Some(part) } else { None })
    }
}

pub(crate) struct Explorer<S: Search> {
    search: S,
    threads: usize,
    /// They outlast the threads of a round, with all that they have learnt.
    idle_workers: Mutex<Vec<S::Worker>>,
}

impl<S: Search> Explorer<S> {
    pub fn new(query: &S::Query, options: &EngineOptions, observer: &mut dyn Observer) -> Result<Self> {
        let threads = options.threads.unwrap_or_else(cores).min(4 * cores());
        let options = EngineOptions { memory: options.memory.shared_by(threads), ..options.clone() };
        Ok(Self {
            search: S::new(query, &options, &mut |_| !observer.is_cancelled())?,
            threads,
            idle_workers: Mutex::default(),
        })
    }

    pub fn whole(&self) -> Frontier<S> {
        Frontier {
            items: [Item::Unexplored(self.search.whole(), 1.0)].into(),
            unsorted: Vec::new(),
            done: 0.0,
        }
    }

    /// One of `count` consecutive shares of the whole.
    pub fn share(&self, index: u64, count: u64, observer: &mut dyn Observer) -> Result<Frontier<S>> {
        let mut frontier = self.whole();
        let (mut worker, wanted) = (self.search.worker(), PARTS_IN_A_SHARE.saturating_mul(count as usize));
        // A part may be its own only part for a while, but not for longer than there are transitions.
        for _ in 0..128 {
            let mut place = 0;
            for part in frontier.parts().cloned().collect::<Vec<_>>() {
                if frontier.items.len() < wanted {
                    let explored = self
                        .search
                        .explore(&mut worker, &part, Effort::Least, &mut |_| !observer.is_cancelled())?;
                    place = frontier.replace(place, explored);
                }
            }
        }
        let edge =
            |index: u64| (frontier.items.len() as u128 * u128::from(index) / u128::from(count)) as usize;
        let own = edge(index)..edge(index + 1);
        let weight = 1.0 / own.len() as f64;
        let reweighed =
            |item| if let Item::Unexplored(part, _) = item { Item::Unexplored(part, weight) } else { item };
        Ok(Frontier { items: frontier.items.drain(own).map(reweighed).collect(), ..self.whole() })
    }

    /// Explores the first few parts. Finds that `take` fails on stay in the frontier, which is whole however this ends.
    pub fn advance(
        &self,
        frontier: &mut Frontier<S>,
        observer: &mut dyn Observer,
        take: &mut dyn FnMut(&[S::Find]) -> Result<()>,
    ) -> Result<()> {
        let parts: Vec<_> = frontier.parts().take(PARTS_FOR_A_THREAD * self.threads).cloned().collect();
        let explore = |part: S::Part, watch: Watch| {
            let idle = self.idle_workers.lock().pop();
            let mut worker = idle.unwrap_or_else(|| self.search.worker());
            let explored = self.search.explore(&mut worker, &part, Effort::Usual, watch);
            self.idle_workers.lock().push(worker);
            explored
        };
        self.hand_over(frontier, take)?;
        let mut place = 0;
        let queue = Queue { workers: self.threads.min(parts.len()), backlog: parts.len() };
        queue.run(
            parts.into_iter(),
            || explore,
            observer,
            |explored, observer| {
                place = frontier.replace(place, explored);
                place = place.saturating_sub(self.hand_over(frontier, take)?);
                observer.progress((frontier.done() * STEPS as f64) as u64, STEPS);
                Ok(())
            },
        )?;
        if frontier.items.is_empty() {
            self.sorted_so_far(frontier).map_or(Ok(()), take)?;
            frontier.unsorted.clear();
        }
        Ok(())
    }

    /// The finds of a search that holds them back until its end.
    pub fn sorted_so_far<'a>(&self, frontier: &'a mut Frontier<S>) -> Option<&'a [S::Find]> {
        frontier.unsorted.sort_by(self.search.order()?);
        Some(&frontier.unsorted)
    }

    /// Takes the finds off the front, and says how many items they were.
    fn hand_over(
        &self,
        frontier: &mut Frontier<S>,
        take: &mut dyn FnMut(&[S::Find]) -> Result<()>,
    ) -> Result<usize> {
        let before = frontier.items.len();
        while let Some(Item::Found(finds)) = frontier.items.front_mut() {
            match self.search.order() {
                Some(_) => frontier.unsorted.append(finds),
                None => take(finds)?,
            }
            frontier.items.pop_front();
        }
        Ok(before - frontier.items.len())
    }
}
