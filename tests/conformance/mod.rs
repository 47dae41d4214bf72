//! Runs the program on files whose right results come from Golly 3.3 or 5.1, on every engine.

use flate2::{Compression, read::GzEncoder};
use serde::Deserialize;
use serde_json::{Map, Value};
use sha2::{Digest, Sha256};
use std::collections::BTreeMap;
use std::io::Read;
use std::process::Command;
use torus_life::{EngineKind, Pattern, Topology, World};

#[derive(Deserialize)]
struct Case {
    area: String,
    name: String,
    file: String,
    text: String,
    encoding: Option<String>,
    #[serde(default)]
    gzip: bool,
    /// Whether the text is a name on the command line, and no file.
    #[serde(default)]
    is_argument: bool,
    /// Other files in its folder.
    #[serde(default)]
    beside: BTreeMap<String, String>,
    /// Whether HashLife has to run it too.
    #[serde(default)]
    hashlife: bool,
    args: Vec<String>,
    expect: Expected,
}

#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
struct Expected {
    exit: i32,
    says_one_of: Vec<String>,
    report: Map<String, Value>,
    /// The start of the SHA-256 of the lines "x y", or "x y state" above state 1, sorted by x and then y.
    fingerprint: Option<String>,
}

impl Case {
    fn bytes(&self) -> Vec<u8> {
        let plain: Vec<u8> = match self.encoding.as_deref() {
            None => self.text.clone().into(),
            Some("latin-1") => self.text.chars().map(|letter| u8::try_from(letter).unwrap()).collect(),
            Some("utf-16") => {
                [0xfeff].into_iter().chain(self.text.encode_utf16()).flat_map(u16::to_le_bytes).collect()
            }
            Some(other) => panic!("unknown encoding {other}"),
        };
        if !self.gzip {
            return plain;
        }
        let mut packed = Vec::new();
        GzEncoder::new(&plain[..], Compression::fast()).read_to_end(&mut packed).unwrap();
        packed
    }

    fn check(&self, engine: &str) {
        let folder = tempfile::tempdir().unwrap();
        std::fs::write(folder.path().join(&self.file), self.bytes()).unwrap();
        self.beside.iter().for_each(|(name, text)| std::fs::write(folder.path().join(name), text).unwrap());
        let mut command = Command::new(env!("CARGO_BIN_EXE_torus-life"));
        command.current_dir(&folder).args([
            "run",
            if self.is_argument { &self.text } else { &self.file },
            "--engine",
            engine,
            "-o",
            "result.rle",
            "--json",
        ]);
        // Mesa would take longer to optimise a kernel than to run it on so few cells.
        let output = command.args(&self.args).env("GALLIVM_PERF", "nopt").output().unwrap();

        let expect = &self.expect;
        let said = String::from_utf8_lossy(&output.stderr);
        let context = format!("{}/{} on {engine}: {said}", self.area, self.name);
        assert_eq!(output.status.code(), Some(expect.exit), "{context}");
        let says = |words: &String| said.to_lowercase().contains(&words.to_lowercase());
        assert!(expect.says_one_of.is_empty() || expect.says_one_of.iter().any(says), "{context}");
        let result = folder.path().join("result.rle");
        assert_eq!(result.exists(), expect.exit == 0, "{context}");
        if expect.exit == 0 {
            let report: Value = serde_json::from_slice(&output.stdout).unwrap();
            assert_eq!(report["engine"], engine, "{context}");
            expect.report.iter().for_each(|(field, value)| assert_eq!(&report[field], value, "{context}"));
            let cells = fingerprint(Pattern::open(result).unwrap());
            let checks_cells = expect.fingerprint.is_some() || expect.report.contains_key("population");
            assert!(checks_cells || self.area == "dialects", "{context}");
            assert!(expect.fingerprint.as_ref().is_none_or(|expected| *expected == cells), "{context}");
        }
    }
}

fn fingerprint(pattern: Pattern) -> String {
    // With no grid, nothing can move a misplaced cell back.
    let builder = World::builder().pattern(pattern).topology(Topology::Unbounded);
    let world = builder.engine(EngineKind::Reference).build().unwrap();
    let live = world.bounding_box().unwrap().map(|area| world.read(area).unwrap());
    let mut cells: Vec<_> =
        live.iter().flat_map(|grid| grid.live_cells().map(|(x, y)| (x, y, grid.state(x, y)))).collect();
    cells.sort();
    let line = |(x, y, state)| if state == 1 { format!("{x} {y}\n") } else { format!("{x} {y} {state}\n") };
    let lines: String = cells.into_iter().map(line).collect();
    Sha256::digest(lines)[..8].iter().map(|byte| format!("{byte:02x}")).collect()
}

fn check(engine: &str, areas: &[&str]) {
    let cases = include_str!("cases.jsonl").lines().map(|line| serde_json::from_str::<Case>(line).unwrap());
    let suits = |case: &Case| engine != "hashlife" || case.hashlife || case.area == "unbounded";
    let checked = cases
        .filter(|case| areas.contains(&&*case.area) && suits(case))
        .map(|case| case.check(engine))
        .count();
    assert!(checked > 0);
}

const STEPPING: [&str; 10] =
    ["torus", "rules", "stable", "unbounded", "families", "grids", "states", "marks", "ranges", "tables"];

#[test]
fn files() {
    check("cpu", &["files", "imports", "dialects"]);
}

#[test]
fn reference() {
    check("reference", &STEPPING);
}

#[test]
fn cpu() {
    check("cpu", &STEPPING);
}

#[test]
fn gpu() {
    check("gpu", &STEPPING);
}

#[test]
fn hashlife() {
    check("hashlife", &STEPPING);
}
