//! What there is to remember, against what there is to calculate.

use serde::Serialize;

use crate::mining::induce::{Found, Induction};

/// The smallest proved strategy that a search found for a horizon.
#[derive(Clone, Copy, Debug, Serialize)]
#[non_exhaustive]
pub struct FrontierPoint {
    /// The moves that it looks ahead.
    pub horizon: u32,
    /// Its size.
    pub size: usize,
    /// The number of its goals.
    pub goals: usize,
}

/// The strategies that no other betters in both horizon and size, by descending horizon.
pub fn frontier(induction: &Induction) -> Vec<FrontierPoint> {
    let point = |found: &Found| FrontierPoint {
        horizon: found.strategy.horizon,
        size: found.size,
        goals: found.strategy.goals.len(),
    };
    induction.frontier.iter().map(point).collect()
}
