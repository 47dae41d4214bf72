//! What the user is told of a backup that was left behind.

use crate::platform;
use std::io::Read;
use std::path::Path;
use std::sync::Arc;
use std::time::Duration;

#[derive(Clone)]
#[cfg_attr(target_family = "wasm", derive(serde::Deserialize, serde::Serialize))]
pub(crate) struct OrphanedBackup {
    pub name: String,
    pub file_name: Option<String>,
    /// Whether the user had given it its notes, or kept them.
    pub has_own_credit: bool,
    pub age: Duration,
    /// A page is not told whether a download was cancelled, so it keeps its copy.
    pub is_downloaded: bool,
    /// Its file, if that is small enough to be shown.
    pub contents: Option<Arc<[u8]>>,
}

pub(super) fn contents_of(path: &Path) -> Option<Arc<[u8]>> {
    const LARGEST: u64 = 3 << 20;
    let (mut file, _) = platform::open(path).ok().filter(|&(_, length)| length <= LARGEST)?;
    let mut contents = Vec::new();
    file.read_to_end(&mut contents).ok().map(|_| contents.into())
}
