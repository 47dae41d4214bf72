//! `census`, of soups and of worlds, and `identify`.

use super::TestDir;
use serde_json::json;
use std::collections::BTreeMap;

fn counts(csv: &str) -> BTreeMap<String, u64> {
    let rows = csv.lines().skip(1).map(|row| row.split(',').collect::<Vec<_>>());
    rows.map(|fields| (fields[0].to_owned(), fields[1].parse().unwrap())).collect()
}

/// The files are apgsearch's results. It is not exact, so a count may differ by 2, or by 0.3%.
#[test]
fn counts_are_those_of_apgsearch() {
    for (flags, expected) in [
        ("--root mirror --symmetry D2_+1", include_str!("censuses/b3s23.D2_+1.mirror.20000.csv")),
        ("--root eight --rule b3s238", include_str!("censuses/b3s238.C1.eight.20000.csv")),
    ] {
        let ours = counts(&TestDir::new().run(&format!("census {flags} --count 20000")));
        let mut theirs = counts(expected);
        if flags.contains("D2_+1") {
            // It takes some boats and blocks for gliders: `docs/census.md` has a soup that shows it.
            *theirs.get_mut("xq4_153").unwrap() -= 116;
        }
        for code in ours.keys().chain(theirs.keys()) {
            let [ours, theirs] = [&ours, &theirs].map(|counts| counts.get(code).copied().unwrap_or(0));
            assert!(
                ours.abs_diff(theirs) <= (3 * theirs / 1000).max(2),
                "{flags}: {code}: {ours}, not {theirs}"
            );
        }
    }
}

#[test]
fn every_sample_has_its_object() {
    let dir = TestDir::new();
    let search = dir.run("census --root a,b --symmetry C2_2 --count 30");
    assert!(search.starts_with("apgcode,count,name,sample,rule,soups\n"), "{search}");
    for row in search.lines().skip(1) {
        let (start, sample) = row.split_once(",\"").unwrap();
        let alone = counts(&dir.run(&format!("census {}", sample.split('"').next().unwrap())));
        assert!(alone.contains_key(start.split(',').next().unwrap()), "{row}");
    }
}

#[test]
fn parts_add_up_to_the_whole_in_any_form_and_on_any_threads() {
    let dir = TestDir::new();
    let whole = dir.run("census --root a --count 400 --threads 1");
    assert_eq!(dir.run("census --root a --count 400 --threads 3"), whole);
    let first = dir.run("census --root a --count 150");
    dir.write("rest.json", dir.run("census --root a --first 150 --count 250 --json"));
    let from_a_spreadsheet = format!("\u{feff}{};;;\r\n", first.replace(',', ";").replace('\n', "\r\n"));
    for text in [first, from_a_spreadsheet, dir.run("census --root a --count 150 --json")] {
        dir.write("first", text);
        assert_eq!(dir.run("census --merge rest.json first"), whole);
    }
    assert_eq!(dir.report("census --merge first rest.json")["soups"], 400);
}

#[test]
fn results_that_do_not_belong_together_are_not_merged() {
    let dir = TestDir::new();
    dir.write("a.json", dir.run("census --root a --count 20 --json"));
    for (flags, cause) in [
        ("--root b --count 5 --rule B38/S23 --json", "the rules differ"),
        ("--root b --count 5 --rule HighLife", "the rules differ"),
        ("--root b --count 5 --rule 23/3/3", "the rules differ: 23/3/3"),
        ("--root b --count 5 --symmetry D8_1", "the symmetries differ"),
        ("--root a --first 19 --count 5 --json", "a19 would be counted twice"),
        ("--root a1 --count 1 --json", "a10 would be counted twice"),
        ("--root a --first 19 --count 5", "a19 would be counted twice"),
        ("acorn", "cannot be added"),
    ] {
        dir.write("b", dir.run(&format!("census {flags}")));
        dir.fails("census --merge a.json b", 2, cause);
    }
    for (text, cause) in [
        ("apgcode,count\nxs4_33,1.35E+06\n", "line 2: the count 1.35E+06 has been rounded"),
        ("apgcode,count\nxs4_33,3\nTotal,3\n", "line 3: 'Total' is not an apgcode"),
        ("apgcode;count\nxs4_33;2.000\n", "may be 2 or 2000"),
        ("apgcode,count\nxs4_33,15.5\n", "'15.5' is not a count"),
        ("apgcode,count,rule\nxs4_33,1,Life\nxp2_7,1,HighLife\n", "line 3: the rows differ in their rule"),
        ("apgcode,count\n=1+1,3\n", "not an apgcode"),
        ("apgcode,count,name,sample\nxs4_33,12", "cut short"),
        ("bo$2bo$3o!", "not a census"),
    ] {
        dir.write("b", text);
        dir.fails("census --merge b", 2, cause);
    }
}

#[test]
fn a_table_that_names_no_rule_leaves_the_sum_without_one() {
    let dir = TestDir::new();
    dir.write("new.csv", dir.run("census --root a --count 20"));
    dir.write("other.csv", dir.run("census --root c --count 20 --rule HighLife"));
    dir.write(
        "old.csv",
        "apgcode,count,name,sample\nxs4_33,1535.0,block,hashsoup/C1/b0\nxs99_3,\"1,535\",,hashsoup/C1/b1\n",
    );
    let (new, sum) = (dir.report("census --merge new.csv"), dir.report("census --merge old.csv new.csv"));
    assert_eq!(
        json!([new["rule"], new["soups"], sum["rule"], sum["soups"]]),
        json!(["B3/S23", 20, null, null])
    );
    let counts =
        ["new.csv", "old.csv new.csv"].map(|files| counts(&dir.run(&format!("census --merge {files}"))));
    assert_eq!((counts[1]["xs4_33"] - counts[0]["xs4_33"], counts[1]["xs99_3"]), (1535, 1535));
    dir.fails("census --merge new.csv old.csv other.csv", 2, "the rules differ");
}

#[test]
fn many_ranges_are_merged_and_read_back() {
    let dir = TestDir::new();
    let mut census = dir.report("census --root a --count 1");
    census["ranges"] =
        (0..10_000).map(|index| json!({"root": "a", "first": 2 * index, "count": 1})).collect();
    dir.write("a.json", census.to_string());
    dir.write("a.csv", dir.run("census --merge a.json"));
    assert_eq!(dir.report("census --merge a.csv")["ranges"], census["ranges"]);
}

#[test]
fn an_object_that_needs_an_edge_or_a_boundary_has_no_name() {
    let at = |grid: &str, corner: &str, cells: &str| {
        format!("#CXRLE Pos={corner}\nx = 0, y = 0, rule = {grid}\n{cells}")
    };
    assert_eq!(kinds(&at("Life:S20", "-10,-10", "o!"), ""), "1 PATHOLOGICAL");
    assert!(!kinds(&at("Life:C20,20", "-10,-10", "o18bo!"), "").contains('x'));
    assert_eq!(kinds(&at("Life:P20,20", "-10,-10", "2o$2o!"), ""), "1 xs4");
    assert_eq!(kinds(&at("Life:P20,20", "-10,-10", "3o!"), "-g 0"), "1 PATHOLOGICAL");
    for grid in ["LifeHistory", "LifeSuper:T40,40"] {
        assert_eq!(kinds(&at(grid, "0,0", "2A.F$2A3B9$3.3E!"), ""), "1 xp2, 1 xs4");
    }
}

#[test]
fn a_bad_search_is_refused_with_its_cause() {
    let dir = TestDir::new();
    for (flags, cause) in [
        ("--root= --count 1", "the root is empty"),
        ("--root a --count 0", "at least one soup"),
        ("--root a --count 9 --first 18446744073709551610", "go past the last"),
        ("--root a --count 1 --symmetry D3", "no symmetry called 'D3'"),
        ("--root a --count 1 --symmetry C4_1 --rule B2/S34H", "lacks the symmetry C4_1"),
        ("--root a --count 1 --rule Bosco", "Larger than Life"),
        ("--root a --count 1 --rule Life:T9,9", "unbounded plane"),
        ("hashsoup/C1/", "a symmetry and a text"),
        ("", "needs a pattern"),
    ] {
        dir.fails(&format!("census {flags}"), 2, cause);
    }
}

#[cfg(unix)]
#[test]
fn a_search_that_is_stopped_resumes_to_the_same_counts() {
    use super::checkpoints::stop;
    let line = "census --root a --first 7 --count 3000 --symmetry C2_4";
    let unbroken = TestDir::new().run(line);
    for signal in ["KILL", "INT"] {
        let dir = TestDir::new();
        let slowly = format!("{line} --checkpoint ck --checkpoint-every 0 --engine hashlife");
        let stopped = stop(dir.command(&slowly).spawn().unwrap(), signal, || dir.path("ck").exists());
        assert!(!stopped.status.success() && stopped.stdout.is_empty());
        dir.fails(&slowly, 2, "holds an unfinished search: finish it with `torus-life census --resume ck`");
        assert_eq!(dir.run("census --resume ck"), unbroken);
        assert_eq!(dir.run("census --merge ck"), unbroken);
    }
}

/// It was written by interrupting this command. Every later release must finish it.
#[test]
fn a_search_of_version_1_still_resumes() {
    let dir = TestDir::new();
    dir.write("ck", include_bytes!("fixtures/v1-census.checkpoint"));
    let unbroken = dir.run("census --root kept --first 5 --count 2000 --symmetry D2_x --rule B38/S23");
    assert_eq!(dir.run("census --resume ck"), unbroken);
}

#[test]
fn objects_are_found_across_the_joins() {
    let dir = TestDir::new();
    // A block in the four corners, a blinker over the left and right edges, and a loaf in the middle.
    let cells = "o18bo5$2o17bo4$9b2o$8bo2bo$9bobo$10bo7$o18bo!";
    dir.write("a.rle", format!("#CXRLE Pos=-10,-10\nx = 20, y = 20, rule = B3/S23:T20,20\n{cells}"));
    dir.run("census a.rle --objects list.csv");
    let mut rows: Vec<_> = dir.text("list.csv").lines().map(str::to_owned).collect();
    rows.sort();
    assert_eq!(rows, ["apgcode,x,y", "xp2_7,9,-5", "xs4_33,9,9", "xs7_2596,-2,-1"]);
}

#[test]
fn the_objects_of_a_settled_grid_account_for_all_its_cells() {
    let dir = TestDir::new();
    for grid in ["T2100,40", "K70*,60", "T64+9,64", "C80,70", "S70", "T0,50 --size 50"] {
        let world = format!("--rule Life:{grid} --soup 0.3");
        let census = dir.report(&format!("census {world} -g 30000"));
        dir.run(&format!("run {world} -g {} -o ash.rle", census["generation"]));
        let cells_of = |object: &serde_json::Value| {
            let each = match object["apgcode"].as_str().unwrap() {
                "xp2_318c" => [6, 8],
                "xp3_co9nas0san9oczgoldlo0oldlogz1047210127401" => [48, 72],
                code => [dir.report(&format!("run {code} -g 0"))["population"].as_u64().unwrap(); 2],
            };
            each.map(|cells| cells * object["count"].as_u64().unwrap())
        };
        let all: Vec<_> = census["objects"].as_array().unwrap().iter().map(cells_of).collect();
        let [least, most] = [0, 1].map(|bound| all.iter().map(|cells| cells[bound]).sum::<u64>());
        let population = dir.report("run ash.rle -g 0")["population"].as_u64().unwrap();
        assert!((least..=most).contains(&population), "{grid}: {population} is not in {least}..={most}");
    }
}

const GUN: &str =
    "24bo$22bobo$12b2o6b2o12b2o$11bo3bo4b2o12b2o$2o8bo5bo3b2o$2o8bo3bob2o4bobo$10bo5bo7bo$11bo3bo$12b2o";
const SHUTTLE: &str = "17b2o$2o15bobo7b2o$2o17bo7b2o$17b3o4$17b3o$2o17bo$2o15bobo$17b2o";

/// How many objects have each prefix, such as `xq4`.
fn kinds(rle: &str, flags: &str) -> String {
    let dir = TestDir::new();
    dir.write("a.rle", rle);
    let counts = counts(&dir.run(&format!("census a.rle {flags}")));
    let kinds = counts.iter().map(|(code, count)| format!("{count} {}", code.split('_').next().unwrap()));
    kinds.collect::<Vec<_>>().join(", ")
}

#[test]
fn a_gun_is_counted_only_if_it_lasts_and_without_its_neighbours() {
    assert_eq!(kinds(&format!("{SHUTTLE}200${GUN}!"), ""), "1 xp46, 1 yl30");
    assert_eq!(kinds(&format!("2o$2o12${GUN}!"), ""), "1 xs4, 1 yl30");
    let doomed = kinds(&format!("{GUN}300$20b3o$20bo2bo$20bo$20bo$21bobo!"), "");
    assert!(doomed.contains("xs4") && !doomed.contains("yl"), "{doomed}");
    assert_eq!(kinds("b2o$2o$bo!", "-g 500"), "1 PATHOLOGICAL");
}

#[test]
fn ships_that_lap_a_torus_are_counted_beside_a_long_period() {
    let cells = format!("{SHUTTLE}30$121bo$122bo$120b3o9$141bo$142bo$140b3o!");
    assert_eq!(kinds(&cells, "--size 200"), "1 xp46, 2 xq4");
}

#[test]
fn identify_has_every_field() {
    let dir = TestDir::new();
    let expected = json!({
        "kind": "spaceship", "period": 4, "displacement": {"x": 1, "y": 1}, "apgcode": "xq4_153",
        "lifespan": null, "final_population": null, "name": "glider", "speed": "c/4", "mod": 2, "heat": 4.0,
        "volatility": null, "symmetry": "C1", "population": 5, "rule": "B3/S23", "generations": 4,
        "objects": null, "background": 0, "warnings": [],
        "min_rule": "B3aijn/S2ae3jnr", "max_rule": "B2ikn34-r5-n678/S0234-k5678",
        "ships": null, "gliders": null, "from_infinity": null,
    });
    assert_eq!(dir.report("identify glider"), expected);
    assert_eq!(dir.report("identify acorn -g 5000")["kind"], "unknown");
    assert!(dir.run("identify acorn").contains("lifespan          5,206\n"));
}
