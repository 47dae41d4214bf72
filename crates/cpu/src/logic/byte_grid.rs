//! Steps a rule that has no small circuit: a byte for each cell, and a look-up for each that is near a change.
//!
//! Each generation is written over the one before last. A cell whose block is as it was two generations ago is
//! right as it is, so what is still or has period 2 costs nothing.

use crate::rule::diagram::{LookUp, Place};
use crate::simd::{Lanes, choose};
use std::ops::Range;

/// With so many of its cells due, it is quicker to look up all of a word's.
const CROWDED: u32 = 14;

/// Rows of whole *words* of 64 cells. A word has a number, counted row by row, and so has a cell.
pub(crate) struct ByteGrid {
    /// Words in a row.
    width: usize,
    /// With a margin at each end, for the neighbours of the first and the last row.
    cells: Vec<u8>,
    /// The generation before. At first it is a copy.
    previous: Vec<u8>,
    /// The cells that differ from what they were written over.
    changed: Vec<u64>,
    /// Those that have changed, and those beside them.
    widened: Vec<u64>,
    /// The cells that are looked up one by one, and their keys.
    due: Vec<u32>,
    keys: Vec<u32>,
}

impl ByteGrid {
    pub fn new(width: usize, rows: usize) -> Self {
        let cells = vec![0; 64 * width * (rows + 4)];
        let changed = vec![0; width * rows];
        Self {
            width,
            previous: cells.clone(),
            cells,
            widened: changed.clone(),
            changed,
            due: Vec::new(),
            keys: Vec::new(),
        }
    }

    fn margin(&self) -> usize {
        2 * 64 * self.width
    }

    /// Gives a word its cells, by the binary digits of their states. Unless empty space is `restless`, those in
    /// state 0 are taken to have been so before.
    #[inline(always)]
    pub fn set<V: Lanes>(&mut self, simd: V::Token, word: usize, digits: &[u64], is_restless: bool) {
        let start = self.margin() + 64 * word;
        for first in (0..64).step_by(size_of::<V>()) {
            let mut states = V::of_byte(simd, 0);
            for (place, digit) in digits.iter().enumerate() {
                states = states | V::byte_where(simd, digit >> first, 1 << place);
            }
            states.store(&mut self.cells[start + first..]);
            states.store(&mut self.previous[start + first..]);
        }
        self.changed[word] =
            if is_restless { u64::MAX } else { digits.iter().fold(0, |any, digit| any | digit) };
    }

    /// A binary digit of the states of a word.
    #[inline(always)]
    pub fn digit<V: Lanes>(&self, simd: V::Token, word: usize, place: usize) -> u64 {
        let mut digit = 0;
        for first in (0..64).step_by(size_of::<V>()) {
            let states = V::load(simd, &self.cells[self.margin() + 64 * word + first..]);
            digit |= (states & V::of_byte(simd, 1 << place)).nonzero_bytes() << first;
        }
        digit
    }

    /// Steps the cells that are in both `rows`, which leave out the first and the last, and `columns`, which has a
    /// mask for each word of a row. Neither may grow from one step to the next.
    #[inline(always)]
    pub fn step<V: Lanes>(&mut self, simd: V::Token, look_up: &LookUp, rows: Range<usize>, columns: &[u64]) {
        let width = self.width;
        for word in (rows.start - 1) * width..(rows.end + 1) * width {
            let own = self.changed[word];
            let before = if width > 1 { self.changed[word.saturating_sub(1)] } else { 0 };
            let after = if width > 1 { *self.changed.get(word + 1).unwrap_or(&0) } else { 0 };
            self.widened[word] = own | own << 1 | own >> 1 | before >> 63 | after << 63;
        }
        self.changed.fill(0);
        self.due.clear();
        for row in rows {
            for (word, &open) in (row * width..).zip(columns) {
                let mut due =
                    (self.widened[word - width] | self.widened[word] | self.widened[word + width]) & open;
                if due.count_ones() >= CROWDED {
                    self.step_word::<V>(simd, look_up, word, open);
                    continue;
                }
                while due != 0 {
                    self.due.push(64 * word as u32 + due.trailing_zeros());
                    due &= due - 1;
                }
            }
        }
        self.step_due(look_up);
        std::mem::swap(&mut self.cells, &mut self.previous);
    }

    /// At the number of a cell, this has its neighbour.
    #[inline(always)]
    fn seen_at(&self, place: Place) -> &[u8] {
        &self.cells[self.margin() + place / 3 * 64 * self.width + place % 3 - 64 * self.width - 1..]
    }

    #[inline(always)]
    fn step_word<V: Lanes>(&mut self, simd: V::Token, look_up: &LookUp, word: usize, open: u64) {
        let mut keys = [0u32; 64];
        for group in &look_up.groups {
            for &place in &group.places {
                for (key, &state) in keys.iter_mut().zip(&self.seen_at(place)[64 * word..][..64]) {
                    *key = *key << look_up.digits | u32::from(state);
                }
            }
            let table = &look_up.entries[group.start..];
            for key in &mut keys {
                *key = table[*key as usize];
            }
        }
        let mut next = [0; 64];
        for (next, key) in next.iter_mut().zip(keys) {
            *next = key as u8;
        }
        let start = self.margin() + 64 * word;
        for first in (0..64).step_by(size_of::<V>()) {
            let old = V::load(simd, &self.previous[start + first..]);
            let new = choose(V::byte_where(simd, open >> first, u8::MAX), V::load(simd, &next[first..]), old);
            new.store(&mut self.previous[start + first..]);
            self.changed[word] |= (new ^ old).nonzero_bytes() << first;
        }
    }

    /// Each stage is done for all the cells, so that no read waits for another.
    #[inline(always)]
    fn step_due(&mut self, look_up: &LookUp) {
        let mut keys = std::mem::take(&mut self.keys);
        keys.clear();
        keys.resize(self.due.len(), 0);
        for group in &look_up.groups {
            for &place in &group.places {
                let states = self.seen_at(place);
                for (key, &cell) in keys.iter_mut().zip(&self.due) {
                    *key = *key << look_up.digits | u32::from(states[cell as usize]);
                }
            }
            let table = &look_up.entries[group.start..];
            for key in &mut keys {
                *key = table[*key as usize];
            }
        }
        let margin = self.margin();
        for (&next, &cell) in keys.iter().zip(&self.due) {
            let cell = cell as usize;
            let old = std::mem::replace(&mut self.previous[margin + cell], next as u8);
            self.changed[cell / 64] |= u64::from(next as u8 != old) << (cell % 64);
        }
        self.keys = keys;
    }
}
