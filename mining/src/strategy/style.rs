//! How a strategy plays, move by move, beside the shortest path.

use std::{cmp::Reverse, collections::BTreeMap};

use endlore_solver::{Metric, Node, Position};
use rand::{SeedableRng, seq::IteratorRandom};
use rand_chacha::ChaCha8Rng;

use super::{Agent, agent::Pick};
use crate::{Result, moves::Oracle};

/// The positions that are listed as differing most.
const DIFFERENCES: usize = 5;

/// Counts are of the positions that the strategy is proved from.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct Style {
    /// The positions.
    pub positions: u64,
    /// Those in which its move is optimal by `dtc`.
    pub optimal: u64,
    /// The positions by the moves that it looks ahead there.
    pub look_ahead: BTreeMap<u32, u64>,
    /// Each statement, with the positions in which it chooses the move.
    pub rules: Vec<(String, u64)>,
    /// For each statement, a position in which it chooses the move and looks furthest ahead.
    pub examples: Vec<Option<Position>>,
    /// The sizes of the forcing trees of a seeded sample of classes, ascending. They are counted up to 100,000.
    pub tree_sizes: Vec<usize>,
    /// The positions in which its move costs most, with the moves that it adds; none if it gives the result away.
    pub differences: Vec<(Position, Option<u32>)>,
}

#[derive(Default)]
struct Tally {
    style: Style,
    rules: BTreeMap<(usize, u16), u64>,
    examples: BTreeMap<(usize, u16), (u16, Node)>,
    costs: Vec<(u32, Node)>,
}

impl Tally {
    fn note(&mut self, rule: (usize, u16), example: (u16, Node)) {
        self.examples
            .entry(rule)
            .and_modify(|known| *known = std::cmp::max_by_key(*known, example, |own| own.0))
            .or_insert(example);
    }

    fn trim(&mut self) {
        self.costs.sort_by_key(|cost| Reverse(cost.0));
        self.costs.truncate(DIFFERENCES);
    }
}

impl Agent<'_> {
    /// Looks at its move in every position, and at the forcing trees of so many.
    pub fn style(&self, trees: usize) -> Result<Style> {
        let (context, space, (_, start)) = (self.context, self.context.space(), self.duties()?);
        let oracle = Oracle::new(context, Metric::Dtc.into())?;
        let row = |nodes: &[Node], picks: &[Option<Pick>]| {
            let mut tally = Tally::default();
            for (&node, pick) in nodes.iter().zip(picks) {
                let weight = space.weight(&space.diagram(node.cell, node.lane)) as u64;
                tally.style.positions += weight;
                let Some(Pick { ply, tier, rating }) = pick else { continue };
                let (worth, best) = (oracle.worth(ply), oracle.value(node));
                *tally.style.look_ahead.entry(rating.moves.into()).or_default() += weight;
                *tally.rules.entry((*tier, rating.rule)).or_default() += weight;
                tally.note((*tier, rating.rule), (rating.moves, node));
                if oracle.is_optimal(worth, best) {
                    tally.style.optimal += weight;
                } else {
                    tally.costs.push((Oracle::depth_lost(worth, best).unwrap_or(u32::MAX), node));
                }
            }
            tally.trim();
            tally.costs.shrink_to_fit();
            tally
        };
        let mut all = Tally::default();
        for Tally { style, rules, examples, costs } in self.map_picks(&start, row)? {
            all.style.positions += style.positions;
            all.style.optimal += style.optimal;
            style
                .look_ahead
                .into_iter()
                .for_each(|(moves, count)| *all.style.look_ahead.entry(moves).or_default() += count);
            rules.into_iter().for_each(|(rule, count)| *all.rules.entry(rule).or_default() += count);
            examples.into_iter().for_each(|(rule, example)| all.note(rule, example));
            all.costs.extend(costs);
        }
        all.trim();
        let Tally { mut style, rules, examples, costs } = all;
        for (tier, own) in self.tiers.iter().enumerate() {
            let count =
                |(place, rule): (u16, super::tier::Rule)| (rule.name, rules.get(&(tier, place)).copied().unwrap_or(0));
            style.rules.extend((0..).zip(own.rules()).map(count));
            for place in 0..own.rules().len() as u16 {
                style
                    .examples
                    .push(examples.get(&(tier, place)).map(|example| context.web().position(example.1)).transpose()?);
            }
        }
        for (cost, node) in costs {
            style.differences.push((context.web().position(node)?, Some(cost).filter(|&cost| cost < u32::MAX)));
        }
        let mut classes = start;
        classes.keep(space.canonical());
        let node = |(cell, lane)| Node { ending: 0, cell, lane, turn: self.plan.side };
        let sample = classes.members().map(node).choose_multiple(&mut ChaCha8Rng::seed_from_u64(0), trees);
        let mut picks: Vec<(Node, Pick)> =
            sample.iter().zip(self.pick(&sample)?).filter_map(|(&node, pick)| Some((node, pick?))).collect();
        // Moves with one measured aim share a search.
        let aim = |(_, pick): &(Node, Pick)| (pick.tier, pick.rating.rule, pick.rating.measure);
        picks.sort_by_key(aim);
        for alike in picks.chunk_by(|one, other| aim(one) == aim(other) && self.tiers[one.1.tier].aims_alike()) {
            context.report("playing the strategy: sampling its forcing trees");
            if let Some(forcing) = self.tiers[alike[0].1.tier].target(alike[0].0, alike[0].1.rating)? {
                style
                    .tree_sizes
                    .extend(alike.iter().map(|(_, pick)| forcing.size(context, pick.ply, &self.conversions)));
            }
        }
        style.tree_sizes.sort_unstable();
        Ok(style)
    }
}
