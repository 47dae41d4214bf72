//! The names by which the command line knows the settings of a run.

use crate::error::shell_word;
use crate::jobs::{JobKind, Saving, Wording};
use std::path::{Path, PathBuf};
use std::time::Duration;

pub(super) const FLAGS: Wording = Wording {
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

/// What a search's `--checkpoint`, `--checkpoint-every` and `--resume` ask for.
pub(super) fn saving(checkpoint: &Option<PathBuf>, seconds: Option<f64>, resume: &Option<PathBuf>) -> Saving {
    let interval = seconds.map(|seconds| Duration::try_from_secs_f64(seconds).unwrap_or(Duration::MAX));
    Saving {
        checkpoint: checkpoint.clone().or(resume.clone()),
        interval: interval.unwrap_or(Saving::default().interval),
        resume: resume.clone(),
        makes_spares: true,
        wording: &FLAGS,
    }
}

pub(super) fn resume_command(checkpoint: &Path) -> String {
    let command = match JobKind::of(checkpoint) {
        Some(JobKind::Census) => "census",
        Some(JobKind::Rules) => "find rules",
        Some(JobKind::Collisions) => "find collisions",
        Some(JobKind::Run) | None => "run",
    };
    format!("torus-life {command} --resume {}", quote(checkpoint))
}

/// A path as one word of a command, which cannot be taken for a flag.
pub(super) fn quote(path: &Path) -> String {
    match path.to_string_lossy() {
        name if name.len() > 1 && name.starts_with('-') => shell_word(&format!("./{name}")),
        name => shell_word(&name),
    }
}
