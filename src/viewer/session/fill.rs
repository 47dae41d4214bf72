//! Random cells, with or without a symmetry.

use super::region;
use super::state::fresh_seed;
use crate::cells::grid::Grid;
use crate::cells::hash::Soup;
use crate::error::{Error, Result};
use crate::jobs::Observer;
use crate::space::{Orientation, Rect};

/// A symmetry about the middle of a rectangle, whose sides decide whether that is on a cell or between cells.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[cfg_attr(target_family = "wasm", derive(serde::Deserialize, serde::Serialize))]
pub(crate) enum Mirrors {
    #[default]
    None,
    LeftRight,
    TopBottom,
    Both,
    HalfTurn,
    QuarterTurn,
    Diagonal,
    BothDiagonals,
    All,
}

impl Mirrors {
    pub const NAMED: [(Self, &str); 9] = [
        (Self::None, "None"),
        (Self::LeftRight, "Left and right"),
        (Self::TopBottom, "Top and bottom"),
        (Self::Both, "Both axes"),
        (Self::HalfTurn, "Half turn"),
        (Self::QuarterTurn, "Quarter turn"),
        (Self::Diagonal, "Diagonal"),
        (Self::BothDiagonals, "Both diagonals"),
        (Self::All, "All eight"),
    ];

    /// Those that leave the cells as they are.
    fn orientations(self) -> Vec<Orientation> {
        let has = |&Orientation { mirrors_x, mirrors_y, transposes }: &Orientation| match self {
            Self::None => !mirrors_x && !mirrors_y && !transposes,
            Self::LeftRight => !mirrors_y && !transposes,
            Self::TopBottom => !mirrors_x && !transposes,
            Self::Both => !transposes,
            Self::HalfTurn => mirrors_x == mirrors_y && !transposes,
            Self::QuarterTurn => (mirrors_x != mirrors_y) == transposes,
            Self::Diagonal => !mirrors_x && !mirrors_y,
            Self::BothDiagonals => mirrors_x == mirrors_y,
            Self::All => true,
        };
        Orientation::all().filter(has).collect()
    }

    pub fn check(self, Rect { width, height, .. }: Rect) -> Result<()> {
        if width != height && self.orientations().iter().any(|orientation| orientation.transposes) {
            return Err(Error::input(format_args!(
                "this symmetry needs a square, and the selection is {width}x{height}"
            )));
        }
        Ok(())
    }
}

/// Each cell copies the first of its images, so the density is the one asked for on the axes too.
pub(super) fn soup(
    area: Rect,
    density: f64,
    states: u16,
    mirrors: Mirrors,
    observer: &mut dyn Observer,
) -> Result<Grid> {
    if !region::is_packable(area) {
        let Rect { width, height, .. } = area;
        return Err(Error::input(format_args!(
            "{width}x{height} cells are past the limit of 2^30 for one fill"
        )));
    }
    mirrors.check(area)?;
    let mut cells = Soup { density, seed: fresh_seed() }.grid_with_states(area, states)?;
    if mirrors == Mirrors::None {
        return Ok(cells);
    }
    let orientations = mirrors.orientations();
    for row in 0..area.height {
        if !observer.report(row, area.height) {
            return Err(Error::cancelled());
        }
        for column in 0..area.width {
            let images = orientations.iter().map(|it| it.apply((column, row), area.width, area.height));
            let (x, y) = images.min_by_key(|&(x, y)| (y, x)).unwrap_or((column, row));
            let state = cells.state(area.x + x as i64, area.y + y as i64);
            cells.put_state(area.x + column as i64, area.y + row as i64, state);
        }
    }
    Ok(cells)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::space::Symmetry;

    #[test]
    fn a_fill_has_just_the_symmetry_asked_for() {
        let names = ["C1", "D2_+1", "D2_+1", "D4_+1", "C2_1", "C4_1", "D2_x", "D4_x1", "D8_1"];
        for ((mirrors, _), name) in Mirrors::NAMED.into_iter().zip(names) {
            let cells = soup(Rect::new(-7, 3, 71, 71), 0.4, 5, mirrors, &mut ()).unwrap();
            let found =
                Symmetry::of(71, 71, |orientation| cells.clone().oriented(orientation).unwrap() == cells);
            assert_eq!(found.to_string(), name);
        }
        let refusal = soup(Rect::new(0, 0, 4, 5), 0.4, 2, Mirrors::Diagonal, &mut ()).unwrap_err();
        assert!(refusal.to_string().contains("needs a square"));
    }
}
