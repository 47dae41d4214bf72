//! What every engine can do.

use crate::cells::grid::Grid;
use crate::cells::hash::Soup;
use crate::cells::{CellSource, Drawable};
use crate::error::Result;
use crate::space::Rect;
use std::any::Any;
use std::fmt;

/// The ways to compute a generation. All give the same cells.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[non_exhaustive]
#[cfg_attr(target_family = "wasm", derive(serde::Deserialize, serde::Serialize))]
pub enum EngineKind {
    /// Whichever is expected to be fastest. The choice may change during a run, and between releases.
    #[default]
    Auto,
    /// Compute shaders. wgpu reports a device that is lost during a wait by panicking, so this engine adds
    /// a panic hook that keeps quiet about that one panic and passes on every other.
    Gpu,
    /// SIMD on every core.
    Cpu,
    /// The plain rule, one cell at a time: slow, and there to check the others.
    Reference,
    /// Memoised quadtrees, for regular patterns on the unbounded plane.
    HashLife,
}

impl fmt::Display for EngineKind {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(match self {
            Self::Auto => "auto",
            Self::Gpu => "gpu",
            Self::Cpu => "cpu",
            Self::Reference => "reference",
            Self::HashLife => "hashlife",
        })
    }
}

/// Told the generation reached, many times a second where the work can be cut that fine, and
/// answers whether to go on. It must be cheap.
pub type Watch<'a> = &'a mut dyn FnMut(u64) -> bool;

/// Cells that can be changed and advanced. Coordinates are the world's.
///
/// No method has a default, so an engine that wraps another cannot forget to pass one on.
pub trait Engine: Send {
    fn generation(&self) -> u64;

    /// Advances `count` generations, or fewer if `watch` says so, and returns once the work is done. A device
    /// that draws a window may still be at it, and whatever is asked of it next comes after.
    /// After an error of memory the cells are still whole, at `generation()`.
    fn advance(&mut self, count: u64, watch: Watch) -> Result<()>;

    /// Advances `every` generations `samples` times, adding the population after each to
    /// `populations`. If `watch` stops it, that may be between two samples.
    fn sample(&mut self, every: u64, samples: u64, populations: &mut Vec<u128>, watch: Watch) -> Result<()>;

    fn edit(&mut self, edit: Edit) -> Result<()>;

    /// An independent copy, made where the cells are kept. Until it is advanced it holds no more
    /// memory than the cells need, so it serves as a snapshot.
    fn fork(&self) -> Result<Box<dyn Engine>>;

    fn cells(&self) -> &dyn CellSource;

    /// What there is to draw from. It stands until the cells next change.
    fn drawable(&self) -> &dyn Drawable;

    fn runner(&self) -> Runner<'_>;

    fn memory(&self) -> Memory;
}

/// A change to cells that lie inside the grid.
#[derive(Clone, Copy)]
pub enum Edit<'a> {
    /// Replaces a rectangle, dead cells too.
    Write(&'a Grid),
    /// Replaces a rectangle with soup.
    Fill(Soup, Rect),
    /// Gives an engine that is still empty its cells.
    Load(&'a dyn CellSource),
}

impl Edit<'_> {
    /// Makes the change by writing rectangles, for an engine that has no quicker way.
    pub fn in_bands(self, mut write: impl FnMut(&Grid) -> Result<()>) -> Result<()> {
        match self {
            Self::Write(cells) => write(cells),
            Self::Fill(soup, area) => area.bands().try_for_each(|band| write(&soup.grid(band)?)),
            Self::Load(cells) => {
                let mut bands = cells.extent()?.bounding_box.into_iter().flat_map(Rect::bands);
                bands.try_for_each(|band| write(&cells.read(band)?))
            }
        }
    }
}

/// What is really computing the generations, beneath any wrappers.
#[derive(Clone, Copy)]
pub struct Runner<'a> {
    /// Never `Auto`.
    pub kind: EngineKind,
    /// Whether empty and settled space costs nothing.
    pub is_sparse: bool,
    /// Whether it is computing only a small part of its grid.
    pub computes_little: bool,
    /// It is fastest when it advances a multiple of this many generations.
    pub pass: u64,
    /// The engine that holds the cells on a device, if one does. This crate knows nothing of its type.
    pub on_device: Option<&'a dyn Any>,
    /// Whether it holds another grid than the world's: one that is turned, or has more rows.
    pub is_rearranged: bool,
    /// The settings of the inner loop, for a benchmark to report.
    pub kernel: Option<&'a dyn fmt::Display>,
}

impl Runner<'_> {
    pub fn plain(kind: EngineKind) -> Self {
        Self {
            kind,
            is_sparse: false,
            computes_little: false,
            pass: 1,
            on_device: None,
            is_rearranged: false,
            kernel: None,
        }
    }
}

/// Roughly the bytes that an engine holds.
#[derive(Clone, Copy, Debug)]
pub struct Memory {
    pub held: u64,
    /// If its whole grid came to life.
    pub when_busy: u64,
}

impl Memory {
    pub fn fixed(bytes: u64) -> Self {
        Self { held: bytes, when_busy: bytes }
    }
}

/// `Engine::sample` for an engine that has no quicker way than to stop and count.
pub fn sample_by_counting(
    engine: &mut impl Engine,
    every: u64,
    samples: u64,
    populations: &mut Vec<u128>,
    watch: Watch,
) -> Result<()> {
    for _ in 0..samples {
        let due = engine.generation() + every;
        engine.advance(every, watch)?;
        if engine.generation() < due {
            break;
        }
        populations.push(engine.cells().population()?);
        if !watch(due) {
            break;
        }
    }
    Ok(())
}
