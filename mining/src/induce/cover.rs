//! Backward covering: adds one goal at a time, each a conjunction that lies within what is already proved.
//!
//! From every position of a new goal, whatever Black replies, White can force an earlier goal within
//! the horizon. So each goal reached is better than the last, and the strategy wins wherever it can
//! force any goal at all. A longer horizon keeps that true, so goals that fall short at one horizon
//! still win everywhere at the distance of the furthest position.
//!
//! A conjunction is learned on examples, then checked on every class; the positions that it wrongly
//! admits join the examples, until there are none. It is judged by its reach, not its extent,
//! so its good examples are the positions that best play from further out passes through.

use endlore_solver::{Colour, Set};
use rand::{Rng, seq::IndexedRandom};

use super::{Explanation, Workshop, chain::Chain, goal};
use crate::{
    Result,
    dataset::Conjunction,
    lore::Goal,
    rules::{Examples, pick, separate},
    strategy::Reach,
};

const GOOD_EXAMPLES: usize = 2048;
const BAD_EXAMPLES: usize = 2048;
/// The most mistakes that one check adds to the examples, and that are remembered between goals.
const NEW_MISTAKES: usize = 256;
const KEPT_MISTAKES: usize = 8192;
const MOST_CHECKS: usize = 24;
/// While no candidate gains anything, so many times the usual number are tried.
const PERSISTENCE: usize = 4;

/// A chain goes on while gaining this many times as fast would let it finish within the size allowed.
const OPTIMISM: f64 = 2.0;

#[derive(Default)]
pub(super) struct Cover {
    /// Rows that have spoiled a conjunction, and are likely to spoil the next.
    mistakes: Vec<u32>,
}

impl Cover {
    /// Bisects for the lowest horizon that covering reaches with this effort.
    pub fn round(&mut self, shop: &mut Workshop, effort: usize) -> Result<()> {
        if let Some(horizon) = shop.results.wanted {
            return self.attempt(shop, horizon, effort);
        }
        let mut failed =
            if effort == 1 { 0 } else { shop.results.horizon().saturating_sub(shop.results.horizon() / 4 + 2) };
        while failed + 1 < shop.results.horizon() && !shop.budget.is_spent() {
            let horizon = (failed + shop.results.horizon()).div_ceil(2).min(shop.results.horizon() - 1);
            self.attempt(shop, horizon, effort)?;
            if shop.results.horizon() > horizon {
                failed = horizon;
            }
        }
        Ok(())
    }

    fn attempt(&mut self, shop: &mut Workshop, horizon: u32, effort: usize) -> Result<()> {
        let mut chain = Chain::new(shop, horizon, vec![], Set::new(shop.context.space()))?;
        let mut history = vec![(0, chain.reach.excess(horizon))];
        while chain.reach.furthest() > horizon && !is_hopeless(&history, shop.max_size) {
            let share = 100.0 * chain.reach.within(horizon) as f64 / shop.won as f64;
            shop.report(&format!("{} goals cover {share:.1}% at horizon {horizon}", chain.goals.len()));
            let Some((found, positions)) = self.next_goal(shop, &chain, 2 + effort)? else { break };
            let goals = [std::mem::take(&mut chain.goals), vec![found]].concat();
            drop(chain);
            chain = Chain::new(shop, horizon, goals, positions)?;
            history.push((chain.size_with(shop, None), chain.reach.excess(horizon)));
            shop.note(horizon, chain.reach.within(horizon));
            shop.offer(chain.reach.furthest().max(horizon), chain.goals.clone(), (u32::MAX, 0));
        }
        Ok(())
    }

    /// Of several candidates, the one that gains most for its size, with the positions of all the goals.
    fn next_goal(
        &mut self,
        shop: &mut Workshop,
        chain: &Chain,
        candidates: usize,
    ) -> Result<Option<((Goal, Explanation), Set)>> {
        let (context, horizon, size) = (shop.context, chain.horizon, chain.size_with(shop, None));
        // A chain is no use once it is as large as one that already wins at its horizon.
        let rivals = shop.results.frontier.iter().filter(|found| found.strategy.horizon <= horizon);
        let largest = rivals.fold(shop.max_size, |largest, found| largest.min(found.size.saturating_sub(1)));
        if size >= largest {
            return Ok(None);
        }
        self.mistakes.retain(|&row| chain.unproved().contains(&chain.distances[row as usize]));
        self.mistakes.drain(..self.mistakes.len().saturating_sub(KEPT_MISTAKES));
        let unproved = pick(
            &shop.samples.columns,
            &mut shop.random,
            &chain.distances,
            &Conjunction::default(),
            chain.unproved(),
            BAD_EXAMPLES,
        );
        let mut bad = Examples::new(&shop.samples.columns, &shop.costs, &[unproved, self.mistakes.clone()].concat());
        let (mut tried, mut best) = (Vec::new(), None);
        for tries in 0..PERSISTENCE * candidates {
            if tries >= candidates && best.is_some() {
                break;
            }
            let Some(conjunction) = self.candidate(shop, chain, &mut bad).filter(|found| !tried.contains(found)) else {
                continue;
            };
            let columns = &shop.samples.columns;
            let found = (
                goal(&conjunction.text(columns), None)?,
                Explanation { tests: conjunction.words(columns), terms: vec![] },
            );
            tried.push(conjunction);
            let grown = chain.size_with(shop, Some(&found.0));
            if grown <= largest {
                let mut positions = context.select(Colour::Black, &found.0.condition)?;
                if !chain.proves_en_passant(context.space(), &positions) {
                    continue;
                }
                positions.add(&chain.positions);
                let excess = Reach::of(context, Some(&positions), u32::MAX, |_, _, _| {})?.excess(horizon);
                let worth = chain.reach.excess(horizon).saturating_sub(excess) as f64 / (grown - size + 3) as f64;
                if worth > best.as_ref().map_or(0.0, |(worth, _)| *worth) {
                    best = Some((worth, (found, positions)));
                }
            }
        }
        Ok(best.map(|best| best.1))
    }

    /// A conjunction that admits only proved positions, and many of those by which best play enters them.
    fn candidate(&mut self, shop: &mut Workshop, chain: &Chain, bad: &mut Examples) -> Option<Conjunction> {
        shop.budget.spend().then_some(())?;
        let horizon = chain.horizon as u16;
        let thickness = *[0, 1, 2, horizon / 4, horizon / 2].choose(&mut shop.random)?;
        let good = chain.gateways(shop, thickness.min(horizon - 1), GOOD_EXAMPLES);
        let (good, caution) =
            (Examples::new(&shop.samples.columns, &shop.costs, &good), shop.random.random_range(0.15..0.6));
        for _ in 0..MOST_CHECKS {
            let conjunction = separate(&shop.samples.columns, &shop.costs, &good, bad, caution)?;
            let mistakes = pick(
                &shop.samples.columns,
                &mut shop.random,
                &chain.distances,
                &conjunction,
                chain.unproved(),
                NEW_MISTAKES,
            );
            if mistakes.is_empty() {
                return Some(conjunction);
            }
            bad.extend(&shop.samples.columns, &shop.costs, &mistakes);
            self.mistakes.extend(mistakes);
        }
        None
    }
}

/// Whether a chain's last few goals, given as its size and excess after each, gained far too little to finish.
fn is_hopeless(history: &[(usize, u64)], max_size: usize) -> bool {
    let &[.., (earlier_size, earlier_excess), _, _, (size, excess)] = history else { return false };
    let gain = (earlier_excess - excess) as f64 / (size - earlier_size).max(1) as f64;
    OPTIMISM * gain * (max_size.saturating_sub(size) as f64) < excess as f64
}
