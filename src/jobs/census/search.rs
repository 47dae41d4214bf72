//! A search of Catagolue's soups, on every core or on a GPU, that can be stopped and taken up again.

use super::counts::Census;
use super::coverage::SoupRange;
use super::progress::Progress;
use crate::analysis::census::{Counter, Soups};
use crate::engine::batch::{Batch, SOUP_PLANE};
use crate::engine::{EngineKind, EngineOptions, Watch, cores};
use crate::error::{Error, ErrorKind, Result};
use crate::jobs::driver::{Driver, Job};
use crate::jobs::guard::Guard;
use crate::jobs::observer::{Notice, Observer};
use crate::jobs::queue::Queue;
use crate::jobs::saving::Saving;
use crate::jobs::unfinished::JobKind;
use crate::space::{Surface, Symmetry};
use crate::world::WorldBuilder;
use std::ops::Range;
use std::path::Path;
use std::time::Duration;
use web_time::Instant;

/// Soups in one job on the CPU.
const PORTION: u64 = 64;
/// A search of fewer is over before a GPU has started.
const WORTH_A_GPU: u64 = 1 << 20;

/// Counts the objects that Catagolue's soups leave. It sends nothing anywhere.
///
/// ```
/// use torus_life::{SoupSearch, World};
///
/// let census = SoupSearch::new("example", 100).execute(World::builder(), &mut ())?;
/// assert_eq!(census.soups(), Some(100));
/// assert!(census.count("xs4_33") > 500);
/// # Ok::<(), torus_life::Error>(())
/// ```
#[derive(Clone, Debug)]
#[must_use]
pub struct SoupSearch {
    range: SoupRange,
    symmetry: Symmetry,
    pub(crate) saving: Saving,
}

impl SoupSearch {
    /// Searches `count` soups, each of which follows from `root` and its number.
    pub fn new(root: &str, count: u64) -> Self {
        Self {
            range: SoupRange { root: root.to_owned(), first: 0, count },
            symmetry: Symmetry::default(),
            saving: Saving::default(),
        }
    }

    /// Finishes the search that a checkpoint belongs to, with its soups and its rule, and goes on saving there.
    pub fn resume(checkpoint: impl AsRef<Path>) -> Self {
        Self { saving: Saving::resuming(checkpoint.as_ref()), ..Self::new("", 0) }
    }

    /// The number of the first soup, which is otherwise 0.
    pub fn first(mut self, number: u64) -> Self {
        self.range.first = number;
        self
    }

    /// The symmetry of the soups, which is otherwise `C1`.
    pub fn symmetry(self, symmetry: Symmetry) -> Self {
        Self { symmetry, ..self }
    }

    /// Saves the search here on a timer, at its end, and if it ends early.
    pub fn checkpoint(mut self, path: impl AsRef<Path>) -> Self {
        self.saving.checkpoint = Some(path.as_ref().to_owned());
        self
    }

    /// The timer, which is otherwise five minutes.
    pub fn checkpoint_every(mut self, interval: Duration) -> Self {
        self.saving.interval = interval;
        self
    }

    /// Searches under the rule, and on the engine and threads, that `world` describes. The counts are the same on
    /// all of them. Being cancelled is no error: [`Census::soups`] says how many were counted.
    pub fn execute(self, world: WorldBuilder, observer: &mut dyn Observer) -> Result<Census> {
        self.run(world, observer, |_| Ok(())).map(|(census, _)| census)
    }

    /// As `execute`, and says whether the search was finished. It is saved as unfinished if `announce` fails.
    pub(crate) fn run(
        self,
        world: WorldBuilder,
        observer: &mut dyn Observer,
        announce: impl FnOnce(&Census) -> Result<()>,
    ) -> Result<(Census, bool)> {
        if world.pattern.is_some() || world.soup.is_some() || world.surface()? != Surface::UNBOUNDED {
            return Err(Error::input(
                "Catagolue's soups are on the unbounded plane, and take no grid or pattern",
            ));
        }
        let mut driver = self.saving.driver(JobKind::Census)?;
        let progress = match &self.saving.resume {
            Some(path) => {
                let progress = Progress::open(path).map_err(|error| error.at(path.display()))?;
                observer.notice(&Notice::Status(format!("resuming {}", progress.position())));
                progress
            }
            None => {
                // A soup has no marks, so they change nothing that is counted.
                let rule = world.chosen_rule().without_marks();
                let soups = Soups { rule, symmetry: self.symmetry, root: self.range.root.clone() };
                Progress::new(soups, &self.range)?
            }
        };
        let mut job = SearchJob { progress, options: world.engine };
        match driver.run(&mut job, observer, |job| announce(&job.progress.census)) {
            // Only the last checkpoint is lost, and the counts are wanted all the same.
            Err(error) if driver.is_finished() && error.kind() != ErrorKind::ClosedPipe => {
                observer.notice(&Notice::warning(error));
            }
            outcome => outcome?,
        }
        Ok((job.progress.census, driver.is_finished()))
    }
}

struct SearchJob {
    progress: Progress,
    options: EngineOptions,
}

impl Job for SearchJob {
    const SPARE_STEM: &str = "torus-life-census";

    fn work(&mut self, driver: &mut Driver, observer: &mut dyn Observer) -> Result<()> {
        let progress = &mut self.progress;
        let soups = progress.soups.clone();
        let end = progress.range.first + progress.range.count;
        let remaining = progress.range.first + progress.done()..end;
        let workers = self.options.threads.unwrap_or_else(cores).min(4 * cores());
        let options =
            &EngineOptions { memory: self.options.memory.shared_by(workers), ..self.options.clone() };
        let batch = match soups.batch(options)? {
            None if options.kind == EngineKind::Auto && end - remaining.start >= WORTH_A_GPU => {
                card_if_faster(&soups, options, workers)
            }
            batch => batch,
        };
        progress.census.engine = Some(match options.kind {
            _ if batch.is_some() || options.needs_a_gpu() => EngineKind::Gpu,
            EngineKind::Auto => EngineKind::Cpu,
            kind => kind,
        });

        let portion = batch
            .as_ref()
            .map_or(PORTION, |batch| batch.preferred_batch_size(SOUP_PLANE, options.memory) as u64);
        let jobs =
            remaining.step_by(portion as usize).map(|first| first..end.min(first.saturating_add(portion)));
        let new_worker = || {
            let mut counter = Counter::new(&soups, options);
            let batch = batch.as_ref();
            move |numbers: Range<u64>, watch: Watch| {
                Ok((numbers.end - numbers.start, counter.count(numbers, batch, watch)?))
            }
        };
        let mut lap = Instant::now();
        Queue { workers, backlog: 1 << 12 }.run(jobs, new_worker, observer, |(count, counts), observer| {
            let progress = &mut self.progress;
            progress.add(count, counts, observer);
            progress.census.seconds += std::mem::replace(&mut lap, Instant::now()).elapsed().as_secs_f64();
            observer.progress(progress.done(), progress.range.count);
            driver.save_if_due(self)
        })
    }

    fn save(&mut self, path: &Path, is_finished: bool, _: &mut Guard) -> Result<()> {
        self.progress.save(path, is_finished)
    }

    fn position(&self) -> String {
        self.progress.position()
    }

    fn has_work_to_lose(&self, _: &Error) -> bool {
        self.progress.done() > 0
    }
}

/// Times a card against one core, on a few soups. A software adapter has no chance.
fn card_if_faster(soups: &Soups, options: &EngineOptions, workers: usize) -> Option<Batch> {
    let batch = soups.batch(&EngineOptions { kind: EngineKind::Gpu, ..options.clone() }).ok()??;
    batch.gpu().filter(|gpu| !gpu.is_software())?;
    let mut counter = Counter::new(soups, options);
    let mut rate = |batch: Option<&Batch>, count: u64| {
        let started = Instant::now();
        counter.count(0..count, batch, &mut |_| started.elapsed() < Duration::from_secs(1)).ok()?;
        Some(count as f64 / started.elapsed().as_secs_f64())
    };
    // The first turn compiles the kernel and meets the common objects.
    rate(Some(&batch), 1024)?;
    let on_the_card = rate(Some(&batch), 4096)?;
    (on_the_card > rate(None, 1024)? * workers as f64).then_some(batch)
}
