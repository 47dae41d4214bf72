//! An animated GIF. It grows beside its target, a frame at a time, so that a resumed run can carry on.

use super::picture::Painter;
use crate::checkpoint::{Journal, Mark};
use crate::error::{Error, Result};
use crate::format::atomic;
use std::fs::File;
use std::io::{self, Write};
use std::path::{Path, PathBuf};

const TRAILER: [u8; 1] = [0x3b];

pub(super) struct Animation {
    /// Encodes into memory, from where each frame moves on to `journal`.
    encoder: gif::Encoder<Vec<u8>>,
    journal: Journal,
    target: PathBuf,
    size: [u16; 2],
    fps: u128,
}

/// Where the frames wait until the last one is drawn.
pub(super) fn unfinished(target: &Path) -> PathBuf {
    target.with_added_extension("partial")
}

impl Animation {
    pub fn open(target: &Path, mark: Option<Mark>, painter: &Painter, fps: u8) -> Result<Self> {
        let size = painter.size().map(|side| side as u16);
        let encoder = gif::Encoder::new(Vec::new(), size[0], size[1], &painter.palette());
        let mut encoder = encoder.map_err(Error::machine)?;
        encoder.set_repeat(gif::Repeat::Infinite).map_err(Error::machine)?;
        if mark.is_some() {
            // The file has its header already.
            encoder.get_mut().clear();
        }
        let journal = Journal::open(&unfinished(target), mark)?;
        Ok(Self { encoder, journal, target: target.to_owned(), size, fps: fps.into() })
    }

    pub fn add(&mut self, index: u64, pixels: &[u8]) -> Result<()> {
        // Delays are whole hundredths of a second, so they vary to keep the average right.
        let starts_at = |index: u128| index * 100 / self.fps;
        let delay = (starts_at(u128::from(index) + 1) - starts_at(index.into())) as u16;
        let [width, height] = self.size;
        let frame = gif::Frame { width, height, delay, buffer: pixels.into(), ..gif::Frame::default() };
        self.encoder.write_frame(&frame).map_err(Error::machine)?;
        let encoded = std::mem::take(self.encoder.get_mut());
        self.journal.append(|file| file.write_all(&encoded))
    }

    pub fn mark(&mut self) -> Result<Mark> {
        self.journal.mark()
    }

    /// Replaces the target. The unfinished file stays, since the last checkpoint may still need it.
    pub fn publish(&mut self) -> Result<()> {
        self.journal.flush()?;
        let copy = |target: &mut dyn Write| {
            io::copy(&mut File::open(unfinished(&self.target))?, target)?;
            target.write_all(&TRAILER)
        };
        atomic::replace(&self.target, |target| copy(target).map_err(Error::writing))
    }
}
