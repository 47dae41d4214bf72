//! A line of text in a strip below a picture.

use super::theme::{Colour, FULL, Theme, blend};
use crate::error::{Error, Result};
use crate::memory;
use crate::units::with_commas;
use crate::world::World;
use ab_glyph::{Font, FontRef, ScaleFont, point};

const LONGEST: usize = 200;
/// The share of the strip's height that the letters take, unless the line is too long for that.
const TEXT_SHARE: f32 = 0.64;

/// Its letters are all as wide as each other, so numbers hold still from frame to frame.
fn font() -> FontRef<'static> {
    FontRef::try_from_slice(epaint_default_fonts::HACK_REGULAR).expect("the built-in font is sound")
}

/// Text in which `{generation}`, `{population}` and `{rule}` stand for those of the world.
#[derive(Clone)]
pub(crate) struct Caption(String);

impl Caption {
    /// A narrower picture is padded, unless its size was given.
    pub const LEAST_WIDTH: u32 = 320;

    pub fn new(text: &str) -> Result<Self> {
        let length = text.chars().count();
        if length > LONGEST {
            return Err(Error::input(format_args!(
                "the caption has {length} letters, past the limit of {LONGEST}"
            )));
        }
        let font = font();
        match text.chars().find(|&letter| letter.is_control() || font.glyph_id(letter).0 == 0) {
            Some(letter) => Err(Error::input(format_args!(
                "the caption has '{letter}', which its font cannot draw: it is one line of Latin, Greek or Cyrillic"
            ))),
            None => Ok(Self(text.to_owned())),
        }
    }

    /// The height of the strip, for a picture of this width.
    pub fn height(width: u32) -> u32 {
        (width / 32).max(24)
    }

    /// A picture of `size`, with `cells` in the middle of its top and the caption in the rows that are left.
    pub fn below(
        &self,
        cells: &[Colour],
        cells_width: u32,
        size: [u32; 2],
        world: &World,
        theme: Theme,
    ) -> Result<Vec<Colour>> {
        let [width, cells_width] = [size[0], cells_width].map(|pixels| pixels as usize);
        let palette = theme.palette();
        let mut picture: Vec<Colour> = memory::zeroed(u128::from(size[0]) * u128::from(size[1]))?;
        let (top, strip) = picture.split_at_mut(cells.len() / cells_width * width);
        top.fill(palette[0]);
        for (row, cells) in top.chunks_mut(width).zip(cells.chunks(cells_width)) {
            row[(width - cells_width) / 2..][..cells_width].copy_from_slice(cells);
        }
        let ink = palette[usize::from(FULL)];
        strip.fill(blend(palette[0], ink, 16));
        write(&self.text_for(world)?, strip, width, ink);
        Ok(picture)
    }

    pub(super) fn text_for(&self, world: &World) -> Result<String> {
        let mut text = self.0.replace("{generation}", &with_commas(world.generation()));
        if text.contains("{population}") {
            text = text.replace("{population}", &with_commas(world.population()?));
        }
        Ok(text.replace("{rule}", &world.rule().to_string()))
    }
}

/// Writes smaller rather than leave any of the text out.
fn write(text: &str, strip: &mut [Colour], width: usize, ink: Colour) {
    let height = (strip.len() / width) as f32;
    let margin = (height / 3.0).min(width as f32 / 8.0);
    let font = font();
    let length_at_1 = font.as_scaled(1.0).h_advance(font.glyph_id('0')) * text.chars().count() as f32;
    let font = font.as_scaled((height * TEXT_SHARE).min((width as f32 - 2.0 * margin) / length_at_1));
    let mut pen = point(margin, ((height + font.ascent() + font.descent()) / 2.0).round());
    for letter in text.chars() {
        let glyph = font.glyph_id(letter).with_scale_and_position(font.scale(), pen);
        pen.x += font.h_advance(font.glyph_id('0'));
        let Some(outline) = font.outline_glyph(glyph) else { continue };
        let corner = outline.px_bounds().min;
        outline.draw(|x, y, coverage| {
            let x = (corner.x + x as f32) as usize;
            let y = (corner.y + y as f32) as usize;
            if let Some(pixel) = strip.get_mut(y * width + x).filter(|_| x < width) {
                *pixel = blend(*pixel, ink, (coverage * 255.0) as u8);
            }
        });
    }
}
