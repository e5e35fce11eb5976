//! Backward covering: adds one goal at a time, each a conjunction that lies within what is already proved.
//!
//! From every position of a new goal, whatever Black replies, White can force an earlier goal within
//! the horizon. So each goal reached is better than the last, and the strategy wins wherever it can
//! force any goal at all. A longer horizon keeps that true, so goals that fall short at one horizon
//! still win everywhere at the distance of the furthest position.

use endlore_solver::Colour;
use rand::Rng;

use super::{
    SearchState,
    chain::Chain,
    polish::polish,
    propose::{Proposal, Proposer},
};
use crate::{Result, induce::found::Lengths, lore::Goal, strategy::Strategy};

/// A chain goes on while gaining this many times as fast would let it finish within the size allowed.
const OPTIMISM: f64 = 2.0;
/// A chain that will be polished may grow to this many times the size allowed.
const OVERSHOOT: f64 = 3.0;
/// Polishing seldom divides a size by more than this, so the early rounds spend their time on a smaller chain instead.
const POLISHED: usize = 2;
/// From this effort on, even chains that are too large or fall short are polished.
const HIGH_EFFORT: usize = 8;
/// How often an attempt starts from the smallest chain so far.
const REUSE_CHAIN: f64 = 0.8;
/// How often it then keeps each of a complete chain's goals.
const REUSE_GOAL: f64 = 0.7;

#[derive(Default)]
pub(super) struct Cover {
    proposer: Proposer,
    /// The smallest chain that has reached the horizon asked for, before it was polished; or else the last that
    /// fell short.
    kept_goals: Option<Vec<Goal>>,
    /// Its size, if it reached that horizon.
    smallest_size: Option<usize>,
}

/// Where a chain stood before one of its goals.
struct Progress {
    size: usize,
    excess: u64,
}

impl Cover {
    /// Bisects for the lowest horizon that covering reaches with this effort.
    pub fn round(&mut self, state: &mut SearchState, effort: usize) -> Result<()> {
        if let Some(horizon) = state.results.wanted_horizon {
            return self.attempt(state, horizon, effort);
        }
        let mut reached = state.results.horizon();
        // After the first round, only horizons near the best are worth trying.
        let mut failed = if effort == 1 { 0 } else { reached.saturating_sub(reached / 4 + 2) };
        while failed + 1 < reached && !state.budget.is_spent() {
            let horizon = (failed + reached).div_ceil(2).min(reached - 1);
            self.attempt(state, horizon, effort)?;
            reached = state.results.horizon();
            if reached > horizon {
                failed = horizon;
            }
        }
        Ok(())
    }

    fn attempt(&mut self, state: &mut SearchState, horizon: u32, effort: usize) -> Result<()> {
        let will_polish = state.results.wanted_horizon.is_some() && state.proves_quickly();
        let mut largest = largest_useful(state, horizon);
        if will_polish {
            largest = (largest as f64 * OVERSHOOT) as usize;
        }
        let chain = self.grow(state, horizon, effort, largest)?;
        if !will_polish {
            return Ok(());
        }
        let size = chain.is_complete().then(|| chain.size(state.context.scope(), None));
        let is_promising = match size {
            Some(size) => {
                let is_near_smallest = self.smallest_size.is_none_or(|smallest| size <= smallest + smallest / 8);
                is_near_smallest && (size / POLISHED <= state.max_size || effort >= HIGH_EFFORT)
            }
            None => effort >= HIGH_EFFORT && chain.winning_horizon() < state.results.horizon(),
        };
        if self.smallest_size.is_none_or(|smallest| size.is_some_and(|size| size <= smallest)) {
            self.kept_goals = Some(chain.goals.clone());
            self.smallest_size = size;
        }
        if is_promising {
            polish(state, chain.winning_horizon(), &chain.goals)?;
        }
        Ok(())
    }

    /// Adds goals until all is covered or there is no hope: first old ones that are still sound, and then new ones.
    fn grow(&mut self, state: &mut SearchState, horizon: u32, effort: usize, largest: usize) -> Result<Chain> {
        let context = state.context;
        let mut chain = Chain::empty(state, horizon)?;
        let reused = self.goals_to_reuse(state);
        let given = if reused.is_empty() { state.vocabulary.given.clone() } else { vec![] };
        let mut reused = reused.into_iter();
        let mut given = given.into_iter();
        let mut history = vec![Progress { size: 0, excess: chain.excess() }];
        while !chain.is_complete() && !state.budget.is_spent() {
            let share = state.percentage(chain.covered());
            state.report(&format!("{} goals cover {share:.2}% at horizon {horizon}", chain.goals.len()));
            let proposal = if let Some(goal) = reused.next() {
                let positions = context.select(Colour::Black, &goal.condition)?;
                chain.proves(context.space(), &positions).then_some(Proposal { goal, positions })
            } else if let Some(given) = given.next() {
                self.proposer.repaired_goal(state, &chain, &given)?
            } else if is_hopeless(&history, largest) {
                break;
            } else {
                let Some(proposal) = self.proposer.new_goal(state, &chain, 2 + effort, largest)? else { break };
                history.push(Progress { size: chain.size(context.scope(), None), excess: chain.excess() });
                Some(proposal)
            };
            if let Some(Proposal { goal, positions }) = proposal {
                chain = chain.extended(state, goal, positions)?;
                state.results.note_proved(horizon, chain.covered());
                let strategy = Strategy { horizon: chain.winning_horizon(), goals: chain.goals.clone() };
                state.offer(strategy, Lengths::UNMEASURED)?;
            }
        }
        Ok(chain)
    }

    /// Most attempts keep part of the smallest chain, and cover the rest anew.
    fn goals_to_reuse(&self, state: &mut SearchState) -> Vec<Goal> {
        let mut goals = match &self.kept_goals {
            Some(goals) if state.random.random_bool(REUSE_CHAIN) => goals.clone(),
            _ => Vec::new(),
        };
        if self.smallest_size.is_some() {
            goals.retain(|_| state.random.random_bool(REUSE_GOAL));
        }
        goals
    }
}

/// A chain is no use once it is as large as one that already wins at its horizon.
fn largest_useful(state: &SearchState, horizon: u32) -> usize {
    let rivals = state.results.frontier.iter().filter(|found| found.strategy.horizon <= horizon);
    rivals.map(|rival| rival.size.saturating_sub(1)).fold(state.max_size, usize::min)
}

/// Whether a chain's last few goals gained far too little for it to finish.
fn is_hopeless(history: &[Progress], max_size: usize) -> bool {
    let [.., earlier, _, _, now] = history else { return false };
    let gain = earlier.excess.saturating_sub(now.excess) as f64 / (now.size - earlier.size).max(1) as f64;
    OPTIMISM * gain * (max_size.saturating_sub(now.size) as f64) < now.excess as f64
}
