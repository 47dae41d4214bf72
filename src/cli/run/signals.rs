//! SIGINT and SIGTERM, turned into a request to stop.

use crate::cells::{CellSource, Census};
use crate::error::{Error, Result};
use crate::geometry::Rect;
use crate::grid::{Grid, Run};
use crate::quadtree::Quadtree;
use signal_hook::consts::{SIGINT, SIGTERM};
use signal_hook::flag;
use std::borrow::Cow;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, AtomicUsize, Ordering};
use std::thread;
use std::time::Duration;

/// A signal this long after the first ends the program at once. `timeout` sends two together, and the
/// save must survive that.
const GRACE: Duration = Duration::from_secs(1);

pub(super) struct Signals(Arc<AtomicUsize>);

impl Signals {
    pub fn catch() -> Result<Self> {
        let failed = |cause| Error::machine(format_args!("cannot catch signals: {cause}"));
        let received = Arc::new(AtomicUsize::new(0));
        let insisting = Arc::new(AtomicBool::new(false));
        for signal in [SIGINT, SIGTERM] {
            flag::register_conditional_default(signal, Arc::clone(&insisting)).map_err(failed)?;
            flag::register_usize(signal, Arc::clone(&received), signal as usize).map_err(failed)?;
        }
        // Once this is caught, a write past `ulimit -f` fails like any other instead of killing us.
        #[cfg(unix)]
        flag::register(signal_hook::consts::SIGXFSZ, Arc::default()).map_err(failed)?;
        let watched = Self(Arc::clone(&received));
        // Without this thread, the only loss is that a second signal does no more than the first.
        _ = thread::Builder::new().stack_size(64 << 10).spawn(move || {
            while !watched.received() {
                thread::sleep(GRACE / 4);
            }
            thread::sleep(GRACE);
            insisting.store(true, Ordering::Relaxed);
        });
        Ok(Self(received))
    }

    pub fn received(&self) -> bool {
        self.0.load(Ordering::Relaxed) != 0
    }

    /// What a shell reports for a program that the signal killed.
    pub fn exit_code(&self) -> u8 {
        128 + self.0.load(Ordering::Relaxed) as u8
    }
}

/// Cells that cannot be read once a signal has come, which ends the writing of a long file.
pub(super) struct Interruptible<'a> {
    pub cells: &'a dyn CellSource,
    pub signals: &'a Signals,
}

impl Interruptible<'_> {
    fn check(&self) -> Result<()> {
        if self.signals.received() { Err(Error::machine("interrupted")) } else { Ok(()) }
    }
}

impl CellSource for Interruptible<'_> {
    fn census(&self) -> Result<Census> {
        self.cells.census()
    }

    fn read(&self, area: Rect) -> Result<Grid> {
        self.check().and_then(|()| self.cells.read(area))
    }

    fn for_each_run(&self, visit: &mut dyn FnMut(Run) -> Result<()>) -> Result<()> {
        self.cells.for_each_run(&mut |run| self.check().and_then(|()| visit(run)))
    }

    fn is_tree(&self) -> bool {
        self.cells.is_tree()
    }

    fn to_tree(&self) -> Result<Cow<'_, Quadtree>> {
        if self.is_tree() { self.cells.to_tree() } else { Quadtree::build(self).map(Cow::Owned) }
    }
}
