//! Cells and rules as the text that queries and results hold.

use crate::analysis::objects::Shape;
use crate::cells::CellSource;
use crate::cells::pattern::{Document, Notes, Pattern};
use crate::error::{Error, Result};
use crate::format;
use crate::rule::RuleSpec;
use crate::units::with_commas;

/// No search has a use for a larger pattern.
const MOST_CELLS: u128 = 1 << 14;

/// Cells of two states as RLE on one line, with no header.
pub(crate) fn rle_of(cells: &dyn CellSource) -> Result<String> {
    let extent = cells.extent()?;
    let Some(frame) = extent.bounding_box else { return Ok("!".to_owned()) };
    if cells.states() > 2 {
        return Err(Error::input("a search takes cells of two states, and this pattern has more"));
    }
    if extent.population > MOST_CELLS {
        return Err(Error::input(format_args!(
            "a search takes a pattern of up to {} cells",
            with_commas(MOST_CELLS)
        )));
    }
    let document = Document { cells, rule: &RuleSpec::default(), generation: 0, notes: &Notes::default() };
    let mut file = Vec::new();
    format::write_clipping(document, frame, &mut file)?;
    Ok(String::from_utf8_lossy(&file).lines().skip(1).collect())
}

pub(super) fn shape_of(rle: &str) -> Result<Shape> {
    let pattern: Pattern = format!("x = 0, y = 0\n{rle}").parse()?;
    Ok(Shape::of(&*pattern.cells)?.at_origin())
}

/// For `#[serde(with)]`.
pub(super) mod rule {
    use crate::rule::Rule;
    use serde::{Deserialize, Deserializer, Serializer, de};

    pub fn serialize<S: Serializer>(rule: &Rule, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.serialize_str(&rule.in_full())
    }

    pub fn deserialize<'de, D: Deserializer<'de>>(deserializer: D) -> Result<Rule, D::Error> {
        String::deserialize(deserializer)?.parse().map_err(de::Error::custom)
    }
}
