//! What every engine can do. Files and drawing stay out of it.

mod adaptive;
mod buffer;
mod cpu;
mod dense;
pub(crate) mod gpu;
mod hashlife;
mod options;
mod race;
mod reference;
mod remembered;
mod schedule;
mod simd;
mod switching;
#[cfg(test)]
mod tests;
mod transposed;
mod unbounded;

use crate::cells::CellSource;
use crate::cells::grid::Grid;
use crate::cells::hash::{Digest, Soup};
use crate::error::Result;
use crate::rule::Rule;
use crate::space::{Rect, Space, edges};
pub(crate) use adaptive::Outlook;
pub(crate) use cpu::cores;
pub(crate) use options::EngineOptions;
pub(crate) use simd::InstructionSet;
use std::fmt;

/// An engine with no live cells.
pub(crate) fn start(
    options: &EngineOptions,
    space: Space,
    rule: Rule,
    generation: u64,
) -> Result<Box<dyn Engine>> {
    start_expecting(options, space, rule, generation, Outlook::Unknown)
}

/// As `start`, for cells of which something is known beforehand.
pub(crate) fn start_expecting(
    options: &EngineOptions,
    space: Space,
    rule: Rule,
    generation: u64,
    outlook: Outlook,
) -> Result<Box<dyn Engine>> {
    match edges::Bounds::of(space) {
        Some(bounds) if transposed::suits(options, bounds) => {
            let turned = edges::Bounds { area: bounds.area.transposed(), ..bounds };
            let inner = adaptive::start(options, turned, rule, generation, outlook)
                .map_err(|error| error.at(format_args!("the {space} is run on its side")))?;
            Ok(Box::new(transposed::Transposed::new(inner, bounds.area, options.instruction_set())))
        }
        Some(bounds) => adaptive::start(options, bounds, rule, generation, outlook),
        None => unbounded::start(options, rule, generation),
    }
}

/// The ways to compute a generation. All give the same cells.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[non_exhaustive]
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
pub(crate) type Watch<'a> = &'a mut dyn FnMut(u64) -> bool;

/// A watch that notes in `going` whether `watch` has ever said to stop.
fn noting(going: &mut bool, watch: Watch) -> impl FnMut(u64) -> bool {
    move |generation| {
        *going = *going && watch(generation);
        *going
    }
}

/// Cells that can be changed and advanced. Coordinates are the world's.
pub(crate) trait Engine: CellSource + Send {
    /// What is really running: never `Auto`.
    fn kind(&self) -> EngineKind;

    fn generation(&self) -> u64;

    /// The name of the adapter that holds the cells, if one does.
    fn adapter(&self) -> Option<String> {
        None
    }

    /// The settings of the inner loop, for a benchmark to report.
    fn kernel(&self) -> Option<String> {
        None
    }

    /// Whether the cells are on the sparse engine, where empty and settled space costs nothing.
    fn is_sparse(&self) -> bool {
        false
    }

    /// The textures that hold the cells, if they are on a device. They stand until the next change.
    #[cfg_attr(not(feature = "viewer"), allow(dead_code, reason = "only a window reads it"))]
    fn resident(&self) -> Option<gpu::Resident> {
        None
    }

    /// Advances `count` generations, or fewer if `watch` says so, and returns once the work is done.
    /// After an error of memory the cells are still whole, at `generation()`.
    fn advance(&mut self, count: u64, watch: Watch) -> Result<()>;

    /// Replaces a rectangle of cells, which lies inside the grid.
    fn write(&mut self, cells: &Grid) -> Result<()>;

    /// An independent copy, made where the cells are kept. Until it is advanced it holds no more
    /// memory than the cells need, so it serves as a snapshot.
    fn fork(&self) -> Result<Box<dyn Engine>>;

    /// Roughly the bytes held now.
    fn memory(&self) -> u64;

    /// Roughly the bytes that it would hold if its whole grid came to life.
    fn busy_memory(&self) -> u64 {
        self.memory()
    }

    /// Gives an engine that is still empty its cells, which lie inside the grid.
    fn load(&mut self, cells: &dyn CellSource) -> Result<()> {
        let mut bands = cells.census()?.bounding_box.into_iter().flat_map(Rect::bands);
        bands.try_for_each(|band| self.write(&cells.read(band)?))
    }

    /// Replaces a rectangle of cells, which lies inside the grid, with soup.
    fn fill(&mut self, soup: Soup, area: Rect) -> Result<()> {
        area.bands().try_for_each(|band| self.write(&soup.grid(band)?))
    }

    fn population(&self) -> Result<u128> {
        Ok(self.census()?.population)
    }

    /// Asked only of bounded grids.
    fn digest(&self) -> Result<Digest> {
        Digest::of_cells(self)
    }

    /// Advances `every` generations `samples` times, adding the population after each to
    /// `populations`. If `watch` stops it, that may be between two samples.
    fn sample(&mut self, every: u64, samples: u64, populations: &mut Vec<u128>, watch: Watch) -> Result<()> {
        for _ in 0..samples {
            let due = self.generation() + every;
            self.advance(every, watch)?;
            if self.generation() < due {
                break;
            }
            populations.push(self.population()?);
            if !watch(due) {
                break;
            }
        }
        Ok(())
    }
}
