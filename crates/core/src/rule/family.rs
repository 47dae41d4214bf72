//! The kinds of rule, each as its notation describes it.

use super::file::RuleFile;
use super::isotropic;
use super::larger_than_life::LargerThanLife;
use super::neighbourhood::Neighbourhood;
use super::table::{Block, CENTRE, Table};
use std::sync::Arc;

/// What decides whether a cell is alive next.
#[derive(Clone, PartialEq, Eq, Hash)]
pub(super) enum Family {
    /// By the number of live neighbours and their shape.
    Counted { neighbourhood: Neighbourhood, birth: Conditions, survival: Conditions },
    /// Any function of a cell and its neighbours. The table does not depend on the other cells of a block.
    Map { neighbourhood: Neighbourhood, table: Table },
    /// One-dimensional, by Wolfram's number: cells never die, and are born from the three above them.
    Elementary(u8),
    /// Larger than Life.
    LargerThanLife(Arc<LargerThanLife>),
    /// A rule table. With more than two states, what is said of it here covers only the first two.
    File(Arc<RuleFile>),
}

impl Family {
    pub fn next(&self, block: Block) -> bool {
        let is_alive = block & CENTRE != 0;
        match self {
            Self::Counted { neighbourhood, birth, survival } => {
                let conditions = if is_alive { survival } else { birth };
                conditions.are_met_by(*neighbourhood, block)
            }
            Self::Map { table, .. } => table.get(block),
            Self::Elementary(number) => is_alive || number >> (block >> 6) & 1 == 1,
            Self::LargerThanLife(larger_than_life) => larger_than_life.next(block),
            Self::File(file) => {
                file.diagram.next(std::array::from_fn(|place| (block >> (8 - place) & 1) as u8)) == 1
            }
        }
    }

    /// The cells of a block that matter.
    pub fn neighbourhood(&self) -> Neighbourhood {
        match self {
            Self::Counted { neighbourhood, .. } | Self::Map { neighbourhood, .. } => *neighbourhood,
            Self::Elementary(_) | Self::LargerThanLife(_) => Neighbourhood::Moore,
            Self::File(file) => match file.diagram.cells() {
                9 => Neighbourhood::Moore,
                7 => Neighbourhood::Hexagonal,
                _ => Neighbourhood::VonNeumann,
            },
        }
    }
}

/// For each number of live neighbours, a bit for each of its shapes that brings a cell to life or keeps it so.
#[derive(Clone, Copy, Default, PartialEq, Eq, Hash)]
pub(super) struct Conditions(pub [u16; 9]);

impl Conditions {
    /// Every shape of each count of the Moore neighbourhood.
    const EVERY: Self = Self([0x1, 0x3, 0x3f, 0x3ff, 0x1fff, 0x3ff, 0x3f, 0x3, 0x1]);

    /// Bit n stands for n live neighbours, in any shape.
    pub const fn of_counts(counts: u16) -> Self {
        let mut shapes = [0; 9];
        let mut count = 0;
        while count < 9 {
            shapes[count] = Self::EVERY.0[count] * (counts >> count & 1);
            count += 1;
        }
        Self(shapes)
    }

    fn are_met_by(&self, neighbourhood: Neighbourhood, block: Block) -> bool {
        let neighbours = block & neighbourhood.cells() & !CENTRE;
        self.0[neighbours.count_ones() as usize] >> isotropic::shape_of(neighbourhood, neighbours) & 1 == 1
    }
}
