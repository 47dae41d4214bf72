//! Patterns from Debian's `golly` package, stepped here and by `bgolly`.

use assert_cmd::Command;
use std::path::{Path, PathBuf};
use torus_life::{EngineKind, Grid, Pattern, Rect, World};

const COLLECTION: &str = "/usr/share/golly/Patterns";

fn files_under(folder: &Path) -> Vec<PathBuf> {
    let entries = folder.read_dir().expect("the golly package, which scripts/test installs");
    let paths = entries.map(|entry| entry.unwrap().path());
    paths.flat_map(|path| if path.is_dir() { files_under(&path) } else { vec![path] }).collect()
}

/// The population after 100 generations, unless the algorithm does not take the file.
fn population_by_bgolly(file: &Path, algorithm: &str) -> Option<u128> {
    let start = Pattern::open(file).map_or(0, |pattern| pattern.generation());
    let mut command = Command::new("bgolly");
    command.args(["-a", algorithm, "-i", "100", "-m", &(start + 100).to_string()]).arg(file);
    let said = String::from_utf8_lossy(&command.output().unwrap().stdout).replace(',', "");
    said.lines().last()?.strip_prefix(&format!("{}: ", start + 100))?.parse().ok()
}

#[test]
fn every_two_state_pattern_has_gollys_population_after_100_generations() {
    let mut compared = 0;
    for file in files_under(Path::new(COLLECTION)) {
        let name = file.to_string_lossy();
        if name.ends_with(".zip") {
            continue;
        }
        if [".lua", ".py"].iter().any(|extension| name.ends_with(extension)) {
            assert!(Pattern::open(&file).is_err(), "{name}");
            continue;
        }
        let algorithm = if name.contains(".mc") && !name.contains(".mcl") { "HashLife" } else { "QuickLife" };
        let Some(expected) = population_by_bgolly(&file, algorithm) else { continue };
        let mut world = World::builder().pattern(Pattern::open(&file).unwrap()).build().unwrap();
        world.advance(100).unwrap();
        assert_eq!(world.population().unwrap(), expected, "{name}");
        compared += 1;
    }
    assert!(compared > 170, "only {compared} were compared");
}

fn cells_by_bgolly(
    file: &str,
    Rect { x, y, width, height, .. }: Rect,
    generations: usize,
) -> Vec<(i64, i64)> {
    let (right, bottom) = (x + width as i64 - 1, y + height as i64 - 1);
    let script = "step 1\n".repeat(generations) + &format!("copy {x} {y} {right} {bottom}\nshowcut\n");
    let output = Command::new("bgolly").args(["--exec", "/dev/stdin", file]).write_stdin(script).output();
    let text = String::from_utf8(output.expect("bgolly, which scripts/test installs").stdout).unwrap();
    let cell =
        |(column, row): (&str, &str)| Some((x + column.parse::<i64>().ok()?, y + row.parse::<i64>().ok()?));
    text.lines().filter_map(|line| cell(line.split_once(' ')?)).collect()
}

#[test]
fn agars_run_as_in_golly() {
    for name in ["agar-p3.rle", "herringbone-agar-p14.rle", "lightspeed-bubble.rle"] {
        let file = format!("{COLLECTION}/Life/Bounded-Grids/{name}");
        let builder = World::builder().pattern(Pattern::open(&file).unwrap());
        let engines = [EngineKind::Gpu, EngineKind::Cpu, EngineKind::Reference];
        let mut worlds = engines.map(|engine| builder.clone().engine(engine).build().unwrap());
        let area = worlds[0].size().unwrap().area();
        for generation in [0, 1, 29, 701] {
            let expected = cells_by_bgolly(&file, area, generation);
            assert!(expected.len() > 100, "{name}");
            for world in &mut worlds {
                world.advance(generation as u64 - world.generation()).unwrap();
                let same = world.read(area).unwrap().live_cells().eq(expected.iter().copied());
                assert!(same, "{name} at generation {generation} on {}", world.engine());
            }
        }
    }
}

/// Each cell and its state, counted from the corner of the grid.
fn shape(cells: Grid) -> Vec<(i64, i64, u8)> {
    let corner = cells.area();
    cells.live_cells().map(|(x, y)| (x - corner.x, y - corner.y, cells.state(x, y))).collect()
}

/// `bgolly` gives states only in a file, which has no position.
fn assert_same_states_as_bgolly(file: &Path, algorithm: &str, generations: u64) {
    let open = |file: &Path| Pattern::open(file).unwrap();
    let folder = tempfile::tempdir().unwrap();
    let result = folder.path().join("result.rle");
    let mut command = Command::new("bgolly");
    command.args([
        "-s",
        "/usr/share/golly/Rules/",
        "-a",
        algorithm,
        "-i",
        "1",
        "-m",
        &generations.to_string(),
    ]);
    command.arg("-o").arg(&result).arg(file).assert().success();
    let expected = open(&result);

    let mut world = World::builder().pattern(open(file)).build().unwrap();
    world.advance(generations).unwrap();
    assert_eq!(world.rule(), expected.rule(), "{file:?}");
    let ours = world.read(world.bounding_box().unwrap().unwrap()).unwrap();
    let theirs = expected.read(expected.bounding_box().unwrap().unwrap()).unwrap();
    assert!(shape(ours) == shape(theirs), "{file:?}");
}

#[test]
fn generations_and_larger_than_life_patterns_have_gollys_states() {
    for (folder, algorithm) in [("Generations", "Generations"), ("Larger-than-Life", "Larger than Life")] {
        let files = files_under(&Path::new(COLLECTION).join(folder));
        assert!(files.len() >= 17, "{folder}");
        for file in files {
            let is_slow = file.ends_with("R500-alien-bug.rle");
            assert_same_states_as_bgolly(&file, algorithm, if is_slow { 2 } else { 30 });
        }
    }
}

#[test]
fn life_history_patterns_have_gollys_marks() {
    for name in ["torus", "torus-with-shift", "Klein-bottle", "cross-surface", "sphere"] {
        let file = format!("{COLLECTION}/Life/Bounded-Grids/{name}.rle");
        assert_same_states_as_bgolly(file.as_ref(), "RuleLoader", 200);
    }
}

#[test]
fn patterns_under_tables_have_gollys_states() {
    let mut rules = std::collections::HashSet::new();
    for folder in ["WireWorld", "Loops", "Turmites", "Patersons-Worms", "Margolus", "Self-Rep"] {
        for file in files_under(&Path::new(COLLECTION).join(folder)) {
            let Ok(pattern) = Pattern::open(&file) else { continue };
            let is_small = pattern.population().unwrap() < 100_000 && pattern.generation() == 0;
            if is_small
                && file.extension().is_some_and(|it| it != "zip")
                && rules.insert(pattern.rule().to_string())
            {
                let is_built_into_golly = pattern.rule().to_string() == "JvN29";
                assert_same_states_as_bgolly(
                    &file,
                    if is_built_into_golly { "JvN" } else { "RuleLoader" },
                    100,
                );
            }
        }
    }
    assert!(rules.len() > 30, "only {} rules were compared", rules.len());
}

/// They are written from their published definitions, so a soup tries every transition against Golly's.
#[test]
fn the_built_in_tables_are_gollys() {
    let folder = tempfile::tempdir().unwrap();
    let file = folder.path().join("soup.rle");
    let tables = [("WireWorld", "RuleLoader"), ("Langtons-Loops", "RuleLoader"), ("JvN29", "JvN")];
    for (rule, algorithm) in tables {
        let soup = World::builder().size("500".parse().unwrap()).rule(rule.parse().unwrap()).soup(0.85, 1);
        soup.topology(torus_life::Topology::Unbounded).build().unwrap().save(&file).unwrap();
        assert_same_states_as_bgolly(&file, algorithm, 2);
    }
}
