//! Pattern work, files, and what the window remembers.

use super::display::Viewer;
use super::{resize, saved_cells};
use torus_life::{Pattern, Rect, World};

const EMPTY: &str = "--size 64 --soup 0 --paused";
/// From the first glider to the second. At this offset and two generations on, they make a block.
const OFFSET: (usize, usize) = (9, 2);

/// A pattern's cells after so many generations, had it begun with its corner at `(x, y)`.
fn cells_of(rle: &str, generations: u64, (x, y): (i64, i64)) -> Vec<(i64, i64)> {
    let mut world = World::builder().pattern(rle.parse::<Pattern>().unwrap()).build().unwrap();
    world.advance(generations).unwrap();
    let cells = world.read(Rect::new(-9, -9, 20, 20)).unwrap();
    cells.live_cells().map(|(column, row)| (x + column, y + row)).collect()
}

fn pick_up_a_glider(viewer: &Viewer) {
    viewer.input("key p type glider");
    viewer.input("key Return");
}

#[test]
fn two_gliders_collide_at_a_chosen_offset_and_phase_and_the_result_is_identified_and_saved() {
    let mut viewer = Viewer::open(&format!("{EMPTY} -o collision.rle"), &[]);
    resize(&mut viewer, 1200, 700);
    // With the pointer away, a paste starts in the middle.
    viewer.input("mousemove 1400 1000");
    pick_up_a_glider(&viewer);
    viewer.input("key Return");
    pick_up_a_glider(&viewer);
    viewer.input(&format!(
        "key x {}{}space space space b Return ctrl+s",
        "Right ".repeat(OFFSET.0),
        "Down ".repeat(OFFSET.1)
    ));
    let mut expected =
        [cells_of("bo$2bo$3o!", 0, (0, 0)), cells_of("bo$o$3o!", 2, (OFFSET.0 as i64, OFFSET.1 as i64))]
            .concat();
    expected.sort_by_key(|&(x, y)| (y, x));
    assert_eq!(saved_cells(&mut viewer, "collision.rle"), expected);

    viewer.input("key g type 100");
    viewer.input("key Return");
    viewer.expect_title("generation 100 ");
    // With the hand, a click that comes before the panel draws nothing.
    viewer.input("key h shift+i");
    viewer.wait_until("the apgcode", |viewer| {
        // A click on a value in the panel copies it.
        viewer.click((1060, 163));
        viewer.clipboard() == "xs4_33"
    });
    viewer.input("key ctrl+shift+s type result");
    viewer.input("key Return");
    assert_eq!(saved_cells(&mut viewer, "result.rle").len(), 4);
}

#[test]
fn a_folder_is_filtered_and_leafed_through_by_keyboard() {
    let mut viewer = Viewer::open(EMPTY, &[]);
    for length in 1..=300 {
        std::fs::write(viewer.path(&format!("row-{length:03}.rle")), format!("{length}o!")).unwrap();
    }
    viewer.input("key ctrl+o type w-12");
    viewer.input("key Down Down Return");
    viewer.expect_title("row-122.rle - generation 0 - population 122");
    viewer.input("key Prior Prior Prior Next");
    viewer.expect_title("row-121.rle");

    // The menu of recent files has the last one first.
    viewer.input("key alt+w o o Right Down Return");
    viewer.expect_title("row-120.rle");
}

#[test]
fn a_dialog_that_is_refused_stays_to_be_mended() {
    let mut viewer = Viewer::open("--size 64 --paused", &[]);
    resize(&mut viewer, 700, 500);
    viewer.input("key ctrl+n type 1000000000");
    viewer.input("key Return");
    let is_red = |[red, green, _]: [u8; 3]| red > 200 && green < 130;
    viewer.wait_until("the reason", |viewer| {
        let screen = viewer.screen();
        (150..550).any(|x| (40..200).any(|y| is_red(screen.colour((x, y)))))
    });
    viewer.input("type 2");
    viewer.input("key Tab Tab ctrl+a type 1");
    viewer.input("key Return");
    viewer.expect_title("population 4 ");
}

#[test]
fn edits_and_settings_survive_a_kill() {
    let mut viewer = Viewer::open(EMPTY, &[]);
    resize(&mut viewer, 700, 500);
    viewer.input("mousemove 1400 1000 key c c");
    pick_up_a_glider(&viewer);
    viewer.input("key Return");
    viewer.wait_until("the files", |viewer| {
        let settings =
            std::fs::read_to_string(viewer.path("config/torus-life/settings.json")).unwrap_or_default();
        let mut backups = viewer.path("data/torus-life/unsaved").read_dir().into_iter().flatten().flatten();
        settings.contains("paper")
            && backups.any(|file| file.path().extension().is_some_and(|it| it == "world"))
    });

    viewer.restart("--size 10 --soup 1 --paused");
    assert_eq!(viewer.size(), "700x500");
    // The toolbar of a light theme, dimmed by the question.
    viewer.wait_until("a dialog", |viewer| (140..210).contains(&viewer.screen().colour((3, 3))[0]));
    viewer.input("key Return");
    viewer.expect_title("*untitled - generation 0 - population 5");
    viewer.input("key ctrl+s Return");
    assert_eq!(saved_cells(&mut viewer, "recovered.rle"), cells_of("bo$2bo$3o!", 0, (0, 0)));
    viewer.input("key ctrl+q");
    assert_eq!(viewer.wait_for("the end", Viewer::exit_code), 0);
    assert_eq!(viewer.path("data/torus-life/unsaved").read_dir().unwrap().count(), 0);
}
