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
        "mcell" => b"#MCell 4.20\n",
        "table" => b"0",
        "list" => b"[",
        "npy" => b"\x93NUMPY",
        "png" => return checks::file(&with_checksums(data)),
        "rule-file" => b"@RULE ",
        "zip" => b"PK\x03\x04",
        "apgcode" => b"x",
        "rule" => return checks::rule_and_grid(&String::from_utf8_lossy(data)),
        // Detection, gzip and encodings.
        "any" => b"",
        other => panic!("there is no parser called {other}"),
    };
    let data = data.strip_prefix(signature).unwrap_or(data);
    checks::file(&[signature, data].concat());
});

/// A PNG with the right CRC on each chunk, without which no mutation would get past the decoder.
fn with_checksums(data: &[u8]) -> Vec<u8> {
    let mut file = b"\x89PNG\r\n\x1a\n".to_vec();
    let mut rest = data.get(file.len()..).unwrap_or_default();
    while let Some((length, chunk)) = rest.split_first_chunk()
        && let Some(checked) = chunk.get(..4 + u32::from_be_bytes(*length) as usize)
    {
        file.extend([length, checked, &crc32fast::hash(checked).to_be_bytes()].concat());
        rest = chunk.get(checked.len() + 4..).unwrap_or_default();
    }
    file
}
