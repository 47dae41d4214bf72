//! What a run is to do and how far it has got. This is the JSON in a checkpoint, so its names are fixed.

use super::animation;
use super::checkpoint::Mark;
use super::style::{Region, Style};
use super::video::Video;
use crate::analysis::Probe;
use crate::format::atomic;
use crate::space::Rect;
use serde::{Deserialize, Deserializer, Serialize};
use std::ffi::OsString;
use std::num::NonZeroU64;
use std::path::{Path, PathBuf};

#[derive(Clone, Deserialize, Serialize)]
pub(crate) struct Plan {
    pub generations: u64,
    pub until_stable: bool,
    pub every: NonZeroU64,
    #[serde(rename = "output", deserialize_with = "one_or_several")]
    pub outputs: Vec<StoredPath>,
    pub stats: Option<StoredPath>,
    pub frames: Option<StoredPath>,
    #[serde(rename = "print")]
    pub observe_frames: bool,
    pub style: Style,
    /// Whether the style's region crops pattern files too, which it does not in a plan that lacks this.
    #[serde(default)]
    pub crops: bool,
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
    /// The last frame's trails, deflated and in base 64.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub trails: Option<String>,
    /// Whether the checkpoint's second set of cells is where the result's trails begin, and not a search's start.
    #[serde(default)]
    pub keeps_lead_up: bool,
    /// The names of statistics or a GIF that could not be written, and that the run went on without.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub abandoned: Vec<String>,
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
    /// Paths count from the folder that the checkpoint is really in. Where this is absent they count from the
    /// folder of the name that it was saved by, which may have been a link.
    #[serde(default)]
    pub follows_links: bool,
}

impl Saved {
    /// The folder that the paths count from, when the checkpoint is read by the name `checkpoint`. `None` if
    /// it could be either that of a link or that of the file behind it.
    fn home(&self, checkpoint: &Path) -> Option<PathBuf> {
        let real = home_of(checkpoint);
        let named = atomic::resolved(checkpoint).with_file_name("");
        if self.follows_links || real == named {
            return Some(real);
        }
        let has_the_journals = |home: &PathBuf| {
            let plan = self.plan.clone().counted_from(home);
            let stats = plan.stats_file().map(Path::to_owned).zip(self.position.stats);
            let gif = plan.gif().map(animation::unfinished).zip(self.position.gif);
            stats.into_iter().chain(gif).all(|(path, mark)| path.is_file() && mark.is_start_of(&path))
        };
        match [has_the_journals(&real), has_the_journals(&named)] {
            [true, false] => Some(real),
            [false, true] => Some(named),
            _ => None,
        }
    }

    /// The inverse of `Plan::kept_in`. In doubt, the files are taken to be beside the name given.
    pub fn plan_read_from(&self, checkpoint: &Path) -> Plan {
        let home = self.home(checkpoint).unwrap_or_else(|| atomic::resolved(checkpoint).with_file_name(""));
        self.plan.clone().counted_from(&home)
    }

    /// Whether an output's path may mean a file in either of two folders.
    pub fn output_is_in_doubt(&self, checkpoint: &Path) -> bool {
        self.plan.output_files().any(Path::is_relative) && self.home(checkpoint).is_none()
    }
}

/// One thing that becomes of the result.
#[derive(Clone, Copy)]
pub(crate) enum Output<'a> {
    Stdout,
    Pattern(&'a Path),
    Png(&'a Path),
    Svg(&'a Path),
    /// A GIF or a video. Either is a GIF until it is finished.
    Film(&'a Path),
}

impl Plan {
    pub fn outputs(&self) -> impl Iterator<Item = Output<'_>> {
        self.outputs.iter().map(StoredPath::as_output)
    }

    /// A run has at most one.
    pub fn gif(&self) -> Option<&Path> {
        self.outputs().find_map(|output| if let Output::Film(path) = output { Some(path) } else { None })
    }

    /// The outputs, but for standard output.
    pub fn output_files(&self) -> impl Iterator<Item = &Path> {
        self.outputs.iter().filter_map(StoredPath::file)
    }

    /// The statistics, unless they go to standard output.
    pub fn stats_file(&self) -> Option<&Path> {
        self.stats.as_ref().and_then(StoredPath::file)
    }

    pub fn frames(&self) -> Option<&Path> {
        self.frames.as_ref().map(|place| &*place.0)
    }

    /// The files that grow as the run goes, and that resuming it needs. The first frame stands for them all.
    pub(super) fn growing_files(&self) -> Vec<PathBuf> {
        let files = [
            self.stats_file().map(Path::to_owned),
            self.gif().map(animation::unfinished),
            self.frames().map(|folder| frame_path(folder, 0)),
        ];
        files.into_iter().flatten().collect()
    }

    /// Whether the run writes anything that its caller does not see.
    pub(super) fn writes_anything(&self) -> bool {
        !self.outputs.is_empty() || self.stats.is_some() || self.frames.is_some()
    }

    pub fn draws_frames(&self) -> bool {
        self.frames.is_some() || self.gif().is_some()
    }

    /// Whether any picture is drawn, of the result or along the way.
    pub fn draws(&self) -> bool {
        self.draws_frames() || self.draws_the_result() || self.draws_vectors()
    }

    pub fn draws_vectors(&self) -> bool {
        self.outputs().any(|output| matches!(output, Output::Svg(_)))
    }

    /// Whether the result is drawn in pixels.
    pub fn draws_the_result(&self) -> bool {
        self.outputs().any(|output| matches!(output, Output::Png(_)))
    }

    /// Whether the result is written as cells, and not only drawn.
    pub fn writes_a_pattern(&self) -> bool {
        self.outputs().any(|output| matches!(output, Output::Pattern(_) | Output::Stdout))
    }

    /// The part of the world that pattern files hold, unless they hold it all.
    pub(super) fn crop(&self) -> Option<Rect> {
        self.style.region.filter(|_| self.crops).map(|region| region.0)
    }

    /// Takes the GIF out of the outputs.
    pub(super) fn take_gif(&mut self) -> Option<StoredPath> {
        let index = self.outputs().position(|output| matches!(output, Output::Film(_)))?;
        Some(self.outputs.remove(index))
    }

    /// Whether generations along the way are shown or drawn.
    pub fn is_filmed(&self) -> bool {
        self.observe_frames || self.draws_frames()
    }

    /// The plan as a checkpoint keeps it. Files beside or below the checkpoint go by relative paths, so
    /// that their folder can be moved.
    pub(super) fn kept_in(&self, checkpoint: &Path) -> Self {
        let home = home_of(checkpoint);
        self.clone().with_paths(|path| relative_to(&home, &atomic::resolved(path)))
    }

    fn counted_from(self, home: &Path) -> Self {
        self.with_paths(|path| home.join(path).components().collect())
    }

    fn with_paths(mut self, change: impl Fn(&Path) -> PathBuf) -> Self {
        for place in self.outputs.iter_mut().chain(&mut self.stats).chain(&mut self.frames) {
            if !place.is_stdout() {
                place.0 = change(&place.0);
            }
        }
        self
    }
}

/// An absolute path as it is stored in a file in `folder`: relative if it lies there or below.
pub(super) fn relative_to(folder: &Path, path: &Path) -> PathBuf {
    path.strip_prefix(folder).map_or_else(|_| path.to_owned(), |below| Path::new(".").join(below))
}

/// The folder that a checkpoint is really in, which may not be that of a link to it.
fn home_of(checkpoint: &Path) -> PathBuf {
    atomic::identity(checkpoint).with_file_name("")
}

pub(super) fn frame_path(folder: &Path, index: u64) -> PathBuf {
    folder.join(format!("{index:06}.png"))
}

/// The first frame of its folder, if `path` is named as a later one.
pub(super) fn first_frame_before(path: &Path) -> Option<PathBuf> {
    let (folder, index) = (path.parent()?, path.file_stem()?.to_str()?.parse().ok()?);
    (index > 0 && frame_path(folder, index) == path).then(|| frame_path(folder, 0))
}

/// For choosing an engine. In a search for a cycle the count is only a limit, and soups settle sooner.
pub(super) fn expected_generations(generations: u64, until_stable: bool) -> u64 {
    if until_stable { generations.min(20_000) } else { generations }
}

/// A path that JSON can hold even if it is not Unicode.
#[derive(Clone, Deserialize, Serialize)]
#[serde(from = "Spelling", into = "Spelling")]
pub(crate) struct StoredPath(pub PathBuf);

impl StoredPath {
    pub fn is_stdout(&self) -> bool {
        self.0 == Path::new("-")
    }

    fn as_output(&self) -> Output<'_> {
        match self.0.extension().map(|extension| extension.to_ascii_lowercase()) {
            _ if self.is_stdout() => Output::Stdout,
            Some(extension) if extension == "png" => Output::Png(&self.0),
            Some(extension) if extension == "svg" => Output::Svg(&self.0),
            Some(extension) if extension == "gif" || Video::at(&self.0).is_some() => Output::Film(&self.0),
            _ => Output::Pattern(&self.0),
        }
    }

    fn file(&self) -> Option<&Path> {
        (!self.is_stdout()).then_some(&self.0)
    }
}

#[derive(Deserialize, Serialize)]
#[serde(untagged)]
enum Spelling {
    Text(String),
    // Serde has it only where there are files.
    #[cfg_attr(target_family = "wasm", serde(skip))]
    Native(OsString),
}

impl From<StoredPath> for Spelling {
    fn from(StoredPath(path): StoredPath) -> Self {
        path.into_os_string().into_string().map_or_else(Self::Native, Self::Text)
    }
}

impl From<Spelling> for StoredPath {
    fn from(spelling: Spelling) -> Self {
        match spelling {
            Spelling::Text(text) => Self(text.into()),
            Spelling::Native(name) => Self(name.into()),
        }
    }
}

/// A stored checkpoint has its outputs as `null`, a path or a list.
fn one_or_several<'de, D: Deserializer<'de>>(deserializer: D) -> Result<Vec<StoredPath>, D::Error> {
    #[derive(Deserialize)]
    #[serde(untagged)]
    enum Places {
        AtMostOne(Option<StoredPath>),
        Several(Vec<StoredPath>),
    }
    Ok(match Places::deserialize(deserializer)? {
        Places::AtMostOne(place) => Vec::from_iter(place),
        Places::Several(places) => places,
    })
}
