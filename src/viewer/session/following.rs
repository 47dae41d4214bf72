//! What the camera is to stay on.

use super::command::{Event, Outbox, Severity};
use super::present::Present;
use super::region::Cell;
use crate::analysis::{Ship, live_box_near};
use crate::error::Result;
use crate::space::Rect;
use crate::units::with_commas;

#[derive(Default)]
pub(super) enum Following {
    #[default]
    Nothing,
    Pattern,
    Ship(Box<Ship>),
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Target {
    Pattern(Rect),
    /// Its box, and the fractions of a cell that make its motion steady.
    Ship(Rect, [f64; 2]),
}

impl Following {
    /// On a grid that joins, `near` picks among the copies.
    pub fn target(
        &mut self,
        present: &mut Present,
        near: Cell,
        outbox: &mut Outbox,
    ) -> Result<Option<Target>> {
        let place = match self {
            Self::Nothing => return Ok(None),
            Self::Pattern => {
                let census = present.census()?;
                return Ok(live_box_near(present.world(), census, near)?.map(Target::Pattern));
            }
            Self::Ship(ship) => ship.place_in(present.world())?,
        };
        if place.is_none() {
            *self = Self::Nothing;
            let generation = with_commas(present.world().generation());
            outbox.notify(
                Severity::Info,
                format_args!("the ship is no longer there at generation {generation}"),
            );
            outbox.push(Event::Unfollowed);
        }
        Ok(place.map(|(area, fractions)| Target::Ship(area, fractions)))
    }
}
