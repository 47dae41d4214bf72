//! Where a file's cells are kept: packed where they are dense, and by their runs where they are not.
//!
//! Each row is a list of stretches. A stretch goes on, at one bit a cell, until a gap is so long that
//! starting a new one takes less memory, and a very long run is a stretch with no bits at all.

use crate::cells::grid::{Grid, Run, copy_bits, low_bits};
use crate::cells::layers::Layers;
use crate::cells::quadtree::{past_the_limit, runs_in_word};
use crate::cells::{CellSource, Extent};
use crate::error::{Error, Result};
use crate::memory::push;
use crate::space::{MAX_COORDINATE, Rect};

/// The bits that a new stretch costs, with the unused part of its last word.
const STRETCH_BITS: u64 = 8 * size_of::<Stretch>() as u64 + 64;

const MAX_STRETCHES: usize = 1 << 26;

/// Part of a row that starts and ends with a live cell.
#[derive(Clone, Copy)]
struct Stretch {
    x: i64,
    y: i64,
    length: u64,
    /// Where its bits start in `Rows::words`, or `SOLID`.
    first_word: usize,
}

/// Marks a stretch in which every cell is alive.
const SOLID: usize = usize::MAX;

/// Cells that arrive from the top row down and from left to right.
#[derive(Clone, Default)]
pub(super) struct Rows {
    stretches: Vec<Stretch>,
    words: Vec<u64>,
    extent: Extent,
}

impl Rows {
    /// Adds 64 cells from `(x, y)` rightwards, lowest bit first. They may overlap the last ones added.
    #[inline]
    pub fn add_word(&mut self, x: i64, y: i64, cells: u64) -> Result<()> {
        if cells == 0 {
            return Ok(());
        }
        let x = x.saturating_add(cells.trailing_zeros().into());
        let cells = cells >> cells.trailing_zeros();
        let length = u64::from(64 - cells.leading_zeros());
        check(Run { x, y, length })?;
        let goes_on = |last: &Stretch| {
            last.y == y && last.first_word != SOLID && x.abs_diff(last.x) <= last.length + STRETCH_BITS
        };
        if !self.stretches.last().is_some_and(goes_on) {
            push_limited(&mut self.stretches, Stretch { x, y, length, first_word: self.words.len() })?;
        }
        let last = self.stretches.len() - 1;
        let stretch = &mut self.stretches[last];
        let offset = x.abs_diff(stretch.x);
        stretch.length = stretch.length.max(offset + length);
        while self.words.len() < stretch.first_word + stretch.length.div_ceil(64) as usize {
            push(&mut self.words, 0)?;
        }
        let cells = u128::from(cells) << (offset % 64);
        let words = self.words[stretch.first_word + (offset / 64) as usize..].iter_mut();
        words.zip([cells as u64, (cells >> 64) as u64]).for_each(|(word, cells)| *word |= cells);
        Ok(())
    }

    pub fn add_run(&mut self, run @ Run { x, y, length }: Run) -> Result<()> {
        check(run)?;
        if length > 2 * STRETCH_BITS {
            return push_limited(&mut self.stretches, Stretch { x, y, length, first_word: SOLID });
        }
        let add = |done: u64| self.add_word(x + done as i64, y, low_bits((length - done).min(64)));
        (0..length).step_by(64).try_for_each(add)
    }

    /// Counts the cells, now that they are all here.
    pub fn finished(mut self) -> Self {
        let solid = self.stretches.iter().filter(|stretch| stretch.first_word == SOLID);
        let packed: u64 = self.words.iter().map(|word| u64::from(word.count_ones())).sum();
        self.extent = Extent {
            population: solid.map(|stretch| u128::from(stretch.length)).sum::<u128>() + u128::from(packed),
            bounding_box: self.stretches.iter().map(|stretch| stretch.area()).reduce(Rect::union),
        };
        self.stretches.shrink_to_fit();
        self.words.shrink_to_fit();
        self
    }

    /// The same cells, further right and down.
    pub fn moved(mut self, dx: i64, dy: i64) -> Result<Self> {
        for stretch in &mut self.stretches {
            stretch.x = stretch.x.saturating_add(dx);
            stretch.y = stretch.y.saturating_add(dy);
            check(stretch.as_run())?;
        }
        Ok(self.finished())
    }

    fn words_of(&self, stretch: &Stretch) -> Option<&[u64]> {
        (stretch.first_word != SOLID)
            .then(|| &self.words[stretch.first_word..][..stretch.length.div_ceil(64) as usize])
    }
}

impl Layers<Rows> {
    /// As `Rows::add_word`, for cells in state 1.
    #[inline]
    pub(super) fn add_word(&mut self, x: i64, y: i64, cells: u64) -> Result<()> {
        self.occupied.add_word(x, y, cells)?;
        self.digits.first_mut().map_or(Ok(()), |odd| odd.add_word(x, y, cells))
    }

    pub(super) fn add_run(&mut self, run: Run, state: u8) -> Result<()> {
        if state == 0 {
            return Ok(());
        }
        self.make_room_for(state, |_| Rows::default());
        self.occupied.add_run(run)?;
        let mut set = self.digits.iter_mut().enumerate().filter(|(place, _)| state >> place & 1 == 1);
        set.try_for_each(|(_, digit)| digit.add_run(run))
    }

    /// Adds 64 cells, given a word for each binary digit of their states.
    pub(super) fn add_digits(&mut self, x: i64, y: i64, digits: &[u64]) -> Result<()> {
        self.make_room_for(highest_state(digits), |_| Rows::default());
        self.occupied.add_word(x, y, digits.iter().fold(0, |any, digit| any | digit))?;
        self.digits.iter_mut().zip(digits).try_for_each(|(layer, &digit)| layer.add_word(x, y, digit))
    }
}

/// Goes down the digits, and keeps only the cells that are still level with the highest.
fn highest_state(digits: &[u64]) -> u8 {
    let narrow = |(state, level): (u8, u64), digit: &u64| match level & digit {
        0 => (2 * state, level),
        set => (2 * state + 1, set),
    };
    digits.iter().rfold((0, u64::MAX), narrow).0
}

impl Stretch {
    fn area(&self) -> Rect {
        Rect::new(self.x, self.y, self.length, 1)
    }

    fn as_run(&self) -> Run {
        Run { x: self.x, y: self.y, length: self.length }
    }
}

#[inline]
fn check(Run { x, y, length }: Run) -> Result<()> {
    let allowed = -MAX_COORDINATE..=MAX_COORDINATE;
    let ends = [x, x.saturating_add_unsigned(length - 1), y];
    if ends.iter().all(|coordinate| allowed.contains(coordinate)) { Ok(()) } else { Err(past_the_limit()) }
}

fn push_limited<T>(stretches: &mut Vec<T>, stretch: T) -> Result<()> {
    if stretches.len() == MAX_STRETCHES {
        return Err(Error::input("the cells are past the limit of 2^26 separate stretches"));
    }
    push(stretches, stretch)
}

impl CellSource for Rows {
    fn extent(&self) -> Result<Extent> {
        Ok(self.extent)
    }

    fn read(&self, area: Rect) -> Result<Grid> {
        let mut grid = Grid::new(area)?;
        let first = self.stretches.partition_point(|it| (it.y, it.area().right()) <= (area.y, area.x));
        let end = (area.bottom() - 1, area.right());
        for stretch in self.stretches[first..].iter().take_while(|stretch| (stretch.y, stretch.x) < end) {
            let Some(part) = stretch.area().intersection(area) else { continue };
            let from = part.x.abs_diff(stretch.x);
            let to = part.x.abs_diff(area.x);
            match self.words_of(stretch) {
                Some(words) => copy_bits(words, from, grid.row_mut(part.y), to, part.width),
                None => grid.add_run(stretch.as_run()),
            }
        }
        Ok(grid)
    }

    fn for_each_run(&self, visit: &mut dyn FnMut(Run) -> Result<()>) -> Result<()> {
        self.stretches.iter().try_for_each(|stretch| match self.words_of(stretch) {
            Some(words) => (stretch.x..)
                .step_by(64)
                .zip(words)
                .try_for_each(|(x, &cells)| runs_in_word(x, stretch.y, cells).try_for_each(&mut *visit)),
            None => visit(stretch.as_run()),
        })
    }
}

/// Cells that arrive in any order, and perhaps more than once.
#[derive(Default)]
pub(super) struct Scattered {
    /// `y`, and 64 cells from an `x` on, the first of them alive.
    words: Vec<(i64, i64, u64)>,
}

impl Scattered {
    pub fn add(&mut self, x: i64, y: i64) -> Result<()> {
        check(Run { x, y, length: 1 })?;
        match self.words.last_mut() {
            Some((row, left, cells)) if *row == y && (0..64).contains(&(x - *left)) => {
                *cells |= 1 << (x - *left)
            }
            _ => push_limited(&mut self.words, (y, x, 1))?,
        }
        Ok(())
    }

    pub fn into_rows(mut self) -> Result<Rows> {
        self.words.sort_unstable();
        let mut rows = Rows::default();
        self.words.into_iter().try_for_each(|(y, x, cells)| rows.add_word(x, y, cells))?;
        Ok(rows.finished())
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::cells::hash::Soup;

    fn bytes_held(rows: &Rows) -> usize {
        size_of_val(&rows.stretches[..]) + size_of_val(&rows.words[..])
    }

    #[test]
    fn a_soup_of_any_density_takes_at_most_a_bit_a_cell() {
        for density in [0.0005, 0.004, 0.01, 0.5, 0.998] {
            let grid = Soup { density, seed: 1 }.grid(Rect::centred(40_000, 20)).unwrap();
            let mut rows = Rows::default();
            grid.runs().for_each(|run| rows.add_run(run).unwrap());
            let rows = rows.finished();
            assert_eq!(rows.read(grid.area()).unwrap(), grid);
            assert_eq!(rows.extent().unwrap(), grid.extent().unwrap());
            assert!(bytes_held(&rows) <= 20 * (40_000 / 8 + 40), "{density}: {}", bytes_held(&rows));
        }
    }

    #[test]
    fn neither_gaps_nor_long_runs_take_memory() {
        let mut rows = Rows::default();
        rows.add_word(-MAX_COORDINATE, -MAX_COORDINATE, 1).unwrap();
        rows.add_run(Run { x: 0, y: MAX_COORDINATE, length: 1 << 62 }).unwrap();
        assert!(bytes_held(&rows) < 100);
        assert_eq!(rows.finished().to_tree().unwrap().extent().unwrap().population, (1 << 62) + 1);
    }
}
