//! A built-in pattern, running in a small picture.

use super::tiles;
use crate::catalog::Entry;
use crate::engine::EngineKind;
use crate::error::Result;
use crate::link::Speed;
use crate::render::{Camera, Theme};
use crate::space::Rect;
use crate::viewer::navigator::follow;
use crate::viewer::session::{Script, Target};
use crate::world::World;
use egui::{Sense, TextureHandle, Ui, Vec2};
use std::time::Duration;

const HIGHEST_RATE: u32 = 30;
/// It then stands still, so that a window that is left alone does no work.
const SECONDS: u32 = 15;
/// The least room that it is given, in cells.
const LEAST_VIEW: Rect = Rect::centred(24, 16);

pub(super) struct MovingPicture {
    world: World,
    script: Script,
    camera: Camera,
    size: Vec2,
    texture: Option<TextureHandle>,
    steps: u32,
    /// By egui's clock.
    due: f64,
}

impl MovingPicture {
    pub fn new(ui: &Ui, entry: &Entry, size: Vec2) -> Result<Self> {
        let world = World::builder().pattern(entry.pattern()?).engine(EngineKind::Cpu).build()?;
        let script = Script::of(world.comments());
        let live = world.bounding_box()?.unwrap_or(LEAST_VIEW);
        let camera = Camera::fitting(live, tiles::pixels(size, ui.pixels_per_point()));
        let camera = camera.on_hexagons(world.rule().is_hexagonal());
        // A script's zoom is for a whole window.
        let scripted =
            script.zoom.map_or(f64::MAX, |zoom| (zoom / 2.0 * f64::from(ui.pixels_per_point())).max(1.0));
        let scale = camera
            .fitted_to(live.grown(3, 3))
            .scale()
            .min(camera.fitted_to(LEAST_VIEW).scale())
            .min(scripted);
        let middle = camera.size().map(|pixels| f64::from(pixels) / 2.0);
        let camera = camera.zoomed(if scale >= 1.0 { scale.floor() } else { scale }, middle);
        Ok(Self {
            world,
            script,
            camera,
            size,
            texture: None,
            steps: 0,
            due: ui.input(|input| input.time) + 0.3,
        })
    }

    pub fn show(&mut self, ui: &mut Ui, theme: Theme) -> Result<()> {
        let rate = self.script.rate.unwrap_or(Speed::HIGHEST_RATE).min(HIGHEST_RATE);
        let now = ui.input(|input| input.time);
        if self.steps < SECONDS * rate {
            if now >= self.due {
                self.step()?;
                self.due = now + 1.0 / f64::from(rate);
            }
            ui.ctx().request_repaint_after(Duration::from_secs_f64(self.due - now));
        }
        if self.texture.is_none() {
            let picture = tiles::picture(self.world.drawable(), &self.world.rule(), &self.camera, theme)?;
            self.texture = Some(tiles::texture(ui, picture));
        }
        let (place, _) = ui.allocate_exact_size(self.size, Sense::hover());
        tiles::paint(ui, self.texture.as_ref(), place);
        Ok(())
    }

    fn step(&mut self) -> Result<()> {
        self.world.advance(self.script.step.unwrap_or(1))?;
        self.steps += 1;
        self.texture = None;
        let is_leaving =
            |live: &Rect| !self.camera.view().encloses(live.grown(2, 2)) && self.script.zoom.is_none();
        if let Some(live) = self.world.bounding_box()?.filter(is_leaving) {
            self.camera = follow(self.camera, Target::Pattern(live.grown(2, 2)));
        }
        Ok(())
    }
}
