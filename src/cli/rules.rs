//! The arguments that name a rule, and the folders that rule files are in.

use crate::cells::pattern::Pattern;
use crate::error::{Error, Result};
use crate::rule::RuleSpec;
use crate::rule::file::{self, Nearby};
use crate::space::Surface;
use clap::ValueHint;
use clap::builder::{PathBufValueParser, TypedValueParser, ValueParser};
use std::ffi::OsString;
use std::fmt;
use std::path::{Path, PathBuf};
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

/// `--rule` may come before the `--rules` or the pattern that it needs, so the command line is read once just for
/// those. Returns a command whose `--rule` knows of them.
pub(super) fn knowing_where_rules_are(command: clap::Command) -> clap::Command {
    // Whatever is wrong with it, the second reading says.
    let lenient = with_parser(command.clone(), &ValueParser::string());
    let Ok(matches) = lenient.try_get_matches() else { return command };
    let mut matches = &matches;
    while let Some((_, inner)) = matches.subcommand() {
        matches = inner;
    }
    if let Ok(Some(folders)) = matches.try_get_many::<PathBuf>("rules") {
        file::search_first(folders.cloned().collect());
    }
    let Ok(Some(pattern)) = matches.try_get_one::<OsString>("pattern") else { return command };
    let pattern = PathBuf::from(pattern);
    with_parser(command, &ValueParser::from(move |text: &str| TypedRule::beside(text, &pattern)))
}

fn with_parser(command: clap::Command, parser: &ValueParser) -> clap::Command {
    let parsed = |arg: clap::Arg| if arg.get_id() == "rule" { arg.value_parser(parser.clone()) } else { arg };
    command.mut_args(parsed).mut_subcommands(|command| with_parser(command, parser))
}

#[derive(Clone)]
pub(super) struct TypedRule {
    pub spec: RuleSpec,
    text: String,
}

impl TypedRule {
    /// A name that we do not know may be that of the pattern's own rule, or of a file beside it.
    fn beside(text: &str, pattern: &Path) -> Result<Self> {
        let name = text.split(':').next().unwrap_or("");
        if !file::is_name(name) || Nearby::is_a_definition(name) || RuleSpec::is_known(name) {
            return text.parse();
        }
        // A pipe can be read only once.
        let is_a_stream = pattern.exists() && !pattern.is_file();
        let own = if is_a_stream { None } else { Pattern::open(pattern).ok() };
        let carried = own.map(|own| own.rule().as_nearby().carried).unwrap_or_default();
        let nearby = Nearby { carried, ..Nearby::beside(pattern) };
        Ok(Self { spec: RuleSpec::near(text, &nearby)?, text: text.to_owned() })
    }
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
