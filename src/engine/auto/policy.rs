//! Why a world runs on the engine that it does. That is decided here, from measurements that are handed in: nothing in
//! this file reads a clock or touches an engine. `--engine hashlife` leaves nothing to decide, and does not come here.
//!
//! A review weighs one pair at a time, and moves the cells when the other promises to be faster by more than the move
//! costs. `costs` estimates the sparse form against a dense one. `card` holds the time of a generation against the
//! rates of a race. `tree` gives HashLife a credit of time and memory, and gives the job to a grid when that is spent.
//!
//! | Question | Answered by |
//! |---|---|
//! | Which forms may hold the cells at all? | `Choices::of` |
//! | Which has them first? | `Policy::first_choice`, then `Policy::forms` |
//! | Does an edit call for another? | `Policy::before_writing`, `Policy::before_a_soup`, `Policy::is_crowded_by` |
//! | Which has them when their grid is replaced by a larger one? | `Policy::on_a_new_grid` |
//! | Would another be faster by now? | `Policy::review` |
//! | Where do they go if memory runs out? | `Policy::fallbacks` |

use super::card::{Advice, SwitchBackoff, TimingWindow};
use super::costs::{self, Work};
use super::race::Rates;
use super::tree::{Decision, MIN_SECONDS, Remainder, Tree, TreeReview};
use crate::cells::Extent;
use crate::cells::hash::Soup;
use crate::engine::{EngineKind, EngineOptions, cores};
use crate::error::Result;
use crate::rule::Rule;
use crate::space::{Rect, Surface};
use std::time::Duration;

/// Cells that fill one in this many of a grid are too many for the sparse form. The ash of a soup fills one in 35.
const CROWDED: u128 = 16;
/// No card gets through a smaller grid faster than it can be told to.
const FEWEST_CELLS_FOR_A_CARD: f64 = (1 << 20) as f64;
/// The passes between reviews of the sparse form: the most while it has the cells, and the fewest while it does not.
const REVIEW_PASSES: u64 = 20;
/// With `small_cuts` the cells change form after this many passes, whatever that costs.
const FORCED_PASSES: u64 = 6;

/// What is known of a job before its cells are loaded.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct JobHints {
    /// The soup that will cover the grid.
    pub soup: Option<Soup>,
    /// The generation where the job is expected to end.
    pub horizon: Option<u64>,
}

/// What can hold the cells. `Sparse` and `Cpu` are both the `cpu` engine to a user.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Form {
    Sparse,
    Cpu,
    Gpu,
    Reference,
    HashLife,
}

/// Where the cells are to go.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Choice {
    Only(Form),
    /// The best form that holds every cell of a grid.
    Dense,
    /// The sparse form if that suits the cells, and otherwise as `Dense`.
    Grid,
}

/// The forms that the user's wishes, the surface and the rule leave open.
#[derive(Clone, Copy)]
pub(super) struct Choices {
    /// `None` is the faster of `Cpu` and `Gpu`.
    pub dense: Option<Form>,
    pub sparse: bool,
    pub hashlife: bool,
}

impl Choices {
    pub fn of(options: &EngineOptions, surface: Surface, rule: &Rule) -> Self {
        let dense = match options.kind {
            // That is `gpu`, or `auto` with an adapter named.
            _ if options.needs_a_gpu() => Some(Form::Gpu),
            EngineKind::Cpu => Some(Form::Cpu),
            EngineKind::Reference => Some(Form::Reference),
            _ => None,
        };
        Self {
            dense,
            sparse: matches!(dense, None | Some(Form::Cpu)) && rule.is_binary_3x3() && !options.never_skip,
            hashlife: options.kind == EngineKind::Auto && surface == Surface::UNBOUNDED,
        }
    }
}

/// The engines work on hundreds of cells of a row at once, so a tall, thin grid is turned.
pub(crate) fn is_better_on_its_side(options: &EngineOptions, surface: Surface, rule: &Rule) -> bool {
    /// A row much longer than this, folded into a texture, would leave no room for 256 of them.
    const LONGEST_GPU_ROW: u64 = 1 << 24;
    let Rect { width, height, .. } = surface.area;
    // The reference is there to check the others, so it takes no part in their tricks.
    let can_turn =
        options.kind != EngineKind::Reference && (!options.needs_a_gpu() || height <= LONGEST_GPU_ROW);
    can_turn && rule.is_binary_3x3() && surface.size().is_some() && width < 256 && height >= 2048
}

/// Other options for a job that takes the population of these cells at every generation, if it needs any. HashLife is
/// slow when it may not skip a generation, and reviews would spend time in finding that out.
pub(crate) fn options_for_counting(options: &EngineOptions, cells: Extent) -> Option<EngineOptions> {
    /// The most cells, and the longest side, of a pattern that is sure to suit the cpu engine.
    const MOST_CELLS: u128 = 1 << 20;
    const LONGEST_SIDE: u64 = 1 << 16;
    let is_small = cells.population <= MOST_CELLS
        && cells.bounding_box.is_none_or(|live| live.width.max(live.height) <= LONGEST_SIDE);
    (is_small && options.kind == EngineKind::Auto && !options.needs_a_gpu())
        .then(|| EngineOptions { kind: EngineKind::Cpu, ..options.clone() })
}

/// What can be found out about the running engine. Some of it is costly, and is asked for only when it matters.
pub(super) trait Measurements {
    fn generation(&self) -> u64;
    fn extent(&self) -> Result<Extent>;
    fn population(&self) -> Result<u128>;
    /// Whether the sparse form has nothing left to compute.
    fn is_settled(&self) -> bool;
    /// As `Runner::computes_little`.
    fn computes_little(&self) -> bool;
    /// As `Dense::lead_over`, for the sparse form.
    fn lead_of_dense(&self, work: Work) -> f64;
    /// Whether a sample of a dense form's cells promises that the sparse form would step them for at most this cost,
    /// and would suit such work.
    fn is_quiet(&self, step: f64, work: Work) -> Result<bool>;
    /// The seconds that a device takes to answer, or 0.
    fn round_trip(&self) -> f64;
    /// The result of a race, if a card won it. The first call may take a second.
    fn card_rates(&self) -> Option<Rates>;
    /// The share of the grid that the gpu engine is computing.
    fn active_share(&self) -> f64;
    /// The state of HashLife, on its way to advancing so many generations.
    fn tree(&self, generations: u64) -> Tree;
    /// The cells of the grid that holds the pattern, or that would. Infinite if there is none.
    fn grid_cells(&self) -> Result<f64>;
    /// The seconds that a generation would take on a grid, timed on a copy. Infinite if no grid could go on.
    fn grid_pace(&self, every: Option<u64>) -> Result<f64>;
}

/// How far the engine may go before the next review.
pub(super) struct Leg {
    pub passes: u64,
    pub time: Option<Duration>,
}

/// The reviews of the sparse form against a dense one, on one grid.
#[derive(Clone, Copy, Default)]
pub(super) struct SparseReview {
    /// Since the last verdict.
    pub work: Work,
    /// The passes since the cells last moved, and their number at the next review.
    pub passes: u64,
    pub next_review: u64,
    /// The time lost by staying in the sparse form, in the unit of `costs`.
    lost: f64,
    /// What a dense form gets between verdicts. It doubles whenever the sparse form is tried.
    pub dense_seconds: f64,
}

/// The reviews of `Cpu` against `Gpu`, on one grid.
#[derive(Clone, Copy, Default)]
pub(super) struct CardReview {
    pub timing: TimingWindow,
    backoff: SwitchBackoff,
}

#[derive(Clone, Copy)]
pub(super) struct Policy {
    pub choices: Choices,
    pub horizon: Option<u64>,
    effort: f64,
    cores: usize,
    has_a_device: bool,
    forces_moves: bool,
    /// Whether `auto` has an endless side, where the grid is replaced as the pattern grows.
    grids_are_brief: bool,
    form: Form,
    grid: Rect,
    on_grids_since: u64,
    /// Each is `None` while there is no such choice to make.
    pub sparse: Option<SparseReview>,
    pub card: Option<CardReview>,
    tree: TreeReview,
}

impl Policy {
    pub fn new(
        options: &EngineOptions,
        surface: Surface,
        rule: &Rule,
        generation: u64,
        hints: JobHints,
    ) -> Self {
        Self {
            choices: Choices::of(options, surface, rule),
            horizon: hints.horizon,
            effort: rule.effort(),
            cores: options.threads.unwrap_or_else(cores),
            has_a_device: options.gpu.is_some(),
            forces_moves: options.small_cuts,
            grids_are_brief: options.kind == EngineKind::Auto && surface.size().is_none(),
            form: Form::HashLife,
            grid: surface.area,
            on_grids_since: generation,
            sparse: None,
            card: None,
            tree: TreeReview::default(),
        }
    }

    /// For an engine that is still empty. On the unbounded plane a soup then moves by `before_a_soup`.
    pub fn first_choice(&self, surface: Surface, hints: JobHints) -> Choice {
        match hints.soup {
            _ if self.choices.hashlife => Choice::Only(Form::HashLife),
            Some(soup) if surface.size().is_some() && soup.density * CROWDED as f64 > 1.0 => Choice::Dense,
            _ => Choice::Grid,
        }
    }

    /// The forms to try for a grid, best first. Under a race, `Gpu` counts only if a card wins it.
    /// `sparse_population` is that of the cells, if the sparse form may be used on this grid.
    pub fn forms(&self, choice: Choice, grid: Rect, sparse_population: Option<u128>, now: u64) -> Vec<Form> {
        let dense = match self.choices.dense {
            Some(named) => vec![named],
            None if !self.suits_a_card(grid) => vec![Form::Cpu],
            None if self.repays_a_card(grid, now) => vec![Form::Gpu, Form::Cpu],
            // A large card can have more memory than its machine.
            None => vec![Form::Cpu, Form::Gpu],
        };
        match choice {
            Choice::Only(form) => vec![form],
            Choice::Grid if sparse_population.is_some_and(|cells| cells <= grid.cells() / CROWDED) => {
                [vec![Form::Sparse], dense].concat()
            }
            Choice::Grid | Choice::Dense => dense,
        }
    }

    fn suits_a_card(&self, grid: Rect) -> bool {
        self.choices.dense.is_none() && grid.cells() as f64 * self.effort >= FEWEST_CELLS_FOR_A_CARD
    }

    /// Opening a device takes up to a second, so the CPU must need that long, were every cell to change all the time.
    fn repays_a_card(&self, grid: Rect, now: u64) -> bool {
        const UPDATES_A_SECOND_A_CORE: f64 = 1e11;
        const GENERATIONS_IF_UNKNOWN: u64 = 10_000;
        let generations = self.left_on_this_grid(now).unwrap_or(GENERATIONS_IF_UNKNOWN);
        let updates = grid.cells() as f64 * generations as f64 * self.effort;
        self.has_a_device || updates > UPDATES_A_SECOND_A_CORE * self.cores as f64
    }

    /// A grid on an endless surface may be left at any time, so only a long stay on grids promises a longer one.
    pub fn left_on_this_grid(&self, now: u64) -> Option<u64> {
        const LIKELY_STAY: u64 = 2048;
        let stayed = if self.form == Form::HashLife { 0 } else { now - self.on_grids_since };
        let most = if self.grids_are_brief { stayed.max(LIKELY_STAY) } else { u64::MAX };
        self.left(now).map(|left| left.min(most))
    }

    fn left(&self, now: u64) -> Option<u64> {
        self.horizon?.checked_sub(now)
    }

    /// Notes that the cells are now in this form, on this grid.
    pub fn moved(&mut self, form: Form, grid: Rect, allows_sparse: bool, now: u64) {
        let was = std::mem::replace(&mut self.form, form);
        let is_new_grid = std::mem::replace(&mut self.grid, grid) != grid || was == Form::HashLife;
        if (was == Form::HashLife) != (form == Form::HashLife) {
            self.on_grids_since = now;
            self.tree.start_turn();
        }
        if is_new_grid || (was == Form::Sparse) != (form == Form::Sparse) {
            // A dense form runs three times as long as a move would take before one is considered.
            let at_first = (3.0 * costs::of_moving(grid) * costs::SECONDS_A_PATCH).max(0.002);
            let dense_seconds = self.sparse.filter(|_| !is_new_grid).map_or(at_first, |it| it.dense_seconds);
            // A pattern that outgrows one dense grid after another is due for a verdict all the same.
            let work = self.sparse.filter(|_| was == form && form != Form::Sparse).unwrap_or_default().work;
            let review = SparseReview {
                work,
                next_review: self.review_passes(0),
                dense_seconds,
                ..Default::default()
            };
            self.sparse = allows_sparse.then_some(review);
            let is_dense = matches!(form, Form::Cpu | Form::Gpu);
            self.card = (is_dense && self.suits_a_card(grid)).then(CardReview::default);
        }
    }

    /// Notes that there was no room for a move, or for the cells where they were.
    pub fn ran_out_of_room(&mut self, form: Form) {
        if matches!(form, Form::Cpu | Form::Gpu) {
            self.card = None;
        }
    }

    /// Whether the cells will stay in their form, whatever becomes of them.
    pub fn is_final(&self) -> bool {
        !self.choices.hashlife && self.sparse.is_none() && self.card.is_none()
    }

    /// Growing is no reason to leave a dense form. That is for a review.
    pub fn on_a_new_grid(&self) -> Choice {
        if self.form == Form::Sparse { Choice::Grid } else { Choice::Dense }
    }

    pub fn may_leave_the_card(&self) -> bool {
        self.form == Form::Gpu && self.choices.dense.is_none()
    }

    /// Where to go when the running form has no room. If it is the grid that is too small, another form on the same
    /// grid is no help.
    pub fn fallbacks(&self, needs_a_larger_grid: bool) -> Vec<Choice> {
        let on_this_grid = match self.form {
            Form::HashLife => return vec![Choice::Grid],
            Form::Sparse => Some(Choice::Dense),
            _ if self.may_leave_the_card() => Some(Choice::Only(Form::Cpu)),
            _ => None,
        };
        let in_a_tree = self.choices.hashlife.then_some(Choice::Only(Form::HashLife));
        on_this_grid.filter(|_| !needs_a_larger_grid).into_iter().chain(in_a_tree).collect()
    }

    /// On the unbounded plane, a grid is left if it would have to grow a long way to hold `area`.
    pub fn before_writing(&self, area: Rect) -> Option<Choice> {
        let is_far_away = self.grid.union(area).cells() / 4 > self.grid.cells() + area.cells();
        (self.form != Form::HashLife && is_far_away).then_some(Choice::Only(Form::HashLife))
    }

    /// On the unbounded plane, a soup that is about to cover `area` goes on a grid, unless that would be mostly empty.
    pub fn before_a_soup(&self, area: Rect, measured: &impl Measurements) -> Result<Option<Choice>> {
        /// A soup with a shorter side stays on HashLife.
        const LARGE_SOUP: u64 = 256;
        /// So does one that is to run a generation for every so many of its cells, by when it has settled.
        const CELLS_A_GENERATION: u128 = 16;
        if self.form != Form::HashLife {
            return Ok(None);
        }
        let all = measured.extent()?.bounding_box.map_or(area, |live| live.union(area));
        let fills_a_grid = area.width.min(area.height) >= LARGE_SOUP && all.cells() <= 4 * area.cells();
        let left = self.left(measured.generation());
        let is_brief = left.is_none_or(|left| u128::from(left) < area.cells() / CELLS_A_GENERATION);
        Ok((fills_a_grid && is_brief).then_some(Choice::Grid))
    }

    /// Whether the sparse form should give way before so many live cells come into `area`.
    pub fn is_crowded_by(&self, population: u128, area: Rect, is_soup: bool) -> bool {
        /// A larger soup goes to a dense form, which makes it on every core.
        const LARGE_SOUP: u128 = 1 << 22;
        /// A block this large is likely to be one of many.
        const LARGE_BLOCK: u128 = 1 << 20;
        let grid = self.grid.cells();
        match is_soup {
            true => population > grid / CROWDED || area.cells() > LARGE_SOUP,
            false => population > grid.min(area.cells().max(LARGE_BLOCK)) / CROWDED,
        }
    }

    /// Holds whichever reviews are due, and says where the cells should go. They have been asked to advance `asked`
    /// generations, with a population `every` so many.
    pub fn review(
        &mut self,
        measured: &impl Measurements,
        asked: u64,
        every: Option<u64>,
    ) -> Result<Option<Choice>> {
        if self.choices.hashlife && self.tree.is_lap_over() && self.tree_or_grid(measured, asked, every)? {
            self.tree.start_turn();
            let other = if self.form == Form::HashLife { Choice::Grid } else { Choice::Only(Form::HashLife) };
            return Ok(Some(other));
        }
        if self.sparse_or_dense(measured)? {
            return Ok(Some(if self.form == Form::Sparse {
                Choice::Dense
            } else {
                Choice::Only(Form::Sparse)
            }));
        }
        let other = if self.form == Form::Gpu { Form::Cpu } else { Form::Gpu };
        Ok(self.cpu_or_gpu(measured).then_some(Choice::Only(other)))
    }

    /// A grid shows its pace at once, and HashLife only in time, so HashLife is given credit. Says whether to move.
    fn tree_or_grid(&mut self, measured: &impl Measurements, asked: u64, every: Option<u64>) -> Result<bool> {
        /// The sparse form holds about this many cells for each that is alive.
        const SPARSE_CELLS_A_LIVE_CELL: f64 = 64.0;
        let population = measured.population()? as f64;
        let mut cells = measured.grid_cells()?;
        if self.choices.sparse && cells.is_finite() {
            cells = cells.min(SPARSE_CELLS_A_LIVE_CELL * population);
        }
        let generations =
            self.left(measured.generation()).map_or(f64::INFINITY, |left| left.max(asked) as f64);
        let job = Remainder { population, cells, generations };
        if self.form != Form::HashLife {
            return Ok(self.tree.judge_grid(job, measured.computes_little()) == Decision::Move);
        }
        let tree = measured.tree(every.map_or(asked, |every| every.min(asked)));
        if self.tree.judge_tree(job, tree) == Decision::TimeGrid {
            self.tree.grid_timed(measured.grid_pace(every)?);
        }
        Ok(self.tree.judge_tree(job, tree) == Decision::Move)
    }

    /// The sparse form is left once staying has cost more than the move, and entered when a sample of the cells
    /// promises a clear gain. Says whether to move.
    fn sparse_or_dense(&mut self, measured: &impl Measurements) -> Result<bool> {
        /// The sample is small, so the sparse form must seem to be this many times as fast.
        const CLEAR_LEAD: f64 = 1.5;
        /// Taking it leaves a device idle for a round trip, so it waits for this many times as long.
        const ROUND_TRIPS_APART: f64 = 30.0;
        let Some(mut review) = self.sparse else { return Ok(false) };
        let is_sparse = self.form == Form::Sparse;
        let mut moves = false;
        if is_sparse && measured.is_settled() {
            review.work = Work::default();
        } else if review.passes >= review.next_review {
            review.next_review = review.passes + self.review_passes(review.passes);
            if self.forces_moves {
                moves = true;
            } else if is_sparse {
                let lead = measured.lead_of_dense(std::mem::take(&mut review.work));
                review.lost = (review.lost + lead).max(0.0);
                moves = lead > 0.0
                    && measured
                        .extent()?
                        .bounding_box
                        .is_some_and(|live| review.lost > costs::of_moving(live));
            } else if review.work.seconds
                >= review.dense_seconds.max(ROUND_TRIPS_APART * measured.round_trip())
            {
                let work = std::mem::take(&mut review.work);
                let pace = work.seconds / work.generations as f64;
                moves = measured.is_quiet(pace / (CLEAR_LEAD * costs::SECONDS_A_PATCH), work)?;
            }
        }
        if moves {
            review.lost = 0.0;
            review.dense_seconds *= if is_sparse { 1.0 } else { 2.0 };
        }
        self.sparse = Some(review);
        Ok(moves)
    }

    /// Reviews grow rarer the longer the cells have stayed.
    fn review_passes(&self, stayed: u64) -> u64 {
        match self.form {
            _ if self.forces_moves => FORCED_PASSES,
            Form::Sparse => (stayed / 4).clamp(1, REVIEW_PASSES),
            _ => (stayed / 4).clamp(REVIEW_PASSES, REVIEW_PASSES * REVIEW_PASSES),
        }
    }

    /// A card that wins on a soup can lose on what is left of it, since each of its passes takes microseconds however
    /// little there is to do. A move that does not pay is undone. Says whether to move.
    fn cpu_or_gpu(&mut self, measured: &impl Measurements) -> bool {
        let cells = self.grid.cells() as f64;
        let left = self.left_on_this_grid(measured.generation());
        let Some(review) = self.card.as_mut().filter(|it| it.timing.time_left(cells).is_zero()) else {
            return false;
        };
        let timing = std::mem::take(&mut review.timing);
        match review.backoff.advice_after(timing) {
            Advice::Stay => return false,
            Advice::MoveBack => return true,
            Advice::Consider => {}
        }
        let is_on_the_card = self.form == Form::Gpu;
        if !timing.has_time_to_gain(cells, left) || !is_on_the_card && !timing.could_be_beaten_by_a_card() {
            return false;
        }
        let Some(rates) = measured.card_rates() else {
            self.card = None;
            return false;
        };
        // The race was run under Life.
        let work = cells * self.effort;
        let moves = match is_on_the_card {
            true => timing.favours_the_cpu(rates, work, measured.active_share()),
            false => timing.favours_the_gpu(rates, work),
        };
        if moves {
            review.backoff.moved_after(timing);
        }
        moves
    }

    pub fn next_leg(&self, measured: &impl Measurements) -> Leg {
        let sparse = self.sparse.filter(|_| !(self.form == Form::Sparse && measured.is_settled()));
        // HashLife fills memory fast, so it is looked at often. A device loses by every stop.
        let lap = if self.form == Form::HashLife { MIN_SECONDS } else { self.tree.next_lap_seconds() };
        let for_the_tree = self.choices.hashlife.then(|| Duration::from_secs_f64(lap));
        let for_the_card = self.card.map(|review| review.timing.time_left(self.grid.cells() as f64));
        Leg {
            passes: sparse.map_or(u64::MAX, |review| review.next_review.saturating_sub(review.passes).max(1)),
            time: for_the_tree.into_iter().chain(for_the_card).min(),
        }
    }

    /// Whether any review needs to know how long the work took. A quiet generation takes little longer than asking.
    pub fn needs_the_time(&self) -> bool {
        self.choices.hashlife || self.form != Form::Sparse
    }

    /// Notes the work of a leg. `growing` is the time that went on keeping a grid large enough for it.
    pub fn record(&mut self, work: Work, growing: Duration) {
        if let Some(review) = &mut self.sparse {
            review.work.add(Work { seconds: work.seconds + growing.as_secs_f64(), ..work });
            review.passes = review.next_review.min(review.passes.saturating_add(work.passes));
        }
        if let Some(review) = &mut self.card {
            review.timing.add(work.generations, Duration::from_secs_f64(work.seconds));
        }
        self.tree.record(work.seconds + growing.as_secs_f64(), work.generations as f64);
    }
}
