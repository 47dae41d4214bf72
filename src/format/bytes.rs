//! Cells as one byte each, row after row, which is how arrays and images hold them.

use crate::cells::grid::Grid;
use crate::error::{Error, Result};
use crate::memory::{self, MemoryLimit};
use crate::space::Rect;

/// The lowest bit of each of eight bytes.
const LOW_BITS: u64 = 0x0101_0101_0101_0101;

/// Eight cells, as the lowest bits of eight bytes.
static SPREAD: [u64; 256] = {
    let mut table = [0; 256];
    let mut cells = 1;
    while cells < 256 {
        table[cells] = table[cells >> 1] << 8 | cells as u64 & 1;
        cells += 1;
    }
    table
};

impl Grid {
    /// A grid from the state of each cell of `area`, row after row.
    ///
    /// ```
    /// use torus_life::{Grid, Rect};
    ///
    /// let grid = Grid::from_states(Rect::new(5, 0, 3, 2), &[0, 1, 0, 0, 0, 2])?;
    /// assert_eq!((grid.state(6, 0), grid.state(7, 1)), (1, 2));
    /// assert_eq!(grid.to_states()?, [0, 1, 0, 0, 0, 2]);
    /// # Ok::<(), torus_life::Error>(())
    /// ```
    pub fn from_states(area: Rect, states: &[u8]) -> Result<Self> {
        if states.len() as u128 != area.cells() {
            let Rect { width, height, .. } = area;
            return Err(Error::input(format_args!(
                "{} states do not make {width}x{height} cells",
                states.len()
            )));
        }
        let highest = states.iter().fold(1, |highest, &state| state.max(highest));
        let digits = (0..=highest.ilog2()).map(|place| {
            let mut digit = Self::new(area)?;
            let stride = digit.stride().max(1);
            let rows = states.chunks(area.width.max(1) as usize);
            for (words, row) in digit.words_mut().chunks_mut(stride).zip(rows) {
                words.iter_mut().zip(row.chunks(64)).for_each(|(word, part)| *word = packed(part, place));
            }
            Ok(digit)
        });
        Self::from_digits(digits.collect::<Result<_>>()?, u16::from(highest) + 1)
    }

    /// The state of each cell, row after row. Fails only for lack of memory.
    pub fn to_states(&self) -> Result<Vec<u8>> {
        let Rect { width, height, .. } = self.area();
        MemoryLimit::default()
            .admit(format_args!("an array of {width}x{height} cells"), self.area().cells())?;
        let mut states = memory::zeroed(self.area().cells())?;
        self.write_states(&mut states)?;
        Ok(states)
    }

    /// As `to_states`, into as many bytes as there are cells, all of them 0.
    pub(crate) fn write_states(&self, states: &mut [u8]) -> Result<()> {
        for place in 0..=(self.room() - 1).ilog2() {
            let digit = self.digit(place as usize)?;
            for ((_, words), row) in digit.rows().zip(states.chunks_mut(self.area().width.max(1) as usize)) {
                words.iter().zip(row.chunks_mut(64)).for_each(|(&word, part)| unpack(word, place, part));
            }
        }
        Ok(())
    }
}

/// One binary digit of up to 64 states.
#[inline]
fn packed(states: &[u8], place: u32) -> u64 {
    /// Multiplying by this brings the lowest bits of the bytes together in the highest byte.
    const GATHER: u64 = 0x0102_0408_1020_4080;
    let (eights, rest) = states.as_chunks::<8>();
    let last = rest.iter().rfold(0, |word, state| word << 1 | u64::from(state >> place & 1));
    eights.iter().rfold(last, |word, &eight| {
        word << 8 | (u64::from_le_bytes(eight) >> place & LOW_BITS).wrapping_mul(GATHER) >> 56
    })
}

/// Adds one binary digit to up to 64 states.
#[inline]
fn unpack(mut word: u64, place: u32, states: &mut [u8]) {
    let (eights, rest) = states.as_chunks_mut::<8>();
    for eight in eights {
        *eight = (u64::from_le_bytes(*eight) | SPREAD[usize::from(word as u8)] << place).to_le_bytes();
        word >>= 8;
    }
    for state in rest {
        *state |= (word as u8 & 1) << place;
        word >>= 1;
    }
}
