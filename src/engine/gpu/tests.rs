//! What the shaders and the device must do besides giving the right cells.

use super::jobs::Plan;
use super::larger_than_life::legs;
use super::ring::RingPiece;
use super::textures::{Region, Totals};
use super::*;
use crate::cells::hash::Soup;
use crate::engine::Edit;
use crate::engine::batch::Goal;
use crate::gpu::batch::BatchConstants;
use crate::gpu::kernel::{GpuKernel, LargerThanLifeKernel, StepConstants, ViewKernel, WalkConstants};
use crate::gpu::{adapters, instance};
use crate::rule::States;
use crate::space::{Beyond, Size, Surface};
use crate::testing::shaders::{Layout, assert_layout, assert_portable};
use crate::testing::{GLIDER, back_ends, run};

#[test]
fn structs_are_laid_out_as_the_shaders_have_them() {
    assert_layout!(GpuKernel::Read.source(), "Slab", SlabLayout: width height top rows halo columns fold job_rows
        tile_columns tile_rows tiles_across tiles_down first_tile_row last_tile_row beyond zero planes plane_rows plane padding);
    let walk = GpuKernel::LargerThanLife(LargerThanLifeKernel::Walk(WalkConstants {
        slant: -1,
        taps: 8,
        ranges: 2,
        fields: 1,
        ..Default::default()
    }))
    .source();
    assert_layout!(walk, "Frame", larger_than_life::Frame: words rows layers band_rows range margin first_column columns first_row section_rows padding);
    assert_layout!(walk, "Leg", legs::Leg: taps ranges);
    assert_layout!(walk, "Tap", legs::Tap: x y layer weight);
    assert_layout!(walk, "Range", legs::Range: start extent is_for);
    let enter = GpuKernel::LargerThanLife(LargerThanLifeKernel::Enter { planes: 2, members: 3 }).source();
    assert_layout!(enter, "Entry", larger_than_life::Entry: source corner size words rows);
    assert_layout!(enter, "Member", legs::Member: state layers padding);
    assert_layout!(GpuKernel::Gather.source(), "Piece", RingPiece: start end source rightwards downwards);
    assert_layout!(GpuKernel::Read.source(), "Region", Region: left right first_row rows word_start words
        world_word world_y key threshold padding);
    assert_layout!(GpuKernel::Extent.source(), "Totals", Totals: population_low population_high not_left
        not_top right bottom);
    for name in ["Plan", "NewPlan"] {
        assert_layout!(GpuKernel::Plan { jobs_a_group: 1 }.source(), name, Plan: step_groups job_groups is_list
            count jobs);
    }
    let series = Layout::in_shader(&GpuKernel::Sample.source(), "Series");
    assert_eq!((series.fields[1].1, series.size), (8, 16));
}

#[test]
fn every_kernel_is_portable() {
    let circuits = Circuit::phases(&"B03/S23".parse().unwrap());
    let strips = StepConstants {
        in_blocks: false,
        stages: 8,
        workgroup_size: 256,
        ternary: false,
        beyond: Beyond::Dead,
        aligned: false,
        laps: 8,
        circuits,
        rule_with_states: None,
    };
    let blocks = StepConstants { in_blocks: true, ternary: true, ..strips.clone() };
    let batch = BatchConstants { goal: Goal::Meeting, width: 70, height: 9, wraps: true, circuits };
    let kernels = [
        GpuKernel::Step(strips.clone()),
        GpuKernel::Step(blocks),
        GpuKernel::Halo { downwards: false },
        GpuKernel::Step(StepConstants {
            circuits: Circuit::phases(&"B02a/S1e".parse().unwrap()),
            beyond: Beyond::Glued,
            ..strips.clone()
        }),
        GpuKernel::Step(StepConstants { rule_with_states: "/2/4".parse().ok(), stages: 2, ..strips.clone() }),
        GpuKernel::Step(StepConstants {
            rule_with_states: "LifeSuper".parse().ok(),
            stages: 1,
            ..strips.clone()
        }),
        GpuKernel::LargerThanLife(LargerThanLifeKernel::Enter { planes: 2, members: 3 }),
        GpuKernel::LargerThanLife(LargerThanLifeKernel::Count),
        GpuKernel::LargerThanLife(LargerThanLifeKernel::Walk(WalkConstants {
            taps: 4,
            ranges: 2,
            fields: 4,
            ..Default::default()
        })),
        GpuKernel::LargerThanLife(LargerThanLifeKernel::Walk(WalkConstants {
            slant: -1,
            taps: 8,
            ranges: 2,
            fields: 1,
            ..Default::default()
        })),
        GpuKernel::LargerThanLife(LargerThanLifeKernel::Apply { states: States::Two, is_inverted: true }),
        GpuKernel::Batch(batch),
        GpuKernel::Batch(BatchConstants { circuits: Circuit::phases(&"B2-a/S12".parse().unwrap()), ..batch }),
        GpuKernel::Gather,
        GpuKernel::Spread,
        GpuKernel::Survey,
        GpuKernel::Plan { jobs_a_group: 1 },
        GpuKernel::Recount,
        GpuKernel::Sample,
        GpuKernel::Read,
        GpuKernel::Write { soup: true },
        GpuKernel::Write { soup: false },
        GpuKernel::Extent,
        GpuKernel::Digest,
        GpuKernel::Clear,
        GpuKernel::Seal,
        GpuKernel::View(ViewKernel::Count),
        GpuKernel::View(ViewKernel::Mix),
        GpuKernel::View(ViewKernel::Halve),
        GpuKernel::View(ViewKernel::HalveTints),
        GpuKernel::View(ViewKernel::Heat),
        GpuKernel::View(ViewKernel::Unfold),
    ];
    // Compilers decide what is uniform, and what to unroll, once the constants are in.
    let circuits = Circuit::phases(&Rule::LIFE);
    let usual = StepConstants {
        workgroup_size: 64,
        beyond: Beyond::Wrapped,
        aligned: true,
        laps: 1,
        circuits,
        ..strips.clone()
    };
    let mut steps =
        vec![StepConstants { ternary: true, ..usual.clone() }, StepConstants { stages: 1, ..usual.clone() }];
    // What a card starts with, on a small grid and on a large one.
    let card = wgpu::AdapterInfo::new(wgpu::DeviceType::DiscreteGpu, wgpu::Backend::Dx12);
    for rule in
        ["B3/S23", "B3/S2-i34q", "345/2/4", "345/2/200", "LifeHistory", "WireWorld", "Langtons-Ant", "JvN29"]
    {
        let rule = rule.parse::<Rule>().unwrap();
        let states = rule.kind_of_states();
        for side in [4096, 1 << 17] {
            let surface = Surface::torus(Size::new(side, side).unwrap());
            let slab = SlabLayout::cut(surface, states.digits() as u32, Cuts::default(), 16384).unwrap()[0];
            let Tuning { stages, method, workgroup_size, ternary } =
                Tuning::guess(&card, &slab).fitted_to(&rule);
            let (in_blocks, circuits) = (method == Method::Blocks, Circuit::phases(&rule));
            steps.push(StepConstants {
                in_blocks,
                stages,
                workgroup_size,
                ternary,
                circuits,
                rule_with_states: (states != States::Two).then(|| rule.clone()),
                ..usual.clone()
            });
        }
    }
    steps.push(StepConstants { in_blocks: true, stages: 1, ..usual.clone() });
    let batches = [Goal::End, Goal::Repeat].map(|goal| BatchConstants {
        goal,
        width: 16,
        height: 16,
        circuits,
        ..batch
    });
    let soups = BatchConstants { goal: Goal::Ash, width: 256, height: 256, wraps: false, circuits };
    let larger_than_life =
        ["R5,C0,M1,S34..58,B34..45,NM", "R6,C5,S20-40,B30-36,NN", "R9,C0,S20-32,B28-31,N*"]
            .into_iter()
            .flat_map(|rule| {
                let rule: Rule = rule.parse().unwrap();
                let [legs, _] = legs::Route::of(rule.larger_than_life().unwrap(), false).legs;
                let apply = LargerThanLifeKernel::Apply { states: rule.kind_of_states(), is_inverted: false };
                legs.into_iter().map(|(_, leg)| LargerThanLifeKernel::Walk(leg)).chain([apply])
            });

    let variants =
        steps.into_iter().map(GpuKernel::Step).chain(larger_than_life.map(GpuKernel::LargerThanLife));
    for kernel in
        kernels.into_iter().chain(variants).chain(batches.into_iter().chain([soups]).map(GpuKernel::Batch))
    {
        assert_portable(&format!("{kernel:?}"), &kernel.source(), &kernel.constants(), kernel.is_checked());
    }
}

fn torus(gpu: Arc<Gpu>, side: u64) -> Result<GpuEngine> {
    let surface = Surface::torus(Size::new(side, side)?);
    GpuEngine::new(
        gpu,
        surface,
        &Rule::LIFE,
        0,
        Settings { memory: MemoryLimit(Some(1 << 30)), ..Settings::default() },
    )
}

#[test]
fn a_lost_device_is_an_error_whatever_is_asked_of_it() {
    let gpu = Gpu::open(&instance(None), None, None).unwrap();
    let mut engine = torus(gpu.clone(), 64).unwrap();
    run(&mut engine, 8);
    let mut lose = |_| {
        gpu.device.destroy();
        true
    };
    let cell = Rect::new(0, 0, 1, 1);
    let soup = Soup { density: 0.5, seed: 1 };
    let outcomes = [
        engine.advance(1 << 40, &mut lose),
        engine.cells().extent().map(drop),
        engine.cells().digest().map(drop),
        engine.cells().read(cell).map(drop),
        engine.edit(Edit::Fill(soup, cell)),
        engine.fork().map(drop),
        torus(gpu.clone(), 64).map(drop),
    ];
    for outcome in outcomes {
        assert_eq!(outcome.unwrap_err().kind(), ErrorKind::Machine);
    }
}

#[test]
fn a_grid_that_cannot_fit_is_refused_and_the_device_goes_on_working() {
    let gpu = Gpu::shared(None).unwrap();
    let error = torus(gpu.clone(), 1 << 22).err().unwrap();
    assert_eq!(error.kind(), ErrorKind::Memory, "{error}");
    assert!(error.to_string().contains("4194304x4194304 grid on the gpu engine needs 4.7 TiB"), "{error}");
    assert_eq!(torus(gpu, 9).unwrap().population().unwrap(), 0);
}

/// A soup in three slabs, on a device of its own.
fn seamed_soup(tuning: &str, density: f64) -> (GpuEngine, Arc<Gpu>) {
    let gpu = Gpu::open(&instance(None), None, None).unwrap();
    let surface = Surface::torus(Size::new(1000, 160).unwrap());
    let settings = Settings {
        tuning: tuning.parse().unwrap(),
        cuts: Cuts::SMALL,
        skips_settled: true,
        ..Settings::default()
    };
    let mut engine = GpuEngine::new(gpu.clone(), surface, &Rule::LIFE, 0, settings).unwrap();
    engine.edit(Edit::Fill(Soup { density, seed: 1 }, surface.area)).unwrap();
    (engine, gpu)
}

#[test]
fn a_dropped_pass_is_an_error_and_the_cells_are_never_read() {
    for spared_first in [0, 7, 40] {
        let (mut engine, gpu) = seamed_soup("8,16,32", 0.4);
        gpu.faults.drop_one(|kernel| matches!(kernel, GpuKernel::Step(_)), spared_first);
        let error = engine.advance(200, &mut |_| true).unwrap_err();
        assert_eq!(error.kind(), ErrorKind::Machine);
        assert!(error.to_string().contains("passes that it was given"), "{error}");
        assert_eq!(engine.cells().digest().unwrap_err().to_string(), error.to_string());
    }
}

#[test]
fn any_work_that_the_device_leaves_unfinished_is_an_error() {
    const CELL: Rect = Rect { x: 0, y: 0, width: 1, height: 1 };
    let works: [fn(&mut GpuEngine) -> Result<()>; 7] = [
        |engine| engine.advance(1, &mut |_| true),
        |engine| engine.sample(1, 1, &mut Vec::new(), &mut |_| true),
        |engine| engine.edit(Edit::Fill(Soup { density: 0.5, seed: 2 }, CELL)),
        |engine| engine.cells().read(CELL).map(drop),
        |engine| engine.cells().extent().map(drop),
        |engine| engine.cells().digest().map(drop),
        |engine| engine.fork().map(drop),
    ];
    for work in works {
        let (mut engine, gpu) = seamed_soup("8,16,32", 0.4);
        gpu.faults.drop_one(|kernel| *kernel == GpuKernel::Seal, 0);
        assert_eq!(work(&mut engine).unwrap_err().kind(), ErrorKind::Machine);
    }
}

/// Collects as a browser would, with no wait on the device.
fn collect_by_polling<T: Send + 'static>(mut pending: Pending<T>) -> Result<T> {
    while !pending.is_ready()? {
        std::thread::yield_now();
    }
    pending.collect()
}

#[test]
fn a_value_is_as_it_was_when_it_was_asked_for() {
    let surface = Surface::torus(Size::new(1000, 160).unwrap());
    let soup = Soup { density: 0.4, seed: 1 };
    let expected = soup.grid(surface.area).unwrap();
    // It crosses every slab, and reaches outside the grid.
    let area = Rect::new(-520, -70, 300, 170);
    for gpu in back_ends() {
        let settings = Settings { cuts: Cuts::SMALL, ..Settings::default() };
        let mut engine = GpuEngine::new(gpu.clone(), surface, &Rule::LIFE, 0, settings).unwrap();
        engine.edit(Edit::Fill(soup, surface.area)).unwrap();
        let extent = engine.ask_extent().unwrap();
        let digest = engine.ask_digest().unwrap();
        let cells = engine.ask_read(area).unwrap();

        run(&mut engine, 20);
        let later_digest = collect_by_polling(engine.ask_digest().unwrap()).unwrap();
        assert_eq!(later_digest, engine.digest().unwrap());
        assert_ne!(later_digest, expected.digest().unwrap());
        drop(engine);

        assert_eq!(cells.collect().unwrap(), expected.read(area).unwrap());
        assert_eq!(digest.collect().unwrap(), expected.digest().unwrap());
        assert_eq!(extent.collect().unwrap(), expected.extent().unwrap());
    }
}

#[test]
fn a_dropped_pass_is_found_when_its_value_is_collected() {
    let (engine, gpu) = seamed_soup("8,16,32", 0.4);
    // The second of the three slabs.
    gpu.faults.drop_one(|kernel| *kernel == GpuKernel::Seal, 1);
    let cells = engine.ask_read(engine.textures.surface.area).unwrap();
    let extent = engine.ask_extent().unwrap();
    let error = collect_by_polling(cells).unwrap_err().to_string();
    assert!(error.contains("passes that it was given"), "{error}");
    assert_eq!(extent.collect().unwrap_err().to_string(), error);
}

#[test]
fn a_device_that_is_lost_after_the_asking_gives_an_error() {
    let (engine, gpu) = seamed_soup("8,16,32", 0.4);
    let extent = engine.ask_extent().unwrap();
    let digest = engine.ask_digest().unwrap();
    gpu.device.destroy();
    assert_eq!(collect_by_polling(digest).unwrap_err().kind(), ErrorKind::Machine);
    assert_eq!(extent.collect().unwrap_err().kind(), ErrorKind::Machine);
}

#[test]
fn a_submission_is_one_compute_pass_with_its_halos_surveys_and_counts() {
    let (mut engine, gpu) = seamed_soup("8,16,32", 0.4);
    let before = gpu.faults.compute_passes();
    engine.pace = 1e-12;
    let record = |engine: &mut GpuEngine, stepper: &mut GpuStepper, commands: &mut Commands| {
        for _ in 0..4 {
            engine.enqueue(stepper, commands, 10, &mut |_| true)?;
            stepper.count(&engine.textures, commands)?;
        }
        commands.flush()?;
        assert_eq!((commands.submissions(), gpu.faults.compute_passes() - before), (1, 1));
        Ok(())
    };
    engine.stepping(record).unwrap();
}

#[test]
fn only_the_jobs_around_a_glider_are_dispatched() {
    for (tuning, jobs_down) in [("8,10,32", 18.0), ("8,blocks,32", 3.0)] {
        let (mut engine, _) = seamed_soup(tuning, 0.0);
        run(&mut engine, 4);
        assert_eq!(engine.active_share(), 0.0);
        engine.edit(Edit::Write(&Grid::from_cells(&GLIDER).unwrap())).unwrap();
        run(&mut engine, 4);
        let jobs = engine.active_share() * 9.0 * jobs_down;
        assert!((3.0..=3.0 * jobs_down * 2.0 / 3.0).contains(&jobs.round()), "{tuning}: {jobs}");
    }
}

#[test]
fn populations_are_right_while_tiles_settle_and_wake() {
    for (tuning, every) in [("8,16,32", 1), ("8,7,32", 6), ("8,blocks,32", 50)] {
        let (mut engine, _) = seamed_soup(tuning, 0.05);
        let mut counted_afresh = engine.copy().unwrap();
        for seed in 0..3 {
            let mut populations = Vec::new();
            for _ in 0..2 {
                engine.sample(every, 30, &mut populations, &mut |_| true).unwrap();
            }
            for population in populations {
                run(&mut counted_afresh, every);
                assert_eq!(population, counted_afresh.population().unwrap(), "{tuning}");
            }
            for engine in [&mut engine, &mut counted_afresh] {
                engine
                    .edit(Edit::Fill(
                        Soup { density: 0.4, seed },
                        Rect::new(300 * seed as i64 - 400, -9, 30, 30),
                    ))
                    .unwrap();
            }
        }
    }
}

#[test]
fn trials_between_the_steps_of_a_window_change_no_cell() {
    let (mut engine, _) = seamed_soup("8,16,32", 0.1);
    let mut plain = engine.copy().unwrap();
    engine.settings.job = JobLength::OpenEnded;
    engine.search = Some(TuningSearch::new(engine.tuning));
    for _ in 0..4 {
        let waiting = engine.search.as_ref().unwrap().candidate();
        engine.allowance = Allowance::default();
        engine.allowance.stepped(std::time::Duration::from_secs(3600));
        engine.advance(30, &mut |_| false).unwrap();
        assert_ne!(engine.search.as_ref().unwrap().candidate(), waiting);

        engine.allowance = Allowance::default();
        engine.allowance.tried(std::time::Duration::from_secs(3600));
        run(&mut engine, 30);
    }
    run(&mut plain, 120);
    assert_eq!(engine.cells().digest().unwrap(), plain.cells().digest().unwrap());
}

#[test]
fn a_candidate_that_the_driver_refuses_loses_and_the_run_goes_on() {
    let (mut engine, _) = seamed_soup("8,16,32", 0.1);
    let mut plain = engine.copy().unwrap();
    let good = engine.tuning;
    let mut search = TuningSearch::new(good);
    search.record(good, 1e9);
    engine.search = Some(search);
    let too_large = Tuning { workgroup_size: 1 << 20, ..good };
    engine.changing(|engine, stepper, _| engine.try_out(stepper, too_large)).unwrap();
    assert_eq!(engine.tuning, good);
    run(&mut engine, 20);
    run(&mut plain, 20);
    assert_eq!(engine.cells().digest().unwrap(), plain.cells().digest().unwrap());
}

#[test]
fn the_gauge_is_the_same_adapter_and_has_room_for_a_little() {
    let gpu = Gpu::open(&instance(None), None, None).unwrap();
    assert_eq!(adapters::within_budget(&gpu.info).unwrap().get_info(), gpu.info);
    gpu.try_on_gauge(1 << 20).unwrap();
}
