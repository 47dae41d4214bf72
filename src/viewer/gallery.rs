//! Named rules from every family, each with a density at which its soup comes alive.

use crate::error::Result;
use crate::rule::Rule;

pub(super) struct GalleryEntry {
    pub name: &'static str,
    /// For a rule that is not known by its name.
    spelling: Option<&'static str>,
    pub density: f64,
    pub description: &'static str,
}

const fn named(name: &'static str, density: f64, description: &'static str) -> GalleryEntry {
    GalleryEntry { name, spelling: None, density, description }
}

impl GalleryEntry {
    const fn spelled(self, spelling: &'static str) -> Self {
        Self { spelling: Some(spelling), ..self }
    }

    pub fn rule(&self) -> Result<Rule> {
        self.spelling.unwrap_or(self.name).parse::<Rule>()
    }
}

pub(super) const FAMILIES: [(&str, &[GalleryEntry]); 6] = [
    (
        "Life-like",
        &[
            named("Life", 0.375, "Gliders and blinkers in settling ash"),
            named("HighLife", 0.375, "Like Life, with a small replicator"),
            named("Day & Night", 0.5, "Live and dead regions behave alike"),
            named("Seeds", 0.03, "Every cell dies at once, yet it explodes"),
            named("Maze", 0.15, "Corridors grow until they meet"),
            named("Diamoeba", 0.48, "Diamonds with restless edges"),
            named("Morley", 0.4, "Slow ships and long periods"),
            named("2x2", 0.4, "Many small oscillators"),
            named("Replicator", 0.001, "Every pattern makes copies of itself"),
            named("Anneal", 0.5, "Blobs with ever smoother edges"),
            named("Coral", 0.42, "Slow, crusty growth"),
            named("Walled Cities", 0.2, "Chaos inside still walls"),
        ],
    ),
    (
        "Generations",
        &[
            named("Star Wars", 0.3, "Ships stream between fixed walls"),
            named("Brian's Brain", 0.2, "Almost everything is a spaceship"),
            named("Fireworks", 0.1, "Bursts with long, fading trails"),
            named("Bloomerang", 0.35, "Curling waves"),
            named("Frogs", 0.3, "Small hopping ships"),
            named("Lava", 0.13, "Spreading, pulsing flows"),
            named("Sticks", 0.2, "Ships build straight walls"),
            named("Transers", 0.2, "Fast ships and puffers"),
            named("Xtasy", 0.1, "Wide waves"),
            named("Banners", 0.4, "Waving bands"),
            named("Caterpillars", 0.4, "Crawling chains"),
            named("Cooties", 0.2, "Swarms with tails"),
        ],
    ),
    (
        "Larger than Life",
        &[
            named("Bosco", 0.46, "Hollow bugs glide among churning blobs"),
            named("Bugsmovie", 0.44, "Larger bugs, at range 10"),
            named("Majority", 0.5, "Each cell sides with most of its neighbours"),
            named("Waffle", 0.33, "A growing lattice"),
            named("Globe", 0.26, "Round, striped colonies"),
            named("Modern Art", 0.002, "Rectangles in 255 states"),
        ],
    ),
    (
        "History",
        &[
            named("LifeHistory", 0.08, "Life, showing where cells have been"),
            named("HighLife History", 0.08, "The same for HighLife").spelled("B36/S23History"),
            named("LifeSuper", 0.08, "Life, with more marks and trails to draw"),
        ],
    ),
    (
        "Tables",
        &[
            named("WireWorld", 0.45, "Electrons run along wires, and make logic"),
            named("Langton's Ant", 0.002, "Chaos, and then a highway"),
            named("Langton's Loops", 0.3, "Loops that build copies of themselves"),
            named("JvN29", 0.3, "Von Neumann's parts for a universal constructor"),
        ],
    ),
    (
        "Other neighbourhoods",
        &[
            named("tlife", 0.4, "Isotropic: Life with a common T-shaped ship"),
            named("Just Friends", 0.2, "Isotropic: born from two cells that do not touch"),
            named("Snowflakes", 0.3, "Isotropic: still flakes that can be moved"),
            named("Hex Life", 0.3, "Six neighbours").spelled("B2/S34H"),
            named("Diamonds", 0.002, "Four neighbours").spelled("B13/S012V"),
            named("Rule 30", 0.001, "One-dimensional: chaos below each cell").spelled("W30"),
            named("Toom", 0.5, "A table: the majority of a cell, its north and its east")
                .spelled("MAPAwM/Pw"),
        ],
    ),
];

/// The entry of a rule, and the place of its family.
pub(super) fn find(rule: &Rule) -> Option<(usize, &'static GalleryEntry)> {
    FAMILIES.iter().enumerate().find_map(|(family, (_, entries))| {
        Some((family, entries.iter().find(|entry| entry.rule().is_ok_and(|own| own == *rule))?))
    })
}

/// Its spelling, or its name if it has one and the spelling is too long to take in.
pub(super) fn label(rule: &Rule) -> String {
    const LONGEST_SPELLING: usize = 18;
    let spelling = rule.to_string();
    let named = (spelling.len() > LONGEST_SPELLING).then(|| find(rule)).flatten();
    named.filter(|(_, entry)| entry.spelling.is_none()).map_or(spelling, |(_, entry)| entry.name.to_owned())
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::engine::EngineKind;
    use crate::world::World;

    #[test]
    fn every_soup_comes_alive_and_neither_dies_out_nor_fills_the_grid() {
        for entry in FAMILIES.iter().flat_map(|(_, entries)| *entries) {
            let rule = entry.rule().unwrap();
            assert_eq!(find(&rule).unwrap().1.name, entry.name);
            let soup = World::builder().size("190".parse().unwrap()).rule(rule).soup(entry.density, 1);
            let mut world = soup.engine(EngineKind::Cpu).build().unwrap();
            world.advance(100).unwrap();
            let population = world.population().unwrap();
            assert!((100..190 * 190).contains(&population), "{}: {population}", entry.name);
        }
    }
}
