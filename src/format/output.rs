//! A buffered stream for the writers, whose failures are this crate's errors.

use crate::error::{Error, Result};
use std::fmt;
use std::io::{BufWriter, Write};

pub(super) struct Output<'a>(BufWriter<&'a mut dyn Write>);

impl<'a> Output<'a> {
    pub fn new(target: &'a mut dyn Write) -> Self {
        Self(BufWriter::with_capacity(64 << 10, target))
    }

    #[inline]
    pub fn push(&mut self, bytes: &[u8]) -> Result<()> {
        self.0.write_all(bytes).map_err(Error::writing)
    }

    /// What `write!` calls.
    pub fn write_fmt(&mut self, text: fmt::Arguments) -> Result<()> {
        self.0.write_fmt(text).map_err(Error::writing)
    }

    pub fn finish(mut self) -> Result<()> {
        self.0.flush().map_err(Error::writing)
    }
}
