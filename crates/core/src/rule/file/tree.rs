//! `@TREE`: a decision diagram, a node on each line, children first.

use super::{Section, is_name, number_of_states, state, value_of};
use crate::error::{Error, Result};
use crate::rule::diagram::*;
use std::fmt::Write;
use std::hash::Hash;

/// The two neighbourhoods that a tree can have.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Neighbours {
    Four,
    Eight,
}

impl Neighbours {
    /// From the root down.
    fn places(self) -> &'static [Place] {
        const ALL: [Place; 9] =
            [NORTH_WEST, NORTH_EAST, SOUTH_WEST, SOUTH_EAST, NORTH, WEST, EAST, SOUTH, CENTRE];
        if self == Self::Four { &ALL[4..] } else { &ALL }
    }
}

#[derive(Default)]
struct Tree {
    states: Option<usize>,
    neighbours: Option<Neighbours>,
    promised: Option<usize>,
    builder: Option<Builder>,
    /// For each line, its node and its height.
    nodes: Vec<(Node, usize)>,
}

pub(super) fn read(section: &Section) -> Result<Diagram> {
    let mut tree = Tree::default();
    for line in section.statements() {
        tree.add(line.text).map_err(|error| line.blame(error))?;
    }
    tree.finish().map_err(|error| section.heading.blame(error))
}

impl Tree {
    fn add(&mut self, text: &str) -> Result<()> {
        if self.builder.is_some() {
            self.add_node(text)?;
        } else if let Some(count) = value_of(text, "num_states") {
            self.states = Some(number_of_states(count)?);
        } else if let Some(count) = value_of(text, "num_neighbors") {
            self.neighbours = Some(match count {
                "4" => Neighbours::Four,
                "8" => Neighbours::Eight,
                _ => {
                    return Err(Error::input(format_args!(
                        "a tree has 4 or 8 neighbours, not '{count:.20}'"
                    )));
                }
            });
        } else if let Some(count) = value_of(text, "num_nodes") {
            let malformed = |_| Error::input(format_args!("'{count:.20}' is not a number of nodes"));
            self.promised = Some(count.parse().map_err(malformed)?);
        } else {
            self.add_node(text)?;
        }
        Ok(())
    }

    fn shape(&self) -> Result<(usize, Neighbours, usize)> {
        match *self {
            Self { states: Some(states), neighbours: Some(neighbours), promised: Some(nodes), .. } => {
                Ok((states, neighbours, nodes))
            }
            _ => Err(Error::input("a tree starts with num_states=, num_neighbors= and num_nodes=")),
        }
    }

    fn add_node(&mut self, text: &str) -> Result<()> {
        let (states, ..) = self.shape()?;
        let words: Vec<_> = text.split_whitespace().collect();
        let height = words[0].parse().ok().filter(|&height| height > 0 && words.len() == states + 1);
        let height: usize = height.ok_or_else(|| {
            Error::input(format_args!("a node is its level and then {states} numbers, one for each state"))
        })?;
        let child = |word: &&str| match word.parse().ok().and_then(|index: usize| self.nodes.get(index)) {
            _ if height == 1 => state(word, states).map(Node::from),
            Some(&(node, below)) if below + 1 == height => Ok(node),
            _ => Err(Error::input(format_args!("{word:.20} is not an earlier node of level {}", height - 1))),
        };
        let children: Vec<_> = words[1..].iter().map(child).collect::<Result<_>>()?;
        let node = self.builder.get_or_insert_with(|| Builder::new(states)).node(&children)?;
        self.nodes.push((node, height));
        Ok(())
    }

    fn finish(self) -> Result<Diagram> {
        let (_, neighbours, promised) = self.shape()?;
        let (places, found) = (neighbours.places(), self.nodes.len());
        match (self.builder, self.nodes.last()) {
            _ if found != promised => {
                Err(Error::input(format_args!("the tree has {found} nodes, and num_nodes is {promised}")))
            }
            (Some(builder), Some(&(root, height))) if height == places.len() => {
                builder.finish(&[root], places)
            }
            _ => Err(Error::input(format_args!("the last node has to be of level {}", places.len()))),
        }
    }
}

/// The text of a rule file for any function of a cell and its neighbours. `note` adds the state at a place to a
/// summary of the cells so far, and `next` is asked once for each distinct summary of them all. The centre is last.
pub fn definition_by_summaries<S: Clone + Eq + Hash>(
    name: &str,
    states: usize,
    neighbours: Neighbours,
    start: S,
    note: impl Fn(&S, Place, u8) -> S,
    next: impl FnMut(&S) -> Result<u8>,
) -> Result<String> {
    if !is_name(name) {
        return Err(Error::input(format_args!(
            "'{name:.60}' cannot name a rule: use letters, digits, - and _"
        )));
    }
    let mut builder = Builder::new(number_of_states(&states.to_string())?);
    let root = builder.by_summaries(neighbours.places(), start, note, next)?;
    let diagram = builder.finish(&[root], neighbours.places())?;

    let mut lines = String::new();
    let (mut first_below, mut written) = (0, 0);
    for (height, level) in (1..).zip(diagram.levels().iter().rev()) {
        for children in diagram.nodes(level) {
            let _ = write!(lines, "{height}");
            children.iter().for_each(|&child| _ = write!(lines, " {}", first_below + child as usize));
            lines.push('\n');
        }
        first_below = written;
        written += diagram.nodes(level).len();
    }
    let count = neighbours.places().len() - 1;
    Ok(format!(
        "@RULE {name}\n\n@TREE\nnum_states={states}\nnum_neighbors={count}\nnum_nodes={written}\n{lines}"
    ))
}
