//! `completions`: a script that completes commands in a shell.

use super::output::to_stdout;
use crate::error::{Error, Result};
use clap_complete::Shell;

const EXAMPLES: &str = "\
Examples:
  torus-life completions bash > ~/.local/share/bash-completion/completions/torus-life
  torus-life completions zsh > ~/.zfunc/_torus-life
  torus-life completions fish > ~/.config/fish/completions/torus-life.fish";

#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub(super) struct Args {
    /// The shell that will read the script
    shell: Shell,
}

pub(super) fn run(args: Args, mut command: clap::Command) -> Result<()> {
    // The generator panics if a write fails, so it gets a buffer.
    let mut script = Vec::new();
    clap_complete::generate(args.shell, &mut command, "torus-life", &mut script);
    // For bash it spells the hyphen in our name in two ways, and so never finds a command's flags.
    let script = String::from_utf8_lossy(&script).replace("torus__subcmd__life", "torus__life");
    to_stdout(|stdout| stdout.write_all(script.as_bytes()).map_err(Error::writing))
}
