//! The text of a rule file for a function of a cell and its neighbours.

use super::table::{NEIGHBOURHOODS, one_of};
use super::tree::{Neighbours, definition_by_summaries};
use crate::error::Result;
use crate::rule::diagram::Place;

/// `next` is given a cell's state and those of its neighbours, in the order of a table. If it `ignores_order` they
/// are sorted instead, and it is asked far less often.
pub fn definition_by_function(
    name: &str,
    states: usize,
    neighbourhood: &str,
    ignores_order: bool,
    mut next: impl FnMut(u8, &[u8]) -> Result<u8>,
) -> Result<String> {
    let places = one_of(neighbourhood, &NEIGHBOURHOODS, "the neighbourhoods")?;
    let neighbours = if places.len() > 5 { Neighbours::Eight } else { Neighbours::Four };
    let note = |&(mut cells): &[u8; 9], place: Place, state: u8| {
        match places.iter().position(|&own| own == place) {
            // Until all have come, the first is a 0 that stands for none.
            Some(1..) if ignores_order => {
                cells[1] = state;
                cells[1..places.len()].sort_unstable();
            }
            Some(index) => cells[index] = state,
            None => {}
        }
        cells
    };
    definition_by_summaries(name, states, neighbours, [0; 9], note, |cells| {
        next(cells[0], &cells[1..places.len()])
    })
}
