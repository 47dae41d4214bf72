//! A file that only grows, and that a resumed run can cut back to where its checkpoint was made.

use super::checksum::{Mark, Summed};
use crate::error::{Error, Result};
use std::fs::{File, OpenOptions};
use std::io::{self, BufRead, BufReader, BufWriter, Read, Write};
use std::path::{Path, PathBuf};

pub(crate) struct Journal {
    writer: BufWriter<Summed<Box<dyn Write>>>,
    /// `None` for a pipe or a device, which cannot be synced or cut back.
    file: Option<File>,
    path: PathBuf,
}

impl Journal {
    /// Starts the file afresh, or with a `mark` checks it up to there and drops the rest.
    /// The path `-` is standard output.
    pub fn open(path: &Path, mark: Option<Mark>) -> Result<Self> {
        let (sink, file): (Box<dyn Write>, _) = if path == Path::new("-") {
            (Box::new(io::stdout()), None)
        } else {
            let file = open_at(path, mark.unwrap_or_default()).map_err(|error| error.at(path.display()))?;
            let handle = is_regular(&file).then(|| file.try_clone()).transpose().map_err(Error::writing)?;
            (Box::new(file), handle)
        };
        let writer = BufWriter::new(Summed::after(mark.unwrap_or_default(), sink));
        Ok(Self { writer, file, path: path.to_owned() })
    }

    pub fn append(&mut self, write: impl FnOnce(&mut dyn Write) -> io::Result<()>) -> Result<()> {
        write(&mut self.writer).map_err(|cause| Error::writing(cause).at(self.path.display()))
    }

    pub fn flush(&mut self) -> Result<()> {
        self.append(|writer| writer.flush())
    }

    /// Puts everything so far on the disk, since a checkpoint is about to say that it is there.
    pub fn mark(&mut self) -> Result<Mark> {
        self.flush()?;
        let synced = self.file.as_ref().map_or(Ok(()), File::sync_data);
        self.append(|_| synced)?;
        Ok(self.writer.get_ref().mark())
    }

    /// The mark after the first `lines` lines, if the file is one that can be cut back to it.
    pub fn mark_after(&mut self, lines: u64) -> Result<Option<Mark>> {
        self.mark()?;
        let scan = |_| {
            let mut kept = Summed::after(Mark::default(), io::sink());
            for line in BufReader::new(File::open(&self.path)?).split(b'\n').take(lines as usize) {
                kept.write_all(&line?)?;
                kept.write_all(b"\n")?;
            }
            Ok(kept.mark())
        };
        self.file
            .as_ref()
            .map(scan)
            .transpose()
            .map_err(|cause| Error::writing(cause).at(self.path.display()))
    }
}

fn open_at(path: &Path, mark: Mark) -> Result<File> {
    let fresh = mark == Mark::default();
    let file = OpenOptions::new().append(true).create(fresh).open(path);
    let file = file.map_err(|cause| match cause.kind() {
        io::ErrorKind::NotFound if !fresh => Error::input(
            "the run's output so far was in this file: put it back, or give the checkpoint as the pattern of a new run",
        ),
        _ => Error::input(format_args!("cannot open for writing: {cause}")),
    })?;
    if is_regular(&file) {
        let found = File::open(path).and_then(|file| Mark::of(file.take(mark.bytes)));
        if found.map_err(|cause| Error::input(format_args!("cannot read: {cause}")))? != mark {
            return Err(Error::input("the file does not start with what the run had written to it"));
        }
        // Not every system lets a file that is open for appending be cut.
        let cut = OpenOptions::new().write(true).open(path).and_then(|file| file.set_len(mark.bytes));
        cut.map_err(Error::writing)?;
    }
    Ok(file)
}

fn is_regular(file: &File) -> bool {
    file.metadata().is_ok_and(|metadata| metadata.is_file())
}
