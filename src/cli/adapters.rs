//! `adapters`: the GPUs that this machine offers.

use super::output::{print_json, print_line};
use crate::engine::gpu::{self, adapters};
use crate::error::{Result, printable};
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
struct Listed {
    name: String,
    kind: &'static str,
    driver: String,
}

pub(super) fn run(args: Args) -> Result<()> {
    let describe = |adapter: wgpu::Adapter| {
        let info = adapter.get_info();
        let kind = match info.device_type {
            DeviceType::DiscreteGpu => "discrete",
            DeviceType::IntegratedGpu => "integrated",
            DeviceType::VirtualGpu => "virtual",
            DeviceType::Cpu => "software",
            DeviceType::Other => "other",
        };
        let driver = format!("{} {}", info.driver, info.driver_info).trim().to_owned();
        Listed { name: adapters::describe(&info), kind, driver }
    };
    let listed: Vec<_> = adapters::usable(&gpu::instance(None))?.into_iter().map(describe).collect();
    if args.json {
        return print_json(&listed);
    }
    let width = listed.iter().map(|adapter| adapter.name.chars().count()).max().unwrap_or(0);
    listed.iter().try_for_each(|Listed { name, kind, driver }| {
        print_line(printable(&format!("{name:width$}  {kind:10}  {driver}")))
    })
}
