//! The settings of the step kernel. They change its speed and never its results.

use super::layout::SlabLayout;
use crate::error::{Error, Result};
use crate::gpu::texel::GHOSTS;
use crate::gpu::visible::NVIDIA;
use crate::rule::{Rule, States};
use serde::{Deserialize, Serialize};
use std::{fmt, str::FromStr};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(into = "String", try_from = "String")]
pub(crate) struct Tuning {
    /// Generations in one pass.
    pub stages: u32,
    pub method: Method,
    pub workgroup_size: u32,
    /// Uses the circuit that is shortest where any function of three inputs is one instruction.
    pub ternary: bool,
}

/// How the rows of a slab are shared out.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Method {
    /// `strips.wgsl`: each invocation walks down this many rows, and computes `2 * stages` more.
    Strips(u32),
    /// `blocks.wgsl`: each workgroup holds four rows for each of its invocations.
    Blocks,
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
    /// What a card starts with.
    pub const USUAL_WORKGROUP_SIZE: u32 = 64;
    /// Well inside the 65,535 turns after which llvmpipe silently ends a shader's loops.
    const MOST_STRIP_ROWS: u32 = 4096;

    pub(super) fn guess(adapter: &wgpu::AdapterInfo, shape: &SlabLayout) -> Self {
        let ternary = adapter.vendor == NVIDIA;
        // A strip keeps two rows of each plane in registers for every stage.
        let strip_stages = (8 / shape.planes.next_power_of_two()).max(2);
        let rows_for =
            |invocations: u32| (shape.columns * shape.rows / invocations).next_power_of_two().min(256);
        if adapter.device_type == wgpu::DeviceType::Cpu {
            return Self {
                stages: strip_stages,
                method: Method::Strips(rows_for(512).max(64)),
                workgroup_size: 32,
                ternary,
            };
        }
        // A large card wants about this many invocations. Strips that are short enough to give it them
        // on a small grid would spend most of their time filling their stages.
        let strip_rows = rows_for(1 << 16);
        let blocks =
            Self { stages: 8, method: Method::Blocks, workgroup_size: Self::USUAL_WORKGROUP_SIZE, ternary };
        if strip_rows < 128 && shape.rows >= blocks.job_rows() / 2 {
            blocks
        } else {
            Self { stages: strip_stages, method: Method::Strips(strip_rows.max(128)), ..blocks }
        }
    }

    /// The nearest tuning that a rule can have.
    pub(super) fn fitted_to(self, rule: &Rule) -> Self {
        /// Those of a table, in all the stages of a strip.
        const MOST_GATES: usize = 512;
        let states = rule.kind_of_states();
        let gates =
            rule.many_state_table().map_or(0, |file| file.circuit().map_or(MOST_GATES, |it| it.steps.len()));
        match self.method {
            // A block has eight copies of this circuit, which take FXC five minutes to compile.
            Method::Blocks if states == States::Super || gates > MOST_GATES / 4 => {
                Self { method: Method::Strips(32), ..self }.fitted_to(rule)
            }
            // Every adapter has 16 KiB of workgroup memory, and a block takes 64 bytes an invocation for each plane.
            Method::Blocks => {
                let most = 256 / states.digits().next_power_of_two() as u32;
                let workgroup_size =
                    if states == States::Two { self.workgroup_size } else { self.workgroup_size.min(most) };
                Self { workgroup_size, ..self }
            }
            // Each stage is a copy of the circuit for every plane. More would fit no card's registers, and would
            // take FXC a minute to compile.
            Method::Strips(rows) => {
                let most =
                    (16 / states.digits().next_power_of_two()).min(MOST_GATES / gates.next_power_of_two());
                // A look-up has a loop of its own, whose turns count towards llvmpipe's limit too.
                let rows = if rule.look_up().is_some() { rows.min(64) } else { rows };
                Self { stages: self.stages.min(most.max(2) as u32), method: Method::Strips(rows), ..self }
            }
        }
    }

    /// The rows of a slab that one job produces.
    pub(super) fn job_rows(self) -> u32 {
        match self.method {
            Method::Strips(rows) => rows,
            Method::Blocks => 4 * self.workgroup_size - 2 * GHOSTS,
        }
    }

    pub(super) fn jobs_a_group(self) -> u32 {
        match self.method {
            Method::Strips(_) => self.workgroup_size,
            Method::Blocks => 1,
        }
    }

    fn parse(text: &str) -> Option<Self> {
        let fields: Vec<_> = text.split(',').map(str::trim).collect();
        let ([stages, rows, workgroup_size], logic) = fields.split_first_chunk()?;
        let strips = || rows.parse().ok().filter(|rows| (1..=Self::MOST_STRIP_ROWS).contains(rows));
        Some(Self {
            stages: stages.parse().ok().filter(|stages| Self::STAGES.contains(stages))?,
            method: if *rows == "blocks" { Method::Blocks } else { Method::Strips(strips()?) },
            workgroup_size: workgroup_size
                .parse()
                .ok()
                .filter(|size| Self::WORKGROUP_SIZES.contains(size))?,
            ternary: match logic {
                [] => false,
                ["ternary"] => true,
                _ => return None,
            },
        })
    }
}

impl fmt::Display for Tuning {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let rows = match self.method {
            Method::Strips(rows) => rows.to_string(),
            Method::Blocks => "blocks".to_owned(),
        };
        let logic = if self.ternary { ",ternary" } else { "" };
        f.pad(&format!("{},{rows},{}{logic}", self.stages, self.workgroup_size))
    }
}

impl FromStr for Tuning {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        Self::parse(text).ok_or_else(|| {
            Error::input(format_args!(
                "'{text}' is not auto, calibrate or STAGES,ROWS,WORKGROUP[,ternary] with stages one of {:?}, \
                 rows from 1 to {} or 'blocks', and workgroup one of {:?}",
                Self::STAGES,
                Self::MOST_STRIP_ROWS,
                Self::WORKGROUP_SIZES
            ))
        })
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

#[cfg(test)]
mod tests {
    use super::*;
    use crate::engine::gpu::Cuts;
    use crate::space::{Size, Surface};

    #[test]
    fn a_tuning_is_read_as_it_is_written() {
        for text in ["4,16,64", "8,blocks,32", "8,256,64,ternary", "1,blocks,256,ternary"] {
            assert_eq!(text.parse::<Tuning>().unwrap().to_string(), text);
        }
        for text in
            ["", "8,16", "3,16,64", "8,0,64", "8,block,64", "8,16,65", "8,16,64,", "8,16,64,ternary,1"]
        {
            assert!(text.parse::<Tuning>().is_err(), "{text}");
        }
    }

    #[test]
    fn the_guess_fills_a_card_of_132_multiprocessors_and_repeats_few_rows() {
        let card = wgpu::AdapterInfo::new(wgpu::DeviceType::DiscreteGpu, wgpu::Backend::Vulkan);
        for side in [4096, 8192, 16384, 32768, 65536] {
            let surface = Surface::torus(Size::new(side, side).unwrap());
            let slab = SlabLayout::cut(surface, 1, Cuts::default(), 32768).unwrap()[0];
            let tuning = Tuning::guess(&card, &slab);
            let slab = SlabLayout { job_rows: tuning.job_rows(), ..slab };
            let warps = slab.jobs().div_ceil(tuning.jobs_a_group()) * tuning.workgroup_size / 32;
            assert!(warps >= 8 * 132, "{side}: {warps} warps");
            assert!(2 * tuning.stages <= slab.job_rows / 8, "{side}: {tuning}");
        }
    }
}
