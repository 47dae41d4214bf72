//! The soup and the digest. Both are promised never to change, and `shaders/hash.wgsl` computes the
//! same two functions, so they use nothing but 32-bit arithmetic.
//!
//! Both work on *words*: the 32 cells of a row from `x = 32 * word` on, lowest bit leftmost.

use crate::cells::grid::Grid;
use crate::cells::{CellSource, digits_in};
use crate::error::{Error, Result};
use crate::rule::states::MOST_DIGITS;
use crate::space::Rect;

const GOLDEN_RATIO: u32 = 0x9e37_79b9;

/// A bijection in which each input bit affects every output bit: MurmurHash3's finaliser.
#[inline(always)]
fn mix(mut bits: u32) -> u32 {
    bits = (bits ^ bits >> 16).wrapping_mul(0x85eb_ca6b);
    bits = (bits ^ bits >> 13).wrapping_mul(0xc2b2_ae35);
    bits ^ bits >> 16
}

/// Two 32-bit keys for one word of one row. For a given `key`, no two places share both.
#[inline(always)]
fn place_keys(key: [u32; 2], word: i64, y: i64) -> [u32; 2] {
    let row = mix(y as u32 ^ key[0]);
    let first = mix((word as u32).wrapping_add(row) ^ key[1]);
    [first, mix(row ^ first.wrapping_add(GOLDEN_RATIO))]
}

/// A random fill: a pure function of seed, density and position.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Soup {
    pub density: f64,
    pub seed: u64,
}

impl Soup {
    pub fn new(density: f64, seed: u64) -> Result<Self> {
        if !(0.0..=1.0).contains(&density) {
            return Err(Error::input(format_args!("a soup's density is from 0 to 1, not {density}")));
        }
        Ok(Self { density, seed })
    }

    /// A cell is alive if its random 31-bit number is below this.
    pub fn threshold(self) -> u32 {
        (self.density * f64::from(1u32 << 31)).round() as u32
    }

    /// The seed, scrambled so that neighbouring seeds have nothing in common.
    pub fn key(self) -> [u32; 2] {
        let low = mix((self.seed as u32).wrapping_add(GOLDEN_RATIO));
        let high = mix((self.seed >> 32) as u32 ^ low);
        [mix(low ^ high.rotate_left(16)), high]
    }

    /// The soup's cells in `area`.
    pub fn grid(self, area: Rect) -> Result<Grid> {
        let mut grid = Grid::new(area)?;
        let key = self.key();
        let threshold = self.threshold();
        let stride = grid.stride().max(1);
        for (row, words) in grid.words_mut().chunks_mut(stride).enumerate() {
            let pair = |index: i64| {
                let half = |word| soup_word(place_keys(key, word, area.y + row as i64), threshold);
                u128::from(half(2 * index)) | u128::from(half(2 * index + 1)) << 32
            };
            let mut left = pair(area.x >> 6);
            for (index, word) in words.iter_mut().enumerate() {
                let right = pair((area.x >> 6) + index as i64 + 1);
                *word = ((left | right << 64) >> (area.x & 63)) as u64;
                left = right;
            }
        }
        grid.clear_padding();
        Ok(grid)
    }

    /// The same cells, each in one of so many states but 0, all equally likely.
    pub fn grid_with_states(self, area: Rect, states: u16) -> Result<Grid> {
        if states == 2 {
            return self.grid(area);
        }
        let aligned = Rect::between(area.x & !63, area.y, area.right(), area.bottom());
        let mut digits = vec![self.grid(aligned)?; digits_in(states)];
        let key = self.key();
        let stride = digits[0].stride();
        for index in 0..digits[0].words().len() {
            let (word, y) =
                (2 * ((aligned.x >> 6) + (index % stride) as i64), area.y + (index / stride) as i64);
            let [(mut low, low_salt), (mut high, high_salt)] =
                [word, word + 1].map(|word| place_keys([key[1], key[0]], word, y).into());
            let mut undecided = digits[0].words()[index];
            // Cells whose digits are no state, or state 0, draw again.
            while undecided != 0 {
                let (mut is_zero, mut is_too_high) = (u64::MAX, 0);
                for (place, digit) in digits.iter_mut().enumerate() {
                    (low, high) = (low.wrapping_add(GOLDEN_RATIO), high.wrapping_add(GOLDEN_RATIO));
                    let random =
                        u64::from(mix(mix(low) ^ low_salt)) | u64::from(mix(mix(high) ^ high_salt)) << 32;
                    let word = &mut digit.words_mut()[index];
                    *word = *word & !undecided | random & undecided;
                    is_zero &= !random;
                    is_too_high = if (states - 1) >> place & 1 == 1 {
                        is_too_high & random
                    } else {
                        is_too_high | random
                    };
                }
                undecided &= is_zero | is_too_high;
            }
        }
        Grid::from_digits(digits, states)?.read(area)
    }

    /// The same word of 32 rows, from `top` down. It is `soup_word` with its loop outside, which vectorises.
    #[inline(always)]
    pub fn column(self, word: i64, top: i64) -> [u32; 32] {
        let threshold = self.threshold();
        if threshold >> 31 == 1 {
            return [u32::MAX; 32];
        }
        let key = self.key();
        let mut counters = [0; 32];
        let mut salts = [0; 32];
        for row in 0..32 {
            [counters[row], salts[row]] = place_keys(key, word, top + row as i64);
        }
        let mut alive = [0; 32];
        let mut undecided = [u32::MAX; 32];
        let mut digits = threshold << 1;
        while digits != 0 && undecided != [0; 32] {
            let digit = (digits >> 31).wrapping_neg();
            for row in 0..32 {
                let random = mix(mix(counters[row]) ^ salts[row]);
                alive[row] |= undecided[row] & digit & !random;
                undecided[row] &= !(digit ^ random);
                counters[row] = counters[row].wrapping_add(GOLDEN_RATIO);
            }
            digits <<= 1;
        }
        alive
    }
}

/// Compares 32 random numbers with the threshold at once, from their top bits down, and stops when
/// all are decided. That takes one hash at 50% and about seven at any density.
#[inline(always)]
fn soup_word([first, second]: [u32; 2], threshold: u32) -> u32 {
    if threshold >> 31 == 1 {
        return u32::MAX;
    }
    let mut alive = 0;
    let mut undecided = u32::MAX;
    let mut digits = threshold << 1;
    let mut counter = first;
    while digits != 0 && undecided != 0 {
        let random = mix(mix(counter) ^ second);
        let digit = (digits >> 31).wrapping_neg();
        alive |= undecided & digit & !random;
        undecided &= !(digit ^ random);
        (digits, counter) = (digits << 1, counter.wrapping_add(GOLDEN_RATIO));
    }
    alive
}

/// A 64-bit hash of live cells and their positions: two sums over the words that are not empty, so
/// that the parts of a grid can be hashed in any order. With more than two states, each binary digit of a state is
/// hashed as a grid of its own.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct Digest(pub [u32; 2]);

impl Digest {
    /// The first fractional digits of pi.
    pub const KEY: [u32; 2] = [0x243f_6a88, 0x85a3_08d3];

    pub fn merge(self, other: Self) -> Self {
        Self([self.0[0].wrapping_add(other.0[0]), self.0[1].wrapping_add(other.0[1])])
    }

    /// The digest of a grid, from that of each digit. Digits that are nowhere set add nothing, so the digest
    /// does not depend on how many states the rule has.
    pub fn of_digits(digits: impl IntoIterator<Item = Self>) -> Self {
        let stirred = |(place, Self(sums)): (usize, Self)| {
            Self(
                (0..place)
                    .fold(sums, |[high, low], _| [mix(high ^ mix(low)), mix(low).wrapping_add(mix(high))]),
            )
        };
        digits.into_iter().enumerate().map(stirred).fold(Self::default(), Self::merge)
    }

    /// Hashes a whole row of packed cells that starts at `(x, y)`, with `x` a multiple of 32.
    #[inline(always)]
    pub fn of_row(x: i64, y: i64, row: &[u64]) -> Self {
        debug_assert_eq!(x % 32, 0);
        Self::of_words(bytemuck::cast_slice(row), |index| ((x >> 5) + index as i64, y))
    }

    /// Hashes the same word of some rows, from `top` down.
    #[inline(always)]
    pub fn of_column(word: i64, top: i64, rows: &[u32]) -> Self {
        Self::of_words(rows, |index| (word, top + index as i64))
    }

    /// `place_of` gives the number of the word at an index, and its `y`.
    #[inline(always)]
    fn of_words(words: &[u32], place_of: impl Fn(usize) -> (i64, i64)) -> Self {
        // With two plain sums and no branch for a word, this vectorises.
        let mut high = 0u32;
        let mut low = 0u32;
        for (index, &cells) in words.iter().enumerate() {
            let (word, y) = place_of(index);
            let [first, second] = place_keys(Self::KEY, word, y);
            let kept = u32::from(cells != 0).wrapping_neg();
            high = high.wrapping_add(mix(mix(cells ^ first) ^ second) & kept);
            low = low.wrapping_add(mix(mix(cells ^ second).wrapping_add(first)) & kept);
        }
        Self([high, low])
    }

    pub fn of_cells(cells: &(impl CellSource + ?Sized)) -> Result<Self> {
        let mut digits = vec![Self::default(); digits_in(cells.states())];
        let extent = cells.extent()?;
        if extent.is_thin() {
            Self::add_runs(cells, &mut digits)?;
        } else if let Some(live) = extent.bounding_box {
            for band in Rect::between(live.x & !31, live.y, live.right(), live.bottom()).bands() {
                let grid = cells.read(band)?;
                for (place, digest) in digits.iter_mut().enumerate() {
                    let digit = grid.digit(place)?;
                    *digest =
                        digit.rows().map(|(y, row)| Self::of_row(band.x, y, row)).fold(*digest, Self::merge);
                }
            }
        }
        Ok(Self::of_digits(digits))
    }

    /// Gathers each word from the runs that lie in it.
    fn add_runs(cells: &(impl CellSource + ?Sized), digits: &mut [Self]) -> Result<()> {
        let mut add = |(word, y): (i64, i64), words: [u32; MOST_DIGITS]| {
            for (digest, cells) in digits.iter_mut().zip(words) {
                *digest = digest.merge(Self::of_column(word, y, &[cells]));
            }
        };
        let mut place = (0, 0);
        let mut words = [0; MOST_DIGITS];
        cells.for_each_run_by_state(&mut |run, state| {
            for x in run.x..run.x + run.length as i64 {
                if place != (x >> 5, run.y) {
                    add(std::mem::replace(&mut place, (x >> 5, run.y)), std::mem::take(&mut words));
                }
                (0..)
                    .zip(&mut words)
                    .for_each(|(digit, word)| *word |= u32::from(state >> digit & 1) << (x & 31));
            }
            Ok(())
        })?;
        add(place, words);
        Ok(())
    }

    pub fn to_u64(self) -> u64 {
        u64::from(self.0[0]) << 32 | u64::from(self.0[1])
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_soup_has_the_density_asked_for() {
        let area = Rect::centred(1000, 1000);
        for density in [0.0, 0.01, 0.375, 0.5, 0.9, 1.0] {
            let population = Soup { density, seed: 7 }.grid(area).unwrap().extent().unwrap().population;
            let deviation = (1e6 * density * (1.0 - density)).sqrt();
            assert!((population as f64 - density * 1e6).abs() <= 4.0 * deviation, "{density}: {population}");
        }
    }

    #[test]
    fn a_soup_with_states_has_the_same_cells_and_each_state_as_often() {
        let (soup, area) = (Soup { density: 0.5, seed: 3 }, Rect::new(-137, -5, 400, 300));
        for states in [3, 4, 5, 29, 256] {
            let cells = soup.grid_with_states(area, states).unwrap();
            assert!(cells.occupied().unwrap() == soup.grid(area).unwrap());
            let part = Rect::new(-70, 9, 33, 2);
            assert!(soup.grid_with_states(part, states).unwrap() == cells.read(part).unwrap());
            let mut counts = vec![0.0; states.into()];
            cells.live_cells().for_each(|(x, y)| counts[usize::from(cells.state(x, y))] += 1.0);
            let mean = 60_000.0 / f64::from(states - 1);
            assert!(counts[1..].iter().all(|count| (count - mean).abs() < 5.0 * mean.sqrt()), "{counts:?}");
        }
    }

    #[test]
    fn a_thin_pattern_has_the_digest_that_its_bands_would_give() {
        let mut cells = Grid::with_states(Rect::new(-64, -3, 4000, 300), 6).unwrap();
        for (x, y, state) in [(-33, -3, 5), (-32, -3, 5), (-31, -3, 2), (0, 0, 1), (3900, 290, 4)] {
            cells.set_state(x, y, state).unwrap();
        }
        let of_digit = |place| {
            let digit = cells.digit(place).unwrap();
            digit.rows().map(|(y, row)| Digest::of_row(-64, y, row)).fold(Digest::default(), Digest::merge)
        };
        assert!(cells.extent().unwrap().is_thin());
        assert_eq!(Digest::of_cells(&cells).unwrap(), Digest::of_digits((0..3).map(of_digit)));
    }

    #[test]
    fn soup_and_digest_depend_on_position_and_not_on_the_area_asked_for() {
        let soup = Soup { density: 0.3, seed: 2 };
        let part = soup.grid(Rect::new(-37, -5, 101, 9)).unwrap();
        assert_eq!(soup.grid(Rect::centred(300, 30)).unwrap().read(part.area()).unwrap(), part);
        let digest = |grid: &Grid| Digest::of_cells(grid).unwrap();
        assert_eq!(digest(&part.read(Rect::centred(333, 40)).unwrap()), digest(&part));
        assert_ne!(digest(&part.clone().moved_to(-5, -5)), digest(&part));
    }
}
