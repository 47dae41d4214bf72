//! Golly as the standard: its own patterns, from Debian's `golly` package, and `bgolly` reading ours.

use super::*;
use std::io::Write;
use std::path::PathBuf;
use std::process::{Command, Stdio};

const COLLECTION: &str = "/usr/share/golly/Patterns";

fn files_under(folder: &Path) -> Vec<PathBuf> {
    let entries = folder.read_dir().expect("the golly package is installed: scripts/test does that");
    let paths = entries.map(|entry| entry.unwrap().path());
    paths.flat_map(|path| if path.is_dir() { files_under(&path) } else { vec![path] }).collect()
}

/// What `bgolly` prints for a file, given these arguments and this script.
fn bgolly(file: &Path, algorithm: &str, arguments: &[&str], script: &str) -> String {
    let mut command = Command::new("bgolly");
    command.args(["-s", "/usr/share/golly/Rules/", "-a", algorithm]).args(arguments).arg(file);
    let mut child =
        command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::null()).spawn().expect("bgolly");
    child.stdin.take().unwrap().write_all(script.as_bytes()).unwrap();
    String::from_utf8_lossy(&child.wait_with_output().unwrap().stdout).into_owned()
}

/// The rule that a file names, found without our parsers.
fn stated_rule(file: &Path) -> String {
    let mut bytes = std::fs::read(file).unwrap();
    if bytes.starts_with(&[0x1f, 0x8b]) {
        flate2::read::GzDecoder::new(&std::mem::take(&mut bytes)[..]).read_to_end(&mut bytes).unwrap();
    }
    let text = String::from_utf8_lossy(&bytes);
    let rule = text.split(['\r', '\n']).find_map(|line| match line.strip_prefix("#R ") {
        None if line.starts_with('x') => line.split('=').nth(3),
        rule => rule,
    });
    rule.unwrap_or("B3/S23").trim().to_owned()
}

fn is_supported(rule: &str) -> bool {
    let (name, grid) = rule.split_once(':').unwrap_or((rule, "T1"));
    let only = |text: &str, allowed: &str| text.chars().all(|c| c.is_ascii_digit() || allowed.contains(c));
    let life_like = name == "LifeHistory" || only(name, "BS/") && name.matches('/').count() < 2;
    life_like && only(grid, "TP,") && !grid[1..].split(',').any(|side| side == "0")
}

#[test]
fn every_pattern_of_gollys_has_its_population_or_is_refused() {
    let (mut opened, mut refused) = (0, 0);
    for file in files_under(Path::new(COLLECTION)) {
        let name = file.to_string_lossy();
        let name = name.trim_end_matches(".gz");
        if ![".rle", ".lif", ".mc"].iter().any(|extension| name.ends_with(extension)) {
            assert!(Pattern::open(&file).is_err(), "{name}");
            continue;
        }
        let rule = stated_rule(&file);
        if !is_supported(&rule) {
            let message = Pattern::open(&file).expect_err(name).to_string();
            assert!(message.contains(&format!("the rule '{rule}' is not supported")), "{message}");
            refused += 1;
            continue;
        }
        let algorithm = match () {
            () if rule.starts_with("LifeHistory") => "RuleLoader",
            () if name.ends_with(".mc") => "HashLife",
            () => "QuickLife",
        };
        let said = bgolly(&file, algorithm, &["-m", "0"], "").replace(',', "");
        let population = said.lines().last().and_then(|line| line.split_once(": ")?.1.parse().ok());
        let pattern = Pattern::open(&file).unwrap();
        assert_eq!(Some(pattern.cells.census().unwrap().population), population, "{name}: {said}");
        opened += 1;
    }
    assert!(opened > 150 && refused > 50, "{opened} opened and {refused} refused");
}

#[test]
fn golly_reads_our_files_to_the_same_cells() {
    let folder = tempfile::tempdir().unwrap();
    let soup =
        crate::cells::hash::Soup { density: 0.3, seed: 1 }.grid(crate::Rect::new(-70, -9, 150, 80)).unwrap();
    let notes = Notes { comments: vec!["#CXRLE Pos=5,5".into(), "o".repeat(50_000)], ..Notes::default() };
    let document =
        Document { cells: &soup, rule: "B36/S23:T200,200".parse().unwrap(), generation: 9, notes: &notes };
    for name in ["a.rle", "a.rle.gz", "a.lif", "a.lif106", "a.mc"] {
        let file = folder.path().join(name);
        save(document, &file).unwrap();
        let said = bgolly(&file, "HashLife", &["--exec", "/dev/stdin"], "copy -100 -100 99 99\nshowcut\n");
        let cell = |(x, y): (&str, &str)| Some((x.parse::<i64>().ok()? - 100, y.parse::<i64>().ok()? - 100));
        let cells: Vec<_> = said.lines().filter_map(|line| cell(line.split_once(' ')?)).collect();
        assert!(cells == cells_of(&soup), "{name}");
    }
}
