//! Credit, SVG, hexagons, zooms and video.

use super::pictures::png;
use super::{TestDir, assert_ends};
use std::process::Command;

#[test]
fn flags_set_the_name_the_author_and_the_comments() {
    let dir = TestDir::new();
    let mut command =
        dir.command("run glider -g 4 -o a.rle -o a.svg --checkpoint c --comment one --comment -two");
    assert_ends(&command.args(["--name", "A <ship>\nx = 1", "--author", ""]).output().unwrap(), 0, "");
    assert!(dir.text("a.rle").contains("\n#N A <ship> x = 1\n#C one\n#C -two\nx = 3"));
    assert!(dir.text("a.svg").contains("<title>A &lt;ship&gt; x = 1</title>"));
    assert!(dir.run("run c -g 0 --author me -o -").contains("#N A <ship> x = 1\n#O me\n#C one"));
    dir.fails("run glider -g 4 --author me", 2, "--author needs -o");
}

#[test]
fn an_svg_has_a_shape_for_each_run_in_the_colours_given_and_refuses_too_many() {
    let dir = TestDir::new();
    dir.run("run blinker -g 0 -o a.svg --scale 10 --theme #fff,123456");
    let svg = dir.text("a.svg");
    assert!(svg.contains(r#"width="70" height="50""#) && svg.contains("#ffffff"), "{svg}");
    assert!(svg.contains(r##"<path fill="#123456" d="M20 20L50 20L50 30L20 30Z"/>"##), "{svg}");
    dir.fails("run --size 2048 -g 0 -o b.svg", 2, "at most 1,048,576 live cells");
}

#[test]
fn a_hexagonal_rule_is_drawn_on_hexagons_unless_the_picture_is_to_be_read_back() {
    let dir = TestDir::new();
    let shape = |flags: &str| {
        dir.run(&format!("run --size 8 --soup 1 --rule B2/S34H -g 0 -o a.png {flags}"));
        let (width, pixels) = png(&dir, "a.png");
        (width, pixels.len() / width, pixels.iter().filter(|&&pixel| pixel == 252).count())
    };
    let (width, height, lit) = shape("--scale 20");
    assert!((width, height) == (240, 145) && lit.abs_diff(64 * 346) < 200, "{width} {height} {lit}");
    assert_eq!([shape("--scale 20 --squares"), shape("--scale 1")], [(160, 160, 25_600), (8, 8, 64)]);
}

#[test]
fn a_film_zooms_steadily_from_its_first_view_to_its_last() {
    let dir = TestDir::new();
    dir.run("run block -g 4 --region 0,0,4,4 --zoom-to -60,-60,64,64 --image-size 128 --frames f");
    let frames = dir.files_in("f");
    let lit: Vec<_> = frames.iter().map(|name| png(&dir, &format!("f/{name}")).1).collect();
    let counts: Vec<_> = lit.iter().map(|pixels| pixels.iter().filter(|&&pixel| pixel > 0).count()).collect();
    assert!(
        counts.is_sorted_by(|a, b| a > b) && [counts[0], counts[2], counts[4]] == [4096, 256, 16],
        "{counts:?}"
    );
    assert_eq!(lit[4].iter().position(|&pixel| pixel > 0), Some(120 * 128 + 120));
    dir.fails("run block -g 4 --zoom-to 0,0,9,9 -o a.png", 2, "--zoom-to needs");
}

#[test]
fn a_video_has_every_frame_whatever_its_name_looks_like_to_ffmpeg() {
    let dir = TestDir::new();
    for (name, codec) in
        [("-i:a%d.mp4", "h264"), ("pipe:1.WEBM", "vp9")].map(|(name, it)| (name.replace(':', COLON), it))
    {
        dir.run(&format!("run glider -g 11 --fps 30 --image-size 45x33 --output={name}"));
        let mut probe = Command::new("ffprobe");
        probe.args([
            "-count_frames",
            "-show_entries",
            "stream=codec_name,width,height,r_frame_rate,nb_read_frames",
        ]);
        let copy = dir.path("copy");
        std::fs::rename(dir.path(&name), &copy).unwrap();
        let facts =
            probe.args(["-of", "csv=p=0"]).arg(copy).output().expect("ffprobe, which scripts/test installs");
        assert_eq!(String::from_utf8_lossy(&facts.stdout).trim(), format!("{codec},46,34,30/1,12"));
        assert_eq!(dir.files_in("."), ["copy"]);
    }
}

/// Windows has none in a name.
const COLON: &str = if cfg!(windows) { "_" } else { ":" };

#[test]
fn with_no_ffmpeg_a_video_is_refused_before_any_work() {
    let dir = TestDir::new();
    let output = dir.command("run -g 1e12 -o a.mp4").env("PATH", dir.path("nowhere")).output().unwrap();
    assert_ends(&output, 3, "a.mp4: video needs ffmpeg");
    assert_eq!(dir.files_in("."), [""; 0]);
}
