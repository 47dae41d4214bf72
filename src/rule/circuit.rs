//! A rule as a Boolean circuit, for engines that step a word of cells at a time.
//!
//! Every such engine adds up the 3x3 block around a cell, the cell included, as
//! `odd + 2 * pairs` with `pairs` from 0 to 4. Given `pairs`, the next state depends on only two
//! bits, `odd` and the cell itself, so any rule is five two-input gates and a selection among them.

use super::Rule;

/// A function of two bits: bit `2 * centre + odd` of the table is its value.
pub(crate) type Gate = u8;

/// How to get a cell's next state from the sum of its block.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Circuit {
    /// B3/S23, for which each engine has the shortest circuit that its instructions allow.
    Life,
    /// The gate for each value of `pairs`.
    Gates([Gate; 5]),
}

impl Circuit {
    /// The circuits that step from an even and from an odd generation.
    pub fn phases(rule: Rule) -> [Self; 2] {
        rule.phases().map(Self::compile)
    }

    /// The circuits for the next two steps from a generation.
    pub fn starting_at(rule: Rule, generation: u64) -> [Self; 2] {
        let [even, odd] = Self::phases(rule);
        if generation.is_multiple_of(2) { [even, odd] } else { [odd, even] }
    }

    fn compile(rule: Rule) -> Self {
        if rule == Rule::LIFE {
            return Self::Life;
        }
        let next = |centre: u32, sum: u32| match (centre, sum) {
            // These two cannot occur. Taking the value eight away makes the first and last gates
            // equal for most rules, and then the top bit of `pairs` is not needed.
            (1, 0) => rule.next(true, 7),
            (0, 9) => rule.next(false, 1),
            _ => rule.next(centre == 1, sum - centre),
        };
        Self::Gates(std::array::from_fn(|pairs| {
            (0..4).map(|row| Gate::from(next(row / 2, 2 * pairs as u32 + row % 2)) << row).sum()
        }))
    }
}
