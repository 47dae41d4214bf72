//! Rule tables, as text.

use crate::errors::guarded;
use crate::names;
use pyo3::prelude::*;
use pyo3::types::PyTuple;
use torus_life::{Error, Rule};

/// The text of a rule's file, if its name is not enough on another machine.
#[pyfunction]
pub fn definition_of(rule: &str) -> PyResult<Option<String>> {
    Ok(names::rule(rule)?.definition().map(str::to_owned))
}

/// It holds the GIL, since it does little but call `function`.
#[pyfunction]
pub fn make_rule(
    name: &str,
    states: u16,
    neighbourhood: &str,
    ignores_order: bool,
    function: Bound<PyAny>,
) -> PyResult<String> {
    let mut raised = None;
    let next = |cell: u8, around: &[u8]| {
        let call = || function.call1((cell, PyTuple::new(function.py(), around)?))?.extract();
        call().map_err(|error| Error::other(raised.insert(error)))
    };
    let rule = guarded(|| Rule::from_function(name, states, neighbourhood, ignores_order, next));
    raised.map_or(rule, Err).map(|rule| rule.in_full())
}
