//! An animated GIF, which may end up as a video. It grows beside its target, a frame at a time, so that a resumed
//! run can carry on.

use super::checkpoint::Journal;
use super::interrupt::Interruptible;
use super::picture::{PictureRenderer, Pixels};
use super::video::Video;
use crate::error::{Error, Result};
use crate::format::atomic;
use crate::render::quantise;
use std::io::Write;
use std::path::{Path, PathBuf};

pub(super) const TRAILER: [u8; 1] = [0x3b];
/// The fewest bits a pixel that a GIF may have.
const MIN_CODE_SIZE: u32 = 2;

/// Encodes frames into memory, from where each moves on to the unfinished file.
pub(super) struct Animation {
    encoder: gif::Encoder<Vec<u8>>,
    size: [u16; 2],
    fps: u128,
}

/// Where the frames wait until the last one is drawn.
pub(super) fn unfinished(target: &Path) -> PathBuf {
    target.with_added_extension("partial")
}

impl Animation {
    /// Ready for frame `index`.
    pub fn new(renderer: &PictureRenderer, fps: u8, index: u64) -> Result<Self> {
        let size = renderer.size().map(|side| side as u16);
        let encoder = gif::Encoder::new(Vec::new(), size[0], size[1], &renderer.palette());
        let mut encoder = encoder.map_err(Error::foreign)?;
        encoder.set_repeat(gif::Repeat::Infinite).map_err(Error::foreign)?;
        if index > 0 {
            // The header went into the file with the first frame.
            encoder.get_mut().clear();
        }
        Ok(Self { encoder, size, fps: fps.into() })
    }

    /// The bytes of a frame, with the header before the first.
    pub fn encode(&mut self, index: u64, pixels: &Pixels, interrupt: &Interruptible) -> Result<Vec<u8>> {
        // Delays are whole hundredths of a second, so they vary to keep the average right.
        let starts_at = |index: u128| index * 100 / self.fps;
        let delay = (starts_at(u128::from(index) + 1) - starts_at(index.into())) as u16;
        let [width, height] = self.size;
        let (palette, buffer) = match pixels {
            Pixels::Indices(indices) => (None, compressed(indices, interrupt)?.into()),
            Pixels::Colours(colours) => {
                let (palette, indices) = quantise::indexed(colours)?;
                (Some(palette.concat()), compressed(&indices, interrupt)?.into())
            }
        };
        let frame = gif::Frame { width, height, delay, palette, buffer, ..gif::Frame::default() };
        self.encoder.write_lzw_pre_encoded_frame(&frame).map_err(Error::foreign)?;
        Ok(std::mem::take(self.encoder.get_mut()))
    }
}

/// The code size, and then the pixels in LZW. The `gif` crate does this in one call, which for a large frame
/// takes seconds and cannot be cancelled.
fn compressed(mut pixels: &[u8], interrupt: &Interruptible) -> Result<Vec<u8>> {
    let highest = pixels.iter().copied().max().unwrap_or(0);
    let code_size = (u8::BITS - highest.leading_zeros()).max(MIN_CODE_SIZE) as u8;
    let mut encoder = weezl::encode::Encoder::new(weezl::BitOrder::Lsb, code_size);
    // This says only that no pixels will follow these.
    encoder.finish();
    let mut compressed = vec![code_size];
    let mut block = [0; 4096];
    loop {
        interrupt.check()?;
        let step = encoder.encode_bytes(pixels, &mut block);
        pixels = &pixels[step.consumed_in..];
        compressed.extend_from_slice(&block[..step.consumed_out]);
        if let weezl::LzwStatus::Done = step.status.map_err(Error::foreign)? {
            return Ok(compressed);
        }
    }
}

/// Replaces the target. The unfinished file stays, since the last checkpoint may still need it.
pub(super) fn publish(
    unfinished: &mut Journal,
    target: &Path,
    fps: u8,
    interrupt: &Interruptible,
) -> Result<()> {
    unfinished.flush()?;
    let frames = |file: &mut dyn Write| {
        unfinished.for_each_block(|block| {
            interrupt.check()?;
            file.write_all(block).map_err(Error::writing)
        })?;
        file.write_all(&TRAILER).map_err(Error::writing)
    };
    match Video::at(target) {
        Some(video) => video.save(target, fps, frames, &|| interrupt.check()),
        None => atomic::replace(target, frames),
    }
}
