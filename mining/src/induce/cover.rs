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

use super::{Workshop, chain::Chain, goal, polish::polish};
use crate::{
    Formula, Result,
    dataset::{Conjunction, Samples},
    lore::Goal,
    rules::{Examples, pick, separate},
    strategy::{
        Distances, accidents,
        wording::{is_accident, tests},
    },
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
/// A chain that will be polished may grow to this many times the size allowed.
const OVERSHOOT: f64 = 3.0;
/// Polishing seldom divides a size by more than this, so the early rounds spend their time on a smaller chain instead.
const POLISHED: usize = 2;
/// About how many inventions one goal chooses from.
const INVENTIONS: usize = 60;

#[derive(Default)]
pub(super) struct Cover {
    /// Rows that have spoiled a conjunction, and are likely to spoil the next.
    mistakes: Vec<u32>,
    /// The smallest chain that has reached the horizon asked for, before it was polished, and its size; or else the
    /// last that fell short, with the greatest size there is.
    smallest: Option<(Vec<Goal>, usize)>,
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
        let polishing = shop.results.wanted.is_some() && shop.proves_quickly();
        // A chain is no use once it is as large as one that already wins at its horizon.
        let rivals = shop.results.frontier.iter().filter(|found| found.strategy.horizon <= horizon);
        let largest = rivals.fold(shop.max_size, |largest, found| largest.min(found.size.saturating_sub(1)));
        let largest = if polishing { (largest as f64 * OVERSHOOT) as usize } else { largest };
        let mut chain = Chain::new(shop, horizon, vec![], Set::new(shop.context.space()))?;
        // Most rounds keep part of the smallest chain, as far as it is still sound, and cover the rest anew.
        let kept =
            self.smallest.iter().filter(|_| shop.random.random_bool(0.8)).flat_map(|smallest| smallest.0.clone());
        let mut kept: Vec<Goal> = kept.collect();
        let is_complete = self.smallest.as_ref().is_some_and(|smallest| smallest.1 < usize::MAX);
        kept.retain(|_| !is_complete || shop.random.random_bool(0.7));
        let mut given = if kept.is_empty() { shop.given.clone() } else { vec![] }.into_iter();
        let (mut kept, mut history) = (kept.into_iter(), vec![(0, chain.reach.excess(horizon))]);
        while chain.reach.furthest() > horizon && !shop.budget.is_spent() {
            let share = 100.0 * chain.reach.within(horizon) as f64 / shop.won as f64;
            shop.report(&format!("{} goals cover {share:.2}% at horizon {horizon}", chain.goals.len()));
            let found = if let Some(goal) = kept.next() {
                let positions = shop.context.select(Colour::Black, &goal.condition)?;
                chain.proves(shop.context.space(), &positions).then_some((goal, positions))
            } else if let Some((goal, column)) = given.next() {
                self.next_goal(shop, &chain, (2, usize::MAX), Some((&goal, column)))?
            } else if is_hopeless(&history, largest) {
                break;
            } else {
                let Some(found) = self.next_goal(shop, &chain, (2 + effort, largest), None)? else { break };
                history.push((chain.size_with(shop, None), chain.reach.excess(horizon)));
                Some(found)
            };
            let Some((found, mut positions)) = found else { continue };
            positions.add(&chain.positions);
            let goals = [std::mem::take(&mut chain.goals), vec![found]].concat();
            drop(chain);
            chain = Chain::new(shop, horizon, goals, positions)?;
            shop.note(horizon, chain.reach.within(horizon));
            shop.offer(chain.reach.furthest().max(horizon), chain.goals.clone(), (u32::MAX, 0))?;
        }
        let (size, reached) = (chain.size_with(shop, None), chain.reach.furthest().max(horizon));
        let (size, smallest) = (
            if reached == horizon { size } else { usize::MAX },
            self.smallest.as_ref().map_or(usize::MAX, |own| own.1),
        );
        if polishing && size <= smallest {
            self.smallest = Some((chain.goals.clone(), size));
        }
        let is_promising = if reached == horizon {
            size <= smallest.saturating_add(smallest / 8) && (size / POLISHED <= shop.max_size || effort >= 8)
        } else {
            effort >= 8 && reached < shop.results.horizon()
        };
        if polishing && is_promising {
            polish(shop, reached, &chain.goals)?;
        }
        Ok(())
    }

    /// Of so many candidates, the one that gains most for its size without passing the largest, and its positions.
    /// With a goal given, the candidates are that goal with whatever further tests make it sound.
    fn next_goal(
        &mut self,
        shop: &mut Workshop,
        chain: &Chain,
        (candidates, largest): (usize, usize),
        given: Option<(&Goal, usize)>,
    ) -> Result<Option<(Goal, Set)>> {
        let (context, horizon, size) = (shop.context, chain.horizon, chain.size_with(shop, None));
        let mut within = Conjunction::default();
        if let Some((_, column)) = given {
            let Some(bin) = shop.samples.columns[column].ranges.iter().position(|range| range.0 == 1) else {
                return Ok(None);
            };
            within.ranges.insert(column, (bin as u8, bin as u8));
        } else if size >= largest {
            return Ok(None);
        }
        self.mistakes.retain(|&row| chain.unproved().contains(&chain.distances[row as usize]));
        self.mistakes.drain(..self.mistakes.len().saturating_sub(KEPT_MISTAKES));
        let (mut tried, mut best) = (Vec::new(), None);
        for tries in 0..PERSISTENCE * candidates {
            if tries >= candidates && best.is_some() {
                break;
            }
            let Some(conjunction) = self.candidate(shop, chain, &within).filter(|found| !tried.contains(found)) else {
                continue;
            };
            let mut found = goal(&conjunction.text(&shop.samples.columns), None)?;
            if let Some((given, _)) = given {
                let all = tests(given.condition.text())
                    .into_iter()
                    .chain(tests(found.condition.text()).into_iter().filter(|test| test != "true"));
                found = Goal {
                    condition: Formula::parse("a goal", &Vec::from_iter(all).join(" and "))?,
                    holding: None,
                    ..given.clone()
                };
            }
            tried.push(conjunction);
            let grown = chain.size_with(shop, Some(&found));
            if grown <= largest {
                let positions = context.select(Colour::Black, &found.condition)?;
                if !chain.proves(context.space(), &positions) {
                    continue;
                }
                let mut all = positions.clone();
                all.add(&chain.positions);
                let excess = Distances::to(context, Some(&all))?.excess(horizon);
                let price = grown - size + 3 + accidents(std::slice::from_ref(&found));
                let worth = chain.reach.excess(horizon).saturating_sub(excess) as f64 / price as f64;
                if worth > best.as_ref().map_or(0.0, |(worth, _)| *worth) {
                    best = Some((worth, (found, positions)));
                }
            }
        }
        Ok(best.map(|best| best.1))
    }

    /// Tests that, among the rows `within` a conjunction, admit only proved positions, and many of those by which best
    /// play enters them.
    fn candidate(&mut self, shop: &mut Workshop, chain: &Chain, within: &Conjunction) -> Option<Conjunction> {
        shop.budget.spend().then_some(())?;
        let horizon = chain.horizon as u16;
        let thickness = *[0, 1, 2, horizon / 4, horizon / 2].choose(&mut shop.random)?;
        let gateways = chain.gateways(shop, thickness.min(horizon - 1), GOOD_EXAMPLES);
        let Workshop { samples: Samples { columns, .. }, random, costs, familiar, given, .. } = shop;
        let (own, mut costs) = (columns.len() - given.len(), costs.clone());
        for (column, cost) in costs.iter_mut().enumerate().skip(*familiar) {
            *cost *= usize::from(column < own && random.random_range(*familiar..own) < *familiar + INVENTIONS);
        }
        let inside = |rows: &[u32]| {
            Vec::from_iter(
                rows.iter()
                    .copied()
                    .filter(|&row| within.misses(|column| columns[column].bins[row as usize]).next().is_none()),
            )
        };
        let mut good = inside(&gateways);
        if good.is_empty() {
            good = pick(columns, random, &chain.distances, within, 1..=horizon, GOOD_EXAMPLES);
        }
        let unproved = pick(columns, random, &chain.distances, within, chain.unproved(), BAD_EXAMPLES);
        let (good, mut bad) = (
            Examples::new(columns, &costs, &good),
            Examples::new(columns, &costs, &[unproved, inside(&self.mistakes)].concat()),
        );
        let fine = |column: usize, threshold: u8, above| {
            above && is_accident(&columns[column].usage, columns[column].ranges[usize::from(threshold) + 1].0)
        };
        let caution = random.random_range(0.15..0.6);
        for _ in 0..MOST_CHECKS {
            let conjunction = separate(columns, &costs, &good, &bad, caution, fine)?;
            let both =
                Conjunction { ranges: conjunction.ranges.clone().into_iter().chain(within.ranges.clone()).collect() };
            let mistakes = pick(columns, random, &chain.distances, &both, chain.unproved(), NEW_MISTAKES);
            if mistakes.is_empty() {
                return Some(conjunction);
            }
            bad.extend(columns, &costs, &mistakes);
            self.mistakes.extend(mistakes);
        }
        None
    }
}

/// Whether a chain's last few goals, given as its size and excess after each, gained far too little to finish.
fn is_hopeless(history: &[(usize, u64)], max_size: usize) -> bool {
    let &[.., (earlier_size, earlier_excess), _, _, (size, excess)] = history else { return false };
    let gain = earlier_excess.saturating_sub(excess) as f64 / (size - earlier_size).max(1) as f64;
    OPTIMISM * gain * (max_size.saturating_sub(size) as f64) < excess as f64
}
