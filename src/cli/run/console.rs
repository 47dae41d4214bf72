//! Follows a run on the terminal: its progress bar, its messages and `--print`.

use super::terms::resume_command;
use super::text::Printer;
use crate::cli::output::note;
use crate::cli::progress::Progress;
use crate::cli::signals::Signals;
use crate::error::Result;
use crate::run::{Job, Notice, Observer};
use crate::world::World;
use std::io::{IsTerminal, stdout};

pub(super) struct Console<'a> {
    signals: &'a Signals,
    printer: Option<Printer>,
    /// Whether rows or frames are going to the terminal, where a bar would be in their way.
    shares_the_terminal: bool,
    bar: Option<Progress>,
    /// The generations done and to do, as last reported.
    done: u64,
    total: u64,
}

impl<'a> Console<'a> {
    pub fn new(signals: &'a Signals) -> Self {
        Self { signals, printer: None, shares_the_terminal: false, bar: None, done: 0, total: 0 }
    }

    /// Refuses a grid that is too large to print.
    pub fn prepare_for(&mut self, job: &Job) -> Result<()> {
        let plan = &job.plan;
        if plan.observe_frames {
            let area = plan.style.fixed_area(job.world.surface());
            self.printer = Some(Printer::new(area, plan.style.fps(), plan.style.theme()?)?);
        }
        let prints_rows = plan.stats.as_ref().is_some_and(|place| place.is_stdout());
        self.shares_the_terminal = (plan.observe_frames || prints_rows) && stdout().is_terminal();
        Ok(())
    }
}

impl Observer for Console<'_> {
    fn progress(&mut self, done: u64, total: u64) {
        // The bar is erased at the end, where the result follows, and begins again for a second pass.
        if done == total || done < self.done || total != self.total {
            self.bar = None;
        }
        self.done = done;
        self.total = total;
        if done < total && !self.shares_the_terminal {
            self.bar.get_or_insert_with(|| Progress::new(total, "generations")).set(done);
        }
    }

    fn is_cancelled(&mut self) -> bool {
        self.signals.received()
    }

    fn notice(&mut self, notice: &Notice) {
        self.bar = None;
        note(notice);
        if let Notice::Saved(checkpoint) = notice {
            note(format_args!("finish it with: {}", resume_command(checkpoint)));
        }
    }

    fn frame(&mut self, world: &World) -> Result<()> {
        self.printer.as_mut().map_or(Ok(()), |printer| printer.show(world))
    }
}
