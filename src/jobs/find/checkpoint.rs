//! The checkpoint of a search for rules or collisions, which is lines of JSON: a header, the query with its frontier,
//! and then each result so far.

use super::frontier::Frontier;
use crate::analysis::find::Search;
use crate::error::{Error, Result};
use crate::format::atomic;
use serde::{Deserialize, Serialize};
use std::fs::File;
use std::io::{self, BufRead, BufReader, BufWriter, Read, Seek, Write};
use std::path::Path;

const VERSION: u32 = 1;
/// No header is longer.
const LONGEST_HEADER: u64 = 1024;

#[derive(Deserialize, Serialize)]
struct Header {
    format: String,
    version: u32,
    finished: bool,
    /// How many results there have been, and how many of the last of them follow.
    found: u64,
    stored: u64,
    /// Of the second line, and of the results.
    checksums: [u32; 2],
}

/// The results of a search that has a checkpoint, which wait on the disk for the next one.
pub(super) struct Spool {
    file: BufWriter<File>,
    count: u64,
    checksum: crc32fast::Hasher,
}

impl Spool {
    pub fn beside(checkpoint: &Path) -> Result<Self> {
        let file = tempfile::tempfile_in(atomic::folder_of(checkpoint));
        let file = file.map_err(|cause| Error::writing(cause).at(checkpoint.display()))?;
        Ok(Self { file: BufWriter::new(file), count: 0, checksum: crc32fast::Hasher::new() })
    }

    pub fn add(&mut self, find: &impl Serialize) -> Result<()> {
        self.add_line(&line_of(find)?)
    }

    fn add_line(&mut self, line: &[u8]) -> Result<()> {
        self.file.write_all(line).map_err(Error::writing)?;
        self.checksum.update(line);
        self.count += 1;
        Ok(())
    }

    /// It must be read to its end before anything more is added.
    fn reader(&mut self) -> io::Result<impl BufRead> {
        self.file.rewind()?;
        Ok(BufReader::new(self.file.get_ref()))
    }

    pub fn for_each<T: serde::de::DeserializeOwned>(
        &mut self,
        mut visit: impl FnMut(T) -> Result<()>,
    ) -> Result<()> {
        let finds = serde_json::Deserializer::from_reader(self.reader().map_err(Error::reading)?);
        finds.into_iter().try_for_each(|find| visit(find.map_err(Error::foreign)?))
    }
}

/// All that a search has to keep.
pub(super) struct State<S: Search> {
    pub query: S::Query,
    pub frontier: Frontier<S>,
    pub found: u64,
    /// Only a search that was given a checkpoint keeps its results.
    pub spool: Option<Spool>,
}

impl<S: Search> State<S> {
    /// `next_checkpoint` is where it will be saved from now on.
    pub fn open(path: &Path, format: &str, next_checkpoint: &Path) -> Result<Self> {
        let mut file = BufReader::new(File::open(path).map_err(Error::reading)?);
        let mut line = Vec::new();
        (&mut file).take(LONGEST_HEADER).read_until(b'\n', &mut line).map_err(Error::reading)?;
        let header: serde_json::Value = serde_json::from_slice(&line).unwrap_or_default();
        if header["format"] != format {
            return Err(Error::input("this is not the checkpoint of such a search"));
        }
        if let Some(version) = header["version"].as_u64().filter(|&version| version > VERSION.into()) {
            return Err(Error::input(format_args!(
                "this checkpoint has version {version}, and needs a later torus-life"
            )));
        }
        let damaged = || Error::input("the checkpoint is damaged");
        let header: Header = serde_json::from_value(header).map_err(|cause| damaged().because(cause))?;
        let mut body = Vec::new();
        file.read_until(b'\n', &mut body).map_err(Error::reading)?;
        let mut spool = Spool::beside(next_checkpoint)?;
        for line in file.split(b'\n') {
            spool.add_line(&[&line.map_err(Error::reading)?[..], b"\n"].concat())?;
        }
        let checksums = [crc32fast::hash(&body), spool.checksum.clone().finalize()];
        if checksums != header.checksums || spool.count != header.stored || header.stored > header.found {
            return Err(damaged());
        }
        let (query, frontier) = serde_json::from_slice(&body).map_err(|cause| damaged().because(cause))?;
        Ok(Self { query, frontier, found: header.found, spool: Some(spool) })
    }

    /// How many of the first results are not kept.
    pub fn omitted(&self) -> u64 {
        self.found - self.spool.as_ref().map_or(0, |spool| spool.count)
    }

    pub fn save(&mut self, path: &Path, format: &str, finished: bool) -> Result<()> {
        let body = line_of(&(&self.query, &self.frontier))?;
        let of_results = self.spool.as_ref().map_or(0, |spool| spool.checksum.clone().finalize());
        let header = line_of(&Header {
            format: format.to_owned(),
            version: VERSION,
            finished,
            found: self.found,
            stored: self.found - self.omitted(),
            checksums: [crc32fast::hash(&body), of_results],
        })?;
        atomic::replace(path, |output| {
            output.write_all(&[header, body].concat()).map_err(Error::writing)?;
            let copy = |spool: &mut Spool| io::copy(&mut spool.reader()?, output);
            self.spool.as_mut().map(copy).transpose().map(drop).map_err(Error::writing)
        })
    }
}

fn line_of(value: &impl Serialize) -> Result<Vec<u8>> {
    let mut line = serde_json::to_vec(value).map_err(Error::foreign)?;
    line.push(b'\n');
    Ok(line)
}
