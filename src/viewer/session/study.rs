//! Questions about a world, each answered in the background from a copy of it.

use super::state::{Epoch, State};
use super::task::{BackgroundTask, Portable, Work};
use crate::analysis::identify::{self, Identity, PatternKind, PeriodMap};
use crate::analysis::{census, common_name};
use crate::engine::EngineKind;
use crate::error::Result;
use crate::format::apgcode;
use crate::jobs::{Observer, watching};
use crate::rule::{Rule, RuleSpec};
use crate::space::Rect;
use crate::world::World;
use std::collections::HashMap;
use std::sync::Arc;
use web_time::Instant;

/// Of each kind of object, so many can be visited.
const MOST_PLACES: usize = 10_000;

/// What the window is told of a question.
#[cfg_attr(target_family = "wasm", derive(serde::Deserialize, serde::Serialize))]
pub(crate) struct Report<T> {
    pub answer: Answer<T>,
    /// The world has been edited or replaced since the question was put.
    pub is_stale: bool,
}

#[cfg_attr(target_family = "wasm", derive(serde::Deserialize, serde::Serialize))]
pub(crate) enum Answer<T> {
    /// So many generations have been followed.
    Awaited(u64),
    Found(Arc<T>),
    Failed(String),
}

// Deriving these would ask the same of `T`.
impl<T> Clone for Answer<T> {
    fn clone(&self) -> Self {
        match self {
            Self::Awaited(generations) => Self::Awaited(*generations),
            Self::Found(finding) => Self::Found(finding.clone()),
            Self::Failed(why) => Self::Failed(why.clone()),
        }
    }
}

impl<T> Clone for Report<T> {
    fn clone(&self) -> Self {
        Self { answer: self.answer.clone(), is_stale: self.is_stale }
    }
}

impl<T> Report<T> {
    pub fn is_awaited(&self) -> bool {
        matches!(self.answer, Answer::Awaited(_))
    }

    pub fn finding(&self) -> Option<&Arc<T>> {
        if let Answer::Found(finding) = &self.answer { Some(finding) } else { None }
    }

    /// The window knows a finding by its address, which one that has come from a Web Worker has lost.
    #[cfg(target_family = "wasm")]
    pub fn share_finding(&mut self, earlier: &mut Option<Arc<T>>)
    where
        T: PartialEq,
    {
        if let Answer::Found(finding) = &mut self.answer {
            earlier.take_if(|earlier| earlier != finding);
            *finding = earlier.get_or_insert(finding.clone()).clone();
        }
    }
}

/// The last question of one kind.
struct PendingAnalysis<T> {
    epoch: Epoch,
    answer: Answer<T>,
    task: Option<BackgroundTask<T>>,
}

impl<T: Portable> PendingAnalysis<T> {
    fn start(state: &State, work: impl Work<Output = T>) -> Result<Self> {
        Ok(Self { epoch: state.epoch, answer: Answer::Awaited(0), task: Some(BackgroundTask::start(work)?) })
    }

    fn due(&self) -> Option<Instant> {
        self.task.as_ref().map(BackgroundTask::due)
    }

    /// Returns whether there is anything new to tell.
    fn tend(&mut self) -> bool {
        let Some(task) = self.task.as_mut().filter(|task| task.due() <= Instant::now()) else {
            return false;
        };
        self.answer = match task.poll() {
            None => Answer::Awaited(task.done()),
            Some(Ok(finding)) => Answer::Found(Arc::new(finding)),
            Some(Err(error)) => Answer::Failed(error.to_string()),
        };
        self.task.take_if(|_| !matches!(self.answer, Answer::Awaited(_)));
        true
    }

    fn report(&self, now: &State) -> Report<T> {
        Report { answer: self.answer.clone(), is_stale: self.epoch != now.epoch }
    }
}

#[derive(PartialEq)]
#[cfg_attr(target_family = "wasm", derive(serde::Deserialize, serde::Serialize))]
pub(crate) struct Identification {
    /// The selection, unless it is of the whole world.
    pub area: Option<Rect>,
    pub generation: u64,
    pub identity: Identity,
    pub periods: Option<PeriodMap>,
}

/// The objects that a world has come to.
#[derive(PartialEq)]
#[cfg_attr(target_family = "wasm", derive(serde::Deserialize, serde::Serialize))]
pub(crate) struct Ash {
    /// When they are where their places say.
    pub generation: u64,
    /// Otherwise it was counted as it was, and its objects may not last.
    pub has_settled: bool,
    /// Rarest first.
    pub kinds: Vec<ObjectKind>,
}

#[derive(PartialEq)]
#[cfg_attr(target_family = "wasm", derive(serde::Deserialize, serde::Serialize))]
pub(crate) struct ObjectKind {
    pub apgcode: Arc<str>,
    pub name: Option<String>,
    pub count: u64,
    /// The boxes of the first of them, which hold every phase of an oscillator. There is at least one.
    pub places: Vec<Rect>,
}

/// What an apgcode says of an object that has no name.
pub(crate) fn class_of(apgcode: &str) -> String {
    match apgcode.split('_').next().and_then(|prefix| prefix.split_at_checked(2)) {
        Some(("xs", cells)) => format!("still life of {cells}"),
        Some(("xp", period)) => format!("period {period} oscillator"),
        Some(("xq", period)) => format!("period {period} spaceship"),
        Some(("yl", _)) => "linear growth".to_owned(),
        Some(("zz", _)) => "growth".to_owned(),
        _ => "not explained".to_owned(),
    }
}

#[derive(Default)]
pub(super) struct Studies {
    identity: Option<PendingAnalysis<Identification>>,
    census: Option<PendingAnalysis<Ash>>,
}

impl Studies {
    /// `subject` is a copy of the world, or of its cells in `area`.
    pub fn identify(&mut self, state: &State, subject: World, area: Option<Rect>) -> Result<()> {
        self.identity = None;
        self.identity = Some(PendingAnalysis::start(state, Identify { subject, area })?);
        Ok(())
    }

    /// `limit` is as for `World::census`.
    pub fn count(&mut self, state: &State, limit: Option<u64>) -> Result<()> {
        self.census = None;
        let world = state.world.fork()?;
        self.census = Some(PendingAnalysis::start(state, CountObjects { world, limit })?);
        Ok(())
    }

    /// Drops the questions that have no answer yet.
    pub fn cancel(&mut self) {
        self.identity.take_if(|pending| pending.task.is_some());
        self.census.take_if(|pending| pending.task.is_some());
    }

    pub fn due(&self) -> Option<Instant> {
        self.identity
            .iter()
            .filter_map(PendingAnalysis::due)
            .chain(self.census.iter().filter_map(PendingAnalysis::due))
            .min()
    }

    /// Returns whether there is anything new to tell.
    pub fn tend(&mut self) -> bool {
        self.identity.as_mut().is_some_and(PendingAnalysis::tend)
            | self.census.as_mut().is_some_and(PendingAnalysis::tend)
    }

    pub fn identity(&self, now: &State) -> Option<Report<Identification>> {
        self.identity.as_ref().map(|pending| pending.report(now))
    }

    pub fn census(&self, now: &State) -> Option<Report<Ash>> {
        self.census.as_ref().map(|pending| pending.report(now))
    }
}

#[cfg_attr(target_family = "wasm", derive(serde::Deserialize, serde::Serialize))]
pub(super) struct Identify {
    subject: World,
    area: Option<Rect>,
}

impl Work for Identify {
    type Output = Identification;
    const NAME: &str = "identify";

    fn run(self, observer: &mut dyn Observer) -> Result<Identification> {
        let Self { subject, area } = self;
        let identity = subject.identify(None, observer)?;
        let periods = match identity.period.filter(|_| identity.kind == PatternKind::Oscillator) {
            Some(period) => PeriodMap::of(&subject, period, &mut |_| !observer.is_cancelled())?,
            None => None,
        };
        Ok(Identification { area, generation: subject.generation(), identity, periods })
    }
}

#[cfg_attr(target_family = "wasm", derive(serde::Deserialize, serde::Serialize))]
pub(super) struct CountObjects {
    world: World,
    limit: Option<u64>,
}

impl Work for CountObjects {
    type Output = Ash;
    const NAME: &str = "census";

    fn run(self, observer: &mut dyn Observer) -> Result<Ash> {
        let Self { world, limit } = self;
        let rule = world.rule();
        let limits = identify::limits(&world, limit)?;
        let watch = &mut watching(observer, world.generation(), limits.generations);
        let mut found: HashMap<Arc<str>, (u64, Vec<Rect>)> = HashMap::new();
        let end = census::of_world(world, limits, watch, &mut |apgcode, area| {
            let (count, places) = found.entry(apgcode.clone()).or_default();
            *count += 1;
            places.extend((places.len() < MOST_PLACES).then_some(area));
            Ok(())
        })?;
        let kind = |(apgcode, (count, places)): (Arc<str>, (_, Vec<_>))| {
            let margins = margins_of_phases(&apgcode, &rule).unwrap_or_default();
            let grown = |area: Rect| {
                margins
                    .get(&[area.width, area.height])
                    .map_or(area, |&[across, down]| area.grown(across, down))
            };
            let places = places.into_iter().map(grown).collect();
            ObjectKind { name: common_name(&rule, &apgcode).map(str::to_owned), apgcode, count, places }
        };
        let mut kinds: Vec<_> = found.into_iter().map(kind).collect();
        kinds.sort_by_key(|kind| (kind.count, kind.apgcode.clone()));
        Ok(Ash { generation: end.generation, has_settled: limit != Some(0), kinds })
    }
}

/// For the size of each phase of an oscillator, whichever way up, how far the other phases reach beyond it.
fn margins_of_phases(code: &str, rule: &Rule) -> Option<HashMap<[u64; 2], [u64; 2]>> {
    const LONGEST_PERIOD: u64 = 4096;
    let period: u64 = code.strip_prefix("xp")?.split('_').next()?.parse().ok()?;
    let pattern = apgcode::parse(code, Some(RuleSpec { rule: rule.without_marks(), surface: None })).ok()?;
    let mut world = World::builder().pattern(pattern).engine(EngineKind::Cpu).build().ok()?;
    let next_phase = |_| world.advance(1).and_then(|()| world.bounding_box()).ok()?;
    let phases: Vec<Rect> = (0..period.min(LONGEST_PERIOD)).map(next_phase).collect::<Option<_>>()?;
    let all = phases.iter().copied().reduce(Rect::union)?;
    let mut margins = HashMap::<_, [u64; 2]>::new();
    for (phase, all) in phases.into_iter().flat_map(|it| [(it, all), (it.transposed(), all.transposed())]) {
        let [across, down] = margins.entry([phase.width, phase.height]).or_default();
        *across = (*across).max(phase.x.abs_diff(all.x)).max(phase.right().abs_diff(all.right()));
        *down = (*down).max(phase.y.abs_diff(all.y)).max(phase.bottom().abs_diff(all.bottom()));
    }
    Some(margins)
}
