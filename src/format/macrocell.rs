//! Golly's macrocell: a quadtree, one node a line, children first.

use super::input::{Input, after, is_blank, quoted, stray, trimmed};
use super::metadata::{Metadata, split_tag, tagged_notes};
use super::output::Output;
use crate::cells::pattern::{Anchor, Document, Pattern};
use crate::cells::quadtree::{EMPTY, LEAF_LEVEL, Node, NodeId, Quadtree, check_children};
use crate::error::{Error, Result};
use crate::memory::push;

const MAX_NODES: usize = 1 << 26;

pub(super) fn read(input: &mut Input, mut metadata: Metadata) -> Result<Pattern> {
    let mut tree = Nodes { nodes: vec![Node::Leaf(0)], levels: vec![0], used: vec![true] };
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
        None if line.starts_with(['.', '*', '$']) => tree.add(Node::Leaf(leaf(line)?), LEAF_LEVEL),
        None => tree.add_branch(line, &mut metadata),
    })?;

    let root = tree.nodes.len() - 1;
    if tree.used[..root].contains(&false) {
        metadata.warn("some nodes are no part of the last one, so the file may be cut short");
    }
    if let Node::Leaf(cells) = &mut tree.nodes[root]
        && let level @ (1 | 2) = tree.levels[root]
    {
        *cells <<= 9 * (4 - (1 << (level - 1))); // From the corner of the leaf to its centre.
    }
    Ok(metadata.into_pattern(Quadtree::from_nodes(tree.nodes)?, Anchor::Absolute))
}

/// The nodes read so far. A multi-state file has squares smaller than a leaf, and each is kept in the
/// top-left corner of one.
struct Nodes {
    nodes: Vec<Node>,
    levels: Vec<u8>,
    used: Vec<bool>,
}

impl Nodes {
    fn add(&mut self, node: Node, level: u8) -> Result<()> {
        if self.nodes.len() > MAX_NODES {
            return Err(Error::input("the tree is past the limit of 2^26 nodes"));
        }
        push(&mut self.nodes, node)?;
        push(&mut self.levels, level)?;
        push(&mut self.used, false)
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

        let mut quarters = [0; 4];
        if level == 1 {
            for (cell, state) in quarters.iter_mut().zip(children) {
                *cell = metadata.is_alive(state)?.into();
            }
        } else {
            check_children(level, children, self.nodes.len(), |child| self.levels[child])?;
            for (quarter, child) in quarters.iter_mut().zip(children) {
                self.used[child as usize] = true;
                if let Node::Leaf(cells) = self.nodes[child as usize] {
                    *quarter = cells;
                }
            }
        }
        if level > LEAF_LEVEL {
            return self.add(Node::Branch { level, children }, level);
        }
        let [nw, ne, sw, se] = quarters;
        let half = 1 << (level - 1);
        self.add(Node::Leaf(nw | ne << half | sw << (8 * half) | se << (9 * half)), level)
    }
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
    let tree = document.cells.to_tree()?;
    if tree.root() as usize > MAX_NODES {
        return Err(Error::input("the tree is past the limit of 2^26 nodes: save the pattern as PBM or RLE"));
    }
    writeln!(output, "[M2] (torus-life {})\n#R {}", env!("CARGO_PKG_VERSION"), document.rule)?;
    if document.generation > 0 {
        writeln!(output, "#G {}", document.generation)?;
    }
    output.push(tagged_notes(document.notes).as_bytes())?;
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
