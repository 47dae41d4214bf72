//! How far a search has come, and its checkpoint.

use super::counts::{Census, Source};
use super::coverage::{Coverage, SoupRange};
use super::file::Document;
use crate::analysis::census::{Counts, Soups};
use crate::error::{Error, Result};
use crate::format::{atomic, read_text};
use crate::jobs::observer::{Notice, Observer};
use crate::jobs::unfinished::CENSUS_FORMAT as FORMAT;
use crate::units::with_commas;
use serde::{Deserialize, Serialize};
use std::path::Path;

const VERSION: u32 = 1;

#[derive(Deserialize, Serialize)]
struct Checkpoint {
    format: String,
    version: u32,
    /// What was asked for. The census has the first of these.
    search: SoupRange,
    census: Document,
    /// Every soup has been counted, but the result could not be handed over.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    undelivered: bool,
}

/// A search, and the census of its first soups.
pub(super) struct Progress {
    pub soups: Soups,
    pub range: SoupRange,
    pub census: Census,
}

impl Progress {
    pub fn new(soups: Soups, range: &SoupRange) -> Result<Self> {
        soups.check()?;
        range.check()?;
        let census = Census {
            rule: Some(soups.rule.clone()),
            source: Source::Soups(soups.symmetry),
            ..Census::default()
        };
        Ok(Self { soups, range: range.clone(), census })
    }

    pub fn open(path: &Path) -> Result<Self> {
        let text = read_text(std::fs::File::open(path).map_err(Error::reading)?)?;
        let foreign = || Error::input("this is not the checkpoint of a census");
        let value: serde_json::Value =
            serde_json::from_str(&text).map_err(|cause| foreign().because(cause))?;
        match (value["format"].as_str(), value["version"].as_u64()) {
            (Some(FORMAT), Some(version)) if version > VERSION.into() => {
                return Err(Error::input(format_args!(
                    "this checkpoint has version {version}, and needs a later torus-life"
                )));
            }
            (Some(FORMAT), _) => {}
            _ => return Err(foreign()),
        }
        let damaged = || Error::input("the checkpoint is damaged");
        let Checkpoint { search, census, .. } =
            serde_json::from_value(value).map_err(|cause| damaged().because(cause))?;
        let census = census.into_census()?;
        let (Some(rule), Source::Soups(symmetry), Some(done)) =
            (census.rule.clone(), census.source, census.soups())
        else {
            return Err(damaged());
        };
        let fresh = Self::new(Soups { rule, symmetry, root: search.root.clone() }, &search)?;
        if done > search.count
            || census.coverage.ranges() != Coverage::of(&SoupRange { count: done, ..search }).ranges()
        {
            return Err(damaged());
        }
        Ok(Self { census, ..fresh })
    }

    pub fn save(&self, path: &Path, is_finished: bool) -> Result<()> {
        let checkpoint = Checkpoint {
            format: FORMAT.to_owned(),
            version: VERSION,
            search: self.range.clone(),
            census: Document::of(&self.census),
            undelivered: !is_finished && self.done() == self.range.count,
        };
        let text = serde_json::to_string(&checkpoint).map_err(Error::foreign)?;
        atomic::replace(path, |output| writeln!(output, "{text}").map_err(Error::writing))
    }

    pub fn done(&self) -> u64 {
        self.census.soups().unwrap_or(0)
    }

    pub fn position(&self) -> String {
        format!("after {} of {} soups", with_commas(self.done()), with_commas(self.range.count))
    }

    /// Adds the next so many soups.
    pub fn add(&mut self, soups: u64, counts: Counts, observer: &mut dyn Observer) {
        self.census.coverage = Coverage::of(&SoupRange { count: self.done() + soups, ..self.range.clone() });
        let mut counts: Vec<_> = counts.into_iter().collect();
        counts.sort_by(|(our_code, (_, ours)), (their_code, (_, theirs))| {
            (ours, our_code).cmp(&(theirs, their_code))
        });
        for (apgcode, (count, number)) in counts {
            let sample = || self.soups.soup(number).to_string();
            if self.census.add(&apgcode, count, sample) && is_rare(&apgcode) {
                let name = self.census.objects[&*apgcode].name.clone();
                observer.notice(&Notice::Found { apgcode: apgcode.to_string(), name, sample: sample() });
            }
        }
    }
}

/// Anything but a still life of under 20 cells, and the few moving things that Life gives in every thousand soups.
fn is_rare(apgcode: &str) -> bool {
    const COMMON: [&str; 7] = [
        "xp2_7",
        "xp2_7e",
        "xp2_318c",
        "xp3_co9nas0san9oczgoldlo0oldlogz1047210127401",
        "xq4_153",
        "xq4_6frc",
        "xq4_27dee6",
    ];
    match apgcode.strip_prefix("xs").and_then(|rest| rest.split_once('_')) {
        Some((cells, _)) => cells.parse::<u64>().is_ok_and(|cells| cells >= 20),
        None => !COMMON.contains(&apgcode),
    }
}
