//! A square of cells in a few words, of which the smallest is one.

use crate::space::Orientation;
use std::ops::BitOr;

/// Row after row, from the lowest bit. `WORDS` is a power of four.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) struct Board<const WORDS: usize>([u64; WORDS]);

/// The first and the last column and row that have a live cell.
#[derive(Clone, Copy)]
pub(super) struct Span {
    pub left: u32,
    pub right: u32,
    pub top: u32,
    pub bottom: u32,
}

impl Span {
    pub fn width(self) -> u32 {
        self.right + 1 - self.left
    }

    pub fn height(self) -> u32 {
        self.bottom + 1 - self.top
    }
}

impl<const WORDS: usize> Board<WORDS> {
    pub const SIDE: u32 = 8 * WORDS.isqrt() as u32;
    pub const EMPTY: Self = Self([0; WORDS]);
    const ROW: u64 = u64::MAX >> (64 - Self::SIDE);

    pub fn set(&mut self, x: u32, y: u32) {
        let bit = y * Self::SIDE + x;
        self.0[bit as usize / 64 % WORDS] |= 1 << (bit % 64);
    }

    pub fn row(&self, y: u32) -> u64 {
        let first = y * Self::SIDE;
        self.0[first as usize / 64 % WORDS] >> (first % 64) & Self::ROW
    }

    pub fn span(&self) -> Option<Span> {
        let first = self.0.iter().position(|&word| word != 0)?;
        let last = self.0.iter().rposition(|&word| word != 0)?;
        let mut columns = self.0.iter().fold(0, |any, word| any | word);
        for half in [32, 16, 8].into_iter().filter(|&half| half >= Self::SIDE) {
            columns |= columns >> half;
        }
        Some(Span {
            left: columns.trailing_zeros(),
            right: (columns & Self::ROW).checked_ilog2()?,
            top: (64 * first as u32 + self.0[first].trailing_zeros()) / Self::SIDE,
            bottom: (64 * last as u32 + self.0[last].ilog2()) / Self::SIDE,
        })
    }

    /// With the corner of its own `span` at the origin.
    pub fn at_origin(&self, span: Span) -> Self {
        let distance = span.top * Self::SIDE + span.left;
        let word =
            |index: usize| u128::from(self.0.get(index + distance as usize / 64).copied().unwrap_or(0));
        Self(std::array::from_fn(|index| ((word(index + 1) << 64 | word(index)) >> (distance % 64)) as u64))
    }

    /// For cells at the origin, whose box has this size.
    pub fn is_symmetric(&self, width: u32, height: u32, turn: Orientation) -> bool {
        let has_its_image = |x: usize, y: u32| {
            let (x, y) = turn.apply((x as u64, y.into()), width.into(), height.into());
            self.row(y as u32) >> x & 1 == 1
        };
        (width == height || !turn.transposes)
            && (0..height).all(|y| bits_of(self.row(y).into()).all(|x| has_its_image(x, y)))
    }
}

impl<const WORDS: usize> BitOr for Board<WORDS> {
    type Output = Self;

    fn bitor(self, other: Self) -> Self {
        Self(std::array::from_fn(|index| self.0[index] | other.0[index]))
    }
}

/// The numbers of the bits that are set, from the lowest.
pub(super) fn bits_of(mut set: u128) -> impl Iterator<Item = usize> {
    std::iter::from_fn(move || {
        let lowest = (set != 0).then(|| set.trailing_zeros() as usize)?;
        set &= set - 1;
        Some(lowest)
    })
}
