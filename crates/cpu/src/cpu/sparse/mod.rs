//! The CPU engine for a quiet grid. It holds only the 64x64 patches with live cells, computes only those
//! that are changing, and keeps count as it goes. It uses one core.

mod glue;
mod patches;
mod square;

use crate::cells::grid::{Grid, Run, bits_at, copy_bits, low_bits, runs_in};
use crate::cells::hash::Digest;
use crate::cells::{CellSource, Drawable, Extent, densities_by_bands_or_runs};
use crate::engine::{Edit, Engine, EngineKind, Memory, Runner, Watch, sample_by_counting};
use crate::error::Result;
use crate::logic::{Compiled, Layout, with_logic};
use crate::memory::{self, MemoryLimit};
use crate::rule::Rule;
use crate::simd::{InstructionSet, Lanes, with_simd};
use crate::space::{Rect, Surface};
use patches::{Id, Patch, Patches, Place};
use square::{SIDE, Square};
use std::collections::btree_map::{BTreeMap, Entry};
use std::fmt;

/// The patches to compute between two calls of a watch: about a millisecond's worth.
const BETWEEN_REPORTS: usize = 1 << 14;

pub struct SparseEngine {
    patches: Patches,
    /// For the steps from even and from odd generations.
    phases: [Compiled; 2],
    instructions: InstructionSet,
    generation: u64,
}

impl SparseEngine {
    pub const PATCH_SIDE: u64 = SIDE as u64;
    pub const PATCH_BYTES: u64 = size_of::<Patch>() as u64;

    pub fn new(
        surface: Surface,
        rule: &Rule,
        generation: u64,
        instructions: InstructionSet,
        limit: MemoryLimit,
    ) -> Result<Self> {
        let patches = Patches::new(surface, limit)?;
        Ok(Self {
            patches,
            phases: Compiled::phases(rule, Layout::Square, instructions),
            instructions,
            generation,
        })
    }

    /// As `Engine::fork`.
    pub fn copy(&self) -> Result<Self> {
        Ok(Self { patches: self.patches.copy()?, phases: self.phases.clone(), ..*self })
    }

    /// Whether any number of generations takes no time.
    pub fn is_settled(&self) -> bool {
        self.patches.is_settled()
    }

    /// The patches that the next step will compute.
    pub fn busy_areas(&self) -> impl ExactSizeIterator<Item = Rect> {
        self.patches.due(1 - self.parity()).iter().map(|&id| self.area_of(id))
    }

    fn parity(&self) -> usize {
        (self.generation % 2) as usize
    }

    fn square(&self, id: Id) -> &Square {
        &self.patches.get(id).squares[self.parity()]
    }

    fn area_of(&self, id: Id) -> Rect {
        self.patches.area_of(self.patches.get(id).place)
    }

    fn occupied(&self) -> impl Iterator<Item = Id> {
        self.patches.ids().filter(|&id| self.patches.get(id).populations[self.parity()] > 0)
    }

    /// Steps towards generation `end` until it is time to report.
    #[inline(always)]
    fn step_for_a_while<V: Lanes, const PARTS: usize>(&mut self, simd: V::Token, end: u64) -> Result<()> {
        let mut computed = 0;
        while self.generation < end && computed < BETWEEN_REPORTS {
            if self.is_settled() {
                self.generation = end;
                break;
            }
            let next = 1 - self.parity();
            self.patches.prepare(next)?;
            computed += with_logic!(&self.phases[1 - next], logic => self.patches.step::<V, PARTS>(simd, logic, next));
            self.generation += 1;
        }
        Ok(())
    }

    fn put(&mut self, id: Id, cells: &Square) {
        let parity = self.parity();
        with_simd!(self.instructions, simd => self.patches.edit(id, parity, cells));
    }

    fn load_bands(&mut self, cells: &dyn CellSource, live: Rect) -> Result<()> {
        // Bands of one row of patches stay in the cache, and each patch is written once.
        let top = self.patches.area_of(self.patches.place_of(live.x, live.y)).y;
        let mut bands = Rect::between(live.x, top, live.right(), live.bottom()).slices(SIDE as u64);
        bands.try_for_each(|band| self.write(&cells.read(band)?))
    }

    /// Loads a row of patches at a time, and never looks at the space between the runs.
    fn load_runs(&mut self, cells: &dyn CellSource) -> Result<()> {
        let mut unfinished = BTreeMap::<Place, (Id, Square)>::new();
        cells.for_each_run(&mut |run| {
            let row = self.patches.place_of(run.x, run.y).row;
            if unfinished.first_key_value().is_some_and(|(place, _)| place.row < row) {
                std::mem::take(&mut unfinished).values().for_each(|(id, square)| self.put(*id, square));
            }
            let run = Rect::new(run.x, run.y, run.length, 1);
            for place in self.patches.places_in(run) {
                let area = self.patches.area_of(place);
                if let Some(part) = area.intersection(run) {
                    let (_, square) = match unfinished.entry(place) {
                        Entry::Occupied(known) => known.into_mut(),
                        Entry::Vacant(new) => new.insert((self.patches.find_or_add(place)?, Square::EMPTY)),
                    };
                    *square.row_mut((part.y - area.y) as usize) |= low_bits(part.width) << (part.x - area.x);
                }
            }
            Ok(())
        })?;
        unfinished.values().for_each(|(id, square)| self.put(*id, square));
        Ok(())
    }

    /// Hashes the world's words that start in a patch, and those that only end in it and so would be missed.
    #[inline(always)]
    fn digest_of(&self, id: Id) -> Digest {
        let area = self.area_of(id);
        let place = self.patches.get(id).place;
        let is_occupied = |id: &Id| self.patches.get(*id).populations[self.parity()] > 0;
        let in_column = |column| self.patches.find(Place { column, ..place }).filter(is_occupied);
        let own = self.square(id);
        let east = in_column(place.column + 1).map_or(&Square::EMPTY, |id| self.square(id));
        let overhang = (area.x.wrapping_neg() & 63) as u32;
        let digest = digest_of_words(area.moved(overhang.into(), 0), [own, east], overhang);
        if overhang == 0 || place.column.checked_sub(1).and_then(in_column).is_some() {
            return digest;
        }
        digest.merge(digest_of_words(
            area.moved(i64::from(overhang) - 64, 0),
            [&Square::EMPTY, own],
            overhang,
        ))
    }

    fn write(&mut self, cells: &Grid) -> Result<()> {
        let Some(area) = cells.area().intersection(self.patches.surface.area) else { return Ok(()) };
        // The patches come first, so that no cell has changed if there is no room for them.
        let mut edits = Vec::new();
        for place in self.patches.places_in(area) {
            let old = self.patches.find(place).map_or(&Square::EMPTY, |id| self.square(id));
            let new = overwritten(old, self.patches.area_of(place), cells);
            if new != *old {
                memory::push(&mut edits, (self.patches.find_or_add(place)?, new))?;
            }
        }
        edits.iter().for_each(|(id, square)| self.put(*id, square));
        Ok(())
    }

    fn load(&mut self, cells: &dyn CellSource) -> Result<()> {
        let extent = cells.extent()?;
        let Some(live) = extent.bounding_box else { return Ok(()) };
        let loaded = if extent.is_thin() { self.load_runs(cells) } else { self.load_bands(cells, live) };
        if loaded.is_err() {
            self.patches = Patches::new(self.patches.surface, self.patches.limit)?;
        }
        loaded
    }
}

/// A square that lies in `area`, with the part that `cells` covers replaced.
fn overwritten(square: &Square, area: Rect, cells: &Grid) -> Square {
    let mut square = *square;
    if let Some(shared) = area.intersection(cells.area()) {
        let covered = low_bits(shared.width) << (shared.x - area.x);
        for y in shared.y..shared.bottom() {
            let row = square.row_mut((y - area.y) as usize);
            *row = *row & !covered | bits_at(cells.row(y), area.x - cells.area().x) & covered;
        }
    }
    square
}

/// Hashes the 64 columns that start `skipped` into two squares, and whose corner is that of `area`.
#[inline(always)]
fn digest_of_words(area: Rect, [left, right]: [&Square; 2], skipped: u32) -> Digest {
    let mut first = [0; SIDE];
    let mut second = [0; SIDE];
    for row in 0..SIDE {
        let cells = left.row(row) >> skipped | right.row(row) << 1 << (63 - skipped);
        first[row] = cells as u32;
        second[row] = (cells >> 32) as u32;
    }
    let word = area.x >> 5;
    Digest::of_column(word, area.y, &first).merge(Digest::of_column(word + 1, area.y, &second))
}

impl CellSource for SparseEngine {
    fn extent(&self) -> Result<Extent> {
        let mut bounding_box: Option<Rect> = None;
        for id in self.occupied() {
            let area = self.area_of(id);
            if bounding_box.is_some_and(|known| known.encloses(area)) {
                continue;
            }
            let square = self.square(id);
            let columns = square.differing_columns(&Square::EMPTY);
            let rows = (0..SIDE).fold(0, |rows, row| rows | u64::from(square.row(row) != 0) << row);
            let start = |bits: u64| i64::from(bits.trailing_zeros());
            let end = |bits: u64| 64 - i64::from(bits.leading_zeros());
            let live = Rect::between(start(columns), start(rows), end(columns), end(rows));
            let live = live.moved(area.x, area.y);
            bounding_box = Some(bounding_box.map_or(live, |known| known.union(live)));
        }
        Ok(Extent { population: self.population()?, bounding_box })
    }

    fn read(&self, area: Rect) -> Result<Grid> {
        let mut grid = Grid::new(area)?;
        let Some(wanted) = area.intersection(self.patches.surface.area) else { return Ok(grid) };
        let paint = |id: Id| {
            let own = self.area_of(id);
            let Some(shared) = own.intersection(wanted) else { return };
            for y in shared.y..shared.bottom() {
                let row = self.square(id).row((y - own.y) as usize);
                if row != 0 {
                    let from = shared.x.abs_diff(own.x);
                    copy_bits(&[row], from, grid.row_mut(y), shared.x.abs_diff(area.x), shared.width);
                }
            }
        };
        let places = wanted.width.div_ceil(SIDE as u64) * wanted.height.div_ceil(SIDE as u64);
        if places < self.patches.ids().len() as u64 {
            self.patches.places_in(wanted).filter_map(|place| self.patches.find(place)).for_each(paint);
        } else {
            self.occupied().for_each(paint);
        }
        Ok(grid)
    }

    fn for_each_run(&self, visit: &mut dyn FnMut(Run) -> Result<()>) -> Result<()> {
        let mut patches: Vec<_> = self.occupied().map(|id| (self.area_of(id), self.square(id))).collect();
        patches.sort_unstable_by_key(|(area, _)| (area.y, area.x));
        for level in patches.chunk_by(|(left, _), (right, _)| left.y == right.y) {
            for row in 0..SIDE {
                for (area, square) in level {
                    runs_in(&[square.row(row)], area.x, area.y + row as i64).try_for_each(&mut *visit)?;
                }
            }
        }
        Ok(())
    }

    fn population(&self) -> Result<u128> {
        Ok(self.patches.populations[self.parity()].into())
    }

    fn digest(&self) -> Result<Digest> {
        let each = self.occupied().map(|id| with_simd!(self.instructions, simd => self.digest_of(id)));
        Ok(each.fold(Digest::default(), Digest::merge))
    }
}

impl Drawable for SparseEngine {
    fn source(&self) -> &dyn CellSource {
        self
    }

    fn block_origin(&self) -> (i64, i64) {
        (self.patches.surface.area.x, self.patches.surface.area.y)
    }

    fn densities(&self, level: u32, blocks: Rect) -> Result<Vec<f32>> {
        let extent = self.extent()?.bounding_box;
        with_simd!(self.instructions, simd => densities_by_bands_or_runs(self, extent, level, blocks))
    }
}

/// The settings of the inner loop.
impl fmt::Display for SparseEngine {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}, sparse{}", self.instructions.name(), self.phases[0].remark())
    }
}

impl Engine for SparseEngine {
    fn generation(&self) -> u64 {
        self.generation
    }

    fn advance(&mut self, count: u64, watch: Watch) -> Result<()> {
        let end = self.generation + count;
        while self.generation < end {
            with_simd!(self.instructions, simd, V => self.step_for_a_while::<V, { 64 / size_of::<V>() }>(simd, end))?;
            if !watch(self.generation) {
                break;
            }
        }
        Ok(())
    }

    fn fork(&self) -> Result<Box<dyn Engine>> {
        Ok(Box::new(self.copy()?))
    }

    fn memory(&self) -> Memory {
        Memory::fixed(self.patches.bytes())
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
        Runner {
            kernel: Some(self),
            is_sparse: true,
            computes_little: true,
            pass: super::PASS,
            ..Runner::plain(EngineKind::Cpu)
        }
    }
}
