//! A rectangle of cells, taken out to be edited. A large, sparse one is kept as a tree, so that it costs by its
//! live cells, or less if they repeat, and never by its box.

use super::region::{self, Cell, Turn};
use crate::cells::grid::{Grid, Run};
use crate::cells::orient::read_across;
use crate::cells::quadtree::Quadtree;
use crate::cells::{CellSource, Drawable, Extent};
use crate::error::Result;
use crate::space::{Orientation, Piece, Rect, Surface};
use std::borrow::Cow;
use std::fmt;

/// An area of up to this many cells is quickest to edit packed.
const SMALL: u128 = 1 << 22;
/// The most live cells that are made into a tree just because their box is too large to pack.
const MOST_FOR_A_TREE: u128 = 1 << 26;

#[derive(Clone)]
#[cfg_attr(target_family = "wasm", derive(serde::Deserialize, serde::Serialize))]
pub(crate) enum Clip {
    Packed(Grid),
    Sparse(Quadtree, Rect),
}

/// Whether work on `area` is better done on a tree of all these cells.
pub(super) fn suits_a_tree(cells: &dyn CellSource, extent: Extent, area: Rect) -> bool {
    let is_thin = Extent { bounding_box: Some(area), ..extent }.is_thin();
    let is_the_only_way = !region::is_packable(area) && extent.population <= MOST_FOR_A_TREE;
    cells.states() == 2 && area.cells() > SMALL && (cells.is_tree() || is_thin || is_the_only_way)
}

impl Clip {
    pub(super) fn empty(area: Rect) -> Result<Self> {
        Ok(Self::Sparse(Quadtree::build(&Grid::from_cells(&[])?)?, area))
    }

    /// What is shown in `area`, which may cross joins.
    pub(super) fn cut(cells: &dyn CellSource, extent: Extent, surface: Surface, area: Rect) -> Result<Self> {
        region::check(surface, area)?;
        if suits_a_tree(cells, extent, area) {
            let tree = cells.to_tree()?.carried(surface.pieces(area).map(Piece::inverse))?;
            return Ok(Self::Sparse(tree, area));
        }
        region::check_packable(area)?;
        read_across(cells, surface, area).map(Self::Packed)
    }

    /// The box of the live cells of something on the unbounded plane, if it has any.
    pub(super) fn of_live(cells: &dyn CellSource) -> Result<Option<Self>> {
        let extent = cells.extent()?;
        extent.bounding_box.map(|live| Self::cut(cells, extent, Surface::UNBOUNDED, live)).transpose()
    }

    pub fn area(&self) -> Rect {
        match self {
            Self::Packed(grid) => grid.area(),
            Self::Sparse(_, area) => *area,
        }
    }

    pub fn drawable(&self) -> &dyn Drawable {
        match self {
            Self::Packed(grid) => grid,
            Self::Sparse(tree, _) => tree,
        }
    }

    pub(super) fn bytes(&self) -> usize {
        match self {
            Self::Packed(grid) => grid.bytes(),
            Self::Sparse(tree, _) => tree.bytes(),
        }
    }

    pub(super) fn is_same_as(&self, other: &Self) -> Result<bool> {
        match (self, other) {
            (Self::Sparse(ours, _), Self::Sparse(theirs, _)) => ours.is_same_as(theirs),
            _ => Ok(self.packed()? == other.packed()?),
        }
    }

    pub(super) fn packed(&self) -> Result<Cow<'_, Grid>> {
        match self {
            Self::Packed(grid) => Ok(Cow::Borrowed(grid)),
            Self::Sparse(tree, area) => {
                region::check_packable(*area).and_then(|()| tree.read(*area)).map(Cow::Owned)
            }
        }
    }

    pub(super) fn moved_to(self, (x, y): Cell) -> Result<Self> {
        let target = Rect { x, y, ..self.area() };
        self.taken_to(target, Orientation::UNCHANGED)
    }

    /// Turned about its middle.
    pub(super) fn turned(self, turn: Turn) -> Result<Self> {
        let target = turn.area(self.area());
        self.taken_to(target, turn.orientation())
    }

    fn taken_to(self, target: Rect, orientation: Orientation) -> Result<Self> {
        region::check(Surface::UNBOUNDED, target)?;
        Ok(match self {
            Self::Packed(grid) => Self::Packed(grid.oriented(orientation)?.moved_to(target.x, target.y)),
            Self::Sparse(tree, shown) => {
                Self::Sparse(tree.carried([Piece { shown, source: target, orientation }])?, target)
            }
        })
    }
}

impl CellSource for Clip {
    fn extent(&self) -> Result<Extent> {
        self.drawable().source().extent()
    }

    fn read(&self, area: Rect) -> Result<Grid> {
        self.drawable().source().read(area)
    }

    fn states(&self) -> u16 {
        self.drawable().source().states()
    }

    fn for_each_run(&self, visit: &mut dyn FnMut(Run) -> Result<()>) -> Result<()> {
        self.drawable().source().for_each_run(visit)
    }

    fn is_tree(&self) -> bool {
        matches!(self, Self::Sparse(..))
    }

    fn to_tree(&self) -> Result<Cow<'_, Quadtree>> {
        self.drawable().source().to_tree()
    }
}

impl fmt::Debug for Clip {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "a clip of {}", self.area())
    }
}
