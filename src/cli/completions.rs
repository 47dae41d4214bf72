//! `completions`: a script that completes commands in a shell, or the manual pages.

use super::output::to_stdout;
use crate::error::{Error, Result};
use clap_complete::Shell;
use std::path::{Path, PathBuf};

const EXAMPLES: &str = "\
Examples:
  torus-life completions bash > ~/.local/share/bash-completion/completions/torus-life
  torus-life completions zsh > ~/.zfunc/_torus-life
  torus-life completions fish > ~/.config/fish/completions/torus-life.fish
  torus-life completions --man ~/.local/share/man/man1";

#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
#[group(required = true, multiple = false)]
pub(super) struct Args {
    /// The shell that will read the script
    shell: Option<Shell>,
    /// Write a manual page for each command in this folder instead
    #[arg(long, value_name = "FOLDER")]
    man: Option<PathBuf>,
}

pub(super) fn run(args: Args, command: clap::Command) -> Result<()> {
    match (args.shell, args.man) {
        (Some(shell), None) => print_script(shell, command),
        (None, Some(folder)) => write_manual(&folder, command),
        _ => unreachable!("clap requires exactly one"),
    }
}

fn print_script(shell: Shell, mut command: clap::Command) -> Result<()> {
    // The generator panics if a write fails, so it gets a buffer.
    let mut script = Vec::new();
    clap_complete::generate(shell, &mut command, "torus-life", &mut script);
    // For bash it spells the hyphen in our name in two ways, and so never finds a command's flags.
    let script = String::from_utf8_lossy(&script).replace("torus__subcmd__life", "torus__life");
    to_stdout(|stdout| stdout.write_all(script.as_bytes()).map_err(Error::writing))
}

fn write_manual(folder: &Path, command: clap::Command) -> Result<()> {
    std::fs::create_dir_all(folder)
        .and_then(|()| clap_mangen::generate_to(command, folder))
        .map_err(|cause| Error::writing(cause).at(folder.display()))
}

#[cfg(test)]
mod tests {
    #[test]
    fn the_manual_has_a_page_with_the_flags_of_each_command() {
        let scratch = tempfile::tempdir().unwrap();
        let folder = scratch.path().join("man/man1");
        let run = clap::Command::new("run").arg(clap::arg!(--stats <FILE>));
        super::write_manual(&folder, clap::Command::new("torus-life").subcommand(run)).unwrap();
        let page = |name| std::fs::read_to_string(folder.join(name)).unwrap();
        assert!(page("torus-life.1").contains(r"torus\-life\-run(1)"));
        assert!(page("torus-life-run.1").contains(r"\-\-stats"));
    }
}
