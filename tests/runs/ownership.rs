//! A run owns its files, and whatever ends it early, its work is saved.

use super::checkpoints::{rows, stop, wait_until};
use super::{PROGRAM, TestDir, assert_ends};
use std::fs::{self, File};
use std::os::unix::fs::symlink;
use std::process::{Child, Command, Output, Stdio};

/// A run that goes on until it is stopped.
pub const ENDLESS: &str = "run --size 32 -g 1e15 --engine reference";
/// A run that takes many seconds on the reference engine, and a moment on any other.
const LONG: &str = "run --size 200 -g 20000";
const SLOWLY: &str = "--engine reference";
const IN_USE: &str = "another job is using this file";

pub fn start(dir: &TestDir, line: &str, ready: impl Fn() -> bool) -> Child {
    let mut child = dir.command(line).spawn().unwrap();
    wait_until(&mut child, ready);
    child
}

/// Interrupts a run once it has written a row to `s.csv`.
fn interrupt(dir: &TestDir, line: &str) -> Output {
    stop(dir.command(line).spawn().unwrap(), "INT", || rows(dir) > 1)
}

fn with_small_files(dir: &TestDir, line: &str) -> Output {
    let script = format!(r#"ulimit -f 8; exec "$0" {line}"#);
    Command::new("sh").current_dir(&dir.0).args(["-c", &script, PROGRAM]).output().unwrap()
}

#[test]
fn a_rival_for_a_checkpoint_is_refused_before_and_after_it_is_saved() {
    for timer in [1000, 0] {
        let dir = TestDir::new();
        symlink("ck", dir.path("link")).unwrap();
        let line = format!("{ENDLESS} --stats s.csv --checkpoint ck --checkpoint-every {timer}");
        let owner = start(&dir, &line, || rows(&dir) > 1);
        let rivals = ["--checkpoint ck", "--checkpoint link", "--stats ck"];
        let refusals = rivals.map(|flags| dir.command(&format!("run glider -g 1 {flags}")).output().unwrap());
        assert_ends(&stop(owner, "TERM", || true), 143, "saved in ck");
        refusals.iter().for_each(|refusal| assert_ends(refusal, 2, IN_USE));
        assert_eq!(dir.files_in(".")[1..], ["ck", "link", "s.csv"], "beside the lock that reserves s.csv");
        assert_eq!(dir.report("run ck -g 0")["width"], 32);
    }
}

#[test]
fn a_rival_for_a_film_or_statistics_is_refused() {
    let dir = TestDir::new();
    let line = format!("{ENDLESS} --stats s.csv -o a.gif --frames f --every 1000 --scale 1");
    dir.write("s.csv", "");
    fs::hard_link(dir.path("s.csv"), dir.path("hard.csv")).unwrap();
    let owner = start(&dir, &line, || rows(&dir) > 1);
    let rivals = ["-o a.gif", "--frames f", "--stats s.csv", "--stats hard.csv"];
    let refusals = rivals.map(|flags| dir.command(&format!("run glider -g 1 {flags}")).output().unwrap());
    assert_ends(&stop(owner, "TERM", || true), 143, "saved in a.gif.checkpoint");
    refusals.iter().for_each(|refusal| assert_ends(refusal, 2, IN_USE));
    assert!(dir.text("s.csv").lines().nth(2).is_none_or(|row| row.starts_with("1000,")));
}

#[test]
fn a_run_cannot_be_resumed_twice_at_once() {
    let dir = TestDir::new();
    interrupt(&dir, &format!("{ENDLESS} --stats s.csv --checkpoint ck"));
    let before = rows(&dir);
    let owner = start(&dir, &format!("run --resume ck {SLOWLY}"), || rows(&dir) > before);
    // Each has a flag that would end it quickly if it were let in.
    let rivals = ["run --resume ck --stats /dev/full", "run --resume ck --checkpoint other --max-memory 1"];
    let refusals = rivals.map(|line| dir.command(line).output().unwrap());
    assert_ends(&stop(owner, "TERM", || true), 143, "saved in ck");
    refusals.iter().for_each(|refusal| assert_ends(refusal, 2, IN_USE));
    let text = dir.text("s.csv");
    assert!(
        text.lines().skip(1).zip(0..).all(|(row, generation)| row.starts_with(&format!("{generation},")))
    );
}

#[test]
fn runs_that_are_stopped_together_save_under_different_names() {
    let dir = TestDir::new();
    let has_begun = |name: &str| dir.path(name).exists();
    let runs = ["1", "2", "3"]
        .map(|seed| start(&dir, &format!("{ENDLESS} --seed {seed} --stats {seed}"), || has_begun(seed)));
    let kill = format!("kill {} {} {}", runs[0].id(), runs[1].id(), runs[2].id());
    assert!(Command::new("sh").args(["-c", &kill]).status().unwrap().success());
    runs.into_iter().for_each(|run| assert_ends(&run.wait_with_output().unwrap(), 143, "is saved in"));
    assert_eq!(dir.files_in(".").iter().filter(|name| name.ends_with(".checkpoint")).count(), 3);
}

#[test]
fn resuming_through_a_link_writes_beside_the_real_checkpoint() {
    let dir = TestDir::new();
    fs::create_dir(dir.path("runs")).unwrap();
    dir.run("run glider -g 8 --checkpoint runs/ck -o runs/end.rle");
    let result = dir.read("runs/end.rle");
    dir.write("end.rle", "unrelated");
    symlink("runs/ck", dir.path("latest")).unwrap();
    let mut names = vec!["latest", "latest", "runs/ck"];
    names.extend(cfg!(target_os = "linux").then_some("/dev/stdin"));
    for name in names {
        fs::remove_file(dir.path("runs/end.rle")).unwrap();
        let checkpoint = File::open(dir.path("runs/ck")).unwrap();
        assert_ends(&dir.command(&format!("run --resume {name}")).stdin(checkpoint).output().unwrap(), 0, "");
        assert_eq!(dir.read("runs/end.rle"), result, "{name}");
        assert_eq!(dir.text("end.rle"), "unrelated");
    }
    dir.run("run --resume runs/ck");
}

#[test]
fn repeating_an_interrupted_command_spares_the_files_that_it_needs() {
    let dir = TestDir::new();
    let line = format!("{LONG} --stats s.csv --every 100 -o a.gif --frames f --image-size 8");
    let run = dir.command(&format!("{line} {SLOWLY}")).spawn().unwrap();
    assert_ends(&stop(run, "INT", || dir.path("f/000001.png").exists()), 130, "a.gif.checkpoint");
    dir.fails(&line, 2, "s.csv belongs to the unfinished run");
    dir.fails("run glider -g 1 -o a.gif", 2, "a.gif.partial belongs to the unfinished run");

    dir.run("run --resume a.gif.checkpoint");
    let resumed = [dir.read("s.csv"), dir.read("a.gif")];
    dir.run(&line);
    assert!(resumed == [dir.read("s.csv"), dir.read("a.gif")]);
}

#[test]
fn a_run_whose_statistics_are_lost_can_still_be_finished() {
    let dir = TestDir::new();
    interrupt(&dir, &format!("{LONG} --stats s.csv --every 100 -o a.rle {SLOWLY}"));
    let early_rows = dir.text("s.csv");
    dir.write("s.csv", "");
    dir.fails("run --resume a.rle.checkpoint", 2, "--stats -");
    let late_rows = dir.run("run --resume a.rle.checkpoint --stats -");
    assert_eq!(early_rows + &late_rows, dir.run(&format!("{LONG} --stats - --every 100 -o b.rle")));
    assert_eq!(dir.read("a.rle"), dir.read("b.rle"));
}

#[test]
fn a_closed_pipe_does_not_cost_the_result() {
    for flags in ["--stats -", "--print"] {
        let dir = TestDir::new();
        let (reader, writer) = std::io::pipe().unwrap();
        drop(reader);
        let output =
            dir.command(&format!("run --size 64 -g 5000 {flags} -o keep.rle")).stdout(writer).output();
        assert_ends(&output.unwrap(), 0, "the run goes on");
        assert_eq!(dir.text("keep.rle"), dir.run("run --size 64 -g 5000 -o -"));
    }
}

#[test]
fn a_run_whose_folder_goes_away_saves_beside_its_output() {
    let dir = TestDir::new();
    fs::create_dir(dir.path("scratch")).unwrap();
    let line = format!("{LONG} --every 10 -o a.rle");
    let files = "--stats scratch/s.csv --checkpoint scratch/ck --checkpoint-every 0";
    let run = start(&dir, &format!("{line} {files} {SLOWLY}"), || dir.path("scratch/ck").exists());
    // Renaming is one step, so the run cannot put a file in the folder while it is being removed.
    fs::rename(dir.path("scratch"), dir.path("gone")).unwrap();
    fs::remove_dir_all(dir.path("gone")).unwrap();
    assert_ends(&run.wait_with_output().unwrap(), 3, "--resume a.rle.checkpoint");

    let resumed = dir.result("run --resume a.rle.checkpoint --checkpoint-every 1000");
    assert_eq!(resumed, dir.result(&format!("{line} --stats s.csv")));
    assert_eq!(dir.text("a.rle.checkpoint.csv"), dir.text("s.csv"));
}

#[test]
fn a_run_whose_statistics_fill_the_disk_saves_its_cells() {
    let dir = TestDir::new();
    let line = "run --size 32 -g 20000 -o a.rle";
    let output = with_small_files(&dir, &format!("{line} --stats s.csv"));
    assert_ends(&output, 3, "s.csv: cannot write");
    assert_ends(&output, 3, "--resume a.rle.checkpoint");
    let resumed = dir.command("run --resume a.rle.checkpoint").output().unwrap();
    assert_ends(&resumed, 0, "s.csv could not be written");
    assert_eq!(dir.text("a.rle"), dir.run("run --size 32 -g 20000 -o -"));
}

#[test]
fn one_file_is_not_used_twice_under_any_name() {
    let dir = TestDir::new();
    dir.write("in.rle", "3o!");
    fs::hard_link(dir.path("in.rle"), dir.path("hard")).unwrap();
    symlink("out.rle", dir.path("dangling")).unwrap();
    for flags in [
        "in.rle --stats hard",
        "- --stats in.rle",
        "- --checkpoint hard",
        "glider -o out.rle --stats dangling",
    ] {
        let pattern = File::open(dir.path("in.rle")).unwrap();
        assert_ends(
            &dir.command(&format!("run -g 1 {flags}")).stdin(pattern).output().unwrap(),
            2,
            "same file",
        );
    }
    let redirected = File::options().append(true).open(dir.path("in.rle")).unwrap();
    let output = dir.command("run glider -g 1 --stats - -o in.rle").stdout(redirected).output();
    assert_ends(&output.unwrap(), 2, "same file");
    assert_eq!(dir.files_in("."), ["dangling", "hard", "in.rle"]);
    assert_eq!(dir.text("in.rle"), "3o!");
}

#[test]
fn a_signal_ends_the_writing_of_a_picture() {
    let dir = TestDir::new();
    let run = dir.command("run --size 8192 -g 0 --scale 1 -o a.png --engine cpu").spawn().unwrap();
    let has_content = |name: &String| dir.path(name).metadata().is_ok_and(|file| file.len() > 0);
    let output = stop(run, "INT", || dir.files_in(".").iter().any(has_content));
    assert_ends(&output, 130, "while writing the result");
    assert_eq!(dir.files_in("."), ["a.png.checkpoint"]);
}

#[test]
fn a_signal_ends_a_run_whose_world_is_not_built_yet() {
    let dir = TestDir::new();
    let mut run = dir.command("run - -g 1 --checkpoint ck").stdin(Stdio::piped()).spawn().unwrap();
    // The pattern never comes.
    let _pattern = run.stdin.take();
    let output = stop(run, "INT", || dir.files_in(".").iter().any(|name| name.ends_with(".lock")));
    assert_ends(&output, 130, "before the run began");
    assert_eq!(dir.files_in("."), [""; 0]);
}

#[test]
fn a_sweep_past_the_file_size_limit_exits_3() {
    let output = with_small_files(&TestDir::new(), "sweep --size 8 -g 1 --seeds 1..1e6 > rows.csv");
    assert_ends(&output, 3, "cannot write");
}

#[test]
fn a_short_run_that_fails_does_not_stand_in_the_way_of_the_next() {
    let dir = TestDir::new();
    let line = "run gosper-glider-gun -g 3000 --every 1000 -o a.gif --checkpoint ck";
    dir.fails(&format!("{line} --scale 64"), 2, "--scale");
    dir.run(&format!("{line} --scale 1"));
}

#[test]
#[cfg(target_os = "linux")]
fn a_summary_that_cannot_be_printed_does_not_stand_in_the_way_of_the_next_run() {
    let dir = TestDir::new();
    let full = File::create("/dev/full").unwrap();
    let line = "run glider -g 4 --stats s.csv --json";
    assert_ends(&dir.command(line).stdout(full).output().unwrap(), 3, "cannot write");
    dir.run(line);
}

#[test]
fn statistics_may_be_a_file_that_a_script_has_locked() {
    let dir = TestDir::new();
    let file = File::create(dir.path("s.csv")).unwrap();
    file.lock().unwrap();
    dir.run("run glider -g 4 --stats s.csv");
    assert_eq!(dir.text("s.csv").lines().count(), 6);
}

#[test]
fn an_output_does_not_replace_an_unfinished_run() {
    let dir = TestDir::new();
    interrupt(&dir, &format!("{ENDLESS} --stats s.csv --checkpoint state.pbm"));
    dir.fails("run glider -g 1 -o state.pbm", 2, "holds an unfinished run");
}

/// The fixture is the first release's `run glider --size 16 -g 8 --checkpoint ck -o end.rle`.
#[test]
fn a_checkpoint_that_does_not_say_how_it_counts_paths_never_replaces_a_file_through_a_link() {
    let dir = TestDir::new();
    fs::create_dir(dir.path("scratch")).unwrap();
    fs::write(dir.path("scratch/ck"), include_bytes!("fixtures/unmarked-v1.checkpoint")).unwrap();
    symlink("scratch/ck", dir.path("ck")).unwrap();
    dir.write("scratch/end.rle", "precious");
    dir.write("end.rle", "precious");
    dir.fails("run --resume ck", 2, "is a link to another folder");

    fs::remove_file(dir.path("end.rle")).unwrap();
    dir.run("run --resume ck");
    dir.write("glider", super::STORED_GLIDER);
    assert_eq!(dir.text("end.rle"), dir.run("run glider --size 16 -g 8 -o -"));
    assert_eq!(dir.text("scratch/end.rle"), "precious");
}
