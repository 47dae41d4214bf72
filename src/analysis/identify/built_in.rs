//! The names of built-in patterns that have no apgcode.

use super::PatternKind;
use crate::analysis::objects::{Orbit, Shape, ShapeStepper};
use crate::catalog::{ENTRIES, Entry};
use crate::error::Result;

/// The periods of the built-in guns.
const GUNS: [(&str, u64); 2] = [("gosper-glider-gun", 30), ("simkin-glider-gun", 120)];

/// A gun has its name in any phase, whatever gliders it has sent out.
pub(super) fn name(
    stepper: &ShapeStepper,
    shape: &Shape,
    kind: PatternKind,
    period: Option<u64>,
) -> Result<Option<&'static str>> {
    let cells_of = |entry: &Entry| {
        let pattern =
            entry.pattern().ok().filter(|pattern| pattern.rule() == stepper.rule.without_marks())?;
        Shape::of(&*pattern.cells).ok()
    };
    let as_given = images(stepper, shape);
    for entry in ENTRIES.iter() {
        let Some(mut cells) = cells_of(entry) else { continue };
        if has(&as_given, &cells) {
            return Ok(Some(entry.name));
        }
        let is_such_a_gun =
            |&period: &u64| kind == PatternKind::LinearGrowth && GUNS.contains(&(entry.name, period));
        let Some(period) = period.filter(is_such_a_gun) else { continue };
        let machinery = images(stepper, &without_gliders(stepper, shape)?);
        for _ in 0..2 * period {
            cells = stepper.next(&cells, 0)?;
            if has(&machinery, &without_gliders(stepper, &cells)?) {
                return Ok(Some(entry.name));
            }
        }
    }
    Ok(None)
}

fn images(stepper: &ShapeStepper, shape: &Shape) -> Vec<Shape> {
    let shape = shape.at_origin();
    stepper.symmetries.iter().map(|map| shape.mapped(|x, y| map.apply(x, y))).collect()
}

fn has(images: &[Shape], shape: &Shape) -> bool {
    images.iter().any(|image| image.offset_to(shape).is_some())
}

fn without_gliders(stepper: &ShapeStepper, shape: &Shape) -> Result<Shape> {
    let mut kept = Vec::new();
    for group in shape.groups(stepper.reach()) {
        if group.len() != 5 || !Orbit::find(stepper, &group, 0, 4)?.is_some_and(|orbit| orbit.moves()) {
            kept.extend(group.cells());
        }
    }
    Ok(kept.into_iter().collect())
}
