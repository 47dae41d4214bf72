//! The library, through nothing but its public API.

use torus_life::{EngineKind, ErrorKind, Grid, Pattern, Rect, Rule, Size, Topology, World, advance_rows};

const DENSE: [EngineKind; 3] = [EngineKind::Gpu, EngineKind::Cpu, EngineKind::Reference];

/// Every later release must give these very numbers.
#[test]
fn soups_and_digests_never_change() {
    let promised = [
        (0.5, 1, 33_188, 0xdd06_eeac_4971_4e52),
        (0.375, 7, 25_071, 0x9cc6_f112_72c9_59bb),
        (0.01, u64::MAX, 666, 0x4429_c8c0_101a_a1ca),
    ];
    for (density, seed, population, digest) in promised {
        for engine in DENSE {
            let builder = World::builder().size(Size::new(333, 201).unwrap()).soup(density, seed);
            let world = builder.engine(engine).build().unwrap();
            let found = (world.population().unwrap(), world.digest().unwrap());
            assert_eq!(found, (population, Some(digest)), "{density} on {engine}");
        }
    }
}

#[test]
fn the_r_pentomino_has_116_cells_at_generation_1103_on_every_engine() {
    for engine in DENSE.into_iter().chain([EngineKind::HashLife, EngineKind::Auto]) {
        let builder = World::builder().pattern(Pattern::named("r-pentomino").unwrap());
        let mut world = builder.engine(engine).build().unwrap();
        world.advance(1103).unwrap();
        assert_eq!(world.population().unwrap(), 116, "{engine}");
    }
}

#[test]
fn cells_can_be_set_read_and_saved() {
    let mut world = World::builder().size(Size::new(5, 5).unwrap()).build().unwrap();
    [-2, 1, 2].into_iter().for_each(|x| world.set(x, 0, true).unwrap());
    world.advance(1).unwrap();
    assert_eq!(world.bounding_box().unwrap(), Some(Rect::new(2, -1, 1, 3)));
    assert!(world.read(Rect::new(2, 0, 9, 9)).unwrap().live_cells().eq([(2, 0), (2, 1)]));
    assert_eq!(world.set(3, 0, true).unwrap_err().kind(), ErrorKind::Input);

    let folder = tempfile::tempdir().unwrap();
    let file = folder.path().join("blinker.rle");
    assert_eq!(world.save(&file).unwrap(), [""; 0]);
    let opened = World::builder().pattern(Pattern::open(file).unwrap()).build().unwrap();
    assert_eq!((opened.generation(), opened.digest().unwrap()), (1, world.digest().unwrap()));
}

#[test]
fn a_grid_replaces_its_rectangle_and_a_watch_can_stop_a_run() {
    let mut world = World::builder().size(Size::new(9, 9).unwrap()).soup(1.0, 1).build().unwrap();
    let mut cells = Grid::new(Rect::new(-4, -4, 9, 8)).unwrap();
    cells.set(0, 0, true).unwrap();
    assert_eq!(cells.set(0, 4, true).unwrap_err().kind(), ErrorKind::Input);
    world.write(&cells).unwrap();
    assert_eq!(world.population().unwrap(), 1 + 9);
    assert!(world.write(&Grid::new(Rect::new(0, 0, 6, 1)).unwrap()).is_err());

    world.advance_while(u64::MAX, |generation| generation < 100).unwrap();
    assert!((100..u64::MAX).contains(&world.generation()) && world.adapter().is_none());
}

#[test]
fn extreme_arguments_are_errors_and_never_panics() {
    for engine in DENSE.into_iter().chain([EngineKind::HashLife, EngineKind::Auto]) {
        let mut world = World::builder().engine(engine).build().unwrap();
        for (x, y) in [(i64::MAX, 0), (0, i64::MIN), (1 << 62, 0)] {
            assert_eq!(world.set(x, y, true).unwrap_err().kind(), ErrorKind::Input);
            assert_eq!(world.read(Rect::new(x, y, 1, 1)).unwrap_err().kind(), ErrorKind::Input);
        }
        assert_eq!(world.read(Rect::new(0, 0, 1 << 61, 1 << 61)).unwrap_err().kind(), ErrorKind::Memory);
        assert_eq!(world.read(Rect::new(0, 0, 0, 5)).unwrap().live_cells().count(), 0);
    }
    let nine = World::builder().size(Size::new(9, 9).unwrap());
    assert_eq!(nine.soup(f64::NAN, 1).build().unwrap_err().kind(), ErrorKind::Input);
}

fn rows_of(world: &World) -> Vec<Vec<bool>> {
    let area = world.size().unwrap().area();
    let cells = world.read(area).unwrap();
    let row = |y| (area.x..).take(area.width as usize).map(|x| cells.get(x, y)).collect();
    (area.y..).take(area.height as usize).map(row).collect()
}

#[test]
fn rows_advance_in_place_as_the_reference_does() {
    for (size, rule) in [("1x1", "B3/S23"), ("2x7", "B36/S23"), ("64x3", "B03/S23"), ("131x40", "B3/S23")] {
        for topology in [Topology::Torus, Topology::Plane] {
            let rule: Rule = rule.parse().unwrap();
            let builder = World::builder().size(size.parse().unwrap()).topology(topology).rule(rule.clone());
            let mut world = builder.soup(0.4, 1).engine(EngineKind::Reference).build().unwrap();
            let mut rows = rows_of(&world);
            advance_rows(&mut rows, rule, topology, 7).unwrap();
            world.advance(7).unwrap();
            assert_eq!(rows, rows_of(&world), "{size} {topology}");
        }
    }
}

#[test]
fn rows_that_make_no_grid_are_refused_and_left_alone() {
    for (rows, topology, cause) in [
        (vec![vec![true; 3], vec![true; 2]], Topology::Torus, "row 1 has 2 cells"),
        (vec![vec![]], Topology::Plane, "0x1"),
        (vec![], Topology::Plane, "0x0"),
        (vec![vec![true]], Topology::Unbounded, "cannot grow"),
    ] {
        let mut given = rows.clone();
        let error = advance_rows(&mut given, Rule::LIFE, topology, 1).unwrap_err();
        assert!(error.to_string().contains(cause) && given == rows, "{error}");
    }
}

#[test]
fn a_pattern_tells_its_cells_rule_and_comments() {
    let text = "#CXRLE Pos=4,-2 Gen=7\n#N Bar\n#O Ann\n#C Three cells\nx = 3, y = 1, rule = HighLife\n3o!";
    let pattern: Pattern = text.parse().unwrap();
    assert_eq!(pattern.name(), Some("Bar"));
    assert_eq!(pattern.author(), Some("Ann"));
    assert_eq!(pattern.comments(), ["Three cells"]);
    assert_eq!(pattern.rule().to_string(), "B36/S23");
    assert_eq!(pattern.generation(), 7);
    assert_eq!(pattern.population().unwrap(), 3);
    let cells = pattern.read(pattern.bounding_box().unwrap().unwrap()).unwrap();
    assert!(cells.live_cells().eq([(4, -2), (5, -2), (6, -2)]));
    assert_eq!(pattern.read(Rect::new(i64::MAX, 0, 1, 1)).unwrap_err().kind(), ErrorKind::Input);
}

mod jobs {
    use std::fs;
    use std::path::Path;
    use torus_life::{ErrorKind, Notice, Observer, Pattern, Rect, Run, Size, Sweep, World, WorldBuilder};

    /// Cancels once it has been asked `patience` times.
    #[derive(Default)]
    struct Recorder {
        patience: Option<u64>,
        asked: u64,
        progress: (u64, u64),
        notices: Vec<Notice>,
        frames: Vec<u64>,
    }

    impl Recorder {
        fn cancelling_after(patience: u64) -> Self {
            Self { patience: Some(patience), ..Self::default() }
        }
    }

    impl Observer for Recorder {
        fn progress(&mut self, done: u64, total: u64) {
            self.progress = (done, total);
        }

        fn is_cancelled(&mut self) -> bool {
            self.asked += 1;
            self.patience.is_some_and(|patience| self.asked > patience)
        }

        fn notice(&mut self, notice: &Notice) {
            self.notices.push(notice.clone());
        }

        fn frame(&mut self, world: &World) -> torus_life::Result<()> {
            self.frames.push(world.generation());
            Ok(())
        }
    }

    fn grid() -> WorldBuilder {
        World::builder().size(Size::new(12, 12).unwrap())
    }

    fn glider() -> WorldBuilder {
        grid().pattern(Pattern::named("glider").unwrap())
    }

    fn content(folder: &Path) -> Vec<(std::ffi::OsString, Vec<u8>)> {
        let entries = fs::read_dir(folder).unwrap().map(Result::unwrap);
        let entries = entries.filter(|entry| entry.path().extension() != Some("checkpoint".as_ref()));
        let mut files: Vec<_> =
            entries.map(|entry| (entry.file_name(), fs::read(entry.path()).unwrap())).collect();
        files.sort();
        files
    }

    #[test]
    fn a_run_that_is_cancelled_at_any_moment_resumes_to_the_same_files() {
        let worlds = [grid().soup(0.1, 1), World::builder().pattern(Pattern::named("diehard").unwrap())];
        for world in worlds {
            let run = |folder: &Path| {
                let run = Run::new(200).until_stable(true).every(40).image_size(3, 2);
                run.stats(folder.join("s.csv")).output(folder.join("a.gif")).frames(folder)
            };
            let unbroken = tempfile::tempdir().unwrap();
            let expected = run(unbroken.path()).execute(world.clone(), &mut ()).unwrap();
            assert!(expected.finished && expected.period.is_some());

            for patience in 0.. {
                let folder = tempfile::tempdir().unwrap();
                let mut recorder = Recorder::cancelling_after(patience);
                let outcome = run(folder.path()).execute(world.clone(), &mut recorder).unwrap();
                if outcome.finished {
                    assert!(patience > 5);
                    break;
                }
                let checkpoint = outcome.saved_in.unwrap();
                assert_eq!(recorder.notices.last(), Some(&Notice::Saved(checkpoint.clone())));
                assert!(!folder.path().join("a.gif").exists());

                let resumed = Run::resume(checkpoint).execute(World::builder(), &mut ()).unwrap();
                assert_eq!(resumed.period, expected.period);
                assert!(content(folder.path()) == content(unbroken.path()), "cancelled after {patience}");
            }
        }
    }

    #[test]
    fn an_observer_sees_the_frames_and_the_progress() {
        let mut recorder = Recorder::default();
        let outcome = Run::new(10).every(4).observe_frames(true).execute(glider(), &mut recorder).unwrap();
        assert_eq!(recorder.frames, [0, 4, 8, 10]);
        assert_eq!(recorder.progress, (10, 10));
        assert_eq!(recorder.notices, []);
        assert_eq!(outcome.world.generation(), 10);
    }

    #[test]
    fn a_cancelled_run_with_no_files_returns_its_world_and_saves_nothing() {
        let outcome = Run::new(u64::MAX).execute(glider(), &mut Recorder::cancelling_after(3)).unwrap();
        assert!(!outcome.finished);
        assert_eq!(outcome.saved_in, None);
        assert_eq!(outcome.world.population().unwrap(), 5);
    }

    #[test]
    fn a_run_that_fails_says_where_it_is_saved() {
        let folder = tempfile::tempdir().unwrap();
        let seeds = World::builder().pattern("x = 2, y = 2, rule = B2/S\n2o$2o!".parse().unwrap());
        let starved = seeds.engine(torus_life::EngineKind::Cpu).max_memory(1 << 20);
        let error =
            Run::new(1 << 20).output(folder.path().join("a.rle")).execute(starved, &mut ()).unwrap_err();
        assert_eq!(error.kind(), ErrorKind::Memory);
        assert!(error.to_string().contains("a.rle.checkpoint"), "{error}");
        assert!(folder.path().join("a.rle.checkpoint").is_file());
    }

    #[test]
    fn bad_settings_are_refused_without_naming_a_flag() {
        let folder = tempfile::tempdir().unwrap();
        let checkpoint = folder.path().join("done.checkpoint");
        Run::new(1).checkpoint(&checkpoint).execute(glider(), &mut ()).unwrap();
        let picture = folder.path().join("a.png");
        let run = || Run::new(1).output(&picture);
        for (run, cause) in [
            (run().every(0), "at least 1"),
            (run().scale(f64::NAN), "not a scale"),
            (run().scale(4096.0), "smaller scale"),
            (run().image_size(0, 5), "empty"),
            (run().region(Rect::new(i64::MAX, 0, 9, 9)), "below 2^62"),
            (run().theme("plaid"), "plaid"),
            (run().fps(0), "from 1 to 50"),
            (run().stats(&picture), "same file"),
            (Run::resume(&checkpoint).until_stable(true), "does not fit"),
            (Run::resume(&checkpoint).scale(2.0), "does not fit"),
        ] {
            let error = run.execute(glider(), &mut ()).unwrap_err();
            let message = error.to_string();
            assert_eq!(error.kind(), ErrorKind::Input, "{message}");
            assert!(message.contains(cause) && !message.contains(" -"), "{message}");
        }
        assert_eq!(content(folder.path()), []);
    }

    #[test]
    fn a_sweep_gives_in_order_what_runs_give() {
        let mut rows = Vec::new();
        let sweep = Sweep::new(500).densities([0.4, 0.2]).seeds(7..=9).until_stable(true);
        let take = |row| {
            rows.push(row);
            Ok(())
        };
        sweep.execute(grid(), &mut (), take).unwrap();
        let soups = [0.4, 0.2].into_iter().flat_map(|soup| (7..=9).map(move |seed| (soup, seed)));
        assert!(rows.iter().map(|row| (row.soup, row.seed)).eq(soups));
        for row in rows {
            let run =
                Run::new(500).until_stable(true).execute(grid().soup(row.soup, row.seed), &mut ()).unwrap();
            assert_eq!(row.generation, run.world.generation());
            assert_eq!(row.population, run.world.population().unwrap());
            assert_eq!(row.period, run.period);
        }
    }

    #[test]
    fn an_endless_sweep_can_be_cancelled_and_a_bad_one_is_refused() {
        let no_row = |row| panic!("{row:?}");
        let slow = grid().engine(torus_life::EngineKind::Reference);
        Sweep::new(u64::MAX)
            .seeds(0..=u64::MAX)
            .execute(slow, &mut Recorder::cancelling_after(2), no_row)
            .unwrap();
        let error = Sweep::new(1).densities([0.5, 7.0]).execute(grid(), &mut (), no_row).unwrap_err();
        assert_eq!(error.kind(), ErrorKind::Input);
    }
}

#[test]
fn a_rule_can_be_matched_against_life() {
    let is_life = |text: &str| matches!(text.parse().unwrap(), torus_life::Rule::LIFE);
    assert!(is_life("23/3") && is_life("b3aceijknqry/s23"));
    assert!(!is_life("B3/S23H") && !is_life("tlife"));
}

#[test]
fn a_glider_comes_back_mirrored_on_a_klein_bottle() {
    let builder = World::builder().pattern(torus_life::Pattern::named("glider").unwrap());
    let mut world = builder.grid("K20*,20").unwrap().build().unwrap();
    assert_eq!((world.topology(), world.grid().as_deref()), (torus_life::Topology::Klein, Some("K20*,20")));
    let area = world.size().unwrap().area();
    let mirrored: std::collections::BTreeSet<_> =
        world.read(area).unwrap().live_cells().map(|(x, y)| (-1 - x, y)).collect();
    world.advance(80).unwrap();
    assert_eq!(mirrored, world.read(area).unwrap().live_cells().collect());
}

#[test]
fn states_can_be_set_stepped_and_read_on_every_engine() {
    let mut digests = Vec::new();
    for engine in [EngineKind::Gpu, EngineKind::Cpu, EngineKind::Reference] {
        let builder = World::builder().size(Size::new(20, 20).unwrap()).rule("Star Wars".parse().unwrap());
        let mut world = builder.engine(engine).build().unwrap();
        world.set_state(0, 0, 1).unwrap();
        world.set_state(5, 5, 2).unwrap();
        world.set_state(-5, 5, 3).unwrap();
        assert!(world.set_state(1, 1, 4).unwrap_err().to_string().contains("only the states 0 to 3"));
        world.advance(1).unwrap();
        let cells = world.read(world.size().unwrap().area()).unwrap();
        assert_eq!([cells.state(0, 0), cells.state(5, 5), cells.state(-5, 5)], [2, 3, 0]);
        assert_eq!(world.population().unwrap(), 2);
        digests.push(world.digest().unwrap());
    }
    assert_eq!(digests, [Some(0x7947_af1c_963e_3a6d); 3]);
}

#[test]
fn a_program_can_identify_search_and_count() {
    use torus_life::{Census, Notice, Observer, PatternKind, SoupSearch, Sweep};

    struct Finds(Vec<(String, String)>);
    impl Observer for Finds {
        fn notice(&mut self, notice: &Notice) {
            if let Notice::Found { apgcode, sample, .. } = notice {
                self.0.push((apgcode.clone(), sample.clone()));
            }
        }
    }
    let open = |name: &str| World::builder().pattern(Pattern::named(name).unwrap()).build().unwrap();
    let glider = open("glider").identify(None, &mut ()).unwrap();
    assert_eq!(
        (glider.kind, glider.period, glider.displacement),
        (PatternKind::Spaceship, Some(4), Some((1, 1)))
    );

    let mut finds = Finds(Vec::new());
    let search = |first| SoupSearch::new("library", 100).first(first).symmetry("D8_4".parse().unwrap());
    let mut census = search(0).execute(World::builder(), &mut finds).unwrap();
    let (apgcode, sample) = &finds.0[0];
    assert!(open(sample).census(None, &mut (), |_, _, _| Ok(())).unwrap().count(apgcode) > 0);

    let mut json = Vec::new();
    search(100).execute(World::builder(), &mut ()).unwrap().write_json(&mut json).unwrap();
    let more = Census::parse(&String::from_utf8(json).unwrap()).unwrap();
    census.merge(&more).unwrap();
    assert!(census.merge(&more).is_err());
    assert_eq!(census.soups(), Some(200));
    assert!(census.rows().is_sorted_by(|earlier, later| earlier.count >= later.count));

    let sizes = [8, 9].map(|side| Size::new(side, side).unwrap());
    let rules = [Rule::LIFE, "HighLife".parse().unwrap()];
    let mut rows = Vec::new();
    let take = |row: torus_life::SweepRow| {
        rows.push((row.size, row.rule, row.lifespan.is_some()));
        Ok(())
    };
    Sweep::new(10_000)
        .sizes(sizes)
        .rules(rules.clone())
        .lifespans(true)
        .execute(World::builder(), &mut (), take)
        .unwrap();
    assert!(
        rows.into_iter().eq(sizes.into_iter().flat_map(|size| rules.clone().map(|rule| (size, rule, true))))
    );
}

#[test]
fn states_go_into_a_grid_and_come_back() {
    for (width, states) in [(1, 2), (7, 3), (64, 2), (75, 5), (130, 256)] {
        let given: Vec<u8> = (0..3 * width).map(|index| (index * index / 3 % states) as u8).collect();
        let grid = Grid::from_states(Rect::new(-5, 2, width, 3), &given).unwrap();
        let by_cell = (2..5).flat_map(|y| (-5..).take(width as usize).map(move |x| (x, y)));
        assert!(by_cell.map(|(x, y)| grid.state(x, y)).eq(given.iter().copied()), "{width}");
        assert_eq!(grid.to_states().unwrap(), given);
    }
    assert_eq!(Grid::from_states(Rect::new(0, 0, 0, 4), &[]).unwrap().to_states().unwrap(), [0; 0]);
    assert_eq!(Grid::from_states(Rect::new(0, 0, 2, 2), &[0; 3]).unwrap_err().kind(), ErrorKind::Input);
}

#[test]
fn boards_advance_as_worlds_do() {
    for (size, rule) in [("21x9", "B3/S23"), ("70x5", "B36/S23"), ("12x12", "345/2/4")] {
        let size: Size = size.parse().unwrap();
        let grid = World::builder().size(size).rule(rule.parse().unwrap());
        let after = |generations| {
            let board = |seed| {
                let mut world = grid.clone().soup(0.4, seed).engine(EngineKind::Reference).build().unwrap();
                world.advance(generations).unwrap();
                world.read(size.area()).unwrap().to_states().unwrap()
            };
            (0..30).flat_map(board).collect::<Vec<_>>()
        };
        for engine in DENSE {
            let ends = grid.clone().engine(engine).nth_gpu(1).advance_boards(&after(0), 9, &mut ());
            assert_eq!(ends.unwrap(), after(9), "{size} on {engine}");
        }
    }
}

#[test]
fn boards_hold_true_states_under_b0_and_bad_ones_are_refused() {
    let grid = World::builder().size(Size::new(2, 2).unwrap());
    let blinking = grid.clone().rule("B0/S".parse().unwrap());
    assert_eq!(blinking.clone().advance_boards(&[0; 4], 1, &mut ()).unwrap(), [1; 4]);
    for (builder, boards, cause) in [
        (grid.clone(), &[0, 0, 0][..], "whole boards"),
        (grid.clone(), &[0, 0, 0, 2], "state 2"),
        (grid.topology(Topology::Tube), &[0; 4], "cannot grow"),
        (blinking.topology(Topology::Plane), &[0; 4], "joined edges"),
    ] {
        let error = builder.advance_boards(boards, 1, &mut ()).unwrap_err();
        assert!(error.to_string().contains(cause), "{error}");
    }
}

#[test]
fn a_copy_goes_on_as_its_world_does() {
    for text in ["x = 3, y = 3\nb2o$2o$bo!", "x = 3, y = 2, rule = 345/2/4:K30*,20\n3A$ABC!"] {
        let mut world = World::builder().pattern(text.parse().unwrap()).build().unwrap();
        world.advance(3).unwrap();
        let mut copy = World::builder().copy_of(&world).unwrap().build().unwrap();
        assert_eq!((copy.generation(), copy.rule(), copy.grid()), (3, world.rule(), world.grid()));
        let later = |world: &mut World| {
            world.advance(2).unwrap();
            world.read(Rect::new(-20, -20, 40, 40)).unwrap()
        };
        assert_eq!(later(&mut copy), later(&mut world));
    }
}

#[test]
fn a_sweep_runs_listed_seeds_in_their_order() {
    let mut seeds = Vec::new();
    let sweep = torus_life::Sweep::new(5).listed_seeds([9, u64::MAX, 2]);
    let take = |row: torus_life::SweepRow| {
        seeds.push(row.seed);
        Ok(())
    };
    sweep.execute(World::builder().size(Size::new(8, 8).unwrap()), &mut (), take).unwrap();
    assert_eq!(seeds, [9, u64::MAX, 2]);
}

#[test]
fn a_verification_finds_the_cell_that_was_flipped() {
    let check = torus_life::Verification::against(EngineKind::Reference);
    let soup = World::builder().size(Size::new(40, 30).unwrap()).soup(0.5, 1).engine(EngineKind::Cpu);
    assert_eq!(check.execute(soup.clone(), &mut ()).unwrap().mismatch, None);
    let verdict = check.inject_fault(10, 3, -4).execute(soup, &mut ()).unwrap();
    let mismatch = verdict.mismatch.unwrap();
    assert_eq!((mismatch.generation, mismatch.x, mismatch.y, verdict.cases), (10, 3, -4, 1));
}

#[test]
fn a_stream_and_a_file_can_be_given_the_rule_that_they_lack() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("board.csv");
    std::fs::write(&path, "0,1,0\n2,3,0\n").unwrap();
    let rule: Rule = "345/2/4".parse().unwrap();
    let streamed =
        Pattern::from_reader_with_rule(std::fs::File::open(&path).unwrap(), "upload", rule.clone());
    for pattern in [streamed.unwrap(), Pattern::open_with_rule(&path, rule.clone()).unwrap()] {
        assert_eq!((pattern.rule(), pattern.population().unwrap()), (rule.clone(), 3));
    }
    let error = Pattern::from_reader(&b"0,1,0\n2,3,0\n"[..], "upload").unwrap_err();
    assert!(error.to_string().starts_with("upload"), "{error}");
}

#[test]
fn each_setting_of_a_film_changes_it() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("a.gif");
    let film = |run: torus_life::Run| {
        let ship = World::builder().pattern(Pattern::named("lwss").unwrap());
        run.scale(8.0).output(&path).execute(ship, &mut ()).unwrap();
        std::fs::read(&path).unwrap()
    };
    let run = || torus_life::Run::new(40);
    let plain = film(run());
    assert!(film(run().checkpoint_every(std::time::Duration::from_secs(60))) == plain);
    for changed in [run().follow(true), run().grid_lines(true), run().caption("{generation}")] {
        assert!(film(changed) != plain);
    }
}
