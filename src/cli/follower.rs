//! Follows `identify` or `census` on the terminal, with a progress bar and messages.

use super::output::note;
use super::progress::Progress;
use super::signals::Signals;
use crate::error::shell_word;
use crate::run::{Notice, Observer};

pub(super) struct Follower<'a> {
    unit: &'static str,
    /// Without them, a signal ends the program at once.
    signals: Option<&'a Signals>,
    bar: Option<Progress>,
    pub was_cancelled: bool,
}

impl<'a> Follower<'a> {
    pub fn new(unit: &'static str, signals: Option<&'a Signals>) -> Self {
        Self { unit, signals, bar: None, was_cancelled: false }
    }

    pub fn clear_bar(&mut self) {
        self.bar = None;
    }
}

impl Observer for Follower<'_> {
    fn progress(&mut self, done: u64, total: u64) {
        self.bar.get_or_insert_with(|| Progress::new(total, self.unit)).set(done);
    }

    fn is_cancelled(&mut self) -> bool {
        self.was_cancelled |= self.signals.is_some_and(Signals::received);
        self.was_cancelled
    }

    fn notice(&mut self, notice: &Notice) {
        if let (Notice::Found { .. }, Some(bar)) = (notice, &self.bar) {
            return bar.suspend(|| note(notice));
        }
        self.clear_bar();
        note(notice);
        if let Notice::Saved(checkpoint) = notice {
            note(format_args!(
                "finish it with: torus-life census --resume {}",
                shell_word(&checkpoint.to_string_lossy())
            ));
        }
    }
}
