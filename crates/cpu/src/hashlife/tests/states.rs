//! The tree under rules with many states, and with a longer range.

use crate::cells::{CellSource, Sums, first_difference, sums_by_state};
use crate::engine::{Edit, Engine};
use crate::hashlife::start;
use crate::memory::MemoryLimit;
use crate::reference::Reference;
use crate::rule::Rule;
use crate::simd::InstructionSet;
use crate::space::{Joins, Rect, Surface};
use crate::testing::{any_larger_than_life_rule, any_rule_with_states, any_table, jumble, seeded};
use proptest::prelude::*;

proptest! {
    #![proptest_config(seeded(60))]

    #[test]
    fn any_rule_agrees_with_the_reference_on_every_instruction_set(
        rule in prop_oneof![any_rule_with_states(), any_table(), any_larger_than_life_rule(5)],
        count in 0..40u64,
    ) {
        prop_assume!(!rule.fills_empty_space());
        let count = count / u64::from(rule.range()).pow(2);
        let cells = jumble(Rect::new(-19, 3, 41, 14), rule.states());
        let reach = (count + 1) * u64::from(rule.range());
        let plane = Surface { area: cells.area().grown(reach, reach), joins: Joins::Nowhere };
        let mut reference = Reference::new(plane, &rule, 0, MemoryLimit(None))?;
        reference.edit(Edit::Load(&cells))?;
        reference.advance(count, &mut |_| true)?;
        for instructions in InstructionSet::available() {
            let mut tree = start(&rule, 0, instructions, MemoryLimit(None))?;
            tree.edit(Edit::Load(&cells))?;
            tree.advance(count, &mut |_| true)?;
            prop_assert_eq!(tree.cells().extent()?, reference.extent()?);
            prop_assert_eq!(first_difference(tree.cells(), &reference)?, None, "on {:?}", instructions);
        }
    }
}

#[test]
fn a_picture_adds_up_the_same_states_as_a_grids() {
    let rule: Rule = "/2/20".parse().unwrap();
    let cells = jumble(Rect::new(-70, -40, 150, 90), rule.states());
    let mut tree = start(&rule, 0, InstructionSet::best(), MemoryLimit(None)).unwrap();
    tree.edit(Edit::Write(&cells)).unwrap();
    let values = std::array::from_fn(|state| Sums([state as f32, 1.0, 0.0, 0.0, 0.0]));
    for level in 0..9 {
        let blocks = Rect::between(-60 >> level, -90 >> level, (170 >> level) + 1, (4 >> level) + 1);
        let numbers = |sums: Vec<Sums>| sums.into_iter().map(|sums| sums.0).collect::<Vec<_>>();
        let expected = sums_by_state(tree.drawable(), Some(cells.area()), level, blocks, &values).unwrap();
        assert!(
            numbers(tree.drawable().sums(None, level, blocks, &values).unwrap()) == numbers(expected),
            "{level}"
        );
    }
}
