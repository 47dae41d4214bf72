//! Rules: what the next state of a cell is, how that is spelled, and the circuits that compute it.

pub mod circuit;
pub mod diagram;
mod explanation;
mod family;
pub mod file;
mod isotropic;
pub mod larger_than_life;
mod names;
mod neighbourhood;
mod parse;
#[cfg(target_family = "wasm")]
mod serialised;
mod spec;
mod spelling;
pub mod states;
mod table;
#[cfg(test)]
mod tests;
mod transition;
mod transitions;

use crate::error::{Error, Result};
use crate::space::{Axis, Beyond, LinearMap, Orientation, Rect, Surface};
use family::{Conditions, Family};
use file::{Definition, Nearby, RuleFile};
use larger_than_life::LargerThanLife;
use neighbourhood::Neighbourhood;
pub use spec::RuleSpec;
pub use states::States;
use std::fmt;
use std::path::Path;
use std::sync::Arc;
use table::CENTRE;
pub use table::{Block, FULL, Table, cell as block_cell};
pub use transition::Transition;
pub use transitions::Transitions;

/// What decides a cell's next state. Clones share the definition.
///
/// It is read from any spelling that Golly has: Life-like (`B3/S23`), isotropic (`B2-a/S12`), hexagonal
/// (`B2/S34H`, `B2o/S2m34H`), von Neumann (`B13/S012V`), one-dimensional (`W110`), any table at all (`MAP...`), Generations
/// (`345/2/4`), Larger than Life (`R5,C0,M1,S34..58,B34..45,NM`), or with marks (`LifeHistory`, `B36/S23Super`).
/// It is also read from the whole text of one of Golly's `.rule` files, or from the name of one: `WireWorld`,
/// `Langtons-Ant`, `Langtons-Loops` and `JvN29` are built in, and any other is looked for in the folders of
/// `TORUS_LIFE_RULES`, the user's own and an installed Golly's.
///
/// Under B0 empty space comes alive. On a bounded grid the cells that are read, written and counted are still the
/// true ones. With an endless side they are those that differ from the [background](Self::background).
///
/// ```
/// # use torus_life_core as torus_life;
/// let rule: torus_life::Rule = "HighLife".parse()?;
/// assert_eq!(rule.to_string(), "B36/S23");
/// # Ok::<(), torus_life::Error>(())
/// ```
#[derive(Clone, PartialEq, Eq, Hash)]
pub struct Rule {
    family: Family,
    states: States,
}

impl Rule {
    /// Conway's Game of Life, `B3/S23`.
    pub const LIFE: Self = Self::from_masks(1 << 3, 1 << 2 | 1 << 3);

    /// The Life-like rule in which bit n of a mask stands for n live neighbours.
    pub(crate) const fn from_masks(birth: u16, survival: u16) -> Self {
        let family = Family::Counted {
            neighbourhood: Neighbourhood::Moore,
            birth: Conditions::of_counts(birth),
            survival: Conditions::of_counts(survival),
        };
        Self { family, states: States::Two }
    }

    /// Reads one of Golly's `.rule` files.
    pub fn open(path: impl AsRef<Path>) -> Result<Self> {
        Self::defined_by(&Definition::open(path.as_ref())?)
    }

    /// The rule in which `next` gives a cell's next state, from its own and those of its neighbours.
    ///
    /// `neighbourhood` is `Moore`, `vonNeumann`, `hexagonal` or `oneDimensional`, and the neighbours go clockwise
    /// from the north, or from west to east. If `next` `ignores_order`, they come sorted instead. It is called once
    /// for each case, and more than about five million are refused.
    ///
    /// ```
    /// # use torus_life_core as torus_life;
    /// let copy_the_west = torus_life::Rule::from_function("Drift", 5, "oneDimensional", false, |_, beside| Ok(beside[0]))?;
    /// assert_eq!((copy_the_west.to_string(), copy_the_west.states()), ("Drift".to_owned(), 5));
    /// # Ok::<(), torus_life::Error>(())
    /// ```
    pub fn from_function(
        name: &str,
        states: u16,
        neighbourhood: &str,
        ignores_order: bool,
        mut next: impl FnMut(u8, &[u8]) -> Result<u8>,
    ) -> Result<Self> {
        let checked = |cell, around: &[u8]| match next(cell, around)? {
            state if u16::from(state) < states => Ok(state),
            state => Err(Error::input(format_args!(
                "for {cell} among {around:?} the function gives {state}, and the states are 0 to {}",
                states - 1
            ))),
        };
        let text = file::definition_by_function(name, states.into(), neighbourhood, ignores_order, checked)?;
        Self::defined_by(&Definition::new(text, name))
    }

    /// Where the name of this rule means this rule, whatever else has that name.
    #[doc(hidden)]
    pub fn as_nearby(&self) -> Nearby {
        let carried = self.definition().map(|text| Definition::new(text, self.to_string()));
        Nearby { carried: carried.into_iter().collect(), folder: None }
    }

    #[doc(hidden)]
    pub fn defined_by(definition: &Definition) -> Result<Self> {
        Ok(Self::of_file(RuleFile::read(definition)?.into()))
    }

    /// Whether its `definition` is this one, but for spaces.
    pub(crate) fn is_defined_by(&self, definition: &Definition) -> bool {
        self.definition().is_some_and(|text| text.split_whitespace().eq(definition.text.split_whitespace()))
    }

    fn of_file(file: Arc<RuleFile>) -> Self {
        let states = match file.diagram.states() as u16 {
            2 if !file.fills_empty_space() => States::Two,
            count => States::Table(count),
        };
        Self { family: Family::File(file), states }
    }

    /// The text of the rule's file, if its name is not enough on another machine. It parses as the same rule.
    pub fn definition(&self) -> Option<&str> {
        self.file().filter(|file| !file.is_built_in).map(|file| &*file.text)
    }

    /// What parses as this rule anywhere: its definition, or else its spelling.
    #[doc(hidden)]
    pub fn in_full(&self) -> String {
        self.definition().map_or_else(|| self.to_string(), str::to_owned)
    }

    #[doc(hidden)]
    pub fn file(&self) -> Option<&Arc<RuleFile>> {
        if let Family::File(file) = &self.family { Some(file) } else { None }
    }

    /// The file of a rule whose states are `States::Table`. Any other runs as if it had been spelled out.
    #[doc(hidden)]
    pub fn many_state_table(&self) -> Option<&Arc<RuleFile>> {
        self.file().filter(|_| self.states != States::Two)
    }

    /// That of a table whose circuit would be too large.
    #[doc(hidden)]
    pub fn look_up(&self) -> Option<&Arc<diagram::LookUp>> {
        self.many_state_table().filter(|file| file.circuit().is_none()).map(|file| file.look_up())
    }

    /// Whether it is a table under which cells in state 0 change by themselves. Unlike B0, that is run as it is.
    #[doc(hidden)]
    pub fn fills_empty_space(&self) -> bool {
        self.file().is_some_and(|file| file.fills_empty_space())
    }

    /// Whether some of the cells of `surface` can be taken off it, and run alone on the unbounded plane.
    #[doc(hidden)]
    pub fn has_objects_on(&self, surface: Surface) -> bool {
        self.on_a_line(surface).is_none() && !self.fills_empty_space()
    }

    /// How many states a cell can be in.
    pub fn states(&self) -> u16 {
        self.states.count()
    }

    #[doc(hidden)]
    pub fn kind_of_states(&self) -> States {
        self.states
    }

    /// Whether this is a `History` or `Super` rule, whose live cells are those in odd states.
    #[doc(hidden)]
    pub fn has_marks(&self) -> bool {
        self.states.are_marks()
    }

    /// How many states a soup has. No state of a table is more alive than another, so there it has them all.
    #[doc(hidden)]
    pub fn states_in_a_soup(&self) -> u16 {
        if self.file().is_some() { self.states() } else { 2 }
    }

    /// Whether cells with marks come under this rule as they are. A table may well be one's own `History`.
    #[doc(hidden)]
    pub fn keeps_marks(&self) -> bool {
        self.has_marks() || self.file().is_some() && self.states() > 2
    }

    /// The two-state rule that a `History` or `Super` rule dresses up. Any other is unchanged.
    #[doc(hidden)]
    pub fn without_marks(&self) -> Self {
        if self.states.are_marks() { Self { states: States::Two, ..self.clone() } } else { self.clone() }
    }

    /// The `History` rule that dresses up a two-state one.
    #[doc(hidden)]
    pub fn with_history(&self) -> Result<Self> {
        format!("{self}History").parse().map_err(|_| {
            Error::input(format_args!(
                "{self:.60} has no History form: that takes two states and no range or table"
            ))
        })
    }

    /// Whether its cells are those of a hexagonal grid, on which the north-east and the south-west do not touch.
    #[doc(hidden)]
    pub fn is_hexagonal(&self) -> bool {
        let Family::LargerThanLife(rule) = &self.family else {
            return self.family.neighbourhood() == Neighbourhood::Hexagonal;
        };
        let mirror = Orientation { mirrors_x: true, ..Orientation::UNCHANGED };
        rule.is_unchanged_by(LinearMap::THIRD_OF_A_TURN) && !rule.is_unchanged_by(mirror.into())
    }

    /// The definition of a rule for which a table of 3x3 blocks is not enough.
    #[doc(hidden)]
    pub fn larger_than_life(&self) -> Option<&LargerThanLife> {
        match &self.family {
            Family::LargerThanLife(larger_than_life) if !larger_than_life.fits_a_block() => {
                Some(larger_than_life)
            }
            _ => None,
        }
    }

    /// Whether the rule is spelled as Larger than Life, whatever its range.
    pub(crate) fn is_spelled_as_larger_than_life(&self) -> bool {
        matches!(self.family, Family::LargerThanLife(_))
    }

    /// Whether it is an isotropic hexagonal rule, which Golly cannot read.
    pub(crate) fn has_hexagonal_letters(&self) -> bool {
        let Family::Counted { neighbourhood: hexagonal @ Neighbourhood::Hexagonal, birth, survival } =
            self.family
        else {
            return false;
        };
        let has_letters = |count: u32| {
            let shapes = [birth, survival].map(|conditions| conditions.0[count as usize]);
            shapes.iter().any(|&shapes| shapes != 0 && shapes != isotropic::every_shape(hexagonal, count))
        };
        (2..=4).any(has_letters)
    }

    /// Whether empty space is alive in a generation, as it can be under B0. Engines and Golly's files then hold the
    /// complement of the true cells. The states of a `History` or `Super` rule are always as they are held.
    pub fn background(&self, generation: u64) -> bool {
        let (fills, stays_full) = match self.larger_than_life() {
            Some(larger_than_life) => (larger_than_life.fills_empty_space(), !larger_than_life.alternates()),
            None => (self.family.next(0), self.family.next(FULL)),
        };
        let is_held_as_it_is = self.has_marks() || self.elementary().is_some() || self.file().is_some();
        fills && !is_held_as_it_is && (stays_full || generation % 2 == 1)
    }

    /// The cells of a bounded grid, if they are stored as their complement in this generation.
    #[doc(hidden)]
    pub fn inverted_grid(&self, surface: Surface, generation: u64) -> Option<Rect> {
        surface.size().filter(|_| self.background(generation)).map(|size| size.area())
    }

    /// Wolfram's number for a one-dimensional rule.
    fn elementary(&self) -> Option<u8> {
        if let Family::Elementary(number) = self.family { Some(number) } else { None }
    }

    /// Wolfram's number, if the surface is a single row which a one-dimensional rule steps in place.
    #[doc(hidden)]
    pub fn on_a_line(&self, surface: Surface) -> Option<u8> {
        self.elementary().filter(|_| surface.side(Axis::Y) == Some(1))
    }

    /// The two-state rule with this table.
    #[doc(hidden)]
    pub fn from_table(table: Table) -> Self {
        Self { family: Family::Map { neighbourhood: Neighbourhood::Moore, table }, states: States::Two }
    }

    /// A two-state rule with so many states, as under Generations. It is spelled by counts if they are enough.
    pub(crate) fn simplest(&self, states: usize) -> Result<Self> {
        let counts = |centre: Block| {
            let lowest = |count: u32| (1u16 << count) - 1;
            let lives = |count| self.family.next((lowest(count) & 0xf0) << 1 | centre | lowest(count) & 0x0f);
            (0..=8).map(|count| u16::from(lives(count)) << count).sum()
        };
        let counted = Self::from_masks(counts(0), counts(CENTRE));
        let simplest = if counted.table() == self.table() { &counted } else { self };
        if states == 2 { Ok(simplest.clone()) } else { format!("{simplest}/{states}").parse() }
    }

    /// Whether the table is all there is to the rule. Only then can it run in the sparse form.
    #[doc(hidden)]
    pub fn is_binary_3x3(&self) -> bool {
        self.states == States::Two && self.larger_than_life().is_none()
    }

    /// What a message calls the family of a rule that is not plain.
    #[doc(hidden)]
    pub fn family_name(&self) -> &'static str {
        match (&self.family, self.states) {
            (Family::LargerThanLife(_), _) => "Larger than Life",
            (_, States::Decaying(_)) => "Generations",
            (_, States::History) => "History",
            (_, States::Super) => "Super",
            (_, States::Table(_)) => "table",
            (_, States::Two) => "two-state",
        }
    }

    /// Roughly how many times as long a cell takes as under Life.
    #[doc(hidden)]
    pub fn effort(&self) -> f64 {
        if let Some(file) = self.many_state_table() {
            return file.circuit().map_or(100.0, |circuit| 1.0 + circuit.steps.len() as f64 / 16.0);
        }
        let states = (self.states.digits() + self.states.signals()) as f64;
        if self.larger_than_life().is_some() { 30.0 } else { states }
    }

    /// Refuses a grid that has no meaning under this rule.
    #[doc(hidden)]
    pub fn check_surface(&self, surface: Surface) -> Result<()> {
        let is_a_bounded_line = surface.size().is_some_and(|size| size.height() == 1);
        if self.elementary().is_some_and(|number| number % 2 == 1) && !is_a_bounded_line {
            return Err(Error::input(format_args!(
                "{self} has an odd number, so it fills empty space: it needs a bounded grid one cell high"
            )));
        }
        if self.fills_empty_space() && surface.size().is_none() {
            return Err(Error::input(format_args!(
                "under {self} empty space does not stay in state 0, so it needs a grid with no endless side"
            )));
        }
        let Family::LargerThanLife(larger_than_life) = &self.family else { return Ok(()) };
        let range = larger_than_life.range;
        let Rect { width, height, .. } = surface.area;
        let is_known = surface.size().is_some() && surface.beyond() != Beyond::Glued;
        if !is_known && surface != Surface::UNBOUNDED {
            Err(Error::input(format_args!(
                "Larger than Life runs on a torus, a plane or the unbounded plane, not on a {surface}"
            )))
        } else if width.min(height) < 2 * u64::from(range) {
            Err(Error::input(format_args!(
                "a {surface} is too small for a range of {range}: each side must be at least {}",
                2 * range
            )))
        } else {
            Ok(())
        }
    }

    /// The most cells that a change can travel in a generation.
    #[doc(hidden)]
    pub fn range(&self) -> u32 {
        self.larger_than_life().map_or(1, |larger_than_life| larger_than_life.range)
    }

    /// The table that says whether any neighbour is alive.
    #[doc(hidden)]
    pub fn any_neighbour(&self) -> Table {
        Table::from_fn(|block| block & self.neighbours() != 0)
    }

    /// The cells of a block that are neighbours of its centre.
    #[doc(hidden)]
    pub fn neighbours(&self) -> Block {
        self.family.neighbourhood().cells() & !CENTRE
    }

    /// Whether the centre of each block of live and dead cells is alive next.
    #[doc(hidden)]
    pub fn table(&self) -> Table {
        Table::from_fn(|block| self.family.next(block))
    }

    /// The tables that take the stored cells from an even and from an odd generation to the next.
    /// Under either of them empty space stays empty.
    #[doc(hidden)]
    pub fn phases(&self) -> [Table; 2] {
        let table = if self.many_state_table().is_some() { Table::NEVER } else { self.table() };
        let of_complement = || Table::from_fn(|block| table.get(block ^ FULL));
        match (table.get(0), table.get(FULL)) {
            (false, _) => [table; 2],
            (true, true) => [!of_complement(); 2],
            (true, false) => [!table, of_complement()],
        }
    }

    /// Whether even and odd generations are stepped differently.
    #[doc(hidden)]
    pub fn alternates(&self) -> bool {
        if let Some(larger_than_life) = self.larger_than_life() {
            return larger_than_life.alternates();
        }
        // A rule that takes a block and its complement to opposite states has the same table for both.
        self.family.next(0) && !self.family.next(FULL) && matches!(self.phases(), [even, odd] if even != odd)
    }

    /// Whether a pattern that is turned or mirrored in this way goes on as it would have.
    #[doc(hidden)]
    pub fn is_symmetric_under(&self, orientation: Orientation) -> bool {
        if let Some(file) = self.many_state_table() {
            return file.diagram.is_unchanged_by(orientation.into());
        }
        let is_symmetric = |table: Table| table.oriented(orientation) == table;
        matches!(self.family, Family::Counted { neighbourhood: Neighbourhood::Moore, .. })
            || is_symmetric(self.table())
                && (self.states.signals() == 0 || is_symmetric(self.any_neighbour()))
    }

    /// As `is_symmetric_under`, for any range, and for the turns of a hexagonal grid too.
    #[doc(hidden)]
    pub fn is_unchanged_by(&self, map: LinearMap) -> bool {
        if let Some(larger_than_life) = self.larger_than_life() {
            return larger_than_life.is_unchanged_by(map);
        }
        if let Some(file) = self.many_state_table() {
            return file.diagram.is_unchanged_by(map);
        }
        let is_unchanged = |table: Table| table.is_unchanged_by(map);
        is_unchanged(self.table()) && (self.states.signals() == 0 || is_unchanged(self.any_neighbour()))
    }

    /// For a plain rule, the one that does the same to cells whose `x` and `y` are swapped.
    #[doc(hidden)]
    pub fn transposed(&self) -> Self {
        if self.is_symmetric_under(Orientation::TRANSPOSED) {
            return self.clone();
        }
        let table = self.table().oriented(Orientation::TRANSPOSED);
        Self { family: Family::Map { neighbourhood: Neighbourhood::Moore, table }, states: self.states }
    }
}

impl Default for Rule {
    fn default() -> Self {
        Self::LIFE
    }
}

impl fmt::Display for Rule {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(&spelling::canonical(&self.family, self.states))
    }
}

impl fmt::Debug for Rule {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(self, f)
    }
}
