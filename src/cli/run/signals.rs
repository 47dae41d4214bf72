//! SIGINT and SIGTERM, turned into a request to stop.

use crate::error::{Error, Result};
use signal_hook::consts::{SIGINT, SIGTERM};
use signal_hook::flag;
use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering};

/// A second signal does no more than the first: `timeout` sends two, and the save must survive that.
pub(super) struct Signals(Arc<AtomicUsize>);

impl Signals {
    pub fn catch() -> Result<Self> {
        let failed = |cause| Error::machine(format_args!("cannot catch signals: {cause}"));
        let received = Arc::new(AtomicUsize::new(0));
        for signal in [SIGINT, SIGTERM] {
            flag::register_usize(signal, Arc::clone(&received), signal as usize).map_err(failed)?;
        }
        // Once this is caught, a write past `ulimit -f` fails like any other instead of killing us.
        #[cfg(unix)]
        flag::register(signal_hook::consts::SIGXFSZ, Arc::default()).map_err(failed)?;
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
