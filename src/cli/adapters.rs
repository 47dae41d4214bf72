//! `adapters`: the GPUs that this machine offers.

use super::output::{print_json, print_line};
use crate::error::{Result, printable};
use crate::gpu::{self, adapters};
use wgpu::DeviceType;

const EXAMPLES: &str = "\
Examples:
  torus-life adapters                           Best first; the first is the default
  torus-life verify --adapter opengl            Any part of a name picks an adapter";

#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub(super) struct Args {
    /// Print a JSON array
    #[arg(long)]
    json: bool,
}

#[derive(serde::Serialize)]
pub(super) struct Listed {
    pub name: String,
    pub kind: &'static str,
    pub driver: String,
}

impl Listed {
    pub fn of(adapter: &wgpu::Adapter) -> Self {
        let info = adapter.get_info();
        let kind = match info.device_type {
            DeviceType::DiscreteGpu => "discrete",
            DeviceType::IntegratedGpu => "integrated",
            DeviceType::VirtualGpu => "virtual",
            DeviceType::Cpu => "software",
            DeviceType::Other => "other",
        };
        let driver = format!("{} {}", info.driver, info.driver_info).trim().to_owned();
        Self { name: adapters::describe(&info), kind, driver }
    }
}

pub(super) fn run(args: Args) -> Result<()> {
    let listed: Vec<_> = adapters::usable(&gpu::instance(None))?.iter().map(Listed::of).collect();
    if args.json {
        return print_json(&listed);
    }
    let width = listed.iter().map(|adapter| adapter.name.chars().count()).max().unwrap_or(0);
    listed.iter().try_for_each(|Listed { name, kind, driver }| {
        print_line(printable(&format!("{name:width$}  {kind:10}  {driver}")))
    })
}
