//! Cells together with what their file says about them, and where they go on a grid.

use crate::cells::Shared;
use crate::cells::grid::{Grid, Run};
use crate::cells::quadtree::Quadtree;
use crate::cells::{CellSource, Extent};
use crate::error::{Error, Result};
use crate::rule::{Rule, RuleSpec};
use crate::space::{Axis, Rect, Surface};
use std::borrow::Cow;
use std::fmt;
use std::sync::Arc;

/// The text that travels with a pattern. No entry holds a line break or a control character.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[cfg_attr(target_family = "wasm", derive(serde::Deserialize, serde::Serialize))]
pub struct Notes {
    pub name: Option<String>,
    pub author: Option<String>,
    pub comments: Vec<String>,
}

/// What there is to write to a file, borrowed from wherever it is kept.
#[derive(Clone, Copy)]
pub struct Document<'a> {
    pub cells: &'a dyn CellSource,
    pub rule: &'a RuleSpec,
    pub generation: u64,
    pub notes: &'a Notes,
}

/// What a file says about where its cells go.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Anchor {
    /// Where they are.
    Absolute,
    /// They start at `(0, 0)`, and on a bounded grid a box of this size is centred.
    Header { width: u64, height: u64 },
    /// They start at `(0, 0)`, and on a bounded grid the box of the live cells is centred.
    Centred,
}

/// A pattern, from a file, an apgcode or the built-in list. Clones share their cells.
#[derive(Clone)]
pub struct Pattern {
    #[doc(hidden)]
    pub cells: Shared,
    #[doc(hidden)]
    pub anchor: Anchor,
    #[doc(hidden)]
    pub rule: RuleSpec,
    #[doc(hidden)]
    pub generation: u64,
    #[doc(hidden)]
    pub notes: Notes,
    #[doc(hidden)]
    pub warnings: Vec<String>,
    /// Whether its file has words that `notes` lacks, such as a title or letters that are not UTF-8.
    #[doc(hidden)]
    pub has_unread_text: bool,
    /// Whether it is a matrix or an array. Those hold the true cells under B0, and other files the stored ones.
    #[doc(hidden)]
    pub is_a_matrix: bool,
}

impl fmt::Debug for Pattern {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Pattern")
            .field("name", &self.notes.name)
            .field("rule", &self.rule)
            .finish_non_exhaustive()
    }
}

impl Pattern {
    /// The pattern under another rule. If it has marks and that rule has none, the odd states become state 1.
    #[doc(hidden)]
    pub fn under(mut self, rule: Rule) -> Result<Self> {
        if self.rule().has_marks() && !rule.keeps_marks() && self.cells.states() > 2 {
            self.cells = self.cells.odd_states()?;
        }
        self.rule.rule = rule;
        Ok(self)
    }

    /// The number of cells that are not in state 0.
    pub fn population(&self) -> Result<u128> {
        Ok(self.cells.extent()?.population)
    }

    /// The smallest rectangle around the live cells, if there are any. Coordinates are those that the
    /// pattern has on the unbounded plane.
    pub fn bounding_box(&self) -> Result<Option<Rect>> {
        Ok(self.cells.extent()?.bounding_box)
    }

    /// The cells of any rectangle.
    pub fn read(&self, area: Rect) -> Result<Grid> {
        if !Surface::UNBOUNDED.area.encloses(area) {
            return Err(Error::input(format_args!("{area} reaches past the coordinate limit of 2^62")));
        }
        self.cells.read(area)
    }

    /// The rule, which is Life if the file names none.
    pub fn rule(&self) -> Rule {
        self.rule.rule.clone()
    }

    /// The generation that the cells are at.
    pub fn generation(&self) -> u64 {
        self.generation
    }

    /// The name that the file gives the pattern.
    pub fn name(&self) -> Option<&str> {
        self.notes.name.as_deref()
    }

    /// Who found or made the pattern, as the file says.
    pub fn author(&self) -> Option<&str> {
        self.notes.author.as_deref()
    }

    /// The file's other comments, a line each.
    pub fn comments(&self) -> &[String] {
        &self.notes.comments
    }

    #[doc(hidden)]
    pub fn new(cells: impl CellSource + Send + Sync + 'static, anchor: Anchor) -> Self {
        Self::sharing(Arc::new(cells), anchor)
    }

    #[doc(hidden)]
    pub fn sharing(cells: Shared, anchor: Anchor) -> Self {
        Self {
            cells,
            anchor,
            rule: RuleSpec::default(),
            generation: 0,
            notes: Notes::default(),
            warnings: Vec::new(),
            has_unread_text: false,
            is_a_matrix: false,
        }
    }

    /// The cells where Golly would put them on `surface`. Where it would drop some, they are centred
    /// with a warning, or refused.
    #[doc(hidden)]
    pub fn place(&self, surface: Surface, warnings: &mut Vec<String>) -> Result<Moved<'_>> {
        let moved = |(dx, dy)| Moved { cells: &*self.cells, dx, dy };
        let Some(live) = self.cells.extent()?.bounding_box.filter(|_| surface != Surface::UNBOUNDED) else {
            return Ok(moved((0, 0)));
        };
        let grid = surface.area;
        let name = surface.size().map_or(surface.to_string(), |size| format!("{size} grid"));
        if live.width > grid.width || live.height > grid.height {
            return Err(Error::input(format_args!(
                "the pattern does not fit on a {name}: it needs at least {}x{}",
                live.width, live.height
            )));
        }
        let middle = Rect::centred(live.width, live.height);
        let centred = (middle.x - live.x, middle.y - live.y);
        let (dx, dy) = match self.anchor {
            Anchor::Absolute => (0, 0),
            Anchor::Centred => centred,
            Anchor::Header { width, height } => {
                let fits = (1..=grid.width).contains(&width) && (1..=grid.height).contains(&height);
                let side = |axis| surface.side(axis).unwrap_or(0);
                let corner = if fits {
                    Rect::centred(width, height)
                } else {
                    Rect::centred(side(Axis::X), side(Axis::Y))
                };
                (corner.x, corner.y)
            }
        };
        if grid.encloses(live.moved(dx, dy)) {
            return Ok(moved((dx, dy)));
        }
        warnings.push(format!("the pattern would reach outside the {name}, so it has been centred"));
        Ok(moved(centred))
    }
}

/// Cells seen at an offset.
pub struct Moved<'a> {
    pub cells: &'a dyn CellSource,
    pub dx: i64,
    pub dy: i64,
}

impl CellSource for Moved<'_> {
    fn extent(&self) -> Result<Extent> {
        let extent = self.cells.extent()?;
        Ok(Extent { bounding_box: extent.bounding_box.map(|live| live.moved(self.dx, self.dy)), ..extent })
    }

    fn read(&self, area: Rect) -> Result<Grid> {
        Ok(self.cells.read(area.moved(-self.dx, -self.dy))?.moved_to(area.x, area.y))
    }

    fn states(&self) -> u16 {
        self.cells.states()
    }

    fn for_each_run(&self, visit: &mut dyn FnMut(Run) -> Result<()>) -> Result<()> {
        self.cells.for_each_run(&mut |run| visit(Run { x: run.x + self.dx, y: run.y + self.dy, ..run }))
    }

    fn for_each_run_by_state(&self, visit: &mut dyn FnMut(Run, u8) -> Result<()>) -> Result<()> {
        let moved = |run: Run| Run { x: run.x + self.dx, y: run.y + self.dy, ..run };
        self.cells.for_each_run_by_state(&mut |run, state| visit(moved(run), state))
    }

    fn digit_tree(&self, place: usize) -> Result<Cow<'_, Quadtree>> {
        if self.is_tree() {
            self.cells.digit_tree(place)
        } else {
            Quadtree::of_digit(self, place).map(Cow::Owned)
        }
    }

    fn is_tree(&self) -> bool {
        (self.dx, self.dy) == (0, 0) && self.cells.is_tree()
    }

    fn to_tree(&self) -> Result<Cow<'_, Quadtree>> {
        if self.is_tree() { self.cells.to_tree() } else { Quadtree::build(self).map(Cow::Owned) }
    }
}
