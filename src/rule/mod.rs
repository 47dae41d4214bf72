//! Life-like rules: which neighbour counts give birth, and which let a cell survive.

pub(crate) mod circuit;
mod parse;

pub(crate) use parse::RuleSpec;
use std::fmt;

const ALL_COUNTS: u16 = 0b1_1111_1111;

/// A two-state rule on the eight nearest neighbours, such as `B3/S23`.
///
/// Under B0 empty space comes alive. So, as in Golly, the cells that are read, written and counted are
/// the complement of the true state: always if the rule has S8, and on odd generations if not.
///
/// ```
/// let rule: torus_life::Rule = "HighLife".parse()?;
/// assert_eq!(rule.to_string(), "B36/S23");
/// # Ok::<(), torus_life::Error>(())
/// ```
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct Rule {
    /// Bit n is set if a dead cell with n live neighbours is born.
    birth: u16,
    /// Bit n is set if a live cell with n live neighbours survives.
    survival: u16,
}

impl Rule {
    /// Conway's Game of Life, `B3/S23`.
    pub const LIFE: Self = Self::from_masks(1 << 3, 1 << 2 | 1 << 3);

    pub(crate) const fn from_masks(birth: u16, survival: u16) -> Self {
        Self { birth: birth & ALL_COUNTS, survival: survival & ALL_COUNTS }
    }

    /// How many states a cell can be in.
    pub fn states(self) -> u16 {
        2
    }

    /// Whether a cell is alive in the next generation.
    pub(crate) fn next(self, alive: bool, neighbours: u32) -> bool {
        (if alive { self.survival } else { self.birth }) >> neighbours & 1 == 1
    }

    /// The rules that take the stored cells from an even and from an odd generation to the next.
    ///
    /// Under B0 empty space comes alive, so, as in Golly, the complement is stored whenever it is:
    /// always with S8, and on odd generations without. Neither rule returned has B0.
    pub(crate) fn phases(self) -> [Self; 2] {
        let mirrored = |counts: u16| counts.reverse_bits() >> 7;
        let of_complement = Self::from_masks(mirrored(self.survival), mirrored(self.birth));
        let negated = |rule: Self| Self::from_masks(!rule.birth, !rule.survival);
        match (self.next(false, 0), self.next(true, 8)) {
            (false, _) => [self; 2],
            (true, true) => [negated(of_complement); 2],
            (true, false) => [negated(self), of_complement],
        }
    }

    /// Whether even and odd generations are stepped differently.
    pub(crate) fn alternates(self) -> bool {
        let [even, odd] = self.phases();
        even != odd
    }
}

impl Default for Rule {
    fn default() -> Self {
        Self::LIFE
    }
}

impl fmt::Display for Rule {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let digits = |counts: u16| -> String {
            ('0'..='8').enumerate().filter(|(n, _)| counts >> n & 1 == 1).map(|(_, digit)| digit).collect()
        };
        f.pad(&format!("B{}/S{}", digits(self.birth), digits(self.survival)))
    }
}

impl fmt::Debug for Rule {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(self, f)
    }
}
