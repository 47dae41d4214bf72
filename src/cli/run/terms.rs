//! The names by which the command line knows the settings of a run.

use crate::error::shell_word;
use crate::run::Terms;
use std::path::Path;

pub(super) const FLAGS: Terms = Terms {
    generations: "-g",
    every: "--every",
    until_stable: "--until-stable",
    output: "-o",
    stats: "--stats",
    frames: "--frames",
    picture_size: "--scale, --image-size or --region",
    stats_to_stdout: "`--stats -`",
    quote,
    finish: |checkpoint| format!("finish it with `{}`", resume_command(checkpoint)),
};

pub(super) fn resume_command(checkpoint: &Path) -> String {
    format!("torus-life run --resume {}", quote(checkpoint))
}

fn quote(path: &Path) -> String {
    shell_word(&path.to_string_lossy())
}
