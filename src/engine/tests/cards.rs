//! The paths that only a card takes, on a software adapter that passes for one.

use super::*;
use crate::gpu::kernel::{GpuKernel, LargerThanLifeKernel};
use crate::testing::mock_card;
use std::sync::Arc;

/// With the kernel that a card starts with.
fn on(card: &Arc<Gpu>) -> EngineOptions {
    EngineOptions { kind: EngineKind::Gpu, gpu: Some(card.clone()), ..Default::default() }
}

#[test]
fn a_cards_own_kernels_are_exact_whether_or_not_it_is_waited_for() {
    for (delay, has_window) in [(0, false), (2, true)] {
        for (surface, kernel) in [(surface(700, 500, true), "blocks"), (surface(900, 90, false), "128")] {
            let mut team = Team::new(&[on(&mock_card(delay, has_window))], surface, &Rule::LIFE, 0);
            assert_eq!(
                team.engines[0].runner().kernel.unwrap().to_string(),
                format!("8,{kernel},64,ternary")
            );
            team.fill(0.3, 1, team.part([990, 0], 200, 200));
            team.all(|engine| (0..10).for_each(|_| run(&mut **engine, 10)));
        }
    }
}

#[test]
fn every_kernel_can_be_cut_into_single_workgroups() {
    let card = mock_card(0, false);
    card.faults.cut_finely();
    let fixed = |tuning: &str| EngineOptions { tuning: tuning.parse().unwrap(), ..on(&card) };
    let members = [fixed("2,1,32"), fixed("2,blocks,32")];
    for (grid, members) in [
        ("B3/S23:T1200,200", [members.to_vec(), with_small_cuts(members.to_vec(), 1)].concat()),
        ("345/2/4:K500*,130", members.to_vec()),
        ("R5,C0,M1,S34..58,B34..45,NM:T8000,140", vec![on(&card)]),
    ] {
        let RuleSpec { rule, surface } = grid.parse().unwrap();
        let mut team = Team::new(&members, surface.unwrap(), &rule, 0);
        team.fill(0.4, 1, team.part([300, 100], 200, 150));
        team.advance(2);
        if rule.is_binary_3x3() {
            let mut all_populations = Vec::new();
            for engine in team.engines.iter_mut().chain([&mut team.reference]) {
                all_populations.push(Vec::new());
                engine.sample(4, 8, all_populations.last_mut().unwrap(), &mut |_| true).unwrap();
            }
            assert!(all_populations.iter().all(|it| it.len() == 8 && *it == all_populations[0]));
            team.advance(2);
        }
    }

    let cut = card.faults.cut.lock();
    let kinds: [fn(&GpuKernel) -> bool; 5] = [
        |kernel| matches!(kernel, GpuKernel::Step(step) if step.in_blocks),
        |kernel| matches!(kernel, GpuKernel::Step(step) if !step.in_blocks),
        |kernel| matches!(kernel, GpuKernel::LargerThanLife(LargerThanLifeKernel::Enter { .. })),
        |kernel| matches!(kernel, GpuKernel::LargerThanLife(LargerThanLifeKernel::Walk(_))),
        |kernel| matches!(kernel, GpuKernel::LargerThanLife(LargerThanLifeKernel::Apply { .. })),
    ];
    assert!(kinds.into_iter().all(|is_of_the_kind| cut.iter().any(is_of_the_kind)), "{cut:?}");
    for kernel in [
        GpuKernel::Halo { downwards: true },
        GpuKernel::Gather,
        GpuKernel::Spread,
        GpuKernel::Survey,
        GpuKernel::Plan { jobs_a_group: 32 },
        GpuKernel::Recount,
        GpuKernel::Read,
        GpuKernel::Write { soup: true },
        GpuKernel::Extent,
        GpuKernel::Digest,
        GpuKernel::Clear,
        GpuKernel::LargerThanLife(LargerThanLifeKernel::Count),
    ] {
        assert!(cut.contains(&kernel), "{kernel:?} was never cut");
    }
}
