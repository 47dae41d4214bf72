//! Undoes gzip, UTF-16 and foreign line ends, so that readers see UTF-8 and `\n`.

use super::input::Input;
use super::{detect, pbm};
use crate::error::Result;
use encoding_rs_io::DecodeReaderBytesBuilder;
use flate2::read::MultiGzDecoder;
use std::io::{self, Read, Take};

pub(super) const GZIP: &[u8] = &[0x1f, 0x8b];

/// A compressed file may unpack to this much whatever its size.
const UNPACKED_ALLOWANCE: u64 = 256 << 20;
/// More for a PBM, since a large and nearly empty grid packs a thousandfold and is quick to read.
const UNPACKED_PBM_ALLOWANCE: u64 = 2 << 30;
/// It may unpack to this much more for each of its bytes.
const UNPACKED_RATIO: u64 = 100;

/// The content of a file. Text is UTF-8 unless a byte-order mark says otherwise, and a binary format is left as it is.
pub(super) fn open<'a>(source: impl Read + 'a) -> Result<Input<'a>> {
    let mut input = Input::new(source);
    if input.peek(2)?.starts_with(GZIP) {
        let decoder = MultiGzDecoder::new(input.take(u64::MAX));
        input = Input::new(Gunzip { decoder, start: Vec::new(), unpacked: 0 });
    }
    if detect::is_binary(input.peek(64)?) {
        return Ok(input);
    }
    let text =
        DecodeReaderBytesBuilder::new().encoding(Some(encoding_rs::UTF_8)).bom_override(true).build(input);
    Ok(Input::new(Rewritten::new(text, to_line_feeds())))
}

/// Whether a file of `packed` bytes is allowed to unpack to `unpacked`.
pub(super) fn within_gzip_limit(packed: u64, unpacked: u64, is_pbm: bool) -> bool {
    let allowance = if is_pbm { UNPACKED_PBM_ALLOWANCE } else { UNPACKED_ALLOWANCE };
    unpacked.saturating_sub(allowance) / UNPACKED_RATIO <= packed
}

struct Gunzip<'a> {
    decoder: MultiGzDecoder<Take<Input<'a>>>,
    /// The first few bytes unpacked.
    start: Vec<u8>,
    unpacked: u64,
}

impl Read for Gunzip<'_> {
    fn read(&mut self, target: &mut [u8]) -> io::Result<usize> {
        let damaged = |cause: io::Error| match cause.kind() {
            io::ErrorKind::UnexpectedEof => io::Error::other("the gzip data is cut short"),
            io::ErrorKind::InvalidInput => io::Error::other(format!("the gzip data is damaged: {cause}")),
            _ => cause,
        };
        let count = self.decoder.read(target).map_err(damaged)?;
        self.start.extend(target[..count].iter().take(64 - self.start.len()));
        self.unpacked += count as u64;
        let packed = u64::MAX - self.decoder.get_ref().limit();
        if !within_gzip_limit(packed, self.unpacked, pbm::starts_binary_image(&self.start)) {
            return Err(io::Error::other(format!(
                "its decompressed size is past the limit of {UNPACKED_RATIO} times its own; \
                 if that is as it should be, unpack it with gunzip first"
            )));
        }
        Ok(count)
    }
}

/// A stream passed through a function, a block at a time. The end is an empty block.
struct Rewritten<R, F> {
    source: R,
    rewrite: F,
    block: io::Cursor<Vec<u8>>,
    ended: bool,
}

impl<R, F> Rewritten<R, F> {
    fn new(source: R, rewrite: F) -> Self {
        Self { source, rewrite, block: io::Cursor::default(), ended: false }
    }
}

impl<R: Read, F: FnMut(&mut Vec<u8>)> Read for Rewritten<R, F> {
    fn read(&mut self, target: &mut [u8]) -> io::Result<usize> {
        while self.block.position() == self.block.get_ref().len() as u64 && !self.ended {
            self.block.set_position(0);
            let block = self.block.get_mut();
            block.clear();
            self.ended = self.source.by_ref().take(64 << 10).read_to_end(block)? == 0;
            (self.rewrite)(block);
        }
        self.block.read(target)
    }
}

/// CR, CR LF, and the CR CR LF of a file that was converted twice, each end one line.
fn to_line_feeds() -> impl FnMut(&mut Vec<u8>) {
    // The first CR of a run ends its line at once. The second waits to see whether LF follows.
    let mut returns = 0usize;
    move |block| {
        if returns == 0 && !block.contains(&b'\r') {
            return;
        }
        let mut text = Vec::with_capacity(block.len() + 1);
        for &byte in block.iter() {
            match (byte, returns) {
                (b'\n', 1..) | (b'\r', 1) => {}
                (b'\r', 2) => text.extend(b"\n\n"),
                (b'\r', _) => text.push(b'\n'),
                (_, 2) => text.extend([b'\n', byte]),
                _ => text.push(byte),
            }
            returns = if byte == b'\r' { returns.saturating_add(1) } else { 0 };
        }
        *block = text;
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn content(bytes: &[u8]) -> String {
        io::read_to_string(open(bytes).unwrap()).unwrap()
    }

    #[test]
    fn every_kind_of_line_end_becomes_one_line_feed() {
        assert_eq!(
            content(b"a\r\nb\r\r\nc\rd\r\re\r\r\rf\n\ng\r\n\r\nh"),
            "a\nb\nc\nd\n\ne\n\n\nf\n\ng\n\nh"
        );
    }

    #[test]
    fn line_ends_and_characters_may_straddle_blocks() {
        for padding in (32 << 10) - 4..32 << 10 {
            let text = "a".repeat(padding) + "𝄞\r\né";
            let bytes: Vec<u8> =
                format!("\u{feff}{text}").encode_utf16().flat_map(u16::to_be_bytes).collect();
            assert_eq!(content(&bytes), text.replace('\r', ""));
            let text = "aa".repeat(padding) + "a\r\n\r\nb";
            assert_eq!(content(text.as_bytes()), text.replace('\r', ""));
        }
    }
}
