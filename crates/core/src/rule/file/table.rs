//! `@TABLE`: transitions with variables and symmetries, of which the first that matches wins.

use super::{Line, Section, number_of_states, state, value_of};
use crate::error::{Error, Result};
use crate::rule::diagram::*;
use std::collections::{BTreeMap, HashMap};
use std::rc::Rc;

/// The cells in the order of a transition. After the centre they go round it.
pub(super) const NEIGHBOURHOODS: [(&str, &[Place]); 4] = [
    ("Moore", &[CENTRE, NORTH, NORTH_EAST, EAST, SOUTH_EAST, SOUTH, SOUTH_WEST, WEST, NORTH_WEST]),
    ("vonNeumann", &[CENTRE, NORTH, EAST, SOUTH, WEST]),
    ("hexagonal", &[CENTRE, NORTH, EAST, SOUTH_EAST, SOUTH, WEST, NORTH_WEST]),
    ("oneDimensional", &[CENTRE, WEST, EAST]),
];

#[derive(Clone, Copy)]
enum Symmetries {
    /// So many turns of the ring of neighbours, and whether it may be mirrored too.
    Dihedral {
        turns: usize,
        mirrors: bool,
    },
    Permute,
}

impl Symmetries {
    /// Those that a ring of so many neighbours can have.
    fn of_ring(neighbours: usize) -> Vec<(&'static str, Self)> {
        let turns = |turns| Self::Dihedral { turns, mirrors: false };
        let mirrored = |turns| Self::Dihedral { turns, mirrors: true };
        let mut all = vec![("none", turns(1))];
        match neighbours {
            2 => all.push(("reflect", turns(2))),
            6 => all.extend([
                ("rotate2", turns(2)),
                ("rotate3", turns(3)),
                ("rotate6", turns(6)),
                ("rotate6reflect", mirrored(6)),
            ]),
            _ => all.extend([
                ("reflect", mirrored(1)),
                ("reflect_horizontal", mirrored(1)),
                ("rotate4", turns(4)),
                ("rotate4reflect", mirrored(4)),
            ]),
        }
        if neighbours == 8 {
            all.extend([("rotate8", turns(8)), ("rotate8reflect", mirrored(8))]);
        }
        all.push(("permute", Self::Permute));
        all
    }
}

#[derive(Clone, Copy)]
enum Term {
    Among(StateSet),
    State(u8),
    /// The index of a variable in `Transition::bound`.
    Bound(usize),
}

struct Transition<'a> {
    line: Line<'a>,
    /// A term for each cell, and then the next state.
    terms: Vec<Term>,
    /// The values of the variables that appear more than once, in the order of their names.
    bound: Vec<Rc<[u8]>>,
}

#[derive(Default)]
struct Table<'a> {
    states: Option<usize>,
    places: Option<&'static [Place]>,
    /// The last counts for the whole table.
    symmetries: Option<(Line<'a>, &'a str)>,
    variables: HashMap<&'a str, Rc<[u8]>>,
    transitions: Vec<Transition<'a>>,
}

pub(super) fn read(section: &Section) -> Result<Diagram> {
    let mut table = Table::default();
    for line in section.statements() {
        table.add(line).map_err(|error| line.blame(error))?;
    }
    let (states, places) = table.shape().map_err(|error| section.heading.blame(error))?;
    let (line, name) = table.symmetries.ok_or_else(|| section.heading.blame(missing("symmetries:none")))?;
    let symmetries = one_of(name, &Symmetries::of_ring(places.len() - 1), "this neighbourhood's symmetries")
        .map_err(|error| line.blame(error))?;

    let mut expansion =
        Expansion { builder: Builder::new(states), symmetries, parts: Vec::new(), closed: Vec::new() };
    for transition in &table.transitions {
        expansion.add_transition(transition).map_err(|error| transition.line.blame(error))?;
    }
    expansion.finish(states, places).map_err(|error| section.heading.blame(error))
}

fn missing(example: &str) -> Error {
    Error::input(format_args!(
        "the table needs a line such as '{example}' before its variables and transitions"
    ))
}

pub(super) fn one_of<T: Copy>(name: &str, choices: &[(&str, T)], what: &str) -> Result<T> {
    let found = choices.iter().find(|(known, _)| known.eq_ignore_ascii_case(name));
    found.map(|&(_, choice)| choice).ok_or_else(|| {
        let names: Vec<_> = choices.iter().map(|&(name, _)| name).collect();
        Error::input(format_args!("'{name:.40}' is not among {what}: {}", names.join(", ")))
    })
}

fn words(text: &str) -> impl Iterator<Item = &str> {
    text.split(|mark: char| mark.is_whitespace() || ",={}[]".contains(mark)).filter(|word| !word.is_empty())
}

fn is_number(word: &str) -> bool {
    word.bytes().all(|byte| byte.is_ascii_digit())
}

impl<'a> Table<'a> {
    fn shape(&self) -> Result<(usize, &'static [Place])> {
        let states = self.states.ok_or_else(|| missing("n_states:4"))?;
        Ok((states, self.places.ok_or_else(|| missing("neighborhood:Moore"))?))
    }

    fn add(&mut self, line: Line<'a>) -> Result<()> {
        let has_begun = !self.variables.is_empty() || !self.transitions.is_empty();
        let shape = (self.states, self.places);
        if let Some(count) = value_of(line.text, "n_states") {
            self.states = Some(number_of_states(count)?);
        } else if let Some(name) =
            value_of(line.text, "neighborhood").or(value_of(line.text, "neighbourhood"))
        {
            self.places = Some(one_of(name, &NEIGHBOURHOODS, "the neighbourhoods")?);
        } else if let Some(name) = value_of(line.text, "symmetries") {
            self.symmetries = Some((line, name));
        } else if words(line.text).next().is_some_and(|word| word.eq_ignore_ascii_case("var")) {
            self.add_variable(line.text)?;
        } else {
            self.add_transition(line)?;
        }
        if has_begun && shape != (self.states, self.places) {
            return Err(Error::input(
                "the states and the neighbourhood cannot change in the middle of a table",
            ));
        }
        Ok(())
    }

    fn add_variable(&mut self, text: &'a str) -> Result<()> {
        const MOST_VALUES: usize = 4096;
        let malformed = || Error::input("a variable is defined like 'var a={0,1,2}'");
        let mut words = words(text).skip(1);
        let name = words.next().ok_or_else(malformed)?;
        let mut values = Vec::new();
        for word in words {
            match self.variables.get(word) {
                Some(others) => values.extend(others.iter()),
                None => values.push(self.state(word)?),
            }
            if values.len() > MOST_VALUES {
                return Err(Error::input("the variable is past the limit of 4,096 values"));
            }
        }
        if values.is_empty() {
            return Err(malformed());
        }
        self.variables.insert(name, values.into());
        Ok(())
    }

    fn state(&self, word: &str) -> Result<u8> {
        if !is_number(word) {
            return Err(Error::input(format_args!("'{word:.40}' is neither a state nor a variable")));
        }
        state(word, self.shape()?.0)
    }

    fn add_transition(&mut self, line: Line<'a>) -> Result<()> {
        let (states, places) = self.shape()?;
        let mut words: Vec<_> = words(line.text).collect();
        let has_no_commas = !line.text.contains(',') && words.first().is_some_and(|first| is_number(first));
        if has_no_commas && states <= 10 && words[0].len() > 1 {
            words = (0..words[0].len()).map(|digit| &words[0][digit..=digit]).collect();
        }
        // Golly takes any more for a remark.
        words.truncate(places.len() + 1);
        if words.len() <= places.len() {
            return Err(Error::input(format_args!(
                "a transition needs {} entries, for the cell, its neighbours and its next state, and this has {}",
                places.len() + 1,
                words.len()
            )));
        }
        let is_repeated = |word: &&&str| words.iter().filter(|other| other == word).count() > 1;
        let bound: BTreeMap<_, _> = words
            .iter()
            .filter(is_repeated)
            .filter_map(|&word| Some((word, self.variables.get(word)?)))
            .collect();
        let term = |&word: &&str| {
            Ok(match (bound.keys().position(|&name| name == word), self.variables.get(word)) {
                (Some(index), _) => Term::Bound(index),
                (None, Some(values)) if values.len() == 1 => Term::State(values[0]),
                (None, Some(values)) => Term::Among(StateSet::of(values.iter().copied())),
                (None, None) => Term::State(self.state(word)?),
            })
        };
        let terms: Vec<_> = words.iter().map(term).collect::<Result<_>>()?;
        if let Term::Among(_) = terms[places.len()] {
            return Err(Error::input(format_args!(
                "the next state is the variable '{:.40}', which none of the cells gives a value",
                words[places.len()]
            )));
        }
        self.transitions.push(Transition { line, terms, bound: bound.into_values().cloned().collect() });
        Ok(())
    }
}

/// The diagram of the transitions so far.
struct Expansion {
    builder: Builder,
    symmetries: Symmetries,
    /// In their order, with the number of pieces in each. Only equals are joined, or each small piece would cost a
    /// copy of the wide nodes above it.
    parts: Vec<(Node, usize)>,
    /// The parts before those, which have turned out too large to join.
    closed: Vec<Node>,
}

impl Expansion {
    /// Overlaps are decided by the order of the bindings, in which the first variable changes fastest.
    fn add_transition(&mut self, Transition { terms, bound, .. }: &Transition) -> Result<()> {
        let bindings = bound.iter().fold(1usize, |count, values| count.saturating_mul(values.len()));
        self.builder.afford(bindings.saturating_mul(terms.len()))?;
        for mut binding in 0..bindings {
            let mut take = |values: &Rc<[u8]>| {
                let value = values[binding % values.len()];
                binding /= values.len();
                value
            };
            let values: Vec<_> = bound.iter().map(&mut take).collect();
            let mut next = 0;
            let mut set = |term: &Term| {
                next = match *term {
                    Term::Among(set) => return set,
                    Term::State(state) => state,
                    Term::Bound(index) => values[index],
                };
                StateSet::of([next])
            };
            let sets: Vec<_> = terms.iter().map(&mut set).collect();
            let around = self.around(&sets[1..sets.len() - 1], next.into())?;
            let piece = self.builder.in_order(&sets[..1], around)?;
            self.add_piece(piece)?;
        }
        Ok(())
    }

    fn around(&mut self, ring: &[StateSet], next: Node) -> Result<Node> {
        let Symmetries::Dihedral { turns, mirrors } = self.symmetries else {
            return self.builder.in_any_order(ring, next);
        };
        let mut images = Vec::new();
        for turn in (0..ring.len()).step_by(ring.len() / turns) {
            let mut image = ring.to_vec();
            image.rotate_left(turn);
            images.push(image.clone());
            if mirrors {
                image[1..].reverse();
                images.push(image);
            }
        }
        images.sort_unstable();
        images.dedup();
        images.iter().try_fold(NO_MATCH, |others, image| {
            let own = self.builder.in_order(image, next)?;
            self.builder.overlay(others, own)
        })
    }

    fn add_piece(&mut self, mut node: Node) -> Result<()> {
        let mut pieces = 1;
        while let Some(&(earlier, _)) = self.parts.last().filter(|(_, others)| *others == pieces) {
            let Some(joined) = self.builder.join(earlier, node) else {
                self.close()?;
                break;
            };
            self.parts.pop();
            (node, pieces) = (joined, 2 * pieces);
        }
        self.parts.push((node, pieces));
        Ok(())
    }

    /// Joins as many of the parts as can be.
    fn close(&mut self) -> Result<()> {
        let mut last_first: Vec<Node> = Vec::new();
        for (part, _) in self.parts.drain(..).rev() {
            match last_first.last_mut() {
                Some(later) if let Some(joined) = self.builder.join(part, *later) => *later = joined,
                _ => last_first.push(part),
            }
        }
        self.closed.extend(last_first.into_iter().rev());
        if self.closed.len() > MOST_PARTS { Err(too_large()) } else { Ok(()) }
    }

    /// Where nothing matches, a cell stays as it is.
    fn finish(mut self, states: usize, places: &[Place]) -> Result<Diagram> {
        let anything = vec![StateSet::of(0..=u8::MAX); places.len() - 1];
        let staying = (0..states as Node).map(|state| self.builder.in_order(&anything, state));
        let staying = staying.collect::<Result<Vec<_>>>()?;
        self.parts.push((self.builder.node(&staying)?, 0));
        self.close()?;
        self.builder.finish(&self.closed, places)
    }
}
