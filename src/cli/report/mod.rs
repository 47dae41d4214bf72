//! `report`: verifies and times every adapter, and prints something that can be posted.

mod markdown;

use super::adapters::Listed;
use super::output::{note, print_json, print_line};
use super::verify::{self, Verdict};
use super::world::MachineArgs;
use crate::bench::{Measurement, measure};
use crate::engine::gpu::{self, Gpu, TuningChoice, adapters};
use crate::engine::{self, EngineKind, EngineOptions};
use crate::error::{ErrorKind, Result};
use crate::geometry::Size;
use crate::verify::Event;
use crate::world::WorldBuilder;
use std::process::ExitCode;
use sysinfo::{CpuRefreshKind, RefreshKind, System};

const EXAMPLES: &str = "\
It takes about a minute, and sends nothing anywhere. The exit code is 1 if any adapter gives a wrong cell,
and 3 if one cannot finish.

Examples:
  torus-life report > report.md                 Markdown, for a bug report or a forum
  torus-life report --adapter vulkan --json";

/// An engine goes on to the next of these while one timing there would take less than `LONGEST_SECONDS`.
const SIDES: [u64; 4] = [1024, 4096, 16384, 65536];
const LONGEST_SECONDS: f64 = 1.5;
const GENERATIONS: u64 = 1024;
const REPEATS: usize = 3;

#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub(super) struct Args {
    /// Print one JSON object
    #[arg(long)]
    json: bool,

    /// Flip one cell on every adapter, to see the check fail
    #[arg(long, value_name = "GENERATION:X,Y", allow_hyphen_values = true)]
    inject_fault: Option<Event>,

    #[command(flatten)]
    machine: MachineArgs,
}

#[derive(serde::Serialize)]
struct Report {
    version: &'static str,
    os: String,
    cpu: String,
    ok: bool,
    adapters: Vec<Examined>,
}

#[derive(serde::Serialize)]
struct Examined {
    #[serde(flatten)]
    adapter: Listed,
    verify: Verdict,
    /// The adapter's timings, each followed by the cpu engine's on that grid if there is one.
    bench: Vec<Measurement>,
    /// Why the adapter could not finish.
    error: Option<String>,
}

impl Examined {
    /// The first timing whose cells were not the cpu engine's.
    fn wrong_timing(&self) -> Option<&Measurement> {
        let disagree =
            |pair: &&[Measurement]| pair[0].width == pair[1].width && pair[0].digest != pair[1].digest;
        self.bench.windows(2).find(disagree).map(|pair| &pair[0])
    }

    fn is_wrong(&self) -> bool {
        self.verify.mismatch.is_some() || self.wrong_timing().is_some()
    }
}

pub(super) fn run(args: Args) -> Result<ExitCode> {
    let options = args.machine.options();
    let adapters = adapters::named(&gpu::instance(None), options.adapter.as_deref())?;
    let mut on_cpu = Vec::new();
    note("Timing the cpu engine");
    time(&EngineOptions { kind: EngineKind::Cpu, ..options.clone() }, |timing| on_cpu.push(timing))?;

    let mut all = Vec::new();
    let count = adapters.len();
    for (number, adapter) in (1..).zip(adapters) {
        let mut examined = Examined {
            adapter: Listed::of(&adapter),
            verify: Verdict::default(),
            bench: Vec::new(),
            error: None,
        };
        note(format_args!("Verifying and timing adapter {number} of {count}: {}", examined.adapter.name));
        match examine(adapter, &args, &on_cpu, &mut examined) {
            Err(error) if error.kind() == ErrorKind::Input => return Err(error),
            outcome => examined.error = outcome.err().map(|error| error.to_string()),
        }
        all.push(examined);
    }

    let code = if all.iter().any(Examined::is_wrong) {
        1
    } else if all.iter().any(|examined| examined.error.is_some()) {
        3
    } else {
        0
    };
    let report =
        Report { version: env!("CARGO_PKG_VERSION"), os: os(), cpu: cpu(), ok: code == 0, adapters: all };
    if args.json { print_json(&report) } else { print_line(markdown::of(&report)) }?;
    Ok(ExitCode::from(code))
}

/// Fills in `examined` as it goes, so that what was found before a failure is kept.
fn examine(
    adapter: wgpu::Adapter,
    args: &Args,
    on_cpu: &[Measurement],
    examined: &mut Examined,
) -> Result<()> {
    let gpu = Gpu::on_adapter(adapter, false)?;
    let mut options =
        EngineOptions { kind: EngineKind::Gpu, gpu: Some(gpu.clone()), ..args.machine.options() };
    let cases = verify::suite_cases(&options, EngineKind::Reference, None, args.inject_fault)?;
    examined.verify = verify::compare(&cases)?;
    if !examined.verify.ok {
        return Ok(());
    }
    // Calibrating a software adapter would take minutes, to no one's benefit.
    if options.tuning == TuningChoice::Auto && !gpu.is_software() {
        options.tuning = TuningChoice::Calibrate;
    }
    time(&options, |timing| {
        let beside = on_cpu.iter().find(|other| other.width == timing.width).cloned();
        examined.bench.push(timing);
        examined.bench.extend(beside);
    })
}

/// Times ever larger grids, until the next would be too slow or there is no room for it.
fn time(options: &EngineOptions, mut keep: impl FnMut(Measurement)) -> Result<()> {
    let mut rate = f64::INFINITY;
    for side in SIDES {
        if (side * side * GENERATIONS) as f64 / rate > LONGEST_SECONDS {
            break;
        }
        let builder = WorldBuilder { engine: options.clone(), ..WorldBuilder::default() };
        let timing = match measure(builder, Size::new(side, side)?, GENERATIONS, REPEATS) {
            Err(error) if error.kind() == ErrorKind::Memory && side > SIDES[0] => {
                note(format_args!("Stopping there: {error}"));
                break;
            }
            timing => timing?,
        };
        rate = timing.updates_per_second;
        keep(timing);
    }
    Ok(())
}

fn os() -> String {
    let name = System::long_os_version().unwrap_or_else(|_| std::env::consts::OS.to_owned());
    format!("{name}, {}", std::env::consts::ARCH)
}

fn cpu() -> String {
    let system = System::new_with_specifics(RefreshKind::nothing().with_cpu(CpuRefreshKind::nothing())).ok();
    let brand =
        system.as_ref().and_then(|system| system.cpus().first()).map_or("Unknown", |cpu| cpu.brand().trim());
    format!("{brand}, {} threads", engine::cores())
}
