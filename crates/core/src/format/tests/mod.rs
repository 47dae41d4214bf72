mod golly;
mod imports;
mod limits;
mod oracle;
mod properties;
mod reading;
mod states;
mod tables;
mod writing;

use super::*;
use crate::cells::grid::Grid;
use crate::cells::pattern::{Document, Notes};
use crate::testing::GLIDER;
use flate2::{Compression, read::GzEncoder};
use oracle::{FORMATS, cells_of, placed_cells};

#[track_caller]
fn parsed(bytes: impl AsRef<[u8]>) -> Pattern {
    let shown = || String::from_utf8_lossy(bytes.as_ref());
    read(bytes.as_ref(), "file").unwrap_or_else(|error| panic!("{error} in {:?}", shown()))
}

#[track_caller]
fn refusal(source: impl Read) -> String {
    let error = read(source, "file").expect_err("a refusal");
    assert_eq!(error.kind(), crate::ErrorKind::Input);
    error.to_string()
}

fn gzipped(source: impl Read) -> Vec<u8> {
    let mut packed = Vec::new();
    GzEncoder::new(source, Compression::default()).read_to_end(&mut packed).unwrap();
    packed
}

fn document(pattern: &Pattern) -> Document<'_> {
    let Pattern { cells, rule, generation, notes, .. } = pattern;
    Document { cells: &**cells, rule, generation: *generation, notes }
}

fn written(document: Document, format: Format) -> Vec<u8> {
    let mut file = Vec::new();
    write(document, format, &mut file).unwrap();
    file
}
