//! What the camera is to stay on.

use super::command::{Event, Outbox, Severity};
use super::current::CurrentWorld;
use super::region::Cell;
use crate::analysis::{Ship, live_box_near};
use crate::error::Result;
use crate::jobs::Observer;
use crate::link::Follow;
use crate::space::Rect;
use crate::units::with_commas;
use crate::world::World;

#[derive(Default)]
pub(super) enum Following {
    #[default]
    Nothing,
    Pattern,
    /// With its box when it was last seen.
    Ship(Box<Ship>, Rect),
    Track(Track),
    /// What a link asks for, until the world has reached the link's generation. See `Showing::follow`.
    Requested(Option<Follow>),
}

/// A camera that moves steadily, whatever the cells do.
#[derive(Clone, Copy)]
pub(super) struct Track {
    /// At this generation it is so many cells from the middle of this area.
    pub generation: u64,
    pub area: Rect,
    pub offset: [f64; 2],
    /// In cells a generation.
    pub velocity: [f64; 2],
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Target {
    Pattern(Rect),
    /// Its box, and the cells to add to that, which make its motion steady.
    Ship(Rect, [f64; 2]),
}

impl Following {
    /// The ship in `area`, or with none the whole pattern.
    pub fn start(
        &mut self,
        world: &World,
        area: Option<Rect>,
        outbox: &mut Outbox,
        observer: &mut dyn Observer,
    ) -> Result<()> {
        *self = Self::Nothing;
        let ship = area.map(|area| Ship::find(world, area, &mut |_| observer.report(0, 1))).transpose();
        let ship = ship.inspect_err(|_| outbox.push(Event::Unfollowed))?;
        if ship.is_some() {
            outbox.push(Event::Selected(None));
        }
        *self = ship.zip(area).map_or(Self::Pattern, |(ship, area)| Self::Ship(Box::new(ship), area));
        Ok(())
    }

    /// Starts on what has been requested. A ship that is not there is not followed.
    pub fn start_as_requested(&mut self, world: &World, outbox: &mut Outbox) {
        let Self::Requested(follow) = *self else { return };
        let ship = match follow {
            None => lone_ship(world),
            Some(Follow::Ship(area)) => Ship::find(world, area, &mut |_| true).ok().map(|ship| (ship, area)),
            Some(Follow::Nothing | Follow::Pattern) => None,
        };
        *self = match ship {
            Some((ship, area)) => Self::Ship(Box::new(ship), area),
            None if follow == Some(Follow::Pattern) => Self::Pattern,
            None => return *self = Self::Nothing,
        };
        outbox.push(Event::FollowRequested { is_a_ship: matches!(self, Self::Ship(..)) });
    }

    /// What a link would ask for, to go on with it.
    pub fn as_a_request(&self) -> Follow {
        match *self {
            Self::Nothing | Self::Track(_) => Follow::Nothing,
            Self::Pattern => Follow::Pattern,
            Self::Ship(_, area) => Follow::Ship(area),
            Self::Requested(follow) => follow.unwrap_or(Follow::Nothing),
        }
    }

    /// On a grid that joins, `near` picks among the copies.
    pub fn target(
        &mut self,
        current: &mut CurrentWorld,
        near: Cell,
        outbox: &mut Outbox,
    ) -> Result<Option<Target>> {
        let place = match self {
            Self::Nothing | Self::Requested(_) => return Ok(None),
            Self::Pattern => {
                let extent = current.extent()?;
                return Ok(live_box_near(current.world(), extent, near)?.map(Target::Pattern));
            }
            Self::Track(Track { generation, area, offset, velocity }) => {
                let time = current.world().generation().saturating_sub(*generation) as f64;
                let travel = |axis: usize| (offset[axis] + velocity[axis] * time).clamp(-4e18, 4e18);
                Some((*area, [0, 1].map(travel)))
            }
            Self::Ship(ship, last_seen) => {
                ship.place_in(current.world())?.inspect(|(area, _)| *last_seen = *area)
            }
        };
        if place.is_none() {
            *self = Self::Nothing;
            let generation = with_commas(current.world().generation());
            outbox.notify(
                Severity::Info,
                format_args!("the ship is no longer there at generation {generation}"),
            );
            outbox.push(Event::Unfollowed);
        }
        Ok(place.map(|(area, fractions)| Target::Ship(area, fractions)))
    }
}

/// The ship that is all of a world with an endless side, and its box.
fn lone_ship(world: &World) -> Option<(Ship, Rect)> {
    let live = world.size().is_none().then(|| world.bounding_box().ok()?)??;
    // All the cells together are tried first, and their parts are of no interest.
    let mut is_first = true;
    let ship = Ship::find(world, live, &mut |_| std::mem::take(&mut is_first)).ok()?;
    Some((ship, live))
}
