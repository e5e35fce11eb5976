//! The effort of each player's moves, all counted in the same positions so that they can be set against each other.

use std::collections::BTreeMap;

use serde::Serialize;

use super::{
    Ground,
    estimate::{Estimate, Group},
};
use crate::{
    Result,
    mining::{
        dataset::Population,
        strategy::{Agent, EffortMeter, LARGEST_EFFORT, Proof},
    },
    solver::{Colour, Position},
};

/// The classes from which the cost of the rest is reckoned. No sample is smaller.
const PILOT: usize = 20;
/// What it costs to set one tree up, as so many of its positions.
const OVERHEAD: f64 = 10.0;

/// How much a player calculates for one move. Each tree is counted in full, and is an upper bound on the least one.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct Effort {
    /// The classes that were counted: won ones from which the player is proved, or drawn ones in which it has a move.
    pub classes: usize,
    /// Whether they are a sample. Only then do the estimates have intervals.
    pub sampled: bool,
    /// The positions in a move's tree.
    #[serde(flatten)]
    pub size: Estimate,
    /// The same for the middle position.
    pub median: u32,
    /// The same for the hardest.
    pub largest: u32,
    /// The classes whose tree is too large to count to its end.
    pub cut_short: usize,
    /// How many times as much the shortest path calculates, in the same positions; or for a defence, look-ahead alone.
    pub saving: Estimate,
}

/// Some won classes, with the shortest path's effort in each.
pub struct EffortSample {
    positions: Vec<Position>,
    weights: Vec<u64>,
    shortest: Vec<u32>,
    is_whole: bool,
}

/// A player's effort in one class.
struct Counted {
    weight: u64,
    size: u32,
    shortest: u32,
}

impl EffortSample {
    /// Every won class, if the shortest path's trees there should come to no more than `budget` positions in all. If
    /// not, a uniform sample that takes about half of that.
    pub fn new(shortest: &Agent, budget: u64, seed: u64) -> Result<EffortSample> {
        EffortSample::on(shortest, &Ground { side: Colour::White, start: None }, budget, seed)
    }

    /// The same on some ground. For defences, one that only looks ahead stands in for the shortest path.
    pub fn on(shortest: &Agent, ground: &Ground, budget: u64, seed: u64) -> Result<EffortSample> {
        let mut all = Population::new(shortest.context(), Some(ground.side), Some(&ground.condition()))?;
        let mut population = all.clone();
        let classes = population.classes();
        population.sample(PILOT, seed);
        let pilot = EffortSample::of(shortest, &population, classes)?;

        let mean = pilot.shortest.iter().copied().map(f64::from).sum::<f64>() / PILOT as f64;
        let affordable = (budget as f64 / (mean + OVERHEAD)) as usize;
        let wanted = if affordable >= classes { classes } else { affordable / 2 };
        if wanted <= PILOT {
            return Ok(pilot);
        }
        all.sample(wanted, seed);
        EffortSample::of(shortest, &all, classes)
    }

    fn of(shortest: &Agent, population: &Population, won_classes: usize) -> Result<EffortSample> {
        let context = shortest.context();
        let space = context.space();
        let positions = population.iter(context).collect::<std::result::Result<Vec<_>, _>>()?;
        let efforts = EffortMeter::new(shortest).of_choices(&positions)?;
        Ok(EffortSample {
            weights: population.nodes().map(|node| space.weight(&space.diagram(node.cell, node.lane)) as u64).collect(),
            shortest: efforts.iter().map(|effort| effort.map_or(1, |effort| effort.positions)).collect(),
            is_whole: positions.len() == won_classes,
            positions,
        })
    }

    /// The shortest path's effort. There is none if nothing is won.
    pub fn shortest(&self) -> Option<Effort> {
        let counted = |(&weight, &size): (&u64, &u32)| Counted { weight, size, shortest: size };
        Effort::of(&Vec::from_iter(self.weights.iter().zip(&self.shortest).map(counted)), !self.is_whole)
    }

    /// A strategy's where it is proved, or a defence's wherever it has a move. There is none if any of those moves comes
    /// from a search with no aim.
    pub fn strategy(&self, agent: &Agent, proof: &Proof) -> Result<Option<Effort>> {
        let context = agent.context();
        let efforts = EffortMeter::new(agent).of_choices(&self.positions)?;
        let mut counted = Vec::new();
        for (place, effort) in efforts.into_iter().enumerate() {
            let position = &self.positions[place];
            // A defence that fails is proved mostly where it can end the game at once, which says nothing of its effort.
            let counts = match proof.side {
                Colour::White => proof.covers(context, position),
                Colour::Black => agent.decide(position)?.is_some(),
            };
            if !counts {
                continue;
            }
            let Some(effort) = effort else { return Ok(None) };
            counted.push(Counted {
                weight: self.weights[place],
                size: effort.positions,
                shortest: self.shortest[place],
            });
        }
        // One orientation of each class is no more than a sample to a strategy that tells them apart.
        let is_symmetric = context.space().group() == context.ending().group();
        Ok(Effort::of(&counted, !self.is_whole || !is_symmetric))
    }
}

impl Effort {
    fn of(counted: &[Counted], sampled: bool) -> Option<Effort> {
        let mut sizes = Vec::new();
        let mut savings = Vec::new();
        let mut histogram: BTreeMap<u32, u64> = BTreeMap::new();
        for class in counted {
            let weight = class.weight as f64;
            let total = weight * f64::from(class.size);
            sizes.push(Group { sum: total, weight });
            savings.push(Group { sum: weight * f64::from(class.shortest), weight: total });
            *histogram.entry(class.size).or_default() += class.weight;
        }
        let estimate = if sampled { Estimate::of } else { Estimate::exact };
        Some(Effort {
            classes: counted.len(),
            sampled,
            size: estimate(&sizes)?,
            median: median(&histogram)?,
            largest: *histogram.keys().last()?,
            cut_short: counted.iter().filter(|class| class.size >= LARGEST_EFFORT).count(),
            saving: estimate(&savings)?,
        })
    }
}

fn median(histogram: &BTreeMap<u32, u64>) -> Option<u32> {
    let total: u64 = histogram.values().sum();
    let mut passed = 0;
    for (&value, count) in histogram {
        passed += count;
        if 2 * passed >= total {
            return Some(value);
        }
    }
    None
}
