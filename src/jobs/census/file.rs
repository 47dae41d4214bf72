//! A census as a file, and its JSON.

use super::counts::{Census, Source};
use super::coverage::{Coverage, SoupRange};
use super::table;
use crate::analysis::identify::ObjectCount;
use crate::engine::EngineKind;
use crate::error::{Error, Result};
use crate::format::read_text;
use crate::rule::Rule;
use serde::{Deserialize, Serialize};
use std::io::Write;
use std::path::Path;

#[derive(Deserialize, Serialize)]
pub(super) struct Document {
    rule: Option<String>,
    /// The text of its rule file, if it has one.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    rule_definition: Option<String>,
    symmetry: Option<String>,
    soups: Option<u64>,
    ranges: Vec<SoupRange>,
    generation: Option<u64>,
    seconds: f64,
    engine: Option<String>,
    objects: Vec<ObjectCount>,
}

impl Census {
    /// Reads a file that holds what [`write_csv`](Self::write_csv) or [`write_json`](Self::write_json) wrote.
    pub fn open(path: impl AsRef<Path>) -> Result<Self> {
        let path = path.as_ref();
        let read = || Self::parse(&read_text(std::fs::File::open(path).map_err(Error::reading)?)?);
        read().map_err(|error| error.at(path.display()))
    }

    /// As [`open`](Self::open), from text.
    pub fn parse(text: &str) -> Result<Self> {
        if !text.trim_start().starts_with('{') {
            return table::read(text);
        }
        let foreign = |cause| Error::input("this is not a census").because(cause);
        let mut value: serde_json::Value = serde_json::from_str(text).map_err(foreign)?;
        // The checkpoint of a search has the census so far.
        let census = value.get_mut("census").map(serde_json::Value::take);
        let document: Document = serde_json::from_value(census.unwrap_or(value)).map_err(foreign)?;
        document.into_census()
    }

    /// Writes one line of JSON.
    pub fn write_json(&self, output: &mut dyn Write) -> Result<()> {
        let text = serde_json::to_string(&self.as_json()).map_err(Error::foreign)?;
        writeln!(output, "{text}").map_err(Error::writing)
    }

    pub(crate) fn as_json(&self) -> impl Serialize {
        Document::of(self)
    }
}

impl Document {
    pub fn of(census: &Census) -> Self {
        let rows = census.rows().into_iter().map(|row| ObjectCount {
            apgcode: row.apgcode.to_owned(),
            count: row.count,
            name: row.name.map(str::to_owned),
            sample: row.sample.to_owned(),
        });
        Self {
            rule: census.rule().map(Rule::to_string),
            rule_definition: census.rule().and_then(Rule::definition).map(str::to_owned),
            symmetry: if let Source::Soups(symmetry) = census.source {
                Some(symmetry.to_string())
            } else {
                None
            },
            soups: census.soups(),
            ranges: census.coverage.ranges(),
            generation: census.generation,
            seconds: census.seconds,
            engine: census.engine.map(|engine| engine.to_string()),
            objects: rows.collect(),
        }
    }

    pub fn into_census(self) -> Result<Census> {
        let engines = [EngineKind::Gpu, EngineKind::Cpu, EngineKind::Reference, EngineKind::HashLife];
        let mut census = Census {
            rule: self
                .rule_definition
                .as_deref()
                .or(self.rule.as_deref())
                .map(str::parse::<Rule>)
                .transpose()?,
            has_unnamed_rule: self.rule.is_none(),
            source: self
                .symmetry
                .as_deref()
                .map(str::parse)
                .transpose()?
                .map_or(Source::Worlds, Source::Soups),
            has_other_soups: self.symmetry.is_some() && self.soups.is_none(),
            seconds: self.seconds,
            engine: engines.into_iter().find(|engine| Some(engine.to_string()) == self.engine),
            generation: self.generation,
            ..Census::default()
        };
        for range in self.ranges {
            range.check()?;
            census.coverage.add(&Coverage::of(&range))?;
        }
        for (index, row) in self.objects.into_iter().enumerate() {
            census.admit(row).map_err(|error| error.at(format_args!("object {}", index + 1)))?;
        }
        Ok(census)
    }
}
