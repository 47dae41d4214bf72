//! A film of whatever its caller shows it, for a window that is being recorded.

use super::animation::{Animation, TRAILER};
use super::interrupt::Interruptible;
use super::picture::PictureRenderer;
use super::style::{MAX_FPS, Style};
use super::video::Video;
use super::wording::Wording;
use crate::error::{Error, Result};
use crate::format::atomic;
use crate::platform;
use crate::render::trails::Trails;
use crate::render::{Camera, Theme};
use crate::world::World;
use std::io::{self, Seek, Write};
use std::path::{Path, PathBuf};

pub(crate) struct Recording {
    target: PathBuf,
    renderer: PictureRenderer,
    animation: Animation,
    trails: Option<Trails>,
    /// Has no name, so nothing is left behind if the program is killed.
    unfinished: platform::Scratch,
    /// The bytes of the whole frames in it.
    length: u64,
    frames: u64,
    fps: u8,
}

impl Recording {
    /// Every frame is of the camera's size.
    pub fn begin(target: &Path, camera: Camera, caption: Option<String>, fps: u32) -> Result<Self> {
        let style = Style { caption, trails: true, ..Style::DEFAULT };
        let renderer = PictureRenderer::through(camera, &style, &Wording::LIBRARY)?;
        let fps = fps.min(MAX_FPS.into()) as u8;
        let unfinished = platform::scratch_in(atomic::folder_of(target));
        Ok(Self {
            target: target.to_owned(),
            animation: Animation::new(&renderer, fps, 0)?,
            renderer,
            trails: None,
            unfinished: unfinished.map_err(|cause| Error::writing(cause).at(target.display()))?,
            length: 0,
            frames: 0,
            fps,
        })
    }

    pub fn frames(&self) -> u64 {
        self.frames
    }

    pub fn add(&mut self, world: &World, camera: Camera, theme: Theme, grid_lines: bool) -> Result<()> {
        self.renderer.show(world, camera, theme, grid_lines);
        let mut observer = ();
        let cells = &Interruptible::new(world.drawable(), &mut observer);
        let (pixels, trails) = self.renderer.draw(world, cells, self.trails.as_ref())?;
        // The theme may have changed since the header was written, so each frame has its own palette.
        let encoded = self.animation.encode(self.frames, &pixels.into_colours(theme), cells)?;
        self.unfinished
            .write_all(&encoded)
            .map_err(|cause| Error::writing(cause).at(self.target.display()))?;
        self.trails = trails;
        self.length += encoded.len() as u64;
        self.frames += 1;
        Ok(())
    }

    /// Replaces the target, and returns its path. Frames that cannot be made into a video are kept as a GIF.
    pub fn finish(mut self) -> Result<PathBuf> {
        if self.frames == 0 {
            return Err(Error::input("no frame was recorded").at(self.target.display()));
        }
        let mut frames = |file: &mut dyn Write| {
            self.unfinished.rewind().map_err(Error::writing)?;
            io::copy(&mut io::Read::take(&mut self.unfinished, self.length), file).map_err(Error::writing)?;
            file.write_all(&TRAILER).map_err(Error::writing)
        };
        match Video::at(&self.target).map(|video| video.save(&self.target, self.fps, &mut frames, &|| Ok(())))
        {
            None => atomic::replace(&self.target, frames)?,
            Some(Ok(())) => {}
            Some(Err(error)) => {
                let mut names = (1..).map(|number| self.target.with_added_extension(format!("{number}.gif")));
                let spare = names.find(|name| !name.exists()).expect("the names never run out");
                atomic::replace(&spare, frames)?;
                return Err(error.at(format_args!("the frames are in {}", spare.display())));
            }
        }
        Ok(self.target)
    }
}
