//! The headless commands, run as a user runs them.

mod arguments;
mod backgrounds;
#[cfg(target_os = "linux")]
mod cards;
mod census;
#[cfg(unix)]
mod checkpoints;
#[cfg(unix)]
mod find;
#[cfg(target_os = "linux")]
mod lost_work;
mod machines;
mod outputs;
#[cfg(unix)]
mod ownership;
mod pictures;
mod showing;
mod states;
mod studies;
mod sweeps;
mod tables;

use serde_json::Value;
use std::path::PathBuf;
use std::process::{Command, Output, Stdio};
use tempfile::TempDir;

const PROGRAM: &str = env!("CARGO_BIN_EXE_torus-life");

/// An empty directory to run commands in. A command is its arguments with spaces between.
struct TestDir(TempDir);

impl TestDir {
    fn new() -> Self {
        Self(tempfile::tempdir().unwrap())
    }

    fn command(&self, line: &str) -> Command {
        let mut command = Command::new(PROGRAM);
        command.current_dir(&self.0).args(line.split_whitespace());
        command.stdin(Stdio::null()).stdout(Stdio::piped()).stderr(Stdio::piped());
        command
    }

    /// The standard output of a command that must succeed.
    #[track_caller]
    fn run(&self, line: &str) -> String {
        let output = self.command(line).output().unwrap();
        assert_ends(&output, 0, "");
        String::from_utf8(output.stdout).unwrap()
    }

    #[track_caller]
    fn report(&self, line: &str) -> Value {
        serde_json::from_str(&self.run(&format!("{line} --json"))).unwrap()
    }

    /// The report, less the fields that depend on the engine, or name a file by its path.
    #[track_caller]
    fn result(&self, line: &str) -> Value {
        let mut report = self.report(line);
        report
            .as_object_mut()
            .unwrap()
            .retain(|field, _| !["engine", "adapter", "seconds", "warnings"].contains(&&**field));
        report
    }

    #[track_caller]
    fn fails(&self, line: &str, code: i32, cause: &str) {
        let output = self.command(line).output().unwrap();
        assert_ends(&output, code, cause);
        assert_eq!(output.stdout, b"", "{line}");
    }

    fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    #[track_caller]
    fn read(&self, name: &str) -> Vec<u8> {
        std::fs::read(self.path(name)).unwrap()
    }

    #[track_caller]
    fn text(&self, name: &str) -> String {
        String::from_utf8(self.read(name)).unwrap()
    }

    fn write(&self, name: &str, content: impl AsRef<[u8]>) {
        std::fs::write(self.path(name), content).unwrap();
    }

    fn files_in(&self, folder: &str) -> Vec<String> {
        let entries = std::fs::read_dir(self.path(folder)).unwrap();
        let mut names: Vec<_> =
            entries.map(|entry| entry.unwrap().file_name().into_string().unwrap()).collect();
        names.sort();
        names
    }
}

#[track_caller]
fn assert_ends(output: &Output, code: i32, says: &str) {
    let said = String::from_utf8_lossy(&output.stderr);
    assert_eq!(output.status.code(), Some(code), "{said}");
    assert!(said.contains(says), "'{says}' is not in: {said}");
}

/// A stored run began on a `glider` whose comments had no script for its view.
#[cfg(unix)]
const STORED_GLIDER: &str = "#N glider\n#O Richard K. Guy, 1969\n\
    #C The smallest spaceship: one cell diagonally in 4 generations\nbo$2bo$3o!";
