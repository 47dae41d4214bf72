//! The command line: one module a command.

mod adapters;
mod bench;
mod census;
mod completions;
mod console;
mod credit;
mod find;
mod identify;
mod output;
mod patterns;
mod progress;
mod report;
mod rules;
mod run;
mod signals;
mod sweep;
mod theme;
mod verify;
mod view;
mod wording;
mod world;

use crate::cells::pattern::Pattern;
use crate::error::{Error, ErrorKind, Result};
use clap::{CommandFactory, FromArgMatches, Parser, Subcommand};
use std::path::Path;
use std::process::ExitCode;

const EXAMPLES: &str = "\
Examples:
  torus-life                                    Watch a random soup
  torus-life gosper-glider-gun                  Watch a built-in pattern, or a file
  torus-life --size 16384 --flat-out            Watch a large soup at full speed
  torus-life run acorn -g 5206 -o ash.rle       Advance without a window
  torus-life verify                             Check the GPU against the CPU
  torus-life help run                           Explain a command

Exit codes: 0 done, 1 mismatch, 2 bad arguments or input, 3 the machine cannot do it,
129, 130 and 143 stopped by SIGHUP, SIGINT and SIGTERM.";

/// The examples come first, since they are all that most people need.
const HELP: &str = "{about-with-newline}\n{usage-heading} {usage}{after-help}\n\n{all-args}";

/// Conway's Game of Life on the GPU: very large grids, exact to the cell
#[derive(Parser)]
#[command(name = "torus-life", version, after_help = EXAMPLES, max_term_width = 110)]
#[command(args_conflicts_with_subcommands = true)]
struct Cli {
    #[command(subcommand)]
    command: Option<Command>,

    #[command(flatten)]
    view: view::Args,
}

#[derive(Subcommand)]
enum Command {
    /// Watch and edit a world in a window; this is what happens with no command
    #[command(after_help = view::EXAMPLES)]
    View(Box<view::Args>),
    /// Advance a world without a window
    Run(Box<run::Args>),
    /// Check one engine against another, cell by cell
    Verify(Box<verify::Args>),
    /// Measure the speed of each engine on this machine
    Bench(Box<bench::Args>),
    /// Verify and time every GPU, and print the results for posting
    Report(report::Args),
    /// List the built-in patterns
    Patterns(patterns::Args),
    /// Say what a pattern is: its period, speed, apgcode or lifespan
    Identify(Box<identify::Args>),
    /// Find the rules in which a pattern flies, or the gliders that make it
    Find(Box<find::Args>),
    /// Count the objects that many soups leave, or those in a world
    Census(Box<census::Args>),
    /// Run many soups, and print one row of CSV for each
    Sweep(Box<sweep::Args>),
    /// List the GPUs that can be used
    Adapters(adapters::Args),
    /// Print a script that completes commands in a shell, or write the manual pages
    Completions(completions::Args),
}

/// The whole program. Not part of the library's API.
pub fn main() -> ExitCode {
    let command = rules::knowing_where_rules_are(command());
    let parsed = command.try_get_matches().and_then(|matches| Cli::from_arg_matches(&matches));
    let outcome = match parsed {
        Ok(cli) => dispatch(cli),
        Err(usage) => Err(unknown_command(&usage).unwrap_or_else(|| usage.exit())),
    };
    outcome.unwrap_or_else(|error| {
        let code = match error.kind() {
            ErrorKind::ClosedPipe => return ExitCode::SUCCESS,
            ErrorKind::Input => 2,
            ErrorKind::Cancelled => 130,
            _ => 3,
        };
        output::note(format_args!("error: {error}"));
        ExitCode::from(code)
    })
}

/// Any first word may be a pattern for the window, so clap blames the word after a command that does not exist.
fn unknown_command(usage: &clap::Error) -> Option<Error> {
    let word = std::env::args_os().nth(1)?.into_string().ok()?;
    let command = command();
    let is_a_word = word.starts_with(char::is_alphabetic) && !word.contains(['.', '/', '\\']);
    let is_a_command = word == "help" || command.find_subcommand(&word).is_some();
    if !usage.use_stderr()
        || !is_a_word
        || is_a_command
        || Path::new(&word).is_file()
        || Pattern::named(&word).is_ok()
    {
        return None;
    }
    let names: Vec<_> = command.get_subcommands().map(clap::Command::get_name).collect();
    let hint = match names.iter().find(|name| strsim::damerau_levenshtein(name, &word) == 1) {
        Some(nearest) => format!("did you mean '{nearest}'?"),
        None => format!("the commands are {}", names.join(", ")),
    };
    Some(Error::input(format_args!(
        "there is no command, file or built-in pattern called '{word:.60}': {hint}"
    )))
}

fn command() -> clap::Command {
    with_common_settings(Cli::command())
}

/// Lays out the help, and lets a negative number reach its flag's parser, which says what is wrong with it.
fn with_common_settings(command: clap::Command) -> clap::Command {
    let signed = |arg: clap::Arg| {
        let takes_a_value = arg.get_action().takes_values() && !arg.is_positional();
        arg.allow_negative_numbers(takes_a_value)
    };
    command.help_template(HELP).mut_args(signed).mut_subcommands(with_common_settings)
}

fn dispatch(cli: Cli) -> Result<ExitCode> {
    signals::survive_the_file_size_limit()?;
    let done = |()| ExitCode::SUCCESS;
    match cli.command {
        None => view::run(cli.view).map(done),
        Some(Command::View(args)) => view::run(*args).map(done),
        Some(Command::Run(args)) => run::run(*args),
        Some(Command::Sweep(args)) => sweep::run(*args).map(done),
        Some(Command::Identify(args)) => identify::run(*args).map(done),
        Some(Command::Census(args)) => census::run(*args),
        Some(Command::Find(args)) => find::run(*args),
        Some(Command::Patterns(args)) => patterns::run(args).map(done),
        Some(Command::Verify(args)) => verify::run(*args).map(|agree| ExitCode::from(u8::from(!agree))),
        Some(Command::Bench(args)) => bench::run(*args).map(done),
        Some(Command::Report(args)) => report::run(args),
        Some(Command::Adapters(args)) => adapters::run(args).map(done),
        Some(Command::Completions(args)) => completions::run(args, command()).map(done),
    }
}

#[cfg(test)]
mod tests {
    #[test]
    fn the_arguments_are_consistent() {
        super::command().debug_assert();
    }
}
