//! Patterns from Debian's `golly` package that fill a torus, stepped here and by `bgolly`.

use assert_cmd::Command;
use torus_life::{EngineKind, Pattern, Rect, World};

const COLLECTION: &str = "/usr/share/golly/Patterns/Life/Bounded-Grids";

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
        let file = format!("{COLLECTION}/{name}");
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
