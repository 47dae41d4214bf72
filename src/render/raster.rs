//! Draws cells on the CPU: two states as indices into a theme's palette, and more as colours.

use super::lattice::{Counter, Lattice, Sample};
use super::sampling::{BlockSpan, pieces};
use super::slant::Slant;
use super::theme::{Colour, Exposure, GRID_LINE, OUTSIDE};
use super::{Camera, Colouring, unfolding};
use crate::cells::Drawable;
use crate::error::Result;
use crate::memory;
use crate::space::Surface;

const PIXELS_IN_BAND: usize = 1 << 21;

/// What the camera sees, one byte a pixel, row by row. Copies lie beyond a join, and beyond a wall is
/// the theme's colour for outside. Grid lines, if wanted, appear once cells are large enough.
pub(crate) fn draw(
    cells: &dyn Drawable,
    surface: Surface,
    camera: &Camera,
    grid_lines: bool,
) -> Result<Vec<u8>> {
    if camera.is_hexagonal {
        let (upright, slant) = Slant::of(camera, grid_lines);
        let squares = draw(cells, surface, &upright, false)?;
        return slant.resample(&squares, &upright, camera.size, |shade| shade.max(GRID_LINE));
    }
    let lattice = Lattice::for_camera(cells, surface, camera);
    let exposure = Exposure::at(camera.scale);
    let count = |grid: &Lattice, blocks| grid.densities(cells, blocks);
    rasterise(&lattice, camera, grid_lines, &count, |density| exposure.shade(density), |mark| mark)
}

/// As `draw`, for cells in more than two states.
pub(crate) fn draw_states(
    cells: &dyn Drawable,
    surface: Surface,
    camera: &Camera,
    grid_lines: bool,
    colouring: Colouring,
) -> Result<Vec<Colour>> {
    let palette = colouring.theme.palette();
    if camera.is_hexagonal {
        let (upright, slant) = Slant::of(camera, grid_lines);
        let squares = draw_states(cells, surface, &upright, false, colouring)?;
        let [line, outside] = [GRID_LINE, OUTSIDE].map(|mark| palette[usize::from(mark)]);
        return slant.resample(&squares, &upright, camera.size, |it| if it == outside { it } else { line });
    }
    let lattice = Lattice::for_camera(cells, surface, camera);
    let exposure = Exposure::at(camera.scale);
    rasterise(
        &lattice,
        camera,
        grid_lines,
        &|grid, blocks| grid.mixes(cells, blocks, colouring),
        |mix| mix.over(palette[0], exposure.shade(mix.density)),
        |mark| palette[usize::from(mark)],
    )
}

fn rasterise<T: Sample, Pixel: bytemuck::Pod>(
    lattice: &Lattice,
    camera: &Camera,
    grid_lines: bool,
    count: Counter<T>,
    of_sample: impl Fn(T) -> Pixel,
    of_mark: impl Fn(u8) -> Pixel,
) -> Result<Vec<Pixel>> {
    let [columns, rows] = [0, 1].map(|axis| lattice.footprints(camera, axis, grid_lines));
    let across = BlockSpan::around(lattice, 0, &columns, 0);
    let column_taps: Vec<Vec<_>> = columns.iter().map(|column| across.taps(column).collect()).collect();
    let width = columns.len().max(1);
    let stride = across.len();

    let mut pixels = memory::zeroed(columns.len() as u128 * rows.len() as u128)?;
    let mut lines = pixels.chunks_exact_mut(width);
    let mut blended = vec![T::zeroed(); stride];
    for band in rows.chunks(PIXELS_IN_BAND.div_ceil(width)) {
        let spans = [across.clone(), BlockSpan::around(lattice, 1, band, 0)];
        let samples = gather(lattice, &spans, count)?;
        for (row, line) in band.iter().zip(&mut lines) {
            blended.fill(T::zeroed());
            for (index, weight) in spans[1].taps(row) {
                let blocks = &samples[index * stride..][..stride];
                blended.iter_mut().zip(blocks).for_each(|(sum, &sample)| *sum += sample * weight);
            }
            for ((pixel, column), taps) in line.iter_mut().zip(&columns).zip(&column_taps) {
                *pixel = match column.mark.max(row.mark) {
                    0 => {
                        let mut sum = T::zeroed();
                        taps.iter().for_each(|&(index, weight)| sum += blended[index] * weight);
                        of_sample(sum)
                    }
                    mark => of_mark(mark),
                };
            }
        }
    }
    Ok(pixels)
}

/// The sample of each block where the spans cross, row by row.
pub(super) fn gather<T: Sample>(
    lattice: &Lattice,
    spans: &[BlockSpan; 2],
    count: Counter<T>,
) -> Result<Vec<T>> {
    let stride = spans[0].len();
    let mut all = memory::zeroed(stride as u128 * spans[1].len() as u128)?;
    for ([column, top], blocks) in pieces(spans) {
        let samples = unfolding::samples(lattice, blocks, count)?;
        for (row, samples) in samples.chunks(blocks.width as usize).enumerate() {
            all[(top + row) * stride + column..][..samples.len()].copy_from_slice(samples);
        }
    }
    Ok(all)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::cells::grid::Grid;
    use crate::cells::hash::Soup;
    use crate::cells::orient::read_across;
    use crate::render::theme::{BOLD_LINE, FULL};
    use crate::space::{Beyond, MAX_COORDINATE, Rect, Size};
    use crate::testing::{any_surface, jumble, seeded};
    use proptest::prelude::*;

    fn soup(area: Rect) -> Grid {
        Soup { density: 0.3, seed: 7 }.grid(area).unwrap()
    }

    #[test]
    fn a_pixel_shows_the_density_of_exactly_its_cells() {
        let area = Rect::new(-64, -32, 128, 64);
        let cells = soup(area);
        for side in [1, 2, 8, 32] {
            let camera = Camera::fitting(area, [128 / side, 64 / side]);
            let mut counts = vec![0.0; (128 * 64 / side / side) as usize];
            for (x, y) in cells.live_cells() {
                counts[((y + 32) as u32 / side * (128 / side) + (x + 64) as u32 / side) as usize] += 1.0;
            }
            let shade = |count: f32| Exposure::at(camera.scale()).shade(count / (side * side) as f32);
            let expected: Vec<_> = counts.into_iter().map(shade).collect();
            assert_eq!(draw(&cells, Surface::UNBOUNDED, &camera, true).unwrap(), expected, "{side}");
        }
    }

    #[test]
    fn a_cell_has_the_colour_of_its_state_and_a_pixel_the_mean_of_its_cells() {
        let area = Rect::new(-64, 0, 128, 64);
        let cells = jumble(area, 21);
        let colouring = Colouring::of(&"Fireworks".parse().unwrap(), Default::default()).unwrap();
        let colours = colouring.colours();
        let colour_at = |(x, y)| colours[usize::from(cells.state(x, y))];
        let picture = |cells: &Grid, size| {
            draw_states(cells, Surface::UNBOUNDED, &Camera::fitting(area, size), false, colouring).unwrap()
        };
        assert!(picture(&cells, [128, 64]).into_iter().eq(area.positions().map(colour_at)));

        // Both halves are full, so only their states tell them apart.
        let mut full = Grid::new(area).unwrap();
        for (x, y) in area.positions() {
            full.set_state(x, y, if x < 0 { 20 } else { [1, 9][y as usize % 2] }).unwrap();
        }
        let mean = [0, 1, 2].map(|channel| colours[1][channel].midpoint(colours[9][channel]));
        let [left, right] = picture(&full, [2, 1])[..] else { panic!() };
        assert_eq!(left, colours[20]);
        assert!((0..3).all(|channel| right[channel].abs_diff(mean[channel]) <= 1), "{right:?} {mean:?}");
    }

    #[cfg(feature = "viewer")]
    #[test]
    fn each_hexagon_is_drawn_where_a_click_finds_it() {
        let area = Rect::new(1 << 50, -9, 20, 20);
        let cells = soup(area);
        let camera = Camera::centred(area, 9.3, [120, 90]).on_hexagons(true).panned([3.0, -2.0]);
        let pixels = draw(&cells, Surface::UNBOUNDED, &camera, true).unwrap();
        for (index, &pixel) in pixels.iter().enumerate().filter(|&(_, &pixel)| pixel != GRID_LINE) {
            let (x, y) = camera.cell_at([index % 120, index / 120].map(|at| at as f64 + 0.5));
            assert!(camera.view().contains(x, y));
            assert_eq!(pixel, FULL * u8::from(cells.get(x, y)), "{index}");
        }
        let outlines = pixels.iter().filter(|&&pixel| pixel == GRID_LINE).count();
        assert!((2000..3000).contains(&outlines), "{outlines}");
    }

    #[test]
    fn a_torus_repeats_and_a_plane_ends() {
        let size = Size::new(5, 3).unwrap();
        let cells = soup(size.area());
        let camera = Camera::centred(size.area(), 3.0, [45, 27]);
        let torus = draw(&cells, Surface::torus(size), &camera, false).unwrap();
        let plane = draw(&cells, Surface::plane(size), &camera, false).unwrap();
        for (index, (torus, plane)) in torus.into_iter().zip(plane).enumerate() {
            let column = index as i64 % 45 / 3;
            let row = index as i64 / 45 / 3;
            assert_eq!(torus, FULL * u8::from(cells.get(column % 5 - 2, row % 3 - 1)));
            assert_eq!(plane, if (column / 5, row / 3) == (1, 1) { torus } else { OUTSIDE });
        }
    }

    proptest! {
        #![proptest_config(seeded(60))]

        #[test]
        fn every_position_shows_the_cell_that_it_folds_to(surface in any_surface(1..40u64, 1..40u64)) {
            let cells = soup(surface.area);
            let window = Rect::new(-47, -21, 70, 50);
            let pixels = draw(&cells, surface, &Camera::fitting(window, [70, 50]), false)?;
            for (pixel, (x, y)) in pixels.into_iter().zip(window.positions()) {
                let cell = surface.fold(x, y).map(|(x, y)| FULL * u8::from(cells.get(x, y)));
                prop_assert_eq!(pixel, cell.unwrap_or(OUTSIDE));
            }
        }

        #[test]
        fn a_full_grid_is_even_across_any_join_from_any_distance(surface in any_surface(1..300u64, 1..300u64)) {
            prop_assume!(surface.beyond() == Beyond::Glued);
            let cells = Soup { density: 1.0, seed: 0 }.grid(surface.area)?;
            for scale in [1.7, 0.3, 0.013, 1e-12] {
                let camera = Camera::centred(Rect::new(80, 150, 1, 1), scale, [30, 30]);
                prop_assert!(draw(&cells, surface, &camera, false)?.iter().all(|&pixel| pixel == FULL), "{}", scale);
            }
        }
    }

    #[test]
    fn from_afar_each_copy_is_the_picture_of_the_grid_mirrored_or_turned() {
        for suffix in ["K64*,64", "K64,64*", "C64,64", "S64", "T64+16,64"] {
            let surface = Surface::from_suffix(suffix).unwrap();
            let cells = soup(surface.area);
            let window = surface.area.grown(40, 72);
            let camera = Camera::fitting(window, [18, 26]);
            let unfolded = read_across(&cells, surface, window).unwrap();
            let expected = draw(&unfolded, Surface::UNBOUNDED, &camera, false).unwrap();
            assert_eq!(draw(&cells, surface, &camera, false).unwrap(), expected, "{suffix}");
        }
    }

    #[test]
    fn a_full_torus_is_even_across_its_seam_at_any_scale() {
        for (width, height) in [(1001, 333), (1, 4097)] {
            let size = Size::new(width, height).unwrap();
            let cells = Soup { density: 1.0, seed: 0 }.grid(size.area()).unwrap();
            for scale in [1.7, 0.71, 0.3, 0.09, 0.013] {
                let camera = Camera::centred(Rect::new(480, 150, 1, 1), scale, [90, 90]);
                let pixels = draw(&cells, Surface::torus(size), &camera, false).unwrap();
                assert!(pixels.iter().all(|&pixel| pixel == FULL), "{size} at {scale}");
            }
        }
    }

    #[test]
    fn cells_are_as_sharp_at_the_end_of_the_plane_as_at_the_origin() {
        let near = soup(Rect::new(0, 0, 12, 12));
        let corner = MAX_COORDINATE / 20 * 20 - 20;
        let far = near.clone().moved_to(corner, -corner);
        let [near, far] = [near, far].map(|cells| {
            draw(&cells, Surface::UNBOUNDED, &Camera::fitting(cells.area(), [84, 84]), true).unwrap()
        });
        assert_eq!(near, far);
        assert_eq!([near[84], near[84 + 7], near[84 + 70]], [BOLD_LINE, GRID_LINE, BOLD_LINE]);
    }
}
