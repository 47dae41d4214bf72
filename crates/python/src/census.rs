//! Counts of objects.

use crate::call::call;
use pyo3::prelude::*;
use std::path::PathBuf;

#[pyclass(frozen, module = "torus_life._native")]
pub struct Census(pub torus_life::Census);

#[pymethods]
impl Census {
    #[staticmethod]
    fn open(py: Python, path: PathBuf) -> PyResult<Self> {
        call(py, None, |_| torus_life::Census::open(path).map(Self))
    }

    #[staticmethod]
    fn parse(py: Python, text: &str) -> PyResult<Self> {
        call(py, None, |_| torus_life::Census::parse(text).map(Self))
    }

    fn plus(&self, py: Python, other: &Self) -> PyResult<Self> {
        call(py, None, |_| {
            let mut sum = self.0.clone();
            sum.merge(&other.0)?;
            Ok(Self(sum))
        })
    }

    fn soups(&self) -> Option<u64> {
        self.0.soups()
    }

    fn rows(&self) -> Vec<(&str, u64, Option<&str>, &str)> {
        self.0.rows().into_iter().map(|row| (row.apgcode, row.count, row.name, row.sample)).collect()
    }

    fn to_csv(&self, py: Python) -> PyResult<Vec<u8>> {
        let mut text = Vec::new();
        call(py, None, |_| self.0.write_csv(&mut text))?;
        Ok(text)
    }

    fn to_json(&self, py: Python) -> PyResult<Vec<u8>> {
        let mut text = Vec::new();
        call(py, None, |_| self.0.write_json(&mut text))?;
        Ok(text)
    }
}
