//! How a checkpoint holds cells with many states: as a PBM in which each row of cells takes a row of pixels
//! for each binary digit of a state, lowest first. It streams at a bit a digit, as no pattern format does.

use super::input::Input;
use super::metadata::Metadata;
use super::output::Output;
use super::pbm;
use super::rows::Rows;
use super::save::frame;
use crate::cells::digits_in;
use crate::cells::grid::low_bits;
use crate::cells::layers::Layers;
use crate::cells::pattern::{Anchor, Document, Pattern};
use crate::error::{Error, Result};
use crate::memory;
use crate::rule::states::MOST_DIGITS;
use crate::space::Rect;
use std::io::{Read, Write};

pub fn write_digits(document: Document, target: &mut dyn Write) -> Result<()> {
    let count = document.rule.rule.kind_of_states().digits();
    let area = frame(None, document.cells.extent()?.bounding_box);
    let mut output = Output::new(target);
    pbm::write_header(document, Rect { height: area.height * count as u64, ..area }, &mut output)?;
    for band in area.bands() {
        let cells = document.cells.read(band)?;
        let digits = (0..count).map(|place| Ok(pbm::as_pixels(cells.digit(place)?.into_owned())));
        let digits: Vec<_> = digits.collect::<Result<_>>()?;
        for y in band.y..band.bottom() {
            digits.iter().try_for_each(|digit| pbm::write_row(digit, y, &mut output))?;
        }
    }
    output.finish()
}

/// Takes any pattern file that is no bitmap as well. Messages call the source `name`.
pub fn read_digits(source: impl Read, name: &str) -> Result<Pattern> {
    let mut input = Input::new(source);
    match input.peek(4).map(pbm::starts_binary_image) {
        Ok(false) => super::read(input, name),
        is_a_bitmap => is_a_bitmap.and_then(|_| read(&mut input)).map_err(|error| error.at(name)),
    }
}

fn read(input: &mut Input) -> Result<Pattern> {
    let malformed = || Error::input("the cells are not a bitmap with a row for each digit of a state");
    let mut metadata = Metadata::default();
    input.consume(2);
    let width = pbm::side(input, &mut metadata, pbm::MAX_SIDE)?;
    let height = pbm::side(input, &mut metadata, pbm::MAX_SIDE * MOST_DIGITS as u64)?;
    input.next_char()?;
    let count = digits_in(metadata.states().count());
    let (left, top) = metadata.position.unwrap_or_default();
    if width == 0 || !height.is_multiple_of(count as u64) {
        return Err(malformed());
    }

    let mut layers = Layers::<Rows>::default();
    let mut rows = vec![Vec::new(); count];
    for y in (top..).take((height / count as u64) as usize) {
        for row in &mut rows {
            row.clear();
            for first in (0..width).step_by(64) {
                let cells = (width - first).min(64);
                let bytes = cells.div_ceil(8) as usize;
                let mut pixels = [0; 8];
                pixels[..bytes].copy_from_slice(input.peek(bytes)?.get(..bytes).ok_or_else(malformed)?);
                input.consume(bytes);
                memory::push(row, u64::from_be_bytes(pixels).reverse_bits() & low_bits(cells))?;
            }
        }
        for (index, x) in (left..left + width as i64).step_by(64).enumerate() {
            let digits: [u64; MOST_DIGITS] =
                std::array::from_fn(|place| rows.get(place).map_or(0, |row| row[index]));
            layers.add_digits(x, y, &digits[..count])?;
        }
    }
    metadata.check_state(layers.highest.into())?;
    Ok(metadata.into_pattern_with_states(layers.map(Rows::finished), Anchor::Absolute))
}
