//! No command destroys work by default, and a job that ends early prints the command that finishes it.

use super::checkpoints::{rows, stop, wait_until};
use super::ownership::{ENDLESS, start};
use super::{PROGRAM, TestDir, assert_ends};
use std::fs::{self, File};
use std::process::{Command, Output, Stdio};

/// The program, run by another such as `nohup`.
fn under(dir: &TestDir, wrapper: &str, line: &str) -> Command {
    let mut command = Command::new("env");
    command.current_dir(&dir.0).args(wrapper.split(' ')).arg(PROGRAM).args(line.split(' '));
    command.stdin(Stdio::null()).stdout(Stdio::piped()).stderr(Stdio::piped());
    command
}

/// Gives a shell the command that a job printed as it ended, and returns what that prints.
fn follow_the_advice(dir: &TestDir, ended: &Output) -> String {
    let said = String::from_utf8_lossy(&ended.stderr);
    let advice = said.lines().find_map(|line| line.strip_prefix("finish it with: torus-life ")).expect(&said);
    let script = format!(r#"exec "$0" {advice}"#);
    let output = Command::new("sh").current_dir(&dir.0).args(["-c", &script, PROGRAM]).output().unwrap();
    assert_ends(&output, 0, "resuming");
    String::from_utf8(output.stdout).unwrap()
}

#[test]
fn an_input_is_never_replaced_by_less_than_it_held() {
    let dir = TestDir::new();
    dir.run("run --size 30 -g 0 --scale 1 -o a.rle -o a.png");
    dir.write("rule.txt", "x = 3, y = 1, rule = B36/S23\n3o!");
    dir.write("two.rle", "x = 3, y = 1\n3o!\nx = 2, y = 2\n2o$2o!");
    dir.write("latin.rle", b"#O J\xf6rg\nx = 3, y = 1\n3o!");
    dir.write("title.rle", "My blinker\nx = 3, y = 1\n3o!");
    dir.write("notes.rle", "x = 3, y = 1\n3o!\nFound in 1970");
    for (name, flags, cause) in [
        ("latin.rle", "", "not UTF-8"),
        ("title.rle", "", "outside comments"),
        ("notes.rle", "", "outside comments"),
        ("a.png", "--scale 1 --rule LifeHistory", "with two states"),
        ("a.rle", "--region 0,0,10,10 -o b.png", "the region would crop it"),
        ("a.png", "--scale 1/2", "only as a PNG at a scale of 1"),
        ("rule.txt", "", "plaintext cannot hold the rule B36/S23"),
        ("two.rle", "", "it may hold more than could be read"),
    ] {
        let before = dir.read(name);
        dir.fails(&format!("run {name} -g 0 -o {name} {flags}"), 2, cause);
        assert_eq!(dir.read(name), before);
    }
}

#[test]
fn an_input_can_still_be_advanced_or_cropped_in_place() {
    let dir = TestDir::new();
    dir.run("run glider -g 0 --scale 1 -o a.cells -o a.npy -o a.png -o a.lif106");
    for line in ["a.cells -o a.cells", "a.npy -o a.npy", "a.png -o a.png --scale 1", "a.lif106 -o a.lif106"] {
        (0..2).for_each(|_| assert_eq!(dir.report(&format!("run -g 5 {line}"))["population"], 5));
    }
    dir.write("a.rle", "x = 9, y = 1\n9o!");
    dir.run("run a.rle -g 0 --region 0,0,4,1 -o a.rle");
    assert_eq!(dir.report("run a.rle -g 0")["population"], 4);
}

#[test]
fn no_command_replaces_an_unfinished_search() {
    let dir = TestDir::new();
    let line = "census --root a --count 1e9 --checkpoint k.rle --checkpoint-every 0";
    let search = dir.command(line).spawn().unwrap();
    assert_ends(&stop(search, "INT", || dir.path("k.rle").exists()), 130, "census --resume k.rle");
    let saved = dir.read("k.rle");
    for line in [
        "run glider -g 1 --checkpoint k.rle",
        "run glider -g 1 --stats k.rle",
        "run glider -g 1 -o k.rle",
        "census --size 64 --objects k.rle",
        "census --root b --count 1 --checkpoint k.rle",
    ] {
        dir.fails(
            line,
            2,
            "k.rle holds an unfinished search: finish it with `torus-life census --resume k.rle`",
        );
    }
    let world = torus_life::World::builder().build().unwrap();
    assert!(world.save(dir.path("k.rle")).unwrap_err().to_string().contains("unfinished search"));
    dir.fails("run --resume k.rle", 2, "is the checkpoint of a search, and not of a run");
    assert_eq!(dir.read("k.rle"), saved);
}

#[test]
fn no_command_replaces_what_an_unfinished_run_needs_wherever_its_checkpoint_is() {
    let dir = TestDir::new();
    fs::create_dir(dir.path("far")).unwrap();
    let line = format!("{ENDLESS} --stats s.csv --frames f --every 1000 --scale 1 --checkpoint far/ck");
    // The first row comes before the first frame, and a film with no frame has nothing to lose.
    stop(dir.command(&line).spawn().unwrap(), "INT", || dir.path("f/000000.png").exists());
    let rivals = [
        "census --size 16 --objects s.csv",
        "census --root a --count 1 --checkpoint s.csv",
        "run glider -g 1 --stats s.csv",
        "run glider -g 1 --checkpoint s.csv",
        "run glider -g 1 --frames f",
        "run glider -g 1 -o f/000001.png",
    ];
    rivals.iter().for_each(|line| dir.fails(line, 2, "belongs to the unfinished run"));
    dir.fails("census --resume far/ck", 2, "finish it with `torus-life run --resume far/ck`");

    fs::rename(dir.path("far/ck"), dir.path("kept.checkpoint")).unwrap();
    dir.fails("run glider -g 1 --stats s.csv", 2, "kept.checkpoint");

    fs::remove_file(dir.path("kept.checkpoint")).unwrap();
    dir.run("run glider -g 1 --stats s.csv");
    assert_eq!(dir.files_in("."), ["f", "far", "s.csv"]);
}

#[test]
fn a_search_whose_counts_cannot_be_printed_is_saved() {
    let line = "census --root a --count 200";
    for flags in ["", "--checkpoint torus-life-census.checkpoint"] {
        let dir = TestDir::new();
        let full = File::create("/dev/full").unwrap();
        let ended = dir.command(&format!("{line} {flags}")).stdout(full).output().unwrap();
        assert_ends(&ended, 3, "cannot write");
        let rival = "census --root b --count 1 --checkpoint torus-life-census.checkpoint";
        dir.fails(rival, 2, "holds an unfinished search");
        assert_eq!(follow_the_advice(&dir, &ended), dir.run(line));
        dir.run(rival);
    }
}

#[test]
fn a_closed_terminal_saves_the_work_unless_the_job_runs_under_nohup() {
    let dir = TestDir::new();
    let line = format!("{ENDLESS} --stats s.csv --every 100");
    let run = under(&dir, "--default-signal=HUP", &line).spawn().unwrap();
    assert_ends(&stop(run, "HUP", || rows(&dir) > 0), 129, "--resume torus-life.checkpoint");

    let dir = TestDir::new();
    let mut run = under(&dir, "nohup", &line).spawn().unwrap();
    wait_until(&mut run, || rows(&dir) > 0);
    assert!(
        Command::new("sh").args(["-c", &format!("kill -s HUP {}", run.id())]).status().unwrap().success()
    );
    let before = rows(&dir);
    assert_ends(&stop(run, "TERM", || rows(&dir) > before + 1), 143, "--resume");
}

#[test]
fn runs_on_a_file_system_without_locks_still_keep_apart() {
    let dir = TestDir::new();
    // With -D the program is the child, and gets the signal.
    let without_locks = "strace -D -f -o /dev/null -e trace=flock -e inject=flock:error=ENOLCK";
    let line = format!("{ENDLESS} --stats s.csv --checkpoint ck");
    let mut owner = under(&dir, without_locks, &line).spawn().unwrap();
    wait_until(&mut owner, || rows(&dir) > 1);
    let rival = || under(&dir, without_locks, "run glider -g 1 --checkpoint ck").output().unwrap();
    let refused = rival();
    assert_ends(&stop(owner, "TERM", || true), 143, "saved in ck");
    assert_ends(&refused, 2, "another job is using this file");
    assert_ends(&refused, 2, "if it was killed, delete");

    fs::remove_file(dir.path("ck")).unwrap();
    assert_ends(&rival(), 0, "");
}

#[test]
fn the_printed_command_resumes_whatever_the_checkpoint_is_called() {
    for name in ["-dash.ck", "my run's.ck"] {
        let dir = TestDir::new();
        let mut command = dir.command("run --size 200 -g 20000 --stats s.csv --engine reference");
        let run = command.arg(format!("--checkpoint={name}")).spawn().unwrap();
        let ended = stop(run, "INT", || rows(&dir) > 1);
        assert!(follow_the_advice(&dir, &ended).starts_with("generation 20,000"));
    }
}

#[test]
fn an_interrupted_list_of_objects_leaves_no_file() {
    let dir = TestDir::new();
    let is_writing = || dir.files_in(".").iter().any(|name| name.ends_with(".tmp"));
    let census = start(&dir, "census --size 1024 --engine reference --objects list.csv", is_writing);
    assert_ends(&stop(census, "INT", is_writing), 130, "");
    assert_eq!(dir.files_in("."), [""; 0]);
}

#[test]
fn the_memory_limit_bounds_readers_wide_rules_and_pictures() {
    let dir = TestDir::new();
    dir.run("run --size 4096 -g 0 -o soup.pbm");
    let wide = "run --size 1000 --rule R500,C0,S9-99,B9-99 -g 1";
    for (line, cause) in [
        ("run soup.pbm -g 0", "reading the pattern this far needs"),
        (&format!("{wide} --engine cpu"), "with a range of 500 on the cpu engine needs"),
        (&format!("{wide} --engine gpu"), "with a range of 500 on the gpu engine needs"),
        ("run --size 64 -g 0 --scale 64 -o a.png", "a picture of 4096x4096 pixels needs"),
    ] {
        dir.fails(&format!("{line} --max-memory 1M"), 3, cause);
    }
    let sweep = "sweep --size 64x256 --seeds 1..300 -g 9";
    assert_eq!(dir.run(&format!("{sweep} --max-memory 1M")), dir.run(sweep));
}
