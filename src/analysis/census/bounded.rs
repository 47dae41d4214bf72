//! The objects on a grid, which is gone through in tiles so that no more than a few are in memory.
//!
//! A tile is read with a margin, across the joins, and run by itself for a period to find its clusters. Those at
//! its edge are seen from the other side too, and are counted by the tile that has their first cell.

use super::unbounded::{UNEXPLAINED, Visit};
use crate::analysis::objects::{
    Ash, Classifier, Object, Segment, Shape, Sighting, for_each_cluster, objects_of, shape_of,
};
use crate::cells::CellSource;
use crate::cells::grid::Grid;
use crate::cells::orient::read_across;
use crate::engine::{self, Edit, EngineKind, EngineOptions, Watch};
use crate::error::{Error, Result};
use crate::space::{Rect, Size, Surface};
use crate::world::World;

const TILE_SIDE: u64 = 2048;
/// An object across the edge of a tile can be this large.
const LARGEST_OBJECT: u64 = 192;
/// A tile is watched for the first of these, or the world's period if that is shorter, and for the next if it
/// still has cells that are not explained.
const PERIODS: [u64; 3] = [6, 32, 1024];

type Found = Vec<Object>;

/// `period` is the world's, if it has settled. The objects come tile by tile.
pub(super) fn census(
    classifier: &mut Classifier,
    world: &World,
    period: Option<u64>,
    watch: Watch,
    visit: Visit,
) -> Result<()> {
    let surface = world.surface();
    let area = if world.size().is_some() { Some(surface.area) } else { world.bounding_box()? };
    let range = u64::from(world.rule().range());
    let longest = period.unwrap_or(PERIODS[1]).min(PERIODS[2] / range);
    for band in area.into_iter().flat_map(|area| area.slices(TILE_SIDE)) {
        for own in band.transposed().slices(TILE_SIDE).map(Rect::transposed) {
            if !watch(world.generation()) {
                return Err(Error::cancelled());
            }
            let mut found = Found::new();
            for watched in PERIODS.map(|period| period.min(longest)) {
                found = Tile { world, own, watched, longest }.objects(classifier, watch)?;
                if watched == longest || found.iter().all(|object| &*object.apgcode != UNEXPLAINED) {
                    break;
                }
            }
            for Object { apgcode, corner } in found {
                visit(&apgcode, surface.fold(corner.0, corner.1).unwrap_or(corner))?;
            }
        }
    }
    Ok(())
}

struct Tile<'a> {
    world: &'a World,
    own: Rect,
    watched: u64,
    /// The most that it would be watched for.
    longest: u64,
}

impl Tile<'_> {
    fn objects(&self, classifier: &mut Classifier, watch: Watch) -> Result<Found> {
        let surface = self.world.surface();
        let generation = self.world.generation();
        let range = u64::from(self.world.rule().range());
        // What lies beyond the margin is missing, and the effect of that spreads inwards.
        let sure = self.own.grown(LARGEST_OBJECT, LARGEST_OBJECT);
        let window = sure.grown(self.watched * range, self.watched * range);
        let cells = read_across(
            self.world.cells(),
            surface,
            window.intersection(surface.reach()).unwrap_or(self.own),
        )?;
        let mut found = Found::new();
        if cells.population()? == 0 {
            return Ok(found);
        }
        let envelope = self.envelope(&cells, watch)?;
        if !self.world.rule().is_plain() {
            let shape = Shape::of(&cells)?;
            let envelope = Shape::of(&envelope)?;
            let mut links = envelope.links(2 * range);
            let label = |index: usize| {
                let cell = shape.cells()[index];
                links.root(envelope.stretch(cell.x, cell.x, cell.y).start)
            };
            for cluster in shape.split_by(label) {
                self.add_if_owned(classifier, &cluster, sure, &mut found, watch)?;
            }
            return Ok(found);
        }
        for_each_cluster(&cells, envelope, |segments| {
            let is_inside = |segment: &Segment| {
                self.own.encloses(Rect::new(segment.x, segment.y, u64::from(segment.bits.ilog2()) + 1, 1))
            };
            if segments.iter().all(is_inside)
                && let Some(sighting) = classifier.classify(segments, generation, self.watched)?
            {
                add(&sighting, &mut found);
                return Ok(());
            }
            if segments
                .iter()
                .any(|segment| self.own.intersection(Rect::new(segment.x, segment.y, 32, 1)).is_some())
            {
                self.add_if_owned(classifier, &shape_of(segments), sure, &mut found, watch)?;
            }
            Ok(())
        })?;
        Ok(found)
    }

    /// Wherever a cell is alive in the time that it is watched.
    fn envelope(&self, cells: &Grid, watch: Watch) -> Result<Grid> {
        let area = cells.area();
        let least = 2 * u64::from(self.world.rule().range());
        let plane = Surface::plane(Size::new(area.width.max(least), area.height.max(least))?);
        let options = EngineOptions {
            kind: EngineKind::Cpu,
            threads: self.world.options().threads,
            ..EngineOptions::default()
        };
        let mut engine =
            engine::start_dense(&options, plane, self.world.rule(), self.world.generation() % 2)?;
        let placed = cells.clone().moved_to(plane.area.x, plane.area.y);
        engine.edit(Edit::Write(&placed))?;
        let mut envelope = cells.occupied()?;
        for _ in 1..self.watched {
            if !watch(self.world.generation()) {
                return Err(Error::cancelled());
            }
            engine.advance(1, &mut |_| true)?;
            let later = engine.cells().read(placed.area())?;
            envelope.words_mut().iter_mut().zip(later.words()).for_each(|(word, alive)| *word |= alive);
        }
        Ok(envelope)
    }

    /// A cluster is whole if it lies within `sure`.
    fn add_if_owned(
        &self,
        classifier: &mut Classifier,
        cluster: &Shape,
        sure: Rect,
        found: &mut Found,
        watch: Watch,
    ) -> Result<()> {
        let surface = self.world.surface();
        let generation = self.world.generation();
        let on_the_grid = cluster.cells().iter().filter_map(|cell| surface.fold(cell.x, cell.y));
        let first = on_the_grid.min_by_key(|&(x, y)| (y, x));
        let Some((x, y)) = first.filter(|&(x, y)| self.own.contains(x, y) && cluster.state(x, y) != 0) else {
            return Ok(());
        };
        if !sure.encloses(cluster.bounds()) {
            found.push(Object { apgcode: UNEXPLAINED.into(), corner: (x, y) });
            return Ok(());
        }
        if let Some(sighting) = classifier.classify_shape(cluster, generation, self.watched)? {
            add(&sighting, found);
            return Ok(());
        }
        // The track of a ship may have linked it to things that it only passes.
        let parts = Ash::survey(&classifier.stepper, cluster, generation, 0, self.watched, watch)?;
        if self.watched == self.longest.min(PERIODS[1])
            && parts.rest.is_empty()
            && parts.periodic.iter().any(|part| part.moves())
        {
            for part in &parts.periodic {
                classifier.classify_orbit(part)?.iter().for_each(|sighting| add(sighting, found));
            }
        } else {
            found.push(Object { apgcode: UNEXPLAINED.into(), corner: (x, y) });
        }
        Ok(())
    }
}

fn add(sighting: &Sighting, found: &mut Found) {
    found.extend(objects_of(sighting));
}
