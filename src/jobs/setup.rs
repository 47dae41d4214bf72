//! From a request to a job: settles the plan, takes the files and builds the world.

use super::checkpoint::{self, Checkpoint};
use super::delivery::Outcome;
use super::driver::{DEFAULT_INTERVAL, Driver};
use super::files::{self, PatternSource};
use super::guard::Guard;
use super::job::RunJob;
use super::lock;
use super::observer::{Notice, Observer};
use super::picture::PictureRenderer;
use super::plan::{Plan, Position, Saved, StoredPath, expected_generations};
use super::request::Run;
use super::style::Style;
use super::unfinished::JobKind;
use crate::analysis::CycleSearch;
use crate::engine::EngineOptions;
use crate::error::{Error, Result};
use crate::format::atomic;
use crate::units::with_commas;
use crate::world::WorldBuilder;
use std::num::NonZeroU64;
use std::path::PathBuf;
use std::time::Duration;

/// A run whose plan is settled. No file has been changed yet.
pub(crate) struct Setup {
    pub plan: Plan,
    request: Run,
    /// What it resumes from.
    source: Option<Resumed>,
    pub driver: Driver,
}

struct Resumed {
    path: PathBuf,
    file: Checkpoint,
    position: Position,
}

impl Run {
    /// Builds the world and does the run. A resumed run has its cells, grid and rule in the checkpoint, and
    /// takes from `world` only the engine, adapter, threads and memory.
    ///
    /// Being cancelled is no error: see [`Outcome::finished`]. The message of an error says where the run
    /// was saved, if it was.
    pub fn execute(self, world: WorldBuilder, observer: &mut dyn Observer) -> Result<Outcome> {
        let (mut job, mut driver) = self.prepare()?.claim()?.build(world, observer)?;
        match job.run(&mut driver, observer, |_| Ok(())) {
            Ok(()) => Ok(job.into_outcome(&driver)),
            Err(error) => Err(match driver.rescued() {
                Some(checkpoint) => error.at(Notice::Saved(checkpoint.to_owned())),
                None => error,
            }),
        }
    }

    pub(crate) fn prepare(self) -> Result<Setup> {
        let Some(path) = self.resume.clone() else { return Ok(Setup::new(self.plan()?, self, None)) };
        // `/dev/stdin` may be the checkpoint to read, but only the file behind it can be replaced.
        let path = if atomic::is_stream(&path) && path.is_file() { atomic::identity(&path) } else { path };
        JobKind::Run.expect_at(&path, self.wording)?;
        let file = Checkpoint::open(&path)?;
        let saved: Saved = file.state()?;
        let plan = saved.plan_read_from(&path);
        if let Some(output) = plan.output_files().find(|output| output.is_file())
            && self.outputs.is_empty()
            && saved.output_is_in_doubt(&path)
        {
            return Err(Error::input(format_args!(
                "{} is a link to another folder, so its run may not mean to replace {}: name the file with {}",
                path.display(),
                output.display(),
                self.wording.output
            )));
        }
        Ok(Setup::new(self.amend(plan)?, self, Some(Resumed { path, file, position: saved.position })))
    }

    fn plan(&self) -> Result<Plan> {
        let every = NonZeroU64::new(self.every.unwrap_or(1));
        Ok(Plan {
            generations: self.generations.unwrap_or_default(),
            until_stable: self.until_stable,
            every: every.ok_or_else(|| Error::input("the interval is at least 1 generation"))?,
            outputs: self.outputs.iter().cloned().map(StoredPath).collect(),
            stats: self.stats.clone().map(StoredPath),
            frames: self.frames.clone().map(StoredPath),
            observe_frames: self.observe_frames,
            style: self.style.clone(),
            crops: true,
            checkpoint_seconds: self.checkpoint_seconds.unwrap_or(DEFAULT_INTERVAL.as_secs_f64()),
        })
    }

    /// The plan of a resumed run. The request may say where its files now are, but not change its course.
    fn amend(&self, mut plan: Plan) -> Result<Plan> {
        let had_gif = plan.gif().is_some();
        if !self.outputs.is_empty() {
            plan.outputs = self.outputs.iter().cloned().map(StoredPath).collect();
        }
        let wording = self.wording;
        let their_style =
            Style { trails: self.style.trails, hexagons: self.style.hexagons, ..plan.style.clone() };
        let conflicts = [
            (
                wording.generations,
                self.generations.is_some_and(|generations| generations != plan.generations),
            ),
            (wording.every, self.every.is_some_and(|every| every != plan.every.get())),
            (wording.until_stable, self.until_stable && !plan.until_stable),
            (wording.stats, self.stats.is_some() && plan.stats.is_none()),
            (wording.frames, self.frames.is_some() && plan.frames.is_none()),
            (wording.output, had_gif != plan.gif().is_some()),
            ("observing frames", self.observe_frames && !plan.observe_frames),
            ("the style of the pictures", self.style != Style::DEFAULT && self.style != their_style),
        ];
        if let Some((setting, _)) = conflicts.into_iter().find(|&(_, conflicts)| conflicts) {
            return Err(Error::input(format_args!(
                "{setting} does not fit the run that is being resumed; to start another run from its cells, \
                 give the checkpoint as the pattern"
            )));
        }
        plan.stats = self.stats.clone().map(StoredPath).or(plan.stats);
        plan.frames = self.frames.clone().map(StoredPath).or(plan.frames);
        plan.checkpoint_seconds = self.checkpoint_seconds.unwrap_or(plan.checkpoint_seconds);
        Ok(plan)
    }
}

impl Setup {
    fn new(plan: Plan, request: Run, source: Option<Resumed>) -> Self {
        let resumed_from = source.as_ref().map(|source| source.path.clone());
        let checkpoint = request.checkpoint.clone().or(resumed_from.clone());
        let mut driver = Driver::new(Guard::new(request.wording), checkpoint, resumed_from);
        driver.interval = Duration::try_from_secs_f64(plan.checkpoint_seconds).unwrap_or(Duration::MAX);
        driver.makes_spares = request.always_saves || plan.writes_anything();
        Self { plan, request, source, driver }
    }

    /// Checks the run's files and locks them.
    pub fn claim(mut self) -> Result<Self> {
        let plan = &self.plan;
        let wording = self.request.wording;
        let Driver { guard, checkpoint, .. } = &mut self.driver;
        let checkpoint = checkpoint.as_deref();
        let source = self.source.as_ref().map(|source| &*source.path);
        let saves_to_source =
            source.zip(checkpoint).is_some_and(|(one, other)| files::is_same_file(one, other));
        let other_source =
            source.filter(|_| !saves_to_source).map(|path| PatternSource::File(path.to_owned()));

        plan.style.check(wording)?;
        files::check_targets(plan, checkpoint)?;
        files::check_distinct(
            plan,
            checkpoint,
            other_source.as_ref().or(self.request.input.as_ref()),
            wording,
        )?;

        match (checkpoint, &self.source) {
            (Some(path), Some(source)) if saves_to_source => {
                guard.lock(path)?;
                source.file.check_current()?;
            }
            (Some(path), _) => guard.claim(path)?,
            (None, _) => {}
        }
        plan.gif().map_or(Ok(()), |gif| guard.lock(gif))?;
        for file in plan.growing_files() {
            match source {
                // Opening it checks that it is the run's own.
                Some(source) => {
                    guard.lock(&file)?;
                    // As when the run is saved, a full disk is no reason to stop here.
                    let _ = guard.reserve(&file, source);
                }
                None => guard.claim(&file)?,
            }
        }
        plan.output_files().try_for_each(|output| guard.check(output))?;
        files::folders(plan, checkpoint).iter().for_each(|folder| lock::clear_leftovers(folder));
        Ok(self)
    }

    /// Builds the world, which cannot be cancelled. A resumed run takes only the machine from `builder`.
    pub fn build(mut self, builder: WorldBuilder, observer: &mut dyn Observer) -> Result<(RunJob, Driver)> {
        let job = match self.source.take() {
            Some(source) => self.resume(source, builder.engine, observer)?,
            None => self.begin(builder, observer)?,
        };
        let surface = job.world.surface();
        let shows_all = job.plan.draws_the_result() || job.plan.draws_frames() && !job.plan.style.follow;
        if let Some(area) = job.plan.style.fixed_area(surface).filter(|_| shows_all) {
            // A picture that is too large is refused now.
            PictureRenderer::new(&job.plan.style, &job.world, area, job.wording)?.admit(&job.world)?;
        }
        Ok((job, self.driver))
    }

    fn begin(&self, mut builder: WorldBuilder, observer: &mut dyn Observer) -> Result<RunJob> {
        let plan = &self.plan;
        files::check_states(plan, &builder.chosen_rule())?;
        if let Some((input, pattern)) = self.request.input.as_ref().zip(builder.pattern.as_ref()) {
            files::check_replacement(plan, input, pattern, &builder.chosen_rule(), builder.rule.is_some())?;
        }
        builder.job_length = Some(expected_generations(plan.generations, plan.until_stable));
        let world = builder.build()?;
        world.warnings().iter().for_each(|warning| observer.notice(&Notice::warning(warning)));
        let last = world.generation_after(plan.generations)?;
        let search = plan.until_stable.then(|| CycleSearch::new(&world, last)).transpose()?;
        let position = Position { first: world.generation(), last, ..Position::default() };
        Ok(RunJob::new(plan.clone(), position, world, search, self.request.wording))
    }

    fn resume(&self, source: Resumed, machine: EngineOptions, observer: &mut dyn Observer) -> Result<RunJob> {
        let Resumed { path, file, mut position } = source;
        let plan = self.plan.clone();
        let cells = machine.memory.reading(|| file.cells())?;
        files::check_states(&plan, &cells.rule())?;
        if !position.is_at(cells.generation, &plan) {
            return Err(checkpoint::damaged("its cells are not of the run's generation").at(path.display()));
        }
        let expected = expected_generations(position.last - cells.generation, plan.until_stable);
        let builder = WorldBuilder { engine: machine, job_length: Some(expected), ..WorldBuilder::default() };
        let world = builder.clone().pattern(cells).build()?;
        let probes = std::mem::take(&mut position.probes);
        let mut start = file.start()?.map(|start| builder.pattern(start).build()).transpose()?;
        let lead_up = start.take_if(|_| position.keeps_lead_up);
        let search =
            start.map(|start| CycleSearch::resume(start, probes, &world, position.last)).transpose()?;
        let names: Vec<_> = plan.outputs.iter().map(|place| place.0.to_string_lossy()).collect();
        let targets = (!names.is_empty()).then(|| format!(", for {}", names.join(" and ")));
        observer.notice(&Notice::Status(format!(
            "resuming at generation {} of {}{}",
            with_commas(world.generation()),
            with_commas(position.last),
            targets.unwrap_or_default()
        )));
        for name in &position.abandoned {
            observer.notice(&Notice::warning(format_args!(
                "{name} could not be written, and this run will not finish it"
            )));
        }
        let mut job = RunJob::new(plan, position, world, search, self.request.wording);
        job.lead_up = lead_up;
        Ok(job)
    }
}
