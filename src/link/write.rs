//! From a world to the fragment of its link.

use super::{Follow, MOST_CHARACTERS, MOST_UNPACKED_BYTES, Showing, Speed, VERSION, sum};
use crate::cells::hash::Soup;
use crate::error::{Error, Result};
use crate::format::{self, Format};
use crate::rule::Rule;
use crate::space::{Rect, Surface};
use crate::units::with_commas;
use crate::world::{World, WorldBuilder};
use base64::prelude::{BASE64_URL_SAFE_NO_PAD, Engine};
use flate2::{Compression, write::ZlibEncoder};
use percent_encoding::{AsciiSet, NON_ALPHANUMERIC, utf8_percent_encode};
use std::io::{self, Write};

/// What is left needs no escape in an address or in HTML.
const ESCAPED: &AsciiSet = &NON_ALPHANUMERIC.remove(b'-').remove(b'_').remove(b'.').remove(b',').remove(b'/');

type Field = (&'static str, String);

/// For a world that began as the `soup` of a recipe, and has only run since.
pub(crate) fn of_soup(world: &World, soup: Soup, recipe: &WorldBuilder, showing: &Showing) -> Result<String> {
    let mut fields = vec![("soup", soup.density.to_string()), ("seed", soup.seed.to_string())];
    let is_inverted = !recipe.is_as_stored && world.rule().inverted_grid(world.surface(), 0).is_some();
    fields.extend(is_inverted.then(|| ("true-cells", "1".to_owned())));
    fields.extend(
        recipe.size.filter(|&size| world.size() != Some(size)).map(|size| ("size", size.to_string())),
    );
    fields.extend((world.rule() != Rule::LIFE).then(|| ("rule", world.rule().in_full())));
    fields.push(("grid", world.grid().unwrap_or("T0,0".to_owned())));
    fields.extend((world.generation() > 0).then(|| ("go", world.generation().to_string())));
    fragment(fields, showing)
}

/// Fails quickly if there are too many cells.
pub(crate) fn of_cells(world: &World, showing: &Showing) -> Result<String> {
    // A pattern that repeats itself can be far shorter as a tree.
    let as_tree = || if world.cells().is_tree() { pack(world, Format::Macrocell) } else { Ok(None) };
    let packed = match pack(world, Format::Rle)? {
        Some(packed) => packed,
        None => as_tree()?.ok_or_else(too_large)?,
    };
    fragment(vec![("cells", BASE64_URL_SAFE_NO_PAD.encode(packed))], showing)
}

fn fragment(summed: Vec<Field>, showing: &Showing) -> Result<String> {
    let value_of = |wanted: &str| summed.iter().find(|(name, _)| *name == wanted).map(|(_, value)| &**value);
    // The sum is at the front and what it covers at the end, so a link that is cut short never passes.
    let mut fields = vec![("v", VERSION.to_owned()), ("sum", sum(value_of))];
    let view = showing.view.and_then(|view| view.intersection(Surface::UNBOUNDED.area));
    let region = |Rect { x, y, width, height }| format!("{x},{y},{width},{height}");
    fields.extend(view.map(|view| ("view", region(view))));
    fields.extend(showing.runs.then(|| ("run", "1".to_owned())));
    match showing.speed {
        Some(Speed::Paced { rate, step }) => {
            fields.push(("speed", rate.to_string()));
            fields.extend((step > 1).then(|| ("step", step.to_string())));
        }
        Some(Speed::FlatOut) => fields.push(("flat-out", "1".to_owned())),
        None => {}
    }
    fields.extend(showing.follow.map(|follow| match follow {
        Follow::Nothing => ("follow", "0".to_owned()),
        Follow::Pattern => ("follow", "1".to_owned()),
        Follow::Ship(area) => ("follow", region(area)),
    }));
    fields.extend(showing.theme.map(|theme| ("theme", theme.to_string())));
    fields.extend(summed);

    let pairs = fields.iter().map(|(name, value)| format!("{name}={}", utf8_percent_encode(value, ESCAPED)));
    let fragment = pairs.collect::<Vec<_>>().join("&");
    if fragment.len() > MOST_CHARACTERS { Err(too_large()) } else { Ok(fragment) }
}

/// The world's file, compressed, unless that is too long.
fn pack(world: &World, format: Format) -> Result<Option<Vec<u8>>> {
    // The writer would refuse so many, and they may yet fit as a tree.
    if format == Format::Rle && world.cells().population()? > u128::from(u32::MAX) {
        return Ok(None);
    }
    let mut packer = Packer(ZlibEncoder::new(Vec::new(), Compression::best()));
    let written = format::write(world.document(), format, &mut packer);
    if packer.is_full() {
        return Ok(None);
    }
    written?;
    packer.0.finish().map(Some).map_err(Error::writing)
}

/// Compresses, and fails once a link could not hold the result.
struct Packer(ZlibEncoder<Vec<u8>>);

impl Packer {
    fn is_full(&self) -> bool {
        self.0.total_in() > MOST_UNPACKED_BYTES || self.0.total_out() > MOST_CHARACTERS as u64 * 3 / 4
    }
}

impl Write for Packer {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        if self.is_full() { Err(io::ErrorKind::FileTooLarge.into()) } else { self.0.write(bytes) }
    }

    fn flush(&mut self) -> io::Result<()> {
        self.0.flush()
    }
}

fn too_large() -> Error {
    let limit = with_commas(MOST_CHARACTERS as u64);
    Error::input(format_args!("these cells do not fit in a link of {limit} characters: save them as a file"))
}
