//! The one error type, and the two things that can be to blame.

use std::fmt::Display;

/// The result of anything in this crate that can fail.
pub type Result<T, E = Error> = std::result::Result<T, E>;

/// What went wrong, in a sentence that names the cause and the place.
#[derive(Clone, Debug, thiserror::Error)]
#[error("{message}")]
pub struct Error {
    kind: ErrorKind,
    message: String,
}

/// Whether the request or the machine is to blame for an [`Error`].
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum ErrorKind {
    /// Bad arguments or input, or input past a stated limit.
    Input,
    /// There is not enough memory, or the job would pass the memory limit it was given.
    Memory,
    /// No adapter, no display, a lost device or a failed write.
    Machine,
    /// Whatever was reading the output has stopped reading.
    ClosedPipe,
}

impl Error {
    /// What is to blame.
    pub fn kind(&self) -> ErrorKind {
        self.kind
    }

    /// A caller's own failure, for a callback to end a job with. Its kind is [`ErrorKind::Machine`].
    pub fn other(message: impl Display) -> Self {
        Self::machine(message)
    }

    pub(crate) fn input(message: impl Display) -> Self {
        Self::new(ErrorKind::Input, message)
    }

    pub(crate) fn memory(message: impl Display) -> Self {
        Self::new(ErrorKind::Memory, message)
    }

    pub(crate) fn machine(message: impl Display) -> Self {
        Self::new(ErrorKind::Machine, message)
    }

    /// The same error, with the place where it happened in front.
    pub(crate) fn at(self, place: impl Display) -> Self {
        Self::new(self.kind, format_args!("{place}: {}", self.message))
    }

    /// A failure to write, which is the machine's unless the reader went away.
    pub(crate) fn writing(cause: std::io::Error) -> Self {
        let closed = cause.kind() == std::io::ErrorKind::BrokenPipe;
        let kind = if closed { ErrorKind::ClosedPipe } else { ErrorKind::Machine };
        Self::new(kind, format_args!("cannot write: {cause}"))
    }

    fn new(kind: ErrorKind, message: impl Display) -> Self {
        Self { kind, message: printable(&message.to_string()) }
    }
}

/// Text that is safe to show on a terminal. Messages quote files, and a file may hold anything.
pub(crate) fn printable(text: &str) -> String {
    let mut safe = String::with_capacity(text.len());
    for character in text.chars() {
        let reorders_text = matches!(character, '\u{202a}'..='\u{202e}' | '\u{2066}'..='\u{2069}');
        if character.is_control() || reorders_text {
            safe.extend(character.escape_default());
        } else {
            safe.push(character);
        }
    }
    safe
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn control_characters_never_reach_a_message() {
        let error = Error::input("rule \u{1b}[2J\u{9b}é").at("a\nb.rle");
        assert_eq!(error.to_string(), r"a\nb.rle: rule \u{1b}[2J\u{9b}é");
    }
}
