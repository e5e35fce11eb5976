//! How a strategy plays, move by move, beside the shortest path.

use std::{
    cmp::Reverse,
    collections::BTreeMap,
    sync::{Mutex, PoisonError},
};

use endlore_solver::{Metric, Node, Position, Set, Space};
use rand::{SeedableRng, seq::IteratorRandom};
use rand_chacha::ChaCha8Rng;

use super::costs::{CostTally, Costs};
use crate::{
    Result,
    moves::Oracle,
    strategy::play::{Agent, Pick, RuleId},
};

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
    /// Where its moves lose depth.
    pub costs: Costs,
}

/// The use that is made of one statement.
#[derive(Clone, Copy)]
struct Usage {
    positions: u64,
    /// The last position in which it looks furthest ahead.
    example: Node,
    look_ahead: u16,
}

/// A position in which the move is not optimal.
struct Difference {
    node: Node,
    /// None if the move gives the result away.
    moves_added: Option<u32>,
}

/// What has been seen in some of the positions.
#[derive(Default)]
struct Tally {
    positions: u64,
    optimal: u64,
    look_ahead: BTreeMap<u32, u64>,
    usages: BTreeMap<RuleId, Usage>,
    differences: Vec<Difference>,
    costs: CostTally,
}

impl Tally {
    fn of(space: &Space, oracle: &Oracle, nodes: &[Node], picks: &[Option<Pick>]) -> Tally {
        let mut tally = Tally::default();
        for (&node, pick) in nodes.iter().zip(picks) {
            let weight = space.weight(&space.diagram(node.cell, node.lane)) as u64;
            tally.positions += weight;
            let Some(pick) = pick else { continue };
            *tally.look_ahead.entry(pick.rating.moves.into()).or_default() += weight;
            tally.add_usage(pick.rule(), Usage { positions: weight, example: node, look_ahead: pick.rating.moves });
            let worth = oracle.worth(&pick.ply);
            let best = oracle.value(node);
            if oracle.is_optimal(worth, best) {
                tally.optimal += weight;
            } else {
                tally.differences.push(Difference { node, moves_added: Oracle::depth_lost(worth, best) });
            }
        }
        tally.keep_greatest_differences();
        tally
    }

    fn add(&mut self, later: Tally) {
        self.positions += later.positions;
        self.optimal += later.optimal;
        for (moves, positions) in later.look_ahead {
            *self.look_ahead.entry(moves).or_default() += positions;
        }
        for (rule, usage) in later.usages {
            self.add_usage(rule, usage);
        }
        self.differences.extend(later.differences);
    }

    fn add_usage(&mut self, rule: RuleId, usage: Usage) {
        let known = self.usages.entry(rule).or_insert(Usage { positions: 0, ..usage });
        known.positions += usage.positions;
        if usage.look_ahead >= known.look_ahead {
            known.example = usage.example;
            known.look_ahead = usage.look_ahead;
        }
    }

    fn keep_greatest_differences(&mut self) {
        self.differences.sort_by_key(|difference| Reverse(difference.moves_added.unwrap_or(u32::MAX)));
        self.differences.truncate(DIFFERENCES);
        self.differences.shrink_to_fit();
    }
}

impl Agent<'_> {
    /// Looks at its move in every position, and at the forcing trees of so many.
    pub fn style(&self, trees: usize) -> Result<Style> {
        let web = self.context.web();
        let starts = self.duties()?.starts;
        let tally = self.tally(&starts)?;
        let mut style = Style {
            positions: tally.positions,
            optimal: tally.optimal,
            look_ahead: tally.look_ahead,
            tree_sizes: self.tree_sizes(starts, trees)?,
            costs: tally.costs.finish(self)?,
            ..Style::default()
        };
        for (tier_place, tier) in (0..).zip(&self.tiers.list) {
            for (place, rule) in (0..).zip(tier.rules()) {
                let usage = tally.usages.get(&RuleId { tier: tier_place, rule: place });
                style.rules.push((rule.name, usage.map_or(0, |usage| usage.positions)));
                style.examples.push(usage.map(|usage| web.position(usage.example)).transpose()?);
            }
        }
        for difference in tally.differences {
            style.differences.push((web.position(difference.node)?, difference.moves_added));
        }
        Ok(style)
    }

    fn tally(&self, starts: &Set) -> Result<Tally> {
        let oracle = Oracle::new(self.context, Metric::Dtc.into())?;
        let space = self.context.space();
        let first_statements = self.first_statements();
        // Each row's costs are added at once, since they would take much room to keep.
        let costs = Mutex::new(CostTally::default());
        let rows = self.map_picks(starts, |nodes, picks| {
            let of_row = CostTally::of(space, &oracle, &first_statements, nodes, picks);
            costs.lock().unwrap_or_else(PoisonError::into_inner).add(of_row);
            Tally::of(space, &oracle, nodes, picks)
        })?;
        let mut tally = Tally { costs: costs.into_inner().unwrap_or_else(PoisonError::into_inner), ..Tally::default() };
        for row in rows {
            tally.add(row);
        }
        tally.keep_greatest_differences();
        Ok(tally)
    }

    /// The sizes of the forcing trees from a seeded sample of some positions' classes, ascending.
    fn tree_sizes(&self, mut positions: Set, trees: usize) -> Result<Vec<usize>> {
        positions.keep(self.context.space().canonical());
        // The sampler sets room aside for as many as are asked for.
        let trees = trees.min(positions.members().count());
        let classes = positions.members().map(|(cell, lane)| Node { ending: 0, cell, lane, turn: self.plan.side });
        let sample = classes.choose_multiple(&mut ChaCha8Rng::seed_from_u64(0), trees);
        let mut picks: Vec<(Node, Pick)> =
            sample.iter().zip(self.pick(&sample)?).filter_map(|(&node, pick)| Some((node, pick?))).collect();

        // Moves with one measured aim share a search.
        let aim = |pick: &Pick| (pick.rule(), pick.rating.measure);
        picks.sort_by_key(|(_, pick)| aim(pick));
        let tiers = &self.tiers.list;
        let mut sizes = Vec::new();
        for alike in picks.chunk_by(|(_, left), (_, right)| aim(left) == aim(right) && tiers[left.tier].aims_alike()) {
            self.context.report("playing the strategy: sampling its forcing trees");
            let (node, first) = alike[0];
            if let Some(forcing) = tiers[first.tier].target(node, first.rating)? {
                sizes
                    .extend(alike.iter().map(|(_, pick)| forcing.tree_size(self.context, pick.ply, &self.conversions)));
            }
        }
        sizes.sort_unstable();
        Ok(sizes)
    }
}
