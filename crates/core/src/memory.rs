//! How much memory there is, and allocation that fails with an error instead of an abort.

use crate::error::{Error, Result};
use crate::platform::IS_BROWSER;
use crate::units::format_bytes;
use std::cell::Cell;
use std::collections::HashMap;
use std::hash::Hash;
use sysinfo::{MemoryRefreshKind, Process, ProcessRefreshKind, ProcessesToUpdate, System};

/// A page can address 4 GiB, and is told nothing of what is free, on the machine or on its card.
const MOST_IN_A_PAGE: u64 = 2 << 30;

/// The memory that an engine may use: what the user allowed, and never more than is free.
#[derive(Clone, Copy, Debug, Default)]
pub struct MemoryLimit(pub Option<u64>);

impl MemoryLimit {
    /// Asking the system takes longer than a small job does, and is not worth it below this.
    const SURELY_FREE: u128 = 32 << 20;

    /// The bytes that can be allocated now.
    pub fn bytes(self) -> u64 {
        free().min(self.0.unwrap_or(u64::MAX))
    }

    /// The share of one of so many workers.
    pub fn shared_by(self, workers: usize) -> Self {
        Self(self.0.map(|limit| limit / workers as u64))
    }

    /// Lets `read` allocate no more than the limit in all, through the functions of this module.
    pub fn reading<T>(self, read: impl FnOnce() -> Result<T>) -> Result<T> {
        // A page has no limit, and its threads share their thread-local values.
        if self.0.is_none() {
            return read();
        }
        struct Restore(Option<(MemoryLimit, u128)>);
        impl Drop for Restore {
            fn drop(&mut self) {
                READER.set(self.0);
            }
        }
        let _restore = Restore(READER.replace(Some((self, 0))));
        read()
    }

    /// Refuses `what` at once if the `needed` bytes of this machine's memory are not there.
    pub fn admit(self, what: impl std::fmt::Display, needed: u128) -> Result<()> {
        self.admit_on_device(&what, needed)?;
        match (needed > Self::SURELY_FREE).then(free) {
            Some(free) if needed > free.into() => Err(shortage(what, needed, free, "is free")),
            _ => Ok(()),
        }
    }

    /// As `admit`, for memory on a card, of which only the user's limit is known beforehand.
    pub fn admit_on_device(self, what: impl std::fmt::Display, needed: u128) -> Result<()> {
        match self.0 {
            Some(limit) if needed > limit.into() => Err(shortage(what, needed, limit, "is the limit set")),
            _ if IS_BROWSER && needed > MOST_IN_A_PAGE.into() => {
                Err(shortage(what, needed, MOST_IN_A_PAGE, "is the most in a browser"))
            }
            _ => Ok(()),
        }
    }
}

thread_local! {
    /// The limit of a reader that is at work, and the bytes that it has taken. Readers share their containers with
    /// the engines, which have limits of their own, so this is not handed down to every list.
    static READER: Cell<Option<(MemoryLimit, u128)>> = const { Cell::new(None) };
}

/// Counts an allocation against the limit of any reader that is making it.
fn charge(bytes: u128) -> Result<()> {
    let Some((limit, taken)) = READER.get() else { return Ok(()) };
    READER.set(Some((limit, taken.saturating_add(bytes))));
    // How much the rest of the file would take is not known.
    limit.admit_on_device("reading the pattern this far", taken.saturating_add(bytes))
}

fn shortage(what: impl std::fmt::Display, needed: u128, there: u64, why: &str) -> Error {
    let needed = format_bytes(needed);
    let there = format_bytes(there.into());
    Error::memory(format_args!("{what} needs {needed} of memory, and {there} {why}"))
}

fn free() -> u64 {
    if IS_BROWSER {
        return MOST_IN_A_PAGE;
    }
    let Ok(mut system) = System::new() else { return u64::MAX };
    system.refresh_memory_specifics(MemoryRefreshKind::nothing().with_ram());
    // Not `available_memory`, which on macOS includes the pages that other programs are using.
    let on_machine = match system.total_memory() {
        0 => u64::MAX, // The platform does not say.
        total => total.saturating_sub(system.used_memory()),
    };
    on_machine.min(free_in_cgroup(&mut system).unwrap_or(u64::MAX))
}

/// What is left of the lowest limit on this process's cgroup and those above it, which is where Slurm,
/// systemd and containers put theirs.
fn free_in_cgroup(system: &mut System) -> Option<u64> {
    let pid = sysinfo::get_current_pid().ok().filter(|_| cfg!(target_os = "linux"))?;
    let no_details = ProcessRefreshKind::nothing().without_tasks();
    system.refresh_processes_specifics(ProcessesToUpdate::Some(&[pid]), false, no_details);
    // Each counts only its own use, so the root, which in a container is all of it, is asked too.
    let cgroups = [system.process(pid).and_then(Process::cgroup_limits), system.cgroup_limits()];
    // Not `free_memory`, which counts file cache as used, though the kernel would give it up.
    cgroups.into_iter().flatten().map(|limits| limits.total_memory.saturating_sub(limits.rss)).min()
}

/// `count` zeros, which take up memory only as they are written to.
pub fn zeroed<T: bytemuck::Zeroable>(count: u128) -> Result<Vec<T>> {
    charge(count.saturating_mul(size_of::<T>() as u128))?;
    let zeros = usize::try_from(count).ok().and_then(|count| bytemuck::try_zeroed_vec(count).ok());
    zeros.ok_or_else(|| refusal::<T>(count))
}

/// Makes room for exactly so many more bytes.
pub fn reserve(bytes: &mut Vec<u8>, more: usize) -> Result<()> {
    charge(more as u128)?;
    bytes.try_reserve_exact(more).map_err(|_| refusal::<u8>((bytes.len() + more) as u128))
}

fn refusal<T>(count: u128) -> Error {
    let bytes = format_bytes(count.saturating_mul(size_of::<T>() as u128));
    Error::memory(format_args!("out of memory: could not allocate {bytes}"))
}

/// Adds to a list that input can make any length, and fails rather than run out of memory.
#[inline]
pub fn push<T>(list: &mut Vec<T>, item: T) -> Result<()> {
    #[cold]
    fn grow<T>(list: &mut Vec<T>) -> Result<()> {
        let more = list.len() / 4 + 16;
        let bytes = (more * size_of::<T>()) as u128;
        charge(bytes)?;
        MemoryLimit::default().admit("more of the pattern", bytes)?;
        list.try_reserve_exact(more).map_err(|_| Error::memory("out of memory: the pattern is too large"))
    }
    if list.len() == list.capacity() {
        grow(list)?;
    }
    list.push(item);
    Ok(())
}

/// As `push`, for a map.
#[inline]
pub fn insert<K: Eq + Hash, V>(map: &mut HashMap<K, V>, key: K, value: V) -> Result<()> {
    if map.len() == map.capacity() {
        // The new table is twice the size of the old, and both are held for a moment.
        let old = map.len() * size_of::<(K, V)>();
        charge(old as u128)?;
        let table = 3 * old;
        MemoryLimit::default().admit("more of the pattern's tree", table as u128)?;
        map.try_reserve(1).map_err(|_| Error::memory("out of memory: the pattern's tree is too large"))?;
    }
    map.insert(key, value);
    Ok(())
}
