//! Runs that are killed, interrupted or starved, and then resumed.

use super::{PROGRAM, TestDir, assert_ends};
use std::process::{Child, Command, Output};
use std::time::{Duration, Instant};

/// Saves after every generation, so that the run is slow and spends most of its time writing.
const SLOWLY: &str = "--engine reference --checkpoint-every 0";
const QUICKLY: &str = "--checkpoint-every 1000";

/// Returns once `ready`, with the child still running.
pub fn wait_until(child: &mut Child, ready: impl Fn() -> bool) {
    let deadline = Instant::now() + Duration::from_secs(60);
    while !ready() {
        if child.try_wait().unwrap().is_some() || Instant::now() > deadline {
            child.kill().unwrap();
            panic!("the moment never came: {:?}", child.stderr.take().map(std::io::read_to_string));
        }
        std::thread::sleep(Duration::from_micros(200));
    }
}

/// Sends a signal once `ready`.
pub fn stop(mut child: Child, signal: &str, ready: impl Fn() -> bool) -> Output {
    wait_until(&mut child, ready);
    let kill = format!("kill -s {signal} {}", child.id());
    assert!(Command::new("sh").args(["-c", &kill]).status().unwrap().success());
    child.wait_with_output().unwrap()
}

pub fn rows(dir: &TestDir) -> usize {
    std::fs::read_to_string(dir.path("s.csv")).map_or(0, |text| text.lines().count())
}

/// Kills the run at seeded points, then finishes it on `engine` and compares it with an unbroken one.
fn survives_kills(line: &str, engine: &str, outputs: &[&str]) {
    let unbroken = TestDir::new();
    let dir = TestDir::new();
    let mut next = format!("{line} --checkpoint ck {SLOWLY}");
    let mut seed = line.len();
    for _ in 0..5 {
        seed = (seed * 75 + 74) % 65537;
        let moment = rows(&dir) + 4 + seed % 7;
        stop(dir.command(&next).spawn().unwrap(), "KILL", || rows(&dir) >= moment && dir.path("ck").exists());
        next = format!("run --resume ck {SLOWLY}");
    }
    let expected = unbroken.result(line);
    // The second time there is nothing left to do.
    for _ in 0..2 {
        assert_eq!(dir.result(&format!("run --resume ck {QUICKLY} --engine {engine}")), expected);
        outputs.iter().for_each(|name| assert!(dir.read(name) == unbroken.read(name), "{name} differs"));
    }
}

#[test]
fn a_killed_run_resumes_on_another_engine() {
    let line = "run --size 70x50 --rule B03/S23 -g 2000 --stats s.csv --every 3 -o end.rle";
    survives_kills(line, "gpu", &["s.csv", "end.rle"]);
}

#[test]
fn a_killed_film_resumes_with_its_trails_and_its_moving_camera() {
    let line = "run lwss -g 70 --stats s.csv --theme ember --follow --scale 3 --caption {generation} -o a.gif -o a.png";
    survives_kills(line, "cpu", &["a.gif", "a.png"]);
}

#[test]
fn a_killed_run_resumes_with_all_its_outputs_on_a_twisted_grid_and_a_tube() {
    for world in ["B3/S2-i34q:K30*+1,20", "B2/S34H:T0,20 --size 30x20"] {
        let line = format!(
            "run --rule {world} -g 300 --stats s.csv --region -9,-7,20,12 -o a.rle -o a.gif -o a.npy"
        );
        survives_kills(&line, "cpu", &["s.csv", "a.rle", "a.gif", "a.npy"]);
    }
}

#[test]
fn a_killed_search_resumes_with_its_states() {
    for world in ["--rule 345/2/4 --size 40x30", "r-pentomino --rule LifeHistory"] {
        let line = format!("run {world} -g 300 --until-stable --stats s.csv -o a.rle -o a.npy");
        survives_kills(&line, "cpu", &["s.csv", "a.rle", "a.npy"]);
    }
}

#[test]
fn a_killed_search_finds_a_cycle_that_began_before_or_after_the_checkpoint() {
    for world in ["glider --size 13x90", "--size 100"] {
        let line = format!("run {world} -g 1e5 --until-stable --stats s.csv -o end.rle");
        survives_kills(&line, "cpu", &["s.csv", "end.rle"]);
    }
}

#[test]
fn a_killed_unbounded_run_resumes_with_its_pictures() {
    let line = "run r-pentomino -g 600 --stats s.csv --every 2 -o a.gif --frames f --image-size 32";
    survives_kills(line, "hashlife", &["s.csv", "a.gif", "f/000011.png", "f/000300.png"]);
}

#[test]
fn a_kill_during_a_write_leaves_the_last_checkpoint_and_the_next_run_tidies_up() {
    let line = "run --size 3000 -g 4000 --engine cpu";
    let dir = TestDir::new();
    let writing = || dir.path("ck").exists() && dir.files_in(".").iter().any(|name| name.ends_with(".tmp"));
    // The kill may come just after the write that it was aimed at.
    let caught = (0..100).any(|_| {
        let _ = std::fs::remove_file(dir.path("ck"));
        let mut child = dir.command(&format!("{line} --checkpoint ck --checkpoint-every 0")).spawn().unwrap();
        while !writing() && child.try_wait().unwrap().is_none() {}
        child.kill().and_then(|()| child.wait()).unwrap();
        writing()
    });
    assert!(caught);
    assert_eq!(dir.result(&format!("run --resume ck {QUICKLY}")), dir.result(line));
    assert_eq!(dir.files_in("."), ["ck"], "the dead run's hidden files are cleared");
}

#[test]
fn a_signal_saves_the_run_and_leaves_the_output_alone() {
    for (signal, code, flags, saved) in
        [("INT", 130, "", "a.rle.checkpoint"), ("TERM", 143, "--checkpoint ck", "ck")]
    {
        let dir = TestDir::new();
        dir.write("a.rle", "old");
        let line = "run --size 200 -g 20000 --stats s.csv --every 10 -o a.rle";
        let child = dir.command(&format!("{line} --json --engine reference {flags}")).spawn().unwrap();
        let output = stop(child, signal, || rows(&dir) > 0);
        assert_ends(&output, code, &format!("--resume {saved}"));
        assert_eq!((&output.stdout[..], &*dir.text("a.rle")), (&b""[..], "old"));

        dir.fails(&format!("{line} --checkpoint {saved}"), 2, "holds an unfinished run");
        let reached = dir.result(&format!("run {saved} -g 0"));
        assert_eq!(reached, dir.result(&format!("run --size 200 -g {}", reached["generation"])));
        let resumed = (dir.result(&format!("run --resume {saved}")), dir.read("s.csv"), dir.read("a.rle"));
        assert_eq!(resumed, (dir.result(line), dir.read("s.csv"), dir.read("a.rle")));
    }
}

#[test]
fn a_signal_ends_the_writing_of_an_endless_result() {
    let dir = TestDir::new();
    let doubling = (4..=18).map(|level| format!("{level} {0} {0} {0} {0}\n", level - 3));
    dir.write("blocks.mc", "[M2]\n$.**$.**$\n".to_owned() + &doubling.collect::<String>());
    let child = dir.command("run blocks.mc -g 0 -o a.rle").spawn().unwrap();
    let has_content = |name: &String| dir.path(name).metadata().is_ok_and(|file| file.len() > 0);
    let writing = || dir.files_in(".").iter().any(|name| name.ends_with(".tmp") && has_content(name));
    assert_ends(&stop(child, "TERM", writing), 143, "while writing the result");
    assert_eq!(dir.files_in("."), ["a.rle.checkpoint", "blocks.mc"]);
    dir.fails("run glider -g 1 --checkpoint a.rle.checkpoint", 2, "holds an unfinished run");
}

#[test]
#[cfg(target_os = "linux")]
fn a_run_is_unfinished_until_its_result_is_written_and_no_other_may_take_its_checkpoint() {
    let dir = TestDir::new();
    dir.fails("run glider -g 4 --checkpoint undelivered -o /dev/full", 3, "cannot write");
    dir.run("run blinker -g 1 --checkpoint done");
    dir.fails("run --resume done --checkpoint undelivered", 2, "holds an unfinished run");
    dir.run("run --resume undelivered --checkpoint ./undelivered -o a.rle");
    dir.run("run --resume done --checkpoint undelivered");
}

#[test]
fn at_the_memory_limit_an_unbounded_run_is_saved() {
    let dir = TestDir::new();
    let line = "run --size 16 --topology unbounded --rule B2/S -g 1500 --engine cpu -o end.pbm";
    dir.fails(&format!("{line} --max-memory 1M"), 3, "out of memory at generation");
    assert_eq!(dir.files_in("."), ["end.pbm.checkpoint"]);
    assert_ne!(dir.report("run end.pbm.checkpoint -g 0")["generation"], 0);
    let resumed = (dir.result("run --resume end.pbm.checkpoint --engine cpu"), dir.read("end.pbm"));
    assert!(resumed == (dir.result(line), dir.read("end.pbm")));
}

#[test]
fn hashlife_saves_a_soup_as_a_bitmap_and_a_sparse_pattern_as_a_tree() {
    let dir = TestDir::new();
    for (world, start) in
        [("--size 600 --topology unbounded -g 9", "P4"), ("gosper-glider-gun -g 1e9", "[M2]")]
    {
        let expected = dir.result(&format!("run {world} --engine hashlife --checkpoint ck"));
        assert!(dir.read("ck").starts_with(start.as_bytes()), "{world}");
        assert_eq!(dir.result("run --resume ck --engine hashlife"), expected);
    }
}

#[test]
fn a_full_disk_leaves_the_last_checkpoint() {
    let dir = TestDir::new();
    dir.run("run --size 300 -g 5 --checkpoint ck");
    let good = dir.read("ck");
    let script = r#"ulimit -f 8; exec "$0" run --size 300 -g 1e15 --checkpoint ck --checkpoint-every 0"#;
    let output = Command::new("sh").current_dir(&dir.0).args(["-c", script, PROGRAM]).output().unwrap();
    assert_ends(&output, 3, "ck: cannot write");
    assert_eq!((dir.files_in("."), dir.read("ck")), (vec!["ck".to_owned()], good));

    let script = r#"ulimit -f 8; exec "$0" run --size 300 -g 5 --checkpoint ck -o a.png --image-size 8"#;
    let output = Command::new("sh").current_dir(&dir.0).args(["-c", script, PROGRAM]).output().unwrap();
    assert_ends(&output, 3, "ck: cannot write");
    assert_eq!(dir.files_in("."), ["a.png", "ck"]);
}

#[test]
fn any_damage_is_refused() {
    let dir = TestDir::new();
    dir.run("run --size 16 -g 5 --checkpoint good");
    let good = dir.read("good");
    for at in (0..good.len()).filter(|at| at % 13 == 0 || good.len() - at < 45) {
        let mut flipped = good.clone();
        flipped[at] ^= 1 << (at % 8);
        for damaged in [&flipped[..], &good[..at]] {
            dir.write("bad", damaged);
            dir.fails("run --resume bad", 2, "checkpoint");
        }
    }
    let version = good.windows(12).rposition(|window| window == b"checkpoint 1").unwrap() + 11;
    dir.write("bad", [&good[..version], b"4", &good[version + 1..]].concat());
    dir.fails("run --resume bad", 2, "version 4");
}

#[test]
fn a_resumed_run_keeps_its_course_but_its_files_may_move() {
    let dir = TestDir::new();
    let elsewhere = TestDir::new();
    dir.run("run --size 16 -g 5 --checkpoint ck --stats s.csv -o a.rle");
    dir.fails("run --resume ck -g 6", 2, "-g does not fit");
    dir.fails("run --resume ck --until-stable", 2, "--until-stable does not fit");
    elsewhere.write("ck", dir.read("ck"));
    elsewhere.fails("run --resume ck", 2, "s.csv");
    elsewhere.write("s.csv", "somebody else's data\n".repeat(50));
    elsewhere.fails("run --resume ck", 2, "does not start with");
    assert_eq!(elsewhere.text("s.csv").lines().count(), 50);
    elsewhere.write("moved.csv", dir.read("s.csv"));
    elsewhere.run("run --resume ck -g 5 --stats moved.csv");
    assert_eq!(elsewhere.read("a.rle"), dir.read("a.rle"));
}

/// These were written by interrupting the commands beside them. Every later release must finish them.
#[test]
fn checkpoints_of_version_1_still_resume() {
    let fixtures = std::path::Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/runs/fixtures");
    for (name, line) in [
        ("v1-torus", "run glider --size 30x41 -g 1e6 --until-stable --stats v1-torus.csv --every 50"),
        ("v1-unbounded", "run gosper-glider-gun -g 3000 --stats v1-unbounded.csv --every 100"),
    ] {
        let dir = TestDir::new();
        let stats = format!("{name}.csv");
        for file in [&format!("{name}.checkpoint"), &stats] {
            std::fs::copy(fixtures.join(file), dir.path(file)).unwrap();
        }
        let resumed = (dir.result(&format!("run --resume {name}.checkpoint {QUICKLY}")), dir.text(&stats));
        assert_eq!(resumed, (dir.result(line), dir.text(&stats)));
    }
}

/// As those of version 1. Each name starts with its version.
#[test]
fn checkpoints_with_several_outputs_or_with_states_still_resume() {
    let fixtures = std::path::Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/runs/fixtures");
    for (name, world) in [
        ("v1-outputs", "--size 30x20 -g 3000 --region -9,-7,20,12"),
        ("v2-generations", "--rule 345/2/4:K30*,20 -g 3000"),
        ("v2-history", "glider --rule LifeHistory --size 30x41 -g 1e5 --until-stable"),
        ("v3-table", "--rule Spread.rule --size 30x20 -g 3000"),
    ] {
        let dir = TestDir::new();
        std::fs::copy(fixtures.join(name).with_extension("checkpoint"), dir.path("ck")).unwrap();
        let outputs = || ["a.rle", "a.mc", "a.npy"].map(|name| dir.read(name));
        let resumed = (dir.result(&format!("run --resume ck {QUICKLY}")), outputs());
        // A checkpoint has its rule, so only this run needs the file.
        dir.write("Spread.rule", super::tables::SPREAD);
        dir.write("glider", super::STORED_GLIDER);
        let unbroken = (dir.result(&format!("run {world} -o a.rle -o a.mc -o a.npy")), outputs());
        assert!(resumed == unbroken, "{name}");
    }
}
