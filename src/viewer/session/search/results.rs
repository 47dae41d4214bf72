//! What the panel lists of a search.

use crate::analysis::find::{Collision, RuleSolution, rle_of};
use crate::analysis::identify::velocity;
use crate::analysis::name_in_a_census;
use crate::cells::pattern::Pattern;
use crate::error::Result;
use crate::jobs::CensusRow;
use crate::rule::Rule;
use crate::units::with_commas;
use crate::viewer::session::study::class_of;
use std::collections::BTreeMap;

/// No more are shown.
pub(super) const MOST_HITS: usize = 200;

#[derive(Clone)]
#[cfg_attr(target_family = "wasm", derive(serde::Deserialize, serde::Serialize))]
pub(crate) struct Hit {
    pub title: String,
    pub detail: String,
    /// How many results it stands for, if results of a kind are listed once.
    pub count: Option<u64>,
    /// The text of a pattern file, which a click opens.
    pub file: String,
    /// The picture is of this apgcode, or else of the file after so many generations.
    pub apgcode: Option<String>,
    pub age: u64,
}

#[derive(Clone, Default)]
#[cfg_attr(target_family = "wasm", derive(serde::Deserialize, serde::Serialize))]
pub(crate) struct SearchResults {
    pub is_running: bool,
    /// One line on how far it has come.
    pub summary: String,
    pub failure: Option<String>,
    pub hits: Vec<Hit>,
}

/// All that a search has found.
#[derive(Default)]
#[cfg_attr(target_family = "wasm", derive(serde::Deserialize, serde::Serialize))]
pub(super) struct Tally {
    pub is_over: bool,
    pub summary: String,
    pub found: u64,
    /// By a rank, and then by what tells their kinds apart.
    hits: BTreeMap<(u64, String), Hit>,
}

impl Tally {
    /// Evolutions with one period and velocity are one kind. Ships come first, and the longest periods.
    pub fn add_rule(&mut self, solution: &RuleSolution, pattern: &str) {
        let RuleSolution { min_rule, period, dx, dy, .. } = solution;
        let title = match (period, dx, dy) {
            (1, 0, 0) => "still life".to_owned(),
            (_, 0, 0) => format!("period {period} oscillator"),
            _ => format!("{}, period {period}", velocity((*dx, *dy), *period)),
        };
        let rank = u64::MAX / if (dx, dy) == (&0, &0) { 1 } else { 2 } - period;
        let first = || Hit {
            file: file_of(&title, min_rule, pattern),
            title: title.clone(),
            detail: min_rule.to_string(),
            count: None,
            apgcode: None,
            age: (period / 2).min(256),
        };
        *self.hits.entry((rank, title.clone())).or_insert_with(first).count.get_or_insert(0) += 1;
        self.found += 1;
    }

    pub fn add_collision(&mut self, collision: &Collision, rule: &Rule) {
        self.found += 1;
        if self.hits.len() == MOST_HITS {
            return;
        }
        let Collision { gliders, lifespan, objects, rle, width, height } = collision;
        let named = |codes: &[String]| match (codes.len(), name_of(rule, &codes[0])) {
            (1, name) => name,
            (count, name) => format!("{count} × {name}"),
        };
        let left: Vec<_> = objects.chunk_by(String::eq).map(named).collect();
        let title = if left.is_empty() { "nothing".to_owned() } else { left.join(", ") };
        let end = lifespan.map_or("never settles".to_owned(), |it| format!("settles at {}", with_commas(it)));
        let file = file_of(&format!("{gliders} gliders make {title:.80}"), rule, rle);
        let hit = Hit {
            title,
            detail: format!("{width} × {height}, {end}"),
            count: None,
            file,
            apgcode: None,
            age: 0,
        };
        self.hits.insert((self.found, String::new()), hit);
    }

    pub fn add_object(
        &mut self,
        CensusRow { apgcode, count, sample, .. }: &CensusRow,
        rule: &Rule,
    ) -> Result<()> {
        let key = (0, (*apgcode).to_owned());
        if !self.hits.contains_key(&key) {
            let soup = rle_of(&*Pattern::named(sample)?.cells)?;
            let (title, file) = (name_of(rule, apgcode), file_of(sample, rule, &soup));
            let apgcode = Some(key.1.clone());
            self.hits.insert(
                key.clone(),
                Hit { title, detail: key.1.clone(), count: None, file, apgcode, age: 0 },
            );
        }
        self.hits.entry(key).and_modify(|hit| *hit.count.get_or_insert(0) += count);
        Ok(())
    }

    pub fn to_show(&self) -> SearchResults {
        let mut hits: Vec<_> = self.hits.values().collect();
        // Objects that move or change come before still lifes, and the rarest first.
        hits.sort_by_key(|hit| hit.apgcode.as_ref().map(|code| (code.starts_with("xs"), hit.count)));
        let hits = hits.into_iter().take(MOST_HITS).cloned().collect();
        SearchResults { is_running: !self.is_over, summary: self.summary.clone(), failure: None, hits }
    }
}

fn name_of(rule: &Rule, apgcode: &str) -> String {
    name_in_a_census(rule, apgcode).map_or_else(|| class_of(apgcode), str::to_owned)
}

fn file_of(name: &str, rule: &Rule, rle: &str) -> String {
    format!("#N {name}\nx = 0, y = 0, rule = {rule}\n{rle}\n{}", rule.definition().unwrap_or_default())
}
