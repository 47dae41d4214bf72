//! `find`, and what `identify` says of a synthesis.

use super::checkpoints::stop;
use super::{TestDir, assert_ends};
use serde_json::json;
use std::fs::File;
use std::io::{BufRead, BufReader};
use std::process::Command;

const FIXTURES: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/runs/fixtures");
/// Years of work, with results all along.
const ENDLESS: &str = "find rules glider --box 4";

#[test]
fn both_searches_print_their_columns_or_one_object() {
    let dir = TestDir::new();
    assert_eq!(
        dir.run("find rules glider --box 3x3 --min-rule B3aijn/S2ae3jnr --max-rule Life"),
        "min_rule,max_rule,period,dx,dy\nB3aijn/S2ae3jnr,B3/S23,4,1,1\n"
    );
    assert_eq!(dir.run("find collisions pulsar --gliders 2"), "gliders,lifespan,objects,rle\n");
    let report = dir.report("find collisions block --gliders 2");
    assert_eq!((&report["results"][5]["objects"], &report["finished"]), (&json!(["xs4_33"]), &json!(true)));
    let report = dir.report("find rules obo! --box 3 --engine gpu");
    assert_eq!(report["results"].as_array().unwrap().len(), 6);
    assert!(report["warnings"][0].as_str().unwrap().contains("on the CPU"));
}

#[test]
fn a_search_that_makes_no_sense_is_refused_with_the_cause() {
    let dir = TestDir::new();
    for (line, cause) in [
        ("rules glider --box 2x3", "the pattern is 3x3, and does not fit a box of 2x3"),
        ("rules glider --box 61", "up to 60"),
        ("rules glider --box 3 -g 0", "at least one generation"),
        ("rules glider --box 3 --min-rule B36/S23 --max-rule Life", "which lacks B6/S"),
        ("rules glider --box 3 --min-rule B03/S23", "B0"),
        ("rules glider --box 3 --max-rule B2/S34H", "isotropic"),
        ("rules large-loop --box 30", "two states"),
        ("collisions --gliders 2 --rule B2/S", "under B2/S, the glider is not a spaceship"),
        ("collisions --gliders 2 --ship block", "is not a spaceship"),
        ("collisions --gliders 2 --rule 345/2/4", "two states"),
        ("collisions r-pentomino --gliders 3", "the target is not periodic"),
        ("collisions --gliders 5", "2, 3 or 4"),
        ("collisions --gliders 3 --delay 1e9", "up to 1024"),
    ] {
        dir.fails(&format!("find {line}"), 2, cause);
    }
    assert!(dir.files_in(".").is_empty());
}

#[test]
fn bgolly_confirms_a_sample_of_the_recipes() {
    let dir = TestDir::new();
    let [two, three] =
        ["2", "3 --delay 1"].map(|flags| dir.run(&format!("find collisions --gliders {flags}")));
    for row in two.lines().skip(1).step_by(3).chain(three.lines().skip(1).step_by(397)) {
        let [_, lifespan, objects, rle] = row.split(',').collect::<Vec<_>>()[..] else { panic!("{row}") };
        dir.write("recipe.rle", format!("x = 0, y = 0, rule = B3/S23\n{rle}\n"));
        let mut bgolly = Command::new("bgolly");
        bgolly.current_dir(&dir.0).args(["-q", "-q", "-m", lifespan, "-o", "ash.rle", "recipe.rle"]);
        assert!(bgolly.output().unwrap().status.success());
        let ash = dir.report("census ash.rle");
        let each = |kind: &'_ serde_json::Value| {
            vec![kind["apgcode"].as_str().unwrap().to_owned(); kind["count"].as_u64().unwrap() as usize]
        };
        let mut left: Vec<_> = ash["objects"].as_array().unwrap().iter().flat_map(each).collect();
        left.sort();
        assert_eq!((&*left.join(" "), &ash["generation"]), (objects, &json!(0)), "{row}");
    }
}

#[test]
fn a_search_that_is_killed_prints_the_same_when_it_is_resumed() {
    for line in
        ["rules glider --box 3", "collisions --gliders 3 --delay 0", "collisions block --gliders 3 --delay 1"]
    {
        let dir = TestDir::new();
        let mut first = dir.command(&format!("find {line} --checkpoint ck --checkpoint-every 0 --threads 1"));
        let first = first.stdout(File::create(dir.path("out")).unwrap()).spawn().unwrap();
        stop(first, "KILL", || std::fs::metadata(dir.path("ck")).is_ok_and(|it| it.len() > 20_000));
        let expected = dir.run(&format!("find {line}"));
        // The second time there is nothing left to do.
        for _ in 0..2 {
            assert!(
                dir.run(&format!("find {} --resume ck", line.split(' ').next().unwrap())) == expected,
                "{line}"
            );
        }
    }
}

#[test]
fn an_interrupted_search_is_saved_and_guarded_and_goes_on_after_its_last_row() {
    let dir = TestDir::new();
    let interrupted = |line: &str| {
        let search = dir.command(line).stdout(File::create(dir.path("out")).unwrap()).spawn().unwrap();
        let has_a_row = || dir.read("out").iter().filter(|&&byte| byte == b'\n').count() > 1;
        let ended = stop(search, "INT", has_a_row);
        assert_ends(&ended, 130, "finish it with: torus-life find rules --resume torus-life-find.checkpoint");
        (dir.text("out"), String::from_utf8(ended.stderr).unwrap())
    };
    let (first, _) = interrupted(ENDLESS);
    dir.fails(
        &format!("{ENDLESS} --checkpoint torus-life-find.checkpoint"),
        2,
        "holds an unfinished search for rules",
    );
    dir.fails("find collisions --resume torus-life-find.checkpoint", 2, "and not of a search for collisions");
    let (second, said) = interrupted("find rules --resume torus-life-find.checkpoint");
    assert!(said.contains("are not listed again"), "{said}");

    let mut unbroken = dir.command(ENDLESS).spawn().unwrap();
    let lines = BufReader::new(unbroken.stdout.take().unwrap()).lines();
    assert!(
        first.lines().chain(second.lines().skip(1)).zip(lines).all(|(ours, theirs)| ours == theirs.unwrap())
    );
    assert!(unbroken.wait().unwrap().success(), "its reader has all that it wants");
    assert_eq!(dir.files_in("."), ["out", "torus-life-find.checkpoint"]);
}

#[cfg(target_os = "linux")]
#[test]
fn a_search_whose_results_cannot_be_printed_keeps_them() {
    let dir = TestDir::new();
    let line = "find collisions --gliders 2";
    let unwritable = File::create("/dev/full").unwrap();
    let ended = dir.command(&format!("{line} --checkpoint ck")).stdout(unwritable).output().unwrap();
    assert_ends(&ended, 3, "find collisions --resume ck");
    assert_eq!(dir.run("find collisions --resume ck"), dir.run(line));
}

#[test]
fn checkpoints_of_version_1_are_finished_unless_they_are_damaged() {
    for (kind, flags) in [("rules", "obo! --box 5 -g 12"), ("collisions", "xs8_6996 --gliders 3 --delay 0")] {
        let dir = TestDir::new();
        let saved = std::fs::read(format!("{FIXTURES}/v1-find-{kind}.checkpoint")).unwrap();
        dir.write("ck", &saved[..saved.len() - 9]);
        dir.fails(&format!("find {kind} --resume ck"), 2, "the checkpoint is damaged");
        dir.write("ck", saved);
        assert!(
            dir.run(&format!("find {kind} --resume ck")) == dir.run(&format!("find {kind} {flags}")),
            "{kind}"
        );
    }
}

#[test]
fn identify_counts_the_ships_of_a_synthesis_and_traces_them_back() {
    let dir = TestDir::new();
    let of = |rle: &str| {
        let report = dir.report(&format!("identify {rle}"));
        json!([report["ships"], report["gliders"], report["from_infinity"]])
    };
    assert_eq!(of("bo$2bo$3o4$b3o$3bo$2bo!"), json!([2, 2, true]));
    // A glider on its way to a block, and the same with another block where it has just been.
    assert_eq!(of("6$7bo$8bo$6b3o4$12b2o$12b2o!"), json!([1, 1, true]));
    assert_eq!(of("2o$2o5$7bo$8bo$6b3o4$12b2o$12b2o!"), json!([1, 1, false]));
    assert_eq!(of("o2bo$4bo$o3bo9b2o$b4o9b2o!"), json!([1, 0, true]));
    for other in ["glider", "r-pentomino", "gosper-glider-gun", "2o$2o5$7bo$8bo$6b3o!"] {
        assert_eq!(of(other), json!([null, null, null]), "{other}");
    }
}
