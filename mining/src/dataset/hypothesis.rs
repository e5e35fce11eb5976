//! Tests a claim about a concept on every position of a population.

use std::collections::BTreeMap;

use endlore_solver::{Colour, Position};
use serde::Serialize;

use super::{Column, Population, Samples, profile::spearman};
use crate::{
    Context, Feature, Formula, Result,
    concept::{Kind, Program},
};

/// Some positions, counted over the full board.
#[derive(Clone, Debug, Default, Serialize)]
#[non_exhaustive]
pub struct Group {
    /// The positions.
    pub positions: u64,
    /// Those in which the claim holds.
    pub claimed: u64,
    /// Those that are not drawn, by depth.
    pub depths: BTreeMap<u32, u64>,
}

impl Group {
    /// The depth that a share of those not drawn do not exceed.
    pub fn quantile(&self, share: f64) -> Option<u32> {
        let (all, mut seen) = (self.depths.values().sum::<u64>() as f64, 0);
        self.depths.iter().find(|&(_, count)| (seen += count, seen as f64 >= share * all).1).map(|level| *level.0)
    }

    fn add(&mut self, other: &Group) {
        self.positions += other.positions;
        self.claimed += other.claimed;
        other.depths.iter().for_each(|(&depth, count)| *self.depths.entry(depth).or_default() += count);
    }
}

/// How a concept goes with a claim, and with depth.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Hypothesis {
    /// Whether the concept is a condition.
    pub is_condition: bool,
    /// The whole population, which is the trivial baseline for the claim.
    pub population: Group,
    /// The positions in which the concept is true, or is not 0.
    pub holding: Group,
    /// The positions with each of its values.
    pub levels: Vec<(i64, Group)>,
    /// Spearman's rank correlation of the concept with depth, among the positions not drawn.
    pub spearman: Option<f64>,
    /// The same for the baseline feature.
    pub baseline_spearman: Option<f64>,
    /// Some positions, evenly spread, in which the concept holds and the claim does not.
    pub counterexamples: Vec<Position>,
}

impl Hypothesis {
    /// Tests "where the concept holds, so does the claim".
    pub fn test(
        context: &Context,
        population: Population,
        [concept, baseline]: [&Feature; 2],
        claim: &Formula,
        examples: usize,
    ) -> Result<Hypothesis> {
        Program::compile(context.scope(), Colour::White, [(claim, Some(Kind::Condition))])?;
        let claim = Feature { usage: claim.clone(), ..concept.clone() };
        let samples = Samples::gather(context, population, &[concept.clone(), baseline.clone(), claim])?;
        let [concept, baseline, claim] = &samples.columns[..] else { unreachable!("three features") };
        let holds = |column: &Column, row: usize| column.ranges[usize::from(column.bins[row])] != (0, 0);
        let width = samples.values.iter().filter_map(|value| value.depth()).max().unwrap_or(0) as usize + 1;
        let tally = |column: &Column| {
            let (mut groups, mut depths) =
                (vec![Group::default(); column.ranges.len()], vec![0; column.ranges.len() * width]);
            for (row, (&bin, &weight)) in column.bins.iter().zip(&samples.weights).enumerate() {
                let (bin, weight) = (usize::from(bin), u64::from(weight));
                groups[bin].positions += weight;
                groups[bin].claimed += weight * u64::from(holds(claim, row));
                samples.values[row].depth().inspect(|&depth| depths[bin * width + depth as usize] += weight);
            }
            for (group, counts) in groups.iter_mut().zip(depths.chunks(width)) {
                group.depths = (0..).zip(counts.iter().copied()).filter(|level| level.1 > 0).collect();
            }
            (groups, spearman(&Vec::from_iter(depths.chunks(width))))
        };
        let ((groups, spearman), (_, baseline_spearman)) = rayon::join(|| tally(concept), || tally(baseline));
        let levels: Vec<(i64, Group)> = concept.ranges.iter().map(|range| range.0).zip(groups).collect();
        let (mut population, mut holding) = (Group::default(), Group::default());
        levels.iter().for_each(|level| population.add(&level.1));
        levels.iter().filter(|level| level.0 != 0).for_each(|level| holding.add(&level.1));
        let against = (0..samples.values.len()).filter(|&row| holds(concept, row) && !holds(claim, row));
        let spread = against.clone().step_by(against.count() / examples.max(1) + 1).take(examples);
        let counterexamples =
            spread.filter_map(|row| samples.position(context, row).transpose()).collect::<Result<_>>()?;
        Ok(Hypothesis {
            is_condition: concept.is_condition,
            population,
            holding,
            levels,
            spearman,
            baseline_spearman,
            counterexamples,
        })
    }
}
