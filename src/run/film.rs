//! The generations along the way, as numbered pictures or a GIF. Only one frame is ever held.

use super::animation::Animation;
use super::checkpoint::Journal;
use super::interrupt::Interruptible;
use super::observer::{Notice, Observer};
use super::picture::{Illustrator, with_margin};
use super::plan::{Plan, Position};
use super::style::Region;
use super::terms::Terms;
use crate::analysis::advance_to;
use crate::error::Result;
use crate::space::Rect;
use crate::world::World;
use std::path::{Path, PathBuf};

pub(super) struct Film {
    illustrator: Illustrator,
    animation: Option<Animation>,
}

impl Film {
    /// Ready for frame `position.frames`, which `world` has not passed.
    pub fn open(
        plan: &Plan,
        position: &mut Position,
        world: &World,
        terms: &Terms,
        observer: &mut dyn Observer,
    ) -> Result<Self> {
        let known = position.region.map(|region| region.0).or(plan.style.fixed_area(world.surface()));
        let area = match known {
            Some(area) => area,
            None => with_margin(survey(plan, position, world, observer)?),
        };
        position.region = Some(Region(area));
        let illustrator = Illustrator::new(&plan.style, world.surface(), area, terms)?.for_rule(world.rule());
        let animation = plan.gif().map(|_| Animation::new(&illustrator, plan.style.fps(), position.frames));
        Ok(Self { animation: animation.transpose()?, illustrator })
    }

    /// Draws `world` as frame `position.frames`. The GIF comes last, because a run that stops sooner
    /// draws the frame again.
    pub fn draw(
        &mut self,
        plan: &Plan,
        position: &Position,
        world: &World,
        gif: Option<&mut Journal>,
        observer: &mut dyn Observer,
    ) -> Result<()> {
        let index = position.frames;
        let cells = &Interruptible::new(world.picture().drawable, observer);
        let pixels = self.illustrator.draw(cells)?;
        if let Some(folder) = plan.frames() {
            self.illustrator.save_png(&pixels, &frame_path(folder, index), cells)?;
        }
        if let Some((animation, gif)) = self.animation.as_mut().zip(gif) {
            animation.add(index, &pixels, gif, cells)?;
        }
        if let Some(folder) = plan.frames().filter(|_| world.generation() == position.last) {
            let stale = frame_path(folder, index + 1);
            if stale.exists() {
                let warning = format!("{} and any frames after it are from an earlier run", stale.display());
                observer.notice(&Notice::Warning(warning));
            }
        }
        Ok(())
    }
}

pub(super) fn frame_path(folder: &Path, index: u64) -> PathBuf {
    folder.join(format!("{index:06}.png"))
}

/// The generation of a frame: one every so often, and the result's.
pub(super) fn generation_of(frame: u64, plan: &Plan, position: &Position) -> Option<u64> {
    let length = position.last - position.first;
    let every = plan.every.get();
    (frame <= length.div_ceil(every)).then(|| position.first + frame.saturating_mul(every).min(length))
}

/// The box around the live cells of every frame. A rehearsal finds it, so that the camera can stand still.
fn survey(
    plan: &Plan,
    position: &Position,
    world: &World,
    observer: &mut dyn Observer,
) -> Result<Option<Rect>> {
    let mut rehearsal = world.fork()?;
    let mut seen = None;
    for generation in (position.frames..).map_while(|frame| generation_of(frame, plan, position)) {
        advance_to(&mut rehearsal, generation, &mut |_| !observer.is_cancelled())?;
        seen = seen.into_iter().chain(rehearsal.bounding_box()?).reduce(Rect::union);
    }
    Ok(seen)
}
