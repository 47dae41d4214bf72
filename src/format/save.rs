//! Picks the format for a file, refuses what would be too large, and says what the format leaves out.

use super::output::Output;
use super::{Format, atomic, decode, life, macrocell, pbm, plaintext, rle};
use crate::cells::Census;
use crate::cells::pattern::{Document, Notes};
use crate::error::{Error, Result, printable};
use crate::rule::Rule;
use crate::space::{Rect, Surface};
use crate::units::with_commas;
use flate2::{Compression, write::GzEncoder};
use std::io::{self, Write};
use std::path::Path;

/// How names end. The first match counts.
const ENDINGS: [(&str, Format); 10] = [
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
            "the extension names no pattern format: use .rle, .mc, .pbm, .cells, .lif or .lif106, \
             with .gz after it to compress",
        )
        .at(path.display())),
    }
}

/// Fails now if `save` is sure to fail later, whatever the cells.
pub(crate) fn check_target(path: &Path) -> Result<()> {
    format_of(path)?;
    atomic::check(path)
}

/// Replaces a file, in the format that its name asks for. Returns warnings for the user.
pub(crate) fn save(document: Document, path: &Path) -> Result<Vec<String>> {
    let (format, gzip) = format_of(path)?;
    let write = if gzip { write_gzipped } else { write };
    let warnings = atomic::replace(path, |file| write(document, format, file))?;
    Ok(warnings.iter().map(|warning| printable(&format!("{}: {warning}", path.display()))).collect())
}

/// Writes and flushes. Returns warnings for the user about what the format cannot hold.
pub(crate) fn write(document: Document, format: Format, target: &mut dyn Write) -> Result<Vec<String>> {
    let census = document.cells.census()?;
    check_size(document, format, census)?;
    let live = census.bounding_box;
    let mut output = Output::new(target);
    match format {
        Format::Rle => rle::write(document, live, &mut output),
        Format::Plaintext => plaintext::write(document, live, &mut output),
        Format::Life105 => life::write_blocks(document, &mut output),
        Format::Life106 => life::write_coordinates(document, &mut output),
        Format::Macrocell => macrocell::write(document, &mut output),
        Format::Pbm => pbm::write(document, live, &mut output),
    }?;
    output.finish()?;
    Ok(losses(document, format, live).into_iter().collect())
}

fn write_gzipped(document: Document, format: Format, target: &mut dyn Write) -> Result<Vec<String>> {
    let mut unpacked = Counted::new(GzEncoder::new(Counted::new(target), Compression::new(4)));
    let mut warnings = write(document, format, &mut unpacked)?;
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

/// A bounded grid is in memory already, but a tree can hold more cells than any disk.
fn check_size(document: Document, format: Format, census: Census) -> Result<()> {
    let bounded = document.rule.surface.is_some_and(|surface| surface.size().is_some());
    let Some(live) = census.bounding_box.filter(|_| !bounded) else { return Ok(()) };
    let too_large = live.cells() > MAX_DRAWN || live.width.max(live.height) > pbm::MAX_SIDE;
    let what = match format {
        Format::Plaintext | Format::Pbm if too_large => format!("{}x{} cells", live.width, live.height),
        Format::Rle | Format::Life105 | Format::Life106 if census.population > MAX_LISTED => {
            format!("{} live cells", with_commas(census.population))
        }
        _ => return Ok(()),
    };
    Err(Error::input(format_args!("{what} are too many to write as {format}: save them as macrocell (.mc)")))
}

/// What reading the file back would not restore.
fn losses(document: Document, format: Format, live: Option<Rect>) -> Option<String> {
    let Document { rule, generation, notes, .. } = document;
    let grid = rule.surface.filter(|&surface| surface != Surface::UNBOUNDED);
    let cells_only = matches!(format, Format::Plaintext | Format::Life106);
    let read_back = |live: Rect| match grid {
        Some(_) => Rect::centred(live.width, live.height),
        None => Rect::new(0, 0, live.width, live.height),
    };
    let moved = live.filter(|&live| format == Format::Plaintext && live != read_back(live));
    let lost = [
        (cells_only && rule.rule != Rule::LIFE).then(|| format!("the rule {}", rule.rule)),
        grid.filter(|_| cells_only).map(|grid| format!("the grid ({grid})")),
        moved.map(|live| format!("the position ({}, {})", live.x, live.y)),
        ((cells_only || format == Format::Life105) && generation > 0)
            .then(|| format!("the generation {generation}")),
        (format == Format::Life106 && *notes != Notes::default()).then(|| "the comments".to_owned()),
    ];
    let lost: Vec<String> = lost.into_iter().flatten().collect();
    let list = match lost.split_last()? {
        (only, []) => only.clone(),
        (last, others) => format!("{} or {last}", others.join(", ")),
    };
    Some(format!("{format} cannot hold {list}; RLE, macrocell and PBM can"))
}
