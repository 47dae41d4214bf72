//! Times an engine on a soup.

use crate::cells::hash::Soup;
use crate::engine::EngineOptions;
use crate::error::{Error, Result};
use crate::space::Size;
use crate::world::WorldBuilder;
use web_time::Instant;

const SOUP: Soup = Soup { density: 0.5, seed: 1 };

/// Long enough to compile every kernel and to touch every page.
const WARM_UP_GENERATIONS: u64 = 32;

/// Repeats stop early after this long, once there are enough for a median.
const TIME_LIMIT_SECONDS: f64 = 10.0;
const FEWEST_REPEATS: usize = 3;

#[derive(Clone, serde::Serialize)]
pub(crate) struct Measurement {
    pub engine: String,
    pub adapter: Option<String>,
    pub kernel: Option<String>,
    pub rule: String,
    pub topology: String,
    pub width: u64,
    pub height: u64,
    pub generations: u64,
    pub repeats: usize,
    /// The median.
    pub seconds: f64,
    pub updates_per_second: f64,
    /// The longest time less the shortest, as a share of the median.
    pub spread: f64,
    /// Of the last generation, as `run --json` gives it.
    pub digest: String,
}

/// Runs the 50% soup of seed 1 on the grid and engine of `builder`, computing every cell.
pub(crate) fn measure(
    builder: WorldBuilder,
    size: Size,
    generations: u64,
    repeats: usize,
) -> Result<Measurement> {
    let engine = EngineOptions { never_skip: true, ..builder.engine.clone() };
    let mut world = WorldBuilder { engine, ..builder.size(size) }.build()?;
    world.advance(generations.min(WARM_UP_GENERATIONS + generations % WARM_UP_GENERATIONS))?;
    torus_life_cpu::finish_programs();

    let mut times = Vec::<f64>::new();
    let mut digests = Vec::new();
    while times.len() < repeats
        && (times.len() < FEWEST_REPEATS || times.iter().sum::<f64>() < TIME_LIMIT_SECONDS)
    {
        // Some rules treat odd generations differently.
        world.advance(world.generation() % 2)?;
        world.fill(SOUP, size.area())?;
        let start = Instant::now();
        world.advance(generations)?;
        times.push(start.elapsed().as_secs_f64());
        digests.push(world.cells().digest()?.to_u64());
    }
    digests.dedup();
    let [digest] = digests[..] else {
        return Err(Error::machine(format_args!(
            "the {} engine gave different cells on a repeat",
            world.engine()
        )));
    };

    times.sort_by(f64::total_cmp);
    let seconds = times[(times.len() - 1) / 2].midpoint(times[times.len() / 2]);
    Ok(Measurement {
        engine: world.engine().to_string(),
        adapter: world.adapter(),
        kernel: world.kernel(),
        rule: world.rule().to_string(),
        topology: world.topology().to_string(),
        width: size.width(),
        height: size.height(),
        generations,
        repeats: times.len(),
        seconds,
        updates_per_second: size.area().cells() as f64 * generations as f64 / seconds,
        spread: (times[times.len() - 1] - times[0]) / seconds,
        digest: format!("{digest:016x}"),
    })
}
