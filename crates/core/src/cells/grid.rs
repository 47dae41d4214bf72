//! A rectangle of packed cells that knows where it lies. It is what engines, files and the window
//! hand to each other.

use crate::error::{Error, Result};
use crate::memory;
use crate::space::Rect;

/// A rectangle of cells, each in a state from 0 to 255. A cell counts as alive unless it is in state 0.
#[derive(Clone, Debug, Eq)]
#[cfg_attr(target_family = "wasm", derive(serde::Deserialize, serde::Serialize))]
pub struct Grid {
    area: Rect,
    stride: usize,
    /// The first plane: a bit for each cell that is not in state 0. Each row is `stride` whole words. Column
    /// `c`, counted from the left edge, is bit `c % 64` of word `c / 64`. The bits past the right edge are zero.
    words: Vec<u64>,
    /// The binary digits of a live cell's state less one, lowest first. Two states need none, and so whatever
    /// only counts, finds or draws live cells can ignore them.
    further_planes: Vec<Vec<u64>>,
}

/// Room for more states makes no difference.
impl PartialEq for Grid {
    fn eq(&self, other: &Self) -> bool {
        let shared = self.planes().len().min(other.planes().len());
        let mut spare = self.planes().skip(shared).chain(other.planes().skip(shared));
        self.area == other.area
            && self.planes().zip(other.planes()).all(|(ours, theirs)| ours == theirs)
            && spare.all(|plane| plane.iter().all(|&word| word == 0))
    }
}

impl Grid {
    /// All dead. Fails only for lack of memory.
    pub fn new(area: Rect) -> Result<Self> {
        Self::with_planes(area, 1)
    }

    /// All dead, with room for 2 to 256 states.
    #[doc(hidden)]
    pub fn with_states(area: Rect, states: u16) -> Result<Self> {
        Self::with_planes(area, planes_for(states))
    }

    pub(super) fn with_planes(area: Rect, planes: usize) -> Result<Self> {
        let stride = area.width.div_ceil(64);
        let plane = || memory::zeroed(u128::from(stride) * u128::from(area.height));
        let further_planes = (1..planes).map(|_| plane()).collect::<Result<_>>()?;
        Ok(Self { area, stride: stride as usize, words: plane()?, further_planes })
    }

    /// Where the cells lie.
    pub fn area(&self) -> Rect {
        self.area
    }

    /// Whether the cell at `(x, y)` is alive. Cells outside the area are not.
    pub fn get(&self, x: i64, y: i64) -> bool {
        self.area.contains(x, y) && bits_at(self.row(y), x - self.area.x) & 1 == 1
    }

    /// Brings the cell at `(x, y)` to life or kills it. Fails if it is outside the area.
    pub fn set(&mut self, x: i64, y: i64, alive: bool) -> Result<()> {
        self.set_state(x, y, alive.into())
    }

    /// The state of the cell at `(x, y)`. Cells outside the area are in state 0.
    pub fn state(&self, x: i64, y: i64) -> u8 {
        if !self.area.contains(x, y) {
            return 0;
        }
        let (index, bit) = self.place_of(x, y);
        let digit = |plane: &Vec<u64>| (plane[index] >> bit & 1) as u8;
        digit(&self.words) + self.further_planes.iter().rev().fold(0, |rest, plane| 2 * rest + digit(plane))
    }

    /// Puts the cell at `(x, y)` in a state. Fails if it is outside the area.
    pub fn set_state(&mut self, x: i64, y: i64, state: u8) -> Result<()> {
        if !self.area.contains(x, y) {
            return Err(Error::input(format_args!("the cell ({x}, {y}) is outside {}", self.area)));
        }
        self.make_room_for(u16::from(state) + 1)?;
        self.put_state(x, y, state);
        Ok(())
    }

    /// Adds the planes that this many states need.
    #[doc(hidden)]
    pub fn make_room_for(&mut self, states: u16) -> Result<()> {
        while self.planes().len() < planes_for(states) {
            self.further_planes.push(memory::zeroed(self.words.len() as u128)?);
        }
        Ok(())
    }

    /// A number of states that is enough for every cell.
    #[doc(hidden)]
    pub fn room(&self) -> u16 {
        (1 + (1 << self.further_planes.len())).min(256)
    }

    /// The live cells as `(x, y)`, row by row.
    pub fn live_cells(&self) -> impl Iterator<Item = (i64, i64)> {
        self.runs().flat_map(|run| (run.x..run.x + run.length as i64).map(move |x| (x, run.y)))
    }

    /// The smallest grid that holds these live cells.
    #[doc(hidden)]
    pub fn from_cells(cells: &[(i64, i64)]) -> Result<Self> {
        let area = cells.iter().map(|&(x, y)| Rect::new(x, y, 1, 1)).reduce(Rect::union);
        let mut grid = Self::new(area.unwrap_or(Rect::new(0, 0, 0, 0)))?;
        cells.iter().for_each(|&(x, y)| grid.put(x, y, true));
        Ok(grid)
    }

    /// The same cells with their top-left corner at `(x, y)`.
    #[doc(hidden)]
    pub fn moved_to(mut self, x: i64, y: i64) -> Self {
        (self.area.x, self.area.y) = (x, y);
        self
    }

    /// Words in a row.
    #[doc(hidden)]
    pub fn stride(&self) -> usize {
        self.stride
    }

    #[doc(hidden)]
    pub fn words(&self) -> &[u64] {
        &self.words
    }

    /// The caller keeps the bits past the right edge zero, or calls `clear_padding`.
    #[doc(hidden)]
    pub fn words_mut(&mut self) -> &mut [u64] {
        &mut self.words
    }

    pub(super) fn planes(&self) -> impl ExactSizeIterator<Item = &[u64]> {
        (0..1 + self.further_planes.len()).map(|index| match index {
            0 => &self.words[..],
            _ => &self.further_planes[index - 1],
        })
    }

    pub(super) fn planes_mut(&mut self) -> impl Iterator<Item = &mut [u64]> {
        std::iter::once(&mut self.words).chain(&mut self.further_planes).map(Vec::as_mut_slice)
    }

    #[doc(hidden)]
    pub fn row(&self, y: i64) -> &[u64] {
        &self.words[(y - self.area.y) as usize * self.stride..][..self.stride]
    }

    #[doc(hidden)]
    pub fn row_mut(&mut self, y: i64) -> &mut [u64] {
        &mut self.words[(y - self.area.y) as usize * self.stride..][..self.stride]
    }

    /// Each row with its `y`.
    #[doc(hidden)]
    pub fn rows(&self) -> impl Iterator<Item = (i64, &[u64])> {
        (self.area.y..self.area.bottom()).zip(self.words.chunks_exact(self.stride.max(1)))
    }

    #[doc(hidden)]
    pub fn clear_padding(&mut self) {
        let kept = low_bits((self.area.width + 63) % 64 + 1);
        self.words.chunks_exact_mut(self.stride.max(1)).for_each(|row| row[row.len() - 1] &= kept);
    }

    /// Puts a cell inside the area in state 0 or 1.
    #[doc(hidden)]
    pub fn put(&mut self, x: i64, y: i64, alive: bool) {
        self.put_state(x, y, alive.into());
    }

    /// Puts a cell inside the area in a state that there is room for.
    #[doc(hidden)]
    pub fn put_state(&mut self, x: i64, y: i64, state: u8) {
        let (index, bit) = self.place_of(x, y);
        let mut digits = u64::from(state.saturating_sub(1)) << 1 | u64::from(state != 0);
        for plane in self.planes_mut() {
            plane[index] = plane[index] & !(1 << bit) | (digits & 1) << bit;
            digits >>= 1;
        }
        debug_assert_eq!(digits, 0);
    }

    /// The word of a plane that holds a cell, and the bit.
    fn place_of(&self, x: i64, y: i64) -> (usize, usize) {
        debug_assert!(self.area.contains(x, y));
        let column = (x - self.area.x) as usize;
        ((y - self.area.y) as usize * self.stride + column / 64, column % 64)
    }

    /// Brings to life the part of a run that lies inside the area.
    #[doc(hidden)]
    pub fn add_run(&mut self, run: Run) {
        if let Some(part) = self.area.intersection(Rect::new(run.x, run.y, run.length, 1)) {
            let start = part.x.abs_diff(self.area.x);
            write_bits(self.row_mut(run.y), start, part.width, |_| u64::MAX);
        }
    }

    /// Replaces the cells that `source` overlaps with its own, dead ones too.
    #[doc(hidden)]
    pub fn paste(&mut self, source: &Self) {
        let Some(shared) = self.area.intersection(source.area) else { return };
        let planes = self.further_planes.len().max(source.further_planes.len());
        self.further_planes.resize_with(planes, || vec![0; self.words.len()]);
        let from = shared.x.abs_diff(source.area.x);
        let to = shared.x.abs_diff(self.area.x);
        let top = self.area.y;
        let stride = self.stride;
        let mut source_planes = source.planes();
        for plane in self.planes_mut() {
            let source_plane = source_planes.next();
            for y in shared.y..shared.bottom() {
                let row = &mut plane[(y - top) as usize * stride..][..stride];
                let start = (y - source.area.y) as usize * source.stride;
                match source_plane {
                    Some(words) => copy_bits(&words[start..][..source.stride], from, row, to, shared.width),
                    None => write_bits(row, to, shared.width, |_| 0),
                }
            }
        }
    }

    /// The runs of live cells, row by row.
    #[doc(hidden)]
    pub fn runs(&self) -> impl Iterator<Item = Run> {
        self.rows().flat_map(|(y, row)| runs_in(row, self.area.x, y))
    }
}

fn planes_for(states: u16) -> usize {
    1 + (states - 1).next_power_of_two().ilog2() as usize
}

/// Live cells side by side, from `(x, y)` rightwards.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Run {
    pub x: i64,
    pub y: i64,
    pub length: u64,
}

/// The runs in a row of packed cells that starts at `(x, y)`.
pub fn runs_in(row: &[u64], x: i64, y: i64) -> impl Iterator<Item = Run> {
    let mut column = 0;
    std::iter::from_fn(move || {
        let start = find_bit(row, column, true)?;
        column = find_bit(row, start, false).unwrap_or(row.len() * 64);
        Some(Run { x: x + start as i64, y, length: (column - start) as u64 })
    })
}

/// A word with its lowest `count` bits set, for `count` up to 64.
pub fn low_bits(count: u64) -> u64 {
    !u64::MAX.unbounded_shl(count as u32)
}

/// The 64 bits of `row` from bit `start` on. Those before or after the row are zero.
#[inline]
pub fn bits_at(row: &[u64], start: i64) -> u64 {
    let word = |index: i64| usize::try_from(index).ok().and_then(|index| row.get(index)).map_or(0, |w| *w);
    let pair = u128::from(word(start >> 6)) | u128::from(word((start >> 6) + 1)) << 64;
    (pair >> (start & 63)) as u64
}

/// Copies `count` bits from bit `from` of `source` to bit `to` of `target`.
#[inline]
pub fn copy_bits(source: &[u64], from: u64, target: &mut [u64], to: u64, count: u64) {
    let word_at = |start: u64| bits_at(source, start as i64 - to as i64 + from as i64);
    let head = count.min(to.wrapping_neg() % 64);
    // Words in the middle need no mask and have a source word after them, so their loop vectorises.
    let middle = ((count - head).saturating_sub(1) / 64) as usize;
    if middle > 0 {
        let sources = &source[((from + head) / 64) as usize..][..=middle];
        let shift = (from + head) % 64;
        let words = &mut target[((to + head) / 64) as usize..][..middle];
        for ((word, low), high) in words.iter_mut().zip(sources).zip(&sources[1..]) {
            *word = low >> shift | high << 1 << (63 - shift);
        }
    }
    let done = head + 64 * middle as u64;
    write_bits(target, to, head, word_at);
    write_bits(target, to + done, count - done, word_at);
}

/// Replaces `count` bits from bit `start` on; `word_at` gives the word that begins at a given bit.
#[inline]
fn write_bits(row: &mut [u64], start: u64, count: u64, word_at: impl Fn(u64) -> u64) {
    let end = start + count;
    for index in start / 64..end.div_ceil(64) {
        let first = index * 64;
        let mask = low_bits((end - first).min(64)) & !low_bits(start.saturating_sub(first));
        let word = &mut row[index as usize];
        *word = *word & !mask | word_at(first) & mask;
    }
}

/// The first bit at or after `start` that has the value `wanted`.
fn find_bit(row: &[u64], start: usize, wanted: bool) -> Option<usize> {
    let flip = if wanted { 0 } else { u64::MAX };
    let mut index = start / 64;
    let mut word = (row.get(index)? ^ flip) & u64::MAX << (start % 64);
    while word == 0 {
        index += 1;
        word = row.get(index)? ^ flip;
    }
    Some(index * 64 + word.trailing_zeros() as usize)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn runs_cross_words_and_stop_at_the_edge() {
        let mut grid = Grid::new(Rect::new(-10, 5, 128, 2)).unwrap();
        grid.add_run(Run { x: 40, y: 6, length: 1000 });
        grid.put(-10, 5, true);
        let runs: Vec<_> = grid.runs().collect();
        assert_eq!(runs, [Run { x: -10, y: 5, length: 1 }, Run { x: 40, y: 6, length: 78 }]);
    }

    #[test]
    fn states_take_few_planes_and_are_pasted_whole() {
        let area = Rect::new(60, 0, 9, 1);
        let planes = |states| Grid::with_states(area, states).unwrap().planes().len();
        assert_eq!([2, 3, 4, 5, 6, 256].map(planes), [1, 2, 3, 3, 4, 9]);

        let mut states = Grid::with_states(area, 256).unwrap();
        (60..).zip([255, 1, 2, 0, 129]).for_each(|(x, state)| states.put_state(x, 0, state));
        let mut grid = Grid::with_states(Rect::new(0, 0, 99, 1), 256).unwrap();
        grid.paste(&states);
        grid.paste(&Grid::from_cells(&[(62, 0)]).unwrap());
        assert!((60..65).map(|x| grid.state(x, 0)).eq([255, 1, 1, 0, 129]));
        assert!(grid.live_cells().map(|(x, _)| x).eq([60, 61, 62, 64]));
    }

    #[test]
    fn pasting_replaces_only_the_overlap() {
        let mut grid = Grid::new(Rect::new(0, 0, 200, 1)).unwrap();
        grid.add_run(Run { x: 0, y: 0, length: 200 });
        let mut patch = Grid::new(Rect::new(-7, -1, 137, 3)).unwrap();
        patch.put(63, 0, true);
        grid.paste(&patch);
        assert!(grid.live_cells().map(|(x, _)| x).eq([63].into_iter().chain(130..200)));
    }
}
