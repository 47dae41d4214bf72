//! Whether two worlds are in the same state: a hash that suggests it, and a comparison that proves it.
//!
//! Unbounded worlds with two states go by their trees, since their boxes can be far too large to walk.

use crate::cells::first_difference;
use crate::cells::hash::Digest;
use crate::cells::quadtree::{Node, Quadtree};
use crate::error::Result;
use crate::world::World;
use std::collections::HashMap;

/// A hash of the cells. Checkpoints keep it, so it must not change between releases.
pub(super) fn fingerprint(world: &World) -> Result<u64> {
    if let Some(digest) = world.digest()? {
        return Ok(digest);
    }
    if world.rule().states() > 2 {
        return Ok(Digest::of_cells(world.cells())?.to_u64());
    }
    let stir = |hash: u64, word: u64| {
        let product = u128::from(hash ^ word) * 0x9e37_79b9_7f4a_7c15;
        (product >> 64) as u64 ^ product as u64
    };
    Ok(label_root(&*world.cells().to_tree()?, |words| words.into_iter().fold(1, stir)))
}

/// Whether the same cells at these two generations have the same future. Under some B0 rules even and
/// odd generations are stepped differently.
pub(super) fn in_phase(world: &World, earlier: u64) -> bool {
    !world.rule().alternates() || world.generation() % 2 == earlier % 2
}

/// Compares every cell, unless something cheaper already tells the two apart.
pub(crate) fn same_state(a: &World, b: &World) -> Result<bool> {
    if !in_phase(a, b.generation()) || a.population()? != b.population()? {
        return Ok(false);
    }
    if a.size().is_some() || a.rule().states() > 2 {
        return Ok(first_difference(a.cells(), b.cells())?.is_none());
    }
    let mut numbers = HashMap::new();
    let mut number = |words| {
        let unused = numbers.len() as u64;
        *numbers.entry(words).or_insert(unused)
    };
    Ok(label_root(&*a.cells().to_tree()?, &mut number) == label_root(&*b.cells().to_tree()?, &mut number))
}

/// Labels each node by its level and its cells or its children's labels, whatever order the nodes are in.
fn label_root(tree: &Quadtree, mut label: impl FnMut([u64; 5]) -> u64) -> u64 {
    let mut labels = Vec::with_capacity(tree.nodes().len());
    for node in tree.nodes() {
        labels.push(label(match *node {
            Node::Leaf(cells) => [0, cells, 0, 0, 0],
            Node::Branch { level, children } => {
                let [nw, ne, sw, se] = children.map(|child| labels[child as usize]);
                [level.into(), nw, ne, sw, se]
            }
        }));
    }
    labels[tree.root() as usize]
}
