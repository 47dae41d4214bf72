use super::*;
use crate::cells::hash::Soup;
use crate::engine::{self, Edit, InstructionSet};
use crate::space::Size;
use crate::testing::{any_rule, back_ends, run, seeded};
use proptest::prelude::*;

const GENERATIONS: u32 = 150;

/// Every generation, by the reference.
fn history(surface: Surface, rule: Rule, soup: &Grid) -> Vec<Grid> {
    let options = EngineOptions { kind: EngineKind::Reference, ..EngineOptions::default() };
    let mut engine = engine::start(&options, surface, rule, 0).unwrap();
    engine.edit(Edit::Write(soup)).unwrap();
    let next = |_| {
        let cells = engine.cells().read(surface.area).unwrap();
        run(&mut *engine, 1);
        cells
    };
    (0..=GENERATIONS).map(next).collect()
}

fn check(options: &[EngineOptions], width: u64, height: u64, wraps: bool, rule: Rule) {
    let size = Size::new(width, height).unwrap();
    let surface = if wraps { Surface::torus(size) } else { Surface::plane(size) };
    // More soups than lanes, so that some take the places of others.
    let soups: Vec<_> = (0..11).map(|seed| Soup { density: 0.3, seed }.grid(surface.area).unwrap()).collect();
    let histories: Vec<_> = soups.iter().map(|soup| history(surface, rule, soup)).collect();
    for options in options {
        let Some(batch) = Batch::new(options, surface, rule).unwrap() else {
            assert!(rule.alternates() && options.kind == EngineKind::Cpu);
            continue;
        };
        let ends = batch.advance(soups.clone(), GENERATIONS.into(), &mut |_| true).unwrap();
        assert!(ends.iter().eq(histories.iter().map(|history| &history[GENERATIONS as usize])));
        if rule.alternates() {
            continue;
        }
        let enough = Batch::generations_to_find(GENERATIONS.into()) as u32;
        for (cycle, history) in
            batch.cycles(&soups, enough, &mut |_| true).unwrap().into_iter().zip(&histories)
        {
            let expected = (0..history.len()).find_map(|end| {
                let start = history[..end].iter().position(|cells| *cells == history[end])?;
                Some((start as u32, (end - start) as u32, history[end].clone()))
            });
            let cycle = cycle.filter(|cycle| cycle.generation + cycle.period <= GENERATIONS);
            assert_eq!(cycle.map(|cycle| (cycle.generation, cycle.period, cycle.cells)), expected);
        }
    }
}

fn width(most: u64) -> impl Strategy<Value = u64> {
    prop_oneof![1..8_u64, 1..most, Just(most)]
}

proptest! {
    #![proptest_config(seeded(40))]

    #[test]
    fn lanes_match_the_reference(
        width in width(64), height in 1..19_u64, wraps: bool, rule in prop_oneof![Just(Rule::LIFE), any_rule()],
    ) {
        let on = |instructions| EngineOptions { kind: EngineKind::Cpu, instructions, ..EngineOptions::default() };
        check(&InstructionSet::available().map(Some).map(on).collect::<Vec<_>>(), width, height, wraps, rule);
    }
}

proptest! {
    #![proptest_config(seeded(8))]

    #[test]
    fn workgroups_match_the_reference(
        width in width(256), height in 1..12_u64, wraps: bool, rule in prop_oneof![Just(Rule::LIFE), any_rule()],
    ) {
        let on = |gpu| EngineOptions { kind: EngineKind::Gpu, gpu, ..EngineOptions::default() };
        check(&back_ends().iter().cloned().map(Some).map(on).collect::<Vec<_>>(), width, height, wraps, rule);
    }
}
