//! The searches for rules and for collisions.

use crate::blueprint::Blueprint;
use crate::call::{Progress, call};
use crate::errors::guarded;
use crate::names;
use pyo3::prelude::*;
use std::path::PathBuf;
use torus_life::{Collision, CollisionSearch, Error, Pattern, RuleSearch, RuleSolution, Size};

/// The attributes of Python's `Conduct`.
#[derive(FromPyObject)]
pub struct Conduct {
    limit: Option<usize>,
    checkpoint: Option<PathBuf>,
    share: Option<(u64, u64)>,
}

impl Conduct {
    /// Adds to `rows`, and ends the search once they are enough.
    fn keep<Row>(&self, rows: &mut Vec<Row>, row: Row) -> torus_life::Result<()> {
        rows.push(row);
        if self.limit.is_some_and(|limit| rows.len() >= limit) { Err(Error::cancelled()) } else { Ok(()) }
    }
}

/// The attributes of Python's `RuleQuery`.
#[derive(FromPyObject)]
pub struct RuleQuery {
    size: (u64, u64),
    generations: Option<u64>,
    moves: Option<bool>,
    min_rule: Option<String>,
    max_rule: Option<String>,
}

/// The fields of Python's `RuleSolution`.
type RuleRow = (String, String, u64, i64, i64);

#[pyfunction]
pub fn find_rules(
    py: Python,
    blueprint: &Blueprint,
    query: RuleQuery,
    conduct: Conduct,
    progress: Progress,
) -> PyResult<Vec<RuleRow>> {
    let mut search = RuleSearch::within(guarded(|| Size::new(query.size.0, query.size.1))?);
    search = query.generations.into_iter().fold(search, RuleSearch::generations);
    search = query.moves.into_iter().fold(search, RuleSearch::moving);
    search = query
        .min_rule
        .as_deref()
        .map(names::rule)
        .transpose()?
        .into_iter()
        .fold(search, RuleSearch::min_rule);
    search = query
        .max_rule
        .as_deref()
        .map(names::rule)
        .transpose()?
        .into_iter()
        .fold(search, RuleSearch::max_rule);
    search = conduct.checkpoint.iter().fold(search, RuleSearch::checkpoint_or_resume);
    search = conduct.share.into_iter().fold(search, |search, (index, count)| search.share(index, count));
    let mut rows = Vec::new();
    let take = |RuleSolution { min_rule, max_rule, period, dx, dy, .. }| {
        conduct.keep(&mut rows, (min_rule.to_string(), max_rule.to_string(), period, dx, dy))
    };
    call(py, progress, |follower| search.execute(blueprint.builder.clone(), follower, take))?;
    Ok(rows)
}

/// The attributes of Python's `CollisionQuery`.
#[derive(FromPyObject)]
pub struct CollisionQuery {
    gliders: u64,
    ships: Vec<String>,
    delay: Option<u64>,
}

/// The fields of Python's `Collision`.
type CollisionRow = (u64, Option<u64>, Vec<String>, String, u64, u64);

#[pyfunction]
pub fn find_collisions(
    py: Python,
    blueprint: &Blueprint,
    query: CollisionQuery,
    conduct: Conduct,
    progress: Progress,
) -> PyResult<Vec<CollisionRow>> {
    let mut search = CollisionSearch::of(query.gliders);
    for text in &query.ships {
        search = search.ship(guarded(|| text.parse::<Pattern>())?);
    }
    search = query.delay.into_iter().fold(search, CollisionSearch::delay);
    search = conduct.checkpoint.iter().fold(search, CollisionSearch::checkpoint_or_resume);
    search = conduct.share.into_iter().fold(search, |search, (index, count)| search.share(index, count));
    let mut rows = Vec::new();
    let take = |Collision { gliders, lifespan, objects, rle, width, height, .. }| {
        conduct.keep(&mut rows, (gliders, lifespan, objects, rle, width, height))
    };
    call(py, progress, |follower| search.execute(blueprint.builder.clone(), follower, take))?;
    Ok(rows)
}
