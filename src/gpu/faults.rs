//! Lets a test fill the card, lose a dispatch as a failing driver would, and see how work was cut.

use super::dispatch_size::Part;
use super::kernel::GpuKernel;
use parking_lot::Mutex;
use std::collections::HashSet;
use std::sync::atomic::{AtomicBool, AtomicU32, Ordering::Relaxed};

#[derive(Debug, Default)]
pub(crate) struct Faults {
    doomed: Mutex<Option<Doomed>>,
    compute_passes: AtomicU32,
    /// The kernels of which a run has been cut into several dispatches.
    pub cut: Mutex<HashSet<GpuKernel>>,
    cuts_finely: AtomicBool,
    pub is_full: AtomicBool,
}

#[derive(Debug)]
struct Doomed {
    is_of_the_kind: fn(&GpuKernel) -> bool,
    spared_first: u32,
}

impl Faults {
    /// Loses one dispatch of some kind, after letting others of that kind through.
    pub fn drop_one(&self, is_of_the_kind: fn(&GpuKernel) -> bool, spared_first: u32) {
        *self.doomed.lock() = Some(Doomed { is_of_the_kind, spared_first });
    }

    pub(super) fn drops(&self, kernel: &GpuKernel, part: &Part) -> bool {
        self.cut.lock().extend((!part.is_last).then(|| kernel.clone()));
        let is_due = |doomed: &mut Doomed| {
            let is_of_the_kind = (doomed.is_of_the_kind)(kernel);
            let is_due = is_of_the_kind && doomed.spared_first == 0;
            doomed.spared_first = doomed.spared_first.saturating_sub(is_of_the_kind.into());
            is_due
        };
        self.doomed.lock().take_if(is_due).is_some()
    }

    /// Gives every workgroup a dispatch of its own from now on, and a batch its shortest rounds.
    pub fn cut_finely(&self) {
        self.cuts_finely.store(true, Relaxed);
    }

    pub fn budget(&self, usual: f64) -> f64 {
        if self.cuts_finely.load(Relaxed) { 1e-3 } else { usual }
    }

    pub fn pass_begun(&self) {
        self.compute_passes.fetch_add(1, Relaxed);
    }

    pub fn compute_passes(&self) -> u32 {
        self.compute_passes.load(Relaxed)
    }
}
