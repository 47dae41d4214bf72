//! A buffered stream that can look ahead, and that knows which line it is on.

use crate::error::{Error, Result};
use crate::memory;
use std::borrow::Cow;
use std::io::{self, Read};

/// The longest line that is read whole. Rows of RLE, plaintext and PBM are not, and have no limit.
const MAX_LINE: usize = 1 << 20;

/// The bytes that `peek_line_start` shows.
pub(super) const LINE_START: usize = 32;

pub(super) const DOUBTFUL_SPACES: &str =
    "the spaces in these rows may or may not be dead cells: remove them, and write dead cells as '.'";

const READ_SIZE: usize = 64 << 10;

pub(super) struct Input<'a> {
    source: Box<dyn Read + 'a>,
    buffer: Vec<u8>,
    /// How much of the buffer has been consumed.
    start: usize,
    ended: bool,
    /// `None` once reading has failed, which is no fault of the line that had been reached.
    line: Option<u64>,
}

impl<'a> Input<'a> {
    pub fn new(source: impl Read + 'a) -> Self {
        Self { source: Box::new(source), buffer: Vec::new(), start: 0, ended: false, line: Some(1) }
    }

    /// The line that the next byte is on.
    pub fn line_number(&self) -> Option<u64> {
        self.line
    }

    /// For a binary format or a fault of the whole file, where a message has no line to name.
    pub fn forget_lines(&mut self) {
        self.line = None;
    }

    /// What comes next: `count` bytes or more, unless the input ends first.
    #[inline]
    pub fn peek(&mut self, count: usize) -> Result<&[u8]> {
        if self.buffer.len() - self.start < count && !self.ended {
            self.refill(count.max(READ_SIZE))?;
        }
        Ok(&self.buffer[self.start..])
    }

    /// All that is left, to look at or to change.
    pub fn peek_all(&mut self) -> Result<&mut [u8]> {
        while !self.ended {
            let more = self.buffer.len().max(READ_SIZE);
            memory::reserve(&mut self.buffer, more)?;
            self.refill(more)?;
        }
        Ok(&mut self.buffer[self.start..])
    }

    fn refill(&mut self, count: usize) -> Result<()> {
        self.buffer.drain(..self.start);
        self.start = 0;
        let read =
            self.source.by_ref().take(count as u64).read_to_end(&mut self.buffer).map_err(|cause| {
                self.line = None;
                Error::reading(cause)
            })?;
        self.ended = read < count;
        Ok(())
    }

    /// Moves past bytes that have been peeked at. Line ends among them are not counted.
    #[inline]
    pub fn consume(&mut self, count: usize) {
        self.start += count;
    }

    /// The next character and its length in bytes.
    #[inline]
    fn decode_char(&mut self) -> Result<Option<(char, usize)>> {
        let bytes = self.peek(4)?;
        let Some(&first) = bytes.first() else { return Ok(None) };
        if first.is_ascii() {
            return Ok(Some((first.into(), 1)));
        }
        // Only the header of a binary format can fail to be UTF-8.
        let character =
            bytes[..bytes.len().min(4)].utf8_chunks().next().and_then(|it| it.valid().chars().next());
        Ok(Some(character.map_or((char::REPLACEMENT_CHARACTER, 1), |it| (it, it.len_utf8()))))
    }

    pub fn peek_char(&mut self) -> Result<Option<char>> {
        Ok(self.decode_char()?.map(|(character, _)| character))
    }

    #[inline]
    pub fn next_char(&mut self) -> Result<Option<char>> {
        let Some((character, length)) = self.decode_char()? else { return Ok(None) };
        self.start += length;
        if character == '\n' {
            self.line = self.line.map(|line| line + 1);
        }
        Ok(Some(character))
    }

    /// Moves past blanks and blank lines, and returns the character after them without taking it.
    pub fn skip_blanks(&mut self) -> Result<Option<char>> {
        loop {
            match self.decode_char()? {
                Some((character, _)) if is_blank(character) => self.next_char()?,
                next => return Ok(next.map(|(character, _)| character)),
            };
        }
    }

    /// The start of what is left of this line, however long that is.
    pub fn peek_line_start(&mut self) -> Result<Cow<'_, str>> {
        let bytes = self.peek(LINE_START)?;
        let length = bytes.iter().take(LINE_START).take_while(|&&byte| byte != b'\n').count();
        Ok(String::from_utf8_lossy(&bytes[..length]))
    }

    /// The rest of this line, which stays unconsumed so that an error in it gets the right number.
    pub fn peek_line(&mut self) -> Result<Option<&[u8]>> {
        let mut searched = 0;
        let length = loop {
            let bytes = self.peek(searched + 1)?;
            match bytes[searched..].iter().position(|&byte| byte == b'\n') {
                Some(end) => break searched + end,
                None if bytes.is_empty() => return Ok(None),
                None if bytes.len() == searched || bytes.len() > MAX_LINE => break bytes.len(),
                None => searched = bytes.len(),
            }
        };
        if length > MAX_LINE {
            return Err(Error::input("the line is past the limit of 1 MiB"));
        }
        Ok(Some(&self.buffer[self.start..][..length]))
    }

    /// Moves to the start of the next line. Says whether there was anything to move past.
    pub fn skip_line(&mut self) -> Result<bool> {
        loop {
            let bytes = self.peek(1)?;
            let length = bytes.iter().position(|&byte| byte == b'\n');
            let skipped = length.unwrap_or(bytes.len());
            self.consume(skipped);
            if length.is_some() || skipped == 0 {
                return Ok(self.next_char()?.is_some());
            }
        }
    }

    /// Hands the rest of this line to `read`, without its trailing blanks, and moves to the next.
    pub fn with_line<T>(&mut self, read: impl FnOnce(&str) -> Result<T>) -> Result<Option<T>> {
        let Some(line) = self.peek_line()? else { return Ok(None) };
        let result = read(String::from_utf8_lossy(line).trim_end_matches(is_blank))?;
        let length = line.len();
        self.consume(length);
        self.next_char()?;
        Ok(Some(result))
    }

    /// Hands each remaining line that is not blank to `read`, trimmed.
    pub fn for_each_line(&mut self, mut read: impl FnMut(&str) -> Result<()>) -> Result<()> {
        while self.with_line(|line| if line.is_empty() { Ok(()) } else { read(trimmed(line)) })?.is_some() {}
        Ok(())
    }
}

impl Read for Input<'_> {
    fn read(&mut self, target: &mut [u8]) -> io::Result<usize> {
        if self.start == self.buffer.len() && !self.ended {
            return self.source.read(target);
        }
        let count = (&self.buffer[self.start..]).read(target)?;
        self.start += count;
        Ok(count)
    }
}

/// White space, what web pages put invisibly into long lines, and the end-of-file mark of DOS.
pub(super) fn is_blank(character: char) -> bool {
    character.is_whitespace() || matches!(character, '\u{1a}' | '\u{ad}' | '\u{200b}' | '\u{feff}')
}

pub(super) fn trimmed(text: &str) -> &str {
    text.trim_matches(is_blank)
}

/// `text` without `prefix`, which may be in either case.
pub(super) fn after<'t>(text: &'t str, prefix: &str) -> Option<&'t str> {
    text.split_at_checked(prefix.len())
        .filter(|(start, _)| start.eq_ignore_ascii_case(prefix))
        .map(|(_, rest)| rest)
}

/// The start of some text, in quotes, for a message.
pub(super) fn quoted(text: &str) -> String {
    let more = if text.chars().nth(40).is_some() { "..." } else { "" };
    format!("'{text:.40}{more}'")
}

/// A character that has no meaning in `place`.
pub(super) fn stray(character: char, place: &str) -> Error {
    if character == char::REPLACEMENT_CHARACTER {
        return Error::input(format_args!("a byte in {place} is not UTF-8: save the file as UTF-8"));
    }
    Error::input(format_args!("unexpected character '{character}' in {place}"))
}
