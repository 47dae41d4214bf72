//! The minimap's picture. It looks at every cell, so it is made only when there is time to spare.

use crate::error::{ErrorKind, Result};
use crate::render::device::{Damage, Lens, Picture, Sampler};
use crate::render::{Camera, Theme};
use crate::rule::Rule;
use crate::space::Surface;
use crate::world::World;
use std::time::Duration;
use web_time::Instant;

/// It gets no more than one part in this many of the time.
const SHARE: u32 = 25;
/// It waits for a stroke to pause.
const AFTER_AN_EDIT: Duration = Duration::from_millis(250);
/// Whatever differs after so many generations is active. The common oscillators are back by then.
const LOOK_AHEAD: u64 = 6;
/// A larger grid is not copied and run just for the map.
const MOST_CELLS_RUN: u128 = 1 << 28;
/// With fewer live cells than this to a pixel, where they are says enough.
const CELLS_A_PIXEL_OF_A_SOUP: u128 = 1;

/// A field for the minimap, and whether its heat is where the world is still changing.
#[derive(Clone)]
pub(crate) struct Map {
    pub field: Picture,
    pub shows_activity: bool,
}

pub(super) struct Overview {
    /// The camera and the theme of the last map, unless the cells have changed since.
    drawn_for: Option<(Camera, Theme)>,
    lens: Lens,
    rests_until: Instant,
}

impl Overview {
    pub fn new() -> Self {
        Self { drawn_for: None, lens: Lens::default(), rests_until: Instant::now() }
    }

    pub fn note(&mut self, damage: &Damage) {
        self.lens.damage.add(damage);
        self.drawn_for.take_if(|_| !damage.is_none());
        match damage {
            Damage::Replaced => self.rests_until = Instant::now(),
            Damage::Edited(areas) if !areas.is_empty() => {
                self.rests_until = self.rests_until.max(Instant::now() + AFTER_AN_EDIT);
            }
            Damage::Edited(_) | Damage::Advanced => {}
        }
    }

    pub fn due(&self, camera: Camera, theme: Theme) -> Option<Instant> {
        (self.drawn_for != Some((camera, theme))).then_some(self.rests_until)
    }

    pub fn draw(
        &mut self,
        sampler: &mut Sampler,
        world: &World,
        camera: Camera,
        theme: Theme,
    ) -> Result<Option<Map>> {
        let started = Instant::now();
        self.drawn_for = Some((camera, theme));
        let later = match looking_ahead(world, camera) {
            Err(error) if error.kind() == ErrorKind::Memory => None,
            later => later?,
        };
        let field = match &later {
            Some(later) => {
                self.lens = Lens::default();
                sampler.sample_activity(world, later, &camera, theme)?
            }
            None => sampler.sample(world, &mut self.lens, &camera, theme, false)?,
        };
        // What the device counts is not done yet, and is part of the cost.
        if world.resident().is_some() {
            sampler.wait()?;
        }
        self.rests_until = started + started.elapsed() * SHARE;
        Ok(field.map(|field| Map { field, shows_activity: later.is_some() }))
    }
}

pub(crate) fn can_show_activity(surface: Surface, rule: &Rule) -> bool {
    surface.size().is_some_and(|size| size.area().cells() <= MOST_CELLS_RUN) && rule.is_binary_3x3()
}

/// The world a little later, if it is a soup, whose densities alone would make a flat picture.
fn looking_ahead(world: &World, camera: Camera) -> Result<Option<World>> {
    let pixels = u128::from(camera.size()[0]) * u128::from(camera.size()[1]);
    let can_run =
        can_show_activity(world.surface(), &world.rule()) && world.generation_after(LOOK_AHEAD).is_ok();
    if !can_run || world.cells().population()? < CELLS_A_PIXEL_OF_A_SOUP * pixels {
        return Ok(None);
    }
    let mut later = world.fork()?;
    later.advance(LOOK_AHEAD)?;
    Ok(Some(later))
}
