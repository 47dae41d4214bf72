//! The compute shaders: their sources, their constants and what they bind.

use crate::rule::circuit::Circuit;
use wgpu::BindingResource;

/// The start of every shader that touches cells.
pub(crate) const LAYOUT_WGSL: &str = include_str!("../../../shaders/layout.wgsl");
const HASH_WGSL: &str = include_str!("../../../shaders/hash.wgsl");
const REGION_WGSL: &str = include_str!("../../../shaders/region.wgsl");

pub(super) const FORMAT: wgpu::TextureFormat = wgpu::TextureFormat::Rgba32Uint;

/// Rows that one invocation of the census and digest kernels walks down.
pub(super) const COUNTING_ROWS: u32 = 128;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(super) enum Kernel {
    Step(StepConstants),
    Survey,
    Read,
    Write { soup: bool },
    Census,
    Digest,
}

/// The overrides of `step.wgsl`, which says what they mean.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(super) struct StepConstants {
    pub stages: u32,
    pub workgroup_size: u32,
    pub wraps: bool,
    pub aligned: bool,
    pub laps: u32,
    pub circuits: [Circuit; 2],
}

/// What follows the slab's uniform and its cells in a bind group.
#[derive(Clone, Copy)]
pub(super) enum Binding {
    Uniform,
    Texture,
    OutputTexture,
    Input,
    Output,
}

pub(super) const STEP_BINDINGS: &[Binding] = &[Binding::OutputTexture, Binding::Input];

impl Kernel {
    pub fn source(self) -> String {
        let own: &[&str] = match self {
            Self::Step(_) => &[include_str!("../../../shaders/step.wgsl")],
            Self::Survey => &[include_str!("../../../shaders/survey.wgsl")],
            Self::Read => &[REGION_WGSL, include_str!("../../../shaders/read.wgsl")],
            Self::Write { .. } => &[REGION_WGSL, HASH_WGSL, include_str!("../../../shaders/write.wgsl")],
            Self::Census => &[include_str!("../../../shaders/census.wgsl")],
            Self::Digest => &[REGION_WGSL, HASH_WGSL, include_str!("../../../shaders/digest.wgsl")],
        };
        LAYOUT_WGSL.to_owned() + &own.concat()
    }

    pub fn constants(self) -> Vec<(&'static str, f64)> {
        let rule = |circuit| match circuit {
            Circuit::Life => 0xff_ffff,
            Circuit::Gates(gates) => gates.iter().rev().fold(0, |rule, &gate| rule << 4 | u32::from(gate)),
        };
        match self {
            Self::Step(step) => vec![
                ("STAGES", step.stages.into()),
                ("WORKGROUP_SIZE", step.workgroup_size.into()),
                ("WRAPS", step.wraps.into()),
                ("ALIGNED", step.aligned.into()),
                ("LAPS", step.laps.into()),
                ("EVEN_RULE", rule(step.circuits[0]).into()),
                ("ODD_RULE", rule(step.circuits[1]).into()),
            ],
            Self::Write { soup } => vec![("SOUP", soup.into())],
            _ => Vec::new(),
        }
    }

    pub fn bindings(self) -> &'static [Binding] {
        use Binding::*;
        match self {
            Self::Step(_) => STEP_BINDINGS,
            Self::Survey => &[Texture, Input, Output],
            Self::Read | Self::Digest => &[Uniform, Output],
            Self::Write { .. } => &[Uniform, Input, OutputTexture],
            Self::Census => &[Output],
        }
    }

    pub fn workgroup_size(self) -> u32 {
        if let Self::Step(step) = self { step.workgroup_size } else { 64 }
    }

    pub fn compile(self, device: &wgpu::Device) -> wgpu::ComputePipeline {
        let label = format!("{self:?}");
        let source = wgpu::ShaderSource::Wgsl(self.source().into());
        let module =
            device.create_shader_module(wgpu::ShaderModuleDescriptor { label: Some(&label), source });
        let layout = device.create_pipeline_layout(&wgpu::PipelineLayoutDescriptor {
            bind_group_layouts: &[Some(&group_layout(device, self.bindings()))],
            ..Default::default()
        });
        device.create_compute_pipeline(&wgpu::ComputePipelineDescriptor {
            label: Some(&label),
            layout: Some(&layout),
            module: &module,
            entry_point: Some("main"),
            compilation_options: wgpu::PipelineCompilationOptions {
                constants: &self.constants(),
                ..Default::default()
            },
            cache: None,
        })
    }
}

/// `resources` are the slab's uniform, its cells, and then one for each of `bindings`.
pub(super) fn bind(
    device: &wgpu::Device,
    bindings: &[Binding],
    resources: &[BindingResource],
) -> wgpu::BindGroup {
    let entry = |(binding, resource)| wgpu::BindGroupEntry { binding, resource };
    let entries: Vec<_> = (0..).zip(resources.iter().cloned()).map(entry).collect();
    let layout = group_layout(device, bindings);
    device.create_bind_group(&wgpu::BindGroupDescriptor { label: None, layout: &layout, entries: &entries })
}

/// wgpu hands out the same layout for the same entries.
fn group_layout(device: &wgpu::Device, bindings: &[Binding]) -> wgpu::BindGroupLayout {
    use wgpu::{BindingType, BufferBindingType};
    let buffer = |ty| BindingType::Buffer { ty, has_dynamic_offset: false, min_binding_size: None };
    let view_dimension = wgpu::TextureViewDimension::D2;
    let entry = |(binding, kind): (u32, &Binding)| wgpu::BindGroupLayoutEntry {
        binding,
        visibility: wgpu::ShaderStages::COMPUTE,
        count: None,
        ty: match kind {
            Binding::Uniform => buffer(BufferBindingType::Uniform),
            Binding::Input => buffer(BufferBindingType::Storage { read_only: true }),
            Binding::Output => buffer(BufferBindingType::Storage { read_only: false }),
            Binding::Texture => BindingType::Texture {
                sample_type: wgpu::TextureSampleType::Uint,
                view_dimension,
                multisampled: false,
            },
            Binding::OutputTexture => BindingType::StorageTexture {
                access: wgpu::StorageTextureAccess::WriteOnly,
                format: FORMAT,
                view_dimension,
            },
        },
    };
    let entries: Vec<_> =
        (0..).zip([Binding::Uniform, Binding::Texture].iter().chain(bindings)).map(entry).collect();
    device.create_bind_group_layout(&wgpu::BindGroupLayoutDescriptor { label: None, entries: &entries })
}

/// Launches at least `invocations`, to be numbered by `invocation_index` in `layout.wgsl`.
pub(super) fn launch(pass: &mut wgpu::ComputePass, kernel: Kernel, invocations: u32) {
    let groups = invocations.div_ceil(kernel.workgroup_size());
    let rows = groups.div_ceil(u16::MAX.into());
    pass.dispatch_workgroups(groups.div_ceil(rows), rows, 1);
}
