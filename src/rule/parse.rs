//! Rules as text, with or without the suffix that names a grid.

use super::Rule;
use crate::error::{Error, Result};
use crate::space::Surface;
use std::{fmt, str::FromStr};

/// Common names, as `simplified` leaves them.
const NAMES: &[(&str, &str)] = &[
    ("2x2", "b36/s125"),
    ("34life", "b34/s34"),
    ("amoeba", "b357/s1358"),
    ("anneal", "b4678/s35678"),
    ("antilife", "b0123478/s01234678"),
    ("assimilation", "b345/s4567"),
    ("coagulations", "b378/s235678"),
    ("conway", "b3/s23"),
    ("conwaylife", "b3/s23"),
    ("conwayslife", "b3/s23"),
    ("coral", "b3/s45678"),
    ("dayandnight", "b3678/s34678"),
    ("daynight", "b3678/s34678"),
    ("diamoeba", "b35678/s5678"),
    ("drylife", "b37/s23"),
    ("eightlife", "b3/s238"),
    ("flock", "b3/s12"),
    ("fredkin", "b1357/s02468"),
    ("gnarl", "b1/s1"),
    ("highlife", "b36/s23"),
    ("honeylife", "b38/s238"),
    ("life", "b3/s23"),
    (LIFE_HISTORY, "b3/s23"),
    ("lifewithoutdeath", "b3/s012345678"),
    ("livefreeordie", "b2/s0"),
    ("longlife", "b345/s5"),
    ("maze", "b3/s12345"),
    ("mazectric", "b3/s1234"),
    ("morley", "b368/s245"),
    ("move", "b368/s245"),
    ("pedestrianlife", "b38/s23"),
    ("pseudolife", "b357/s238"),
    ("replicator", "b1357/s1357"),
    ("seeds", "b2/s"),
    ("serviettes", "b234/s"),
    ("stains", "b3678/s235678"),
    ("walledcities", "b45678/s2345"),
];

const LIFE_HISTORY: &str = "lifehistory";

/// A rule and the grid that its suffix names, if it has one: `B3/S23:T30,20`.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct RuleSpec {
    pub rule: Rule,
    pub surface: Option<Surface>,
}

impl RuleSpec {
    /// Whether the text names LifeHistory: Life, with further states that only mark cells.
    pub fn names_life_history(text: &str) -> bool {
        text.split(':').next().is_some_and(|name| simplified(name) == LIFE_HISTORY)
    }
}

impl FromStr for RuleSpec {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        let refused =
            |why: &str| Error::input(format_args!("the rule '{:.200}' is not supported: {why}", text.trim()));
        let compact = text.split_whitespace().collect::<String>().to_ascii_lowercase();
        let (name, suffix) =
            compact.split_once(':').map_or((&*compact, None), |(name, grid)| (name, Some(grid)));
        let simple = simplified(name);
        let counts = NAMES.iter().find(|(known, _)| *known == simple).map_or(name, |(_, counts)| counts);
        let rule = parse_counts(counts).ok_or_else(|| refused(why_not_life_like(name)))?;
        let surface =
            suffix.map(Surface::from_suffix).transpose().map_err(|error| refused(&error.to_string()))?;
        Ok(Self { rule, surface })
    }
}

/// `Conway's Life` as `conwayslife`.
fn simplified(name: &str) -> String {
    let kept = name.chars().filter(|&letter| !letter.is_whitespace() && !"-_'’&".contains(letter));
    kept.collect::<String>().to_ascii_lowercase()
}

/// Reads `b3/s23`, `b3s23`, `s23/b3`, `23/3` and the like.
fn parse_counts(text: &str) -> Option<Rule> {
    let (first, second) = match text.split_once(['/', '_']) {
        Some(halves) => halves,
        None if text.starts_with(['b', 's']) => {
            text.split_at(text[1..].find(['b', 's']).map_or(text.len(), |at| at + 1))
        }
        None => return None,
    };
    let birth_first = first.starts_with('b') || second.starts_with('s');
    let (birth, survival) = if birth_first { (first, second) } else { (second, first) };
    let mask = |half: &str, letter: char| {
        let mut digits = half.strip_prefix(letter).unwrap_or(half).chars();
        digits.try_fold(0, |mask, digit| Some(mask | 1 << digit.to_digit(9)?))
    };
    Some(Rule::from_masks(mask(birth, 'b')?, mask(survival, 's')?))
}

fn why_not_life_like(name: &str) -> &'static str {
    let without =
        |letters: &str| name.chars().filter(|&letter| !letters.contains(letter)).collect::<String>();
    let numbered =
        |letter| name.strip_prefix(letter).is_some_and(|rest| rest.starts_with(|c: char| c.is_ascii_digit()));
    let has_counts = name.contains(|letter: char| letter.is_ascii_digit());
    if numbered('r') && name.contains(',') {
        "it is a Larger than Life rule"
    } else if numbered('w') {
        "it is a one-dimensional rule"
    } else if has_counts && name.matches('/').count() == 2 {
        "it is a Generations rule, with more than two states"
    } else if has_counts && parse_counts(&without("9")).is_some() {
        "a cell has only 8 neighbours"
    } else if name.strip_suffix('h').and_then(parse_counts).is_some() {
        "it is a hexagonal rule"
    } else if name.strip_suffix('v').and_then(parse_counts).is_some() {
        "it uses the von Neumann neighbourhood"
    } else if has_counts && parse_counts(&without("-aceijknqrtwyz")).is_some() {
        "it is an isotropic non-totalistic rule"
    } else {
        "give a Life-like rule such as B3/S23, 23/3 or HighLife"
    }
}

impl fmt::Display for RuleSpec {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.surface.and_then(Surface::suffix) {
            Some(suffix) => write!(f, "{}:{suffix}", self.rule),
            None => write!(f, "{}", self.rule),
        }
    }
}

/// Reads any spelling of a rule that has no grid suffix.
impl FromStr for Rule {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        match text.parse()? {
            RuleSpec { rule, surface: None } => Ok(rule),
            _ => Err(Error::input(format_args!("'{text}' names a grid too: give the size separately"))),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn canonical(text: &str) -> String {
        text.parse::<RuleSpec>().unwrap().to_string()
    }

    #[test]
    fn every_spelling_gives_the_canonical_rule() {
        let life = ["b3/s23", "B3S23", "S23/B3", "s32b3", "23/3", "B3_S23", " B3 / S23 ", "23/B3", "LIFE"];
        for text in life.into_iter().chain(["Conway's Life", "LifeHistory", "B3/S23:T0,0", "Life:p0"]) {
            assert_eq!(canonical(text), "B3/S23", "{text}");
        }
        for text in ["B2/S", "/2", "B2", "b2s", "S/B2", "Seeds"] {
            assert_eq!(canonical(text), "B2/S", "{text}");
        }
        assert_eq!(canonical("Day & Night:t30"), "B3678/S34678:T30,30");
        assert_eq!(canonical("HighLife:P7, 9"), "B36/S23:P7,9");
    }

    #[test]
    fn names_and_canonical_rules_read_back() {
        for (name, counts) in NAMES {
            assert_eq!(canonical(name), counts.to_ascii_uppercase());
        }
        for counts in 0..512 {
            let rule = Rule::from_masks(counts, counts.wrapping_mul(101));
            assert_eq!(rule.to_string().parse::<Rule>().unwrap(), rule);
        }
    }

    #[test]
    fn other_families_and_grids_are_refused_by_name() {
        let refusals = [
            ("B2-a/S12", "isotropic"),
            ("345/2/4", "Generations"),
            ("B2/S/C3", "Generations"),
            ("R5,C0,M1,S34..58,B34..45,NM", "Larger than Life"),
            ("B2/S34H", "hexagonal"),
            ("B2/S013V", "von Neumann"),
            ("W110", "one-dimensional"),
            ("B39/S23", "8 neighbours"),
            ("WireWorld", "Life-like"),
            ("B3/B3", "Life-like"),
            ("23", "Life-like"),
            ("", "Life-like"),
            ("Life:T99999999999999999999", "limit"),
            ("Life:é", ":T30,20"),
        ];
        for (text, cause) in refusals {
            let message = text.parse::<RuleSpec>().unwrap_err().to_string();
            assert!(
                message.contains(&format!("'{text}' is not supported")) && message.contains(cause),
                "{message}"
            );
        }
    }
}
