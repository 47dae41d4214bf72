//! The generations along the way, as numbered pictures, a GIF or a video. Only one frame is ever held.

use super::animation::Animation;
use super::checkpoint::{Journal, damaged};
use super::framing;
use super::interrupt::Interruptible;
use super::observer::{Notice, Observer};
use super::picture::{PictureRenderer, with_margin};
use super::plan::{Plan, Position, frame_path};
use super::style::Region;
use super::wording::Wording;
use crate::error::{Error, Result};
use crate::memory;
use crate::render::Camera;
use crate::render::trails::Trails;
use crate::world::World;
use base64::prelude::{BASE64_STANDARD, Engine};
use flate2::Compression;
use flate2::read::{DeflateDecoder, DeflateEncoder};
use std::io::Read;

pub(super) struct Film {
    renderer: PictureRenderer,
    first_camera: Camera,
    animation: Option<Animation>,
    /// Those of the last frame.
    trails: Option<Trails>,
}

impl Film {
    /// Ready for frame `position.frames`, which `world` has not passed.
    pub fn open(
        plan: &Plan,
        position: &mut Position,
        world: &World,
        wording: &Wording,
        observer: &mut dyn Observer,
    ) -> Result<Self> {
        let generations = (position.frames..).map_while(|frame| generation_of(frame, plan, position));
        let area = match (position.region, plan.style.fixed_area(world.surface())) {
            (Some(Region(area)), _) => area,
            _ if plan.style.follow => framing::following(world, generations, observer)?,
            (_, Some(area)) => area,
            (_, None) if plan.style.zoom_to.is_some() => with_margin(world.bounding_box()?),
            (_, None) => framing::standing(world, generations, observer)?,
        };
        position.region = Some(Region(area));
        let renderer = PictureRenderer::new(&plan.style, world, area, wording)?;
        let first_camera = renderer.camera;
        let animation = plan.gif().map(|_| Animation::new(&renderer, plan.style.fps(), position.frames));
        let last_camera = zoomed(first_camera, position.frames.saturating_sub(1), plan, position);
        let trails = position.trails.as_deref().map(|packed| unpacked(packed, last_camera));
        Ok(Self { animation: animation.transpose()?, trails: trails.transpose()?, renderer, first_camera })
    }

    /// For a checkpoint, so that a film that is resumed is the same as one that never stopped.
    pub fn packed_trails(&self) -> Result<Option<String>> {
        let Some(trails) = &self.trails else { return Ok(None) };
        let mut packed = Vec::new();
        let mut deflater = DeflateEncoder::new(trails.pixels.as_flattened(), Compression::fast());
        deflater.read_to_end(&mut packed).map_err(Error::foreign)?;
        Ok(Some(BASE64_STANDARD.encode(packed)))
    }

    /// Draws `world` as frame `position.frames`. The GIF comes last, because a run that stops sooner
    /// draws the frame again.
    pub fn draw(
        &mut self,
        plan: &Plan,
        position: &mut Position,
        world: &World,
        gif: Option<&mut Journal>,
        observer: &mut dyn Observer,
    ) -> Result<()> {
        let index = position.frames;
        if let Some(folder) = plan.frames().filter(|_| world.generation() == position.last) {
            let stale = frame_path(folder, index + 1);
            if stale.exists() {
                let warning = format!("{} and any frames after it are from an earlier run", stale.display());
                observer.notice(&Notice::Warning(warning));
            }
        }
        let mut region = position.region;
        self.renderer.camera = zoomed(self.first_camera, index, plan, position);
        if let Some(Region(frame)) = region.as_mut().filter(|_| plan.style.follow) {
            *frame = framing::kept_on(world, *frame)?;
            self.renderer.camera = self.renderer.camera.moved_to(*frame);
        }
        let cells = &Interruptible::new(world.drawable(), observer);
        let (pixels, trails) = self.renderer.draw(world, cells, self.trails.as_ref())?;
        if let Some(folder) = plan.frames() {
            self.renderer.save_png(&pixels, &frame_path(folder, index), cells)?;
        }
        if let Some((animation, gif)) = self.animation.as_mut().zip(gif) {
            let encoded = animation.encode(index, &pixels, cells)?;
            gif.append(|file| file.write_all(&encoded))?;
        }
        position.region = region;
        self.trails = trails;
        Ok(())
    }
}

/// The camera of a frame, in a film that zooms. It starts and stops gently.
fn zoomed(first: Camera, frame: u64, plan: &Plan, position: &Position) -> Camera {
    let Some(Region(last_view)) = plan.style.zoom_to else { return first };
    let last_frame = (position.last - position.first).div_ceil(plan.every.get());
    let time = frame as f64 / last_frame.max(1) as f64;
    first.on_the_way_to(first.fitted_to(last_view), time * time * (3.0 - 2.0 * time))
}

/// The generation of a frame: one every so often, and the result's.
pub(super) fn generation_of(frame: u64, plan: &Plan, position: &Position) -> Option<u64> {
    let length = position.last - position.first;
    let every = plan.every.get();
    (frame <= length.div_ceil(every)).then(|| position.first + frame.saturating_mul(every).min(length))
}

/// The inverse of `Film::packed_trails`.
fn unpacked(packed: &str, camera: Camera) -> Result<Trails> {
    let [width, height] = camera.size().map(u128::from);
    let mut pixels: Vec<[u8; 2]> = memory::zeroed(width * height)?;
    let packed = BASE64_STANDARD.decode(packed).map_err(damaged)?;
    DeflateDecoder::new(&packed[..]).read_exact(pixels.as_flattened_mut()).map_err(damaged)?;
    Ok(Trails { camera, pixels })
}
