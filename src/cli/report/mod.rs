//! `report`: verifies and times every adapter, and prints something that can be posted.

mod markdown;

use super::adapters::Listed;
use super::output::{note, print_json, print_line};
use super::progress::Progress;
use super::verify::{self, Verdict};
use super::world::MachineArgs;
use crate::analysis::bench::{Measurement, measure};
use crate::analysis::verify::{Event, Terms, Trial};
use crate::engine::gpu::TuningChoice;
use crate::engine::{self, EngineKind, EngineOptions};
use crate::error::{ErrorKind, Result};
use crate::gpu::{self, Gpu, adapters};
use crate::space::Size;
use crate::world::WorldBuilder;
use rayon::prelude::*;
use std::cell::Cell;
use std::process::ExitCode;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};
use sysinfo::{CpuRefreshKind, RefreshKind, System};

const EXAMPLES: &str = "\
It takes about a minute, or a few with many adapters, and sends nothing anywhere.
The exit code is 1 if any adapter gives a wrong cell, and 3 if one cannot finish.

Examples:
  torus-life report > report.md                 Markdown, for a bug report or a forum
  torus-life report --adapter vulkan --json";

/// The sides of the grids, each with the digest that every engine and release ends with there. An engine goes
/// on to the next while one timing there would take less than `LONGEST_SECONDS`.
const GRIDS: [(u64, &str); 4] = [
    (1024, "f53545d2a7686ee7"),
    (4096, "1d096d05de771eeb"),
    (16384, "47875f4282cca746"),
    (65536, "2d530912ccc3b2f4"),
];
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
    /// Where `verify` found a wrong cell, and the command that shows it again.
    explanation: Option<String>,
    /// Why the adapter could not finish.
    error: Option<String>,
}

impl Examined {
    fn not_yet(adapter: &wgpu::Adapter) -> Self {
        Self {
            adapter: Listed::of(adapter),
            verify: Verdict::default(),
            bench: Vec::new(),
            explanation: None,
            error: None,
        }
    }

    /// The first timing that ended with the wrong cells.
    fn wrong_timing(&self) -> Option<&Measurement> {
        self.bench.iter().find(|timing| !GRIDS.contains(&(timing.width, &timing.digest)))
    }

    fn is_wrong(&self) -> bool {
        self.verify.mismatch.is_some() || self.wrong_timing().is_some()
    }
}

pub(super) fn run(args: Args) -> Result<ExitCode> {
    let options = args.machine.options();
    let adapters = adapters::named(&gpu::instance(None), options.adapter.as_deref())?;
    let mut all: Vec<_> = adapters.iter().map(Examined::not_yet).collect();
    let opened: Vec<_> = adapters.into_iter().map(|adapter| on_adapter(adapter, &options)).collect();

    note(format_args!("Verifying {}", all.iter().map(|it| &*it.adapter.name).collect::<Vec<_>>().join("; ")));
    for (examined, verdict) in all.iter_mut().zip(verify_all(&opened, args.inject_fault)?) {
        match verdict {
            Ok(verdict) => {
                examined.explanation = verdict.explanation.clone();
                examined.verify = verdict;
            }
            Err(error) => examined.error = Some(error.to_string()),
        }
    }

    note("Timing the cpu engine");
    let mut on_cpu = Vec::new();
    time(&EngineOptions { kind: EngineKind::Cpu, ..options }, |timing| on_cpu.push(timing))?;
    for (examined, options) in all.iter_mut().zip(opened).filter(|(examined, _)| examined.verify.ok) {
        note(format_args!("Timing {}", examined.adapter.name));
        let timed = time(&calibrating(options?), |timing| {
            let beside = on_cpu.iter().find(|other| other.width == timing.width).cloned();
            examined.bench.push(timing);
            examined.bench.extend(beside);
        });
        examined.error = timed.err().map(|error| error.to_string());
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

fn on_adapter(adapter: wgpu::Adapter, options: &EngineOptions) -> Result<EngineOptions> {
    Ok(EngineOptions {
        kind: EngineKind::Gpu,
        gpu: Some(Gpu::on_adapter(adapter, false)?),
        ..options.clone()
    })
}

/// Runs the suite on all the adapters at once, since most of its time goes on compiling kernels on one core.
/// An adapter's own failure is in its entry.
fn verify_all(opened: &[Result<EngineOptions>], fault: Option<Event>) -> Result<Vec<Result<Verdict>>> {
    let terms = Terms { against: EngineKind::Reference, generations: None, fault };
    let mut suites = Vec::new();
    for options in opened {
        suites.push(match options {
            Ok(options) => Ok(Trial::of_suite(options, terms)?),
            Err(error) => Err(error.clone()),
        });
    }
    let total = suites.iter().flatten().map(Trial::generations).sum();
    let progress = Progress::new(total, "generations");
    let done = AtomicU64::new(0);
    let run = |suite: Result<Trial>| {
        let own = Cell::new(0);
        verify::judge(&suite?, [EngineKind::Gpu, terms.against], "", &|generations| {
            let more = generations - own.replace(generations);
            progress.set(done.fetch_add(more, Relaxed) + more);
        })
    };
    Ok(suites.into_par_iter().map(run).collect())
}

/// Calibrating a software adapter would take minutes, to no one's benefit.
fn calibrating(mut options: EngineOptions) -> EngineOptions {
    if options.tuning == TuningChoice::Auto && options.gpu.as_ref().is_some_and(|gpu| !gpu.is_software()) {
        options.tuning = TuningChoice::Calibrate;
    }
    options
}

/// Times ever larger grids, until the next would be too slow or there is no room for it.
fn time(options: &EngineOptions, mut keep: impl FnMut(Measurement)) -> Result<()> {
    let mut rate = f64::INFINITY;
    for (side, _) in GRIDS {
        if (side * side * GENERATIONS) as f64 / rate > LONGEST_SECONDS {
            break;
        }
        let builder = WorldBuilder { engine: options.clone(), ..WorldBuilder::default() };
        let timing = match measure(builder, Size::new(side, side)?, GENERATIONS, REPEATS) {
            Err(error) if error.kind() == ErrorKind::Memory && side > GRIDS[0].0 => {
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
