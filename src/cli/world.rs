//! The arguments that describe a world, and the machine that it may use.

use super::rules::{RuleFolders, TypedRule};
use super::wording::quote;
use crate::catalog;
use crate::cells::hash::Soup;
use crate::cells::pattern::Pattern;
use crate::engine::{EngineKind, EngineOptions};
use crate::engine::{InstructionSet, gpu::TuningChoice};
use crate::error::{Error, Result, shell_word};
use crate::jobs::{Checkpoint, PatternSource};
use crate::link::{Link, is_link};
use crate::memory::MemoryLimit;
use crate::space::{Size, Surface, Topology};
use crate::units::{parse_bytes, parse_count, parse_density};
use crate::world::WorldBuilder;
use clap::ValueHint;
use clap::builder::{PossibleValuesParser, TypedValueParser};
use std::ffi::{OsStr, OsString};
use std::fmt::Display;
use std::path::{Path, PathBuf};

pub(super) const DEFAULT_DENSITY: f64 = 0.5;
const DEFAULT_SIDE: u64 = 4096;
const MAX_THREADS: u64 = 4096;

// Values may start with a hyphen so that a negative one reaches its parser, which says what is wrong.
#[derive(clap::Args, Clone)]
#[command(next_help_heading = "World")]
pub(super) struct WorldArgs {
    /// A file, - for standard input, a built-in name, an apgcode, RLE or a share link [default: a soup]
    #[arg(value_hint = ValueHint::FilePath, conflicts_with_all = ["soup", "seed"], help_heading = None)]
    pub pattern: Option<OsString>,

    /// Random cells, this share of them alive: 0.375 or 37.5% [default: 50%]
    #[arg(long, value_name = "DENSITY", value_parser = parse_density, allow_hyphen_values = true)]
    soup: Option<f64>,

    /// Which soup [default: 1, but the window picks its own]
    #[arg(long, value_name = "N", value_parser = parse_count, allow_hyphen_values = true)]
    seed: Option<u64>,

    #[command(flatten)]
    grid: GridArgs,

    /// What computes the generations. One that is named is never swapped for another
    #[arg(long, value_parser = engine_parser(), ignore_case = true, help_heading = "Machine")]
    pub engine: Option<EngineKind>,

    #[command(flatten)]
    pub machine: MachineArgs,
}

impl WorldArgs {
    /// Reads the pattern, if there is one.
    pub fn builder(&self, default_seed: u64) -> Result<WorldBuilder> {
        if let Some(link) = self.link()? {
            return self.as_shown(link);
        }
        let builder = match &self.pattern {
            Some(name) => {
                self.grid.around(read_pattern(name, self.grid.rule.clone(), self.options().memory)?)?
            }
            None => self.grid.soup(Soup {
                density: self.soup.unwrap_or(DEFAULT_DENSITY),
                seed: self.seed.unwrap_or(default_seed),
            })?,
        };
        Ok(WorldBuilder { engine: self.options(), ..builder })
    }

    /// Where the pattern is read from: `None` for a soup or a built-in pattern.
    pub fn input(&self) -> Option<PatternSource> {
        let name = self.pattern.as_ref()?;
        if name == "-" {
            return Some(PatternSource::Stdin);
        }
        Some(PathBuf::from(name)).filter(|path| path.is_file()).map(PatternSource::File)
    }

    /// An existing file wins over a link.
    pub fn link(&self) -> Result<Option<Link>> {
        let text = self.pattern.as_ref().and_then(|name| name.to_str());
        text.filter(|text| is_link(text) && !Path::new(text).exists()).map(str::parse).transpose()
    }

    /// The world of a link, with whatever the flags say in place of what it says.
    pub fn over(&self, linked: WorldBuilder) -> WorldBuilder {
        let given = self.grid.builder();
        let kind = self.engine.unwrap_or(linked.engine.kind);
        WorldBuilder {
            size: given.size.or(linked.size.filter(|_| given.surface.and_then(Surface::size).is_none())),
            topology: given.topology,
            surface: given.surface.or(linked.surface),
            rule: given.rule.or(linked.rule),
            engine: EngineOptions { kind, ..self.machine.options() },
            ..linked
        }
    }

    /// The cells that a viewer would show for a link.
    fn as_shown(&self, link: Link) -> Result<WorldBuilder> {
        let start = self.over(link.world);
        if link.showing.ahead == 0 {
            return Ok(start);
        }
        let engine = start.engine.clone();
        let mut world = start.build()?;
        world.advance(link.showing.ahead)?;
        WorldBuilder { engine, ..WorldBuilder::default() }.copy_of(&world)
    }

    /// The rule, its grid and the machine, for a command that brings its own cells.
    pub fn without_cells(&self) -> WorldBuilder {
        WorldBuilder { engine: self.options(), ..self.grid.builder() }
    }

    /// For a command that would take minutes over the default soup, to no purpose.
    pub fn require_one(&self, command: &str) -> Result<()> {
        if self.names_a_world() {
            return Ok(());
        }
        Err(Error::input(format_args!("{command} needs a pattern, or the --size of a soup")))
    }

    pub fn options(&self) -> EngineOptions {
        EngineOptions { kind: self.engine.unwrap_or_default(), ..self.machine.options() }
    }

    /// Whether anything was said about the cells, their grid or their rule.
    pub fn names_a_world(&self) -> bool {
        !self.words().is_empty()
    }

    /// The arguments that describe the same world, quoted for a shell.
    pub fn replay(&self) -> String {
        self.words().join(" ")
    }

    fn words(&self) -> Vec<String> {
        fn flag(name: &str, value: Option<impl Display>) -> Option<String> {
            value.map(|value| format!("--{name} {}", shell_word(&value.to_string())))
        }
        let words = [
            self.pattern.as_ref().map(|name| quote(name.as_ref())),
            flag("size", self.grid.size),
            flag("topology", self.grid.topology),
            flag("rule", self.grid.rule.as_ref()),
            flag("soup", self.soup),
            flag("seed", self.seed),
        ];
        let folders = self.grid.folders.rules.iter().map(|folder| flag("rules", Some(folder.display())));
        words
            .into_iter()
            .chain(folders.filter(|_| self.pattern.is_some() || self.grid.rule.is_some()))
            .flatten()
            .collect()
    }
}

#[derive(clap::Args, Clone)]
#[command(next_help_heading = "World")]
struct GridArgs {
    /// A bounded grid, N or WxH [default: the pattern's own, or 4096 for a soup]
    #[arg(long, allow_hyphen_values = true)]
    size: Option<Size>,

    /// What lies beyond the edges [default: torus with a size, unbounded without]
    #[arg(long, value_parser = topology_parser(), ignore_case = true)]
    topology: Option<Topology>,

    /// Such as HighLife, B2-a/S12, WireWorld, FILE.rule or, with a grid, B3/S23:K100*,50 [default: the pattern's own,
    /// or Life]
    #[arg(long)]
    rule: Option<TypedRule>,

    #[command(flatten)]
    folders: RuleFolders,
}

/// As `GridArgs`, for soups on several grids or under several rules.
#[derive(clap::Args)]
#[command(next_help_heading = "World")]
pub(super) struct GridsArgs {
    /// The size of the soups, N or WxH. It may be given several times [default: 4096]
    #[arg(long, allow_hyphen_values = true)]
    size: Vec<Size>,

    /// What lies beyond the edges [default: torus]
    #[arg(long, value_parser = topology_parser(), ignore_case = true)]
    topology: Option<Topology>,

    /// Such as HighLife, B2-a/S12, WireWorld, FILE.rule or, with a grid, B3/S23:K100*,50. It may be given several
    /// times [default: Life]
    #[arg(long)]
    rule: Vec<TypedRule>,

    #[command(flatten)]
    folders: RuleFolders,
}

impl GridsArgs {
    /// By size, and then by rule.
    pub fn each(&self) -> Result<Vec<WorldBuilder>> {
        fn or_default<T: Clone>(given: &[T]) -> Vec<Option<T>> {
            if given.is_empty() { vec![None] } else { given.iter().cloned().map(Some).collect() }
        }
        let mut worlds = Vec::new();
        for size in or_default(&self.size) {
            for rule in or_default(&self.rule) {
                let grid = GridArgs { size, topology: self.topology, rule, folders: self.folders.clone() };
                worlds.push(grid.soup(Soup { density: 0.0, seed: 0 })?);
            }
        }
        Ok(worlds)
    }
}

impl GridArgs {
    fn soup(&self, soup: Soup) -> Result<WorldBuilder> {
        let size = self.size.or(self.suffix().and_then(Surface::size));
        let size = Some(size.unwrap_or(Size::new(DEFAULT_SIDE, DEFAULT_SIDE)?));
        Ok(WorldBuilder { soup: Some(soup), size, ..self.builder() })
    }

    fn around(&self, pattern: Pattern) -> Result<WorldBuilder> {
        if self.size.is_some() && self.topology == Some(Topology::Unbounded) {
            return Err(Error::input("a pattern on the unbounded plane takes no --size"));
        }
        Ok(self.builder().pattern(pattern))
    }

    fn builder(&self) -> WorldBuilder {
        WorldBuilder {
            size: self.size,
            topology: self.topology,
            surface: self.suffix(),
            rule: self.rule.clone().map(|rule| rule.spec.rule),
            ..WorldBuilder::default()
        }
    }

    fn suffix(&self) -> Option<Surface> {
        self.rule.as_ref()?.spec.surface
    }
}

#[derive(clap::Args, Clone)]
#[command(next_help_heading = "Machine")]
pub(super) struct MachineArgs {
    /// The GPU with this number, or whose name contains this text; `torus-life adapters` lists them
    #[arg(long, value_name = "TEXT")]
    adapter: Option<String>,

    /// The most CPU threads to use [default: one for each core]
    #[arg(long, value_name = "N", value_parser = parse_threads, allow_hyphen_values = true)]
    threads: Option<usize>,

    /// The most memory for cells, pictures and their work space, such as 512M or 8G [default: what is free]
    #[arg(long, value_name = "SIZE", value_parser = parse_bytes, allow_hyphen_values = true)]
    max_memory: Option<u64>,

    /// The GPU kernel's settings, which change only its speed: auto, calibrate, or such as 8,256,64 or
    /// 8,blocks,64,ternary
    #[arg(long, value_name = "STAGES,ROWS,WORKGROUP[,ternary]")]
    kernel: Option<TuningChoice>,

    /// The instructions of cpu and hashlife: avx512, avx2, neon or portable [default: the best there is]
    #[arg(long, value_name = "NAME")]
    simd: Option<InstructionSet>,
}

impl MachineArgs {
    pub fn options(&self) -> EngineOptions {
        EngineOptions {
            adapter: self.adapter.clone(),
            threads: self.threads,
            memory: MemoryLimit(self.max_memory),
            tuning: self.kernel.unwrap_or_default(),
            instructions: self.simd,
            ..EngineOptions::default()
        }
    }
}

/// The cells of a checkpoint, or of anything that the catalog knows.
pub(super) fn read_pattern(name: &OsStr, rule: Option<TypedRule>, memory: MemoryLimit) -> Result<Pattern> {
    memory.reading(|| match Checkpoint::is_at(name.as_ref()) {
        true => Checkpoint::open(name.as_ref())?.cells(),
        false => catalog::resolve(name, rule.map(|rule| rule.spec)),
    })
}

/// Reads an engine's name, for any flag that takes one.
pub(super) fn engine_parser() -> impl TypedValueParser<Value = EngineKind> {
    use EngineKind::{Auto, Cpu, Gpu, HashLife, Reference};
    one_of([(Auto, "auto"), (Gpu, "gpu"), (Cpu, "cpu"), (Reference, "reference"), (HashLife, "hashlife")])
}

fn topology_parser() -> impl TypedValueParser<Value = Topology> {
    one_of([
        (Topology::Torus, "torus"),
        (Topology::Plane, "plane"),
        (Topology::Unbounded, "unbounded"),
        (Topology::Tube, "tube"),
        (Topology::Strip, "strip"),
        (Topology::Klein, "klein"),
        (Topology::Cross, "cross"),
        (Topology::Sphere, "sphere"),
    ])
}

/// Reads one of `choices` by its name, and offers the names to `--help` and to completions.
pub(super) fn one_of<T: Clone + Send + Sync + 'static>(
    choices: impl IntoIterator<Item = (T, &'static str)>,
) -> impl TypedValueParser<Value = T> {
    let (values, names): (Vec<_>, Vec<_>) = choices.into_iter().unzip();
    PossibleValuesParser::new(names.clone()).map(move |typed| {
        let index = names.iter().position(|name| name.eq_ignore_ascii_case(&typed));
        values[index.expect("only the possible values get this far")].clone()
    })
}

fn parse_threads(text: &str) -> Result<usize> {
    match parse_count(text)? {
        count @ 1..=MAX_THREADS => Ok(count as usize),
        _ => Err(Error::input(format_args!("the number of threads is from 1 to {MAX_THREADS}"))),
    }
}
