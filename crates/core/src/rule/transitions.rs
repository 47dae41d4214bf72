//! An isotropic rule as the set of its transitions, such as `B3a` or `S4k`.

use super::family::{Conditions, Family};
use super::neighbourhood::Neighbourhood::Moore;
use super::table::{Block, CENTRE, FULL};
use super::{Rule, isotropic};
use std::ops::{BitAnd, BitOr, BitXor, Not};

/// Among births or among survivals, the number of the first shape of each count of neighbours, and of none.
const FIRST_SHAPE: [u32; 10] = [0, 1, 3, 9, 19, 32, 42, 48, 50, 51];
const SHAPES: u32 = FIRST_SHAPE[9];

/// A bit for each of the 102 transitions: births and then survivals, by count and then by letter.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Transitions(pub u128);

impl Transitions {
    pub const NONE: Self = Self(0);
    pub const ALL: Self = Self((1 << (2 * SHAPES)) - 1);
    pub const B0: Self = Self(1);

    /// The number of the one that brings the centre of a block to life, or keeps it so.
    pub fn number_of(block: Block) -> u32 {
        let among_its_kind = FIRST_SHAPE[(block & !CENTRE).count_ones() as usize]
            + u32::from(isotropic::shape_of(Moore, block));
        among_its_kind + if block & CENTRE == 0 { 0 } else { SHAPES }
    }

    pub fn of_block(block: Block) -> Self {
        Self(1 << Self::number_of(block))
    }

    /// One block for each transition, in order.
    pub fn examples() -> Vec<Block> {
        let mut examples = vec![0; 2 * SHAPES as usize];
        (0..=FULL).for_each(|block| examples[Self::number_of(block) as usize] = block);
        examples
    }

    /// Hensel's name for the transition of a block.
    pub fn name_of(block: Block) -> String {
        let count = (block & !CENTRE).count_ones();
        let letter = isotropic::letters(Moore, count).nth(isotropic::shape_of(Moore, block).into());
        let kind = if block & CENTRE == 0 { 'B' } else { 'S' };
        format!("{kind}{count}{}", String::from_iter(letter))
    }

    pub fn contains(self, others: Self) -> bool {
        self & others == others
    }

    /// The rule of two states that has just these.
    pub fn rule(self) -> Rule {
        Rule::LIFE.with_transitions(self)
    }
}

impl Rule {
    /// Its transitions, if it is isotropic. Under Generations or History they are those of its live cells.
    #[doc(hidden)]
    pub fn transitions(&self) -> Option<Transitions> {
        if let Family::Counted { neighbourhood: Moore, birth, survival } = self.family {
            let bits = |Conditions(counts)| -> u128 {
                counts.into_iter().zip(FIRST_SHAPE).map(|(shapes, first)| u128::from(shapes) << first).sum()
            };
            return Some(Transitions(bits(birth) | bits(survival) << SHAPES));
        }
        let table = self.is_binary_3x3().then(|| self.table())?;
        let had = (0..=FULL).filter(|&block| table.get(block)).map(Transitions::of_block);
        let had = had.fold(Transitions::NONE, BitOr::bitor);
        Some(had).filter(|had| had.rule().table() == table)
    }

    /// For a rule that has `transitions`, the one with its states and these.
    #[doc(hidden)]
    pub fn with_transitions(&self, Transitions(bits): Transitions) -> Self {
        let conditions = |bits: u128| {
            Conditions(std::array::from_fn(|count| {
                (bits >> FIRST_SHAPE[count]) as u16
                    & ((1 << (FIRST_SHAPE[count + 1] - FIRST_SHAPE[count])) - 1)
            }))
        };
        let (birth, survival) = (conditions(bits), conditions(bits >> SHAPES));
        Self { family: Family::Counted { neighbourhood: Moore, birth, survival }, states: self.states }
    }
}

impl BitAnd for Transitions {
    type Output = Self;

    fn bitand(self, other: Self) -> Self {
        Self(self.0 & other.0)
    }
}

impl BitOr for Transitions {
    type Output = Self;

    fn bitor(self, other: Self) -> Self {
        Self(self.0 | other.0)
    }
}

impl BitXor for Transitions {
    type Output = Self;

    fn bitxor(self, other: Self) -> Self {
        Self(self.0 ^ other.0)
    }
}

impl Not for Transitions {
    type Output = Self;

    fn not(self) -> Self {
        self ^ Self::ALL
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_transition_is_the_rule_that_its_name_spells() {
        for block in Transitions::examples() {
            let name = Transitions::name_of(block);
            let spelled = if block & CENTRE == 0 { format!("{name}/S") } else { format!("B/{name}") };
            let rule: Rule = spelled.parse().unwrap();
            assert_eq!(rule.transitions(), Some(Transitions::of_block(block)), "{name}");
            assert_eq!(Transitions::of_block(block).rule().to_string(), spelled);
            assert_eq!(Rule::from_table(rule.table()).transitions(), rule.transitions(), "{name}");
        }
        assert_eq!("B2/S34H".parse::<Rule>().unwrap().transitions(), None);
    }
}
