//! What a pattern leaves on the unbounded plane, on any engine. This is the sure way, and it always has an answer.

use super::Counted;
use crate::analysis::evolution::{Evolution, Pace};
use crate::analysis::fate::{Fate, Finding};
use crate::analysis::limits::Limits;
use crate::analysis::objects::{Ash, Classifier, Orbit, Shape, ShapeStepper, UNEXPLAINED, objects_of};
use crate::analysis::recurrence::{is_in_step, recurrence};
use crate::cells::CellSource;
use crate::engine::{EngineOptions, Watch};
use crate::error::Result;
use crate::space::Rect;
use md5::{Digest, Md5};
use std::sync::Arc;

/// The longest period of an object beside a growing pattern, and of one that is not clear of its machinery.
const LONGEST_BYSTANDER: u64 = 256;
const LONGEST_PRODUCT: u64 = 64;
/// Machinery that is further apart than this is taken for separate engines.
const ENGINE_SIZE: u64 = 48;

/// Told an object's apgcode, and its box.
pub(crate) type Visit<'a> = &'a mut dyn FnMut(&Arc<str>, Rect) -> Result<()>;

/// A pattern that grows steadily gives a code for each engine, and the objects that were there before it did so.
/// One that grows in any other way, or does not settle, gives only its class.
pub(in crate::analysis) fn census(
    classifier: &mut Classifier,
    options: &EngineOptions,
    cells: &dyn CellSource,
    generation: u64,
    limits: Limits,
    watch: Watch,
    visit: Visit,
) -> Result<Counted> {
    let stepper = classifier.stepper.clone();
    // A class of growth, and when it began, are told from all the populations.
    let limits = Limits { is_hasty: false, ..limits };
    let mut fate =
        Fate::new(Evolution::new(&stepper, options, cells, generation, Pace::EveryGeneration)?, limits)?;
    let orbits = match fate.follow(watch)? {
        Finding::Settled(orbits) => orbits,
        Finding::Growing { lag, .. } => {
            let growth = Growth::of(&fate, lag, watch)?;
            for (code, area) in growth.engines(&fate, limits, watch)? {
                visit(&code.into(), area)?;
            }
            growth.bystanders
        }
        Finding::Returns { .. } => unreachable!("no return is looked for"),
        Finding::Nothing => {
            let was_cut_short =
                fate.age() == limits.generations && fate.age() < Limits::OF_A_SOUP.late_population.0;
            let class = if was_cut_short { UNEXPLAINED } else { class_of_growth(&fate.populations) };
            visit(&class.into(), fate.now.cells().extent()?.bounding_box.unwrap_or(Rect::new(0, 0, 1, 1)))?;
            Vec::new()
        }
    };
    of_orbits(classifier, &orbits, visit)?;
    Ok(Counted { generation: fate.now.generation(), engine: fate.now.engine() })
}

pub(in crate::analysis) fn of_orbits(
    classifier: &mut Classifier,
    orbits: &[Orbit],
    visit: Visit,
) -> Result<()> {
    for orbit in orbits {
        for object in classifier.classify_orbit(orbit)?.iter().flat_map(objects_of) {
            visit(&object.apgcode, object.area)?;
        }
    }
    Ok(())
}

/// A pattern whose population grows in step.
struct Growth {
    bystanders: Vec<Orbit>,
    machinery: Shape,
    /// Of the whole pattern, less the bystanders.
    code: String,
}

impl Growth {
    fn of(fate: &Fate, lag: u64, watch: Watch) -> Result<Self> {
        let (stepper, populations) = (fate.now.stepper, &fate.populations);
        let now = fate.now.generation();
        let lag = lag as usize;
        let in_step =
            (2 * lag..populations.len()).rev().take_while(|&last| is_in_step(populations, lag, last)).count();
        let steady = in_step + 2 * lag;
        let mut onset = fate.start.fork()?;
        onset.advance_to(now + 1 - steady as u64, watch)?;

        let ash = survey(stepper, &fate.now.shape()?, now, watch)?;
        let older = intact(ash.periodic, &onset)?;
        let bystanders = left_alone(fate, older, &ash.rest, lag as u64, watch)?;
        let mut own: Vec<_> = populations[populations.len() - 3 * lag..].to_vec();
        for orbit in &bystanders {
            subtract(stepper, orbit, &mut own)?;
        }
        Ok(Self {
            bystanders,
            machinery: ash.rest,
            code: linear_code(&own).unwrap_or_else(|| "zz_LINEAR".to_owned()),
        })
    }

    /// The code and the box of each engine. Where there are several, each is cut out and run by itself.
    fn engines(&self, fate: &Fate, limits: Limits, watch: Watch) -> Result<Vec<(String, Rect)>> {
        let as_one = vec![(self.code.clone(), self.machinery.bounds())];
        let groups = self.machinery.groups(ENGINE_SIZE);
        if !(2..=16).contains(&groups.len()) {
            return Ok(as_one);
        }
        let mut engines = Vec::new();
        for group in groups {
            let cells = fate.now.within(group.bounds().grown(ENGINE_SIZE / 2, ENGINE_SIZE / 2))?;
            let mut own_fate = Fate::new(fate.now.with(&cells, Pace::EveryGeneration)?, limits)?;
            if let Finding::Growing { lag, .. } = own_fate.follow(watch)? {
                engines.push((Self::of(&own_fate, lag, watch)?.code, group.bounds()));
            }
        }
        Ok(if engines.len() > 1 { engines } else { as_one })
    }
}

/// The objects of a growing pattern, and its machinery.
fn survey(stepper: &ShapeStepper, shape: &Shape, now: u64, watch: Watch) -> Result<Ash> {
    let Ash { mut periodic, rest } = Ash::survey(stepper, shape, now, 4, LONGEST_PRODUCT, watch)?;
    let mut machinery = Vec::new();
    for group in rest.groups(ENGINE_SIZE) {
        // In so short a time, a shuttle looks like machinery between still lifes.
        let room = group.bounds().grown(ENGINE_SIZE / 2, ENGINE_SIZE / 2);
        let is_near = |orbit: &Orbit| room.intersection(orbit.shape.bounds()).is_some();
        let near = periodic.iter().filter(|orbit| is_near(orbit)).flat_map(|orbit| orbit.shape.cells());
        let whole: Shape = near.chain(group.cells()).copied().collect();
        match Ash::prove(stepper, &whole, now, LONGEST_BYSTANDER, 3 * whole.len(), watch)?.orbits() {
            Some(orbits) => {
                periodic.retain(|orbit| !is_near(orbit));
                periodic.extend(orbits);
            }
            None => machinery.extend(group.cells()),
        }
    }
    Ok(Ash { periodic, rest: machinery.into_iter().collect() })
}

/// Those of the objects that have all their cells in that generation.
fn intact(orbits: Vec<Orbit>, then: &Evolution) -> Result<Vec<Orbit>> {
    let all = then.shape()?;
    let mut kept = Vec::new();
    for orbit in orbits {
        let phase = orbit.at(then.stepper, then.generation())?;
        if phase.cells().iter().all(|cell| all.state(cell.x, cell.y) == cell.state) {
            kept.push(orbit);
        }
    }
    Ok(kept)
}

/// Those of the objects that the machinery does not use, as a gun does its blocks.
fn left_alone(
    fate: &Fate,
    orbits: Vec<Orbit>,
    machinery: &Shape,
    lag: u64,
    watch: Watch,
) -> Result<Vec<Orbit>> {
    let groups = machinery.groups(ENGINE_SIZE);
    let (mut near, mut kept): (Vec<_>, Vec<_>) = orbits.into_iter().partition(|orbit| {
        let room = orbit.shape.bounds().grown(ENGINE_SIZE, ENGINE_SIZE);
        groups.iter().any(|group| room.intersection(group.bounds()).is_some())
    });
    let mut later = fate.now.fork()?;
    // The population may go round up to four times in a period of the cells.
    let end = later.generation().saturating_add(4 * lag);
    while !near.is_empty() && later.generation() < end {
        later.advance_to(later.generation() + 1, watch)?;
        near = intact(near, &later)?;
    }
    kept.extend(near);
    Ok(kept)
}

/// Takes an object's cells out of populations that end at its generation.
fn subtract(stepper: &ShapeStepper, orbit: &Orbit, populations: &mut [u128]) -> Result<()> {
    let mut sizes = Vec::new();
    orbit.for_each_phase(stepper, |_, phase| sizes.push(phase.len() as u128))?;
    for (ago, population) in (0..).zip(populations.iter_mut().rev()) {
        *population = population.saturating_sub(sizes[orbit.phase_after(-ago).0 as usize]);
    }
    Ok(())
}

/// Catagolue's name for linear growth, which it takes from the populations alone.
fn linear_code(populations: &[u128]) -> Option<String> {
    let period = recurrence(populations)?;
    let gains = |lag: usize| {
        populations[lag..].iter().zip(populations).map(|(&later, &then)| later as i128 - then as i128)
    };
    let in_a_period: Vec<_> = gains(period).collect();
    let subperiod = (1..=period)
        .find(|&lag| in_a_period[lag..].iter().zip(&in_a_period).all(|(later, then)| later == then))?;
    let moment = |power: u32| gains(subperiod).take(period).map(|gain| gain.pow(power)).sum::<i128>();
    let hash = Md5::digest(format!("{}#{}", moment(2), moment(3)));
    Some(format!("yl{period}_{subperiod}_{}_{hash:x}", moment(1)))
}

/// Catagolue's classes go by the power of time with which the sum of all the populations so far grows.
fn class_of_growth(populations: &[u128]) -> &'static str {
    let sum = |count: usize| populations[..count].iter().sum::<u128>().max(1) as f64;
    let power = (sum(populations.len()) / sum(populations.len().div_ceil(8))).log(8.0);
    match power {
        ..1.15 => UNEXPLAINED,
        ..1.65 => "zz_REPLICATOR",
        ..2.1 => "zz_LINEAR",
        ..2.9 => "zz_EXPLOSIVE",
        _ => "zz_QUADRATIC",
    }
}
