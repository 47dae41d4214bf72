//! Keeps the session working out what would come of the cells that are being moved.

use super::Controller;
use crate::space::Rect;
use crate::viewer::session::{Blend, Command, MOST_CELLS_FORESEEN, Outcome, Placement};
use std::sync::Arc;

/// All that an outcome depends on.
#[derive(Clone, Copy, PartialEq)]
pub(super) struct Question {
    /// The address of the cells, which are held for as long as they float.
    placement: Option<(usize, Rect, Blend)>,
    epoch: u64,
    generation: u64,
}

impl Controller {
    /// Must be called in every frame.
    pub fn foresee(&mut self) {
        let status = self.status();
        let floating = self.floating();
        let vacated = self.dragged_from();
        let placement = floating.map(|(held, area)| {
            let blend = if vacated.is_some() { Blend::Or } else { self.blend };
            Placement { cells: held.cells.clone(), area, blend, vacated }
        });
        let is_moving_cells =
            floating.is_some() || self.selection.is_some() && self.selection == self.moved_to;
        let population = status.extent.population + floating.map_or(0, |(held, _)| held.population);
        let question =
            (is_moving_cells && !status.running && population <= MOST_CELLS_FORESEEN).then(|| Question {
                placement: placement.as_ref().map(|it| (Arc::as_ptr(&it.cells).addr(), it.area, it.blend)),
                epoch: status.epoch,
                generation: status.generation,
            });
        if std::mem::replace(&mut self.question, question) != question && question.is_some() {
            self.send(Command::Foresee(placement));
        }
    }

    pub fn is_foreseeing(&self) -> bool {
        self.question.is_some()
    }

    /// That of the cells where they are now, once it is known.
    pub fn outcome(&self) -> Option<&Outcome> {
        self.status().outcome.as_deref().filter(|_| self.is_foreseeing() && !self.is_busy)
    }
}
