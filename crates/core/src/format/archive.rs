//! A zip of a pattern and its rules, as Golly has them. It is read in memory, and its scripts are never looked at.

use super::decode;
use super::detect::has_header;
use crate::error::{Error, Result};
use crate::memory;
use crate::rule::file::{Definition, Nearby};
use std::io::{Cursor, Read};
use std::path::Path;
use zip::ZipArchive;

pub(super) const MAGIC: &[u8] = b"PK\x03\x04";

const MOST_BYTES: u64 = 256 << 20;
const MOST_ENTRIES: usize = 4096;
const MOST_RULE_BYTES: u64 = 64 << 20;
/// Of a file whose name says nothing, this much is unpacked to see what it is.
const GLANCE: u64 = 16 << 10;

const PATTERN_ENDINGS: [&str; 9] = ["rle", "mc", "mcl", "l", "lif", "life", "cells", "pbm", "npy"];

pub(super) struct Archive {
    zip: ZipArchive<Cursor<Vec<u8>>>,
    entries: Vec<Entry>,
}

#[derive(Clone)]
pub(super) struct Entry {
    index: usize,
    pub name: String,
    packed: u64,
    unpacked: u64,
}

fn damaged(cause: impl std::error::Error + Send + Sync + 'static) -> Error {
    Error::input("the zip cannot be read").because(cause)
}

impl Archive {
    pub fn read(source: impl Read) -> Result<Self> {
        let mut bytes = Vec::new();
        source.take(MOST_BYTES + 1).read_to_end(&mut bytes).map_err(Error::reading)?;
        if bytes.len() as u64 > MOST_BYTES {
            return Err(Error::input("the zip is past the limit of 256 MiB: unpack it first"));
        }
        let mut zip = ZipArchive::new(Cursor::new(bytes)).map_err(damaged)?;
        if zip.len() > MOST_ENTRIES {
            return Err(Error::input("the zip is past the limit of 4,096 files: unpack it first"));
        }
        let mut entries = Vec::new();
        for index in 0..zip.len() {
            let file = zip.by_index_raw(index).map_err(damaged)?;
            let name = String::from_utf8_lossy(file.name_raw()).replace('\\', "/");
            if name == "[Content_Types].xml" || name == "mimetype" {
                return Err(Error::input("the file is a spreadsheet or a document: save the sheet as CSV"));
            }
            if !file.is_dir() && !name.split('/').any(|part| part == "__MACOSX" || part.starts_with("._")) {
                entries.push(Entry { index, name, packed: file.compressed_size(), unpacked: file.size() });
            }
        }
        Ok(Self { zip, entries })
    }

    /// Messages call the zip `origin`.
    pub fn definitions(&mut self, origin: &str) -> Result<Vec<Definition>> {
        let mut entries = self.entries.clone();
        entries.retain(|entry| Nearby::is_a_definition(&entry.name));
        if entries.iter().fold(0u64, |sum, entry| sum.saturating_add(entry.unpacked)) > MOST_RULE_BYTES {
            return Err(Error::input("the rules in the zip are past the limit of 64 MiB"));
        }
        // A `.rule` counts before the older files of the same name.
        entries.sort_by_key(|entry| ending(&entry.name) != "rule");
        let read =
            |entry: &Entry| Ok(Definition::of_file(&self.bytes(entry)?, &format!("{origin}/{}", entry.name)));
        entries.iter().map(read).collect()
    }

    /// The one that is `wanted`, or the only one, or the one that has the name of the zip itself. With it comes the
    /// number of patterns that were passed over unasked.
    pub fn pattern(&mut self, origin: &str, wanted: Option<&str>) -> Result<Option<(Entry, usize)>> {
        if let Some(wanted) = wanted {
            let found = self.entries.iter().find(|entry| entry.name == wanted).cloned();
            return found
                .map(|entry| Some((entry, 0)))
                .ok_or_else(|| Error::input(format_args!("it has no {wanted}")));
        }
        let mut patterns = self.entries.clone();
        patterns.retain(|entry| self.is_a_pattern(entry));
        let stem = |path: &str| Path::new(path).file_stem().map(std::ffi::OsStr::to_ascii_lowercase);
        match (&patterns[..], patterns.iter().find(|entry| stem(&entry.name) == stem(origin))) {
            ([], _) if self.entries.iter().any(|entry| ending(&entry.name) == "zip") => {
                Err(Error::input("a zip inside a zip is past the limit of one level: unpack the outer one"))
            }
            ([], _) => Ok(None),
            ([chosen], _) | (_, Some(chosen)) => Ok(Some((chosen.clone(), patterns.len() - 1))),
            ([first, ..], None) => {
                let names: Vec<_> =
                    patterns.iter().take(20).map(|entry| format!("{:.100}", entry.name)).collect();
                Err(Error::input(format_args!(
                    "the zip has {} patterns, so name one, as in {origin}/{:.100}: {}{}",
                    patterns.len(),
                    first.name,
                    names.join(", "),
                    if patterns.len() > names.len() { ", ..." } else { "" }
                )))
            }
        }
    }

    fn is_a_pattern(&mut self, entry: &Entry) -> bool {
        let ending = ending(entry.name.strip_suffix(".gz").unwrap_or(&entry.name));
        if !matches!(&*ending, "" | "txt") {
            return PATTERN_ENDINGS.contains(&&*ending);
        }
        let mut start = Vec::new();
        let is_read =
            self.zip.by_index(entry.index).is_ok_and(|it| it.take(GLANCE).read_to_end(&mut start).is_ok());
        is_read && has_header(&String::from_utf8_lossy(&start))
    }

    /// No more than the zip says there is.
    pub fn bytes(&mut self, entry: &Entry) -> Result<Vec<u8>> {
        let too_large = |limit| Error::input(format_args!("{:.100} unpacks past {limit}", entry.name));
        if !decode::within_gzip_limit(entry.packed.min(MOST_BYTES), entry.unpacked, false) {
            return Err(too_large("the limit of 256 MiB and 100 times its own size"));
        }
        let mut file = self.zip.by_index(entry.index).map_err(damaged)?;
        let mut bytes = memory::zeroed(entry.unpacked.into())?;
        file.read_exact(&mut bytes).map_err(damaged)?;
        // The checksum is compared only at the end.
        if file.read(&mut [0]).map_err(damaged)? > 0 {
            return Err(too_large("the size that the zip gives for it"));
        }
        // What gzip has packed cannot be packed again, unless the two limits are meant to multiply.
        if bytes.starts_with(MAGIC)
            || bytes.starts_with(decode::GZIP) && entry.unpacked / 2 > entry.packed + 4096
        {
            return Err(Error::input(format_args!(
                "{:.100} is packed twice, which is past the limit",
                entry.name
            )));
        }
        Ok(bytes)
    }
}

/// In small letters, and empty if there is none.
fn ending(name: &str) -> String {
    Path::new(name).extension().unwrap_or_default().to_string_lossy().to_ascii_lowercase()
}
