//! Gives each trial a workgroup of `shaders/batch`, whose `main.wgsl` says how the buffers are laid out.

use super::{BatchWorld, Escape, Goal};
use crate::cells::grid::Grid;
use crate::engine::Watch;
use crate::error::{Error, Result};
use crate::gpu::Gpu;
use crate::gpu::batch::BatchConstants;
use crate::gpu::commands::{Commands, round_trip_of};
use crate::gpu::dispatch_size::DispatchSize;
use crate::gpu::kernel::GpuKernel;
use crate::gpu::pacer::{FIRST_PACE, device_time};
use crate::rule::Rule;
use crate::rule::circuit::Circuit;
use crate::space::{Beyond, Joins, Rect, Surface};
use parking_lot::Mutex;
use std::ops::RangeInclusive;
use std::sync::Arc;
use std::time::Duration;
use web_time::Instant;
use wgpu::BufferUsages;

/// An invocation for each row is as many as any adapter must allow.
const LONGEST_SIDE: u64 = 256;
/// Where `Goal::Ash` runs a soup.
pub(crate) const SOUP_PLANE: Surface =
    Surface { area: Rect::centred(LONGEST_SIDE, LONGEST_SIDE), joins: Joins::Nowhere };
/// For so many generations after an escape, no other cell comes within so many of its centre: see `escapes.wgsl`.
pub(crate) const ESCAPE_GENERATIONS: u64 = 96;
pub(crate) const ESCAPE_REACH: u64 = 24;

// As in the shaders, in words of 32 bits.
const MOST_ESCAPES: usize = 24;
const ESCAPE_SIDE: usize = 15;
const ESCAPE_WORDS: usize = 3 + ESCAPE_SIDE;

/// How long a dispatch should take. Each is waited for, so it is longer than an engine's.
const AIM: Duration = Duration::from_millis(50);
/// The generations in a round. A shorter one would go on loading and storing, and is cut by worlds instead. In a
/// longer one a single world could outlast the aim, and llvmpipe would end its loops.
const ROUND: RangeInclusive<u32> = 64..=2048;

pub(crate) struct OnDevice {
    pub gpu: Arc<Gpu>,
    surface: Surface,
    circuits: [Circuit; 2],
    /// Seconds for a unit of work, as last found.
    pace: Mutex<f64>,
}

/// `Progress` in `main.wgsl`, which says what the fields mean.
#[repr(C)]
#[derive(Clone, Copy, Default, bytemuck::Pod, bytemuck::Zeroable)]
pub(super) struct Progress {
    pub world: u32,
    pub status: u32,
    pub last: u32,
    pub pause: u32,
    pub generation: u32,
    pub copied: u32,
    pub span: u32,
    pub escapes: u32,
}

impl Progress {
    const PAUSED: u32 = 1;
    const FOUND: u32 = 3;
}

/// The buffers of `main.wgsl` that last from one round to the next.
struct Worlds {
    given: wgpu::Buffer,
    results: wgpu::Buffer,
    others: wgpu::Buffer,
}

impl OnDevice {
    pub fn suits(surface: Surface, rule: &Rule) -> bool {
        surface.area.width.max(surface.area.height) <= LONGEST_SIDE
            && surface.beyond() != Beyond::Glued
            && rule.is_binary_3x3()
    }

    pub fn new(gpu: Arc<Gpu>, surface: Surface, rule: &Rule) -> Self {
        Self { gpu, surface, circuits: Circuit::phases(rule), pace: Mutex::new(FIRST_PACE) }
    }

    /// Goes in rounds, each of which takes all the unfinished worlds as far as there is time for. Nobody knows
    /// beforehand how long a world will last, but the work in a round has a bound.
    pub fn run(&self, goal: Goal, trials: &mut [BatchWorld], watch: Watch) -> Result<()> {
        if trials.is_empty() {
            return Ok(());
        }
        self.gpu.guarded(|| {
            let worlds = self.upload(goal, trials);
            let start = |(world, trial): (u32, &BatchWorld)| Progress {
                world,
                last: trial.generations,
                span: Goal::FIRST_SPAN,
                ..Progress::default()
            };
            let mut running: Vec<_> = (0..).zip(&*trials).map(start).collect();
            let mut latest = running.clone();
            while !running.is_empty() {
                if !watch(0) {
                    return Err(Error::cancelled());
                }
                running = self.round(goal, &worlds, running)?;
                running.iter().for_each(|progress| latest[progress.world as usize] = *progress);
                running.retain(|progress| progress.status == Progress::PAUSED);
            }
            self.download(goal, &worlds, &latest, trials)
        })
    }

    fn grid_words(&self) -> usize {
        2 * (self.surface.area.width.div_ceil(64) * self.surface.area.height) as usize
    }

    fn result_words(&self, goal: Goal) -> usize {
        self.grid_words() + if goal == Goal::Ash { MOST_ESCAPES * ESCAPE_WORDS } else { 0 }
    }

    fn upload(&self, goal: Goal, trials: &[BatchWorld]) -> Worlds {
        let grids = trials.iter().flat_map(|trial| std::iter::once(&trial.cells).chain(&trial.other));
        let given: Vec<u64> = grids.flat_map(Grid::words).copied().collect();
        let for_each_world = |words: usize| self.gpu.storage((4 * words * trials.len()) as u64);
        Worlds {
            given: self.gpu.upload(bytemuck::cast_slice(&given), BufferUsages::STORAGE),
            results: for_each_world(self.result_words(goal)),
            others: for_each_world(if goal == Goal::End { 1 } else { self.grid_words() }),
        }
    }

    fn round(&self, goal: Goal, worlds: &Worlds, mut running: Vec<Progress>) -> Result<Vec<Progress>> {
        let area = self.surface.area;
        let kernel = &GpuKernel::Batch(BatchConstants {
            goal,
            width: area.width as u32,
            height: area.height as u32,
            wraps: self.surface.beyond() == Beyond::Wrapped,
            circuits: self.circuits,
        });
        let dispatch_size = |worlds: usize, generations: u64| {
            DispatchSize::items(worlds as u32).each_of(area.height * generations)
        };
        let budget = AIM.as_secs_f64() / *self.pace.lock();
        #[cfg(test)]
        let budget = self.gpu.faults.budget(budget);
        let fitting = (budget / dispatch_size(running.len(), 1).work(kernel)) as u32;
        let mut longest = 0;
        for progress in &mut running {
            let generations = fitting.clamp(*ROUND.start(), *ROUND.end());
            progress.pause = progress.last.min(progress.generation + generations);
            longest = longest.max(progress.pause.saturating_sub(progress.generation));
        }

        let usage = BufferUsages::STORAGE | BufferUsages::COPY_SRC;
        let list = self.gpu.upload(bytemuck::cast_slice(&running), usage);
        let resources = [&worlds.given, &list, &worlds.results, &worlds.others, &self.gpu.tally];
        // Compiling is no part of the time.
        self.gpu.pipeline(kernel)?;
        let round_trip = round_trip_of(&self.gpu)?;
        let started = Instant::now();
        let mut commands = Commands::with_budget(&self.gpu, budget);
        let resources = resources.map(wgpu::Buffer::as_entire_binding);
        commands.run(kernel.clone(), &resources, dispatch_size(running.len(), longest.into()))?;
        let after: Vec<Progress> =
            commands.download(&list, list.size(), bytemuck::pod_collect_to_vec)?.collect()?;

        let done =
            after.iter().zip(&running).map(|(after, before)| u64::from(after.generation - before.generation));
        let work = dispatch_size(1, done.sum()).work(kernel);
        let mut pace = self.pace.lock();
        *pace = pace_after(*pace, work, started.elapsed(), round_trip);
        Ok(after)
    }

    fn download(
        &self,
        goal: Goal,
        worlds: &Worlds,
        ends: &[Progress],
        trials: &mut [BatchWorld],
    ) -> Result<()> {
        let area = self.surface.area;
        let results = Commands::new(&self.gpu).download(
            &worlds.results,
            worlds.results.size(),
            bytemuck::pod_collect_to_vec,
        )?;
        let results: Vec<u32> = results.collect()?;
        for ((trial, end), result) in
            trials.iter_mut().zip(ends).zip(results.chunks_exact(self.result_words(goal)))
        {
            let (cells, escapes) = result.split_at(self.grid_words());
            trial.generations = end.generation;
            trial.found = (end.status == Progress::FOUND).then_some(end.generation - end.copied);
            trial.cells = Grid::new(area)?;
            bytemuck::cast_slice_mut(trial.cells.words_mut()).copy_from_slice(cells);
            let escapes = escapes.chunks_exact(ESCAPE_WORDS).take(end.escapes as usize);
            trial.escapes = escapes.map(|words| escape(area, words)).collect::<Result<_>>()?;
        }
        Ok(())
    }
}

/// The estimate of the seconds for a unit of work, after so much has been answered in `elapsed`.
pub(super) fn pace_after(pace: f64, work: f64, elapsed: Duration, round_trip: Duration) -> f64 {
    let busy = device_time(elapsed, round_trip);
    let measured = (busy.as_secs_f64() / work).clamp(pace / 4.0, pace * 4.0);
    // The last few worlds leave most of a card idle, so a short round is never taken to show that it is slow.
    if busy > AIM { measured } else { measured.min(pace) }
}

fn escape(plane: Rect, words: &[u32]) -> Result<Escape> {
    let centre = Rect::new(plane.x + i64::from(words[1]), plane.y + i64::from(words[2]), 1, 1);
    let half = ESCAPE_SIDE as u64 / 2;
    let mut cells = Grid::new(centre.grown(half, half))?;
    cells.words_mut().iter_mut().zip(&words[3..]).for_each(|(row, &word)| *row = word.into());
    Ok(Escape { generation: words[0], cells })
}
