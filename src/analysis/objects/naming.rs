//! The canonical apgcode of an object, and its common name.

use super::orbit::Orbit;
use super::shape::{Cell, Shape};
use super::stepper::ShapeStepper;
use crate::catalog;
use crate::error::Result;
use crate::format::apgcode;
use crate::rule::Rule;
use crate::space::LinearMap;

/// Catagolue's name for what it cannot explain.
pub(crate) const UNEXPLAINED: &str = "PATHOLOGICAL";

/// Catagolue spells out no more characters than this.
const LONGEST_SPELLING: usize = 1280;
/// A character holds at most five cells.
pub(crate) const MOST_CELLS_SPELLED: usize = 5 * LONGEST_SPELLING;

/// The phase and the orientation in which an object has its shortest spelling.
pub(super) struct Canon {
    spelling: String,
    pub age: u64,
    pub map: LinearMap,
}

/// The search for an object's `Canon`, among the phases that it is shown.
pub(crate) struct Spellings<'a> {
    stepper: &'a ShapeStepper,
    /// That of the first phase.
    generation: u64,
    best: Option<Canon>,
}

impl<'a> Spellings<'a> {
    pub fn new(stepper: &'a ShapeStepper, generation: u64) -> Self {
        Self { stepper, generation, best: None }
    }

    fn of(stepper: &'a ShapeStepper, orbit: &Orbit) -> Result<Self> {
        let mut spellings = Self::new(stepper, orbit.generation);
        orbit.for_each_phase(stepper, |age, phase| {
            if age < orbit.period {
                spellings.add(age, phase);
            }
        })?;
        Ok(spellings)
    }

    pub fn add(&mut self, age: u64, phase: &Shape) {
        // A character holds at most five cells, and skips at most twenty.
        let longest = self.best.as_ref().map_or(LONGEST_SPELLING, |best| best.spelling.len());
        let bounds = phase.bounds();
        let may_fit = phase.len() <= 5 * longest && bounds.width.max(bounds.height) <= 40 * longest as u64;
        if self.stepper.parity(self.generation % 2 + age) == 1 || !may_fit {
            return;
        }
        let phase = phase.at_origin();
        for &map in &self.stepper.symmetries {
            let spelling = spell(&self.stepper.rule, &phase, map);
            let is_better =
                |best: &Canon| (spelling.len(), &spelling) < (best.spelling.len(), &best.spelling);
            if spelling.len() <= LONGEST_SPELLING && self.best.as_ref().is_none_or(is_better) {
                self.best = Some(Canon { spelling, age, map });
            }
        }
    }

    /// Once every phase has been added.
    pub fn apgcode(self, population: usize, period: u64, displacement: (i64, i64)) -> String {
        let kind = match period {
            _ if displacement != (0, 0) => format!("q{period}"),
            1 => format!("s{population}"),
            _ => format!("p{period}"),
        };
        self.best.map_or_else(|| format!("ov_{kind}"), |canon| format!("x{kind}_{}", canon.spelling))
    }
}

/// `None` if the object is too large to spell.
pub(super) fn canon(stepper: &ShapeStepper, orbit: &Orbit) -> Result<Option<Canon>> {
    Ok(Spellings::of(stepper, orbit)?.best)
}

pub(super) fn apgcode(stepper: &ShapeStepper, orbit: &Orbit) -> Result<String> {
    Ok(Spellings::of(stepper, orbit)?.apgcode(orbit.shape.len(), orbit.period, orbit.displacement))
}

/// One part for each binary digit of the states, as Catagolue numbers them.
fn spell(rule: &Rule, shape: &Shape, map: LinearMap) -> String {
    let numbered = |cell: &Cell| (map.apply(cell.x, cell.y), apgcode::number_of(cell.state, rule));
    let cells: Vec<_> = shape.cells().iter().map(numbered).collect();
    let (left, top, all_digits) =
        cells.iter().fold((i64::MAX, i64::MAX, 1), |(left, top, all), &((x, y), number)| {
            (left.min(x), top.min(y), all | number)
        });
    let layer = |digit: u32| {
        let cells = cells.iter().filter(|(_, number)| number >> digit & 1 == 1);
        apgcode::spell(cells.map(|((x, y), _)| ((x - left) as u32, (y - top) as u32)))
    };
    (0..=all_digits.ilog2()).map(layer).collect::<Vec<_>>().join("_")
}

/// The names are those of Life. Under another rule they go to objects that do just what they do in Life.
pub(crate) fn common_name(rule: &Rule, code: &str) -> Option<&'static str> {
    let name = catalog::name_of(code)?;
    let rule = rule.without_marks();
    if rule == Rule::LIFE {
        return Some(name);
    }
    let life = ShapeStepper::new(&Rule::LIFE);
    let shape = Shape::of(&*apgcode::parse(code, None).ok()?.cells).ok()?;
    let orbit = Orbit::find(&life, &shape, 0, 256).ok()??;
    let other = ShapeStepper::new(&rule);
    let mut is_alike = true;
    let compare =
        |age: u64, phase: &Shape| is_alike &= life.next(phase, age).ok() == other.next(phase, age).ok();
    orbit.for_each_phase(&life, compare).ok()?;
    is_alike.then_some(name)
}

pub(crate) fn name_in_a_census(rule: &Rule, code: &str) -> Option<&'static str> {
    if code == UNEXPLAINED { Some("unexplained") } else { common_name(rule, code) }
}
