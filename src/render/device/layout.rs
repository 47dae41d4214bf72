//! Which blocks a field holds, wherever it is made.

use super::damage::Damage;
use crate::render::lattice::Lattice;
use crate::render::sampling::{BlockSpan, Footprint};
use crate::render::theme::COOLING;
use crate::render::{Camera, Colouring, Theme};
use crate::rule::Rule;
use crate::rule::file::RuleFile;
use crate::world::World;
use std::sync::Arc;

/// Blocks sampled beyond the edges of the view, so that a pan has something to show at once. The
/// margin is smaller while the world runs, because it is then sampled again for every picture.
const MARGIN_WHEN_STILL: i64 = 192;
const MARGIN_WHEN_RUNNING: i64 = 32;

#[derive(Clone)]
#[cfg_attr(target_family = "wasm", derive(serde::Deserialize, serde::Serialize))]
pub(super) struct Layout {
    pub lattice: Lattice,
    pub spans: [BlockSpan; 2],
    rule: Rule,
    theme: Theme,
}

impl Layout {
    pub fn size(&self) -> [u32; 2] {
        self.spans.each_ref().map(|span| span.len() as u32)
    }

    /// The rule's file, if that has icons.
    pub fn icons(&self) -> Option<&Arc<RuleFile>> {
        icons(&self.rule)
    }

    /// There is one with more than two states.
    pub fn colouring(&self) -> Option<Colouring> {
        colouring(&self.rule, self.theme)
    }

    /// What to add to a block's index to find it in an earlier field on the same lattice, and where that wraps.
    pub fn shift_and_period_in(&self, earlier: &Self) -> ([i32; 2], [i32; 2]) {
        /// Further than any two fields that overlap.
        const FAR: i64 = 1 << 30;
        let shift = [0, 1].map(|axis| {
            let shift = self.spans[axis].first() - earlier.spans[axis].first();
            self.lattice.period(axis).map_or(shift, |period| shift.rem_euclid(period)).clamp(-FAR, FAR) as i32
        });
        (shift, [0, 1].map(|axis| self.lattice.period(axis).map_or(i32::MAX, |period| period as i32)))
    }
}

fn icons(rule: &Rule) -> Option<&Arc<RuleFile>> {
    rule.file().filter(|file| !file.looks.icons.is_empty())
}

fn colouring(rule: &Rule, theme: Theme) -> Option<Colouring> {
    Colouring::of(rule, theme).map(|it| if icons(rule).is_some() { it.numbered() } else { it })
}

/// What the next field is to show.
pub(super) struct Shot<'a> {
    pub world: &'a World,
    pub colouring: Option<Colouring>,
    pub has_heat: bool,
    /// Since the last field.
    pub damage: Damage,
    /// The share of the last field's heat that is left.
    pub cooling: f32,
    theme: Theme,
    lattice: Lattice,
    footprints: [Vec<Footprint>; 2],
}

impl<'a> Shot<'a> {
    /// With more than two states there is no `heat`.
    pub fn new(world: &'a World, camera: &Camera, theme: Theme, heat: bool, damage: Damage) -> Self {
        let colouring = colouring(&world.rule(), theme);
        let lattice = Lattice::for_camera(world.drawable(), world.surface(), camera);
        Self {
            world,
            colouring,
            has_heat: heat && colouring.is_none(),
            cooling: if damage == Damage::Advanced { COOLING } else { 1.0 },
            damage,
            theme,
            lattice,
            footprints: [0, 1].map(|axis| lattice.footprints(camera, axis, false)),
        }
    }

    /// Whether an earlier field is of the same world, in the same blocks and colours.
    pub fn follows(&self, earlier: &Layout, had_heat: bool) -> bool {
        self.damage != Damage::Replaced
            && earlier.lattice == self.lattice
            && had_heat == self.has_heat
            && (self.colouring.is_none() || earlier.theme == self.theme)
    }

    pub fn is_covered_by(&self, layout: &Layout) -> bool {
        (0..2).all(|axis| layout.spans[axis].covers(&self.footprints[axis]))
    }

    pub fn layout(&self) -> Layout {
        let margin = if self.damage == Damage::Advanced { MARGIN_WHEN_RUNNING } else { MARGIN_WHEN_STILL };
        let spans = [0, 1].map(|axis| BlockSpan::around(&self.lattice, axis, &self.footprints[axis], margin));
        Layout { lattice: self.lattice, spans, rule: self.world.rule(), theme: self.theme }
    }
}
