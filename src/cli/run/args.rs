//! The arguments of `run`.

use super::pictures::PictureArgs;
use crate::cli::credit::CreditArgs;
use crate::cli::wording::FLAGS;
use crate::cli::world::WorldArgs;
use crate::error::{Error, Result};
use crate::jobs::{Plan, Run};
use crate::units::{parse_count, parse_seconds};
use clap::{ArgGroup, ValueHint};
use std::num::NonZeroU64;
use std::path::PathBuf;

const EXAMPLES: &str = "\
Examples:
  torus-life run acorn -g 5206 -o ash.rle -o ash.png
  torus-life run pattern.rle -g 0 -o pattern.mc                   Convert a file
  torus-life run --size 9 -g 9 --print
  torus-life run --size 512 --soup 37.5% -g 1e6 --until-stable --json
  torus-life run -g 10000 --stats population.csv --every 64 -o ash.png
  torus-life run gosper-glider-gun -g 120 --fps 25 -o gun.gif
  torus-life run --size 65536 -g 1e6 --checkpoint run.checkpoint -o end.pbm
  torus-life run --resume run.checkpoint";

#[derive(clap::Args)]
#[command(after_help = EXAMPLES, group = ArgGroup::new("saved").multiple(true))]
pub(in crate::cli) struct Args {
    /// How many generations to advance: 1000, 1e6 or 2^20
    #[arg(short, long, value_name = "N", value_parser = parse_count, required_unless_present = "resume")]
    pub generations: Option<u64>,

    /// Save the result as .rle, .cells, .lif, .mc, .pbm or .npy, each also .gz; draw it as .png or .svg; or
    /// film the whole run as .gif, .mp4 or .webm. With -, RLE goes to standard output. May be given several times
    #[arg(short, long, value_name = "FILE")]
    pub output: Vec<PathBuf>,

    /// Describe the result as one JSON object
    #[arg(long)]
    pub json: bool,

    /// Stop at the first generation of a cycle, if one closes within -g generations
    #[arg(long)]
    pub until_stable: bool,

    /// Write generation, population and density as CSV
    #[arg(long, value_name = "FILE")]
    pub stats: Option<PathBuf>,

    /// Show a small grid as text, animated in place on a terminal
    #[arg(long, conflicts_with = "resume")]
    pub print: bool,

    /// Draw the run as numbered PNG files in this directory
    #[arg(long, value_name = "DIR", value_hint = ValueHint::DirPath)]
    pub frames: Option<PathBuf>,

    /// Generations between rows of --stats and frames of --print, --frames or a film [default: 1]
    #[arg(long, value_name = "N", value_parser = parse_interval)]
    pub every: Option<NonZeroU64>,

    /// Save the run here on a timer, at its end, and if it ends early
    #[arg(long, value_name = "FILE", help_heading = "Checkpoints", group = "saved")]
    pub checkpoint: Option<PathBuf>,

    /// The timer [default: 300]
    #[arg(long, value_name = "SECONDS", value_parser = parse_seconds, help_heading = "Checkpoints")]
    #[arg(requires = "saved")]
    pub checkpoint_every: Option<f64>,

    /// Finish the run that this checkpoint belongs to
    #[arg(long, value_name = "FILE", help_heading = "Checkpoints", group = "saved")]
    #[arg(conflicts_with_all = ["pattern", "soup", "seed", "size", "topology", "rule", "PictureArgs", "CreditArgs"])]
    pub resume: Option<PathBuf>,

    #[command(flatten)]
    pictures: PictureArgs,

    #[command(flatten)]
    pub credit: CreditArgs,

    #[command(flatten)]
    pub world: WorldArgs,
}

impl Args {
    pub(super) fn request(&self) -> Run {
        Run {
            resume: self.resume.clone(),
            generations: self.generations,
            until_stable: self.until_stable,
            every: self.every.map(NonZeroU64::get),
            outputs: self.output.clone(),
            stats: self.stats.clone(),
            frames: self.frames.clone(),
            observe_frames: self.print,
            checkpoint: self.checkpoint.clone(),
            checkpoint_seconds: self.checkpoint_every,
            style: self.pictures.style(),
            input: self.world.input(),
            always_saves: true,
            wording: &FLAGS,
        }
    }

    /// Refuses a flag that would have no effect on a new run.
    pub(super) fn check_use(&self, plan: &Plan) -> Result<()> {
        if self.resume.is_none() && self.every.is_some() && plan.stats.is_none() && !plan.is_filmed() {
            return Err(Error::input("--every needs --stats, --print, --frames or -o FILE.gif"));
        }
        if let Some(flag) = self.credit.given().filter(|_| !plan.writes_a_pattern() && !plan.draws_vectors())
        {
            return Err(Error::input(format_args!("{flag} needs -o with a pattern file or an SVG")));
        }
        self.pictures.check_use(plan)
    }
}

fn parse_interval(text: &str) -> Result<NonZeroU64> {
    NonZeroU64::new(parse_count(text)?).ok_or_else(|| Error::input("the interval is at least 1 generation"))
}
