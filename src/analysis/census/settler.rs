//! Runs a soup in the arena until it is proved to have settled. This is the quick way, and it may give up.
//!
//! A ship that is on its own is *parked*: taken out of the cells and followed by arithmetic. It is put back before
//! anything can come within reach of it, so the result is that of the unbounded plane.

use crate::analysis::objects::{
    Ash, Classifier, Cluster, Flight, Segment, Shape, Sighting, for_each_cluster, shape_of,
};
use crate::cells::CellSource;
use crate::cells::grid::{Grid, low_bits};
use crate::engine::InstructionSet;
use crate::engine::batch::{BatchWorld, ESCAPE_GENERATIONS, ESCAPE_REACH, Escape, SOUP_PLANE};
use crate::error::Result;
use crate::rule::Rule;
use crate::space::Rect;
use std::sync::Arc;
use torus_life_cpu::arena::{Arena, Blocks, PASS};

// These limits are well inside `Limits::OF_A_SOUP`, so that giving up never changes a result.
const LAST_GENERATION: u64 = 1 << 15;
const LONGEST_PERIOD: u64 = 512;
/// A soup that is this old is counted now and then, and given up if it has more cells than this.
const OLD: u64 = 1 << 12;
const MOST_CELLS_WHEN_OLD: u128 = 4000;

/// Whatever leaves this has to be parked.
const INNER: Rect = Rect::centred(Arena::AREA.width - 80, Arena::AREA.height - 80);
/// A ship can be put back anywhere in this.
const OUTER: Rect = Rect::centred(Arena::AREA.width - 48, Arena::AREA.height - 48);
/// Cells can spread this far in a pass and still have no neighbour in common with a ship.
const CLEARANCE: u64 = PASS + 2;

struct Ship {
    cluster: Arc<Cluster>,
    /// When and where it was in the cluster's first phase.
    generation: u64,
    corner: (i64, i64),
    flight: Flight,
    /// It has left the arena for good.
    is_gone: bool,
}

impl Ship {
    fn new((cluster, corner): Sighting, generation: u64) -> Self {
        Self {
            flight: cluster.orbit.flight.placed(corner, generation),
            cluster,
            generation,
            corner,
            is_gone: false,
        }
    }

    fn at(&self, classifier: &Classifier, generation: u64) -> Result<Shape> {
        let orbit = &self.cluster.orbit;
        let cells = orbit.at(&classifier.stepper, orbit.generation + generation - self.generation)?;
        Ok(cells.moved(self.corner.0, self.corner.1))
    }

    /// Where no other cell may be, if the ship is to stay parked for the next pass.
    fn berth(&self, generation: u64) -> Rect {
        self.flight.swept(generation, PASS).grown(CLEARANCE, CLEARANCE)
    }

    fn misses(&self, area: Rect, generation: u64) -> bool {
        self.flight.meets(&Flight::of_box(area, [0.0; 2], generation), CLEARANCE, generation).is_none()
    }
}

/// The cells that a soup is thought to come back to, and when.
struct Trace {
    cells: Grid,
    start: u64,
    period: u64,
}

/// What some cells have come to.
pub(in crate::analysis) struct Settled {
    /// It had done so by this generation.
    pub generation: u64,
    /// Each with the generation at which it was seen.
    pub clusters: Vec<(Sighting, u64)>,
}

pub(in crate::analysis) struct Settler {
    classifier: Classifier,
    arena: Arena,
    ships: Vec<Ship>,
    trace: Option<Trace>,
    segments: Vec<Segment>,
    /// How far the cells have been moved, to keep them in the arena.
    shift: (i64, i64),
}

impl Settler {
    pub fn new(rule: &Rule, instructions: InstructionSet) -> Self {
        let arena = Arena::new(rule, instructions);
        Self {
            classifier: Classifier::new(rule),
            arena,
            ships: Vec::new(),
            trace: None,
            segments: Vec::new(),
            shift: (0, 0),
        }
    }

    pub fn settle(&mut self, soup: &Grid) -> Result<Option<Settled>> {
        self.load(soup, 0);
        self.run(|_| false)
    }

    /// Whether a shape can be given to `settle_shape` and `shape_after`.
    pub fn has_room_for(shape: &Shape) -> bool {
        let bounds = shape.bounds();
        bounds.width.max(bounds.height) + 2 * PASS <= INNER.width
    }

    /// As `settle`, but `is_hopeless` is asked now and then whether to give up.
    pub fn settle_shape(
        &mut self,
        shape: &Shape,
        is_hopeless: impl Fn(&Self) -> bool,
    ) -> Result<Option<Settled>> {
        self.load_shape(shape);
        self.run(is_hopeless)
    }

    pub fn generation(&self) -> u64 {
        self.arena.generation
    }

    /// The parked ships that will never again come within `margin` of the box that the other cells have now.
    pub fn ships_leaving(&self, margin: u64) -> impl Iterator<Item = &Cluster> {
        let around = (!self.ships.is_empty()).then(|| self.arena.occupied.bounds()).flatten();
        let is_leaving = move |ship: &&Ship| {
            around.is_some_and(|it| ship.misses(it.grown(margin, margin), self.generation()))
        };
        self.ships.iter().filter(is_leaving).map(|ship| &*ship.cluster)
    }

    /// The cells after some whole passes.
    pub fn shape_after(&mut self, shape: &Shape, passes: u64) -> Result<Option<Shape>> {
        self.load_shape(shape);
        for _ in 0..passes {
            if !self.advance()? {
                return Ok(None);
            }
        }
        self.segments.clear();
        if let Some(bounds) = self.arena.occupied.bounds() {
            for x in (bounds.x..bounds.right()).step_by(64) {
                self.collect(Rect { x, width: 64, ..bounds });
            }
        }
        let mut parts = vec![shape_of(&self.segments)];
        for ship in &self.ships {
            parts.push(ship.at(&self.classifier, self.arena.generation)?);
        }
        Ok(Some(Shape::union(&parts).moved(-self.shift.0, -self.shift.1)))
    }

    /// As `settle`, for a soup that a GPU has run.
    pub fn finish(&mut self, trial: &BatchWorld) -> Result<Option<Settled>> {
        self.load(&trial.cells, trial.generations.into());
        for escape in &trial.escapes {
            match self.escaped(escape)? {
                Some(ship) if self.misses_the_others(&ship) => self.ships.push(ship),
                _ => return Ok(None),
            }
        }
        self.run(|_| false)
    }

    fn restart(&mut self, generation: u64, shift: (i64, i64)) {
        self.arena.restart(generation);
        self.ships.clear();
        self.trace = None;
        self.shift = shift;
    }

    fn load_shape(&mut self, shape: &Shape) {
        let (x, y) = shape.bounds().middle();
        self.restart(0, (-x, -y));
        shape.cells().iter().for_each(|cell| self.arena.flip(cell.x - x, cell.y - y, 1));
    }

    fn load(&mut self, cells: &Grid, generation: u64) {
        self.restart(generation, (0, 0));
        for (y, row) in cells.rows() {
            (cells.area().x..).step_by(64).zip(row).for_each(|(x, &word)| self.arena.flip(x, y, word));
        }
    }

    /// What a GPU took off its plane, if that is a ship which was gone before anything could touch it.
    fn escaped(&mut self, escape: &Escape) -> Result<Option<Ship>> {
        let area = escape.cells.area();
        let rows = escape.cells.rows().map(|(y, row)| Segment { x: area.x, y, bits: row[0] });
        let cells: Vec<_> = rows.filter(|row| row.bits != 0).collect();
        let generation = escape.generation.into();
        let Some(sighting) = self.classifier.classify(&cells, generation, ESCAPE_GENERATIONS)? else {
            return Ok(None);
        };
        let ship = Ship::new(sighting, generation);

        let reach = self.classifier.stepper.reach();
        let guarded =
            Rect::centred(1, 1).moved(area.x + area.width as i64 / 2, area.y + area.height as i64 / 2);
        let guarded = guarded.grown(ESCAPE_REACH - reach, ESCAPE_REACH - reach);
        // Other cells keep that reach from the edge of the plane.
        let plane = Flight::of_box(SOUP_PLANE.area, [0.0; 2], 0);
        let is_away = |age: &u64| ship.flight.meets(&plane, 0, generation + age).is_none();
        let departure = (0..=ESCAPE_GENERATIONS).step_by(PASS as usize).find(is_away);
        Ok(departure.is_some_and(|age| guarded.encloses(ship.flight.swept(generation, age))).then_some(ship))
    }

    fn run(&mut self, is_hopeless: impl Fn(&Self) -> bool) -> Result<Option<Settled>> {
        // Activity that is just as it was at this generation suggests a period.
        let mut landmark = (self.arena.generation, 0);
        while self.arena.generation < LAST_GENERATION {
            if !self.advance()? || self.has_grown_too_large()? {
                return Ok(None);
            }
            let now = self.arena.generation;
            if now.is_multiple_of(2 * PASS) && is_hopeless(self) {
                return Ok(None);
            }
            if let Some(trace) = self.trace.take_if(|trace| now == trace.start + trace.period) {
                match self.clusters(&trace)? {
                    Some(clusters) => return Ok(Some(Settled { generation: trace.start, clusters })),
                    None => landmark = (now, 0),
                }
            } else if self.trace.is_none() && self.arena.is_quiet() {
                self.start_trace(PASS)?;
            } else if self.trace.is_none() && self.arena.signature == landmark.1 {
                self.start_trace(now - landmark.0)?;
                landmark.0 = now;
            } else if now - landmark.0 >= (now / 4).clamp(3 * PASS, LONGEST_PERIOD) {
                landmark = (now, self.arena.signature);
            }
        }
        Ok(None)
    }

    /// Makes one pass, and says whether there is room for another.
    fn advance(&mut self) -> Result<bool> {
        if !self.put_back_ships_in_danger()? {
            return Ok(false);
        }
        self.arena.advance(self.trace.is_some());
        self.park_ships()
    }

    fn has_grown_too_large(&self) -> Result<bool> {
        let now = self.arena.generation;
        Ok(now >= OLD
            && now.is_multiple_of(512)
            && self.arena.read(INNER)?.population()? > MOST_CELLS_WHEN_OLD)
    }

    /// Does nothing while a ship may yet run into the cells.
    fn start_trace(&mut self, period: u64) -> Result<()> {
        let now = self.arena.generation;
        let bounds = self.arena.occupied.bounds();
        let is_clear = |bounds: Rect| self.ships.iter().all(|ship| ship.is_gone || ship.misses(bounds, now));
        if period <= LONGEST_PERIOD && bounds.is_none_or(is_clear) {
            let cells = self.arena.read(bounds.unwrap_or(Rect::centred(1, 1)))?;
            self.trace = Some(Trace { cells, start: now, period });
            self.arena.start_tracing();
        }
        Ok(())
    }

    /// The ships and all the clusters, if each of those has come back in the time that it was traced.
    fn clusters(&mut self, trace: &Trace) -> Result<Option<Vec<(Sighting, u64)>>> {
        // The envelope of a long period can be anywhere, and is looked for all over.
        let mut area = trace.cells.area().grown(PASS, PASS);
        if trace.period > PASS {
            area = self.arena.envelope(OUTER)?.extent()?.bounding_box.unwrap_or(area);
            if !self.ships.iter().all(|ship| ship.misses(area, self.arena.generation)) {
                return Ok(None);
            }
        }
        let mut clusters = Vec::with_capacity(32);
        let mut is_ash = true;
        let unshifted = |(x, y): (i64, i64)| (x - self.shift.0, y - self.shift.1);
        for_each_cluster(&trace.cells, self.arena.envelope(area)?, |cells| {
            match if is_ash { self.classifier.classify(cells, trace.start, trace.period)? } else { None } {
                Some((cluster, corner)) if !cluster.orbit.moves() => {
                    clusters.push(((cluster, unshifted(corner)), trace.start))
                }
                _ => is_ash = false,
            }
            Ok(())
        })?;
        let seen = |ship: &Ship| ((Arc::clone(&ship.cluster), unshifted(ship.corner)), ship.generation);
        clusters.extend(self.ships.iter().map(seen));
        Ok(is_ash.then_some(clusters))
    }

    /// Says whether there was room for them.
    fn put_back_ships_in_danger(&mut self) -> Result<bool> {
        let now = self.arena.generation;
        let mut index = 0;
        while let Some(ship) = self.ships.get_mut(index) {
            index += 1;
            if ship.is_gone {
                continue;
            }
            let berth = ship.berth(now);
            if !self.arena.occupied.any_in(berth) {
                ship.is_gone = Arena::AREA.intersection(berth).is_none() && ship.misses(Arena::AREA, now);
                continue;
            }
            let cells = self.ships.swap_remove(index - 1).at(&self.classifier, now)?;
            if !OUTER.encloses(cells.bounds()) {
                return Ok(false);
            }
            cells.cells().iter().for_each(|cell| self.arena.flip(cell.x, cell.y, 1));
            self.trace = None;
            // It may have come near one that was looked at already.
            index = 0;
        }
        Ok(true)
    }

    /// Says whether all that is left has room for another pass.
    fn park_ships(&mut self) -> Result<bool> {
        /// A small ship changes no more blocks than this in a pass.
        const FEW_BLOCKS: u32 = 6;
        let mut is_near_the_edge = false;
        for index in 0..self.arena.changes.len() {
            let change = self.arena.changes[index];
            is_near_the_edge |= change.column.min(change.row) < 4 || change.column.max(change.row) > 52;
            if change.blocks.count_ones() <= FEW_BLOCKS {
                self.park_if_known(change.bounds());
            }
        }
        while is_near_the_edge && let Some(group) = self.group_outside() {
            if !self.park_group(&group)? && !self.recentre()? {
                return Ok(false);
            }
        }
        Ok(true)
    }

    /// Moves everything, if that brings all the cells well inside.
    fn recentre(&mut self) -> Result<bool> {
        let fits = |bounds: &Rect| bounds.width.max(bounds.height) + 2 * PASS <= INNER.width;
        let Some(bounds) = self.arena.occupied.bounds().filter(fits) else { return Ok(false) };
        // Cells keep their places within blocks, so that they occupy no more of them.
        let to_middle = |start: i64, side: u64| -(start + side as i64 / 16 * 8);
        let (dx, dy) = (to_middle(bounds.x, bounds.width), to_middle(bounds.y, bounds.height));
        let cells = self.arena.read(bounds)?.moved_to(bounds.x + dx, bounds.y + dy);
        let ships = std::mem::take(&mut self.ships);
        let shift = (self.shift.0 + dx, self.shift.1 + dy);
        self.load(&cells, self.arena.generation);
        self.shift = shift;
        let moved = |Ship { cluster, corner: (x, y), generation, .. }| {
            Ship::new((cluster, (x + dx, y + dy)), generation)
        };
        self.ships.extend(ships.into_iter().map(moved));
        Ok(true)
    }

    fn park_if_known(&mut self, area: Rect) {
        let (columns, rows) = Blocks::covering(area);
        let (near_columns, near_rows) = Blocks::covering(area.grown(16, 16));
        let strangers =
            |row: usize| self.arena.occupied.0[row] & if rows.contains(&row) { !columns } else { u64::MAX };
        if area.width.max(area.height) > 24
            || near_rows.map(strangers).fold(0, |any, row| any | row) & near_columns != 0
        {
            return;
        }
        self.segments.clear();
        self.collect(area);
        let now = self.arena.generation;
        let known = self.classifier.recall(&self.segments, now).filter(|(cluster, _)| cluster.orbit.moves());
        if let Some(ship) =
            known.map(|sighting| Ship::new(sighting, now)).filter(|ship| self.misses_the_others(ship))
        {
            self.erase(&[area]);
            self.ships.push(ship);
        }
    }

    /// An occupied block that is not wholly inside, and all that are linked to it by gaps of up to two blocks.
    fn group_outside(&self) -> Option<Vec<Rect>> {
        let mut outside = self.arena.occupied;
        outside.remove(INNER);
        let row = outside.0.iter().position(|&row| row != 0)?;
        let mut others = self.arena.occupied;
        let mut group = vec![Blocks::area_of(outside.0[row].trailing_zeros() as usize, row)];
        others.remove(group[0]);
        let mut spread = 0;
        while let Some(near) = group.get(spread).map(|block| block.grown(24, 24)) {
            let (columns, rows) = Blocks::covering(near);
            for row in rows {
                let found = (0..64).filter(|column| (others.0[row] & columns) >> column & 1 == 1);
                group.extend(found.map(|column| Blocks::area_of(column, row)));
            }
            others.remove(near);
            spread += 1;
        }
        Some(group)
    }

    /// Parks some blocks, if they hold nothing but ships.
    fn park_group(&mut self, group: &[Rect]) -> Result<bool> {
        /// More than this is a soup that is spreading.
        const MOST_BLOCKS: usize = 64;
        if group.len() > MOST_BLOCKS {
            return Ok(false);
        }
        self.segments.clear();
        group.iter().for_each(|&block| self.collect(block));
        let now = self.arena.generation;
        let shape = shape_of(&self.segments);
        let mut proof = None;
        for longest in [4, 32, LONGEST_PERIOD / 2] {
            if proof.is_none() {
                proof = Ash::prove(
                    &self.classifier.stepper,
                    &shape,
                    now,
                    longest,
                    3 * shape.len() + 16,
                    &mut |_| true,
                )?
                .orbits();
            }
        }
        let Some(orbits) = proof else { return Ok(false) };
        let mut ships = Vec::new();
        for orbit in orbits {
            match self.classifier.classify_orbit(&orbit)?.map(|sighting| Ship::new(sighting, now)) {
                Some(ship) if orbit.moves() && self.misses_the_others(&ship) => ships.push(ship),
                _ => return Ok(false),
            }
        }
        self.erase(group);
        self.ships.extend(ships);
        Ok(true)
    }

    fn misses_the_others(&self, ship: &Ship) -> bool {
        let reach = self.classifier.stepper.reach();
        self.ships.iter().all(|other| other.flight.meets(&ship.flight, reach, ship.generation).is_none())
    }

    /// Adds the cells of some whole blocks to `segments`.
    fn collect(&mut self, area: Rect) {
        for y in area.y..area.bottom() {
            let bits = self.arena.cells_at(area.x, y) & low_bits(area.width);
            if bits != 0 {
                self.segments.push(Segment { x: area.x, y, bits });
            }
        }
    }

    /// Kills `segments`, which are all the cells of some areas.
    fn erase(&mut self, areas: &[Rect]) {
        self.segments.iter().for_each(|segment| self.arena.flip(segment.x, segment.y, segment.bits));
        areas.iter().for_each(|&area| self.arena.occupied.remove(area));
        self.trace = None;
    }
}
