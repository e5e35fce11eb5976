//! Backward covering: adds one goal at a time, each a conjunction that lies within what is already proved.
//!
//! From every position of a new goal, whatever Black replies, White can force an earlier goal within
//! the horizon. So each goal reached is better than the last, and the strategy wins wherever it can
//! force any goal at all. A longer horizon keeps that true, so goals that fall short at one horizon
//! still win everywhere at the distance of the furthest position.
//!
//! A conjunction is learned on examples, then checked on every class; the positions that it wrongly
//! admits join the examples, until there are none. It is judged by its reach, not its extent.

use endlore_solver::{Colour, Field, Set, vector::vectorised};
use rand::{Rng, seq::IndexedRandom};
use rayon::prelude::*;

use super::{
    Explanation, Workshop,
    beam::{Examples, separate},
    goal,
};
use crate::{
    Result,
    dataset::{Column, Conjunction},
    lore::Goal,
    strategy::Reach,
};

const GOOD_EXAMPLES: usize = 2048;
const BAD_EXAMPLES: usize = 2048;
/// The most mistakes that one check adds to the examples, and that are remembered between goals.
const NEW_MISTAKES: usize = 256;
const KEPT_MISTAKES: usize = 8192;
const MOST_CHECKS: usize = 24;
/// The rows that a thread checks at a time.
const CHUNK: usize = 1 << 14;

#[derive(Default)]
pub(super) struct Cover {
    /// Rows that have spoiled a conjunction, and are likely to spoil the next.
    mistakes: Vec<u32>,
}

/// Goals so far.
struct Chain {
    horizon: u32,
    goals: Vec<(Goal, Explanation)>,
    positions: Set,
    reach: Reach,
    /// For each class, 1 + the moves that White needs from there, or 0 if that is beyond the horizon.
    layers: Vec<u16>,
}

impl Chain {
    fn new(shop: &Workshop, horizon: u32, goals: Vec<(Goal, Explanation)>, positions: Set) -> Result<Chain> {
        let (context, space) = (shop.context, shop.context.space());
        let mut layers = Field::new(space);
        let reach = Reach::of(context, Some(&positions), u32::MAX, |moves, forced| {
            if moves <= horizon {
                forced.stamp(space, &mut layers, moves as u16 + 1);
            }
        })?;
        Ok(Chain { horizon, goals, positions, reach, layers: shop.samples.read(context, &layers) })
    }

    fn size_with(&self, shop: &Workshop, extra: Option<&Goal>) -> usize {
        shop.context.scope().size(self.goals.iter().map(|goal| &goal.0).chain(extra).map(|goal| &goal.condition))
    }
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
        while chain.reach.furthest() > horizon {
            let share = 100.0 * chain.reach.within(horizon) as f64 / shop.won as f64;
            shop.report(&format!("{} goals cover {share:.1}% at horizon {horizon}", chain.goals.len()));
            let Some((found, positions)) = self.next_goal(shop, &chain, 2 + effort)? else { break };
            chain.goals.push(found);
            chain = Chain::new(shop, horizon, chain.goals, positions)?;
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
        self.mistakes.retain(|&row| chain.layers[row as usize] == 0);
        self.mistakes.drain(..self.mistakes.len().saturating_sub(KEPT_MISTAKES));
        let unproved = pick(shop, &chain.layers, &Conjunction::default(), 0..=0, BAD_EXAMPLES);
        let mut bad = Examples::new(&shop.samples.columns, &[unproved, self.mistakes.clone()].concat());
        let (mut tried, mut best) = (Vec::new(), None);
        for _ in 0..candidates {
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
            if grown <= shop.max_size {
                let mut positions = context.select(Colour::Black, &found.0.condition)?;
                positions.add(&chain.positions);
                let excess = Reach::of(context, Some(&positions), u32::MAX, |_, _| {})?.excess(horizon);
                let worth = chain.reach.excess(horizon).saturating_sub(excess) as f64 / (grown - size + 3) as f64;
                if worth > best.as_ref().map_or(0.0, |(worth, _)| *worth) {
                    best = Some((worth, (found, positions)));
                }
            }
        }
        Ok(best.map(|best| best.1))
    }

    /// A conjunction that admits only proved positions, and many of those that are furthest from the goals.
    fn candidate(&mut self, shop: &mut Workshop, chain: &Chain, bad: &mut Examples) -> Option<Conjunction> {
        let outermost = chain.horizon as u16 + 1;
        let thickness = *[0, 0, 1, outermost / 4, outermost / 2].choose(&mut shop.random)?;
        let good = pick(
            shop,
            &chain.layers,
            &Conjunction::default(),
            (outermost - thickness).max(2)..=outermost,
            GOOD_EXAMPLES,
        );
        let (good, caution) = (Examples::new(&shop.samples.columns, &good), shop.random.random_range(0.2..0.7));
        shop.budget.spend().then_some(())?;
        for _ in 0..MOST_CHECKS {
            let conjunction = separate(&shop.samples.columns, &shop.costs, &good, bad, caution)?;
            let mistakes = pick(shop, &chain.layers, &conjunction, 0..=0, NEW_MISTAKES);
            if mistakes.is_empty() {
                return Some(conjunction);
            }
            bad.extend(&shop.samples.columns, &mistakes);
            self.mistakes.extend(mistakes);
        }
        None
    }
}

/// Up to `most` of the rows that a conjunction admits and whose layers lie in a range, evenly spread.
/// There are none only if no row at all qualifies.
fn pick(
    shop: &mut Workshop,
    layers: &[u16],
    conjunction: &Conjunction,
    range: std::ops::RangeInclusive<u16>,
    most: usize,
) -> Vec<u32> {
    let (columns, (first, last)) = (&shop.samples.columns[..], range.into_inner());
    let flags = |chunk: usize| {
        let (start, mut flags) = (chunk * CHUNK, [0u8; CHUNK]);
        vectorised(
            #[inline(always)]
            || {
                flags
                    .iter_mut()
                    .zip(&layers[start..])
                    .for_each(|(flag, layer)| *flag = (first..=last).contains(layer).into());
                for (&column, &(low, high)) in &conjunction.ranges {
                    let Column { bins, .. } = &columns[column];
                    flags
                        .iter_mut()
                        .zip(&bins[start..])
                        .for_each(|(flag, bin)| *flag &= u8::from((low..=high).contains(bin)));
                }
                (flags.iter().map(|&flag| u16::from(flag)).sum::<u16>(), flags)
            },
        )
    };
    let chunks = (0..layers.len().div_ceil(CHUNK)).into_par_iter().with_min_len(8);
    let counts: Vec<usize> = chunks.map(|chunk| flags(chunk).0.into()).collect();
    let all: usize = counts.iter().sum();
    let taken = all.min(most);
    let mut numbers =
        (0..taken).map(|part| shop.random.random_range(part * all / taken..(part + 1) * all / taken)).peekable();
    let (mut wanted, mut before) = (Vec::new(), 0);
    for (chunk, count) in counts.into_iter().enumerate() {
        let own: Vec<usize> = std::iter::from_fn(|| numbers.next_if(|&number| number < before + count))
            .map(|number| number - before)
            .collect();
        wanted.extend((!own.is_empty()).then_some((chunk, own)));
        before += count;
    }
    let rows = |(chunk, numbers): (usize, Vec<usize>)| {
        let (flags, mut bits) = (flags(chunk).1, [0; CHUNK / 64]);
        endlore_solver::vector::pack(64, &flags, &mut bits, |flag| flag != 0);
        let (mut word, mut before) = (0, 0);
        numbers.into_iter().map(move |number| {
            while before + bits[word].count_ones() as usize <= number {
                (before, word) = (before + bits[word].count_ones() as usize, word + 1);
            }
            (chunk * CHUNK + 64 * word + endlore_solver::Bits([bits[word]]).squares().nth(number - before).unwrap_or(0))
                as u32
        })
    };
    wanted.into_par_iter().with_min_len(8).flat_map_iter(rows).collect()
}
