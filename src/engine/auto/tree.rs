//! Decides, from times measured as the job runs, whether HashLife or a grid should have it.
//!
//! A grid shows its pace in a few generations. HashLife does not: it starts slowly and may then gain without
//! limit. So HashLife is given credit, in time and in memory, and loses the job if it is still the slower
//! when either has been spent.

/// Of the grid's time, the share that may go on finding out whether HashLife is faster.
const TRIAL_SHARE: f64 = 1.0 / 6.0;
/// The most time that HashLife is given beforehand, since a job may be stopped at any moment.
const MOST_CREDIT_SECONDS: f64 = 2.0;
/// The memory that HashLife may fill while it is behind: this much, or what the grid takes.
const LEAST_CREDIT_BYTES: f64 = 32e6;
/// It may fill more where there is a long job to be saved: this much for each second that a grid needs.
const CREDIT_BYTES_A_SECOND: f64 = 2e6;
/// Shorter times are mostly noise, and too short to be worth saving.
pub(super) const MIN_SECONDS: f64 = 0.005;
/// Cells a second moved between engines.
const TRANSFER_RATE: f64 = 2e9;
/// No grid steps more live cells in a second, so a HashLife that does has nothing to fear.
const BEST_GRID_RATE: f64 = 2e11;
/// By how much an engine must be faster for it to matter.
const CLEAR_LEAD: f64 = 1.25;

/// What is left to do.
#[derive(Clone, Copy)]
pub(super) struct Remainder {
    pub population: f64,
    /// The cells that a grid holds for the pattern, or would hold. Infinite if none could.
    pub cells: f64,
    /// Infinite if the end is not known.
    pub generations: f64,
}

/// The state of a HashLife that has the job.
#[derive(Clone, Copy)]
pub(super) struct Tree {
    pub bytes: f64,
    /// The generations of the leap that it is working on.
    pub leap: f64,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Decision {
    Stay,
    Move,
    /// Call `grid_timed`, and ask again.
    TimeGrid,
}

/// The time spent on some generations.
#[derive(Clone, Copy, Default)]
struct Lap {
    seconds: f64,
    generations: f64,
}

#[derive(Clone, Copy)]
struct Timing {
    /// Seconds a generation.
    pace: f64,
    /// How long the job had run by then.
    job_seconds: f64,
}

#[derive(Clone, Copy, Default)]
pub(super) struct TreeReview {
    job_seconds: f64,
    /// Since the running engine was given the job.
    turn_seconds: f64,
    /// The recent past.
    lap: Lap,
    /// Whether the time last recorded went on a leap that has not landed.
    is_mid_leap: bool,
    grid: Option<Timing>,
    /// HashLife's pace when it last gave up the job.
    tree_pace: Option<f64>,
    /// The time that HashLife was given when it last took over from a grid.
    trial_seconds: Option<f64>,
}

impl TreeReview {
    pub fn record(&mut self, seconds: f64, generations: f64) {
        if self.is_lap_over() && !self.is_mid_leap {
            self.lap = Lap::default();
        }
        self.job_seconds += seconds;
        self.turn_seconds += seconds;
        self.lap.seconds += seconds;
        self.lap.generations += generations;
        self.is_mid_leap = generations == 0.0;
    }

    pub fn is_lap_over(&self) -> bool {
        self.lap.seconds >= lap_seconds(self.turn_seconds - self.lap.seconds)
    }

    pub fn next_lap_seconds(&self) -> f64 {
        lap_seconds(self.turn_seconds)
    }

    pub fn grid_timed(&mut self, pace: f64) {
        self.grid = Some(Timing { pace, job_seconds: self.job_seconds });
    }

    /// The other engine has the job now, or has turned out to be unable to take it.
    pub fn start_turn(&mut self) {
        self.lap = Lap::default();
        self.turn_seconds = 0.0;
    }

    /// At the end of a lap of HashLife's.
    pub fn judge_tree(&mut self, job: Remainder, tree: Tree) -> Decision {
        // A leap in the air counts as if it landed now.
        let generations = self.lap.generations + if self.is_mid_leap { tree.leap } else { 0.0 };
        let pace = self.lap.seconds / generations;
        let moving_seconds = job.cells / TRANSFER_RATE;
        if pace * BEST_GRID_RATE < job.population || pace * job.generations <= 2.0 * moving_seconds {
            return Decision::Stay;
        }
        let grid_bytes = (job.cells / 4.0).max(LEAST_CREDIT_BYTES);
        let Some(grid) = self.grid.filter(|timing| self.job_seconds < 2.0 * timing.job_seconds) else {
            let is_affordable = self.turn_seconds > 4.0 * moving_seconds || tree.bytes > grid_bytes;
            return if is_affordable { Decision::TimeGrid } else { Decision::Stay };
        };
        let grid_seconds = grid.pace * job.generations;
        let has_lost = if tree.bytes > grid_bytes.max(CREDIT_BYTES_A_SECOND * grid_seconds) {
            CLEAR_LEAD * pace > grid.pace
        } else {
            let credit = self.trial_seconds.unwrap_or((TRIAL_SHARE * grid_seconds).min(MOST_CREDIT_SECONDS));
            let saved = (pace - CLEAR_LEAD * grid.pace) * job.generations;
            self.turn_seconds >= credit && saved > moving_seconds
        };
        if !has_lost {
            return Decision::Stay;
        }
        self.tree_pace = Some(pace);
        Decision::Move
    }

    /// At the end of a lap of a grid's.
    pub fn judge_grid(&mut self, job: Remainder, computes_little: bool) -> Decision {
        let pace = self.lap.seconds / self.lap.generations;
        self.grid_timed(pace);
        // A pattern that grows in an orderly way slows a grid down, and not HashLife.
        let is_overtaken = self.tree_pace.is_some_and(|tree_pace| pace > CLEAR_LEAD * tree_pace);
        let last_trial = self.trial_seconds.unwrap_or(MIN_SECONDS);
        // Otherwise each trial is twice as long as the last, so a pattern that is slow to learn gets its chance.
        let trial = if is_overtaken { last_trial } else { 2.0 * last_trial };
        let trial = trial.max(2.0 * job.cells / TRANSFER_RATE);
        let ahead = pace * job.generations;
        // What has settled suits HashLife, so a long job tries it without waiting to have earned the time.
        let is_promising = computes_little && ahead.is_finite() && ahead >= 16.0 * trial;
        let share = if is_promising {
            1.0
        } else if is_overtaken {
            2.0 * TRIAL_SHARE
        } else {
            TRIAL_SHARE
        };
        if share * self.turn_seconds < trial || ahead < 4.0 * trial {
            return Decision::Stay;
        }
        self.trial_seconds = Some(trial);
        Decision::Move
    }
}

/// Laps lengthen with the turn, so that each speaks for the recent past.
fn lap_seconds(turn_seconds: f64) -> f64 {
    (turn_seconds / 4.0).clamp(MIN_SECONDS, MOST_CREDIT_SECONDS)
}

#[cfg(test)]
mod tests {
    use super::*;

    const CELLS: f64 = 1e8;
    const GRID_PACE: f64 = 1e-3;
    /// HashLife's pace on chaos, and the bytes that it fills in a second of it.
    const SLOW: f64 = 0.02;
    const BYTES_A_SECOND: f64 = 3e8;

    #[derive(Debug, Default)]
    struct Cost {
        seconds: f64,
        tree_bytes: f64,
    }

    /// Runs a job whose pace on HashLife depends on the generation and on how long its turn has lasted.
    fn simulate(generations: f64, mut on_grid: bool, tree_pace: impl Fn(f64, f64) -> f64) -> Cost {
        let mut review = TreeReview::default();
        let mut cost = Cost::default();
        let mut done = 0.0;
        while done < generations {
            let pace = if on_grid { GRID_PACE } else { tree_pace(done, review.turn_seconds) };
            let count = (MIN_SECONDS / pace).ceil().min(generations - done);
            review.record(count * pace, count);
            done += count;
            cost.seconds += count * pace;
            let tree =
                Tree { bytes: if on_grid { 0.0 } else { BYTES_A_SECOND * review.turn_seconds }, leap: 1.0 };
            cost.tree_bytes = cost.tree_bytes.max(tree.bytes);
            if !review.is_lap_over() {
                continue;
            }
            let job = Remainder { population: CELLS / 10.0, cells: CELLS, generations: generations - done };
            let mut decision =
                if on_grid { review.judge_grid(job, false) } else { review.judge_tree(job, tree) };
            if decision == Decision::TimeGrid {
                review.grid_timed(GRID_PACE);
                cost.seconds += CELLS / TRANSFER_RATE;
                decision = review.judge_tree(job, tree);
            }
            if decision == Decision::Move {
                review.start_turn();
                on_grid = !on_grid;
                cost.seconds += CELLS / TRANSFER_RATE;
            }
        }
        cost
    }

    #[test]
    fn chaos_costs_little_more_than_the_grid_alone() {
        for (generations, on_grid) in [(1e3, false), (1e3, true), (1e6, false), (1e6, true)] {
            let cost = simulate(generations, on_grid, |_, _| SLOW);
            assert!(cost.seconds < 1.4 * generations * GRID_PACE, "{generations} {on_grid} {cost:?}");
        }
    }

    #[test]
    fn a_job_of_seconds_is_not_worth_much_memory() {
        for on_grid in [false, true] {
            let cost = simulate(1e4, on_grid, |_, _| SLOW);
            assert!(cost.tree_bytes < 50e6, "{on_grid} {cost:?}");
        }
    }

    #[test]
    fn hashlife_is_given_time_to_learn() {
        let pace = |_, running: f64| if running < 1.0 { SLOW } else { 1e-9 };
        assert!(simulate(1e6, false, pace).seconds < 1.5);
        assert!(simulate(1e6, true, pace).seconds < 30.0);
    }

    #[test]
    fn the_choice_follows_a_pattern_that_changes() {
        let settles = simulate(1e7, true, |generation, _| if generation < 1e4 { SLOW } else { 1e-9 });
        assert!(settles.seconds < 30.0, "{settles:?}");
        let erupts = simulate(1.1e6, false, |generation, _| if generation < 1e6 { 1e-5 } else { SLOW });
        assert!(erupts.seconds < 150.0, "{erupts:?}");
    }

    #[test]
    fn a_settled_pattern_with_far_to_go_is_soon_offered_to_hashlife() {
        let mut review = TreeReview::default();
        review.record(0.02, 1000.0);
        let long = Remainder { population: 1e4, cells: 1e6, generations: 1e6 };
        assert_eq!(review.judge_grid(long, false), Decision::Stay);
        assert_eq!(review.judge_grid(Remainder { generations: 5000.0, ..long }, true), Decision::Stay);
        assert_eq!(review.judge_grid(long, true), Decision::Move);
    }

    #[test]
    fn a_leap_that_would_be_too_slow_if_it_landed_now_is_given_up() {
        let mut review = TreeReview::default();
        review.record(1.0, 0.0);
        review.grid_timed(GRID_PACE);
        let job = Remainder { population: 1e4, cells: CELLS, generations: 1e4 };
        assert_eq!(review.judge_tree(job, Tree { bytes: 1e8, leap: 256.0 }), Decision::Move);
        assert_eq!(review.judge_tree(job, Tree { bytes: 1e8, leap: 8192.0 }), Decision::Stay);
    }
}
