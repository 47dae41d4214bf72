//! Finds the rule and the grid that a text names.

use super::file::{self, Definition, Nearby, RuleFile};
use super::{Rule, names, parse};
use crate::error::{Error, Result};
use crate::space::Surface;
use std::fmt;
use std::str::FromStr;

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

/// A rule and the grid that its suffix names, if it has one: `B3/S23:T30,20`.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[cfg_attr(target_family = "wasm", derive(serde::Deserialize, serde::Serialize))]
pub struct RuleSpec {
    pub rule: Rule,
    pub surface: Option<Surface>,
}

impl RuleSpec {
    /// As `from_str`, for what a user has typed, which may be the path of a rule file.
    pub fn typed(text: &str) -> Result<Self> {
        let with_suffix = text.rsplit_once(':').map(|(path, suffix)| (path, Some(suffix)));
        let mut readings = [(text, None)].into_iter().chain(with_suffix);
        match readings.find(|(path, _)| Nearby::is_a_definition(path) && !path.contains('\n')) {
            Some((path, suffix)) => Self::on(Rule::open(path)?, suffix).map_err(|why| refusal(text, why)),
            None => text.parse(),
        }
    }

    /// Whether a name or a spelling needs no file.
    pub fn is_known(name: &str) -> bool {
        names::look_up_table(name).is_some() || parse::rule(name).is_ok()
    }

    /// As `typed`, for a field that started as the name of the `present` rule.
    pub fn typed_over(text: &str, present: &Rule) -> Result<Self> {
        let (name, suffix) =
            text.split_once(':').map_or((text, None), |(name, suffix)| (name, Some(suffix.trim())));
        if present.file().is_some_and(|file| file.name == name.trim()) {
            return Self::on(present.clone(), suffix).map_err(|why| refusal(text, why));
        }
        Self::typed(text)
    }

    /// Reads a spelling or a name from a pattern's file.
    pub fn near(text: &str, nearby: &Nearby) -> Result<Self> {
        let compact: String = text.split_whitespace().collect();
        let (name, suffix) = compact.split_once(':').map_or((&*compact, None), |(name, it)| (name, Some(it)));
        let rule = if let Some(definition) = nearby.carried(name) {
            Rule::defined_by(definition)?
        } else if let Some(index) = names::look_up_table(name) {
            Rule::of_file(RuleFile::built_in(index))
        } else {
            match parse::rule(name) {
                Ok((family, states)) => Rule { family, states },
                Err(_) if let Some(definition) = nearby.on_disk(name) => Rule::defined_by(&definition?)?,
                Err(why) if file::is_name(name) => {
                    return Err(refusal(text, Error::input(format_args!("{why}; {}", nearby.absence(name)))));
                }
                Err(why) => return Err(refusal(text, why)),
            }
        };
        Self::on(rule, suffix).map_err(|why| refusal(text, why))
    }

    fn on(rule: Rule, suffix: Option<&str>) -> Result<Self> {
        if rule.has_marks() && rule.alternates() {
            return Err(Error::input(format_args!(
                "a {} rule that has B0 must also keep a full block alive; {} runs its live cells",
                rule.family_name(),
                rule.without_marks()
            )));
        }
        let surface = suffix.map(Surface::from_suffix).transpose()?;
        surface.map_or(Ok(()), |surface| rule.check_surface(surface))?;
        Ok(Self { rule, surface })
    }

    /// The states of a `History` or `Super` rule, even of one that cannot be run.
    pub fn marked_states(text: &str) -> Option<u8> {
        let compact: String = text.split_whitespace().collect();
        parse::without_marks(compact.split(':').next()?).1.map(|marks| marks.count() as u8)
    }
}

impl FromStr for RuleSpec {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        if text.lines().any(|line| file::name_in(line).is_some()) {
            return Ok(Self { rule: Rule::defined_by(&Definition::new(text, "the rule"))?, surface: None });
        }
        Self::near(text, &Nearby::default())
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

fn refusal(rule: &str, why: Error) -> Error {
    why.at(format_args!("the rule '{:.200}' is not supported", rule.trim()))
}
