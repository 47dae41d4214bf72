//! Whole pieces of work, each on what a blueprint describes.

use crate::blueprint::Blueprint;
use crate::call::{Progress, call};
use crate::census::Census;
use crate::names;
use crate::world::{Area, rect};
use numpy::{IntoPyArray, PyArray1, PyReadonlyArray1};
use pyo3::prelude::*;
use std::path::PathBuf;
use torus_life::{Observer, Run, SoupSearch, Sweep, SweepRow, Verification};

#[pyfunction]
pub fn step<'py>(
    py: Python<'py>,
    blueprint: &Blueprint,
    boards: PyReadonlyArray1<u8>,
    generations: u64,
    progress: Progress,
) -> PyResult<Bound<'py, PyArray1<u8>>> {
    let boards = boards.as_slice()?;
    let builder = blueprint.builder.clone();
    Ok(call(py, progress, |follower| builder.advance_boards(boards, generations, follower))?.into_pyarray(py))
}

#[pyfunction]
pub fn search(
    py: Python,
    blueprint: &Blueprint,
    root: &str,
    first: u64,
    count: u64,
    symmetry: &str,
    progress: Progress,
) -> PyResult<Census> {
    call(py, progress, |follower| {
        follower.progress(0, count);
        let search = SoupSearch::new(root, count).first(first).symmetry(symmetry.parse()?);
        search.execute(blueprint.builder.clone(), follower).map(Census)
    })
}

/// The attributes of Python's `Series`.
#[derive(FromPyObject)]
pub struct Series {
    rules: Vec<String>,
    soups: Vec<f64>,
    seeds: Vec<u64>,
    generations: u64,
    until_stable: bool,
    lifespan: bool,
}

/// Every column of a sweep, as a dictionary.
#[derive(IntoPyObject)]
pub struct Row {
    soup: f64,
    seed: u64,
    generation: u64,
    population: u128,
    density: Option<f64>,
    period: Option<u64>,
    stable_since: Option<u64>,
    width: u64,
    height: u64,
    rule: String,
    lifespan: Option<u64>,
}

impl Row {
    fn of(row: SweepRow) -> Self {
        Self {
            soup: row.soup,
            seed: row.seed,
            generation: row.generation,
            population: row.population,
            density: row.density,
            period: row.period,
            stable_since: row.period.map(|_| row.generation),
            width: row.size.width(),
            height: row.size.height(),
            rule: row.rule.to_string(),
            lifespan: row.lifespan,
        }
    }
}

#[pyfunction]
pub fn sweep(py: Python, blueprint: &Blueprint, series: Series, progress: Progress) -> PyResult<Vec<Row>> {
    let total = (series.rules.len() * series.soups.len() * series.seeds.len()) as u64;
    let rules = series.rules.iter().map(|text| names::rule(text));
    let sweep = Sweep::new(series.generations)
        .rules(rules.collect::<PyResult<Vec<_>>>()?)
        .densities(series.soups)
        .listed_seeds(series.seeds)
        .until_stable(series.until_stable)
        .lifespans(series.lifespan);
    let mut rows = Vec::new();
    let take = |row| {
        rows.push(Row::of(row));
        Ok(())
    };
    call(py, progress, |follower| {
        // Until there is a position, Python's function is not called, and so cannot stop a slow first soup.
        follower.progress(0, total);
        sweep.execute(blueprint.builder.clone(), follower, take)
    })?;
    Ok(rows)
}

/// A generation, `x` and `y`.
type Event = (u64, i64, i64);

/// The fields of Python's `Verdict`, as a dictionary.
#[derive(IntoPyObject)]
pub struct Verdict {
    adapter: Option<String>,
    cases: usize,
    mismatch: Option<Event>,
    failed_case: Option<String>,
}

#[pyfunction]
pub fn verify(
    py: Python,
    blueprint: &Blueprint,
    against: &str,
    generations: Option<u64>,
    fault: Option<Event>,
    progress: Progress,
) -> PyResult<Verdict> {
    let mut verification = Verification::against(names::engine(against)?);
    if let Some(generations) = generations {
        verification = verification.generations(generations);
    }
    if let Some((generation, x, y)) = fault {
        verification = verification.inject_fault(generation, x, y);
    }
    let torus_life::Verdict { adapter, cases, mismatch, failed_case, .. } =
        call(py, progress, |follower| verification.execute(blueprint.builder.clone(), follower))?;
    let mismatch = mismatch.map(|cell| (cell.generation, cell.x, cell.y));
    Ok(Verdict { adapter, cases, mismatch, failed_case })
}

/// The attributes of Python's `Shot`.
#[derive(FromPyObject)]
pub struct Shot {
    generations: u64,
    every: u64,
    fps: u8,
    scale: Option<f64>,
    region: Option<Area>,
    zoom_to: Option<Area>,
    theme: Option<String>,
    grid_lines: bool,
    hexagons: bool,
}

/// Writes a picture or a film, as `path` says.
#[pyfunction]
pub fn draw(
    py: Python,
    blueprint: &Blueprint,
    shot: Shot,
    path: PathBuf,
    progress: Progress,
) -> PyResult<()> {
    let mut run = Run::new(shot.generations).every(shot.every).fps(shot.fps).grid_lines(shot.grid_lines);
    run = run.hexagons(shot.hexagons);
    if let Some(scale) = shot.scale {
        run = run.scale(scale);
    }
    if let Some(area) = shot.region {
        run = run.region(rect(area));
    }
    if let Some(area) = shot.zoom_to {
        run = run.zoom_to(rect(area));
    }
    if let Some(theme) = shot.theme {
        run = run.theme(&theme);
    }
    call(py, progress, |follower| run.output(path).execute(blueprint.builder.clone(), follower).map(drop))
}
