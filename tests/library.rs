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
            let builder = World::builder().size(size.parse().unwrap()).topology(topology).rule(rule);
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
