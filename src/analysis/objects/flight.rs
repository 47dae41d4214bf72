//! A box that moves steadily and always holds an object, for telling whether two can ever meet.

use crate::space::Rect;

/// More than any error of rounding, and less than any true gap.
const SLACK: f64 = 1e-6;

#[derive(Clone, Copy, Debug)]
pub(crate) struct Flight {
    /// Places and times are counted from these, which keeps the fractions exact enough anywhere on the plane.
    origin: [i64; 2],
    generation: u64,
    /// Across and down, the least and the greatest coordinate of a cell at that generation.
    spans: [[f64; 2]; 2],
    /// Equal fractions round to the same number, so these can be compared.
    pub velocity: [f64; 2],
}

impl Flight {
    /// From the box of each phase, the first of which is at `generation`.
    pub fn through(boxes: &[Rect], displacement: (i64, i64), generation: u64) -> Self {
        let velocity = [displacement.0, displacement.1].map(|distance| distance as f64 / boxes.len() as f64);
        let mut flight = Self::of_box(boxes[0], velocity, generation);
        for (age, bounds) in boxes.iter().enumerate() {
            let edges = [[bounds.x, bounds.right() - 1], [bounds.y, bounds.bottom() - 1]];
            for axis in 0..2 {
                let [least, most] =
                    edges[axis].map(|edge| (edge - flight.origin[axis]) as f64 - velocity[axis] * age as f64);
                let span = &mut flight.spans[axis];
                *span = [span[0].min(least), span[1].max(most)];
            }
        }
        flight
    }

    pub fn of_box(bounds: Rect, velocity: [f64; 2], generation: u64) -> Self {
        let spans = [bounds.width, bounds.height].map(|side| [0.0, side as f64 - 1.0]);
        Self { origin: [bounds.x, bounds.y], generation, spans, velocity }
    }

    /// The same object, seen in the same phase at another time and place.
    pub fn placed(self, (x, y): (i64, i64), generation: u64) -> Self {
        Self { origin: [x, y], generation, ..self }
    }

    /// Every cell that it may cover from `start` until so many generations later.
    pub fn swept(&self, start: u64, generations: u64) -> Rect {
        let [[left, right], [top, bottom]] = [0, 1].map(|axis| {
            let [least, most] = self.span_at(axis, start);
            let travel = self.velocity[axis] * generations as f64;
            // Casting rounds towards zero, which a whole cell on either side makes up for.
            [(least + travel.min(0.0)) as i64 - 1, (most + travel.max(0.0)) as i64 + 1]
                .map(|edge| edge + self.origin[axis])
        });
        Rect::between(left, top, right + 1, bottom + 1)
    }

    /// How many generations after `start` the two first come within `reach` of each other, if they ever do.
    pub fn meets(&self, other: &Self, reach: u64, start: u64) -> Option<f64> {
        let (earliest, latest) = self.within_reach(other, reach, start)?;
        (latest >= 0.0).then_some(earliest.max(0.0))
    }

    /// From when until when they are within `reach`, in generations after `start`, had they always flown so.
    pub fn within_reach(&self, other: &Self, reach: u64, start: u64) -> Option<(f64, f64)> {
        let mut earliest = f64::NEG_INFINITY;
        let mut latest = f64::INFINITY;
        for axis in 0..2 {
            let ours = self.span_at(axis, start);
            let theirs = other.span_at(axis, start);
            let apart = other.origin[axis] as f64 - self.origin[axis] as f64;
            let apart = other.origin[axis].checked_sub(self.origin[axis]).map_or(apart, |exact| exact as f64);
            // They are within reach while we have gained on them by between these two distances.
            let least = apart + theirs[0] - ours[1] - reach as f64 - SLACK;
            let most = apart + theirs[1] - ours[0] + reach as f64 + SLACK;
            let speed = self.velocity[axis] - other.velocity[axis];
            if speed != 0.0 {
                earliest = earliest.max((least / speed).min(most / speed));
                latest = latest.min((least / speed).max(most / speed));
            } else if least > 0.0 || most < 0.0 {
                return None;
            }
        }
        (earliest <= latest).then_some((earliest, latest))
    }

    fn span_at(&self, axis: usize, generation: u64) -> [f64; 2] {
        let age = generation.wrapping_sub(self.generation) as i64;
        self.spans[axis].map(|edge| edge + self.velocity[axis] * age as f64)
    }
}
