//! Hensel's notation, which has a letter for each shape that a number of neighbours can take, and its hexagonal kin.

use super::neighbourhood::Neighbourhood;
use super::table::{Block, CENTRE, FULL, cell, oriented};
use crate::space::Orientation;
use std::sync::LazyLock;

/// One block of each shape, for one to four neighbours. Five to seven are the same with dead and live swapped.
const SHAPES: [&[(char, Block)]; 4] = [
    &[('c', 0b100_000_000), ('e', 0b010_000_000)],
    &[
        ('a', 0b110_000_000),
        ('c', 0b101_000_000),
        ('e', 0b010_100_000),
        ('i', 0b010_000_010),
        ('k', 0b010_000_001),
        ('n', 0b100_000_001),
    ],
    &[
        ('a', 0b110_100_000),
        ('c', 0b101_000_100),
        ('e', 0b010_101_000),
        ('i', 0b111_000_000),
        ('j', 0b011_100_000),
        ('k', 0b010_100_001),
        ('n', 0b101_100_000),
        ('q', 0b110_000_001),
        ('r', 0b110_000_010),
        ('y', 0b101_000_010),
    ],
    &[
        ('a', 0b111_100_000),
        ('c', 0b101_000_101),
        ('e', 0b010_101_010),
        ('i', 0b101_101_000),
        ('j', 0b010_101_100),
        ('k', 0b110_001_100),
        ('n', 0b111_000_100),
        ('q', 0b110_100_001),
        ('r', 0b110_101_000),
        ('t', 0b111_000_010),
        ('w', 0b011_100_100),
        ('y', 0b101_001_100),
        ('z', 0b110_000_011),
    ],
];

fn shapes(count: u32) -> &'static [(char, Block)] {
    count.min(8 - count).checked_sub(1).map_or(&[], |index| SHAPES[index as usize])
}

/// The hexagonal neighbours, clockwise from the north.
const RING: [Block; 6] = [cell(1, 0), cell(2, 1), cell(2, 2), cell(1, 2), cell(0, 1), cell(0, 0)];

/// The letters that a number of neighbours has, in order. One that has a single shape has none.
pub(super) fn letters(neighbourhood: Neighbourhood, count: u32) -> impl ExactSizeIterator<Item = char> {
    let shapes: &[(char, Block)] = match (neighbourhood, count) {
        (Neighbourhood::Moore, _) => shapes(count),
        // Meta, ortho and para, as around a ring of benzene.
        (Neighbourhood::Hexagonal, 2..=4) => &[('m', 0), ('o', 0), ('p', 0)],
        _ => &[],
    };
    shapes.iter().map(|&(letter, _)| letter)
}

/// A bit for each shape of a number of neighbours.
pub(super) fn every_shape(neighbourhood: Neighbourhood, count: u32) -> u16 {
    (1 << letters(neighbourhood, count).len().max(1)) - 1
}

/// The place among `letters` of the shape of a block's neighbours.
pub(super) fn shape_of(neighbourhood: Neighbourhood, block: Block) -> u8 {
    match neighbourhood {
        Neighbourhood::Moore => square_shape_of(block),
        Neighbourhood::Hexagonal => hexagonal_shape_of(block),
        Neighbourhood::VonNeumann => 0,
    }
}

fn square_shape_of(block: Block) -> u8 {
    static PLACES: LazyLock<[u8; 512]> = LazyLock::new(|| {
        let mut places = [0; 512];
        for count in 1..8 {
            for (place, &(_, example)) in (0..).zip(shapes(count)) {
                let example = if count > 4 { example ^ FULL ^ CENTRE } else { example };
                Orientation::all().for_each(|turn| places[usize::from(oriented(example, turn))] = place);
            }
        }
        places
    });
    PLACES[usize::from(block & !CENTRE)]
}

/// Ortho is an unbroken arc, and para is unchanged by a half or a third of a turn.
fn hexagonal_shape_of(block: Block) -> u8 {
    let ring = RING.map(|neighbour| block & neighbour != 0);
    let changes = |turn: usize| (0..6).filter(|&place| ring[place] != ring[(place + turn) % 6]).count();
    match ring.iter().filter(|&&is_alive| is_alive).count() {
        2..=4 if changes(1) == 2 => 1,
        2..=4 if changes(2) == 0 || changes(3) == 0 => 2,
        _ => 0,
    }
}
