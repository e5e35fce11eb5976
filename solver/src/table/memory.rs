//! Refuses jobs that cannot fit, before they start.

use std::sync::LazyLock;

use sysinfo::{MemoryRefreshKind, System};

use crate::{Colour, Ending, Error, Result, Space};

/// The machine's memory, or its container's share. `ENDLORE_MEMORY_GIB` overrides it.
static AVAILABLE: LazyLock<f64> = LazyLock::new(|| {
    if let Some(gibibytes) = std::env::var("ENDLORE_MEMORY_GIB").ok().and_then(|text| text.parse::<f64>().ok()) {
        return gibibytes * f64::from(1 << 30);
    }
    let mut system = System::new();
    system.refresh_memory_specifics(MemoryRefreshKind::nothing().with_ram());
    let limit = system.cgroup_limits().map_or(u64::MAX, |limits| limits.total_memory);
    // Zero means that the system does not say.
    Some(system.total_memory().min(limit)).filter(|&bytes| bytes > 0).map_or(f64::INFINITY, |bytes| bytes as f64)
});

/// Fails with [`Error::TooLarge`] if a job needs more bytes than the machine has.
pub fn require_memory(job: impl FnOnce() -> String, needed: f64) -> Result<()> {
    if needed > *AVAILABLE { Err(Error::TooLarge { job: job(), needed, available: *AVAILABLE }) } else { Ok(()) }
}

/// About the most memory that solving an ending takes.
pub(super) fn to_solve(ending: &Ending) -> f64 {
    let set = Space::set_bytes(ending);
    // Legal and losable positions for both sides, five working sets, and eight planes of depth a side.
    let stepping = set * if ending.has_pawns() { 30.0 } else { 25.0 };
    let values = |ending: &Ending| 16.0 * Space::set_bytes(ending);
    let seeding = |mover| 6.0 * set + ending.conversions(mover).iter().map(values).sum::<f64>();
    Colour::BOTH.into_iter().map(seeding).fold(stepping, f64::max)
}
