//! Picks the format for a file, refuses what would be too large, and writes it.

use super::output::Output;
use super::{Format, atomic, crop, decode, life, losses, macrocell, npy, pbm, plaintext, rle};
use crate::cells::pattern::{Anchor, Document, Pattern};
use crate::cells::{CellSource, Complement, Extent};
use crate::error::{Error, Result, printable};
use crate::rule::{Rule, RuleSpec};
use crate::space::{Rect, Size, Surface};
use crate::units::with_commas;
use flate2::{Compression, write::GzEncoder};
use std::io::{self, Write};
use std::path::Path;

/// How names end. The first match counts.
const ENDINGS: [(&str, Format); 11] = [
    (".rle", Format::Rle),
    (".cells", Format::Plaintext),
    (".txt", Format::Plaintext),
    ("_106.lif", Format::Life106),
    (".lif106", Format::Life106),
    (".lif105", Format::Life105),
    (".lif", Format::Life105),
    (".life", Format::Life105),
    (".mc", Format::Macrocell),
    (".pbm", Format::Pbm),
    (".npy", Format::Npy),
];

/// The most live cells of an unbounded pattern that are written run by run or cell by cell.
const MAX_LISTED: u128 = 1 << 33;
/// The largest bounding box of an unbounded pattern that is written with its dead cells.
const MAX_DRAWN: u128 = 1 << 36;

/// The format that a name asks for, and whether it asks for gzip.
fn format_of(path: &Path) -> Result<(Format, bool)> {
    let name = path.file_name().unwrap_or_default().to_string_lossy().to_ascii_lowercase();
    let unpacked = name.strip_suffix(".gz");
    match ENDINGS.iter().find(|(ending, _)| unpacked.unwrap_or(&name).ends_with(ending)) {
        Some(&(_, format)) => Ok((format, unpacked.is_some())),
        None if atomic::is_stream(path) => Ok((Format::Rle, false)),
        None => Err(Error::input(
            "the extension names no pattern format: use .rle, .mc, .pbm, .npy, .cells, .lif or .lif106, \
             with .gz after it to compress",
        )
        .at(path.display())),
    }
}

/// Fails now if `save` is sure to fail later, whatever the cells.
pub fn check_target(path: &Path) -> Result<()> {
    format_of(path)?;
    atomic::check(path)
}

/// Fails if the format that a name asks for would drop the states of this rule.
pub fn check_states(path: &Path, rule: &Rule) -> Result<()> {
    check_holds_states(format_of(path)?.0, rule).map_err(|error| error.at(path.display()))
}

/// What the file at `path` would lose if its own pattern were saved over it. With `given_rule`, the pattern's rule is
/// not the file's.
pub fn loss_in_place(pattern: &Pattern, given_rule: bool, path: &Path) -> Result<Option<String>> {
    let Pattern { cells, generation, notes, .. } = pattern;
    let rule = if given_rule { RuleSpec { rule: Rule::LIFE, ..pattern.rule } } else { pattern.rule.clone() };
    let document = Document { cells: &**cells, rule: &rule, generation: *generation, notes };
    let live = pattern.bounding_box()?.filter(|_| pattern.anchor == Anchor::Absolute);
    Ok(losses::left_out(document, format_of(path)?.0, live, frame(None, live)))
}

/// Whether a file of this name would give back cells that go on as they would have.
pub fn holds_rule_and_grid(path: &Path, spec: &RuleSpec) -> Result<bool> {
    let is_plain_life = spec.rule == Rule::LIFE && spec.surface.is_none_or(|it| it == Surface::UNBOUNDED);
    Ok(is_plain_life || !format_of(path)?.0.has_only_cells())
}

fn check_holds_states(format: Format, rule: &Rule) -> Result<()> {
    if rule.states() == 2 || format.holds_states() {
        return Ok(());
    }
    Err(Error::input(format_args!(
        "{format} holds two states, and {rule:.60} has {}: save as RLE (.rle), macrocell (.mc) or a NumPy array (.npy)",
        rule.states()
    )))
}

/// Replaces a file, in the format that its name asks for. Returns warnings for the user.
pub fn save(document: Document, path: &Path) -> Result<Vec<String>> {
    save_part(document, None, path)
}

/// As `save`, but of the cells in `region` only, if there is one.
pub fn save_part(document: Document, region: Option<Rect>, path: &Path) -> Result<Vec<String>> {
    let (format, gzip) = format_of(path)?;
    let write = if gzip { write_gzipped } else { write_part };
    let warnings = atomic::replace(path, |file| write(document, region, format, file))?;
    Ok(warnings.iter().map(|warning| printable(&format!("{}: {warning}", path.display()))).collect())
}

/// Writes and flushes. Returns warnings for the user about what the format cannot hold.
pub fn write(document: Document, format: Format, target: &mut dyn Write) -> Result<Vec<String>> {
    write_part(document, None, format, target)
}

/// As `write`, but of the cells in `region` only, if there is one. They keep their positions.
pub fn write_part(
    whole: Document,
    region: Option<Rect>,
    format: Format,
    target: &mut dyn Write,
) -> Result<Vec<String>> {
    check_holds_states(format, &whole.rule.rule)?;
    let inverted =
        whole.rule.surface.and_then(|surface| whole.rule.rule.inverted_grid(surface, whole.generation));
    let true_cells =
        inverted.filter(|_| format == Format::Npy).map(|grid| Complement { cells: whole.cells, grid });
    let whole = Document {
        cells: true_cells.as_ref().map_or(whole.cells, |cells| cells as &dyn CellSource),
        ..whole
    };
    let part = region.map(|region| crop::cropped(whole.cells, region)).transpose()?;
    let document = Document { cells: part.as_deref().unwrap_or(whole.cells), ..whole };
    let extent = document.cells.extent()?;
    let live = extent.bounding_box;
    let grid = document.rule.surface.and_then(Surface::size).map(Size::area);
    let frame = region.unwrap_or(frame(grid, live));
    check_size(format, extent, frame, grid)?;

    let mut output = Output::new(target);
    match format {
        Format::Rle => rle::write(document, live, &mut output),
        Format::Plaintext => plaintext::write(document, live, &mut output),
        Format::Life105 => life::write_blocks(document, &mut output),
        Format::Life106 => life::write_coordinates(document, &mut output),
        Format::Macrocell => macrocell::write(document, &mut output),
        Format::Pbm => pbm::write(document, frame, &mut output),
        Format::Npy => npy::write(document.cells, frame, &mut output),
    }?;
    output.finish()?;
    let warnings = [
        losses::left_out(document, format, live, frame),
        losses::beyond_golly(document, format, live),
        region.and_then(|region| losses::beyond_the_grid(document, region)),
    ];
    Ok(warnings.into_iter().flatten().collect())
}

/// Writes RLE for the clipboard. As in Golly, it keeps the blank margins of `frame`, and has no position.
pub fn write_clipping(document: Document, frame: Rect, target: &mut dyn Write) -> Result<()> {
    let mut output = Output::new(target);
    rle::write_in(frame, document, &mut output)?;
    output.finish()
}

fn write_gzipped(
    document: Document,
    region: Option<Rect>,
    format: Format,
    target: &mut dyn Write,
) -> Result<Vec<String>> {
    let mut unpacked = Counted::new(GzEncoder::new(Counted::new(target), Compression::new(4)));
    let mut warnings = write_part(document, region, format, &mut unpacked)?;
    let packed = unpacked.stream.finish().map_err(Error::writing)?;
    if !decode::within_gzip_limit(packed.bytes, unpacked.bytes, format == Format::Pbm) {
        warnings
            .push("it has compressed so well that it must be unpacked with gunzip to be opened again".into());
    }
    Ok(warnings)
}

/// A stream, and the bytes that have been written to it.
struct Counted<W> {
    stream: W,
    bytes: u64,
}

impl<W> Counted<W> {
    fn new(stream: W) -> Self {
        Self { stream, bytes: 0 }
    }
}

impl<W: Write> Write for Counted<W> {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.stream.write(bytes).inspect(|&count| self.bytes += count as u64)
    }

    fn flush(&mut self) -> io::Result<()> {
        self.stream.flush()
    }
}

/// What a bitmap shows. That is the whole of a bounded grid, so that its cells stay put without their position.
pub(super) fn frame(grid: Option<Rect>, live: Option<Rect>) -> Rect {
    grid.into_iter().chain(live).reduce(Rect::union).unwrap_or(Rect::new(0, 0, 1, 1))
}

/// A bounded grid is in memory already, but a tree can hold more cells than any disk.
fn check_size(format: Format, extent: Extent, frame: Rect, grid: Option<Rect>) -> Result<()> {
    let is_in_memory = |area: Rect| grid.is_some_and(|grid| grid.encloses(area));
    let drawn = match format {
        Format::Pbm | Format::Npy => Some(frame),
        Format::Plaintext => extent.bounding_box,
        Format::Rle | Format::Life105 | Format::Life106 | Format::Macrocell => None,
    };
    let is_too_large = |area: &Rect| area.cells() > MAX_DRAWN || area.width.max(area.height) > pbm::MAX_SIDE;
    let is_listed = matches!(format, Format::Rle | Format::Life105 | Format::Life106);
    let what = if let Some(area) = drawn.filter(|&area| !is_in_memory(area)).filter(is_too_large) {
        format!("{}x{} cells", area.width, area.height)
    } else if is_listed && grid.is_none() && extent.population > MAX_LISTED {
        format!("{} live cells", with_commas(extent.population))
    } else {
        return Ok(());
    };
    Err(Error::input(format_args!("{what} are too many to write as {format}: save them as macrocell (.mc)")))
}
