//! What `identify` has to say.

use super::measures::speed;
use crate::rule::Rule;
use crate::space::Symmetry;
use crate::units::with_commas;
use serde::{Deserialize, Serialize};
use std::fmt;

/// What sort of thing a pattern is. It displays as its name in JSON, such as `still-life`.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[non_exhaustive]
#[cfg_attr(target_family = "wasm", derive(serde::Deserialize, serde::Serialize))]
pub enum PatternKind {
    /// No cell is alive.
    Empty,
    /// It never changes.
    StillLife,
    /// It comes back in its place.
    Oscillator,
    /// It comes back somewhere else.
    Spaceship,
    /// It dies, or becomes still lifes, oscillators and ships that never meet.
    Settles,
    /// A gun, a puffer, a rake or a wickstretcher, or something that turns into them.
    LinearGrowth,
    /// Nothing was proved within the limit.
    #[default]
    Unknown,
}

/// What a pattern is, from [`World::identify`](crate::World::identify). What does not apply is `None`.
#[derive(Clone, Debug, Default, PartialEq)]
#[non_exhaustive]
#[cfg_attr(target_family = "wasm", derive(serde::Deserialize, serde::Serialize))]
pub struct Identity {
    /// What sort of thing it is.
    pub kind: PatternKind,
    /// Of an oscillator, a ship or a growing pattern, and 1 for a still life.
    pub period: Option<u64>,
    /// How far right and down a ship goes in a period.
    pub displacement: Option<(i64, i64)>,
    /// Catagolue's name for a still life, an oscillator or a ship, the same in any phase and orientation.
    pub apgcode: Option<String>,
    /// The generations that a pattern takes to settle. Ships that escape make no difference.
    pub lifespan: Option<u64>,
    /// Its population then, with those ships.
    pub final_population: Option<u128>,
    /// What it settles into, commonest first, as a [`Census`](crate::Census) of it has them.
    pub objects: Option<Vec<ObjectCount>>,
    /// Its common name, if it has one here.
    pub name: Option<String>,
    /// A ship's speed in lowest terms, such as `c/4` or `(2,1)c/6`.
    pub speed: Option<String>,
    /// LifeWiki's *mod*: the generations until it is back in any orientation.
    pub modulus: Option<u64>,
    /// The mean number of cells that change in a generation.
    pub heat: Option<f64>,
    /// Of an oscillator's cells that are ever alive, the share that change.
    pub volatility: Option<f64>,
    /// The symmetry of its cells as they are now.
    pub symmetry: Option<Symmetry>,
    /// The least isotropic rule under which a still life, an oscillator or a ship evolves just as it does now.
    pub min_rule: Option<Rule>,
    /// The greatest. It does the same under every rule between the two.
    pub max_rule: Option<Rule>,
    /// How many spaceships a synthesis takes: a pattern of ships, and perhaps other objects, that are yet to meet.
    pub ships: Option<u64>,
    /// How many of those are gliders.
    pub gliders: Option<u64>,
    /// Whether they can have come from infinitely far away, without meeting anything on the way.
    pub from_infinity: Option<bool>,
    /// Its live cells as they are now, which leaves out marks.
    pub population: u128,
    /// How many generations it was run for.
    pub generations: u64,
}

/// One kind of object that a pattern leaves. The fields are those of a [`CensusRow`](crate::CensusRow).
#[derive(Clone, Debug, PartialEq, Eq, Deserialize, Serialize)]
#[non_exhaustive]
pub struct ObjectCount {
    /// Catagolue's name for it.
    pub apgcode: String,
    /// How many there are.
    pub count: u64,
    /// Its common name, if it has one here.
    pub name: Option<String>,
    /// Where one is.
    pub sample: String,
}

impl Identity {
    /// Whether it is not periodic, and not yet ash either.
    pub(super) fn is_a_reaction(&self) -> bool {
        self.lifespan.is_some_and(|lifespan| lifespan > 0)
            || matches!(self.kind, PatternKind::LinearGrowth | PatternKind::Unknown)
    }

    /// A label and a value for each thing that applies.
    pub(crate) fn facts(&self) -> impl Iterator<Item = (&'static str, String)> {
        let speed =
            self.displacement.zip(self.period).map(|(displacement, period)| velocity(displacement, period));
        let listed = |objects: &Vec<ObjectCount>| {
            let each = |it: &ObjectCount| {
                format!("{} {}", with_commas(it.count), it.name.as_ref().unwrap_or(&it.apgcode))
            };
            objects.iter().map(each).collect::<Vec<_>>().join(", ")
        };
        let other_ships = self.ships.zip(self.gliders).map(|(ships, gliders)| ships - gliders);
        let facts = [
            ("kind", Some(self.kind.to_string())),
            ("name", self.name.clone()),
            ("apgcode", self.apgcode.clone()),
            ("period", self.period.map(with_commas)),
            ("mod", self.modulus.map(with_commas)),
            ("speed", speed),
            ("displacement", self.displacement.map(|(x, y)| format!("({x}, {y})"))),
            ("gliders", self.gliders.filter(|&gliders| gliders > 0).map(with_commas)),
            ("other ships", other_ships.filter(|&others| others > 0).map(with_commas)),
            ("from infinity", self.from_infinity.map(|can| if can { "yes" } else { "no" }.to_owned())),
            ("lifespan", self.lifespan.map(with_commas)),
            ("final population", self.final_population.map(with_commas)),
            ("objects", self.objects.as_ref().map(listed).filter(|list| !list.is_empty())),
            ("heat", self.heat.map(|heat| format!("{heat:.1}"))),
            ("volatility", self.volatility.map(|volatility| format!("{volatility:.2}"))),
            ("symmetry", self.symmetry.map(|symmetry| symmetry.to_string())),
            ("min rule", self.min_rule.as_ref().map(Rule::to_string)),
            ("max rule", self.max_rule.as_ref().map(Rule::to_string)),
        ];
        facts.into_iter().filter_map(|(label, value)| Some((label, value?)))
    }
}

/// Such as `c/4 diagonal`.
pub(crate) fn velocity(displacement: (i64, i64), period: u64) -> String {
    let direction = match (displacement.0.abs(), displacement.1.abs()) {
        (0, _) | (_, 0) => "orthogonal",
        (across, down) if across == down => "diagonal",
        _ => "oblique",
    };
    format!("{} {direction}", speed(displacement, period))
}

impl fmt::Display for PatternKind {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(match self {
            Self::Empty => "empty",
            Self::StillLife => "still-life",
            Self::Oscillator => "oscillator",
            Self::Spaceship => "spaceship",
            Self::Settles => "settles",
            Self::LinearGrowth => "linear-growth",
            Self::Unknown => "unknown",
        })
    }
}
