//! About a second of a search.

use super::results::{MOST_HITS, Tally};
use crate::analysis::find::{CollisionQuery, Collisions, RuleQuery, Rules, Search, rle_of};
use crate::cells::pattern::{Anchor, Pattern};
use crate::engine::EngineOptions;
use crate::error::Result;
use crate::jobs::{Explorer, Frontier, Observer, SoupSearch};
use crate::rule::{Rule, RuleSpec};
use crate::space::Symmetry;
use crate::units::with_commas;
use crate::viewer::session::clip::Clip;
use crate::viewer::session::state::fresh_seed;
use crate::viewer::session::task::Work;
use crate::world::{World, WorldBuilder};
use std::sync::Arc;
use std::time::Duration;
use web_time::Instant;

/// The first is short, so that there is soon something to see.
const FIRST_SLICE: Duration = Duration::from_millis(150);
const SLICE: Duration = Duration::from_secs(1);

#[derive(Clone, Copy, Debug, PartialEq)]
#[cfg_attr(target_family = "wasm", derive(serde::Deserialize, serde::Serialize))]
pub(crate) enum SearchKind {
    /// In a square that is `room` larger than the pattern's longer side.
    Rules {
        room: u64,
        moves: Option<bool>,
        longest_period: Option<u64>,
    },
    Collisions {
        gliders: u64,
        has_a_target: bool,
    },
    Soups(Symmetry),
}

impl SearchKind {
    pub fn needs_a_pattern(self) -> bool {
        matches!(self, Self::Rules { .. } | Self::Collisions { has_a_target: true, .. })
    }
}

/// A frontier is made by the first slice.
#[cfg_attr(target_family = "wasm", derive(serde::Deserialize, serde::Serialize))]
enum Remaining {
    Rules(RuleQuery, Option<Frontier<Rules>>),
    Collisions(CollisionQuery, Option<Frontier<Collisions>>),
    Soups { rule: Rule, symmetry: Symmetry, root: String, done: u64, next_count: u64 },
}

#[cfg_attr(target_family = "wasm", derive(serde::Deserialize, serde::Serialize))]
pub(in crate::viewer::session) struct SearchSlice {
    remaining: Remaining,
    pub(super) results: Tally,
    threads: Option<usize>,
    length: Duration,
}

impl SearchSlice {
    pub(super) fn first(kind: SearchKind, subject: Option<Clip>, world: &World) -> Result<Self> {
        let rule = world.rule().without_marks();
        let own = RuleSpec { rule: world.rule(), surface: None };
        let live = |cells| {
            Pattern { rule: own, ..Pattern::sharing(Arc::new(cells), Anchor::Absolute) }.under(rule.clone())
        };
        let subject = subject.map(live).transpose()?;
        let pattern = subject.as_ref().map(|pattern| rle_of(&*pattern.cells)).transpose()?;
        let remaining = match kind {
            SearchKind::Rules { room, moves, longest_period } => {
                let own = subject.map(|pattern| pattern.bounding_box()).transpose()?.flatten();
                let side = own.map_or(1, |own| own.width.max(own.height)) + room;
                let pattern = pattern.unwrap_or_default();
                Remaining::Rules(
                    RuleQuery { pattern, moves, longest_period, ..RuleQuery::new(side, side) },
                    None,
                )
            }
            SearchKind::Collisions { gliders, .. } => Remaining::Collisions(
                CollisionQuery { rule, target: pattern, ..CollisionQuery::new(gliders) },
                None,
            ),
            SearchKind::Soups(symmetry) => Remaining::Soups {
                rule,
                symmetry,
                root: format!("w{}_", fresh_seed()),
                done: 0,
                next_count: 16,
            },
        };
        let mut results = Tally::default();
        results.summary = "Nothing yet".to_owned();
        Ok(Self { remaining, results, threads: world.options().threads, length: FIRST_SLICE })
    }
}

impl Work for SearchSlice {
    type Output = Self;
    const NAME: &str = "search";

    fn run(mut self, observer: &mut dyn Observer) -> Result<Self> {
        let options = EngineOptions { threads: self.threads, ..EngineOptions::default() };
        let started = Instant::now();
        let end = started + std::mem::replace(&mut self.length, SLICE);
        let results = &mut self.results;
        match &mut self.remaining {
            Remaining::Rules(query, frontier) => {
                let Stretch { finds, done, .. } = explore::<Rules>(query, frontier, &options, end, observer)?;
                finds.iter().for_each(|found| results.add_rule(found, &query.pattern));
                results.is_over = done.is_none();
                let place = format!("within {}×{}", query.width, query.height);
                // The parts of this search differ too much in size for a percentage.
                results.summary =
                    summary(results.found, "evolution", &place, None) + done.map_or("", |_| " so far");
            }
            Remaining::Collisions(query, frontier) => {
                let Stretch { finds, are_all, done } =
                    explore::<Collisions>(query, frontier, &options, end, observer)?;
                if are_all {
                    *results = Tally::default();
                }
                finds.iter().for_each(|found| results.add_collision(found, &query.rule));
                let is_full = !are_all && results.found >= MOST_HITS as u64;
                results.is_over = done.is_none() || is_full;
                let place = format!("of {} gliders", query.count);
                results.summary = match is_full {
                    true => format!("The first {MOST_HITS} collisions {place}"),
                    // Nobody will see the end of four.
                    false if query.count == 4 => {
                        summary(results.found, "collision", &place, None) + " so far"
                    }
                    false => summary(results.found, "collision", &place, done),
                };
            }
            Remaining::Soups { rule, symmetry, root, done, next_count } => {
                let search = SoupSearch::new(root, *next_count).first(*done).symmetry(*symmetry);
                let world = WorldBuilder { engine: options, ..World::builder().rule(rule.clone()) };
                let census = search.execute(world, observer)?;
                census.rows().iter().try_for_each(|row| results.add_object(row, rule))?;
                *done += *next_count;
                let in_a_slice = *next_count as f64 / started.elapsed().div_duration_f64(SLICE);
                *next_count = (in_a_slice as u64).clamp(1, 16 * *next_count).min(1 << 19);
                results.summary = format!("{} {symmetry} soups", with_commas(*done));
            }
        }
        Ok(self)
    }
}

/// What one slice of a search for rules or collisions has come to.
struct Stretch<Find> {
    finds: Vec<Find>,
    /// Whether they include those of the earlier slices, as they do if they are sorted.
    are_all: bool,
    /// How much of the whole has been done, unless that is all of it.
    done: Option<f64>,
}

fn explore<S: Search>(
    query: &S::Query,
    frontier: &mut Option<Frontier<S>>,
    options: &EngineOptions,
    end: Instant,
    observer: &mut dyn Observer,
) -> Result<Stretch<S::Find>> {
    let explorer = Explorer::new(query, options, observer)?;
    let frontier = frontier.get_or_insert_with(|| explorer.whole());
    let mut finds = Vec::new();
    loop {
        explorer.advance(frontier, observer, &mut |found| {
            finds.extend_from_slice(found);
            Ok(())
        })?;
        if frontier.is_empty() || Instant::now() >= end {
            break;
        }
    }
    let done = (!frontier.is_empty()).then(|| frontier.done());
    let held_back = explorer.sorted_so_far(frontier);
    finds.extend_from_slice(held_back.unwrap_or_default());
    Ok(Stretch { finds, are_all: held_back.is_some(), done })
}

fn summary(found: u64, noun: &str, place: &str, done: Option<f64>) -> String {
    let plural = if found == 1 { "" } else { "s" };
    let progress = done.map(|done| format!(", {:.0}% done", (100.0 * done).floor()));
    format!("{} {noun}{plural} {place}{}", with_commas(found), progress.unwrap_or_default())
}
