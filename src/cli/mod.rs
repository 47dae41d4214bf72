//! The command line: one module a command.

use std::process::ExitCode;

/// The whole program. Not part of the library's API.
pub fn main() -> ExitCode {
    ExitCode::from(2)
}
