//! Rules: what the next state of a cell is, how that is spelled, and the circuits that compute it.

pub(crate) mod circuit;
mod family;
mod isotropic;
mod names;
mod parse;
mod spelling;
mod table;
#[cfg(test)]
mod tests;

use crate::error::{Error, Result};
use crate::space::{Orientation, Surface};
use family::{Conditions, Family, Neighbourhood};
use std::fmt;
use std::str::FromStr;
use table::FULL;
pub(crate) use table::Table;

/// A two-state rule on the eight nearest neighbours or some of them.
///
/// It is read from any spelling that Golly has: Life-like (`B3/S23`), isotropic (`B2-a/S12`), hexagonal
/// (`B2/S34H`), von Neumann (`B13/S012V`), one-dimensional (`W110`) or any table at all (`MAP...`).
///
/// Under B0 empty space comes alive. So, as in Golly, the cells that are read, written and counted are
/// the complement of the true state: always if a full block survives, and on odd generations if not.
///
/// ```
/// let rule: torus_life::Rule = "HighLife".parse()?;
/// assert_eq!(rule.to_string(), "B36/S23");
/// # Ok::<(), torus_life::Error>(())
/// ```
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct Rule(Family);

impl Rule {
    /// Conway's Game of Life, `B3/S23`.
    pub const LIFE: Self = Self::from_masks(1 << 3, 1 << 2 | 1 << 3);

    /// The Life-like rule in which bit n of a mask stands for n live neighbours.
    pub(crate) const fn from_masks(birth: u16, survival: u16) -> Self {
        Self(Family::Counted {
            neighbourhood: Neighbourhood::Moore,
            birth: Conditions::of_counts(birth),
            survival: Conditions::of_counts(survival),
        })
    }

    pub(crate) fn from_table(table: Table) -> Self {
        Self(Family::Map { neighbourhood: Neighbourhood::Moore, table })
    }

    /// How many states a cell can be in.
    pub fn states(self) -> u16 {
        2
    }

    /// The most cells that news can travel in a generation.
    pub(crate) fn range(self) -> u32 {
        1
    }

    /// The next state of the centre of each block.
    pub(crate) fn table(self) -> Table {
        Table::from_fn(|block| self.0.next(block))
    }

    /// The tables that take the stored cells from an even and from an odd generation to the next.
    /// Under either of them empty space stays empty.
    pub(crate) fn phases(self) -> [Table; 2] {
        let table = self.table();
        let of_complement = || Table::from_fn(|block| table.get(block ^ FULL));
        match (table.get(0), table.get(FULL)) {
            (false, _) => [table; 2],
            (true, true) => [!of_complement(); 2],
            (true, false) => [!table, of_complement()],
        }
    }

    /// Whether even and odd generations are stepped differently.
    pub(crate) fn alternates(self) -> bool {
        // A rule that takes a block and its complement to opposite states has the same table for both.
        self.0.next(0) && !self.0.next(FULL) && matches!(self.phases(), [even, odd] if even != odd)
    }

    /// Whether a pattern that is turned or mirrored in this way goes on as it would have.
    pub(crate) fn is_symmetric_under(self, orientation: Orientation) -> bool {
        matches!(self.0, Family::Counted { neighbourhood: Neighbourhood::Moore, .. })
            || self.table().oriented(orientation) == self.table()
    }

    /// The rule that does the same to cells whose `x` and `y` are swapped.
    pub(crate) fn transposed(self) -> Self {
        if self.is_symmetric_under(Orientation::TRANSPOSED) {
            return self;
        }
        Self::from_table(self.table().oriented(Orientation::TRANSPOSED))
    }
}

impl Default for Rule {
    fn default() -> Self {
        Self::LIFE
    }
}

impl fmt::Display for Rule {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(&spelling::canonical(self.0))
    }
}

impl fmt::Debug for Rule {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(self, f)
    }
}

/// Reads any spelling of a rule that has no grid suffix.
impl FromStr for Rule {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        match text.parse()? {
            RuleSpec { rule, surface: None } => Ok(rule),
            _ => Err(Error::input(format_args!("'{text}' names a grid too: give the size separately"))),
        }
    }
}

/// A rule and the grid that its suffix names, if it has one: `B3/S23:T30,20`.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct RuleSpec {
    pub rule: Rule,
    pub surface: Option<Surface>,
}

impl RuleSpec {
    /// The states of a `History` or `Super` rule, all but two of which only mark cells.
    pub fn marked_states(text: &str) -> Option<u8> {
        let compact: String = text.split_whitespace().collect();
        parse::without_marks(compact.split(':').next()?).1
    }
}

impl FromStr for RuleSpec {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        let compact: String = text.split_whitespace().collect();
        let mut parts = compact.splitn(2, ':');
        let mut read = || {
            let rule = Rule(parse::family(parts.next().unwrap_or(""))?);
            Ok(Self { rule, surface: parts.next().map(Surface::from_suffix).transpose()? })
        };
        read().map_err(|why: Error| why.at(format_args!("the rule '{:.200}' is not supported", text.trim())))
    }
}

impl fmt::Display for RuleSpec {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.surface.and_then(Surface::suffix) {
            Some(suffix) => write!(f, "{}:{suffix}", self.rule),
            None => write!(f, "{}", self.rule),
        }
    }
}
