//! Coverage-guided fuzzing of the parsers, through the library's public API. `crates/fuzz/run` starts it.
#![no_main]

mod checks;

use std::sync::LazyLock;

static PARSER: LazyLock<String> = LazyLock::new(|| std::env::var("PARSER").expect("PARSER names a parser"));

libfuzzer_sys::fuzz_target!(|data: &[u8]| {
    // Starting with a format's signature keeps the effort on that format.
    let signature: &[u8] = match PARSER.as_str() {
        "rle" if data.starts_with(b"#") => b"",
        "rle" => b"x",
        "plaintext" => b"!",
        "life105" => b"#Life 1.05",
        "life106" => b"#Life 1.06",
        "macrocell" => b"[M2]",
        "pbm" => b"P",
        "apgcode" => b"x",
        "rule" => return checks::rule_and_grid(&String::from_utf8_lossy(data)),
        // Detection, gzip and encodings.
        "any" => b"",
        other => panic!("there is no parser called {other}"),
    };
    let data = data.strip_prefix(signature).unwrap_or(data);
    checks::file(&[signature, data].concat());
});
