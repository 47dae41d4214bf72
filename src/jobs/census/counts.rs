//! How many there are of each object, and sums of that.

use super::coverage::{self, Coverage};
use crate::analysis::census::UNEXPLAINED;
use crate::analysis::identify::ObjectCount;
use crate::analysis::name_in_a_census;
use crate::catalog::Hashsoup;
use crate::engine::EngineKind;
use crate::error::{Error, Result};
use crate::format::apgcode::is_apgcode;
use crate::rule::Rule;
use crate::space::Symmetry;
use std::collections::{BTreeMap, BTreeSet};

/// How many there are of each object, in some soups or in a world.
///
/// It comes from a [`SoupSearch`](crate::SoupSearch), from [`World::census`](crate::World::census) or from a file.
/// The default is empty, and can have any other added to it.
#[derive(Clone, Debug, Default)]
pub struct Census {
    /// The rule of those parts that have named one, and whether any has not.
    pub(super) rule: Option<Rule>,
    pub(super) has_unnamed_rule: bool,
    pub(super) source: Source,
    /// The soups that are known to be in it, and whether those are all.
    pub(super) coverage: Coverage,
    pub(super) has_other_soups: bool,
    pub(super) objects: BTreeMap<String, Entry>,
    pub(crate) seconds: f64,
    /// A sum has none.
    pub(crate) engine: Option<EngineKind>,
    /// Of a world, when it was counted.
    pub(super) generation: Option<u64>,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(super) enum Source {
    #[default]
    Unknown,
    Soups(Symmetry),
    Worlds,
}

#[derive(Clone, Debug)]
pub(super) struct Entry {
    pub count: u64,
    pub name: Option<String>,
    pub sample: String,
}

/// One kind of object in a [`Census`].
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct CensusRow<'a> {
    /// Catagolue's name for it. Those of linear growth start with `yl` and those of other growth with `zz`, and
    /// `PATHOLOGICAL` stands for cells that are none of these.
    pub apgcode: &'a str,
    /// How many there are.
    pub count: u64,
    /// Its common name, if it has one here.
    pub name: Option<&'a str>,
    /// The first soup that has one, as [`Pattern::named`](crate::Pattern::named) takes it, or `x y` in a world.
    pub sample: &'a str,
}

impl Census {
    /// The objects, commonest first.
    pub fn rows(&self) -> Vec<CensusRow<'_>> {
        let rows = self.objects.iter().map(|(apgcode, Entry { count, name, sample })| CensusRow {
            apgcode,
            count: *count,
            name: name.as_deref(),
            sample,
        });
        let mut rows: Vec<_> = rows.collect();
        rows.sort_by_key(|row| std::cmp::Reverse(row.count));
        rows
    }

    /// How many there are of one object.
    pub fn count(&self, apgcode: &str) -> u64 {
        self.objects.get(apgcode).map_or(0, |entry| entry.count)
    }

    /// How many soups were counted, unless it is of a world, or some part of it does not say.
    pub fn soups(&self) -> Option<u64> {
        let is_known = matches!(self.source, Source::Soups(_)) && !self.has_other_soups;
        self.coverage.soups().filter(|_| is_known)
    }

    /// The rule, unless some part of it does not say.
    pub fn rule(&self) -> Option<&Rule> {
        self.rule.as_ref().filter(|_| !self.has_unnamed_rule)
    }

    /// The generation at which a world was counted.
    pub fn generation(&self) -> Option<u64> {
        self.generation
    }

    /// Adds another census to this. It fails, and changes nothing, if the two are seen to differ in their rule or
    /// their symmetry, or to share a soup.
    pub fn merge(&mut self, other: &Self) -> Result<()> {
        if let Some((ours, theirs)) =
            self.rule.as_ref().zip(other.rule.as_ref()).filter(|(ours, theirs)| ours != theirs)
        {
            let which = if ours.to_string() == theirs.to_string() { "another definition of " } else { "" };
            return Err(Error::input(format_args!(
                "the rules differ: {which}{theirs} cannot be added to {ours}"
            )));
        }
        let source = match (self.source, other.source) {
            (Source::Unknown, source) | (source, Source::Unknown) => source,
            (ours, theirs) if ours == theirs => ours,
            (Source::Soups(ours), Source::Soups(theirs)) => {
                return Err(Error::input(format_args!(
                    "the symmetries differ: {theirs} cannot be added to {ours}"
                )));
            }
            _ => return Err(Error::input("the census of a world and that of soups cannot be added")),
        };
        if let Some(soup) = self.shared_sample(other).or_else(|| other.shared_sample(self)) {
            return Err(coverage::counted_twice(&soup));
        }
        if let Some((code, _)) =
            other.objects.iter().find(|(code, entry)| entry.count.checked_add(self.count(code)).is_none())
        {
            return Err(Error::input(format_args!("the count of {code:.60} would pass 2^64")));
        }
        self.coverage.add(&other.coverage)?;

        let is_first = self.source == Source::Unknown;
        self.rule = self.rule.take().or(other.rule.clone());
        self.source = source;
        self.has_unnamed_rule |= other.has_unnamed_rule;
        self.has_other_soups |= other.has_other_soups;
        self.seconds += other.seconds;
        self.engine = other.engine.filter(|_| is_first || self.engine == other.engine);
        self.generation = other.generation.filter(|_| is_first);
        for (code, theirs) in &other.objects {
            let ours =
                self.objects.entry(code.clone()).or_insert_with(|| Entry { count: 0, ..theirs.clone() });
            ours.count += theirs.count;
            // Within a root, this is the order of the numbers.
            if (theirs.sample.len(), &theirs.sample) < (ours.sample.len(), &ours.sample) {
                ours.sample.clone_from(&theirs.sample);
            }
        }
        Ok(())
    }

    /// Where the ranges are not all known, the samples are the only soups that are known to be in it.
    fn shared_sample(&self, other: &Self) -> Option<String> {
        if !self.has_other_soups {
            return None;
        }
        let theirs: BTreeSet<_> = other.objects.values().map(|entry| &entry.sample).collect();
        let is_in_a_range =
            |sample: &str| Hashsoup::parse(sample).is_ok_and(|(soup, _)| other.coverage.contains(&soup.text));
        let mut samples = self.objects.values().map(|entry| &entry.sample);
        samples.find(|sample| theirs.contains(sample) || is_in_a_range(sample)).cloned()
    }

    /// Adds a row from a file. Nothing that is let in can be taken for a formula or a terminal's command
    /// when it is written out again.
    pub(super) fn admit(&mut self, ObjectCount { apgcode, count, name, sample }: ObjectCount) -> Result<()> {
        let is_a_word = |text: &str, others: &str| {
            text.starts_with(|first: char| first.is_ascii_alphabetic())
                && text.chars().all(|letter| letter.is_ascii_alphanumeric() || others.contains(letter))
        };
        if !is_a_word(&apgcode, "_") || !(is_apgcode(&apgcode) || apgcode == UNEXPLAINED) {
            return Err(Error::input(format_args!("'{apgcode:.60}' is not an apgcode")));
        }
        if let Some(name) = name.as_ref().filter(|name| !is_a_word(name, " -'")) {
            return Err(Error::input(format_args!("'{name:.60}' is not the name of an object")));
        }
        let is_a_position =
            sample.split_once(' ').is_some_and(|(x, y)| x.parse::<i64>().is_ok() && y.parse::<i64>().is_ok());
        let source = match Hashsoup::parse(&sample) {
            Ok((soup, _)) if !soup.text.contains(char::is_control) => Source::Soups(soup.symmetry),
            _ if is_a_position => Source::Worlds,
            _ if sample.is_empty() => self.source,
            _ => {
                return Err(Error::input(format_args!(
                    "the sample '{sample:.60}' is neither a soup nor a position"
                )));
            }
        };
        if self.source != Source::Unknown && self.source != source {
            return Err(Error::input(format_args!(
                "the sample '{sample:.60}' is not of the same kind as the others"
            )));
        }
        self.source = source;
        // The release that wrote the file may have known fewer names.
        let name = name.or_else(|| name_in_a_census(self.rule.as_ref()?, &apgcode).map(str::to_owned));
        match self.objects.insert(apgcode.clone(), Entry { count, name, sample }) {
            Some(_) => Err(Error::input(format_args!("{apgcode:.60} is listed twice"))),
            None => Ok(()),
        }
    }

    /// Says whether it is the first of its kind.
    pub(super) fn add(&mut self, apgcode: &str, count: u64, sample: impl FnOnce() -> String) -> bool {
        if let Some(entry) = self.objects.get_mut(apgcode) {
            entry.count += count;
            return false;
        }
        let name = self.rule.as_ref().and_then(|rule| name_in_a_census(rule, apgcode)).map(str::to_owned);
        self.objects.insert(apgcode.to_owned(), Entry { count, name, sample: sample() });
        true
    }
}
