//! Coverage-guided fuzzing of the parsers. `fuzz/run` builds and starts it.
#![no_main]
#![allow(
    dead_code,
    unused_imports,
    reason = "the modules are the library's, and only their parsers are used"
)]

#[path = "../../src/cells/mod.rs"]
mod cells;
#[path = "../../src/error.rs"]
mod error;
#[path = "../../src/format/mod.rs"]
mod format;
#[path = "../../src/memory.rs"]
mod memory;
#[path = "../../src/format/tests/oracle.rs"]
mod oracle;
#[path = "../../src/rule/mod.rs"]
mod rule;
#[path = "../../src/space/mod.rs"]
mod space;
#[path = "../../src/units.rs"]
mod units;

use std::sync::LazyLock;

static PARSER: LazyLock<String> = LazyLock::new(|| std::env::var("PARSER").expect("PARSER names a parser"));

libfuzzer_sys::fuzz_target!(|data: &[u8]| {
    // Starting with a format's signature keeps the effort on that format.
    let signature = match PARSER.as_str() {
        "rle" if data.starts_with(b"#") => "",
        "rle" => "x",
        "plaintext" => "!",
        "life105" => "#Life 1.05",
        "life106" => "#Life 1.06",
        "macrocell" => "[M2]",
        "pbm" => "P",
        "names" if data.starts_with(b"x") => "",
        "names" => return oracle::check_rule(&String::from_utf8_lossy(data)),
        "any" => "",
        other => panic!("there is no parser called {other}"),
    };
    let data = data.strip_prefix(signature.as_bytes()).unwrap_or(data);
    oracle::check_file(&[signature.as_bytes(), data].concat());
});
