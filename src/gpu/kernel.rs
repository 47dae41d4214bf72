//! The compute shaders: their sources, their constants and what they bind.

use super::batch::BatchConstants;
use super::binding::{self, Binding};
use super::sources::{circuit_cost, rule_constants, shaders};
use super::{states, table, texel};
use crate::rule::circuit::Circuit;
use crate::rule::{Rule, States};
use crate::space::Beyond;

/// Rows that one invocation of the extent and digest kernels walks down.
pub(crate) const COUNTING_ROWS: u32 = 128;
/// `RUN` in `plan.wgsl`.
pub(crate) const JOBS_PLANNED_TOGETHER: u32 = 32;
/// As in `dispatch.wgsl`.
pub(crate) const GROUPS_ACROSS: u32 = 4096;

/// Each is the shader of that name, which says what it does.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(crate) enum GpuKernel {
    Step(StepConstants),
    Halo {
        downwards: bool,
    },
    Gather,
    Spread,
    Survey,
    Plan {
        jobs_a_group: u32,
    },
    Recount,
    Sample,
    Read,
    Write {
        soup: bool,
    },
    Extent,
    Digest,
    Clear,
    Seal,
    LargerThanLife(LargerThanLifeKernel),
    Batch(BatchConstants),
    #[cfg_attr(not(feature = "viewer"), allow(dead_code, reason = "only a window runs it"))]
    View(ViewKernel),
}

/// The shaders in `shaders/larger_than_life`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum LargerThanLifeKernel {
    Enter { planes: u32, members: u32 },
    Count,
    Walk(WalkConstants),
    Apply { states: States, is_inverted: bool },
}

/// The overrides of `walk.wgsl`, which says what they mean.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub(crate) struct WalkConstants {
    pub slant: i32,
    pub earlier_slant: i32,
    pub taps: u32,
    pub ranges: u32,
    pub sums_rightwards: bool,
    pub is_first: bool,
    pub gives_verdicts: bool,
    pub walks: bool,
    pub fields: u32,
}

/// The shaders in `shaders/view`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[cfg_attr(not(feature = "viewer"), allow(dead_code, reason = "only a window runs it"))]
pub(crate) enum ViewKernel {
    Count,
    Mix,
    Halve,
    HalveTints,
    Heat,
    Unfold,
}

/// The overrides of `sums.wgsl` and `step.wgsl`, which say what they mean.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(crate) struct StepConstants {
    /// `blocks.wgsl`, or else `strips.wgsl`.
    pub in_blocks: bool,
    pub stages: u32,
    pub workgroup_size: u32,
    pub ternary: bool,
    pub beyond: Beyond,
    pub aligned: bool,
    pub laps: u32,
    pub circuits: [Circuit; 2],
    /// `None` if the circuits are all there is to it, so that rules which share those share a kernel.
    pub rule_with_states: Option<Rule>,
}

impl StepConstants {
    fn source(&self) -> String {
        let rule = match self.circuits {
            [Circuit::Table(even), Circuit::Table(odd)] => table::wgsl([even, odd]) + shaders!("table"),
            _ => shaders!("sums", "rule").to_owned(),
        };
        let cells = match &self.rule_with_states {
            None => shaders!("two_states").to_owned(),
            Some(rule) => {
                let kind = rule.kind_of_states();
                let transitions = match rule.many_state_table() {
                    Some(file) => states::of_table(file, kind),
                    None => states::transitions(kind, rule.neighbours()),
                };
                transitions + &states::loading_and_storing(kind) + shaders!("states")
            }
        };
        let kernel = if self.in_blocks { shaders!("blocks") } else { shaders!("strips") };
        [shaders!("layout", "jobs"), &rule, shaders!("step"), &cells, kernel].concat()
    }

    fn cost(&self) -> f64 {
        let rule = self.rule_with_states.as_ref();
        let planes = rule.map_or(1, |rule| rule.kind_of_states().digits()) as f64;
        let of_a_stage = circuit_cost(self.circuits) + rule.map_or(1.0, Rule::effort) - 1.0;
        let of_barriers = if self.in_blocks { 2.0 } else { 1.0 };
        of_barriers * (3.0 * planes + f64::from(self.stages) * of_a_stage)
    }

    fn constants(&self) -> Vec<(&'static str, f64)> {
        let mut constants = vec![
            ("STAGES", self.stages.into()),
            ("WORKGROUP_SIZE", self.workgroup_size.into()),
            ("BEYOND", (self.beyond as u32).into()),
            ("ALIGNED", self.aligned.into()),
            ("LAPS", self.laps.into()),
        ];
        constants.extend(rule_constants(self.circuits, self.ternary));
        constants
    }
}

/// `ROWS` in `enter.wgsl`. With 256 members its loops still stay within llvmpipe's 65,535 turns.
pub(crate) const ENTERED_ROWS: u32 = 12;

/// A look-up has its entries last.
pub(crate) fn step_bindings(has_a_look_up: bool) -> &'static [Binding] {
    use Binding::*;
    &[Uniform, Texture, Input, OutputCells, Output, Input][..5 + usize::from(has_a_look_up)]
}

/// Group 1 of every kernel: where its dispatch starts, as in `dispatch.wgsl`.
pub(super) const PART_BINDINGS: &[Binding] = &[Binding::Uniform];

impl GpuKernel {
    pub fn source(&self) -> String {
        let files = match *self {
            Self::Step(ref step) => &step.source(),
            Self::Batch(batch) => &batch.source(),
            Self::Halo { .. } => shaders!("layout", "halo"),
            Self::Gather => shaders!("layout", "ring", "gather"),
            Self::Spread => shaders!("layout", "ring", "spread"),
            Self::Survey => shaders!("layout", "jobs", "survey"),
            Self::Plan { .. } => shaders!("layout", "jobs", "plan"),
            Self::Recount => shaders!("layout", "jobs", "recount"),
            Self::Sample => shaders!("sample"),
            Self::Read => shaders!("layout", "region", "read"),
            Self::Write { .. } => shaders!("layout", "region", "hash", "write"),
            Self::Extent => shaders!("layout", "extent"),
            Self::Digest => shaders!("layout", "region", "hash", "digest"),
            Self::Clear => shaders!("clear"),
            Self::Seal => shaders!("seal"),
            Self::LargerThanLife(LargerThanLifeKernel::Enter { .. }) => {
                shaders!("layout", "larger_than_life/frame", "larger_than_life/enter")
            }
            Self::LargerThanLife(LargerThanLifeKernel::Count) => {
                shaders!("larger_than_life/frame", "larger_than_life/count")
            }
            Self::LargerThanLife(LargerThanLifeKernel::Walk(_)) => {
                shaders!("larger_than_life/frame", "larger_than_life/walk")
            }
            Self::LargerThanLife(LargerThanLifeKernel::Apply { states, .. }) => {
                &(states::transitions(states, 0)
                    + shaders!("layout", "larger_than_life/frame", "larger_than_life/apply"))
            }
            Self::View(ViewKernel::Count) => shaders!("layout", "view/blocks", "view/count"),
            Self::View(ViewKernel::Mix) => shaders!("layout", "view/blocks", "view/tint", "view/mix"),
            Self::View(ViewKernel::HalveTints) => shaders!("view/tint", "view/halve_tints"),
            Self::View(ViewKernel::Halve) => shaders!("view/halve"),
            Self::View(ViewKernel::Heat) => shaders!("view/heat"),
            Self::View(ViewKernel::Unfold) => shaders!("view/unfold"),
        };
        texel::wgsl() + shaders!("dispatch") + files
    }

    pub fn constants(&self) -> Vec<(&'static str, f64)> {
        match *self {
            Self::Step(ref step) => step.constants(),
            Self::Batch(batch) => batch.constants(),
            Self::Halo { downwards } => vec![("DOWNWARDS", downwards.into())],
            Self::Plan { jobs_a_group } => vec![("JOBS_A_GROUP", jobs_a_group.into())],
            Self::Write { soup } => vec![("SOUP", soup.into())],
            Self::LargerThanLife(LargerThanLifeKernel::Apply { is_inverted, .. }) => {
                vec![("IS_INVERTED", is_inverted.into())]
            }
            Self::LargerThanLife(LargerThanLifeKernel::Enter { planes, members }) => {
                vec![("PLANES", planes.into()), ("MEMBERS", members.into()), ("ROWS", ENTERED_ROWS.into())]
            }
            Self::LargerThanLife(LargerThanLifeKernel::Walk(walk)) => vec![
                ("SLANT", walk.slant.into()),
                ("EARLIER_SLANT", walk.earlier_slant.into()),
                ("TAPS", walk.taps.into()),
                ("RANGES", walk.ranges.into()),
                ("SUMS_RIGHTWARDS", walk.sums_rightwards.into()),
                ("IS_FIRST", walk.is_first.into()),
                ("GIVES_VERDICTS", walk.gives_verdicts.into()),
                ("WALKS", walk.walks.into()),
                ("FIELDS", walk.fields.into()),
            ],
            _ => Vec::new(),
        }
    }

    /// Those that work on a slab begin with its uniform and its cells.
    pub fn bindings(&self) -> &'static [Binding] {
        use Binding::*;
        match *self {
            Self::Step(ref step) => {
                step_bindings(step.rule_with_states.as_ref().and_then(Rule::look_up).is_some())
            }
            Self::Batch(_) => &[Input, Output, Output, Output, Output],
            Self::Halo { .. } => &[Uniform, Texture, Uniform, OutputCells],
            Self::Gather => &[Uniform, Texture, Input, Output],
            Self::Spread => &[Uniform, Input, OutputCells],
            Self::Survey => &[Uniform, Texture, Input, Texture, Output],
            Self::Plan { .. } => &[Uniform, Texture, Input, Input, Output],
            Self::Recount => &[Uniform, Texture, Input, Output, Output],
            Self::Sample => &[Input, Output],
            Self::Read | Self::Digest => &[Uniform, Texture, Uniform, Output],
            Self::Write { .. } => &[Uniform, Texture, Uniform, Input, OutputCells],
            Self::Extent => &[Uniform, Texture, Output],
            Self::Clear | Self::Seal => &[Output],
            Self::LargerThanLife(LargerThanLifeKernel::Enter { .. }) => {
                &[Uniform, Texture, Uniform, Uniform, Output]
            }
            Self::LargerThanLife(LargerThanLifeKernel::Count) => &[Uniform, Input, OutputCells],
            Self::LargerThanLife(LargerThanLifeKernel::Walk(_)) => {
                &[Uniform, Uniform, Texture, Texture, OutputCells, Output]
            }
            Self::LargerThanLife(LargerThanLifeKernel::Apply { .. }) => {
                &[Uniform, Texture, Uniform, Input, OutputCells, Output]
            }
            Self::View(ViewKernel::Count) => &[Uniform, Texture, Uniform, ReadWriteBlocks],
            Self::View(ViewKernel::Mix) => {
                &[Uniform, Texture, Uniform, ReadWriteBlocks, ReadWriteBlocks, Uniform]
            }
            Self::View(ViewKernel::HalveTints) => &[Uniform, Texture, Texture, OutputBlocks],
            Self::View(ViewKernel::Halve | ViewKernel::Unfold) => &[Uniform, Texture, OutputBlocks],
            Self::View(ViewKernel::Heat) => &[Uniform, Texture, Texture, Texture, OutputBlocks],
        }
    }

    /// How many jobs, texels, words or blocks one workgroup takes, across and down.
    pub fn items_a_group(&self) -> [u32; 2] {
        match *self {
            Self::Step(ref step) if step.in_blocks => [1, 1],
            Self::Step(ref step) => [step.workgroup_size, 1],
            Self::Sample | Self::Seal | Self::Batch(_) => [1, 1],
            Self::View(ViewKernel::Count) => [16, 4],
            Self::View(_) => [16, 16],
            _ => [64, 1],
        }
    }

    /// Roughly the work for each texel, word, block or row that the kernel goes through. The unit is one
    /// generation of Life on one texel. The figures are from a software adapter, where they matter most.
    pub fn cost(&self) -> f64 {
        match *self {
            Self::Step(ref step) => step.cost(),
            Self::Batch(batch) => batch.cost(),
            Self::LargerThanLife(LargerThanLifeKernel::Walk(walk)) => {
                4.0 + 2.0 * f64::from(walk.taps + walk.ranges)
            }
            Self::LargerThanLife(LargerThanLifeKernel::Enter { planes, members }) => {
                f64::from(planes * (6 + members))
            }
            Self::Clear | Self::Sample | Self::Seal => 1.0,
            Self::Extent | Self::Recount | Self::Survey | Self::View(ViewKernel::Count) => 2.0,
            _ => 6.0,
        }
    }

    /// Whether the kernel is compiled with wgpu's checks, which would put a counter in the step kernel's loop,
    /// and on Metal a clamp on every load.
    pub fn is_checked(&self) -> bool {
        !matches!(self, Self::Step(_))
    }

    /// Whether each dispatch adds one to the device's tally.
    pub fn is_tallied(&self) -> bool {
        matches!(
            self,
            Self::Step(_)
                | Self::Batch(_)
                | Self::LargerThanLife(LargerThanLifeKernel::Apply { .. })
                | Self::Seal
        )
    }

    pub fn compile(&self, device: &wgpu::Device) -> wgpu::ComputePipeline {
        let label = format!("{self:?}");
        let layout = device.create_pipeline_layout(&wgpu::PipelineLayoutDescriptor {
            bind_group_layouts: &[
                Some(&binding::layout(device, self.bindings())),
                Some(&binding::layout(device, PART_BINDINGS)),
            ],
            ..Default::default()
        });
        device.create_compute_pipeline(&wgpu::ComputePipelineDescriptor {
            label: Some(&label),
            layout: Some(&layout),
            module: &self.module(device, &label),
            entry_point: Some("main"),
            compilation_options: wgpu::PipelineCompilationOptions {
                constants: &self.constants(),
                // That would cost every workgroup a barrier, so a shader must write each word before it reads it.
                zero_initialize_workgroup_memory: false,
            },
            cache: None,
        })
    }

    fn module(&self, device: &wgpu::Device, label: &str) -> wgpu::ShaderModule {
        let source = wgpu::ShaderSource::Wgsl(self.source().into());
        let descriptor = wgpu::ShaderModuleDescriptor { label: Some(label), source };
        if self.is_checked() {
            return device.create_shader_module(descriptor);
        }
        // SAFETY: `planned_job` reads inside the plan, which has room for every job, and gives only jobs
        // that lie inside the slab, whatever the plan holds. Rows are loaded modulo the slab's height and
        // stored only inside the job. Lanes are clamped to the workgroup. Every loop counts up to a job's
        // height or a constant, and `Shape` has no zero to divide by. A `LookUp` has an entry for any digits.
        unsafe { device.create_shader_module_trusted(descriptor, wgpu::ShaderRuntimeChecks::unchecked()) }
    }
}
