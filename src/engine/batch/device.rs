//! Gives each trial a workgroup of `shaders/batch`, whose `main.wgsl` says how the buffers are laid out.

use super::{Escape, Goal, Trial};
use crate::cells::grid::Grid;
use crate::engine::Watch;
use crate::error::{Error, Result};
use crate::gpu::Gpu;
use crate::gpu::batch::BatchConstants;
use crate::gpu::commands::{Commands, Extent};
use crate::gpu::kernel::GpuKernel;
use crate::rule::Rule;
use crate::rule::circuit::Circuit;
use crate::space::{Beyond, Joins, Rect, Surface};
use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering};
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
const HEADER_WORDS: usize = 4;
const MOST_ESCAPES: usize = 24;
const ESCAPE_SIDE: usize = 15;
const ESCAPE_WORDS: usize = 3 + ESCAPE_SIDE;

/// Soups differ twentyfold in length, so a dispatch that is meant to take this long may take a second.
const AIM: Duration = Duration::from_millis(50);

pub(crate) struct OnDevice {
    pub gpu: Arc<Gpu>,
    surface: Surface,
    circuits: [Circuit; 2],
    /// How many trials go in a dispatch. It follows their speed.
    portion: AtomicUsize,
}

impl OnDevice {
    pub fn suits(surface: Surface, rule: Rule) -> bool {
        surface.area.width.max(surface.area.height) <= LONGEST_SIDE
            && surface.beyond() != Beyond::Glued
            && rule.is_plain()
    }

    pub fn new(gpu: Arc<Gpu>, surface: Surface, rule: Rule) -> Self {
        Self { gpu, surface, circuits: Circuit::phases(rule), portion: AtomicUsize::new(8) }
    }

    pub fn run(&self, goal: Goal, mut trials: &mut [Trial], watch: Watch) -> Result<()> {
        while !trials.is_empty() {
            if !watch(0) {
                return Err(Error::cancelled());
            }
            let portion = self.portion.load(Ordering::Relaxed);
            let now;
            (now, trials) = trials.split_at_mut(portion.min(trials.len()));
            let started = Instant::now();
            self.gpu.guarded(|| self.dispatch(goal, now))?;
            if started.elapsed() > 2 * AIM {
                self.portion.store((portion / 2).max(4), Ordering::Relaxed);
            } else if started.elapsed() < AIM / 2 && now.len() == portion {
                self.portion.store(2 * portion, Ordering::Relaxed);
            }
        }
        Ok(())
    }

    fn dispatch(&self, goal: Goal, trials: &mut [Trial]) -> Result<()> {
        let area = self.surface.area;
        let mut given: Vec<u32> = Vec::new();
        for trial in &*trials {
            given.push(trial.generations);
            for cells in std::iter::once(&trial.cells).chain(&trial.other) {
                given.extend(bytemuck::cast_slice::<_, u32>(cells.words()));
            }
        }
        let grid_words = 2 * (area.width.div_ceil(64) * area.height) as usize;
        let escape_words = if goal == Goal::Ash { MOST_ESCAPES * ESCAPE_WORDS } else { 0 };
        let result_words = HEADER_WORDS + grid_words + escape_words;
        let bytes = (4 * result_words * trials.len()) as u64;

        let given = self.gpu.upload(bytemuck::cast_slice(&given), BufferUsages::STORAGE);
        let results = self.gpu.storage(bytes);
        let kernel = GpuKernel::Batch(BatchConstants {
            goal,
            width: area.width as u32,
            height: area.height as u32,
            wraps: self.surface.beyond() == Beyond::Wrapped,
            circuits: self.circuits,
        });
        let mut commands = Commands::new(&self.gpu);
        let resources = [&given, &results, &self.gpu.tally].map(wgpu::Buffer::as_entire_binding);
        commands.run(kernel, &resources, Extent::Items(trials.len() as u32))?;
        let results: Vec<u32> =
            commands.download(&results, bytes, bytemuck::pod_collect_to_vec)?.collect()?;

        for (trial, result) in trials.iter_mut().zip(results.chunks_exact(result_words)) {
            let (header, rest) = result.split_at(HEADER_WORDS);
            let (cells, escapes) = rest.split_at(grid_words);
            trial.generations = header[0];
            trial.found = (header[1] != 0).then_some(header[2]);
            trial.cells = Grid::new(area)?;
            bytemuck::cast_slice_mut(trial.cells.words_mut()).copy_from_slice(cells);
            let escapes = escapes.chunks_exact(ESCAPE_WORDS).take(header[3] as usize);
            trial.escapes = escapes.map(|words| escape(area, words)).collect::<Result<_>>()?;
        }
        Ok(())
    }
}

fn escape(plane: Rect, words: &[u32]) -> Result<Escape> {
    let centre = Rect::new(plane.x + i64::from(words[1]), plane.y + i64::from(words[2]), 1, 1);
    let half = ESCAPE_SIDE as u64 / 2;
    let mut cells = Grid::new(centre.grown(half, half))?;
    cells.words_mut().iter_mut().zip(&words[3..]).for_each(|(row, &word)| *row = word.into());
    Ok(Escape { generation: words[0], cells })
}
