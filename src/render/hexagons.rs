//! Hexagonal cells. As in Golly they are kept on a square grid, each row half a cell to the left of the one above.

/// From one row of hexagons to the next, in widths of a cell.
pub(crate) const ROW_HEIGHT: f64 = 0.866_025_403_784_438_6;

/// Where an offset among square cells is among hexagons.
pub(crate) fn slanted([x, y]: [f64; 2]) -> [f64; 2] {
    [x - y / 2.0, y * ROW_HEIGHT]
}

pub(super) fn unslanted([x, y]: [f64; 2]) -> [f64; 2] {
    [x + y / ROW_HEIGHT / 2.0, y / ROW_HEIGHT]
}

/// The corners of a hexagon, from its centre, in widths of a cell.
pub(crate) const CORNERS: [[f64; 2]; 6] = {
    let side = ROW_HEIGHT * 2.0 / 3.0;
    [
        [0.0, -side],
        [0.5, -side / 2.0],
        [0.5, side / 2.0],
        [0.0, side],
        [-0.5, side / 2.0],
        [-0.5, -side / 2.0],
    ]
};

/// The hexagon at a position among square cells, and how far out in it that is, from 0 to 1.
pub(super) fn hexagon_at([x, y]: [f64; 2]) -> ([f64; 2], f64) {
    // Three coordinates that add up to 0. The one that is furthest from a whole number follows from the others.
    let exact = [0.5 - x, y - 0.5, x - y];
    let mut whole = exact.map(f64::round);
    let error = |axis: &usize| (exact[*axis] - whole[*axis]).abs();
    let furthest = (0..3).max_by(|a, b| error(a).total_cmp(&error(b))).unwrap_or(0);
    whole[furthest] -= whole.iter().sum::<f64>();
    let [a, b, c] = [0, 1, 2].map(|axis| exact[axis] - whole[axis]);
    ([-whole[0], whole[1]], (a - b).abs().max((b - c).abs()).max((c - a).abs()))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_position_is_in_the_hexagon_whose_centre_is_nearest() {
        let cells = || (-3..6).flat_map(|x| (-3..6).map(move |y| [f64::from(x), f64::from(y)]));
        for position in (0..900).map(|index| [f64::from(index % 30) * 0.1013, f64::from(index / 30) * 0.0971])
        {
            let distance = |cell: &[f64; 2]| {
                let [x, y] = slanted([0, 1].map(|axis| cell[axis] + 0.5 - position[axis]));
                x.hypot(y)
            };
            let (found, how_far) = hexagon_at(position);
            assert!(cells().all(|other| distance(&found) <= distance(&other) + 1e-9), "{position:?}");
            assert!(how_far <= 1.0 + 1e-9 && how_far >= distance(&found) * 1.7, "{position:?}");
        }
    }
}
