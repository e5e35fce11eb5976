//! One strategy that a search has found.

use crate::strategy::{Explanation, Strategy, accidents};

/// A strategy that the search has shown to win everywhere.
#[derive(Clone, Debug)]
pub struct Found {
    /// The strategy.
    pub strategy: Strategy,
    /// Its size, with the definitions that it uses.
    pub size: usize,
    /// For each goal, its tests and then its measure's terms, in words.
    pub explanations: Vec<Explanation>,
    pub(super) lengths: Lengths,
}

/// How long a strategy's games last. Less is better.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Lengths {
    pub longest: u32,
    /// Added up over the proved positions.
    pub total: u64,
}

impl Lengths {
    /// Stands for games that were not played out, and loses any tie with those that were.
    pub const UNMEASURED: Lengths = Lengths { longest: u32::MAX, total: 0 };
}

impl Found {
    /// The strategy with no goals, which wins if its horizon is the longest win.
    pub(super) fn search_only(horizon: u32) -> Found {
        Found { strategy: Strategy::search_only(horizon), size: 0, explanations: vec![], lengths: Lengths::default() }
    }

    /// Whether it makes a rival needless: it is no worse in horizon or size, and if equal in both, no less tidy.
    pub(super) fn dominates(&self, rival: &Found) -> bool {
        if self.strategy.horizon == rival.strategy.horizon && self.size == rival.size {
            let untidiness = |found: &Found| (accidents(&found.strategy.goals), found.lengths);
            return untidiness(self) <= untidiness(rival);
        }
        self.strategy.horizon <= rival.strategy.horizon && self.size <= rival.size
    }
}
