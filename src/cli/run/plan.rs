//! What a run is to do and how far it has got. This is the JSON in a checkpoint, so its names are fixed.

use super::args::Args;
use super::picture::{Region, Style};
use crate::analysis::Probe;
use crate::checkpoint::Mark;
use crate::error::{Error, Result};
use crate::format::{self, atomic};
use serde::{Deserialize, Serialize};
use std::ffi::OsString;
use std::num::NonZeroU64;
use std::path::{Path, PathBuf};

const DEFAULT_CHECKPOINT_SECONDS: f64 = 300.0;

#[derive(Clone, Deserialize, Serialize)]
pub(super) struct Plan {
    pub generations: u64,
    pub until_stable: bool,
    pub every: NonZeroU64,
    pub output: Option<Place>,
    pub stats: Option<Place>,
    pub frames: Option<Place>,
    pub print: bool,
    pub style: Style,
    pub checkpoint_seconds: f64,
}

#[derive(Clone, Default, Deserialize, Serialize)]
pub(super) struct Position {
    /// The generation that the run began at.
    pub first: u64,
    /// The generation of the result: where the cycle starts, once that is known.
    pub last: u64,
    pub period: Option<u64>,
    /// Whether the result has been delivered, so that another run may take over the file.
    #[serde(default)]
    pub finished: bool,
    /// Those of a search for a cycle that is still going on.
    pub probes: Vec<Probe>,
    /// Rows of statistics written, and the file up to the end of them.
    pub rows: u64,
    pub stats: Option<Mark>,
    /// Frames shown, what they show, and the unfinished GIF up to the end of them.
    pub frames: u64,
    pub region: Option<Region>,
    pub gif: Option<Mark>,
}

impl Position {
    /// Whether a run with this position can have its cells at `generation`.
    pub fn is_at(&self, generation: u64, plan: &Plan) -> bool {
        let none_missed = |done: u64| done.saturating_mul(plan.every.get()) >= generation - self.first;
        let searching = plan.until_stable && self.frames == 0;
        (self.first..=self.last).contains(&generation)
            && (plan.stats.is_none() || none_missed(self.rows))
            && (!plan.is_filmed() || searching || none_missed(self.frames))
    }
}

#[derive(Deserialize, Serialize)]
pub(super) struct Saved {
    pub plan: Plan,
    pub position: Position,
}

/// What `-o` asks for.
#[derive(Clone, Copy)]
pub(super) enum Output<'a> {
    Nothing,
    Stdout,
    Pattern(&'a Path),
    Png(&'a Path),
    Gif(&'a Path),
}

impl Plan {
    pub fn new(args: &Args) -> Result<Self> {
        let plan = Self {
            generations: args.generations.unwrap_or_default(),
            until_stable: args.until_stable,
            every: args.every.unwrap_or(NonZeroU64::MIN),
            output: args.output.clone().map(Place),
            stats: args.stats.clone().map(Place),
            frames: args.frames.clone().map(Place),
            print: args.print,
            style: args.style.clone(),
            checkpoint_seconds: args.checkpoint_every.unwrap_or(DEFAULT_CHECKPOINT_SECONDS),
        };
        if args.every.is_some() && plan.stats.is_none() && !plan.is_filmed() {
            return Err(Error::input("--every needs --stats, --print, --frames or -o FILE.gif"));
        }
        let draws = plan.frames.is_some() || matches!(plan.output(), Output::Png(_) | Output::Gif(_));
        plan.style.check_use(draws, plan.print, plan.print || plan.gif().is_some())?;
        Ok(plan)
    }

    /// The plan of a resumed run. Arguments may say where its files now are, but not change its course.
    pub fn amended(mut self, args: &Args) -> Result<Self> {
        let had_gif = self.gif().is_some();
        self.output = args.output.clone().map(Place).or(self.output);
        let conflicts = [
            ("-g", args.generations.is_some_and(|generations| generations != self.generations)),
            ("--every", args.every.is_some_and(|every| every != self.every)),
            ("--until-stable", args.until_stable && !self.until_stable),
            ("--stats", args.stats.is_some() && self.stats.is_none()),
            ("--frames", args.frames.is_some() && self.frames.is_none()),
            ("-o", had_gif != self.gif().is_some()),
        ];
        if let Some((flag, _)) = conflicts.into_iter().find(|&(_, conflicts)| conflicts) {
            return Err(Error::input(format_args!(
                "{flag} does not fit the run that is being resumed; to start another run from its cells, \
                 give the checkpoint as the pattern"
            )));
        }
        self.stats = args.stats.clone().map(Place).or(self.stats);
        self.frames = args.frames.clone().map(Place).or(self.frames);
        self.checkpoint_seconds = args.checkpoint_every.unwrap_or(self.checkpoint_seconds);
        Ok(self)
    }

    pub fn output(&self) -> Output<'_> {
        let Some(place @ Place(path)) = &self.output else { return Output::Nothing };
        match path.extension().map(|extension| extension.to_ascii_lowercase()) {
            _ if place.is_stdout() => Output::Stdout,
            Some(extension) if extension == "png" => Output::Png(path),
            Some(extension) if extension == "gif" => Output::Gif(path),
            _ => Output::Pattern(path),
        }
    }

    pub fn gif(&self) -> Option<&Path> {
        if let Output::Gif(path) = self.output() { Some(path) } else { None }
    }

    /// Whether generations along the way are shown or drawn.
    pub fn is_filmed(&self) -> bool {
        self.print || self.frames.is_some() || self.gif().is_some()
    }

    /// The flags that write to standard output.
    pub fn users_of_stdout(&self) -> impl Iterator<Item = &'static str> {
        let piped = |place: &Option<Place>| place.as_ref().is_some_and(Place::is_stdout);
        let flags =
            [("-o -", piped(&self.output)), ("--stats -", piped(&self.stats)), ("--print", self.print)];
        flags.into_iter().filter_map(|(flag, used)| used.then_some(flag))
    }

    /// Refuses now what would fail, or destroy something, after hours of stepping.
    pub fn check(&self, args: &Args, checkpoint: Option<&Path>) -> Result<()> {
        let writers: Vec<_> = self.users_of_stdout().chain(args.json.then_some("--json")).collect();
        if let [one, other, ..] = writers[..] {
            return Err(Error::input(format_args!("{one} and {other} cannot both have standard output")));
        }
        if checkpoint == Some(Path::new("-")) || self.frames.as_ref().is_some_and(Place::is_stdout) {
            return Err(Error::input("checkpoints and frames cannot go to standard output"));
        }
        match self.output() {
            Output::Nothing | Output::Stdout => {}
            Output::Pattern(path) => {
                atomic::check(path)?;
                let unknown = |error| Error::input(format_args!("{error}; or .png or .gif for a picture"));
                format::check_target(path).map_err(unknown)?;
            }
            Output::Png(path) | Output::Gif(path) => atomic::check(path)?,
        }
        checkpoint.map_or(Ok(()), atomic::check)?;

        let [output, stats] = [&self.output, &self.stats].map(|place| place.as_ref().map(|place| &*place.0));
        let pattern = args.world.pattern.as_ref().map(Path::new).filter(|path| path.is_file());
        // Only -o may replace the pattern, which is how a file is advanced in place.
        let pairs = [
            ("-o and --stats", output, stats),
            ("-o and the checkpoint", output, checkpoint),
            ("--stats and the checkpoint", stats, checkpoint),
            ("the pattern and --stats", pattern, stats),
            ("the pattern and the checkpoint", pattern, checkpoint),
        ];
        for (names, one, other) in pairs {
            if let Some((path, _)) =
                one.zip(other).filter(|(one, other)| atomic::identity(one) == atomic::identity(other))
            {
                return Err(Error::input(format_args!("{names} are the same file, {}", path.display())));
            }
        }
        Ok(())
    }

    /// The plan as a checkpoint keeps it. Files beside or below the checkpoint go by relative paths, so
    /// that their directory can be moved.
    pub fn kept_in(&self, checkpoint: &Path) -> Self {
        let home = atomic::resolved(checkpoint).with_file_name("");
        self.clone().with_paths(|path| {
            let path = atomic::resolved(path);
            path.strip_prefix(&home).map_or_else(|_| path.clone(), |below| Path::new(".").join(below))
        })
    }

    /// The inverse of `kept_in`.
    pub fn read_from(self, checkpoint: &Path) -> Self {
        let home = atomic::resolved(checkpoint).with_file_name("");
        self.with_paths(|path| home.join(path).components().collect())
    }

    fn with_paths(mut self, change: impl Fn(&Path) -> PathBuf) -> Self {
        for place in [&mut self.output, &mut self.stats, &mut self.frames].into_iter().flatten() {
            if !place.is_stdout() {
                place.0 = change(&place.0);
            }
        }
        self
    }
}

/// A path that JSON can hold even if it is not Unicode.
#[derive(Clone, Deserialize, Serialize)]
#[serde(from = "Spelling", into = "Spelling")]
pub(super) struct Place(pub PathBuf);

impl Place {
    pub fn is_stdout(&self) -> bool {
        self.0 == Path::new("-")
    }
}

#[derive(Deserialize, Serialize)]
#[serde(untagged)]
enum Spelling {
    Text(String),
    Native(OsString),
}

impl From<Place> for Spelling {
    fn from(Place(path): Place) -> Self {
        path.into_os_string().into_string().map_or_else(Self::Native, Self::Text)
    }
}

impl From<Spelling> for Place {
    fn from(spelling: Spelling) -> Self {
        match spelling {
            Spelling::Text(text) => Self(text.into()),
            Spelling::Native(name) => Self(name.into()),
        }
    }
}
