use crate::cells::first_difference;
use crate::cpu::{CpuEngine, Settings};
use crate::engine::{Edit, Engine};
use crate::memory::MemoryLimit;
use crate::reference::Reference;
use crate::rule::Rule;
use crate::simd::InstructionSet;
use crate::space::{Rect, Size, Surface};
use crate::testing::{any_rule, any_surface, jumble, seeded};
use proptest::prelude::*;

fn engine(surface: Surface, rule: &Rule, instructions: InstructionSet, small_tiles: bool) -> CpuEngine {
    let memory = MemoryLimit(None);
    let settings = Settings { threads: Some(2), instructions, small_tiles, skips_settled: true, memory };
    CpuEngine::new(surface, rule, 0, settings).unwrap()
}

fn has_the_grid(engine: &CpuEngine) -> bool {
    engine.windows.as_ref().is_some_and(|windows| windows.turn.is_some())
}

proptest! {
    #![proptest_config(seeded(60))]

    #[test]
    fn scraps_of_soup_agree_with_the_reference_at_any_stride(
        rule in prop_oneof![Just(Rule::LIFE), Just("B2-a/S12".parse().unwrap()), any_rule()],
        surface in any_surface(1..160u64, 1..280u64),
        steps in prop::collection::vec((0..160u64, 0..280u64, 1..60u64), 1..6),
        set in 0..3usize,
    ) {
        prop_assume!(rule.check_surface(surface).is_ok());
        let instructions = InstructionSet::available().nth(set).unwrap_or(InstructionSet::best());
        let mut fast = engine(surface, &rule, instructions, true);
        let mut reference = Reference::new(surface, &rule, 0, MemoryLimit(None))?;
        let grid = surface.area;
        for (x, y, count) in steps {
            let scrap = Rect::new(grid.x + (x % grid.width) as i64, grid.y + (y % grid.height) as i64, 9, 9);
            let cells = jumble(scrap.intersection(grid).unwrap(), 2);
            for engine in [&mut fast as &mut dyn Engine, &mut reference] {
                engine.edit(Edit::Write(&cells))?;
                engine.advance(count, &mut |_| true)?;
                engine.advance(count, &mut |_| true)?;
            }
            prop_assert_eq!(first_difference(&fast, &reference)?, None);
        }
    }
}

#[test]
fn ash_goes_to_the_windows_and_a_new_soup_back_to_the_tiles() {
    let surface = Surface::torus(Size::new(1100, 900).unwrap());
    let rule: Rule = "B2n3/S23-q".parse().unwrap();
    let mut fast = engine(surface, &rule, InstructionSet::best(), false);
    let mut whole = engine(surface, &rule, InstructionSet::best(), false);
    whole.windows = None;
    let soup = Edit::Fill(crate::cells::hash::Soup { density: 0.5, seed: 1 }, surface.area);
    for (edit, count, is_ash) in [(Some(soup), 1200, true), (None, 601, true), (Some(soup), 24, false)] {
        for engine in [&mut fast, &mut whole] {
            edit.into_iter().for_each(|edit| engine.edit(edit).unwrap());
            engine.advance(count, &mut |_| true).unwrap();
        }
        assert_eq!((first_difference(&fast, &whole).unwrap(), has_the_grid(&fast)), (None, is_ash));
    }
}
