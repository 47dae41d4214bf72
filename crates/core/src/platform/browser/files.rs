//! What stands for files in a page. A path under [`STORED`] is a text in the browser's local storage. Any other is
//! read from what the user has picked or dropped, and written as a download.

use super::failure;
use crate::error::{Error, Result};
use js_sys::Uint8Array;
use std::io::{self, BufReader, BufWriter, Cursor, Read, Seek, Write};
use std::path::{Path, PathBuf};
use wasm_bindgen::prelude::*;

/// No file that is picked or saved has a folder in its name.
const STORED: &str = "/local storage";
/// Each crossing to the browser is slow, so it carries this much.
const PART_BYTES: usize = 1 << 20;

#[wasm_bindgen(raw_module = "./host.js")]
extern "C" {
    pub type Blob;
    #[wasm_bindgen(method, getter)]
    fn size(this: &Blob) -> f64;

    type Draft;
    #[wasm_bindgen(constructor)]
    fn new() -> Draft;
    #[wasm_bindgen(method, catch)]
    fn add(this: &Draft, bytes: &[u8]) -> Result<(), JsValue>;
    #[wasm_bindgen(method)]
    fn finish(this: &Draft) -> Blob;

    #[wasm_bindgen(js_name = offeredFile)]
    fn offered_file(path: &str) -> Option<Blob>;
    #[wasm_bindgen(js_name = readPart, catch)]
    fn read_part(file: &Blob, start: f64, end: f64) -> Result<Uint8Array, JsValue>;
    fn download(name: &str, file: &Blob);
    #[wasm_bindgen(js_name = storedText, catch)]
    fn stored_text(key: &str) -> Result<Option<String>, JsValue>;
    #[wasm_bindgen(js_name = storeText, catch)]
    fn store_text(key: &str, text: Option<&str>) -> Result<(), JsValue>;
}

pub fn config_dir() -> Option<PathBuf> {
    Some(STORED.into())
}

pub use {config_dir as cache_dir, config_dir as data_local_dir};

fn key(path: &Path) -> Option<&str> {
    path.strip_prefix(STORED).ok()?.to_str()
}

fn read_stored(path: &Path) -> io::Result<String> {
    let text = key(path).map(stored_text).transpose().map_err(failure)?;
    text.flatten().ok_or(io::ErrorKind::NotFound.into())
}

fn write_stored(path: &Path, text: Option<&str>) -> io::Result<()> {
    store_text(key(path).ok_or(io::ErrorKind::Unsupported)?, text).map_err(failure)
}

/// A file and its length.
pub fn open(path: &Path) -> io::Result<(Box<dyn Read>, u64)> {
    let Some(file) = offered_file(&path.to_string_lossy()) else {
        let text = read_stored(path)?;
        let length = text.len() as u64;
        return Ok((Box::new(Cursor::new(text)), length));
    };
    let length = file.size() as u64;
    Ok((Box::new(BufReader::with_capacity(PART_BYTES, Reader { file, position: 0.0 })), length))
}

pub fn is_file(path: &Path) -> bool {
    offered_file(&path.to_string_lossy()).is_some()
}

pub fn create_dir_all(_: &Path) -> io::Result<()> {
    Ok(())
}

pub fn rename(from: &Path, to: &Path) -> io::Result<()> {
    write_stored(to, Some(&read_stored(from)?))?;
    write_stored(from, None)
}

/// Nothing is stored or downloaded unless `fill` succeeds.
pub fn replace<T>(path: &Path, fill: impl FnOnce(&mut dyn Write) -> Result<T>) -> Result<T> {
    if key(path).is_some() {
        let mut bytes = Vec::new();
        let result = fill(&mut bytes)?;
        write_stored(path, Some(&String::from_utf8_lossy(&bytes))).map_err(Error::writing)?;
        return Ok(result);
    }
    let (file, result) = blob_of(fill)?;
    download(&path.to_string_lossy(), &file);
    Ok(result)
}

/// What `fill` writes, which is held by the browser and not in this program's memory.
pub fn blob_of<T>(fill: impl FnOnce(&mut dyn Write) -> Result<T>) -> Result<(Blob, T)> {
    let mut writer = BufWriter::with_capacity(PART_BYTES, Draft::new());
    let result = fill(&mut writer)?;
    writer.flush().map_err(Error::writing)?;
    Ok((writer.get_ref().finish(), result))
}

impl Write for Draft {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.add(bytes).map(|()| bytes.len()).map_err(failure)
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}

struct Reader {
    file: Blob,
    position: f64,
}

impl Read for Reader {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let end = self.position + buffer.len() as f64;
        let part = read_part(&self.file, self.position, end).map_err(failure)?;
        let count = part.length() as usize;
        part.copy_to(&mut buffer[..count]);
        self.position += count as f64;
        Ok(count)
    }
}

/// A file with no name, which here is in memory.
pub struct Scratch(Cursor<Vec<u8>>);

pub fn scratch_in(_: &Path) -> io::Result<Scratch> {
    Ok(Scratch(Cursor::default()))
}

impl Write for Scratch {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.0.get_mut().try_reserve(bytes.len())?;
        self.0.write(bytes)
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}

impl Read for Scratch {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        self.0.read(buffer)
    }
}

impl Seek for Scratch {
    fn seek(&mut self, place: io::SeekFrom) -> io::Result<u64> {
        self.0.seek(place)
    }
}
