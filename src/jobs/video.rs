//! MP4 and WebM, which an installed `ffmpeg` makes from the frames of a GIF.
//!
//! It works in a folder of its own on files with fixed names, so no text of the user's is among its arguments.

use crate::error::{Error, Result, printable};
use crate::format::atomic;
use crate::platform::IS_BROWSER;
use std::fs::{self, File};
use std::io::{self, BufWriter, Write};
use std::path::Path;
use std::process::{Command, Stdio};
use std::time::Duration;

/// Players want even sides, so an odd one gets a row or a column twice.
const EVEN_SIDES: &str = "scale=ceil(iw/2)*2:ceil(ih/2)*2:flags=neighbor";
const ONE_PIXEL: &[u8] =
    b"GIF89a\x01\0\x01\0\x80\0\0\0\0\0\xff\xff\xff,\0\0\0\0\x01\0\x01\0\0\x02\x02D\x01\0;";

#[derive(Clone, Copy)]
pub(crate) enum Video {
    Mp4,
    WebM,
}

impl Video {
    /// The kind that a file's name asks for.
    pub fn at(path: &Path) -> Option<Self> {
        match path.extension()?.to_ascii_lowercase().to_str()? {
            "mp4" => Some(Self::Mp4),
            "webm" => Some(Self::WebM),
            _ => None,
        }
    }

    /// Makes a film of one frame, to find out before the work whether it can be done.
    pub fn check(self, target: &Path) -> Result<()> {
        let frames = |file: &mut dyn Write| file.write_all(ONE_PIXEL).map_err(Error::writing);
        self.encode(target, 1, frames, &|| Ok(()), |_| Ok(()))
    }

    /// Replaces `target` with a film of the GIF that `frames` writes. An error from `check` ends the work.
    pub(super) fn save(
        self,
        target: &Path,
        fps: u8,
        frames: impl FnOnce(&mut dyn Write) -> Result<()>,
        check: &dyn Fn() -> Result<()>,
    ) -> Result<()> {
        self.encode(target, fps, frames, check, |mut film| {
            atomic::replace(target, |file| io::copy(&mut film, file).map(drop).map_err(Error::writing))
        })
    }

    fn encode(
        self,
        target: &Path,
        fps: u8,
        frames: impl FnOnce(&mut dyn Write) -> Result<()>,
        check: &dyn Fn() -> Result<()>,
        deliver: impl FnOnce(File) -> Result<()>,
    ) -> Result<()> {
        if IS_BROWSER {
            return Err(Error::machine("a page cannot make video: record a GIF"));
        }
        let failed = |cause| Error::writing(cause).at(target.display());
        let scratch = tempfile::Builder::new().prefix(".torus-life-").tempdir_in(atomic::folder_of(target));
        let scratch = scratch.map_err(failed)?;
        let mut gif = BufWriter::new(File::create(scratch.path().join("frames.gif")).map_err(failed)?);
        frames(&mut gif)?;
        gif.flush().map_err(failed)?;
        drop(gif);

        let (options, name) = match self {
            Self::Mp4 => (&["-movflags", "+faststart"][..], "film.mp4"),
            Self::WebM => (&["-crf", "32", "-b:v", "0", "-cpu-used", "4"][..], "film.webm"),
        };
        let log = scratch.path().join("log");
        let mut ffmpeg = Command::new("ffmpeg");
        ffmpeg.current_dir(scratch.path()).stdin(Stdio::null()).stdout(Stdio::null());
        ffmpeg.stderr(File::create(&log).map_err(failed)?);
        ffmpeg.args(["-loglevel", "error", "-r", &fps.to_string(), "-i", "frames.gif"]);
        ffmpeg.args(["-vf", EVEN_SIDES, "-pix_fmt", "yuv420p"]).args(options).arg(name);
        if !succeeds(&mut ffmpeg, check).map_err(|error| error.at(target.display()))? {
            let said = String::from_utf8_lossy(&fs::read(log).unwrap_or_default()).into_owned();
            let reason = printable(said.lines().next().unwrap_or("it gave no reason"));
            return Err(Error::machine(format_args!("ffmpeg failed: {reason:.300}")).at(target.display()));
        }
        deliver(File::open(scratch.path().join(name)).map_err(failed)?)
    }
}

fn succeeds(ffmpeg: &mut Command, check: &dyn Fn() -> Result<()>) -> Result<bool> {
    let mut running = ffmpeg.spawn().map_err(|cause| match cause.kind() {
        io::ErrorKind::NotFound => {
            Error::machine("video needs ffmpeg, and there is none on the PATH: install it, or make a .gif")
        }
        _ => Error::machine("cannot start ffmpeg").because(cause),
    })?;
    loop {
        let status = running.try_wait().map_err(Error::foreign);
        // Ctrl+C ends ffmpeg too, which is then no failure of its own.
        match check().and(status) {
            Ok(Some(status)) => return Ok(status.success()),
            Ok(None) => std::thread::sleep(Duration::from_millis(10)),
            Err(error) => {
                _ = running.kill().and_then(|()| running.wait());
                return Err(error);
            }
        }
    }
}
