//! Worlds, output, bad input and exit codes.

use super::{TestDir, assert_ends};
use serde_json::json;

#[test]
fn the_report_has_exactly_the_promised_fields() {
    let mut report = TestDir::new().report("run glider --size 20x10 -g 4 --engine cpu");
    assert!(report["seconds"].take().is_f64());
    assert_eq!(report["digest"].take().as_str().unwrap().len(), 16);
    let expected = json!({
        "generation": 4, "population": 5, "rule": "B3/S23", "topology": "torus", "width": 20, "height": 10,
        "bounding_box": {"x": 0, "y": 0, "width": 3, "height": 3}, "digest": null, "engine": "cpu",
        "adapter": null, "seconds": null, "period": null, "stable_since": null, "grid": "T20,10", "states": 2,
        "background": 0, "warnings": [],
    });
    assert_eq!(report, expected);
}

#[test]
fn flags_override_the_file_and_the_suffix() {
    let dir = TestDir::new();
    dir.write("a.rle", "x = 3, y = 1, rule = B36/S23:P30,20\n3o!");
    for (flags, expected) in [
        ("a.rle", json!(["B36/S23", "plane", 30])),
        ("a.rle --rule Life", json!(["B3/S23", "plane", 30])),
        ("a.rle --size 9 --topology torus", json!(["B36/S23", "torus", 9])),
        ("a.rle --rule B3/S23:T12", json!(["B3/S23", "torus", 12])),
        ("a.rle --rule B3/S23:T12 --size 7", json!(["B3/S23", "torus", 7])),
        ("a.rle --rule B3/S23:T0,0", json!(["B3/S23", "unbounded", null])),
        ("glider", json!(["B3/S23", "unbounded", null])),
        ("--soup 0", json!(["B3/S23", "torus", 4096])),
        ("--size 8 --topology unbounded", json!(["B3/S23", "unbounded", null])),
    ] {
        let report = dir.report(&format!("run {flags} -g 0"));
        assert_eq!(json!([report["rule"], report["topology"], report["width"]]), expected, "{flags}");
    }
    assert_eq!(dir.result("run --size 30 -g 1e1"), dir.result("run --size 30 --soup 50% --seed 1 -g 10"));
}

#[test]
fn runs_chain_through_a_pipe_and_count_from_the_file() {
    let dir = TestDir::new();
    let mut first = dir.command("run --size 40 -g 30 -o -").spawn().unwrap();
    let second = dir.command("run - -g 12 -o -").stdin(first.stdout.take().unwrap()).output().unwrap();
    assert!(first.wait().unwrap().success());
    assert_eq!(String::from_utf8(second.stdout).unwrap(), dir.run("run --size 40 -g 42 -o -"));
}

#[test]
fn bad_arguments_are_named_and_change_no_file() {
    let dir = TestDir::new();
    let late = "#CXRLE Pos=0,0 Gen=18446744073709551610\nx = 3, y = 1, rule = B3/S23:T9,9\n3o!";
    dir.write("late.rle", late);
    dir.write("old.csv", "precious");
    for (line, cause) in [
        ("run", "--generations"),
        ("run -g -5", "'-5' is not a count"),
        ("run -g 2^64", "past the limit"),
        ("run late.rle -g 6 --stats old.csv", "past the limit"),
        ("run -g 1 --size -5x3", "'-5' is not a count"),
        ("run -g 1 --size 0", "from 1 to"),
        ("run -g 1 --soup -10%", "not a density"),
        ("run -g 1 --seed -1", "'-1' is not a count"),
        ("run -g 1 --threads 0", "from 1 to"),
        ("run -g 1 --max-memory -1G", "not an amount of memory"),
        ("run -g 1 --rule B9/S", "B9/S"),
        ("run -g 1 --engine fast", "hashlife"),
        ("run -g 1 --size 9 --engine hashlife --stats old.csv", "hashlife"),
        ("run glidder -g 1", "'glider'"),
        ("run glider --soup 0.3 -g 1", "--soup"),
        ("run glider --topology torus -g 1", "needs a size"),
        ("run glider --topology unbounded --size 9 -g 1", "takes no --size"),
        ("run -g 1e15 -o a.jpg", ".png"),
        ("run -g 1e15 -o missing/a.rle --stats old.csv", "missing/a.rle"),
        ("run -g 1e15 --stats missing/a.csv", "missing/a.csv"),
        ("run -g 1e15 --checkpoint missing/a", "missing/a"),
        ("run -g 1e15 --frames old.csv", "old.csv"),
        ("run -g 1e15 -o a.png --scale 100 --stats old.csv", "409600x409600"),
        ("run -g 1 --print", "4096x4096"),
        ("run -g 1 -o - --json", "standard output"),
        ("run -g 1 --every 5", "--every needs"),
        ("run -g 1 --stats old.csv --every 0", "at least 1"),
        ("run -g 1 --theme ink", "--theme needs"),
        ("run -g 1 -o a.png --scale 1/0", "not a scale"),
        ("run -g 1 -o a.png --region -5,-5,0,3", "at least one cell"),
        ("run -g 1 --checkpoint a --checkpoint-every -1", "not a number of seconds"),
        ("run -g 1 --checkpoint-every 5", "--checkpoint <FILE>"),
        ("run -g 1 --stats old.csv --checkpoint ./old.csv", "same file"),
        ("run late.rle -g 1 --stats late.rle", "same file"),
        ("run --resume late.rle", "not a checkpoint"),
        ("run --resume missing", "missing: cannot read"),
        ("run --resume late.rle --size 9", "--size"),
        ("sweep -g 1 --seeds 8..1", "no seeds"),
        ("sweep -g 1 --seeds -1..3", "'-1' is not a count"),
        ("sweep -g 1 --seeds 1..3 --soup 0.1,7", "'7' is not a density"),
        ("sweep -g 1 --seeds 1..3 --engine hashlife", "hashlife"),
        ("sweep -g 1 --seeds 1 --rule B3/S23,B36/S23", "several rules"),
        ("info late.rle", "no command, file or built-in pattern called 'info'"),
        ("rnu glider -g 5", "did you mean 'run'?"),
        ("glider late.rle", "'late.rle'"),
        ("run -g 1e15 -o a.rle -o b.jpg", "b.jpg"),
        ("run -g 1e15 -o a.rle -o ./a.rle", "-o names the same file twice"),
        ("run -g 1e15 -o a.gif -o b.gif", "only one film"),
        ("run -g 1e15 -o - -o -", "only one output"),
        ("run -g 1e15 -o a.rle -o old.rle --checkpoint old.rle", "same file"),
        ("run -g 1 --region 0,0,5,5", "--region needs"),
        ("completions cmd", "bash"),
    ] {
        dir.fails(line, 2, cause);
    }
    assert_eq!(dir.files_in("."), ["late.rle", "old.csv"]);
    assert_eq!([dir.text("late.rle"), dir.text("old.csv")], [late, "precious"]);
}

#[test]
fn what_the_machine_cannot_do_exits_3() {
    let dir = TestDir::new();
    dir.fails("run -g 1 --size 2^30", 3, "memory");
    dir.fails("run -g 1 --max-memory 1M", 3, "1.0 MiB");
    dir.fails("run -g 1 --engine cpu --max-memory 8M --until-stable", 3, "looking for a cycle");
    dir.fails("sweep -g 1 --seeds 1..2 --max-memory 1M", 3, "1.0 MiB");
    dir.fails("run -g 1 --size 9 --engine gpu --adapter nonesuch", 3, "nonesuch");
    dir.fails("run acorn -g 1 --adapter nonesuch", 3, "nonesuch");
    if cfg!(target_os = "linux") {
        dir.fails("run -g 1 --size 9 --stats /dev/full", 3, "cannot write");
    }
}

#[test]
fn a_closed_pipe_ends_the_program_quietly() {
    let dir = TestDir::new();
    for line in [
        "run --size 9 -g 1 --json",
        "run --size 500 -g 1 -o -",
        "run --size 9 -g 1e15 --print",
        "run --size 9 -g 1e15 --stats -",
        "sweep --size 9 -g 1 --seeds 1..1e15",
        "patterns",
        "completions zsh",
        "--help",
    ] {
        let (reader, writer) = std::io::pipe().unwrap();
        drop(reader);
        let output = dir.command(line).stdout(writer).output().unwrap();
        assert_ends(&output, 0, "");
        assert_eq!(output.stderr, b"", "{line}");
    }
}

#[test]
fn every_command_has_examples_and_completions() {
    let dir = TestDir::new();
    let help = dir.run("--help");
    let script = dir.run("completions fish");
    for command in
        ["view", "run", "verify", "sweep", "bench", "report", "adapters", "patterns", "completions"]
    {
        assert!(help.contains(&format!("\n  {command} ")) && script.contains(command), "{command}");
        if command != "view" || cfg!(feature = "viewer") {
            assert!(dir.run(&format!("{command} --help")).contains("Example"), "{command}");
        }
    }
}

#[cfg(target_os = "linux")]
#[test]
fn bash_completes_the_flags_of_a_command() {
    let ask = r#"COMP_WORDS=(torus-life run --unt) COMP_CWORD=2; _torus__life torus-life --unt run; echo "$COMPREPLY""#;
    let script = TestDir::new().run("completions bash") + ask;
    assert_cmd::Command::new("bash").write_stdin(script).assert().stdout("--until-stable\n");
}

#[test]
fn every_listed_pattern_runs() {
    let dir = TestDir::new();
    let list = dir.run("patterns");
    assert!(list.lines().count() >= 25 && list.contains("Gosper"));
    for name in list.lines().filter_map(|line| line.split(' ').next()) {
        assert_ne!(dir.report(&format!("run {name} -g 0"))["population"], 0);
    }
}

#[test]
fn a_share_link_gives_the_cells_that_it_shows() {
    let dir = TestDir::new();
    // Only a bounded grid has a digest here.
    let is_bounded = |line: &&str| line.contains(':') && !line.contains(":T0");
    for line in include_str!("../fixtures/links-1.txt").lines().filter(is_bounded) {
        let link = line.split(' ').next().unwrap();
        let report = dir.report(&format!("run https://example.org/life/{link} -g 0 -o shown.rle"));
        let [rule, grid, digest] = ["rule", "grid", "digest"].map(|field| report[field].as_str().unwrap());
        assert_eq!(format!("{link} {rule}:{grid} {} {digest}", report["generation"]), line);
    }

    let by_flags = dir.report("run --soup 0.3 --seed 4 --size 50 --rule HighLife -g 30");
    let by_link = dir.report("run #v=1&soup=0.3&seed=4&size=50&go=20 --rule HighLife -g 10");
    assert_eq!(by_link["digest"], by_flags["digest"]);
    dir.fails("run #v=1&sum=0&pattern=glider -g 1", 2, "does not match its checksum");
}
