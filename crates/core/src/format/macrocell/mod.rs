//! Golly's macrocell: a quadtree, one node a line, children first.

mod states;

use super::input::{Input, after, is_blank, quoted, stray, trimmed};
use super::metadata::{Metadata, definition_as_comments, split_tag, tagged_notes};
use super::output::Output;
use crate::cells::layers::Layers;
use crate::cells::pattern::{Anchor, Document, Pattern};
use crate::cells::quadtree::{EMPTY, LEAF_LEVEL, Node, NodeId, Quadtree, check_children};
use crate::error::{Error, Result};
use crate::memory::push;

const MAX_NODES: usize = 1 << 26;

pub(super) fn read(input: &mut Input, mut metadata: Metadata) -> Result<Pattern> {
    let mut tree = Nodes {
        children: vec![[EMPTY; 4]],
        leaves: Layers::of_two_states(vec![0]),
        levels: vec![0],
        used: vec![true],
    };
    input.skip_line()?;
    input.for_each_line(|line| match line.strip_prefix('#') {
        Some(comment) => match split_tag(comment) {
            Some(('R', rule)) => metadata.set_rule(rule),
            Some(('G', generation)) => metadata.set_generation(trimmed(generation)),
            _ if after(comment, "FRAMES ").is_some() => {
                Err(Error::input("timelines are not supported: delete the timeline in Golly and save again"))
            }
            _ => metadata.add_comment(comment),
        },
        None if line.starts_with(['.', '*', '$']) => tree.add_leaf(leaf(line)?),
        None => tree.add_branch(line, &mut metadata),
    })?;

    let root = tree.levels.len() - 1;
    if tree.used[..root].contains(&false) {
        return Err(Error::input("some nodes are no part of the last one, so the file is cut short"));
    }
    let Nodes { children, leaves, levels, .. } = tree;
    let trees = leaves.try_map(|mut leaves| {
        if let level @ (1 | 2) = levels[root] {
            leaves[root] <<= 9 * (4 - (1 << (level - 1))); // From the corner of the leaf to its centre.
        }
        let mut nodes = Vec::new();
        for ((&level, &children), cells) in levels.iter().zip(&children).zip(leaves) {
            push(
                &mut nodes,
                if level > LEAF_LEVEL { Node::Branch { level, children } } else { Node::Leaf(cells) },
            )?;
        }
        Quadtree::from_nodes(nodes)
    })?;
    Ok(metadata.into_pattern_with_states(trees, Anchor::Absolute))
}

/// The nodes read so far, with an entry for each in every list. A multi-state file has squares smaller than a
/// leaf, and each is kept in the top-left corner of one.
struct Nodes {
    children: Vec<[NodeId; 4]>,
    /// The layers share their branches, and differ only in the cells of their leaves.
    leaves: Layers<Vec<u64>>,
    levels: Vec<u8>,
    used: Vec<bool>,
}

impl Nodes {
    /// `cells` gives the node's cells in a layer, from that layer's earlier leaves and the digit that it holds.
    fn add(
        &mut self,
        level: u8,
        children: [NodeId; 4],
        cells: impl Fn(&[u64], Option<usize>) -> u64,
    ) -> Result<()> {
        if self.levels.len() > MAX_NODES {
            return Err(Error::input("the tree is past the limit of 2^26 nodes"));
        }
        let Layers { occupied, digits, .. } = &mut self.leaves;
        let digits = digits.iter_mut().enumerate().map(|(place, digit)| (Some(place), digit));
        for (place, leaves) in digits.chain([(None, occupied)]) {
            let leaf = cells(leaves, place);
            push(leaves, leaf)?;
        }
        push(&mut self.children, children)?;
        push(&mut self.levels, level)?;
        push(&mut self.used, false)
    }

    /// The cells are in state 1.
    fn add_leaf(&mut self, cells: u64) -> Result<()> {
        self.add(LEAF_LEVEL, [EMPTY; 4], |_, place| if matches!(place, None | Some(0)) { cells } else { 0 })
    }

    fn add_branch(&mut self, line: &str, metadata: &mut Metadata) -> Result<()> {
        let malformed = || Error::input(format_args!("{} is not a node such as '4 0 1 0 2'", quoted(line)));
        let mut numbers = line.split(is_blank).filter(|word| !word.is_empty()).map(str::parse::<NodeId>);
        let mut next = || numbers.next().and_then(Result::ok).ok_or_else(malformed);
        let level = next()?;
        let children = [next()?, next()?, next()?, next()?];
        if level == 0 || numbers.next().is_some() {
            return Err(malformed());
        }
        let level = u8::try_from(level)
            .map_err(|_| Error::input(format_args!("level {level} is past the depth limit of 255")))?;

        if level == 1 {
            for state in children {
                self.leaves.make_room_for(metadata.check_state(state)?, |leaves| vec![0; leaves.len()]);
            }
            let is_set =
                |state: u32, place: Option<usize>| place.map_or(state, |place| state >> place & 1) != 0;
            return self
                .add(1, [EMPTY; 4], |_, place| joined(1, children.map(|state| is_set(state, place).into())));
        }
        check_children(level, children, self.levels.len(), |child| self.levels[child])?;
        children.into_iter().for_each(|child| self.used[child as usize] = true);
        self.add(level, children, |leaves, _| match level {
            ..=LEAF_LEVEL => joined(level, children.map(|child| leaves[child as usize])),
            _ => 0,
        })
    }
}

/// A square no larger than a leaf, from its quarters.
fn joined(level: u8, [nw, ne, sw, se]: [u64; 4]) -> u64 {
    let half = 1 << (level - 1);
    nw | ne << half | sw << (8 * half) | se << (9 * half)
}

fn leaf(line: &str) -> Result<u64> {
    let mut cells = 0;
    let mut x = 0;
    let mut y = 0;
    for character in line.chars() {
        match character {
            '$' => {
                x = 0;
                y += 1;
            }
            '*' if x >= 8 || y >= 8 => return Err(Error::input("a leaf has a cell outside its 8x8 square")),
            '*' => {
                cells |= 1 << (8 * y + x);
                x += 1;
            }
            '.' => x += 1,
            _ if is_blank(character) => {}
            _ => return Err(stray(character, "a macrocell leaf")),
        }
    }
    Ok(cells)
}

pub(super) fn write(document: Document, output: &mut Output) -> Result<()> {
    let rule = &document.rule.rule;
    // Golly runs every table on an algorithm that knows only the multi-state form.
    let tree = (rule.states() == 2 && rule.file().is_none()).then(|| document.cells.to_tree()).transpose()?;
    if tree.as_ref().is_some_and(|tree| tree.root() as usize > MAX_NODES) {
        return Err(Error::input("the tree is past the limit of 2^26 nodes: save the pattern as PBM or RLE"));
    }
    let (version, definition) = (env!("CARGO_PKG_VERSION"), definition_as_comments(rule));
    writeln!(output, "[M2] (torus-life {version})\n{definition}#R {}", document.rule)?;
    if document.generation > 0 {
        writeln!(output, "#G {}", document.generation)?;
    }
    output.push(tagged_notes(document.notes).as_bytes())?;
    let Some(tree) = tree else { return states::write_nodes(document.cells, MAX_NODES, output) };
    for node in &tree.nodes()[EMPTY as usize + 1..] {
        match *node {
            Node::Branch { level, children: [nw, ne, sw, se] } => {
                writeln!(output, "{level} {nw} {ne} {sw} {se}")?
            }
            Node::Leaf(cells) => {
                for row in &cells.to_le_bytes()[..8 - cells.leading_zeros() as usize / 8] {
                    let cells: [u8; 8] = std::array::from_fn(|bit| b".*"[usize::from(row >> bit & 1)]);
                    output.push(&cells[..8 - row.leading_zeros() as usize])?;
                    output.push(b"$")?;
                }
                output.push(b"\n")?;
            }
        }
    }
    Ok(())
}
