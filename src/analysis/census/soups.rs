//! Counts what a range of Catagolue's soups leave.

use super::settler::{Settled, Settler};
use super::unbounded;
use crate::analysis::limits::Limits;
use crate::analysis::objects::Classifier;
use crate::catalog::Hashsoup;
use crate::cells::grid::Grid;
use crate::engine::batch::{Batch, BatchWorld, Goal, SOUP_PLANE};
use crate::engine::{EngineKind, EngineOptions, Watch};
use crate::error::{Error, Result};
use crate::rule::Rule;
use crate::space::{LinearMap, Surface, Symmetry};
use rustc_hash::FxHashMap;
use std::ops::Range;
use std::sync::Arc;

/// A GPU leaves an older soup to the CPU.
const LAST_ON_A_GPU: u32 = 1 << 13;

/// For each apgcode, how many there are and the first soup that has one.
pub(crate) type Counts = FxHashMap<Arc<str>, (u64, u64)>;

/// The soups of one root, under a rule.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Soups {
    pub rule: Rule,
    pub symmetry: Symmetry,
    pub root: String,
}

impl Soups {
    pub fn check(&self) -> Result<()> {
        let Self { rule, symmetry, root } = self;
        Hashsoup::check_root(root)?;
        rule.check_surface(Surface::UNBOUNDED)?;
        if rule.larger_than_life().is_some() {
            return Err(Error::input(format_args!(
                "soups are searched under rules of range 1, and {rule} is a {} rule",
                rule.family_name()
            )));
        }
        if !symmetry
            .generators()
            .iter()
            .all(|&orientation| rule.is_unchanged_by(LinearMap::from(orientation)))
        {
            return Err(Error::input(format_args!(
                "{rule} lacks the symmetry {symmetry}, so its soups would not keep it"
            )));
        }
        Ok(())
    }

    pub fn soup(&self, number: u64) -> Hashsoup {
        Hashsoup::numbered(self.symmetry, &self.root, number)
    }

    /// The batch kernel, if the engine is `gpu`.
    pub fn batch(&self, options: &EngineOptions) -> Result<Option<Batch>> {
        Batch::new(options, SOUP_PLANE, &self.rule)
    }
}

/// The work of one thread. It remembers the objects that it has met.
pub(crate) struct Counter<'a> {
    soups: &'a Soups,
    /// For what the arena gives up, and for every soup if it names `reference` or `hashlife`.
    options: EngineOptions,
    classifier: Classifier,
    /// It has only two states.
    settler: Option<Settler>,
}

impl<'a> Counter<'a> {
    pub fn new(soups: &'a Soups, options: &EngineOptions) -> Self {
        let kind = match options.kind {
            EngineKind::Reference | EngineKind::HashLife => options.kind,
            // With more states a GPU has no batch, and runs each soup as a world.
            _ if options.needs_a_gpu() && !soups.rule.is_binary_3x3() => EngineKind::Gpu,
            _ => EngineKind::Cpu,
        };
        let is_quick = kind == EngineKind::Cpu && soups.rule.is_binary_3x3();
        let settler = is_quick.then(|| Settler::new(&soups.rule, options.instruction_set()));
        let adapter = options.adapter.clone().filter(|_| kind == EngineKind::Gpu);
        Self {
            soups,
            options: EngineOptions { kind, threads: Some(1), adapter, ..options.clone() },
            classifier: Classifier::new(&soups.rule),
            settler,
        }
    }

    /// With a batch, the soups are run there first.
    pub fn count(&mut self, numbers: Range<u64>, batch: Option<&Batch>, watch: Watch) -> Result<Counts> {
        let soups =
            numbers.clone().map(|number| self.soups.soup(number).cells()).collect::<Result<Vec<_>>>()?;
        let mut trials = Vec::new();
        if let Some(batch) = batch {
            trials.extend(soups.iter().map(|soup| BatchWorld::new(soup.clone(), LAST_ON_A_GPU)));
            batch.run(Goal::Ash, &mut trials, watch)?;
        }
        let mut counts = Counts::default();
        for (index, (number, soup)) in numbers.zip(&soups).enumerate() {
            let mut add = |code: &Arc<str>| match counts.get_mut(code) {
                Some((count, _)) => *count += 1,
                None => drop(counts.insert(Arc::clone(code), (1, number))),
            };
            match self.try_fast_path(soup, trials.get(index))? {
                Some(settled) => settled
                    .clusters
                    .iter()
                    .flat_map(|((cluster, _), _)| &cluster.objects)
                    .for_each(|object| add(&object.apgcode)),
                None => self
                    .settle_on_engine(soup, &mut add, watch)
                    .map_err(|error| error.at(self.soups.soup(number)))?,
            }
            if !watch(number) {
                return Err(Error::cancelled());
            }
        }
        Ok(counts)
    }

    fn try_fast_path(&mut self, soup: &Grid, trial: Option<&BatchWorld>) -> Result<Option<Settled>> {
        let Some(settler) = &mut self.settler else { return Ok(None) };
        match trial.map(|trial| settler.finish(trial)).transpose()?.flatten() {
            Some(settled) => Ok(Some(settled)),
            None => settler.settle(soup),
        }
    }

    fn settle_on_engine(&mut self, soup: &Grid, add: &mut dyn FnMut(&Arc<str>), watch: Watch) -> Result<()> {
        let visit = &mut |code: &Arc<str>, _| {
            add(code);
            Ok(())
        };
        let limits =
            if self.soups.rule.states() == 2 { Limits::OF_A_SOUP } else { Limits::WHERE_MANY_EXPLODE };
        unbounded::census(&mut self.classifier, &self.options, soup, 0, limits, watch, visit).map(drop)
    }
}
