//! What an ending's positions say about a claim of the form "where this concept holds, so does that".

use serde::Serialize;

use crate::{
    mining::dataset::{Group, Hypothesis},
    solver::{Colour, Metric},
};

/// How a concept goes with a claim, and with depth. A share is absent where there is nothing to divide by.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct Evidence {
    /// What the depths count to.
    pub metric: Metric,
    /// What they count in.
    pub unit: &'static str,
    /// All the positions that were tested.
    pub population: Group,
    /// Those in which the concept is true, or is not 0.
    pub holding: Group,
    /// The share of all positions that have the concept.
    pub coverage: Option<f64>,
    /// The share of those with the concept in which the claim holds.
    pub precision: Option<f64>,
    /// The share of those in which the claim holds that have the concept.
    pub recall: Option<f64>,
    /// The share of all positions in which the claim holds.
    pub baseline_precision: Option<f64>,
    /// The concept's rank correlation with depth, among the positions not drawn.
    pub spearman: Option<f64>,
    /// The same for a trivial feature.
    pub baseline_spearman: Option<f64>,
    /// The positions with each of the concept's values.
    pub levels: Vec<Level>,
    /// The FENs of some positions in which the concept holds and the claim does not.
    pub counterexamples: Vec<String>,
    /// Whether the concept is a condition rather than a number.
    #[serde(skip)]
    pub is_condition: bool,
    /// What was asked.
    #[serde(skip)]
    pub question: Question,
}

/// The names of what was tested.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Question {
    /// The concept.
    pub concept: String,
    /// The trivial feature beside it.
    pub baseline: String,
    /// The claim, if it is not that White wins.
    pub claim: Option<String>,
    /// The side to move, if only one was tested.
    pub turn: Option<Colour>,
    /// The condition that chose the positions, if not all were tested.
    pub condition: Option<String>,
}

/// The positions in which a concept has one value.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct Level {
    /// The value; 0 or 1 for a condition.
    pub value: i64,
    /// Their counts.
    pub group: Group,
}

impl Evidence {
    pub(crate) fn new(question: Question, test: Hypothesis, metric: Metric) -> Evidence {
        let Hypothesis { population, holding, .. } = test;
        Evidence {
            metric,
            unit: "moves",
            coverage: share(holding.positions, population.positions),
            precision: share(holding.claimed, holding.positions),
            recall: share(holding.claimed, population.claimed),
            baseline_precision: share(population.claimed, population.positions),
            population,
            holding,
            spearman: test.spearman,
            baseline_spearman: test.baseline_spearman,
            levels: test.levels.into_iter().map(|(value, group)| Level { value, group }).collect(),
            counterexamples: test.counterexamples.iter().map(ToString::to_string).collect(),
            is_condition: test.is_condition,
            question,
        }
    }
}

fn share(part: u64, whole: u64) -> Option<f64> {
    (whole > 0).then(|| part as f64 / whole as f64)
}
