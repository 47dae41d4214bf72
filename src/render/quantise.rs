//! Fits a picture to the 256 colours that a frame of a GIF may have.

use super::theme::Colour;
use crate::error::Result;
use crate::memory;
use std::collections::{BTreeMap, HashMap};

/// A palette, and an index into it for each pixel. With too many colours, those that differ only in their lowest
/// bits all become the commonest of them, which keeps the background and whole cells exact.
pub(crate) fn indexed(pixels: &[Colour]) -> Result<(Vec<Colour>, Vec<u8>)> {
    let mut counts: HashMap<Colour, usize> = HashMap::new();
    for run in pixels.chunk_by(|a, b| a == b) {
        *counts.entry(run[0]).or_default() += run.len();
    }
    let mut commonest_last: Vec<_> = counts.into_iter().map(|(colour, count)| (count, colour)).collect();
    commonest_last.sort_unstable();

    // Each channel loses a bit in turn, and green last.
    let key = |colour: Colour, lost: u32| [0, 1, 2].map(|c| colour[c] >> ((lost + [1, 0, 2][c]) / 3));
    let groups =
        |lost| -> BTreeMap<_, _> { commonest_last.iter().map(|&(_, it)| (key(it, lost), it)).collect() };
    let (lost, groups) = (0..)
        .map(|lost| (lost, groups(lost)))
        .find(|(_, groups)| groups.len() <= 256)
        .expect("eight bits are left in the end");

    let places: HashMap<_, u8> = groups.keys().copied().zip(0..=u8::MAX).collect();
    let mut indices = memory::zeroed(pixels.len() as u128)?;
    let mut done = 0;
    for run in pixels.chunk_by(|a, b| a == b) {
        indices[done..][..run.len()].fill(places[&key(run[0], lost)]);
        done += run.len();
    }
    Ok((groups.into_values().collect(), indices))
}

#[cfg(test)]
mod tests {
    use super::*;

    fn restored(pixels: &[Colour]) -> Vec<Colour> {
        let (palette, indices) = indexed(pixels).unwrap();
        indices.into_iter().map(|index| palette[usize::from(index)]).collect()
    }

    #[test]
    fn few_colours_are_exact_and_of_many_the_commonest_is() {
        let few: Vec<_> = (0..=255).map(|level| [level, 7, 255 - level]).collect();
        assert_eq!(restored(&few), few);

        let plane = (0..=255).flat_map(|red| (0..=255).map(move |green| [red, green, 9]));
        let many: Vec<_> = [[11, 15, 9]].into_iter().chain(plane).collect();
        let restored = restored(&many);
        assert_eq!(restored[0], many[0]);
        assert!(restored.as_flattened().iter().zip(many.as_flattened()).all(|(a, b)| a.abs_diff(*b) < 16));
    }
}
