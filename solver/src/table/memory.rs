//! One limit on memory. A job that cannot fit is refused before it starts, and caches make way for one that can.

use std::sync::{LazyLock, Mutex, PoisonError, Weak};

use sysinfo::{MemoryRefreshKind, ProcessRefreshKind, ProcessesToUpdate, System};

use super::cache;
use crate::{Error, Result, excerpt};

const VARIABLE: &str = "ENDLORE_MEMORY_GIB";

/// The limit in bytes, or what is wrong with the variable that sets it.
static LIMIT: LazyLock<std::result::Result<f64, String>> = LazyLock::new(|| {
    let given = std::env::var(VARIABLE).unwrap_or_default();
    if given.is_empty() {
        return Ok(granted().map_or(f64::INFINITY, |bytes| bytes as f64));
    }
    match given.trim().parse::<f64>() {
        Ok(gibibytes) if gibibytes >= 0.0 => Ok(gibibytes * f64::from(1 << 30)),
        _ => Err(format!("{VARIABLE} takes a number of GiB, such as 4 or 0.5, not `{}`", excerpt(&given))),
    }
});

static CACHES: Mutex<Vec<Weak<dyn Reclaimable>>> = Mutex::new(Vec::new());

/// A cache that gives memory back when a job needs it.
pub trait Reclaimable: Send + Sync {
    /// Lets go of all but so many bytes, and says how many it still holds.
    fn shrink_to(&self, bytes: f64) -> f64;
}

/// The least of the machine's memory and the limits of the control groups that this process is in, if the system says.
fn granted() -> Option<u64> {
    let mut system = System::new().ok()?;
    system.refresh_memory_specifics(MemoryRefreshKind::nothing().with_ram());
    let mut limits = vec![system.total_memory()];
    limits.extend(system.cgroup_limits().map(|container| container.total_memory));
    if let Ok(own) = sysinfo::get_current_pid() {
        let nothing_else = ProcessRefreshKind::nothing().without_tasks();
        system.refresh_processes_specifics(ProcessesToUpdate::Some(&[own]), false, nothing_else);
        let group = system.process(own).and_then(|process| process.cgroup_limits());
        limits.extend(group.map(|group| group.total_memory));
    }
    // Zero means that the system does not say.
    limits.into_iter().filter(|&bytes| bytes > 0).min()
}

/// The bytes that jobs and caches may take together: the machine's memory, or this process's share of it.
/// `ENDLORE_MEMORY_GIB` overrides it.
pub fn memory_limit() -> f64 {
    *LIMIT.as_ref().unwrap_or(&f64::INFINITY)
}

/// Puts a cache under the limit for as long as it lives.
pub fn share_memory_with(cache: Weak<dyn Reclaimable>) {
    let mut caches = CACHES.lock().unwrap_or_else(PoisonError::into_inner);
    caches.retain(|earlier| earlier.strong_count() > 0);
    caches.push(cache);
}

/// Fails with [`Error::TooLarge`] if a job needs more bytes than the limit. Otherwise it gives the bytes to spare.
pub(super) fn check(job: impl FnOnce() -> String, needed: f64) -> Result<f64> {
    let available = LIMIT.clone().map_err(Error::Input)?;
    if needed > available {
        return Err(Error::TooLarge { job: job(), needed, available });
    }
    Ok(available - needed)
}

/// Fails with [`Error::TooLarge`] if a job needs more bytes than the limit. Otherwise caches shrink to leave it room.
pub fn require_memory(job: impl FnOnce() -> String, needed: f64) -> Result<()> {
    let mut room = check(job, needed)?;
    let caches = CACHES.lock().unwrap_or_else(PoisonError::into_inner).clone();
    for cache in caches.iter().filter_map(Weak::upgrade) {
        room -= cache.shrink_to(room);
    }
    // Blocks are the quickest to make again, so they get what is left.
    cache::shrink_to(room as usize);
    Ok(())
}
