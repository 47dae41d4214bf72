//! The window, as a user works it.

mod display;
mod patterns;

use display::{Pixel, Viewer};
use torus_life::{Pattern, World};

/// The live cell of the `classic` theme.
const WHITE: [u8; 3] = [255; 3];
const GRID: i64 = 12;
/// A back end with no compute shaders.
const OLD_GL: &str = "old gl";
const OLD_GL_SETTINGS: [(&str, &str); 2] =
    [("MESA_GL_VERSION_OVERRIDE", "3.3"), ("MESA_GLES_VERSION_OVERRIDE", "3.0")];

/// Where the cells of a small torus are on the screen.
#[derive(Clone, Copy)]
struct Board {
    /// The middle of cell (0, 0).
    origin: Pixel,
    cell: usize,
}

impl Board {
    /// Measures the only live cell, which is (0, 0), once that is drawn under `inside`.
    fn around(viewer: &mut Viewer, inside: Pixel) -> Self {
        viewer.wait_until("a live cell", |viewer| viewer.screen().colour(inside) == WHITE);
        let screen = viewer.screen();
        let (x, y) = inside;
        let reach =
            |pixel: &dyn Fn(usize) -> Pixel| (1..).find(|&n| screen.colour(pixel(n)) != WHITE).unwrap();
        let left = x - reach(&|n| (x - n, y));
        let right = x + reach(&|n| (x + n, y));
        let top = y - reach(&|n| (x, y - n));
        let bottom = y + reach(&|n| (x, y + n));
        Self { origin: (left.midpoint(right), top.midpoint(bottom)), cell: right - left }
    }

    fn at(self, x: i64, y: i64) -> Pixel {
        let along = |origin: usize, cells: i64| (origin as i64 + cells * self.cell as i64) as usize;
        (along(self.origin.0, x), along(self.origin.1, y))
    }

    /// Waits until these cells are drawn alive, and no others. `expected` goes row by row.
    #[track_caller]
    fn expect(self, viewer: &mut Viewer, expected: &[(i64, i64)]) {
        let side = -GRID / 2..GRID / 2;
        let cells = side.clone().flat_map(|y| side.clone().map(move |x| (x, y)));
        viewer.wait_until(&format!("{expected:?}"), |viewer| {
            let screen = viewer.screen();
            cells.clone().filter(|&(x, y)| screen.colour(self.at(x, y)) == WHITE).eq(expected.iter().copied())
        });
    }
}

fn saved_cells(viewer: &mut Viewer, name: &str) -> Vec<(i64, i64)> {
    viewer.wait_until(name, |viewer| viewer.path(name).exists());
    let world = World::builder().pattern(Pattern::open(viewer.path(name)).unwrap()).build().unwrap();
    world.read(world.size().unwrap().area()).unwrap().live_cells().collect()
}

/// An empty torus in a window of 700x500 points, with cell (0, 0) just clicked.
fn first_click(engine: &str, scale: usize, back_end: &str) -> (Viewer, Board) {
    first_click_on(&format!("T{GRID},{GRID}"), engine, scale, back_end)
}

fn first_click_on(grid: &str, engine: &str, scale: usize, back_end: &str) -> (Viewer, Board) {
    let factor = scale.to_string();
    let mut environment = vec![("WINIT_X11_SCALE_FACTOR", &*factor)];
    environment.extend(if back_end == OLD_GL { &OLD_GL_SETTINGS[..] } else { &[] });
    environment.push(("WGPU_BACKEND", if back_end == OLD_GL { "gl" } else { back_end }));
    let arguments =
        format!("--rule B3/S23:{grid} --soup 0 --engine {engine} --paused --theme classic -o saved.rle");
    let mut viewer = Viewer::open(&arguments, &environment);
    assert!(
        viewer.title().starts_with("torus-life") && viewer.title().contains("generation 0 - population 0")
    );
    viewer.input(&format!("windowsize --sync WINDOW {} {}", 700 * scale, 500 * scale));
    viewer.wait_until("the new size", |viewer| {
        viewer.screen().colour((5, 499 * scale)) != viewer.screen().colour((5, 250 * scale))
    });
    // The population plot would hide some cells.
    viewer.input("key o shift+f");
    let inside = (362 * scale, 285 * scale);
    assert_ne!(viewer.screen().colour(inside), WHITE);
    viewer.click(inside);
    let board = Board::around(&mut viewer, inside);
    viewer.expect_title("population 1");
    (viewer, board)
}

fn draw_step_undo_paste_resize_and_save(engine: &str, scale: usize, back_end: &str) {
    let (mut viewer, board) = first_click(engine, scale, back_end);
    viewer.drag(1, board.at(1, 0), board.at(2, 0));
    let row = [(0, 0), (1, 0), (2, 0)];
    let column = [(1, -1), (1, 0), (1, 1)];
    board.expect(&mut viewer, &row);
    viewer.input("key space");
    board.expect(&mut viewer, &column);
    viewer.expect_title("generation 1 - population 3");
    viewer.input("key ctrl+z");
    board.expect(&mut viewer, &row);
    viewer.expect_title("generation 0");

    viewer.set_clipboard("x = 2, y = 2\n2o$2o!");
    viewer.input("key ctrl+v");
    viewer.click(board.at(5, 5));
    let with_block = [&[(-6, -6), (5, -6)], &row[..], &[(-6, 5), (5, 5)]].concat();
    board.expect(&mut viewer, &with_block);

    viewer.input("windowunmap --sync WINDOW windowmap --sync WINDOW windowfocus --sync WINDOW");
    viewer.input(&format!("windowsize --sync WINDOW {} {}", 740 * scale, 540 * scale));
    let origin = (board.origin.0 + 20 * scale, board.origin.1 + 20 * scale);
    Board { origin, ..board }.expect(&mut viewer, &with_block);

    viewer.input("key ctrl+s");
    assert_eq!(saved_cells(&mut viewer, "saved.rle"), with_block);
    viewer.input("key ctrl+q");
    assert_eq!(viewer.wait_for("the end", Viewer::exit_code), 0);
}

fn edit_while_running_and_quit(engine: &str) {
    let (mut viewer, board) = first_click(engine, 1, "vulkan");
    // Under this rule nothing changes, however long it runs.
    viewer.input("key u type B/S012345678");
    viewer.input("key Return Return");
    viewer.wait_until("running", |viewer| !viewer.title().contains("paused"));
    viewer.click(board.at(-3, 2));
    board.expect(&mut viewer, &[(0, 0), (-3, 2)]);
    viewer.drag(3, board.at(0, 0), board.at(-1, 0));
    board.expect(&mut viewer, &[(-1, 0), (-4, 2)]);

    viewer.input("key ctrl+a ctrl+c");
    viewer.wait_until("the copy", |viewer| viewer.clipboard().ends_with("3bo2$o!\n"));
    viewer.set_clipboard("no pattern at all");
    viewer.input("key ctrl+v");
    let is_red = |[red, green, _]: [u8; 3]| red > 200 && green < 130;
    viewer.wait_until("an error", |viewer| {
        let screen = viewer.screen();
        (0..700).any(|x| (80..140).any(|y| is_red(screen.colour((x, y)))))
    });

    let undimmed = viewer.screen().colour((3, 3));
    viewer.input("key ctrl+q");
    viewer.wait_until("a dialog", |viewer| viewer.screen().colour((3, 3)) != undimmed);
    viewer.input("key Return");
    assert_eq!(viewer.wait_for("the end", Viewer::exit_code), 0);
    assert_eq!(saved_cells(&mut viewer, "saved.rle"), [(0, 0), (-3, 2)]);
}

fn draw_states_and_see_their_colours(engine: &str) {
    const GREEN: [u8; 3] = [0, 255, 0];
    const NAVY: [u8; 3] = [0, 0, 128];
    const RED: [u8; 3] = [255, 0, 0];
    let (mut viewer, board) = first_click(engine, 1, "vulkan");
    let expect = |viewer: &mut Viewer, x, colour: [u8; 3]| {
        viewer.wait_until(&format!("{colour:?} at {x}"), |viewer| {
            viewer.screen().colour(board.at(x, 0)) == colour
        });
    };
    viewer.input("key u type LifeHistory");
    viewer.input("key Return");
    expect(&mut viewer, 0, GREEN);
    viewer.input("key period period period period comma");
    viewer.click(board.at(3, 0));
    expect(&mut viewer, 3, RED);
    viewer.input("key space");
    expect(&mut viewer, 0, NAVY);
    viewer.input("key ctrl+z");
    expect(&mut viewer, 0, GREEN);

    // Under this rule the live cell dies through one shade of grey.
    viewer.input("key u type /2/3");
    viewer.input("key Return");
    expect(&mut viewer, 0, WHITE);
    viewer.expect_title("population 1");
    viewer.input("key space");
    viewer.wait_until("grey", |viewer| (90..170).contains(&viewer.screen().colour(board.at(0, 0))[0]));
}

macro_rules! on_each_engine {
    ($($engine:ident)*) => {$(
        mod $engine {
            use super::*;

            const ENGINE: &str = stringify!($engine);

            #[test]
            fn a_session_at_scale_factor_2() {
                draw_step_undo_paste_resize_and_save(ENGINE, 2, "vulkan");
            }

            #[test]
            fn a_state_that_is_drawn_has_its_colour() {
                draw_states_and_see_their_colours(ENGINE);
            }

            #[test]
            fn a_session_on_gl() {
                draw_step_undo_paste_resize_and_save(ENGINE, 1, "gl");
            }

            #[test]
            fn a_running_world_can_be_edited_and_quitting_asks_about_the_edits() {
                edit_while_running_and_quit(ENGINE);
            }
        }
    )*};
}

on_each_engine!(gpu cpu);

#[test]
fn a_session_on_an_adapter_with_no_compute_shaders() {
    draw_step_undo_paste_resize_and_save("auto", 1, OLD_GL);
}

#[test]
fn one_click_in_the_status_bar_switches_to_the_other_engine() {
    let (mut viewer, board) = first_click("gpu", 1, "vulkan");
    viewer.drag(1, board.at(1, 0), board.at(2, 0));
    viewer.input("key space");
    let row = [(0, 0), (1, 0), (2, 0)];
    let column = [(1, -1), (1, 0), (1, 1)];
    board.expect(&mut viewer, &column);
    // A narrow window has no room for the offer.
    resize(&mut viewer, 1000, 500);
    let board = Board { origin: (board.origin.0 + 150, board.origin.1), ..board };
    board.expect(&mut viewer, &column);

    // The end of the status bar says `switch to cpu` or `switch to gpu`.
    let offer = |viewer: &Viewer| -> Vec<_> {
        let screen = viewer.screen();
        (950..1000).flat_map(|x| (476..496).map(move |y| (x, y))).map(|pixel| screen.colour(pixel)).collect()
    };
    let of_cpu = offer(&viewer);
    viewer.click((970, 486));
    viewer.input("mousemove 5 250");
    viewer.wait_until("the offer of gpu", |viewer| offer(viewer) != of_cpu);
    board.expect(&mut viewer, &column);

    viewer.input("key ctrl+z");
    board.expect(&mut viewer, &row);
    assert_ne!(offer(&viewer), of_cpu);
    viewer.input("key shift+e");
    viewer.wait_until("the offer of cpu", |viewer| offer(viewer) == of_cpu);
    board.expect(&mut viewer, &row);
}

#[test]
fn drawing_and_pasting_cross_the_twist_of_a_klein_bottle() {
    let (mut viewer, board) = first_click_on(&format!("K{GRID},{GRID}*"), "gpu", 1, "vulkan");
    viewer.drag(1, board.at(5, -3), board.at(7, -3));
    let stroke = [(5, -3), (0, 0), (-6, 2), (-5, 2)];
    board.expect(&mut viewer, &stroke);
    // The copy on the left is upside down, so it shows the stroke's first cell beside its other two.
    let screen = viewer.screen();
    assert!(screen.colour(board.at(-7, 2))[0] > 2 * screen.colour(board.at(-7, -3))[0]);

    viewer.set_clipboard("x = 2, y = 2\n2o$bo!");
    viewer.input("key ctrl+v");
    viewer.click(board.at(5, 3));
    let pasted = [(-6, -5), (-6, -4), (5, -3), (0, 0), (-6, 2), (-5, 2), (5, 3)];
    board.expect(&mut viewer, &pasted);
    viewer.input("key ctrl+z");
    board.expect(&mut viewer, &stroke);
    viewer.input("key ctrl+y ctrl+s");
    assert_eq!(saved_cells(&mut viewer, "saved.rle"), pasted);
}

#[test]
fn shortcuts_work_on_a_russian_keyboard() {
    let (mut viewer, board) = first_click("cpu", 1, "vulkan");
    viewer.drag(1, board.at(1, 0), board.at(2, 0));
    let row = [(0, 0), (1, 0), (2, 0)];
    board.expect(&mut viewer, &row);
    viewer.set_layout("ru");

    // The keys of Ctrl+A and `>`.
    viewer.input("key ctrl+Cyrillic_ef shift+Cyrillic_yu");
    viewer.wait_until("a column", |viewer| viewer.screen().colour(board.at(1, 1))[0] > 128);
    // Those of `<`, K, `]` and `[`. Escape would not deselect while the turn is under way.
    viewer.input("key shift+Cyrillic_be Cyrillic_el");
    board.expect(&mut viewer, &row);
    viewer.input("key Cyrillic_hardsign");
    viewer.wait_until("larger cells", |viewer| viewer.screen().colour(board.at(4, 0)) == WHITE);
    viewer.input("key Cyrillic_ha");
    board.expect(&mut viewer, &row);
}

/// The status bar is another colour than the cells above it and the screen below.
fn resize(viewer: &mut Viewer, width: usize, height: usize) {
    viewer.input(&format!("windowsize --sync WINDOW {width} {height}"));
    viewer.wait_until("the new size", |viewer| {
        let screen = viewer.screen();
        let toolbar = screen.colour((3, 3));
        let is_panel = |y| screen.colour((width - 3, y)) == toolbar;
        toolbar != [0; 3] && is_panel(height - 3) && !is_panel(height / 2)
    });
}

#[test]
fn the_window_can_be_resized_while_the_device_runs_and_replays() {
    // The history has room for one snapshot, so a step back repeats the whole run.
    let arguments = "--size 1024 --rule B2/S --engine gpu --flat-out --max-memory 500K --theme classic";
    let mut viewer = Viewer::open(arguments, &[]);
    for height in [400, 500, 450, 550] {
        resize(&mut viewer, 700, height);
    }
    viewer.input("key Return");
    viewer.expect_title("paused");
    let title = viewer.title();
    let reached: u64 =
        title.split(' ').skip_while(|&word| word != "generation").nth(1).unwrap().parse().unwrap();

    viewer.input("key b");
    resize(&mut viewer, 800, 600);
    viewer.expect_title(&format!("generation {} ", reached - 1));
}

#[test]
fn a_large_soup_runs_on_a_card_that_is_slow_to_answer_to_the_released_digest() {
    let arguments = "--size 16384 --seed 1 --engine gpu --paused";
    let mut viewer = Viewer::open(arguments, &[("TORUS_LIFE_MOCK_CARD", "16")]);
    viewer.input("key g type 64");
    viewer.input("key Return");
    viewer.expect_title("generation 64 - population 29638247");
    viewer.input("key ctrl+s type soup.pbm");
    viewer.input("key Return");
    viewer.wait_until("the file", |viewer| viewer.path("soup.pbm").exists());
    let saved = World::builder().pattern(Pattern::open(viewer.path("soup.pbm")).unwrap()).build().unwrap();
    assert_eq!(saved.digest().unwrap(), Some(0x0d05_dcb0_7ea0_ad58));
}

#[test]
fn a_dialog_copies_and_pastes_through_the_systems_clipboard() {
    let mut viewer = Viewer::open("glider --paused", &[]);
    viewer.set_clipboard("120");
    viewer.input("key g sleep 1 key ctrl+v type 4");
    viewer.input("key ctrl+a ctrl+c Return");
    viewer.expect_title("generation 1204 ");
    assert_eq!(viewer.clipboard(), "1204");
}

#[test]
fn a_gun_goes_a_billion_generations_ahead_and_back() {
    let mut viewer = Viewer::open("gosper-glider-gun --paused", &[]);
    viewer.input("key g type 3e9");
    viewer.input("key Return");
    viewer.expect_title("generation 3000000000 - population 500000036");
    viewer.input("key ctrl+z");
    viewer.expect_title("generation 0 - population 36");
}

#[test]
fn with_no_display_it_exits_3() {
    let mut command = assert_cmd::cargo::cargo_bin_cmd!();
    let ended = command.env_remove("DISPLAY").env_remove("WAYLAND_DISPLAY").assert().code(3);
    assert!(String::from_utf8_lossy(&ended.get_output().stderr).contains("no display"));
}

#[test]
fn the_rule_dialog_starts_a_soup_that_suits_the_rule() {
    let mut viewer = Viewer::open("--size 64 --soup 0.9 --paused", &[]);
    viewer.input("key u type Bosco");
    viewer.input("key shift+Return");
    viewer.expect_title("46% soup");
}
