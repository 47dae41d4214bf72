//! Text, PNG files and GIFs.

use super::TestDir;
use std::collections::BTreeSet;
use std::io::Cursor;

/// The width of a picture, and its pixels as indices into the palette, where 0 is empty space.
type Picture = (usize, Vec<u8>);

pub(super) fn png(dir: &TestDir, name: &str) -> Picture {
    let mut reader = png::Decoder::new(Cursor::new(dir.read(name))).read_info().unwrap();
    let mut pixels = vec![0; reader.output_buffer_size().unwrap()];
    (reader.next_frame(&mut pixels).unwrap().width as usize, pixels)
}

/// A picture at `scale` pixels a cell, as `--print` would show it.
fn as_text((width, pixels): &Picture, scale: usize) -> String {
    let line =
        |row: &[u8]| row.iter().step_by(scale).map(|&pixel| if pixel == 0 { '.' } else { 'O' }).collect();
    pixels.chunks(*width).step_by(scale).map(line).map(|line: String| line + "\n").collect()
}

#[test]
fn print_shows_each_generation_as_a_plaintext_pattern() {
    let dir = TestDir::new();
    let expected = "!generation 0, population 3\n.....\n.OOO.\n.....\n\n\
                    !generation 1, population 3\n..O..\n..O..\n..O..\n";
    assert_eq!(dir.run("run blinker --size 5x3 --topology plane -g 1 --print"), expected);
    let shown = dir.run("run --size 9 -g 9 --print");
    assert_eq!(shown.matches("!generation").count(), 10);
    dir.write("last.cells", shown.rsplit("\n\n").next().unwrap());
    assert_eq!(
        dir.report("run last.cells -g 0")["population"],
        dir.report("run --size 9 -g 9")["population"]
    );
    let moved = "!generation 4, population 5, corner 0,0\n....\n..O.\n...O\n.OOO\n";
    assert!(dir.run("run glider -g 4 --every 4 --print").ends_with(moved));
}

#[test]
fn frames_gif_and_text_show_the_same_cells() {
    let dir = TestDir::new();
    let shown = dir.run("run --size 21x14 -g 10 --every 4 --print --frames f -o a.gif --scale 3 --fps 30");
    assert_eq!(dir.files_in("."), ["a.gif", "f"]);
    assert_eq!(dir.files_in("f"), ["000000.png", "000001.png", "000002.png", "000003.png"]);
    let mut gif = gif::DecodeOptions::new().read_info(Cursor::new(dir.read("a.gif"))).unwrap();
    let mut delays = Vec::new();
    for (name, text) in dir.files_in("f").iter().zip(shown.split("\n\n")) {
        let picture = png(&dir, &format!("f/{name}"));
        assert_eq!((picture.0, picture.1.len()), (63, 63 * 42));
        assert_eq!(as_text(&picture, 3).trim(), text.split_once('\n').unwrap().1.trim());
        let frame = gif.read_next_frame().unwrap().unwrap();
        assert_eq!(frame.buffer, picture.1);
        delays.push(frame.delay);
    }
    assert_eq!(delays, [3, 3, 4, 3]);
    assert!(gif.read_next_frame().unwrap().is_none());
    dir.run("run --size 21x14 -g 10 -o last.PNG --scale 3");
    assert_eq!(dir.read("last.PNG"), dir.read("f/000003.png"));
}

#[test]
fn a_picture_has_the_size_asked_for_and_is_shaded_by_density() {
    let dir = TestDir::new();
    let mean_shade = |flags: &str, size: (usize, usize)| {
        dir.run(&format!("run -g 0 -o a.png {flags}"));
        let (width, pixels) = png(&dir, "a.png");
        assert_eq!((width, pixels.len() / width), size, "{flags}");
        pixels.iter().map(|&pixel| usize::from(pixel)).sum::<usize>() / pixels.len()
    };
    let shades = [0.02, 0.2, 0.8]
        .map(|soup| mean_shade(&format!("--size 480x240 --scale 1/12 --soup {soup}"), (40, 20)));
    assert!(0 < shades[0] && shades.is_sorted_by(|a, b| a < b), "{shades:?}");
    mean_shade("--size 3000x100", (750, 25));
    mean_shade("--size 100 --image-size 64x48 --theme paper", (64, 48));
    mean_shade("glider --region -2,-1,6,5 --scale 1", (6, 5));
    assert_eq!(as_text(&png(&dir, "a.png"), 1), "......\n...O..\n....O.\n..OOO.\n......\n");
}

#[test]
fn the_camera_holds_all_of_an_unbounded_run() {
    let dir = TestDir::new();
    dir.run("run glider -g 200 --every 100 --frames f --scale 1");
    for name in dir.files_in("f") {
        let picture = png(&dir, &format!("f/{name}"));
        assert_eq!((picture.0, as_text(&picture, 1).matches('O').count()), (57, 5));
    }
    dir.run("run gosper-glider-gun -g 1e15 -o far.png");
    assert!(png(&dir, "far.png").1.iter().filter(|&&pixel| pixel > 0).count() > 400);
}

#[test]
fn print_shows_the_copies_beyond_a_join_as_a_picture_does() {
    let dir = TestDir::new();
    for grid in ["T5,4", "K5*,4", "S5", "P5,4", "T0,4 --size 5x4", "T60,4"] {
        let world = format!("run --rule Life:{grid} --region -7,-6,15,12 -g 0");
        let shown = dir.run(&format!("{world} --print -o a.png --scale 1"));
        let (width, pixels) = png(&dir, "a.png");
        // Beyond a wall a picture has a colour of its own.
        let pixels = pixels.into_iter().map(|pixel| if pixel == u8::MAX { 0 } else { pixel }).collect();
        assert_eq!(shown.split_once('\n').unwrap().1, as_text(&(width, pixels), 1), "{grid}");
    }
}

#[test]
fn each_state_has_one_colour_of_its_own_in_a_png_and_a_gif() {
    let dir = TestDir::new();
    let shown = dir.run("run --rule 345/2/4 --size 24 --soup 0.3 -g 3 --print -o a.gif --frames f --scale 1");
    let states = shown.rsplit("\n\n").next().unwrap().lines().skip(1).flat_map(str::chars);
    let (_, pixels) = png(&dir, "f/000003.png");
    let pairs: BTreeSet<_> = states.zip(pixels.chunks(3)).collect();
    assert_eq!(pairs.iter().map(|&(state, _)| state).collect::<String>(), ".123");
    assert_eq!(pixels.chunks(3).collect::<BTreeSet<_>>().len(), 4);

    let gif = gif::DecodeOptions::new().read_info(Cursor::new(dir.read("a.gif"))).unwrap();
    let last = gif.into_iter().last().unwrap().unwrap();
    let palette = last.palette.unwrap();
    assert!(last.buffer.iter().flat_map(|&index| &palette[3 * usize::from(index)..][..3]).eq(&pixels));
}

#[test]
fn a_camera_that_follows_keeps_a_ship_in_a_small_frame_across_the_joins() {
    for grid in ["T0,0", "T30,30", "K30*,30"] {
        let dir = TestDir::new();
        dir.run(&format!("run glider --rule Life:{grid} -g 400 --every 4 --follow --frames f --scale 1"));
        let frames: Vec<_> = dir.files_in("f").iter().map(|name| png(&dir, &format!("f/{name}"))).collect();
        assert_eq!((frames[0].0, as_text(&frames[100], 1).matches('O').count()), (27, 5), "{grid}");
        assert!(frames[2..].iter().all(|frame| *frame == frames[100]), "{grid}");
    }
    TestDir::new().fails("run glider -g 4 --follow -o a.png", 2, "--follow needs -o FILE.gif");
}

#[test]
fn ember_leaves_the_same_trails_in_a_picture_as_in_a_film() {
    let dir = TestDir::new();
    let world = "run glider --size 40 --theme ember --scale 2";
    dir.run(&format!("{world} -g 30 --frames f"));
    dir.run(&format!("{world} -g 30 -o a.png"));
    assert_eq!(dir.read("a.png"), dir.read("f/000030.png"));
    let (_, pixels) = png(&dir, "a.png");
    assert!(pixels.chunks(3).filter(|pixel| *pixel != &pixels[..3]).count() > 4 * 30);

    let world = "run diehard --size 40 --theme ember --scale 2";
    dir.run(&format!("{world} -g 1000 --until-stable -o found.png"));
    dir.run(&format!("{world} -g 130 -o known.png"));
    assert_eq!(dir.read("found.png"), dir.read("known.png"));
}

#[test]
fn a_caption_goes_below_the_cells_and_names_each_frames_generation() {
    let dir = TestDir::new();
    dir.run("run blinker -g 2 --frames f --image-size 200x100 --caption gen={generation}");
    dir.run("run blinker -g 2 -o a.png --image-size 200x100 --caption gen=2");
    let [first, last, typed] = ["f/000000.png", "f/000002.png", "a.png"].map(|name| png(&dir, name).1);
    let strip = 3 * 200 * 76;
    assert_eq!(first.len(), 3 * 200 * 100);
    assert!(
        first[..strip] == last[..strip] && first[strip..] != last[strip..] && last[strip..] == typed[strip..]
    );

    dir.fails("run blinker -g 0 -o b.png --caption 生命", 2, "the caption has '生'");
    dir.fails("run blinker -g 0 -o b.png --caption a --image-size 200x24", 2, "no room for cells");
}
