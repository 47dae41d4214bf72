//! The settings of the step kernel. They change its speed and never its results.

use super::device::Gpu;
use super::shape::Shape;
use crate::error::{Error, Result};
use serde::{Deserialize, Serialize};
use std::{fmt, str::FromStr};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(into = "String", try_from = "String")]
pub(crate) struct Tuning {
    /// Generations in one pass.
    pub stages: u32,
    /// Rows that one invocation walks down. Each strip computes `2 * stages` more than it keeps.
    pub strip_rows: u32,
    pub workgroup_size: u32,
}

/// How an engine comes by its tuning.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) enum TuningChoice {
    /// An earlier calibration's, or else a good guess until the job proves long enough for one.
    #[default]
    Auto,
    /// Measured before the first step.
    Calibrate,
    Fixed(Tuning),
}

impl Tuning {
    pub const STAGES: [u32; 4] = [1, 2, 4, 8];
    pub const STRIP_ROWS: [u32; 7] = [8, 16, 32, 64, 128, 256, 512];
    pub const WORKGROUP_SIZES: [u32; 4] = [32, 64, 128, 256];
    /// Well inside the 65,535 turns after which llvmpipe silently ends a shader's loops.
    const MOST_STRIP_ROWS: u32 = 4096;

    pub(super) fn guess(gpu: &Gpu, shape: &Shape) -> Self {
        // Hardware needs many invocations to fill it, and so short strips on a small grid. Those spend
        // too much of their time filling eight stages.
        let (workgroup_size, invocations, shortest) =
            if gpu.is_software() { (32, 512, 64) } else { (64, 1 << 16, 16) };
        let strip_rows = (shape.columns * shape.rows / invocations).next_power_of_two().clamp(shortest, 256);
        Self { stages: if strip_rows < 64 { 4 } else { 8 }, strip_rows, workgroup_size }
    }
}

impl fmt::Display for Tuning {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(&format!("{},{},{}", self.stages, self.strip_rows, self.workgroup_size))
    }
}

impl FromStr for Tuning {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        match text.split(',').map(|number| number.trim().parse().ok()).collect::<Option<Vec<_>>>().as_deref()
        {
            Some(&[stages, strip_rows, workgroup_size])
                if Self::STAGES.contains(&stages)
                    && (1..=Self::MOST_STRIP_ROWS).contains(&strip_rows)
                    && Self::WORKGROUP_SIZES.contains(&workgroup_size) =>
            {
                Ok(Self { stages, strip_rows, workgroup_size })
            }
            _ => Err(Error::input(format_args!(
                "'{text}' is not auto, calibrate or STAGES,ROWS,WORKGROUP with stages one of {:?}, rows from 1 \
                 to {} and workgroup one of {:?}",
                Self::STAGES,
                Self::MOST_STRIP_ROWS,
                Self::WORKGROUP_SIZES
            ))),
        }
    }
}

impl From<Tuning> for String {
    fn from(tuning: Tuning) -> Self {
        tuning.to_string()
    }
}

impl TryFrom<String> for Tuning {
    type Error = Error;

    fn try_from(text: String) -> Result<Self> {
        text.parse()
    }
}

impl FromStr for TuningChoice {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        match text {
            "auto" => Ok(Self::Auto),
            "calibrate" => Ok(Self::Calibrate),
            _ => text.parse().map(Self::Fixed),
        }
    }
}
