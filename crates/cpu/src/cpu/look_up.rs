//! Advances a tile under a rule that is looked up. Its cells stay where they are, a byte each.

use super::tile::{BYTES, GHOSTS, OWN_BYTES, Strip};
use crate::cells::grid::low_bits;
use crate::logic::ByteGrid;
use crate::rule::diagram::LookUp;
use crate::rule::states::MOST_DIGITS;
use crate::simd::Lanes;

const WORDS: usize = BYTES / 8;

impl Strip<'_, '_> {
    #[inline(always)]
    pub fn advance_by_look_up<V: Lanes>(&mut self, simd: V::Token, look_up: &LookUp) {
        let rows = self.source.len() / self.planes;
        let mut grid = ByteGrid::new(WORDS, rows);
        for (index, _) in self.active.iter().enumerate().filter(|(_, active)| **active) {
            let offset = (self.first_tile + index) * OWN_BYTES;
            for (row, planes) in self.source.chunks(self.planes).enumerate() {
                for word in 0..WORDS {
                    let mut digits = [0; MOST_DIGITS];
                    for (digit, plane) in digits.iter_mut().zip(planes) {
                        *digit = bytemuck::pod_read_unaligned(&plane[offset + 8 * word..][..8]);
                    }
                    grid.set::<V>(
                        simd,
                        row * WORDS + word,
                        &digits[..self.planes],
                        look_up.fills_empty_space,
                    );
                }
            }

            for spoiled in 1..=self.generations as isize {
                // Cells beyond the border of a plane are never stepped, and so stay dead.
                let ([left, right], [top, bottom]) = match self.border {
                    Some(border) => (border.seen_from(offset, 0).columns, border.rows),
                    None => ([-1, isize::MAX], [-1, isize::MAX]),
                };
                let [left, right] = [spoiled.max(left + 1), right.min(8 * BYTES as isize - spoiled)];
                let columns: [u64; WORDS] = std::array::from_fn(|word| {
                    let before = |column: isize| low_bits((column - 64 * word as isize).clamp(0, 64) as u64);
                    before(right) & !before(left)
                });
                let open_rows = spoiled.max(top + 1) as usize..bottom.min(rows as isize - spoiled) as usize;
                grid.step::<V>(simd, look_up, open_rows, &columns);
            }

            for (entry, target) in self.target.iter_mut().enumerate() {
                let first_word = (entry / self.planes + self.generations) * WORDS;
                let mut words = [0; WORDS];
                for (word, digit) in words.iter_mut().enumerate() {
                    *digit = grid.digit::<V>(simd, first_word + word, entry % self.planes);
                }
                let own = &bytemuck::bytes_of(&words)[GHOSTS / 8..][..OWN_BYTES];
                target[index * OWN_BYTES..][..OWN_BYTES].copy_from_slice(own);
            }
        }
    }
}
