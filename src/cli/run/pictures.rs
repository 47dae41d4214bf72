//! The arguments that say how pictures look.

use crate::cli::theme::ThemeParser;
use crate::cli::wording::FLAGS;
use crate::error::{Error, Result};
use crate::jobs::{MAX_FPS, Plan, Region, SCALES, Style, checked_size};
use crate::render::Theme;
use crate::space::Size;
use crate::units::parse_count;

#[derive(clap::Args)]
#[command(next_help_heading = "Pictures")]
pub(super) struct PictureArgs {
    /// Pixels across a cell: 4, or 1/8 to shade by density [default: to fit 1024 pixels]
    #[arg(long, value_parser = parse_scale, allow_hyphen_values = true)]
    scale: Option<f64>,

    /// The picture's size in pixels, N or WxH
    #[arg(long, value_name = "SIZE", value_parser = parse_pixels, allow_hyphen_values = true)]
    image_size: Option<[u32; 2]>,

    /// The cells to draw, print or save [default: the grid, or wherever cells live]
    #[arg(long, value_name = "X,Y,W,H", allow_hyphen_values = true)]
    region: Option<Region>,

    /// The colours, by name or as the background and the cells, such as 101820,ffcc00 [default: midnight]
    #[arg(long, value_parser = ThemeParser)]
    theme: Option<Theme>,

    /// Draw square cells even under a hexagonal rule
    #[arg(long)]
    squares: bool,

    /// Draw lines between cells that are 6 pixels or wider
    #[arg(long)]
    grid_lines: bool,

    /// Move the camera of a film or of --frames with the live cells
    #[arg(long, conflicts_with = "region")]
    follow: bool,

    /// Move the camera of a film or of --frames from its first view to these cells
    #[arg(long, value_name = "X,Y,W,H", allow_hyphen_values = true, conflicts_with = "follow")]
    zoom_to: Option<Region>,

    /// A line below each picture, which may have {generation}, {population} and {rule}
    #[arg(long, value_name = "TEXT", allow_hyphen_values = true)]
    caption: Option<String>,

    /// Frames a second, in a film or of --print on a terminal [default: 10]
    #[arg(long, value_name = "N", value_parser = parse_fps)]
    fps: Option<u8>,
}

impl PictureArgs {
    /// Refuses a flag that would have no effect.
    pub fn check_use(&self, plan: &Plan) -> Result<()> {
        let draws = plan.draws();
        let prints = plan.observe_frames;
        let plays = prints || plan.gif().is_some();
        let shows_cells = draws || prints || plan.writes_a_pattern();
        let picture = "-o FILE.png, -o FILE.gif or --frames";
        let film = "-o FILE.gif or --frames, or a video";
        let idle = [
            ("--scale", self.scale.is_some() && !draws, picture),
            ("--image-size", self.image_size.is_some() && !draws, picture),
            ("--theme", self.theme.is_some() && !draws, picture),
            ("--grid-lines", self.grid_lines && !draws, picture),
            ("--squares", self.squares && !draws, picture),
            ("--zoom-to", self.zoom_to.is_some() && !plan.draws_frames(), film),
            ("--caption", self.caption.is_some() && !draws, picture),
            ("--follow", self.follow && !plan.draws_frames(), film),
            ("--region", self.region.is_some() && !shows_cells, "-o, --frames or --print"),
            ("--fps", self.fps.is_some() && !plays, "-o FILE.gif or --print"),
        ];
        match idle.into_iter().find(|&(_, idle, _)| idle) {
            Some((flag, _, needs)) => Err(Error::input(format_args!("{flag} needs {needs}"))),
            None => Ok(()),
        }
    }

    pub fn style(&self) -> Style {
        Style {
            scale: self.scale,
            image_size: self.image_size,
            region: self.region,
            theme: self.theme.map(|theme| theme.to_string()),
            hexagons: !self.squares,
            zoom_to: self.zoom_to,
            grid_lines: self.grid_lines,
            fps: self.fps,
            follow: self.follow,
            caption: self.caption.clone(),
            ..Style::DEFAULT
        }
    }
}

fn parse_scale(text: &str) -> Result<f64> {
    let scale = match text.split_once('/') {
        Some((pixels, cells)) => Some(parse_count(pixels)? as f64 / parse_count(cells)? as f64),
        None => text.trim().parse().ok(),
    };
    scale.filter(|scale| SCALES.contains(scale)).ok_or_else(|| {
        Error::input(format_args!("'{text}' is not a scale from 1/2^62 to 4096, such as 4, 0.5 or 1/8"))
    })
}

fn parse_pixels(text: &str) -> Result<[u32; 2]> {
    let malformed =
        |_| Error::input(format_args!("'{text}' is not a size in pixels such as 800 or 1920x1080"));
    let size: Size = text.parse().map_err(malformed)?;
    checked_size(size.width() as f64, size.height() as f64, &FLAGS)
}

fn parse_fps(text: &str) -> Result<u8> {
    let fps = u8::try_from(parse_count(text)?).ok().filter(|fps| (1..=MAX_FPS).contains(fps));
    fps.ok_or_else(|| Error::input(format_args!("frames a second are from 1 to {MAX_FPS}")))
}
