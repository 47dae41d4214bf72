//! Rule tables, from the command line.

use super::{TestDir, assert_ends};
use serde_json::json;

pub(super) const SPREAD: &str = "@RULE Spread\n@TABLE\nn_states:3\nneighborhood:vonNeumann\nsymmetries:rotate4\n\
    var a={0,1,2}\nvar b={a}\nvar c={a}\nvar d={a}\n0,1,0,0,0,1\n1,a,b,c,d,2\n2,a,b,c,d,0\n";

/// A table of this name with so many states, under which nothing changes.
fn still(states: u16) -> String {
    format!("@RULE Mine\n@TABLE\nn_states:{states}\nneighborhood:Moore\nsymmetries:none\n")
}

#[test]
fn the_nearest_file_of_a_name_counts() {
    let dir = TestDir::new();
    for (folder, states) in [("patterns", 3), ("given", 4), ("listed", 5)] {
        std::fs::create_dir(dir.path(folder)).unwrap();
        dir.write(&format!("{folder}/Mine.rule"), still(states));
    }
    ["a.rle", "patterns/a.rle"].into_iter().for_each(|name| dir.write(name, "x = 1, y = 1, rule = Mine\nA!"));
    for (arguments, states) in [
        ("patterns/a.rle --rules given", 3),
        ("a.rle --rules given", 4),
        ("--size 8 --rule mine --rules given --rules patterns", 4),
        ("a.rle", 5),
        ("patterns/a.rle --rule given/Mine.rule:T8,8", 4),
    ] {
        let mut command = dir.command(&format!("run {arguments} -g 1 --json"));
        let output = command.env("TORUS_LIFE_RULES", dir.path("listed")).output().unwrap();
        assert_ends(&output, 0, "");
        let report: serde_json::Value = serde_json::from_slice(&output.stdout).unwrap();
        assert_eq!(json!([report["rule"], report["states"]]), json!(["Mine", states]), "{arguments}");
    }
    dir.fails("run a.rle -g 1", 2, "there is no Mine.rule in ., ");
    dir.fails("run a.rle -g 1 --rules nowhere", 2, "no such folder");
}

#[test]
fn what_is_saved_opens_without_the_rule_file() {
    let dir = TestDir::new();
    dir.write("Spread.rule", SPREAD);
    let world = "--rule Spread.rule --size 20 --topology unbounded";
    let expected = dir.result(&format!("run {world} -g 9"));
    dir.run(&format!("run {world} -g 4 -o a.rle -o a.mc.gz --checkpoint ck"));
    dir.write("counts.json", dir.run("census --rule Spread.rule --size 12 --topology plane --json"));
    std::fs::remove_file(dir.path("Spread.rule")).unwrap();
    for name in ["a.rle", "a.mc.gz", "ck"] {
        assert_eq!(dir.result(&format!("run {name} -g 5")), expected, "{name}");
    }
    assert_eq!(dir.report("census --merge counts.json")["rule"], "Spread");
}

#[test]
fn a_table_that_fills_empty_space_runs_truly_on_a_bounded_grid() {
    let dir = TestDir::new();
    dir.write("Mine.rule", still(2) + "0000000001\n");
    for engine in ["cpu", "gpu", "reference"] {
        let report = dir.report(&format!("run --rule Mine.rule:P600,30 --soup 0 -g 3 --engine {engine}"));
        assert_eq!(json!([report["population"], report["background"]]), json!([18_000, 0]), "{engine}");
    }
    dir.fails("run glider --rule Mine.rule -g 1", 2, "no endless side");
    dir.fails("census --rule Mine.rule --size 16", 2, "empty space");
    assert_eq!(dir.report("identify --rule Mine.rule --size 16 --soup 0")["lifespan"], 1);
}

#[test]
fn identify_names_an_object_by_a_code_that_opens() {
    let dir = TestDir::new();
    let identity = dir.report("identify wireworld-diodes");
    assert_eq!(json!([identity["kind"], identity["period"]]), json!(["oscillator", 10]));
    let code = identity["apgcode"].as_str().unwrap();
    assert_eq!(dir.report(&format!("identify {code}/WireWorld"))["apgcode"], code);
}

#[test]
fn cells_far_apart_cost_nothing_under_any_family() {
    let dir = TestDir::new();
    for rule in ["23/3/3", "LifeHistory", "R2,C3,S3,B9", "Langtons-Ant"] {
        dir.write(
            "a.rle",
            format!("x = 0, y = 0, rule = {rule}\n2A$2A1000000000$1000000000.2A$1000000000.2A!"),
        );
        let report =
            dir.report("run a.rle -g 1e12 --max-memory 64M -o b.mc -o b.rle -o b.png --checkpoint ck");
        assert_eq!(report["population"], 8, "{rule}");
        for name in ["b.mc", "b.rle", "ck"] {
            assert_eq!(
                dir.report(&format!("run {name} -g 0"))["bounding_box"],
                report["bounding_box"],
                "{rule}"
            );
        }
    }
}

#[test]
fn a_name_after_the_flag_may_be_the_patterns_own_rule_or_lie_beside_it() {
    let dir = TestDir::new();
    std::fs::create_dir(dir.path("patterns")).unwrap();
    dir.write("Mine.rule", still(3));
    dir.write("patterns/Mine.rule", still(4));
    dir.write("patterns/plain.rle", "x = 1, y = 1\no!");
    dir.write("patterns/own.rle", format!("x = 1, y = 1, rule = Mine\nA!\n{}", still(5)));
    for (name, states) in [("plain", 4), ("own", 5)] {
        let report = dir.report(&format!("run --rule Mine:T9,9 patterns/{name}.rle --rules . -g 1"));
        assert_eq!(json!([report["states"], report["width"]]), json!([states, 9]), "{name}");
    }
}

#[test]
fn no_definition_is_written_over() {
    let dir = TestDir::new();
    let pattern = "x = 2, y = 1, rule = Spread\nAB!\n";
    dir.write("Spread.rule", SPREAD);
    dir.write("a.rle", pattern);
    dir.write("a.zip", "PK");
    dir.fails("run a.rle -g 1 --stats Spread.rule", 2, "is a rule");
    dir.fails("run a.rle -g 1 --checkpoint Spread.rule", 2, "is a rule");
    dir.fails("census glider --objects Spread.rule", 2, "is a rule");
    dir.fails("run glider -g 1 --stats a.zip", 2, "is a zip");

    dir.write("one.rle", format!("{pattern}{SPREAD}"));
    dir.write("two.rle", format!("{pattern}{SPREAD}{}", still(3)));
    dir.run("run one.rle -g 1 -o one.rle -o one.mc");
    dir.run("run one.mc -g 1 -o one.mc");
    for run in
        ["two.rle -o two.rle", "one.rle -o one.rle --rule WireWorld", "one.mc -o one.mc --rule WireWorld"]
    {
        dir.fails(&format!("run {run} -g 0"), 2, "defines another rule");
    }
}

#[test]
fn a_post_may_lead_up_to_its_pattern_in_words() {
    let dir = TestDir::new();
    for words in ["\nAnd here is a ship:\n\n", "Code: Select all\n"] {
        dir.write("post.txt", format!("{SPREAD}{words}x = 2, y = 1, rule = Spread\nAB!\n"));
        assert_eq!(dir.report("run post.txt -g 0")["states"], 3, "{words}");
    }
}
