//! The icons of a rule's states, at the size of a cell on the screen.

use super::{at, texture, upload};
use crate::gpu::Gpu;
use crate::render::theme::Colour;
use crate::rule::file::{Icon, RuleFile};
use std::sync::Arc;
use wgpu::{TextureFormat, TextureUsages, TextureView};

/// With fewer pixels to a cell, no icon can be made out.
const LEAST_SCALE: f64 = 8.0;
/// A larger cell has its icon stretched.
const MOST_SIDE: usize = 64;
/// As in `draw.wgsl`.
const ACROSS: usize = 16;

/// A texel is a colour and its opacity.
pub(super) struct Atlas {
    pub texture: TextureView,
    file: Arc<RuleFile>,
    colours: [Colour; 256],
    pub side: usize,
}

impl Atlas {
    /// `None` if no icons are to be drawn. The `last` one is kept if it will do.
    pub fn suiting(
        last: Option<Self>,
        gpu: &Gpu,
        file: &Arc<RuleFile>,
        colours: [Colour; 256],
        scale: f64,
    ) -> Option<Self> {
        let side = Some((scale.round() as usize).min(MOST_SIDE)).filter(|_| scale >= LEAST_SCALE)?;
        let last = last.filter(|it| Arc::ptr_eq(&it.file, file) && it.colours == colours && it.side == side);
        Some(last.unwrap_or_else(|| {
            let icons = &file.looks.icons;
            let size = [ACROSS * side, icons.len().div_ceil(ACROSS) * side];
            let texel = |index: usize| {
                let (x, y) = (index % size[0], index / size[0]);
                let state = y / side * ACROSS + x / side;
                icons
                    .get(state)
                    .map_or([0; 4], |icon| resampled(icon, colours[state], [x % side, y % side], side))
            };
            let texels: Vec<_> = (0..size[0] * size[1]).map(texel).collect();
            let size = size.map(|side| side as u32);
            let texture = texture(gpu, TextureFormat::R32Uint, size, TextureUsages::empty());
            upload(gpu, at(&texture, [0, 0]), size, &texels);
            Self { texture, file: file.clone(), colours, side }
        }))
    }
}

/// The mean of the icon over one pixel of a picture with this side.
fn resampled(icon: &Icon, own_colour: Colour, pixel: [usize; 2], side: usize) -> [u8; 4] {
    const SAMPLES: usize = 4;
    let mut sum = [0; 4];
    for sample in 0..SAMPLES * SAMPLES {
        let along = |axis: usize, step: usize| {
            (2 * (pixel[axis] * SAMPLES + step) + 1) * icon.side / (2 * SAMPLES * side)
        };
        let drawn = icon.pixels[along(1, sample / SAMPLES) * icon.side + along(0, sample % SAMPLES)];
        let (colour, opacity) = match drawn {
            [grey, ..] if icon.is_a_mask => (own_colour, u32::from(grey)),
            _ => (drawn, if drawn == [0; 3] { 0 } else { 255 }),
        };
        (0..3).for_each(|channel| sum[channel] += u32::from(colour[channel]) * opacity);
        sum[3] += opacity;
    }
    let [red, green, blue] = [0, 1, 2].map(|channel| (sum[channel] / sum[3].max(1)) as u8);
    [red, green, blue, (sum[3] / (SAMPLES * SAMPLES) as u32) as u8]
}
