//! The best strategies that a search has found.

use super::found::Found;

/// What a search found.
#[derive(Clone, Debug)]
pub struct Induction {
    /// The strategies that no other betters in both horizon and size, by descending horizon.
    pub frontier: Vec<Found>,
    /// The trials made.
    pub steps: u64,
    /// With a horizon asked for, the most positions that any trial proved at it.
    pub most_proved: u64,
    pub(super) wanted_horizon: Option<u32>,
}

impl Induction {
    /// Starts from one strategy that wins, so that there is always a best.
    pub(super) fn new(first: Found, wanted_horizon: Option<u32>) -> Induction {
        Induction { frontier: vec![first], steps: 0, most_proved: 0, wanted_horizon }
    }

    /// The smallest strategy within the horizon asked for, or else the one with the lowest horizon.
    pub fn best(&self) -> &Found {
        let is_within = |found: &&Found| self.wanted_horizon.is_some_and(|wanted| found.strategy.horizon <= wanted);
        self.frontier.iter().find(is_within).unwrap_or(&self.frontier[self.frontier.len() - 1])
    }

    /// The best strategy's horizon.
    pub(super) fn horizon(&self) -> u32 {
        self.best().strategy.horizon
    }

    /// Adds a strategy to the frontier, unless a known one makes it needless.
    pub(super) fn offer(&mut self, found: Found) {
        if self.frontier.iter().any(|known| known.dominates(&found)) {
            return;
        }
        self.frontier.retain(|known| !found.dominates(known));
        self.frontier.push(found);
        self.frontier.sort_by_key(Found::cost);
    }

    /// Notes how many positions a trial proved at a horizon.
    pub(super) fn note_proved(&mut self, horizon: u32, proved: u64) {
        if Some(horizon) == self.wanted_horizon {
            self.most_proved = self.most_proved.max(proved);
        }
    }
}
