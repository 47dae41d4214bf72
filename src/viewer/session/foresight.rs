//! What would come of cells that are being moved, worked out in the background on a copy of the world.

use super::clip::Clip;
use super::current::CurrentWorld;
use super::floating::Placement;
use super::region::{Blend, Cell};
use super::selection;
use super::study::class_of;
use super::task::{BackgroundTask, Work};
use crate::analysis::advance_to;
use crate::analysis::identify::{Identity, ObjectCount, PatternKind};
use crate::engine::{EngineKind, EngineOptions};
use crate::error::Result;
use crate::jobs::Observer;
use crate::space::{Rect, Surface};
use crate::units::with_commas;
use crate::world::{World, WorldBuilder};
use std::sync::Arc;
use std::time::Duration;
use web_time::Instant;

/// Neither the world nor what is moved has more, or there would be nothing to take in at a glance.
pub(crate) const MOST_CELLS_FORESEEN: u128 = 20_000;
const LARGEST_GRID: u128 = 1 << 24;
/// Cells this far from every edge are run as if there were none, so that a ship that leaves counts as gone.
const ROOM: u64 = 256;
const GENERATIONS_FOLLOWED: u64 = 4096;
/// How far ahead the picture is: far enough to show where a ship is heading, and for what never settles.
const GENERATIONS_SHOWN: [u64; 2] = [32, 512];
const PATIENCE: Duration = Duration::from_secs(1);
/// Cells that move on within this time are not worked on.
const PAUSE: Duration = Duration::from_millis(50);

#[cfg_attr(target_family = "wasm", derive(serde::Deserialize, serde::Serialize))]
pub(crate) struct Outcome {
    pub summary: String,
    /// The live cells some way on.
    pub cells: Vec<Cell>,
}

/// Clips to lay on the world, in order.
type Layings = Vec<(Arc<Clip>, Rect, Blend)>;

#[derive(Default)]
pub(super) struct Foresight {
    waiting: Option<(Instant, Layings)>,
    task: Option<BackgroundTask<Outcome>>,
    pub outcome: Option<Arc<Outcome>>,
}

impl Foresight {
    /// `beneath` is what a selection would leave behind. With no `placement` it is the world as it is.
    pub fn ask(&mut self, placement: Option<Placement>, beneath: Option<Clip>) {
        let beneath =
            beneath.map(|cells| (cells.area(), cells)).map(|(area, it)| (it.into(), area, Blend::Copy));
        let layings = beneath.into_iter().chain(placement.map(|it| (it.cells, it.area, it.blend)));
        *self = Self { waiting: Some((Instant::now() + PAUSE, layings.collect())), ..Self::default() };
    }

    pub fn due(&self) -> Option<Instant> {
        self.waiting.as_ref().map(|(due, _)| *due).or(self.task.as_ref().map(BackgroundTask::due))
    }

    /// Returns whether there is anything new to tell. Nobody asked for it in so many words, so a failure is not.
    pub fn tend(&mut self, world: &World) -> bool {
        if let Some((_, layings)) = self.waiting.take_if(|(due, _)| *due <= Instant::now()) {
            let work = Foresee::on_a_copy_of(world, layings).ok().flatten();
            self.task = work.and_then(|work| BackgroundTask::start(work).ok());
        }
        let Some(outcome) = self.task.as_mut().and_then(BackgroundTask::poll) else { return false };
        self.task = None;
        self.outcome = outcome.ok().map(Arc::new);
        true
    }
}

#[cfg_attr(target_family = "wasm", derive(serde::Deserialize, serde::Serialize))]
pub(super) struct Foresee {
    world: World,
    layings: Layings,
}

impl Foresee {
    fn on_a_copy_of(world: &World, layings: Layings) -> Result<Option<Self>> {
        let grid = world.surface();
        let in_use =
            layings.iter().map(|(_, area, _)| *area).chain(world.bounding_box()?).reduce(Rect::union);
        let has_room = in_use.is_some_and(|area| grid.area.encloses(area.grown(ROOM, ROOM)));
        let surface = if has_room { Surface::UNBOUNDED } else { grid };
        if surface.size().is_some_and(|size| size.area().cells() > LARGEST_GRID) {
            return Ok(None);
        }
        let engine = EngineOptions { kind: EngineKind::Cpu, ..world.options().clone() };
        let copy = WorldBuilder { surface: Some(surface), engine, ..World::builder().copy_of(world)? };
        Ok(Some(Self { world: copy.build()?, layings }))
    }
}

impl Work for Foresee {
    type Output = Outcome;
    const NAME: &str = "foresight";

    fn run(self, observer: &mut dyn Observer) -> Result<Outcome> {
        let mut apart = CurrentWorld::apart(self.world);
        for (cells, area, blend) in self.layings {
            selection::paste(&mut apart, &cells, (area.x, area.y), blend)?;
        }
        let mut world = apart.into_world();
        let identity = world.identify(Some(GENERATIONS_FOLLOWED), &mut Impatient::over(observer)).ok();
        let [least, most] = GENERATIONS_SHOWN;
        let ahead = match identity.as_ref().map(|it| (it.kind, it.lifespan)) {
            Some((PatternKind::Settles, Some(lifespan))) => lifespan.max(least),
            Some((PatternKind::Spaceship, _)) => least,
            Some((PatternKind::Empty | PatternKind::StillLife | PatternKind::Oscillator, _)) => 0,
            _ => most,
        };
        let (target, observer) = (world.generation_after(ahead)?, &mut Impatient::over(observer));
        advance_to(&mut world, target, &mut |_| !observer.is_cancelled())?;

        let mut cells = Vec::new();
        let has_marks = world.rule().has_marks();
        if ahead > 0 && world.cells().population()? <= 4 * MOST_CELLS_FORESEEN {
            world.cells().for_each_run_by_state(&mut |run, state| {
                let length = if has_marks && state % 2 == 0 { 0 } else { run.length as usize };
                cells.extend((run.x..).take(length).map(|x| (x, run.y)));
                Ok(())
            })?;
        }
        Ok(Outcome { summary: summary(&identity.unwrap_or_default()), cells })
    }
}

/// Cancels after `PATIENCE`.
struct Impatient<'a>(&'a mut dyn Observer, Instant);

impl<'a> Impatient<'a> {
    fn over(observer: &'a mut dyn Observer) -> Self {
        Self(observer, Instant::now())
    }
}

impl Observer for Impatient<'_> {
    fn is_cancelled(&mut self) -> bool {
        self.0.is_cancelled() || self.1.elapsed() > PATIENCE
    }
}

fn summary(identity: &Identity) -> String {
    let period = with_commas(identity.period.unwrap_or(1));
    let generations = match identity.lifespan.unwrap_or(0) {
        1 => "1 generation".to_owned(),
        lifespan => format!("{} generations", with_commas(lifespan)),
    };
    let objects = identity.objects.as_deref().map(listed).unwrap_or_default();
    match identity.kind {
        PatternKind::Empty => "Nothing is alive".to_owned(),
        PatternKind::StillLife => "It stays still".to_owned(),
        PatternKind::Oscillator => format!("It oscillates, with period {period}"),
        PatternKind::Spaceship => format!("It flies, at {}", identity.speed.as_deref().unwrap_or_default()),
        PatternKind::Settles if identity.final_population == Some(0) => {
            format!("It vanishes in {generations}")
        }
        PatternKind::Settles if identity.lifespan == Some(0) => format!("Nothing reacts{objects}"),
        PatternKind::Settles => format!("It settles in {generations}{objects}"),
        PatternKind::LinearGrowth => format!("It grows for ever, with period {period}"),
        PatternKind::Unknown => "It goes on changing".to_owned(),
    }
}

fn listed(objects: &[ObjectCount]) -> String {
    const MOST_KINDS: usize = 3;
    let named = |ObjectCount { name, apgcode, count, .. }: &ObjectCount| {
        let name = name.clone().unwrap_or_else(|| class_of(apgcode));
        if *count == 1 { name } else { format!("{count} × {name}") }
    };
    let mut names: Vec<_> = objects.iter().take(MOST_KINDS).map(named).collect();
    names.extend((objects.len() > MOST_KINDS).then(|| "and more".to_owned()));
    format!(": {}", names.join(", "))
}
