use std::fmt;
use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicU64, Ordering};
use std::sync::{Arc, LazyLock};

use sysinfo::{MemoryRefreshKind, ProcessRefreshKind, ProcessesToUpdate, System};

use crate::{Error, Result};

/// One part in this many is set aside for data that could as well be on disk.
const CACHE_SHARE: u64 = 8;

/// A size, shown in binary units.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub struct ByteCount(pub u64);

impl fmt::Display for ByteCount {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.0.max(1).ilog(1024) {
            0 => write!(f, "{} B", self.0),
            power => {
                let unit = ["KiB", "MiB", "GiB", "TiB", "PiB", "EiB"][power as usize - 1];
                write!(f, "{:.1} {unit}", self.0 as f64 / 1024f64.powi(power as i32))
            }
        }
    }
}

#[derive(Debug)]
pub(super) struct Pool {
    limit: u64,
    used: AtomicU64,
}

impl Pool {
    fn new(limit: u64) -> Arc<Self> {
        Arc::new(Self { limit, used: AtomicU64::new(0) })
    }

    /// On failure, gives the bytes already in use.
    pub(super) fn take(self: &Arc<Self>, bytes: u64) -> Result<Reservation, u64> {
        self.used.fetch_update(Ordering::Relaxed, Ordering::Relaxed, |used| {
            used.checked_add(bytes).filter(|&total| total <= self.limit)
        })?;
        Ok(Reservation { pool: Arc::clone(self), bytes })
    }
}

/// A claim on a [`MemoryBudget`], given back when it is dropped.
#[derive(Debug)]
pub struct Reservation {
    pool: Arc<Pool>,
    bytes: u64,
}

impl Drop for Reservation {
    fn drop(&mut self) {
        self.pool.used.fetch_sub(self.bytes, Ordering::Relaxed);
    }
}

/// A limit on memory, and the folder where data beyond it goes. Clones share one account.
///
/// It is a ceiling, not an allocation: small work under a huge budget takes little memory.
#[derive(Debug, Clone)]
pub struct MemoryBudget {
    total: u64,
    pub(super) working: Arc<Pool>,
    pub(super) cache: Arc<Pool>,
    spill_folder: PathBuf,
}

impl MemoryBudget {
    /// A budget of `bytes` that spills to the system's temporary folder.
    pub fn new(bytes: u64) -> Self {
        Self {
            total: bytes,
            working: Pool::new(bytes - bytes / CACHE_SHARE),
            cache: Pool::new(bytes / CACHE_SHARE),
            spill_folder: std::env::temp_dir(),
        }
    }

    /// Sets the folder for spill files, which have no name and vanish however the process ends.
    #[must_use]
    pub fn spilling_to(self, folder: impl Into<PathBuf>) -> Self {
        Self { spill_folder: folder.into(), ..self }
    }

    /// The folder for spill files.
    pub fn spill_folder(&self) -> &Path {
        &self.spill_folder
    }

    /// Makes an anonymous file in the spill folder.
    pub fn spill_file(&self) -> Result<std::fs::File> {
        tempfile::tempfile_in(&self.spill_folder).map_err(|cause| self.spill_error(cause))
    }

    /// The error for a spill file that failed.
    pub fn spill_error(&self, cause: std::io::Error) -> Error {
        Error::Spill { folder: self.spill_folder.clone(), cause }
    }

    /// The whole budget in bytes.
    pub fn total(&self) -> u64 {
        self.total
    }

    /// The most that [`reserve`](Self::reserve) would grant now.
    pub fn available(&self) -> u64 {
        self.working.limit - self.working.used.load(Ordering::Relaxed)
    }

    /// Claims `bytes` for `what`, or fails with the smallest budget that would grant them.
    pub fn reserve(&self, bytes: u64, what: impl fmt::Display) -> Result<Reservation> {
        self.working.take(bytes).map_err(|used| {
            let working = used.saturating_add(bytes);
            Error::OverBudget {
                what: what.to_string(),
                needed: ByteCount(working.saturating_add(working.div_ceil(CACHE_SHARE - 1))),
                budget: ByteCount(self.total),
            }
        })
    }
}

impl Default for MemoryBudget {
    /// Half of the memory of the machine, or of the container if that has less.
    fn default() -> Self {
        static USABLE: LazyLock<u64> = LazyLock::new(|| usable_memory().unwrap_or(8 << 30));
        Self::new(*USABLE / 2)
    }
}

/// `None` on a platform that does not tell.
fn usable_memory() -> Option<u64> {
    let mut system = System::new().ok()?;
    system.refresh_memory_specifics(MemoryRefreshKind::nothing().with_ram());
    let machine = Some(system.total_memory()).filter(|&bytes| bytes > 0)?;
    // The process's own group, not the root one, holds a job runner's limit.
    let group = sysinfo::get_current_pid().ok().and_then(|pid| {
        let nothing = ProcessRefreshKind::nothing().without_tasks();
        system.refresh_processes_specifics(ProcessesToUpdate::Some(&[pid]), false, nothing);
        system.process(pid)?.cgroup_limits()
    });
    let limits = group.or_else(|| system.cgroup_limits());
    Some(limits.map_or(machine, |limits| limits.total_memory.min(machine)))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_budget_named_by_a_refusal_is_enough() {
        for bytes in [901, 1000, 12_345, 1 << 33] {
            let budget = MemoryBudget::new(1000);
            let _held = budget.reserve(100, "words").unwrap();
            let Err(Error::OverBudget { needed, .. }) = budget.reserve(bytes, "a model") else {
                panic!("{bytes} bytes were granted");
            };
            assert!(MemoryBudget::new(needed.0).reserve(100 + bytes, "both").is_ok());
            assert!(MemoryBudget::new(needed.0 - 3).reserve(100 + bytes, "both").is_err());
        }
    }

    #[test]
    fn a_dropped_reservation_is_available_again() {
        let budget = MemoryBudget::new(800);
        let held = budget.clone().reserve(300, "words").unwrap();
        assert_eq!(budget.available(), 400);
        drop(held);
        assert_eq!(budget.available(), 700);
    }

    #[test]
    fn sizes_show_in_binary_units() {
        let shown = [0, 1023, 1536, 4 << 30, u64::MAX].map(|bytes| ByteCount(bytes).to_string());
        assert_eq!(shown, ["0 B", "1023 B", "1.5 KiB", "4.0 GiB", "16.0 EiB"]);
    }
}
