//! Tests a claim about a concept on every position of a population.

use std::collections::BTreeMap;

use endlore_solver::{Colour, Position};
use serde::Serialize;

use super::{
    Column, Population, Samples,
    statistics::{quantile, spearman},
};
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
        quantile(self.depths.iter().map(|(&depth, &positions)| (depth, positions)), share)
    }

    fn add(&mut self, other: &Group) {
        self.positions += other.positions;
        self.claimed += other.claimed;
        for (&depth, positions) in &other.depths {
            *self.depths.entry(depth).or_default() += positions;
        }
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
        let (by_concept, by_baseline) =
            rayon::join(|| Breakdown::of(&samples, concept, claim), || Breakdown::of(&samples, baseline, claim));

        let values = concept.ranges.iter().map(|&(least, _)| least);
        let levels: Vec<(i64, Group)> = values.zip(by_concept.groups).collect();
        let mut population = Group::default();
        let mut holding = Group::default();
        for (value, group) in &levels {
            population.add(group);
            if *value != 0 {
                holding.add(group);
            }
        }

        let against = (0..samples.values.len()).filter(|&row| holds(concept, row) && !holds(claim, row));
        let stride = against.clone().count() / examples.max(1) + 1;
        let mut counterexamples = Vec::new();
        for row in against.step_by(stride).take(examples) {
            counterexamples.extend(samples.position(context, row)?);
        }
        Ok(Hypothesis {
            is_condition: concept.is_condition,
            population,
            holding,
            levels,
            spearman: by_concept.spearman,
            baseline_spearman: by_baseline.spearman,
            counterexamples,
        })
    }
}

/// Whether a feature is true in a row, or is not 0.
fn holds(column: &Column, row: usize) -> bool {
    column.ranges[usize::from(column.bins[row])] != (0, 0)
}

/// A population parted by a feature's values.
struct Breakdown {
    /// By bin.
    groups: Vec<Group>,
    /// The feature's rank correlation with depth.
    spearman: Option<f64>,
}

impl Breakdown {
    fn of(samples: &Samples, feature: &Column, claim: &Column) -> Breakdown {
        let width = samples.values.iter().filter_map(|value| value.depth()).max().unwrap_or(0) as usize + 1;
        let mut groups = vec![Group::default(); feature.ranges.len()];
        let mut by_bin_and_depth = vec![0; feature.ranges.len() * width];
        for (row, value) in samples.values.iter().enumerate() {
            let bin = usize::from(feature.bins[row]);
            let weight = u64::from(samples.weights[row]);
            groups[bin].positions += weight;
            groups[bin].claimed += weight * u64::from(holds(claim, row));
            if let Some(depth) = value.depth() {
                by_bin_and_depth[bin * width + depth as usize] += weight;
            }
        }
        let table: Vec<&[u64]> = by_bin_and_depth.chunks(width).collect();
        for (group, by_depth) in groups.iter_mut().zip(&table) {
            group.depths = (0..).zip(by_depth.iter().copied()).filter(|&(_, positions)| positions > 0).collect();
        }
        Breakdown { groups, spearman: spearman(&table) }
    }
}
