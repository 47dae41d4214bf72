//! The session's commands that start work in the background, on a copy of the world or of the selection.

use super::Session;
use super::clip::Clip;
use super::floating::Placement;
use super::search::SearchKind;
use super::{selection, state};
use crate::analysis::live_box_near;
use crate::error::{Error, Result};
use crate::space::Rect;
use std::sync::Arc;

impl Session {
    pub(super) fn foresee(&mut self, placement: Option<Placement>) -> Result<()> {
        let left_behind = |area| match self.history.carried_to(area) {
            Some(carried) => Ok(carried.beneath.clone()),
            None => Clip::empty(area),
        };
        let beneath = placement.as_ref().and_then(|it| it.vacated).map(left_behind).transpose()?;
        self.background.foresight.ask(placement, beneath);
        Ok(())
    }

    pub(super) fn identify(&mut self, area: Option<Rect>) -> Result<()> {
        let subject = match area {
            Some(area) => {
                state::alone(Arc::new(selection::live_part(&mut self.current, area)?), self.world())?
            }
            None => self.world().fork()?,
        };
        self.background.studies.identify(self.current.state(), subject, area)
    }

    pub(super) fn search(&mut self, kind: SearchKind, area: Option<Rect>) -> Result<()> {
        let subject = kind.needs_a_pattern().then(|| self.small_pattern(area)).transpose()?;
        self.background.search.start(kind, subject, self.current.world())
    }

    /// The live cells of the selection or else of the world, which is not copied if it is a large soup.
    fn small_pattern(&mut self, selection: Option<Rect>) -> Result<Clip> {
        const MOST_CELLS: u128 = 1 << 14;
        let extent = self.current.extent()?;
        let area = match selection {
            Some(area) => area,
            None if extent.population > MOST_CELLS => {
                return Err(Error::input("the world is too large to search for: select an object"));
            }
            None => live_box_near(self.world(), extent, (0, 0))?
                .ok_or_else(|| Error::input("the world is empty: draw a pattern to search for"))?,
        };
        selection::live_part(&mut self.current, area)
    }
}
