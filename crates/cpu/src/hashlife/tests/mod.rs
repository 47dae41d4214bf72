//! What is HashLife's own. It is held to the reference together with the other engines, in the root crate.

mod states;

use super::kernel::LeafStepper;
use super::{HashLife as _, *};
use crate::cells::hash::Soup;
use crate::cells::quadtree::Node;
use crate::engine::Edit;
use crate::memory::MemoryLimit;
use crate::reference::Reference;
use crate::simd::InstructionSet;
use crate::space::Joins;
use crate::space::{MAX_COORDINATE, Surface};
use crate::testing::{GLIDER, any_rule, seeded};
use bytemuck::Zeroable;
use proptest::prelude::*;

type HashLife = HashLifeOf<BitLeaf>;

fn life(cells: &Grid, limit: Option<u64>) -> HashLife {
    let mut engine = HashLife::new(&Rule::LIFE, 0, InstructionSet::best(), MemoryLimit(limit)).unwrap();
    engine.edit(Edit::Write(cells)).unwrap();
    engine
}

fn soup(side: u64, seed: u64) -> Grid {
    Soup::new(0.4, seed).unwrap().grid(Rect::centred(side, side)).unwrap()
}

fn leaf_at(cells: &Grid, x: i64, y: i64) -> BitLeaf {
    let mut leaf = BitLeaf::zeroed();
    let part = cells.read(Rect::new(x, y, 32, 32)).unwrap();
    part.words().iter().enumerate().for_each(|(y, &row)| leaf.set_digits(0, y, row as u32));
    leaf
}

proptest! {
    #![proptest_config(seeded(100))]

    #[test]
    fn leaves_agree_with_the_reference_on_every_instruction_set(
        rule in any_rule(),
        generations in 0..=16u32,
        is_odd: bool,
        seed: u64,
    ) {
        let cells = soup(64, seed);
        let surface = Surface { area: cells.area(), joins: Joins::Nowhere };
        let mut reference = Reference::new(surface, &rule, is_odd.into(), MemoryLimit(None))?;
        reference.edit(Edit::Write(&cells))?;
        reference.advance(generations.into(), &mut |_| true)?;
        let expected = leaf_at(&reference.cells().read(cells.area())?, -16, -16);

        let quarters = [(-32, -32), (0, -32), (-32, 0), (0, 0)].map(|(x, y)| leaf_at(&cells, x, y));
        for instructions in InstructionSet::available() {
            let mut middle = BitLeaf::zeroed();
            let square = std::iter::once(quarters.each_ref());
            BitLeaf::advance(&LeafStepper::new(&rule, instructions), square, generations, is_odd, |leaf| middle = leaf);
            prop_assert_eq!(middle, expected, "on {:?}", instructions);
        }
    }
}

#[test]
fn any_count_moves_a_glider_exactly() {
    let glider = Grid::from_cells(&GLIDER).unwrap();
    for count in [4, 1_000_000_000, 0x1234_5678_9abc_def4, (1 << 63) + 4, u64::MAX - 15] {
        let mut engine = life(&glider, None);
        let moved = (count / 4) as i64;
        engine.advance(count, &mut |_| true).unwrap();
        let expected = glider.clone().moved_to(moved, moved);
        assert_eq!(engine.cells().extent().unwrap(), expected.extent().unwrap(), "{count}");
        assert_eq!(engine.cells().read(expected.area()).unwrap(), expected, "{count}");
    }
}

#[test]
fn populations_past_64_bits_are_exact_and_trees_are_never_expanded() {
    let block = 0x0606 << 8;
    let doubling = (4..=60).map(|level| Node::Branch { level, children: [u32::from(level) - 3; 4] });
    let tree = Quadtree::from_nodes([Node::Leaf(0), Node::Leaf(block)].into_iter().chain(doubling).collect());
    let (tree, mut engine) =
        (tree.unwrap(), HashLife::new(&Rule::LIFE, 0, InstructionSet::best(), MemoryLimit(None)).unwrap());
    engine.edit(Edit::Load(&tree)).unwrap();
    engine.advance(1 << 40, &mut |_| true).unwrap();
    assert_eq!(engine.cells().population().unwrap(), 1 << 116);
    assert_eq!(engine.cells().extent().unwrap(), tree.extent().unwrap());
    assert_eq!(engine.cells().to_tree().unwrap().nodes(), tree.nodes());
    for level in [3, 5, 30, 59] {
        assert_eq!(engine.drawable().densities(level, Rect::new(-1, -1, 2, 2)).unwrap(), [1.0 / 16.0; 4]);
    }
    assert_eq!(engine.drawable().densities(63, Rect::new(0, 0, 2, 1)).unwrap(), [1.0 / 4096.0, 0.0]);
}

#[test]
fn cells_in_the_far_corners_are_kept_and_counted() {
    let block = Grid::from_cells(&[(0, 0), (1, 0), (0, 1), (1, 1)]).unwrap();
    let mut engine = life(&block.clone().moved_to(-MAX_COORDINATE, -MAX_COORDINATE), None);
    engine.edit(Edit::Write(&block.moved_to(MAX_COORDINATE - 1, MAX_COORDINATE - 1))).unwrap();
    engine.advance(u64::MAX, &mut |_| true).unwrap();
    let everywhere = Some(Surface::UNBOUNDED.area);
    assert_eq!(engine.cells().extent().unwrap(), Extent { population: 8, bounding_box: everywhere });
}

#[test]
fn collection_changes_nothing_for_an_engine_or_its_forks() {
    let cells = soup(256, 7);
    let limit = 200 << 10;
    let mut free = life(&cells, None);
    let mut capped = life(&cells, Some(limit));
    let snapshot = capped.copy();
    for count in [1, 700, 37, 2048] {
        free.advance(count, &mut |_| true).unwrap();
        capped.advance(count, &mut |_| true).unwrap();
        assert_eq!(capped.to_tree().unwrap().nodes(), free.to_tree().unwrap().nodes());
        assert!(capped.open().0.bytes() <= limit);
    }
    assert!(free.memory().held > 4 * limit, "the limit has to force collections");
    assert_eq!(snapshot.cells().extent().unwrap(), cells.extent().unwrap());
    assert_eq!(snapshot.cells().read(cells.area()).unwrap(), cells);
}

#[test]
fn a_step_that_would_never_end_shows_progress_and_stops_at_a_true_generation() {
    let start = |rule| {
        let mut engine = HashLife::new(rule, 0, InstructionSet::best(), MemoryLimit(None)).unwrap();
        engine.edit(Edit::Write(&soup(32, 1))).unwrap();
        engine
    };
    let exploding = &"B34/S34".parse().unwrap();
    let mut stopped = start(exploding);
    let mut reports = Vec::new();
    let snapshot = stopped.copy();
    let mut watch = |generation| {
        // The store is not locked while the watcher runs.
        assert!(snapshot.cells().population().unwrap() > 0);
        reports.push(generation);
        reports.len() < 4
    };
    stopped.advance(1 << 60, &mut watch).unwrap();
    assert!(reports.is_sorted() && reports[3] > 0 && reports[3] == stopped.generation(), "{reports:?}");

    let mut unbroken = start(exploding);
    unbroken.advance(stopped.generation(), &mut |_| true).unwrap();
    assert_eq!(stopped.to_tree().unwrap().nodes(), unbroken.cells().to_tree().unwrap().nodes());
}
