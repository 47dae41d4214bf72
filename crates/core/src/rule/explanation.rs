//! Rules and their states in plain words.

use super::family::{Conditions, Family};
use super::larger_than_life::{LargerThanLife, WideNeighbourhood};
use super::neighbourhood::Neighbourhood;
use super::{Rule, States, isotropic};
use crate::units::with_commas;
use std::ops::RangeInclusive;

/// A longer list of counts is cut short.
const MOST_LISTED: usize = 9;

impl Rule {
    /// A few sentences on what the rule does.
    #[doc(hidden)]
    pub fn explanation(&self) -> String {
        let fate = match self.family {
            Family::Counted { neighbourhood, birth, survival } => {
                let [birth, survival] = [birth, survival].map(|it| counts(it, neighbourhood));
                format!(
                    "A cell counts the live ones among {}. {}",
                    nearby(neighbourhood),
                    fates(birth, survival)
                )
            }
            Family::Map { neighbourhood, .. } => {
                let blocks = || neighbourhood.blocks(false);
                format!(
                    "A table gives the fate of a cell from itself and {}. Of their {} arrangements, {} leave it alive.",
                    nearby(neighbourhood),
                    blocks().count(),
                    blocks().filter(|&block| self.family.next(block)).count()
                )
            }
            Family::Elementary(number) => {
                let rows = (0..8).rev().filter(|row| number >> row & 1 == 1).map(|row| format!("{row:03b}"));
                let birth = either(rows.collect()).map_or("No cell is born.".to_owned(), |rows| {
                    format!("A cell is born if the three above it are {rows}.")
                });
                format!(
                    "One-dimensional: each generation adds a row below. {birth} No cell dies. \
                     On a grid one cell high, the new row replaces the old."
                )
            }
            Family::LargerThanLife(ref larger_than_life) => of_larger_than_life(larger_than_life),
            Family::File(ref file) => {
                let around = match file.diagram.cells() {
                    3 => "the two cells beside it",
                    _ => nearby(self.family.neighbourhood()),
                };
                format!(
                    "A table gives the next of a cell's {} states from its own and {around}.",
                    self.states()
                )
            }
        };
        let inversion = self
            .without_marks()
            .background(1)
            .then(|| "Empty space comes alive, and is then shown inverted.".to_owned());
        [Some(fate), inversion, of_states(self.states)].into_iter().flatten().collect::<Vec<_>>().join(" ")
    }

    /// What a state is for, in a word or three.
    #[doc(hidden)]
    pub fn meaning_of(&self, state: u8) -> &str {
        let named = self.file().and_then(|file| file.looks.names.get(usize::from(state)));
        match state {
            _ if let Some(name) = named.filter(|name| !name.is_empty()) => name,
            _ if named.is_some() && self.states() > 2 => "no name",
            0 => "dead",
            1 => "alive",
            _ if !self.states.are_marks() => "dying",
            2 => "once alive",
            3 | 7 => "marked, alive",
            4 | 8 => "marked, dead",
            5 => "start, alive",
            6 => "boundary",
            9 | 11 => "alive, own trail",
            10 | 12 => "trail",
            _ if state % 2 == 1 => "alive, no trail",
            _ => "label",
        }
    }
}

fn nearby(neighbourhood: Neighbourhood) -> &'static str {
    match neighbourhood {
        Neighbourhood::Moore => "its 8 neighbours",
        Neighbourhood::Hexagonal => "its 6 neighbours on a hexagonal grid",
        Neighbourhood::VonNeumann => "its 4 nearest neighbours",
    }
}

fn counts(conditions: Conditions, neighbourhood: Neighbourhood) -> Vec<String> {
    let shapes =
        conditions.0.into_iter().zip((0..).map(|count| isotropic::every_shape(neighbourhood, count)));
    let count = |(count, (own, all)): (u32, (u16, u16))| match own {
        0 => None,
        _ if own == all => Some(count.to_string()),
        _ => Some(format!("{count} (in {} of {} arrangements)", own.count_ones(), all.count_ones())),
    };
    (0..=neighbourhood.neighbours()).zip(shapes).filter_map(count).collect()
}

fn fates(birth: Vec<String>, survival: Vec<String>) -> String {
    let birth = either(birth).map_or("is never born".to_owned(), |counts| format!("is born with {counts}"));
    let survival =
        either(survival).map_or("never survives".to_owned(), |counts| format!("survives with {counts}"));
    format!("It {birth}, and {survival}.")
}

/// `2, 3 or 5`.
fn either(mut choices: Vec<String>) -> Option<String> {
    if choices.len() > MOST_LISTED {
        let others = choices.drain(MOST_LISTED - 1..).len();
        choices.push(format!("{others} more"));
    }
    let last = choices.pop()?;
    Some(if choices.is_empty() { last } else { format!("{} or {last}", choices.join(", ")) })
}

fn of_larger_than_life(larger_than_life: &LargerThanLife) -> String {
    let LargerThanLife { range, shape, spelling, .. } = larger_than_life;
    let name = WideNeighbourhood::NAMED
        .into_iter()
        .find(|(.., named)| named == shape)
        .map_or("custom", |(_, name, _)| name);
    let place = format!("its {name} neighbourhood of range {range}");
    let cells = shape.weights(*range).filter(|&weight| weight != 0).count() as u64;
    // Sums include the cell itself. They are given here as the rule spells them.
    let (counting, own_share) = if *shape == WideNeighbourhood::Gaussian || spelling.contains(",NW") {
        (format!("adds up weights over {place}, itself included"), 0)
    } else if spelling.contains(",M1,") {
        (format!("counts the live ones among the {} in {place}, itself included", with_commas(cells)), 0)
    } else {
        (format!("counts the live ones among the {} others in {place}", with_commas(cells - 1)), 1)
    };
    format!(
        "A cell {counting}. {}",
        fates(spans(&larger_than_life.birth, 0), spans(&larger_than_life.survival, own_share))
    )
}

fn spans(sums: &[RangeInclusive<i64>], less: i64) -> Vec<String> {
    let span = |sums: &RangeInclusive<i64>| match (sums.start() - less, sums.end() - less) {
        (first, last) if first == last => first.to_string(),
        (first, last) => format!("{first} to {last}"),
    };
    sums.iter().map(span).collect()
}

fn of_states(states: States) -> Option<String> {
    let fading = |time: &str| format!("One that dies fades for {time} before it can be born again.");
    let marks = |count| {
        format!(
            "Of its {count} states the odd ones are alive, the others are trails and marks, and 6 kills what touches it."
        )
    };
    match states {
        States::Two | States::Table(_) => None,
        States::Decaying(3) => Some(fading("a generation")),
        States::Decaying(count) => Some(fading(&format!("{} generations", count - 2))),
        States::History | States::Super => Some(marks(states.count())),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_family_is_explained_with_its_own_numbers() {
        for (rule, part) in [
            ("Life", "among its 8 neighbours. It is born with 3, and survives with 2 or 3."),
            ("B/S012V", "4 nearest neighbours. It is never born, and survives with 0, 1 or 2."),
            ("B2-a/S12", "born with 2 (in 5 of 6 arrangements), and"),
            ("B03/S23", "Empty space comes alive"),
            ("W110", "are 110, 101, 011, 010 or 001."),
            ("MAPAAD//w", "Of their 32 arrangements, 16 leave it alive."),
            ("Brian's Brain", "never survives. One that dies fades for a generation"),
            ("Fireworks", "fades for 19 generations"),
            ("LifeSuper", "Of its 26 states"),
            ("Bosco", "121 in its Moore neighbourhood of range 5, itself included. It is born with 34 to 45"),
            ("R5,C0,S33-57,B34-45", "120 others in its Moore neighbourhood of range 5. It is born with 34"),
            ("R2,C0,S2,5-7,B3,NN", "born with 3, and survives with 2 or 5 to 7."),
            ("R3,C0,S,B1,3,5,7,9,11,13,15,17,19", "13, 15 or 2 more, and never"),
            ("R1,C0,S2,B3,NW111101111", "adds up weights"),
        ] {
            let explanation = rule.parse::<Rule>().unwrap().explanation();
            assert!(explanation.contains(part), "{rule}: {explanation}");
        }
    }
}
