//! Verifies and times every adapter, for the command line's `report` and for the page that does the same.

mod markdown;
#[cfg(target_family = "wasm")]
pub(crate) mod page;
mod verify_result;

pub(crate) use verify_result::judge;

use crate::analysis::bench::{Measurement, measure};
use crate::analysis::verify::{Event, Trial, TrialOptions};
use crate::engine::gpu::TuningChoice;
use crate::engine::{EngineKind, EngineOptions};
use crate::error::{ErrorKind, Result};
use crate::gpu::adapters::Listed;
use crate::gpu::{self, Gpu, adapters};
use crate::jobs::{Notice, Observer};
use crate::space::Size;
use crate::world::WorldBuilder;
use parking_lot::Mutex;
use rayon::prelude::*;
use std::sync::Arc;
use verify_result::VerifyResult;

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

#[derive(serde::Serialize)]
pub(crate) struct Machine {
    pub os: String,
    pub cpu: String,
}

#[derive(serde::Serialize)]
pub(crate) struct Report {
    version: &'static str,
    #[serde(flatten)]
    machine: Machine,
    pub ok: bool,
    adapters: Vec<AdapterReport>,
}

impl Report {
    pub fn has_wrong_cells(&self) -> bool {
        self.adapters.iter().any(AdapterReport::is_wrong)
    }

    pub fn markdown(&self) -> String {
        markdown::of(self)
    }
}

#[derive(serde::Serialize)]
struct AdapterReport {
    #[serde(flatten)]
    adapter: Listed,
    verify: VerifyResult,
    /// The adapter's timings, each followed by the cpu engine's on that grid if there is one.
    bench: Vec<Measurement>,
    /// Where `verify` found a wrong cell, and the command that shows it again.
    explanation: Option<String>,
    /// Why the adapter could not finish.
    error: Option<String>,
}

impl AdapterReport {
    fn not_yet(adapter: Listed) -> Self {
        Self { adapter, verify: VerifyResult::default(), bench: Vec::new(), explanation: None, error: None }
    }

    /// The first timing that ended with the wrong cells.
    fn wrong_timing(&self) -> Option<&Measurement> {
        self.bench.iter().find(|timing| !GRIDS.contains(&(timing.width, &timing.digest)))
    }

    fn is_wrong(&self) -> bool {
        self.verify.mismatch.is_some() || self.wrong_timing().is_some()
    }
}

/// `fault` is a cell to flip on every adapter, to see the check fail.
pub(crate) fn make(
    machine: Machine,
    options: EngineOptions,
    fault: Option<Event>,
    observer: &mut (dyn Observer + Send),
) -> Result<Report> {
    let found = adapters::named(&gpu::instance(None), options.adapter.as_deref())?;
    let opened = found.into_iter().map(|(adapter, listed)| (listed, Gpu::on_adapter(adapter, false)));
    of_devices(machine, opened.collect(), options, fault, observer)
}

fn of_devices(
    machine: Machine,
    devices: Vec<(Listed, Result<Arc<Gpu>>)>,
    options: EngineOptions,
    fault: Option<Event>,
    observer: &mut (dyn Observer + Send),
) -> Result<Report> {
    let on = |gpu| EngineOptions { kind: EngineKind::Gpu, gpu: Some(gpu), ..options.clone() };
    let (mut all, opened): (Vec<_>, Vec<_>) =
        devices.into_iter().map(|(listed, gpu)| (AdapterReport::not_yet(listed), gpu.map(on))).unzip();

    let names: Vec<_> = all.iter().map(|entry| &*entry.adapter.name).collect();
    observer.notice(&Notice::Status(format!("Verifying {}", names.join("; "))));
    for (entry, result) in all.iter_mut().zip(verify_all(&opened, fault, observer)?) {
        match result {
            Ok(result) => {
                entry.explanation = result.explanation.clone();
                entry.verify = result;
            }
            Err(error) => entry.error = Some(error.to_string()),
        }
    }

    observer.notice(&Notice::Status("Timing the cpu engine".to_owned()));
    let mut on_cpu = Vec::new();
    time(&EngineOptions { kind: EngineKind::Cpu, ..options }, observer, |timing| on_cpu.push(timing))?;
    for (entry, options) in all.iter_mut().zip(opened).filter(|(entry, _)| entry.verify.ok) {
        observer.notice(&Notice::Status(format!("Timing {}", entry.adapter.name)));
        let timed = time(&calibrating(options?), observer, |timing| {
            let beside = on_cpu.iter().find(|other| other.width == timing.width).cloned();
            entry.bench.push(timing);
            entry.bench.extend(beside);
        });
        entry.error = timed.err().map(|error| error.to_string());
    }

    let ok = all.iter().all(|entry| !entry.is_wrong() && entry.error.is_none());
    Ok(Report { version: env!("CARGO_PKG_VERSION"), machine, ok, adapters: all })
}

/// Runs the suite on all the adapters at once, since most of its time goes on compiling kernels on one core.
/// An adapter's own failure is in its entry.
fn verify_all(
    opened: &[Result<EngineOptions>],
    fault: Option<Event>,
    observer: &mut (dyn Observer + Send),
) -> Result<Vec<Result<VerifyResult>>> {
    let settings = TrialOptions { against: EngineKind::Reference, generations: None, fault };
    let mut suites = Vec::new();
    for options in opened {
        suites.push(match options {
            Ok(options) => Ok(Trial::of_suite(options, settings)?),
            Err(error) => Err(error.clone()),
        });
    }
    let total = suites.iter().flatten().map(Trial::generations).sum();
    let shared = Mutex::new((observer, 0));
    let run = |suite: Result<Trial>| {
        let mut own = 0;
        judge(&suite?, [EngineKind::Gpu, settings.against], "", &mut |generations| {
            let (observer, done) = &mut *shared.lock();
            *done += generations - std::mem::replace(&mut own, generations);
            observer.progress(*done, total);
            true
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
fn time(
    options: &EngineOptions,
    observer: &mut (dyn Observer + Send),
    mut keep: impl FnMut(Measurement),
) -> Result<()> {
    let mut rate = f64::INFINITY;
    for (side, _) in GRIDS {
        if (side * side * GENERATIONS) as f64 / rate > LONGEST_SECONDS {
            break;
        }
        let builder = WorldBuilder { engine: options.clone(), ..WorldBuilder::default() };
        let timing = match measure(builder, Size::new(side, side)?, GENERATIONS, REPEATS) {
            Err(error) if error.kind() == ErrorKind::Memory && side > GRIDS[0].0 => {
                observer.notice(&Notice::Status(format!("Stopping there: {error}")));
                break;
            }
            timing => timing?,
        };
        rate = timing.updates_per_second;
        keep(timing);
    }
    Ok(())
}
