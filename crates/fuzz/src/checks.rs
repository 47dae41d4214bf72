//! What must hold for any input at all.

use torus_life::{EngineKind, ErrorKind, Pattern, Rule, World};

/// Larger patterns and grids are only parsed, since they would slow the search.
const MAX_CELLS: u64 = 1 << 14;

/// The formats that keep the rule, the grid, the position and the generation. The first two keep states.
const WHOLE_FORMATS: [&str; 3] = ["rle", "mc", "pbm"];

/// A rule is refused as bad input, or has a canonical spelling that reads back. So has the grid after its colon.
pub fn rule_and_grid(text: &str) {
    let (rule, grid) = text.split_once(':').unwrap_or((text, "T8"));
    match rule.parse::<Rule>() {
        Ok(rule) => assert_eq!(rule.in_full().parse::<Rule>().unwrap(), rule),
        Err(error) => assert_eq!(error.kind(), ErrorKind::Input),
    }
    let canonical = |grid: &str| small_world(World::builder().grid(grid).ok()?)?.grid();
    if let Some(grid) = canonical(grid) {
        assert_eq!(canonical(&grid), Some(grid));
    }
}

/// Bytes are refused as bad input, or give cells that agree with their own count and survive being saved.
pub fn file(bytes: &[u8]) {
    let pattern = match Pattern::from_reader(bytes, "name") {
        Ok(pattern) => pattern,
        Err(error) => {
            assert_eq!(error.kind(), ErrorKind::Input, "{error}");
            assert!(error.to_string().starts_with("name"), "{error}");
            return;
        }
    };
    check_pattern(pattern, bytes.len());
}

/// `choice` picks the format to save it in.
fn check_pattern(pattern: Pattern, choice: usize) {
    let comments = pattern.comments().iter().map(String::as_str);
    let mut notes = comments.chain(pattern.name()).chain(pattern.author());
    assert!(notes.all(|note| !note.contains(char::is_control)));

    let rule = pattern.rule();
    assert!(rule.in_full().parse::<Rule>().is_ok_and(|again| again == rule));

    let population = pattern.population().unwrap();
    let Some(live) = pattern.bounding_box().unwrap() else { return assert_eq!(population, 0) };
    if live.width.saturating_mul(live.height) > MAX_CELLS {
        return;
    }
    assert_eq!(pattern.read(live).unwrap().live_cells().count() as u128, population);
    if let Some(world) = small_world(World::builder().pattern(pattern)) {
        assert_eq!(world.population().unwrap(), population);
        let formats = if world.rule().states() == 2 { &WHOLE_FORMATS[..] } else { &WHOLE_FORMATS[..2] };
        survives_saving(&world, formats[choice % formats.len()]);
    }
}

/// `None` if the cells do not fit their grid, or the grid is large.
fn small_world(builder: torus_life::WorldBuilder) -> Option<World> {
    match builder.engine(EngineKind::Reference).max_memory(4 * MAX_CELLS).build() {
        Ok(world) => Some(world),
        Err(error) if matches!(error.kind(), ErrorKind::Input | ErrorKind::Memory) => None,
        Err(error) => panic!("{error}"),
    }
}

fn survives_saving(world: &World, extension: &str) {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("saved").with_extension(extension);
    world.save(&path).unwrap();
    let back = Pattern::open(&path).unwrap();
    let back = small_world(World::builder().pattern(back)).unwrap();
    let contents = |world: &World| {
        let cells = world.bounding_box().unwrap().map(|live| world.read(live).unwrap());
        (world.rule(), world.grid(), world.generation(), cells)
    };
    assert_eq!(contents(world), contents(&back), "{extension}");
}
