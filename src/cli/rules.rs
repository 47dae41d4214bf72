//! The arguments that name a rule, and the folders that rule files are in.

use crate::error::{Error, Result};
use crate::rule::{RuleSpec, file};
use crate::space::Surface;
use clap::ValueHint;
use clap::builder::{PathBufValueParser, TypedValueParser};
use std::fmt;
use std::path::PathBuf;
use std::str::FromStr;

#[derive(clap::Args, Clone)]
pub(super) struct RuleFolders {
    /// A folder in which to look for NAME.rule, before those of TORUS_LIFE_RULES. It may be given several times
    #[arg(long, value_name = "FOLDER", value_hint = ValueHint::DirPath, value_parser = PathBufValueParser::new().try_map(folder))]
    pub rules: Vec<PathBuf>,
}

fn folder(path: PathBuf) -> Result<PathBuf> {
    if path.is_dir() { Ok(path) } else { Err(Error::input("there is no such folder")) }
}

/// `--rule` may come before the `--rules` that it needs, so the command line is read once just for those.
pub(super) fn search_the_folders_given(command: clap::Command) {
    let as_text = |arg: clap::Arg| {
        if arg.get_id() == "rule" { arg.value_parser(clap::value_parser!(String)) } else { arg }
    };
    let lenient = command.mut_args(as_text).mut_subcommands(|command| command.mut_args(as_text));
    // Whatever is wrong with it, the second reading says.
    let Ok(matches) = lenient.try_get_matches() else { return };
    let matches = matches.subcommand().map_or(&matches, |(_, matches)| matches);
    if let Ok(Some(folders)) = matches.try_get_many::<PathBuf>("rules") {
        file::search_first(folders.cloned().collect());
    }
}

#[derive(Clone)]
pub(super) struct TypedRule {
    pub spec: RuleSpec,
    text: String,
}

impl FromStr for TypedRule {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        Ok(Self { spec: RuleSpec::typed(text)?, text: text.to_owned() })
    }
}

/// What gives the same rule again, with even a suffix that only says that there is no grid.
impl fmt::Display for TypedRule {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match &self.spec {
            spec if spec.rule.definition().is_some() => f.write_str(&self.text),
            spec if spec.surface == Some(Surface::UNBOUNDED) => write!(f, "{spec}:T0,0"),
            spec => write!(f, "{spec}"),
        }
    }
}
