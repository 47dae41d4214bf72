//! Which GPU an engine runs on, where a machine has several.

use super::EngineOptions;
use crate::error::{Error, Result};
use crate::gpu::{self, Gpu, adapters};
use crate::platform::IS_BROWSER;
use parking_lot::Mutex;
use std::collections::BTreeMap;
use std::sync::Arc;

/// The device that the options ask for. Opening one is slow, so it is kept.
pub(super) fn open(options: &EngineOptions) -> Result<Arc<Gpu>> {
    if let Some(gpu) = &options.gpu {
        return Ok(gpu.clone());
    }
    if IS_BROWSER {
        return Err(Error::machine("the gpu engine needs WebGPU, which this page does not have"));
    }
    adapters::refuse_after_a_fork()?;
    match options.nth_gpu {
        0 => Gpu::shared(options.adapter.as_deref()),
        place => open_nth(options.adapter.as_deref(), place),
    }
}

fn open_nth(name: Option<&str>, place: usize) -> Result<Arc<Gpu>> {
    type Wish = (Option<String>, usize);
    static OPENED: Mutex<BTreeMap<Wish, Arc<Gpu>>> = Mutex::new(BTreeMap::new());
    let mut opened = OPENED.lock();
    let wish = (name.map(str::to_owned), place);
    if let Some(gpu) = opened.get(&wish).filter(|gpu| gpu.check().is_ok()) {
        return Ok(gpu.clone());
    }
    let found = adapters::named(&gpu::instance(None), name)?;
    let (adapter, _) = nth_of_the_best_sort(found, place, |(adapter, _)| {
        let info = adapter.get_info();
        (info.backend, info.device_type)
    });
    let gpu = Gpu::on_adapter(adapter, false)?;
    opened.insert(wish, gpu.clone());
    Ok(gpu)
}

/// `found` is best first, and not empty. It has each card once for each back end, and slower kinds after them.
fn nth_of_the_best_sort<A, S: PartialEq>(mut found: Vec<A>, place: usize, sort: impl Fn(&A) -> S) -> A {
    let best = sort(&found[0]);
    found.retain(|adapter| sort(adapter) == best);
    found.swap_remove(place % found.len())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn places_go_round_the_cards_and_never_reach_a_lesser_adapter() {
        let found = [("a", "vulkan"), ("a", "dx12"), ("b", "vulkan"), ("c", "vulkan"), ("software", "cpu")];
        let taken = (0..5).map(|place| nth_of_the_best_sort(found.into(), place, |adapter| adapter.1).0);
        assert!(taken.eq(["a", "b", "c", "a", "b"]));
    }
}
