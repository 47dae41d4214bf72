//! The generations along the way, as text, numbered pictures or a GIF. Only one frame is ever held.

use super::animation::Animation;
use super::picture::{Painter, Region, with_margin};
use super::plan::{Output, Plan, Position};
use super::text::{self, Printer};
use crate::analysis::{Halt, advance_to};
use crate::cli::output::warn;
use crate::engine::Watch;
use crate::error::{Error, Result};
use crate::geometry::{Rect, Space};
use crate::world::World;
use std::path::{Path, PathBuf};

/// Refuses before the run what is already known to be impossible.
pub(super) fn check(plan: &Plan, space: Space) -> Result<()> {
    if let Some(area) = plan.style.fixed_area(space) {
        if plan.print {
            text::check_fits(area)?;
        }
        if draws_frames(plan) || matches!(plan.output(), Output::Png(_)) {
            Painter::new(&plan.style, space, area)?;
        }
    }
    let Some(directory) = &plan.frames else { return Ok(()) };
    std::fs::create_dir_all(&directory.0).map_err(|cause| {
        Error::input(format_args!("cannot make the directory: {cause}")).at(directory.0.display())
    })?;
    crate::format::atomic::check(&frame_path(&directory.0, 0))
}

fn draws_frames(plan: &Plan) -> bool {
    plan.frames.is_some() || plan.gif().is_some()
}

/// The generation of a frame: one every so often, and the result's.
pub(super) fn generation_of(frame: u64, plan: &Plan, position: &Position) -> Option<u64> {
    let (length, every) = (position.last - position.first, plan.every.get());
    (frame <= length.div_ceil(every)).then(|| position.first + frame.saturating_mul(every).min(length))
}

pub(super) struct Film {
    printer: Option<Printer>,
    painter: Option<Painter>,
    animation: Option<Animation>,
}

impl Film {
    /// Ready for frame `position.frames`, which `world` has not passed.
    pub fn open(plan: &Plan, position: &mut Position, world: &World, watch: Watch) -> Result<Self, Halt> {
        let fixed = plan.style.fixed_area(world.space());
        let printer = plan.print.then(|| Printer::new(fixed, plan.style.fps()));
        if !draws_frames(plan) {
            return Ok(Self { printer, painter: None, animation: None });
        }
        let area = match position.region.map(|region| region.0).or(fixed) {
            Some(area) => area,
            None => with_margin(survey(plan, position, world, watch)?),
        };
        position.region = Some(Region(area));
        let painter = Painter::new(&plan.style, world.space(), area)?;
        let animation =
            plan.gif().map(|path| Animation::open(path, position.gif, &painter, plan.style.fps()));
        Ok(Self { printer, animation: animation.transpose()?, painter: Some(painter) })
    }

    /// Shows `world` as the next frame.
    pub fn show(&mut self, plan: &Plan, position: &mut Position, world: &World) -> Result<()> {
        let (index, is_last) = (position.frames, world.generation() == position.last);
        // Drawing can fail for lack of memory, so it comes before anything that a resumed run would repeat.
        let drawn = self.painter.as_ref().map(|painter| Ok((painter, painter.draw(world)?))).transpose()?;
        if let Some(printer) = &mut self.printer {
            printer.show(world)?;
        }
        if let (Some((painter, pixels)), Some(directory)) = (&drawn, &plan.frames) {
            painter.save_png(pixels, &frame_path(&directory.0, index))?;
            let stale = frame_path(&directory.0, index + 1);
            if is_last && stale.exists() {
                warn(format_args!("{} and any frames after it are from an earlier run", stale.display()));
            }
        }
        if let (Some((_, pixels)), Some(animation)) = (&drawn, &mut self.animation) {
            animation.add(index, pixels)?;
            if is_last {
                animation.publish()?;
                (self.animation, position.gif) = (None, None);
            }
        }
        position.frames += 1;
        Ok(())
    }

    /// Notes how far the GIF has got, for a checkpoint.
    pub fn mark(&mut self, position: &mut Position) -> Result<()> {
        position.gif = self.animation.as_mut().map(Animation::mark).transpose()?;
        Ok(())
    }
}

fn frame_path(directory: &Path, index: u64) -> PathBuf {
    directory.join(format!("{index:06}.png"))
}

/// The box around the live cells of every frame. A rehearsal finds it, so that the camera can stand still.
fn survey(plan: &Plan, position: &Position, world: &World, watch: Watch) -> Result<Option<Rect>, Halt> {
    let (mut rehearsal, mut seen) = (world.fork()?, None);
    for generation in (position.frames..).map_while(|frame| generation_of(frame, plan, position)) {
        advance_to(&mut rehearsal, generation, watch)?;
        seen = seen.into_iter().chain(rehearsal.bounding_box()?).reduce(Rect::union);
    }
    Ok(seen)
}
