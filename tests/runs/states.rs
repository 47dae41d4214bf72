//! Rules with more than two states, from the command line.

use super::TestDir;
use serde_json::json;

/// A blinker with a marked cell, and a boundary cell that stops it.
const MARKED: &str = "x = 5, y = 2, rule = LifeHistory\nACA.D$F!";

const WORLDS: [&str; 8] = [
    "345/2/4:K20*,14",
    "23/3/256 --size 20x14 --topology unbounded",
    "LifeHistory:T0,14 --size 20x14",
    "B36/S23Super:P20,14",
    "R2,C5,S6-9,B7-8:T20,14",
    "R3,C0,S10-20,B9-12 --size 20x14 --topology unbounded",
    "WireWorld:C20,14",
    "Langtons-Loops --size 20x14 --topology unbounded",
];

#[test]
fn a_rule_with_marks_means_what_it_says_and_another_rule_converts() {
    let dir = TestDir::new();
    dir.write("a.rle", MARKED);
    dir.run("run a.rle -g 0 --checkpoint ck");
    for (flags, expected) in [
        ("", json!(["LifeHistory", 7, 5])),
        ("--rule LifeSuper", json!(["LifeSuper", 26, 5])),
        ("--rule HighLife", json!(["B36/S23", 2, 3])),
    ] {
        for name in ["a.rle", "ck"] {
            let report = dir.report(&format!("run {name} -g 0 {flags}"));
            assert_eq!(json!([report["rule"], report["states"], report["population"]]), expected, "{flags}");
        }
    }
}

#[test]
fn a_file_that_is_advanced_in_place_keeps_its_marks() {
    let dir = TestDir::new();
    dir.write("a.rle", MARKED);
    let output = dir.command("run a.rle -g 0 -o a.rle").output().unwrap();
    assert!(output.status.success() && output.stderr.is_empty());
    assert!(dir.text("a.rle").ends_with("rule = LifeHistory\nACA.D$F!\n"));
}

#[test]
fn trails_are_no_part_of_an_object() {
    let dir = TestDir::new();
    dir.write("a.rle", "x = 3, y = 3, rule = LifeHistory\nBAD$2.C$AEA!");
    assert_eq!(dir.report("identify a.rle")["name"], "glider");
    assert!(dir.run("census a.rle").contains("xq4_153,1,glider"));
    let search = "census --root a --count 9";
    assert_eq!(dir.run(&format!("{search} --rule LifeHistory")), dir.run(search));
}

#[test]
fn a_run_goes_on_from_any_file_that_holds_states() {
    for world in WORLDS {
        let dir = TestDir::new();
        let line = format!("run --rule {world}");
        let unbroken = dir.run(&format!("{line} -g 11 --engine reference -o -"));
        dir.run(&format!("{line} -g 6 --checkpoint ck -o a.rle -o a.mc.gz"));
        for name in ["ck", "a.rle", "a.mc.gz"] {
            assert_eq!(dir.run(&format!("run {name} -g 5 -o -")), unbroken, "{world}: {name}");
        }
    }
}

#[test]
fn a_format_without_states_is_refused_before_the_run() {
    let dir = TestDir::new();
    dir.run("run --rule /2/3 --size 16 -g 1 --checkpoint ck");
    for name in ["a.cells", "a.lif", "a.lif106", "a.pbm.gz"] {
        for line in ["run --rule /2/3 --size 64 -g 1e18 --stats s.csv", "run --resume ck"] {
            dir.fails(&format!("{line} -o {name}"), 2, "holds two states, and /2/3 has 3");
        }
    }
    assert_eq!(dir.files_in("."), ["ck"]);
}

#[test]
fn a_mark_that_the_rule_lacks_is_found_however_far_away() {
    let dir = TestDir::new();
    dir.write("a.rle", "x = 0, y = 0, rule = LifeSuper\nA999999999$999999999.K!");
    let line = "run a.rle -g 1 --rule LifeHistory";
    dir.fails(line, 2, "the cell (999999999, 999999999) is in state 11");
}

/// The cells that are not in state 0 stay the same for 254 generations, while their states go up.
#[test]
fn a_decaying_cell_is_not_taken_for_a_still_life() {
    let dir = TestDir::new();
    dir.write("a.rle", "x = 6, y = 2, rule = 23/3/256\n2A3.B$2A!");
    for machine in ["--engine cpu", "--engine cpu --size 20", "--engine gpu --size 20"] {
        let found = dir.report(&format!("run a.rle -g 999 --until-stable --stats s.csv {machine}"));
        assert_eq!(json!([found["period"], found["stable_since"]]), json!([1, 254]), "{machine}");
        let stats = dir.text("s.csv");
        let populations = stats.lines().skip(1).map(|row| row.split(',').nth(1).unwrap());
        assert!(populations.eq([["5"; 254].as_slice(), &["4"]].concat()), "{machine}");
    }
}

#[test]
fn a_sweep_agrees_with_a_run() {
    let dir = TestDir::new();
    for world in WORLDS {
        let line = format!("--rule {world} -g 40 --until-stable");
        let swept = dir.run(&format!("sweep {line} --seeds 3"));
        let row: Vec<_> = swept.lines().last().unwrap().split(',').collect();
        let report = dir.report(&format!("run {line} --seed 3 --engine reference"));
        let fields =
            ["generation", "population", "period"].map(|name| report[name].to_string().replace("null", ""));
        assert_eq!([row[2], row[3], row[5]], fields, "{world}");
    }
}

#[test]
fn verify_replays_a_world_with_marks() {
    let dir = TestDir::new();
    dir.write("a.rle", MARKED);
    let line = "verify a.rle --size 20 --engine cpu -g 9 --inject-fault 3:5,5";
    let found = dir.command(line).output().unwrap();
    let said = String::from_utf8(found.stdout).unwrap();
    let (_, replay) = said.split_once("To replay it: torus-life ").unwrap();
    let replayed = dir.command(&replay.replace('\'', "")).output().unwrap();
    assert_eq!(
        (replayed.status.code(), String::from_utf8(replayed.stdout).unwrap()),
        (Some(1), said.clone())
    );
}
