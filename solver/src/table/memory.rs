//! Refuses jobs that cannot fit, before they start.

use std::sync::LazyLock;

use sysinfo::{MemoryRefreshKind, System};

use super::TableId;
use crate::{Colour, Ending, Error, Metric, Result, Scoring, Space};

/// The machine's memory, or its container's share. `ENDLORE_MEMORY_GIB` overrides it.
pub(super) static AVAILABLE: LazyLock<f64> = LazyLock::new(|| {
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
pub(super) fn to_solve(id: &TableId) -> f64 {
    let (ending, Scoring { metric, rule50 }) = (id.ending(), id.scoring());
    let set = Space::set_bytes(ending);
    // Legal and losable positions for both sides, four working sets, the seeds, and an earlier pass's results.
    let seeds = if metric == Metric::Dtm { 6.0 } else { 3.0 };
    let stepping = set * (8.0 + seeds + if rule50 || metric == Metric::Dtz { 4.0 } else { 0.0 });
    let values = |ending: &Ending| 16.0 * Space::set_bytes(ending);
    let seeding = |mover| (4.0 + seeds) * set + ending.conversions(mover).iter().map(values).sum::<f64>();
    Colour::BOTH.into_iter().map(seeding).fold(stepping, f64::max)
}
