//! The turns and mirrorings about the origin that a square or a hexagonal grid has.

use super::orientation::Orientation;

/// A matrix, row by row.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct LinearMap([[i64; 2]; 2]);

impl LinearMap {
    /// On a hexagonal grid.
    pub const THIRD_OF_A_TURN: Self = Self([[0, -1], [1, -1]]);

    /// The eight of a square grid, and the eight more of a hexagonal one, which is drawn as a slanted square one.
    pub fn all() -> impl Iterator<Item = Self> {
        let hexagonal_turns = [[[1, -1], [1, 0]], [[0, -1], [1, -1]], [[-1, 1], [-1, 0]], [[0, 1], [-1, 1]]];
        let with_mirror = |[first, second]: [[i64; 2]; 2]| [Self([first, second]), Self([second, first])];
        Orientation::all().map(Self::from).chain(hexagonal_turns.into_iter().flat_map(with_mirror))
    }

    #[inline]
    pub fn apply(self, x: i64, y: i64) -> (i64, i64) {
        let [[a, b], [c, d]] = self.0;
        (a * x + b * y, c * x + d * y)
    }

    pub fn inverse(self) -> Self {
        let [[a, b], [c, d]] = self.0;
        // It is 1 or -1.
        let determinant = a * d - b * c;
        Self([[d, -b], [-c, a]].map(|row| row.map(|entry| entry * determinant)))
    }
}

impl From<Orientation> for LinearMap {
    fn from(orientation: Orientation) -> Self {
        let across = [if orientation.mirrors_x { -1 } else { 1 }, 0];
        let down = [0, if orientation.mirrors_y { -1 } else { 1 }];
        Self(if orientation.transposes { [down, across] } else { [across, down] })
    }
}
