//! Finds the fastest tuning for an adapter and a grid, and remembers it between runs.

use super::device::Gpu;
use super::shape::Shape;
use super::tuning::Tuning;
use crate::error::Result;
use crate::rule::Rule;
use std::collections::BTreeMap;
use std::path::PathBuf;

/// Tries one setting at a time from `start`, keeping each that is clearly faster. `seconds` times one
/// generation.
pub(super) fn search(start: Tuning, mut seconds: impl FnMut(Tuning) -> Result<f64>) -> Result<Tuning> {
    const NOISE: f64 = 0.02;
    type Setting = fn(&mut Tuning) -> &mut u32;
    let settings: [(Setting, &[u32]); 3] = [
        (|tuning| &mut tuning.stages, &Tuning::STAGES[1..]),
        (|tuning| &mut tuning.strip_rows, &Tuning::STRIP_ROWS),
        (|tuning| &mut tuning.workgroup_size, &Tuning::WORKGROUP_SIZES),
    ];
    let (mut best, mut least) = (start, seconds(start)?);
    for (setting, values) in settings {
        let before = best;
        for &value in values {
            let mut candidate = before;
            *setting(&mut candidate) = value;
            if candidate == before {
                continue;
            }
            let taken = seconds(candidate)?;
            if taken < least * (1.0 - NOISE) {
                (best, least) = (candidate, taken);
            }
        }
    }
    Ok(best)
}

/// One entry of the cache. Losing the cache costs only time, so its failures are not reported.
#[derive(Clone)]
pub(super) struct Remembered {
    key: String,
}

impl Remembered {
    /// Grids within a factor of two in texels share an entry, and so do all rules other than Life.
    pub fn new(gpu: &Gpu, shape: &Shape, rule: Rule) -> Self {
        let (version, texels) = (env!("CARGO_PKG_VERSION"), (shape.columns * shape.rows).ilog2());
        let rule = if rule == Rule::LIFE { "Life" } else { "other rules" };
        Self {
            key: format!("{version}; {}; {}; 2^{texels} texels; {rule}", gpu.name(), gpu.info.driver_info),
        }
    }

    pub fn recall(&self) -> Option<Tuning> {
        entries()?.remove(&self.key)
    }

    pub fn store(&self, tuning: Tuning) -> Option<()> {
        let (path, mut entries) = (path()?, entries().unwrap_or_default());
        entries.insert(self.key.clone(), tuning);
        std::fs::create_dir_all(path.parent()?).ok()?;
        let file = tempfile::NamedTempFile::new_in(path.parent()?).ok()?;
        serde_json::to_writer_pretty(&file, &entries).ok()?;
        file.persist(path).ok().map(drop)
    }
}

fn path() -> Option<PathBuf> {
    Some(dirs::cache_dir()?.join("torus-life").join("kernels.json"))
}

fn entries() -> Option<BTreeMap<String, Tuning>> {
    serde_json::from_slice(&std::fs::read(path()?).ok()?).ok()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_search_finds_the_best_of_each_setting_and_ignores_noise() {
        let start = Tuning { stages: 4, strip_rows: 16, workgroup_size: 64 };
        let seconds = |tuning: Tuning| {
            let noise = if tuning.workgroup_size == 256 { 0.99 } else { 1.0 };
            Ok(f64::from(100 + tuning.strip_rows.abs_diff(128)) / f64::from(tuning.stages) * noise)
        };
        assert_eq!(
            search(start, seconds).unwrap(),
            Tuning { stages: 8, strip_rows: 128, workgroup_size: 64 }
        );
    }
}
