//! One strategy that a search has found.

use endlore_solver::RULE50_PLIES;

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
    /// Whether it comes from a search in which fewer goals come before a smaller size.
    pub(super) counts_goals: bool,
}

/// How long a strategy's games last. Less is better.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Lengths {
    pub longest: u32,
    /// Added up over the proved positions.
    pub total: u64,
}

/// Less is better, field by field.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Cost {
    goals: usize,
    is_slow: bool,
    size: usize,
}

impl Lengths {
    /// Stands for games that were not played out, and loses any tie with those that were.
    pub const UNMEASURED: Lengths = Lengths { longest: u32::MAX, total: 0 };

    /// Whether some game outlasts the 50-move rule.
    pub fn is_slow(&self) -> bool {
        self.longest > RULE50_PLIES / 2
    }
}

impl Found {
    /// The strategy with no goals, which wins if its horizon is the longest win.
    pub(super) fn search_only(horizon: u32) -> Found {
        Found {
            strategy: Strategy::search_only(horizon),
            size: 0,
            explanations: vec![],
            lengths: Lengths::default(),
            counts_goals: false,
        }
    }

    /// In a plain method, the longest look of any goal's guard.
    fn guard(&self) -> Option<i64> {
        let conjuncts = self.strategy.goals.iter().flat_map(|goal| goal.condition.conjuncts());
        let guards =
            conjuncts.filter_map(|conjunct| conjunct.as_use().filter(|used| used.0 == "safe")?.1.first()?.as_number());
        guards.max().filter(|_| self.counts_goals)
    }

    /// What it costs to learn. Among plain methods with equal goals, one that the 50-move rule cannot spoil comes first.
    pub(super) fn cost(&self) -> Cost {
        Cost {
            goals: if self.counts_goals { self.strategy.goals.len() } else { 0 },
            is_slow: self.counts_goals && self.lengths.is_slow(),
            size: self.size,
        }
    }

    /// Whether it makes a rival needless: it is no worse in horizon or cost, and if equal in both, no less tidy.
    pub(super) fn dominates(&self, rival: &Found) -> bool {
        if self.strategy.horizon == rival.strategy.horizon && self.cost() == rival.cost() {
            let untidiness = |found: &Found| (accidents(&found.strategy.goals), found.guard(), found.lengths);
            return untidiness(self) <= untidiness(rival);
        }
        self.strategy.horizon <= rival.strategy.horizon && self.cost() <= rival.cost()
    }
}
