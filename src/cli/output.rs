//! Results go to standard output and everything else to standard error. Neither can panic.

use crate::error::{Error, Result, printable};
use std::fmt::Display;
use std::io::{self, BufWriter, Write};
use std::sync::{Mutex, PoisonError};

/// Those that the command has given.
static WARNINGS: Mutex<Vec<String>> = Mutex::new(Vec::new());

/// Writes to standard output through a buffer, and flushes it.
pub(super) fn to_stdout<T>(write: impl FnOnce(&mut dyn Write) -> Result<T>) -> Result<T> {
    let mut stdout = BufWriter::new(io::stdout().lock());
    let written = write(&mut stdout).and_then(|value| stdout.flush().map(|()| value).map_err(Error::writing));
    written.map_err(|error| error.at("standard output"))
}

/// One line of results.
pub(super) fn print_line(line: impl Display) -> Result<()> {
    to_stdout(|stdout| writeln!(stdout, "{line}").map_err(Error::writing))
}

/// One line of JSON.
pub(super) fn print_json(value: &impl serde::Serialize) -> Result<()> {
    print_line(serde_json::to_string(value).map_err(Error::foreign)?)
}

/// An object of JSON, with the warnings so far as its last field.
pub(super) fn with_warnings(object: impl serde::Serialize) -> impl serde::Serialize {
    #[derive(serde::Serialize)]
    struct Warned<T> {
        #[serde(flatten)]
        object: T,
        warnings: Vec<String>,
    }
    Warned { object, warnings: warnings() }
}

pub(super) fn warnings() -> Vec<String> {
    WARNINGS.lock().unwrap_or_else(PoisonError::into_inner).clone()
}

/// One line on standard error.
pub(super) fn note(message: impl Display) {
    // If standard error is gone, there is nowhere left to say so.
    let _ = writeln!(io::stderr(), "{}", printable(&message.to_string()));
}

pub(super) fn warn(message: impl Display) {
    note(format_args!("warning: {message}"));
    WARNINGS.lock().unwrap_or_else(PoisonError::into_inner).push(message.to_string());
}
