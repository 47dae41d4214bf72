//! What a caller asks of a run.

use super::files::PatternSource;
use super::style::{Region, Style};
use super::wording::Wording;
use crate::space::Rect;
use std::path::PathBuf;
use std::time::Duration;

/// Advances a world, and writes its statistics, pictures, checkpoints and result.
///
/// ```
/// use torus_life::{Pattern, Run, World};
///
/// let world = World::builder().pattern(Pattern::named("diehard")?);
/// let outcome = Run::new(1000).until_stable(true).execute(world, &mut ())?;
///
/// assert_eq!(outcome.world.generation(), 130);
/// assert_eq!(outcome.period, Some(1));
/// # Ok::<(), torus_life::Error>(())
/// ```
///
/// While it lives, a run keeps other runs from its checkpoint, statistics, frames and GIF. If a run that
/// writes any file ends early, it saves itself in a checkpoint and tells its [`Observer`](crate::Observer) where.
#[derive(Clone, Debug)]
#[must_use]
pub struct Run {
    pub(crate) resume: Option<PathBuf>,
    pub(crate) generations: Option<u64>,
    pub(crate) until_stable: bool,
    pub(crate) every: Option<u64>,
    pub(crate) outputs: Vec<PathBuf>,
    pub(crate) stats: Option<PathBuf>,
    pub(crate) frames: Option<PathBuf>,
    pub(crate) observe_frames: bool,
    pub(crate) checkpoint: Option<PathBuf>,
    pub(crate) checkpoint_seconds: Option<f64>,
    pub(crate) style: Style,
    /// Where the pattern comes from, which only an output may replace.
    pub(crate) input: Option<PatternSource>,
    /// Saves after an early end even if the run writes no file, because the process is about to exit.
    pub(crate) always_saves: bool,
    pub(crate) wording: &'static Wording,
}

impl Run {
    const BLANK: Self = Self {
        resume: None,
        generations: None,
        until_stable: false,
        every: None,
        outputs: Vec::new(),
        stats: None,
        frames: None,
        observe_frames: false,
        checkpoint: None,
        checkpoint_seconds: None,
        style: Style::DEFAULT,
        input: None,
        always_saves: false,
        wording: &Wording::LIBRARY,
    };

    /// A run of this many generations, counted from the world's own.
    pub fn new(generations: u64) -> Self {
        Self { generations: Some(generations), ..Self::BLANK }
    }

    /// The rest of the run that a checkpoint holds. Other settings may say where its files are now, and
    /// where and how often to save. One that would change its course is refused.
    pub fn resume(checkpoint: impl Into<PathBuf>) -> Self {
        Self { resume: Some(checkpoint.into()), ..Self::BLANK }
    }

    /// Stops at the first generation of a cycle, if one closes within the run.
    pub fn until_stable(self, until_stable: bool) -> Self {
        Self { until_stable, ..self }
    }

    /// Saves the result in any format that [`World::save`](crate::World::save) writes, draws it as `.png` or
    /// `.svg`, or films the whole run as `.gif` or, through an installed `ffmpeg`, as `.mp4` or `.webm`. With `-`, RLE goes to standard output.
    ///
    /// Each call adds an output, of which one may be a film. Those of a resumed run replace all that it had.
    pub fn output(mut self, path: impl Into<PathBuf>) -> Self {
        self.outputs.push(path.into());
        self
    }

    /// Writes generation, population and density as CSV. With `-`, they go to standard output.
    pub fn stats(self, path: impl Into<PathBuf>) -> Self {
        Self { stats: Some(path.into()), ..self }
    }

    /// Draws the run as numbered PNG files in this folder.
    pub fn frames(self, folder: impl Into<PathBuf>) -> Self {
        Self { frames: Some(folder.into()), ..self }
    }

    /// Shows each frame to [`Observer::frame`](crate::Observer::frame).
    pub fn observe_frames(self, observe_frames: bool) -> Self {
        Self { observe_frames, ..self }
    }

    /// The generations between rows of statistics and between frames, which is otherwise 1.
    pub fn every(self, generations: u64) -> Self {
        Self { every: Some(generations), ..self }
    }

    /// Saves the run here on a timer, at its end, and if it ends early.
    pub fn checkpoint(self, path: impl Into<PathBuf>) -> Self {
        Self { checkpoint: Some(path.into()), ..self }
    }

    /// The time between checkpoints, which is otherwise five minutes.
    pub fn checkpoint_every(self, interval: Duration) -> Self {
        Self { checkpoint_seconds: Some(interval.as_secs_f64()), ..self }
    }

    /// Pixels across a cell. Below 1, a pixel is shaded by the density of its cells.
    pub fn scale(mut self, pixels: f64) -> Self {
        self.style.scale = Some(pixels);
        self
    }

    /// The size of each picture in pixels.
    pub fn image_size(mut self, width: u32, height: u32) -> Self {
        self.style.image_size = Some([width, height]);
        self
    }

    /// The cells to draw or to save, which are otherwise the grid, or wherever cells live.
    pub fn region(mut self, area: Rect) -> Self {
        self.style.region = Some(Region(area));
        self
    }

    /// The colours: `midnight`, `ember`, `classic`, `paper`, `ink`, or the background and the cells, as in
    /// `101820,ffcc00`.
    pub fn theme(mut self, name: &str) -> Self {
        self.style.theme = Some(name.to_owned());
        self
    }

    /// Draws lines between cells that are 6 pixels or wider.
    pub fn grid_lines(mut self, grid_lines: bool) -> Self {
        self.style.grid_lines = grid_lines;
        self
    }

    /// Has the camera of a film or of frames move with the live cells, across the joins too.
    pub fn follow(mut self, follow: bool) -> Self {
        self.style.follow = follow;
        self
    }

    /// Has the camera of a film or of frames move from its first view to these cells.
    pub fn zoom_to(mut self, area: Rect) -> Self {
        self.style.zoom_to = Some(Region(area));
        self
    }

    /// Whether a hexagonal rule is drawn on hexagons, as it otherwise is.
    pub fn hexagons(mut self, hexagons: bool) -> Self {
        self.style.hexagons = hexagons;
        self
    }

    /// A line below each picture. `{generation}`, `{population}` and `{rule}` stand for those of the world.
    pub fn caption(mut self, text: &str) -> Self {
        self.style.caption = Some(text.to_owned());
        self
    }

    /// A film's frames a second, from 1 to 50, which are otherwise 10.
    pub fn fps(mut self, fps: u8) -> Self {
        self.style.fps = Some(fps);
        self
    }
}
