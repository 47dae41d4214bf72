//! Finds the fastest tuning for an adapter and a grid, one trial at a time, and decides when that is
//! worth the time.

use super::layout::SlabLayout;
use super::tuning::{Method, Tuning};
use crate::engine::cache::CacheEntry;
use crate::gpu::Gpu;
use crate::rule::Rule;
use crate::rule::circuit::Circuit;
use std::time::Duration;

/// Grids within a factor of two in texels share an entry, and so do rules with the same kind of circuit.
pub(super) fn remembered(gpu: &Gpu, shape: &SlabLayout, rule: &Rule) -> CacheEntry {
    let texels = (shape.columns * shape.rows).ilog2();
    let rule = match Circuit::phases(rule) {
        _ if rule.look_up().is_some() => "look-ups",
        _ if rule.many_state_table().is_some() => "rule files",
        [Circuit::Life, Circuit::Life] => "Life",
        [Circuit::Table(_), _] => "tables",
        _ => "other rules",
    };
    let planes = if shape.planes > 1 { format!("; {} planes", shape.planes) } else { String::new() };
    CacheEntry::new("kernels.json", format_args!("{}; 2^{texels} texels; {rule}{planes}", gpu.identity()))
}

/// Changes one setting at a time and keeps each change that is clearly faster, until none is.
#[derive(Clone, Debug)]
pub(super) struct TuningSearch {
    pub best: Tuning,
    /// For one generation with `best`.
    least_seconds: f64,
    tried: Vec<Tuning>,
}

impl TuningSearch {
    pub fn new(start: Tuning) -> Self {
        Self { best: start, least_seconds: f64::INFINITY, tried: Vec::new() }
    }

    /// The tuning to time next, or `None` once the search is over.
    pub fn candidate(&self) -> Option<Tuning> {
        let best = self.best;
        let logics = [best.ternary, !best.ternary].map(|ternary| Tuning { ternary, ..best });
        let methods = Tuning::STRIP_ROWS.map(Method::Strips).into_iter().rev().chain([Method::Blocks]);
        let methods = methods.map(|method| Tuning { method, ..best });
        let stages = Tuning::STAGES[1..].iter().map(|&stages| Tuning { stages, ..best });
        let sizes = Tuning::WORKGROUP_SIZES.map(|workgroup_size| Tuning { workgroup_size, ..best });
        logics
            .into_iter()
            .chain(methods)
            .chain(stages)
            .chain(sizes)
            .find(|tuning| !self.tried.contains(tuning))
    }

    pub fn record(&mut self, candidate: Tuning, seconds: f64) {
        const NOISE: f64 = 0.03;
        self.tried.push(candidate);
        if seconds < self.least_seconds * (1.0 - NOISE) {
            self.best = candidate;
            self.least_seconds = seconds;
        }
    }
}

/// How long the job is that an engine has been started for.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) enum JobLength {
    #[default]
    Unknown,
    /// It ends at this generation.
    Until(u64),
    /// Somebody is watching it in a window.
    OpenEnded,
}

/// Spreads trials among the steps of a long job, so that they never hold it up for long.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Allowance {
    pub generations: u64,
    stepping: Duration,
    trials: Duration,
}

impl Allowance {
    pub fn stepped(&mut self, time: Duration) {
        self.stepping += time;
    }

    pub fn tried(&mut self, time: Duration) {
        self.trials += time;
    }

    /// Trials begin once a job has shown that it is long, and then get a fifth of its time.
    pub fn allows_a_trial(&self, length: JobLength, generation: u64) -> bool {
        const EVIDENCE: Duration = Duration::from_secs(3);
        const SECONDS_TO_GO: f64 = 60.0;
        const GENERATIONS_TO_GO: u64 = 10_000;
        let is_long = match length {
            JobLength::Unknown => false,
            JobLength::OpenEnded => true,
            JobLength::Until(last) => {
                let to_go = last.saturating_sub(generation);
                let seconds_to_go = self.stepping.as_secs_f64() * to_go as f64 / self.generations as f64;
                !self.trials.is_zero() || to_go > GENERATIONS_TO_GO && seconds_to_go > SECONDS_TO_GO
            }
        };
        is_long && self.stepping > EVIDENCE + 4 * self.trials
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn best_of(start: &str, seconds: impl Fn(Tuning) -> f64) -> String {
        let mut search = TuningSearch::new(start.parse().unwrap());
        while let Some(candidate) = search.candidate() {
            search.record(candidate, seconds(candidate));
        }
        search.best.to_string()
    }

    #[test]
    fn the_search_finds_the_best_of_each_setting_and_ignores_noise() {
        let seconds = |tuning: Tuning| {
            let noise = if tuning.workgroup_size == 256 { 0.99 } else { 1.0 };
            let logic = if tuning.ternary { 0.8 } else { 1.0 };
            f64::from(100 + tuning.job_rows().abs_diff(128)) / f64::from(tuning.stages) * noise * logic
        };
        assert_eq!(best_of("4,16,64", seconds), "8,128,64,ternary");
    }

    #[test]
    fn the_search_goes_back_to_a_setting_once_another_has_changed() {
        let seconds = |tuning: Tuning| match tuning.to_string().as_str() {
            "4,16,64" => 5.0,
            "4,64,64" => 4.0,
            "8,64,64" => 3.0,
            "8,blocks,64" => 2.0,
            _ => 9.0,
        };
        assert_eq!(best_of("4,16,64", seconds), "8,blocks,64");
    }

    #[test]
    fn a_window_or_a_long_job_gives_trials_a_share_of_its_time() {
        let mut allowance = Allowance { generations: 4000, ..Allowance::default() };
        let lengths =
            [JobLength::Unknown, JobLength::Until(20_000), JobLength::Until(1 << 20), JobLength::OpenEnded];
        let allowed = |allowance: &Allowance| lengths.map(|length| allowance.allows_a_trial(length, 4000));
        allowance.stepped(Duration::from_secs(2));
        assert_eq!(allowed(&allowance), [false; 4]);
        allowance.stepped(Duration::from_secs(2));
        assert_eq!(allowed(&allowance), [false, false, true, true]);
        allowance.tried(Duration::from_secs(1));
        assert_eq!(allowed(&allowance), [false; 4]);
    }
}
