//! Decides, from times measured as the job runs, whether HashLife or a dense engine should have it.
//!
//! A dense engine's pace can be predicted from the size of its grid. HashLife's cannot: it starts slowly
//! and may then gain without limit. So HashLife is given credit, a fixed share of the time that the dense
//! engine takes or would take, and loses the job if it is still the slower when that has been spent.

/// Of the dense engine's time, the share that may go on finding out whether HashLife is faster.
const TRIAL_SHARE: f64 = 1.0 / 6.0;
/// The most credit that HashLife gets beforehand, in seconds, since a job may be stopped at any time.
const MAX_ADVANCE: f64 = 2.0;
/// Shorter times are mostly noise, and too short to be worth saving.
const MIN_SECONDS: f64 = 0.01;
/// Cell updates a second on a dense engine, until one has been timed.
const ASSUMED_RATE: f64 = 1e11;
/// Cells a second moved between engines.
const TRANSFER_RATE: f64 = 2e9;
/// By how much a dense engine must be faster for the move to be worth it.
const CLEAR_LEAD: f64 = 1.25;

/// What is left to do.
#[derive(Clone, Copy)]
pub(super) struct Job {
    /// Of the grid that a dense engine has or would have.
    pub cells: f64,
    /// Infinite if the end is not known.
    pub generations: f64,
}

/// The time spent on some generations.
#[derive(Clone, Copy, Default)]
pub(super) struct Lap {
    pub seconds: f64,
    pub generations: f64,
}

#[derive(Clone, Copy)]
pub(super) struct Referee {
    dense_rate: f64,
    /// Since the last verdict.
    pub lap: Lap,
    /// The seconds that the engine now running has had.
    tenure: f64,
    /// The seconds that HashLife gets before it is judged, unless this is its first turn.
    credit: Option<f64>,
}

impl Referee {
    pub fn new() -> Self {
        Self { dense_rate: ASSUMED_RATE, lap: Lap::default(), tenure: 0.0, credit: None }
    }

    /// The seconds until the next verdict. Laps lengthen, so that each speaks for the recent past.
    pub fn lap_left(&self) -> f64 {
        (self.tenure / 4.0).clamp(MIN_SECONDS, MAX_ADVANCE) - self.lap.seconds
    }

    /// Ends a lap of HashLife's, and says whether to move to a dense engine.
    pub fn prefers_dense(&mut self, job: Job) -> bool {
        let lap = self.end_lap();
        let (pace, dense_pace) = (lap.seconds / lap.generations, job.cells / self.dense_rate);
        let credit = self.credit.unwrap_or((dense_pace * job.generations * TRIAL_SHARE).min(MAX_ADVANCE));
        let saved = (pace - CLEAR_LEAD * dense_pace) * job.generations;
        self.tenure >= credit && saved > job.cells / TRANSFER_RATE
    }

    /// Ends a lap of a dense engine's, and says whether HashLife should be tried.
    pub fn prefers_hashlife(&mut self, job: Job) -> bool {
        let lap = self.end_lap();
        self.dense_rate = job.cells * lap.generations / lap.seconds;
        // Each trial is twice as long as the last, so a pattern that is slow to learn gets its chance.
        let credit = (2.0 * self.credit.unwrap_or(MIN_SECONDS)).max(2.0 * job.cells / TRANSFER_RATE);
        let ahead = job.cells * job.generations / self.dense_rate;
        let is_due = self.tenure * TRIAL_SHARE >= credit && ahead >= 4.0 * credit;
        if is_due {
            self.credit = Some(credit);
        }
        is_due
    }

    /// The other engine has the job now, or has turned out to be unable to take it.
    pub fn restart(&mut self) {
        (self.lap, self.tenure) = (Lap::default(), 0.0);
    }

    fn end_lap(&mut self) -> Lap {
        self.tenure += self.lap.seconds;
        std::mem::take(&mut self.lap)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    const CELLS: f64 = 1e8;

    /// The seconds that a job takes with a dense engine of the assumed rate, and with a HashLife whose
    /// pace depends on the generation and on how long it has been running.
    fn simulate(generations: f64, mut dense: bool, hashlife_pace: impl Fn(f64, f64) -> f64) -> f64 {
        let (mut referee, mut done, mut total) = (Referee::new(), 0.0, 0.0);
        while done < generations {
            let pace = if dense { CELLS / ASSUMED_RATE } else { hashlife_pace(done, referee.tenure) };
            let count = (referee.lap_left() / pace).ceil().min(generations - done);
            referee.lap = Lap { seconds: count * pace, generations: count };
            (done, total) = (done + count, total + count * pace);
            let job = Job { cells: CELLS, generations: generations - done };
            if if dense { referee.prefers_hashlife(job) } else { referee.prefers_dense(job) } {
                referee.restart();
                (dense, total) = (!dense, total + CELLS / TRANSFER_RATE);
            }
        }
        total
    }

    #[test]
    fn chaos_costs_little_more_than_the_dense_engine_alone() {
        for (generations, dense) in [(1e3, false), (1e3, true), (1e6, false), (1e6, true)] {
            let alone = generations * CELLS / ASSUMED_RATE;
            assert!(simulate(generations, dense, |_, _| 0.02) < 1.4 * alone, "{generations} {dense}");
        }
    }

    #[test]
    fn hashlife_is_given_time_to_learn() {
        let pace = |_, running: f64| if running < 1.0 { 0.02 } else { 1e-9 };
        assert!(simulate(1e6, false, pace) < 1.5);
        assert!(simulate(1e6, true, pace) < 30.0);
    }

    #[test]
    fn the_choice_follows_a_pattern_that_changes() {
        let settles = simulate(1e7, true, |generation, _| if generation < 1e4 { 0.02 } else { 1e-9 });
        assert!(settles < 30.0, "{settles}");
        let erupts = simulate(1.1e6, false, |generation, _| if generation < 1e6 { 1e-5 } else { 0.02 });
        assert!(erupts < 150.0, "{erupts}");
    }
}
