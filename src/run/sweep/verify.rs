//! Carries out a `Verification`: one world or the whole suite, on two engines.

use crate::analysis::verify::{Comparison, Event, Outcome, batch, suite};
use crate::engine::{EngineKind, EngineOptions, Verdict, Verification};
use crate::error::{Error, Result};
use crate::run::observer::Observer;
use crate::space::{Surface, Topology};
use crate::world::WorldBuilder;
use std::panic::{self, AssertUnwindSafe};

/// The reference does about a hundred million cells a second, so more would try one's patience.
const DEFAULT_GENERATIONS: u64 = 100;

struct Case {
    comparison: Comparison,
    /// Only the cases of the suite have one.
    name: Option<String>,
}

impl Verification {
    /// Tests the engine that `world` names. If that has a pattern or a soup, it is the one case. Otherwise a
    /// suite runs awkward sizes, seams, rules and step counts on every kernel that the engine can pick.
    pub fn execute(self, world: WorldBuilder, observer: &mut dyn Observer) -> Result<Verdict> {
        let tested = world.engine.clone();
        let trusted = EngineOptions { kind: self.against, ..tested.clone() };
        if world.pattern.is_some() || world.soup.is_some() {
            return compare(&[self.only_case(world, trusted)], observer);
        }
        if world.rule.is_some() || world.surface()? != Surface::UNBOUNDED {
            return Err(Error::input("the suite has its own rules and grids: give a pattern or a soup too"));
        }
        let mut verdict = compare(&self.suite(&tested, &trusted)?, observer)?;
        if verdict.mismatch.is_none() && self.against != EngineKind::HashLife {
            let (cases, fault) = batch::check(&tested, &trusted)?;
            verdict.cases += cases;
            if let Some(batch::Fault { world, event }) = fault {
                verdict.mismatch = Some((event.generation, event.x, event.y));
                verdict.failed_case = Some(format!("a batch of {world}"));
            }
        }
        Ok(verdict)
    }

    fn fault(self) -> Option<Event> {
        self.fault.map(|(generation, x, y)| Event { generation, x, y })
    }

    fn only_case(self, tested: WorldBuilder, against: EngineOptions) -> Case {
        let fault = self.fault();
        let start = tested.pattern.as_ref().map_or(0, |pattern| pattern.generation);
        let to_fault = fault.map_or(0, |fault| fault.generation.saturating_sub(start));
        let generations = self.generations.unwrap_or(DEFAULT_GENERATIONS.max(to_fault));
        Case { comparison: Comparison { tested, against, generations, fault }, name: None }
    }

    /// A fault goes into every case that has its cell and its generation.
    fn suite(self, tested: &EngineOptions, trusted: &EngineOptions) -> Result<Vec<Case>> {
        let mut cases = Vec::new();
        for case in suite::cases(tested) {
            let suite::Case { size, topology, rule, density, seed, .. } = case;
            if self.against == EngineKind::HashLife && topology != Topology::Unbounded {
                continue;
            }
            let tested = case.builder()?;
            let generations = self.generations.unwrap_or(case.generations);
            let area = tested.surface()?.area;
            let fault = self
                .fault()
                .filter(|fault| fault.generation <= generations && area.contains(fault.x, fault.y));
            cases.push(Case {
                comparison: Comparison { tested, against: trusted.clone(), generations, fault },
                name: Some(format!("a {size} {topology} under {rule}, soup {density}, seed {seed}")),
            });
        }
        match self.fault() {
            Some(fault) if cases.iter().all(|case| case.comparison.fault.is_none()) => {
                Err(Error::input(format_args!("no case in the suite reaches the fault at {fault}")))
            }
            _ => Ok(cases),
        }
    }
}

/// Runs the cases until one of them fails.
fn compare(cases: &[Case], observer: &mut dyn Observer) -> Result<Verdict> {
    let total = cases.iter().fold(0, |total, case| case.comparison.generations.saturating_add(total));
    let mut verdict = Verdict::default();
    let mut done = 0;
    for Case { comparison, name } in cases {
        let outcome = run_while(comparison, |generations| {
            observer.progress(done + generations, total);
            !observer.is_cancelled()
        })?;
        done += comparison.generations;
        verdict.cases += 1;
        verdict.adapter = outcome.adapter.or(verdict.adapter);
        if let Some(Event { generation, x, y }) = outcome.mismatch {
            return Ok(Verdict { mismatch: Some((generation, x, y)), failed_case: name.clone(), ..verdict });
        }
    }
    Ok(verdict)
}

/// A comparison only reports its progress, so it is stopped by unwinding. That drops both of its worlds.
fn run_while(comparison: &Comparison, mut watch: impl FnMut(u64) -> bool) -> Result<Outcome> {
    struct Stop;
    let mut progress = |generations| {
        if !watch(generations) {
            panic::resume_unwind(Box::new(Stop));
        }
    };
    match panic::catch_unwind(AssertUnwindSafe(|| comparison.run(&mut progress))) {
        Ok(outcome) => outcome,
        Err(payload) if payload.is::<Stop>() => Err(Error::cancelled()),
        Err(payload) => panic::resume_unwind(payload),
    }
}
