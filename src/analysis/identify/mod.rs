//! Says what a pattern is.

mod built_in;
mod identity;
mod measures;
#[cfg(feature = "viewer")]
mod period_map;
mod rule_range;
#[cfg(test)]
mod tests;

#[cfg(feature = "viewer")]
pub(crate) use identity::velocity;
pub use identity::{Identity, ObjectCount, PatternKind};
#[cfg(feature = "viewer")]
pub(crate) use period_map::PeriodMap;

use super::census::{self, Visit};
use super::cycle::CycleSearch;
use super::evolution::{Evolution, Pace};
use super::fate::{Fate, Finding};
use super::limits::Limits;
use super::objects::{
    Classifier, MOST_CELLS_SPELLED, Orbit, Shape, ShapeStepper, Spellings, Trajectory, common_name, lcm,
    name_in_a_census,
};
use super::sameness::{Likeness, with_live_cells};
use super::snapshots::advance_to;
use super::synthesis::Synthesis;
use crate::engine::Watch;
use crate::error::{Error, Result};
use crate::space::{Axis, Rect, Surface};
use crate::world::World;
use measures::Measures;
use rule_range::RuleRange;
use std::collections::BTreeMap;

/// How far a pattern is followed when no limit is given.
pub(crate) const DEFAULT_GENERATIONS: u64 = 1 << 20;
/// The most cells, in all its phases, of an object that is spelled and measured.
const MOST_TO_MEASURE: u128 = 1 << 26;
/// The same if no limit is given, for one that is small enough for each phase to be spelled.
const MOST_IN_HASTE: u128 = 1 << 24;
/// The most cells of a pattern whose symmetry is looked for, or that is tried off its grid.
const SMALL: u128 = 1 << 16;

/// With no limit, one that has grown far beyond its start is not followed to the default.
pub(crate) fn limits(world: &World, generations: Option<u64>) -> Result<Limits> {
    // Proofs look ahead, and must have generations to look at.
    if world.generation_after(2 * DEFAULT_GENERATIONS).is_err() {
        let generation = world.generation();
        return Err(Error::input(format_args!(
            "generation {generation} is too near the limit of 2^64 - 1 for the pattern to be followed"
        )));
    }
    let grown = world.cells().population()?.saturating_mul(16);
    let (late, late_population) = Limits::OF_A_SOUP.late_population;
    let unless_told = Limits {
        generations: DEFAULT_GENERATIONS,
        population: Limits::OF_A_SOUP.population.max(grown),
        late_population: (late, late_population.max(grown)),
        is_hasty: true,
    };
    Ok(generations.map_or(unless_told, Limits::of_generations))
}

/// Whether to say what a pattern settles into.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Objects {
    Listed,
    Unwanted,
}

struct Inquiry<'a> {
    stepper: &'a ShapeStepper,
    world: &'a World,
    limits: Limits,
    objects: Objects,
}

pub(crate) fn identify(world: &World, limits: Limits, objects: Objects, watch: Watch) -> Result<Identity> {
    let live_cells = world.without_marks()?;
    let world = live_cells.as_ref().unwrap_or(world);
    let stepper = &ShapeStepper::new(&world.rule());
    let stored = with_live_cells(world, Likeness::Same, |cells| cells.population())?;
    let population = world.true_population(stored, world.generation());
    let rule = &stepper.rule;
    // On a bounded grid, empty space that comes alive is a pattern like any other.
    let comes_alive = (world.size().is_some() && rule.background(1))
        || rule.on_a_line(world.surface()).is_some_and(|number| number % 2 == 1)
        || rule.fills_empty_space();
    if stored == 0 && !comes_alive {
        return Ok(Identity { kind: PatternKind::Empty, ..Identity::default() });
    }
    let is_small = (1..=SMALL).contains(&stored);
    let small = is_small.then(|| stepper.shape_of(world.cells(), world.generation())).transpose()?;
    let inquiry = Inquiry { stepper, world, limits, objects };
    let mut identity = match world.surface() {
        Surface::UNBOUNDED => inquiry.on_the_plane(watch)?,
        surface => inquiry.on_a_grid(small.as_ref().filter(|_| rule.has_objects_on(surface)), watch)?,
    };
    if let Some(shape) = small {
        // Under a longer range, a list of cells is too slow to step on the chance that it is ships.
        let may_be_ships = rule.range() == 1 && rule.has_objects_on(world.surface());
        if objects == Objects::Listed && may_be_ships && identity.is_a_reaction() {
            inquiry.count_ships(&shape, &mut identity, watch)?;
        }
        identity.symmetry = Some(measures::symmetry(&stepper.live_cells(&shape)));
        if identity.name.is_none() && world.surface().area.encloses(shape.bounds().grown(2, 2)) {
            identity.name =
                built_in::name(stepper, &shape, identity.kind, identity.period)?.map(str::to_owned);
        }
    }
    Ok(Identity { population, ..identity })
}

impl Inquiry<'_> {
    fn evolution(&self) -> Result<Evolution<'_>> {
        let Self { stepper, world, .. } = self;
        Evolution::new(stepper, world.options(), world.cells(), world.generation(), Pace::EveryGeneration)
    }

    fn on_the_plane(&self, watch: Watch) -> Result<Identity> {
        let start = self.world.generation();
        let mut fate = Fate::new(self.evolution()?, self.limits)?.looking_for_a_return()?;
        let identity = match fate.follow(watch)? {
            Finding::Returns { period, displacement } => {
                return Ok(Identity {
                    generations: period,
                    ..self.periodic(fate.start, period, displacement, watch)?
                });
            }
            Finding::Settled(mut orbits) => {
                let (settled, population) = fate.settling(&orbits, watch)?;
                orbits.retain(|orbit| !self.stepper.live_cells(&orbit.shape).is_empty());
                match whole(self.world, &orbits).filter(|_| settled == start) {
                    Some((period, displacement)) => {
                        self.periodic(fate.start.fork()?, period, displacement, watch)?
                    }
                    None => self.settles(settled - start, population, |classifier, visit| {
                        census::of_orbits(classifier, &orbits, visit)
                    })?,
                }
            }
            Finding::Growing { period: period @ Some(_), .. } => {
                Identity { kind: PatternKind::LinearGrowth, period, ..Identity::default() }
            }
            Finding::Growing { period: None, .. } | Finding::Nothing => Identity::default(),
        };
        let one_period = identity.period.unwrap_or(0).min(self.limits.generations);
        Ok(Identity { generations: fate.age().max(one_period), ..identity })
    }

    fn on_a_grid(&self, small: Option<&Shape>, watch: Watch) -> Result<Identity> {
        let Self { world, limits, .. } = self;
        if let Some(shape) = small {
            // Most patterns never come back, so they are not run for long.
            let longest = limits.generations.min(4 * SMALL as u64 / shape.len() as u64).min(256);
            if let Some(identity) = self.at_home(shape, longest, watch)? {
                return Ok(Identity { generations: identity.period.unwrap_or(0), ..identity });
            }
        }
        let mut searched = world.fork()?;
        let mut cycle = None;
        if !(limits.is_hasty && self.spreads(&mut searched, watch)?) {
            searched = world.fork()?;
            cycle = CycleSearch::run(&mut searched, world.generation_after(limits.generations)?, watch)?;
        }
        let generations = searched.generation() - world.generation();
        let identity = match cycle {
            None => Identity::default(),
            Some(cycle) if cycle.start.generation() > world.generation() => {
                let ash = &cycle.start;
                let stored = with_live_cells(ash, Likeness::Same, |cells| cells.population())?;
                let population = ash.true_population(stored, ash.generation());
                self.settles(ash.generation() - world.generation(), population, |classifier, visit| {
                    census::on_a_grid(classifier, ash, Some(cycle.period), watch, visit)
                })?
            }
            Some(cycle) => self.in_place(small, cycle.period, watch)?,
        };
        Ok(Identity { generations, ..identity })
    }

    /// Whether a copy goes so far along an endless side in a trial that it is unlikely to come back.
    fn spreads(&self, copy: &mut World, watch: Watch) -> Result<bool> {
        const TRIAL: u64 = 1 << 14;
        let Some(first) = copy.bounding_box()?.filter(|_| copy.size().is_none()) else { return Ok(false) };
        advance_to(copy, self.world.generation() + TRIAL, watch)?;
        let room = first.grown(TRIAL / 16, TRIAL / 16);
        let along =
            |area: Rect| if copy.surface().side(Axis::X).is_none() { area } else { area.transposed() };
        let escapes = |live: Rect| along(live).x < along(room).x || along(live).right() > along(room).right();
        Ok(copy.bounding_box()?.is_some_and(escapes))
    }

    /// For cells on a grid that come back within `longest` generations just as they would on the unbounded plane.
    fn at_home(&self, shape: &Shape, longest: u64, watch: Watch) -> Result<Option<Identity>> {
        let orbit = Orbit::find(self.stepper, shape, self.world.generation(), longest)?;
        let orbit = orbit.filter(|orbit| is_at_home(self.stepper, orbit, self.world.surface()));
        orbit
            .map(|orbit| self.periodic(self.evolution()?, orbit.period, orbit.displacement, watch))
            .transpose()
    }

    /// A world on a grid that comes back cell for cell, which may be only thanks to its edges.
    fn in_place(&self, small: Option<&Shape>, period: u64, watch: Watch) -> Result<Identity> {
        let Self { stepper, world, .. } = self;
        let mut identity = of_period(period, (0, 0));
        let Some(shape) =
            small.filter(|shape| shape.len() as u128 * u128::from(period) <= MOST_TO_MEASURE / 16)
        else {
            return Ok(identity);
        };
        if let Some(identity) = self.at_home(shape, period, watch)? {
            return Ok(identity);
        }
        if period > 1 && stepper.parity(period) == 0 {
            let mut measures = Measures::starting_with(stepper, &stepper.live_cells(shape));
            let mut later = world.fork()?;
            for age in 1..=period {
                advance_to(&mut later, world.generation() + age, watch)?;
                measures.add(&stepper.live_cells(&Shape::of(later.cells())?));
            }
            identity.heat = Some(measures.heat());
            identity.volatility = Some(measures.volatility());
        }
        Ok(identity)
    }

    /// For a pattern that is no more than ships on their way to each other, or to other objects.
    fn count_ships(&self, shape: &Shape, identity: &mut Identity, watch: Watch) -> Result<()> {
        let Ok(synthesis) = Synthesis::of(self.stepper, shape, self.world.generation(), watch)? else {
            return Ok(());
        };
        if synthesis.ships().next().is_some() {
            let is_a_glider = |ship: &&Trajectory| {
                ship.period() == 4
                    && (0..4).all(|time| ship.population_at(time) == 5 && ship.bounds_at(time).cells() == 9)
            };
            identity.ships = Some(synthesis.ships().count() as u64);
            identity.gliders = Some(synthesis.ships().filter(is_a_glider).count() as u64);
            identity.from_infinity = Some(synthesis.comes_from_infinity(self.stepper)?);
        }
        Ok(())
    }

    /// `count` visits what is left.
    fn settles(
        &self,
        lifespan: u64,
        population: u128,
        count: impl FnOnce(&mut Classifier, Visit) -> Result<()>,
    ) -> Result<Identity> {
        let rule = &self.stepper.rule;
        let mut objects = None;
        if self.objects == Objects::Listed && rule.has_objects_on(self.world.surface()) {
            let mut kinds = BTreeMap::new();
            count(&mut Classifier::new(rule), &mut |code, Rect { x, y, .. }| {
                let first = || ObjectCount {
                    apgcode: code.to_string(),
                    count: 0,
                    name: name_in_a_census(rule, code).map(str::to_owned),
                    sample: format!("{x} {y}"),
                };
                kinds.entry(code.clone()).or_insert_with(first).count += 1;
                Ok(())
            })?;
            objects
                .insert(Vec::from_iter(kinds.into_values()))
                .sort_by_key(|kind| std::cmp::Reverse(kind.count));
        }
        Ok(Identity {
            kind: PatternKind::Settles,
            lifespan: Some(lifespan),
            final_population: Some(population),
            objects,
            ..Identity::default()
        })
    }

    /// For a pattern that is known to come back on the unbounded plane.
    fn periodic(
        &self,
        mut now: Evolution,
        period: u64,
        displacement: (i64, i64),
        watch: Watch,
    ) -> Result<Identity> {
        let Self { stepper, limits, .. } = self;
        let mut identity = of_period(period, displacement);
        let population = now.cells().population()?;
        let most = if limits.is_hasty && population <= MOST_CELLS_SPELLED as u128 {
            MOST_IN_HASTE
        } else {
            MOST_TO_MEASURE
        };
        if period > limits.generations || population.saturating_mul(period.into()) > most {
            return Ok(identity);
        }
        let (start, shape) = (now.generation(), now.shape()?);
        let first = stepper.live_cells(&shape);
        let mut measures = Measures::starting_with(stepper, &first);
        let mut spellings = Spellings::new(stepper, start);
        let mut range = RuleRange::under(stepper);
        for age in 1..=period {
            now.advance_to(start + age, watch)?;
            let phase = stepper.live_cells(&now.shape()?);
            if let Some(range) = &mut range {
                range.add(&phase, start + age)?;
            }
            spellings.add(age, &phase);
            measures.add(&phase);
        }
        if !stepper.needs_a_boundary(&shape, start, period)? {
            let code = spellings.apgcode(first.len(), period, displacement);
            identity.name = common_name(&stepper.rule, &code).map(str::to_owned);
            identity.apgcode = Some(code);
        }
        if let Some(range) = range {
            [identity.min_rule, identity.max_rule] = range.ends().map(Some);
        }
        identity.modulus = measures.modulus;
        identity.heat = (identity.kind != PatternKind::StillLife).then(|| measures.heat());
        identity.volatility = (identity.kind == PatternKind::Oscillator).then(|| measures.volatility());
        Ok(identity)
    }
}

/// The period and the displacement of all the parts together, if they keep their distances.
fn whole(world: &World, parts: &[Orbit]) -> Option<(u64, (i64, i64))> {
    let first = parts
        .first()
        .filter(|first| parts.iter().all(|part| part.flight.velocity == first.flight.velocity))?;
    let period = parts.iter().try_fold(1, |period, part| lcm(period, part.period))?;
    world.generation_after(period).ok()?;
    let times = i64::try_from(period / first.period).ok()?;
    Some((period, (first.displacement.0.checked_mul(times)?, first.displacement.1.checked_mul(times)?)))
}

/// Whether an object does on a grid just what it does on the unbounded plane.
fn is_at_home(stepper: &ShapeStepper, orbit: &Orbit, surface: Surface) -> bool {
    let range = u64::from(stepper.rule.range());
    let swept = orbit.flight.swept(orbit.generation, 0).grown(range - 1, range - 1);
    let (dx, dy) = orbit.displacement;
    let has_room = |axis: Axis, distance: i64| match surface.side(axis) {
        None => true,
        Some(side) if surface.repeats(axis) => swept.side(axis) <= side,
        Some(_) => {
            let along = |area: Rect| if axis == Axis::X { area } else { area.transposed() };
            distance == 0
                && along(surface.area).x <= along(swept).x
                && along(swept).right() <= along(surface.area).right()
        }
    };
    has_room(Axis::X, dx) && has_room(Axis::Y, dy)
}

fn of_period(period: u64, displacement: (i64, i64)) -> Identity {
    let moves = displacement != (0, 0);
    Identity {
        kind: match period {
            _ if moves => PatternKind::Spaceship,
            1 => PatternKind::StillLife,
            _ => PatternKind::Oscillator,
        },
        period: Some(period),
        displacement: moves.then_some(displacement),
        speed: moves.then(|| measures::speed(displacement, period)),
        ..Identity::default()
    }
}
