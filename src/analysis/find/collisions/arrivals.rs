//! Lists collisions, each once, by the order in which their ships arrive.
//!
//! A collision opens with two ships that meet, or rarely with three of which no two would. Then comes one ship
//! after another, or a pair that has met elsewhere. Every one comes from infinity.

use super::fleet::{Fleet, Ship};
use super::track::{Meeting, Track};
use crate::analysis::objects::{Shape, Trajectory};
use crate::engine::Watch;
use crate::error::{Error, Result};
use crate::rule::Table;
use rustc_hash::{FxHashMap, FxHashSet};
use std::ops::Range;

pub(super) struct Arrivals {
    pub fleet: Fleet,
    table: Table,
    /// For each collision of two ships, all its orientations.
    pub pairs: Vec<Vec<[Ship; 2]>>,
}

impl Arrivals {
    pub fn new(fleet: Fleet, watch: Watch) -> Result<Self> {
        let mut arrivals = Self { table: fleet.stepper.rule.table(), fleet, pairs: Vec::new() };
        arrivals.pairs =
            arrivals.pairs_that(|first, second| first.meetings(second, &arrivals.table), watch)?;
        Ok(arrivals)
    }

    /// The pairs that `meet` at time 0, grouped with their other orientations.
    fn pairs_that(
        &self,
        meet: impl Fn(&Track, &Track) -> Vec<Meeting>,
        watch: Watch,
    ) -> Result<Vec<Vec<[Ship; 2]>>> {
        const JUST_BEFORE: i32 = 4;
        let ships = self.every_track(1)?;
        let track_before = |(ship, _): &(Ship, Track)| {
            Track::of(&self.fleet, &[Ship { delay: ship.delay + JUST_BEFORE, ..*ship }], JUST_BEFORE)
        };
        let before = ships.iter().map(track_before).collect::<Result<Vec<_>>>()?;
        let mut groups: Vec<Vec<_>> = Vec::new();
        let mut group_of = FxHashMap::default();
        let mut pictures = FxHashSet::default();
        for (index, (first, ours)) in ships.iter().enumerate() {
            for ((second, theirs), theirs_before) in ships.iter().zip(&before).skip(index) {
                if !watch(0) {
                    return Err(Error::cancelled());
                }
                // Most offsets are of ships that are already in each other, which this is quick to tell.
                let have_met = before[index].meetings(theirs_before, &self.table).into_iter();
                let have_met: FxHashSet<_> = have_met.map(|meeting| meeting.offset).collect();
                let new =
                    meet(ours, theirs).into_iter().filter(|meeting| !have_met.contains(&meeting.offset));
                for pair in new.map(|meeting| [*first, meeting.of(*second)]) {
                    if self.come_from_infinity(&pair, 1)?
                        && pictures.insert(self.fleet.picture(&pair).at_origin())
                    {
                        let group = *group_of.entry(self.fleet.canonical(&pair)).or_insert(groups.len());
                        groups.resize(group_of.len(), Vec::new());
                        groups[group].push(pair);
                    }
                }
            }
        }
        Ok(groups)
    }

    /// The openings of three ships, of which no two alone would have met by then.
    pub fn triples(&self, watch: Watch) -> Result<Vec<[Ship; 3]>> {
        let ships = self.every_track(1)?;
        let mut triples = Vec::new();
        let mut seen = FxHashSet::default();
        for pair in self.pairs_that(Track::approaches, watch)?.into_iter().map(|group| group[0]) {
            if !watch(0) {
                return Err(Error::cancelled());
            }
            if self.fleet.stepper.interact(&self.shapes_at(&pair, 0), 0)? {
                continue;
            }
            let both = Track::of(&self.fleet, &pair, 1)?;
            let each = [Track::of(&self.fleet, &pair[..1], 1)?, Track::of(&self.fleet, &pair[1..], 1)?];
            for (third, track) in &ships {
                let with_one = each.iter().flat_map(|one| one.meetings(track, &self.table));
                let with_one: Vec<_> = with_one.map(|meeting| meeting.offset).collect();
                for meeting in both.meetings(track, &self.table) {
                    let triple = [pair[0], pair[1], meeting.of(*third)];
                    if !with_one.contains(&meeting.offset)
                        && self.come_from_infinity(&triple, 2)?
                        && seen.insert(self.fleet.canonical(&triple))
                    {
                        triples.push(triple);
                    }
                }
            }
        }
        Ok(triples)
    }

    /// The ships that can come next after `ships`, and arrive within `times`.
    ///
    /// If they are the last, one that only repeats an earlier one's meeting with the same cells is left out.
    pub fn next_ships(&self, ships: &[Ship], times: Range<i32>, are_last: bool) -> Result<Vec<Ship>> {
        let track = Track::of(&self.fleet, ships, times.end)?;
        let latest = ships.last().map_or(0, |ship| ship.arrival);
        let mut candidates = Vec::new();
        for (ship, theirs) in self.every_track(track.shapes.len() as i32)? {
            let meetings = track.meetings(&theirs, &self.table).into_iter();
            candidates
                .extend(meetings.filter(|meeting| meeting.time >= latest).map(|meeting| meeting.of(ship)));
        }
        candidates.sort_by_key(|ship| ship.arrival);

        // For each time, the first that had the same cells anywhere, and where they are now.
        let mut first_with = FxHashMap::default();
        let scene = |(time, shape): (usize, &Shape)| {
            (*first_with.entry(shape.at_origin()).or_insert(time), shape.bounds())
        };
        let scenes: Vec<_> = track.shapes.iter().enumerate().map(scene).collect();
        let mut meetings = FxHashSet::default();

        let is_symmetric = self.is_symmetric(ships);
        let mut siblings = FxHashSet::default();
        let mut next = Vec::new();
        for ship in candidates {
            let all = [ships, &[ship]].concat();
            let (scene, place) = scenes[ship.arrival as usize];
            let (phase, (x, y)) = self.fleet.trajectory(&ship).phase_at(ship.arrival.into());
            let meeting = (scene, ship.heading, phase, x - place.x, y - place.y);
            if are_last && meetings.contains(&meeting) || !self.come_from_infinity(&all, ships.len())? {
                continue;
            }
            meetings.insert(meeting);
            let is_tied = ship.arrival == latest;
            if times.contains(&ship.arrival)
                && (!is_symmetric && !is_tied || siblings.insert(self.fleet.canonical(&all)))
                && (!is_tied || self.is_in_the_first_order(&all, &track)?)
            {
                next.push(ship);
            }
        }
        Ok(next)
    }

    /// The ways in which a pair that meets at `delay`, in any of its `orientations`, can then meet `ships` within
    /// `times`. Each is two ships of the list.
    pub fn next_pairs(
        &self,
        ships: &[Ship],
        orientations: &[[Ship; 2]],
        delay: i32,
        times: Range<i32>,
    ) -> Result<Vec<Ship>> {
        let track = Track::of(&self.fleet, ships, times.end)?;
        let mut seen = FxHashSet::default();
        let mut next = Vec::new();
        for pair in orientations {
            let pair = pair.map(|ship| Ship { delay: ship.delay + delay, ..ship });
            for meeting in track.meetings(&Track::of(&self.fleet, &pair, times.end)?, &self.table) {
                let pair = pair.map(|ship| meeting.of(ship));
                let all = [ships, &pair].concat();
                // If it has not met by then, its ships come one after the other.
                if meeting.time > delay
                    && times.contains(&meeting.time)
                    && self.come_from_infinity(&all, ships.len())?
                    && seen.insert(self.fleet.canonical(&all))
                {
                    next.extend(pair);
                }
            }
        }
        Ok(next)
    }

    /// Ships that arrive together can be listed in several orders. The one that counts has the least ships before
    /// its last. `track` is that of those ships.
    fn is_in_the_first_order(&self, ships: &[Ship], track: &Track) -> Result<bool> {
        let (last, earlier) = ships.split_last().expect("a collision has ships");
        let first_tied = earlier.partition_point(|ship| ship.arrival < last.arrival);
        let tied = self.shapes_at(&ships[first_tied..], last.arrival);
        let untouched = Shape::union(&tied);
        let reaction =
            track.shapes[last.arrival as usize].filtered(|cell| untouched.state(cell.x, cell.y) == 0);
        let own = self.fleet.canonical(earlier);
        for other_last in first_tied..earlier.len() {
            if self.fleet.canonical(&without(ships, other_last)) < own
                && self.can_be_last(&reaction, &tied, other_last - first_tied)?
            {
                return Ok(false);
            }
        }
        Ok(true)
    }

    /// Whether, of some ships that reach a reaction together, one can be listed last.
    fn can_be_last(&self, reaction: &Shape, ships: &[Shape], last: usize) -> Result<bool> {
        let others = without(ships, last);
        let before = Shape::union(others.iter().chain([reaction]));
        Ok(self.fleet.stepper.interact(&[before, ships[last].clone()], 0)?
            && self.can_be_listed(reaction, &others)?)
    }

    fn can_be_listed(&self, reaction: &Shape, ships: &[Shape]) -> Result<bool> {
        let stepper = &self.fleet.stepper;
        if ships.len() <= usize::from(reaction.is_empty()) {
            return Ok(true);
        }
        let mut is_a_triple = reaction.is_empty() && ships.len() == 3 && stepper.interact(ships, 0)?;
        for last in 0..ships.len() {
            if self.can_be_last(reaction, ships, last)? {
                return Ok(true);
            }
            is_a_triple = is_a_triple && !stepper.interact(&without(ships, last), 0)?;
        }
        Ok(is_a_triple)
    }

    fn is_symmetric(&self, ships: &[Ship]) -> bool {
        let picture = self.fleet.picture(ships).at_origin();
        self.fleet.images(&picture).filter(|image| *image == picture).count() > 1
    }

    fn come_from_infinity(&self, ships: &[Ship], known: usize) -> Result<bool> {
        Trajectory::come_from_infinity(&self.fleet.stepper, &self.fleet.trajectories(ships), known, 0)
    }

    fn shapes_at(&self, ships: &[Ship], time: i32) -> Vec<Shape> {
        ships.iter().map(|ship| self.fleet.trajectory(ship).at(time.into())).collect()
    }

    fn every_track(&self, end: i32) -> Result<Vec<(Ship, Track)>> {
        self.fleet.every_ship().map(|ship| Ok((ship, Track::of(&self.fleet, &[ship], end)?))).collect()
    }
}

pub(super) fn without<T: Clone>(all: &[T], index: usize) -> Vec<T> {
    [&all[..index], &all[index + 1..]].concat()
}
