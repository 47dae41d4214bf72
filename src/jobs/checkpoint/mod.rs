//! A run saved so that it can be finished later.
//!
//! ```text
//! the cells, as a PBM or macrocell file
//! while a cycle is being looked for, the cells that the run began with; or those where trails begin
//! #C {the state of the run, as JSON}
//! #C torus-life checkpoint VERSION END END CRC
//! ```
//!
//! The last line gives where each set of cells ends, and the CRC-32 of all that precedes the CRC.
//! Version 1 is for two states. Version 3 is for more, and its bitmap has a row for each digit of a state. Version 2
//! is the same, but never has a macrocell.

mod checksum;
mod journal;
mod ownership;

pub(crate) use checksum::Mark;
pub(crate) use journal::Journal;
pub(crate) use ownership::{in_use, is_named};

use crate::cells::pattern::Pattern;
use crate::engine::EngineKind;
use crate::error::{Error, Result};
use crate::format::{self, Format, atomic};
use crate::world::World;
use checksum::Summed;
use serde::{Serialize, de::DeserializeOwned};
use std::fs::File;
use std::io::{self, BufReader, Read, Seek, SeekFrom, Write};
use std::path::{Path, PathBuf};

const SIGNATURE: &str = "\n#C torus-life checkpoint ";
const COMMENT: &str = "\n#C ";
/// The last line of any version fits in this many bytes.
const TAIL: u64 = 256;
/// Eight hexadecimal digits and a line end.
const CRC_FIELD: u64 = 9;

/// How the cells are held.
#[derive(Clone, Copy)]
enum Version {
    TwoStates = 1,
    Digits = 3,
}

/// Replaces the file atomically, so a failure leaves the last checkpoint as it was.
pub(crate) fn save(path: &Path, world: &World, start: Option<&World>, state: &impl Serialize) -> Result<()> {
    let version = if world.rule().states() == 2 { Version::TwoStates } else { Version::Digits };
    atomic::replace(path, |file| {
        let mut file = Summed::after(Mark::default(), file);
        let mut ends = [0; 2];
        for (world, end) in [Some(world), start].into_iter().zip(&mut ends) {
            if let Some(world) = world {
                match (format_for(world)?, version) {
                    (Format::Pbm, Version::Digits) => format::write_digits(world.document(), &mut file)?,
                    (format, _) => drop(format::write(world.document(), format, &mut file)?),
                }
            }
            *end = file.mark().bytes;
        }
        let mut finish = || {
            file.write_all(COMMENT.as_bytes())?;
            serde_json::to_writer(&mut file, state)?;
            write!(file, "{SIGNATURE}{} {} {} ", version as u8, ends[0], ends[1])?;
            let crc = file.mark().crc;
            writeln!(file, "{crc:08x}")
        };
        finish().map_err(Error::writing)
    })
}

/// A bitmap streams with no memory to spare, whereas writing a tree takes several times what HashLife
/// needs to hold it. So the tree is used only where it is far smaller.
fn format_for(world: &World) -> Result<Format> {
    if world.size().is_some() {
        return Ok(Format::Pbm);
    }
    // A fork of HashLife is free, and counts only the cells and not what is remembered about them.
    let room = if world.engine() == EngineKind::HashLife {
        8 * world.fork()?.memory().held
    } else {
        world.memory().held
    };
    let digits = world.rule().kind_of_states().digits() as u128;
    let dense = world.bounding_box()?.is_some_and(|live| live.cells() / 8 * digits <= room.into());
    Ok(if dense { Format::Pbm } else { Format::Macrocell })
}

/// A checkpoint whose checksum is right. Its parts are read only when asked for.
pub(crate) struct Checkpoint {
    file: File,
    path: PathBuf,
    version: Version,
    /// Where the cells, the first cells and the state end.
    ends: [u64; 3],
}

impl Checkpoint {
    pub fn open(path: &Path) -> Result<Self> {
        let file = File::open(path).map_err(|cause| Error::reading(cause).at(path.display()))?;
        let (version, ends) = verify(&file).map_err(|error| error.at(path.display()))?;
        Ok(Self { file, path: path.to_owned(), version, ends })
    }

    /// Whether the file claims to be a checkpoint. A pipe is not read, as that would use it up.
    pub fn is_at(path: &Path) -> bool {
        path.is_file() && File::open(path).and_then(|file| last_line(&file)).is_ok_and(|line| line.is_some())
    }

    /// The state of the run at `path`, if one is there. The cells are neither read nor checked.
    pub fn glance<T: DeserializeOwned>(path: &Path) -> Option<T> {
        let file = path.is_file().then(|| File::open(path))?.ok()?;
        let (version, ends, _) = layout(&file).ok()?;
        Self { file, path: path.to_owned(), version, ends }.state().ok()
    }

    /// Fails if the file has been replaced since it was opened.
    pub fn check_current(&self) -> Result<()> {
        if is_named(&self.file, &self.path) {
            return Ok(());
        }
        Err(Error::input("another run saved this checkpoint just now: try again").at(self.path.display()))
    }

    pub fn cells(&self) -> Result<Pattern> {
        self.pattern(0, self.ends[0])
    }

    /// The cells that the run began with, if they were kept.
    pub fn start(&self) -> Result<Option<Pattern>> {
        let [from, to, _] = self.ends;
        (from < to).then(|| self.pattern(from, to)).transpose()
    }

    fn pattern(&self, from: u64, to: u64) -> Result<Pattern> {
        let name = self.path.display().to_string();
        match self.version {
            Version::TwoStates => format::read(self.part(from, to)?, &name),
            Version::Digits => format::read_digits(self.part(from, to)?, &name),
        }
    }

    pub fn state<T: DeserializeOwned>(&self) -> Result<T> {
        let json = BufReader::new(self.part(self.ends[1] + COMMENT.len() as u64, self.ends[2])?);
        serde_json::from_reader(json)
            .map_err(|cause| damaged(&cause).with_source(cause).at(self.path.display()))
    }

    fn part(&self, from: u64, to: u64) -> Result<impl Read> {
        (&self.file)
            .seek(SeekFrom::Start(from))
            .map_err(|cause| Error::reading(cause).at(self.path.display()))?;
        Ok((&self.file).take(to.saturating_sub(from)))
    }
}

/// Where the signature starts, and what follows it.
fn last_line(mut file: &File) -> io::Result<Option<(u64, String)>> {
    let from = file.seek(SeekFrom::Start(file.metadata()?.len().saturating_sub(TAIL)))?;
    let mut tail = Vec::new();
    file.take(TAIL).read_to_end(&mut tail)?;
    let found = tail.windows(SIGNATURE.len()).rposition(|window| window == SIGNATURE.as_bytes());
    Ok(found
        .map(|at| (from + at as u64, String::from_utf8_lossy(&tail[at + SIGNATURE.len()..]).into_owned())))
}

/// The version, where the parts end, and the checksum's field, as the last line gives them.
fn layout(file: &File) -> Result<(Version, [u64; 3], String)> {
    let (state_end, line) = last_line(file).map_err(Error::reading)?.ok_or_else(|| {
        Error::input("this is not a checkpoint of `run`, or it has been cut short: its last line is missing")
    })?;
    let fields: Vec<_> = line.split(' ').collect();
    let version = match fields[0].parse::<u32>() {
        Ok(1) => Version::TwoStates,
        Ok(2 | 3) => Version::Digits,
        Ok(other) => {
            return Err(Error::input(format_args!(
                "the checkpoint is of version {other}, and this release reads only versions 1 to 3"
            )));
        }
        Err(_) => return Err(damaged("its last line is malformed")),
    };
    let [_, cells_end, start_end, crc] = fields[..] else {
        return Err(damaged("its last line is malformed"));
    };
    let end = |field: &str| {
        field.parse().ok().filter(|&end| end <= state_end).ok_or_else(|| damaged("its parts lie outside it"))
    };
    Ok((version, [end(cells_end)?, end(start_end)?, state_end], crc.to_owned()))
}

/// The version and where the parts end, if the checksum is right.
fn verify(mut file: &File) -> Result<(Version, [u64; 3])> {
    let (version, ends, crc) = layout(file)?;
    let length = file.metadata().map_err(Error::reading)?.len();
    let found =
        file.rewind().and_then(|()| Mark::of(file.take(length - CRC_FIELD))).map_err(Error::reading)?;
    if crc != format!("{:08x}\n", found.crc) {
        return Err(damaged("its checksum does not match"));
    }
    Ok((version, ends))
}

pub(crate) fn damaged(cause: impl std::fmt::Display) -> Error {
    Error::input(format_args!("the checkpoint is damaged: {cause}"))
}
