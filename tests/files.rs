//! Pattern files as a user meets them: through the command line and the library.

use assert_cmd::{Command, cargo::cargo_bin_cmd};
use std::fs;
use std::path::{Path, PathBuf};
use torus_life::{EngineKind, Pattern, Rule, Size, Topology, World};

const FIXTURES: [&str; 7] =
    ["saved.rle", "saved.rle.gz", "saved.mc", "saved.pbm", "saved.lif", "saved.cells", "saved.lif106"];

fn fixture(name: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/fixtures/formats").join(name)
}

/// `torus-life run -g 0`, in a folder of its own.
fn convert(folder: &Path, arguments: &[&str]) -> Command {
    let mut command = cargo_bin_cmd!();
    command.current_dir(folder).args(["run", "-g", "0", "--engine", "reference"]).args(arguments);
    command
}

fn text(bytes: &[u8]) -> &str {
    str::from_utf8(bytes).unwrap()
}

#[test]
fn files_saved_by_the_first_release_open_whole() {
    let glider = [(1, 0), (2, 1), (0, 2), (1, 2), (2, 2)];
    let size = Size::new(40, 30).unwrap();
    for name in FIXTURES {
        let builder =
            World::builder().pattern(Pattern::open(fixture(name)).unwrap()).engine(EngineKind::Reference);
        let cells_only = name.ends_with(".cells") || name.ends_with("106");
        let world = if cells_only { builder.size(size) } else { builder }.build().unwrap();

        let (x, y) = if name.ends_with(".cells") { (-1, -1) } else { (-12, 5) };
        assert!(
            world.read(size.area()).unwrap().live_cells().eq(glider.map(|(dx, dy)| (x + dx, y + dy))),
            "{name}"
        );
        assert_eq!(world.warnings(), [""; 0]);
        if !cells_only {
            let highlife: Rule = "B36/S23".parse().unwrap();
            assert_eq!(
                (world.rule(), world.topology(), world.size()),
                (highlife, Topology::Plane, Some(size))
            );
            assert_eq!(world.generation(), if name.ends_with(".lif") { 0 } else { 7 });
        }
    }
}

#[test]
fn converting_keeps_name_author_and_comments() {
    for name in FIXTURES.into_iter().filter(|name| !name.ends_with("106")) {
        let done = convert(&fixture(""), &[name, "--size", "40x30", "-o", "-"]).assert().success();
        let rle = text(&done.get_output().stdout);
        assert!(rle.contains("\n#N Glider\n#O Richard K. Guy\n#C Café au lait\nx = 3"), "{name}: {rle}");
    }
}

#[test]
fn a_pattern_is_a_file_or_standard_input_or_a_name_or_an_apgcode() {
    let folder = tempfile::tempdir().unwrap();
    fs::write(folder.path().join("blinker"), "4o!").unwrap();
    fs::create_dir(folder.path().join("toad")).unwrap();
    for (pattern, cells) in
        [("blinker", "4o!"), ("toad", "b3o$3o!"), ("xs4_33", "2o$2o!"), ("-", "bo$2bo$3o!")]
    {
        let mut command = convert(folder.path(), &[pattern, "--size", "9", "-o", "-"]);
        let done = command.write_stdin(fs::read(fixture("saved.rle.gz")).unwrap()).assert().success();
        assert_eq!(text(&done.get_output().stdout).lines().last(), Some(cells));
    }
}

#[test]
fn a_lossy_format_is_written_with_a_warning() {
    let folder = tempfile::tempdir().unwrap();
    let done = convert(folder.path(), &["replicator", "--size", "9", "-o", "a.cells"]).assert().success();
    assert!(text(&done.get_output().stderr).contains("a.cells: plaintext cannot hold the rule B36/S23"));
}

#[test]
fn a_bad_file_is_named_safely_and_damages_nothing() {
    let folder = tempfile::tempdir().unwrap();
    fs::write(folder.path().join("bad.rle"), "#C \x1b[2J\nx = 1, y = 1, rule = \x1b]0;Life\x07\no!").unwrap();
    fs::write(folder.path().join("old.rle"), "o!").unwrap();
    let done = convert(folder.path(), &["bad.rle", "--size", "9", "-o", "old.rle"]).assert().code(2);
    let message = text(&done.get_output().stderr).trim_end();
    assert!(message.contains("bad.rle:2: the rule") && !message.contains(char::is_control), "{message}");
    assert_eq!(fs::read_to_string(folder.path().join("old.rle")).unwrap(), "o!");
}

#[test]
fn what_numpy_pillow_and_mcell_write_opens_with_its_margins() {
    let files = fs::read_dir(fixture("../imports")).unwrap().map(|entry| entry.unwrap().path());
    let files: Vec<_> = files.filter(|path| path.extension().is_some()).collect();
    assert_eq!(files.len(), 12);
    for path in files {
        let done = convert(&fixture(""), &[path.to_str().unwrap(), "-o", "-"]).assert().success();
        assert!(!text(&done.get_output().stderr).contains("warning"), "{path:?}");
        let rle = text(&done.get_output().stdout);
        assert!(rle.starts_with("#CXRLE Pos=2,1 ") && rle.ends_with("\nbo$2bo$3o!\n"), "{path:?}: {rle}");
    }
}

#[test]
fn an_array_is_written_as_it_always_was_and_keeps_its_place_on_the_grid() {
    let folder = tempfile::tempdir().unwrap();
    convert(folder.path(), &[fixture("saved.rle").to_str().unwrap(), "-o", "a.npy"]).assert().success();
    assert_eq!(fs::read(folder.path().join("a.npy")).unwrap(), fs::read(fixture("saved.npy")).unwrap());
    let done = convert(&fixture(""), &["saved.npy", "--size", "40x30", "-o", "-"]).assert().success();
    assert!(text(&done.get_output().stdout).starts_with("#CXRLE Pos=-12,5 "));
}

#[test]
fn the_library_opens_a_file_under_another_rule() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("a.rle");
    fs::write(&path, "x = 3, y = 1, rule = MyOwnRule\n3o!").unwrap();
    assert!(Pattern::open(&path).is_err());
    let highlife: torus_life::Rule = "HighLife".parse().unwrap();
    assert_eq!(Pattern::open_with_rule(&path, highlife.clone()).unwrap().rule(), highlife);
}

#[test]
fn saved_files_with_states_open_whole() {
    let rule: Rule = "23/3/256".parse().unwrap();
    let size = Size::new(40, 30).unwrap();
    for name in ["states.rle", "states.mc", "states.npy"] {
        let builder = if name.ends_with(".npy") {
            World::builder().pattern(Pattern::open_with_rule(fixture(name), rule.clone()).unwrap()).size(size)
        } else {
            World::builder().pattern(Pattern::open(fixture(name)).unwrap())
        };
        let world = builder.engine(EngineKind::Reference).build().unwrap();
        assert_eq!((world.rule(), world.size()), (rule.clone(), Some(size)), "{name}");
        let cells = world.read(size.area()).unwrap();
        let expected = [(-12, 5, 1), (-10, 5, 24), (-12, 6, 25), (-11, 6, 255), (-10, 6, 2)];
        assert!(cells.live_cells().map(|(x, y)| (x, y, cells.state(x, y))).eq(expected), "{name}");
    }
}

#[test]
fn saved_files_with_a_table_open_whole() {
    let table = "@RULE Spread\n@TABLE\nn_states:3\nneighborhood:vonNeumann\nsymmetries:rotate4\n\
        var a={0,1,2}\nvar b={a}\nvar c={a}\nvar d={a}\n0,1,0,0,0,1\n1,a,b,c,d,2\n2,a,b,c,d,0\n";
    for name in ["table.rle", "table.mc"] {
        let world = World::builder().pattern(Pattern::open(fixture(name)).unwrap()).build().unwrap();
        assert_eq!(world.rule(), table.parse().unwrap(), "{name}");
        let cells = world.read(world.bounding_box().unwrap().unwrap()).unwrap();
        let states = Vec::from_iter(cells.live_cells().map(|(x, y)| cells.state(x, y)));
        assert_eq!(states, [1, 2, 1], "{name}");
    }
}

#[test]
fn a_size_leaves_an_endless_side_endless() {
    for (grid, resized) in [("T0,20", "T0,40"), ("T20,0", "T30,0"), ("P0,20", "P0,40"), ("P20,0", "P30,0")] {
        let pattern = format!("x = 3, y = 1, rule = Life:{grid}\n3o!").parse().unwrap();
        let builder = World::builder().pattern(pattern).size(Size::new(30, 40).unwrap());
        assert_eq!(builder.clone().build().unwrap().grid().unwrap(), resized);
        assert_eq!(builder.topology(Topology::Torus).build().unwrap().grid().unwrap(), "T30,40");
    }
}
