//! How lately each pixel of a film has changed. It is for files what `shaders/view/heat.wgsl` is for the window.

use super::Camera;
use super::hexagons::slanted;
use super::theme::{COOLING, Colour, FULL, Theme, blend};
use crate::error::Result;
use crate::memory;

/// After this many pictures with no change, a trail cannot be seen.
pub(crate) const LENGTH: u64 = 48;

pub(crate) struct Trails {
    pub camera: Camera,
    /// For each pixel, its entry in the palette and then its heat.
    pub pixels: Vec<[u8; 2]>,
}

impl Trails {
    /// Those of a new picture. Cells that have only now come into view count as new.
    pub fn after(earlier: Option<&Self>, camera: Camera, shades: &[u8]) -> Result<Self> {
        let earlier = earlier.filter(|it| (it.camera.scale, it.camera.size) == (camera.scale, camera.size));
        let moved = [0, 1].map(|axis| earlier.map_or(0, |it| camera.start(axis) - it.camera.start(axis)));
        let moved = moved.map(|distance| distance as f64 / camera.pitch() as f64);
        let moved = if camera.is_hexagonal { slanted(moved) } else { moved };
        let shift = moved.map(|pixels| ((pixels + 0.5).floor() as i64).clamp(-(1 << 32), 1 << 32));
        let [width, height] = camera.size.map(i64::from);
        let mut pixels: Vec<[u8; 2]> = memory::zeroed(shades.len() as u128)?;
        let positions = (0..height).flat_map(|y| (0..width).map(move |x| (x + shift[0], y + shift[1])));
        for ((pixel, &shade), (x, y)) in pixels.iter_mut().zip(shades).zip(positions) {
            let was_in_view = (0..width).contains(&x) && (0..height).contains(&y);
            let before = earlier.filter(|_| was_in_view).map(|it| it.pixels[(y * width + x) as usize]);
            *pixel = [shade, warmed(before.unwrap_or_default(), shade)];
        }
        Ok(Self { camera, pixels })
    }

    pub fn colours(&self, theme: Theme) -> Result<Vec<Colour>> {
        let [hot, warm, cold] = theme.palettes_by_heat();
        let mut colours: Vec<Colour> = memory::zeroed(self.pixels.len() as u128)?;
        for (colour, &[shade, heat]) in colours.iter_mut().zip(&self.pixels) {
            let shade = usize::from(shade);
            *colour = match heat.checked_sub(128) {
                None => blend(cold[shade], warm[shade], 2 * heat),
                Some(above) => blend(warm[shade], hot[shade], 2 * above + 1),
            };
        }
        Ok(colours)
    }
}

fn warmed([before, heat]: [u8; 2], shade: u8) -> u8 {
    let cooled = (f32::from(heat) * COOLING) as u8;
    if before == shade || before.max(shade) > FULL {
        return cooled;
    }
    let change = f32::from(before.abs_diff(shade)) / f32::from(before.max(shade));
    cooled.max((change.sqrt() * 255.0) as u8)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::space::Rect;

    #[test]
    fn a_trail_stays_on_its_cell_as_the_camera_moves_and_fades_away() {
        let camera = |x| Camera::fitting(Rect::new(x, 0, 3, 1), [3, 1]);
        let first = Trails::after(None, camera(0), &[0, FULL, 0]).unwrap();
        let mut trails = Trails::after(Some(&first), camera(1), &[0, 0, 0]).unwrap();
        assert_eq!(trails.pixels, [[0, 255], [0, 0], [0, 0]]);
        assert_ne!(trails.colours(Theme::Ember).unwrap()[0], Theme::Ember.background());
        for _ in 0..LENGTH {
            trails = Trails::after(Some(&trails), camera(1), &[0, 0, 0]).unwrap();
        }
        assert_eq!(trails.colours(Theme::Ember).unwrap(), [Theme::Ember.background(); 3]);
    }
}
