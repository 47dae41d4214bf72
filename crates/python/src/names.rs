//! Engines, topologies and rules, from their names.

use crate::errors::guarded;
use pyo3::exceptions::PyValueError;
use pyo3::prelude::*;
use std::fmt::Display;
use torus_life::{EngineKind, Rule, Topology};

pub fn engine(name: &str) -> PyResult<EngineKind> {
    use EngineKind::{Auto, Cpu, Gpu, HashLife, Reference};
    one_of("engine", name, &[Auto, Gpu, Cpu, Reference, HashLife])
}

pub fn topology(name: &str) -> PyResult<Topology> {
    use Topology::{Cross, Klein, Plane, Sphere, Strip, Torus, Tube, Unbounded};
    one_of("topology", name, &[Torus, Plane, Unbounded, Tube, Strip, Klein, Cross, Sphere])
}

/// A rule that has no grid after it, or the path of its file.
pub fn rule(text: &str) -> PyResult<Rule> {
    let is_a_path = !text.contains('\n')
        && [".rule", ".table", ".tree"].iter().any(|it| text.to_ascii_lowercase().ends_with(it));
    guarded(|| if is_a_path { Rule::open(text) } else { text.parse() })
}

fn one_of<T: Copy + Display>(what: &str, name: &str, choices: &[T]) -> PyResult<T> {
    let names: Vec<_> = choices.iter().map(T::to_string).collect();
    match names.iter().position(|known| known.eq_ignore_ascii_case(name)) {
        Some(index) => Ok(choices[index]),
        None => Err(PyValueError::new_err(format!(
            "there is no {what} called '{}': choose from {}",
            name.escape_debug(),
            names.join(", ")
        ))),
    }
}
