//! The platform, under an operating system.

use std::fs::File;
use std::io;
use std::path::Path;

pub use dirs::{cache_dir, config_dir, data_local_dir};
pub use pollster::block_on;
pub use std::fs::{File as Scratch, create_dir_all, rename};
pub use tempfile::tempfile_in as scratch_in;

/// A file and its length, or 0 if that is not known.
pub fn open(path: &Path) -> io::Result<(File, u64)> {
    let file = File::open(path)?;
    let length = file.metadata().map_or(0, |metadata| metadata.len());
    Ok((file, length))
}

pub fn is_file(path: &Path) -> bool {
    path.is_file()
}
