//! A world that Python's threads can share.

use crate::blueprint::Blueprint;
use crate::call::{Follower, Progress, call};
use crate::census::Census;
use numpy::{IntoPyArray, PyArray1, PyReadonlyArray1};
use pyo3::exceptions::PyMemoryError;
use pyo3::prelude::*;
use std::path::PathBuf;
use std::process;
use std::sync::{Mutex, MutexGuard, PoisonError, TryLockError};
use std::thread::{self, ThreadId};
use std::time::Duration;
use torus_life::{Error, Grid, Identity, ObjectCount, Observer, Rect, Result, Run};

/// `x`, `y`, width and height.
pub type Area = (i64, i64, u64, u64);

pub fn rect((x, y, width, height): Area) -> Rect {
    Rect::new(x, y, width, height)
}

#[pyclass(frozen, module = "torus_life._native")]
pub struct World {
    world: Mutex<torus_life::World>,
    /// The process and the thread that hold `world`.
    user: Mutex<Option<(u32, ThreadId)>>,
    // These never change, so they can be read while the world is busy.
    #[pyo3(get)]
    rule: String,
    #[pyo3(get)]
    rule_definition: Option<String>,
    #[pyo3(get)]
    states: u16,
    #[pyo3(get)]
    topology: String,
    #[pyo3(get)]
    grid: Option<String>,
    #[pyo3(get)]
    size: Option<(u64, u64)>,
}

#[pymethods]
impl World {
    #[new]
    fn new(py: Python, blueprint: &Blueprint) -> PyResult<Self> {
        call(py, None, |follower| {
            let world = blueprint.builder.clone().build()?;
            follower.warnings.extend_from_slice(world.warnings());
            Ok(Self {
                rule: world.rule().to_string(),
                rule_definition: world.rule().definition().map(str::to_owned),
                states: world.rule().states(),
                topology: world.topology().to_string(),
                grid: world.grid(),
                size: world.size().map(|size| (size.width(), size.height())),
                world: Mutex::new(world),
                user: Mutex::new(None),
            })
        })
    }

    fn generation(&self, py: Python) -> PyResult<u64> {
        self.with(py, None, |world, _| Ok(world.generation()))
    }

    fn population(&self, py: Python) -> PyResult<u128> {
        self.with(py, None, |world, _| world.population())
    }

    fn digest(&self, py: Python) -> PyResult<Option<u64>> {
        self.with(py, None, |world, _| world.digest())
    }

    fn bounding_box(&self, py: Python) -> PyResult<Option<Area>> {
        let live = self.with(py, None, |world, _| world.bounding_box())?;
        Ok(live.map(|live| (live.x, live.y, live.width, live.height)))
    }

    fn engine(&self, py: Python) -> PyResult<String> {
        self.with(py, None, |world, _| Ok(world.engine().to_string()))
    }

    fn adapter(&self, py: Python) -> PyResult<Option<String>> {
        self.with(py, None, |world, _| Ok(world.adapter()))
    }

    /// The name, the author and the comments.
    fn notes(&self, py: Python) -> PyResult<(Option<String>, Option<String>, String)> {
        self.with(py, None, |world, _| {
            Ok((
                world.name().map(str::to_owned),
                world.author().map(str::to_owned),
                world.comments().join("\n"),
            ))
        })
    }

    /// Sets those that are given.
    #[pyo3(signature = (*, name = None, author = None, comments = None))]
    fn set_notes(
        &self,
        py: Python,
        name: Option<&str>,
        author: Option<&str>,
        comments: Option<&str>,
    ) -> PyResult<()> {
        self.with(py, None, |world, _| {
            name.into_iter().for_each(|name| world.set_name(name));
            author.into_iter().for_each(|author| world.set_author(author));
            comments.map_or(Ok(()), |comments| world.set_comments(comments))
        })
    }

    /// Never waits: a world that is in use is of no use to a forked process anyway.
    fn is_on_a_gpu(&self) -> bool {
        self.world.try_lock().is_ok_and(|world| world.adapter().is_some())
    }

    /// Sees to it that the world is never freed.
    fn leak(own: Py<Self>) {
        std::mem::forget(own);
    }

    fn read<'py>(&self, py: Python<'py>, area: Area) -> PyResult<Bound<'py, PyArray1<u8>>> {
        Ok(self.with(py, None, |world, _| world.read(rect(area))?.to_states())?.into_pyarray(py))
    }

    fn write(&self, py: Python, area: Area, states: PyReadonlyArray1<u8>) -> PyResult<()> {
        let states = states.as_slice()?;
        self.with(py, None, |world, _| world.write(&Grid::from_states(rect(area), states)?))
    }

    /// Returns the warnings, since only the caller knows whether the file is the user's.
    fn save(&self, py: Python, path: PathBuf) -> PyResult<Vec<String>> {
        self.with(py, None, |world, _| world.save(path))
    }

    fn copy_into(&self, py: Python, blueprint: &Blueprint) -> PyResult<Blueprint> {
        self.with(py, None, |world, _| Ok(blueprint.with_builder(blueprint.builder.clone().copy_of(world)?)))
    }

    fn advance(&self, py: Python, generations: u64, progress: Progress) -> PyResult<()> {
        self.with(py, progress, |world, follower| {
            advance(world, generations, follower, world.generation(), generations)
        })
    }

    /// Returns the period, if a cycle was found.
    fn advance_until_stable(
        &self,
        py: Python,
        machine: &Blueprint,
        generations: u64,
        progress: Progress,
    ) -> PyResult<Option<u64>> {
        self.with(py, progress, |world, follower| {
            let copy_of = |world: &torus_life::World| machine.builder.clone().copy_of(world);
            let outcome = Run::new(generations).until_stable(true).execute(copy_of(world)?, follower)?;
            // The run's own world has chosen its engine for a job that is now over.
            *world = copy_of(&outcome.world)?.build()?;
            Ok(outcome.period)
        })
    }

    /// Advances, and returns the generation that it began at and the population every so often from there.
    fn populations(
        &self,
        py: Python,
        generations: u64,
        every: std::num::NonZeroU64,
        progress: Progress,
    ) -> PyResult<(u64, Vec<u128>)> {
        let samples = generations / every;
        let mut populations = Vec::new();
        populations.try_reserve_exact(usize::try_from(samples)?.saturating_add(1)).map_err(|_| {
            PyMemoryError::new_err(format!("{samples} rows of statistics do not fit in memory: raise every"))
        })?;
        self.with(py, progress, |world, follower| {
            let start = world.generation();
            populations.push(world.population()?);
            for _ in 0..samples {
                advance(world, every.get(), follower, start, generations)?;
                if follower.is_cancelled() {
                    return Ok((start, populations));
                }
                populations.push(world.population()?);
            }
            advance(world, generations % every, follower, start, generations)?;
            Ok((start, populations))
        })
    }

    fn identify(&self, py: Python, limit: Option<u64>, progress: Progress) -> PyResult<IdentityFields> {
        self.with(py, progress, |world, follower| {
            let identity = world.identify(limit, follower)?;
            follower.finish_at(identity.generations);
            Ok(IdentityFields::of(identity))
        })
    }

    fn census(&self, py: Python, limit: Option<u64>, progress: Progress) -> PyResult<Census> {
        self.with(py, progress, |world, follower| {
            let census = world.census(limit, follower, |_, _, _| Ok(()))?;
            follower.finish_at(census.generation().map_or(0, |end| end - world.generation()));
            Ok(Census(census))
        })
    }
}

impl World {
    /// As `call`, once no other thread is using the world.
    fn with<T: Send>(
        &self,
        py: Python,
        progress: Progress,
        work: impl FnOnce(&mut torus_life::World, &mut Follower) -> Result<T> + Send,
    ) -> PyResult<T> {
        call(py, progress, |follower| {
            let mut world = self.wait_for_a_turn(follower)?;
            *self.user() = Some((process::id(), thread::current().id()));
            let outcome = work(&mut world, follower);
            *self.user() = None;
            outcome
        })
    }

    /// Polls, so that Ctrl+C ends the wait.
    fn wait_for_a_turn(&self, follower: &mut Follower) -> Result<MutexGuard<'_, torus_life::World>> {
        while !follower.is_cancelled() {
            match self.world.try_lock() {
                Ok(world) => return Ok(world),
                Err(TryLockError::Poisoned(_)) => {
                    return Err(Error::other("this world has met a bug, so its cells cannot be trusted"));
                }
                Err(TryLockError::WouldBlock) => {}
            }
            let user = *self.user();
            match user {
                Some((process, _)) if process != process::id() => {
                    return Err(Error::other(
                        "this world was in use when its process was forked, so it is not whole",
                    ));
                }
                Some((_, thread)) if thread == thread::current().id() => {
                    return Err(Error::other("a world cannot be used from its own progress function"));
                }
                _ => thread::sleep(Duration::from_millis(1)),
            }
        }
        Err(Error::other("interrupted"))
    }

    fn user(&self) -> MutexGuard<'_, Option<(u32, ThreadId)>> {
        self.user.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

/// Advances `count` generations, as part of a job of `total` that began at `start`.
fn advance(
    world: &mut torus_life::World,
    count: u64,
    follower: &mut Follower,
    start: u64,
    total: u64,
) -> Result<()> {
    world.advance_while(count, |reached| follower.reached(reached - start, total))?;
    follower.progress(world.generation() - start, total);
    Ok(())
}

/// The fields of Python's `Identity`, as a dictionary.
#[derive(IntoPyObject)]
struct IdentityFields {
    kind: String,
    period: Option<u64>,
    displacement: Option<(i64, i64)>,
    apgcode: Option<String>,
    lifespan: Option<u64>,
    final_population: Option<u128>,
    name: Option<String>,
    speed: Option<String>,
    #[pyo3(item("mod"))]
    modulus: Option<u64>,
    heat: Option<f64>,
    volatility: Option<f64>,
    symmetry: Option<String>,
    min_rule: Option<String>,
    max_rule: Option<String>,
    ships: Option<u64>,
    gliders: Option<u64>,
    from_infinity: Option<bool>,
    generations: u64,
    objects: Option<Vec<ObjectFields>>,
}

/// Those of Python's `CensusRow`.
#[derive(IntoPyObject)]
struct ObjectFields {
    apgcode: String,
    count: u64,
    name: Option<String>,
    sample: String,
}

impl IdentityFields {
    fn of(identity: Identity) -> Self {
        let object =
            |ObjectCount { apgcode, count, name, sample, .. }| ObjectFields { apgcode, count, name, sample };
        Self {
            kind: identity.kind.to_string(),
            period: identity.period,
            displacement: identity.displacement,
            apgcode: identity.apgcode,
            lifespan: identity.lifespan,
            final_population: identity.final_population,
            name: identity.name,
            speed: identity.speed,
            modulus: identity.modulus,
            heat: identity.heat,
            volatility: identity.volatility,
            symmetry: identity.symmetry.map(|symmetry| symmetry.to_string()),
            min_rule: identity.min_rule.map(|rule| rule.to_string()),
            max_rule: identity.max_rule.map(|rule| rule.to_string()),
            ships: identity.ships,
            gliders: identity.gliders,
            from_infinity: identity.from_infinity,
            generations: identity.generations,
            objects: identity.objects.map(|objects| objects.into_iter().map(object).collect()),
        }
    }
}
