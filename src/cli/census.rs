//! `census`: counts the objects in Catagolue's soups or in a world, or adds up earlier counts.

use super::console::Console;
use super::output::{print_json, to_stdout, warn, with_warnings};
use super::signals::Signals;
use super::wording::{FLAGS, saving};
use super::world::WorldArgs;
use crate::error::{Error, Result};
use crate::format::{atomic, read_text};
use crate::jobs::{Census, Guard, SoupSearch};
use crate::space::Symmetry;
use crate::units::{parse_count, parse_seconds};
use std::collections::HashSet;
use std::hash::{BuildHasher, RandomState};
use std::io::Write;
use std::path::{Path, PathBuf};
use std::process::ExitCode;

const EXAMPLES: &str = "\
Examples:
  torus-life census --root example --count 1e5 > ash.csv       Search Catagolue's soups
  torus-life census --root example --first 1e5 --count 1e5 --json > more.json
  torus-life census --merge ash.csv more.json                  Add up the two
  torus-life census --size 4096 --objects objects.csv          Settle a torus, and list what is where
  torus-life view hashsoup/C1/example17                        Watch a sample";

const OF_A_WORLD: [&str; 7] = ["pattern", "soup", "seed", "size", "topology", "generations", "objects"];

#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub(super) struct Args {
    /// Print the result as one JSON object, and not as CSV
    #[arg(long)]
    json: bool,

    /// Add up these results, in CSV or JSON
    #[arg(long, value_name = "FILE", num_args = 1.., conflicts_with_all = OF_A_WORLD)]
    #[arg(conflicts_with_all = ["root", "resume", "rule", "engine"])]
    merge: Vec<PathBuf>,

    /// Search the soups that follow from this text
    #[arg(long, value_name = "TEXT", help_heading = "Soups", requires = "count", group = "search")]
    #[arg(conflicts_with_all = OF_A_WORLD)]
    root: Option<String>,

    /// How many soups: 1000, 1e6 or 2^20
    #[arg(long, value_name = "N", value_parser = parse_soups, help_heading = "Soups", requires = "root")]
    count: Option<u64>,

    /// The number of the first soup [default: 0]
    #[arg(long, value_name = "K", value_parser = parse_count, help_heading = "Soups", requires = "root")]
    first: Option<u64>,

    /// One of Catagolue's sixteen, such as C2_4 or D8_1 [default: C1]
    #[arg(long, value_name = "NAME", help_heading = "Soups", requires = "root")]
    symmetry: Option<Symmetry>,

    /// Save the search here on a timer, at its end, and if it ends early
    #[arg(long, value_name = "FILE", help_heading = "Soups", requires = "root", group = "saved")]
    checkpoint: Option<PathBuf>,

    /// The timer [default: 300]
    #[arg(long, value_name = "SECONDS", value_parser = parse_seconds, help_heading = "Soups", requires = "saved")]
    checkpoint_every: Option<f64>,

    /// Finish the search that this checkpoint belongs to
    #[arg(long, value_name = "FILE", help_heading = "Soups", groups = ["saved", "search"])]
    #[arg(conflicts_with_all = OF_A_WORLD, conflicts_with_all = ["rule", "count", "first", "symmetry"])]
    resume: Option<PathBuf>,

    /// The most generations to wait for it to settle [default: 2^20, or until it has grown far past its start]
    #[arg(short, long, value_name = "LIMIT", value_parser = parse_count, help_heading = "World")]
    generations: Option<u64>,

    /// List every object here, as apgcode,x,y
    #[arg(long, value_name = "FILE.csv", help_heading = "World")]
    objects: Option<PathBuf>,

    #[command(flatten)]
    world: WorldArgs,
}

pub(super) fn run(args: Args) -> Result<ExitCode> {
    let search = match (&args.resume, &args.root) {
        (Some(checkpoint), _) => Some(SoupSearch::resume(checkpoint)),
        (None, Some(root)) => Some(SoupSearch::new(root, args.count.unwrap_or(0))),
        (None, None) => None,
    };
    let print = |census: &Census| {
        if args.json {
            print_json(&with_warnings(census.as_json()))
        } else {
            to_stdout(|stdout| census.write_csv(stdout))
        }
    };
    if !args.merge.is_empty() {
        return print(&merged(&args.merge)?).map(|()| ExitCode::SUCCESS);
    }
    let signals = Signals::catch()?;
    let is_finished = match search {
        Some(search) => {
            signals.leave_to_the_run();
            let console = &mut Console::new("soups", Some(&signals));
            configured(search, &args).run(args.world.without_cells(), console, print)?.1
        }
        None => match of_a_world(&args, &signals) {
            Err(error) if error.is_cancelled() => false,
            census => print(&census?).map(|()| true)?,
        },
    };
    Ok(if is_finished { ExitCode::SUCCESS } else { signals.exit_code().into() })
}

fn configured(search: SoupSearch, args: &Args) -> SoupSearch {
    let mut search = search.first(args.first.unwrap_or(0)).symmetry(args.symmetry.unwrap_or_default());
    search.saving = saving(&args.checkpoint, args.checkpoint_every, &args.resume);
    search
}

fn of_a_world(args: &Args, signals: &Signals) -> Result<Census> {
    args.world.require_one("census, unless it is given --root or --merge,")?;
    if let Some(list) = &args.objects {
        if list == Path::new("-") {
            return Err(Error::input("standard output has the counts, so --objects needs a file"));
        }
        if args.world.input().is_some_and(|input| input.is(list)) {
            return Err(Error::input(format_args!(
                "--objects would replace the pattern, {}",
                list.display()
            )));
        }
        atomic::check(list)?;
        Guard::new(&FLAGS).check(list)?;
    }
    let world = args.world.builder(1)?.build()?;
    world.warnings().iter().for_each(warn);
    signals.leave_to_the_run();
    let console = &mut Console::new("generations", Some(signals));
    let Some(list) = &args.objects else {
        return world.into_census(args.generations, console, |_, _, _| Ok(()));
    };
    atomic::replace(list, |output: &mut dyn Write| {
        writeln!(output, "apgcode,x,y").map_err(Error::writing)?;
        world.into_census(args.generations, console, |code, x, y| {
            writeln!(output, "{code},{x},{y}").map_err(Error::writing)
        })
    })
}

fn merged(paths: &[PathBuf]) -> Result<Census> {
    let mut sum = Census::default();
    // A handle keeps its file open, and there may be thousands, so only hashes are kept.
    let (hasher, mut seen) = (RandomState::new(), HashSet::new());
    for path in paths {
        if path.is_file()
            && same_file::Handle::from_path(path).is_ok_and(|file| !seen.insert(hasher.hash_one(file)))
        {
            return Err(
                Error::input("the file is given twice, so its soups would overlap").at(path.display())
            );
        }
        let census = match path.to_str() {
            Some("-") => read_text(std::io::stdin())
                .and_then(|text| Census::parse(&text))
                .map_err(|error| error.at("standard input")),
            _ => Census::open(path),
        };
        sum.merge(&census?).map_err(|error| error.at(path.display()))?;
    }
    Ok(sum)
}

fn parse_soups(text: &str) -> Result<u64> {
    Some(parse_count(text)?)
        .filter(|&count| count > 0)
        .ok_or_else(|| Error::input("a search has at least one soup"))
}
