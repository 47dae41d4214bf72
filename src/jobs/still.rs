//! One picture, of a run's result.

use super::interrupt::Interruptible;
use super::observer::Observer;
use super::picture::{PictureRenderer, with_margin};
use super::style::Style;
use super::wording::Wording;
use crate::analysis::advance_to;
use crate::error::Result;
use crate::space::Rect;
use crate::world::World;
use std::path::Path;

/// `lead_up` is the world a little earlier, for a style that has trails.
pub(super) fn save(
    world: &World,
    lead_up: Option<&World>,
    style: &Style,
    path: &Path,
    wording: &Wording,
    observer: &mut dyn Observer,
) -> Result<()> {
    let renderer = renderer(world, lead_up, style, wording)?;
    let mut trails = None;
    if let Some(lead_up) = lead_up {
        let mut earlier = lead_up.fork()?;
        for generation in lead_up.generation()..world.generation() {
            advance_to(&mut earlier, generation, &mut |_| !observer.is_cancelled())?;
            let cells = &Interruptible::new(earlier.drawable(), observer);
            trails = Some(renderer.trails(cells, trails.as_ref())?);
        }
    }
    let cells = &Interruptible::new(world.drawable(), observer);
    let (pixels, _) = renderer.draw(world, cells, trails.as_ref())?;
    renderer.save_png(&pixels, path, cells)
}

pub(super) fn save_svg(world: &World, style: &Style, path: &Path, wording: &Wording) -> Result<()> {
    renderer(world, None, style, wording)?.save_svg(world, path)
}

fn renderer(
    world: &World,
    lead_up: Option<&World>,
    style: &Style,
    wording: &Wording,
) -> Result<PictureRenderer> {
    let area = match style.fixed_area(world.surface()) {
        Some(area) => area,
        None => {
            let earlier = lead_up.map(World::bounding_box).transpose()?.flatten();
            with_margin(world.bounding_box()?.into_iter().chain(earlier).reduce(Rect::union))
        }
    };
    PictureRenderer::new(&style.for_a_still(), world, area, wording)
}

#[cfg(test)]
mod tests {
    use super::*;

    fn size_of_picture(suffix: &str) -> [u32; 2] {
        let pattern = format!("x = 3, y = 1, rule = B3/S23:{suffix}\n3o!").parse().unwrap();
        let world = World::builder().pattern(pattern).build().unwrap();
        let style = Style { scale: Some(1.0), ..Style::DEFAULT };
        renderer(&world, None, &style, &Wording::LIBRARY).unwrap().size()
    }

    #[test]
    fn a_picture_shows_all_of_every_side_that_has_an_end() {
        assert_eq!(size_of_picture("K30*,20"), [30, 20]);
        assert_eq!(size_of_picture("T0,20"), [7, 20]);
        assert_eq!(size_of_picture("P30,0"), [30, 5]);
    }
}
